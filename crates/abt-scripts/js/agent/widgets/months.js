// Reads a calendar by what it draws: a month's name and year, over the numbers of its days.
import { plain } from '../../dom/text.js';
import { closest, elementsIn, parentOf } from '../../dom/tree.js';
import { isClickable, rectOf } from '../looks.js';
import { textNodesIn, textOf } from '../text.js';
import { isShown } from '../visible.js';

/**
 * @typedef {object} Month
 * @property {number} number Months since January of the year 0.
 * @property {Element[]} days From the first.
 * @property {Element} panel It holds the days and their heading.
 */

const LANGUAGES = 'en de fr es it pt nl sv da nb fi pl cs hu ro tr ru uk el';

/** @type {Map<string, number> | null} */
let monthNames = null;

/**
 * From 0, or undefined for a word that is no month in the usual languages or the page's own.
 * @param {string} word
 */
export function monthCalled(word) {
  if (!monthNames) {
    monthNames = new Map();
    const own = [document.documentElement.lang, window.navigator.language].filter((tag) =>
      /^[a-z]{2,3}(-[A-Z]{2})?$/.test(tag),
    );
    for (const language of [...own, ...LANGUAGES.split(' ')].reverse()) {
      for (const month of /** @type {const} */ (['short', 'long'])) {
        const format = new Intl.DateTimeFormat(language, { month, calendar: 'gregory' });
        for (let at = 0; at < 12; at++)
          monthNames.set(
            format
              .format(new Date(2001, at, 15))
              .toLowerCase()
              .replace(/\.$/, ''),
            at,
          );
      }
    }
    monthNames.set('sep', 8).set('sept', 8);
  }
  return /^\d+$/.test(word) ? undefined : monthNames.get(word.toLowerCase().replace(/\.$/, ''));
}

/**
 * The month that a heading such as "March 1990", "1990年3月" or "03/1990" names.
 * @param {string} heading
 */
export function monthIn(heading) {
  const year = /(?<!\d)\d{4}(?!\d)/.exec(heading)?.[0];
  const byNumber = /(?<!\d)(\d\d?) ?[月월]|^\D*(\d\d?) ?[./-] ?\d{4}|\d{4} ?[./-] ?(\d\d?)\D*$/
    .exec(heading)
    ?.slice(1)
    .find(Boolean);
  const month = byNumber
    ? Number(byNumber) - 1
    : heading
        .split(/[^\p{L}\p{M}]+/u)
        .map(monthCalled)
        .find((at) => at !== undefined);
  return year && month !== undefined ? Number(year) * 12 + month : null;
}

/**
 * What a panel shows above its days, lists and fields included.
 * @param {Element} panel
 * @param {number} top Of the days.
 */
function headingOf(panel, top) {
  const fields = elementsIn(panel).filter((part) => part.matches('select, input') && isShown(part));
  const parts = [...textNodesIn(panel), ...fields].filter((part) => rectOf(part).bottom <= top + 2);
  // Of several lines with a date, the one nearest to the days is theirs.
  const lines = Map.groupBy(parts, (part) => Math.round((top - rectOf(part).top - rectOf(part).height / 2) / 24));
  const texts = [...lines]
    .sort((a, b) => a[0] - b[0])
    .map(([, line]) =>
      line.map((part) => (part instanceof Text ? plain(part.data) : textOf(part, { values: true })[0])).join(' '),
    );
  return (
    texts
      .map((_, at) => texts.slice(0, at + 1).join(' '))
      .map(monthIn)
      .find((month) => month !== null) ?? null
  );
}

/**
 * The months that show, each found by its run of days from 1 to 28 or more.
 * @param {Element[]} roots
 * @returns {Month[]}
 */
export function monthsIn(roots) {
  const numbers = roots.flatMap((root) => textNodesIn(root)).filter(({ data }) => /^\s*\d\d?\s*$/.test(data));
  const months = [];
  for (let at = 0; at < numbers.length; at++) {
    if (Number(numbers[at].data) !== 1) continue;
    const run = [numbers[at]];
    // The numbers of the weeks may stand between.
    for (let next = at + 1, skipped = 0; next < numbers.length && skipped < 2; next++) {
      const follows =
        Number(numbers[next].data) === run.length + 1 &&
        (skipped > 0 || run.length < 2 || !isWeekNumber(numbers[next], numbers[next + 1]));
      if (follows) run.push(numbers[next]);
      skipped = follows ? 0 : skipped + 1;
    }
    const days = run.slice(0, 31).flatMap((node) => parentOf(node) ?? []);
    if (days.length < 28 || new Set(days.map((day) => Math.round(rectOf(day).top / 10))).size < 4) continue;
    const top = Math.min(...days.map((day) => rectOf(day).top));
    const panel = closest(
      days[0],
      (up) => days.every((day) => up.contains(day)) && (roots.includes(up) || headingOf(up, top) !== null),
    );
    const number = panel && headingOf(panel, top);
    if (panel && number) months.push({ number, days, panel });
    at = numbers.indexOf(run[run.length - 1]);
  }
  return months;
}

/**
 * @param {Text} node
 * @param {Text | undefined} next
 */
function isWeekNumber(node, next) {
  return !!next && Number(next.data) === Number(node.data) && rectOf(next).left > rectOf(node).left;
}

/**
 * The small buttons without words above the days, which turn the months or the years.
 * @param {Element[]} roots
 * @param {Element[]} cells The days, or the years.
 */
export function arrowsIn(roots, cells) {
  const top = Math.min(...cells.map((cell) => rectOf(cell).top));
  const isArrow = (/** @type {Element} */ part) => {
    const { width, bottom } = rectOf(part);
    const text = textOf(part)[0];
    const isWordless = !/[\p{L}\d]/u.test(text) || /^(prev|next|back|chevron|arrow)/i.test(text);
    return (
      isShown(part) &&
      bottom <= top + 2 &&
      width < 90 &&
      isWordless &&
      (isClickable(part) || part.matches('a')) &&
      !part.matches('select, input, [aria-label*=close i], [aria-label*=switch i], [class*=close i], [aria-haspopup]')
    );
  };
  const arrows = roots.flatMap((root) => elementsIn(root)).filter(isArrow);
  const outermost = arrows.filter((arrow) => !arrows.some((other) => other !== arrow && other.contains(arrow)));
  return outermost.sort((a, b) => rectOf(a).left - rectOf(b).left);
}

/**
 * What a calendar shows in place of its days after a click on its heading.
 * @param {Element[]} roots
 */
export function overviewIn(roots) {
  const nodes = roots.flatMap((root) => textNodesIn(root));
  const cellsOf = (/** @type {(text: string) => number | undefined} */ read) =>
    new Map(
      nodes.flatMap((node) =>
        read(plain(node.data)) === undefined
          ? []
          : [/** @type {const} */ ([Number(read(plain(node.data))), /** @type {Element} */ (parentOf(node))])],
      ),
    );
  const [years, months] = [cellsOf((text) => (/^\d{4}$/.test(text) ? Number(text) : undefined)), cellsOf(monthCalled)];
  const heading = nodes.find(({ data }) => /\d{4}/.test(data));
  return {
    years: years.size >= 8 ? years : null,
    months: months.size === 12 ? months : null,
    heading: heading && {
      element: /** @type {Element} */ (parentOf(heading)),
      year: Number(/\d{4}/.exec(heading.data)),
    },
  };
}
