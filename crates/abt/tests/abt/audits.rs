//! The audits as words. What each one finds is tested in the crate abt-audit.

use abt_journal::Status;

use crate::project::{Demo, Project};
use crate::site::Site;

#[test]
fn findings_fail_the_check_until_they_are_accepted() {
    let project = Project::with(
        r#"cluster | Audits
        setting | cases | independent
        initial
        accept finding | missing header | The proxy adds them
        before each
        navigate | /audits/security/faulty
        test case | some accepted
        check security
        report | the case goes on
        test case | all accepted
        accept finding | unsafe cookie: *
        accept finding | password in address: field "Password"
        check security
        test case | sees only a part
        run script | document.body.style.height = '200000px'
        check layout
        test case | cannot run
        check accessibility"#,
    );
    let demo = Demo::with_faults(&[]);
    let ran = project.run(&["book.csv", "--base-url", &demo.url, "--axe-path", "nowhere.js"]).exits(1);
    let verdicts = [
        ("some accepted", Status::Failed),
        ("all accepted", Status::Passed),
        ("sees only a part", Status::Error),
        ("cannot run", Status::Error),
    ];
    assert_eq!(ran.verdicts(), verdicts);
    let [.., audit, next] = &ran.case("some accepted").steps[..] else { panic!("{}", ran.text) };
    assert!(audit.notes[0].starts_with("Accepted: missing header") && next.notes == ["the case goes on"]);
    assert!(project.read(&format!("out/{}", audit.attachments[0].path)).contains(">2</text>"));
    ran.says("2. password in address: field \"Password\" — Its form").says("`axe-path` names nowhere.js");
}

#[test]
fn every_distinct_page_is_audited_once_and_other_origins_only_if_listed() {
    let (demo, other) = (Demo::with_faults(&[]), Demo::with_faults(&[]));
    let rows = format!(
        "setting | every page | check usability | navigation
        test case | first
        navigate | /audits/usability/faulty
        test case | again
        navigate | /quiz
        navigate | /audits/usability/faulty
        test case | elsewhere
        navigate | {}/insurance",
        other.url
    );
    for (origins, status) in [(&demo.url, Status::Error), (&other.url, Status::Passed)] {
        let ran =
            Project::with(&rows).run(&["book.csv", "--base-url", &demo.url, "--origins", origins]).exits(1);
        assert_eq!(
            ran.verdicts(),
            [("first", Status::Failed), ("again", Status::Passed), ("elsewhere", status)]
        );
    }
}

#[test]
fn a_game_is_audited_in_every_situation() {
    let site = Site::serve(|path| {
        let mouse_only = if path == "/next" { "<div role=button onclick=close()>Done</div>" } else { "" };
        Some(format!("<title>{path}</title><a href=/next>Next</a>{mouse_only}"))
    });
    let project = Project::with(
        "reset\nnavigate | /first\nevery situation\ncheck keyboard reach
        situation | first\ncheck title | /first\nmove | go on | next\nclick | Next
        situation | next\ncheck title | /next\nplay game | first | all paths",
    );
    let ran = project.run(&["book.csv", "--base-url", &site.url]).exits(1).says("\"Done\"");
    let audits = ran.cases[0].steps.iter().filter(|step| step.cells[0] == "check keyboard reach");
    assert_eq!(Vec::from_iter(audits.map(|step| step.problem.is_some())), [false, true]);
}

#[test]
#[ignore = "needs npm and Java"]
fn the_cases_that_the_example_skips_pass_after_setup() {
    let example = abt_demo::EXAMPLES.iter().find(|example| example.name == "audits").unwrap();
    let rows: Vec<&str> = example.sheets[0].1.lines().filter(|row| !row.starts_with("skip")).collect();
    let (project, demo) = (Project::with(&rows.join("\n")), Demo::with_faults(&[]));
    project.abt(&["setup"]).exits(0);
    let ran = project.run(&["book.csv", "--base-url", &demo.url, "--case", "*ibility"]).exits(0);
    assert_eq!(ran.verdicts(), [("Accessibility", Status::Passed), ("Compatibility", Status::Passed)]);
}

#[test]
fn wrong_arguments_are_found_without_a_browser() {
    let rows = "test case | a
        check layout | 375 by 667
        check accessibility | AAAA
        check compatibility | netscape 4
        check security | ssrf
        check tab flow | spiral
        check tab order | Name | Type=Spiral;Id=a | within 3";
    let checked = Project::with(rows).abt(&["check", "book.csv"]).exits(2);
    checked
        .says("is no viewport")
        .says("is no standard")
        .says("is no browser")
        .says("is no module")
        .says("is no pattern")
        .says("book!C7: mistake");
}
