// Ids and CSS selectors that will still find an element after the application's next release.

const GENERATED =
  /\d{3}|[:«»]|^_r_|^(ember|mat-|mui-|radix-|react-|cdk-|headlessui-|ext-|el-id-|v-).*\d|[-_][0-9a-f]{8}/i;

/**
 * Whether an attribute's value looks like a framework's counter or hash.
 * @param {string} value
 */
export function isGenerated(value) {
  return GENERATED.test(value);
}

/**
 * The path from the nearest ancestor whose id is not generated.
 * @param {Element} element
 */
export function selectorOf(element) {
  const steps = [];
  for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) {
    if (at.id && !isGenerated(at.id)) return [`#${CSS.escape(at.id)}`, ...steps].join(' > ');
    const { localName } = at;
    const siblings = [...(at.parentNode?.children ?? [])].filter((sibling) => sibling.localName === localName);
    steps.unshift(CSS.escape(localName) + (siblings.length > 1 ? `:nth-of-type(${siblings.indexOf(at) + 1})` : ''));
  }
  return steps.join(' > ');
}
