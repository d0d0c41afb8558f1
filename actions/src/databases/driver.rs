//! What the three kinds of database have in common.

use std::collections::hash_map::{Entry, HashMap};
use std::time::Duration;

use abt::Error;
use futures_util::TryStreamExt;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use sqlx::{Column as _, Row};

use super::parameters::{Kind, Values};
use super::statement::Statement;
use super::targets::{Column, TableName, Target, targets};
use crate::rows::{Datum, MOST_ROWS};

const MOST_MEGABYTES: usize = 50;

pub type Outcome<T = ()> = Result<T, Trouble>;

pub enum Trouble {
    Database(sqlx::Error),
    /// A cell does not fit its `?`.
    Value(Error),
    /// The result is past this limit.
    TooLarge(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// The rows that it gives are dropped.
    Run,
    Fetch,
    /// The database must refuse any change.
    ReadOnly,
}

/// One statement, or several if there are no values.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub statement: &'a Statement<'a>,
    pub values: Values<'a>,
    pub access: Access,
    pub time_limit: Duration,
}

#[derive(Default)]
pub struct Answer {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Datum>>,
    pub changed_rows: u64,
}

/// A connection. After an error, [`Driver::roll_back`] makes it fit for the next request.
pub trait Driver: Send {
    fn perform<'a>(&'a mut self, request: Request<'a>) -> BoxFuture<'a, Outcome<Answer>>;

    fn roll_back(&mut self) -> BoxFuture<'_, Outcome>;

    fn close(self: Box<Self>) -> BoxFuture<'static, Outcome>;

    /// Closes it, and ends the statement that it is running, which a server would otherwise go on with.
    fn abort(self: Box<Self>) -> BoxFuture<'static, Outcome>;
}

/// For databases that do not tell the types of parameters.
pub trait Catalog {
    /// The name and the kind of each, in their order. A table that does not exist has none.
    fn columns(&mut self, table: TableName<'_>) -> impl Future<Output = Outcome<Vec<(String, Kind)>>> + Send;
}

impl From<sqlx::Error> for Trouble {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error)
    }
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        Self::Value(error)
    }
}

impl Request<'_> {
    /// Such SQL goes to the database as it is, which finds by itself where each statement ends.
    pub fn is_script(&self) -> bool {
        self.access == Access::Run && self.statement.placeholders().next().is_none()
    }
}

impl Answer {
    pub fn of_change(changed_rows: u64) -> Self {
        Self { changed_rows, ..Self::default() }
    }

    /// Without rows, it has no columns either.
    pub async fn read<R: Row>(
        mut rows: BoxStream<'_, sqlx::Result<R>>,
        datum: impl Fn(&R, usize) -> sqlx::Result<Datum>,
    ) -> Outcome<Self> {
        let (mut answer, mut bytes) = (Self::default(), 0);
        while let Some(row) = rows.try_next().await? {
            if answer.rows.is_empty() {
                answer.columns = row.columns().iter().map(|column| column.name().into()).collect();
            } else if answer.rows.len() == MOST_ROWS {
                return Err(Trouble::TooLarge(format!("{MOST_ROWS} rows")));
            }
            let cells: Vec<Datum> =
                (0..row.len()).map(|index| datum(&row, index)).collect::<Result<_, _>>()?;
            bytes += cells.iter().map(|cell| cell.text.len()).sum::<usize>();
            if bytes > MOST_MEGABYTES * 1_000_000 {
                return Err(Trouble::TooLarge(format!("{MOST_MEGABYTES} MB")));
            }
            answer.rows.push(cells);
        }
        Ok(answer)
    }
}

/// What each `?` takes, going by the column that it stands beside.
pub async fn kinds(statement: &Statement<'_>, catalog: &mut impl Catalog) -> Outcome<Vec<Kind>> {
    let (mut kinds, mut known) = (Vec::new(), HashMap::new());
    for target in targets(statement) {
        kinds.push(match target {
            Target::Text => Kind::Text,
            Target::Cast(declared) => Kind::of_type(declared),
            Target::Count => Kind::Number,
            Target::Operand => Kind::Operand,
            Target::Unknown => Kind::Unknown,
            Target::Column(tables, column) => {
                for &table in &tables {
                    if let Entry::Vacant(entry) = known.entry(table) {
                        entry.insert(catalog.columns(table).await?);
                    }
                }
                let found = tables.iter().find_map(|table| match column {
                    Column::At(place) => known[table].get(place),
                    Column::Named(name) => {
                        known[table].iter().find(|(own, _)| own.eq_ignore_ascii_case(name))
                    }
                });
                match (found, column) {
                    (Some((_, Kind::Unknown)) | None, Column::Named(_)) if statement.is_query() => {
                        Kind::Operand
                    }
                    (found, _) => found.map_or(Kind::Unknown, |(_, kind)| *kind),
                }
            }
        });
    }
    Ok(kinds)
}
