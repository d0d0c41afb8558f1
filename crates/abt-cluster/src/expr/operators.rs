//! Arithmetic, joining and comparing.

use std::cmp::Ordering;

use abt_sheet::Problem;
use rust_decimal::{Decimal, MathematicalOps};

use super::dates;
use crate::Value;
use crate::name::fold;
use crate::value::tidy;

/// In bytes. A loop that doubles a text reaches it at once.
const LONGEST_TEXT: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Join,
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

impl Operator {
    pub fn apply(self, left: &Value, right: &Value, date_format: Option<&str>) -> Result<Value, Problem> {
        let order = |ranks: bool| compare(left, right, date_format, ranks);
        Ok(match self {
            Self::Equal => order(false)?.is_eq().into(),
            Self::Unequal => order(false)?.is_ne().into(),
            Self::Less => order(true)?.is_lt().into(),
            Self::AtMost => order(true)?.is_le().into(),
            Self::Greater => order(true)?.is_gt().into(),
            Self::AtLeast => order(true)?.is_ge().into(),
            Self::Join => {
                check_length(left.as_str().len() + right.as_str().len())?;
                format!("{left}{right}").into()
            }
            _ => self.arithmetic(left, right, date_format)?,
        })
    }

    fn arithmetic(self, left: &Value, right: &Value, date_format: Option<&str>) -> Result<Value, Problem> {
        let date = |value: &Value| match value.number() {
            Ok(_) if value.known_date().is_none() => Ok(None),
            _ => value.maybe_date(date_format),
        };
        if matches!(self, Self::Add | Self::Subtract) {
            match (date(left)?, date(right)?, self) {
                (Some(later), Some(earlier), Self::Subtract) => return Ok(dates::days(later, earlier).into()),
                (Some(day), _, Self::Subtract) => return dates::shifted(left, day, -right.number()?),
                (Some(day), _, _) => return dates::shifted(left, day, right.number()?),
                (None, Some(day), Self::Add) => return dates::shifted(right, day, left.number()?),
                _ => {}
            }
        }
        let (a, b) = (operand(left)?, operand(right)?);
        in_range(match self {
            Self::Add => a.checked_add(b).map(|sum| without_noise(sum, a, b)),
            Self::Subtract => a.checked_sub(b).map(|sum| without_noise(sum, a, b)),
            Self::Divide => a.checked_div(divisor(b)?),
            Self::Power => power(a, b),
            _ => a.checked_mul(b),
        })
    }
}

fn power(base: Decimal, exponent: Decimal) -> Option<Decimal> {
    if exponent.is_integer() {
        return base.checked_powi(exponent.try_into().ok()?);
    }
    // A root is seldom exact, and the 15 digits of a float are what a spreadsheet gives.
    let root = f64::try_from(base).ok()?.powf(exponent.try_into().ok()?);
    Decimal::from_scientific(&format!("{root:.14e}")).ok()
}

pub fn divisor(number: Decimal) -> Result<Decimal, Problem> {
    if number.is_zero() {
        return Err(Problem::new("the expression divides by zero", "test for zero first, with IF"));
    }
    Ok(number)
}

pub fn in_range(result: Option<Decimal>) -> Result<Value, Problem> {
    result.map(Value::from).ok_or_else(|| {
        Problem::new("the result is not a number of up to 28 digits", "look at the numbers that go into it")
    })
}

pub fn check_length(bytes: usize) -> Result<(), Problem> {
    if bytes > LONGEST_TEXT {
        let message = "the text would have more than a million characters";
        return Err(Problem::new(message, "look for a loop that makes it longer and longer"));
    }
    Ok(())
}

/// As numbers or dates where both sides are, and otherwise as text. `ranks` is set for `<` and its kin.
fn compare(left: &Value, right: &Value, date_format: Option<&str>, ranks: bool) -> Result<Ordering, Problem> {
    if left.as_str() == right.as_str() && left.known_date() == right.known_date() {
        return Ok(Ordering::Equal);
    }
    let as_text = || fold(left.as_str()).cmp(&fold(right.as_str()));
    let is_quoted = left.is_quoted() || right.is_quoted();
    if is_quoted && !ranks && left.known_date().is_none() && right.known_date().is_none() {
        return Ok(as_text());
    }
    let is_truth = |value: &Value| matches!(value.as_str(), "TRUE" | "FALSE");
    if (is_truth(left) || is_truth(right))
        && left.number().is_err()
        && right.number().is_err()
        && let (Ok(a), Ok(b)) = (left.truth(), right.truth())
    {
        return Ok(a.cmp(&b));
    }
    let numbers = (left.number(), right.number());
    if let (Ok(a), Ok(b)) = &numbers {
        let (one, other) = (currency(left), currency(right));
        if !one.is_empty() && !other.is_empty() && one != other {
            let problem = Problem::new(
                format!("`{left}` and `{right}` are in different currencies"),
                "VALUE gives the bare number",
            );
            return if ranks { Err(problem) } else { Ok(as_text()) };
        }
        return Ok(tidy(*a).cmp(&tidy(*b)));
    }
    let needs_date = ranks || left.known_date().is_some() || right.known_date().is_some();
    let dates = match (left.maybe_date(date_format), right.maybe_date(date_format)) {
        (Ok(Some(a)), Ok(Some(b))) => return Ok(a.cmp(&b)),
        (Err(problem), _) | (_, Err(problem)) if needs_date => return Err(problem),
        (a, b) => matches!(a, Ok(Some(_))) || matches!(b, Ok(Some(_))),
    };
    // Ranking a number against a word would give an answer by accident.
    match numbers {
        (Err(problem), Ok(_)) if ranks || left.is_ambiguous() => Err(problem),
        (Ok(_), Err(problem)) if ranks || right.is_ambiguous() => Err(problem),
        (Err(problem), _) if ranks && left.is_ambiguous() => Err(problem),
        _ if ranks && dates => Ok(left.date(date_format)?.cmp(&right.date(date_format)?)),
        _ => Ok(as_text()),
    }
}

/// What a number shows besides its digits, separators and signs.
fn currency(number: &Value) -> String {
    let is_digit = |c: char| c.is_ascii_digit();
    let text = number.as_str();
    let around = text.split(is_digit).take(1).chain(text.rsplit(is_digit).take(1));
    around.flat_map(str::chars).filter(|c| !c.is_whitespace() && !"+-−–().,%".contains(*c)).collect()
}

/// As in Excel, TRUE counts as 1 and FALSE as 0.
fn operand(value: &Value) -> Result<Decimal, Problem> {
    match value.as_str() {
        "TRUE" => Ok(Decimal::ONE),
        "FALSE" => Ok(Decimal::ZERO),
        _ => value.number(),
    }
}

/// What is left when the noise of a division cancels out is zero: 1 - 1/3*3.
fn without_noise(sum: Decimal, a: Decimal, b: Decimal) -> Decimal {
    let is_noisy = tidy(a) != a || tidy(b) != b;
    if is_noisy && sum.abs() < a.abs() * Decimal::new(1, 20) { Decimal::ZERO } else { sum }
}
