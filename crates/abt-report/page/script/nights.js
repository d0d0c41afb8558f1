// The links to earlier runs. A later run into the same folder moves this report down to `earlier/NAME`.

const hasMoved = /\/earlier\/[^/]+\/[^/]*$/.test(location.pathname) && !document.body.classList.contains("set-aside");

/** @param {EventTarget | null} part */
export function mendLinksToNights(part) {
  if (!hasMoved || !(part instanceof Element)) return;
  for (const link of part.querySelectorAll("a.night")) link.setAttribute("href", `../../${link.getAttribute("href")}`);
}
