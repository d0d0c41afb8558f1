import assert from 'node:assert/strict';
import { test } from 'node:test';
import { areDistinct } from '../js/audit/colours.js';

test('colours are distinct when any one channel is far enough apart', () => {
  const grey = [100, 100, 100, 255];
  for (const channel of [0, 1, 2]) {
    assert.equal(areDistinct(grey, grey.with(channel, 149)), true);
    assert.equal(areDistinct(grey, grey.with(channel, 51)), true);
  }
  assert.equal(areDistinct(grey, [148, 148, 52, 255]), false);
});

test('a translucent colour is distinct from none, since what is behind it is unknown', () => {
  assert.equal(areDistinct([0, 0, 0, 254], [255, 255, 255, 255]), false);
  assert.equal(areDistinct([0, 0, 0, 255], [255, 255, 255, 0]), false);
});
