//! What the page is to show, in sections. A page is sent those that have changed.

use std::collections::BTreeMap;

use futures_util::{Stream, stream};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::watch;

#[derive(Default)]
struct Sections {
    revision: u64,
    /// Each with the revision that last changed it.
    by_name: BTreeMap<&'static str, (u64, Value)>,
}

/// Its clones are the same board.
#[derive(Clone, Default)]
pub struct Board(watch::Sender<Sections>);

impl Board {
    /// All at once, so that no page sees a part of them.
    pub fn show(&self, sections: Vec<(&'static str, Value)>) {
        self.0.send_if_modified(|board| {
            let next = board.revision + 1;
            for (name, value) in sections {
                if board.by_name.get(name).is_none_or(|(_, shown)| *shown != value) {
                    board.by_name.insert(name, (next, value));
                    board.revision = next;
                }
            }
            board.revision == next
        });
    }

    /// All the sections, and from then on those that change. A slow reader gets only the latest of each.
    pub fn news(&self) -> impl Stream<Item = Value> + use<> {
        stream::unfold((self.0.subscribe(), 0), |(mut watched, seen)| async move {
            let board = watched.wait_for(|board| board.revision > seen).await.ok()?;
            let changed = board.by_name.iter().filter(|(_, (revision, _))| *revision > seen);
            let news = changed.map(|(name, (_, value))| (name.to_string(), value.clone())).collect();
            let revision = board.revision;
            drop(board);
            Some((Value::Object(news), (watched, revision)))
        })
    }
}

pub fn section(name: &'static str, content: impl Serialize) -> (&'static str, Value) {
    (name, json!(content))
}
