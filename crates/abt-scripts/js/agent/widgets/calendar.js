// Turns an open calendar to a month, and picks a day.
import { now } from '../../dom/clock.js';
import { elementsIn } from '../../dom/tree.js';
import { announceChange } from '../events.js';
import { isDisabled } from '../kinds.js';
import { clickableAround } from '../looks.js';
import { nextFrame } from '../pause.js';
import { PRESSABLE } from '../roles.js';
import { textOf, typedIn } from '../text.js';
import { forgetLayout, isShown } from '../visible.js';
import { notePicked, shownIn } from './datefields.js';
import { arrowsIn, monthCalled, monthsIn, overviewIn } from './months.js';
import { REACTION, click, retype, settle, waitFor } from './procedure.js';

/** @import { PopUp } from './popups.js' */
/** @import { Procedure } from './procedure.js' */

/** Two hundred years, a month at a time. */
const MOST_TURNS = 2400;
const MOST_ZOOMS = 30;
/** In months. Up to here the arrows are the quickest way. */
const FAR = 12;

export class Calendar {
  /**
   * @param {PopUp} popUp
   * @param {string} date As yyyy-mm-dd.
   */
  constructor(popUp, date) {
    const [year, month, day] = date.split('-').map(Number);
    this.popUp = popUp;
    this.date = date;
    this.year = year;
    this.month = year * 12 + month - 1;
    this.day = day;
  }

  months() {
    return monthsIn(this.popUp.roots());
  }

  /** How many months lie between those that show and the wanted one. NaN while none shows. */
  gap() {
    const numbers = this.months().map(({ number }) => number);
    return numbers.includes(this.month) ? 0 : this.month - (numbers[0] ?? NaN);
  }

  /**
   * Uses the lists and the field in its heading, where it has them.
   * @returns {Procedure<void>}
   */
  async *jump() {
    for (const part of ['year', 'month']) {
      const fields = this.popUp
        .roots()
        .flatMap((root) => elementsIn(root))
        .filter((each) => each.matches('select, input') && isShown(each));
      const isWanted = (/** @type {HTMLOptionElement} */ { label }) =>
        part === 'year' ? parseInt(label) === this.year : monthCalled(label.trim()) === this.month % 12;
      const list = fields.find((field) => field instanceof HTMLSelectElement && [...field.options].some(isWanted));
      const box =
        part === 'year' &&
        fields.find((field) => field instanceof HTMLInputElement && /^\d{4}$/.test(field.value) && !isDisabled(field));
      if (list instanceof HTMLSelectElement) {
        list.selectedIndex = [...list.options].findIndex(isWanted);
        announceChange(list);
      } else if (box && typedIn(box) !== String(this.year)) {
        yield* retype(box, String(this.year));
      }
      yield* settle();
    }
  }

  /**
   * Goes by way of the overviews of the years and the months, which a click on the heading opens in most calendars.
   * @returns {Procedure<void>}
   */
  async *zoom() {
    const shown = () =>
      this.popUp
        .roots()
        .map((root) => textOf(root)[0])
        .join();
    for (let clicks = 0; clicks < MOST_ZOOMS; clicks++) {
      const [{ years, months, heading }, before] = [overviewIn(this.popUp.roots()), shown()];
      let target =
        clicks === 0 || (months && heading?.year !== this.year) ? heading?.element : months?.get(this.month % 12);
      if (years) {
        const arrows = arrowsIn(this.popUp.roots(), [...years.values()].slice(-6));
        target = years.get(this.year) ?? (this.year < Math.min(...years.keys()) ? arrows[0] : arrows.at(-1));
      }
      if (!target || (clicks === 0 && !clickableAround(target))) return;
      yield* click(() => target);
      if (!(yield* waitFor(() => shown() !== before))) return;
    }
  }

  /**
   * Learns what each arrow does by clicking it, and then takes the one that gets nearest.
   * @returns {Procedure<void>}
   */
  async *turn() {
    /** @type {(number | undefined)[]} */
    const steps = [];
    const arrows = () => arrowsIn(this.popUp.roots(), this.months()[0]?.days ?? []);
    for (let turns = 0, gap = this.gap(); gap && turns < MOST_TURNS; turns++) {
      const all = arrows();
      const side = all
        .map((_, at) => at)
        .filter((at) => (gap < 0 ? at < all.length / 2 : at >= all.length / 2) && !isDisabled(all[at]));
      const nearer = side
        .filter((at) => Math.abs(gap - (steps[at] ?? 0)) < Math.abs(gap))
        .sort((a, b) => Math.abs(gap - Number(steps[a])) - Math.abs(gap - Number(steps[b])));
      const untried = (gap < 0 ? side : side.reverse()).find((at) => steps[at] === undefined);
      const next =
        Math.abs(gap) > 6 ? (untried ?? nearer[0]) : (nearer[0] ?? side.findLast((at) => steps[at] === undefined));
      if (next === undefined) return;
      yield* click(() => (all[next].isConnected ? all[next] : arrows()[next]));
      // To wait for each month to slide in would take minutes.
      let later = this.gap();
      for (
        const began = now();
        (later === gap || Number.isNaN(later)) && now() - began < REACTION;
        later = this.gap()
      ) {
        await nextFrame();
        forgetLayout();
      }
      [steps[next], gap] = [later ? gap - later : 0, later];
    }
  }

  /** @returns {Procedure<Element | null>} */
  async *findDay() {
    if (this.gap()) yield* this.jump();
    const turnsYears = () => arrowsIn(this.popUp.roots(), this.months()[0].days).length > 2;
    if (Math.abs(this.gap()) > FAR && !turnsYears()) yield* this.zoom();
    if (this.gap()) yield* this.turn();
    return yield* waitFor(() => this.dayShown());
  }

  dayShown() {
    const months = this.months().filter(({ number }) => number === this.month);
    return months.length === 1 ? (months[0].days[this.day - 1] ?? null) : null;
  }

  /** @returns {Procedure<void>} */
  async *pick() {
    const { control } = this.popUp;
    yield* click(() => this.dayShown(), { commits: true });
    yield* settle();
    // A second click on the chosen day takes it out in some.
    if (!shownIn(control) && this.dayShown()) yield* click(() => this.dayShown());
    const isOk = (/** @type {Element} */ part) =>
      part.matches(PRESSABLE) && /^(ok|apply|done)$/i.test(textOf(part)[0]) && !isDisabled(part);
    const ok = () =>
      this.popUp
        .roots()
        .flatMap((root) => elementsIn(root))
        .find(isOk) ?? null;
    if (ok()) yield* click(ok);
    yield* this.popUp.close(true);
    notePicked(control, this.date);
  }
}
