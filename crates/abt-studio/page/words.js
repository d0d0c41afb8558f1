// Finds a word by what the tester needs, and shows its example.

import { h } from './dom.js';
import { send } from './line.js';
import { button, cells, count, field, prose } from './parts.js';
import { change, copy, own } from './state.js';

/** @import { Word } from './messages.js' */

/** For a need. The first few are open. */
const MOST_FOUND = 12;
const MOST_OPEN = 3;

/** @param {string} need */
export async function findWords(need) {
  change({ need });
  const reply = await send({ do: 'find_words', need }).catch(() => null);
  if (reply && need === own.need) change({ words: reply.words });
}

export function wordSearch() {
  const props = { id: 'need', type: 'search', value: own.need, placeholder: 'pick from a list' };
  return h('div.steering', { key: 'words' }, field('What do you want to do?', props, findWords));
}

export function words() {
  const isSought = own.need.trim() !== '';
  const found = isSought ? own.words.slice(0, MOST_FOUND) : own.words;
  const groups = isSought
    ? [/** @type {const} */ (['The best fits first', found])]
    : [...Map.groupBy(found, (word) => word.group)];
  return h(
    'section.stack',
    { key: 'words' },
    h(
      'p.quiet',
      { role: 'status' },
      found.length || !isSought ? count(found.length, 'word') : 'No word fits. Say it another way.',
    ),
    found.length > 0 &&
      groups.map(([group, words]) => [
        h('h2', {}, group),
        h(
          'div.card.words',
          {},
          words.map((one, index) => word(one, isSought && index < MOST_OPEN)),
        ),
      ]),
  );
}

/** @param {Word} word @param {boolean} open */
function word({ name, parameters, summary, paragraphs, example }, open) {
  return h(
    'details',
    { key: `${name} ${open}`, open },
    h('summary', {}, h('strong', {}, name), ' ', h('span.quiet', {}, parameters.join(' · '))),
    h(
      'div.stack',
      {},
      (paragraphs.length ? paragraphs : [summary]).map((paragraph) => h('p', {}, prose(paragraph))),
      example.length > 0 &&
        h(
          'div.bar.example',
          {},
          h(
            'div.grow',
            {},
            example.map((row) => h('div', {}, cells(row))),
          ),
          button(
            `Copy the example of ${name}`,
            () => copy({ do: 'copy_cells', rows: example }, 'The example is copied.'),
            {
              icon: 'copy',
              kind: 'plain',
              bare: true,
            },
          ),
        ),
    ),
  );
}
