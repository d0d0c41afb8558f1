//! The words of the language itself, with their parameters. `?` marks one that may be left out.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::Signature;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Heading {
    Cluster,
    Tags,
    Setting,
    Use,
    Initial,
    Final,
    BeforeEach,
    AfterEach,
    TestCase,
    DefineAction,
    Window,
    Table,
    Scenario,
    Situation,
    Move,
    EverySituation,
    Reset,
    RunActionTable,
    PlayGame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    Heading(Heading),
    EndTable,
    Control,
    If,
    ElseIf,
    Else,
    EndIf,
    While,
    EndWhile,
    ForEach,
    EndFor,
    Return,
    Skip,
    KnownBug,
    Lock,
    Borrow,
    Phrase,
    ToDo,
    Comment,
}

const WORDS: &[(&str, Grammar, &str)] = &[
    ("cluster", Grammar::Heading(Heading::Cluster), "name?, description?"),
    ("test module", Grammar::Heading(Heading::Cluster), "name?, description?"),
    ("tags", Grammar::Heading(Heading::Tags), "tag..."),
    ("setting", Grammar::Heading(Heading::Setting), "name, value, argument..."),
    ("use", Grammar::Heading(Heading::Use), "file"),
    ("initial", Grammar::Heading(Heading::Initial), "description?"),
    ("final", Grammar::Heading(Heading::Final), "description?"),
    ("before each", Grammar::Heading(Heading::BeforeEach), "description?"),
    ("after each", Grammar::Heading(Heading::AfterEach), "description?"),
    ("test case", Grammar::Heading(Heading::TestCase), "name, description?, tag..."),
    ("define action", Grammar::Heading(Heading::DefineAction), "name, parameter..."),
    ("window", Grammar::Heading(Heading::Window), "name, recognition?"),
    ("table", Grammar::Heading(Heading::Table), "name"),
    ("scenario", Grammar::Heading(Heading::Scenario), "name"),
    ("situation", Grammar::Heading(Heading::Situation), "name, parameter..."),
    ("move", Grammar::Heading(Heading::Move), "name, next situation, weight?, guard?"),
    ("every situation", Grammar::Heading(Heading::EverySituation), ""),
    ("reset", Grammar::Heading(Heading::Reset), ""),
    ("run action table", Grammar::Heading(Heading::RunActionTable), "table, scenario, combinations?"),
    (
        "play game",
        Grammar::Heading(Heading::PlayGame),
        "start situation, strategy?, percent?, seed?, length?, time?, tries?, after failure?",
    ),
    ("end table", Grammar::EndTable, ""),
    ("control", Grammar::Control, "name, recognition"),
    ("if", Grammar::If, "condition"),
    ("else if", Grammar::ElseIf, "condition"),
    ("else", Grammar::Else, ""),
    ("end if", Grammar::EndIf, ""),
    ("while", Grammar::While, "condition"),
    ("end while", Grammar::EndWhile, ""),
    ("for each", Grammar::ForEach, "table"),
    ("end for", Grammar::EndFor, ""),
    ("return", Grammar::Return, "value?"),
    ("skip", Grammar::Skip, "reason"),
    ("known bug", Grammar::KnownBug, "reference"),
    ("lock", Grammar::Lock, "name"),
    ("borrow", Grammar::Borrow, "table"),
    ("phrase", Grammar::Phrase, "sentence"),
    ("to do", Grammar::ToDo, "note..."),
    ("comment", Grammar::Comment, "text..."),
];

static BY_KEY: LazyLock<HashMap<&str, (Grammar, Signature)>> = LazyLock::new(|| {
    let entry = |&(name, grammar, parameters): &(&'static str, Grammar, &str)| {
        let mut signature = Signature::of_grammar(name, parameters);
        if matches!(grammar, Grammar::ForEach | Grammar::Borrow) {
            signature.parameters[0].kind = crate::Kind::Table;
            signature.returns = crate::Returns::Row;
        }
        (name, (grammar, signature))
    };
    WORDS.iter().map(entry).collect()
});

/// The words that are part of the language and no actions, each with whether it is a heading.
pub fn grammar_words() -> impl Iterator<Item = (&'static Signature, bool)> {
    WORDS.iter().map(|(name, grammar, _)| (&BY_KEY[name].1, matches!(grammar, Grammar::Heading(_))))
}

/// Whether no action can have this key. Words that are also the nouns and verbs of many trades give way to one.
pub fn is_reserved(key: &str) -> bool {
    Grammar::of(key)
        .is_some_and(|grammar| !matches!(grammar, Grammar::Lock | Grammar::Borrow | Grammar::Phrase))
}

impl Grammar {
    pub fn of(key: &str) -> Option<Self> {
        BY_KEY.get(key).map(|(grammar, _)| *grammar)
    }

    pub fn signature(key: &str) -> Option<&'static Signature> {
        BY_KEY.get(key).map(|(_, signature)| signature)
    }
}

impl Heading {
    /// Whether rows may follow it.
    pub fn has_body(self) -> bool {
        !matches!(self, Self::Cluster | Self::Tags | Self::Setting | Self::Use)
    }
}
