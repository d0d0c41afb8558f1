//! A tester uses the studio's page in one browser, and the application in another.

use serde_json::{Value, json};

use super::Studio;
use super::screen::Screen;
use crate::project::{Demo, Project};
use crate::recording::person::Person;
use crate::recording::session::open_to_person;
use crate::recording::wire::until;
use crate::site::Site;

#[track_caller]
fn has_rows(studio: &Studio, wanted: &[&str]) {
    studio.when(|view| rows(view) == wanted);
}

fn rows(view: &Value) -> Vec<String> {
    let cells =
        |row: &Value| serde_json::from_value::<Vec<String>>(row["cells"].clone()).unwrap().join(" | ");
    view["recording"]["rows"].as_array().unwrap().iter().map(cells).collect()
}

#[test]
fn a_newcomer_gets_from_an_empty_folder_to_a_green_case_and_its_report() {
    let (project, demo) = (Project::new(), Demo::with_faults(&[]));
    let port = open_to_person(&project, true);
    let studio = Studio::start(&project, &["--env", "person"]);
    let screen = Screen::of(&studio);
    screen
        .does(&format!("enter Address of the application = {}/sign-in\npress Enter\nsee navigate", demo.url));
    Person::at(port, &demo.url)
        .does("click input[name=user]\ntype tester\nkeys Tab\ntype open-sesame\nclick button ~ Sign in");
    screen.does("see Check what changed\nsee no check\nclick css=.proposed li:first-child button\nenter test case = Signing in\npress Tab");
    let view = studio.when(|view| view["recording"]["name"] == "Signing in");
    assert_eq!(
        rows(&view)[1..],
        [
            "enter | User | tester",
            "enter | Password | #PASSWORD",
            "click | Sign in",
            "check title | Customers"
        ]
    );
    let copied = screen.copies("Copy the rows");
    assert!(
        copied[0].as_str().unwrap().contains("enter\tPassword\t#PASSWORD")
            && copied[1].as_str().unwrap().contains("<table")
    );

    screen.does("click Save\nsee Saved as clusters/recorded.xlsx\npress F8\nsee At the end");
    assert_eq!(screen.script("document.getElementById('verdict').textContent"), "Passed");
    screen.does("click Workbooks\nclick Run all\nsee 1 passed\nclick Open the report");
    screen.runtime.block_on(screen.page.switch_tab(None)).unwrap();
    screen.does("see Signing in");
    assert_eq!(screen.script("[opener, sessionStorage.length]"), json!([null, 0]));

    let saved = project.abt(&["show", "clusters/recorded.xlsx"]).says("#PASSWORD").text;
    assert!(!format!("{saved}{copied}{view}{}", studio.when(|_| true)).contains("open-sesame"));
    assert!(!project.path("reports/unsaved recording.xlsx").exists());
}

const FORM: &str = "<title>Form</title><label>Name <input></label> <button onclick=\"said.textContent = 'Hello ' + document.querySelector('input').value\">Greet</button>
    <button>&lt;img src=x onerror=alert(1)&gt;</button> <label>City <input id=city></label><p id=said role=status></p>";

#[test]
fn a_failure_is_repaired_by_picking_and_rows_are_recorded_from_a_row() {
    let site = Site::serve(|_| Some(FORM.into()));
    let book = "window | form\ncontrol | go | Say hello\ntest case | Greeting\nnavigate | /form\nenter | Name | Ann\nclick | form.go\ncheck page contains | Hello Ann";
    let project = Project::with(book);
    let port = open_to_person(&project, true);
    let studio =
        Studio::start(&project, &["book.csv", "--env", "person", "--base-url", &site.url, "--timeout", "3"]);
    let screen = Screen::of(&studio);
    screen.does("click Greeting\nclick Run\nsee Failed at book.csv:book!A6\nenter Outline a name = Type=EditBox\nsee 2 matches");
    screen.does("click Pick the right control\nsee Point at a control");
    let mut person = Person::at(port, &site.url);
    person.does("point button ~ img");
    screen.does("see <img src=x onerror=alert(1)>");
    // A hand keeps the button down for longer than the studio needs to end the picking.
    person.does("point button ~ Greet\nhold-button");
    screen.does("see Try it in this row’s place");
    person.does("release-button");
    assert_eq!(person.evaluate("said.textContent"), "", "the page does not get the click of a pick");
    screen.does("press Enter\nsee That worked.\nsee Change book.csv:book!C2 from Say hello to Greet");
    let book = book.replace("Say hello", "Greet");
    project.sheet("book.csv", &format!("comment | Mended\n{book}"));
    screen.does("see Waiting before book.csv:book!A8\nclick Record here\nsee Recording. Work in");

    person.does("click #city\ntype 007");
    screen.does("see 007\nclick Stop recording\nsee They belong at book.csv:book!A8");
    assert_eq!(studio.when(|_| true)["recording"]["notes"], json!([]), "the case has its check further down");
    assert_eq!(screen.copies("Copy the rows")[0].as_str().unwrap().lines().count(), 1);
    project.sheet(
        "book.csv",
        &format!("comment | Mended\n{}", book.replace("check page", "enter | City | 007\ncheck page")),
    );
    screen.does(
        "click Case\nsee Waiting before book.csv:book!A9\nclick Go on\nsee It reached the end with your help",
    );
    assert_eq!(studio.when(|_| true)["recording"]["rows"], json!([]), "the workbook has them now");
    assert_eq!(site.asked(), ["/form"], "the case has not started again");
    screen.does("click Run again\nsee Passed");
}

#[test]
fn a_row_of_data_is_stepped_with_outlines_and_a_slip_is_mended_with_one_click() {
    let site = Site::serve(|_| Some(FORM.into()));
    let project = Project::with(
        "setting | data | people\ntable | people\n| name\n| Ann\n| Bob\nend table
         test case | Greeting\nnavigate | /form\nenter | Name | #name\nclick | Greett\nreport | done",
    );
    let port = open_to_person(&project, true);
    let studio =
        Studio::start(&project, &["book.csv", "--env", "person", "--base-url", &site.url, "--timeout", "3"]);
    let screen = Screen::of(&studio);
    screen.does(
        "click Greeting\nclick Step\nsee before book.csv:book!A8\nselect Row of data = 2: Bob\nsee Ended",
    );
    screen.does("click Step\nsee before book.csv:book!A8\npress F10\nsee before book.csv:book!A9");
    let mut person = Person::at(port, &site.url);
    let outlined =
        "document.getAnimations().map(({ effect }) => effect.target.labels[0].innerText.trim()).join()";
    person.does(&format!("until {outlined} === 'Name'"));
    screen.does("click Go on\nsee Failed at book.csv:book!A10\nclick Try “Greet”");
    screen.does("see Change book.csv:book!B10 from Greett to Greet");
    person.does(&format!("see p ~ Hello Bob\nuntil {outlined} === ''"));
}

#[test]
fn chosen_rows_become_an_action_and_a_crash_loses_none() {
    let site = Site::serve(|_| Some(FORM.into()));
    let project = Project::new();
    let port = open_to_person(&project, true);
    let mut studio = Studio::start(&project, &["--env", "person", "--base-url", &site.url]);
    let screen = Screen::of(&studio);
    screen.does("enter Address of the application = /form\nclick Start recording\nsee navigate");
    let mut person = Person::at(port, &site.url);
    person.does("click input\ntype Ann\nclick button ~ Greet");
    screen.does("see Hello Ann\nclick css=.row:nth-child(3) input\nclick css=.row:nth-child(4) input\nclick Make an action");
    screen.does("enter Name of the action = greet\npress Enter\nsee define action");
    assert_eq!(rows(&studio.when(|_| true)), ["navigate | /form", "greet | Ann"]);

    screen.does("click css=.row:nth-child(3) input\nclick Unfold");
    let [navigate, enter, click] = ["navigate | /form", "enter | Name | Ann", "click | Greet"];
    has_rows(&studio, &[navigate, enter, click]);
    screen.does("click css=.row:nth-child(3) input\nclick Move down");
    has_rows(&studio, &[navigate, click, enter]);
    screen.does("click Move up\nclick Edit\nenter Cell 3 = Bob\npress Enter");
    has_rows(&studio, &[navigate, "enter | Name | Bob", click]);
    screen.does("see Bob\npress Ctrl+z");
    has_rows(&studio, &[navigate, enter, click]);
    screen.does("click Undo\nclick Undo\nclick Undo");
    has_rows(&studio, &[navigate, "greet | Ann"]);

    person.does("click #city\ntype Oslo");
    screen.does("see Oslo\nclick css=.row:nth-child(4) input\nclick Make a scenario");
    screen.does("enter Name of the scenario = cities\npress Enter\nsee run action table");
    person.wire.post("", "Browser.crash", json!({}));
    screen.does("see Record more");
    assert_eq!(studio.abt.interrupt(), Some(130));
    project.abt(&["show", "reports/unsaved recording.xlsx"]).says("greet").says("Oslo").says("| #city");
    screen.does("see The studio has ended");
    let processes = || std::process::Command::new("ps").args(["-eww", "-o", "args"]).output().unwrap().stdout;
    let is_gone =
        || !String::from_utf8_lossy(&processes()).contains(&format!("--remote-debugging-port={port}"));
    until("the end of the browser", || is_gone().then_some(()));
}
