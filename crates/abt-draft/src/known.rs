//! What the project has: its words, defined actions, variables and secrets.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use abt_cluster::name::key;
use abt_cluster::{Plan, Scope, Signature, Vocabulary};
use abt_journal::Place;

use crate::action::Action;
use crate::flatten::Flattener;

#[derive(Clone)]
pub struct Known {
    pub(crate) vocabulary: Arc<Vocabulary>,
    pub(crate) actions: Vec<Arc<Action>>,
    /// For each workbook, the actions and windows that it defines or brings in, each with the file that has it.
    names: HashMap<PathBuf, HashMap<String, PathBuf>>,
    pub(crate) secrets: Vec<(String, String)>,
    /// By key.
    pub(crate) variables: HashMap<String, String>,
    pub(crate) workbook: Option<PathBuf>,
}

impl Known {
    pub fn new(vocabulary: Arc<Vocabulary>) -> Self {
        let (names, variables) = Default::default();
        Self { vocabulary, actions: Vec::new(), names, secrets: Vec::new(), variables, workbook: None }
    }

    /// Recorded rows fold into the actions that the plan's workbooks define. It was checked with the same vocabulary.
    pub fn with_actions(mut self, plan: &Plan) -> Self {
        let mut files: HashMap<Arc<str>, PathBuf> = HashMap::new();
        let mut file_of = |place: &Place| {
            files.entry(place.file.clone()).or_insert_with(|| identity(Path::new(&*place.file))).clone()
        };
        let earlier: Vec<PathBuf> = self.names.keys().cloned().collect();
        let vocabulary = self.vocabulary.clone();
        let mut flattener = Flattener::new(&plan.routines, &vocabulary);
        for (id, routine) in plan.routines.iter().enumerate() {
            let file = file_of(&routine.row.place);
            if key(&routine.row.action) == "define action" && !earlier.contains(&file) {
                self.actions.push(Arc::new(flattener.action(id, file.clone())));
            }
            self.names.entry(file).or_insert_with(|| names_in(&routine.scope, plan, &mut file_of));
        }
        // A workbook that is only an interface map has no routine to tell its names.
        for (name, place) in plan.scopes.iter().flat_map(Scope::windows) {
            let file = file_of(place);
            self.names.entry(file.clone()).or_default().insert(format!("window {name}"), file);
        }
        self
    }

    /// A password that has the value of one of these gets its name.
    pub fn with_secrets(mut self, secrets: impl IntoIterator<Item = (impl ToString, impl ToString)>) -> Self {
        self.secrets.extend(secrets.into_iter().map(|(name, value)| (name.to_string(), value.to_string())));
        self
    }

    /// Those that every run of the project has.
    pub fn with_variables(
        mut self,
        variables: impl IntoIterator<Item = (impl ToString, impl ToString)>,
    ) -> Self {
        self.variables
            .extend(variables.into_iter().map(|(name, value)| (key(&name.to_string()), value.to_string())));
        self
    }

    /// The rows are meant to be pasted into this workbook, so its actions win over their namesakes.
    pub fn for_workbook(self, path: &Path) -> Self {
        Self { workbook: Some(identity(path)), ..self }
    }

    /// The built-in word, or the one of a library or of the project's Rust, that a row's first cell names.
    pub(crate) fn word(&self, action: &str) -> Option<&Signature> {
        let name = key(action);
        let as_check = || self.vocabulary.index_of(&format!("check {}", name.strip_prefix("assert ")?));
        self.vocabulary.index_of(&name).or_else(as_check).map(|index| &self.vocabulary.words()[index])
    }

    /// Whether one workbook can use them all: two actions or windows with one name are a mistake.
    pub(crate) fn can_use(&self, file: &Path, with: &[PathBuf]) -> bool {
        let Some(own) = self.names.get(file) else { return true };
        let others = with.iter().chain(&self.workbook).filter_map(|other| self.names.get(other));
        // SAFS maps add to each other.
        let is_map = |file: &Path| file.extension().is_some_and(|end| end.eq_ignore_ascii_case("map"));
        let clashes = |(name, other): (&String, &PathBuf)| {
            own.get(name).is_some_and(|own| own != other && !is_map(own) && !is_map(other))
        };
        !others.flatten().any(clashes)
    }

    /// Whether the workbook that the rows are for is this file, or uses it already.
    pub(crate) fn is_at_hand(&self, file: &Path) -> bool {
        self.workbook.as_ref().is_some_and(|workbook| {
            workbook == file
                || self.names.get(workbook).is_some_and(|names| names.values().any(|own| own == file))
        })
    }
}

fn names_in(
    scope: &Scope,
    plan: &Plan,
    file_of: &mut impl FnMut(&Place) -> PathBuf,
) -> HashMap<String, PathBuf> {
    let actions =
        scope.defined_actions().map(|(name, id)| (format!("action {name}"), &plan.routines[id].row.place));
    let windows = scope.windows().map(|(name, place)| (format!("window {name}"), place));
    actions.chain(windows).map(|(name, place)| (name, file_of(place))).collect()
}

/// The same for each path to one file or folder, even where its last parts do not exist yet.
pub fn identity(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into());
    let real = |start: &Path| {
        Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?).components().collect())
    };
    path.ancestors().find_map(real).unwrap_or_else(|| path.clone())
}
