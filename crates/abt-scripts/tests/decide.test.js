import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as bounds from '../js/agent/bounds.js';
import { decide } from '../js/agent/decide.js';

const TIMEOUT = 10_000;
const WAITS = ['action', 'check', 'negative', 'rest', 'leave', 'end'];

const fact = (kind, more) => ({ id: kind, kind, what: kind, key: kind, action: 1, age: 0, ...more });
const timer = (delay, more) => fact('timer', { id: `timer ${delay}`, delay, chain: delay, dueIn: delay, ...more });
const save = (more) => fact('request', { saves: true, ...more });
const guard = (more) => ({ action: 1, negative: true, left: TIMEOUT, ...more });

function situation(wait, more) {
  return { wait, timeout: TIMEOUT, lastAction: 1, guards: [], givenUp: new Set(), page: '/', ...more };
}

const next = (facts, wait, more) => decide(facts, situation(wait, more)).next;
const atEnd = (facts, more) => decide(facts, situation('end', { guards: [guard(more)] }));

/** The same facts and guards, so much later on a made-up clock, with nothing having ended. */
function later(facts, now, ms) {
  const add = (value, by) => (value === undefined ? undefined : value + by);
  const aged = (each) => ({
    ...each,
    age: each.age + ms,
    dueIn: add(each.dueIn, -ms),
    loopAge: add(each.loopAge, ms),
    quiet: add(each.quiet, ms),
  });
  return [facts.map(aged), { ...now, guards: now.guards.map((each) => ({ ...each, left: each.left - ms })) }];
}

/** How long the facts hold a step, and under which keys they are then remembered. */
function hold(facts, now) {
  for (let ms = 0; ms <= 3 * TIMEOUT; ms += 50) {
    const { next, holds } = decide(...later(facts, now, ms));
    if (next !== 'wait')
      return { ms, next, keys: holds.filter(({ left, key }) => left <= 0 && key).map(({ key }) => key) };
  }
  return { ms: Infinity };
}

test('no step goes on while a reply is awaited', () => {
  for (const wait of WAITS) assert.equal(next([save()], wait), 'wait', wait);
});

test('a save that is never answered fails a check, and a read is given up', () => {
  assert.deepEqual(hold([save()], situation('check')), { ms: TIMEOUT, next: 'fail', keys: [] });
  assert.equal(hold([save()], situation('action')).next, 'go');
  assert.deepEqual(hold([fact('request')], situation('check')), { ms: TIMEOUT, next: 'go', keys: ['request\nreply'] });
});

test('to give up a short wait does not shorten a longer one', () => {
  const tracker = [fact('request', { foreign: true })];
  const { ms, keys } = hold(tracker, situation('action'));
  assert.equal(ms, bounds.OPEN_ENDED);
  assert.equal(hold(tracker, situation('check', { givenUp: new Set(keys) })).ms, TIMEOUT);
});

test('a long timer holds no step, and is run early for a check that stands', () => {
  for (const wait of WAITS) assert.equal(next([timer(3000)], wait), 'go', wait);
  assert.equal(atEnd([timer(3000), timer(2000)]).reason.fact.delay, 2000);
  assert.equal(atEnd([timer(3000)]).next, 'runEarly');
  assert.equal(atEnd([timer(TIMEOUT + 1)]).next, 'go');
});

test('a deadline is not run before the answer that would cancel it', () => {
  for (const awaited of [save(), fact('message'), fact('task')])
    assert.equal(atEnd([timer(3000), awaited]).next, 'wait');
});

test('typing is waited for by all but a negative check', () => {
  const debounce = [timer(500, { debounces: true })];
  assert.deepEqual(
    WAITS.filter((wait) => next(debounce, wait) === 'go'),
    ['negative'],
  );
});

test('only a negative check stands against an earlier action, and not against its loops or the load', () => {
  assert.equal(atEnd([timer(3000)], { action: 2 }).next, 'runEarly');
  assert.equal(atEnd([timer(3000)], { action: 2, negative: false }).next, 'go');
  assert.equal(atEnd([timer(3000, { loopAge: 0 })], { action: 2 }).next, 'go');
  assert.equal(atEnd([timer(3000, { action: 0 })]).next, 'go');
});

test('a socket is listened to for longer once it has answered before', () => {
  const end = situation('end', { guards: [guard()] });
  assert.equal(hold([fact('message')], situation('check')).ms, bounds.OPEN_ENDED);
  assert.equal(hold([fact('message')], end).ms, bounds.SILENT);
  assert.equal(hold([fact('message', { responsive: true })], end).ms, TIMEOUT);
  assert.deepEqual(hold([fact('message', { quiet: 0 })], end), { ms: bounds.SILENT, next: 'go', keys: [] });
});

test('once the load has its answer, the channel is not listened to', () => {
  const end = situation('end', { guards: [guard({ action: 0 })] });
  assert.equal(hold([fact('message', { action: 0 })], end).ms, bounds.SILENT);
  assert.equal(hold([fact('message', { action: 0, quiet: 0 })], end).ms, 0);
});

test('news after a reply that changed the page is awaited only briefly, and not on a channel that has another use', () => {
  const end = situation('end', { guards: [guard()] });
  assert.equal(hold([fact('push')], end).ms, bounds.SILENT);
  assert.equal(hold([fact('push', { shown: true })], end).ms, bounds.FOLLOW_UP);
  assert.equal(hold([fact('push', { shown: true, idle: true })], end).ms, 0);
});

test('whatever the facts, a wait ends, and what ran to its bound is not waited out again', () => {
  let seed = 12;
  const random = (below) => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) / 2 ** 32) * below;
  const one = (choices) => choices[Math.floor(random(choices.length))];
  const maybe = (value) => one([undefined, value]);
  const kinds = ['load', 'resource', 'request', 'stream', 'message', 'push', 'task', 'timer', 'animation', 'grace'];
  let stalls = 0;
  for (let round = 0; round < 3000; round++) {
    const [kind, delay, loopAge] = [one(kinds), one([0, 16, 100, 900, 4000, 60_000]), maybe(0)];
    const flags = ['foreign', 'saves', 'adopted', 'joins', 'responsive', 'shown', 'fixed', 'debounces'].map((flag) => [
      flag,
      maybe(true),
    ]);
    const poll = loopAge === 0 ? maybe({ what: 'poll', key: 'poll' }) : undefined;
    const timing = kind === 'timer' ? { delay, chain: delay, dueIn: delay } : {};
    const facts = [
      fact(kind, { ...Object.fromEntries(flags), ...timing, action: one([0, 1]), loopAge, poll, quiet: maybe(0) }),
    ];
    const now = situation(one(WAITS), {
      lastAction: facts[0].action,
      guards: one([[], [guard({ action: facts[0].action })]]),
    });
    const first = hold(facts, now);
    assert.ok(first.ms <= TIMEOUT + 1000, JSON.stringify([facts, now]));
    if (!first.keys.length || !first.ms) continue;
    stalls++;
    assert.ok(hold(facts, { ...now, givenUp: new Set(first.keys) }).ms <= bounds.AGAIN, JSON.stringify([facts, now]));
  }
  assert.ok(stalls > 300);
});
