// A group of radio buttons as a list.
import { isOn, radiosIn } from '../kinds.js';
import { DONE, blocked } from '../outcome.js';
import { namesOfRadio, noSuchOption } from './options.js';
import { click } from './procedure.js';

/** @import { Procedure } from './procedure.js' */

/**
 * @param {Element} group
 * @param {string} wanted
 * @returns {Procedure}
 */
export async function* selectRadio(group, wanted) {
  const find = () => radiosIn(group).find((radio) => namesOfRadio(radio).includes(wanted)) ?? null;
  const radio = find();
  if (!radio)
    return blocked(
      noSuchOption(
        wanted,
        radiosIn(group).map((each) => namesOfRadio(each)[0]),
      ),
    );
  if (!isOn(radio)) yield* click(find, { commits: true });
  return DONE;
}
