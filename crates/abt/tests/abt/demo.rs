//! The examples pass against the demo, and each seeded fault fails just the cases that it should.

use abt_journal::Status;

use crate::project::{Demo, Project, repository};

#[test]
fn the_demo_passes_with_twelve_insurance_cases_and_every_path_of_the_quiz() {
    let project = Project::new();
    let ran =
        project.abt(&["demo", "--out", "out"]).exits(0).says("Report: out/report.html").says("5 of 5 paths");
    let others: Vec<_> = ran.verdicts().into_iter().filter(|(_, status)| *status != Status::Passed).collect();
    assert_eq!(others, [("Accessibility", Status::Skipped), ("Compatibility", Status::Skipped)]);
    assert_eq!(ran.cases.iter().filter(|case| case.name.starts_with("apply: applicants")).count(), 12);
    assert_eq!(project.read("out/junit.xml").matches("<testcase ").count(), ran.cases.len());
}

#[test]
fn two_demos_run_at_once_while_the_usual_mail_port_is_taken() {
    // If this fails, another program has it, which serves as well.
    let _taken = std::net::TcpListener::bind("127.0.0.1:2525");
    let run = || {
        let ran = Project::new().abt(&["demo", "--out", "out", "--cluster", "Orders"]).exits(0);
        assert_eq!(ran.verdicts(), [("An order is approved and invoiced", Status::Passed)]);
    };
    std::thread::scope(|scope| {
        scope.spawn(run);
        run();
    });
}

#[test]
fn a_fault_fails_just_its_cases_at_the_right_cell() {
    let (project, demo) = (Project::new(), Demo::with_faults(&["wrong-premium"]));
    let book = repository().join("clusters/insurance.xlsx");
    let ran = project.run(&[book.to_str().unwrap(), "--base-url", &demo.url, "--timeout", "3"]).exits(1);
    let name = "apply: applicants row 2 (accidents=2, gender=female)";
    let bad: Vec<_> = ran.verdicts().into_iter().filter(|(_, status)| *status != Status::Passed).collect();
    assert_eq!(bad, [(name, Status::Failed)]);
    let problem = ran.case(name).problems().next().unwrap();
    assert!(problem.place.to_string().ends_with("insurance.xlsx:Insurance!C28"), "{}", problem.place);
    assert_eq!((problem.expected.as_deref(), problem.actual.as_deref()), (Some("1000"), Some("1100")));
    assert_eq!(problem.callers[0].cells, ["accept", "#premium"]);
    let screenshot = std::fs::read(project.path("out").join(problem.screenshot.as_ref().unwrap())).unwrap();
    assert!(screenshot.starts_with(b"\x89PNG"));
}

#[test]
fn the_workbooks_in_the_repository_are_the_demos() {
    let project = Project::new();
    project.abt(&["demo", "--write", "."]).exits(0);
    project.abt(&["check", "."]).exits(0);
    let read = |path: std::path::PathBuf| abt_sheet::read(&path, Default::default()).unwrap();
    for name in abt_demo::EXAMPLES.iter().map(|example| format!("{}.xlsx", example.name)) {
        let is_same = read(project.path(&name)) == read(repository().join("clusters").join(&name));
        assert!(is_same, "delete clusters/{name}, and run `abt demo --write clusters`");
    }
}
