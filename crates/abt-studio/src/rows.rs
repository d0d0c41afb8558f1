//! The rows of the open case as the page shows them: with its setup around it, and inside each action that it has entered.

use std::collections::{HashMap, HashSet};

use abt_cluster::{Block, Mistake, RoutineId, Row, Step};
use abt_engine::run::Stopped;
use abt_journal::Place;
use abt_secrets::Mask;

use crate::case::{Chosen, Found, cases_of, routine_at};
use crate::messages::view::{self, Mark, Phase, Problem, masked};
use crate::session::Session;

struct Sheet<'a> {
    case: Found<'a>,
    session: Option<&'a Session>,
    stopped: Option<&'a Stopped>,
    reachable: HashSet<&'a Place>,
    /// By the action cell of their row.
    mistakes: HashMap<&'a Place, Vec<&'a Mistake>>,
    mask: &'a Mask,
    rows: Vec<view::Row>,
}

pub fn open_case(
    (chosen, case): (&Chosen, Found<'_>),
    session: Option<&Session>,
    mistakes: &[Mistake],
    mask: &Mask,
) -> view::OpenCase {
    let stopped = session.filter(|session| !matches!(session.phase, Phase::Running | Phase::Ended));
    let stopped = stopped.and_then(|session| session.stopped.as_deref());
    let reachable = stopped.iter().flat_map(|stopped| &stopped.reachable).collect();
    let mut sheet =
        Sheet { case, session, stopped, reachable, mistakes: HashMap::new(), mask, rows: Vec::new() };
    for (row, mistake) in mistakes.iter().filter_map(|mistake| Some((mistake.row.as_ref()?, mistake))) {
        sheet.mistakes.entry(&row.place).or_default().push(mistake);
    }
    sheet.add_all();
    let data = case.cluster.settings.data.iter();
    view::OpenCase {
        id: case.id(),
        name: cases_of(case.cluster, mask)
            .find(|(id, _)| *id == case.id())
            .map(|(_, name)| name)
            .unwrap_or_default(),
        rows: sheet.rows,
        with_earlier: (!case.earlier().is_empty()).then_some(chosen.with_earlier),
        data_rows: data
            .flat_map(|table| (0..table.rows.len()).map(|row| mask.masked(table.text(row, 0))))
            .collect(),
        data_row: chosen.data_row,
    }
}

impl Sheet<'_> {
    fn add_all(&mut self) {
        let Found { plan, cluster, index, .. } = self.case;
        let path: Vec<&Place> =
            self.stopped.iter().flat_map(|stopped| stopped.callers.iter().chain(&stopped.row)).collect();
        let (before, own) = ([cluster.initial, cluster.before_each], self.case.routine());
        let after = [cluster.after_each, cluster.finally];
        // It may have stopped in a case above this one, or in a move of a game.
        let other = path.first().and_then(|row| routine_at(plan, row));
        let other =
            other.filter(|id| !before.iter().chain([&own]).chain(&after).any(|known| *known == Some(*id)));
        before.into_iter().flatten().for_each(|id| self.add_routine(id, 0, &path));
        match self.case.content() {
            Block::Case(_) => {}
            Block::Game(game) => self.add(&game.row, 0, (true, false)),
            Block::Table(run) => {
                self.add(&run.table.row, 0, (true, false));
                let row = &run.table.rows[run.cases[index].row].row;
                self.add(row, 0, (false, false));
                let captioned = run.table.columns.iter().enumerate();
                let text = |column| self.mask.masked(run.table.text(run.cases[index].row, column));
                let cells =
                    captioned.map(|(column, own)| format!("{}: {}", own.name, text(column))).collect();
                self.rows.last_mut().expect("it was just added").cells = cells;
            }
        }
        [other, own].into_iter().chain(after).flatten().for_each(|id| self.add_routine(id, 0, &path));
    }

    /// `path` leads from a row of some block, through those that it has called, to the current row.
    fn add_routine(&mut self, id: RoutineId, depth: usize, path: &[&Place]) {
        let (plan, mut steps) = (self.case.plan, HashSet::new());
        let routine = &plan.routines[id];
        Step::walk(&routine.steps, &mut |step| {
            steps.insert(step.row.place.row);
        });
        self.add(&routine.row, depth, (true, false));
        for row in &routine.written {
            self.add(row, depth, (false, steps.contains(&row.place.row)));
            match path {
                [last] if **last == row.place => {
                    self.rows.last_mut().expect("it was just added").is_current = true
                }
                [caller, inner, ..] if **caller == row.place => {
                    routine_at(plan, inner)
                        .into_iter()
                        .for_each(|id| self.add_routine(id, depth + 1, &path[1..]));
                }
                _ => {}
            }
        }
    }

    fn add(&mut self, row: &Row, depth: usize, (is_heading, is_step): (bool, bool)) {
        let (place, mask) = (&row.place, self.mask);
        let marked = self.session.and_then(|session| session.marks.get(place));
        let mistakes = self.mistakes.get(place).map_or(&[][..], Vec::as_slice);
        let late = self.stopped.iter().flat_map(|stopped| &stopped.problems);
        let late = late.map(|problem| &problem.place).find(|at| at.in_column(place.column) == *place);
        let failed =
            marked.and_then(|(_, step)| Some(&step.problem.as_ref()?.place)).filter(|at| at.row == place.row);
        let at_fault = late.or(failed).or(mistakes.first().map(|mistake| &mistake.place));
        // A name that a tester gave may hold a word that is also a password, and to mask it there would tell.
        let cells = row.written().into_iter().enumerate();
        let cells =
            cells.map(
                |(index, text)| {
                    if index == 0 || (is_heading && index == 1) { text } else { mask.masked(&text) }
                },
            );
        self.rows.push(view::Row {
            place: place.clone(),
            cells: cells.collect(),
            values: marked.map(|(_, step)| masked(&step.values, mask)).unwrap_or_default(),
            notes: marked.map(|(_, step)| masked(&step.notes, mask)).unwrap_or_default(),
            depth,
            is_heading,
            is_step,
            is_current: false,
            is_reachable: self.reachable.contains(place),
            mark: late.map(|_| Mark::Failed).or(marked.map(|(mark, _)| *mark)),
            at: at_fault.map(|at| at.column.saturating_sub(place.column) as usize),
            mistakes: mistakes.iter().map(|mistake| Problem::of_mistake(mistake, mask)).collect(),
        });
    }
}
