// Answers one question of the host: waits as the decisions say, and then finds and reads.
import { now } from '../dom/clock.js';
import { fold, plain } from '../dom/text.js';
import { isWithin } from '../dom/tree.js';
import { beginAction, endInput, lastActionHovers } from './actions.js';
import { incomingElements, unfoldingElements } from './animations.js';
import { isErrorPage, whyBroken } from './broken.js';
import { wasPainted } from './canvas.js';
import { lastAction, sample, watchForChange } from './changes.js';
import { sheetOver } from './cover.js';
import { BadRecognition, matchesDeparted, refuseUnknownKeys } from './filters.js';
import { find, isElsewhere, nameIn, visibleFrames } from './find.js';
import { disarmPointer } from './guard.js';
import { isUncheckedMessage, noteChecked, phraseWasShown, showedBefore, shownDepartures } from './history.js';
import { hasPossibleHosts } from './hosts.js';
import { DOCUMENT_ID, idOf } from './ids.js';
import { holdersOf, inspect, subjectOf } from './inspect.js';
import { isSecret } from './kinds.js';
import { describe } from './names.js';
import { nextFrame } from './pause.js';
import { release } from './pictures/stillness.js';
import { answerForReplay } from './replay/copy.js';
import { scrollThrough } from './scrolling.js';
import { isAheadOfReply, remember, settle, takeRecord, watchedFacts } from './settle.js';
import { isAboutPresence, isPresent, keepStanding, readAgain, stand, takeChanges } from './standing.js';
import { marksOf } from './suggest.js';
import { perform } from './tasks.js';
import { incomingText, mayHold } from './text.js';
import { disarmKeys } from './typing.js';
import { forgetLayout, scrollToFadeIn } from './visible.js';
import { NO_STAMP, ask } from './watcher.js';
import { isConcealed } from './widgets/reveal.js';
import { noteQueryEnd } from './workers.js';

/** @import { Inspection } from './inspect.js' */
/** @import { Api, Query, State, View } from './messages.js' */

const MOST_DESCRIBED = 6;
/** A step that finds nothing scrolls for it only after this long, and again after as long. */
const SCROLL_DELAY = 500;
/** The host gets an answer this often during a long search. */
const SCROLL_SLICE = 5000;

let queries = 0;
let traversals = 0;
/** @type {{ step: string, scrollsAt: number, search: ReturnType<typeof scrollThrough> | null }} The step that has found nothing so far. */
let missing = { step: '', scrollsAt: 0, search: null };

export function listenToHistory() {
  addEventListener('popstate', () => traversals++);
}

/** @param {Query} query */
function examine({ search, read, check }) {
  forgetLayout();
  const found = search && find(search);
  const inspection = read && inspect(read, found?.matches ?? [], !!check?.negative, search);
  const isMissing = found
    ? !found.matches.length
    : read?.is === 'phrase' && !!inspection && !isPresent(inspection.reading);
  return { found, inspection, isMissing };
}

/** @param {Query} query */
function stepOf({ check, search, task }) {
  return check ? String(check.id) : task ? JSON.stringify(search?.steps) : null;
}

/**
 * Rows come with their data, so one that is missing is looked for at once.
 * @param {Query} query
 */
function isTimeToScroll(query) {
  const [{ check, read, search }, step] = [query, stepOf(query)];
  const filters = search?.steps.flatMap(({ filters }) => filters) ?? [];
  if (!step || lastActionHovers() || filters.some(({ by }) => by === 'focus')) return false;
  const isPrompt = isAboutPresence({ ...check, read }) || filters.some(({ by }) => by === 'row');
  if (missing.step !== step) missing = { step, scrollsAt: now() + (isPrompt ? 0 : SCROLL_DELAY), search: null };
  return now() >= missing.scrollsAt;
}

/**
 * Goes on with the step's search by scrolling, for a slice of time.
 * @param {Query} query
 * @param {number} turn
 */
async function scrollFor(query, turn) {
  const negative = !!query.check?.negative;
  const row = query.search?.literal[1]
    ? null
    : query.search?.steps.flatMap(({ filters }) => filters).find(({ by }) => by === 'row');
  const needle = query.read?.is === 'phrase' ? query.read.text : (row?.value ?? '');
  const findOne = () => {
    const { found, inspection } = examine(query);
    return found?.matches[0] ?? inspection?.element ?? null;
  };
  const search = (missing.search ??= scrollThrough(findOne, needle, !!row, negative, query.timeout));
  for (const began = now(); now() - began < SCROLL_SLICE && turn === queries;) {
    const { done, value } = await search.next();
    if (!done) continue;
    missing = { ...missing, scrollsAt: negative ? Infinity : now() + SCROLL_DELAY, search: null };
    return value;
  }
  return 'goesOn';
}

/**
 * Whether what a negative check is about is fading in, sliding in or being unfolded.
 * @param {Query} query
 * @param {Element | null | undefined} hidden
 */
function isIncoming({ read, check, search }, hidden) {
  if (!check?.negative) return false;
  const text = read?.is === 'phrase' ? read.text : search && nameIn(search.steps[search.steps.length - 1]);
  if (unfoldingElements().some((panel) => (hidden && isWithin(hidden, panel)) || (text && mayHold(panel, text))))
    return true;
  if (read?.is === 'phrase') return incomingText().includes(read.text);
  return !!hidden && incomingElements().some((element) => isWithin(hidden, element));
}

/**
 * The text of what a negative check is about, if that came up and went by itself.
 * @param {Query} query
 */
function shownText({ read, search, check }) {
  if (!check?.negative) return null;
  if (read?.is === 'phrase') return phraseWasShown(read.text) ? read.text : null;
  if (read?.is !== 'count' || !search) return null;
  const departure = shownDepartures().find((each) => matchesDeparted(search, each));
  return departure ? departure.text || describe(departure.element) : null;
}

/**
 * @param {Query} query
 * @param {Inspection} inspection
 * @param {boolean} isBroken
 */
function noteCheck({ check, search, read, timeout }, inspection, isBroken) {
  if (!check || !read) return;
  const { element, reading } = inspection;
  if (element && !check.negative) {
    const [holder = element] = check.text && read.is !== 'phrase' ? holdersOf(check.text, element) : [];
    noteChecked(check.id, holder, check.text ?? '');
  }
  // What a positive check is about may be in another document.
  const isElsewhere = !check.negative && /phrase|count/.test(read.is) && !isPresent(reading);
  if (!isElsewhere) stand({ id: check.id, negative: check.negative, search, read }, inspection, timeout, isBroken);
}

/**
 * @param {Query} query
 * @param {ReturnType<typeof examine>} examined
 * @returns {Promise<View>}
 */
async function viewOf(query, { found, inspection, isMissing }) {
  const { search, task, read, check, acts } = query;
  const { matches = [], rank = 0, unfit = [], hidden = null, counts = [], headings = new Map() } = found ?? {};
  const isDenied = isMissing && isAboutPresence({ ...check, read });
  const knownHeadings = [...headings.keys()].filter(
    (text) => headings.get(text) || (isDenied && showedBefore(plain(text))),
  );
  const isTop = window === window.top;
  const frames = (found?.frames ?? visibleFrames().map((element) => ({ element, entries: [] })))
    .filter(({ element }) => !check || check.negative || !sheetOver(element))
    .map(({ element, entries }) => ({ id: idOf(element), entries }));
  const isOnly = matches.length === 1 && !frames.length && isTop;
  const broken = check && isTop ? whyBroken() : null;
  if (hidden && !matches.length && !(check?.negative && read?.is === 'count')) scrollToFadeIn(hidden);
  const concealed =
    !!read &&
    matches.length > 0 &&
    inspection?.reading.is !== 'unreadable' &&
    isConcealed(matches[matches.length - 1], read, !!check?.counts);
  if (inspection && !concealed) noteCheck(query, inspection, !!broken);
  const listed = matches.slice(0, MOST_DESCRIBED).map((element) => ({
    id: idOf(element),
    description: isOnly && search?.single ? '' : describe(element),
    secret: isSecret(element),
    marks: matches.length === 1 && (task || (check && !check.negative)) ? marksOf(element) : null,
  }));
  const isUnconfirmed = (/** @type {import('../watcher/protocol.js').Fact} */ { kind, action, shown }) =>
    kind === 'message' && action === lastAction() && !shown;
  const subject = subjectOf(inspection?.element ?? (acts && matches.length === 1 ? matches[0] : null), read);
  const control = search ? matches : inspection?.element ? [inspection.element] : [];
  const replay = query.replay && answerForReplay(query.replay, control, acts && (!search || matches.length > 0));
  if (acts && (!search || matches.length || frames.length || !isTop)) beginAction(task?.do === 'hover');
  // What a row acts on may go, as a menu's item does.
  if (acts && matches.length === 1) noteChecked(0, matches[0], '');
  return {
    url: location.href,
    title: fold(document.title),
    traversals,
    mayHideRoots: isMissing && hasPossibleHosts(),
    frames,
    found: {
      rank,
      count: matches.length,
      matches: listed,
      unfit: unfit.slice(0, 1).map(describe),
      hidden: !!hidden,
      counts,
      headings: knownHeadings,
      isElsewhere: isDenied && !!search && knownHeadings.length < headings.size && isElsewhere(search),
    },
    reading: concealed ? { is: 'concealed' } : (inspection?.reading ?? null),
    subject,
    shown: shownText(query),
    isMessage: isAboutPresence({ ...check, read }) && !!inspection?.element && isUncheckedMessage(inspection.element),
    broken,
    provisional: !!check && watchedFacts().some(isUnconfirmed),
    isAhead: isAheadOfReply(),
    replay,
    outcome: isOnly && task && search ? await perform(matches[0], task, search) : null,
  };
}

/**
 * Why what was not found may be there all the same.
 * @param {Query} query
 * @param {boolean} isUnfinished
 */
function doubtOfAbsence({ check, read, search }, isUnfinished) {
  if (isUnfinished)
    return 'A list or an editor on the page could not be scrolled to its end within the timeout, so this may be further down.';
  const [name] =
    search?.steps.length === 1 ? search.steps[0].filters.filter(({ by }) => by === 'seen' || by === 'text') : [];
  const text = read?.is === 'phrase' ? read.text : name && plain(name.value);
  if (!check?.negative || !text || !wasPainted(text)) return null;
  return `"${text}" has been painted on a canvas, whose text cannot be read.`;
}

/**
 * @param {Query} query
 * @returns {Promise<State>}
 */
async function stateFor(query) {
  const turn = ++queries;
  const { wait, search, check } = query;
  if (isErrorPage() && wait !== 'leave' && wait !== 'end') return { is: 'errorPage' };
  if (missing.search && missing.step !== stepOf(query)) {
    await missing.search.return('unchanged');
    missing.search = null;
  }
  for (;;) {
    const unsettled = await settle(query, wait);
    if (unsettled) return unsettled;
    // The host gave this query up, because a dialog or a navigation came in between.
    if (turn !== queries || !document.documentElement) return { is: 'waiting', what: 'the next page' };
    sample();
    if (wait === 'end') ask('resumeTime');
    forgetLayout();
    // A check that a new document has inherited has not been read in it yet.
    if (query.inherited.length) readAgain(ask('lastRun') ?? NO_STAMP, false);
    watchForChange();
    const examined = examine(query);
    if (query.task && !examined.isMissing && !missing.search) missing.step = '';
    if (examined.isMissing && isIncoming(query, examined.found?.hidden)) {
      await nextFrame();
      return { is: 'waiting', what: 'an animation to end' };
    }
    if (examined.isMissing && search && check?.negative) refuseUnknownKeys(search);
    const scrolled =
      (examined.isMissing || missing.search) && isTimeToScroll(query) ? await scrollFor(query, turn) : 'unchanged';
    if (scrolled === 'goesOn') return { is: 'waiting', what: 'the end of a long list' };
    if (scrolled === 'changed') continue;
    const doubt = examined.isMissing && doubtOfAbsence(query, scrolled === 'unfinished');
    return doubt ? { is: 'refused', message: doubt } : { is: 'ready', view: await viewOf(query, examined) };
  }
}

/** @type {Api['query']} */
export async function query(request) {
  // A time limit may have cut a look short.
  if (request.acts) release();
  disarmPointer();
  disarmKeys();
  endInput();
  remember(request.givenUp);
  keepStanding(request.standing, request.inherited, request.timeout);
  /** @type {State} */
  const state = await stateFor(request).catch((error) => {
    if (error instanceof BadRecognition) return { is: 'refused', message: error.message };
    throw error;
  });
  noteQueryEnd();
  return { document: DOCUMENT_ID, ...takeRecord(), changes: takeChanges(), state };
}
