import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isGenerated, selectorOf } from '../js/scan/selectors.js';
import { show } from './audit-page.js';

test("frameworks' counters and hashes are generated", () => {
  const ids = [':r1:', '«r1»', '_r_a_', 'ember12', 'mat-input-0', 'MUI-7', 'v-3', 'row123', 'field_a1b2c3d4'];
  assert.deepEqual(ids.filter(isGenerated), ids);
});

test('names that a person would choose are not', () => {
  const ids = ['save', 'address2', 'line-10', 'member1', 'mat-field', 'nav-1', 'user_feedback'];
  assert.deepEqual(ids.filter(isGenerated), []);
});

test('a selector starts at the nearest id that is not generated, and counts only among siblings of one type', () => {
  const form = show('<form id=order><p></p><div></div><p id=ember12><input></p></form>');
  assert.equal(selectorOf(form.querySelector('input')), '#order > p:nth-of-type(2) > input');
});

test('without an id a selector starts at the root', () => {
  assert.equal(selectorOf(show('<button></button>')), 'html > body > button');
});
