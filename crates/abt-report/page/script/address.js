// Keeps the address and the page in step. The address holds the search, the filters and the case that was opened
// last, and the browser's history also holds what else was open and how far the page was scrolled.
import { fields, filter } from "./filters.js";
import { allCases, caseAround, caseNamed, isOpen, setOpen, unfoldLines } from "./list.js";

/** @typedef {import("./list.js").Case} Case */
/**
 * `anchor` is the id of a case on the screen, and `top` where it is. With none, `top` is that of the page.
 * @typedef {{ run: string, open: string[], opened: string[], anchor?: string, top: number }} View
 */

/** Tells this report from one that a later run writes to the same file. */
const RUN = document.querySelector("#run time")?.getAttribute("datetime") ?? "";
/** Browsers refuse to change the address many times a second. */
const QUIET_MS = 150;
const MOST_QUICK_CHANGES = 20;

/**
 * The cases that the reader has opened, the latest last.
 * @type {Case[]}
 */
let opened = [];
/** A case's toggle event also comes if it is open from the start, or if this script opens it. These tell those apart. */
const knownOpen = new Set(allCases.filter(isOpen));
let saving = 0;
let quickChanges = 0;

/** @param {Case} item */
export const linkTo = (item) => new URL(`#${new URLSearchParams({ case: item.key })}`, location.href).href;

function addressNow() {
  const current = opened.findLast((item) => isOpen(item) && item.isShown);
  const parts = [["case", current?.key ?? ""], ...fields.map((field) => [field.id, field.value])];
  const address = new URL(location.href);
  address.hash = String(new URLSearchParams(parts.filter(([, value]) => value)));
  return address.href;
}

/** @returns {View} */
function viewNow() {
  const anchor = caseAround(document.elementFromPoint(innerWidth / 2, innerHeight / 2));
  const top = (anchor?.element ?? document.documentElement).getBoundingClientRect().top;
  const ids = (/** @type {Case[]} */ cases) => cases.map(({ id }) => id);
  return { run: RUN, open: ids(allCases.filter(isOpen)), opened: ids(opened), anchor: anchor?.id, top };
}

function save() {
  clearTimeout(saving);
  history.replaceState(viewNow(), "", addressNow());
}

/** At once, unless the changes come thick and fast. */
function saveChange() {
  document.getElementById("unknown")?.toggleAttribute("hidden", true);
  if (++quickChanges <= MOST_QUICK_CHANGES) save();
  clearTimeout(saving);
  saving = window.setTimeout(() => {
    if (quickChanges > MOST_QUICK_CHANGES) save();
    quickChanges = 0;
  }, QUIET_MS);
}

/**
 * @param {Case} item
 * @param {boolean} open
 */
function toggle(item, open) {
  setOpen(item, open);
  if (open) knownOpen.add(item);
  else knownOpen.delete(item);
}

/** @param {Case} item */
function makeLatest(item) {
  opened = [...opened.filter((other) => other !== item), item];
}

/** @param {Case} item */
function reveal(item) {
  if (!item.isShown) {
    for (const field of fields) field.value = "";
    filter();
  }
  toggle(item, true);
  makeLatest(item);
  item.element.querySelector("summary")?.focus({ preventScroll: true });
  item.element.scrollIntoView();
}

/** @param {View} view */
function restore(view) {
  const open = new Set(view.open);
  for (const item of allCases) toggle(item, open.has(item.id));
  opened = view.opened.flatMap((id) => caseNamed(id) ?? []);
  const anchor = caseNamed(view.anchor);
  if (anchor) {
    unfoldLines(anchor.batch);
    // A part of a long list is laid out only once it is asked for.
    anchor.element.scrollIntoView();
  }
  scrollBy(0, (anchor?.element ?? document.documentElement).getBoundingClientRect().top - view.top);
}

/** Shows what the address names. */
function follow() {
  clearTimeout(saving);
  quickChanges = 0;
  const hash = location.hash.slice(1);
  const parts = new URLSearchParams(hash);
  for (const field of fields) field.value = parts.get(field.id) ?? "";
  // A tag or a status that this run lacks.
  for (const field of fields) if (field instanceof HTMLSelectElement && field.selectedIndex < 0) field.value = "";
  filter();
  const name = parts.get("case") ?? (/^case-\d+$/.test(hash) ? hash : null);
  const [item, notice] = [caseNamed(name), document.getElementById("unknown")];
  notice?.toggleAttribute("hidden", !name || Boolean(item));
  /** @type {View | null} */
  const view = history.state;
  if (view?.run === RUN && (item || !name)) return restore(view);
  opened = [];
  if (item) {
    reveal(item);
    save();
  } else if (name) {
    notice?.replaceChildren(`This run has no case “${name}”. It may have been renamed, deleted or left out.`);
    notice?.scrollIntoView({ block: "center" });
  } else if (hash) {
    (document.getElementById(hash) ?? document.getElementById("cases"))?.scrollIntoView();
  }
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
  const isElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey || event.defaultPrevented;
  if (!(link instanceof HTMLAnchorElement) || isElsewhere) return;
  save();
  const target = link.getAttribute("href")?.startsWith("#") && document.getElementById(link.hash.slice(1));
  if (!target) return;
  event.preventDefault();
  history.pushState(null, "", location.href);
  const item = caseNamed(target.id);
  if (item) reveal(item);
  else target.scrollIntoView();
  saveChange();
}

/** @param {Event} event */
function noteToggle({ target }) {
  const item = target instanceof Element ? caseNamed(target.id) : undefined;
  if (!item || isOpen(item) === knownOpen.has(item)) return;
  toggle(item, isOpen(item));
  makeLatest(item);
  saveChange();
}

/**
 * Of several open cases, the one that the reader works in is meant.
 * @param {MouseEvent} event
 */
function noteClick({ target }) {
  const item = target instanceof Element ? caseAround(target.closest(".body")) : undefined;
  if (!item || opened.at(-1) === item) return;
  makeLatest(item);
  saveChange();
}

export function keepAddress() {
  history.scrollRestoration = "manual";
  for (const field of fields) {
    for (const type of ["input", "change"]) {
      field.addEventListener(type, () => {
        filter();
        saveChange();
      });
    }
  }
  document.addEventListener("click", noteClick);
  document.addEventListener("click", followLink);
  document.addEventListener("toggle", noteToggle, true);
  let resting = 0;
  addEventListener("scroll", () => {
    clearTimeout(resting);
    resting = window.setTimeout(() => history.replaceState(viewNow(), ""), QUIET_MS);
  });
  addEventListener("popstate", follow);
  follow();
}
