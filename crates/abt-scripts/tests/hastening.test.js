import assert from 'node:assert/strict';
import { test } from 'node:test';
import { timeToSpare } from '../js/agent/hastening.js';

const fact = (kind, more) => ({ id: kind, kind, what: kind, key: kind, action: 1, age: 0, ...more });
const slide = fact('animation', { dueIn: 300 });
const spare = (...others) => timeToSpare([slide, ...others], [{ fact: slide, left: 2000 }]);

test('time passes at once until the last thing that holds the step is due', () => {
  const debounce = fact('timer', { dueIn: 500 });
  const holds = [slide, debounce].map((each) => ({ fact: each, left: 1000 }));
  assert.equal(timeToSpare([slide, debounce], holds), 500);
  assert.equal(spare(debounce, fact('grace')), 300);
});

test('nothing that takes real time is overtaken', () => {
  for (const kind of ['navigation', 'load', 'resource', 'request', 'stream', 'message', 'push', 'task', 'clock']) {
    assert.equal(spare(fact(kind)), 0, kind);
  }
  assert.equal(spare(fact('timer', { dueIn: 16, fixed: true })), 0);
  assert.equal(spare(fact('message', { action: 0, joins: true })), 0);
});

test('a channel from which nothing is expected is not in the way', () => {
  assert.equal(
    spare(fact('push', { idle: true }), fact('message', { age: 5000 }), fact('message', { action: 0 })),
    300,
  );
});
