// Pages on which a negative check proves nothing.
import { textOf } from './text.js';
import { allElements, isShown } from './visible.js';

const CONTENT = 'img, svg, canvas, video, iframe, frame, object, embed, input, select, textarea, button, progress';

export function isErrorPage() {
  return /^(chrome-error:|about:(neterror|certerror|httpsonlyerror)|safari-resource:)/.test(document.documentURI);
}

function isBlank() {
  const shows = (/** @type {Element} */ element) => element.matches(CONTENT) && isShown(element);
  return !allElements().some(shows) && !textOf(document.documentElement)[0];
}

/** Finishes the sentence "The page ...", or is null for a sound one. */
export function whyBroken() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  if (navigation?.responseStatus >= 500) return `came with the status ${navigation.responseStatus}`;
  return isBlank() ? 'shows nothing' : null;
}
