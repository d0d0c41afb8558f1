//! Numbers as people show them.

use rust_decimal::Decimal;

const MINUS_SIGNS: [char; 3] = ['-', '\u{2212}', '\u{2013}'];
const GROUP_MARKS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '\u{2019}'];
const CURRENCY_SIGNS: [char; 16] =
    ['$', '€', '£', '¥', '￥', '₹', '₽', '₩', '₺', '₪', '₫', '฿', '₴', '₦', '₱', '円'];
const DOLLARS: [&str; 8] = ["R$", "US$", "A$", "AU$", "C$", "CA$", "NZ$", "HK$"];
/// These count only with a space beside the number, because `CAD1` is more likely a code.
const CURRENCY_WORDS: [&str; 28] = [
    "kr.", "kr", "zł", "Kč", "Ft", "lei", "Fr.", "AUD", "BRL", "CAD", "CHF", "CNY", "CZK", "DKK", "EUR",
    "GBP", "HKD", "HUF", "INR", "JPY", "MXN", "NOK", "NZD", "PLN", "SEK", "SGD", "USD", "ZAR",
];
const LONGEST_NUMBER: usize = 120;

/// Reads a number as people show it: `1,234.50`, `1.234,50`, `12 €`, `(45.00)`, `7.5%`, `1.5E+3`.
///
/// `1,234` is 1234 and `1.234` is 1.234. A number that [`Decimal`] cannot hold exactly is `None`.
pub fn parse_number(text: &str) -> Option<Decimal> {
    let shown = Shown::parse(text)?;
    shown.value(DecimalMark::Point).or_else(|| shown.value(DecimalMark::Comma))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DecimalMark {
    Point,
    Comma,
}

/// A number without what surrounds its digits, before its decimal mark is known.
pub(crate) struct Shown<'a> {
    negative: bool,
    digits: &'a str,
    exponent: i32,
}

impl<'a> Shown<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut rest = text.trim();
        if rest.len() > LONGEST_NUMBER || !rest.bytes().any(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let (mut negative, mut signed, mut has_unit, mut exponent) = (false, false, false, 0);
        while !is_bare(rest) {
            if !signed && let Some(inner) = rest.strip_prefix('(').and_then(|r| r.strip_suffix(')')) {
                (rest, negative, signed) = (inner, true, true);
            } else if !signed && let Some(inner) = rest.strip_prefix(MINUS_SIGNS) {
                (rest, negative, signed) = (inner, true, true);
            } else if !signed && let Some(inner) = rest.strip_prefix('+') {
                (rest, signed) = (inner, true);
            } else if !has_unit && let Some(inner) = rest.strip_suffix('%') {
                (rest, has_unit, exponent) = (inner, true, -2);
            } else if !has_unit && let Some(inner) = without_currency(rest) {
                (rest, has_unit) = (inner, true);
            } else {
                return None;
            }
            rest = rest.trim();
        }
        if let Some((digits, power)) = rest.split_once(['E', 'e']) {
            exponent += i32::from(power.parse::<i16>().ok()?);
            rest = digits;
        }
        Some(Self { negative, digits: rest, exponent })
    }

    /// The value, if the digits are well formed for a reader who uses this decimal mark.
    pub fn value(&self, mark: DecimalMark) -> Option<Decimal> {
        let (decimal_mark, group_mark) = match mark {
            DecimalMark::Point => ('.', ','),
            DecimalMark::Comma => (',', '.'),
        };
        let (whole, fraction) = self.digits.split_once(decimal_mark).unwrap_or((self.digits, ""));
        let has_digits = !whole.is_empty() || !fraction.is_empty();
        if !has_digits || !all_digits(fraction) || !(all_digits(whole) || is_grouped(whole, group_mark)) {
            return None;
        }
        self.exact(whole, fraction).or_else(|| self.exact(whole, fraction.trim_end_matches('0')))
    }

    fn exact(&self, whole: &str, fraction: &str) -> Option<Decimal> {
        let mut digits = whole.bytes().chain(fraction.bytes()).filter(u8::is_ascii_digit);
        let mut units =
            digits.try_fold(0i128, |n, d| n.checked_mul(10)?.checked_add(i128::from(d - b'0')))?;
        let scale = fraction.len() as i32 - self.exponent;
        if scale < 0 {
            units = units.checked_mul(10i128.checked_pow(scale.unsigned_abs())?)?;
        }
        let units = if self.negative { -units } else { units };
        Decimal::try_from_i128_with_scale(units, scale.max(0).unsigned_abs()).ok()
    }
}

fn is_bare(text: &str) -> bool {
    let is_edge = |c: char| c.is_ascii_digit() || c == '.';
    text.starts_with(is_edge) && text.trim_end_matches('.').ends_with(is_edge)
}

fn all_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Groups of three with one kind of mark between them, or India's 12,34,567.
fn is_grouped(whole: &str, group_mark: char) -> bool {
    let Some(mark) = whole.chars().find(|c| !c.is_ascii_digit()) else { return false };
    if (mark != group_mark && !GROUP_MARKS.contains(&mark)) || whole.starts_with('0') {
        return false;
    }
    let in_groups_of = |size: usize| {
        let mut groups = whole.split(mark);
        groups.next().is_some_and(|first| (1..=size).contains(&first.len()))
            && groups.next_back().is_some_and(|last| last.len() == 3)
            && groups.all(|group| group.len() == size)
    };
    whole.split(mark).all(all_digits) && (in_groups_of(3) || (mark == ',' && in_groups_of(2)))
}

fn without_currency(text: &str) -> Option<&str> {
    let before = |word: &&str| text.strip_prefix(word).filter(|rest| rest.starts_with(char::is_whitespace));
    let after = |word: &&str| text.strip_suffix(word).filter(|rest| rest.ends_with(char::is_whitespace));
    text.strip_prefix(CURRENCY_SIGNS)
        .or_else(|| text.strip_suffix(CURRENCY_SIGNS))
        .or_else(|| DOLLARS.iter().find_map(|sign| text.strip_prefix(sign)))
        .or_else(|| CURRENCY_WORDS.iter().find_map(|word| before(word).or_else(|| after(word))))
}
