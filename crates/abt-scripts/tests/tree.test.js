import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Window } from 'happy-dom';
import { fold } from '../js/dom/text.js';
import { addClosedRoot, closest, elementsIn, innermost, parentOf } from '../js/dom/tree.js';

function page(html) {
  const { document } = new Window();
  document.body.innerHTML = html;
  return document;
}

const ids = (elements) => elements.map((element) => element.id).filter(Boolean);

test('folding drops unseen marks and joins accents', () => {
  assert.equal(fold(' Cafe\u0301\u200b \n au\u00a0lait '), 'Caf\u00e9 au lait');
  assert.equal(fold(null), '');
});

test('a closed shadow root is part of the tree once it is added', () => {
  const document = page('<div id=host><b id=light></b></div>');
  const root = document.getElementById('host').attachShadow({ mode: 'closed' });
  root.innerHTML = '<p id=inner><slot id=slot></slot></p>';
  assert.deepEqual(ids(elementsIn(document.body)), ['host', 'light']);
  addClosedRoot(root);
  assert.deepEqual(ids(elementsIn(document.body)), ['host', 'inner', 'slot', 'light']);
  assert.equal(parentOf(document.getElementById('light')).id, 'slot');
  assert.equal(closest(document.getElementById('light'), (up) => up.localName === 'div').id, 'host');
});

test('of nested elements the innermost are kept', () => {
  const document = page('<div id=a><div id=b><i id=c></i></div></div><div id=d></div>');
  assert.deepEqual(ids(innermost(elementsIn(document.body))), ['c', 'd']);
});
