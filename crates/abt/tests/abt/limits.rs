//! A case that grows without end is stopped, and a long one is not.

use abt_journal::Status::{Error, Passed};

use crate::project::Project;

/// Runs the rows as a case that must end at this limit, with a small report and its `after each`.
fn stops_at(rows: &str, limit: &str) {
    let project = Project::with(&format!("after each\nreport | tidied\ntest case | Grows\n{rows}"));
    let ran = project.run(&["book.csv"]).exits(1);
    let case = ran.case("Grows");
    let message = &case.problems().last().unwrap().message;
    assert!(case.status == Error && message.contains(limit), "{message}");
    assert!(case.steps.len() < 3000);
    assert_eq!(case.steps.last().unwrap().notes, ["tidied"]);
}

fn endless(rows: &str) -> String {
    format!("set variable | n | 0\nwhile | #TRUE\nset variable | n | #n + 1\n{rows}\nend while")
}

#[test]
fn calls_that_double_are_stopped() {
    let actions: String = (0..30).map(|n| format!("define action | a{n}\na{0}\na{0}\n", n + 1)).collect();
    stops_at(&format!("a0\n{actions}define action | a30\nreport | x"), "500000 steps");
}

#[test]
fn a_loop_that_reports_is_stopped() {
    stops_at(&endless(r#"report | #REPT("x", 500000)"#), "100 MB of text");
    stops_at(&endless("check equal | 1 | 2"), "1000 problems");
}

#[test]
fn rounds_that_leave_the_report_do_not_count() {
    let rows = r#"test case | Long
        set variable | n | 0
        while | #n < 1500
        set variable | n | #n + 1
        set variable | text | #REPT("x", 100000)
        end while"#;
    assert_eq!(Project::with(rows).run(&["book.csv"]).exits(0).verdicts(), [("Long", Passed)]);
}

#[test]
fn a_case_of_100_000_steps_is_kept_whole() {
    let rounds = "while | #n < 50000\nset variable | n | #n + 1\nreport | #n\nend while";
    let project = Project::with(&format!("test case | Long\nset variable | n | 0\n{rounds}"));
    assert_eq!(project.run(&["book.csv"]).exits(0).case("Long").steps.len(), 100_002);
}
