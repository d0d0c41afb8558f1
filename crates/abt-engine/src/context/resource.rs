//! What words share for longer than a step: a connection, a server, the browser.

use super::Context;
use crate::error::Result;

/// How long one instance of a [`Resource`] serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifetime {
    /// One case, with its `before each` and `after each`.
    Case,
    /// As the browser's state does. Each user has one, cases that run in order share it, and a case with a fresh
    /// state gets a [`copy`](Resource::copy) of what `initial` left.
    User,
    /// From a cluster's `initial` to its `final`.
    Cluster,
    /// The whole run, for all tests of a suite.
    Run,
}

/// Something that a word asks for with [`Context::resource`]. It is opened on first use, and closed when its lifetime
/// ends: also after an error, a time limit or Ctrl-C.
pub trait Resource: Sized + Send + Sync + 'static {
    const LIFETIME: Lifetime;

    /// `name` is that of [`Context::named_resource`], or else empty. After an error, the next use tries again.
    fn open(cx: &Context, name: &str) -> impl Future<Output = Result<Self>> + Send;

    /// Resources are closed in the reverse order of their opening. An error makes the run red.
    fn close(&self) -> impl Future<Output = Result> + Send {
        async { Ok(()) }
    }

    /// Adds to the report of a step that does not pass while this is open.
    fn evidence(&self, _evidence: &mut Evidence) -> impl Future<Output = ()> + Send {
        async {}
    }

    /// For [`Lifetime::User`]: one that starts where this one stands, and shares nothing with it. Without a copy, a
    /// fresh state opens its own.
    fn copy(&self) -> impl Future<Output = Result<Option<Self>>> + Send {
        async { Ok(None) }
    }
}

/// What resources tell about a failure.
#[derive(Default)]
pub struct Evidence {
    pub(super) notes: Vec<String>,
    pub(super) files: Vec<(String, Vec<u8>)>,
    pub(super) page: Option<abt_browser::Evidence>,
}

impl Evidence {
    pub fn note(&mut self, text: impl Into<String>) {
        self.notes.push(text.into());
    }

    /// As [`Context::attach`].
    pub fn attach(&mut self, name: &str, content: impl Into<Vec<u8>>) {
        self.files.push((name.into(), content.into()));
    }
}
