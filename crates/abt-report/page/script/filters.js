// Shows the cases that the search and the filters keep, with their tables and games.
import { allCases, batches } from "./list.js";
import { searchFor } from "./search.js";

export const fields = ["search", "status", "tag"].flatMap(
  (id) => /** @type {HTMLInputElement | HTMLSelectElement | null} */ (document.getElementById(id)) ?? [],
);

/** The values by which the list was last filtered. */
let applied = fields.map(() => "").join("\n");

export function filter() {
  const values = fields.map((field) => field.value);
  if (applied === values.join("\n")) return;
  applied = values.join("\n");
  const [search, status, tag] = values;
  const [isFound, statuses] = [searchFor(search), status.split(" ")];
  const filtering = Boolean(search.trim() || status || tag);
  for (const item of allCases) {
    const { element } = item;
    item.isShown =
      (!status || (element.dataset.status ?? "").split(" ").some((own) => statuses.includes(own))) &&
      (!tag || (element.dataset.tags ?? "").split("\n").includes(tag)) &&
      isFound(item);
    if (element instanceof HTMLDetailsElement) element.hidden = !item.isShown;
  }
  for (const cluster of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".cluster"))) {
    showKept(cluster, filtering);
  }
  const shown = allCases.filter((item) => item.isShown).length;
  const all = `${allCases.length} ${allCases.length === 1 ? "case" : "cases"}`;
  document.getElementById("shown")?.replaceChildren(filtering ? `${shown} of ${all}` : all);
  document.getElementById("none")?.toggleAttribute("hidden", !filtering || shown > 0);
}

/**
 * @param {HTMLElement} cluster
 * @param {boolean} filtering
 */
function showKept(cluster, filtering) {
  const parts = /** @type {HTMLElement[]} */ ([...cluster.children]);
  const keptIn = (/** @type {HTMLElement} */ part) => batches.get(part)?.filter((item) => item.isShown) ?? [];
  const kept = parts.flatMap(keptIn);
  const blocks = new Set(kept.map((item) => item.element.dataset.block));
  for (const part of parts) {
    if (batches.has(part)) resize(part, keptIn(part).length, filtering);
    else if (part.dataset.block) part.hidden = filtering && !blocks.has(part.dataset.block);
  }
  resize(cluster, kept.length, filtering);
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
