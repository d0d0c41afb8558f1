// What a field holds, as a person would put it.
import { fold } from '../dom/text.js';
import { elementsIn } from '../dom/tree.js';
import { filesOf } from './files.js';
import { isEditor, isOn, isToggle, isTypable, radiosIn, segmentsOf } from './kinds.js';
import { Unreadable } from './outcome.js';
import { CELLS, OPTIONS } from './roles.js';
import { faceOf, standInFor } from './surfaces.js';
import { spellingsOfCell } from './tables.js';
import { textOf, typedIn } from './text.js';
import { isShown } from './visible.js';
import { choicesOf, crossOf, searchesList, tagsOn } from './widgets/choices.js';
import { dateInSegments, datesOf } from './widgets/datefields.js';
import { chosenRadio, isAlwaysOpen } from './widgets/options.js';

/** @typedef {{ kind: string, spellings: string[] }} Value The first spelling is the one that a person would give. */

/**
 * @param {Element} list
 * @returns {Value}
 */
function chosenIn(list) {
  const options = isAlwaysOpen(list) ? elementsIn(list).filter((part) => part.matches(OPTIONS)) : [];
  if (options.length && !options.some((option) => option.matches('[aria-selected], [aria-checked]')))
    throw new Unreadable('does not tell which of its options is selected');
  const selected = options.filter((option) => option.matches('[aria-selected=true], [aria-checked=true]'));
  const choices = options.length ? selected.map((option) => textOf(option, { exact: true })[0]) : choicesOf(list);
  if (!choices) throw new Unreadable('does not show all that is chosen as text, so its value cannot be read');
  const text = choices.join('; ');
  const written = !options.length && textOf(faceOf(list), { exact: true });
  const unstyled =
    written && written[0] !== written[1] && written[0].includes(text)
      ? [written[1].substr(written[0].indexOf(text), text.length)]
      : [];
  return { kind: 'list', spellings: [text, text.replaceAll(', ', '; '), ...unstyled] };
}

/**
 * @param {Element} field
 * @returns {Value}
 */
function typedOrChosenIn(field) {
  const [typed, face] = [typedIn(field), faceOf(field)];
  const tags = face === field || isEditor(field) ? [] : tagsOn(face);
  const isChoice = (/** @type {{ tag: Element }} */ { tag }) =>
    crossOf(tag) && field.compareDocumentPosition(tag) & Node.DOCUMENT_POSITION_PRECEDING;
  if (tags.some(isChoice) || (searchesList(field) && (tags.length || !typed))) {
    const { spellings } = chosenIn(field);
    return {
      kind: 'list',
      spellings: spellings.map((text) => [text, isShown(field) ? typed : ''].filter(Boolean).join('; ')),
    };
  }
  if (!(field instanceof HTMLInputElement))
    return {
      kind: '',
      spellings: [typed, ...(field.matches('textarea') || !typed ? [] : textOf(field, { exact: true }))],
    };
  const dates = field.type === 'text' ? datesOf(field, typed) : null;
  return dates ? { kind: 'picker', spellings: [typed, ...dates] } : { kind: field.type, spellings: [typed] };
}

/**
 * @param {Element} element
 * @returns {Value}
 */
export function valueOf(element) {
  const plainly = (/** @type {string[]} */ ...spellings) => ({
    kind: element instanceof HTMLInputElement ? element.type : '',
    spellings,
  });
  if (isToggle(element)) return plainly({ true: 'on', false: 'off', null: 'mixed' }[`${isOn(element)}`]);
  if (element instanceof HTMLSelectElement) {
    const chosen = [...element.selectedOptions];
    const [shown, value] = [
      chosen.map((option) => option.label).join('; '),
      chosen.map((option) => option.value).join('; '),
    ];
    // A widget shows its tags in the order in which they were chosen.
    const tags = chosen.length > 1 && standInFor(element) ? tagsOn(faceOf(element)).map(({ text }) => text) : [];
    const inOrder = tags.length === chosen.length && tags.length ? [tags.join('; ')] : [];
    // A value that is another option's text would mean that one.
    const isText = [...element.options].some((option) => fold(option.label) === value);
    return { kind: 'list', spellings: [...inOrder, shown, ...(isText ? [] : [value])] };
  }
  if (element instanceof HTMLInputElement && element.files) return plainly(filesOf(element).join('; '));
  if (element instanceof HTMLInputElement && element.ariaValueText)
    return plainly(
      ...(element.type === 'range' && !element.ariaValueText.includes(element.value)
        ? [element.ariaValueText, element.value]
        : [element.value, element.ariaValueText]),
    );
  if (radiosIn(element).length) return { kind: 'list', spellings: chosenRadio(element) };
  if (isTypable(element)) return typedOrChosenIn(element);
  if (segmentsOf(element).length) return { kind: '', spellings: dateInSegments(element) };
  if (element.matches('input, button[value]:not([role], [aria-haspopup]), output, progress, meter'))
    return plainly(String(Reflect.get(element, 'value')));
  const [text, number] = ['aria-valuetext', 'aria-valuenow'].map((name) => element.getAttribute(name));
  if (text !== null || number !== null)
    return plainly(...[text, number, number && String(Number(number))].flatMap((each) => each ?? []));
  if (element.matches(CELLS)) return { kind: 'list', spellings: spellingsOfCell(element) };
  const { spellings } = chosenIn(element);
  const dates = datesOf(element, spellings[0]);
  return { kind: dates ? 'picker' : 'list', spellings: [...spellings, ...(dates ?? [])] };
}
