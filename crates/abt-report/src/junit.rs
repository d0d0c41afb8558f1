//! junit.xml, in the shape of junit-10.xsd.
//!
//! That schema gives a test case no properties, so its other fields are labelled lines of its `system-out`.

use std::fmt::Write as _;
use std::io::{self, Write};

use abt_journal::{Case, Ending, Parameter, Status, Step, StepStatus};

use crate::plain::{self, Description, MOST_PROBLEMS};
use crate::run::{Group, Run, ended_ms};
use crate::text::{self, Escaped, exact_moment, one_line, shorten, status_word};

/// Common XML parsers refuse a text of more than ten million bytes.
const LONGEST_TEXT: usize = 1_000_000;

pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    // CI servers read only the cases, so an incomplete run needs one that is red.
    // A run that stopped at a number of failures has those already.
    let stopped_red = matches!(run.summary.ending, Some(Ending::Stopped { .. })) && run.summary.bad() > 0;
    let incomplete = run.incomplete().filter(|_| !stopped_red);
    let extra = usize::from(incomplete.is_some());
    let totals = attributes(&[
        ("name", &run.start.name),
        ("tests", &(run.summary.total() + extra)),
        ("failures", &run.summary.failed),
        ("errors", &(run.summary.errors + extra)),
        ("time", &seconds(run.duration_ms())),
    ]);
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites{totals}>")?;
    let mut cases = run.whole_cases()?;
    for group in run.groups.iter().filter(|group| !group.cases.is_empty()) {
        open_suite(run, group, out)?;
        for entry in &group.cases {
            write_case(group, &cases.read(entry.number)?, out)?;
        }
        writeln!(out, "  </testsuite>")?;
    }
    if let Some(why) = incomplete {
        writeln!(out, r#"  <testsuite name="abt" tests="1" failures="0" errors="1" skipped="0">"#)?;
        writeln!(out, r#"    <testcase name="The run reaches its end" classname="abt">"#)?;
        let unfinished = run.groups.iter().flat_map(|group| {
            group.unfinished.iter().map(|name| format!("Began and never ended: {} › {name}", group.title))
        });
        let lines: Vec<String> = [why.clone()].into_iter().chain(unfinished).collect();
        element("error", &[("type", &"incomplete run"), ("message", &why)], &lines, out)?;
        writeln!(out, "    </testcase>\n  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}

fn open_suite(run: &Run, group: &Group, out: &mut dyn Write) -> io::Result<()> {
    let (summary, cluster, start) = (group.summary(), &group.cluster, &run.start);
    let suite = attributes(&[
        ("name", &group.title),
        ("tests", &summary.total()),
        ("failures", &summary.failed),
        ("errors", &summary.errors),
        ("skipped", &(summary.skipped + summary.known_bugs)),
        ("time", &seconds(group.duration_ms())),
        ("timestamp", &exact_moment(group.started_ms().unwrap_or(start.started_ms))),
        ("group", &cluster.tags.join(", ")),
        ("file", &cluster.place.file),
    ]);
    writeln!(out, "  <testsuite{suite}>\n    <properties>")?;
    let own = [
        ("suite", start.name.clone()),
        ("cluster", group.sheet()),
        ("description", cluster.description.clone()),
        ("tags", cluster.tags.join(", ")),
        ("passed", (summary.passed + summary.flaky).to_string()),
        ("duration_ms", group.duration_ms().to_string()),
        ("browser", start.browser.clone()),
        ("base_url", start.base_url.clone().unwrap_or_default()),
        ("seed", start.seed.to_string()),
        ("incomplete", run.incomplete().unwrap_or_default()),
    ];
    let own =
        own.into_iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| (name.into(), value));
    let parameter = |each: &Parameter| (format!("parameter.{}", each.name), each.value.clone());
    for (name, value) in own.chain(start.parameters.iter().chain(&cluster.parameters).map(parameter)) {
        writeln!(out, "      <property{}/>", attributes(&[("name", &name), ("value", &value)]))?;
    }
    writeln!(out, "    </properties>")
}

fn write_case(group: &Group, case: &Case, out: &mut dyn Write) -> io::Result<()> {
    let fields = attributes(&[
        ("name", &case.name),
        ("classname", &group.title),
        ("time", &seconds(case.duration_ms)),
        ("group", &case.tags.join(", ")),
    ]);
    writeln!(out, "    <testcase{fields}>")?;
    let reason = case.reason.as_deref().unwrap_or_default();
    match case.status {
        Status::Passed | Status::Flaky => {}
        Status::Failed => write_problems("failure", case.status, &case.steps, reason, out)?,
        Status::Error => write_problems("error", case.status, &case.steps, reason, out)?,
        Status::Skipped => element("skipped", &[("message", &reason)], &[], out)?,
        Status::KnownBug => {
            let message = format!("known bug: {reason}");
            element(
                "skipped",
                &[("type", &"known bug"), ("message", &message)],
                &problems(&case.steps),
                out,
            )?;
        }
    }
    for attempt in &case.earlier_attempts {
        let name = match (case.status == Status::Flaky, attempt.status == Status::Error) {
            (true, false) => "flakyFailure",
            (true, true) => "flakyError",
            (false, false) => "rerunFailure",
            (false, true) => "rerunError",
        };
        write_problems(name, attempt.status, &attempt.steps, "", out)?;
    }
    element("system-out", &[], &output(group, case), out)?;
    writeln!(out, "    </testcase>")
}

fn write_problems(
    name: &str,
    status: Status,
    steps: &[Step],
    reason: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let error = plain::problems(steps).find(|(step, _)| step.status == StepStatus::Error);
    let decisive = error.or_else(|| plain::problems(steps).next());
    let message = decisive.map_or(reason.into(), |(step, problem)| Description::of(step, problem).headline);
    let message = shorten(&one_line(&message), 1000);
    element(name, &[("type", &status_word(status)), ("message", &message)], &problems(steps), out)
}

fn problems(steps: &[Step]) -> Vec<String> {
    let describe = |(step, problem)| Description::of(step, problem).in_depth(problem).lines();
    let mut lines: Vec<String> = plain::problems(steps).take(MOST_PROBLEMS).flat_map(describe).collect();
    if let more @ 1.. = plain::problems(steps).skip(MOST_PROBLEMS).count() {
        lines.push(format!("… {}", plain::left_out(more, "problem")));
    }
    lines
}

fn output(group: &Group, case: &Case) -> Vec<String> {
    let moment = |ms| format!("{} ({ms} ms)", exact_moment(ms));
    let fields = [
        ("Cluster", group.sheet()),
        ("Place", case.place.to_string()),
        ("Description", case.description.clone()),
        ("Tags", case.tags.join(", ")),
        ("Parameters", text::parameters(&case.parameters)),
        ("Status", status_word(case.status).into()),
        ("Started", moment(case.started_ms)),
        ("Ended", moment(ended_ms(case))),
        ("Duration", format!("{} ms", case.duration_ms)),
    ];
    let fields = fields.into_iter().chain(case.warnings.iter().map(|warning| ("Warning", warning.clone())));
    let mut lines: Vec<String> = fields
        .filter(|(_, value)| !value.is_empty())
        .map(|(label, value)| format!("{label}: {value}"))
        .collect();
    let reproduction = case.reproduction.iter().map(|row| plain::row(row)).collect();
    let shortest = format!("The shortest way to see it, to paste {}:", plain::where_to_paste(case));
    for (label, rows) in [("Steps:", plain::steps(&case.steps)), (&shortest, reproduction)] {
        if !rows.is_empty() {
            lines.push(label.into());
            lines.extend(rows.iter().map(|row| format!("  {row}")));
        }
    }
    // Jenkins and GitLab publish the file that such a line names, so no page may be able to write one.
    lines.iter_mut().for_each(|line| *line = disarmed(line));
    let screenshots = case.problems().take(MOST_PROBLEMS).filter_map(|problem| problem.screenshot.as_ref());
    lines.extend(screenshots.map(|path| format!("Screenshot: {path}")));
    lines
}

fn disarmed(text: &str) -> String {
    text.replace("[[ATTACHMENT|", "[[ATTACHMENT |")
}

type Attribute<'a> = (&'static str, &'a dyn ToString);

fn element(name: &str, fields: &[Attribute<'_>], lines: &[String], out: &mut dyn Write) -> io::Result<()> {
    let text = shorten(&lines.join("\n"), LONGEST_TEXT);
    writeln!(out, "      <{name}{}>{}</{name}>", attributes(fields), Escaped(&text))
}

fn attributes(fields: &[Attribute<'_>]) -> String {
    let mut written = String::new();
    for (name, value) in fields {
        let value = Escaped(&shorten(&value.to_string(), LONGEST_TEXT)).to_string();
        if !value.is_empty() || matches!(*name, "name" | "value") {
            write!(written, " {name}=\"{}\"", value.replace('\n', "&#10;").replace('\t', "&#9;")).ok();
        }
    }
    written
}

fn seconds(ms: u64) -> String {
    format!("{}.{:03}", ms / 1000, ms % 1000)
}
