// Text as abt compares it.

const UNSEEN_MARKS = /[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;

/**
 * Trims, makes each run of white space one space, and drops the marks that cannot be seen. `fold` in
 * abt-browser's expected.rs does the same.
 * @param {string | null | undefined} text
 */
export function fold(text) {
  return (text ?? '').replace(UNSEEN_MARKS, '').replace(/\s+/g, ' ').trim().normalize();
}
