//! Dates as people spell them.

use chrono::{Month, NaiveDate, NaiveDateTime, NaiveTime, Weekday};

use crate::Problem;

const LONGEST_DATE: usize = 80;

/// Reads a date, with an optional time, in any spelling that has only one meaning.
///
/// Text that is no date is `Ok(None)`, and one that could be two days (`01/02/2026`) is an error.
pub fn parse_date(text: &str) -> Result<Option<NaiveDateTime>, Problem> {
    let Some(spelled) = Spelled::parse(text) else { return Ok(None) };
    let mut days: Vec<NaiveDate> = Vec::new();
    for order in spelled.plausible_orders() {
        // Spreadsheet programs have moved the turn of the century from 29 to 49.
        for day in [29, 49].into_iter().filter_map(|last_new_year| spelled.day(*order, last_new_year)) {
            if !days.contains(&day) {
                days.push(day);
            }
        }
    }
    match days[..] {
        [] => Ok(None),
        [day] => Ok(Some(day.and_time(spelled.time))),
        [one, other, ..] => Err(Problem::new(
            format!(
                "`{}` could be {} or {}",
                text.trim(),
                one.format("%-d %B %Y"),
                other.format("%-d %B %Y")
            ),
            format!("write it as {one} or {other}"),
        )),
    }
}

/// Reads a date by the order of day, month and year in an Excel format such as `dd/mm/yyyy`.
///
/// A date that begins with a four-digit year is year, month, day in any format.
pub fn parse_date_as(text: &str, code: &str) -> Option<NaiveDateTime> {
    let spelled = Spelled::parse(text)?;
    let order = if spelled.begins_with_year() { YMD } else { order_of(code)? };
    Some(spelled.day(order, 29)?.and_time(spelled.time))
}

/// The places of the year, the month and the day.
type Order = [usize; 3];
const YMD: Order = [0, 1, 2];
const DMY: Order = [2, 1, 0];
const MDY: Order = [2, 0, 1];

fn order_of(code: &str) -> Option<Order> {
    let unquoted: String = code.to_lowercase().split(['"', '[', ']']).step_by(2).collect();
    let letters = unquoted.replace("dddd", "").replace("ddd", "").replace("h:mm", "").replace("am/pm", "");
    let starts = [letters.find('y')?, letters.find('m')?, letters.find('d')?];
    Some(starts.map(|start| starts.iter().filter(|other| **other < start).count()))
}

#[derive(Clone, Copy)]
enum Field {
    Number { value: u32, digits: usize },
    Month(Month),
}

struct Spelled {
    fields: [Field; 3],
    separator: char,
    time: NaiveTime,
}

impl Spelled {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if text.len() > LONGEST_DATE || !text.starts_with(|c: char| c.is_ascii_alphanumeric()) {
            return None;
        }
        let (date, time) = split_time(text)?;
        let is_separator = |c: char| c.is_whitespace() || "/-.,年月日".contains(c);
        let mut words = date.split(is_separator).filter(|word| !word.is_empty()).peekable();
        words.next_if(|word| word.parse::<Weekday>().is_ok());
        let fields = [field(words.next()?)?, field(words.next()?)?, field(words.next()?)?];
        let numbers = date.trim_start_matches(|c: char| !c.is_ascii_digit());
        let mut separators = numbers.chars().filter(|c| is_separator(*c) && !c.is_whitespace());
        let separator = separators.next().unwrap_or(' ');
        let is_named = fields.iter().any(|field| matches!(field, Field::Month(_)));
        let is_regular =
            separator == '年' || ("/-.".contains(separator) && separators.next() == Some(separator));
        (words.next().is_none() && (is_named || is_regular)).then_some(Self { fields, separator, time })
    }

    fn begins_with_year(&self) -> bool {
        matches!(self.fields[0], Field::Number { digits: 4, .. })
    }

    fn plausible_orders(&self) -> &'static [Order] {
        match (self.fields, self.separator) {
            _ if self.begins_with_year() => &[YMD],
            ([Field::Month(_), _, _], _) => &[MDY],
            // No region writes the month first with points.
            ([_, Field::Month(_), _], _) | (_, '.') => &[DMY],
            (_, '-') => &[DMY, MDY, YMD],
            _ => &[DMY, MDY],
        }
    }

    fn day(&self, order: Order, last_new_year: u32) -> Option<NaiveDate> {
        let [year, month, day] = order.map(|place| self.fields[place]);
        let year = match year {
            Field::Number { value, digits: 4 } => value,
            Field::Number { value, digits: 2 } => value + if value <= last_new_year { 2000 } else { 1900 },
            _ => return None,
        };
        let month = match month {
            Field::Month(month) => month.number_from_month(),
            Field::Number { value, digits: 1 | 2 } => value,
            Field::Number { .. } => return None,
        };
        let Field::Number { value: day, digits: 1 | 2 } = day else { return None };
        NaiveDate::from_ymd_opt(year as i32, month, day)
    }
}

fn field(word: &str) -> Option<Field> {
    let word = word.to_ascii_lowercase();
    if let Ok(month) = if word == "sept" { "sep" } else { &word }.parse() {
        return Some(Field::Month(month));
    }
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end)).unwrap_or(&word);
    let value = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
    Some(Field::Number { value, digits: digits.len() })
}

fn split_time(text: &str) -> Option<(&str, NaiveTime)> {
    let Some(colon) = text.find(':') else { return Some((text, NaiveTime::MIN)) };
    let date = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    let clock = text[date.len()..].trim_end_matches('Z').replace(char::is_whitespace, "");
    let time = ["%H:%M", "%H:%M:%S%.f", "%I:%M%p", "%I:%M:%S%.f%p"]
        .iter()
        .find_map(|pattern| NaiveTime::parse_from_str(&clock, pattern).ok())?;
    Some((date.strip_suffix(|c: char| c == 'T' || c.is_whitespace())?, time))
}
