//! Reads .xlsx and .xlsm files.

use std::collections::HashMap;
use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Style, Xlsx, XlsxError};
use chrono::{NaiveDate, NaiveDateTime, NaiveTime};

use super::archive::Archive;
use super::builder::Builder;
use super::xlsx_survey::Survey;
use super::{clock, problems};
use crate::format::{Epoch, Format, Shown, day_zero};
use crate::{Merge, Problem};

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8], archive: &mut Archive<'_>, now: NaiveDateTime) -> Result<Builder, Problem> {
    let survey = Survey::of(archive)?;
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(problem)?;
    let mut builder = Builder::new(now);
    for (name, formula) in book.defined_names() {
        builder.name(name.clone(), formula.clone());
    }
    if book.sheets_metadata().is_empty() {
        return Err(problems::damaged("it has no sheet"));
    }
    for sheet in book.sheets_metadata().to_vec().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        builder.start_sheet(&sheet.name, sheet.visible != SheetVisible::Visible);
        read_cells(&mut book, &sheet.name, &survey, &mut builder)?;
        if survey.has_merges {
            for area in book.merge_cells_by_sheet_name(&sheet.name).map_err(problem)? {
                let ((first_row, first_column), (last_row, last_column)) =
                    (from_one(area.start), from_one(area.end));
                builder.merge(Merge { first_row, last_row, first_column, last_column })?;
            }
        }
    }
    Ok(builder)
}

fn read_cells(
    book: &mut Book<'_>,
    sheet: &str,
    survey: &Survey,
    builder: &mut Builder,
) -> Result<(), Problem> {
    let epoch = if book.has_1904_epoch() { Epoch::From1904 } else { Epoch::From1900 };
    let mut formulas = HashMap::new();
    if survey.has_formulas {
        let mut cells = book.worksheet_cells_reader(sheet).map_err(problem)?;
        while let Some(cell) = cells.next_cell_with_formula().map_err(problem)? {
            if let Some(formula) = cell.formula.filter(|formula| !formula.is_empty()) {
                let (row, column) = from_one(cell.pos);
                builder.formula(row, column, formula.clone())?;
                formulas.insert((row, column), formula);
            }
        }
    }
    let mut cells = book.worksheet_cells_reader(sheet).map_err(problem)?;
    let mut formats: Vec<Option<Result<Format, Problem>>> = vec![None; cells.styles().len() + 1];
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(problem)? {
        let (row, column) = from_one(cell.get_position());
        let style = style.min(formats.len() - 1);
        let format = formats[style].get_or_insert_with(|| format_of(cells.styles().get(style))).as_ref();
        let value = cell.get_value();
        let from_formula = formulas.get(&(row, column)).and_then(|formula| {
            let is_placeholder = survey.results_are_placeholders && number_in(value) == Some(0.0);
            let unsaved = || Shown::unreadable(format!("={formula}"), problems::no_saved_result(formula));
            clock::work_out(formula, builder.now, format)
                .or_else(|| (*value == DataRef::Empty || is_placeholder).then(unsaved))
        });
        builder.cell(row, column, from_formula.unwrap_or_else(|| show(value, format, epoch)))?;
    }
    Ok(())
}

fn number_in(value: &DataRef<'_>) -> Option<f64> {
    match value {
        DataRef::Int(number) => Some(*number as f64),
        DataRef::Float(number) => Some(*number),
        DataRef::DateTime(moment) => Some(moment.as_f64()),
        _ => None,
    }
}

fn show(value: &DataRef<'_>, format: Result<&Format, &Problem>, epoch: Epoch) -> Shown {
    let or_raw = |shown: Result<Shown, Problem>, raw: &dyn std::fmt::Display| {
        shown.unwrap_or_else(|problem| Shown::unreadable(raw.to_string(), problem))
    };
    let text = |text: &str| or_raw(format.unwrap_or(&Format::General).text(text), &text);
    match value {
        DataRef::SharedString(shared) => text(shared),
        DataRef::String(own) | DataRef::DurationIso(own) => text(own),
        DataRef::Bool(true) => Shown::text("TRUE"),
        DataRef::Bool(false) => Shown::text("FALSE"),
        DataRef::Error(error) => {
            Shown::unreadable(error.to_string(), problems::error_cell(&error.to_string()))
        }
        DataRef::DateTimeIso(iso) => {
            let no_date =
                || Problem::new(format!("`{iso}` is saved as a date, but is none"), "type it again");
            let moment = iso_moment(iso).ok_or_else(no_date);
            or_raw(moment.and_then(|moment| format.map_err(Clone::clone)?.date(moment)), iso)
        }
        other => number_in(other).map_or(Shown::text(""), |number| {
            or_raw(format.map_err(Clone::clone).and_then(|format| format.number(number, epoch)), &number)
        }),
    }
}

pub fn iso_moment(text: &str) -> Option<NaiveDateTime> {
    let text = text.trim_end_matches('Z');
    let date = || text.parse::<NaiveDate>().map(NaiveDateTime::from);
    let time =
        || text.trim_start_matches('T').parse::<NaiveTime>().map(|time| day_zero().date().and_time(time));
    let moment = text.parse().or_else(|_| date()).or_else(|_| time()).ok()?;
    crate::format::add_days(moment, 0.0)
}

fn format_of(style: Option<&Style>) -> Result<Format, Problem> {
    let Some(format) = style.and_then(|style| style.number_format.as_ref()) else {
        return Ok(Format::General);
    };
    // For a built-in format that it does not know, calamine gives General.
    let is_unknown = format.format_code == "General";
    Format::parse(match format.format_id.unwrap_or(0) {
        14 => return Ok(Format::RegionalDate),
        22 => return Ok(Format::RegionalDateTime),
        27..=31 | 36 | 50..=58 if is_unknown => return Ok(Format::RegionalDate),
        32 | 34 if is_unknown => "h:mm",
        33 | 35 if is_unknown => "h:mm:ss",
        5 | 6 if is_unknown => "$#,##0_);($#,##0)",
        7 | 8 if is_unknown => "$#,##0.00_);($#,##0.00)",
        41 if is_unknown => r#"#,##0;(#,##0);"-""#,
        42 if is_unknown => r#"$#,##0;$(#,##0);$"-""#,
        43 if is_unknown => r#"#,##0.00;(#,##0.00);"-""#,
        44 if is_unknown => r#"$#,##0.00;$(#,##0.00);$"-""#,
        47 => "mm:ss.0",
        _ => &format.format_code,
    })
}

fn from_one((row, column): (u32, u32)) -> (u32, u32) {
    (row.saturating_add(1), column.saturating_add(1))
}

fn problem(error: XlsxError) -> Problem {
    match error {
        XlsxError::Password => problems::password(),
        other => problems::damaged(other),
    }
}
