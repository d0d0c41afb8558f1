//! Action words that are written in Rust: how they are found, and how cells become their arguments.

mod arguments;
mod panics;
mod returned;

use std::collections::BTreeMap;

use abt_browser::Locator;
use abt_cluster::name::key;
use abt_cluster::{Problem, Signature, Target, Value, Vocabulary};
use futures_util::future::BoxFuture;

pub use arguments::{Arguments, Column, FromCell, Secret, Variable, parameter};
pub(crate) use panics::caught;
pub use returned::{Returned, Row};

use crate::{Context, Error, Result};

/// A word from any other package is a project's own, and takes the place of one from this.
const BUILT_IN_PACKAGE: &str = "abt-actions";

/// What `#[action]` registers.
pub struct Word {
    /// The handler's doc comment.
    pub help: &'static str,
    pub package: &'static str,
    pub file: &'static str,
    pub line: u32,
    #[doc(hidden)]
    pub describe: fn() -> Signature,
    #[doc(hidden)]
    pub run: for<'a> fn(&'a mut Context, Arguments) -> BoxFuture<'a, Result<Option<Value>>>,
}

inventory::collect!(Word);

impl Word {
    pub fn is_built_in(&self) -> bool {
        self.package == BUILT_IN_PACKAGE
    }
}

/// Every word that is linked into the program, in alphabetical order.
pub struct Registry {
    pub(crate) words: Vec<&'static Word>,
    pub vocabulary: Vocabulary,
    pub(crate) control_types: BTreeMap<String, String>,
}

impl Registry {
    /// `control_types` gives a CSS selector for each `Type=` that the project adds.
    pub fn new(control_types: BTreeMap<String, String>) -> Result<Self> {
        let mut all: Vec<&'static Word> = inventory::iter::<Word>.into_iter().collect();
        all.sort_by_key(|word| (!word.is_built_in(), word.file, word.line));
        let mut by_name: BTreeMap<String, (&'static Word, Signature)> = BTreeMap::new();
        for word in all {
            let signature = (word.describe)();
            let (name, place) = (key(&signature.name), |word: &Word| format!("{}:{}", word.file, word.line));
            if abt_cluster::is_reserved(&name) {
                let message =
                    format!("the action `{name}` at {} has the name of a word of the language", place(word));
                return Err(Error::new(message).with_hint("rename it"));
            }
            if let Some((other, _)) = by_name.insert(name.clone(), (word, signature))
                && other.is_built_in() == word.is_built_in()
            {
                let message =
                    format!("the action `{name}` is defined at {} and at {}", place(other), place(word));
                return Err(Error::new(message).with_hint("rename or remove one of them"));
            }
        }
        let (words, signatures) = by_name.into_values().unzip();
        let types = control_types.clone();
        // Large workbooks name the same controls over and over.
        let sound = std::sync::Mutex::new(std::collections::HashSet::<String>::new());
        let check_recognition = move |Target { recognition, values, .. }: &Target| -> Result<(), Problem> {
            let mut sound = sound.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            if !values.is_empty() || !sound.contains(recognition) {
                Locator::parse_entry(recognition, &types, values)
                    .map_err(|error| Error::from(error).into_problem())?;
                sound.extend(values.is_empty().then(|| recognition.clone()));
            }
            Ok(())
        };
        Ok(Self { words, vocabulary: Vocabulary::new(signatures, check_recognition), control_types })
    }

    pub fn words(&self) -> impl Iterator<Item = (&Signature, &'static Word)> {
        self.vocabulary.words().iter().zip(self.words.iter().copied())
    }
}
