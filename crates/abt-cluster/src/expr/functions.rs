//! The functions of expressions, with Excel's names and meanings.

use abt_sheet::Problem;
use chrono::{Datelike, NaiveDateTime, NaiveTime, Timelike};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};
use rust_decimal::prelude::ToPrimitive;
use rust_decimal::{Decimal, RoundingStrategy};

use super::operators::{Operator, check_length, divisor, in_range};
use super::{Env, Expr, dates};
use crate::name::{fold, suggest};
use crate::{Value, parse_pattern};

type Outcome = Result<Value, Problem>;
const MANY: usize = usize::MAX;

#[derive(Debug)]
pub struct Function {
    pub(super) name: &'static str,
    least: usize,
    most: usize,
    body: fn(&mut Args<'_>) -> Outcome,
}

macro_rules! functions {
    ($($name:literal $least:literal $most:tt $body:expr;)*) => {
        const FUNCTIONS: &[Function] = &[$(Function { name: $name, least: $least, most: $most, body: $body }),*];
    };
}

functions! {
    "TRUE" 0 0 |_| Ok(true.into());
    "FALSE" 0 0 |_| Ok(false.into());
    "AND" 1 MANY |a| a.any_is(false).map(|found| (!found).into());
    "OR" 1 MANY |a| a.any_is(true).map(Value::from);
    "NOT" 1 1 |a| Ok((!a.value(0)?.truth()?).into());
    "IF" 2 3 |a| if a.value(0)?.truth()? { a.value(1) } else if a.has(2) { a.value(2) } else { Ok(false.into()) };
    "IFERROR" 2 2 |a| a.value(0).or_else(|_| a.value(1));
    "CHOOSE" 2 MANY |a| { let choice = a.within(0, 1, a.all.len() - 1)?; a.value(choice) };
    "ISBLANK" 1 1 |a| Ok(a.text(0)?.is_empty().into());
    "ISNUMBER" 1 1 |a| Ok(a.value(0).is_ok_and(|value| value.known_date().is_some() || (!value.is_quoted() && value.number().is_ok())).into());
    "EXACT" 2 2 |a| Ok((a.text(0)? == a.text(1)?).into());

    "LEN" 1 1 |a| Ok(a.text(0)?.chars().count().into());
    "LEFT" 1 2 |a| Ok(part(&a.text(0)?, 0, a.count_or(1, 1)?).into());
    "RIGHT" 1 2 |a| { let text = a.text(0)?; Ok(part(&text, text.chars().count().saturating_sub(a.count_or(1, 1)?), MANY).into()) };
    "MID" 3 3 |a| Ok(part(&a.text(0)?, a.within(1, 1, MANY)? - 1, a.count_or(2, 0)?).into());
    "UPPER" 1 1 |a| Ok(a.text(0)?.to_uppercase().into());
    "LOWER" 1 1 |a| Ok(a.text(0)?.to_lowercase().into());
    "PROPER" 1 1 |a| Ok(proper(&a.text(0)?).into());
    "TRIM" 1 1 |a| Ok(fold(&a.text(0)?).into());
    "CONCAT" 1 MANY concat;
    "CONCATENATE" 1 MANY concat;
    "REPT" 2 2 repeat;
    "SUBSTITUTE" 3 4 substitute;
    "REPLACE" 4 4 replace;
    "FIND" 2 3 |a| find(a, false);
    "SEARCH" 2 3 |a| find(a, true);
    "REGEXTEST" 2 2 |a| Ok(parse_pattern(&a.text(1)?, false)?.is_match(&a.text(0)?).into());
    "REGEXEXTRACT" 2 2 extract;
    "ENCODEURL" 1 1 |a| Ok(percent_encoding::utf8_percent_encode(&a.text(0)?, IN_ADDRESS).to_string().into());
    "CHAR" 1 1 character;
    "UNICHAR" 1 1 character;
    "TEXT" 2 2 text;
    "VALUE" 1 1 |a| a.number(0).map(Value::from);

    "ROUND" 1 2 |a| round(a, RoundingStrategy::MidpointAwayFromZero);
    "ROUNDUP" 1 2 |a| round(a, RoundingStrategy::AwayFromZero);
    "ROUNDDOWN" 1 2 |a| round(a, RoundingStrategy::ToZero);
    "TRUNC" 1 2 |a| round(a, RoundingStrategy::ToZero);
    "INT" 1 1 |a| Ok(a.shown(0)?.floor().into());
    "ABS" 1 1 |a| Ok(a.number(0)?.abs().into());
    "MOD" 2 2 remainder;
    "POWER" 2 2 |a| Operator::Power.apply(&a.value(0)?, &a.value(1)?, None);
    "SQRT" 1 1 |a| Operator::Power.apply(&a.value(0)?, &Decimal::new(5, 1).into(), None);
    "MIN" 1 MANY |a| extreme(a, Operator::Less);
    "MAX" 1 MANY |a| extreme(a, Operator::Greater);
    "SUM" 1 MANY |a| in_range(sum(a.numbers()?));
    "AVERAGE" 1 MANY |a| in_range(sum(a.numbers()?).map(|total| total / Decimal::from(a.all.len())));

    "TODAY" 0 0 |a| Ok(a.env.now().date().and_time(NaiveTime::MIN).into());
    "NOW" 0 0 |a| Ok(a.env.now().into());
    "DATE" 3 3 |a| dates::in_range(dates::from_parts(a.whole(0)?, a.whole(1)?, a.whole(2)?));
    "DATEVALUE" 1 1 |a| Ok(a.date(0)?.date().and_time(NaiveTime::MIN).into());
    "YEAR" 1 1 |a| Ok(a.date(0)?.year().into());
    "MONTH" 1 1 |a| Ok(a.date(0)?.month().into());
    "DAY" 1 1 |a| Ok(a.date(0)?.day().into());
    "HOUR" 1 1 |a| Ok(a.time(0)?.hour().into());
    "MINUTE" 1 1 |a| Ok(a.time(0)?.minute().into());
    "WEEKDAY" 1 2 weekday;
    "DAYS" 2 2 |a| Ok((a.date(0)?.date() - a.date(1)?.date()).num_days().into());
    "EDATE" 2 2 |a| dates::in_range(dates::add_months(a.date(0)?.date().into(), a.whole(1)?));
    "EOMONTH" 2 2 end_of_month;

    "RAND" 0 0 |a| Ok(Decimal::new(a.env.random().i64(0..1_000_000_000), 9).into());
    "RANDBETWEEN" 2 2 random_between;
    "RANDTEXT" 0 1 |a| { let length = a.count_or(0, 8)?; check_length(length)?; Ok((0..length).map(|_| a.env.random().lowercase()).collect::<String>().into()) };
}

pub fn function_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|function| function.name)
}

impl Function {
    pub fn named(name: &str) -> Result<&'static Self, Problem> {
        FUNCTIONS.iter().find(|function| function.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let hint = suggest(name, function_names(), "functions have Excel's English names");
            Problem::new(format!("there is no function `{}`", name.to_uppercase()), hint)
        })
    }

    pub fn takes_more_than(&self, count: usize) -> bool {
        self.most > count
    }

    pub fn takes_list_of_numbers(&self) -> bool {
        ["SUM", "AVERAGE", "MIN", "MAX"].contains(&self.name)
    }

    pub fn check_count(&self, given: usize) -> Result<(), Problem> {
        let takes = match (self.least, self.most) {
            (least, most) if (least..=most).contains(&given) => return Ok(()),
            (least, MANY) => format!("at least {least}"),
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("{least} to {most}"),
        };
        let message = format!("{} is given {given} values, and takes {takes}", self.name);
        Err(Problem::new(message, "put commas between the values, and a point before decimals"))
    }

    pub fn call(&self, all: &[Expr], env: &mut dyn Env) -> Outcome {
        (self.body)(&mut Args { function: self.name, all, env })
    }
}

/// Each argument is worked out when it is asked for, so that IF leaves its other branch alone.
pub struct Args<'a> {
    function: &'static str,
    all: &'a [Expr],
    env: &'a mut dyn Env,
}

impl Args<'_> {
    fn has(&self, index: usize) -> bool {
        index < self.all.len()
    }

    fn value(&mut self, index: usize) -> Outcome {
        self.all[index].evaluate(self.env)
    }

    fn text(&mut self, index: usize) -> Result<String, Problem> {
        Ok(self.value(index)?.to_string())
    }

    fn number(&mut self, index: usize) -> Result<Decimal, Problem> {
        self.value(index)?.number()
    }

    /// Without the noise of a division, which rounding would magnify: INT(1/3*3) is 1.
    fn shown(&mut self, index: usize) -> Result<Decimal, Problem> {
        self.value(index)?.settled().number()
    }

    fn numbers(&mut self) -> Result<Vec<Decimal>, Problem> {
        (0..self.all.len()).map(|index| self.number(index)).collect()
    }

    fn date(&mut self, index: usize) -> Result<NaiveDateTime, Problem> {
        self.value(index)?.date(self.env.date_format())
    }

    fn time(&mut self, index: usize) -> Result<NaiveTime, Problem> {
        let value = self.value(index)?;
        let mut spellings = ["%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p"].into_iter();
        let alone = spellings.find_map(|code| NaiveTime::parse_from_str(value.as_str(), code).ok());
        alone.map_or_else(|| Ok(value.date(self.env.date_format())?.time()), Ok)
    }

    fn whole(&mut self, index: usize) -> Result<i64, Problem> {
        let number = self.shown(index)?;
        number.trunc().to_i64().ok_or_else(|| self.unfit(number, "use a smaller number"))
    }

    fn within(&mut self, index: usize, least: usize, most: usize) -> Result<usize, Problem> {
        let number = self.whole(index)?;
        usize::try_from(number).ok().filter(|number| (least..=most).contains(number)).ok_or_else(|| {
            let range = if most == MANY { format!("{least} or more") } else { format!("{least} to {most}") };
            self.unfit(number, &format!("it must be {range}"))
        })
    }

    fn count_or(&mut self, index: usize, default: usize) -> Result<usize, Problem> {
        if self.has(index) { self.within(index, 0, MANY) } else { Ok(default) }
    }

    fn any_is(&mut self, wanted: bool) -> Result<bool, Problem> {
        for index in 0..self.all.len() {
            if self.value(index)?.truth()? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn unfit(&self, value: impl std::fmt::Display, hint: &str) -> Problem {
        Problem::new(format!("{} cannot use `{value}`", self.function), hint)
    }
}

fn part(text: &str, skip: usize, take: usize) -> String {
    text.chars().skip(skip).take(take).collect()
}

fn proper(text: &str) -> String {
    let word = |word: &str| part(word, 0, 1).to_uppercase() + &part(word, 1, MANY).to_lowercase();
    text.split_inclusive(|c: char| !c.is_alphabetic()).map(word).collect()
}

fn concat(a: &mut Args<'_>) -> Outcome {
    (0..a.all.len())
        .try_fold(Value::from(""), |text, index| Operator::Join.apply(&text, &a.value(index)?, None))
}

fn repeat(a: &mut Args<'_>) -> Outcome {
    let (text, times) = (a.text(0)?, a.count_or(1, 0)?);
    check_length(text.len().saturating_mul(times))?;
    Ok(text.repeat(times).into())
}

fn substitute(a: &mut Args<'_>) -> Outcome {
    let (mut text, old, new) = (a.text(0)?, a.text(1)?, a.text(2)?);
    if old.is_empty() {
        return Ok(text.into());
    }
    check_length(text.len() + text.matches(&old).count() * new.len().saturating_sub(old.len()))?;
    if !a.has(3) {
        return Ok(text.replace(&old, &new).into());
    }
    if let Some((start, _)) = text.match_indices(&old).nth(a.within(3, 1, MANY)? - 1) {
        text.replace_range(start..start + old.len(), &new);
    }
    Ok(text.into())
}

fn replace(a: &mut Args<'_>) -> Outcome {
    let (text, before, count, new) = (a.text(0)?, a.within(1, 1, MANY)? - 1, a.count_or(2, 0)?, a.text(3)?);
    check_length(text.len() + new.len())?;
    Ok((part(&text, 0, before) + &new + &part(&text, before.saturating_add(count), MANY)).into())
}

/// SEARCH ignores letter case and knows the wildcards `*` and `?`. FIND does neither.
fn find(a: &mut Args<'_>, is_search: bool) -> Outcome {
    let (wanted, text) = (a.text(0)?, a.text(1)?);
    let skipped = if a.has(2) { a.within(2, 1, MANY)? - 1 } else { 0 };
    let rest = part(&text, skipped, MANY);
    let start = if is_search {
        let wild = regex::escape(&wanted).replace(r"\*", ".*").replace(r"\?", ".");
        let wild = wild.replace(r"\~.*", r"\*").replace(r"\~.", r"\?");
        parse_pattern(&format!("(?s){wild}"), true)?.find(&rest).map(|found| found.start())
    } else {
        rest.find(&wanted)
    };
    start.map(|start| (skipped + rest[..start].chars().count() + 1).into()).ok_or_else(|| {
        Problem::new(
            format!("`{wanted}` is not in `{text}`"),
            "to ask whether it is, write ISNUMBER(FIND(...))",
        )
    })
}

fn extract(a: &mut Args<'_>) -> Outcome {
    let (text, source) = (a.text(0)?, a.text(1)?);
    parse_pattern(&source, false)?.find(&text).map(|found| found.as_str().into()).ok_or_else(|| {
        Problem::new(
            format!("nothing in `{text}` matches `{source}`"),
            "REGEXTEST tells whether something does",
        )
    })
}

/// What ENCODEURL writes by its number.
const IN_ADDRESS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

fn character(a: &mut Args<'_>) -> Outcome {
    let code = a.within(0, 1, char::MAX as usize)?;
    char::from_u32(code as u32)
        .map(|c| c.to_string().into())
        .ok_or_else(|| a.unfit(code, "it is no character"))
}

fn text(a: &mut Args<'_>) -> Outcome {
    let (value, code) = (a.value(0)?.settled(), a.text(1)?);
    let shown = match (value.known_date(), value.number()) {
        (None, Ok(number)) => abt_sheet::format_number(number, &code),
        (_, number) => match value.maybe_date(a.env.date_format())? {
            Some(date) => abt_sheet::format_date(date, &code),
            None => number.map_or(Ok(value.to_string()), |number| abt_sheet::format_number(number, &code)),
        },
    };
    shown.map(Value::from)
}

fn round(a: &mut Args<'_>, strategy: RoundingStrategy) -> Outcome {
    let (number, digits) = (a.shown(0)?, if a.has(1) { a.whole(1)?.clamp(-27, 28) } else { 0 });
    let unit = Decimal::from_i128_with_scale(10_i128.pow((-digits).max(0) as u32), 0);
    in_range((number / unit).round_dp_with_strategy(digits.max(0) as u32, strategy).checked_mul(unit))
}

/// It has the sign of the divisor.
fn remainder(a: &mut Args<'_>) -> Outcome {
    let (number, by) = (a.shown(0)?, divisor(a.shown(1)?)?);
    let has_other_sign = |rest: Decimal| !rest.is_zero() && rest.is_sign_negative() != by.is_sign_negative();
    in_range(number.checked_rem(by).map(|rest| if has_other_sign(rest) { rest + by } else { rest }))
}

fn sum(numbers: Vec<Decimal>) -> Option<Decimal> {
    numbers.into_iter().try_fold(Decimal::ZERO, Decimal::checked_add)
}

fn weekday(a: &mut Args<'_>) -> Outcome {
    let day = a.date(0)?.weekday();
    let first = match if a.has(1) { a.whole(1)? } else { 1 } {
        1 => 6,
        2 => 0,
        3 => return Ok(day.num_days_from_monday().into()),
        kind @ 11..=17 => kind - 11,
        kind => return Err(a.unfit(kind, "it must be 1, 2, 3, or 11 to 17")),
    };
    Ok(((i64::from(day.num_days_from_monday()) - first).rem_euclid(7) + 1).into())
}

fn end_of_month(a: &mut Args<'_>) -> Outcome {
    let (date, months) = (a.date(0)?, a.whole(1)?);
    dates::in_range(dates::from_parts(
        date.year().into(),
        months.saturating_add(i64::from(date.month()) + 1),
        0,
    ))
}

fn random_between(a: &mut Args<'_>) -> Outcome {
    let (low, high) = (a.whole(0)?, a.whole(1)?);
    if low > high {
        return Err(a.unfit(format!("{low}, {high}"), "put the lower number first"));
    }
    Ok(a.env.random().i64(low..=high).into())
}

/// The least or the greatest, of numbers or of dates.
fn extreme(a: &mut Args<'_>, beats: Operator) -> Outcome {
    let mut best: Option<Value> = None;
    for index in 0..a.all.len() {
        let value = a.value(index)?;
        let value = match value.number() {
            Ok(number) if value.known_date().is_none() => number.into(),
            number => value
                .maybe_date(a.env.date_format())?
                .map_or(number.map(Value::from), |date| Ok(date.into()))?,
        };
        if best.as_ref().map_or(Ok(true), |best| beats.apply(&value, best, None)?.truth())? {
            best = Some(value);
        }
    }
    best.ok_or_else(|| a.unfit("", "give it a value"))
}
