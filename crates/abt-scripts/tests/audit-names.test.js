import assert from 'node:assert/strict';
import { test } from 'node:test';
import { elementOf } from '../js/audit/ids.js';
import { describe, finding, quoted } from '../js/audit/names.js';
import { show } from './audit-page.js';

for (const [html, name] of [
  ['<button> Save\n all </button>', 'button "Save all"'],
  ['<button>Ver\u00adsicherung</button>', 'button "Versicherung"'],
  ['<button aria-label=Close>x</button>', 'button "Close"'],
  ['<input aria-labelledby="a b" aria-label=No><b id=a>Home</b><b id=b>town</b>', 'field "Home town"'],
  ['<input id=c value=typed><label for=c>City <select><option>Rome</select></label>', 'field "City"'],
  ['<input type=submit value=Send>', 'button "Send"'],
  ['<input type=password value=secret name=pin>', 'field "pin"'],
  ['<a href=/><img alt=Home></a>', 'link "Home"'],
  ['<img src="/files/logo.png?v=3">', 'image "logo.png"'],
  ['<img src="data:image/png;base64,AAAA">', 'image'],
  ['<button id=go></button>', 'button #go'],
  [`<div id=menu>${'word '.repeat(10)}</div>`, 'div#menu'],
  ['<div class="card wide"></div>', 'div.card'],
]) {
  test(`${html} is named ${name}`, () => assert.equal(describe(show(html)), name));
}

test('a long name is cut between characters, and not inside an emoji', () => {
  assert.equal(quoted('😀'.repeat(40)), `"${'😀'.repeat(40)}"`);
  assert.equal(quoted('😀'.repeat(41)), `"${'😀'.repeat(40)}…"`);
});

test('a finding marks its element, but not the whole page', () => {
  const button = show('<button>Save</button>');
  const { marks } = finding('rule', button, 'Message.');
  assert.equal(marks.length, 1);
  assert.ok(elementOf(marks[0]) === button);
  assert.deepEqual(finding('rule', button.ownerDocument.documentElement, 'Message.'), {
    rule: 'rule',
    element: 'page',
    message: 'Message.',
    marks: [],
  });
});
