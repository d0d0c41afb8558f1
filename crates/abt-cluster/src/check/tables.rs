//! Checks a `run action table` row, and makes its cases.

use std::collections::HashMap;

use abt_sheet::Problem;

use super::Checker;
use super::settings::choice;
use super::steps::Site;
use super::variables::Known;
use crate::name::{Unique, key};
use crate::syntax::Block;
use crate::table::{Conditions, MOST_CASES, Table, TableCase, expand, find_gaps, find_overlaps};
use crate::{Call, Callee, Cluster, RoutineId, Step, StepKind, TableRun};

const LONGEST_VALUES: usize = 140;

impl Checker<'_> {
    pub(super) fn table_run(
        &mut self,
        block: &Block,
        cluster: &Cluster,
        known: &mut Known,
        names: &mut Unique,
    ) -> Option<TableRun> {
        let (bound, row, scope) = (self.bind_grammar(&block.line), &block.line.row, &cluster.scope);
        let marks = self.only_marks(&block.body, &Site { scope, heading: block.heading });
        let table =
            bound.cells[0].and_then(|cell| self.lookup(scope, row, cell.column, scope.table(&cell.text)));
        let scenario =
            bound.cells[1].and_then(|cell| self.lookup(scope, row, cell.column, scope.scenario(&cell.text)));
        let combinations = bound.cells[2].and_then(|cell| {
            let chosen = choice(&cell.text, "a way to combine values", &["all combinations", "pairwise"]);
            self.mistakes.take(row, cell.column, chosen)
        });
        let scenario = scenario?;
        self.is_run.insert(scenario);
        let mut named = Vec::new();
        Step::walk(&self.routines[scenario].steps, &mut |step| {
            if let StepKind::Call(Call { callee: Callee::Outcome(situation), .. }) = step.kind {
                named.push(situation);
            }
        });
        let Some(table) = table.filter(|table| !table.is_faulty) else {
            self.is_run.extend(named);
            return None;
        };
        self.follow_marks(&marks, known);
        self.read_table(&table, known);
        known.read.clear();
        self.follow_routines([scenario], known);

        let outcomes = self.outcomes(&table, scenario, &named, row)?;
        let mut run = TableRun {
            row: row.clone(),
            marks,
            table,
            scenario,
            outcomes,
            pairwise_rows: Vec::new(),
            cases: Vec::new(),
        };
        let (table, scenario_name) = (run.table.clone(), self.routines[scenario].signature.name.clone());
        let mut case = |row: usize, shown: Vec<&str>, conditions| {
            let name =
                format!("{scenario_name}: {} row {}{}", table.name, row + 1, values_in_name(&table, &shown));
            TableCase { name: names.name(name), row, conditions }
        };
        if table.outcome.is_none() {
            let texts = |row| (0..table.columns.len()).map(|column| table.text(row, column)).collect();
            run.cases = (0..table.rows.len()).map(|row| case(row, texts(row), Vec::new())).collect();
            return Some(run);
        }
        let conditions = Conditions::new(&table, self.date_format.as_deref(), &mut self.mistakes)?;
        let is_read = |row: usize, column: usize| {
            let by_outcome = known.read_by_outcome.get(&run.outcomes[row]);
            by_outcome.into_iter().chain([&known.read]).any(|read| read.contains(&table.columns[column].key))
        };
        find_overlaps(&conditions, &is_read, &mut self.mistakes);
        find_gaps(&conditions, &mut self.mistakes);
        let expansion = expand(&conditions, combinations == Some(0)).map_err(|row| {
            let message = format!("with this row, the table makes more than {MOST_CASES} cases");
            self.mistakes.at_row(
                &table.rows[row].row,
                message,
                "use fewer - cells and (from) columns, or split the table",
            );
        });
        let expansion = expansion.ok()?;
        for (row, tried) in expansion.cases {
            let (shown, conditions): (Vec<String>, _) = tried.into_iter().unzip();
            run.cases.push(case(row, shown.iter().map(String::as_str).collect(), conditions));
        }
        run.pairwise_rows = expansion.pairwise_rows;
        Some(run)
    }

    /// The situation of each row. `named` are those that the scenario names.
    fn outcomes(
        &mut self,
        table: &Table,
        scenario: RoutineId,
        named: &[RoutineId],
        run: &std::sync::Arc<crate::Row>,
    ) -> Option<Vec<RoutineId>> {
        let scope = self.routines[scenario].scope.clone();
        let Some(column) = table.outcome else {
            if let Some(situation) = named.first() {
                let name = &self.routines[*situation].signature.name;
                let message = format!(
                    "the scenario names the outcome `{name}`, and `{}` has no `outcome` column",
                    table.name
                );
                self.mistakes.at_row(run, message, "add that column, right of the conditions");
            } else if let Some(range) = table.columns.iter().find(|column| column.is_range) {
                let message = format!(
                    "`{}` has no `outcome` column, so `{} (from)` holds plain values",
                    table.name, range.name
                );
                self.mistakes.warn(&table.row, message, "add an `outcome` column to have its ranges tried");
            }
            self.is_run.extend(named);
            return Some(Vec::new());
        };
        let mut found: HashMap<String, Result<RoutineId, Problem>> = HashMap::new();
        let mut outcomes = Vec::new();
        for (index, row) in table.rows.iter().enumerate() {
            let name = table.text(index, column);
            let outcome =
                found.entry(key(name)).or_insert_with(|| self.outcome(name, scenario, named)).clone();
            outcomes.push(self.lookup(&scope, &row.row, table.columns[column].column, outcome));
        }
        let outcomes: Option<Vec<RoutineId>> = outcomes.into_iter().collect();
        if outcomes.is_none() {
            self.is_run.extend(named);
        }
        outcomes
    }

    fn outcome(
        &mut self,
        name: &str,
        scenario: RoutineId,
        named: &[RoutineId],
    ) -> Result<RoutineId, Problem> {
        let scope = self.routines[scenario].scope.clone();
        if name.is_empty() {
            return Err(Problem::new("this row has no outcome", "write the name of a situation"));
        }
        let situation = scope.situation(name)?;
        let is_first_use = self.is_run.insert(situation);
        if self.is_action(&scope, &key(name)) {
            let message = format!(
                "the outcome `{name}` has the name of an action, so a scenario cannot tell them apart"
            );
            return Err(Problem::new(message, "rename the situation"));
        }
        if !named.contains(&situation) {
            let message = format!(
                "the scenario `{}` never names the outcome `{name}`",
                self.routines[scenario].signature.name
            );
            return Err(Problem::new(
                message,
                format!("add a row `{name}` to the scenario, where it is to be checked"),
            ));
        }
        if is_first_use && self.routines[situation].written.is_empty() {
            self.warn_of_empty_situation(situation);
        }
        Ok(situation)
    }

    pub(super) fn warn_of_empty_situation(&mut self, id: RoutineId) {
        let crate::Routine { row, signature, .. } = &self.routines[id];
        let message = format!("the situation `{}` checks nothing", signature.name);
        self.mistakes.warn(row, message, "add a row that only holds there, such as `check text`");
    }
}

fn values_in_name(table: &Table, shown: &[&str]) -> String {
    let pair = |(column, text): (&crate::table::Column, &&str)| {
        format!("{}={}", column.name, crate::name::fold(text))
    };
    let (mut values, mut length) = (Vec::new(), 0);
    for pair in table.columns.iter().zip(shown).map(pair) {
        // Only whole values are left out: half a secret would escape its mask.
        length += pair.len();
        if length > LONGEST_VALUES {
            values.push("…".into());
            break;
        }
        values.push(pair);
    }
    if values.is_empty() { String::new() } else { format!(" ({})", values.join(", ")) }
}
