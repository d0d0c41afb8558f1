// Letting the page run for a moment.

/** On a busy machine a page in view may take this long to be drawn. */
export const LATEST_FRAME = 1000;

/** @type {Set<() => void>} */
const sleepers = new Set();

/** @param {number} ms */
export function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** @param {number} ms */
export function pauseUntilWoken(ms) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      sleepers.delete(end);
      resolve(null);
    };
    const timer = setTimeout(end, ms);
    sleepers.add(end);
  });
}

/** The sleepers go on in a new task, when the page has done what follows from the event that woke them. */
export function wake() {
  const woken = [...sleepers];
  sleepers.clear();
  if (woken.length) nextTask().then(() => woken.forEach((end) => end()));
}

/** @type {((value: null) => void)[]} */
const queued = [];
/** @type {MessagePort | undefined} */
let port;

/** It comes after the tasks that frameworks have posted in the same way. */
export function nextTask() {
  if (!port) {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => queued.shift()?.(null);
    port = port2;
  }
  port.postMessage(null);
  return new Promise((resolve) => queued.push(resolve));
}

export function isSureOfFrames() {
  return window === top && !document.hidden;
}

/** Waits out a busy machine where a frame is sure to come. An iframe that is out of view is never drawn. */
export function nextFrame(limit = isSureOfFrames() ? LATEST_FRAME : 100) {
  return Promise.race([new Promise(requestAnimationFrame), pause(limit)]);
}
