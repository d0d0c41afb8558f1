// Reads the standing checks again whenever work may have changed them. The host judges what they read.
import { now } from '../dom/clock.js';
import { closest, parentOf } from '../dom/tree.js';
import { OWN } from '../watcher/protocol.js';
import { whyBroken } from './broken.js';
import { isOfAction, lastAction, lastTouch } from './changes.js';
import { standsAgainst } from './decide.js';
import { find } from './find.js';
import { cameByEarlierAction, isSurelyMissing, wasChecked, wentByItself } from './history.js';
import { inspect, subjectOf } from './inspect.js';
import { incomingText, textOf } from './text.js';
import { boxOf, isShown } from './visible.js';

/** @import { Fact, Stamp } from '../watcher/protocol.js' */
/** @import { Guard } from './decide.js' */
/** @import { Inspection } from './inspect.js' */
/** @import { Change, Reading, Watch } from './messages.js' */

/**
 * @typedef {object} Standing
 * @property {Watch} watch
 * @property {number} action
 * @property {number} until
 * @property {string} last What it read last. Empty if it has yet to be read in this document.
 * @property {boolean} mayGo It is about a message that the action has shown again, which goes as it did before.
 * @property {boolean} wasBroken
 * @property {Element[]} place Its element, and those around that.
 * @property {{ stamp: Stamp, element: Element | null, text: string }} [came] What a negative check is about is there.
 */

/** @type {Map<number, Standing>} */
const standing = new Map();
/** @type {Set<number>} Those that the host wants. Others are from attempts that did not pass. */
let wanted = new Set();
/** @type {Change[]} */
let changes = [];
/** @type {{ action: number, until: number } | null} For a check that stands in another document. */
let elsewhere = null;

/** @param {{ negative?: boolean, read: Watch['read'] | null }} check */
export function isAboutPresence({ negative, read }) {
  return !!negative && (read?.is === 'phrase' || read?.is === 'count');
}

/** @param {Reading} reading */
export function isPresent(reading) {
  return reading.is === 'count' ? reading.count > 0 : reading.is === 'text' && reading.spellings.some(Boolean);
}

/**
 * @param {Watch} watch
 * @param {Reading} reading
 */
function summaryOf(watch, reading) {
  const isEitherOr = isAboutPresence(watch) || watch.read.is === 'phrase';
  return isEitherOr && reading.is !== 'broken' ? String(isPresent(reading)) : JSON.stringify(reading);
}

/** @param {Element} element */
function isShownAgain(element) {
  const floats = (/** @type {Element} */ up) =>
    up.matches('[role=status], [role=alert], [aria-live]') || boxOf(up).position === 'fixed';
  return cameByEarlierAction(element) && (lastTouch(element)?.action === lastAction() || !!closest(element, floats));
}

/**
 * @param {Watch} watch
 * @param {Inspection} inspection
 * @param {number} timeout
 * @param {boolean} wasBroken
 */
export function stand(watch, { reading, element }, timeout, wasBroken) {
  const mayGo = !watch.negative && !!element && isShownAgain(element);
  const place = [];
  for (let up = element; up; up = parentOf(up)) place.push(up);
  standing.set(watch.id, {
    watch,
    place,
    action: lastAction(),
    until: now() + timeout,
    last: summaryOf(watch, reading),
    mayGo,
    wasBroken,
  });
}

/**
 * @param {number[]} ids
 * @param {Watch[]} inherited
 * @param {number} timeout
 */
export function keepStanding(ids, inherited, timeout) {
  wanted = new Set(ids);
  for (const id of standing.keys()) if (!wanted.has(id)) standing.delete(id);
  for (const watch of inherited.filter(({ id }) => !standing.has(id))) {
    standing.set(watch.id, {
      watch,
      action: lastAction(),
      until: now() + timeout,
      place: [],
      last: '',
      mayGo: false,
      wasBroken: false,
    });
  }
}

/**
 * Drops the checks that no work is left to make untrue.
 * @param {Fact[]} facts
 */
export function dropSettled(facts) {
  const work = facts.filter(({ kind }) => kind !== 'grace');
  for (const [id, { watch, action, until, came }] of standing) {
    const isAtRisk = work.some((fact) => standsAgainst({ ...watch, action }, fact.action, fact.loopAge !== undefined));
    if (!wanted.has(id) || now() > until || !(isAtRisk || came)) standing.delete(id);
  }
}

export function isAnyStanding() {
  return standing.size > 0;
}

/**
 * @param {boolean} isGuarded
 * @param {number} timeout
 * @returns {Guard[]}
 */
export function guards(isGuarded, timeout) {
  if (isGuarded && elsewhere?.action !== lastAction()) elsewhere = { action: lastAction(), until: now() + timeout };
  const own = [...standing.values()].map(({ watch, action, until }) => ({
    action,
    negative: watch.negative,
    left: until - now(),
  }));
  const isCovered = own.some(({ action }) => action === lastAction());
  return isGuarded && elsewhere && !isCovered
    ? [...own, { ...elsewhere, negative: false, left: elsewhere.until - now() }]
    : own;
}

/**
 * @param {Standing} check
 * @returns {Inspection | null}
 */
function inspectAgain({ watch, wasBroken, place }) {
  const { search, read, negative } = watch;
  const why = negative && !wasBroken && window === window.top ? whyBroken() : null;
  if (why) return { element: null, reading: { is: 'broken', why } };
  const matches = search ? find(search).matches : [];
  const inspection = inspect(
    read,
    search?.single && matches.includes(place[0]) ? [place[0]] : matches,
    negative,
    search,
  );
  if (negative && read.is === 'phrase' && !inspection?.element && incomingText().includes(read.text)) {
    return { element: null, reading: { is: 'text', spellings: [read.text] } };
  }
  if (inspection) return inspection;
  return { element: null, reading: { is: 'unreadable', reason: 'has gone from the page' } };
}

/**
 * @param {Standing} check
 * @param {Inspection} inspection
 * @param {Stamp} stamp
 * @param {boolean} byAction
 */
function hasBeenShown(check, { reading, element }, stamp, byAction) {
  const { watch, came, action } = check;
  const text = watch.read.is === 'phrase' ? watch.read.text : element ? textOf(element)[0] : '';
  check.came = isPresent(reading) && byAction ? { stamp: { ...stamp, isProbe: false }, element, text } : undefined;
  if (!came || isPresent(reading)) return false;
  const isTakenAway = isOfAction(stamp) && stamp.action > action;
  return (isTakenAway || wentByItself(came.stamp, stamp)) && !wasChecked(came.text, came.element);
}

/**
 * What a negative check is about counts against it whenever its action may have brought it.
 * @param {Standing} check
 * @param {Stamp} stamp
 * @param {Element | null} element
 */
function isByAction({ watch, action }, stamp, element) {
  const guard = { ...watch, action };
  if (isOfAction(stamp) && standsAgainst(guard, stamp.action, stamp.loops)) return true;
  if (!isAboutPresence(watch) || stamp.action === OWN) return false;
  // A "Back to top" button is there only while the page is scrolled.
  const isScrolledTo = stamp.isProbe && !closest(element, (up) => boxOf(up).position === 'fixed');
  return isScrolledTo || stamp.busy.some((busy) => standsAgainst(guard, busy, false));
}

/**
 * @param {Standing} check
 * @param {boolean} hasMutated
 */
function mayHaveChanged({ watch, last }, hasMutated) {
  const { read } = watch;
  if (!last || (read.is !== 'phrase' && read.is !== 'count')) return true;
  return hasMutated && !(last === 'false' && isSurelyMissing(read.is === 'phrase' ? read.text : null));
}

/**
 * @param {Stamp} stamp Whose work has run.
 * @param {boolean} hasMutated
 */
export function readAgain(stamp, hasMutated) {
  for (const [id, check] of standing) {
    const { watch, until, mayGo } = check;
    const inspection =
      (stamp.at > until && !check.came) || !mayHaveChanged(check, hasMutated) ? null : inspectAgain(check);
    const summary = inspection && summaryOf(watch, inspection.reading);
    if (!inspection || !summary || summary === check.last) continue;
    check.last = summary;
    const { reading, element } = inspection;
    const hasGone =
      mayGo && (reading.is === 'unreadable' || (/^(text|count)$/.test(reading.is) && !isPresent(reading)));
    const byAction = isByAction(check, stamp, element) && !hasGone;
    const wasShown = isAboutPresence(watch) && hasBeenShown(check, inspection, stamp, byAction);
    // A spinner has been taken away by the answer that it stood for, whoever asked.
    const isSpinner = isAboutPresence(watch) && !isPresent(reading) && !wasShown && reading.is !== 'broken';
    const change = {
      check: id,
      reading,
      subject: subjectOf(element ?? check.place.find(isShown) ?? null, null),
      byAction: byAction || isSpinner,
      byAnswer: stamp.isReply,
      wasShown,
    };
    // Of a counter's many readings, the last one tells all.
    const earlier = isAboutPresence(watch) ? undefined : changes.findLast((each) => each.check === id);
    if (earlier?.byAction === change.byAction) changes = changes.filter((each) => each !== earlier);
    changes.push(change);
  }
}

export function takeChanges() {
  return changes.splice(0);
}

export function hasChanges() {
  return changes.length > 0;
}
