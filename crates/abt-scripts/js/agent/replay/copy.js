// Copies the document for the replay. After the first time, only the nodes that have changed are sent.
import { isElement, parentOf, shadowRootOf } from '../../dom/tree.js';
import { listenToMutations, observe, sample } from '../changes.js';
import { DOCUMENT_ID } from '../ids.js';
import { pause } from '../pause.js';
import { attributesOf, isLeftOut, nameOf } from './markup.js';
import { numberOf } from './numbers.js';
import { canChangeUnseen, stateOf } from './state.js';

/** @import { Api, CopyDocument, ReplayAnswer, ReplayRequest } from '../messages.js' */
/** @typedef {Element | Document | ShadowRoot} Holder */
/** @typedef {Holder | CSSStyleSheet | CSSRule} Part */

/** After so many changes the next copy is whole, so that they need not be remembered. */
const MOST_CHANGES = 20_000;
const MOST_NODES = 100_000;
const MOST_CHARACTERS = 8_000_000;
const MOST_OUTLINED = 20;

const { stringify } = JSON;
const listen = EventTarget.prototype.addEventListener;

let version = 0;
let isFollowing = false;
/** A page that is too large is not tried again at every row. */
let isTooLarge = false;
/** @type {WeakMap<Part, string>} */
let sent = new WeakMap();
/** @type {Map<Holder, boolean>} True where all inside may have changed too. */
const changed = new Map();
/** @type {Map<Holder, string>} What can change with no mutation, and its state as it was sent. */
const polled = new Map();
/** @type {Element[]} */
let lastControl = [];

function forget() {
  [isFollowing, sent] = [false, new WeakMap()];
  changed.clear();
  polled.clear();
}

/**
 * @param {Node | null} node
 * @param {boolean} isDeep
 */
function noteChange(node, isDeep = false) {
  const holder = /** @type {Holder} */ (node);
  if (isFollowing && node && !changed.get(holder)) changed.set(holder, isDeep);
  if (changed.size > MOST_CHANGES) forget();
}

/** @param {Event} event */
function onScroll({ target }) {
  noteChange(/** @type {Node} */ (target));
}

export function listenForReplay() {
  listenToMutations((records) => {
    for (const { type, target, addedNodes } of isFollowing ? records : []) {
      noteChange(type === 'characterData' ? target.parentNode : target);
      for (const node of addedNodes) if (isElement(node)) noteChange(node, true);
    }
  });
}

/** @param {string} text */
function quoted(text) {
  return stringify(text.toWellFormed());
}

/**
 * @param {CopyDocument} request
 * @param {boolean} isUrgent
 */
function changedNodes({ readsSheets }, isUrgent) {
  /** @type {string[]} */
  const nodes = [];
  /** @type {Set<Part>} */
  const done = new Set();
  let characters = 0;

  /** @type {(part: Part, name: string, attributes: string, children: (string | number)[], state: string) => void} */
  const send = (part, name, attributes, children, state) => {
    const node = `[${numberOf(part)},${quoted(name)},{${attributes}},[${children.join()}],${state}]`;
    if (sent.get(part) === node) return;
    sent.set(part, node);
    characters += node.length;
    isTooLarge = nodes.push(node) > MOST_NODES || characters > MOST_CHARACTERS;
    if (isTooLarge) throw new RangeError('too large');
  };

  /** @param {CSSStyleSheet} sheet */
  const copySheet = (sheet) => {
    if (!done.has(sheet)) {
      done.add(sheet);
      const rules = [...sheet.cssRules];
      for (const rule of rules) if (isUrgent || !sent.has(rule)) send(rule, '#rule', '', [quoted(rule.cssText)], '{}');
      send(sheet, '#sheet', '', rules.map(numberOf), '{}');
    }
    return numberOf(sheet);
  };

  const read = (/** @type {Holder} */ node) => stringify(stateOf(node, { copySheet, readsSheets, isUrgent }));

  /** @type {(node: Holder, isDeep: boolean) => void} */
  const copy = (node, isDeep) => {
    if (done.has(node)) return;
    done.add(node);
    const element = isElement(node) ? node : null;
    if (element && isLeftOut(element)) return send(node, 'template', '', [], '{}');
    if (!element && !sent.has(node)) {
      observe(/** @type {Document} */ (node));
      listen.call(node, 'scroll', onScroll, true);
    }
    const children = [];
    const add = (/** @type {Holder} */ child) => {
      children.push(numberOf(child));
      if (isDeep || !sent.has(child)) copy(child, true);
    };
    const root = element && shadowRootOf(element);
    if (root) add(root);
    for (let child = node.firstChild; child; child = child.nextSibling) {
      if (isElement(child)) add(child);
      else if (child.nodeType === Node.TEXT_NODE) children.push(quoted(child.nodeValue ?? ''));
    }
    const state = read(node);
    if (canChangeUnseen(node)) polled.set(node, state);
    const attributes = element ? attributesOf(element).map((pair) => pair.map(quoted).join(':')) : [];
    const name = element ? nameOf(element) : node === document ? '#document' : '#shadow';
    send(node, name, attributes.join(), children, state);
  };

  if (!sent.has(document)) copy(document, true);
  for (const [node, isDeep] of changed) if (isDeep && node.isConnected) copy(node, true);
  for (const node of changed.keys()) if (node.isConnected) copy(node, false);
  changed.clear();
  for (const [node, state] of polled) {
    if (!node.isConnected) polled.delete(node);
    else if (!done.has(node) && read(node) !== state) copy(node, false);
  }
  return nodes;
}

/**
 * @param {CopyDocument} request
 * @param {boolean} isUrgent
 */
function copyOf(request, isUrgent) {
  if (isTooLarge && !isUrgent) return null;
  if (!request.known.includes(`${DOCUMENT_ID}.${version}`)) forget();
  // The event of abt's own scrolling comes only with the next frame.
  for (let up = lastControl.at(0) ?? null; up; up = parentOf(up)) if (up.scrollTop || up.scrollLeft) noteChange(up);
  const isWhole = !isFollowing;
  try {
    const nodes = changedNodes(request, isUrgent);
    isFollowing = true;
    if (!nodes.length) return null;
    return { document: DOCUMENT_ID, version: `${DOCUMENT_ID}.${++version}`, isWhole, nodes: `[${nodes.join()}]` };
  } catch {
    // No verdict may depend on the replay.
    forget();
    return { document: DOCUMENT_ID, version: '', isWhole: true, nodes: '[]' };
  }
}

/** @type {Api['copyDocument']} */
export async function copyDocument(request) {
  for (let tries = 0; tries < 20 && document.readyState === 'loading'; tries++) await pause(50);
  if (!document.documentElement) return null;
  sample();
  return copyOf(request, true);
}

/**
 * @param {ReplayRequest} request
 * @param {Element[]} control
 * @param {boolean} acts
 * @returns {ReplayAnswer}
 */
export function answerForReplay({ copy, always }, control, acts) {
  const answer = {
    copy: always || acts ? copyOf(copy, false) : null,
    control: control.slice(0, MOST_OUTLINED).map(numberOf),
  };
  if (control.length) lastControl = control.slice(0, 1);
  return answer;
}
