//! All the words that a program knows: its own, and those of the project's libraries.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use abt_browser::Locator;
use abt_cluster::name::key;
use abt_cluster::{Problem, Signature, Target, Value, Vocabulary};
use futures_util::future::BoxFuture;

use super::draft::Draft;
use crate::context::{Arguments, Context, Handler, Opener};
use crate::error::{Error, Result};
use crate::settings::WordSettings;

/// A word from any other package is a project's own, and takes the place of one from this.
const BUILT_IN_PACKAGE: &str = "abt-actions";

type Returning<'a> = BoxFuture<'a, Result<Option<Value>>>;
type Check = fn(&Draft) -> Result;
type LibraryCall = dyn for<'a> Fn(&'a mut Context, Vec<Vec<Value>>) -> Returning<'a> + Send + Sync;

/// What `#[action]` registers.
pub struct RustWord {
    pub help: &'static str,
    pub package: &'static str,
    pub file: &'static str,
    pub line: u32,
    pub describe: fn() -> Signature,
    pub opens: &'static [Opener],
    pub check: Option<Check>,
    pub run: for<'a> fn(&'a mut Context, Arguments) -> Returning<'a>,
}

inventory::collect!(RustWord);

pub struct LibraryWord {
    pub signature: Signature,
    pub help: String,
    pub library: String,
    /// It gets the values of each parameter's cells.
    pub run: Box<LibraryCall>,
}

pub struct Word {
    pub help: String,
    pub origin: Origin,
    check: Option<Check>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Project { file: &'static str, line: u32 },
    Library(String),
    BuiltIn { file: &'static str, line: u32 },
}

/// In alphabetical order.
pub struct Registry {
    pub vocabulary: Arc<Vocabulary>,
    words: Vec<Word>,
    pub(crate) handlers: Vec<Handler>,
    pub(crate) control_types: BTreeMap<String, String>,
}

type Entry = (Signature, Word, Handler);

impl Word {
    pub fn is_built_in(&self) -> bool {
        matches!(self.origin, Origin::BuiltIn { .. })
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Project { file, line } | Self::BuiltIn { file, line } => write!(f, "at {file}:{line}"),
            Self::Library(name) => write!(f, "in the library `{name}`"),
        }
    }
}

impl RustWord {
    fn entry(&self) -> Entry {
        let Self { file, line, opens, check, run, .. } = *self;
        let origin = match self.package {
            BUILT_IN_PACKAGE => Origin::BuiltIn { file, line },
            _ => Origin::Project { file, line },
        };
        (
            (self.describe)(),
            Word { help: self.help.into(), origin, check },
            Handler { run: Arc::new(run), opens },
        )
    }
}

impl LibraryWord {
    fn entry(self) -> Entry {
        let Self { signature, help, library, run } = self;
        let handler = Handler {
            run: Arc::new(move |cx, Arguments(all)| {
                run(cx, all.into_iter().map(|(_, values)| values).collect())
            }),
            opens: &[],
        };
        (signature, Word { help, origin: Origin::Library(library), check: None }, handler)
    }
}

impl Registry {
    /// `control_types` gives a CSS selector for each `Type=` that the project adds.
    pub fn new(control_types: BTreeMap<String, String>, of_libraries: Vec<LibraryWord>) -> Result<Self> {
        let linked = inventory::iter::<RustWord>.into_iter().map(RustWord::entry);
        let mut all: Vec<Entry> = linked.chain(of_libraries.into_iter().map(LibraryWord::entry)).collect();
        all.sort_by_key(|(_, word, _)| (!word.is_built_in(), word.origin.clone()));
        let mut by_name: BTreeMap<String, Entry> = BTreeMap::new();
        for entry in all {
            let (name, origin, is_built_in) =
                (key(&entry.0.name), entry.1.origin.clone(), entry.1.is_built_in());
            if abt_cluster::is_reserved(&name) {
                let message = format!("the action `{name}` {origin} has the name of a word of the language");
                return Err(Error::new(message).with_hint("rename it"));
            }
            if let Some((_, other, _)) = by_name.insert(name.clone(), entry)
                && other.is_built_in() == is_built_in
            {
                let message = format!("the action `{name}` is defined {} and {origin}", other.origin);
                return Err(Error::new(message).with_hint("rename or remove one of them"));
            }
        }
        let (signatures, words, handlers) = by_name.into_values().collect();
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
        let vocabulary = Arc::new(Vocabulary::new(signatures, check_recognition));
        Ok(Self { vocabulary, words, handlers, control_types })
    }

    /// Whether the program has Rust words beside the built-in ones.
    pub fn has_project_words() -> bool {
        inventory::iter::<RustWord>.into_iter().any(|word| word.package != BUILT_IN_PACKAGE)
    }

    pub fn words(&self) -> impl Iterator<Item = (&Signature, &Word)> {
        self.vocabulary.words().iter().zip(&self.words)
    }

    /// As [`abt_cluster::RowCheck`].
    pub fn check_row(
        &self,
        settings: &WordSettings,
        word: usize,
        cells: Vec<Vec<Option<&Value>>>,
    ) -> Result<(), (Option<usize>, Problem)> {
        let Some(check) = self.words[word].check else { return Ok(()) };
        let draft =
            Draft { signature: &self.vocabulary.words()[word], cells, settings, is_undecided: false.into() };
        match check(&draft) {
            Err(error) if !draft.is_undecided.get() => Err((
                error.0.parameter.as_deref().and_then(|name| draft.index_of(name)),
                error.into_problem(),
            )),
            _ => Ok(()),
        }
    }
}
