import assert from 'node:assert/strict';
import { test } from 'node:test';

import { unshared } from '../js/player/changes.js';
import { playable } from '../js/player/styles.js';

test('a change is found in its place, though its text stands elsewhere too', () => {
  assert.deepEqual(unshared(['Ann', 'Rome', 'Bob', 'Rome', 'x'], ['Ann', 'Oslo', 'Bob', 'Rome', 'y']), [1, 4]);
  assert.deepEqual(unshared(['a', 'c'], ['a', 'b', 'c']), []);
});

test('states become attributes in selectors, and nowhere else', () => {
  const css = '@media (hover:hover) and (forced-colors:active) { a:hover, .sm\\:focus:focus-within { top: 0 } }';
  const expected =
    '@media (hover:hover) and (forced-colors:active) { a[abt-hover], .sm\\:focus[abt-focus-within] { top: 0 } }';
  assert.equal(playable(css, {}), expected);
});

test('sheets that import each other come to an end', () => {
  const assets = { a: { type: 'text/css', text: '@import url("abt:a") print; p { background: url("abt:gone") }' } };
  assert.match(playable('@import url("abt:a");', assets), /^@media print \{.*url\("data:,"\)/);
});
