//! What a tester is told of a check that fails late, and of a wait that runs to its bound.

use abt_journal::{Status, StepStatus};

use crate::project::Project;
use crate::site::Site;

const PAGE: &str =
    "<button onclick='setTimeout(() => out.textContent = location.hash.slice(1), 3000)'>Save</button>
    <button onclick='worker.postMessage(1)'>Tell</button><input id=note><p id=out></p>
    <script>const worker = new Worker('data:text/javascript,')</script>";

fn site() -> Site {
    Site::serve(|_| Some(PAGE.into()))
}

#[test]
fn a_standing_check_fails_at_its_own_row() {
    let project = Project::with(
        "define action | save
        click | Save
        check page lacks | Error
        test case | Broken
        navigate | /a#Error
        save
        enter | note | more
        test case | Sound
        navigate | /b#Saved
        save",
    );
    let ran = project.run(&["book.csv", "--base-url", &site().url]).exits(1).says("The check held at first");
    assert_eq!(ran.verdicts(), [("Broken", Status::Failed), ("Sound", Status::Passed)]);
    let broken = ran.case("Broken");
    let failed = broken.steps.iter().filter(|step| step.status == StepStatus::Failed);
    assert_eq!(failed.map(|step| step.cells[0].as_str()).collect::<Vec<_>>(), ["save", "check page lacks"]);
    let problem = broken.first_problem().unwrap();
    assert!(problem.place.to_string().ends_with("B3") && problem.screenshot.is_some(), "{problem:?}");
}

#[test]
fn a_wait_that_runs_to_its_bound_is_on_the_console_and_in_the_report_once() {
    let rows = "navigate | /\nclick | Tell\ncheck page lacks | Error";
    let project = Project::with(&format!("test case | First\n{rows}\ntest case | Second\n{rows}"));
    let ran =
        project.run(&["book.csv", "--base-url", &site().url]).exits(0).says("for an answer from a worker");
    assert!(project.read("out/report.html").contains("for an answer from a worker"));
    assert_eq!(ran.case("Second").warnings, [""; 0]);
}

#[test]
fn cases_run_after_one_whose_dialog_never_ends_and_from_a_state_with_a_key() {
    let site = Site::serve(|_| {
        Some(
            "<button onclick='while (!confirm(`Sure?`));'>Delete</button><button onclick='keep()'>Sign in</button><script>
            async function keep() { const key = await crypto.subtle.generateKey({ name: 'AES-GCM', length: 256 }, false, ['encrypt']);
            indexedDB.open('keys').onupgradeneeded = e => e.target.result.createObjectStore('keys').put(key, 1) }</script>"
                .into(),
        )
    });
    let project = Project::with(
        "initial\nnavigate | /\nclick | Sign in
        test case | Stuck\nclick | Delete\ncheck page lacks | Error
        test case | Next\nnavigate | /\ncheck exists | Delete",
    );
    let ran = project.run(&["book.csv", "--base-url", &site.url]).exits(1);
    assert_eq!(ran.verdicts(), [("Stuck", Status::Error), ("Next", Status::Passed)]);
    assert!(!ran.text.contains("CryptoKey"), "{}", ran.text);
}

#[test]
fn an_audit_or_another_viewport_fails_no_check_that_stands() {
    let site = Site::serve(|_| {
        Some("<!doctype html><meta name=viewport content='width=device-width'><p id=total>3 items</p><p id=menu hidden>Menu</p>
        <button onclick='setTimeout(() => {}, 9000)'>Sort</button><script>onresize = () => menu.hidden = innerWidth > 500</script>".into())
    });
    let project = Project::with(
        "test case | Stands\nnavigate | /\nclick | Sort\ncheck text | total | 3 items\ncheck absent | Menu
        check layout\nset viewport | 400 | 700",
    );
    project.run(&["book.csv", "--base-url", &site.url]).exits(0);
}

#[test]
fn a_late_failure_blames_the_cell_that_an_early_one_does() {
    let site = Site::serve(|_| {
        Some(
            "<p id=total>3 items</p><button onclick='setTimeout(() => total.remove(), 3000)'>Empty</button>
        <button onclick='setTimeout(() => total.textContent = `none`, 3000)'>Change</button>
        <button onclick='setTimeout(() => console.error(`Broken`), 3000)'>Log</button>"
                .into(),
        )
    });
    let project = Project::with(
        "setting | cases | independent\nbefore each\nnavigate | /
        test case | Gone\nclick | Empty\ncheck text | id=total | 3 items
        test case | Changed\nclick | Change\ncheck text | id=total | 3 items | // A remark
        test case | Logged\nclick | Log\ncheck no console errors | Harmless
        test case | Never asked\nfake reply | /api | Sorry | 503",
    );
    let ran = project.run(&["book.csv", "--base-url", &site.url]).exits(1);
    let blamed = ran.cases.iter().map(|case| case.first_problem().map(|problem| problem.place.column));
    assert_eq!(blamed.collect::<Vec<_>>(), [2, 3, 1, 2].map(Some), "{}", ran.text);
    assert!(ran.cases.iter().all(|case| case.status == Status::Failed), "{}", ran.text);
}
