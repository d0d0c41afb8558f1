// @ts-check
// Opens, searches and filters the cases. Without it the report is still whole.
(() => {
  /**
   * A case. Its element is a noscript until its line is unfolded, and a details from then on.
   * @typedef {{ element: HTMLElement, isShown: boolean, text?: string }} Case
   */
  /** @type {Map<HTMLElement, Case[]>} */
  const batches = new Map();
  for (const batch of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".batch"))) {
    const elements = /** @type {HTMLElement[]} */ ([...batch.children]);
    batches.set(
      batch,
      elements.map((element) => ({ element, isShown: true })),
    );
  }
  const total = [...batches.values()].reduce((sum, cases) => sum + cases.length, 0);
  const fields = ["search", "status", "tag"].map(
    (id) => /** @type {HTMLInputElement | HTMLSelectElement | null} */ (document.getElementById(id)),
  );
  /** @type {Record<string, string>} */
  const entities = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&amp;": "&" };

  /**
   * What is closed holds its content as the text of a noscript element: markup that abt wrote and escaped.
   * @param {Element} item
   */
  function unfold(item) {
    const folded = item.querySelector(":scope > noscript");
    folded?.insertAdjacentHTML("afterend", folded.textContent ?? "");
    folded?.remove();
  }

  /**
   * Makes elements of the lines of a batch. Their steps stay text.
   * @param {HTMLElement} batch
   */
  function unfoldLines(batch) {
    nearScreen.unobserve(batch);
    batch.classList.remove("folded");
    for (const item of batches.get(batch) ?? []) {
      const folded = item.element;
      if (folded instanceof HTMLDetailsElement) continue;
      const markup = folded.textContent ?? "";
      const steps = markup.indexOf("</summary>") + "</summary>".length;
      folded.insertAdjacentHTML("afterend", markup.slice(0, steps));
      item.element = /** @type {HTMLElement} */ (folded.nextElementSibling);
      folded.remove();
      Object.assign(item.element, { id: folded.id, hidden: !item.isShown });
      Object.assign(item.element.dataset, folded.dataset);
      item.element.appendChild(document.createElement("noscript")).textContent = markup.slice(
        steps,
        markup.lastIndexOf("</details>"),
      );
    }
  }

  const nearScreen = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (isIntersecting) unfoldLines(/** @type {HTMLElement} */ (target));
      }
    },
    { rootMargin: "100%" },
  );

  /**
   * All that a case says, its steps too, in lower case.
   * @param {Element} element
   */
  function textOf(element) {
    // The markup of a noscript is its text as it stands.
    const said = element.innerHTML
      .replace(/<\/?code>/g, "")
      .replace(/<(dt|th|h5)\b[^>]*>[^<]*|<[^>]*>/g, " ")
      .replace(/&\w+;/g, (entity) => entities[entity] ?? " ");
    return `${element.closest(".cluster")?.querySelector("h3")?.textContent} ${said}`.toLowerCase();
  }

  function filter() {
    const [search, status, tag] = fields.map((field) => field?.value ?? "");
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    const filtering = Boolean(words.length || status || tag);
    /** @type {Map<Element | null, number>} */
    const inCluster = new Map();
    let shown = 0;
    for (const [batch, cases] of batches) {
      for (const item of cases) {
        const { element } = item;
        item.isShown =
          (!status || status.split(" ").includes(element.dataset.status ?? "")) &&
          (!tag || (element.dataset.tags ?? "").split("\n").includes(tag)) &&
          words.every((word) => (item.text ??= textOf(element)).includes(word));
        if (element instanceof HTMLDetailsElement) element.hidden = !item.isShown;
      }
      const lines = cases.filter((item) => item.isShown).length;
      resize(batch, lines, filtering);
      inCluster.set(batch.parentElement, (inCluster.get(batch.parentElement) ?? 0) + lines);
      shown += lines;
    }
    for (const cluster of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".cluster"))) {
      resize(cluster, inCluster.get(cluster) ?? 0, filtering);
    }
    document.body.classList.toggle("filtered", filtering);
    const all = `${total} ${total === 1 ? "case" : "cases"}`;
    document.getElementById("shown")?.replaceChildren(filtering ? `${shown} of ${all}` : all);
  }

  /**
   * Tells a part of the list how much room to keep while it is off the screen.
   * @param {HTMLElement} part
   * @param {number} lines
   * @param {boolean} filtering
   */
  function resize(part, lines, filtering) {
    part.hidden = filtering && lines === 0;
    part.style.setProperty("--lines", String(lines));
  }

  /** @param {string} hash */
  function reveal(hash) {
    const batch = document.getElementById(hash.slice(1))?.closest(".batch");
    if (batch instanceof HTMLElement) unfoldLines(batch);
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
  addEventListener("beforeprint", () => batches.forEach((_, batch) => unfoldLines(batch)));
  for (const batch of batches.keys()) {
    if (!batch.querySelector(":scope > noscript")) continue;
    batch.classList.add("folded");
    nearScreen.observe(batch);
  }
  document.body.classList.add("live");
})();
