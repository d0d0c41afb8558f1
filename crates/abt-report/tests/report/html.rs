use std::fs;

use abt_journal::{Case, Ending, Event, Status};
use abt_report::{Summary, cases_by_cluster, write_reports};

use crate::sample::{case, full_run, run, save, step};
use crate::{assert_has, hostile_run, report, words};

#[test]
fn a_failure_shows_all_that_is_known_of_it() {
    let html = report(&full_run(0), "report.html");
    assert_has(&html, &["<mark>1000</mark>", "<mark>1100</mark>", r#"<img src="files/1.png""#]);
    assert_has(&html, &[r#"<span class="blamed">#price <i>= You pay 1000 a year</i>"#]);
    assert_has(
        &words(&html),
        &[
            "4 of 10 cases did not pass",
            "4 cases total has another text clusters/shop.xlsx:Orders!C12",
            "Called by buy 2 apples clusters/shop.xlsx:Orders!A30",
            "the text of `total`, for 10 s",
            "TypeError: price is undefined",
            "GET /api/price: 500",
            "0: shop::total",
        ],
    );
}

#[test]
fn tables_and_games_show_their_results() {
    assert_has(
        &words(&report(&full_run(0), "report.html")),
        &[
            "1 0 - accept 1 passed row 20 2 2 male refuse 1 failed pairwise row 21 3 3 - refuse not run row 22",
            "Situations 4 of 5 (80%) Moves 6 of 9 (66%) Paths 1 of 4 (25%)",
            "failed go back payment → basket",
            "never led there pay payment → declined",
            "not reached declined",
            "test case going back click Back",
        ],
    );
}

#[test]
fn page_text_stays_text() {
    let (html, harmless) = (report(&hostile_run(), "report.html"), report(&full_run(0), "report.html"));
    for tag in ["<img", "</noscript", "</script"] {
        assert_eq!(html.matches(tag).count(), harmless.matches(tag).count(), "{tag}");
    }
    assert!(!html.contains("\"']]") && !html.contains(|c: char| c.is_control() && c != '\n'));
}

#[test]
fn a_killed_run_keeps_its_finished_cases_and_says_that_it_is_incomplete() {
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path().join("run");
    save(&dir, &run(0, vec![case("first", Status::Passed), case("second", Status::Passed)])[..6]);
    let journal = fs::read(dir.join("results.jsonl")).unwrap();
    fs::write(dir.join("results.jsonl"), &journal[..journal.len() - 20]).unwrap();
    assert_eq!(write_reports(&dir).unwrap(), Summary { passed: 1, ending: None, ..Summary::default() });
    let text = words(&fs::read_to_string(dir.join("report.html")).unwrap());
    assert_has(
        &text,
        &["The run did not reach its end", "no result for 1 of 2 cases", "ended: Orders › second"],
    );
    assert!(cases_by_cluster(&dir).unwrap_err().to_string().contains("was killed"));
}

#[test]
fn the_summary_and_the_failed_cases_follow_the_journal() {
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path().join("run");
    save(&dir, &full_run(0));
    let ending = Some(Ending::Completed);
    let expected = Summary { passed: 3, failed: 3, errors: 1, skipped: 1, flaky: 1, known_bugs: 1, ending };
    assert_eq!(write_reports(&dir).unwrap(), expected);
    let cases = cases_by_cluster(&dir).unwrap().into_iter().flat_map(|(_, cases)| cases);
    let names: Vec<String> = cases.filter(|case| case.is_due_again()).map(|case| case.name).collect();
    assert_eq!(names, ["Failed case", "Error case", "2, male", "add, check out, go back"]);
}

#[test]
fn cases_are_in_the_order_of_the_sheet() {
    let mut events = run(0, vec![case("upper", Status::Passed), case("lower", Status::Passed)]);
    events.swap(3, 5);
    let html = report(&events, "report.html");
    assert!(html.find(r#"name">upper"#).unwrap() < html.find(r#"name">lower"#).unwrap());
}

#[test]
fn a_long_loop_is_cut_short_but_keeps_its_failure() {
    let mut steps = vec![step(7, "click | Next"); 5000];
    steps[2500] = case("", Status::Failed).steps.remove(1);
    let html = report(&run(0, vec![Case { steps, ..case("loop", Status::Failed) }]), "report.html");
    assert_eq!(html.matches(">Next<").count(), 1000);
    assert_has(&words(&html), &["… 2000 more steps in results.jsonl 12 check text total"]);
}

#[test]
fn a_journal_that_makes_no_sense_is_an_error() {
    let mut events = run(0, vec![case("first", Status::Passed)]);
    events.retain(|event| !matches!(event, Event::Cluster(_)));
    let dir = tempfile::tempdir().unwrap();
    assert_has(
        &write_reports(dir.path()).unwrap_err().to_string(),
        &["give the folder that a run wrote", "results.jsonl"],
    );
    save(dir.path(), &events);
    assert_has(&write_reports(dir.path()).unwrap_err().to_string(), &["a cluster that it does not list"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_leaves_no_half_report() {
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path().join("run");
    save(&dir, &full_run(0));
    std::os::unix::fs::symlink("/dev/full", dir.join("report.partial")).unwrap();
    assert_has(&write_reports(&dir).unwrap_err().to_string(), &["report.html", "No space left"]);
    assert!(!dir.join("report.html").exists());
}

#[test]
fn a_journal_of_format_1_gives_its_whole_report() {
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path().join("run");
    fs::create_dir(&dir).unwrap();
    let journal = dir.join(abt_journal::FILE_NAME);
    fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/../abt-journal/tests/format-1.jsonl"), &journal).unwrap();
    let summary = write_reports(&dir).unwrap();
    let html = fs::read_to_string(dir.join("report.html")).unwrap();
    assert_eq!(html.matches("<details class=\"case ").count(), summary.total());
    let text = words(&html).replace("&gt;", ">").replace("&quot;", "\"").replace(' ', "");
    for event in abt_journal::Reader::open(&journal).unwrap() {
        let texts = match event.unwrap() {
            Event::CaseFinished(case) => {
                let problems = case.problems().map(|problem| problem.message.clone());
                problems.chain([case.name.clone()]).chain(case.reproduction.concat()).collect()
            }
            Event::Table(table) => vec![table.name],
            Event::Game(game) => game.moves.into_iter().map(|each| each.name).collect(),
            _ => Vec::new(),
        };
        texts.iter().for_each(|each| assert!(text.contains(&each.replace(['`', ' ', '\n'], "")), "{each}"));
    }
}

#[test]
fn a_time_at_which_a_wait_began_does_not_read_as_its_length() {
    let mut failed = case("waits", Status::Failed);
    let lines = ["0.0 s: Hidden.", "1.5 s: Covered.", "For 3.0 s: Disabled."];
    failed.steps[1].problem.as_mut().unwrap().waited_for = lines.map(String::from).into();
    let text = words(&report(&run(0, vec![failed]), "report.html"));
    assert_has(&text, &["From the start: Hidden. From 1.5 s on: Covered. For 3.0 s: Disabled."]);
}
