//! The time that pages see.

use std::time::Duration;

use abt::{Context, Error, FromCell, Result, Value, action};
use chrono::{DateTime, Datelike, FixedOffset, NaiveDateTime};

const DAY: Duration = Duration::from_secs(24 * 3600);
const MOST_DAYS: f64 = 36_500.0;

/// With no offset it is in the page's time zone.
struct Moment(NaiveDateTime, Option<FixedOffset>);

impl FromCell for Moment {
    fn from_cell(value: &Value, format: Option<&str>) -> Result<Self> {
        let with_offset = |pattern| DateTime::parse_from_str(value.as_str().trim(), pattern).ok();
        let patterns = ["%+", "%FT%R%#z", "%F %T%#z", "%F %R%#z"];
        let moment = match patterns.into_iter().find_map(with_offset) {
            Some(moment) => Self(moment.naive_local(), Some(*moment.offset())),
            None => Self(NaiveDateTime::from_cell(value, format)?, None),
        };
        // A spreadsheet has a time with no date on a day before 1900.
        if !(1901..=9999).contains(&moment.0.year()) {
            let error = Error::new(format!("`{value}` is not a day from 1901 to 9999"));
            return Err(error.with_hint("write a date and a time, such as 2030-01-31 09:00"));
        }
        Ok(moment)
    }
}

/// A length of time that may also be in days or weeks.
struct Span(Duration);

impl FromCell for Span {
    fn from_cell(value: &Value, format: Option<&str>) -> Result<Self> {
        let text = value.as_str().trim().to_lowercase();
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let unit = match unit {
            "d" | "day" | "days" => 1.0,
            "week" | "weeks" => 7.0,
            _ => {
                let hint = "write a number and its unit: 30 s, 5 min, 2 h, 10 days or 3 weeks";
                return Duration::from_cell(value, format).map(Self).map_err(|error| error.with_hint(hint));
            }
        };
        let days = f64::from_cell(&Value::from(number.trim()), format)? * unit;
        if !(0.0..=MOST_DAYS).contains(&days) {
            let error = Error::new(format!("`{value}` is not from 0 to {MOST_DAYS} days"));
            return Err(error.with_hint("`set clock` goes to any date"));
        }
        Ok(Self(DAY.mul_f64(days)))
    }
}

/// Sets the date and time that pages see from now on, in their time zone. The clock keeps running.
///
/// Put it before `navigate` for a page that reads the clock as it loads. The server's clock stays as it is.
///
/// ```abt
/// set clock           | 2030-12-31 23:45
/// navigate            | /
/// check page contains | © 2030
/// ```
///
/// Group: Change the user, the device or the time
/// Keywords: fake date, change date, time travel, future, pretend
#[action]
async fn set_clock(cx: &mut Context, time: Moment) -> Result {
    Ok(cx.page().await?.set_clock(time.0, time.1).await?)
}

/// Puts the pages' clock forward by a time such as `30 min` or `2 days`. The timers that fall due are run, in order.
///
/// ```abt
/// set clock           | 2030-12-31 23:45
/// navigate            | /
/// advance clock       | 30 min
/// check page contains | You were signed out
/// ```
///
/// Group: Change the user, the device or the time
/// Keywords: skip time, fast forward, session expires, timeout
#[action]
async fn advance_clock(cx: &mut Context, time: Span) -> Result {
    Ok(cx.page().await?.advance_clock(time.0).await?)
}
