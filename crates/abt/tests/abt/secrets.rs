//! No secret reaches the console or any file.

use std::io::Read;

use crate::project::{Project, Ran};
use crate::site::Site;

const MARKER: &str = "MARKER";

fn assert_no_marker(project: &Project, ran: &Ran) {
    assert!(!ran.text.contains(MARKER), "{}", ran.text);
    let files = walkdir::WalkDir::new(project.path("out"))
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    for file in files {
        let mut bytes = std::fs::read(file.path()).unwrap();
        if let Ok(mut archive) = zip::ZipArchive::new(std::io::Cursor::new(bytes.clone())) {
            for index in 0..archive.len() {
                archive.by_index(index).unwrap().read_to_end(&mut bytes).unwrap();
            }
        }
        assert!(
            !String::from_utf8_lossy(&bytes).contains(MARKER),
            "{} holds a secret",
            file.path().display()
        );
    }
}

#[test]
fn whatever_goes_into_a_password_field_or_comes_as_a_secret_is_masked_everywhere() {
    // Nothing but its type says that the field is for a password. The form puts it in the address.
    let site = Site::serve(|path| {
        Some(format!(
            "<form><input id=code name=c type=password><button>Go</button></form><p id=echo>{path}</p><script>console.error(location.href)</script>"
        ))
    });
    let project = Project::with(
        "Sign in with b MARKER/2&é or c MARKER 3\ntest case | Says it before anything knows\nset variable | early | a MARKER/1&é\nreport | #early
        test case | Literal\nnavigate | /\nenter | id=code | b MARKER/2&é\nclick | Go\ncheck text | id=echo | other
        test case | Through an action\nsign in | #early\ncheck text | id=echo | #TOKEN
        test case | Never finds its field\nenter | Password | MARKER-4
        test case | Never runs\nskip | later\nenter | Password | MARKER-5
        define action | sign in | word\nreport | #word\nnavigate | /\nenter | id=code | #word\npress | Enter",
    );
    let mut command = project.command(&[
        "run",
        "book.csv",
        "--out",
        "out",
        "--base-url",
        &site.url,
        "--timeout",
        "1",
        "--secret",
        "TOKEN",
    ]);
    let ran = project.finish(command.env("TOKEN", "c MARKER 3").output().unwrap()).exits(1).says("/?c=•••••");
    assert!(site.asked().contains(&"/?c=b+MARKER%2F2%26%C3%A9".into()), "{:?}", site.asked());
    assert_eq!(ran.cases[0].steps[1].notes, ["•••••"]);
    assert_no_marker(&project, &ran);
}

#[test]
fn a_password_in_any_address_is_masked() {
    let site = Site::serve(|_| Some("<title>Home</title>".into()));
    let with = |password: &str| site.url.replace("://", &format!("://me:{password}@"));
    let project = Project::with(&format!(
        "setting | base url | {}\ntest case | One\nnavigate | /\nnavigate | {}\ncheck url | other",
        with("MARKER-1"),
        with("MARKER-2")
    ));
    let ran = project.abt(&["run", "book.csv", "--out", "out", "--timeout", "0.1"]).exits(1);
    assert_no_marker(&project, &ran);
}

#[test]
fn a_password_is_traced_back_to_its_cell_though_the_run_never_reaches_the_field() {
    let project = Project::with(
        "table | codes\n| who | pin\n| Bob | MARKER-1\nend table\ntable | accounts\n| who | key\n| Al | MARKER-2\nend table
        table | more\n| word\n| MARKER-3\nend table
        scenario | try\ncheck equal | #pin | Bob\nnavigate | /\nsign in | #pin\nrun action table | codes | try
        test case | Borrows\nborrow | accounts | >>account\nreport | #account.key\nnavigate | /\nsign in | #account.key
        test case | Loops\nfor each | more\nreport | #word\nnavigate | /\nsign in | #word\nend for
        test case | Sets\nset variable | early | MARKER-4\nsign in | MARKER-5\nsign in | #early
        define action | sign in | text\nnavigate | /\ntype in | #text
        define action | type in | keys\nenter | Password | #keys",
    );
    let ran = project.abt(&["run", "book.csv", "--out", "out"]).exits(1).says("Bob");
    assert_no_marker(&project, &ran);
}

#[test]
fn a_mistake_does_not_show_the_password_in_its_row() {
    let project = Project::with(
        "test case | One\nentr | Password | MARKER-1\nenter | login.password | MARKER-2 | extra",
    );
    assert_no_marker(&project, &project.abt(&["check", "book.csv"]).exits(2).says("entr | Password | •••••"));
}

#[test]
fn a_secret_without_a_value_stops_a_run_and_not_a_check() {
    let project = Project::with("test case | One\nreport | #ABT_UNSET");
    project.abt(&["check", "book.csv", "--secret", "ABT_UNSET"]).exits(0);
    project
        .run(&["book.csv", "--secret", "ABT_UNSET"])
        .exits(2)
        .says("set the environment variable ABT_UNSET");
}
