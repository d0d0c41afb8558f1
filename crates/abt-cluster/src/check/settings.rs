//! The `setting` rows of a cluster.

use std::sync::Arc;

use abt_sheet::Problem;

use super::Checker;
use super::steps::Site;
use crate::name::{key, listed, suggest};
use crate::region::{parse_language, parse_location, parse_time_zone};
use crate::syntax::{Heading, Line, SheetTree};
use crate::{Row, Scope, Settings, Step, StepKind, parse_duration, parse_viewport};

const NAMES: [&str; 13] = [
    "cases",
    "timeout",
    "time limit",
    "retries",
    "date format",
    "viewport",
    "data",
    "every page",
    "base url",
    "several matches",
    "time zone",
    "language",
    "location",
];
const MOST_RETRIES: u32 = 10;

/// The index of the choice that `text` names.
pub fn choice(text: &str, what: &str, choices: &[&str]) -> Result<usize, Problem> {
    choices.iter().position(|choice| *choice == key(text)).ok_or_else(|| {
        let hint = suggest(
            text,
            choices.iter().copied(),
            &format!("write one of {}", listed(choices.iter().copied())),
        );
        Problem::new(format!("`{text}` is not {what}"), hint)
    })
}

pub fn whole_number(text: &str, least: u64, most: u64) -> Result<u64, Problem> {
    let number = abt_sheet::parse_number(text).filter(|number| number.is_integer());
    number
        .and_then(|number| number.try_into().ok())
        .filter(|number| (least..=most).contains(number))
        .ok_or_else(|| {
            Problem::new(
                format!("`{text}` is not a whole number from {least} to {most}"),
                "write one that is",
            )
        })
}

impl Checker<'_> {
    pub(super) fn settings(&mut self, sheet: &SheetTree, scope: &Scope) -> Settings {
        let mut settings = Settings::default();
        let mut rows: [Option<&Arc<Row>>; NAMES.len()] = Default::default();
        for block in sheet.blocks.iter().filter(|block| block.heading == Heading::Setting) {
            let (bound, row) = (self.bind_grammar(&block.line), &block.line.row);
            let [Some(name), Some(value), _] = bound.cells[..] else { continue };
            let Some(index) = self.mistakes.take(row, name.column, choice(&name.text, "a setting", &NAMES))
            else {
                continue;
            };
            if NAMES[index] == "every page" {
                let cells = bound.rest.into_iter().cloned().collect();
                let row = Arc::new(Row {
                    place: row.place.in_column(value.column),
                    action: value.text.clone(),
                    cells,
                });
                let line = Line { row: row.clone(), key: key(&value.text), captions: None };
                let call = self.call(&line, &Site { scope, heading: Heading::Setting });
                settings.every_page.extend(call.map(|call| Step { row, kind: StepKind::Call(call) }));
                continue;
            }
            if let Some(first) = rows[index].replace(row) {
                self.mistakes.duplicate(row, &format!("a setting `{}`", NAMES[index]), &first.place);
            }
            if let Some(extra) = bound.rest.first() {
                let problem =
                    Problem::new("this setting has one value", "a remark starts with // and a space");
                self.mistakes.at_cell(row, extra.column, problem);
            }
            self.mistakes.take(row, value.column, apply(&mut settings, NAMES[index], &value.text, scope));
        }
        settings
    }
}

fn apply(settings: &mut Settings, name: &str, value: &str, scope: &Scope) -> Result<(), Problem> {
    match name {
        "cases" => {
            settings.independent =
                choice(value, "a way to run cases", &["independent", "in order", "dependent"])? == 0
        }
        "timeout" => settings.timeout = Some(parse_duration(value)?),
        "time limit" => settings.time_limit = Some(parse_duration(value)?),
        "retries" => settings.retries = Some(whole_number(value, 0, MOST_RETRIES.into())? as u32),
        "viewport" => settings.viewport = Some(parse_viewport(value)?),
        "time zone" => settings.time_zone = Some(parse_time_zone(value)?),
        "language" => settings.language = Some(parse_language(value)?),
        "location" => settings.location = Some(parse_location(value)?),
        "base url"
            if ["http://", "https://", "file://"].iter().any(|start| key(value).starts_with(start)) =>
        {
            settings.base_url = Some(value.into())
        }
        "base url" => {
            return Err(Problem::new(
                format!("`{value}` is not a web address"),
                "start it with http:// or https://",
            ));
        }
        "several matches" => {
            settings.takes_first_match = choice(value, "a way to treat them", &["error", "first"])? == 1
        }
        "data" => settings.data = Some(scope.table(value)?),
        _ => {
            abt_sheet::format_date(chrono::NaiveDateTime::default(), value)?;
            if !['d', 'm', 'y'].iter().all(|letter| value.to_lowercase().contains(*letter)) {
                let hint = "write d for the day, m for the month and y for the year: dd/mm/yyyy";
                return Err(Problem::new(format!("`{value}` is not a date format"), hint));
            }
            settings.date_format = Some(value.into());
        }
    }
    Ok(())
}
