use std::path::PathBuf;

use abt_journal::{
    Attempt, Case, Cluster, Event, Problem, RunEnd, RunStart, Status, Step, StepStatus, Writer,
};
use abt_report::workbook::marks::Originals;

use super::project::{Project, assert_has, shown, unpacked, vocabulary};

const SHOP: &str = "Shop tests
    test case | Pay
    enter | Code | ran-hush
    comment | Typing ran-hush is enough; the old password is prose-hush
    pay | Bob
    enter | Other code | unrun-hush | // a remark
    enter | Name | Bob
    // enter | Code | commented-hush
    check text | Title | Thanks
    define action | pay | who | pin=default-hush
    check text | Total | 12
    table | users
     | name | code
     | Bob | table-hush
    end table
    setting | base url | https://bob:address-hush@shop.test/
    setting | every page | unlock | setting-hush
    test case | Later
     | value | control
    enter | captioned-hush | Code";

fn step(project: &Project, row: u32, depth: u32, cells: &[&str], status: StepStatus) -> Step {
    Step {
        place: project.place(row, 1),
        depth,
        cells: cells.iter().map(|cell| (*cell).into()).collect(),
        status,
        ..Step::default()
    }
}

fn failed_case(project: &Project, actual: &str) -> Case {
    let problem = Problem {
        message: "the text differs".into(),
        place: project.place(11, 3),
        expected: Some("12".into()),
        actual: Some(actual.into()),
        screenshot: Some("shots/a b#1.png".into()),
        ..Problem::default()
    };
    let steps = vec![
        step(project, 3, 0, &["enter", "Code", "***"], StepStatus::Passed),
        step(project, 5, 0, &["pay", "Bob"], StepStatus::Failed),
        Step {
            problem: Some(problem.into()),
            ..step(project, 11, 1, &["check text", "Total", "12"], StepStatus::Failed)
        },
    ];
    Case { name: "Pay".into(), place: project.place(2, 1), status: Status::Failed, steps, ..Case::default() }
}

fn results(project: &Project, cases: Vec<Case>, with_originals: bool) -> PathBuf {
    let dir = project.folder.path();
    let mut journal = Writer::create(&dir.join(abt_journal::FILE_NAME)).unwrap();
    let start = [
        Event::RunStarted(RunStart { format: abt_journal::FORMAT, ..RunStart::default() }),
        Event::Cluster(Cluster { name: "Shop".into(), ..Cluster::default() }),
    ];
    for event in start
        .into_iter()
        .chain(cases.into_iter().map(Event::CaseFinished))
        .chain([Event::RunFinished(RunEnd::default())])
    {
        journal.write(&event).unwrap();
    }
    let (vocabulary, mask) = (vocabulary(), |text: &str| text.replace("ran-hush", "***"));
    abt_report::workbook::results::write(dir, with_originals.then(|| Originals::new(&vocabulary, &mask)))
        .unwrap();
    dir.join(abt_report::workbook::results::FILE_NAME)
}

#[test]
fn each_row_keeps_its_place_and_gets_its_result() {
    let project = Project::new(SHOP);
    let before = std::fs::read(&project.book).unwrap();
    let book = results(&project, vec![failed_case(&project, "13")], true);
    assert_has(
        &shown(&book),
        &[
            "1 case: failed",
            "failed | Shop | Pay | shop.xlsx:Shop!C11 | the text differs | 12 | 13 | screenshot\n",
            "\n1 Shop tests\n2 test case | Pay | | | failed\n3 enter | Code | *** | | passed\n",
            "\n5 pay | Bob | | | failed | Actual: 13, expected: 12 | screenshot\n",
            "\n6 enter | Other code | … | // a remark\n7 enter | Name | Bob\n",
            "\n9 check text | Title | Thanks\n",
            "\n11 check text | Total | 12 | | failed | Actual: 13 | screenshot\n",
            "\n20 enter | … | Code\n",
        ],
    );
    assert_has(&unpacked(&book), &[r#"Target="shots/a%20b%231.png""#, "Shop&apos;!C11"]);
    assert_eq!(std::fs::read(&project.book).unwrap(), before);
}

#[test]
fn no_cell_that_may_be_a_secret_is_copied() {
    let project = Project::new(SHOP);
    let all = unpacked(&results(&project, vec![failed_case(&project, "got ran-hush")], true));
    assert!(all.contains("got ***") && !all.contains("-hush"), "{all}");
}

#[test]
fn page_text_stays_text() {
    let project = Project::new(SHOP);
    let book = results(&project, vec![failed_case(&project, "=1+1\u{1}</t>")], true);
    assert_has(&shown(&book), &[r"| 12 | =1+1\u{1}</t> |"]);
    assert!(!unpacked(&book).contains("<f>"));
}

#[test]
fn a_row_that_ran_often_counts_its_results() {
    let project = Project::new(SHOP);
    let passed = step(&project, 11, 0, &["check text", "Total", "12"], StepStatus::Passed);
    let cases = vec![
        Case { name: "Fine".into(), place: project.place(2, 1), steps: vec![passed], ..Case::default() },
        Case { name: "Old".into(), status: Status::KnownBug, ..failed_case(&project, "14") },
        failed_case(&project, "13"),
    ];
    let text = shown(&results(&project, cases, true));
    assert_has(&text, &["| 1 failed, 1 known bug, 1 passed | Actual: 14 (Old)\\nActual: 13 (Pay) |"]);
    assert!(text.find("failed | Shop | Pay") < text.find("passed | Shop | Fine"));
}

#[test]
fn the_journal_is_enough_when_the_workbook_is_changed_or_gone() {
    for change in 0..3 {
        let project = Project::new(SHOP);
        match change {
            0 => project.save(&format!("A new title\n{SHOP}")),
            1 => std::fs::write(&project.book, "damaged").unwrap(),
            _ => {}
        }
        let text = shown(&results(&project, vec![failed_case(&project, "13")], change < 2));
        assert_has(
            &text,
            &["== Shop ==\n2 test case | Pay | | failed\n3 enter | Code | *** | passed\n\n5 pay"],
        );
    }
}

#[test]
fn a_flaky_case_tells_why() {
    let project = Project::new(SHOP);
    let failed = failed_case(&project, "13");
    let earlier_attempts = vec![Attempt { steps: failed.steps.clone(), ..Attempt::default() }];
    let flaky = Case { status: Status::Flaky, steps: Vec::new(), earlier_attempts, ..failed };
    let text = shown(&results(&project, vec![flaky], true));
    assert_has(&text, &["flaky | Shop | Pay | shop.xlsx:Shop!C11 | the text differs | 12 | 13 | screenshot"]);
}

#[test]
fn a_sheet_that_is_too_long_or_too_wide_keeps_its_failures() {
    for (rows, columns) in [(25_100, 1), (1000, 100)] {
        let project = Project::new(SHOP);
        let row = |number, status| step(&project, number, 0, &vec!["x"; columns], status);
        let mut steps: Vec<Step> = (3..=rows).map(|number| row(number, StepStatus::Passed)).collect();
        steps.push(row(rows, StepStatus::Failed));
        let text = shown(&results(&project, vec![Case { steps, ..failed_case(&project, "13") }], false));
        assert_has(&text, &["too large", &format!("\n{rows} x"), "| 1 failed, 1 passed\n"]);
        assert!(text.lines().count() < 20, "{text}");
    }
}
