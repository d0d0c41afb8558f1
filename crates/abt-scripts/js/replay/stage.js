// One side of a row: the browser's tabs, its address, and its page at the size that it had.
import { connect } from '../player/frame.js';
import { make } from './make.js';
import { lastMomentOf, sceneAt } from './scenes.js';

/** @import { News } from '../player/view.js' */
/** @import { Replay, Row } from './files.js' */

/**
 * @param {HTMLElement} stage
 * @param {string} player
 * @param {(news: News) => void} onNews
 */
export function openStage(stage, player, onNews) {
  const part = (/** @type {string} */ name) => /** @type {HTMLElement} */ (stage.querySelector(name));
  const [tabs, address, room, notice] = ['.replay-tabs', '.replay-address', '.replay-room', '.replay-notice'].map(part);
  const frame = /** @type {HTMLIFrameElement} */ (part('iframe'));
  const fullSize = /** @type {HTMLInputElement} */ (document.getElementById('replay-full-size'));
  const line = connect(frame, player, (news) => {
    if ('isDrawn' in news) stage.ariaBusy = 'false';
    onNews(news);
  });
  let size = { width: 1, height: 1 };
  const fit = () => {
    const fitting = Math.min(1, room.clientWidth / size.width, room.clientHeight / size.height);
    const scale = fullSize.checked ? 1 : fitting;
    room.style.overflow = fullSize.checked ? 'auto' : '';
    const left = Math.max(0, room.clientWidth - size.width * scale) / 2;
    Object.assign(frame.style, {
      width: `${size.width}px`,
      height: `${size.height}px`,
      left: `${left}px`,
      scale: scale || 1,
    });
  };
  fullSize.addEventListener('change', fit);
  new ResizeObserver(fit).observe(room);

  /**
   * @param {Replay} replay
   * @param {Row} row
   * @param {'before' | 'after'} side
   * @param {string} [tab] Another than the one that was in front.
   */
  function show(replay, row, side, tab) {
    const { moments, assets } = replay;
    const [own, other] = side === 'before' ? [row.before, row.after] : [row.after, row.before];
    const sceneOf = (/** @type {number} */ at) =>
      moments[at] ? sceneAt(moments, at, moments[at].document, row.control) : null;
    const moment = own === null ? undefined : moments[own];
    const front = tab ?? moment?.tab ?? '';
    const shown = lastMomentOf(moments, own ?? -1, front);
    const scene = sceneOf(shown);
    const button = (/** @type {string} */ id, /** @type {number} */ index) => {
      const title = sceneOf(lastMomentOf(moments, own ?? -1, id))?.nodes.get(0)?.[4].title;
      const element = make(
        'button',
        { type: 'button', 'aria-pressed': String(id === front) },
        title || `Tab ${index + 1}`,
      );
      element.onclick = () => {
        show(replay, row, side, id);
        /** @type {HTMLElement} */ (tabs.children[index]).focus();
      };
      return element;
    };
    tabs.replaceChildren(...(moment?.tabs ?? []).map(button));
    part('.user').replaceChildren(...(row.user ? ['as ', make('b', {}, row.user)] : []));
    const state = scene?.nodes.get(0)?.[4];
    address.textContent = address.title = state?.address ?? '';
    const absence = !moment
      ? 'No page was open.'
      : shown < 0
        ? 'No row has looked at this tab yet.'
        : !moments[shown].document
          ? 'The browser had no page to show: one was loading, did not load, or hung.'
          : 'This page was not kept: it is too large, or the case too long.';
    const dialog = moment?.dialog != null && `The page asks: ${moment.dialog}`;
    notice.textContent = dialog || (scene ? '' : absence);
    frame.style.visibility = scene ? '' : 'hidden';
    stage.ariaBusy = String(!!scene);
    if (!scene) return;
    size = { width: state?.width || 1, height: state?.height || 1 };
    fit();
    const counterpart = other !== null && other !== own && moments[other].tab === front ? sceneOf(other) : null;
    const candidates = side === 'after' ? (row.problem?.candidates ?? []) : [];
    line.show({ scene, other: counterpart ?? undefined, assets, candidates });
  }
  return show;
}
