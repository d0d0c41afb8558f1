//! Calendar arithmetic.

use abt_sheet::Problem;
use chrono::{Datelike, Months, NaiveDate, NaiveDateTime, TimeDelta};
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use crate::Value;

const SECONDS_A_DAY: i64 = 86_400;

pub fn days(later: NaiveDateTime, earlier: NaiveDateTime) -> Decimal {
    Decimal::from((later - earlier).num_seconds()) / Decimal::from(SECONDS_A_DAY)
}

/// `date` is what `original` means. A time of day stays one.
pub fn shifted(original: &Value, date: NaiveDateTime, days: Decimal) -> Result<Value, Problem> {
    let seconds = days.checked_mul(SECONDS_A_DAY.into()).and_then(|seconds| seconds.round().to_i64());
    match seconds.and_then(|seconds| date.checked_add_signed(TimeDelta::try_seconds(seconds)?)) {
        Some(time) if original.is_time_only() => {
            Ok(Value::shown_date(&time.format("%H:%M").to_string(), time))
        }
        date => in_range(date),
    }
}

pub fn add_months(date: NaiveDateTime, months: i64) -> Option<NaiveDateTime> {
    let count = Months::new(months.unsigned_abs().try_into().ok()?);
    if months < 0 { date.checked_sub_months(count) } else { date.checked_add_months(count) }
}

/// As in Excel, month 13 is the next January and day 0 is the last of the month before.
pub fn from_parts(year: i64, month: i64, day: i64) -> Option<NaiveDateTime> {
    let january = NaiveDate::from_ymd_opt(year.try_into().ok()?, 1, 1)?;
    add_months(january.into(), month.checked_sub(1)?)?
        .checked_add_signed(TimeDelta::try_days(day.checked_sub(1)?)?)
}

pub fn in_range(date: Option<NaiveDateTime>) -> Result<Value, Problem> {
    date.filter(|date| (1000..=9999).contains(&date.year())).map(Value::from).ok_or_else(|| {
        Problem::new("the date is not between the years 1000 and 9999", "look at the numbers that go into it")
    })
}
