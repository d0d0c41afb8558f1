import assert from 'node:assert/strict';
import { test } from 'node:test';

import { monthIn } from '../js/agent/widgets/months.js';
import { show } from './audit-page.js';

test("a calendar's heading names its month in many languages and forms", () => {
  show('');
  for (const heading of ['March 1990', 'Mar 1990', 'März 1990', 'marzo de 1990', '1990年3月', '03/1990', '1990-03']) {
    assert.equal(monthIn(heading), 1990 * 12 + 2, heading);
  }
  for (const heading of ['March', '1990', 'Su Mo Tu We Th Fr Sa', '1990 - 1999'])
    assert.equal(monthIn(heading), null, heading);
});
