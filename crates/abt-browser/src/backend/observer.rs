//! Following what a person does in the tabs of a browser state.

use async_trait::async_trait;
use serde_json::Value;

/// They end when the browser does.
pub type Happenings = tokio::sync::mpsc::UnboundedReceiver<Happening>;

/// Tabs and frames are given by their ids. A tab's id is also that of its top frame.
#[derive(Debug)]
pub enum Happening {
    /// A frame has a new document, which may lack the observer's script.
    Document {
        frame: String,
    },
    /// The script has called `abtReport` with this text. The page's own scripts cannot.
    Report {
        tab: String,
        frame: String,
        text: String,
    },
    TabOpened {
        tab: String,
        has_opener: bool,
    },
    TabClosed {
        tab: String,
        was_last: bool,
    },
    /// The tab has a new address, or has loaded the old one again. `way` is none where the page asked for that.
    Arrived {
        tab: String,
        address: String,
        way: Option<Way>,
    },
    NotLoaded {
        address: String,
    },
    /// `typed` is the address, where the page did not ask for it.
    Download {
        tab: String,
        name: String,
        typed: Option<String>,
    },
    /// `text` is none for the browser's own question about leaving the page.
    DialogAnswered {
        tab: String,
        text: Option<String>,
        accepted: bool,
        answer: Option<String>,
    },
    Crashed,
}

#[derive(Debug)]
pub enum Way {
    /// As it was before any redirect.
    Address(String),
    Reload,
    History,
}

/// Where a tab is in its history.
pub struct Visit {
    /// Of its whole history, oldest first.
    pub addresses: Vec<String>,
    pub index: usize,
    /// A link or a form has led there.
    pub is_followed: bool,
}

/// Has a script run in the agent's world of every document. Nothing here waits for a page, or answers its dialogs.
#[async_trait]
pub trait Observer: Send + Sync {
    /// Gives the script to a document that is older than the observer, or that the browser has left out.
    async fn install(&self, frame: &str);
    /// The expression that each later document evaluates after the script.
    fn set_greeting(&self, expression: &str);
    fn frames(&self) -> Vec<String>;
    /// None if the document is going, or a dialog is open.
    async fn ask(&self, frame: &str, expression: &str) -> Option<Value>;
    /// Evaluates it as soon as the document can.
    fn tell(&self, frame: &str, expression: &str);
    /// Where the `File` that an expression gives lies on the browser's machine.
    async fn path_of(&self, frame: &str, expression: &str) -> Option<String>;
    async fn visit(&self, tab: &str) -> Option<Visit>;
    /// The id and the title of each, oldest first.
    async fn titles(&self) -> Vec<(String, String)>;
    fn current_tab(&self) -> Option<String>;
    /// Makes it the current tab, and leaves the windows as they are.
    fn follow(&self, tab: &str);
}
