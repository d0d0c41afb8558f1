use std::fs::{self, File};
use std::path::Path;

use abt_journal::{Ending, Event, RunEnd};
use abt_report::Console;

use crate::sample::full_run;
use crate::{assert_has, hostile_run};

fn shown(events: &[Event], verbose: bool) -> String {
    console::set_colors_enabled(false);
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("out");
    let mut console = Console::writing_to(File::create(&path).unwrap(), Path::new("reports/today"), verbose);
    events.iter().for_each(|event| console.show(event));
    fs::read_to_string(path).unwrap()
}

#[test]
fn failures_the_seed_notes_and_totals_are_shown() {
    let text = shown(&full_run(0), false);
    assert_has(
        &text,
        &[
            "seed 4711",
            "not run: clusters/shop.xlsx:_ideas",
            "FAILED Orders › Failed case (1.2 s)\n  clusters/shop.xlsx:Orders!C12: the text of `total`",
            "expected:   \"You pay 1000 a year\"",
            "called by:  clusters/shop.xlsx:Orders!A30  buy | 2 | apples",
            "reports/today/files/1.png",
            "FLAKY Orders › Flaky case",
            "    click | Back",
            "4 of 5 situations, 6 of 9 moves, 1 of 4 paths",
        ],
    );
    assert!(
        text.ends_with("10 cases in 7.8 s: 3 passed, 3 failed, 1 error, 1 flaky, 1 known bug, 1 skipped\n"),
        "{text}"
    );
    assert!(!text.contains("Passed case"));
}

#[test]
fn verbose_output_has_every_case_and_step() {
    assert_has(
        &shown(&full_run(0), true),
        &["PASSED Orders › Passed case", "Given a full basket", "> The basket is open"],
    );
}

#[test]
fn an_interrupted_run_says_what_is_missing() {
    let mut events = full_run(0)[..4].to_vec();
    events.push(Event::RunFinished(RunEnd { finished_ms: 0, ending: Ending::Interrupted }));
    assert_has(&shown(&events, false), &["it was interrupted. There is no result for 9 of 10 cases."]);
}

#[test]
fn a_page_cannot_steer_the_terminal() {
    let text = shown(&hostile_run(), true);
    assert!(text.contains("␛[2J"));
    assert!(!text.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'));
}
