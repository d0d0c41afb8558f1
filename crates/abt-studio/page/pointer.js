// The foot of the page: picking a control in the application, and outlining the matches of a name.

import { h } from './dom.js';
import { send } from './line.js';
import { button, cells, count, field, icon } from './parts.js';
import { ask, change, copy, own, shown } from './state.js';

/** @import { Offer, Picked } from './messages.js' */

let isSeeking = false;

/** Outlines the matches of a name. Of what is typed meanwhile, only the last is asked for. @param {string} name */
export async function seek(name) {
  change({ sought: name });
  if (isSeeking) return;
  isSeeking = true;
  for (let asked; asked !== own.sought;) {
    asked = own.sought;
    const reply = await send({ do: 'outline', name: asked }).catch(() => null);
    const found = reply?.matches == null ? '' : count(reply.matches, 'match').replace('matchs', 'matches');
    change({ matches: reply?.problem?.message ?? found });
  }
  isSeeking = false;
}

export function pointer() {
  const { is_free, is_picking, pointed, picked } = shown.pointer;
  const status = is_picking ? (pointed ?? 'Point at a control in the application, and click it.') : own.matches;
  const isBusy = shown.run?.phase === 'running' || shown.run?.phase === 'trying';
  return h(
    'footer.stack',
    { key: 'pointer' },
    picked && picked.id !== own.dismissed && offers(picked),
    h(
      'div.bar.fields',
      { key: 'tools' },
      button('Pick', () => ask({ do: 'pick', on: !is_picking }), {
        icon: 'pick',
        keys: 'F7',
        pressed: is_picking,
        off: isBusy,
      }),
      field(
        'Outline a name',
        {
          id: 'sought',
          value: own.sought,
          placeholder: is_free ? 'Save, or Remove in row anna' : 'Once the application is open',
          disabled: !is_free,
        },
        seek,
      ),
    ),
    h('p.one-line', { id: 'pointed', role: 'status', class: is_picking && pointed ? 'strong' : 'quiet' }, status),
  );
}

/**
 * @param {Offer} offer
 * @param {(offer: Offer) => unknown} take
 */
export function offer(offer, take) {
  const props = { type: 'button', onclick: () => take(offer) };
  const why = offer.why && h('span.quiet', {}, offer.why);
  return h('li', { key: offer.id }, h('button.offer', props, icon('plus'), cells(offer.cells), why));
}

/** @param {Offer} offer */
export const accept = ({ id }) => ask({ do: 'accept', offer: id });

/** @param {Picked} picked */
function offers({ id, name, kind, actions, checks }) {
  const canTry = own.tab === 'case' && (shown.run?.phase === 'stopped' || shown.run?.phase === 'at_end');
  const toTry = (/** @type {Offer} */ { cells }) => change({ trial: cells, dismissed: id }, '#trial-0');
  const add = async (/** @type {Offer} */ one) =>
    (await accept(one)) && change({ tab: 'recording', dismissed: id }, 'main');
  return h(
    'div.picked.stack',
    { key: 'picked' },
    h(
      'div.bar',
      {},
      h('p.grow', {}, h('span.quiet', {}, `${kind} `), h('strong', { id: 'picked' }, name)),
      button('Copy the name', () => copy({ do: 'copy_cells', rows: [[name]] }, 'The name is copied.'), {
        icon: 'copy',
        kind: 'plain',
        bare: true,
      }),
      button('Close', () => change({ dismissed: id }, '#sought'), { icon: 'cross', kind: 'plain', bare: true }),
    ),
    h(
      'ul.offers',
      {},
      canTry ? [...actions, ...checks].map((one) => offer(one, toTry)) : checks.map((one) => offer(one, add)),
    ),
  );
}
