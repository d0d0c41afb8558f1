//! The names of months and days, in the language that a format asks for.

use chrono::{Datelike, NaiveDateTime};

struct Language {
    tag: &'static str,
    /// The low ten bits of a Windows locale number.
    number: u32,
    months: &'static str,
    weekdays: &'static str,
}

const LANGUAGES: [Language; 7] = [
    Language {
        tag: "en",
        number: 0x09,
        months: "January February March April May June July August September October November December",
        weekdays: "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    },
    Language {
        tag: "de",
        number: 0x07,
        months: "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
        weekdays: "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag",
    },
    Language {
        tag: "es",
        number: 0x0a,
        months: "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
        weekdays: "lunes martes miércoles jueves viernes sábado domingo",
    },
    Language {
        tag: "fr",
        number: 0x0c,
        months: "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        weekdays: "lundi mardi mercredi jeudi vendredi samedi dimanche",
    },
    Language {
        tag: "it",
        number: 0x10,
        months: "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
        weekdays: "lunedì martedì mercoledì giovedì venerdì sabato domenica",
    },
    Language {
        tag: "nl",
        number: 0x13,
        months: "januari februari maart april mei juni juli augustus september oktober november december",
        weekdays: "maandag dinsdag woensdag donderdag vrijdag zaterdag zondag",
    },
    Language {
        tag: "pt",
        number: 0x16,
        months: "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
        weekdays: "segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado domingo",
    },
];

/// A format that names no language, or "that of the system", is shown in English.
fn find(language: Option<&str>) -> Option<&'static Language> {
    let tag = language.filter(|tag| !["f400", "x-systime"].contains(tag)).unwrap_or("en");
    let number = u32::from_str_radix(tag, 16).ok().map(|number| number & 0x3ff);
    LANGUAGES.iter().find(|known| tag.split('-').next() == Some(known.tag) || number == Some(known.number))
}

/// The bits above a locale number choose the calendar, of which 1 and 2 are Gregorian, and the numerals.
pub fn is_gregorian(language: Option<&str>) -> bool {
    let Some(tag) = language else { return true };
    u32::from_str_radix(tag, 16).map_or(!tag.contains(','), |n| (n >> 16) & 0x1f <= 2 && n >> 24 <= 1)
}

pub fn month(language: Option<&str>, moment: NaiveDateTime) -> Option<&'static str> {
    find(language)?.months.split(' ').nth(moment.month0() as usize)
}

pub fn weekday(language: Option<&str>, moment: NaiveDateTime) -> Option<&'static str> {
    find(language)?.weekdays.split(' ').nth(moment.weekday().num_days_from_monday() as usize)
}

/// Spreadsheet programs agree only on the English abbreviations.
pub fn short(language: Option<&str>, name: &'static str) -> Option<&'static str> {
    name.get(..3).filter(|_| find(language).is_some_and(|language| language.tag == "en"))
}
