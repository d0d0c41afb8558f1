// Choosing from a list that the page draws itself, and reading its options.
import { plain } from '../../dom/text.js';
import { closest, elementsIn, focusedElement, isWithin } from '../../dom/tree.js';
import { isDisabled, isTypable } from '../kinds.js';
import { isGreyedOut } from '../looks.js';
import { DONE, blocked, refused } from '../outcome.js';
import { OPTIONS } from '../roles.js';
import { faceOf } from '../surfaces.js';
import { textOf, typedIn } from '../text.js';
import { isShown } from '../visible.js';
import { ask } from '../watcher.js';
import { choicesOf, crossOf, tagsOn } from './choices.js';
import {
  holderOfOptions,
  isAlwaysOpen,
  isTicked,
  namesOfOption,
  noSuchOption,
  optionsCalled,
  optionsIn,
} from './options.js';
import { PopUp } from './popups.js';
import { REACTION, Stop, click, commit, press, retype, settle, timeLeft, waitFor } from './procedure.js';
import { Collection, scrollerIn, sweep } from './sweep.js';

/** @import { Reading } from '../messages.js' */
/** @import { Procedure } from './procedure.js' */

/** A list that can be searched is scrolled through for only this long before it is. */
const GLANCE = 300;
const OPENS_NOTHING = 'shows no options when it is clicked';

class DrawnList {
  /** @param {Element} list */
  constructor(list) {
    this.list = list;
    this.popUp = isAlwaysOpen(list) ? null : new PopUp(list);
    /** @type {{ field: Element, before: string } | null} */
    this.search = null;
    this.seen = new Collection();
  }

  roots() {
    return this.popUp?.roots() ?? [this.list];
  }

  options() {
    return optionsIn(this.roots(), (part) => !this.popUp?.isOnFace(part));
  }

  /** @param {string} wanted */
  optionCalled(wanted) {
    const matches = optionsCalled(this.options(), wanted);
    const values = new Set(matches.map((option) => option.getAttribute('data-value') ?? option));
    if (values.size > 1) throw new Stop(refused(`has ${matches.length} options "${wanted}"`));
    return matches[0] ?? null;
  }

  /** @returns {Procedure<boolean>} */
  async *open() {
    return this.popUp ? yield* this.popUp.open() : true;
  }

  /**
   * @param {string | null} wanted It stops at this one.
   * @param {number} ms
   * @returns {Procedure<'found' | 'ended' | 'unfinished'>}
   */
  async *scrollThrough(wanted, ms) {
    this.seen = new Collection();
    const drawn = () => this.options().map((element) => ({ element, value: namesOfOption(element) }));
    return yield* sweep(
      scrollerIn(this.roots()),
      ms,
      this.seen,
      drawn,
      () => wanted !== null && !!this.optionCalled(wanted),
    );
  }

  /**
   * @param {Element} field
   * @param {string} text
   * @returns {Procedure<void>}
   */
  async *searchFor(field, text) {
    this.search ??= { field, before: typedIn(field) };
    yield* retype(field, text);
    yield* settle();
  }

  /** @returns {Procedure<void>} */
  async *undoSearch() {
    const { search } = this;
    this.search = null;
    if (!search?.field.isConnected || typedIn(search.field) === search.before) return;
    yield* retype(search.field, search.before);
    yield* settle();
  }

  /**
   * Brings an option into the list by scrolling or searching. A search may go by other words than the options show.
   * @param {string} wanted
   * @returns {Procedure<'found' | 'ended' | 'unfinished'>}
   */
  async *bring(wanted) {
    const field = this.popUp?.searchField();
    const result = yield* this.scrollThrough(wanted, field ? GLANCE : timeLeft());
    if (result === 'found' || !field) return result;
    yield* this.searchFor(field, wanted);
    if (yield* waitFor(() => this.optionCalled(wanted), 0)) return 'found';
    yield* settle('rest');
    const { seen } = this;
    const searched = yield* this.scrollThrough(wanted, timeLeft());
    if (seen.items.length) this.seen = seen;
    if (searched === 'found' || result === 'ended') return searched;
    yield* this.undoSearch();
    return yield* this.scrollThrough(wanted, timeLeft());
  }

  /**
   * Leaves the list as it was found.
   * @returns {Procedure<void>}
   */
  async *leave() {
    yield* this.undoSearch();
    if (this.popUp) yield* this.popUp.close(false);
  }

  /**
   * @param {string} wanted
   * @returns {Procedure<void>}
   */
  async *pick(wanted) {
    const option = this.optionCalled(wanted);
    if (option && (isDisabled(option) || isGreyedOut(option))) {
      yield* this.leave();
      throw new Stop(blocked(`has its option "${wanted}" disabled`));
    }
    yield* click(() => this.optionCalled(wanted), { commits: true });
    if (this.popUp) yield* this.popUp.close(true);
  }

  /**
   * @param {string} wanted
   * @param {'ended' | 'unfinished'} result
   * @returns {Procedure}
   */
  async *giveUp(wanted, result) {
    const offered = this.seen.values().map(([text]) => text);
    const isList = offered.length > 0 || this.roots().length > 0;
    yield* this.leave();
    if (result === 'unfinished') return refused(`could not be searched to its end for "${wanted}" within the timeout`);
    return blocked(isList ? noSuchOption(wanted, offered) : OPENS_NOTHING);
  }
}

/**
 * @param {Element} list
 * @param {string} wanted
 */
function isChosen(list, wanted) {
  if (list instanceof HTMLSelectElement && !list.multiple) return false;
  const selected = list instanceof HTMLSelectElement ? [...list.selectedOptions].map(({ label }) => label) : [];
  return (
    !isAlwaysOpen(list) &&
    [...selected, ...tagsOn(faceOf(list)).map(({ text }) => text)].some((text) => plain(text) === wanted)
  );
}

/**
 * A field that turns what is typed into a tag. In a plain field, Enter would send the form.
 * @param {Element} list
 */
function takesTags(list) {
  const face = faceOf(list);
  const hidesOriginal = (/** @type {Element | null} */ part) =>
    !!part?.matches('input:not([type=hidden]), select, textarea') && !isShown(part);
  return (
    face !== list &&
    (tagsOn(face).length > 0 ||
      [face.nextElementSibling, face.previousElementSibling, ...elementsIn(face)].some(hidesOriginal))
  );
}

/**
 * @param {Element} list
 * @param {string} wanted
 * @returns {Procedure}
 */
export async function* select(list, wanted) {
  if (isChosen(list, wanted)) return DONE;
  const drawn = new DrawnList(list);
  const shown = drawn.popUp && !isTypable(list) ? choicesOf(list)?.map(plain).join() : null;
  // A click on the chosen option takes it out in some.
  const held = isTypable(list) && typedIn(list) ? plain(typedIn(list)) : shown;
  if (
    held === wanted &&
    list.matches('select, input[aria-haspopup], [role=combobox]') &&
    !drawn.popUp?.isOpen() &&
    focusedElement() !== list
  )
    return DONE;
  // Some lists mark the option under the mouse as selected, so what the field shows comes first.
  const goesByTicks =
    !drawn.popUp ||
    (!(list instanceof HTMLSelectElement) && !tagsOn(faceOf(list)).length && choicesOf(list)?.length !== 0);
  yield* drawn.open();
  const result = yield* drawn.bring(wanted);
  if (result === 'found') {
    const option = drawn.optionCalled(wanted);
    yield* option && goesByTicks && isTicked(option) ? drawn.leave() : drawn.pick(wanted);
    return DONE;
  }
  if (!drawn.seen.items.some(({ element }) => element.matches(OPTIONS)) && drawn.search && takesTags(list)) {
    commit();
    yield* press('Enter');
    if (yield* waitFor(() => isChosen(list, wanted))) return DONE;
  }
  // Some lists leave out what is chosen.
  if (shown !== wanted) return yield* drawn.giveUp(wanted, result);
  yield* drawn.leave();
  return DONE;
}

/**
 * @param {Element} list
 * @param {string} wanted
 * @returns {Procedure}
 */
export async function* deselect(list, wanted) {
  const tagOf = () =>
    (isAlwaysOpen(list) ? null : tagsOn(faceOf(list)).find(({ text }) => plain(text) === wanted)?.tag) ?? null;
  const [tag, drawn] = [tagOf(), new DrawnList(list)];
  if (tag && crossOf(tag)) {
    const findCross = () => [tagOf()].map((each) => each && crossOf(each))[0];
    yield* click(findCross, { commits: true });
    if (!(yield* waitFor(() => !tagOf(), Math.max(timeLeft(), REACTION))))
      return refused(`keeps "${wanted}" when its cross is clicked`);
    if (drawn.popUp?.isOpen() && isWithin(focusedElement(), drawn.popUp.face)) {
      drawn.popUp.wasOpened = true;
      yield* drawn.popUp.close(true);
    }
    return DONE;
  }
  const wasChosen = isChosen(list, wanted);
  const isOnly = !wasChosen && drawn.popUp && choicesOf(list)?.map(plain).join() === wanted;
  yield* drawn.open();
  const result = yield* drawn.bring(wanted);
  if (result !== 'found') return yield* drawn.giveUp(wanted, result);
  const option = /** @type {Element} */ (drawn.optionCalled(wanted));
  const tellsState =
    !!closest(option, (up) => up.matches('[aria-multiselectable=true]')) ||
    option.matches('[aria-checked], :has([type=checkbox])');
  const showsAll = list instanceof HTMLSelectElement || (!!drawn.popUp && tagsOn(faceOf(list)).length > 0);
  if (wasChosen || (!showsAll && isTicked(option)) || (!tellsState && !isOnly && looksTicked(option))) {
    yield* drawn.pick(wanted);
    if (!wasChosen || (yield* waitFor(() => !isChosen(list, wanted)))) return DONE;
    return refused(`keeps "${wanted}" when that option is clicked`);
  }
  yield* drawn.leave();
  if (isOnly) return refused('always has one option selected. Select another one');
  return tellsState || showsAll
    ? DONE
    : refused(`does not show whether "${wanted}" is selected. Take it out with \`click\``);
}

/**
 * It shows a tick, though its markup tells no state.
 * @param {Element} option
 */
function looksTicked(option) {
  const isTick = (/** @type {Element} */ part) =>
    /check|tick/i.test(part.getAttribute('class') ?? '') && part.matches('svg, i, span:empty');
  return elementsIn(option).some((part) => isTick(part) && isShown(part)) || /^[✓✔]|[✓✔]$/.test(textOf(option)[0]);
}

/**
 * @param {Element} list
 * @param {string | null} sought A check of one item also searches for it.
 * @returns {Procedure<Reading>}
 */
export async function* readOptions(list, sought) {
  // A list leaves out what it shows as tags, and a field of tags may offer nothing else.
  const tags = tagsOn(faceOf(list)).map(({ text }) => [text]);
  if (tags.some(([text]) => plain(text) === sought)) return { is: 'items', items: tags };
  const holder = isDisabled(list) && (list instanceof HTMLSelectElement ? list : holderOfOptions(list));
  if (holder)
    return {
      is: 'items',
      items: [...holder.querySelectorAll(`option, ${OPTIONS}`)].map(({ textContent }) => [plain(textContent)]),
    };
  const drawn = new DrawnList(list);
  const isOpen = yield* drawn.open();
  const isSearched = sought !== null && !!drawn.popUp?.searchField();
  if (isOpen) yield* settle('rest');
  const lastReply = ask('lastRun')?.lastReply;
  const result = yield* sought === null ? drawn.scrollThrough(null, timeLeft()) : drawn.bring(sought);
  const option = result === 'found' && sought !== null ? drawn.optionCalled(sought) : null;
  const items = drawn.seen.values();
  if (option && !items.some((names) => names.map(plain).includes(String(sought))))
    items.push([...namesOfOption(option), String(sought)]);
  // A search that finds nothing may show nothing, but it has asked the server or calls itself one.
  const hasSearched =
    isSearched && (list.matches('[role=combobox], [aria-autocomplete]') || ask('lastRun')?.lastReply !== lastReply);
  const hasAnswered = isOpen || drawn.roots().length > 0 || hasSearched;
  yield* drawn.leave();
  if (result === 'unfinished')
    return { is: 'unreadable', reason: 'could not be scrolled to its end within the timeout' };
  if (!items.length && tags.length && takesTags(list)) return { is: 'items', items: tags };
  if (hasAnswered && (items.length || isSearched)) return { is: 'items', items };
  return { is: 'unreadable', reason: `${OPENS_NOTHING}, so they cannot be checked` };
}
