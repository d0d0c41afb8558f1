//! Tasks that take several moves, such as choosing from a drawn list. The agent decides each move, and this makes it.

use abt_scripts::agent::{Advance, ConfirmClick, Move, Outcome, Point, Turn, Wait};

use super::Element;
use crate::Keys;
use crate::backend::{Fault, FramePath, Gesture, Spot};
use crate::keys::Stroke;
use crate::page::query::Question;
use crate::page::wait::{Attempt, Stop};

impl Element {
    pub(super) async fn follow_procedure(&self, frame: &FramePath) -> Attempt<Outcome> {
        let (mut landed, mut is_done) = (true, false);
        loop {
            let moved = async {
                let turn = self.page.call(frame, &Advance { landed }).await?;
                let Turn { next, is_done: will_be_done } = turn.ok_or(Fault::Gone)?;
                is_done = will_be_done;
                if let Move::End { outcome } = next {
                    return Ok(Some(outcome));
                }
                landed = self.make(frame, next).await?;
                Ok(None)
            };
            match moved.await {
                Ok(None) => {}
                Ok(Some(outcome)) => return Ok(outcome),
                Err(Stop::Fault(Fault::Gone | Fault::Unreachable | Fault::Dialog(_))) if is_done => {
                    return Ok(Outcome::Done);
                }
                Err(stop) => return Err(stop),
            }
        }
    }

    /// False if a click has missed its control.
    async fn make(&self, frame: &FramePath, next: Move) -> Attempt<bool> {
        let backend = &self.page.backend;
        match next {
            Move::Click { point, double } => {
                let gesture = if double { Gesture::DoubleClick } else { self.plain_click() };
                backend.point(&self.spot_in(frame, point).await?, gesture).await?;
                return Ok(self.page.call(frame, &ConfirmClick).await?.is_none_or(|click| click.landed));
            }
            Move::Hover { point } => backend.point(&self.spot_in(frame, point).await?, Gesture::Move).await?,
            Move::Drag { from, to } => {
                let (from, to) = (self.spot_in(frame, from).await?, self.spot_in(frame, to).await?);
                self.drag(from, async { Ok(to) }).await?;
            }
            Move::Press { keys } => backend.press(frame, &Keys::parse(&keys)?.0).await?,
            Move::Type { text } => {
                backend.press(frame, &text.chars().filter_map(Stroke::typing).collect::<Vec<_>>()).await?;
            }
            Move::Settle { wait } => self.settle(wait).await?,
            Move::End { .. } => {}
        }
        Ok(true)
    }

    pub(super) async fn spot_in(&self, frame: &FramePath, point: Point) -> Attempt<Spot> {
        self.page.spot(frame, point).await?.map_err(|reason| Stop::Wait(self.problem(&reason)))
    }

    /// A dialog is left for the next row to answer.
    async fn settle(&self, wait: Wait) -> Attempt<()> {
        let mut waiter = self.page.waiter();
        loop {
            match self.page.query(Question::after(wait)).await {
                Err(stop @ Stop::Unsettled(_)) => waiter.after(stop).await?,
                settled => return settled.map(drop),
            }
        }
    }
}
