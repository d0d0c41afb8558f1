//! The types that a handler's parameters can have.

use std::time::Duration;

use abt_cluster::{Kind, LiteralCheck, Need, Parameter, Usage, Value};
use chrono::{NaiveDate, NaiveDateTime};
use rust_decimal::Decimal;

use crate::context::{Arguments, Context, Control, Table};
use crate::error::{Error, Result};

/// A type that a cell can be converted to. `abt check` tries each literal cell, so mistakes show before the run.
#[diagnostic::on_unimplemented(
    message = "a cell cannot be converted to `{Self}`",
    label = "an action cannot have a parameter of this type",
    note = "use &str, String, a number, bool, Secret, Control, Table or Value, or an Option or a Vec of one",
    note = "or implement `abt::FromCell` for your own type"
)]
pub trait FromCell: Sized {
    /// `date_format` is the cluster's setting.
    fn from_cell(value: &Value, date_format: Option<&str>) -> Result<Self>;
}

/// Text that is masked in everything that the run writes.
#[derive(Clone)]
pub struct Secret(Value);

/// The name of a variable that the action sets.
pub struct Variable(pub String);

/// The name of a column of the table that an earlier parameter takes.
pub struct Column(pub String);

impl Secret {
    pub fn expose(&self) -> &str {
        self.0.as_str()
    }
}

impl From<Secret> for Value {
    fn from(secret: Secret) -> Self {
        secret.0
    }
}

impl From<&Secret> for Value {
    fn from(secret: &Secret) -> Self {
        secret.0.clone()
    }
}

macro_rules! from_cell {
    ($($type:ty: $convert:expr;)*) => {$(
        impl FromCell for $type {
            fn from_cell(value: &Value, date_format: Option<&str>) -> Result<Self> {
                let convert: fn(&Value, Option<&str>) -> Result<Self> = $convert;
                convert(value, date_format)
            }
        }
    )*};
}

from_cell! {
    Value: |value, _| Ok(value.clone());
    String: |value, _| Ok(value.to_string());
    Decimal: |value, _| Ok(value.number()?);
    f64: |value, _| Ok(value.number()?.try_into()?);
    i32: |value, _| whole(value, i32::MIN, i32::MAX);
    i64: |value, _| whole(value, i64::MIN, i64::MAX);
    u8: |value, _| whole(value, 0, u8::MAX);
    u16: |value, _| whole(value, 0, u16::MAX);
    u32: |value, _| whole(value, 0, u32::MAX);
    u64: |value, _| whole(value, 0, u64::MAX);
    usize: |value, _| whole(value, 0, usize::MAX);
    bool: |value, _| switch(value);
    NaiveDateTime: |value, format| Ok(value.date(format)?);
    NaiveDate: |value, format| Ok(value.date(format)?.date());
    Duration: |value, _| Ok(abt_cluster::parse_duration(value.as_str())?);
    regex::Regex: |value, _| pattern(value);
    abt_browser::Keys: |value, _| Ok(abt_browser::Keys::parse(value.as_str())?);
}

fn whole<T: TryFrom<Decimal> + std::fmt::Display>(value: &Value, least: T, most: T) -> Result<T> {
    let number = value.number()?;
    if !number.is_integer() {
        return Err(
            Error::new(format!("`{value}` is not a whole number")).with_hint("write one without decimals")
        );
    }
    let out_of_range =
        |_| Error::new(format!("`{value}` is out of range")).with_hint(format!("write {least} to {most}"));
    T::try_from(number).map_err(out_of_range)
}

fn switch(value: &Value) -> Result<bool> {
    match abt_cluster::name::key(value.as_str()).as_str() {
        "on" | "yes" | "true" | "1" => Ok(true),
        "off" | "no" | "false" | "0" => Ok(false),
        _ => Err(Error::new(format!("`{value}` is neither on nor off")).with_hint("write `on` or `off`")),
    }
}

fn pattern(value: &Value) -> Result<regex::Regex> {
    if value.as_str().is_empty() {
        return Err(Error::new("an empty pattern matches anything").with_hint("for empty text, write ^$"));
    }
    Ok(abt_cluster::parse_pattern(value.as_str(), false)?)
}

/// What one cell can become, with the help of the context.
pub trait OneCell: Sized {
    const KIND: Kind;
    const CHECK: Option<LiteralCheck> = None;
    fn convert(value: Value, cx: &mut Context) -> Result<Self>;
}

impl<T: FromCell> OneCell for T {
    const KIND: Kind = Kind::Value;
    const CHECK: Option<LiteralCheck> =
        Some(|value, format| T::from_cell(value, format).map(drop).map_err(Error::into_problem));

    fn convert(value: Value, cx: &mut Context) -> Result<Self> {
        T::from_cell(&value, cx.date_format())
    }
}

macro_rules! one_cell {
    ($($type:ident: $convert:expr;)*) => {$(
        impl OneCell for $type {
            const KIND: Kind = Kind::$type;

            fn convert(value: Value, cx: &mut Context) -> Result<Self> {
                let convert: fn(Value, &mut Context) -> Result<Self> = $convert;
                convert(value, cx)
            }
        }
    )*};
}

one_cell! {
    Secret: |value, _| Ok(Secret(value));
    Control: |value, cx| cx.control(value.as_str()).checked();
    Table: |value, cx| cx.table(value.as_str());
    Column: |value, _| Ok(Column(value.to_string()));
    Variable: |value, _| Ok(Variable(value.to_string()));
}

/// The type of a parameter, which takes one cell, at most one, or any number.
#[diagnostic::on_unimplemented(
    message = "a cell cannot be converted to `{Self}`",
    label = "an action cannot have a parameter of this type",
    note = "use &str, String, a number, bool, Secret, Control, Table or Value, or an Option or a Vec of one",
    note = "or implement `abt::FromCell` for your own type"
)]
pub trait Argument: Sized {
    type Each: OneCell;
    const NEED: Need;
    fn collect(converted: Vec<Self::Each>) -> Option<Self>;
}

#[diagnostic::do_not_recommend]
impl<T: OneCell> Argument for T {
    type Each = T;
    const NEED: Need = Need::Required;

    fn collect(mut converted: Vec<T>) -> Option<Self> {
        converted.pop()
    }
}

impl<T: OneCell> Argument for Option<T> {
    type Each = T;
    const NEED: Need = Need::Optional;

    fn collect(mut converted: Vec<T>) -> Option<Self> {
        Some(converted.pop())
    }
}

impl<T: OneCell> Argument for Vec<T> {
    type Each = T;
    const NEED: Need = Need::Rest;

    fn collect(converted: Vec<T>) -> Option<Self> {
        Some(converted)
    }
}

pub fn parameter<T: Argument>(name: &str, default: Option<&str>, usage: Option<Usage>) -> Parameter {
    let need = default.map_or(T::NEED, |text| Need::Default(text.into()));
    let plain = Parameter::new(name, need);
    Parameter { kind: T::Each::KIND, check: T::Each::CHECK, usage: usage.unwrap_or(plain.usage), ..plain }
}

impl Arguments {
    pub fn take<T: Argument>(&mut self, index: usize, cx: &mut Context) -> Result<T> {
        let (name, values) = std::mem::take(&mut self.0[index]);
        let converted: Result<Vec<T::Each>> =
            values.into_iter().map(|value| T::Each::convert(value, cx)).collect();
        let collected = T::collect(converted.map_err(|error| error.about(&name))?);
        collected.ok_or_else(|| Error::new(format!("the action needs its `{name}`")))
    }
}
