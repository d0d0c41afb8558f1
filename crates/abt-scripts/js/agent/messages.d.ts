// Made from the Rust types by `UPDATE=1 cargo test -p abt-scripts`.
export type Stop = null;
type Reply<T> = (T extends null ? null | void : T) | Promise<T extends null ? null | void : T>;
export interface Api {
  stop(request: Stop): Reply<null>;
}
