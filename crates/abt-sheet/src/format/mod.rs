//! Excel's number formats: what a cell shows for a value.

mod date;
mod names;
mod number;
mod section;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use rust_decimal::{Decimal, prelude::ToPrimitive};

use crate::{CellKind, DateLook, Problem};
pub(crate) use number::{LARGEST_EXACT_INTEGER, decimal};
use section::Section;

const LONGEST_CODE: usize = 255;
const MILLISECONDS_A_DAY: f64 = 86_400_000.0;

/// Excel's `TEXT()` for a number.
pub fn format_number(value: Decimal, code: &str) -> Result<String, Problem> {
    Ok(Format::parse(code)?.number(value.to_f64().unwrap_or_default(), Epoch::From1900)?.text)
}

/// Excel's `TEXT()` for a date.
pub fn format_date(value: NaiveDateTime, code: &str) -> Result<String, Problem> {
    Ok(Format::parse(code)?.date(value)?.text)
}

/// What a cell shows, and what that stands for.
pub(crate) struct Shown {
    pub text: String,
    pub kind: CellKind,
}

impl Shown {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), kind: CellKind::Text }
    }

    pub fn unreadable(text: impl Into<String>, problem: Problem) -> Self {
        Self { text: text.into(), kind: CellKind::Unreadable(Box::new(problem)) }
    }
}

/// The day from which a file counts its dates.
#[derive(Clone, Copy)]
pub(crate) enum Epoch {
    From1900,
    From1904,
}

/// Day 0 of a date after February 1900, and the day that a time without a date falls on.
pub(crate) fn day_zero() -> NaiveDateTime {
    NaiveDate::from_ymd_opt(1899, 12, 30).unwrap_or_default().into()
}

/// `None` outside the years that a spreadsheet can show.
pub(crate) fn add_days(start: NaiveDateTime, days: f64) -> Option<NaiveDateTime> {
    let moment =
        start.checked_add_signed(TimeDelta::try_milliseconds((days * MILLISECONDS_A_DAY).round() as i64)?)?;
    (1..=9999).contains(&chrono::Datelike::year(&moment)).then_some(moment)
}

impl Epoch {
    fn moment(self, serial: f64) -> Option<NaiveDateTime> {
        let offset = match self {
            Self::From1904 => 1462.0,
            // Excel counts a 29 February 1900, which never was.
            Self::From1900 if (1.0..60.0).contains(&serial) => 1.0,
            Self::From1900 => 0.0,
        };
        add_days(day_zero(), serial + offset)
    }
}

#[derive(Clone)]
pub(crate) enum Format {
    General,
    RegionalDate,
    RegionalDateTime,
    Sections(Vec<Section>),
}

impl Format {
    pub fn parse(code: &str) -> Result<Self, Problem> {
        if code.is_empty() || code == "@" || code.eq_ignore_ascii_case("general") {
            return Ok(Self::General);
        }
        let sections =
            Some(code).filter(|code| code.chars().count() <= LONGEST_CODE).and_then(section::parse);
        sections.map(Self::Sections).ok_or_else(|| {
            Problem::new(
                format!("`{code}` is not a format that abt can show"),
                "use one such as 0.00 or yyyy-mm-dd",
            )
        })
    }

    pub fn number(&self, value: f64, epoch: Epoch) -> Result<Shown, Problem> {
        let no_date = || {
            Problem::new(
                format!("{value} has a date format, but it is no date that a spreadsheet can show"),
                "correct the value, or give the cell another format",
            )
        };
        if !value.is_finite() {
            return Err(Problem::new("the cell holds no valid number", "type its value again"));
        }
        let sections = match self {
            Self::General => return number::general(value),
            Self::Sections(sections) => sections,
            _ => return self.date(epoch.moment(value).filter(|_| value >= 0.0).ok_or_else(no_date)?),
        };
        let Some((section, signed)) = section::for_number(sections, value) else {
            return number::general(value);
        };
        if !section.shows_date() {
            return number::show(section, value, signed);
        }
        let is_duration = section.shows_elapsed() || (!section.shows_day() && value < 1.0);
        let moment = if is_duration { add_days(day_zero(), value) } else { epoch.moment(value) };
        date::show(section, moment.filter(|_| value >= 0.0 || section.shows_elapsed()).ok_or_else(no_date)?)
    }

    pub fn date(&self, moment: NaiveDateTime) -> Result<Shown, Problem> {
        let regional = |pattern: &str, moment: NaiveDateTime, look| Shown {
            text: moment.format(pattern).to_string(),
            kind: CellKind::Date(moment, look),
        };
        let rounded = date::round(moment, 0);
        match self {
            Self::General if rounded.time() == NaiveTime::MIN => Self::RegionalDate.date(moment),
            Self::RegionalDate => Ok(regional("%Y-%m-%d", rounded.date().into(), DateLook::RegionalDate)),
            Self::General | Self::RegionalDateTime => {
                Ok(regional("%Y-%m-%d %H:%M", rounded, DateLook::RegionalDateTime))
            }
            Self::Sections(sections) if sections[0].shows_date() => date::show(&sections[0], moment),
            Self::Sections(_) => {
                self.number((moment - day_zero()).as_seconds_f64() / 86_400.0, Epoch::From1900)
            }
        }
    }

    pub fn text(&self, text: &str) -> Result<Shown, Problem> {
        let Self::Sections(sections) = self else { return Ok(Shown::text(text)) };
        let Some(section) = section::for_text(sections) else { return Ok(Shown::text(text)) };
        let shown = section.around(text);
        if shown.trim().is_empty() && !text.trim().is_empty() {
            return Err(hidden());
        }
        Ok(Shown::text(shown))
    }
}

pub(crate) fn hidden() -> Problem {
    Problem::new("the cell holds a value that its format hides", "format the cell as Text, or empty it")
}

pub(crate) fn long_number(shown: &str) -> Problem {
    Problem::new(
        format!("the number is so long that the cell shows it as {shown}, and its last digits may be lost"),
        "format the cell as text, and type the number again",
    )
}
