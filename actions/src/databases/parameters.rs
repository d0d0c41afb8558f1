//! Turns a cell into the value that its `?` needs.

use abt::{Decimal, Error, Result, Value};
use chrono::NaiveTime;

use super::tokens::Dialect;
use crate::rows::spelling::{self, Moment};
use crate::rows::{Datum, Meaning};

/// What a `?` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Also any type that the database reads from text by itself, such as a UUID or an enum.
    Text,
    Number,
    Bool,
    Moment,
    Time,
    Json,
    /// Whatever the cell looks like.
    Operand,
    /// Text, unless nothing is lost by taking it for something else.
    Unknown,
}

pub enum Parameter {
    Null,
    Text(String),
    Number(Decimal),
    /// Digits, where it is not known whether they will meet a number or text.
    Numeral(String),
}

/// The values of a row, and what it takes to read them.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    pub cells: &'a [Value],
    /// How many earlier statements of the cell have taken.
    pub taken: usize,
    pub date_format: Option<&'a str>,
}

impl Kind {
    /// From a type as it is declared, such as `numeric(10, 2)`.
    pub fn of_type(name: &str) -> Self {
        let kind = |word: &str| match word.to_lowercase().as_str() {
            "int" | "integer" | "int2" | "int4" | "int8" | "tinyint" | "smallint" | "mediumint"
            | "bigint" | "numeric" | "number" | "decimal" | "money" | "real" | "float" | "float4"
            | "float8" | "double" | "year" => Some(Self::Number),
            "bool" | "boolean" => Some(Self::Bool),
            "date" | "datetime" | "timestamp" | "timestamptz" => Some(Self::Moment),
            "time" => Some(Self::Time),
            "json" | "jsonb" => Some(Self::Json),
            _ => None,
        };
        let untyped = name.is_empty() || name.eq_ignore_ascii_case("any");
        name.split([' ', '(']).find_map(kind).unwrap_or(if untyped { Self::Unknown } else { Self::Text })
    }
}

impl Values<'_> {
    pub fn parameters(&self, kinds: &[Kind], dialect: Dialect) -> Result<Vec<Parameter>> {
        let parameter = |((index, value), kind): ((usize, &Value), &Kind)| {
            let Some(text) = spelling::text(value) else { return Ok(Parameter::Null) };
            let cell = Cell { value, text, dialect, date_format: self.date_format };
            cell.parameter(*kind).map_err(|error| {
                let error = if text.is_empty() { error.with_hint("for no value, write NULL") } else { error };
                error.about_nth("value", index)
            })
        };
        self.cells.iter().enumerate().skip(self.taken).zip(kinds).map(parameter).collect()
    }
}

struct Cell<'a> {
    value: &'a Value,
    text: &'a str,
    dialect: Dialect,
    date_format: Option<&'a str>,
}

impl Cell<'_> {
    fn parameter(&self, kind: Kind) -> Result<Parameter> {
        let (text, is_date) = (self.text, self.value.known_date().is_some());
        let is_true_or_false = matches!(text, "TRUE" | "FALSE");
        Ok(match kind {
            // SQLite has no type for dates, and knows them only in this form.
            Kind::Text if is_date && self.dialect == Dialect::Sqlite => self.moment_or_time()?,
            Kind::Json if is_true_or_false => Parameter::Text(text.to_lowercase()),
            Kind::Text | Kind::Json => Parameter::Text(text.into()),
            Kind::Number => self.number()?,
            Kind::Bool => match self.number() {
                Ok(Parameter::Number(bit)) if bit == Decimal::ZERO || bit == Decimal::ONE => {
                    Parameter::Number(bit)
                }
                _ => {
                    return Err(Error::new(format!("`{text}` is neither TRUE nor FALSE"))
                        .with_hint("write TRUE or FALSE, yes or no, 1 or 0"));
                }
            },
            // SQLite also keeps moments as seconds or days.
            Kind::Moment | Kind::Time if self.dialect == Dialect::Sqlite && is_digits(text) => {
                self.number()?
            }
            Kind::Moment => self.moment()?,
            Kind::Time if is_date || spelling::time(text).is_some() => self.moment_or_time()?,
            Kind::Time => Parameter::Text(text.into()),
            _ if is_date => self.moment_or_time()?,
            _ if is_true_or_false => self.number()?,
            Kind::Operand => self.operand()?,
            Kind::Unknown => match self.value.number() {
                Ok(number) if number.normalize().to_string() == text => Parameter::Numeral(text.into()),
                _ => Parameter::Text(text.into()),
            },
        })
    }

    fn number(&self) -> Result<Parameter> {
        Ok(match (spelling::truth(self.text), self.value.number()) {
            (Some(truth), _) => Parameter::Number(u8::from(truth).into()),
            (_, Ok(number)) => Parameter::Number(number.normalize()),
            // A database can hold more digits than abt reckons with.
            _ if is_digits(self.text) && !self.looks_like_number() => Parameter::Text(self.text.into()),
            (_, Err(problem)) => return Err(problem.into()),
        })
    }

    /// Also where the workbook leaves open which number it is.
    fn looks_like_number(&self) -> bool {
        Value::from(self.text).number().is_ok()
    }

    fn operand(&self) -> Result<Parameter> {
        let is_code = matches!(self.text.as_bytes(), [b'0', b'0'..=b'9', ..]);
        let could_be_date =
            ["dd/mm/yyyy", "mm/dd/yyyy"].iter().any(|code| self.value.date(Some(code)).is_ok());
        Ok(if could_be_date || self.value.date(self.date_format).is_ok() {
            self.moment()?
        } else if self.looks_like_number() && !is_code {
            Parameter::Numeral(self.value.number()?.to_string())
        } else {
            Parameter::Text(self.text.into())
        })
    }

    fn moment_or_time(&self) -> Result<Parameter> {
        match spelling::time(self.text) {
            Some(time) => Ok(Parameter::Text(time.to_string())),
            // A duration, such as 36:00.
            None if self.text.chars().all(|c| c.is_ascii_digit() || c == ':') && self.text.contains(':') => {
                Ok(Parameter::Text(self.text.into()))
            }
            None => self.moment(),
        }
    }

    fn moment(&self) -> Result<Parameter> {
        let moment = Moment::of(self.value, self.date_format)?;
        let has_seconds = self.text.as_bytes().get("2030-01-31 14:30".len()) == Some(&b':');
        let is_standard = matches!(Datum::text(self.text).meaning, Meaning::Moment(_)) && has_seconds;
        Ok(Parameter::Text(match (self.dialect, moment.offset) {
            // SQLite compares moments as text, so one that came from it must go back unchanged.
            (Dialect::Sqlite, _) if is_standard => self.text.into(),
            (Dialect::Postgres, Some(_)) => format!("{}+00", moment.in_utc()),
            (_, None) if moment.clock.time() == NaiveTime::MIN && !self.text.contains(':') => {
                moment.clock.date().to_string()
            }
            _ => moment.in_utc().to_string(),
        }))
    }
}

fn is_digits(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text).replacen('.', "", 1);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}
