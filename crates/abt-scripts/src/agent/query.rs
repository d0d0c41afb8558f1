//! One question to a document, which it answers once its work allows.

use super::{
    Change, ChildFrame, Found, Outcome, Read, Reading, ReplayAnswer, ReplayRequest, Search, Subject, Task,
    Watch,
};

messages! {
    /// What a step is about to do, which decides what it waits for.
    #[derive(Copy, Default)]
    pub enum Wait {
        #[default]
        Action,
        Check,
        Negative,
        /// The step cannot stand, so the page is to come to rest first.
        Rest,
        /// The page is about to be left.
        Leave,
        /// The case ends.
        End,
    }

    #[derive(Copy, PartialEq)]
    pub enum ResourceKind {
        Script,
        Frame,
        Other,
    }

    /// Something that the browser is loading, of which only its protocol tells.
    pub struct Resource {
        pub id: String,
        pub kind: ResourceKind,
        pub url: String,
        pub age: f64,
    }

    /// The replies to these addresses are held back.
    pub struct Delay {
        /// A regular expression.
        pub pattern: String,
        pub ms: f64,
    }

    /// Times are in milliseconds.
    #[derive(Default)]
    pub struct Query {
        pub wait: Wait,
        pub timeout: f64,
        /// An action follows, to which the page's work belongs from now on.
        pub acts: bool,
        pub search: Option<Search>,
        /// Done at once if the top document has the only match.
        pub task: Option<Task>,
        pub read: Option<Read>,
        /// The check that reads, if one does.
        pub check: Option<Check>,
        pub resources: Vec<Resource>,
        /// The keys of the work that has run to its bound before.
        pub given_up: Vec<String>,
        /// The checks that still stand.
        pub standing: Vec<u32>,
        /// Those that no action has followed, which hold for new documents too.
        pub inherited: Vec<Watch>,
        /// Some check of the last action stands, perhaps in another document.
        pub is_guarded: bool,
        /// The first that matches counts.
        pub delays: Vec<Delay>,
        /// The step does not wait for a reply that is being held back.
        pub goes_ahead: bool,
        pub replay: Option<ReplayRequest>,
        /// Since the document's last answer, no worker has had anything under way.
        pub are_workers_idle: bool,
        /// How many requests have ended, if nothing outside the document has anything under way.
        pub ended_requests: Option<u64>,
    }

    pub struct Check {
        pub id: u32,
        pub negative: bool,
        /// It needs all of the matches, and not just one.
        pub counts: bool,
        /// The text that the row names, if it names one.
        pub text: Option<String>,
    }

    /// One thing that a step waited for, and why it went on.
    pub struct Waited {
        pub what: String,
        pub ms: f64,
        pub ending: Ending,
        /// By which the same work is known again.
        pub key: String,
    }

    #[derive(Copy, PartialEq)]
    pub enum Ending {
        /// A reply, an answer or a page.
        Came,
        Ended,
        RunEarly,
        /// Nothing more came, and nothing more was due.
        Quiet,
        GivenUp,
    }

    pub struct Answer {
        /// Differs for each document.
        pub document: String,
        pub waited: Vec<Waited>,
        /// Keys of `given_up` whose work has since ended in time.
        pub recovered: Vec<String>,
        pub changes: Vec<Change>,
        pub state: State,
    }

    #[serde(tag = "is")]
    pub enum State {
        Waiting { what: String },
        Unanswered { request: String },
        /// The question has no answer, as with a mistake in a recognition string.
        Refused { message: String },
        /// The browser's own.
        ErrorPage,
        Ready { view: Box<View> },
    }

    /// A document that could be judged.
    pub struct View {
        pub url: String,
        pub title: String,
        /// Grows with each move through the history inside the document.
        pub traversals: u32,
        /// Nothing was found, and there may be closed shadow roots that the agent does not know of.
        pub may_hide_roots: bool,
        pub frames: Vec<ChildFrame>,
        pub found: Found,
        pub outcome: Option<Outcome>,
        pub reading: Option<Reading>,
        pub subject: Subject,
        /// What a negative check is about came up after the action, and went by itself. This was its text.
        pub shown: Option<String>,
        /// What a negative check has found was brought up by a reply to the action, and no row has checked it.
        pub is_message: bool,
        /// Finishes the sentence "The page ...".
        pub broken: Option<String>,
        /// The action's message has had no answer that changed the page, so what shows may yet be taken back.
        pub provisional: bool,
        /// A reply that the step would have waited for is being held back.
        pub is_ahead: bool,
        pub replay: Option<ReplayAnswer>,
    }
}
