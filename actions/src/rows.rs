//! Compares a table of the workbook with rows from elsewhere, such as a database or a downloaded sheet.

mod alignment;
mod datum;
mod expectation;
pub mod spelling;

use abt::{ComparedCell, ComparedRow, Error, Result, RowVerdict, Table, name};

use alignment::Line;
pub use alignment::Order;
pub use datum::{Datum, Meaning};
pub use expectation::Expectation;

/// In any order, the time that a comparison takes can grow with the square of this.
pub const MOST_ROWS: usize = 10_000;

/// Fails unless `rows` are those of the table. Of `columns`, only those that the table names are looked at.
///
/// A row that is shorter than `columns` ends in empty text.
pub fn compare(
    expected: &Table,
    columns: &[String],
    rows: &[Vec<Datum>],
    order: Order,
    date_format: Option<&str>,
) -> Result {
    if expected.rows().len() > MOST_ROWS {
        return Err(Error::new(format!("the table `{}` has more than {MOST_ROWS} rows", expected.name()))
            .with_hint("compare fewer rows at a time"));
    }
    let names: Vec<String> = expected.rows().iter().take(1).flatten().map(|(name, _)| name.clone()).collect();
    let places: Vec<usize> = names.iter().map(|name| place_of(name, columns)).collect::<Result<_>>()?;
    let blank = Datum::text("");
    let actual: Vec<Vec<&Datum>> =
        rows.iter().map(|row| places.iter().map(|&at| row.get(at).unwrap_or(&blank)).collect()).collect();
    let wanted: Vec<Vec<Expectation>> = (expected.rows().iter())
        .map(|row| row.iter().map(|(_, value)| Expectation::new(value, date_format)).collect())
        .collect();

    let fits = |row: usize, found: usize, column: usize| wanted[row][column].is_met_by(actual[found][column]);
    let Some(lines) = alignment::differences([wanted.len(), actual.len(), names.len()], order, &fits) else {
        return Ok(());
    };
    let hint = lines.iter().filter(|line| line.verdict == RowVerdict::Differs).find_map(|line| {
        let mut cells = wanted[line.expected?].iter().zip(&actual[line.actual?]);
        cells.find_map(|(wanted, found)| wanted.hint(found))
    });
    let message = format!("the rows are not those of the table `{}`: {}", expected.name(), tally(&lines));
    let error = Error::rows_differ(message, names, lines.iter().map(|line| shown(line, &wanted, &actual)));
    Err(hint.into_iter().fold(error, Error::with_hint))
}

/// Two names of columns are the same when their keys are: `Unit price` is `unit_price`.
pub fn column_key(name: &str) -> String {
    name::key(&name.replace('_', " "))
}

fn place_of(name: &str, columns: &[String]) -> Result<usize> {
    let all = || columns.iter().map(String::as_str);
    for key in [name::key, column_key] {
        let wanted = key(name);
        let mut places = (0..columns.len()).filter(|&place| key(&columns[place]) == wanted);
        match (places.next(), places.next()) {
            (Some(place), None) => return Ok(place),
            (Some(_), Some(_)) => {
                return Err(Error::new(format!("the rows have more than one column `{name}`"))
                    .with_hint("give each column a name of its own"));
            }
            _ => {}
        }
    }
    let hint = name::suggest(name, all(), &format!("their columns are {}", name::listed(all())));
    Err(Error::new(format!("the table has a column `{name}`, and the rows have none")).with_hint(hint))
}

/// `1 differs, 2 are missing`
fn tally(lines: &[Line]) -> String {
    let phrases = [
        (RowVerdict::Differs, "differs", "differ"),
        (RowVerdict::Missing, "is missing", "are missing"),
        (RowVerdict::Extra, "is extra", "are extra"),
        (RowVerdict::Moved, "is out of order", "are out of order"),
    ];
    let phrase = |(verdict, one, many)| {
        let count = lines.iter().filter(|line| line.verdict == verdict).count();
        (count > 0).then(|| format!("{count} {}", if count == 1 { one } else { many }))
    };
    phrases.into_iter().filter_map(phrase).collect::<Vec<_>>().join(", ")
}

fn shown(line: &Line, wanted: &[Vec<Expectation>], actual: &[Vec<&Datum>]) -> ComparedRow {
    let plain = |text| ComparedCell { text, expected: None };
    let compared = |(wanted, found): (&Expectation, &&Datum)| ComparedCell {
        text: found.shown(),
        expected: (!wanted.is_met_by(found)).then(|| wanted.shown()),
    };
    let cells = match (line.expected.map(|row| &wanted[row]), line.actual.map(|row| &actual[row])) {
        (Some(wanted), Some(found)) => wanted.iter().zip(found).map(compared).collect(),
        (Some(wanted), None) => wanted.iter().map(Expectation::shown).map(plain).collect(),
        (None, found) => found.into_iter().flatten().map(|datum| plain(datum.shown())).collect(),
    };
    ComparedRow { verdict: line.verdict, number: line.expected.map(|row| row + 1), cells }
}
