use std::fs;
use std::path::Path;

use abt_journal::Status::{self, Failed, Flaky, Passed, Skipped};
use abt_journal::{Case, CaseKind, Event, Parameter};

use crate::sample::{case, full_run, run, save, step};
use crate::{assert_has, report_in, words};

fn changes(dir: &Path, events: &[Event]) -> String {
    let html = report_in(dir, events, "report.html");
    let section = html.split_once(r#"<section id="changes">"#).map_or("", |(_, rest)| rest);
    words(section.split("</section>").next().unwrap())
}

#[test]
fn the_report_says_what_changed() {
    let nights: [(&str, [Status; 5]); 6] = [
        ("broke", [Passed, Passed, Passed, Passed, Failed]),
        ("stays broken", [Passed, Failed, Skipped, Failed, Failed]),
        ("mended", [Passed, Passed, Failed, Failed, Passed]),
        ("retried", [Flaky, Passed, Passed, Passed, Flaky]),
        ("wavers", [Passed, Failed, Passed, Failed, Passed]),
        ("steady", [Passed; 5]),
    ];
    let night =
        |night: usize| run(night as u64, nights.iter().map(|(name, each)| case(name, each[night])).collect());
    let reports = tempfile::tempdir().unwrap();
    (0..4).for_each(|index| save(&reports.path().join(format!("{}", 9 - index)), &night(index)));
    let text = changes(&reports.path().join("tonight"), &night(4));
    assert_has(
        &text,
        &[
            "4 earlier runs",
            "New failures 1 Orders › broke last passed on",
            "Still failing 1 Orders › stays broken since 2",
            "(3 runs) Fixed 2 Orders › mended had failed in 2 runs",
            "retried passed on a retry in 2 of its last 5 runs",
            "wavers its verdict changed 4 times",
        ],
    );
    assert!(!text.contains("steady"));
}

#[test]
fn later_runs_other_targets_and_damaged_journals_are_no_history() {
    let reports = tempfile::tempdir().unwrap();
    let failing = |night| run(night, vec![case("a", Failed)]);
    save(&reports.path().join("later"), &failing(9));
    for (name, browser, url) in [
        ("firefox", "firefox", "http://127.0.0.1"),
        ("stage", "chrome", "http://stage.test"),
        ("alike", "chrome", "http://localhost.stage.test"),
    ] {
        let mut events = failing(1);
        let Event::RunStarted(start) = &mut events[0] else { unreachable!() };
        (start.browser, start.base_url) = (browser.into(), Some(url.into()));
        save(&reports.path().join(name), &events);
    }
    fs::create_dir(reports.path().join("damaged")).unwrap();
    fs::write(reports.path().join("damaged/results.jsonl"), "nonsense\n").unwrap();
    assert_eq!(changes(&reports.path().join("tonight"), &failing(5)), "");
}

#[test]
fn a_cluster_that_runs_once_for_each_row_of_data_is_compared_row_by_row() {
    let night = |night, rows: [(&str, Status); 2]| {
        let mut events = run(night, rows.iter().map(|(_, status)| case("a", *status)).collect());
        let Event::Cluster(cluster) = events.remove(1) else { unreachable!() };
        for (id, (country, _)) in rows.into_iter().enumerate() {
            let parameters = vec![Parameter { name: "country".into(), value: country.into() }];
            events.insert(1, Event::Cluster(abt_journal::Cluster { id, parameters, ..cluster.clone() }));
        }
        let Event::CaseFinished(second) = &mut events[6] else { unreachable!() };
        second.cluster = 1;
        events
    };
    let reports = tempfile::tempdir().unwrap();
    save(&reports.path().join("before"), &night(0, [("no", Passed), ("se", Failed)]));
    let text = changes(&reports.path().join("tonight"), &night(1, [("se", Failed), ("no", Failed)]));
    assert_has(&text, &["New failures 1 Orders (country=no) › a", "Still failing 1 Orders (country=se) › a"]);
}

#[test]
fn an_initial_that_passed_in_between_is_a_new_failure() {
    let initial = || Case { kind: CaseKind::Initial, ..case("initial", Failed) };
    let reports = tempfile::tempdir().unwrap();
    save(&reports.path().join("0"), &run(0, vec![initial()]));
    save(&reports.path().join("1"), &run(1, vec![case("a", Passed)]));
    let text = changes(&reports.path().join("tonight"), &run(2, vec![initial()]));
    assert_has(&text, &["New failures 1 Orders › initial last passed on"]);
}

#[test]
fn a_night_counts_once_however_many_folders_hold_it() {
    let reports = tempfile::tempdir().unwrap();
    for night in 0..12 {
        for (name, shard) in [("all", None), ("copy", None), ("1", Some((1, 2))), ("2", Some((2, 2)))] {
            let mut events = run(night, vec![case("a", Failed)]);
            let Event::RunStarted(start) = &mut events[0] else { unreachable!() };
            start.shard = shard;
            save(&reports.path().join(format!("{night}-{name}")), &events);
        }
    }
    let text = changes(&reports.path().join("tonight"), &run(12, vec![case("a", Failed)]));
    assert_has(&text, &["12 earlier runs", "(13 runs)"]);
}

#[test]
fn an_initial_that_passes_again_is_fixed() {
    let reports = tempfile::tempdir().unwrap();
    let initial = Case { kind: CaseKind::Initial, ..case("initial", Failed) };
    save(&reports.path().join("0"), &run(0, vec![initial, case("a", Failed)]));
    let text = changes(&reports.path().join("tonight"), &run(1, vec![case("a", Passed)]));
    assert_has(&text, &["Fixed 2 Orders › a had failed in 1 run Orders › initial had failed"]);
}

/// A night of the shop game. Each round is its moves, and fails in its last if it is not to pass.
fn game_night(night: u64, rounds: &[(&[usize], Status)]) -> Vec<Event> {
    let round = |(moves, status): &(&[usize], Status)| Case {
        kind: CaseKind::Round { moves: moves.to_vec() },
        order: (9, 0),
        steps: vec![step(1, "reset")],
        ..case(&format!("{moves:?}"), *status)
    };
    let mut events = run(night, rounds.iter().map(round).collect());
    events.insert(events.len() - 1, Event::Game(crate::sample::shop()));
    events
}

#[test]
fn a_move_that_fails_only_after_certain_moves_is_fixed_only_once_they_were_made() {
    let (short, long): (&[usize], &[usize]) = (&[0, 4], &[0, 1, 4]);
    let reports = tempfile::tempdir().unwrap();
    save(&reports.path().join("0"), &game_night(0, &[(short, Passed), (long, Failed)]));
    let text = changes(&reports.path().join("other way"), &game_night(1, &[(short, Passed)]));
    assert_has(
        &text,
        &["not tried this time 1 Orders › move “check out” from “basket” failed on", "did not take"],
    );
    fs::remove_dir_all(reports.path().join("other way")).unwrap();
    let text = changes(&reports.path().join("same way"), &game_night(1, &[(&[0, 1, 4, 6], Passed)]));
    assert_has(&text, &["Fixed 1 Orders › move “check out” from “basket” had failed in 1 run"]);
}

#[test]
fn a_game_that_is_gone_is_one_entry_and_a_shard_or_a_killed_run_misses_nothing() {
    let reports = tempfile::tempdir().unwrap();
    save(&reports.path().join("0"), &full_run(0));
    let mut tonight = run(1, crate::sample::of_every_status());
    let text = changes(&reports.path().join("whole"), &tonight);
    assert_has(&text, &["left out 4 Orders › 2, male failed on", "game from “empty” failed on"]);
    assert!(!changes(&reports.path().join("killed"), &tonight[..tonight.len() - 1]).contains("left out"));
    let Event::RunStarted(start) = &mut tonight[0] else { unreachable!() };
    start.shard = Some((1, 2));
    assert!(!changes(&reports.path().join("shard"), &tonight).contains("left out"));
}

#[test]
fn earlier_reports_are_linked_at_the_same_case_where_they_exist() {
    let reports = tempfile::tempdir().unwrap();
    let night = |night, status| run(night, vec![case("other", Passed), case("a", status)]);
    save(&reports.path().join("journal only"), &night(0, Passed));
    report_in(&reports.path().join("tonight/earlier/first"), &night(1, Passed), "report.html");
    report_in(&reports.path().join("night #2"), &night(2, Failed), "report.html");
    let html = report_in(&reports.path().join("tonight"), &run(3, vec![case("a", Failed)]), "report.html");
    assert_has(&html, &[r#""../night%20%232/report.html#case-2""#, r#""earlier/first/report.html#case-2""#]);
    assert_has(&words(&html), &["Earlier runs failed on 2", "passed in 2 runs, 2"]);
    assert!(!html.contains("journal%20only"));
}
