/** Milliseconds since the document began, whatever is done to `performance.now` later. */
export const now = performance.now.bind(performance);

/** The machine's time since 1970, whatever clock the page has been given. */
export const realDate = Date.now.bind(Date);
