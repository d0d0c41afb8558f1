import assert from 'node:assert/strict';
import { test } from 'node:test';
import { difference, wasShown } from '../js/agent/transient.js';

const stamp = (at, more) => ({
  action: 1,
  answer: 0,
  answers: 0,
  lastReply: 0,
  lastReplyAt: 0,
  isReply: false,
  at,
  ...more,
});
const afterReply = { answers: 1, lastReply: 1, lastReplyAt: 200 };

test('what a timer takes away after an action that asked nothing has been shown', () => {
  assert.ok(wasShown(stamp(0), stamp(1000), []));
  assert.ok(!wasShown(stamp(0), stamp(10), []));
  assert.ok(!wasShown(stamp(0, { action: -1 }), stamp(1000), []));
});

test('a spinner may go with its answer, or soon after it', () => {
  assert.ok(!wasShown(stamp(0), stamp(5000, { ...afterReply, answer: 1 }), []));
  assert.ok(!wasShown(stamp(0), stamp(700, afterReply), []));
  assert.ok(!wasShown(stamp(210, afterReply), stamp(600, { ...afterReply, answer: 1 }), []));
  assert.ok(!wasShown(stamp(0), stamp(700), [600]));
  assert.ok(wasShown(stamp(0), stamp(5000, afterReply), []));
});

test('what a reply brings up has been shown, unless a later answer takes it away', () => {
  const came = stamp(200, { ...afterReply, answer: 1, isReply: true });
  const second = { answers: 2, lastReply: 2, lastReplyAt: 400 };
  assert.ok(wasShown(came, stamp(900, { ...second, answer: 1 }), []));
  assert.ok(!wasShown(came, stamp(900, { ...second, answer: 2 }), []));
});

test('a difference keeps a phrase that lies across its edge', () => {
  const [head, tail] = ['a '.repeat(500), ' z'.repeat(500)];
  assert.deepEqual(difference(`${head}Could save${tail}`, `${head}Could not save${tail}`, 6), [
    'Could save z',
    'Could not save z',
  ]);
  assert.deepEqual(difference('same', 'same'), ['', '']);
});
