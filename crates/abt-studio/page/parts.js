// The small things of which every part of the page is made.

import { h } from './dom.js';

/** @import { Child } from './dom.js' */
/** @import { Problem, Status } from './messages.js' */

const ICONS = {
  play: 'M5 3.2v9.6L13 8z',
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  stop: 'M4 4h8v8H4z',
  record: 'M8 3.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9z',
  over: 'M2.5 9a5.5 5.5 0 0 1 10.5-2M13.5 3.5V7.2H9.8M8 12.5v.1',
  into: 'M8 2v7.5M5 6.5l3 3 3-3M8 13.5v.1',
  out: 'M8 10V2.5M5 5.5l3-3 3 3M8 13.5v.1',
  again: 'M3 8a5 5 0 1 0 1.7-3.8M3 2.5v3h3',
  pick: 'M3 2.5l3.8 11 1.8-4.4 4.4-1.8zM9 9.5l3.5 3.5',
  copy: 'M5.5 5.5h8v8h-8zM2.5 10.5v-8h8',
  plus: 'M8 3v10M3 8h10',
  tick: 'M3.5 8.5l3 3 6-7',
  cross: 'M4 4l8 8M12 4l-8 8',
  dash: 'M4.5 8h7',
  up: 'M8 13V3M4 7l4-4 4 4',
  down: 'M8 3v10M4 9l4 4 4-4',
  undo: 'M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7',
  redo: 'M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9',
  open: 'M9 3h4v4M13 3L7.5 8.5M11.5 9.5V13h-8.5V4.5h3.5',
  sheet: 'M2.5 3h11v10h-11zM2.5 6.5h11M6.5 3v10',
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export function icon(name) {
  return h(`svg.icon.${name}`, { viewBox: '0 0 16 16', 'aria-hidden': true }, h('path', { d: ICONS[name] }));
}

/**
 * One that is off keeps the focus, which a disabled one would lose at every step.
 * @param {string} label
 * @param {(() => unknown) | 'submit'} act
 * @param {{ icon?: Icon, kind?: string, off?: boolean, keys?: string, key?: string, bare?: boolean, name?: string, pressed?: boolean }} looks
 *   `bare` shows only the icon. `name` says more than the label, to those who do not see what is around it.
 */
export function button(label, act, looks = {}) {
  const { kind, off, keys, bare } = looks;
  const props = {
    key: looks.key ?? label,
    type: act === 'submit' ? 'submit' : 'button',
    class: [kind, bare && 'bare'].filter(Boolean).join(' '),
    title: [bare && label, keys].filter(Boolean).join(' · ') || null,
    'aria-label': looks.name ?? (bare && label),
    'aria-disabled': off,
    'aria-keyshortcuts': keys,
    'aria-pressed': looks.pressed === undefined ? null : String(looks.pressed),
    onclick: (/** @type {Event} */ event) => (off ? event.preventDefault() : act === 'submit' || void act()),
  };
  return h('button', props, looks.icon && icon(looks.icon), !bare && label);
}

/**
 * @param {string} name A tag's classes and so on, as `h` takes them.
 * @param {(fields: Record<string, string>) => unknown} submit
 * @param {Child[]} children
 */
export function form(name, submit, ...children) {
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const data = new FormData(/** @type {HTMLFormElement} */ (event.target));
    submit(Object.fromEntries([...data].map(([field, value]) => [field, String(value)])));
  };
  return h(`form.${name}`, { key: name, method: 'post', onsubmit }, children);
}

/**
 * @param {string} label
 * @param {Record<string, any>} props With an `id`.
 * @param {(value: string) => unknown} [typed]
 */
export function field(label, props, typed) {
  const oninput = typed && ((/** @type {{ target: HTMLInputElement }} */ event) => typed(event.target.value));
  const input = h('input', { type: 'text', autocomplete: 'off', spellcheck: 'false', oninput, ...props });
  return h('div.field', { key: props.id }, h('label', { for: props.id }, label), input);
}

/**
 * A row as a sheet has it.
 * @param {string[]} texts
 * @param {{ at?: number | null, values?: string[] }} marks The cell at fault, and what the cells were worked out to.
 */
export function cells(texts, { at, values = [] } = {}) {
  const cell = (/** @type {string} */ text, /** @type {number} */ index) =>
    h(
      'span.cell',
      { class: [index === at && 'wrong', /^(#|>>)/.test(text) && 'variable'].filter(Boolean).join(' ') },
      text,
      values[index] !== undefined && values[index] !== text && h('span.value', {}, valueOf(text, values[index])),
      ' ',
    );
  return h('span.cells', {}, texts.map(cell));
}

/** The value of a `>>` cell starts with that cell. @param {string} text @param {string} value */
function valueOf(text, value) {
  return value.startsWith(`${text} = `) ? value.slice(text.length) : ` = ${value}`;
}

/**
 * The cells of a row as fields, with a blank one at the end.
 * @param {string} id
 * @param {string[]} texts
 * @param {(texts: string[], index: number) => unknown} typed
 */
export function cellFields(id, texts, typed) {
  const all = [...texts.slice(0, texts.findLastIndex(Boolean) + 1), ''];
  while (all.length < Math.max(2, texts.length)) all.push('');
  const one = (/** @type {string} */ value, /** @type {number} */ index) =>
    field(index ? `Cell ${index + 1}` : 'Action', { id: `${id}-${index}`, value }, (text) =>
      typed(all.with(index, text).slice(0, Math.max(texts.length, index + 1)), index),
    );
  return h('div.cell-fields', {}, all.map(one));
}

/** abt's messages have `code` between backticks. @param {string} text */
export function prose(text) {
  const parts = text.split('`');
  return parts.length % 2 ? parts.map((part, index) => (index % 2 ? h('code', {}, part) : part)) : [text];
}

/** @param {string} text */
export function sentence(text) {
  return prose(text.replace(/^\p{Ll}(?=\p{Ll}*\s)/u, (first) => first.toUpperCase()));
}

/** @param {Partial<Problem> & { message: string }} problem */
export function problem({ message, hint, place, expected, actual }) {
  const pair = (/** @type {string} */ name, /** @type {string} */ text) =>
    h(`div.${name.toLowerCase()}`, {}, h('dt', {}, name), h('dd', {}, text || h('em', {}, 'nothing')));
  return h(
    'div.problem',
    {},
    h('p.what', {}, sentence(message)),
    expected != null && actual != null && h('dl.compare', {}, pair('Expected', expected), pair('Actual', actual)),
    hint && h('p.quiet', {}, sentence(hint)),
    place && h('p.place', {}, place),
  );
}

/** @type {Record<Status | 'running' | 'replaced', [Icon, string]>} */
const VERDICTS = {
  passed: ['tick', 'passed'],
  flaky: ['tick', 'flaky'],
  failed: ['cross', 'failed'],
  error: ['cross', 'error'],
  known_bug: ['dash', 'known bug'],
  skipped: ['dash', 'skipped'],
  running: ['record', 'running'],
  replaced: ['tick', 'another row passed in its place'],
};

/** @param {keyof typeof VERDICTS | null} status */
export function verdict(status) {
  if (!status) return h('span.verdict');
  const [picture, name] = VERDICTS[status];
  return h(`span.verdict.${status}`, { role: 'img', 'aria-label': name, title: name }, icon(picture));
}

/** @param {number} number @param {string} noun */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}
