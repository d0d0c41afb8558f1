// The search of the reference. Every weight is in the index, which `Index::find` in src/search.rs reads in the same way.

/**
 * @typedef {object} Index
 * @property {number} count
 * @property {[string, string][]} forms
 * @property {Record<string, Record<number, number>>} scores
 * @property {number} leastScore
 * @property {number} leastPercent
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Index} */
const index = JSON.parse(byId('word-index').textContent);
const scores = new Map(Object.entries(index.scores));
const field = /** @type {HTMLInputElement} */ (byId('search-text'));
const articles = [...document.querySelectorAll('article')].sort(
  (a, b) => Number(a.dataset.word) - Number(b.dataset.word),
);

/**
 * The positions of the words that fit, the best first.
 * @param {string[]} typed
 */
function find(typed) {
  /** @param {string} token */
  const termOf = (token) =>
    (index.forms.find(([form]) => form === token) ?? index.forms.find(([form]) => form.startsWith(token)))?.[1] ??
    token;
  const terms = typed.map(termOf).filter(Boolean);
  const keys = [...new Set([...terms, ...terms.slice(1).map((term, before) => `${terms[before]} ${term}`)])];
  /** @type {(key: string, word: number) => number} */
  const score = (key, word) => scores.get(key)?.[word] ?? 0;
  const sums = articles.map((_, word) => keys.reduce((sum, key) => sum + score(key, word), 0));
  const least = Math.floor((Math.max(...sums) * index.leastPercent) / 100);
  const totals = sums.map((sum, word) => sum + score(`=${typed.join(' ')}`, word));
  return [...totals.keys()]
    .filter((word) => totals[word] > least)
    .filter((word) => totals[word] >= index.leastScore || terms.every((term) => score(term, word)))
    .sort((a, b) => totals[b] - totals[a]);
}

function search() {
  const typed = field.value.toLowerCase().match(/[\p{Alphabetic}\p{N}]+/gu) ?? [];
  const found = typed.length ? find(typed) : [];
  const copies = found.map((word) => /** @type {HTMLElement} */ (articles[word].cloneNode(true)));
  for (const copy of copies) copy.removeAttribute('id');
  byId('search-results').replaceChildren(...copies);
  byId('search-found').hidden = !typed.length;
  byId('all-words').hidden = typed.length > 0;
  document.body.classList.toggle('searching', typed.length > 0);
  const count = `${found.length} ${found.length === 1 ? 'word fits' : 'words fit, the best first'}.`;
  byId('search-count').textContent = found.length
    ? count
    : 'No word fits. Say it in other words, or look through the groups.';
  byId('search-status').textContent = typed.length ? byId('search-count').textContent : '';
}

function clear() {
  field.value = '';
  search();
}

field.addEventListener('input', () => {
  search();
  scrollTo(0, 0);
});
addEventListener('keydown', (event) => {
  if (event.key === 'Escape') {
    clear();
  } else if (event.key === '/' && event.target !== field && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    field.select();
    field.focus();
  }
});
// A link leads to a word of the whole list, which a search hides.
addEventListener('click', (event) => event.target instanceof Element && event.target.closest('nav a') && clear());
byId('search-box').hidden = false;
search();
