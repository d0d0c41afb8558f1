//! Copies of a document, from which a report draws it again.

messages! {
    /// Asks for a copy of the document as it is, with no waiting.
    #[derive(Default)]
    pub struct CopyDocument {
        /// The versions that the host has. Of a document among them, only what has changed since is sent.
        pub known: Vec<String>,
        /// The host cannot get at the files of style sheets, so their rules are wanted.
        pub reads_sheets: bool,
    }

    /// What a query adds to the replay.
    pub struct ReplayRequest {
        pub copy: CopyDocument,
        /// Without it there is a copy only if the step acts now.
        pub always: bool,
    }

    pub struct DocumentCopy {
        pub document: String,
        pub version: String,
        /// It does not build on an earlier version.
        pub is_whole: bool,
        /// JSON, which is read only if the replay is kept. abt-replay has its types.
        pub nodes: String,
    }

    pub struct ReplayAnswer {
        /// None if nothing has changed.
        pub copy: Option<DocumentCopy>,
        /// The numbers of the nodes that the step is about.
        pub control: Vec<u32>,
    }
}
