//! A table as a handler sees it.

use std::sync::Arc;

use abt_cluster::{Env, Record, Value};

use crate::error::Result;

/// A row of the table that the action takes, made by [`Table::row`].
pub struct Row(pub(crate) Value);

/// A table of the workbook, with its cells worked out.
pub struct Table {
    source: Arc<abt_cluster::table::Table>,
    rows: Vec<Record>,
}

impl Table {
    pub(super) fn work_out(source: &Arc<abt_cluster::table::Table>, env: &mut dyn Env) -> Result<Self> {
        let rows =
            (0..source.rows.len()).map(|row| source.record(row, &[], env)).collect::<Result<_, _>>()?;
        Ok(Self { source: source.clone(), rows })
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// For each row, the name and the value of each column.
    pub fn rows(&self) -> &[Vec<(String, Value)>] {
        &self.rows
    }

    /// A column's values, from top to bottom.
    pub fn column(&self, name: &str) -> Result<Vec<&Value>> {
        let index = self.source.column(name)?;
        Ok(self.rows.iter().map(|row| &row[index].1).collect())
    }

    /// A row to return from an action. Its variable shows `text`, and has the columns as `#name.column`.
    pub fn row(&self, index: usize, text: &str) -> Row {
        Row(Value::record(text, self.rows[index].clone()))
    }
}
