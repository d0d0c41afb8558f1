//! Tables, and the cases that an action table makes.

mod analysis;
mod conditions;
mod expand;
mod pairwise;
mod scale;

use std::collections::HashSet;
use std::sync::Arc;

use abt_sheet::Problem;

pub(crate) use analysis::{find_gaps, find_overlaps};
pub(crate) use conditions::Conditions;
pub(crate) use expand::{MOST_CASES, expand};

use crate::mistake::Mistakes;
use crate::name::{fold, key, listed, suggest};
use crate::syntax::Block;
use crate::{Env, Record, Row, Source, Value};

const MOST_CELLS: usize = 5_000_000;

#[derive(Debug)]
pub struct Table {
    pub name: String,
    /// Its heading.
    pub row: Arc<Row>,
    pub columns: Vec<Column>,
    pub rows: Vec<TableRow>,
    /// The index of the `outcome` column. Those before it are conditions.
    pub outcome: Option<usize>,
    /// The variables that its cells read, each with the row and the column of its first use.
    pub(crate) reads: Vec<(String, Arc<Row>, u32)>,
    /// It has a mistake, so planning it would only repeat that in other words.
    pub(crate) is_faulty: bool,
}

#[derive(Debug)]
pub struct Column {
    /// Without `(from)`.
    pub name: String,
    pub key: String,
    pub is_range: bool,
    /// In the sheet.
    pub column: u32,
}

#[derive(Debug)]
pub struct TableRow {
    pub row: Arc<Row>,
    /// One for each column.
    pub cells: Vec<Source>,
}

#[derive(Debug)]
pub struct TableCase {
    pub name: String,
    /// An index into [`Table::rows`].
    pub row: usize,
    /// What the case tries in place of the row's conditions.
    pub conditions: Vec<Source>,
}

impl Table {
    pub(crate) fn read(name: &str, block: &Block, mistakes: &mut Mistakes) -> Self {
        let (heading, before) = (&block.line.row, mistakes.count());
        let columns = block.body.first().map_or(Vec::new(), |header| read_columns(&header.row, mistakes));
        let mut table = Self {
            name: name.into(),
            row: heading.clone(),
            outcome: columns.iter().position(|column| column.key == "outcome"),
            columns,
            rows: Vec::new(),
            reads: Vec::new(),
            is_faulty: false,
        };
        if block.body.len() < 2 {
            let hint = "add a row of column names and then the data, all with an empty action cell";
            mistakes.at_row(heading, format!("the table `{name}` has no rows of data"), hint);
        } else if block.body.len() * table.columns.len() > MOST_CELLS {
            mistakes.at_row(heading, "this table has more than five million cells", "split it");
        } else {
            let (blank, mut seen) = (Source::Literal("".into()), HashSet::new());
            block.body[1..].iter().for_each(|line| table.add_row(&line.row, &blank, &mut seen, mistakes));
        }
        table.is_faulty = mistakes.count() > before;
        table
    }

    fn add_row(
        &mut self,
        row: &Arc<Row>,
        blank: &Source,
        seen: &mut HashSet<String>,
        mistakes: &mut Mistakes,
    ) {
        let mut cells = vec![blank.clone(); self.columns.len()];
        for cell in &row.cells {
            let Ok(index) = self.columns.binary_search_by_key(&cell.column, |column| column.column) else {
                let hint = "name its column in the table's first row; a remark starts with // and a space";
                mistakes.at_cell(row, cell.column, Problem::new("this cell's column has no name", hint));
                continue;
            };
            let Some(source) = mistakes.take(row, cell.column, Source::of_cell(cell)) else { continue };
            for variable in source.variables() {
                let is_column = self.columns[..index].iter().any(|column| column.key == variable);
                if !is_column && seen.insert(variable.into()) {
                    self.reads.push((variable.into(), row.clone(), cell.column));
                }
            }
            cells[index] = source;
        }
        self.rows.push(TableRow { row: row.clone(), cells });
    }

    pub fn column(&self, name: &str) -> Result<usize, Problem> {
        let (wanted, names) = (key(name), || self.columns.iter().map(|column| column.name.as_str()));
        self.columns.iter().position(|column| column.key == wanted).ok_or_else(|| {
            let hint = suggest(name, names(), &format!("its columns are {}", listed(names())));
            Problem::new(format!("the table `{}` has no column `{name}`", self.name), hint)
        })
    }

    /// A cell as the tester wrote it.
    pub fn text(&self, row: usize, column: usize) -> &str {
        self.rows[row].row.cell(self.columns[column].column).map_or("", |cell| &cell.text)
    }

    /// Works out a row, with `first` in place of its first cells. A cell can read the columns to its left.
    pub fn record(&self, row: usize, first: &[Source], env: &mut dyn Env) -> Result<Record, Problem> {
        let mut env = RowEnv { columns: &self.columns, record: Vec::new(), outer: env };
        let TableRow { row, cells } = &self.rows[row];
        for (column, source) in self.columns.iter().zip(first.iter().chain(&cells[first.len()..])) {
            let value = source.evaluate(&mut env).map_err(|Problem { message, hint }| {
                Problem::new(format!("{message}, at {}", row.place.in_column(column.column)), hint)
            })?;
            env.record.push((column.name.clone(), value));
        }
        Ok(env.record)
    }
}

fn read_columns(header: &Arc<Row>, mistakes: &mut Mistakes) -> Vec<Column> {
    let mut keys = HashSet::new();
    let column = |cell: &abt_sheet::Cell| {
        mistakes.take(header, cell.column, Value::of_cell(cell));
        let text = fold(&cell.text);
        let range = text.rsplit_once('(').filter(|(_, mark)| key(mark).replace(' ', "") == "from)");
        let name = range.map_or(&*text, |(name, _)| name.trim());
        if !keys.insert(key(name)) {
            let problem = Problem::new(format!("there is already a column `{name}`"), "rename one of them");
            mistakes.at_cell(header, cell.column, problem);
        }
        Column { name: name.into(), key: key(name), is_range: range.is_some(), column: cell.column }
    };
    header.cells.iter().map(column).collect()
}

struct RowEnv<'a> {
    columns: &'a [Column],
    record: Record,
    outer: &'a mut dyn Env,
}

impl Env for RowEnv<'_> {
    fn variable(&mut self, key: &str) -> Option<Value> {
        let own = self.columns.iter().zip(&self.record).find(|(column, _)| column.key == key);
        own.map(|(_, (_, value))| value.clone()).or_else(|| self.outer.variable(key))
    }

    fn now(&mut self) -> chrono::NaiveDateTime {
        self.outer.now()
    }

    fn random(&mut self) -> &mut fastrand::Rng {
        self.outer.random()
    }

    fn date_format(&self) -> Option<&str> {
        self.outer.date_format()
    }
}
