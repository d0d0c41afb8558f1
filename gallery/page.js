// What all pages of the gallery share.

export const COUNTRIES = ['Denmark', 'Finland', 'Iceland', 'Norway', 'Sweden'];
export const COLOURS = ['Red', 'Green', 'Blue', 'Yellow'];

export const main = document.querySelector('main');

window.reported = {};

/** Keeps what a library says of one of its controls, for `check script`. */
export function report(name, value) {
  window.reported[name] = value;
}

/** As `report`, for a library that is asked and does not tell. */
export function reportOnDemand(name, get) {
  Object.defineProperty(window.reported, name, { get, enumerable: true });
}

/** `Item 1`, `Item 2` and so on. */
export const numbered = (noun, count) => Array.from({ length: count }, (_, index) => `${noun} ${index + 1}`);

/** The markup of a `<select>`'s options. */
export const optionTags = (names, ...selected) =>
  names.map((name) => `<option${selected.includes(name) ? ' selected' : ''}>${name}</option>`).join('');

/** Options as React libraries take them. The values differ from the texts, as they do in applications. */
export const options = (names) => names.map((label) => ({ label, value: label.toLowerCase() }));

/** Rows for a grid. `Item 5` costs 15, and the items with an odd number are in stock. */
export const products = (count) =>
  numbered('Item', count).map((name, index) => ({ name, price: (index + 1) * 3, inStock: index % 2 === 0 }));

/** Asks the server for the cities whose names hold a text. */
export async function searchCities(text) {
  const reply = await fetch(`/cities?q=${encodeURIComponent(text)}`);
  return reply.json();
}
