//! What `abt check` finds.

use std::sync::Arc;

use abt_journal::Place;
use abt_sheet::Problem;

use crate::Row;

#[derive(Clone, Debug)]
pub struct Mistake {
    /// A warning does not keep a run from starting.
    pub is_warning: bool,
    pub place: Place,
    pub message: String,
    pub hint: String,
    pub row: Option<Arc<Row>>,
}

#[derive(Debug)]
pub struct Unreadable {
    /// From 1, or zero for the file as a whole.
    pub line: u32,
    pub problem: Problem,
}

impl From<Problem> for Unreadable {
    fn from(problem: Problem) -> Self {
        Self { line: 0, problem }
    }
}

#[derive(Default)]
pub(crate) struct Mistakes(Vec<Mistake>);

impl Mistakes {
    pub fn at_place(&mut self, place: Place, problem: Problem) {
        let Problem { message, hint } = problem;
        self.0.push(Mistake { is_warning: false, place, message, hint, row: None });
    }

    pub fn at_cell(&mut self, row: &Arc<Row>, column: u32, problem: Problem) {
        let (place, Problem { message, hint }) = (row.place.in_column(column), problem);
        self.0.push(Mistake { is_warning: false, place, message, hint, row: Some(row.clone()) });
    }

    pub fn at_row(&mut self, row: &Arc<Row>, message: impl Into<String>, hint: impl Into<String>) {
        self.at_cell(row, row.place.column, Problem::new(message, hint));
    }

    pub fn warn(&mut self, row: &Arc<Row>, message: impl Into<String>, hint: impl Into<String>) {
        self.warn_at(row.place.clone(), Some(row), Problem::new(message, hint));
    }

    pub fn warn_at(&mut self, place: Place, row: Option<&Arc<Row>>, problem: Problem) {
        let Problem { message, hint } = problem;
        self.0.push(Mistake { is_warning: true, place, message, hint, row: row.cloned() });
    }

    pub fn duplicate(&mut self, row: &Arc<Row>, what: &str, first: &Place) {
        let column = row.cells.first().map_or(row.place.column, |cell| cell.column);
        let hint = format!("the other one is at {first}: rename or remove one of them");
        self.at_cell(row, column, Problem::new(format!("there is already {what}"), hint));
    }

    /// The value, or `None` once its problem is recorded.
    pub fn take<T>(&mut self, row: &Arc<Row>, column: u32, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.at_cell(row, column, problem)).ok()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn errors(&self) -> usize {
        self.0.iter().filter(|mistake| !mistake.is_warning).count()
    }

    /// Looking for near names costs time for each mistake, and nobody reads the thousandth hint.
    pub fn suggest<'a>(
        &self,
        name: &str,
        among: impl IntoIterator<Item = &'a str>,
        otherwise: &str,
    ) -> String {
        if self.0.len() > 1000 { otherwise.to_owned() } else { crate::name::suggest(name, among, otherwise) }
    }

    /// In the order of the sheets, each mistake once.
    pub fn into_sorted(mut self) -> Vec<Mistake> {
        self.0.sort_by(|a, b| (&a.place, &a.message).cmp(&(&b.place, &b.message)));
        self.0.dedup_by(|a, b| a.place == b.place && a.message == b.message);
        self.0
    }
}
