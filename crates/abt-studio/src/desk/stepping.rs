//! Starts, steers and ends the run of one case.

use abt_cluster::{Callee, Step, StepKind};
use abt_engine::run::{Notice, Order, Pace};
use abt_engine::{Error, Result};
use abt_journal::{MASKED, Place, Status};

use super::Desk;
use crate::case::Chosen;
use crate::host::Checked;
use crate::messages::command;
use crate::messages::view::Phase;
use crate::session::{Heard, Session, blank_case_in};

const OUTLINES: usize = 20;

pub(super) fn is_not_waiting() -> Error {
    Error::new("no case is waiting at a row").with_hint("pause the one that runs, or run one to a row")
}

impl Desk {
    pub(super) async fn go(&mut self, pace: command::Pace) -> Result {
        let session = self.own_session().filter(|session| session.is_live());
        let Some(session) = session else { return self.start_open_case(self.first_pace(pace)).await };
        let depth = session.waiting().ok_or_else(is_not_waiting)?.depth;
        let pace = match pace {
            command::Pace::Run => Pace::Run,
            command::Pace::Over => Pace::Within(depth),
            command::Pace::Into => Pace::NEXT_ROW,
            command::Pace::Out => Pace::Within(depth.saturating_sub(1)),
            // The case will not come to a row that it has passed.
            command::Pace::To(row) if session.has_passed(&row) => {
                return self.start_open_case(Pace::To(row)).await;
            }
            command::Pace::To(row) => Pace::To(row),
        };
        self.order(Order::Go(pace)).await
    }

    /// Stepping starts at the case's own first row, once its setup has run.
    fn first_pace(&self, pace: command::Pace) -> Pace {
        let first = || {
            let case = self.open.as_ref()?.find(self.books.plan())?;
            let is_sure = |step: &&Step| !matches!(&step.kind, StepKind::Call(call) if matches!(call.callee, Callee::Outcome(_)));
            Some(case.plan.routines[case.routine()?].steps.first().filter(is_sure)?.row.place.clone())
        };
        match pace {
            command::Pace::Run => Pace::Run,
            command::Pace::To(row) => Pace::To(row),
            _ => first().map_or(Pace::NEXT_ROW, Pace::To),
        }
    }

    pub(super) async fn start_open_case(&mut self, pace: Pace) -> Result {
        let open = self.open.clone().ok_or_else(|| Error::new("no case is open"))?;
        let checked = self.check_to_run(Some(&open.id.sheet.file)).await?;
        self.start(checked, open, false, pace).await
    }

    /// Gives a fresh page to work in, after the setup of the sheet if there is one.
    pub(super) async fn start_blank_case(&mut self, sheet: Option<&Place>) -> Result {
        let mut checked = self.check_to_run(sheet.map(|sheet| &*sheet.file)).await?;
        let case = blank_case_in(&mut checked.part, sheet)?;
        self.start(checked, case, true, Pace::Run).await
    }

    async fn start(&mut self, checked: Checked, case: Chosen, is_blank: bool, pace: Pace) -> Result {
        if self.all.as_ref().is_some_and(|all| all.progress.is_running) {
            return Err(Error::new("all the cases are running").with_hint("wait for them, or stop them"));
        }
        self.end_session().await;
        self.saved.clear();
        self.session = Some(Session::start(checked, case, is_blank, pace)?);
        Ok(())
    }

    pub(super) async fn end_session(&mut self) {
        self.wish = None;
        self.application.stand_back().await;
        self.application.forget_windows();
        let Some(session) = &mut self.session else { return };
        if let Some(problem) = session.end().await {
            self.say(format!("The teardown met a problem at {}: {}", problem.place, problem.message), true);
        }
    }

    pub(super) async fn order(&mut self, order: Order) -> Result {
        let session = self.session.as_mut().filter(|session| session.waiting().is_some());
        let session = session.ok_or_else(is_not_waiting)?;
        self.application.stand_back().await;
        session.order(order);
        Ok(())
    }

    /// The page never had the secrets in the current row, so cells that it has left masked get them back.
    pub(super) async fn try_row(&mut self, mut cells: Vec<String>, in_place: bool) -> Result {
        let own = self.session.iter().flat_map(|session| &session.editable.cells);
        for (cell, (own, _)) in cells.iter_mut().zip(own) {
            if cell.contains(MASKED) && *cell == self.setup.mask.masked(own) {
                cell.clone_from(own);
            }
        }
        if cells.iter().any(|cell| cell.contains(MASKED)) {
            return Err(Error::new("a cell holds the mask of a secret")
                .with_hint("write a variable there, such as #PASSWORD"));
        }
        self.order(Order::Try { cells, in_place }).await
    }

    pub(super) async fn hear_session(&mut self, heard: Heard) -> Result {
        let Some(session) = &mut self.session else { return Ok(()) };
        match heard {
            Heard::Notice(notice @ Notice::Revised(true)) => {
                session.take(notice);
                self.say("The case has the rows that you saved.", false);
            }
            Heard::Notice(Notice::Revised(false)) => {
                self.say(
                    "The saved workbook no longer has this place, so the case keeps its earlier rows.",
                    true,
                );
            }
            Heard::Notice(notice @ Notice::Stopped(_)) => {
                session.take(notice);
                return self.come_to_stop().await;
            }
            Heard::Notice(notice) => session.take(notice),
            Heard::Ended(cases) => {
                session.phase = Phase::Ended;
                self.application.forget_windows();
                self.wish = None;
                let status = session.take_ending(&cases?);
                if let Some(status) = status.filter(|_| !session.is_amended && !session.is_blank) {
                    self.books.set_verdict(session.opened_as.clone(), status);
                }
            }
        }
        Ok(())
    }

    async fn come_to_stop(&mut self) -> Result {
        let Some(session) = &self.session else { return Ok(()) };
        let Some(stopped) = session.waiting() else { return Ok(()) };
        let (problem, is_at_end) = (stopped.problems.first().cloned(), stopped.row.is_none());
        if !session.is_amended && !session.is_blank && (problem.is_some() || is_at_end) {
            let status = if problem.is_some() { Status::Failed } else { Status::Passed };
            self.books.set_verdict(session.opened_as.clone(), status);
        }
        if let Some(problem) = problem.as_ref().filter(|_| session.is_blank) {
            self.end_session().await;
            return Err(Error::new(format!(
                "The sheet's setup did not pass, at {}: {}",
                problem.place, problem.message
            )));
        }
        if !self.saved.is_empty() && problem.is_none() {
            return self.revise().await;
        }
        self.outline_current().await;
        self.outlines_due = OUTLINES;
        match self.wish.take().filter(|_| problem.is_none()) {
            Some(wish) => self.grant(wish).await,
            None => self.revise().await,
        }
    }
}
