//! The types that a handler can return.

use abt_cluster::{Returns, Value};
use chrono::NaiveDateTime;
use rust_decimal::Decimal;

use crate::context::Row;
use crate::error::{Error, Result};

/// What a handler can return. A value goes to the row's `>>variable` cell.
#[diagnostic::on_unimplemented(
    message = "an action cannot return `{Self}`",
    note = "return `abt::Result<()>`, or a `Result` of String, a number, bool or Value"
)]
pub trait Returned {
    #[doc(hidden)]
    const RETURNS: Returns;
    #[doc(hidden)]
    fn into_value(self) -> Result<Option<Value>>;
}

impl Returned for () {
    const RETURNS: Returns = Returns::Nothing;

    fn into_value(self) -> Result<Option<Value>> {
        Ok(None)
    }
}

impl Returned for Row {
    const RETURNS: Returns = Returns::Row;

    fn into_value(self) -> Result<Option<Value>> {
        Ok(Some(self.0))
    }
}

impl<T: Returned, E: Into<Error>> Returned for Result<T, E> {
    const RETURNS: Returns = T::RETURNS;

    fn into_value(self) -> Result<Option<Value>> {
        self.map_err(Into::into)?.into_value()
    }
}

macro_rules! returned_values {
    ($($type:ty),*) => {$(
        impl Returned for $type {
            const RETURNS: Returns = Returns::Value;

            fn into_value(self) -> Result<Option<Value>> {
                Ok(Some(self.into()))
            }
        }
    )*};
}
returned_values!(Value, String, &'static str, bool, Decimal, NaiveDateTime, i32, i64, u32, u64, usize);

impl Returned for f64 {
    const RETURNS: Returns = Returns::Value;

    fn into_value(self) -> Result<Option<Value>> {
        Decimal::try_from(self).into_value()
    }
}
