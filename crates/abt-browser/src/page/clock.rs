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

impl Page {
    /// Sets the clock of every tab and frame, later ones too. It keeps running, and no timer is run. Without an
    /// offset, the time is in the page's time zone.
    pub async fn set_clock(&self, time: NaiveDateTime, offset: Option<FixedOffset>) -> Result<()> {
        self.conditions("set its clock")?;
        self.before_change(true).await?;
        let offset = offset.map(|offset| offset.to_string()).unwrap_or_default();
        let moment = TimeUntil { moment: format!("{}{offset}", time.format("%Y-%m-%dT%H:%M:%S%.3f")) };
        let ahead = self.until(|| async { Ok(self.call(&[], &moment).await?) }).await?;
        self.move_clock(ahead, 0.0).await
    }

    /// Puts the clock forward, and runs the timers that fall due, each in its turn.
    pub async fn advance_clock(&self, time: Duration) -> Result<()> {
        self.conditions("advance its clock")?;
        let (by, is_open) = (time.as_secs_f64() * 1000.0, self.notes().navigated);
        if is_open {
            // A deadline must not beat a reply that is on its way.
            let goes_ahead = self.notes().is_ahead;
            self.until(|| self.query(Question { acts: true, goes_ahead, ..Question::after(Wait::Check) }))
                .await?;
        }
        self.move_clock(self.clock_ahead() + by, by).await?;
        let has_advanced = || async {
            match self.query(Question { goes_ahead: true, ..Question::after(Wait::Leave) }).await {
                // A dialog that a timer opens is for the next row to answer.
                Err(Stop::Fault(Fault::Dialog(_))) => Ok(false),
                Err(stop) => Err(stop),
                Ok(_) => Ok(self.call(&[], &TakeLeftOut).await?),
            }
        };
        if self.until(has_advanced).await? {
            self.notes().warnings.push(LEFT_OUT.into());
        }
        Ok(())
    }

    /// By how many milliseconds the pages' clock is ahead of the machine's.
    pub fn clock_ahead(&self) -> f64 {
        self.notes().clock.ahead
    }

    async fn move_clock(&self, ahead: f64, by: f64) -> Result<()> {
        let conditions = self.conditions("set its clock")?;
        let setting = ClockSetting { turn: self.notes().clock.turn + 1, ahead };
        self.notes().clock = setting;
        conditions.set_clock_script(&scripts::clock(setting)).await?;
        Ok(conditions
            .tell_agents(&scripts::call(MoveClock::FUNCTION, &json!(MoveClock { setting, by })))
            .await?)
    }
}
