// A frame that draws a replayed document. It has no origin, reaches no network, and runs no script but the player.

/** @import { News, View } from './view.js' */

const NONCE = 'abt-player';
const POLICY = `default-src 'none'; script-src 'nonce-${NONCE}'; style-src 'unsafe-inline'; img-src data:; font-src data:; frame-src data:; form-action 'none'; base-uri 'none'`;

/**
 * @param {HTMLIFrameElement} frame
 * @param {string} player The source of the player.
 * @param {(news: News) => void} onNews
 */
export function connect(frame, player, onNews) {
  /** @type {View | null} */
  let waiting = null;
  let [isReady, doctype] = [false, /** @type {string | null} */ (null)];
  const send = () => {
    if (isReady && waiting) frame.contentWindow?.postMessage(waiting, '*');
    if (isReady) waiting = null;
  };
  /** @param {MessageEvent<News>} event */
  const hear = ({ source, data }) => {
    if (!source || source !== frame.contentWindow) return;
    isReady ||= 'isReady' in data;
    send();
    onNews(data);
  };
  addEventListener('message', hear);
  frame.setAttribute('sandbox', 'allow-scripts');
  return {
    /** @param {View} view */
    show(view) {
      const { isQuirky, isDark } = view.scene.nodes.get(0)?.[4] ?? {};
      frame.style.colorScheme = isDark ? 'dark' : 'light';
      waiting = view;
      // Only a new document can change its mode, and one from `srcdoc` is never quirky.
      if (doctype !== (doctype = isQuirky ? '' : '<!doctype html>')) {
        const page = `${doctype}<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script nonce="${NONCE}">${player}</script>`;
        const [parent, next] = [frame.parentNode, frame.nextSibling];
        isReady = false;
        // A frame that is in the document would add its new page to the browser's history.
        frame.remove();
        frame.src = `data:text/html;charset=utf-8,${encodeURIComponent(page)}`;
        parent?.insertBefore(frame, next);
      }
      send();
    },
    close: () => removeEventListener('message', hear),
  };
}
