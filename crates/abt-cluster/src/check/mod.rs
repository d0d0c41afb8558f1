//! Turns sheets into a plan, and finds every mistake that needs no browser on the way.

mod calls;
mod clusters;
mod controls;
mod declare;
mod games;
mod lone;
mod phrases;
mod secrets;
mod settings;
mod steps;
mod tables;
mod variables;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use abt_journal::Place;
use abt_secrets::{suggests_secret, suggests_secret_field};

pub use self::lone::lone_step;
use crate::load::{Document, Loader};
use crate::mistake::Mistakes;
use crate::name::key;
use crate::syntax::{Block, Grammar, Heading, Outside, SheetTree};
use crate::{Mistake, Plan, Problem, Reader, Routine, RoutineId, Row, Scope, Value, Vocabulary};

/// A word's own check of a row. It gets the word's index and, for each parameter, the values of its cells, of which
/// those of expressions are not known. It gives the index of the parameter at fault, if one is.
pub type RowCheck<'a> = &'a dyn Fn(usize, Vec<Vec<Option<&Value>>>) -> Result<(), (Option<usize>, Problem)>;

pub struct Request<'a> {
    /// The files whose clusters are to run.
    pub paths: &'a [PathBuf],
    pub read: Reader<'a>,
    pub vocabulary: &'a Vocabulary,
    /// Those of the command line, by name.
    pub variables: &'a [(String, Value)],
    pub check_row: Option<RowCheck<'a>>,
}

pub struct Checked {
    /// Fit to run only if every mistake is a warning.
    pub plan: Plan,
    pub mistakes: Vec<Mistake>,
    /// Literal cells that are meant for a password field or a secret parameter.
    pub secrets: Vec<String>,
    /// Every file that was read, or could not be.
    pub files: Vec<PathBuf>,
}

pub fn check(request: &Request<'_>) -> Checked {
    let mut mistakes = Mistakes::default();
    let mut loader = Loader::new(request.read, request.vocabulary);
    let mut given: Vec<usize> = request.paths.iter().map(|path| loader.load(path, &mut mistakes)).collect();
    let mut is_given = vec![false; loader.documents.len()];
    given.retain(|index| !std::mem::replace(&mut is_given[*index], true));
    let documents = &loader.documents;

    let mut checker = Checker {
        check_row: request.check_row,
        given: request.variables.iter().map(|(name, value)| (key(name), value.clone())).collect(),
        mistakes,
        ..Checker::new(request.vocabulary)
    };
    let scopes = checker.declare(documents);
    checker.find_mentioned_names(documents);
    checker.fill_routines(documents, &scopes);
    let mut plan = Plan::default();
    for (index, document) in documents.iter().enumerate() {
        for (sheet, scope) in document.sheets.iter().zip(&scopes[index]) {
            let is_notes = checker.check_outside_cells(sheet, scope);
            plan.notes_sheets.extend((is_notes && is_given[index]).then(|| sheet.place.clone()));
        }
    }
    for &index in &given {
        plan.notes_sheets.extend(documents[index].notes.iter().cloned());
        plan.clusters.extend(checker.clusters(&documents[index], &scopes[index]));
    }
    for (index, document) in documents.iter().enumerate().filter(|(index, _)| !is_given[*index]) {
        checker.check_sheets_without_cases(document, &scopes[index]);
    }
    checker.check_what_never_runs(documents, &is_given);
    checker.check_uncalled_actions(&plan.clusters);
    plan.secret_results = checker.trace_secrets(&plan.clusters);

    let mut mistakes = std::mem::take(&mut checker.mistakes).into_sorted();
    mistakes
        .iter_mut()
        .filter(|mistake| !mistake.is_warning)
        .for_each(|mistake| checker.hide_password(mistake));
    mistakes.dedup_by(|a, b| a.place == b.place && a.message == b.message);
    let Checker { routines, secrets, .. } = checker;
    plan.turn_takers = crate::turns::takers(&routines, request.vocabulary);
    plan.routines = routines;
    plan.scopes = scopes.iter().filter_map(|sheets| sheets.first().cloned()).collect();
    Checked { plan, mistakes, secrets: secrets.into_iter().collect(), files: loader.paths }
}

struct Checker<'a> {
    vocabulary: &'a Vocabulary,
    check_row: Option<RowCheck<'a>>,
    /// The variables of the command line, by key.
    given: Vec<(String, Value)>,
    mistakes: Mistakes,
    routines: Vec<Routine>,
    /// For each routine, the block that it is made from.
    blocks: Vec<&'a Block>,
    /// For each situation, its moves.
    moves: HashMap<RoutineId, Vec<RoutineId>>,
    is_run: HashSet<RoutineId>,
    phrases: phrases::Phrases,
    /// For each defined action, the variables that it leaves to its caller's case.
    needs: HashMap<RoutineId, Vec<variables::Read>>,
    /// The keys of the variables that some case may set.
    mentioned: HashSet<String>,
    secrets: HashSet<String>,
    /// Of the sheet whose rows are being checked.
    date_format: Option<String>,
}

impl<'a> Checker<'a> {
    fn new(vocabulary: &'a Vocabulary) -> Self {
        Self {
            vocabulary,
            check_row: None,
            given: Vec::new(),
            mistakes: Mistakes::default(),
            routines: Vec::new(),
            blocks: Vec::new(),
            moves: HashMap::new(),
            is_run: HashSet::new(),
            phrases: phrases::Phrases::of_words(vocabulary),
            needs: HashMap::new(),
            mentioned: HashSet::new(),
            secrets: HashSet::new(),
            date_format: None,
        }
    }

    fn is_action(&self, scope: &Scope, key: &str) -> bool {
        let is_known =
            |key: &str| scope.defined_action(key).is_some() || self.vocabulary.index_of(key).is_some();
        is_known(key) || key.strip_prefix("assert ").is_some_and(|rest| is_known(&format!("check {rest}")))
    }

    /// The row is about to be shown, and its cells may never have been bound to parameters.
    fn hide_password(&mut self, mistake: &mut Mistake) {
        let is_step = |row: &&Arc<Row>| !row.action.is_empty() && Grammar::of(&key(&row.action)).is_none();
        let pairs = mistake.row.iter().filter(is_step).flat_map(|row| row.cells.windows(2));
        for cell in pairs.filter(|pair| suggests_secret_field(&pair[0].text)).map(|pair| &pair[1]) {
            let name = cell.text.trim_start_matches(['#', '>']);
            let is_variable =
                name != cell.text && (suggests_secret(name) || self.mentioned.contains(&key(name)));
            if is_variable {
                continue;
            }
            self.secrets.insert(cell.text.clone());
            if name != cell.text && cell.column == mistake.place.column {
                mistake.message =
                    "this password starts with # or >>, and is no variable or expression that abt knows"
                        .into();
                mistake.hint =
                    "for plain text, put \\ before it; a variable comes from --secret or an earlier row"
                        .into();
            }
        }
    }

    /// Reports action words in cells that nothing reads. Returns whether the sheet is notes.
    fn check_outside_cells(&mut self, sheet: &SheetTree, scope: &Scope) -> bool {
        for (why, row) in &sheet.outside {
            let (text, word) = (&row.action, key(&row.action));
            let is_step = Grammar::of(&word).is_some_and(|grammar| match why {
                Outside::Title => matches!(grammar, Grammar::Heading(_) | Grammar::Skip | Grammar::KnownBug),
                Outside::Margin { has_action } => match grammar {
                    Grammar::Comment => false,
                    Grammar::Heading(Heading::TestCase) | Grammar::Skip | Grammar::KnownBug => true,
                    _ => !has_action,
                },
                Outside::SheetWithoutHeading => false,
            });
            if !is_step && !self.is_action(scope, &word) {
                continue;
            }
            let (stands, hint) = match why {
                Outside::Title => ("above the first heading", "move it below a heading such as `test case`"),
                Outside::Margin { .. } => {
                    ("left of the action column", "move it to the column of the first heading")
                }
                Outside::SheetWithoutHeading => (
                    "in a sheet with no heading",
                    "put a `test case` row above it; if the sheet is notes, start its name with _",
                ),
            };
            let message = format!("`{text}` stands {stands}, where it would never run");
            self.mistakes.at_row(row, message, hint);
            if let Outside::SheetWithoutHeading = why {
                return false;
            }
        }
        sheet.blocks.is_empty()
    }

    /// A file that is only used may serve clusters that are not part of this run.
    fn check_what_never_runs(&mut self, documents: &[Document], is_given: &[bool]) {
        let given = documents
            .iter()
            .zip(is_given)
            .filter(|(document, is_given)| **is_given && !document.is_incomplete);
        let files: HashSet<&str> =
            given.flat_map(|(d, _)| &d.sheets).map(|sheet| &*sheet.place.file).collect();
        for (id, block) in self.blocks.iter().enumerate().filter(|(id, _)| !self.is_run.contains(id)) {
            let (Place { file, .. }, name) = (&block.line.row.place, &self.routines[id].signature.name);
            let (message, hint) = match block.heading {
                Heading::Scenario => {
                    (format!("nothing runs the scenario `{name}`"), "add a `run action table` row")
                }
                Heading::Situation => (
                    format!("nothing reaches the situation `{name}`"),
                    "make it the outcome of a table row, or add a move that leads to it in a game that is played",
                ),
                Heading::Reset | Heading::EverySituation => {
                    (format!("no game runs this `{name}`"), "add a `play game` row to this sheet")
                }
                Heading::Move
                    if self.moves.iter().any(|(s, moves)| moves.contains(&id) && self.is_run.contains(s)) =>
                {
                    (format!("no game makes the move `{name}`"), "add a `play game` row, or remove the move")
                }
                _ => continue,
            };
            if files.contains(&**file) {
                self.mistakes.at_row(&block.line.row, message, hint);
            }
        }
    }
}
