//! `abt run --watch` and `--pause`.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use abt_journal::Status;

use crate::project::{Demo, Project, journal};

pub struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    pub fn start(project: &Project, arguments: &[&str]) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = project.command(arguments);
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        let child =
            command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    /// All that it prints up to that text.
    pub fn until(&self, text: &str) -> String {
        let mut printed = String::new();
        while !printed.contains(text) {
            let line = self.lines.recv_timeout(Duration::from_secs(120));
            printed.push_str(&line.unwrap_or_else(|_| panic!("`{text}` did not follow:\n{printed}")));
            printed.push('\n');
        }
        printed
    }

    pub fn interrupt(&mut self) -> Option<i32> {
        if self.child.try_wait().unwrap().is_none() {
            Command::new("sh").args(["-c", &format!("kill -INT {}", self.child.id())]).status().unwrap();
        }
        self.child.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.interrupt();
    }
}

#[test]
fn watch_runs_again_at_each_save_and_outlives_mistakes() {
    let demo = Demo::with_faults(&[]);
    let project = Project::with("use | words.csv\ntest case | Home\nopen");
    let words =
        |row: &str| project.sheet("words.csv", &format!("define action | open\nnavigate | /sign-in\n{row}"));
    words("check title | Please sign in");
    let mut abt =
        Running::start(&project, &["run", "book.csv", "--watch", "--timeout", "1", "--base-url", &demo.url]);
    assert!(abt.until("Watching").contains("1 passed"));
    words("chek title | Please sign in");
    assert!(abt.until("Watching").contains("did you mean `check title`"));
    words("check title | Another");
    assert!(abt.until("Watching").contains("1 failed"));
    assert_eq!(abt.interrupt(), Some(130));
    assert_eq!(project.path("reports").read_dir().unwrap().count(), 2);
}

#[test]
fn a_pause_waits_on_the_live_page_beyond_the_time_limit() {
    let page = "data:text/html,<title>a-hush</title><input type=password id=p>";
    let project = Project::with(&format!(
        "setting | time limit | 1s
         test case | Wait
         navigate | {page}
         enter | id=p | a-hush
         check title | Another
         check exists | id=p"
    ));
    let mut abt = Running::start(&project, &["run", "book.csv", "--pause", "--timeout", "2", "--out", "out"]);
    let printed = abt.until("Press Enter");
    assert!(
        printed.contains("Paused at book.csv:book!B5") && printed.contains("actual:   •••••"),
        "{printed}"
    );
    std::thread::sleep(Duration::from_secs(1));
    assert!(journal(&project.path("out")).1.is_empty());
    abt.child.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
    assert_eq!(abt.child.wait().unwrap().code(), Some(1));
    let case = journal(&project.path("out")).1.remove(0);
    assert_eq!(
        (case.status, case.problems().count(), case.steps.last().unwrap().place.row),
        (Status::Failed, 1, 6)
    );
}
