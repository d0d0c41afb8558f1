//! The rows whose checks stand, and may yet fail when their case ends.

use std::collections::BTreeMap;

use abt_browser::CheckId;
use abt_journal::Place;

use super::Context;
use super::blame::Suspects;
use crate::error::Error;

/// A page settles its checks within their timeout, so older ones cannot fail any more.
const MOST_ROWS: usize = 10_000;
const MOST_WARNINGS: usize = 20;

/// With the user, since each page numbers its own checks.
type Key = (String, CheckId);

#[derive(Default)]
pub(super) struct StandingRows {
    rows: BTreeMap<Key, Row>,
    /// Those that have come since the last row ended.
    fresh: Vec<Key>,
}

struct Row {
    /// The indexes of its step and of those around it, outermost first.
    steps: Vec<usize>,
    place: Place,
    cells: Vec<String>,
    suspects: Suspects,
}

impl Context {
    /// Takes over from the page what the word that has just run left there.
    pub(crate) fn collect_from_page(&mut self) {
        self.browser.collect_passwords();
        let Some(page) = self.browser.if_open() else { return };
        for warning in page.take_warnings() {
            if self.log.depth() > 0 {
                self.note(&warning);
            }
            if !self.log.warnings.contains(&warning) && self.log.warnings.len() < MOST_WARNINGS {
                self.log.warnings.push(warning);
            }
        }
        for check in
            page.take_standing_checks().into_iter().filter(|_| self.log.depth() > 0).collect::<Vec<_>>()
        {
            let (steps, step) = (self.log.open_steps(), self.log.current());
            let (place, cells) = (step.place.clone(), step.cells.clone());
            let StandingRows { rows, fresh } = &mut self.standing;
            fresh.push((self.user.clone(), check));
            rows.insert(
                (self.user.clone(), check),
                Row { steps, place, cells, suspects: Suspects::default() },
            );
            if rows.len() > MOST_ROWS {
                rows.pop_first();
            }
        }
    }

    /// Tells the checks that the open row has left standing which of its cells they are about.
    pub(super) fn name_suspects(&mut self, suspects: impl Fn() -> Suspects) {
        let StandingRows { rows, fresh } = &mut self.standing;
        for key in fresh.drain(..) {
            if let Some(row) = rows.get_mut(&key).filter(|row| row.steps == self.log.open_steps()) {
                row.suspects = suspects();
            }
        }
    }

    /// Fails the rows whose checks the page has found untrue. No step may be open.
    pub(crate) async fn record_failed_checks(&mut self) {
        self.collect_from_page();
        let own = self.standing.rows.extract_if(.., |(user, _), _| *user == self.user);
        let mut rows: BTreeMap<_, _> = own.map(|((_, check), row)| (check, row)).collect();
        for (check, error) in self.browser.if_open().map(|page| page.take_failed_checks()).unwrap_or_default()
        {
            let Row { steps, place, cells, suspects } = rows.remove(&check).unwrap_or_else(|| Row {
                steps: vec![],
                place: self.log.place(),
                cells: vec!["(end of the case)".into()],
                suspects: Suspects::default(),
            });
            // The report leaves out the later rounds of a long loop.
            let step = steps.last().and_then(|index| self.log.steps.get(*index));
            if step.is_some_and(|step| step.place == place && step.cells == cells && step.problem.is_none()) {
                self.log.reopen(&steps);
            } else {
                self.log.begin(place, cells);
            }
            let error = Error::from(error).into_failure();
            let column = suspects.column(&error);
            self.record(error, column).await;
            self.log.end_to(0);
        }
    }
}
