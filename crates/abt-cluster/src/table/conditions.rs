//! The conditions of an action table as patterns of small numbers, which are quick to compare.

use std::collections::HashMap;

use abt_sheet::Problem;

use super::Table;
use super::scale::{Scale, position};
use crate::Source;
use crate::mistake::Mistakes;
use crate::name::fold;

/// For each condition, the index of a value of its column, or `None` for `-`.
pub type Pattern = Vec<Option<u32>>;

pub struct Conditions<'a> {
    pub table: &'a Table,
    pub(super) domains: Vec<Domain>,
    pub(super) patterns: Vec<Pattern>,
    /// For each column, the rows that have each value.
    rows_with: Vec<HashMap<Option<u32>, Vec<usize>>>,
}

pub(super) enum Domain {
    /// Each value as it is written, and what it stands for.
    Plain(Vec<(String, Source)>),
    Range(Scale),
}

impl Domain {
    pub fn len(&self) -> usize {
        match self {
            Self::Plain(values) => values.len(),
            Self::Range(scale) => scale.starts.len(),
        }
    }

    pub fn text(&self, value: u32) -> &str {
        match self {
            Self::Plain(values) => &values[value as usize].0,
            Self::Range(scale) => scale.starts[value as usize].1.as_str(),
        }
    }
}

impl<'a> Conditions<'a> {
    /// `None` if a condition has a mistake.
    pub fn new(table: &'a Table, date_format: Option<&str>, mistakes: &mut Mistakes) -> Option<Self> {
        let before = mistakes.count();
        let patterns = vec![Vec::new(); table.rows.len()];
        let mut conditions = Self { table, domains: Vec::new(), patterns, rows_with: Vec::new() };
        for column in 0..table.outcome? {
            let (domain, values) = if table.columns[column].is_range {
                range_column(table, column, date_format, mistakes)
            } else {
                plain_column(table, column)
            };
            if domain.len() == 0 && mistakes.count() == before {
                let problem = Problem::new(
                    format!(
                        "`{}` has no value in any row, so this row makes no case",
                        table.columns[column].name
                    ),
                    "a - tries the values that the column has elsewhere: write one, or remove the column",
                );
                mistakes.at_cell(&table.rows[0].row, table.columns[column].column, problem);
            }
            let mut rows_with: HashMap<Option<u32>, Vec<usize>> = HashMap::new();
            for (row, value) in values.into_iter().enumerate() {
                conditions.patterns[row].push(value);
                rows_with.entry(value).or_default().push(row);
            }
            conditions.domains.push(domain);
            conditions.rows_with.push(rows_with);
        }
        (mistakes.count() == before).then_some(conditions)
    }

    /// The rows that can apply to an input that fits `pattern`, top to bottom.
    pub(super) fn matching(&self, pattern: &Pattern) -> Vec<usize> {
        let candidates = |(column, value): (usize, &Option<u32>)| {
            let rows = |value| self.rows_with[column].get(&value).map_or(&[][..], Vec::as_slice);
            value.map(|value| [rows(Some(value)), rows(None)])
        };
        let fewest = pattern.iter().enumerate().filter_map(candidates).min_by_key(|[a, b]| a.len() + b.len());
        let Some(fewest) = fewest else { return (0..self.patterns.len()).collect() };
        let agree = |(a, b): (&Option<u32>, &Option<u32>)| a.is_none() || b.is_none() || a == b;
        let fits = |row: &usize| self.patterns[*row].iter().zip(pattern).all(agree);
        let mut rows: Vec<usize> = fewest.into_iter().flatten().copied().filter(fits).collect();
        rows.sort_unstable();
        rows
    }

    /// An input that fits `pattern`, in words.
    pub(super) fn example(&self, pattern: &Pattern) -> String {
        let condition = |(column, value): (usize, &Option<u32>)| {
            let text = self.domains[column].text(value.unwrap_or(0));
            format!("{}={}", self.table.columns[column].name, if text.is_empty() { "<empty>" } else { text })
        };
        let conditions: Vec<String> = pattern.iter().enumerate().map(condition).collect();
        if conditions.is_empty() { "every input".into() } else { conditions.join(", ") }
    }
}

/// A spreadsheet's autocorrection turns a hyphen into a dash.
fn is_dont_care(text: &str) -> bool {
    matches!(text, "-" | "–" | "—")
}

fn plain_column(table: &Table, column: usize) -> (Domain, Vec<Option<u32>>) {
    let (mut values, mut indexes) = (Vec::new(), HashMap::new());
    let index = |row: usize| {
        let (text, source) = (table.text(row, column), &table.rows[row].cells[column]);
        let shown = fold(source.literal().map_or(text, |value| value.as_str()));
        let add = |shown: &String| {
            values.push((shown.clone(), source.clone()));
            values.len() as u32 - 1
        };
        (!is_dont_care(text)).then(|| *indexes.entry(shown).or_insert_with_key(add))
    };
    let indexes = (0..table.rows.len()).map(index).collect();
    (Domain::Plain(values), indexes)
}

fn range_column(
    table: &Table,
    column: usize,
    date_format: Option<&str>,
    mistakes: &mut Mistakes,
) -> (Domain, Vec<Option<u32>>) {
    let (mut starts, mut of_dates) = (Vec::new(), None);
    let mut start = |row: usize| {
        let (text, cells) = (table.text(row, column), &table.rows[row]);
        if is_dont_care(text) {
            return None;
        }
        let value = cells.cells[column].literal().cloned().unwrap_or_else(|| text.into());
        let at =
            position(&value, date_format).and_then(|(at, is_date)| match *of_dates.get_or_insert(is_date) {
                column_has_dates if column_has_dates == is_date => Ok(at),
                _ => {
                    Err(Problem::new("this (from) column mixes numbers and dates", "keep to one of the two"))
                }
            });
        let at = mistakes.take(&cells.row, table.columns[column].column, at)?;
        starts.push((at, value));
        Some(at)
    };
    let positions: Vec<_> = (0..table.rows.len()).map(&mut start).collect();
    let scale = Scale::new(starts, of_dates.unwrap_or_default(), date_format);
    let indexes = positions.into_iter().map(|at| Some(scale.index_of(at?))).collect();
    (Domain::Range(scale), indexes)
}
