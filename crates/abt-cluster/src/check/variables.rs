//! Finds variables that are read where nothing can have set them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use abt_sheet::Problem;

use super::Checker;
use crate::expr::record_and_field;
use crate::load::Document;
use crate::name::key;
use crate::syntax::{Heading, result_name};
use crate::table::Table;
use crate::{Argument, Callee, Claim, Cluster, Kind, Marks, Returns, RoutineId, Row, Scope, Step, StepKind};

/// The variables that may have a value at some row.
#[derive(Clone, Default)]
pub struct Known {
    /// For one that holds a row, its table.
    variables: HashMap<String, Option<Arc<Table>>>,
    /// A table whose name only the run knows has set its columns.
    is_anything: bool,
    /// Every variable that was read, apart from those that only an outcome reads.
    pub read: HashSet<String>,
    pub read_by_outcome: HashMap<RoutineId, HashSet<String>>,
}

/// A variable's key, and the cell that reads it.
#[derive(Clone)]
pub struct Read(String, Arc<Row>, u32);

type Sets = Vec<(String, Option<Arc<Table>>)>;

impl Known {
    pub fn new(names: impl Iterator<Item = String>) -> Self {
        Self { variables: names.map(|name| (name, None)).collect(), ..Self::default() }
    }

    pub fn absorb(&mut self, other: Self) {
        self.is_anything |= other.is_anything;
        self.assume(other.variables.into_iter().collect());
    }

    /// One that may hold rows of two tables may have any column.
    pub fn assume(&mut self, sets: Sets) {
        for (name, table) in sets {
            let known = self.variables.entry(name).or_insert(table.clone());
            known.take_if(|known| table.is_none_or(|table| !Arc::ptr_eq(known, &table)));
        }
    }

    /// `Ok(false)` if it is not known at all.
    fn has(&self, key: &str) -> Result<bool, Problem> {
        if self.is_anything || self.variables.contains_key(key) {
            return Ok(true);
        }
        match record_and_field(key).find_map(|(record, field)| Some((self.variables.get(record)?, field))) {
            Some((Some(table), field)) => table.column(field).map(|_| true),
            found => Ok(found.is_some()),
        }
    }
}

impl Checker<'_> {
    pub(super) fn follow_routines(&mut self, ids: impl IntoIterator<Item = RoutineId>, known: &mut Known) {
        for id in ids {
            self.follow_marks(&self.routines[id].marks.clone(), known);
            let (steps, scope) =
                (std::mem::take(&mut self.routines[id].steps), self.routines[id].scope.clone());
            self.follow_steps(&steps, &scope, known);
            self.routines[id].steps = steps;
        }
    }

    pub(super) fn follow_marks(&mut self, marks: &Marks, known: &mut Known) {
        for claim in &marks.claims {
            if let Claim::Borrow { table, variable } = claim {
                self.report(table_reads(table).collect(), known);
                known.variables.insert(variable.clone(), Some(table.clone()));
            }
        }
    }

    /// For steps that run in a case.
    pub(super) fn follow_steps(&mut self, steps: &[Step], scope: &Scope, known: &mut Known) {
        let mut unknown = Vec::new();
        self.walk(steps, scope, known, &mut unknown, false);
        self.report_unknown(unknown, known);
    }

    /// Makes the table's columns known, as variables.
    pub(super) fn read_table(&mut self, table: &Table, known: &mut Known) {
        self.report(table_reads(table).collect(), known);
        known.assume(table.columns.iter().map(|column| (column.key.clone(), None)).collect());
    }

    pub(super) fn follow_argument(&mut self, row: &Arc<Row>, argument: &Argument, known: &mut Known) {
        self.report(reads(row, argument).collect(), known);
    }

    fn report(&mut self, reads: Vec<Read>, known: &mut Known) {
        let mut unknown = Vec::new();
        self.require(reads, known, &mut unknown);
        self.report_unknown(unknown, known);
    }

    fn require(&mut self, reads: impl IntoIterator<Item = Read>, known: &mut Known, unknown: &mut Vec<Read>) {
        for read in reads {
            known.read.insert(read.0.clone());
            if self.mistakes.take(&read.1, read.2, known.has(&read.0)) == Some(false) {
                unknown.push(read);
            }
        }
    }

    fn report_unknown(&mut self, unknown: Vec<Read>, known: &Known) {
        for Read(name, row, column) in unknown {
            let text = row.cell(column).map_or("", |cell| &cell.text);
            let odd = known
                .variables
                .keys()
                .find(|other| other.contains('-') && text.to_lowercase().contains(*other));
            let hint = if known.variables.contains_key(&name) {
                "it gets its value only in a later row".into()
            } else if let Some(odd) = odd {
                format!("a name with a sign in it goes between brackets: #[{odd}]")
            } else if name.contains(" and ") || name.contains(" or ") || name.starts_with("not ") {
                "AND, OR and NOT are functions, as in #AND(a > 1, NOT(b))".into()
            } else {
                let advice = format!(
                    "set it above with `set variable`, or give it with --var; for plain text, write \\{text}"
                );
                self.mistakes.suggest(&name, known.variables.keys().map(String::as_str), &advice)
            };
            self.mistakes.at_cell(
                &row,
                column,
                Problem::new(format!("there is no variable `{name}` here"), hint),
            );
        }
    }

    /// `is_local` is set inside a defined action, whose variables the actions that it calls do not see.
    fn walk(
        &mut self,
        steps: &[Step],
        scope: &Scope,
        known: &mut Known,
        unknown: &mut Vec<Read>,
        is_local: bool,
    ) {
        for step in steps {
            let row = &step.row;
            match &step.kind {
                StepKind::Call(call) => {
                    self.find_unread_variables(call, row, scope, |checker, name| {
                        (!known.is_anything && known.has(name) == Ok(true)) || checker.is_set_anywhere(name)
                    });
                    let outer =
                        matches!(call.callee, Callee::Outcome(_)).then(|| std::mem::take(&mut known.read));
                    let arguments = call.arguments.iter().flatten().chain(&call.rest);
                    self.require(arguments.flat_map(|argument| reads(row, argument)), known, unknown);
                    self.require(
                        self.table_of(step, scope).iter().flat_map(|t| table_reads(t)),
                        known,
                        unknown,
                    );
                    match call.callee {
                        Callee::Word(_) => {}
                        Callee::Defined(id) if is_local => unknown.extend(self.needs_of(id)),
                        Callee::Defined(id) | Callee::Outcome(id) => {
                            let needs = self.needs_of(id);
                            self.require(needs, known, unknown);
                        }
                    }
                    if let (Callee::Outcome(id), Some(outer)) = (call.callee, outer) {
                        known
                            .read_by_outcome
                            .entry(id)
                            .or_default()
                            .extend(std::mem::replace(&mut known.read, outer));
                    }
                }
                StepKind::If(branches) => {
                    let conditions =
                        branches.iter().filter_map(|branch| Some((&branch.row, branch.condition.as_ref()?)));
                    self.require(
                        conditions.flat_map(|(row, condition)| reads(row, condition)),
                        known,
                        unknown,
                    );
                }
                StepKind::While { condition: argument, .. }
                | StepKind::ForEach { table: argument, .. }
                | StepKind::Return(Some(argument)) => self.require(reads(row, argument), known, unknown),
                StepKind::Return(None) => {}
            }
            if let StepKind::ForEach { record, .. } = &step.kind {
                let table = self.table_of(step, scope);
                self.require(table.iter().flat_map(|table| table_reads(table)), known, unknown);
                known.is_anything |= table.is_none() && record.is_none();
            }
            known.assume(self.own_sets(step, scope));
            if let StepKind::While { body, .. } | StepKind::ForEach { body, .. } = &step.kind {
                // A later round of the loop sees what an earlier one set.
                known.assume(self.sets(body, scope));
            }
            step.bodies().into_iter().for_each(|body| self.walk(body, scope, known, unknown, is_local));
        }
    }

    /// The variables that an action or an outcome reads without having set them.
    fn needs_of(&mut self, id: RoutineId) -> Vec<Read> {
        // Actions may call each other in a chain of any length, so callees are settled first, without recursion.
        let (mut pending, mut entered) = (vec![id], HashSet::new());
        while let Some(&next) = pending.last() {
            if !self.needs.contains_key(&next) && entered.insert(next) {
                self.needs.insert(next, Vec::new());
                Step::walk(&self.routines[next].steps, &mut |step| {
                    if let StepKind::Call(crate::Call { callee: Callee::Defined(callee), .. }) = step.kind {
                        pending.extend((!self.needs.contains_key(&callee)).then_some(callee));
                    }
                });
                continue;
            }
            pending.pop();
            if entered.remove(&next) {
                self.settle_needs(next);
            }
        }
        self.needs[&id].clone()
    }

    fn settle_needs(&mut self, id: RoutineId) {
        let routine = &mut self.routines[id];
        let mut known = Known::new(routine.signature.parameters.iter().map(|p| key(&p.name)));
        let defaults: Vec<Read> =
            routine.defaults.iter().flatten().flat_map(|d| reads(&routine.row, d)).collect();
        let (steps, scope, mut unknown) =
            (std::mem::take(&mut routine.steps), routine.scope.clone(), Vec::new());
        self.require(defaults, &mut known, &mut unknown);
        self.walk(&steps, &scope, &mut known, &mut unknown, self.blocks[id].heading == Heading::DefineAction);
        self.routines[id].steps = steps;
        let mut seen = HashSet::new();
        unknown.retain(|Read(name, row, column)| seen.insert((name.clone(), row.place.in_column(*column))));
        // A slip in the name of a parameter is better told here than at each caller.
        let is_own = |read: &Read| self.blocks[id].body.iter().any(|line| Arc::ptr_eq(&line.row, &read.1));
        let is_slip = |read: &Read| {
            let parameters =
                self.routines[id].signature.parameters.iter().map(|parameter| parameter.name.as_str());
            is_own(read)
                && crate::name::closest(&read.0, parameters).is_some()
                && !self.is_set_anywhere(&read.0)
        };
        let (slips, unknown) = unknown.into_iter().partition(is_slip);
        self.report_unknown(slips, &known);
        self.needs.insert(id, unknown);
    }

    /// An action that no case of this run calls may get its variables from a cluster that is not here.
    pub(super) fn check_uncalled_actions(&mut self, clusters: &[Cluster]) {
        let with_cases: HashSet<&str> = clusters.iter().map(|cluster| &*cluster.place.file).collect();
        for id in 0..self.routines.len() {
            if self.blocks[id].heading == Heading::DefineAction && !self.needs.contains_key(&id) {
                let is_library = !with_cases.contains(&*self.routines[id].row.place.file);
                let mut needs = self.needs_of(id);
                needs.retain(|read| !is_library && !self.is_set_anywhere(&read.0));
                self.report_unknown(needs, &Known::default());
            }
        }
    }

    fn is_set_anywhere(&self, key: &str) -> bool {
        self.mentioned.contains(key)
            || record_and_field(key).any(|(record, _)| self.mentioned.contains(record))
    }

    /// Notes every name that the command line, a table, or a row outside a defined action may give a value.
    pub(super) fn find_mentioned_names(&mut self, documents: &[Document]) {
        self.mentioned.extend(self.given.iter().map(|(name, _)| name.clone()));
        self.mentioned
            .extend(self.vocabulary.words().iter().flat_map(|word| &word.sets).map(|name| key(name)));
        let blocks = documents.iter().flat_map(|document| &document.sheets).flat_map(|sheet| &sheet.blocks);
        for block in blocks.filter(|block| block.heading != Heading::DefineAction) {
            let is_table = block.heading == Heading::Table;
            for line in block.body.iter().take(if is_table { 1 } else { usize::MAX }) {
                let word = self.vocabulary.index_of(&line.key).map(|word| &self.vocabulary.words()[word]);
                let names_one =
                    word.is_some_and(|word| word.parameters.iter().any(|each| each.kind == Kind::Variable));
                let names = line.row.cells.iter().filter_map(|cell| match result_name(cell) {
                    None if is_table || names_one || line.key == "borrow" => cell.text.split('(').next(),
                    name => name,
                });
                self.mentioned.extend(names.map(key));
            }
        }
    }

    pub(super) fn sets_of(&self, ids: impl IntoIterator<Item = RoutineId>) -> Sets {
        ids.into_iter().flat_map(|id| self.sets(&self.routines[id].steps, &self.routines[id].scope)).collect()
    }

    fn sets(&self, steps: &[Step], scope: &Scope) -> Sets {
        let mut sets = Vec::new();
        Step::walk(steps, &mut |step| sets.extend(self.own_sets(step, scope)));
        sets
    }

    fn own_sets(&self, step: &Step, scope: &Scope) -> Sets {
        match &step.kind {
            StepKind::Call(call) => {
                let is_row = self.signature(call.callee).returns == Returns::Row;
                let table = |name: &String| {
                    self.table_of(step, scope).filter(|_| is_row && call.result.as_ref() == Some(name))
                };
                let own = call.sets(self.vocabulary).into_iter().map(|name| (name.clone(), table(&name)));
                let outcome = if let Callee::Outcome(id) = call.callee { Some(id) } else { None };
                // A misplaced `>>` cell is reported once, and not again wherever its variable is read.
                let misplaced =
                    step.row.cells.iter().filter_map(result_name).filter(|_| call.result.is_none());
                own.chain(self.sets_of(outcome)).chain(misplaced.map(|name| (key(name), None))).collect()
            }
            StepKind::ForEach { record: Some(record), .. } => {
                vec![(record.clone(), self.table_of(step, scope))]
            }
            StepKind::ForEach { .. } => self
                .table_of(step, scope)
                .iter()
                .flat_map(|t| &t.columns)
                .map(|c| (c.key.clone(), None))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The table that a step names outright.
    fn table_of(&self, step: &Step, scope: &Scope) -> Option<Arc<Table>> {
        let argument = match &step.kind {
            StepKind::ForEach { table, .. } => table,
            StepKind::Call(call) => {
                let index =
                    self.signature(call.callee).parameters.iter().position(|p| p.kind == Kind::Table)?;
                call.arguments[index].as_ref()?
            }
            _ => return None,
        };
        scope.table(argument.source.literal()?.as_str()).ok()
    }
}

fn reads<'a>(row: &'a Arc<Row>, argument: &'a Argument) -> impl Iterator<Item = Read> + 'a {
    argument.source.variables().into_iter().map(|name| Read(name.into(), row.clone(), argument.column))
}

fn table_reads(table: &Table) -> impl Iterator<Item = Read> + '_ {
    table.reads.iter().map(|(name, row, column)| Read(name.clone(), row.clone(), *column))
}
