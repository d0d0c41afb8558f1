// Makes the text of a style sheet fit for a replayed page.

/** @import { Asset } from './view.js' */

const DEEPEST_IMPORT = 8;
/** The reader's own mouse and focus must not change the page, so these become attributes. A media query has such words too. */
const STATES = /@media[^{;]*|(?<!\\):(hover|active|focus-within|focus-visible|focus|target|defined)(?![\w-])/g;
const IMPORT = /@import\s+url\("abt:(\w+)"\)\s*(layer(?:\(([^)]*)\))?)?([^;]*);?/g;

/**
 * Gives the data URL for an address of the replay, or nothing if its file was not kept.
 * @param {string} address
 * @param {Record<string, Asset>} assets
 */
export function dataOf(address, assets) {
  if (address.startsWith('data:')) return address;
  const [, key, fragment] = /^abt:(\w+)(.*)/.exec(address) ?? [];
  const { type = '', text, base64 } = assets[key] ?? {};
  const kind = /^[\w.+-]+\/[\w.+-]+$/.test(type) ? type : 'application/octet-stream';
  if (text !== undefined) return `data:${kind};charset=utf-8,${encodeURIComponent(text)}${fragment}`;
  return base64 ? `data:${kind};base64,${base64}` : '';
}

/**
 * @param {string} css
 * @param {Record<string, Asset>} assets
 * @returns {string}
 */
function withImports(css, assets, depth = 0) {
  return css.replace(IMPORT, (_, key, layer, name = '', media) => {
    let inner = depth < DEEPEST_IMPORT ? withImports(assets[key]?.text ?? '', assets, depth + 1) : '';
    if (media.trim()) inner = `@media ${media} {${inner}}`;
    return layer ? `@layer ${name} {${inner}}` : inner;
  });
}

/**
 * @param {string} css
 * @param {Record<string, Asset>} assets
 */
export function playable(css, assets) {
  return withImports(css, assets)
    .replace(STATES, (all, state) => (!state ? all : state === 'defined' ? ':not([abt-undefined])' : `[abt-${state}]`))
    .replace(/url\("(abt:[^"]*)"\)/g, (_, address) => `url("${dataOf(address, assets) || 'data:,'}")`);
}
