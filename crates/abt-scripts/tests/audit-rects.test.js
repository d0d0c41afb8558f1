import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hasArea, inflate, intersection, isInside, translate, union } from '../js/audit/rects.js';

const rect = (left, top, right, bottom) => ({ left, top, right, bottom });

test('two rectangles have an intersection and a union', () => {
  const [a, b] = [rect(0, 5, 20, 30), rect(10, 0, 40, 25)];
  assert.deepEqual(intersection(a, b), rect(10, 5, 20, 25));
  assert.deepEqual(union(a, b), rect(0, 0, 40, 30));
});

test('the intersection of rectangles that lie apart has no area', () => {
  assert.equal(hasArea(intersection(rect(0, 0, 10, 10), rect(20, 20, 30, 30))), false);
});

test('an infinite side clips nothing', () => {
  assert.deepEqual(intersection(rect(-50, 0, 50, 40), rect(-Infinity, 10, Infinity, 20)), rect(-50, 10, 50, 20));
});

test('an area is more than a pixel each way', () => {
  assert.deepEqual([rect(0, 0, 2, 2), rect(0, 0, 1, 100), rect(0, 0, 100, 1)].map(hasArea), [true, false, false]);
});

test('a rectangle is inflated, deflated and translated', () => {
  assert.deepEqual(inflate(rect(10, 20, 30, 40), 3), rect(7, 17, 33, 43));
  assert.deepEqual(inflate(rect(10, 20, 30, 40), -2), rect(12, 22, 28, 38));
  assert.deepEqual(translate(rect(10, 20, 30, 40), 1, -5), rect(11, 15, 31, 35));
});

test('a rectangle is inside another up to the very edge, on each side', () => {
  const outer = rect(0, 0, 10, 10);
  assert.equal(isInside(outer, outer), true);
  for (const beyond of [{ left: -1 }, { top: -1 }, { right: 11 }, { bottom: 11 }]) {
    assert.equal(isInside({ ...outer, ...beyond }, outer), false, JSON.stringify(beyond));
  }
});
