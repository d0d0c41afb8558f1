// Dropping files on a zone that opens no file chooser.
import { countChanges } from '../changes.js';
import { sendDrag, transferOf } from '../events.js';
import { DONE, refused } from '../outcome.js';
import { elementAt, reach } from '../reach.js';
import { commit, waitFor } from './procedure.js';

/** @import { Upload } from '../messages.js' */
/** @import { Procedure } from './procedure.js' */

/**
 * @param {Element} zone
 * @param {Upload[]} uploads
 * @returns {Procedure}
 */
export async function* dropFiles(zone, uploads) {
  const way = reach(zone);
  if (way.is === 'blocked') return way;
  const [transfer, target] = [transferOf(uploads), elementAt(way.point) ?? zone];
  // Pages cancel each drop that reaches the document, so that a file that misses does not replace them.
  let isMissed = false;
  const noteMiss = (/** @type {Event} */ { defaultPrevented }) => (isMissed = !defaultPrevented);
  commit();
  sendDrag(target, 'dragenter', transfer);
  sendDrag(target, 'dragover', transfer);
  const before = countChanges();
  document.documentElement.addEventListener('drop', noteMiss);
  const isTaken = sendDrag(target, 'drop', transfer);
  document.documentElement.removeEventListener('drop', noteMiss);
  if (isTaken && (!isMissed || (yield* waitFor(() => countChanges() > before)))) return DONE;
  return refused('is not a file field, a click on it opens no file chooser, and it takes no dropped file');
}
