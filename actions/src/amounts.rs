//! Finds the one number in a text, with its sign.

use std::sync::LazyLock;

use abt::{Decimal, Value};
use regex::Regex;

/// Why a text has no one number.
type Doubt = &'static str;

const DASHES: [char; 6] = ['-', '−', '–', '‐', '‑', '‒'];
const CURRENCY: &str = r"(?:\b[A-Z]{1,3})?\p{Sc}|\b(?:[A-Z]{3}|kr\.?|zł|Kč|Ft|lei|Fr\.|Rs\.?)";
const DASH_OR_MINUS: Doubt = "The dash beside the number may be a minus sign, or only a dash.";

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// The text's number if it is one, or holds just one: `Total: $1,250.00`.
pub fn number_in(text: &str) -> Result<Decimal, Doubt> {
    static DIGITS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\B\.)?\d+([.,'’]\d+|\s\d{3}\b)*%?"));
    static UNIT_BEFORE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"(?:{CURRENCY})\s*$")));
    static UNIT_AFTER: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"^\s*(?:{CURRENCY})")));
    static SCALE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(?:[kK]|\s?(?:M|[mb]n|Mio|Mrd|Tsd|(?i:thousand|[mb]illion|trillion|lakh|crore)s?))\b")
    });
    const NOT_ONE: Doubt = "The text does not hold exactly one number that can be read in only one way.";
    if let Ok(number) = Value::from(text).number() {
        return Ok(number);
    }
    let [digits] = DIGITS.find_iter(text).collect::<Vec<_>>()[..] else { return Err(NOT_ONE) };
    let size = Value::from(digits.as_str()).number().map_err(|_| NOT_ONE)?;
    let (before, after) = (&text[..digits.start()], &text[digits.end()..]);
    let (unit_before, unit_after) = (UNIT_BEFORE.find(before), UNIT_AFTER.find(after));
    // `5m` is metres or minutes and `12B` a seat, but `$5m` is millions.
    let is_scaled_money = unit_before.is_some()
        && matches!(
            after.trim_start().split(|c: char| !c.is_alphabetic()).next(),
            Some("k" | "K" | "m" | "b" | "B" | "T")
        );
    if SCALE.is_match(after) || is_scaled_money {
        return Err(
            "What follows the number may stand for thousands or millions, so its exact value is not shown.",
        );
    }
    let has_cents = digits
        .as_str()
        .rsplit_once(['.', ','])
        .is_some_and(|(_, last)| last.len() == 2 && !last.ends_with('%'));
    let is_negative = is_negative(
        &before[..unit_before.map_or(before.len(), |unit| unit.start())],
        &after[unit_after.map_or(0, |unit| unit.end())..],
        has_cents || unit_before.is_some() || unit_after.is_some(),
    )?;
    Ok(if is_negative { -size } else { size })
}

fn is_debit_or_credit(after: &str) -> bool {
    matches!(after.trim_start().split(|c: char| !c.is_alphabetic()).next(), Some("CR" | "DR" | "Cr" | "Dr"))
}

/// `before` and `after` are the text around the number and its currency.
fn is_negative(before: &str, after: &str, is_money: bool) -> Result<bool, Doubt> {
    let is_word = |c: char| c.is_alphanumeric();
    let ends_label = |text: &str| text.trim_end().ends_with([':', '=']);
    if after.strip_prefix(DASHES).is_some_and(|rest| !rest.starts_with(is_word)) {
        return Err(DASH_OR_MINUS);
    } else if is_money && is_debit_or_credit(after) {
        return Err("Whether a credit or a debit is below zero depends on whose account it is.");
    }
    if let Some(rest) = before.trim_end().strip_suffix(DASHES) {
        let is_close = before.ends_with(DASHES);
        return if !is_close && before.trim_end().ends_with(":-") {
            // `Total:- 500` is how many write a label.
            Ok(false)
        } else if before.trim_end().ends_with('−') || ends_label(rest) || ends_in_currency(rest) {
            Ok(true)
        } else if !is_money && is_close == rest.ends_with(is_word) {
            // As in `A-17` and `Items - 5`.
            Ok(false)
        } else if is_close && !rest.ends_with(is_word) && !rest.ends_with(DASHES) {
            Ok(true)
        } else {
            Err(DASH_OR_MINUS)
        };
    }
    match before.trim_end().strip_suffix('(').filter(|_| after.trim_start().starts_with(')')) {
        Some(rest) if ends_in_currency(rest) || (is_money && ends_label(rest)) => Ok(true),
        Some(rest) if is_money || ends_label(rest) => {
            Err("The brackets around the number may mean that it is below zero, or be only brackets.")
        }
        // As in `Inbox (5)`.
        _ => Ok(false),
    }
}

/// Only a currency that is known counts, because `INV-17` is a code.
fn ends_in_currency(text: &str) -> bool {
    let word = text.trim_end().rsplit([' ', ':']).next().unwrap_or_default();
    !word.is_empty()
        && !word.starts_with(DASHES)
        && word != "+"
        && Value::from(format!("{word} 1")).number().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_one_number_of_a_text_with_its_sign() {
        for (text, number) in [
            ("Total: $1,250.00.", "1250"),
            ("Order A-17", "17"),
            ("Invoice INV-17", "17"),
            ("Inbox (5)", "5"),
            ("Discount (10%)", "0.1"),
            ("A 5-star hotel", "5"),
            ("Preis: CHF 5.-", "5"),
            ("Took 5m", "5"),
            ("Seat 12B", "12"),
            ("Items - 5", "5"),
            ("Light of 2700 K", "2700"),
            ("Total:- 500", "500"),
            ("Size: 5MB", "5"),
            ("Balance -$5 today", "-5"),
            ("Balance: -CA$5.00", "-5"),
            ("Balance: –5", "-5"),
            ("Balance: - $5.00", "-5"),
            ("Balance − 5", "-5"),
            ("Balance: $-5", "-5"),
            ("Balance -R$ 5,00", "-5"),
            ("Saldo CHF-5.00", "-5"),
            ("Saldo -1 234,50 €", "-1234.5"),
            ("Balance: ($50.00)", "-50"),
            ("Balance $(50.00)", "-50"),
        ] {
            assert_eq!(
                number_in(text).map(|number| number.normalize().to_string()).as_deref(),
                Ok(number),
                "{text}"
            );
        }
    }

    #[test]
    fn names_what_is_in_doubt() {
        for (text, cause) in [
            ("3 of 10", "exactly one"),
            ("none", "exactly one"),
            ("1.2K", "thousands"),
            ("Raised $5m", "thousands"),
            ("Worth $2B", "thousands"),
            ("About 2 million", "thousands"),
            ("Total - $5.00", "dash"),
            ("Total-$5.00", "dash"),
            ("5.00-", "dash"),
            ("Saldo 5,00 €-", "dash"),
            ("Premium ($50.00)", "brackets"),
            ("Change: (5)", "brackets"),
            ("Balance $50.00 DR", "debit"),
        ] {
            assert!(
                number_in(text).is_err_and(|doubt| doubt.contains(cause)),
                "{text}: {:?}",
                number_in(text)
            );
        }
    }
}
