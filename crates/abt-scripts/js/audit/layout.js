// The page's side of the layout check: where its text is, and the faults that need no screenshot.
import {
  boxOf,
  canBeSeen,
  clipsOf,
  grown,
  hasArea,
  isDrawn,
  isShown,
  onScreen,
  overlap,
  rgba,
  windowBox,
} from './boxes.js';
import { describeText, finding, quoted } from './names.js';
import { afterwards, animated, holdStill, openModal, sleep, styleSheet } from './state.js';
import {
  all,
  childrenOf,
  closest,
  documents,
  elementOf,
  everything,
  idOf,
  isWithin,
  lineage,
  parentOf,
  roots,
  styleOf,
} from './tree.js';
import { viewBox, viewing } from './views.js';

/** @import { Any } from './tree.js' */
/** @import { Box } from './boxes.js' */
/** @import { Finding } from './names.js' */
/** @typedef {{ range: Range, element: Any, name: string }} Run */

const OVERLAYS = 'dialog, :popover-open, [role=dialog], [role=menu], [role=listbox], [role=tooltip]';
const SIDES = /** @type {const} */ (['Top', 'Right', 'Bottom', 'Left']);

/** @type {Map<Node, Run>} */
const runs = new Map();
/** @type {((rules: string) => void) | undefined} */
let setRules;

/** Each piece of text that is meant to be read and holds still. */
function textRuns() {
  return everything(openModal() ?? undefined).flatMap((element) => {
    const texts = /** @type {Text[]} */ (childrenOf(element).filter((child) => child.nodeType === Node.TEXT_NODE));
    const words = texts.filter((text) => /[\p{L}\p{N}]/u.test(text.data));
    if (!words.length || element.closest('textarea, select, svg, marquee') || !isDrawn(element)) return [];
    if (element.localName === 'details' && !element.hasAttribute('open')) return [];
    if (lineage(element).some((each) => animated.has(each))) return [];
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
  return [...range.getClientRects()].filter(hasArea).map((rect) => onScreen(rect, element));
}

/** @param {string | null} colour Null gives the text its own colours back. */
export function paintText(colour) {
  const calm =
    'transition: none !important; caret-color: transparent !important; outline-color: transparent !important';
  if (!setRules) {
    setRules = styleSheet();
    afterwards(() => paintText(null));
  }
  const everywhere = '*, ::before, ::after, ::first-letter, ::first-line';
  const plain =
    'text-shadow: none !important; text-decoration-color: transparent !important; -webkit-text-stroke: 0 !important';
  const paint = colour ? `-webkit-text-fill-color: ${colour} !important; ${plain}` : '';
  setRules(`${everywhere} { ${calm}; ${paint} }`);
  if (colour) return;
  // The colours are back before the transitions are, so that none starts.
  documents().forEach((each) => each.documentElement.getBoundingClientRect());
  setRules('');
}

/**
 * The text in the window, and the places where an edge is decoration.
 * @param {boolean} isScrolled
 */
export function textInView(isScrolled) {
  const [view, { pane, placement }] = [viewBox(), viewing];
  const texts = textRuns().flatMap((run) => {
    let lines = linesOf(run).filter((line) => hasArea(overlap(line, view)));
    if (!lines.length || (pane && !isWithin(run.element, pane))) return [];
    // Where scrolling cuts a line off, it meets an edge without any fault.
    for (const box of [view, ...clipsOf(run.element).map((clip) => clip.box)]) {
      lines = lines
        .map((line) => (isInside(line, grown(box, 0.5)) ? line : overlap(line, grown(box, -2))))
        .filter(hasArea);
    }
    const around = lineage(run.element);
    const scrolledWith = pane ? around.slice(0, around.indexOf(pane)) : around;
    const floats = isScrolled && scrolledWith.some((each) => styleOf(each).position === 'fixed' || isStuck(each));
    return lines.length && !floats ? [{ id: idOf(run.range), name: run.name, lines, ink: inkOf(run.element) }] : [];
  });
  const covers = (placement?.covers ?? []).map((box) => grown(box, 3));
  return {
    texts,
    decoration: [...covers, ...everything().flatMap(decorationOf)].filter((box) => hasArea(overlap(box, view))),
  };
}

/**
 * A sticky element that has come to its place, where the page scrolls under it.
 * @param {Any} element
 */
function isStuck(element) {
  const { position, top } = styleOf(element);
  const origin = viewing.pane ? boxOf(viewing.pane).top + viewing.pane.clientTop : 0;
  return position === 'sticky' && (top === 'auto' || boxOf(element).top <= origin + parseFloat(top) + 1);
}

/** @type {Map<Node, { box: Box, moves: boolean }>} All the places that an element has had in this view. */
const trails = new Map();
const movement = new MutationObserver((records) => {
  for (const target of new Set(records.map((record) => record.target))) {
    const now = boxOf(/** @type {Any} */ (target));
    const { box, moves } = trails.get(target) ?? { box: now, moves: false };
    const [left, top] = [Math.min(box.left, now.left), Math.min(box.top, now.top)];
    const whole = { left, top, right: Math.max(box.right, now.right), bottom: Math.max(box.bottom, now.bottom) };
    trails.set(target, { box: whole, moves: moves || !isInside(whole, grown(now, 0.1)) });
  }
});

/** Notes what scripts move from now on. */
function watchMovement() {
  trails.clear();
  for (const root of roots()) movement.observe(root, { subtree: true, attributeFilter: ['style'] });
  afterwards(() => movement.disconnect());
}

/**
 * @param {Box} box
 * @param {Box} frame
 */
function isInside(box, frame) {
  return box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom;
}

/**
 * The colour of an element's text. Null where it may be faint on purpose, or the colour is not the whole story.
 * @param {Any} element
 */
function inkOf(element) {
  const style = styleOf(element);
  const around = lineage(element).map(styleOf);
  const [red, green, blue, alpha] = rgba(style.webkitTextFillColor || style.color);
  const label = /** @type {HTMLLabelElement | null} */ (element.closest('label'));
  const isOff =
    closest(element, ':disabled, [aria-disabled=true], [inert], .disabled') || label?.control?.matches(':disabled');
  const hasEffects =
    style.textShadow !== 'none' ||
    parseFloat(style.webkitTextStrokeWidth) > 0 ||
    around.some((each) => each.filter !== 'none' || each.mixBlendMode !== 'normal');
  if (isOff || hasEffects || !alpha) return null;
  return {
    colour: [red, green, blue],
    opacity: around.reduce((opacity, each) => opacity * Number(each.opacity), alpha / 255),
  };
}

/**
 * Highlights and underlines hug their text by design, and what moves may be anywhere.
 * @param {Any} element
 * @returns {Box[]}
 */
function decorationOf(element) {
  if (animated.has(element) || element.matches('progress, [role=progressbar], marquee'))
    return [grown(boxOf(element), 3)];
  const style = styleOf(element);
  const borders = SIDES.filter((side) => parseFloat(style[`border${side}Width`]) > 0);
  const thickness = parseFloat(style.borderBottomWidth);
  if (style.display !== 'inline') {
    const isUnderlined = borders.join() === 'Bottom' && element.scrollHeight <= element.clientHeight + 4;
    const box = isUnderlined && boxOf(element);
    return box ? [grown({ ...box, top: box.bottom - thickness }, 2)] : [];
  }
  if (element.matches('img, svg, canvas, video, iframe')) return [];
  const lines = () => [...element.getClientRects()].map((rect) => onScreen(rect, element));
  if (style.backgroundImage !== 'none' || style.boxShadow !== 'none') return lines().map((line) => grown(line, 4));
  if (!borders.length && !rgba(style.backgroundColor)[3]) return [];
  return lines()
    .flatMap((line) => [
      { ...line, bottom: line.top },
      { ...line, top: line.bottom - thickness },
      { ...line, right: line.left },
      { ...line, left: line.right },
    ])
    .map((side) => grown(side, 2));
}

/**
 * Whether the edge at a point belongs to a menu or a bar that is meant to cover the text, to a picture behind it,
 * or to something that moves.
 * @param {{ id: number, x: number, y: number }[]} touches
 */
export function areIntended(touches) {
  return touches.map(({ id, x, y }) => {
    const text = elementOf(id);
    const point = { left: x, top: y, right: x, bottom: y };
    if ([...trails.values()].some(({ box, moves }) => moves && isInside(point, grown(box, 3)))) return true;
    const points = [
      [x - 3, y],
      [x + 3, y],
      [x, y - 3],
      [x, y + 3],
    ];
    const stacks = points.map(([x, y]) => /** @type {Any[]} */ (document.elementsFromPoint(x, y)));
    /** @param {Any} each */
    const isOverlay = (each) => {
      const { position, boxShadow } = styleOf(each);
      const floats = /fixed|sticky/.test(position) || (position === 'absolute' && boxShadow !== 'none');
      return (floats || each.matches(OVERLAYS)) && !isWithin(text, each);
    };
    /** @param {Any} each */
    const isPicture = (each) =>
      each.matches('img, video, canvas, svg') || styleOf(each).backgroundImage.includes('url(');
    const covered = stacks.some((stack) => lineage(stack[0] ?? null).some(isOverlay));
    return covered || stacks[0].some((each) => isPicture(each) && stacks.every((stack) => stack.includes(each)));
  });
}

/** @returns {Finding[]} */
export function clippedText() {
  return textRuns().flatMap((run) => {
    const lines = linesOf(run);
    if (!lines.some((line) => canBeSeen(line, run.element)) || isCutOnPurpose(run.element)) return [];
    let [freeX, freeY] = [false, false];
    const clips = [...clipsOf(run.element), ...windowClip()];
    const isCut = clips.some(({ box, scrollsX, scrollsY }) => {
      [freeX, freeY] = [freeX || scrollsX, freeY || scrollsY];
      return lines.some((line) => {
        // A line's box is taller than its letters.
        const slack = (line.bottom - line.top) * 0.3;
        return (
          (!freeX && (line.left < box.left - 3 || line.right > box.right + 3)) ||
          (!freeY && (line.top < box.top - slack || line.bottom > box.bottom + slack))
        );
      });
    });
    const message = 'A part of it is cut off, with no way to scroll there.';
    return isCut ? [{ rule: 'clipped text', element: run.name, message, marks: [idOf(run.range)] }] : [];
  });
}

/**
 * A box's lower border can pass between two lines of its text, and touch no letter.
 * @returns {Finding[]}
 */
export function spilledText() {
  /** @param {Any} element */
  const hasFloor = (element) => {
    const { display, overflowY, borderBottomWidth, borderBottomColor } = styleOf(element);
    return (
      display !== 'inline' &&
      overflowY === 'visible' &&
      parseFloat(borderBottomWidth) > 0 &&
      rgba(borderBottomColor)[3] > 0
    );
  };
  return textRuns().flatMap((run) => {
    const holder = lineage(run.element).slice(0, 3).find(hasFloor);
    if (!holder || clipsOf(run.element).some((clip) => isWithin(clip.element, holder))) return [];
    const middles = linesOf(run)
      .filter((line) => canBeSeen(line, run.element))
      .map((line) => (line.top + line.bottom) / 2);
    const floor = boxOf(holder).bottom;
    const spills = middles.some((y) => y < floor) && middles.some((y) => y > floor);
    const message = 'It runs out of the bottom of its box.';
    return spills ? [{ rule: 'text meets edge', element: run.name, message, marks: [idOf(run.range)] }] : [];
  });
}

/** The window cuts text off where the page forbids scrolling sideways. */
function windowClip() {
  const root = styleOf(document.documentElement).overflowX;
  const overflow = root === 'visible' && document.body ? styleOf(document.body).overflowX : root;
  return /hidden|clip/.test(overflow) ? [{ box: windowBox(), scrollsX: false, scrollsY: true }] : [];
}

/**
 * An ellipsis, a fade, a carousel or a button for more tells the reader that there is more.
 * @param {Any} element
 */
function isCutOnPurpose(element) {
  return clipsOf(element).some(({ element: holder }) => {
    const style = styleOf(holder);
    const marked = style.textOverflow !== 'clip' || style.webkitLineClamp !== 'none' || style.maskImage !== 'none';
    const more = holder.nextElementSibling?.matches('[aria-expanded=false], :has(> [aria-expanded=false])');
    return (
      marked ||
      more ||
      /carousel|slider|swiper|ticker/i.test(
        `${holder.className} ${holder.closest('[aria-roledescription]')?.ariaRoleDescription}`,
      )
    );
  });
}

/** Waits, within a bound, for fonts and for the images that are on their way. */
export async function untilDrawn() {
  const coming = all('img').filter(
    (image) => !Reflect.get(image, 'complete') && hasArea(overlap(grown(boxOf(image), 1), windowBox())),
  );
  const loads = coming.map((image) => /** @type {HTMLImageElement} */ (/** @type {Element} */ (image)).decode());
  await Promise.race([Promise.allSettled([document.fonts.ready, ...loads]), sleep(3000)]);
  holdStill();
  watchMovement();
}

export async function brokenImages() {
  const findings = [];
  for (const element of all('img').filter(isDrawn)) {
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
  for (const { name } of requests.filter((request) => request.responseStatus >= 400)) {
    const element = everything().find((each) => styleOf(each).backgroundImage.includes(`"${name}"`) && isShown(each));
    if (element)
      findings.push(
        finding('broken image', element, `Its background did not load from ${quoted(new URL(name).pathname)}.`),
      );
  }
  return findings;
}

/** @returns {Finding[]} */
export function sidewaysOverflow() {
  const page = document.scrollingElement ?? document.documentElement;
  const excess = page.scrollWidth - page.clientWidth;
  if (excess <= 1 || windowClip().length) return [];
  const isMirrored = styleOf(document.body ?? page).direction === 'rtl';
  /** @param {Box} box */
  const sticksOut = (box) => (isMirrored ? box.left + scrollX < -1 : box.right + scrollX > page.clientWidth + 1);
  /** @param {Any | null} holder */
  const isLoose = (holder) => !holder || !clipsOf(holder).some(({ box }) => Number.isFinite(box.right));
  const wide = new Set(
    everything().filter(
      (each) => sticksOut(boxOf(each)) && styleOf(each).position !== 'fixed' && isLoose(parentOf(each)),
    ),
  );
  const long = textRuns().filter((run) => linesOf(run).some(sticksOut) && isLoose(run.element));
  long.forEach((run) => wide.add(run.element));
  const outermost = [...wide].filter((each) => !lineage(parentOf(each)).some((holder) => wide.has(holder)));
  const message = `It makes the page ${excess} pixels wider than the window, so the page scrolls sideways.`;
  return (outermost.length ? outermost.slice(0, 5) : [document.documentElement]).map((each) =>
    finding('sideways overflow', each, message),
  );
}
