//! What checks read, and how that changes while they stand.

use super::Search;

messages! {
    /// What to read: of the search's one control, of all its matches, or of the document.
    #[derive(PartialEq)]
    #[serde(tag = "is", rename_all_fields = "camelCase")]
    pub enum Read {
        Text,
        Value,
        Attribute { name: String },
        Style { name: String },
        State { name: String },
        /// A list that can be searched is searched for an item that is named.
        Items { item: Option<String> },
        /// Of a table that draws its rows as it is scrolled, only a cell that is named is needed, or only the rows.
        Table { cell: Option<Cell>, only_rows: bool },
        Count,
        /// Whether the document shows this.
        Phrase { text: String },
        PageText,
        Title,
        Address,
    }

    #[derive(PartialEq)]
    pub struct Cell {
        pub row: String,
        pub column: String,
    }

    pub struct TableRow {
        pub heading: bool,
        pub footer: bool,
        /// One cell across the columns.
        pub remark: bool,
        /// Each cell as shown, and then its other spellings.
        pub cells: Vec<Vec<String>>,
    }

    /// `spellings` start with the one that a person would give. They are empty for what is not there.
    #[serde(tag = "is")]
    pub enum Reading {
        Text { spellings: Vec<String> },
        /// `kind` is the field's type, `list`, or `picker` for a date that a calendar has written.
        Value { kind: String, spellings: Vec<String> },
        Items { items: Vec<Vec<String>> },
        Table { rows: Vec<TableRow> },
        Count { count: usize, first: String },
        /// `reason` finishes a sentence about the control.
        Unreadable { reason: String },
        /// The control has to be opened or scrolled through for it, which a task does.
        Concealed,
        /// `why` finishes the sentence "The page ...".
        Broken { why: String },
    }

    /// What a check or an action is about, as the page has it now.
    #[derive(Default)]
    pub struct Subject {
        pub element: Option<String>,
        pub text: String,
        /// Its text before the last action, if it was there.
        pub earlier: Option<String>,
        /// The last action has changed what is read of it.
        pub changed: bool,
    }

    /// A check that the document reads again whenever the page's work may have changed it.
    pub struct Watch {
        pub id: u32,
        pub negative: bool,
        pub search: Option<Search>,
        pub read: Read,
    }

    /// What a watched check reads now.
    pub struct Change {
        pub check: u32,
        pub reading: Reading,
        pub subject: Subject,
        /// The work of the check's action did it, and not a later action or the page by itself.
        pub by_action: bool,
        /// That work descends from an answer.
        pub by_answer: bool,
        /// What had come up has gone by itself, and so it has been shown.
        pub was_shown: bool,
    }
}

impl Read {
    /// Whether the two read the same, though perhaps for different parts of it.
    pub fn is_like(&self, other: &Self) -> bool {
        matches!(
            (self, other),
            (Self::Items { .. }, Self::Items { .. }) | (Self::Table { .. }, Self::Table { .. })
        ) || self == other
    }
}
