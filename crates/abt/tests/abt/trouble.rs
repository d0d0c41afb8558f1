//! Whatever goes wrong, no result is lost, no browser is left, and the run is not green.

use std::process::{Child, Command, Stdio};
use std::time::Duration;

use abt_journal::Status::{Error, Passed, Skipped};

use crate::project::{Project, Ran};
use crate::site::Site;

const STUCK: &str = "after each\nnavigate | /after\nfinal\nnavigate | /final
    test case | Done\nnavigate | /\ntest case | Stuck\nnavigate | /\ncheck exists | id=never\ntest case | Later\nnavigate | /";

/// The page tells when it is shown for the second time, which is when the case `Stuck` is under way.
fn site(never_answers: &'static str) -> Site {
    let page = "<title>Up</title><script>if (location.pathname == '/' && sessionStorage.seen) fetch('/stuck'); sessionStorage.seen = 1</script>";
    Site::serve(move |path| (path != never_answers).then(|| page.into()))
}

/// Everything that this run starts has the project's own temporary folder in its environment or its arguments.
fn start(project: &Project, site: &Site) -> Child {
    std::fs::create_dir(project.path("tmp")).unwrap();
    let mut command =
        project.command(&["run", "book.csv", "--out", "out", "--timeout", "600", "--base-url", &site.url]);
    let child = command
        .env("TMPDIR", project.path("tmp"))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    site.wait_until_asked("/stuck");
    child
}

/// Each one's id and command line.
fn processes(project: &Project) -> Vec<(u32, String)> {
    let mark = project.path("tmp").display().to_string();
    let of_project = |entry: std::fs::DirEntry| {
        let read = |name| {
            String::from_utf8_lossy(&std::fs::read(entry.path().join(name)).unwrap_or_default()).into_owned()
        };
        let (id, command) = (entry.file_name().to_str()?.parse().ok()?, read("cmdline"));
        (command.contains(&mark) || read("environ").contains(&mark)).then_some((id, command))
    };
    std::fs::read_dir("/proc").unwrap().flatten().filter_map(of_project).collect()
}

fn signal(name: &str, process: u32) {
    Command::new("sh").args(["-c", &format!("kill -{name} {process}")]).output().unwrap();
}

fn finish(project: &Project, child: Child) -> Ran {
    let ran = project.finish(child.wait_with_output().unwrap());
    for _ in 0..300 {
        if processes(project).is_empty() {
            return ran;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    panic!("left behind: {:?}", processes(project));
}

#[test]
fn an_interrupt_stops_the_step_runs_the_teardowns_and_writes_the_reports() {
    for name in ["INT", "TERM"] {
        let (project, site) = (Project::with(STUCK), site(""));
        let child = start(&project, &site);
        assert!(processes(&project).len() > 2, "the browser is not seen");
        signal(name, child.id());
        let ran = finish(&project, child).exits(130);
        assert_eq!(ran.verdicts(), [("Done", Passed), ("Stuck", Error), ("Later", Skipped)]);
        assert!(site.asked().ends_with(&["/after".into(), "/final".into()]), "{:?}", site.asked());
        assert!(
            project.read("out/junit.xml").contains("interrupted")
                && project.read("out/report.html").contains("incomplete")
        );
    }
}

#[test]
fn a_second_interrupt_cuts_the_teardowns_short() {
    let (project, site) = (Project::with(STUCK), site("/final"));
    let child = start(&project, &site);
    signal("INT", child.id());
    site.wait_until_asked("/final");
    signal("INT", child.id());
    let ran = finish(&project, child).exits(130);
    assert_eq!(ran.case("final").problems().next().unwrap().message, "the run was interrupted");
}

#[test]
fn after_a_kill_the_finished_cases_can_be_reported() {
    let (project, site) = (Project::with(STUCK), site(""));
    let mut child = start(&project, &site);
    child.kill().unwrap();
    finish(&project, child);
    let ran = project.abt(&["report", "out"]).exits(1).says("incomplete");
    assert_eq!(ran.verdicts(), [("Done", Passed)]);
    assert!(
        project.read("out/junit.xml").contains("name=\"Done\"")
            && project.read("out/report.html").contains("incomplete")
    );
}

#[test]
fn a_crashed_browser_or_driver_costs_one_case() {
    let is_browser = |command: &str| command.contains("--user-data-dir");
    for victim in
        [is_browser, |command: &str| command.contains("chromedriver") || command.contains("--user-data-dir")]
    {
        let rows = "initial\nnavigate | /sign-in\ntest case | Stuck\nnavigate | /\ncheck exists | id=never\ntest case | Later\nnavigate | /later\ncheck title | Up";
        let (project, site) = (Project::with(rows), site(""));
        let child = start(&project, &site);
        processes(&project)
            .iter()
            .filter(|(_, command)| victim(command))
            .for_each(|(id, _)| signal("KILL", *id));
        let ran = finish(&project, child).exits(1).says("crashed");
        assert_eq!(ran.verdicts(), [("Stuck", Error), ("Later", Passed)]);
    }
}

#[test]
fn a_browser_that_crashes_as_it_starts_is_started_again() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::with("test case | One\nnavigate | /\ncheck title | Up");
    let script = r#"#!/bin/sh
        case "$*" in *--headless*) mkdir "$0.crashed" && kill -s KILL $$;; esac
        exec "$(command -v chromium || command -v google-chrome || command -v chromium-browser)" "$@""#;
    project.file("browser", script);
    std::fs::set_permissions(project.path("browser"), PermissionsExt::from_mode(0o755)).unwrap();
    let browser = project.path("browser").display().to_string();
    project.run(&["book.csv", "--browser-path", &browser, "--base-url", &site("").url]).exits(0);
    assert!(project.path("browser.crashed").exists());
}

#[test]
fn an_application_that_is_down_and_a_grid_that_is_gone_are_named() {
    let closed =
        format!("http://{}", std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    let project = Project::with("test case | One\nnavigate | /");
    project.run(&["book.csv", "--base-url", &closed]).exits(1).says("application").says("down");
    project.run(&["book.csv", "--base-url", &closed, "--webdriver", &closed]).exits(2).says("Grid");
}

#[test]
fn time_limits_end_a_case_and_a_run() {
    let site = site("/stuck");
    let project = Project::with("test case | Slow\nnavigate | /stuck\ntest case | Next\nreport | x");
    let ran = project
        .run(&["book.csv", "--base-url", &site.url, "--case-time-limit", "2"])
        .exits(1)
        .says("time limit of 2s");
    assert_eq!(ran.verdicts(), [("Slow", Error), ("Next", Passed)]);
    let ran = project
        .run(&["book.csv", "--base-url", &site.url, "--time-limit", "2"])
        .exits(1)
        .says("run's time limit");
    assert_eq!(ran.verdicts(), [("Slow", Error), ("Next", Skipped)]);
}

#[test]
fn a_disk_that_takes_no_more_is_an_error() {
    let project = Project::with(
        &(1..200).map(|number| format!("test case | {number}\nreport | x\n")).collect::<String>(),
    );
    let mut limited = Command::new("sh");
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 16; exec \"$0\" run book.csv --out out"])
        .arg(&project.program);
    let ran = project.finish(limited.current_dir(project.path("")).output().unwrap());
    let ran = ran.exits(2).says("cannot write out/results.jsonl");
    assert!((1..199).contains(&ran.cases.len()));
}
