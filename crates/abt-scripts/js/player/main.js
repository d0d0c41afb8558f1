// Runs in a frame of the report: draws the views that it is sent, and tells what the reader points at.
import { surfacesOf } from '../agent/surfaces.js';
import { forgetLayout } from '../agent/visible.js';
import { build } from './build.js';
import { piecesOf, unshared } from './changes.js';
import { connect } from './frame.js';
import { controlAt, matchesOf } from './names.js';

/** @import { News, View } from './view.js' */

const OUTLINES = {
  changed: '3px dashed #e08a00',
  candidate: '4px dotted #1a9c55',
  control: '4px solid #d6249f',
  pointed: '3px solid #2563eb',
};
/** Where more of a page is new, it is another page, and marks would say nothing. */
const MOST_CHANGED = { share: 0.7, pieces: 8 };
const POINTER_REST = 60;

const source = document.currentScript?.textContent ?? '';
/** @type {{ close: () => void }[]} */
let frames = [];
let turns = 0;
let timer = 0;
let unmark = () => {};

/** @param {News} news */
function tell(news) {
  parent.postMessage(news, '*');
}

/**
 * Gives the function that takes the mark away.
 * @param {Element} element
 * @param {keyof typeof OUTLINES} kind
 */
function mark(element, kind) {
  const shown = /** @type {HTMLElement} */ (surfacesOf(element)[0] ?? element);
  const [style, earlier] = [shown.getAttribute('style'), shown.getAttribute('abt-mark')];
  shown.style?.setProperty('outline', OUTLINES[kind], 'important');
  shown.style?.setProperty('transition', 'none', 'important');
  shown.setAttribute('abt-mark', kind);
  return () => {
    shown.setAttribute('style', style ?? '');
    shown.setAttribute('abt-mark', earlier ?? '');
  };
}

/**
 * @param {View['scene']} scene
 * @param {View['assets']} assets
 */
function draw(scene, assets) {
  const elements = build(scene, assets);
  const roots = [document, ...[...elements.values()].flatMap(({ shadowRoot }) => shadowRoot ?? [])];
  for (const animation of roots.flatMap((root) => root.getAnimations())) {
    if (animation.effect?.getComputedTiming().endTime === Infinity) animation.pause();
    else animation.finish();
  }
  forgetLayout();
  return elements;
}

/** @param {View} view */
async function show({ scene, other, assets, candidates }) {
  const turn = ++turns;
  frames.splice(0).forEach((frame) => frame.close());
  const otherSays = other && piecesOf(draw(other, assets).values()).map(({ says }) => says);
  const elements = draw(scene, assets);
  const pieces = piecesOf(elements.values());
  const changed = otherSays
    ? unshared(
        pieces.map(({ says }) => says),
        otherSays,
      ).map((at) => pieces[at].element)
    : [];
  const isOtherPage = changed.length > Math.max(MOST_CHANGED.pieces, pieces.length * MOST_CHANGED.share);
  const named = candidates.flatMap((name) => [...matchesOf(name, 'click'), ...matchesOf(name, 'any')].slice(0, 1));
  const control = scene.control.flatMap((number) => elements.get(number) ?? []);
  for (const element of isOtherPage ? [] : changed) mark(element, 'changed');
  for (const element of named) mark(element, 'candidate');
  for (const element of control) if (!element.matches('html, body')) mark(element, 'control');

  const all = [...elements].map(([number, element]) => ({ element, state: scene.nodes.get(number)?.[4] ?? {} }));
  for (const { element, state } of all) {
    const inner = scene.frames.get(state.frame ?? '');
    if (!inner) continue;
    const frame = connect(/** @type {HTMLIFrameElement} */ (element), source, (news) => {
      if ('key' in news || 'pointed' in news) tell(news);
    });
    frame.show({ scene: inner, other: other?.frames.get(state.frame ?? ''), assets, candidates });
    frames.push(frame);
  }
  const pictures = all.flatMap(({ element }) =>
    element instanceof HTMLImageElement && !element.complete ? element : [],
  );
  const loads = pictures.map((picture) => new Promise((done) => (picture.onload = picture.onerror = done)));
  await Promise.all([document.fonts.ready, ...loads]);
  if (turn !== turns) return;
  for (const { element, state } of all) {
    if (state.left || state.top) element.scrollTo({ left: state.left, top: state.top, behavior: 'instant' });
  }
  const { left, top } = scene.nodes.get(0)?.[4] ?? {};
  scrollTo({ left, top, behavior: 'instant' });
  bringIntoView(control[0] ?? named[0]);
  tell({ isDrawn: true });
}

/**
 * `scrollIntoView` would scroll the report too.
 * @param {Element | undefined} element
 */
function bringIntoView(element) {
  for (let up = element?.parentElement; element && up; up = up.parentElement) {
    const { top, bottom } = element.getBoundingClientRect();
    const box = up === document.scrollingElement ? new DOMRect(0, 0, 0, innerHeight) : up.getBoundingClientRect();
    if (top > box.bottom || bottom < box.top) up.scrollBy({ top: top - box.top - box.height / 2, behavior: 'instant' });
  }
}

/**
 * @param {EventTarget | undefined} target
 * @param {boolean} isChosen
 */
function point(target, isChosen) {
  unmark();
  unmark = () => {};
  if (!(target instanceof Element) || target.matches('html, body, iframe, frame'))
    return tell({ pointed: null, isChosen });
  const { element, name } = controlAt(target);
  unmark = mark(element, 'pointed');
  tell({ pointed: name, isChosen });
}

addEventListener('message', ({ source: sender, data }) => sender === parent && show(data));
addEventListener('pointerover', (event) => {
  const [target] = event.composedPath();
  clearTimeout(timer);
  timer = Number(setTimeout(() => point(target, false), POINTER_REST));
});
// The page is only to be read: no link is followed, and no field is changed.
for (const type of ['click', 'auxclick', 'submit', 'beforeinput', 'dragstart', 'cancel'])
  addEventListener(type, (event) => event.preventDefault(), true);
addEventListener('mousedown', (event) => {
  const [target] = event.composedPath();
  if (target instanceof Element && target.closest('select, input[type=range]')) event.preventDefault();
});
addEventListener('pointerup', (event) => {
  clearTimeout(timer);
  if (!event.button && !getSelection()?.toString()) point(event.composedPath()[0], true);
});
addEventListener('keydown', (event) => {
  if (!/^(Arrow|Escape|Home|End)/.test(event.key) || event.shiftKey || event.altKey || event.ctrlKey) return;
  event.preventDefault();
  tell({ key: event.key });
});
tell({ isReady: true });
