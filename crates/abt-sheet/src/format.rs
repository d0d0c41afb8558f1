//! Excel's number formats.

use chrono::{NaiveDate, NaiveDateTime};
use rust_decimal::{Decimal, prelude::ToPrimitive};

use crate::Problem;

/// Excel's `TEXT()` for a number.
pub fn format_number(value: Decimal, code: &str) -> Result<String, Problem> {
    format(value.to_f64().unwrap_or_default(), code)
}

/// Excel's `TEXT()` for a date.
pub fn format_date(value: NaiveDateTime, code: &str) -> Result<String, Problem> {
    let epoch = NaiveDate::from_ymd_opt(1899, 12, 30).unwrap_or_default();
    format((value - NaiveDateTime::from(epoch)).as_seconds_f64() / 86_400.0, code)
}

pub(crate) fn format(value: f64, code: &str) -> Result<String, Problem> {
    ssfmt::format_default(value, code).map_err(|_| {
        Problem::new(format!("`{code}` is not a format"), "write one such as 0.00 or yyyy-mm-dd")
    })
}
