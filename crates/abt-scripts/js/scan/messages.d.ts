// Made from the Rust types by `UPDATE=1 cargo test -p abt-scripts`.
export type Found = { kind: string, name: string, 
/**
 * Recognitions by what the page's authors set.
 */
stable: Array<string>, 
/**
 * The recognition by its words, or nothing.
 */
worded: string, positional: string, 
/**
 * The same for the controls of one table row or list item.
 */
row: number | null, };
export type Scan = { most: number, };
type Reply<T> = (T extends null ? null | void : T) | Promise<T extends null ? null | void : T>;
export interface Api {
  scan(request: Scan): Reply<Array<Found>>;
}
