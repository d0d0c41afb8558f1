// Where a person would put the mouse: `selector`, `selector ~ text`, or several of these joined by ` >> ` to go into a
// frame or a block. `@ 0.2 0.5` at the end is a place in its box. Null while that is hidden, covered or moving.
async (wanted) => {
  const [path, place = '0.5 0.5'] = wanted.split(' @ ');
  const within = (root) =>
    [root, ...root.querySelectorAll('*')].flatMap((part) =>
      part.shadowRoot ? [part, ...within(part.shadowRoot)] : [part],
    );
  let [element, frames] = [document, []];
  for (const step of path.split(' >> ')) {
    if (element.localName === 'iframe') [frames, element] = [[...frames, element], element.contentDocument];
    const [selector, text] = step.split(' ~ ');
    const all = within(element).filter(
      (part) => part !== element && part.matches?.(selector) && part.checkVisibility({ checkVisibilityCSS: true }),
    );
    const texts = all.map((part) => (part.innerText || part.value || '').replace(/\s+/g, ' ').trim());
    element =
      all[text ? (texts.includes(text) ? texts.indexOf(text) : texts.findIndex((own) => own.includes(text))) : 0];
    if (!element) return null;
  }
  const pointOf = () => {
    const [{ x, y, width, height }, [across, down]] = [element.getBoundingClientRect(), place.split(' ')];
    const point = { x: Math.round(x + width * across), y: Math.round(y + height * down) };
    for (const frame of frames) {
      point.x += frame.getBoundingClientRect().x + frame.clientLeft;
      point.y += frame.getBoundingClientRect().y + frame.clientTop;
    }
    return point;
  };
  element.scrollIntoViewIfNeeded();
  const before = pointOf();
  await new Promise((done) => setTimeout(done, 60));
  const isMoving = document
    .getAnimations()
    .some((animation) => animation.playState === 'running' && animation.effect.getComputedTiming().endTime < 1000);
  const isStill = element.isConnected && !isMoving && JSON.stringify(before) === JSON.stringify(pointOf());
  const isSeen =
    element.checkVisibility({ checkOpacity: !element.matches('input') }) && element.getBoundingClientRect().height > 0;
  return document.readyState === 'complete' && isSeen && isStill ? before : null;
};
