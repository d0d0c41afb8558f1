// The list of cases. What is closed or far from the screen stays text until it is needed.

/**
 * Its element is a noscript until its line is unfolded, and a details from then on.
 * @typedef {{ element: HTMLElement, batch: HTMLElement, id: string, key: string, isShown: boolean }} Case
 */

/** @type {Map<HTMLElement, Case[]>} */
export const batches = new Map();
for (const batch of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".batch"))) {
  const elements = /** @type {HTMLElement[]} */ ([...batch.children]);
  batches.set(
    batch,
    elements.map((element) => ({ element, batch, id: element.id, key: element.dataset.key ?? "", isShown: true })),
  );
}
export const allCases = [...batches.values()].flat();

/** @type {Map<string, Case>} */
const named = new Map();
for (const item of allCases) named.set(item.id, item).set(item.key, item);

/**
 * The case with this key, or with this id, such as `case-12`.
 * @param {string | null | undefined} name
 */
export const caseNamed = (name) => named.get(name ?? "");

/** @param {Element | null | undefined} element */
export const caseAround = (element) => caseNamed(element?.closest(".case")?.id);

/** @param {Case} item */
export const isOpen = ({ element }) => element instanceof HTMLDetailsElement && element.open;

/**
 * What is closed holds its content as the text of a noscript element: markup that abt wrote and escaped.
 * @param {Element} element
 */
export function unfold(element) {
  const folded = element.querySelector(":scope > noscript");
  if (!folded) return;
  folded.insertAdjacentHTML("afterend", folded.textContent ?? "");
  folded.remove();
  element.dispatchEvent(new Event("unfolded", { bubbles: true }));
}

/**
 * Makes elements of the lines of a batch. Their steps stay text.
 * @param {HTMLElement} batch
 */
export function unfoldLines(batch) {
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
    const body = markup.slice(steps, markup.lastIndexOf("</details>"));
    item.element.appendChild(document.createElement("noscript")).textContent = body;
  }
}

/**
 * @param {Case} item
 * @param {boolean} open
 */
export function setOpen(item, open) {
  if (open === isOpen(item)) return;
  unfoldLines(item.batch);
  unfold(item.element);
  item.element.toggleAttribute("open", open);
}

const nearScreen = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) unfoldLines(/** @type {HTMLElement} */ (target));
    }
  },
  { rootMargin: "100%" },
);

export function unfoldWhenNeeded() {
  document.addEventListener("toggle", (event) => event.target instanceof Element && unfold(event.target), true);
  addEventListener("beforeprint", () => batches.forEach((_, batch) => unfoldLines(batch)));
  for (const batch of batches.keys()) {
    if (!batch.querySelector(":scope > noscript")) continue;
    batch.classList.add("folded");
    nearScreen.observe(batch);
  }
}
