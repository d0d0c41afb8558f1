// Made from the Rust types by `UPDATE=1 cargo test -p abt-scripts`.
export type KeepKeysExtractable = null;
export type RestoreStorage = { json: string, };
export type SaveStorage = null;
export type Stored = { 
/**
 * None if the origin has stored nothing.
 */
json: string | null, 
/**
 * The kinds of value that cannot be copied.
 */
leftOut: Array<string>, };
type Reply<T> = (T extends null ? null | void : T) | Promise<T extends null ? null | void : T>;
export interface Api {
  saveStorage(request: SaveStorage): Reply<Stored>;
  restoreStorage(request: RestoreStorage): Reply<null>;
  keepKeysExtractable(request: KeepKeysExtractable): Reply<null>;
}
