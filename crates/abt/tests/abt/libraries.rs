//! Action words in Python, served by robotremoteserver.

use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};

use abt_journal::Status::{Error, Failed, Passed};

use crate::project::{Project, is_running};

fn project(rows: &str) -> Project {
    let project = Project::with(rows);
    project.file("words.py", include_str!("libraries.py"));
    project.file("abt.toml", r#"libraries.billing = { command = ["python3", "words.py"], time-limit = 10 }"#);
    project
}

fn assert_none_left(project: &Project) {
    assert!(!project.read("pids").lines().any(is_running));
}

#[test]
#[ignore = "needs robotremoteserver"]
fn keywords_are_action_words() {
    let project = project(
        "test case | Sums\nadd up | 1 | >>a\nadd up | 1 | 2 | 3 | >>b\ncheck equal | #a & \"/\" & b | 11/6
        test case | Text\necho | #\"  <ü> & \" | >>text\nget length | #text | >>n\ncheck equal | #n & text | 8 <ü> &
        echo | <empty> | >>text\ncheck equal | #text | <empty>\nbilling comment
        test case | Names\ndescribe | | two | c=3 | >>d\ncheck equal | #d.a & d.b | Atwo
        check json | #d | more.c | 3\ncheck json | #d | list[0] | 0.5
        test case | Check\ncheck even | 3\ncheck key | hunter-33
        test case | Action\nsign in | hunter-22\nreport | goes on
        test case | Dies\ndie\ntest case | Hangs\nhang\ntest case | Started anew\ncheck even | 2",
    );
    let ran = project.run(&["book.csv"]).exits(1);
    let verdicts: Vec<_> = ran.verdicts().into_iter().map(|(_, status)| status).collect();
    assert_eq!(verdicts, [Passed, Passed, Passed, Failed, Failed, Error, Error, Passed], "{}", ran.text);
    assert_eq!((ran.case("Check").steps.len(), ran.case("Action").steps.len()), (2, 1));
    assert_eq!(ran.case("Names").steps[0].notes, ["described"]);
    assert!(ran.case("Check").first_problem().unwrap().backtrace.as_ref().unwrap().contains("checkEven"));
    ran.says("3 is odd")
        .says("has returned false")
        .says("ValueError: ••••• is wrong")
        .says("the library `billing` has ended (exit status: 7)")
        .says("out of luck")
        .says("the library `billing` gave no answer within 10s");
    assert!(!project.read("out/results.jsonl").contains("hunter-"));
    assert_none_left(&project);
}

#[test]
#[ignore = "needs robotremoteserver"]
fn keywords_are_listed_and_checked() {
    let project = project("test case | Wrong\nadd up\nad up | 1\nget length | x");
    let listed = project.abt(&["actions", "add up"]).says("add up | first | [second] | more... | >>variable");
    listed
        .says("Adds `first` to the others.")
        .says("A blank `second` is 10.")
        .says("in the library `billing`");
    project.abt(&["actions", "stop remote"]).exits(2);
    let checked = project.abt(&["check", "book.csv"]).exits(2).says("`add up` needs its `first`");
    checked.says("did you mean `add up`?").says("needs a variable for its result");
    project.abt(&["new", "fresh"]).exits(0);
    let book = abt_sheet::read(&project.path("fresh.xlsx"), Default::default()).unwrap();
    let mut cells = book.sheets.iter().flat_map(|sheet| &sheet.rows).flat_map(|row| &row.cells);
    assert!(cells.any(|cell| cell.text == "check even"));
    assert_none_left(&project);
}

#[test]
#[ignore = "needs robotremoteserver"]
fn a_library_at_an_address_is_used_and_left_running() {
    let project = project("test case | Sum\nadd up | 1 | >>sum\ncheck equal | #sum | 11");
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    project.file(
        "abt.toml",
        format!("[libraries]\nlegacy = {{ url = 'http://me:hunter-22@127.0.0.1:{port}' }}"),
    );
    let down = project.run(&["book.csv"]).exits(2).says("abt.toml:2: the library `legacy` cannot be reached");
    assert!(!down.text.contains("hunter-22"));
    let mut python = Command::new("python3");
    python.arg("words.py").current_dir(project.path("")).env("ABT_PORT", port.to_string());
    let mut server = python.stdout(Stdio::null()).spawn().unwrap();
    while TcpStream::connect(("127.0.0.1", port)).is_err() {
        assert!(server.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    let (ran, is_alive) = (project.run(&["book.csv"]), server.try_wait().unwrap().is_none());
    server.kill().and_then(|()| server.wait()).unwrap();
    ran.exits(0);
    assert!(is_alive);
}

#[test]
#[ignore = "needs robotremoteserver"]
fn the_example_of_a_new_project_passes() {
    let project = Project::new();
    project.abt(&["init", "--python"]).exits(0).says("pip install robotremoteserver");
    project.abt(&["init", "--python"]).exits(0).says("has all its files");
    assert_eq!(project.run(&["clusters/python.csv"]).verdicts(), [("Words in Python", Passed)]);
}

#[cfg(unix)]
#[test]
fn a_library_that_does_not_start_is_named() {
    let project = Project::with("test case | One\nreport | x");
    for (entry, said) in [
        ("{ command = ['no-such-program'] }", "the library `billing` did not start: no-such-program"),
        ("{ command = ['sh', '-c', 'echo no module >&2; exit 1'] }", "Its last output:"),
        ("{ command = ['sh', '-c', 'echo $$ > pids; exec sleep 600'], time-limit = 3 }", "did not listen"),
        ("'words.py'", "`libraries.billing`"),
        ("{ command = [] }", "write { command = "),
        ("{ url = '${ABT_TEST_UNSET}' }", "set the environment variable ABT_TEST_UNSET"),
    ] {
        project.file("abt.toml", format!("[libraries]\n\nbilling = {entry}"));
        project.run(&["book.csv"]).exits(2).says("abt.toml:3: ").says(said);
    }
    assert_none_left(&project);
}
