// @ts-check
// Asks before a form that has a `data-confirm` question is sent.
document.addEventListener('submit', (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !form.dataset.confirm) return;
  const agreed = window.confirm(form.dataset.confirm);
  // `data-ignore-answer` is the fault cancel-deletes.
  if (!agreed && !('ignoreAnswer' in form.dataset)) event.preventDefault();
});
