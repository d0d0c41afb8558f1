//! The scripts that abt runs in pages, and the messages that it exchanges with them.
//!
//! The sources are in `js/`. `npm run build` bundles them into `dist/`, which is committed so that
//! building abt needs no Node. Each bundle is one expression, whose value holds the exports of its `main.js`.

/// Gives types the form that they have as messages, and as TypeScript.
macro_rules! messages {
    ($($message:item)*) => {
        $(#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        $message)*
    };
}

pub mod agent;
pub mod audit;
pub mod bounds;
pub mod record;
pub mod scan;
pub mod storage;
#[cfg(test)]
mod typescript;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Draws the copy of a document in a frame of the report.
pub const PLAYER: &str = include_str!("../dist/player.js");
/// The part of the report that shows a replay. Its `start` takes the source of the player.
pub const REPLAY: &str = include_str!("../dist/replay.js");

/// A call of a script's function. The value itself is the function's one argument.
pub trait Request: Serialize + Sync {
    const FUNCTION: &'static str;
    type Reply: DeserializeOwned;
}

/// Declares which function takes each request and what it gives back, for Rust and for the script's type check.
macro_rules! requests {
    ($($function:ident: $request:ty => $reply:ty,)*) => {
        $(impl crate::Request for $request {
            const FUNCTION: &'static str = stringify!($function);
            type Reply = $reply;
        })*

        #[cfg(test)]
        pub(crate) fn declare(declarations: &mut crate::typescript::Declarations) {
            $(declarations.function::<$request, $reply>(stringify!($function));)*
        }
    };
}
pub(crate) use requests;
