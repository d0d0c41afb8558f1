// Loads a replay and its assets. Their shape is that of abt-replay's format.rs.

/** @import { Asset, CopiedNode } from '../player/view.js' */

/**
 * @typedef {object} Request
 * @property {string} method
 * @property {string} address
 * @property {boolean} is_for_file
 * @property {number | null} status
 * @property {string | null} error
 * @property {number | null} ms
 * @property {string | null} body
 */

/** @typedef {{ columns: string[], rows: { verdict: string, cells: { text: string, expected?: string }[] }[] }} Comparison */

/**
 * @typedef {object} Problem
 * @property {string} message
 * @property {string | null} expected
 * @property {string | null} actual
 * @property {Comparison | null} comparison
 * @property {string | null} hint
 * @property {string[]} candidates
 */

/**
 * @typedef {object} Row
 * @property {number} depth
 * @property {string} place
 * @property {number} number
 * @property {string[]} cells
 * @property {string[]} values
 * @property {string | null} user
 * @property {'passed' | 'failed' | 'error'} status
 * @property {number} ms
 * @property {Problem | null} problem
 * @property {string[]} notes
 * @property {number | null} before
 * @property {number | null} after
 * @property {[string, number[]] | null} control
 * @property {[string, string][] | null} variables
 * @property {{ what: string, ms: number, why: string }[]} waits
 * @property {Request[]} requests
 * @property {[string, string][]} console
 */

/** @typedef {{ document: string, holder: string | null, is_whole: boolean, nodes: CopiedNode[] }} Copy */
/** @typedef {{ tabs: string[], tab: string, document: string, dialog: string | null, copies: Copy[] }} Moment */
/** @typedef {{ rows: Row[], left_out: number, moments: Moment[], assets: Record<string, Asset> }} Replay */

/**
 * A page that is opened from a file can read another only as a script, which calls `abtReplay`.
 * @param {string} address
 * @returns {Promise<any>} Null if the file is missing.
 */
function read(address) {
  const script = Object.assign(document.createElement('script'), { src: address, content: null });
  Object.assign(window, {
    abtReplay: (/** @type {unknown} */ content) => Object.assign(document.currentScript ?? {}, { content }),
  });
  return new Promise((done) => {
    script.onload = script.onerror = () => {
      script.remove();
      done(script.content);
    };
    document.head.append(script);
  });
}

/**
 * @param {string} address
 * @returns {Promise<Replay | null>}
 */
export async function load(address) {
  const replay = await read(address);
  if (!replay) return null;
  const folder = address.replace(/[^/]*$/, '');
  const asset = async (/** @type {[string, string]} */ [key, name]) => [
    key,
    await read(folder + encodeURIComponent(name)),
  ];
  const assets = await Promise.all(Object.entries(replay.assets).map(asset));
  return { ...replay, assets: Object.fromEntries(assets.filter(([, content]) => content)) };
}
