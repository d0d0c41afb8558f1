//! The script that copies what an origin has stored, for the fresh states that start where `initial` ended.

pub const SCRIPT: &str = include_str!("../dist/storage.js");

messages! {
    pub struct SaveStorage;

    pub struct Stored {
        /// None if the origin has stored nothing.
        pub json: Option<String>,
        /// The kinds of value that cannot be copied.
        pub left_out: Vec<String>,
    }

    pub struct RestoreStorage {
        pub json: String,
    }

    /// Runs before the page's own scripts, so that the keys which they make can be copied.
    pub struct KeepKeysExtractable;
}

crate::requests! {
    saveStorage: SaveStorage => Stored,
    restoreStorage: RestoreStorage => (),
    keepKeysExtractable: KeepKeysExtractable => (),
}
