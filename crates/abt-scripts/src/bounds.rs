//! How long a step waits for each kind of work. `js/agent/decide.js` applies these, from a copy that a test writes.

use std::time::Duration;

macro_rules! bounds {
    ($(#[doc = $why:literal] $name:ident = $ms:literal;)*) => {
        $(#[doc = $why] pub const $name: Duration = Duration::from_millis($ms);)*

        #[cfg(test)]
        pub(crate) const ALL: &[(&str, u64, &str)] = &[$((stringify!($name), $ms, $why)),*];
    };
}

bounds! {
    /// A new page has this long to arrive.
    NAVIGATION = 30_000;
    /// A navigation that was asked for and has not started by then was refused.
    NAVIGATION_START = 2_000;
    /// For what a new page loads: its pictures, its scripts and its first data.
    LOAD = 5_000;
    /// A request has the timeout for its reply, and at least this long.
    REPLY = 10_000;
    /// How long a step is held by what may have no end: a message, a stream, a poll, an animation, another site.
    OPEN_ENDED = 2_000;
    /// How long the end of a case listens to a socket, a worker or an event stream, from the action's message on.
    SILENT = 4_000;
    /// How long the end of a case listens for more, after an answer on such a channel.
    FOLLOW_UP = 1_500;
    /// What has run to its bound before gets only this long.
    AGAIN = 250;
    /// How long the end of a case leaves for reactions that cannot be followed, such as an observer's.
    GRACE = 120;
    /// The longest timer that an action waits for.
    ACTION_TIMER = 20;
    /// The longest timer that a check waits for. It stands against longer ones.
    CHECK_TIMER = 100;
    /// The longest timer that is waited for after typing, and by steps that cannot stand.
    DEBOUNCE = 1_000;
    /// A dialog that comes this soon after a case's last action belongs to that case.
    LAST_TIMER = 500;
    /// How long a negative check scrolls through a page that keeps growing.
    SCROLLING = 2_500;
}
