//! Finds rows of an action table that apply to the same input, and inputs that no row covers.

use std::collections::{BTreeMap, HashMap};

use super::conditions::{Conditions, Domain, Pattern};
use crate::mistake::Mistakes;
use crate::name::{fold, key};

const MOST_GAPS: usize = 5;
/// Whether rows cover everything is as hard as satisfiability, so the search looks at no more rows than this.
const SEARCH_LIMIT: usize = 5_000_000;

/// `is_read` says whether the case of a row reads a column. Columns that it does not read are remarks.
pub fn find_overlaps(
    conditions: &Conditions<'_>,
    is_read: &dyn Fn(usize, usize) -> bool,
    mistakes: &mut Mistakes,
) {
    let table = conditions.table;
    let outcome = table.outcome.unwrap_or_default();
    let difference = |a: usize, b: usize| {
        let differs = |column: &usize| fold(table.text(a, *column)) != fold(table.text(b, *column));
        let other_outcome = key(table.text(a, outcome)) != key(table.text(b, outcome));
        other_outcome
            .then_some(outcome)
            .or_else(|| (outcome + 1..table.columns.len()).filter(|column| is_read(a, *column)).find(differs))
    };
    let mut first_with: HashMap<&Pattern, usize> = HashMap::new();
    for (row, pattern) in conditions.patterns.iter().enumerate() {
        let earlier = match *first_with.entry(pattern).or_insert(row) {
            first if first < row => vec![first],
            _ => conditions.matching(pattern).into_iter().take_while(|other| *other < row).collect(),
        };
        let contradicted = earlier.iter().copied().find(|other| difference(row, *other).is_some());
        let Some(other) = contradicted.or(earlier.first().copied()) else { continue };
        let both = pattern.iter().zip(&conditions.patterns[other]).map(|(a, b)| a.or(*b)).collect();
        let (example, number) = (conditions.example(&both), table.rows[other].row.place.row);
        match difference(row, other) {
            Some(column) => mistakes.at_row(
                &table.rows[row].row,
                format!(
                    "this row contradicts row {number}: for {example}, the {} is `{}` here and `{}` there",
                    table.columns[column].name,
                    table.text(row, column),
                    table.text(other, column)
                ),
                "change the conditions of one of them, so that only one row applies",
            ),
            None => mistakes.warn(
                &table.rows[row].row,
                format!("this row repeats row {number}: both apply to {example}"),
                "that input is tried twice; remove or narrow one of the rows",
            ),
        }
    }
}

pub fn find_gaps(conditions: &Conditions<'_>, mistakes: &mut Mistakes) {
    // Where a range ends depends on the plain conditions, so they are settled first.
    let mut order: Vec<usize> = (0..conditions.domains.len()).collect();
    order.sort_by_key(|column| matches!(conditions.domains[*column], Domain::Range(_)));
    let mut search = Search { conditions, input: vec![None; order.len()], gaps: Vec::new(), work: 0 };
    search.visit(&order, (0..conditions.patterns.len()).collect());
    let (table, hint) = (conditions.table, "add a row for it, unless it cannot happen");
    for gap in &search.gaps {
        mistakes.warn(&table.row, format!("no row of `{}` covers {gap}", table.name), hint);
    }
    if search.gaps.is_empty() && search.work > SEARCH_LIMIT {
        let message = format!("`{}` is too intricate to tell whether its rows cover every input", table.name);
        mistakes.warn(&table.row, message, "split it into smaller tables");
    }
}

struct Search<'a> {
    conditions: &'a Conditions<'a>,
    input: Pattern,
    gaps: Vec<String>,
    work: usize,
}

impl Search<'_> {
    fn is_over(&self) -> bool {
        self.gaps.len() >= MOST_GAPS || self.work > SEARCH_LIMIT
    }

    /// `rows` are those that fit the input so far.
    fn visit(&mut self, columns: &[usize], rows: Vec<usize>) {
        let Conditions { patterns, domains, .. } = self.conditions;
        self.work += rows.len() + 1;
        if rows.is_empty() {
            return self.gaps.push(self.conditions.example(&self.input));
        }
        if rows.iter().any(|row| columns.iter().all(|column| patterns[*row][*column].is_none())) {
            return;
        }
        let (column, later) = (columns[0], &columns[1..]);
        let mut groups: BTreeMap<Option<u32>, Vec<usize>> = BTreeMap::new();
        rows.into_iter().for_each(|row| groups.entry(patterns[row][column]).or_default().push(row));
        let dashes = groups.remove(&None).unwrap_or_default();
        // One value that no row names stands for all of them. A range runs on over the starts of other rows.
        let candidates =
            if let Domain::Range(_) = domains[column] { 1 } else { domains[column].len() as u32 };
        if let Some(unnamed) = (0..candidates).find(|value| !groups.contains_key(&Some(*value))) {
            groups.insert(Some(unnamed), Vec::new());
        }
        for (value, mut rows) in groups {
            if self.is_over() {
                break;
            }
            self.input[column] = value;
            rows.extend(&dashes);
            self.visit(later, rows);
        }
        self.input[column] = None;
    }
}
