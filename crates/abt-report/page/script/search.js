// Which cases a search finds.
import { allCases } from "./list.js";

/** @typedef {import("./list.js").Case} Case */
/**
 * `label` is `cluster > case`, and `said` all that the case tells. `places` has its cells, files and addresses.
 * @typedef {{ label: string, said: string, places: string }} Texts
 */

/** @type {Record<string, string>} */
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&amp;": "&" };
const UNSEARCHED = /<!-{2}unsearched-{2}>[^]*?<!-{2}\/unsearched-{2}>|<(script|style|template)\b[^]*?<\/\1>/g;
/** The report's own headings, times and row numbers. */
const FURNITURE =
  /<(?:(?:dt|h5|button|time)\b[^>]*|\w+ class="[^"]*\b(?:time|at)\b[^>]*)>[^<]*|<table class="steps">[^]*?<tbody>/g;
const PLACE = /<\w+ class="[^"]*\bplace\b[^>]*>([^<]*)/g;

/**
 * Letter case, spacing, and the signs that a keyboard lacks do not matter.
 * @param {string} text
 */
function comparable(text) {
  const typed = text
    .replace(/[“”„«»]/g, '"')
    .replace(/[‘’]/g, "'")
    .replace(/[–—]/g, "-")
    .replaceAll("›", ">");
  return typed.replaceAll("`", "").normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
}

/** @param {string} markup */
function plainText(markup) {
  const text = markup.replace(/<\/?(?:code|mark)>/g, "").replace(/<[^>]*>/g, " ");
  return comparable(text.replace(/&\w+;/g, (entity) => ENTITIES[entity] ?? " "));
}

/** @type {Map<Case, Texts>} */
const knownTexts = new Map();

/** @param {Case} item */
function textsOf(item) {
  let texts = knownTexts.get(item);
  if (texts) return texts;
  // The markup of a noscript is its text as it stands.
  const markup = item.element.innerHTML.replace(UNSEARCHED, "").replace(FURNITURE, " ");
  const cluster = comparable(item.batch.parentElement?.querySelector("h3")?.textContent ?? "");
  const label = `${cluster} > ${plainText(/<span class="name">([^<]*)/.exec(markup)?.[1] ?? "")}`;
  const places = plainText([...markup.matchAll(PLACE)].map((place) => place[1]).join(" "));
  texts = { label, said: `${label} ${plainText(markup.replace(PLACE, " "))}`, places };
  knownTexts.set(item, texts);
  return texts;
}

/**
 * The words of a search, and its texts in quotes. The bars between the cells of a pasted row are none.
 * @param {string} search
 */
function termsOf(search) {
  const terms = [...search.matchAll(/"([^"]*)(?:"|$)|(?<!\S)'([^']+)'(?!\S)|[^\s"]+/g)];
  return terms
    .map(([word, double, single]) => (double ?? single ?? word).trim())
    .filter((term) => !/^[|>]?$/.test(term));
}

/**
 * A number is found only whole: 2 is not in 12, 2.5 or h2, nor in the name of a file or a cell.
 * @param {string} term
 * @returns {(texts: Texts) => boolean}
 */
function finderOf(term) {
  const before = /^\d/.test(term) ? String.raw`(?<![a-z\d]|\d[.,])` : "";
  const after = /\d$/.test(term) ? String.raw`(?![.,]?\d)` : "";
  const pattern = new RegExp(before + term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + after);
  const isNumber = /^\d+$/.test(term);
  return ({ said, places }) => pattern.test(said) || (!isNumber && pattern.test(places));
}

/**
 * The cases whose whole label is in the search, as when a line of the console or of the overview is pasted.
 * @param {string} search
 */
function casesLabelled(search) {
  const padded = ` ${search.replaceAll('"', " ")} `.replace(/ +/g, " ");
  const inside = allCases.filter((item) =>
    padded.includes(` ${textsOf(item).label.replaceAll('"', " ")} `.replace(/ +/g, " ")),
  );
  const longest = inside.reduce((length, item) => Math.max(length, textsOf(item).label.length), 0);
  return inside.filter((item) => textsOf(item).label.length === longest);
}

/**
 * @param {string} typed
 * @returns {(item: Case) => boolean}
 */
export function searchFor(typed) {
  const search = comparable(typed);
  const labelled = new Set(search.includes(" > ") ? casesLabelled(search) : []);
  if (labelled.size) return (item) => labelled.has(item);
  const finders = termsOf(search).map(finderOf);
  return (item) => finders.every((finds) => finds(textsOf(item)));
}
