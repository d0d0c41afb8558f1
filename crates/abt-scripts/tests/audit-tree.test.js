import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Window } from 'happy-dom';
import { elementOf, idOf, setFirstId } from '../js/audit/ids.js';
import { allElements, focusedAcrossFrames, inclusiveAncestors } from '../js/audit/tree.js';
import { show } from './audit-page.js';

const ids = (elements) => elements.map((element) => element.id).filter(Boolean);

/** A button in a shadow root in a frame. */
function nestedPage() {
  const outer = show('<div id=outer><iframe id=frame></iframe><p id=after></p></div>');
  const frame = outer.firstElementChild;
  // happy-dom loads no frame, so a second window stands in for it.
  const inner = new Window();
  Object.defineProperty(frame, 'contentDocument', { value: inner.document });
  Object.defineProperty(inner.document.defaultView, 'frameElement', { value: frame });
  frame.contentDocument.body.innerHTML = '<div id=host></div>';
  const root = frame.contentDocument.getElementById('host').attachShadow({ mode: 'open' });
  root.innerHTML = '<button id=button></button>';
  return { frame, button: root.firstElementChild };
}

test('the tree goes down into frames and up out of them', () => {
  const { button } = nestedPage();
  assert.deepEqual(ids(allElements()), ['outer', 'frame', 'host', 'button', 'after']);
  assert.deepEqual(ids(inclusiveAncestors(button)), ['button', 'host', 'frame', 'outer']);
});

test('a frame has the focus until something inside it does', () => {
  const { frame, button } = nestedPage();
  assert.equal(focusedAcrossFrames(), null);
  frame.focus();
  assert.equal(focusedAcrossFrames().id, 'frame');
  button.focus();
  assert.equal(focusedAcrossFrames().id, 'button');
});

test('ids count from the first id, and that of a range leads to its parent element', () => {
  const paragraph = show('<p id=text>Words</p>');
  const range = paragraph.ownerDocument.createRange();
  range.selectNodeContents(paragraph.firstChild);
  setFirstId(1000);
  assert.deepEqual([paragraph, range, paragraph].map(idOf), [1000, 1001, 1000]);
  assert.deepEqual(ids([1000, 1001].map(elementOf)), ['text', 'text']);
});
