//! A running `abt record`, and the flows that a person goes through in it.

use std::process::{Child, Command, Stdio};

use super::person::Person;
use crate::ports::free_port;
use crate::project::{Project, Ran, repository};

pub const BOOK: &str = "recorded.tsv";

pub struct Session<'a> {
    project: &'a Project,
    pub abt: Option<Child>,
    pub person: Person,
}

/// The lines of a file beside this one. Those that start with `=` are the rows that the others must give.
pub fn flow(name: &str) -> String {
    std::fs::read_to_string(repository().join("crates/abt/tests/abt/recording").join(name)).unwrap()
}

/// Lets a person reach the browser of a command that is run with `--env person`, and gives the port.
pub fn open_to_person(project: &Project, is_headless: bool) -> u16 {
    let (port, earlier) =
        (free_port(), std::fs::read_to_string(project.path("abt.toml")).unwrap_or_default());
    let headless = if is_headless { "'--headless', '--disable-gpu'" } else { "" };
    let arguments = format!("args = ['--remote-debugging-port={port}', {headless}]");
    project.file(
        "abt.toml",
        format!("{earlier}\n[environments.person.capabilities.'goog:chromeOptions']\n{arguments}\n"),
    );
    port
}

impl<'a> Session<'a> {
    pub fn start(project: &'a Project, base_url: &str, address: &str) -> Self {
        let port = open_to_person(project, true);
        Self::of(project, Self::command(project, base_url, address), port, base_url)
    }

    pub fn command(project: &Project, base_url: &str, address: &str) -> Command {
        project.command(&["record", address, "--out", BOOK, "--base-url", base_url, "--env", "person"])
    }

    pub fn of(project: &'a Project, mut command: Command, port: u16, base_url: &str) -> Self {
        let abt = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut person = Person::at(port, base_url);
        person.folder = project.path("");
        Self { project, abt: Some(abt), person }
    }

    pub fn signal(&self, name: &str) {
        let id = self.abt.as_ref().unwrap().id().to_string();
        assert!(Command::new("kill").args([name, &id]).status().unwrap().success());
    }

    pub fn wait(mut self) -> Ran {
        self.project.finish(self.abt.take().unwrap().wait_with_output().unwrap())
    }

    /// Goes through a flow, ends with Ctrl-C, and gives the rows.
    #[track_caller]
    pub fn records(mut self, flow: &str) -> Vec<String> {
        let project = self.project;
        self.person.does(flow);
        self.signal("-INT");
        let ran = self.wait().exits(0);
        let expected: Vec<&str> = flow.lines().filter_map(|line| line.trim().strip_prefix("= ")).collect();
        let rows = rows_of(project);
        let first = (0..)
            .find(|&at| rows.get(at).map(String::as_str) != expected.get(at).copied() || at > rows.len());
        assert!(
            rows == expected,
            "from row {first:?} on, these are not the flow's:\n{}\n{}",
            rows.join("\n"),
            ran.text
        );
        assert!(!ran.text.contains("warning"), "{}", ran.text);
        rows
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        if self.abt.is_some() {
            self.signal("-INT");
            let output = self.abt.take().unwrap().wait_with_output().unwrap();
            eprintln!("{}", self.project.finish(output).text);
        }
    }
}

/// The rows of the recorded case, with `|` between their cells.
pub fn rows_of(project: &Project) -> Vec<String> {
    let book = project.read(BOOK).replace('\r', "");
    // A line break inside quotes belongs to its cell.
    let joined: Vec<String> =
        book.split('"').enumerate().map(|(at, part)| part.replace('\n', ["\n", "\\n"][at % 2])).collect();
    let joined = joined.concat();
    let rows = joined.lines().skip_while(|line| !line.contains("test case")).skip(1);
    rows.map(|line| line.trim().replace('\t', " | ")).filter(|row| !row.is_empty()).collect()
}

/// Runs the recording as it is, in a browser of its own.
#[track_caller]
pub fn replay(project: &Project, base_url: &str, password: &str) {
    let mut run =
        project.command(&["run", BOOK, "--out", "out", "--base-url", base_url, "--secret", "PASSWORD"]);
    let ran =
        project.finish(run.args(["--timeout", "60"]).env("PASSWORD", password).output().unwrap()).exits(0);
    assert_eq!(ran.cases.len(), 1);
    assert!(!project.read(BOOK).contains(password));
}

/// At least 95% of the rows that name a control do so without a recognition string.
#[track_caller]
pub fn assert_plainly_named(rows: &[String]) {
    let is_recognition = regex::Regex::new(r"^(?i)[a-z-]+=").unwrap();
    let words = [
        "click",
        "click at",
        "click holding",
        "double click",
        "right click",
        "hover",
        "drag",
        "enter",
        "select",
        "deselect",
        "set",
        "upload",
        "press in",
    ];
    let cells =
        rows.iter().map(|row| row.split(" | ").collect::<Vec<_>>()).filter(|cells| words.contains(&cells[0]));
    let is_plain = |cells: Vec<&str>| {
        !cells[1..if cells[0] == "drag" { 3 } else { 2 }].iter().any(|cell| is_recognition.is_match(cell))
    };
    let named: Vec<bool> = cells.map(is_plain).collect();
    let plain = named.iter().filter(|is_plain| **is_plain).count();
    println!("{plain} of {} rows name their control without a recognition string", named.len());
    assert!(plain > 0 && plain * 100 >= named.len() * 95, "{plain} of {}", named.len());
}
