// @ts-check
// Opens, searches and filters the cases. Without it the report is still whole.
(() => {
  const cases = /** @type {HTMLDetailsElement[]} */ ([...document.querySelectorAll("details.case")]);
  const fields = ["search", "status", "tag"].map(
    (id) => /** @type {HTMLInputElement | HTMLSelectElement | null} */ (document.getElementById(id)),
  );
  /** @type {Map<Element, string>} */
  const texts = new Map();
  /** @type {Record<string, string>} */
  const entities = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&amp;": "&" };

  /**
   * A closed case holds its steps as the text of a noscript element: markup that abt wrote and escaped.
   * @param {Element} item
   */
  function unfold(item) {
    const folded = item.querySelector(":scope > noscript");
    folded?.insertAdjacentHTML("afterend", folded.textContent ?? "");
    folded?.remove();
  }

  /**
   * All that a case says, its steps too, in lower case.
   * @param {HTMLElement} item
   * @returns {string}
   */
  function textOf(item) {
    let text = texts.get(item);
    if (text === undefined) {
      const body = item.querySelector(":scope > noscript")?.textContent ?? item.querySelector(".body")?.innerHTML ?? "";
      const said = body
        .replace(/<(dt|th|h5)\b[^>]*>[^<]*|<[^>]*>/g, " ")
        .replace(/&\w+;/g, (entity) => entities[entity] ?? " ");
      const cluster = item.parentElement?.querySelector("h3")?.textContent;
      text = `${cluster} ${item.firstElementChild?.textContent} ${said}`.toLowerCase();
      texts.set(item, text);
    }
    return text;
  }

  function filter() {
    const [search, status, tag] = fields.map((field) => field?.value ?? "");
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    const filtering = Boolean(words.length || status || tag);
    let shown = 0;
    for (const item of cases) {
      item.hidden = !(
        (!status || status.split(" ").includes(item.dataset.status ?? "")) &&
        (!tag || (item.dataset.tags ?? "").split("\n").includes(tag)) &&
        words.every((word) => textOf(item).includes(word))
      );
      if (!item.hidden) shown += 1;
    }
    for (const cluster of document.querySelectorAll(".cluster")) {
      cluster.toggleAttribute("hidden", filtering && !cluster.querySelector(".case:not([hidden])"));
    }
    document.body.classList.toggle("filtered", filtering);
    const all = `${cases.length} ${cases.length === 1 ? "case" : "cases"}`;
    document.getElementById("shown")?.replaceChildren(filtering ? `${shown} of ${all}` : all);
  }

  /** @param {string} hash */
  function reveal(hash) {
    const item = document.getElementById(hash.slice(1));
    if (!(item instanceof HTMLDetailsElement)) return;
    if (item.hidden) {
      for (const field of fields) if (field) field.value = "";
      filter();
    }
    unfold(item);
    item.open = true;
    item.querySelector("summary")?.focus({ preventScroll: true });
    item.scrollIntoView();
  }

  /**
   * Copies rows as spreadsheets paste them: tabs between cells, and quotes where a cell needs them.
   * @param {Element} button
   */
  async function copyRows(button) {
    const table = button.parentElement?.querySelector("table");
    if (!table) return;
    /** @param {string} text */
    const quoted = (text) => (/^"|[\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
    const rows = [...table.rows].map((row) => [...row.cells].map((cell) => quoted(cell.textContent ?? "")).join("\t"));
    let outcome = "Copied.";
    try {
      await navigator.clipboard.writeText(rows.join("\n"));
    } catch {
      getSelection()?.selectAllChildren(table);
      outcome = "The rows are selected: copy them with Ctrl+C.";
    }
    button.nextElementSibling?.replaceChildren(outcome);
  }

  document.addEventListener("toggle", (event) => event.target instanceof Element && unfold(event.target), true);
  document.addEventListener("click", (event) => {
    const target = event.target instanceof Element ? event.target.closest("a[href^='#case-'], .copy") : null;
    if (target instanceof HTMLAnchorElement) reveal(target.hash);
    else if (target) copyRows(target);
  });
  for (const field of fields) {
    field?.addEventListener("input", filter);
    field?.addEventListener("change", filter);
  }
  addEventListener("hashchange", () => reveal(location.hash));
  // Coming back from a screenshot, the browser fills the filters in again.
  addEventListener("pageshow", () => {
    filter();
    reveal(location.hash);
  });
  document.body.classList.add("live");
})();
