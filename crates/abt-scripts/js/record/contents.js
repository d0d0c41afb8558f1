// What a field holds, as `enter` would have to be given it.
import { PLACEHOLDERS } from '../agent/roles.js';
import { agent } from './agent.js';
import { SLIDERS } from './targets.js';

const { closest, parentOf, rectOf } = agent;

const BESIDE_THE_CODE =
  '[class*=gutter i], [class*=line-number i], [class*=linenumber i], [class*=measure i], [class*=widget i], [role=listbox], [role=alert], textarea, style';

/** @type {WeakSet<Element>} Fields stay secret when the page shows what they hold. */
const secrets = new WeakSet();

const typeObserver = new MutationObserver((changes) => {
  for (const { target, oldValue } of changes)
    if (oldValue === 'password' && target instanceof Element) secrets.add(target);
});

/** @param {Node} root */
export function watchForRevealedPasswords(root) {
  typeObserver.observe(root, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
}

/** @param {Element} field */
export function isPassword(field) {
  const isCalledSo = (/** @type {string} */ name) =>
    /^((new|old|current|confirm|repeat|your) )*pass(word|phrase)\W*$/i.test(name);
  if (agent.isSecret(field) || (agent.isTypable(field) && agent.visibleNames(field).some(isCalledSo)))
    secrets.add(field);
  return secrets.has(field);
}

/**
 * A line for each block, and for each break that does not just keep an empty block open.
 * @param {Element} editor
 */
function linesIn(editor) {
  const lines = [''];
  let isAtStart = true;
  const visit = (/** @type {Node} */ node) => {
    if (node instanceof Text) {
      const keepsSpace = node.parentElement && /pre|break/.test(getComputedStyle(node.parentElement).whiteSpace);
      const text = keepsSpace ? node.data : node.data.replace(/[ \t\n]+/g, ' ');
      if (!keepsSpace && isAtStart && text === ' ') return;
      lines[lines.length - 1] += text;
      isAtStart &&= !text;
    }
    if (!(node instanceof Element) || node.matches(`:is(${PLACEHOLDERS}):not(p), [contenteditable=false], style`))
      return;
    const { display } = getComputedStyle(node);
    const isBlock = !/^(inline|contents|none)/.test(display);
    if (node.localName === 'br' || (isBlock && !isAtStart)) isAtStart = lines.push('') > 0;
    if (display !== 'none') node.childNodes.forEach(visit);
    if (isBlock && !isAtStart) isAtStart = lines.push('') > 0;
  };
  editor.childNodes.forEach(visit);
  return lines.join('\n').replace(/\n+$/, '');
}

/**
 * An editor whose field holds nothing draws its lines in any order, beside their numbers.
 * @param {Element} editor
 */
function drawnLinesIn(editor) {
  const walker = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT);
  const parts = [];
  while (walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    const isCode = closest(parentOf(node), (up) => up === editor || up.matches(BESIDE_THE_CODE)) === editor;
    if (isCode && rectOf(node).height) parts.push({ text: node.data, rect: rectOf(node), holder: parentOf(node) });
  }
  if (!parts.length) return '';
  const top = Math.min(...parts.map(({ rect }) => rect.top));
  const height = parseFloat(getComputedStyle(parts[0].holder ?? editor).lineHeight) || parts[0].rect.height;
  /** @type {string[]} */
  const lines = [];
  for (const { text, rect } of parts) {
    const at = Math.round((rect.top - top) / height);
    lines[at] = (lines[at] ?? '') + text;
  }
  return Array.from(lines, (line) => line ?? '').join('\n');
}

/**
 * Whether all of its text is drawn, and so can be read.
 * @param {Element} field
 */
export function isWhollyDrawn(field) {
  const editor = agent.editorOf(field);
  const overflows = (/** @type {Element} */ part) => rectOf(part).height > rectOf(editor ?? field).height * 2;
  return !editor || !agent.elementsIn(editor).some((part) => part.childElementCount > 10 && overflows(part));
}

/**
 * Null while it holds only a part of a date.
 * @param {Element} field
 */
export function contentOf(field) {
  if (field.matches(SLIDERS))
    return field instanceof HTMLInputElement ? field.value : String(Number(field.ariaValueNow));
  if (agent.segmentsOf(field).length) {
    const reading = agent.readControl(field, { is: 'value' });
    const spellings = reading.is === 'value' ? reading.spellings : [];
    const date = spellings.find((text) => /^[1-9]\d{3}-\d\d-\d\d/.test(text));
    return date ?? (/^(\d\d?:\d\d.*)?$/.test(spellings[0]) ? spellings[0] : null);
  }
  if (field instanceof HTMLInputElement) return field.validity.badInput ? null : field.value;
  const editor = agent.editorOf(field);
  if (!editor && field instanceof HTMLTextAreaElement) return field.value;
  return (editor ? drawnLinesIn(editor) : linesIn(field))
    .replace(/\u00a0/g, ' ')
    .replace(/[\u200b\u200c\u2060\ufeff]/g, '');
}
