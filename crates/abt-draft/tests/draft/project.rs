//! A folder with workbooks, and a few words that have the signatures of the built-in ones.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use abt_cluster::name::key;
use abt_cluster::{
    Checked, Env, Kind, Need, Parameter, Request, Returns, Signature, StepKind, Usage, Value, Vocabulary,
};
use abt_draft::{Draft, Known, Output, RowId, Step};

pub struct Project(tempfile::TempDir);

pub fn vocabulary() -> Arc<Vocabulary> {
    let parameter = |name: &str| {
        let plain = Parameter::new(
            name.trim_end_matches('?'),
            if name.ends_with('?') { Need::Optional } else { Need::Required },
        );
        match name {
            "control" => Parameter { kind: Kind::Control, ..plain },
            "name" => Parameter { kind: Kind::Variable, ..plain },
            "address" => Parameter { usage: Usage::Address, ..plain },
            "state" => {
                Parameter { usage: Usage::Shown, check: Some(|value, _| value.truth().map(drop)), ..plain }
            }
            "value" => plain,
            _ => Parameter { usage: Usage::Shown, ..plain },
        }
    };
    let word = |line: &str| {
        let mut cells = line.trim().split(" | ");
        let name = cells.next().unwrap();
        Signature {
            parameters: cells.map(parameter).collect(),
            returns: if name == "get text" { Returns::Value } else { Returns::Nothing },
            assigns: name == "set variable",
            is_passive: name == "report",
            ..Signature::new(name)
        }
    };
    let words = "navigate | address
        enter | control | value
        select | control | option
        set | control | state
        click | control
        accept dialog | expected?
        get text | control
        check text | control | expected
        check title | expected
        check exists | control
        set variable | name | value
        report | text";
    Arc::new(Vocabulary::new(words.lines().map(word).collect(), |_| Ok(())))
}

pub fn draft() -> Draft {
    Draft::new(Known::new(vocabulary()))
}

pub fn cells(row: &str) -> Vec<String> {
    row.split('|').map(|cell| cell.trim().into()).collect()
}

/// `*secret` is a password, and `>>name=value` a value that is read.
pub fn step(row: &str) -> Step {
    let cells = cells(row);
    cells[1..].iter().fold(Step::new(&cells[0]), |step, cell| {
        match (cell.strip_prefix('*'), cell.strip_prefix(">>").and_then(|rest| rest.split_once('='))) {
            (Some(password), _) => step.password(password),
            (_, Some((name, value))) => step.read(name, value),
            _ => step.text(cell),
        }
    })
}

pub fn record(draft: &mut Draft, rows: &str) -> Vec<RowId> {
    rows.lines().map(|row| draft.add(step(row))).collect()
}

#[track_caller]
pub fn assert_lines(actual: impl IntoIterator<Item = Vec<String>>, expected: &str) {
    let actual: Vec<String> = actual.into_iter().map(|cells| cells.join(" | ").trim().into()).collect();
    assert_eq!(actual, expected.lines().map(str::trim).collect::<Vec<_>>());
}

#[track_caller]
pub fn assert_rows(draft: &Draft, expected: &str) {
    assert_lines(draft.rows().into_iter().map(|row| row.cells), expected);
}

pub fn check(paths: &[PathBuf], variables: &[(String, String)]) -> Checked {
    abt_cluster::check(&Request {
        paths,
        read: &|path| Ok(abt_sheet::read(path, Default::default())?),
        vocabulary: &vocabulary(),
        variables: &variables
            .iter()
            .map(|(name, value)| (name.clone(), value.as_str().into()))
            .collect::<Vec<_>>(),
        check_row: None,
    })
}

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes each workbook, whose rows have `|` between their cells.
    pub fn knowing(&self, workbooks: &[(&str, &str)]) -> Known {
        for (name, rows) in workbooks {
            let text = abt_sheet::write::csv(&rows.lines().map(cells).collect::<Vec<_>>(), ',');
            abt_sheet::write::file(&self.path(name), text.as_bytes(), false).unwrap();
        }
        let paths: Vec<PathBuf> = workbooks.iter().map(|(name, _)| self.path(name)).collect();
        Known::new(vocabulary()).with_actions(&check(&paths, &[]).plan)
    }

    /// Saves the draft, which must then have no mistake.
    #[track_caller]
    pub fn saved(&self, draft: &Draft, name: &str) -> Checked {
        let path = Output::new(&self.path(name), Vec::new()).unwrap().finish(draft).unwrap().unwrap();
        sound(&path, &draft.secrets())
    }
}

#[track_caller]
pub fn sound(path: &Path, variables: &[(String, String)]) -> Checked {
    let checked = check(&[path.into()], variables);
    assert!(checked.mistakes.is_empty(), "{:#?}", checked.mistakes);
    checked
}

struct Variables(HashMap<String, Value>, fastrand::Rng);

impl Env for Variables {
    fn variable(&mut self, key: &str) -> Option<Value> {
        self.0.get(key).cloned()
    }

    fn now(&mut self) -> chrono::NaiveDateTime {
        Default::default()
    }

    fn random(&mut self) -> &mut fastrand::Rng {
        &mut self.1
    }

    fn date_format(&self) -> Option<&str> {
        None
    }
}

/// What a run would give to each row of the case, in its last cell.
pub fn last_values(checked: &Checked, variables: &[(String, String)]) -> Vec<String> {
    let values = variables.iter().map(|(name, value)| (key(name), value.as_str().into())).collect();
    let mut env = Variables(values, fastrand::Rng::with_seed(0));
    let case = checked.plan.routines.iter().find(|routine| routine.row.action == "test case").unwrap();
    let value = |step: &abt_cluster::Step| {
        let StepKind::Call(call) = &step.kind else { panic!("{step:?}") };
        call.arguments.last().unwrap().as_ref().unwrap().source.evaluate(&mut env).unwrap().to_string()
    };
    case.steps.iter().map(value).collect()
}
