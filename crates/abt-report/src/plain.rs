//! Problems and steps as plain text, for the console and junit.xml.

use abt_journal::{Case, Place, Problem, Step, StepStatus, column_letters};

use crate::comparison;
use crate::text::{count, duration, is_gherkin_keyword, shorten};

/// A loop can run a case's rows without end. These keep a report readable; the journal has everything.
pub const MOST_PROBLEMS: usize = 20;
const STEPS_AT_EACH_END: usize = 500;
const MOST_NOTABLE_STEPS: usize = 1000;
const LONGEST_TEXT: usize = 2000;

pub enum Shown<'a> {
    Step(&'a Step),
    LeftOut(usize),
}

/// The first and last steps, and those between them that went wrong or have something to say.
pub fn shown(steps: &[Step]) -> Vec<Shown<'_>> {
    let mut shown = Vec::new();
    let mut notable = 0;
    for (index, step) in steps.iter().enumerate() {
        let at_an_end = index < STEPS_AT_EACH_END || steps.len() - index <= STEPS_AT_EACH_END;
        let speaks =
            step.status != StepStatus::Passed || !step.notes.is_empty() || !step.attachments.is_empty();
        notable += usize::from(speaks && !at_an_end);
        if at_an_end || (speaks && notable <= MOST_NOTABLE_STEPS) {
            shown.push(Shown::Step(step));
        } else if let Some(Shown::LeftOut(steps)) = shown.last_mut() {
            *steps += 1;
        } else {
            shown.push(Shown::LeftOut(1));
        }
    }
    shown
}

pub fn left_out(number: usize, noun: &str) -> String {
    format!("{} in results.jsonl", count(number, &format!("more {noun}")))
}

/// The shortest way's rows use what the game's sheet defines, so they run only there.
pub fn where_to_paste(case: &Case) -> String {
    let Place { file, sheet, column, .. } = &case.place;
    let sheet = if sheet.is_empty() { String::new() } else { format!("the sheet `{sheet}` of ") };
    format!("below the last row of {sheet}`{file}`, from column {} on", column_letters(*column))
}

/// A journal's line says how long something lasted, or as `1.5 s: …` when it began.
pub fn waited_for(problem: &Problem) -> Vec<String> {
    let told =
        |line: &String| match line.split_once(" s: ").map(|(time, reason)| (time.parse::<f64>(), reason)) {
            Some((Ok(0.0), reason)) => format!("From the start: {reason}"),
            Some((Ok(began), reason)) => format!("From {began:.1} s on: {reason}"),
            _ => line.clone(),
        };
    problem.waited_for.iter().map(told).collect()
}

/// `click | Save`, or `Given a customer`.
pub fn row(cells: &[String]) -> String {
    let text = match cells {
        [keyword, rest @ ..] if is_gherkin_keyword(keyword) => {
            format!("{} {}", keyword.trim(), rest.join(" | "))
        }
        _ => cells.join(" | "),
    };
    shorten(&text, LONGEST_TEXT)
}

/// A line for each step, with its notes and attachments under it.
pub fn steps(steps: &[Step]) -> Vec<String> {
    let mut lines = Vec::new();
    for each in shown(steps) {
        let step = match each {
            Shown::Step(step) => step,
            Shown::LeftOut(steps) => {
                lines.push(format!("… {}", left_out(steps, "step")));
                continue;
            }
        };
        let indent = "  ".repeat(step.depth.min(20) as usize);
        let mark = match step.status {
            StepStatus::Passed => "",
            StepStatus::Failed => ", failed",
            StepStatus::Error => ", error",
        };
        let cells = if step.values.is_empty() { &step.cells } else { &step.values };
        let user = step.user.as_ref().map(|user| format!("[{user}] ")).unwrap_or_default();
        lines.push(format!("{indent}{user}{} ({}{mark})", row(cells), duration(step.duration_ms)));
        lines.extend(step.notes.iter().map(|note| format!("{indent}  > {note}")));
        lines.extend(step.attachments.iter().map(|file| format!("{indent}  > {}: {}", file.name, file.path)));
    }
    lines
}

/// The cell and its message, and then a labelled line for each fact.
pub struct Description {
    pub headline: String,
    pub facts: Vec<(&'static str, String)>,
}

impl Description {
    pub fn of(step: &Step, problem: &Problem) -> Self {
        let mut facts = vec![("row", row(&step.cells))];
        facts.extend(step.user.iter().map(|user| ("user", user.clone())));
        let quoted = |text: &String| format!("\"{}\"", shorten(text, LONGEST_TEXT));
        facts.extend(problem.expected.iter().map(|text| ("expected", quoted(text))));
        facts.extend(problem.actual.iter().map(|text| ("actual", quoted(text))));
        facts.extend(problem.comparison.iter().map(|rows| ("rows", comparison::table(rows))));
        facts.extend(problem.hint.iter().map(|text| ("hint", text.clone())));
        let callers = problem.callers.iter().take(MOST_PROBLEMS);
        facts
            .extend(callers.map(|caller| ("called by", format!("{}  {}", caller.place, row(&caller.cells)))));
        facts.extend(problem.url.iter().map(|url| ("page", shorten(url, LONGEST_TEXT))));
        Self { headline: format!("{}: {}", problem.place, problem.message), facts }
    }

    /// Adds what an engineer wants to know.
    pub fn in_depth(mut self, problem: &Problem) -> Self {
        let lists = [
            ("waited for", &waited_for(problem)),
            ("console", &problem.console),
            ("request", &problem.failed_requests),
        ];
        for (label, lines) in lists {
            self.facts.extend(lines.iter().map(|line| (label, shorten(line, LONGEST_TEXT))));
        }
        self.facts.extend(problem.backtrace.iter().map(|text| ("backtrace", text.clone())));
        self
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines: Vec<String> = self.headline.lines().map(String::from).collect();
        for (label, text) in &self.facts {
            let labels = [format!("{label}:")].into_iter().chain(std::iter::repeat(String::new()));
            lines.extend(labels.zip(text.lines()).map(|(label, line)| format!("  {label:<12}{line}")));
        }
        lines
    }
}

pub fn problems(steps: &[Step]) -> impl Iterator<Item = (&Step, &Problem)> {
    steps.iter().filter_map(|step| Some((step, step.problem.as_deref()?)))
}
