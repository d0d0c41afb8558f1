// The recorder of one document: which event goes where, and the functions that the host can call.
import { agent } from './agent.js';
import { noteTouches } from './causes.js';
import { watchForRevealedPasswords } from './contents.js';
import { endAll, readPage } from './course.js';
import { report, setup, warn } from './host.js';
import { lookAround, noteChange, onHover } from './hovering.js';
import { onBeforeInput, onClick, onFocus, onInput, onKey } from './keyboard.js';
import { describeFrame, nameOf } from './naming.js';
import { outline } from './outline.js';
import { endPicking, pick, point } from './picking.js';
import { onContextMenu, onDoubleClick, onDrop, onMove, onPress, onRelease } from './pointer.js';
import { noteBefore, proposeSoon, titleAndHeadings } from './proposals.js';
import { noteReaction, observe, onChange, stopObserving } from './reactions.js';
import { closeRows } from './rows.js';
import { files, onChooserCancelled } from './switching.js';

/** @import { Api } from './messages.js' */
/** @typedef {Record<string, (event: any, origin: Element) => unknown>} Handlers */

const KEY = Symbol.for('abt.recorder');
/** In milliseconds. Many pages draw what an input has done a moment later. */
const LATER = 60;

let timer = 0;
/** It has come while the recorder was at work, so all that it shows is the last action's doing. */
let isNewDocument = document.readyState === 'loading';

function readIfRecording() {
  if (setup.activity === 'record') readPage();
}

function readSoon() {
  timer ||= window.setTimeout(() => {
    timer = 0;
    if (setup.activity !== 'record') return;
    readPage();
    lookAround();
  }, LATER);
}

/** @type {Handlers} */
const RECORDING = {
  pointerdown: onPress,
  pointermove: onMove,
  pointerover: (event, origin) => event.buttons || (onHover(origin), readSoon()),
  pointerup: (event) => (onRelease(event), readSoon()),
  dragstart: onMove,
  drop: onDrop,
  dragend: onRelease,
  click: (_, origin) => (onClick(origin), setTimeout(readIfRecording)),
  dblclick: onDoubleClick,
  contextmenu: onContextMenu,
  keydown: onKey,
  keyup: () => (readPage(), readSoon()),
  focus: (_, origin) => onFocus(origin),
  beforeinput: onBeforeInput,
  paste: onBeforeInput,
  cut: onBeforeInput,
  input: (_, origin) => (onInput(origin), readSoon()),
  cancel: (_, origin) => agent.isFileField(origin) && onChooserCancelled(),
  transitionend: readSoon,
};

const PRESSES = ['mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu', 'dragstart'];

/** @type {Handlers} */
const PICKING = {
  ...Object.fromEntries(PRESSES.map((type) => [type, agent.holdBack])),
  pointermove: (_, origin) => point(origin),
  pointerout: (event) => event.relatedTarget || point(null),
  pointerdown(event, origin) {
    agent.holdBack(event);
    if (event.button === 0) pick(origin);
  },
  keydown(event) {
    agent.holdBack(event);
    if (event.key === 'Escape') report({ is: 'pickCancelled' });
  },
};

/** The last press was a pick. The picking may end while the button is still down. */
let wasPick = false;

/** @param {Event} event */
function onEvent(event) {
  if (event.isTrusted && /^(pointer|key)down$/.test(event.type)) wasPick = setup.activity === 'pick';
  if (event.isTrusted && wasPick && PRESSES.includes(event.type)) return agent.holdBack(event);
  const handlers = { record: RECORDING, pick: PICKING, idle: null }[setup.activity];
  const origin = event.isTrusted && handlers?.[event.type] ? agent.originOf(event) : null;
  if (!origin) return;
  try {
    if (/down$/.test(event.type)) {
      agent.forgetLayout();
      observe(origin.getRootNode());
      watchForRevealedPasswords(origin.getRootNode());
    }
    handlers?.[event.type](event, origin);
  } catch (error) {
    warn(`A ${event.type} event could not be recorded: ${error instanceof Error ? error.stack : error}`);
  }
}

function onLeaving() {
  if (setup.activity !== 'record') return;
  noteReaction();
  readPage();
}

/** @param {Event} event */
function onNavigate(event) {
  if (!event.isTrusted || setup.activity !== 'record') return;
  const [kind, isByPerson] = ['navigationType', 'userInitiated'].map((name) => Reflect.get(event, name));
  if (kind === 'traverse' && !isByPerson) report({ is: 'traverses' });
  if (kind !== 'traverse' || !isByPerson) onLeaving();
}

/** @param {Event} event */
function onPageHide({ isTrusted }) {
  readIfRecording();
  if (isTrusted && setup.activity === 'record' && window === window.top && !window.closed)
    report({ is: 'leaves', shown: titleAndHeadings() });
}

/** Safe to repeat, which is needed because `document.open()` removes every listener. */
function listen() {
  for (const type of Object.keys({ ...RECORDING, ...PICKING })) addEventListener(type, onEvent, true);
  addEventListener('pagehide', onPageHide, true);
  addEventListener('load', proposeSoon);
  Reflect.get(window, 'navigation')?.addEventListener('navigate', onNavigate);
}

function flush() {
  endAll();
  closeRows();
}

/** @type {Api} */
const api = {
  configure(next) {
    const was = setup.activity;
    if (was === 'record' && next.activity !== was) flush();
    if (was === 'pick' && next.activity !== was) endPicking();
    Object.assign(setup, next);
    isNewDocument &&= next.activity === 'record';
    if (next.activity === was) return;
    if (next.activity !== 'record') return stopObserving();
    // The last step of a run may have left its guards on.
    [agent.disarmPointer, agent.disarmKeys, agent.endInput].forEach((end) => end());
    observe(document);
    if (!isNewDocument) noteBefore();
    proposeSoon();
    readSoon();
  },
  flush,
  describeFrame,
  outline({ ids }) {
    agent.forgetLayout();
    const elements = ids.flatMap((id) => agent.elementOf(id) ?? []);
    outline(elements);
  },
};

if (!(KEY in window)) {
  listen();
  new MutationObserver(listen).observe(document, { childList: true });
  watchForRevealedPasswords(document);
  [noteChange, noteTouches, readSoon, proposeSoon].forEach(onChange);
  agent.hooks.beforeJudging = endPicking;
  Object.defineProperty(window, KEY, { value: { ...api, nameOf, files } });
}
