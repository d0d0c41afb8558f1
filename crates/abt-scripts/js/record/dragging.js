// Drags, by the browser's own drag and drop or by a script that follows the mouse.
import { agent } from './agent.js';
import { nameOfArea } from './naming.js';
import { rowOf } from './rows.js';

/** @import { Naming } from './messages.js' */

const { isWithin, rectOf } = agent;

export class Drag {
  /**
   * Notes where everything lies. Lists make room for what is dragged, which then is all that lies under the mouse.
   * @param {Element} source
   * @param {Naming | null} naming
   */
  constructor(source, naming) {
    agent.forgetLayout();
    this.source = source;
    this.naming = naming;
    this.scrolled = { x: scrollX, y: scrollY };
    this.places = agent
      .allElements()
      .filter(agent.isShown)
      .map((element) => ({ element, rect: rectOf(element) }));
  }

  /** Some lists take no drop, and just leave the item where the drag has led it. */
  hasMoved() {
    const [before, now] = [this.places.find(({ element }) => element === this.source)?.rect, rectOf(this.source)];
    return (
      !before ||
      Math.hypot(now.x + scrollX - this.scrolled.x - before.x, now.y + scrollY - this.scrolled.y - before.y) > 5
    );
  }

  /**
   * Null for a drop where it came from, or on what has no name.
   * @param {MouseEvent} release
   */
  rowFor(release) {
    agent.forgetLayout();
    const point = new DOMRect(release.clientX + scrollX - this.scrolled.x, release.clientY + scrollY - this.scrolled.y);
    const under = this.places.filter(({ element, rect }) => element.isConnected && agent.hasMiddleIn(point, rect));
    const hit = agent.elementAt({ x: release.clientX, y: release.clientY });
    const isNew =
      hit &&
      !this.places.some(({ element }) => element === hit) &&
      agent.textOf(hit)[0] !== agent.textOf(this.source)[0];
    const stillHit = under.find(({ element }) => element === hit && !isWithin(this.source, element))?.element;
    const target = stillHit ?? (isNew && !agent.closest(hit, agent.floats) ? hit : under.at(-1)?.element);
    if (!target || !this.naming || isWithin(target, this.source) || target.matches('html, body')) return null;
    const naming = nameOfArea(target, 'click', (part) => !isWithin(part, this.source));
    return naming && rowOf('drag', this.naming, naming);
  }
}
