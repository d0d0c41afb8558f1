// Runs axe-core.
import { idOf } from './ids.js';
import { describe } from './names.js';
import { hasTimers } from './state.js';

/** @import { Api } from './messages.js' */
/** @import { AnyElement } from './tree.js' */

/**
 * @typedef {object} Axe
 * @property {(context: object, options: object) => Promise<object>} runPartial
 * @property {(parts: object[], options: object) => Promise<{ violations: AxeRule[], incomplete: AxeRule[] }>} finishRun
 * @property {{ shadowSelect: (selector: unknown) => AnyElement | null }} utils
 */
/** @typedef {{ target: unknown[], any: AxeCheck[], all: AxeCheck[], none: AxeCheck[] }} AxeNode */
/** @typedef {{ message: string }} AxeCheck */
/** @typedef {{ id: string, help: string, nodes: AxeNode[] }} AxeRule */

/** @type {Api['runAxe']} */
export async function runAxe({ load, tags, isFocusable }) {
  // axe-core runs in this document alone: its own way into frames, by messages, skips a frame that is slow to answer.
  const originalAxe = Reflect.get(window, 'axe');
  try {
    load(hasTimers() ? setTimeout.bind(window) : (/** @type {() => void} */ next) => void Promise.resolve().then(next));
    const axe = /** @type {Axe} */ (Reflect.get(window, 'axe'));
    const options = { runOnly: tags, iframes: false, resultTypes: ['violations', 'incomplete'], preload: false };
    const size = { width: innerWidth, height: innerHeight };
    const context = window === window.top ? document : { exclude: [], initiator: false, focusable: isFocusable, size };
    const { violations, incomplete } = await axe.finishRun([await axe.runPartial(context, options)], options);
    const findings = violations.flatMap((rule) =>
      rule.nodes.map((node) => {
        const element = axe.utils.shadowSelect(node.target[0]);
        const reasons = [...node.all, ...node.none, ...(node.any.length === 1 ? node.any : [])].map(
          (check) => check.message,
        );
        const message = [rule.help, ...reasons].map((sentence) => sentence.replace(/\.?$/, '.')).join(' ');
        const marks = element && element.localName !== 'html' ? [idOf(element)] : [];
        return { rule: rule.id, element: element ? describe(element) : node.target.join(' '), message, marks };
      }),
    );
    const undecided = incomplete.filter((rule) => rule.id !== 'frame-tested');
    return { findings, incomplete: undecided.map((rule) => `${rule.id} (${rule.nodes.length})`) };
  } finally {
    if (originalAxe) Reflect.set(window, 'axe', originalAxe);
    else Reflect.deleteProperty(window, 'axe');
  }
}
