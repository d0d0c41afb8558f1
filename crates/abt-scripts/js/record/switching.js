// Rows for the browser's own lists, for checkboxes and switches, and for files.
import { plain } from '../dom/text.js';
import { agent } from './agent.js';
import { isPlain, nameOf, nameOfArea } from './naming.js';
import { amend, collapse, lastEntry, put, retract, rowOf, warnOfUnnamed } from './rows.js';

/** @import { Cell, Naming } from './messages.js' */
/** @import { Entry } from './rows.js' */

/** @type {File[]} The host asks the browser where these lie. */
export const files = [];

/** @type {{ list: HTMLSelectElement, chosen: HTMLOptionElement[], entry: Entry | null } | null} */
let native = null;
/** @type {{ toggle: Element, was: boolean | null, naming: Naming, entry: Entry } | null} */
let nearToggle = null;
/** @type {{ target: Element, entry: Entry | null } | null} The last click, which may have opened a file chooser. */
let opener = null;

/** @param {HTMLSelectElement} list */
export function noteList(list) {
  native = { list, chosen: [...list.selectedOptions], entry: native?.list === list ? native.entry : null };
}

/** @param {HTMLSelectElement} list */
export function onListChange(list) {
  const earlier = native?.list === list ? native : { chosen: [], entry: null };
  const [naming, chosen] = [nameOf(list, 'select'), [...list.selectedOptions]];
  if (!naming) return warnOfUnnamed('The choice', list);
  const textOf = (/** @type {HTMLOptionElement} */ option) => {
    const twins = [...list.options].filter(({ label }) => plain(label) === plain(option.label));
    return plain(option.label) && twins.length === 1 ? plain(option.label) : `index=${option.index + 1}`;
  };
  let entry = null;
  if (list.multiple) {
    for (const option of earlier.chosen.filter((each) => !each.selected))
      put(rowOf('deselect', naming, textOf(option)));
    for (const option of chosen.filter((each) => !earlier.chosen.some((old) => old === each)))
      put(rowOf('select', naming, textOf(option)));
  } else if (chosen.length) {
    // The arrow keys go through the options one by one.
    const row = rowOf('select', naming, textOf(chosen[0]));
    entry = earlier.entry && earlier.entry === lastEntry() ? amend(earlier.entry, row) : put(row);
  }
  native = { list, chosen, entry };
}

/**
 * Null where `set` would not find it.
 * @param {Element} toggle
 * @param {boolean} on
 */
export function rowToSet(toggle, on) {
  const naming = agent.isPresent(toggle, 'set') ? nameOf(toggle, 'set') : null;
  return naming && rowOf('set', naming, on || toggle.matches('[type=radio], [role$=radio]') ? 'on' : 'off');
}

/**
 * @param {Element} target
 * @param {Entry | null} entry Its row.
 * @param {Element | null} toggle One that the click may turn out to switch.
 */
export function noteClick(target, entry, toggle) {
  const naming = toggle && entry && nameOf(toggle, 'set');
  opener = { target, entry };
  nearToggle = toggle && entry && naming && isPlain(naming) ? { toggle, was: agent.isOn(toggle), naming, entry } : null;
}

export function readToggle() {
  if (!nearToggle || agent.isOn(nearToggle.toggle) === nearToggle.was) return;
  amend(nearToggle.entry, rowOf('set', nearToggle.naming, agent.isOn(nearToggle.toggle) ? 'on' : 'off'));
  nearToggle = null;
}

export function forgetToggle() {
  nearToggle = null;
}

/**
 * @param {FileList} chosen
 * @returns {Cell[]}
 */
function cellsOf(chosen) {
  return [...chosen].map((file) => ({ is: 'file', index: files.push(file) - 1, name: file.name }));
}

/** @param {HTMLInputElement} field */
export function onFilesChosen(field) {
  if (!field.files?.length) return;
  const click = opener?.entry && opener.entry === lastEntry() ? opener : null;
  const own = field.isConnected ? nameOf(field, 'upload') : null;
  const hasButton = click?.target.isConnected && !agent.surfacesOf(field).length;
  const naming = (hasButton && click && !isPlain(own) && nameOfArea(click.target, 'upload')) || own;
  if (!naming) return warnOfUnnamed('The upload', field);
  collapse(hasButton && click?.entry ? [click.entry] : [], rowOf('upload', naming, ...cellsOf(field.files)));
}

/** A run must not open a chooser that nobody answers. */
export function onChooserCancelled() {
  if (opener?.entry === lastEntry()) retract(opener?.entry);
}

/**
 * @param {Element} zone
 * @param {FileList} dropped
 */
export function onFilesDropped(zone, dropped) {
  const naming = nameOfArea(zone, 'upload');
  if (naming) put(rowOf('upload', naming, ...cellsOf(dropped)));
  else warnOfUnnamed('The upload', zone);
}
