//! The time that pages see.

use std::time::Duration;

use abt_scripts::Request;
use abt_scripts::agent::{ClockSetting, MoveClock, TakeLeftOut, TimeUntil, Wait};
use chrono::{FixedOffset, NaiveDateTime};
use serde_json::json;

use super::Page;
use super::query::Question;
use super::wait::Stop;
use crate::backend::Fault;
use crate::{Result, scripts};

const LEFT_OUT: &str = "A timer of the page repeats too often for all of its rounds to be run while the clock is advanced. \
    Its last round ran at the end of that time, as on a computer that has slept.";

/// What rows have done to the clock. The default is the machine's own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clock {
    /// How often it has been changed.
    turn: u32,
    /// Of the machine's clock, in milliseconds.
    ahead: f64,
    /// By how many milliseconds it has been advanced in all.
    advanced: f64,
}

impl Page {
    /// Sets the clock of every tab and frame, later ones too. It keeps running, and no timer is run. Without an
    /// offset, the time is in the page's time zone.
    pub async fn set_clock(&self, time: NaiveDateTime, offset: Option<FixedOffset>) -> Result<()> {
        self.conditions("set its clock")?;
        self.before_change(true).await?;
        let offset = offset.map(|offset| offset.to_string()).unwrap_or_default();
        let moment = TimeUntil { moment: format!("{}{offset}", time.format("%Y-%m-%dT%H:%M:%S%.3f")) };
        let ahead = self.until(|| async { Ok(self.call(&[], &moment).await?) }).await?;
        let clock = self.clock();
        self.follow_clock(Clock { turn: clock.turn + 1, ahead, ..clock }).await
    }

    /// Puts the clock forward, and runs the timers that fall due, each in its turn.
    pub async fn advance_clock(&self, time: Duration) -> Result<()> {
        self.conditions("advance its clock")?;
        let (Clock { turn, ahead, advanced }, by) = (self.clock(), time.as_secs_f64() * 1000.0);
        self.follow_clock(Clock { turn: turn + 1, ahead: ahead + by, advanced: advanced + by }).await
    }

    pub fn clock(&self) -> Clock {
        self.notes().clock
    }

    /// Takes over a clock that has been changed since this page had it, and runs the timers that have fallen due.
    pub async fn follow_clock(&self, clock: Clock) -> Result<()> {
        let own = self.clock();
        if clock.turn <= own.turn {
            return Ok(());
        }
        let (conditions, by) = (self.conditions("set its clock")?, clock.advanced - own.advanced);
        let runs_timers = by > 0.0 && self.notes().navigated;
        if runs_timers {
            // A deadline must not beat a reply that is on its way.
            let question =
                Question { acts: true, goes_ahead: self.notes().is_ahead, ..Question::after(Wait::Check) };
            self.until(|| self.query(question)).await?;
        }
        self.notes().clock = clock;
        let setting = ClockSetting { turn: clock.turn, ahead: clock.ahead };
        conditions.set_clock_script(&scripts::clock(setting)).await?;
        conditions
            .tell_agents(&scripts::call(MoveClock::FUNCTION, &json!(MoveClock { setting, by })))
            .await?;
        if runs_timers { self.await_timers().await } else { Ok(()) }
    }

    async fn await_timers(&self) -> Result<()> {
        let has_left_out = || async {
            match self.query(Question { goes_ahead: true, ..Question::after(Wait::Leave) }).await {
                // A dialog that a timer opens is for the next row to answer.
                Err(Stop::Fault(Fault::Dialog(_))) => Ok(false),
                Err(stop) => Err(stop),
                Ok(_) => Ok(self.call(&[], &TakeLeftOut).await?),
            }
        };
        if self.until(has_left_out).await? {
            self.notes().warnings.push(LEFT_OUT.into());
        }
        Ok(())
    }
}
