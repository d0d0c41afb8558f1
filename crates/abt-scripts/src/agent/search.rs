//! How a control is searched for in one document.

messages! {
    #[derive(Copy, PartialEq)]
    pub enum By {
        Css,
        #[serde(rename = "xpath")]
        XPath,
        Attribute,
        Property,
        Text,
        Caption,
        Label,
        Role,
        Index,
        Row,
        /// What a person sees.
        Seen,
        /// Lets the step match what is not visible too.
        Hidden,
        /// The part of the page that a heading governs.
        Section,
        /// What has the keyboard focus.
        Focus,
    }

    #[derive(Copy, PartialEq)]
    pub enum Mode {
        Exact,
        Contains,
        Pattern,
    }

    #[derive(PartialEq)]
    pub struct Filter {
        pub by: By,
        /// The attribute or property.
        pub name: String,
        pub value: String,
        pub mode: Mode,
    }

    #[derive(Copy, PartialEq)]
    pub enum Documents {
        Top,
        Any,
    }

    /// One level of a path. It matches elements inside what the step before it matched, or documents.
    #[derive(Default, PartialEq)]
    pub struct Step {
        pub document: Option<Documents>,
        pub filters: Vec<Filter>,
    }

    /// Which controls fit.
    #[derive(Copy, PartialEq)]
    pub enum Purpose {
        Click,
        Enter,
        Select,
        Set,
        Upload,
        Value,
        Text,
        Table,
        Items,
        Any,
    }

    pub struct Search {
        /// Readings that take ` in row ` or ` under ` as part of a name. They come before the steps.
        pub literal: Vec<Vec<Step>>,
        pub steps: Vec<Step>,
        /// A second reading of the same words, for where the steps find nothing.
        pub whole: Option<Step>,
        pub purpose: Purpose,
        /// The step needs one control, and does not count them.
        pub single: bool,
        /// The steps that may start at this document. One past the last means that the name has led to this frame.
        pub entries: Vec<usize>,
        /// For each step, how many matches its Index has passed in earlier documents.
        pub counts: Vec<usize>,
    }

    #[derive(Default)]
    pub struct Found {
        /// Lower is better.
        pub rank: usize,
        pub count: usize,
        /// The first few.
        pub matches: Vec<Match>,
        /// Visible matches of the wrong kind.
        pub unfit: Vec<String>,
        pub hidden: bool,
        pub counts: Vec<usize>,
        /// Of the headings that it was looked for under, those that are there or were before the last action.
        pub headings: Vec<String>,
        /// Another heading is missing, and the control is on the page all the same. Only negative checks ask.
        pub is_elsewhere: bool,
    }

    pub struct Match {
        pub id: String,
        pub description: String,
        pub secret: bool,
        /// Of the only match.
        pub marks: Option<Marks>,
    }

    /// What a control can be known by again when its name has changed.
    #[derive(PartialEq)]
    pub struct Marks {
        /// The path of its document, without numbers.
        pub page: String,
        pub kind: String,
        /// Attributes such as `id=save`.
        pub keys: Vec<String>,
        /// The tags from the document down to it, and its place among each one's like.
        pub path: String,
    }

    pub struct ChildFrame {
        pub id: String,
        pub entries: Vec<usize>,
    }
}

impl Filter {
    pub fn new(by: By, value: impl Into<String>) -> Self {
        Self { by, name: String::new(), value: value.into(), mode: Mode::Exact }
    }
}
