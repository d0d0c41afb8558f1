//! How `abt record` starts and ends, and what it takes from the project.

use std::process::Command;

use serde_json::json;

use super::session::{BOOK, Session, open_to_person, replay, rows_of};
use super::site;
use super::wire::until;
use crate::project::{Demo, Project, is_running};

const TYPING: &str = "click #name\ntype Ann";
const TYPED: [&str; 2] = ["navigate | /form", "enter | Name | Ann"];

/// The ids of the browser's processes, the main one first.
fn processes(session: &mut Session) -> Vec<String> {
    let all = session.person.wire.call("", "SystemInfo.getProcessInfo", json!({}));
    let mut all = all["processInfo"].as_array().unwrap().clone();
    all.sort_by_key(|process| process["type"] != "browser");
    all.iter().map(|process| process["id"].to_string()).collect()
}

#[test]
fn a_browser_that_dies_in_the_middle_of_typing_loses_no_row() {
    let (project, site) = (Project::new(), site());
    let mut session = Session::start(&project, &site.url, "/form");
    session.person.does(TYPING);
    // The file is kept up to date, so that even abt's own death loses nothing.
    until("the file", || (project.path(BOOK).exists() && rows_of(&project) == TYPED).then_some(()));
    let processes = processes(&mut session);
    assert!(Command::new("kill").args(["-KILL", &processes[0]]).status().unwrap().success());
    session.wait().exits(0).says("The browser crashed").says("Wrote 2 rows").says("This case has no check");
    assert_eq!(rows_of(&project), TYPED);
    assert!(!processes.iter().any(|id| is_running(id)));
}

#[cfg(target_os = "linux")]
#[test]
fn closing_a_real_window_ends_the_recording() {
    use std::io::{BufRead, BufReader};

    struct Screen(std::process::Child);
    impl Drop for Screen {
        fn drop(&mut self) {
            Command::new("kill").arg(self.0.id().to_string()).status().and(self.0.wait()).ok();
        }
    }
    let mut xvfb = Command::new("Xvfb");
    xvfb.args(["-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp"]);
    let mut screen = Screen(xvfb.stdout(std::process::Stdio::piped()).spawn().expect("Xvfb is on the PATH"));
    let display = BufReader::new(screen.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();

    let (project, site) = (Project::new(), site());
    let port = open_to_person(&project, false);
    let mut command = Session::command(&project, &site.url, "/form");
    command.env("DISPLAY", format!(":{display}"));
    let mut session = Session::of(&project, command, port, &site.url);
    assert_eq!(session.person.evaluate("navigator.userAgent.includes('Headless')"), false);
    session.person.does(TYPING);
    let processes = processes(&mut session);
    session.person.wire.post(&session.person.session, "Page.close", json!({}));
    session.wait().exits(0).says("was closed");
    assert_eq!(rows_of(&project), TYPED);
    assert!(!processes.iter().any(|id| is_running(id)));
}

#[test]
fn it_writes_in_the_names_and_actions_of_the_project() {
    let (project, demo) = (Project::new(), Demo::with_faults(&[]));
    project.sheet(
        "clusters/map.csv",
        "window | list
        control | add | css=a[href='/customers/edit']
        control | edit(customer) | Edit in row {customer}
        window | customer
        control | town | id=city
        control | name | id=nowhere",
    );
    project.sheet(
        "clusters/words.csv",
        "define action | sign in | user | password
        navigate | /sign-in
        enter | User | #user
        enter | Password | #password
        click | Sign in",
    );
    Session::start(&project, &demo.url, "/sign-in").records(
        "click #user
        type tester
        click #password
        type open-sesame
        click button ~ Sign in
        = sign in | tester | #PASSWORD
        click a ~ Add customer
        = click | list.add
        # The map has taken `Name` for another control.
        click #name
        type Ann
        = enter | role=textbox;label=Name | Ann
        click #city
        type Oslo
        = enter | customer.town | Oslo
        click a ~ Cancel
        = click | Cancel
        click tr ~ Blue Bakery >> a
        = click | list.edit(Blue Bakery)",
    );
    replay(&project, &demo.url, "open-sesame");
}

#[test]
fn it_refuses_before_it_opens_a_browser() {
    let project = Project::with("test case | Mine");
    let record = |more: &[&str]| project.abt(&[&["record", "http://127.0.0.1:9/"], more].concat()).exits(2);
    record(&["--out", "book.csv"]).says("already exists");
    assert!(project.read("book.csv").contains("Mine"));
    record(&["--out", "new.csv", "--browser", "firefox"])
        .says("need Chrome or Edge")
        .says("run in every browser");
    project.abt(&["record", "/orders", "--out", "new.csv"]).exits(2).says("relative to the base URL");
    assert!(!project.path("new.csv").exists());
}
