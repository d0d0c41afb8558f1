use std::fs;
use std::path::{Path, PathBuf};

use abt_journal::{Ending, Event, Status};
use abt_report::{cases_by_cluster, merge, write_reports};

use crate::assert_has;
use crate::sample::{case, run, save};

fn shard(root: &Path, number: usize, of: usize, killed: bool) -> PathBuf {
    let mut events = run(0, vec![case(&format!("case {number}"), Status::Failed)]);
    let Event::RunStarted(start) = &mut events[0] else { unreachable!() };
    start.shard = Some((number, of));
    events.truncate(events.len() - usize::from(killed));
    let dir = root.join(format!("{number}-of-{of}"));
    save(&dir, &events);
    fs::create_dir(dir.join("files")).unwrap();
    fs::write(dir.join("files/1.png"), format!("picture {number}")).unwrap();
    dir
}

#[test]
fn shards_become_one_run_with_their_screenshots() {
    let root = tempfile::tempdir().unwrap();
    let out = root.path().join("all");
    merge(&[shard(root.path(), 2, 2, false), shard(root.path(), 1, 2, false)], &out).unwrap();
    let summary = write_reports(&out).unwrap();
    assert_eq!((summary.failed, summary.ending), (2, Some(Ending::Completed)));
    assert_eq!(fs::read_to_string(out.join("junit.xml")).unwrap().matches("<testsuite ").count(), 1);
    assert_has(
        &fs::read_to_string(out.join("report.html")).unwrap(),
        &["shard-1/files/1.png", "shard-2/files/1.png"],
    );
    assert_eq!(fs::read_to_string(out.join("shard-2/files/1.png")).unwrap(), "picture 2");
}

#[test]
fn a_missing_or_killed_shard_makes_the_run_incomplete() {
    let root = tempfile::tempdir().unwrap();
    let out = root.path().join("all");
    merge(&[shard(root.path(), 1, 3, false), shard(root.path(), 3, 3, true)], &out).unwrap();
    let reason = "shard 2 of 3 is missing; shard 3 of 3 was killed".into();
    assert_eq!(write_reports(&out).unwrap().ending, Some(Ending::Aborted { reason }));
    assert_has(&cases_by_cluster(&out).unwrap_err().to_string(), &["lacks a shard", "run them all"]);
}

fn run_in(dir: PathBuf, browser: &str, shard: Option<(usize, usize)>, night: u64) -> PathBuf {
    let mut events = run(night, vec![case("a", Status::Failed)]);
    let Event::RunStarted(start) = &mut events[0] else { unreachable!() };
    (start.browser, start.shard, start.base_url) = (browser.into(), shard, None);
    save(&dir, &events);
    dir
}

#[test]
fn whole_runs_of_the_same_cases_can_be_told_apart() {
    let root = tempfile::tempdir().unwrap();
    let out = root.path().join("all");
    let runs = [(0, "chrome"), (1, "firefox"), (2, "firefox")]
        .map(|(night, browser)| run_in(root.path().join(night.to_string()), browser, None, night));
    merge(&runs, &out).unwrap();
    write_reports(&out).unwrap();
    assert_has(
        &fs::read_to_string(out.join("junit.xml")).unwrap(),
        &[
            r#"classname="Orders (browser=chrome)""#,
            r#"classname="Orders (browser=firefox) (clusters/shop.xlsx:Orders)""#,
            r#"classname="Orders (browser=firefox) (clusters/shop.xlsx:Orders) (2)""#,
            r#""browser" value="chrome, firefox""#,
        ],
    );
}

#[test]
fn what_does_not_belong_together_is_refused() {
    let root = tempfile::tempdir().unwrap();
    let (first, other) = (shard(root.path(), 1, 2, false), shard(root.path(), 2, 3, false));
    let refusal = |dirs: &[PathBuf], out: &Path| merge(dirs, out).unwrap_err().to_string();
    let out = root.path().join("all");
    assert_has(&refusal(&[first.clone(), first.clone()], &out), &["the same part"]);
    assert_has(&refusal(&[first.clone(), other.clone()], &out), &["one of 2 shards", "one of 3 shards"]);
    let elsewhere = run_in(root.path().join("firefox"), "firefox", Some((2, 2)), 0);
    assert_has(&refusal(&[first.clone(), elsewhere], &out), &["different browsers"]);
    assert_has(&refusal(&[out.join("nowhere")], &out), &["give the folder that a run wrote"]);
    assert_has(&refusal(&[first], &other), &["holds a run already"]);
}
