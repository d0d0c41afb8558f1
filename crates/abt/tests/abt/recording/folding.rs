//! What a draft makes of recorded rows runs against the demo.

use std::sync::Arc;

use abt_draft::{Draft, Known, Output, Step};

use super::session::{BOOK, Session, replay, rows_of};
use super::wire::until;
use crate::project::{Demo, Project};

const WORDS: &str = r#"window | page
    control | greeting | id=greeting
    define action | sign in | user | password
    navigate | /sign-in
    enter | User | #user
    enter | Password | #password
    click | Sign in
    wait | 1 ms
    check text | page.greeting | #"Signed in as " & user"#;

#[test]
fn rows_stay_folded_only_if_the_checks_that_the_action_adds_hold() {
    let demo = Demo::with_faults(&[]);
    for (password, last_row) in
        [("open-sesame", "sign in | tester | #PASSWORD"), ("not-this-1", "click | Sign in")]
    {
        let project = Project::new();
        project.sheet("clusters/words.csv", WORDS);
        let mut session = Session::start(&project, &demo.url, "/sign-in");
        session.person.does(&format!(
            "click #user\ntype tester\nclick #password\ntype {password}\nclick button ~ Sign in"
        ));
        let is_there =
            || project.path(BOOK).exists() && rows_of(&project).last().is_some_and(|row| row == last_row);
        until(last_row, || is_there().then_some(()));
        session.signal("-INT");
        session.wait().exits(0);
        replay(&project, &demo.url, password);
    }
}

#[test]
fn a_defined_action_and_a_scenario_that_are_made_of_rows_run() {
    let (project, demo) = (Project::new(), Demo::with_faults(&[]));
    let registry = abt_engine::Registry::new(Default::default(), Vec::new()).unwrap();
    let mut draft = Draft::new(Known::new(Arc::clone(&registry.vocabulary)));
    let on = |action: &str, control: &str| Step::new(action).text(control);
    let steps = [
        on("navigate", "/sign-in"),
        on("enter", "User").text("tester"),
        on("enter", "Password").password("open-sesame"),
        on("click", "Sign in"),
        on("get text", "City in row Blue Bakery").read("City in row Blue Bakery", "As it was then"),
        on("click", "Add customer"),
        on("enter", "Name").text("#1 \"Deli\""),
        on("enter", "City").text("As it was then"),
        on("enter", "Credit limit").text("007"),
        on("set", "Newsletter").text("on"),
        on("check value", "Credit limit").text("007"),
        on("click", "Save"),
        on("check text", "Newsletter in row #1 \"Deli\"").text("yes"),
    ];
    let ids: Vec<_> = steps.into_iter().map(|step| draft.add(step)).collect();
    draft.insert(None, &["check page lacks".into(), "#\"As it\" & \" was then\"".into()]).unwrap();
    draft.define_action(&ids[..4], "come in").unwrap();
    let adding = draft.define_action(&ids[5..12], "add a customer").unwrap();
    Output::new(&project.path("case.xlsx"), Vec::new()).unwrap().finish(&draft).unwrap();
    draft.make_scenario(&[adding, ids[12]], "adding").unwrap();
    Output::new(&project.path("table.ods"), Vec::new()).unwrap().finish(&draft).unwrap();

    project
        .abt(&["show", "table.ods"])
        .says("| name | credit limit | newsletter | expected newsletter\n")
        .says("| #name | #credit limit | #newsletter | #city\n");
    let mut run =
        project.command(&["run", ".", "--out", "out", "--base-url", &demo.url, "--secret", "PASSWORD"]);
    let ran = project.finish(run.env("PASSWORD", "open-sesame").output().unwrap()).exits(0);
    assert_eq!(ran.cases.len(), 2);
}
