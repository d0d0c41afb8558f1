// Letting the page run for a moment.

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

export function nextTask() {
  return new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  });
}

export function nextFrame() {
  // A frame that is out of view is never drawn.
  return Promise.race([new Promise(requestAnimationFrame), pause(100)]);
}
