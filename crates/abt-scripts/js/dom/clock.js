/** Milliseconds since the document began, whatever is done to `performance.now` later. */
export const now = performance.now.bind(performance);
