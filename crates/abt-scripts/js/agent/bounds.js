// In milliseconds. Made from src/bounds.rs by `UPDATE=1 cargo test -p abt-scripts`.

/** A new page has this long to arrive. */
export const NAVIGATION = 30000;
/** A navigation that was asked for and has not started by then was refused. */
export const NAVIGATION_START = 2000;
/** For what a new page loads: its pictures, its scripts and its first data. */
export const LOAD = 5000;
/** A request has the timeout for its reply, and at least this long. */
export const REPLY = 10000;
/** How long a step is held by what may have no end: a message, a stream, a poll, an animation, another site. */
export const OPEN_ENDED = 2000;
/** How long the end of a case listens to a socket, a worker or an event stream, from the action's message on. */
export const SILENT = 4000;
/** How long the end of a case listens for more, after an answer on such a channel. */
export const FOLLOW_UP = 1500;
/** What has run to its bound before gets only this long. */
export const AGAIN = 250;
/** How long the end of a case leaves for reactions that cannot be followed, such as an observer's. */
export const GRACE = 120;
/** The longest timer that an action waits for. */
export const ACTION_TIMER = 20;
/** The longest timer that a check waits for. It stands against longer ones. */
export const CHECK_TIMER = 100;
/** The longest timer that is waited for after typing, and by steps that cannot stand. */
export const DEBOUNCE = 1000;
/** A dialog that comes this soon after a case's last action belongs to that case. */
export const LAST_TIMER = 500;
/** How long a negative check scrolls through a page that keeps growing. */
export const SCROLLING = 2500;
