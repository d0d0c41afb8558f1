//! Stepping, repairing and following saves, mostly with cases that need no browser.

use serde_json::{Value, json};

use super::Studio;
use crate::project::Project;

const BOOK: &str = "\
initial
set variable | log | i
before each
set variable | log | #log & \"b\"
define action | twice | text
set variable | both | #text & text
check equal | #LEN(both) | 2
return | #both
test case | Steps
twice | x | >>result
set variable | log | #log & result
check equal | #log | wrong
set variable | log | #log & \"e\"
check equal | #log | ibxxe";

fn start(rows: &str, case: &str) -> (Project, Studio) {
    let project = Project::with(rows);
    let studio = Studio::start(&project, &[]);
    studio.open(case);
    (project, studio)
}

/// The current row's cell, or else the phase.
fn at(view: &Value) -> &str {
    view["run"]["place"]
        .as_str()
        .map_or(view["run"]["phase"].as_str().unwrap(), |place| &place["book.csv:book!".len()..])
}

fn variable<'a>(view: &'a Value, name: &str) -> &'a str {
    let found = view["run"]["variables"].as_array().unwrap().iter().find(|own| own["name"] == name);
    found.map_or("(none)", |own| own["value"].as_str().unwrap())
}

fn row(number: u32) -> Value {
    json!({ "file": "book.csv", "sheet": "book", "row": number, "column": 1 })
}

/// Gives the view once the case has taken the new rows, or has refused them.
fn save(project: &Project, studio: &Studio, rows: &str) -> Value {
    let earlier = studio.when(|_| true)["message"].clone();
    project.sheet("book.csv", rows);
    studio.when(|view| view["message"] != earlier && view["run"]["phase"] != "running")
}

fn verdict(view: &Value) -> (&str, usize, bool) {
    (at(view), view["run"]["problems"].as_array().unwrap().len(), view["run"]["is_amended"] == true)
}

#[test]
fn it_steps_over_into_and_out_of_an_action() {
    let (_project, studio) = start(BOOK, "Steps");
    let view = studio.go("over");
    assert_eq!((at(&view), variable(&view, "log")), ("A10", "ib"));
    assert_eq!(at(&studio.go("into")), "A6");
    let view = studio.go("over");
    assert_eq!((at(&view), variable(&view, "text"), variable(&view, "both")), ("A7", "x", "xx"));
    let view = studio.go("out");
    assert_eq!((at(&view), variable(&view, "result"), variable(&view, "both")), ("A11", "xx", "(none)"));
    // That row has run, so the case starts again.
    let view = studio.steer(json!({ "do": "go", "pace": { "to": row(7) } }));
    assert_eq!((at(&view), variable(&view, "result")), ("A7", "(none)"));
    studio.go("out");
    studio.steer(json!({ "do": "from", "row": row(10) }));
    assert_eq!(at(&studio.go("over")), "A11");
}

#[test]
fn another_row_takes_the_place_of_one_that_failed() {
    let (project, studio) = start(BOOK, "Steps");
    let view = studio.go("run");
    assert_eq!((at(&view), &view["run"]["problems"][0]["actual"]), ("A12", &json!("ibxx")));
    let attempt = |cells: &[&str]| studio.steer(json!({ "do": "try", "cells": cells, "in_place": true }));
    for (cells, why) in [
        (&["chek equal", "1", "1"][..], "no action"),
        (&["check equal", "#log", "other"], "equal"),
        (&["twice", "long", ">>x"], "equal"),
        (&["if", "#TRUE"], "cannot be tried"),
    ] {
        let view = attempt(cells);
        assert!(view["run"]["trial"]["problem"]["message"].as_str().unwrap().contains(why), "{view:#}");
        assert_eq!((at(&view), &view["run"]["changes"]), ("A12", &json!([])));
    }
    let view = attempt(&["check equal", "#log", "ibxx"]);
    let change = json!({ "place": "book.csv:book!C12", "from": "wrong", "to": ["ibxx"], "note": null });
    assert_eq!((at(&view), &view["run"]["changes"]), ("A13", &json!([change])));
    let view = studio.go("run");
    assert_eq!(verdict(&view), ("at_end", 0, true));
    assert_eq!(view["project"]["books"][0]["clusters"][0]["cases"][0]["status"], "failed");
    save(&project, &studio, &BOOK.replace("wrong", "ibxx"));
    let view = studio.steer(json!({ "do": "restart" }));
    assert_eq!(verdict(&view), ("at_end", 0, false));
    assert_eq!(view["project"]["books"][0]["clusters"][0]["cases"][0]["status"], "passed");
}

#[test]
fn after_a_save_it_goes_on_from_the_same_place() {
    let (project, studio) = start(BOOK, "Steps");
    studio.go("run");
    let view = save(&project, &studio, &BOOK.replace("check equal | #log | wrong", "chek equal"));
    assert_eq!((at(&view), &view["message"]["is_trouble"]), ("A12", &json!(true)));
    assert_eq!(view["project"]["books"][0]["mistakes"][0]["problem"]["place"], "book.csv:book!A12");
    let revised = BOOK
        .replace("test case | Steps", "define action | other\nreport | a\ntest case | New\nother\ntest case | Renamed\nset variable | log | lost")
        .replace("check equal | #log | wrong", "twice | y | >>more\ncheck equal | #log & more | ibxxyy");
    assert_eq!(at(&save(&project, &studio, &revised)), "A17");
    let view = studio.go("run");
    assert_eq!((verdict(&view), variable(&view, "log")), (("at_end", 0, true), "ibxxe"));
    assert_eq!(at(&save(&project, &studio, &format!("{revised}\nset variable | log | end"))), "A21");
    assert_eq!(variable(&studio.go("run"), "log"), "end");
}

#[test]
fn a_wrong_argument_is_corrected_where_the_action_is_called() {
    let book = "define action | is | text\ncheck equal | a | #text\ntest case | Calls\nreport | first\nis | b\nreport | last";
    let (project, studio) = start(book, "Calls");
    assert_eq!(at(&studio.go("run")), "A2");
    let view = studio.steer(json!({ "do": "try", "cells": ["check equal", "a", "a"], "in_place": true }));
    assert_eq!((at(&view), &view["run"]["changes"][0]["place"]), ("A6", &json!("book.csv:book!B5")));
    assert_eq!(at(&studio.steer(json!({ "do": "restart" }))), "A2");
    assert_eq!(at(&save(&project, &studio, &book.replace("is | b", "is | a"))), "A5");
    assert_eq!(verdict(&studio.go("run")), ("at_end", 0, true));
}

#[test]
fn a_loop_takes_new_rows_and_keeps_its_round() {
    let book = "table | t\n| n\n| 1\n| 2\n| 3\nend table\ntest case | Loop\nset variable | sum | 0
        for each | t\nset variable | sum | #sum + n\ncheck equal | #n <> 2 | TRUE\nend for\nreport | #sum";
    let (project, studio) = start(book, "Loop");
    assert_eq!(at(&studio.go("run")), "A11");
    let view = save(
        &project,
        &studio,
        &format!("\n{}", book.replace("check equal | #n <> 2 | TRUE", "set variable | sum | #sum * 10")),
    );
    assert_eq!((at(&view), variable(&view, "sum")), ("A12", "3"));
    assert_eq!(variable(&studio.go("run"), "sum"), "330");
}

#[test]
fn a_case_of_a_table_gets_its_corrected_cell_and_hides_its_password() {
    let book = "table | sums\n| a | double | password\n| 1 | 2 | hush-one\n| 2 | 5 | hush-two\nend table
        scenario | add\nreport | #password\ncheck equal | #a * 2 | #double\nrun action table | sums | add";
    let (project, studio) = start(book, "5");
    let view = studio.go("run");
    assert_eq!((at(&view), variable(&view, "password")), ("A8", "•••••"));
    assert!(!view.to_string().contains("hush"), "{view:#}");
    let view =
        studio.steer(json!({ "do": "try", "cells": ["check equal", "#a * 2", "4"], "in_place": true }));
    assert_eq!(view["run"]["changes"][0]["place"], "book.csv:book!C4");
    studio.steer(json!({ "do": "from", "row": row(8) }));
    let view = save(&project, &studio, &book.replace("| 5 |", "| 4 |"));
    assert_eq!((at(&view), variable(&view, "double")), ("A8", "4"));
    assert_eq!(verdict(&studio.go("run")), ("at_end", 0, true));
}

#[test]
fn cases_above_run_first_a_secret_can_be_given_and_the_teardown_runs() {
    let book = "after each\nrun program | touch | torn down | >>said\ntest case | First\nset variable | n | 9
        test case | Second\ncheck equal | #n | 9\nset variable | word | #PASSWORD";
    let (project, studio) = start(book, "Second");
    assert_eq!(studio.when(|_| true)["project"]["missing_secrets"], json!(["PASSWORD"]));
    assert_eq!(
        studio.reply(json!({ "do": "go", "pace": "run" }))["problem"]["message"]
            .as_str()
            .map(|text| text.contains("C7")),
        Some(true)
    );
    studio.obey(json!({ "do": "give_secret", "name": "PASSWORD", "value": "hush-hush" }));
    let view = studio.go("run");
    assert_eq!((verdict(&view), variable(&view, "word")), (("at_end", 0, false), "•••••"));
    std::fs::remove_file(project.path("torn down")).unwrap();
    studio.obey(json!({ "do": "end" }));
    assert!(project.path("torn down").exists());
}

#[test]
fn stops_leave_dialogs_and_later_pages_alone_and_a_late_failure_shows_at_the_end() {
    let page = "data:text/html,<button onclick=confirm('Sure')>Ask</button><button onclick=setTimeout(function(){p.append('Oops')},5000)>Go</button><p id=p>";
    let book = format!(
        "setting | cases | independent\ninitial\nnavigate | {page}\ncheck exists | Go
         test case | Late\nnavigate | {page}\nclick | Ask\naccept dialog\nclick | Go\ncheck page lacks | Oops"
    );
    let (_project, studio) = start(&book, "Late");
    assert_eq!(at(&studio.steer(json!({ "do": "go", "pace": { "to": row(4) } }))), "A4");
    assert_eq!(at(&studio.steer(json!({ "do": "go", "pace": { "to": row(8) } }))), "A8");
    studio.obey(json!({ "do": "record", "on": true }));
    let view = studio.go("run");
    assert_eq!(view["message"], Value::Null);
    assert_eq!(view["run"]["problems"][0]["place"], "book.csv:book!B10");
}
