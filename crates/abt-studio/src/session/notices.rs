//! Keeps what the run tells: the marks of its rows, its stops, and what was tried at them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use abt_cluster::Plan;
use abt_cluster::revision::{Alignment, routine_in};
use abt_engine::run::Notice;
use abt_journal::{Case, Place, Problem, Status, Step};

use super::Session;
use crate::messages::view::{Mark, Phase};
use crate::repair::{Change, Editable};

impl Session {
    /// Returns the verdict of the open case, if its run has given one.
    pub fn take_ending(&mut self, cases: &[Case]) -> Option<Status> {
        let block = self.case.find(&self.plan).map(|found| found.block + 1);
        let own = cases.iter().rfind(|case| Some(case.order.0) == block).or(cases.last());
        let worst = cases.iter().find(|case| case.status.is_bad()).or(own)?;
        let reason = worst.reason.clone().map(|message| Problem { message, ..Problem::default() });
        self.ending =
            Some((worst.status, cases.iter().flat_map(Case::problems).cloned().chain(reason).collect()));
        self.phase = Phase::Ended;
        Some(worst.status)
    }

    pub fn take(&mut self, notice: Notice) {
        match notice {
            Notice::Running(row) => drop(self.marks.insert(row, (Mark::Running, Step::default()))),
            Notice::Ran(step) => {
                let mark = if step.problem.is_some() { Mark::Failed } else { Mark::Passed };
                self.marks.insert(step.place.clone(), (mark, *step));
            }
            Notice::Tried(step) => self.take_trial(*step),
            Notice::Revised(has_moved) => self.is_outdated = !has_moved,
            Notice::Stopped(stopped) => {
                let is_revised = !Arc::ptr_eq(&stopped.plan, &self.plan);
                if is_revised {
                    self.move_to(stopped.plan.clone());
                }
                let is_other =
                    is_revised || self.stopped.as_ref().is_none_or(|earlier| earlier.row != stopped.row);
                self.stops += usize::from(is_other);
                self.marks.retain(|row, (mark, _)| *mark != Mark::Running || stopped.reachable.contains(row));
                self.editable = Editable::of(&stopped, &self.vocabulary).unwrap_or_default();
                self.phase = if stopped.row.is_some() { Phase::Stopped } else { Phase::AtEnd };
                self.stopped = Some(stopped);
            }
        }
    }

    fn take_trial(&mut self, step: Step) {
        if let (Some((cells, in_place)), Some(stopped), None) =
            (self.trying.take(), &self.stopped, &step.problem)
        {
            let case = self.case.find(&self.plan);
            match stopped.row.clone().filter(|_| in_place) {
                Some(row) => {
                    self.changes.extend(self.editable.changes(&cells, stopped, case));
                    self.marks.insert(row, (Mark::Replaced, Step::default()));
                }
                None => {
                    let place = self.insertion_place().unwrap_or_default();
                    self.changes.push(Change { place, from: None, to: cells.clone(), note: None });
                    self.done.push(cells);
                }
            }
        }
        self.trial = Some(step);
    }

    /// The row above which to insert what is done at this stop.
    pub fn insertion_place(&self) -> Option<Place> {
        self.stopped.as_ref().filter(|_| !self.is_blank)?.row.clone().or_else(|| {
            let last = &self.plan.routines[self.case.find(&self.plan)?.routine()?].written.last()?.place;
            Some(Place { row: last.row + 1, ..last.clone() })
        })
    }

    /// Advice about these files is outdated, whether or not it was taken.
    pub fn forget_changes_in(&mut self, saved: &[PathBuf]) {
        self.changes.retain(|change| saved.iter().all(|file| file != Path::new(&*change.place.file)));
    }

    /// Rows that were left as they were keep their marks, wherever they are now.
    fn move_to(&mut self, plan: Arc<Plan>) {
        let mut marks = HashMap::new();
        for (id, old) in self.plan.routines.iter().enumerate() {
            let is_marked = old.written.iter().any(|row| self.marks.contains_key(&row.place));
            let Some(new) = is_marked.then(|| routine_in(id, &self.plan, &plan)).flatten() else { continue };
            let (old, new) = (&old.written, &plan.routines[new].written);
            let [before, after] =
                [old, new].map(|rows| rows.iter().map(|row| row.written()).collect::<Vec<_>>());
            let alignment = Alignment::new(&before, &after);
            for (index, row) in old.iter().enumerate() {
                let (mark, moved) = match self.marks.remove(&row.place) {
                    Some((Mark::Replaced, step)) if alignment.unchanged(index).is_none() => {
                        ((Mark::Passed, step), alignment.item(index))
                    }
                    None | Some((Mark::Failed, _)) => continue,
                    Some(mark) => (mark, alignment.unchanged(index)),
                };
                marks.extend(moved.map(|moved| (new[moved].place.clone(), mark)));
            }
        }
        self.case = self.case.in_revision(&self.plan, &plan).unwrap_or_else(|| self.case.clone());
        (self.marks, self.plan, self.trial, self.is_amended) = (marks, plan, None, true);
    }
}
