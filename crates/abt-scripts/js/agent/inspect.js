// Reads what a check asks of the document, and tells how that stands to the last action.
import { fold, plain } from '../dom/text.js';
import { innermost, isWithin } from '../dom/tree.js';
import { withChangedAttributes } from './changes.js';
import { wholeValueOf } from './companions.js';
import { sheetOver } from './cover.js';
import { nameIn } from './find.js';
import { beforeAction, earlierTextOf, hasEditedFields, phraseHasMoved, wasRewritten } from './history.js';
import { idOf } from './ids.js';
import { describe } from './names.js';
import { readControl } from './read.js';
import { codeEditors, standInFor } from './surfaces.js';
import { sideText, textOf } from './text.js';

/** @import { Read, Reading, Search, Subject } from './messages.js' */
/** @typedef {{ reading: Reading, element: Element | null }} Inspection */

const LONGEST_SUBJECT = 5000;

/**
 * The innermost elements that show the phrase.
 * @param {string} phrase
 * @param {Element} scope
 */
export function holdersOf(phrase, scope = document.documentElement) {
  if (!textOf(scope).some((text) => text.includes(phrase))) return [];
  /** @type {Element[]} */
  const holders = [];
  /** @type {(element: Element, wording: string[]) => void} */
  const visit = (element, wording) => {
    const holdsOne = holders.length && isWithin(holders[holders.length - 1], element);
    if (!holdsOne && wording.some((text) => text.length >= phrase.length && plain(text).includes(phrase)))
      holders.push(element);
  };
  textOf(scope, { visit });
  return innermost(holders);
}

/**
 * @param {string} phrase
 * @param {boolean} negative
 * @returns {Inspection}
 */
function inspectPhrase(phrase, negative) {
  const holders = holdersOf(phrase);
  // A code editor cuts its long lines off, and a person scrolls to their ends.
  const holdsIt = (/** @type {Element} */ editor) => plain(Reflect.get(editor, 'innerText')).includes(phrase);
  const editor = !holders.length && codeEditors().find((each) => holdsIt(each) && (negative || !sheetOver(each)));
  if (editor) return { element: editor, reading: { is: 'text', spellings: [phrase] } };
  // Of two like messages, the one that the last action brought is meant.
  const newest = holders.filter((holder) => earlierTextOf(holder) === null);
  const element = [...newest, ...holders].find((holder) => negative || !sheetOver(holder)) ?? null;
  const texts = element ? textOf(element) : holders.length ? [] : sideText().split('\n');
  return { element, reading: { is: 'text', spellings: texts.filter((text) => text.includes(phrase)) } };
}

/**
 * Null where no control matches. Of several it reads the first, and the host says whether that will do.
 * @param {Read} read
 * @param {Element[]} matches
 * @param {boolean} negative What lies under a sheet satisfies no check of either kind.
 * @param {Search | null} search What has found the matches.
 * @returns {Inspection | null}
 */
export function inspect(read, matches, negative, search) {
  /** @type {(spellings: string[]) => Inspection} */
  const ofPage = (spellings) => ({ element: null, reading: { is: 'text', spellings } });
  switch (read.is) {
    case 'phrase':
      return inspectPhrase(read.text, negative);
    case 'pageText':
      return ofPage(textOf(document.documentElement, { exact: true }));
    case 'title':
      return ofPage([fold(document.title)]);
    case 'address':
      return ofPage([location.href]);
    case 'count': {
      const isCovered =
        !negative &&
        matches.length > 0 &&
        matches.length < 10 &&
        matches.every((match) => sheetOver(standInFor(match) ?? match));
      const [element = null] = isCovered ? [] : matches;
      return {
        element,
        reading: { is: 'count', count: element ? matches.length : 0, first: element ? describe(element) : '' },
      };
    }
  }
  if (!matches.length) return null;
  const [element] = matches;
  const sheet = negative ? null : sheetOver(standInFor(element) ?? element);
  if (sheet) return { element, reading: { is: 'unreadable', reason: `is covered by ${describe(sheet)}` } };
  const reading = readControl(element, read);
  const term = read.is === 'text' && search && nameIn(search.steps[search.steps.length - 1]);
  if (term && reading.is === 'text') reading.spellings.push(...wholeValueOf(element, term));
  return { element, reading };
}

/**
 * @param {Read} read
 * @param {Element | null} element
 * @param {string} text
 * @param {string | null} earlier
 */
function hasChanged(read, element, text, earlier) {
  const before = beforeAction();
  if (!before) return true;
  if (read.is === 'phrase')
    return !before.text.includes(read.text) || phraseHasMoved(read.text) || (!!element && earlier === null);
  if (read.is === 'title') return before.title !== document.title;
  if (read.is === 'address') return before.url !== location.href;
  if (read.is === 'pageText' || !element) return !before.text.includes(text);
  const isNear = (/** @type {Element} */ other) => isWithin(other, element) || isWithin(element, other);
  const hasOther = (/** @type {(name: string) => boolean} */ counts) => withChangedAttributes(counts).some(isNear);
  const isEdited = hasEditedFields(element);
  if (earlier === null && !before.fields.has(element)) return true;
  if (read.is === 'count') return false;
  if (read.is === 'attribute') return hasOther((name) => name === read.name);
  if (read.is === 'style') return hasOther(() => true);
  if (read.is === 'state')
    return isEdited || read.name === 'focused' || hasOther((name) => !/^(class|style|data-)/.test(name));
  return isEdited || (earlier ?? text) !== text || wasRewritten(element);
}

/**
 * @param {Element | null} element
 * @param {Read | null} read
 * @returns {Subject}
 */
export function subjectOf(element, read) {
  const text = element ? textOf(element)[0] : read?.is === 'pageText' ? textOf(document.documentElement)[0] : '';
  const own = element && earlierTextOf(element);
  // A list that is drawn anew, in another order, is still the same list.
  const isWhole = read?.is === 'table' || read?.is === 'items' || read?.is === 'pageText';
  const earlier = own ?? (isWhole ? (beforeAction()?.text ?? null) : null);
  return {
    element: element && idOf(element),
    text: text.slice(0, LONGEST_SUBJECT),
    earlier: read ? earlier : null,
    changed: !read || hasChanged(read, element, text, own),
  };
}
