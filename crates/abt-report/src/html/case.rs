//! What an opened case shows.

use abt_journal::{
    Attachment, Case, Comparison, Look, Parameter, Place, Problem, Replay, Status, Step, StepStatus,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use crate::differences::differences;
use crate::history::LastPassed;
use crate::plain::{self, MOST_PROBLEMS, Shown};
use crate::run::ended_ms;
use crate::text::{duration, is_gherkin_keyword, shorten};

const LONGEST_CELL: usize = 2000;
const LONGEST_TEXT: usize = 20_000;

#[derive(Serialize)]
pub struct Details<'a> {
    description: &'a str,
    place: String,
    tags: &'a [String],
    parameters: &'a [Parameter],
    reason: Option<&'a str>,
    warnings: &'a [String],
    started_ms: u64,
    ended_ms: u64,
    duration_ms: u64,
    /// When it last passed, and what is different now.
    differences: Option<(u64, Vec<String>)>,
    last: Try<'a>,
    earlier: Vec<Try<'a>>,
    reproduction: &'a [Vec<String>],
    where_to_paste: String,
}

#[derive(Serialize)]
struct Try<'a> {
    status: Status,
    duration_ms: u64,
    problems: Vec<ProblemView<'a>>,
    more_problems: Option<String>,
    steps: Vec<StepView<'a>>,
    replay: Option<String>,
}

#[derive(Serialize)]
struct ProblemView<'a> {
    status: StepStatus,
    message: String,
    /// The lines of its message after the first.
    details: Vec<String>,
    place: String,
    row: Vec<Cell>,
    user: Option<&'a str>,
    hint: Option<&'a str>,
    corrected: Vec<Vec<String>>,
    expected: Option<Marked>,
    actual: Option<Marked>,
    comparison: Option<ComparisonView<'a>>,
    callers: Vec<(String, Vec<Cell>)>,
    url: Option<String>,
    screenshot: Option<String>,
    /// The first that the step attached, which shows the problem better than the plain screenshot.
    picture: Option<File<'a>>,
    /// With addresses for its pictures.
    look: Option<Look>,
    /// Each has a heading and its lines.
    logs: Vec<(&'static str, Vec<String>)>,
    backtrace: Option<&'a str>,
}

#[derive(Serialize)]
struct ComparisonView<'a> {
    table: &'a Comparison,
    /// For each row.
    verdicts: Vec<&'static str>,
    left_out: Option<String>,
}

/// The text before a difference, the difference, and the text after it.
type Marked = [String; 3];

#[derive(Serialize)]
struct Cell {
    text: String,
    /// What its expression came to.
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    blamed: bool,
}

#[derive(Default, Serialize)]
struct StepView<'a> {
    class: &'static str,
    depth: u32,
    place: String,
    user: Option<&'a str>,
    cells: Vec<Cell>,
    time: String,
    notes: &'a [String],
    files: Vec<File<'a>>,
    left_out: Option<String>,
}

#[derive(Serialize)]
struct File<'a> {
    name: &'a str,
    href: String,
    picture: bool,
    /// A picture with writing of its own, which must not be shown much smaller than it is.
    drawn: bool,
}

impl<'a> Details<'a> {
    pub fn of(case: &'a Case, last_passed: Option<&LastPassed>) -> Self {
        let attempt = |status, duration_ms, steps: &'a [Step], replay: &Option<Replay>| Try {
            replay: replay.as_ref().map(|replay| href(&replay.file)),
            status,
            duration_ms,
            problems: plain::problems(steps).take(MOST_PROBLEMS).map(problem_view).collect(),
            more_problems: Some(plain::problems(steps).skip(MOST_PROBLEMS).count())
                .filter(|more| *more > 0)
                .map(|more| plain::left_out(more, "problem")),
            steps: plain::shown(steps).into_iter().map(|shown| step_view(shown, &case.place)).collect(),
        };
        Self {
            description: &case.description,
            place: case.place.to_string(),
            tags: &case.tags,
            parameters: &case.parameters,
            reason: case.reason.as_deref(),
            warnings: &case.warnings,
            started_ms: case.started_ms,
            ended_ms: ended_ms(case),
            duration_ms: case.duration_ms,
            differences: last_passed
                .filter(|_| case.status.is_bad())
                .map(|then| (then.started_ms, differences(case, &then.cases().collect::<Vec<_>>()))),
            last: attempt(case.status, case.duration_ms, &case.steps, &case.replay),
            earlier: case
                .earlier_attempts
                .iter()
                .map(|each| attempt(each.status, each.duration_ms, &each.steps, &each.replay))
                .collect(),
            reproduction: &case.reproduction,
            where_to_paste: plain::where_to_paste(case),
        }
    }
}

fn problem_view<'a>((step, problem): (&'a Step, &'a Problem)) -> ProblemView<'a> {
    let [expected, actual] = match (&problem.expected, &problem.actual) {
        (Some(expected), Some(actual)) => marked_apart(expected, actual).map(Some),
        (expected, actual) => [expected, actual].map(|text| {
            text.as_ref().map(|text| [shorten(text, LONGEST_TEXT), String::new(), String::new()])
        }),
    };
    let waited_for = plain::waited_for(problem);
    let logs = [
        ("What was waited for", &waited_for),
        ("The page's console", &problem.console),
        ("Failed requests", &problem.failed_requests),
    ];
    let logs = logs.into_iter().filter(|(_, lines)| !lines.is_empty());
    let callers = problem.callers.iter().take(MOST_PROBLEMS);
    let message = shorten(&problem.message, LONGEST_TEXT);
    let mut lines = message.lines().map(String::from);
    ProblemView {
        status: step.status,
        message: lines.next().unwrap_or_default(),
        details: lines.collect(),
        place: problem.place.to_string(),
        row: cells(&step.cells, &step.values, blamed_cell(step)),
        user: step.user.as_deref(),
        hint: problem.hint.as_deref(),
        corrected: super::replay::corrected_rows(step, blamed_cell(step)),
        expected,
        actual,
        comparison: problem.comparison.as_ref().map(|table| ComparisonView {
            table,
            verdicts: table.rows.iter().map(|row| row.verdict.word()).collect(),
            left_out: table.left_out(),
        }),
        callers: callers.map(|caller| (caller.place.to_string(), cells(&caller.cells, &[], None))).collect(),
        url: problem.url.as_deref().map(|url| shorten(url, LONGEST_CELL)),
        screenshot: problem.screenshot.as_deref().map(href),
        picture: step.attachments.iter().map(file_view).find(|file| file.picture),
        look: step.look.as_deref().filter(|look| look.actual.is_some()).map(look_view),
        logs: logs
            .map(|(name, lines)| (name, lines.iter().map(|line| shorten(line, LONGEST_CELL)).collect()))
            .collect(),
        backtrace: problem.backtrace.as_deref(),
    }
}

fn step_view<'a>(shown: Shown<'a>, case: &Place) -> StepView<'a> {
    let step = match shown {
        Shown::Step(step) => step,
        Shown::LeftOut(steps) => {
            return StepView { left_out: Some(plain::left_out(steps, "step")), ..StepView::default() };
        }
    };
    let gherkin = step.cells.first().is_some_and(|cell| is_gherkin_keyword(cell));
    let Place { file, sheet, row, .. } = &step.place;
    let mut files: Vec<File<'_>> = step.attachments.iter().map(file_view).collect();
    // Its problem shows that picture already.
    if let Some(first) = files.iter_mut().find(|file| file.picture).filter(|_| step.problem.is_some()) {
        first.picture = false;
    }
    StepView {
        class: match (step.status, gherkin) {
            (StepStatus::Passed, false) => "",
            (StepStatus::Passed, true) => "phrase",
            (_, false) => "wrong",
            (_, true) => "phrase wrong",
        },
        depth: step.depth.min(12),
        place: match (*file == case.file, *sheet == case.sheet) {
            _ if *row == 0 => String::new(),
            (true, true) => row.to_string(),
            (true, false) => format!("{sheet} {row}"),
            (false, _) => format!("{} {sheet} {row}", file.rsplit(['/', '\\']).next().unwrap_or_default()),
        },
        user: step.user.as_deref(),
        cells: cells(&step.cells, &step.values, blamed_cell(step)),
        time: duration(step.duration_ms),
        notes: &step.notes,
        files: files.into_iter().chain(step.look.as_deref().and_then(look_file)).collect(),
        left_out: None,
    }
}

fn file_view(Attachment { name, path }: &Attachment) -> File<'_> {
    let extension = path.rsplit('.').next().unwrap_or_default().to_lowercase();
    File {
        name,
        href: href(path),
        picture: ["png", "jpg", "jpeg", "gif", "webp", "svg"].contains(&extension.as_str()),
        drawn: extension == "svg",
    }
}

fn look_view(look: &Look) -> Look {
    let mut view = look.clone();
    view.files_mut().for_each(|file| *file = href(file));
    view
}

/// Only the first problems of a case are shown whole, and each picture is to be seen before it is approved.
fn look_file(look: &Look) -> Option<File<'_>> {
    Some(File { name: &look.name, href: href(look.actual.as_ref()?), picture: false, drawn: false })
}

/// The index of the cell that the step's problem is about.
fn blamed_cell(step: &Step) -> Option<usize> {
    let place = &step.problem.as_ref()?.place;
    let on_this_row = place.in_column(step.place.column) == step.place;
    place.column.checked_sub(step.place.column).filter(|_| on_this_row).map(|index| index as usize)
}

fn cells(written: &[String], values: &[String], blamed: Option<usize>) -> Vec<Cell> {
    let cell = |(index, text): (usize, &String)| Cell {
        text: shorten(text, LONGEST_CELL),
        value: values.get(index).filter(|value| *value != text).map(|value| {
            // The value of a `>>` cell is recorded with the cell before it.
            let kept = value.strip_prefix(text.as_str()).and_then(|rest| rest.strip_prefix(" = "));
            shorten(kept.filter(|_| text.starts_with(">>")).unwrap_or(value), LONGEST_CELL)
        }),
        blamed: blamed == Some(index),
    };
    written.iter().enumerate().map(cell).collect()
}

/// Always an address inside the report's folder, whatever the path says.
pub fn href(path: &str) -> String {
    const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    let parts = path.split('/').filter(|part| !matches!(*part, "" | ".."));
    parts.map(|part| utf8_percent_encode(part, ENCODED).to_string()).collect::<Vec<_>>().join("/")
}

/// Marks what lies between the words that both texts begin with and those that both end with.
fn marked_apart(expected: &str, actual: &str) -> [Marked; 2] {
    let words = [expected, actual].map(|text| {
        let pieces = text.split_inclusive(|c: char| !c.is_alphanumeric());
        let split = pieces.flat_map(|piece| {
            let (word, mark) = piece.split_at(piece.trim_end_matches(|c: char| !c.is_alphanumeric()).len());
            [word, mark]
        });
        split.filter(|piece| !piece.is_empty()).collect::<Vec<_>>()
    });
    let [left, right] = &words;
    let head = left.iter().zip(right).take_while(|(a, b)| a == b).count();
    let tail = left[head..].iter().rev().zip(right[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    words.each_ref().map(|words| {
        let end = words.len() - tail;
        [&words[..head], &words[head..end], &words[end..]].map(|part| shorten(&part.concat(), LONGEST_TEXT))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_that_differ_are_marked() {
        assert_eq!(
            marked_apart("Pay 1000 now.", "Pay 1100 now."),
            [["Pay ", "1000", " now."], ["Pay ", "1100", " now."]]
        );
        assert_eq!(marked_apart("é é", "é é é"), [["é é", "", ""], ["é é", " é", ""]]);
        assert_eq!(marked_apart("", "x"), [["", "", ""], ["", "x", ""]]);
    }

    #[test]
    fn a_path_never_becomes_another_kind_of_address() {
        assert_eq!(href("javascript:alert(1)"), "javascript%3Aalert%281%29");
        assert_eq!(href("//host/../a b#.png"), "host/a%20b%23.png");
    }
}
