// Opening and closing what hangs from a field: a menu of options, or a calendar.
import { blocksIn, closest, elementsIn, focusedElement, isWithin, parentOf } from '../../dom/tree.js';
import { sample } from '../changes.js';
import { isOnTop, openPopUps } from '../front.js';
import { isTypable } from '../kinds.js';
import { distance, floats, hasMiddleIn, rectOf } from '../looks.js';
import { elementAt, reach } from '../reach.js';
import { DIALOGS, PRESSABLE } from '../roles.js';
import { faceOf } from '../surfaces.js';
import { textNodesIn } from '../text.js';
import { allElements, boxOf, isShown } from '../visible.js';
import { tagsOn } from './choices.js';
import { holderOfOptions } from './options.js';
import { Stop, click, press, waitFor } from './procedure.js';

/** @import { Procedure } from './procedure.js' */

/** In pixels, between a field and its pop-up. */
const WIDEST_GAP = 30;
/** A pop-up that is going by itself has gone by then. */
const CLOSING = 350;
/** On a busy machine, one that says it is closed may be drawn for this long. */
const FADING = 1500;

/**
 * A point of the face at which a click removes no tag and clears nothing.
 * @param {Element} face
 */
function freePointOf(face) {
  if (reach(face).is === 'blocked') return null;
  const [box, tags] = [rectOf(face), tagsOn(face)];
  const isTaken = (/** @type {Element} */ up) =>
    tags.some(({ tag }) => tag === up) ||
    (up.matches(PRESSABLE) && rectOf(up).width < box.width / 2) ||
    up.matches('[class*=clear i]:not([class*=clearfix], [class*=clearable], [class*=allow])');
  const offsets = [0.5, 0.85].flatMap((y) =>
    [0.5, 0.65, 0.3, 0.8, 0.97, 0.02].map((x) => ({ x: Math.floor(box.width * x), y: Math.floor(box.height * y) })),
  );
  return (
    offsets.find(
      ({ x, y }) =>
        closest(elementAt({ x: box.left + x, y: box.top + y }), (up) => up === face || isTaken(up)) === face,
    ) ?? null
  );
}

export class PopUp {
  /** @param {Element} control */
  constructor(control) {
    sample();
    this.control = control;
    this.face = faceOf(control);
    this.wasOpened = false;
    this.closedHeight = rectOf(this.face).height;
    const holder = holderOfOptions(control);
    const hasFocus = isWithin(focusedElement(), this.face);
    const isOwn = (/** @type {Element} */ popUp) =>
      !isWithin(this.face, popUp) &&
      (isWithin(popUp, this.face) ||
        isWithin(holder, popUp) ||
        (hasFocus && distance(rectOf(popUp), rectOf(this.face)) < WIDEST_GAP));
    const open = [
      ...openPopUps().filter(isOwn),
      ...(holder && isShown(holder) && !isWithin(this.face, holder) ? [holder] : []),
    ];
    /** What shows while it is closed. */
    this.before = new Set(
      allElements().filter((element) => isShown(element) && !open.some((popUp) => isWithin(element, popUp))),
    );
  }

  /** The outermost elements of what shows now and did not before: those at the field, or else any that float. */
  roots() {
    const added = new Set(allElements().filter((element) => !this.before.has(element) && isShown(element)));
    const [box, holder] = [rectOf(this.face), holderOfOptions(this.control)];
    const isOutermost = (/** @type {Element} */ element) =>
      !added.has(/** @type {Element} */ (closest(parentOf(element), isShown)));
    const isOffFace = (/** @type {Text} */ node) => !this.isOnFace(node);
    const isTip = (/** @type {Element} */ root) =>
      !!root.closest('[role=tooltip]') || root.matches('[role=status], [role=alert]');
    const roots = [...added].filter(
      (element) =>
        isOutermost(element) &&
        !isTip(element) &&
        !isWithin(this.face, element) &&
        (textNodesIn(element).some(isOffFace) || this.searchIn([element])),
    );
    const named = roots.filter((root) => holder && (isWithin(holder, root) || isWithin(root, holder)));
    const near = roots.filter((root) => isWithin(root, this.face) || distance(rectOf(root), box) < WIDEST_GAP);
    const floating = roots.filter(
      (root) =>
        [root, ...blocksIn(root)].some(floats) &&
        (boxOf(root).position === 'fixed' || parentOf(root) === document.body || root.matches(DIALOGS)),
    );
    const menus = roots.filter((root) =>
      [root, ...elementsIn(root)].some((part) => part.matches('[role=menu], [role=listbox]')),
    );
    return [named, near, menus, floating].find((found) => found.length) ?? [];
  }

  /**
   * A menu may be inside the field's element, and make it grow.
   * @param {Element | Text} node
   */
  isOnFace(node) {
    const { x, y, width } = rectOf(this.face);
    return (
      isWithin(node instanceof Element ? node : parentOf(node), this.face) &&
      hasMiddleIn(rectOf(node), new DOMRect(x, y, width, this.closedHeight))
    );
  }

  isOpen() {
    return this.roots().length > 0;
  }

  /** @param {Element[]} roots */
  searchIn(roots) {
    const isSearch = (/** @type {Element} */ part) =>
      isTypable(part) &&
      !part.matches('[readonly], :disabled, textarea') &&
      (isShown(part) || part === focusedElement());
    return roots.flatMap((root) => [root, ...elementsIn(root)]).find(isSearch) ?? null;
  }

  /** The field that narrows the options as one types, if there is one. */
  searchField() {
    return this.searchIn(this.roots()) ?? this.searchIn([this.control, this.face]);
  }

  /**
   * @param {() => unknown} isReady
   * @returns {Procedure<boolean>}
   */
  async *open(isReady = () => this.isOpen()) {
    if (isReady()) return true;
    this.wasOpened = true;
    const way = reach(this.face);
    if (way.is === 'blocked') throw new Stop(way);
    yield* click(() => this.face, { offset: freePointOf });
    // A list that has only what is searched for shows nothing yet.
    const search = this.searchIn([this.control, this.face]);
    if (yield* waitFor(isReady, search && search === focusedElement() ? 150 : undefined)) return true;
    const gone = [...this.before].filter(
      (element) =>
        isWithin(element, this.face) && !isShown(element) && !hasMiddleIn(rectOf(element), rectOf(this.face)),
    );
    const isBeside = (/** @type {Element} */ list) =>
      list.matches('[role=listbox]:not([aria-label], [aria-labelledby])') &&
      !isWithin(list, this.face) &&
      distance(rectOf(list), rectOf(this.face)) < WIDEST_GAP;
    const [open] =
      this.control.matches('[role=combobox]') && !holderOfOptions(this.control)
        ? [...this.before].filter(isBeside)
        : [];
    for (const part of open ? [open, ...elementsIn(open)] : []) this.before.delete(part);
    if (open || search || !gone.length) return !!isReady();
    // It was open, and the click has closed it.
    gone.forEach((element) => this.before.delete(element));
    yield* click(() => this.face, { offset: freePointOf });
    return !!(yield* waitFor(isReady));
  }

  /**
   * Escape would also close a dialog around it, so there it is the last resort.
   * @param {boolean} mayCloseItself
   * @returns {Procedure<void>}
   */
  async *close(mayCloseItself) {
    const { control, face } = this;
    const saysClosed = () => [control, face].some((part) => part.matches('[aria-expanded=false]'));
    const isClosed = () =>
      !face.isConnected ||
      !this.roots().some((root) => isWithin(root, face) || root.matches(':not(dialog, [aria-modal=true])'));
    /** @type {(ms: number) => Procedure<boolean>} */
    const closesWithin = async function* (ms) {
      if (!(yield* waitFor(() => isClosed() || saysClosed(), ms))) return false;
      // While it is still drawn, the next row would take it for one that is to stay open.
      if (!isClosed()) yield* waitFor(isClosed, FADING);
      return true;
    };
    if (!this.wasOpened || (yield* closesWithin(mayCloseItself ? CLOSING : 0))) return;
    const inDialog = closest(
      face,
      (up) =>
        up.matches(DIALOGS) ||
        boxOf(up).position === 'fixed' ||
        (floats(up) && getComputedStyle(up).boxShadow !== 'none'),
    );
    for (const way of inDialog ? ['blur', 'click', 'escape'] : ['escape', 'click', 'blur']) {
      if (way === 'escape') yield* press('Escape');
      else if (way === 'blur') /** @type {HTMLElement | null} */ (focusedElement())?.blur();
      else if (isOnTop(face)) yield* click(() => face, { offset: freePointOf });
      else continue;
      if (yield* closesWithin(CLOSING)) return;
    }
  }
}
