// The page as a whole: its tabs, its keys, and what it does when abt has news.

import { books } from './books.js';
import { openCase, steering } from './case.js';
import { draw, h } from './dom.js';
import { follow } from './line.js';
import { button, problem } from './parts.js';
import { pointer } from './pointer.js';
import { recordingPage, recordingTools } from './recording.js';
import { change, news, own, shown } from './state.js';
import { findWords, wordSearch, words } from './words.js';

/** @import { Shown } from './state.js' */

const root = /** @type {HTMLElement} */ (document.getElementById('studio'));

/** @param {typeof own.tab} name @param {string} label @param {import('./dom.js').Child} [badge] */
function tab(name, label, badge) {
  const onclick = () => {
    change({ tab: name }, name === 'words' ? '#need' : undefined);
    if (name === 'words') findWords(own.need);
  };
  return h('button', { key: name, type: 'button', 'aria-current': own.tab === name && 'page', onclick }, label, badge);
}

function page() {
  const { project, run, recording } = shown;
  const open = own.tab === 'case' ? shown.case : null;
  const dot = (/** @type {string} */ kind) => h(`span.dot.${kind}`, { 'aria-hidden': true });
  const mistakes = project.books.some((book) => book.mistakes.some((mistake) => !mistake.is_warning));
  const [tools, content] = open
    ? [steering(open, run), openCase(open, run)]
    : own.tab === 'recording'
      ? [recordingTools(recording), recordingPage(recording)]
      : own.tab === 'words'
        ? [wordSearch(), words()]
        : [null, books()];
  return h(
    'div',
    {},
    h(
      'header',
      {},
      h(
        'div.brand',
        {},
        h('img', { src: '/icon.svg', alt: '', width: 24, height: 24 }),
        h('h1.one-line', { title: project.base_url }, project.name),
      ),
      h(
        'nav',
        { 'aria-label': 'Parts of the studio' },
        tab('books', 'Workbooks', mistakes && dot('failed')),
        shown.case && tab('case', 'Case'),
        tab('recording', 'Recording', recording.is_on ? dot('failed') : recording.rows.length > 0 && dot('flaky')),
        tab('words', 'Words'),
      ),
    ),
    h('main', { tabindex: -1 }, tools, h('div.scroller', { key: own.tab }, content), note()),
    (open || own.tab === 'recording') && pointer(),
  );
}

function note() {
  const close = button('Close the message', () => change({ note: null }, 'main'), {
    icon: 'cross',
    kind: 'plain small',
    bare: true,
  });
  const tone = own.note?.isTrouble ? 'failed' : 'passed';
  return h(
    'div',
    { id: 'note', role: 'status' },
    own.note && h(`div.note.washed.${tone}`, {}, problem(own.note), close),
  );
}

/** @param {string} selector */
function reveal(selector) {
  [...document.querySelectorAll(selector)].at(-1)?.scrollIntoView({ block: 'nearest' });
}

/** @param {Partial<Shown>} sections */
function take(sections) {
  const before = { ...shown };
  const { run, recording, pointer, message, project } = Object.assign(shown, sections);
  const isFirst = !before.project;
  if (isFirst && (recording.rows.length || !project.books.length)) own.tab = 'recording';
  if (recording.is_on && !before.recording?.is_on) own.tab = 'recording';
  if (run?.stop !== before.run?.stop || run?.phase === 'ended') own.trial = null;
  if (run?.phase === 'running' || (!pointer.is_free && run?.phase !== 'trying'))
    Object.assign(own, { sought: '', matches: '' });
  if (message && message.id !== before.message?.id && !isFirst)
    own.note = { message: message.text, isTrouble: message.is_trouble };
  const { picked } = pointer;
  const isPicked = picked && picked.id !== before.pointer?.picked?.id;
  // At a failure, the control that is picked is meant for the row that failed.
  if (
    isPicked &&
    own.tab === 'case' &&
    run?.problems.length &&
    run.control !== null &&
    run.control < run.cells.length
  ) {
    Object.assign(own, { trial: run.cells.with(run.control, picked.name), dismissed: picked.id });
  }
  const hadFocus = root.contains(document.activeElement);
  change({}, isFirst && own.tab === 'recording' ? '#address' : isPicked ? '.trial .primary' : undefined);
  if (hadFocus && !root.contains(document.activeElement)) change({}, 'main');
  if (sections.run !== undefined)
    reveal(run?.place ? '.row.current' : run?.phase === 'running' ? '.row:has(.running)' : '.ending');
  if (sections.recording && recording.is_on && !own.editing) reveal('.last, .proposed');
}

/** A key does what the button that shows it does. @param {KeyboardEvent} event */
function press(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const isTyping = target.matches('input:not([type=checkbox], [type=radio])');
  if (isTyping && !/^(F\d+|Escape)$/.test(event.key)) return;
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const keys = [(event.ctrlKey || event.metaKey) && 'Control', event.altKey && 'Alt', event.shiftKey && 'Shift', key];
  const wanted = key === 'Escape' && shown.pointer?.is_picking ? 'F7' : keys.filter(Boolean).join('+');
  const found = [...root.querySelectorAll('button')].find((one) => one.getAttribute('aria-keyshortcuts') === wanted);
  if (!found) return;
  event.preventDefault();
  found.click();
}

const redraw = () => draw(root, page().children);
news.addEventListener('changed', redraw);
document.addEventListener('keydown', press);

const isRefused = await follow(take);
news.removeEventListener('changed', redraw);
draw(root, [
  h(
    'main.empty',
    { key: 'gone' },
    h('h1', {}, isRefused ? 'This page has no key to the studio' : 'The studio has ended'),
    h(
      'p.quiet',
      {},
      isRefused
        ? 'Open the whole address that abt studio printed.'
        : 'Rows that you had not saved are in the reports folder. You can close this window.',
    ),
  ),
]);
