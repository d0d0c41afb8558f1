import assert from 'node:assert/strict';
import { test } from 'node:test';
import { markupFindings, readingEase } from '../js/audit/usability.js';
import { show } from './audit-page.js';

const ease = (...sentences) => Math.round(readingEase(sentences.map((sentence) => sentence.split(' '))));

test("reading ease follows Flesch's formula", () => {
  assert.equal(ease('The cat sat on the mat'), 116);
  assert.equal(ease('The cat sat', 'on the mat'), 119);
  assert.equal(ease('Institutional considerations'), -218);
});

test('a silent ending is no syllable', () => {
  assert.equal(ease('makes home'), ease('cat mat'));
  assert.equal(ease('wanted table'), ease('happy rabbit'));
});

test('obsolete elements and attributes are found, but not the attributes of custom elements', () => {
  show('<center><p align=left></p><my-box align=left></my-box></center>');
  assert.deepEqual(
    markupFindings().map((finding) => finding.element),
    ['<center>', '<p align>'],
  );
});
