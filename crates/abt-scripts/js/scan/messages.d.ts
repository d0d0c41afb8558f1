// Made from the Rust types by `UPDATE=1 cargo test -p abt-scripts`.
export type Scan = { limit: number, };
export type ScannedControl = { kind: string, name: string, 
/**
 * Recognitions by test ids, `id` and `name`.
 */
stable: Array<string>, 
/**
 * The recognition by its label or text. Empty if it has none.
 */
byLabel: string, byPosition: string, 
/**
 * The same for the controls of one table row or list item.
 */
row: number | null, };
type Reply<T> = (T extends null ? null | void : T) | Promise<T extends null ? null | void : T>;
export interface Api {
  scan(request: Scan): Reply<Array<ScannedControl>>;
}
