use abt_sheet::{format_date, format_number, parse_date, parse_date_as, parse_number};

use crate::files::moment;

#[test]
fn numbers_as_people_show_them() {
    let cases = [
        ("1,234.50", "1234.5"),
        ("1.234,50 €", "1234.5"),
        ("(45.00)", "-45"),
        ("-$3", "-3"),
        ("7.5%", "0.075"),
        ("1.5E+3", "1500"),
        ("1'234", "1234"),
        ("12,34,567", "1234567"),
        ("007", "7"),
    ];
    for (text, number) in cases {
        assert_eq!(parse_number(text), number.parse().ok(), "{text}");
    }
    for text in ["", "null", "1.2.3", "1,23,4", "--1", "CAD1", "1 2"] {
        assert_eq!(parse_number(text), None, "{text}");
    }
}

#[test]
fn dates_as_people_spell_them() {
    let day = moment("2026-02-13T00:00:00");
    for text in
        ["2026-02-13", "13/02/2026", "2/13/2026", "13.2.26", "Friday, February 13th, 2026", "13-Feb-26"]
    {
        assert_eq!(parse_date(text), Ok(Some(day)), "{text}");
    }
    assert_eq!(parse_date("2026-02-13 1:05 PM"), Ok(Some(moment("2026-02-13T13:05:00"))));
    assert_eq!(parse_date("31/02/2026"), Ok(None));
    assert!(parse_date("01/02/2026").unwrap_err().message.contains("1 February 2026 or 2 January 2026"));
    assert_eq!(parse_date_as("01/02/2026", "mm/dd/yyyy"), Some(moment("2026-01-02T00:00:00")));
}

#[test]
fn text_formats_numbers_and_dates() {
    assert_eq!(format_number("1.005".parse().unwrap(), "0.00").unwrap(), "1.01");
    assert_eq!(format_number(46023.into(), "d mmm yyyy").unwrap(), "1 Jan 2026");
    assert_eq!(format_date(moment("1815-12-10T00:00:00"), "dddd d/m/yyyy").unwrap(), "Sunday 10/12/1815");
    assert!(format_number(1.into(), "0\"").is_err());
}
