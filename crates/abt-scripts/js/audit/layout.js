// The page's side of the layout check: where its text is, and the faults that need no screenshot.
import { parentOf } from '../dom/tree.js';
import { rgba } from './colours.js';
import { elementOf, idOf } from './ids.js';
import { describeText, finding, quoted } from './names.js';
import { hasArea, inflate, intersection, isInside, union } from './rects.js';
import { screenful, screenshotRect } from './screenfuls.js';
import { addCleanup, adoptStyleSheet, animated, delay, freezeAnimations, openModal } from './state.js';
import {
  allElements,
  childrenAcrossFrames,
  closestAcrossFrames,
  documents,
  inclusiveAncestors,
  isWithinAcrossFrames,
  queryAll,
  roots,
  styleOf,
} from './tree.js';
import { canBeSeen, clipsOf, isRendered, isVisible, rectOf, toViewport, viewportRect } from './visibility.js';

/** @import { Api, Rect, TextFill } from './messages.js' */
/** @import { AnyElement } from './tree.js' */

/** @typedef {{ range: Range, element: AnyElement, name: string }} Run */

const OVERLAYS = 'dialog, :popover-open, [role=dialog], [role=menu], [role=listbox], [role=tooltip]';
const SIDES = /** @type {const} */ (['Top', 'Right', 'Bottom', 'Left']);

/** @type {Map<Node, Run>} */
const runs = new Map();
/** @type {((rules: string) => void) | undefined} */
let setRules;

/** Each piece of text that is meant to be read and is not animated. */
function textRuns() {
  return allElements(openModal() ?? undefined).flatMap((element) => {
    const texts = /** @type {Text[]} */ (
      childrenAcrossFrames(element).filter((child) => child.nodeType === Node.TEXT_NODE)
    );
    const words = texts.filter((text) => /[\p{L}\p{N}]/u.test(text.data));
    if (!words.length || element.closest('textarea, select, svg, marquee') || !isRendered(element)) return [];
    if (element.localName === 'details' && !element.hasAttribute('open')) return [];
    if (inclusiveAncestors(element).some((each) => animated.has(each))) return [];
    return words.map((text) => {
      const run = runs.get(text) ?? { range: element.ownerDocument.createRange(), element, name: '' };
      run.range.setStart(text, text.data.search(/\S/));
      run.range.setEnd(text, text.data.trimEnd().length);
      run.name = describeText(text.data);
      runs.set(text, run);
      return run;
    });
  });
}

/** @param {Run} run */
function linesOf({ range, element }) {
  return [...range.getClientRects()].filter(hasArea).map((rect) => toViewport(rect, element));
}

/** @type {Api['paintText']} */
export function paintText({ colour }) {
  const noTransitions =
    'transition: none !important; caret-color: transparent !important; outline-color: transparent !important';
  if (!setRules) {
    setRules = adoptStyleSheet();
    addCleanup(() => paintText({ colour: null }));
  }
  const everywhere = '*, ::before, ::after, ::first-letter, ::first-line';
  const plain =
    'text-shadow: none !important; text-decoration-color: transparent !important; -webkit-text-stroke: 0 !important';
  const paint = colour ? `-webkit-text-fill-color: ${colour} !important; ${plain}` : '';
  setRules(`${everywhere} { ${noTransitions}; ${paint} }`);
  if (colour) return;
  // The colours are back before the transitions are, so that none starts.
  documents().forEach((each) => each.documentElement.getBoundingClientRect());
  setRules('');
}

/** @type {Api['textInViewport']} */
export function textInViewport({ isScrolled }) {
  const [view, { scrollContainer, geometry }] = [screenshotRect(), screenful];
  const texts = textRuns().flatMap((run) => {
    let lines = linesOf(run).filter((line) => hasArea(intersection(line, view)));
    if (!lines.length || (scrollContainer && !isWithinAcrossFrames(run.element, scrollContainer))) return [];
    // Where scrolling cuts a line off, it meets an edge without any fault.
    for (const rect of [view, ...clipsOf(run.element).map((clip) => clip.rect)]) {
      lines = lines
        .map((line) => (isInside(line, inflate(rect, 0.5)) ? line : intersection(line, inflate(rect, -2))))
        .filter(hasArea);
    }
    const ancestors = inclusiveAncestors(run.element);
    const scrolledWith = scrollContainer ? ancestors.slice(0, ancestors.indexOf(scrollContainer)) : ancestors;
    const isFloating = isScrolled && scrolledWith.some((each) => styleOf(each).position === 'fixed' || isStuck(each));
    return lines.length && !isFloating
      ? [{ id: idOf(run.range), name: run.name, lines, fill: textFillOf(run.element) }]
      : [];
  });
  const overlays = (geometry?.overlays ?? []).map((rect) => inflate(rect, 3));
  return {
    texts,
    decoration: [...overlays, ...allElements().flatMap(decorationOf)].filter((rect) =>
      hasArea(intersection(rect, view)),
    ),
  };
}

/**
 * A sticky element that has reached its inset, so that the page scrolls under it.
 * @param {AnyElement} element
 */
function isStuck(element) {
  const { position, top } = styleOf(element);
  const origin = screenful.scrollContainer
    ? rectOf(screenful.scrollContainer).top + screenful.scrollContainer.clientTop
    : 0;
  return position === 'sticky' && (top === 'auto' || rectOf(element).top <= origin + parseFloat(top) + 1);
}

/** @type {Map<Node, { rect: Rect, moves: boolean }>} The union of the rectangles that an element has had in this screenful. */
const sweptRects = new Map();
const movement = new MutationObserver((records) => {
  for (const target of new Set(records.map((record) => record.target))) {
    const now = rectOf(/** @type {AnyElement} */ (target));
    const { rect, moves } = sweptRects.get(target) ?? { rect: now, moves: false };
    const whole = union(rect, now);
    sweptRects.set(target, { rect: whole, moves: moves || !isInside(whole, inflate(now, 0.1)) });
  }
});

/** Notes what scripts move from now on. */
function watchMovement() {
  sweptRects.clear();
  for (const root of roots()) movement.observe(root, { subtree: true, attributeFilter: ['style'] });
  addCleanup(() => movement.disconnect());
}

/**
 * The colour of an element's text. Null where it may be faint on purpose, or effects change its contrast.
 * @param {AnyElement} element
 * @returns {TextFill | null}
 */
function textFillOf(element) {
  const style = styleOf(element);
  const ancestors = inclusiveAncestors(element).map(styleOf);
  const [red, green, blue, alpha] = rgba(style.webkitTextFillColor || style.color);
  const label = /** @type {HTMLLabelElement | null} */ (element.closest('label'));
  const isDisabled =
    closestAcrossFrames(element, ':disabled, [aria-disabled=true], [inert], .disabled') ||
    label?.control?.matches(':disabled');
  const hasEffects =
    style.textShadow !== 'none' ||
    parseFloat(style.webkitTextStrokeWidth) > 0 ||
    ancestors.some((each) => each.filter !== 'none' || each.mixBlendMode !== 'normal');
  if (isDisabled || hasEffects || !alpha) return null;
  return {
    colour: [red, green, blue],
    opacity: ancestors.reduce((opacity, each) => opacity * Number(each.opacity), alpha / 255),
  };
}

/**
 * Highlights and underlines hug their text by design, and what moves may be anywhere.
 * @param {AnyElement} element
 * @returns {Rect[]}
 */
function decorationOf(element) {
  if (animated.has(element) || element.matches('progress, [role=progressbar], marquee'))
    return [inflate(rectOf(element), 3)];
  const style = styleOf(element);
  const borders = SIDES.filter((side) => parseFloat(style[`border${side}Width`]) > 0);
  const thickness = parseFloat(style.borderBottomWidth);
  if (style.display !== 'inline') {
    const isUnderlined = borders.join() === 'Bottom' && element.scrollHeight <= element.clientHeight + 4;
    const rect = isUnderlined && rectOf(element);
    return rect ? [inflate({ ...rect, top: rect.bottom - thickness }, 2)] : [];
  }
  if (element.matches('img, svg, canvas, video, iframe')) return [];
  const lines = () => [...element.getClientRects()].map((rect) => toViewport(rect, element));
  if (style.backgroundImage !== 'none' || style.boxShadow !== 'none') return lines().map((line) => inflate(line, 4));
  if (!borders.length && !rgba(style.backgroundColor)[3]) return [];
  return lines()
    .flatMap((line) => [
      { ...line, bottom: line.top },
      { ...line, top: line.bottom - thickness },
      { ...line, right: line.left },
      { ...line, left: line.right },
    ])
    .map((side) => inflate(side, 2));
}

/** @type {Api['areIntended']} */
export function areIntended({ collisions }) {
  return collisions.map(({ id, x, y }) => {
    const text = elementOf(id);
    const point = { left: x, top: y, right: x, bottom: y };
    if ([...sweptRects.values()].some(({ rect, moves }) => moves && isInside(point, inflate(rect, 3)))) return true;
    const points = [
      [x - 3, y],
      [x + 3, y],
      [x, y - 3],
      [x, y + 3],
    ];
    const stacks = points.map(([x, y]) => /** @type {AnyElement[]} */ (document.elementsFromPoint(x, y)));
    /** @param {AnyElement} each */
    const isOverlay = (each) => {
      const { position, boxShadow } = styleOf(each);
      const isFloating = /fixed|sticky/.test(position) || (position === 'absolute' && boxShadow !== 'none');
      return (isFloating || each.matches(OVERLAYS)) && !isWithinAcrossFrames(text, each);
    };
    /** @param {AnyElement} each */
    const isPicture = (each) =>
      each.matches('img, video, canvas, svg') || styleOf(each).backgroundImage.includes('url(');
    const covered = stacks.some((stack) => inclusiveAncestors(stack[0] ?? null).some(isOverlay));
    return covered || stacks[0].some((each) => isPicture(each) && stacks.every((stack) => stack.includes(each)));
  });
}

/** @type {Api['clippedText']} */
export function clippedText() {
  return textRuns().flatMap((run) => {
    const lines = linesOf(run);
    if (!lines.some((line) => canBeSeen(line, run.element)) || isCutOnPurpose(run.element)) return [];
    let [freeX, freeY] = [false, false];
    const clips = [...clipsOf(run.element), ...viewportClip()];
    const isCut = clips.some(({ rect, scrollsX, scrollsY }) => {
      [freeX, freeY] = [freeX || scrollsX, freeY || scrollsY];
      return lines.some((line) => {
        // A line's box is taller than its letters.
        const slack = (line.bottom - line.top) * 0.3;
        return (
          (!freeX && (line.left < rect.left - 3 || line.right > rect.right + 3)) ||
          (!freeY && (line.top < rect.top - slack || line.bottom > rect.bottom + slack))
        );
      });
    });
    const message = 'A part of it is cut off, with no way to scroll there.';
    return isCut ? [{ rule: 'clipped text', element: run.name, message, marks: [idOf(run.range)] }] : [];
  });
}

/** @type {Api['overflowingText']} */
export function overflowingText() {
  /** @param {AnyElement} element */
  const hasBottomBorder = (element) => {
    const { display, overflowY, borderBottomWidth, borderBottomColor } = styleOf(element);
    return (
      display !== 'inline' &&
      overflowY === 'visible' &&
      parseFloat(borderBottomWidth) > 0 &&
      rgba(borderBottomColor)[3] > 0
    );
  };
  return textRuns().flatMap((run) => {
    const container = inclusiveAncestors(run.element).slice(0, 3).find(hasBottomBorder);
    if (!container || clipsOf(run.element).some((clip) => isWithinAcrossFrames(clip.element, container))) return [];
    const middles = linesOf(run)
      .filter((line) => canBeSeen(line, run.element))
      .map((line) => (line.top + line.bottom) / 2);
    const bottomEdge = rectOf(container).bottom;
    const overflows = middles.some((y) => y < bottomEdge) && middles.some((y) => y > bottomEdge);
    const message = 'It runs out of the bottom of its box.';
    return overflows ? [{ rule: 'text meets edge', element: run.name, message, marks: [idOf(run.range)] }] : [];
  });
}

/** The viewport cuts text off where the page forbids scrolling sideways. */
function viewportClip() {
  const root = styleOf(document.documentElement).overflowX;
  const overflow = root === 'visible' && document.body ? styleOf(document.body).overflowX : root;
  return /hidden|clip/.test(overflow) ? [{ rect: viewportRect(), scrollsX: false, scrollsY: true }] : [];
}

/**
 * An ellipsis, a fade, a carousel or a button for more tells the reader that there is more.
 * @param {AnyElement} element
 */
function isCutOnPurpose(element) {
  return clipsOf(element).some(({ element: container }) => {
    const style = styleOf(container);
    const marked = style.textOverflow !== 'clip' || style.webkitLineClamp !== 'none' || style.maskImage !== 'none';
    const more = container.nextElementSibling?.matches('[aria-expanded=false], :has(> [aria-expanded=false])');
    return (
      marked ||
      more ||
      /carousel|slider|swiper|ticker/i.test(
        `${container.className} ${container.closest('[aria-roledescription]')?.ariaRoleDescription}`,
      )
    );
  });
}

/** @type {Api['waitForResources']} */
export async function waitForResources() {
  const coming = queryAll('img').filter(
    (image) => !Reflect.get(image, 'complete') && hasArea(intersection(inflate(rectOf(image), 1), viewportRect())),
  );
  const loads = coming.map((image) => /** @type {HTMLImageElement} */ (/** @type {Element} */ (image)).decode());
  await Promise.race([Promise.allSettled([document.fonts.ready, ...loads]), delay(3000)]);
  freezeAnimations();
  watchMovement();
}

/** The background pictures, each with the first visible element that has it. */
function backgrounds() {
  const found = new Map();
  for (const element of allElements()) {
    for (const [, address] of styleOf(element).backgroundImage.matchAll(/url\("(https?:[^"#]*)"\)/g)) {
      if (!found.has(address) && isVisible(element)) found.set(address, element);
    }
  }
  return found;
}

/** @param {string} address */
function mayLoad(address) {
  // Another site may be out of this machine's reach, which is no fault of the page.
  if (new URL(address).origin !== location.origin) return true;
  const image = Object.assign(new Image(), { src: address });
  return Promise.race([
    image.decode().then(
      () => true,
      () => false,
    ),
    delay(1000).then(() => true),
  ]);
}

/** @type {Api['brokenImages']} */
export async function brokenImages() {
  const findings = [];
  for (const element of queryAll('img').filter(isRendered)) {
    const image = /** @type {HTMLImageElement} */ (/** @type {Element} */ (element));
    const isPixel = ['width', 'height'].every((side) => /^[01]$/.test(image.getAttribute(side) ?? ''));
    if (isPixel || !image.complete || image.naturalWidth || !(image.getAttribute('src') || image.currentSrc)) continue;
    // An SVG without a size has no natural width either.
    if (
      await image.decode().then(
        () => true,
        () => false,
      )
    )
      continue;
    findings.push(
      finding(
        'broken image',
        element,
        `It did not load from ${quoted(image.getAttribute('src') ?? image.currentSrc)}.`,
      ),
    );
  }
  const requests = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType('resource'));
  const statuses = new Map(requests.map(({ name, responseStatus }) => [name, responseStatus]));
  for (const [address, element] of backgrounds()) {
    const status = statuses.get(address);
    // The browser keeps no record of a load that it broke off, as it may when the reply is no picture.
    if (status ? status < 400 : await mayLoad(address)) continue;
    findings.push(
      finding('broken image', element, `Its background did not load from ${quoted(new URL(address).pathname)}.`),
    );
  }
  return findings;
}

/** @type {Api['horizontalOverflow']} */
export function horizontalOverflow() {
  const page = document.scrollingElement ?? document.documentElement;
  const excess = page.scrollWidth - page.clientWidth;
  if (excess <= 1 || viewportClip().length) return [];
  const isMirrored = styleOf(document.body ?? page).direction === 'rtl';
  /** @param {Rect} rect */
  const sticksOut = (rect) => (isMirrored ? rect.left + scrollX < -1 : rect.right + scrollX > page.clientWidth + 1);
  /** @param {Element | null} container */
  const isUnclipped = (container) => !container || !clipsOf(container).some(({ rect }) => Number.isFinite(rect.right));
  const wide = new Set(
    allElements().filter(
      (each) => sticksOut(rectOf(each)) && styleOf(each).position !== 'fixed' && isUnclipped(parentOf(each)),
    ),
  );
  const long = textRuns().filter((run) => linesOf(run).some(sticksOut) && isUnclipped(run.element));
  long.forEach((run) => wide.add(run.element));
  const outermost = [...wide].filter(
    (each) => !inclusiveAncestors(parentOf(each)).some((container) => wide.has(container)),
  );
  const message = `It makes the page ${excess} pixels wider than the window, so the page scrolls sideways.`;
  return (outermost.length ? outermost.slice(0, 5) : [document.documentElement]).map((each) =>
    finding('sideways overflow', each, message),
  );
}
