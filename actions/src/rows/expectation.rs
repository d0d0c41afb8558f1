//! Whether a value that was found is the one that a cell asks for.

use abt::{Decimal, Value, name};
use chrono::{NaiveTime, SubsecRound, Timelike};
use serde_json::Value as Json;

use super::datum::{Datum, Meaning};
use super::spelling::{self, Moment, NULL};

/// A cell, in each way in which it can be read. What was found decides which of them counts.
pub struct Expectation {
    value: Value,
    /// `None` is NULL.
    text: Option<String>,
    number: Option<Decimal>,
    truth: Option<bool>,
    time: Option<NaiveTime>,
    moment: Option<Moment>,
    json: Option<Json>,
}

impl Expectation {
    pub fn new(value: &Value, date_format: Option<&str>) -> Self {
        let (truth, time) = (spelling::truth(value.as_str()), spelling::time(value.as_str()));
        Self {
            value: value.clone(),
            text: spelling::text(value).map(|text| text.replace("\r\n", "\n")),
            number: truth.map(|truth| u8::from(truth).into()).or_else(|| value.number().ok()),
            truth,
            time,
            moment: Moment::of(value, date_format).ok().filter(|_| time.is_none()),
            json: spelling::json(value.as_str()),
        }
    }

    pub fn is_met_by(&self, found: &Datum) -> bool {
        let Some(text) = &self.text else { return found.meaning == Meaning::Null };
        let is_same_text = *text == found.text;
        match &found.meaning {
            Meaning::Null => false,
            // `1.200` can be a thousand or about one, and a date can show its day or its month first.
            Meaning::Number(number) => self.number.map_or(is_same_text, |own| own == *number),
            Meaning::Date(date) => {
                self.moment.map_or(is_same_text, |own| own.clock == date.and_time(NaiveTime::MIN))
            }
            Meaning::Float { number, noise } => {
                self.number.map_or(is_same_text, |own| is_near(own, *number, *noise))
            }
            _ if is_same_text => true,
            // A spreadsheet turns `true` into TRUE as it is typed.
            Meaning::Text if matches!(text.as_str(), "TRUE" | "FALSE") => found.text == text.to_lowercase(),
            Meaning::Text => text.contains('\n') && *text == found.text.replace("\r\n", "\n"),
            Meaning::Bool(truth) => self.number == Some(u8::from(*truth).into()),
            Meaning::Time(time) => self.time.is_some_and(|own| is_same_time(own, *time)),
            Meaning::Moment(moment) => self.moment.is_some_and(|own| match own.offset {
                Some(_) => is_same_time(own.in_utc(), moment.in_utc()),
                None => is_same_time(own.clock, moment.clock),
            }),
            Meaning::Json(json) => self.json.as_ref().is_some_and(|own| is_same_json(own, json)),
            Meaning::Uuid => text.eq_ignore_ascii_case(&found.text),
        }
    }

    pub fn shown(&self) -> String {
        self.text.as_deref().map_or(NULL.into(), spelling::shown)
    }

    /// Why the two are not the same, where that is easy to overlook.
    pub fn hint(&self, found: &Datum) -> Option<String> {
        if self.is_met_by(found) {
            return None;
        }
        let Some(text) = &self.text else {
            let is_alike = found.text.is_empty() || found.text.eq_ignore_ascii_case(NULL);
            return is_alike.then(|| "what was found is text, and not NULL".into());
        };
        let found_number = Value::from(found.text.as_str()).number().ok();
        Some(match &found.meaning {
            Meaning::Null if text.is_empty() || text.eq_ignore_ascii_case(NULL) => {
                "NULL is no text, not even empty text; to expect it, write NULL in capitals".into()
            }
            Meaning::Text if name::fold(text) == name::fold(&found.text) => {
                "the texts differ only in their white space".into()
            }
            Meaning::Text if self.truth.is_none() && self.number.is_some() && self.number == found_number => {
                "what was found is text and no number, so it is compared character by character".into()
            }
            Meaning::Number(_) | Meaning::Float { .. } if self.number.is_none() => {
                self.value.number().err()?.to_string()
            }
            Meaning::Date(_) | Meaning::Moment(_) if self.moment.is_none() => {
                self.value.date(None).err()?.to_string()
            }
            Meaning::Moment(moment) if self.moment?.clock.date() == moment.clock.date() => {
                "the day is the same, and the time of day counts too".into()
            }
            _ => return None,
        })
    }
}

/// Fractions of a second count only where the cell has some.
fn is_same_time<T: SubsecRound + Timelike + PartialEq>(expected: T, found: T) -> bool {
    if expected.nanosecond() == 0 { expected == found.trunc_subsecs(0) } else { expected == found }
}

/// `12` is `12.00`.
fn is_same_json(expected: &Json, found: &Json) -> bool {
    match (expected, found) {
        (Json::Number(a), Json::Number(b)) if a.is_f64() || b.is_f64() => a.as_f64() == b.as_f64(),
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same_json(a, b))
        }
        (Json::Object(a), Json::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(name, a)| b.get(name).is_some_and(|b| is_same_json(a, b)))
        }
        _ => expected == found,
    }
}

fn is_near(expected: Decimal, found: f64, noise: f64) -> bool {
    const MOST_NOISE: f64 = 0.001;
    let Ok(wanted) = expected.to_string().parse::<f64>() else { return false };
    // A difference of two large numbers is small, and keeps their noise.
    let far_below_the_last_digit = 1e-9 / 10f64.powi(expected.normalize().scale() as i32);
    (wanted - found).abs() <= (wanted.abs() * noise).clamp(far_below_the_last_digit, MOST_NOISE)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each list has `|` between its cells.
    #[track_caller]
    fn assert_cells(found: Datum, same: &str, other: &str) {
        let is_met = |cell: &str| Expectation::new(&cell.trim().into(), None).is_met_by(&found);
        same.split('|').for_each(|cell| assert!(is_met(cell), "`{cell}` is not {found:?}"));
        other.split('|').for_each(|cell| assert!(!is_met(cell), "`{cell}` is {found:?}"));
    }

    #[test]
    fn numbers_are_compared_by_value_and_text_is_not() {
        assert_cells(
            Datum::number("1200.50"),
            "1200.5 | 1,200.50 | $1,200.5 | 1.200,50",
            "1200 | 1200.501 | x |",
        );
        assert_cells(Datum::number("100.00"), "100", "1 | 10");
        assert_cells(Datum::number(1), "1.0 | 001 | TRUE | yes", "FALSE | NULL");
        assert_cells(Datum::number(2), "2", "TRUE");
        assert_cells(Datum::number(9_007_199_254_740_993_i64), "9007199254740993", "9007199254740992");
        assert_cells(Datum::truth(false), "FALSE | false | no | 0", "TRUE | 2 | NULL |");
        assert_cells(Datum::text("007"), "007", "7 | 7.0");
        assert_cells(Datum::text("1.10"), "1.10", "1.1");
    }

    #[test]
    fn floats_are_compared_without_their_noise() {
        assert_cells(Datum::double(0.1 + 0.2), "0.3 | 0.30", "0.3000001 | 0.31");
        assert_cells(Datum::double(1000.1 - 1000.0), "0.1", "0");
        assert_cells(Datum::double(0.1 + 0.2 - 0.3), "0", "0.000000001");
        assert_cells(Datum::double(123_456_789_012_345.0), "123456789012345", "123456789012346");
        assert_cells(Datum::double(1.0 / 3.0), "0.333333333333333", "0.33");
        assert_cells(Datum::double(f64::NAN), "NaN", "0");
        assert_cells(Datum::single(0.1 + 0.2), "0.3", "0.30001");
    }

    #[test]
    fn null_is_no_text() {
        assert_cells(Datum::null(), "NULL | <null> | <NULL>", r"Null | 0 | FALSE | \NULL |");
        assert_cells(Datum::text(""), "", "NULL | 0");
        assert_cells(Datum::text("NULL"), r"\NULL", "NULL | <null>");
        assert_cells(Datum::text("a\r\nb"), "a\nb", "a b | A\nb");
    }

    #[test]
    fn dates_and_times_are_compared_in_any_spelling() {
        assert_cells(
            Datum::date("2030-01-02"),
            "2.1.2030 | 2 Jan 2030 | 2030-01-02 00:00",
            "01/02/2030 | 2030-01-02 09:00",
        );
        assert_cells(Datum::text("14:30:00"), "14:30 | 2:30 PM", "2:30 | 14:30:01");
        assert_cells(
            Datum::text("2030-01-31T14:30:05.25Z"),
            "2030-01-31 14:30:05 | 31.1.2030 14:30:05.250 | 2030-01-31 15:30:05+01:00 | 2030-01-31 9:00:05 -0530",
            "2030-01-31 | 2030-01-31 14:30 | 2030-01-31 14:30:05.2 | 2030-01-31 14:30:05+01",
        );
        assert_cells(
            Datum::text("2030-01-31 15:30:00+01"),
            "2030-01-31 15:30 | 2030-01-31 14:30 UTC",
            "2030-01-31 14:30",
        );
    }

    #[test]
    fn json_and_uuids_are_compared_by_what_they_hold() {
        assert_cells(
            Datum::text(r#"{"a": 1, "b": [2]}"#),
            r#"{"b":[2],"a":1}"#,
            r#"{"a": 1} | {"a": "1", "b": [2]}"#,
        );
        let id = "0a0a0a0a-1111-2222-3333-44444444beef";
        assert_cells(Datum::text(id), &id.to_uppercase(), &id.replace("beef", "beee"));
        assert_cells(Datum::bytes(vec![0, 255]), r"\x00ff", "");
    }
}
