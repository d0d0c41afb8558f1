//! What is done to a control, and what comes of it.

use std::collections::BTreeMap;

messages! {
    #[derive(Copy)]
    pub struct Point {
        pub x: i64,
        pub y: i64,
    }

    pub struct Upload {
        pub name: String,
        pub mime: String,
        pub base64: String,
    }

    pub struct EventKey {
        pub key: String,
        pub code: String,
        pub key_code: u32,
        pub which: u32,
    }

    #[serde(tag = "do", rename_all_fields = "camelCase")]
    pub enum Task {
        Signal { event: String },
        Reach,
        Scroll,
        Hover,
        Focus,
        Send { event: String, key: Option<EventKey> },
        Click { offset: Option<Point> },
        Set { on: bool, may_be_mixed: bool },
        Enter {
            text: String,
            /// The text as each type of date field takes it.
            dates: BTreeMap<String, String>,
            /// What the field held when typing was interrupted.
            resume: Option<String>,
            erase: bool,
            left: usize,
            has_waited: bool,
        },
        Select { option: String, on: bool },
        Pick { list: String },
        Upload { uploads: Vec<Upload> },
        Lift,
        Drop,
    }

    /// A field that has the focus, and is ready for keys.
    #[derive(Default)]
    pub struct Field {
        pub value: String,
        pub resumed: bool,
        /// The text is selected, and a key has to put the caret at its end.
        pub needs_caret: bool,
        /// A script of the page listens to its keys.
        pub is_heard: bool,
    }

    /// A `reason` finishes a sentence about the control.
    #[serde(tag = "is")]
    pub enum Outcome {
        Done,
        /// Real input is to go to this point.
        Aimed { point: Point },
        /// As `Aimed`, at a box that is partly checked.
        Mixed { point: Point },
        /// An option of a drawn list, with no point if it is chosen already.
        Option { point: Option<Point>, several: bool },
        Field { field: Field },
        /// The page is to have a moment to act on the focus.
        Focused,
        /// A list that the page draws itself.
        List { id: String, open: bool },
        /// The change is prepared, and a `Commit` makes it.
        Prepared,
        /// It may pass with time. The mouse rests on what is in the way, and is to move `away`.
        Blocked { reason: String, away: Option<Point> },
        Refused { reason: String },
    }
}
