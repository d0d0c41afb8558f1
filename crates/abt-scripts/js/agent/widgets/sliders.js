// Sliders that the page draws itself. They are moved with the arrow keys or, where those step too far, dragged.
import { plain } from '../../dom/text.js';
import { rectOf } from '../looks.js';
import { DONE, refused } from '../outcome.js';
import { reach } from '../reach.js';
import { standInFor, trackOf } from '../surfaces.js';
import { takeFocus } from '../typing.js';
import { commit, press, settle } from './procedure.js';

/** @import { Procedure } from './procedure.js' */

const MOST_KEYS = 300;
const MOST_ROUNDS = 8;

/**
 * For a slider whose stops have names.
 * @param {Element} handle
 * @param {string} name
 * @returns {Procedure}
 */
export async function* slideToName(handle, name) {
  const [stops, isThere] = [[handle.ariaValueText], () => plain(handle.ariaValueText) === plain(name)];
  if (isThere()) return DONE;
  commit();
  for (const key of ['Right', 'Left']) {
    for (let before = null; before !== handle.ariaValueText && stops.length < MOST_KEYS && takeFocus(handle);) {
      before = handle.ariaValueText;
      yield* press(key);
      yield* settle();
      if (isThere()) return DONE;
      stops.push(handle.ariaValueText);
    }
  }
  return refused(`has no stop "${name}". It has ${[...new Set(stops)].join(', ')}`);
}

/**
 * @param {Element} handle
 * @param {string} text
 * @returns {Procedure}
 */
export async function* slide(handle, text) {
  const isInput = handle instanceof HTMLInputElement;
  const least = Number(handle.getAttribute('min') ?? handle.ariaValueMin ?? 0);
  const most = Number(handle.getAttribute('max') ?? handle.ariaValueMax ?? 100);
  const value = () => Number(isInput ? handle.value : handle.ariaValueNow);
  const wanted = text.trim() ? Number(text.replace(',', '.')) : NaN;
  if (!(wanted >= least && wanted <= most))
    return refused(`cannot take "${text}". It takes a number from ${least} to ${most}`);
  const missing = () => wanted - value();
  const isThere = () => Math.abs(missing()) < 1e-9;
  if (isThere()) return DONE;
  commit();
  const isUpright = handle.ariaOrientation === 'vertical';
  // The first key shows how far, and which way, one goes.
  let step = 0;
  for (let round = 0; round < MOST_ROUNDS && takeFocus(handle); round++) {
    const [before, keys] = [missing(), step ? Math.round(missing() / step) : Math.sign(missing())];
    if (!keys || Math.abs(keys) > MOST_KEYS) break;
    const key = [
      ['Left', 'Right'],
      ['Down', 'Up'],
    ][Number(isUpright)][Number(keys > 0)];
    // A slider that a framework draws takes one key for each frame.
    for (let pressed = 0; pressed < Math.abs(keys); pressed++) yield* press(key);
    yield* settle();
    if (isThere()) return DONE;
    if (missing() === before) break;
    step = (before - missing()) / keys;
  }
  const lengthOf = (/** @type {Element} */ part) => rectOf(part)[isUpright ? 'height' : 'width'];
  const track = trackOf(standInFor(handle) ?? handle);
  for (let round = 0; round < MOST_ROUNDS && track; round++) {
    const [way, before] = [reach(handle), missing()];
    if (way.is === 'blocked') return way;
    const pixels = Math.round((missing() / (most - least)) * lengthOf(track)) || Math.sign(missing());
    const { x, y } = way.point;
    yield { is: 'drag', from: way.point, to: isUpright ? { x, y: y - pixels } : { x: x + pixels, y } };
    yield* settle();
    if (isThere()) return DONE;
    if (Math.abs(missing()) >= Math.abs(before) && round > 1) break;
  }
  return refused(`cannot be moved to ${text}. It has stopped at ${value()}`);
}
