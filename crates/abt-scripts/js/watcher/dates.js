// The time that the page reads: the machine's, unless a row has moved the clock, a timer is run early
// or a wait is cut short.
import { currentLead, needRealTime } from './causes.js';
import { gainedTime, skippedTime } from './skipped.js';
import { wrap, wrapAccessor } from './wrap.js';

/** @import { ClockSetting } from '../agent/messages.js' */

const TEMPORAL_NOW = {
  zonedDateTimeISO: '',
  plainDateTimeISO: 'toPlainDateTime',
  plainDateISO: 'toPlainDate',
  plainTimeISO: 'toPlainTime',
};

/** How far the date is ahead of the machine's, apart from the time that has been skipped. */
let offset = 0;
let lastTurn = 0;
let isSkewed = false;

function ahead() {
  return Math.round(offset + skippedTime());
}

function skewTemporal() {
  const { Now, Instant } = Reflect.get(window, 'Temporal') ?? {};
  wrap(Now, 'instant', () => Instant.fromEpochMilliseconds(Date.now()));
  for (const [name, convert] of Object.entries(TEMPORAL_NOW)) {
    wrap(Now, name, (_, [zone = Now.timeZoneId()]) => {
      const zoned = Now.instant().toZonedDateTimeISO(zone);
      return convert ? zoned[convert]() : zoned;
    });
  }
}

/** Has every other way of reading the time follow `Date.now` and `performance.now`. Most pages never need it. */
export function skewDates() {
  if (isSkewed) return;
  isSkewed = true;
  const { prototype: formats } = Intl.DateTimeFormat;
  wrap(formats, 'formatToParts', (call, [date = Date.now()]) => call([date]));
  wrapAccessor(formats, 'format', 'get', (call) => {
    const format = call([]);
    return (date = Date.now()) => format(date);
  });
  skewTemporal();
  wrapAccessor(Performance.prototype, 'timeOrigin', 'get', (call) => call([]) + offset);
  // Frameworks drop an event that seems older than its listener.
  wrapAccessor(Event.prototype, 'timeStamp', 'get', (call) => call([]) + gainedTime());
  // Libraries start an animation at a time that they have from `performance.now`.
  const shifted = (/** @type {unknown} */ time, /** @type {number} */ by) =>
    typeof time === 'number' ? time + by : time;
  wrapAccessor(Animation.prototype, 'startTime', 'set', (call, [time]) => call([shifted(time, -gainedTime())]));
  wrapAccessor(Animation.prototype, 'startTime', 'get', (call) => shifted(call([]), gainedTime()));
  wrapAccessor(AnimationTimeline.prototype, 'currentTime', 'get', (call) => shifted(call([]), gainedTime()));
}

/**
 * Gives whether the setting is new here. Its last `by` milliseconds are left for the caller to skip.
 * @param {ClockSetting} setting
 * @param {number} by
 */
export function setClock({ turn, ahead }, by = 0) {
  if (turn <= lastTurn) return false;
  skewDates();
  [lastTurn, offset] = [turn, ahead - by - skippedTime()];
  return true;
}

export function watchDates() {
  // A timer that is run early sees the time at which it was due. Debounces would otherwise start over.
  wrap(Date, 'now', (call, args) => {
    needRealTime();
    return call(args) + ahead() + Math.ceil(currentLead());
  });
  // A page may replace it with a function that makes a new date.
  const { now } = Date;
  window.Date = new Proxy(Date, {
    construct: (target, args, newTarget) => Reflect.construct(target, args.length ? args : [now()], newTarget),
    apply: (target) => String(new target(now())),
  });
  Date.prototype.constructor = Date;
  wrap(Performance.prototype, 'now', (call, args) => call(args) + gainedTime() + currentLead());
  // The host's scripts for new documents leave their settings here, before or after this one has run.
  for (const setting of Reflect.get(window, Symbol.for('abt.clock')) ?? []) setClock(setting);
  Object.defineProperty(window, Symbol.for('abt.clock'), { value: { push: setClock }, enumerable: false });
}
