//! No secret reaches the console or any file.

use std::io::Read;

use crate::project::{Project, Ran};
use crate::site::Site;

const MARKER: &str = "MARKER";

pub fn assert_no_marker(project: &Project, ran: &Ran) {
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

/// What the `report` rows of a case wrote.
fn notes<'a>(ran: &'a Ran, case: &str) -> Vec<&'a str> {
    ran.case(case).steps.iter().flat_map(|step| &step.notes).map(String::as_str).collect()
}

#[test]
fn a_secret_is_masked_however_a_server_echoes_it() {
    let site = Site::serve(|path| {
        let echo = match path {
            "/json" => r"MARKER\u00fc\/\u0026'x",
            "/html" => "MARKER&uuml;/&amp;&#x27;x",
            "/capitals" => "MARKERÜ/&'X",
            "/base64" => "Ym9iOk1BUktFUsO8LyYneA",
            _ => r"Markers \u00fc &amp; Ym9iOm90aGVy",
        };
        Some(format!("[{echo}]"))
    });
    let ask = |path| format!("send request | get | /{path} | >>reply\nreport | #reply\n");
    let project = Project::with(&format!(
        "test case | Echoes\n{}",
        ["json", "html", "capitals", "base64", "other"].map(ask).concat()
    ));
    let mut command = project.command(&["run", "book.csv", "--out", "out", "-v", "--secret", "KEY"]);
    command.args(["--base-url", &site.url]).env("KEY", "MARKERü/&'x");
    let ran = project.finish(command.output().unwrap()).exits(0);
    let other = r"[Markers \u00fc &amp; Ym9iOm90aGVy]";
    assert_eq!(notes(&ran, "Echoes"), ["[•••••]", "[•••••]", "[•••••]", "[Ym9iO•••••]", other]);
    assert_no_marker(&project, &ran);
}

#[test]
fn a_token_that_a_row_sends_is_masked_from_where_it_was_fetched() {
    let site = Site::serve(|_| {
        Some(r#"{"access_token": "MARKER-1", "order": "A-100234", "token_type": "Bearer"}"#.into())
    });
    let project = Project::with(
        r#"initial
        navigate | /
        run script | ['MAR', 'KER-2'].join('') | >>lasting
        test case | Only shows it
        send request | get | /token | >>reply
        report | #reply
        test case | Sends them
        send request | get | / | | | #"Authorization: token " & lasting
        run script | JSON.stringify(['3', '4', '5'].map(n => 'MAR' + 'KER-' + n)) | >>list
        get json | #list | 0 | >>a
        get json | #list | 1 | >>b
        get json | #list | 2 | >>c
        set variable | header | #"Cookie: theme=dark; sid=" & a
        send request | get | / | | | #header | #"X-Api-Key: " & b | Accept: text/plain
        navigate | /
        set cookie | session | #c
        set cookie | language | en-GB
        report | dark token text/plain en-GB"#,
    );
    let ran = project.run(&["book.csv", "--base-url", &site.url, "-v", "--workers", "1"]).exits(0);
    let reply = r#"{"access_token": "•••••", "order": "A-100234", "token_type": "Bearer"}"#;
    assert_eq!(notes(&ran, "Only shows it"), [reply]);
    assert_eq!(notes(&ran, "Sends them"), ["dark token text/plain en-GB"]);
    assert_no_marker(&project, &ran);
}

#[test]
fn the_name_of_a_missing_field_tells_whether_its_value_is_a_secret() {
    let site = Site::serve(|_| Some("<label>Password hint <input></label>".into()));
    let case =
        |(control, value)| format!("test case | For {control}\nnavigate | /\nenter | {control} | {value}\n");
    let secret = [
        ("id=pass", "MARKER-1"),
        ("PIN", "MARKER-2"),
        ("Kennwort", "MARKER-3"),
        ("login.second", "MARKER-4"),
        ("Password for the vault", "MARKER-5"),
        ("#\"id=p\" & \"w\"", "MARKER-6"),
    ];
    let plain =
        [("Passenger", "Ann-1"), ("Shipping", "Air-2"), ("Compass", "North-3"), ("Password hint", "Dog-4")];
    let cases: String = secret.into_iter().chain(plain).map(case).collect();
    let project = Project::with(&format!(
        "window | login\ncontrol | second | name=pin\n{}test case | Never runs\nskip | later\nenter | login.second | MARKER-7",
        cases.replace("For #", "For ")
    ));
    let ran = project.run(&["book.csv", "--base-url", &site.url, "--timeout", "0.2", "-v"]).exits(1);
    assert_no_marker(&project, &ran);
    for (control, value) in plain {
        let steps = &ran.case(&format!("For {control}")).steps;
        assert!(steps.iter().any(|step| step.cells == ["enter", control, value]), "{steps:?}");
    }
}

#[test]
fn what_a_password_is_put_together_from_is_masked() {
    let site = Site::serve(|_| Some("<input id=code type=password><input id=note>".into()));
    let project = Project::with(
        r#"table | accounts
        | start
        | MARKER-1
        end table
        test case | Only the page tells
        set variable | prefix | MARKER-2
        set variable | count | 7
        set variable | town | Lyon
        set variable | joined | #IF(town = "Lyon", prefix, "") & count
        navigate | /
        type in | #CONCAT(joined, "-MARKER")
        enter | id=note | #town & "-2024"
        set variable | login | Lyon-MARKER
        enter | id=code | #login
        enter | id=note | #town & ":" & login
        report | #town & " " & count & " 01-2024"
        test case | Never gets there
        set variable | early | MARKER-3
        for each | accounts
        assert equal | #start | #early
        enter | Password | #start & early & "-2024"
        end for
        define action | type in | text
        enter | id=code | #text"#,
    );
    let ran = project.run(&["book.csv", "--base-url", &site.url, "-v"]).exits(1);
    assert_eq!(notes(&ran, "Only the page tells"), ["Lyon 7 01-2024"]);
    assert_no_marker(&project, &ran);
}

#[test]
fn a_download_that_a_browser_would_run_is_kept_as_text() {
    let names = ["a.html", "b.svg", "c.xhtml", "d.xml", "e.csv"];
    let content = "<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>";
    let site = Site::serve(move |_| {
        let link =
            |name| format!("<a download={name} href=\"data:application/octet-stream,{content}\">{name}</a> ");
        Some(names.map(link).concat())
    });
    let rows = names.map(|name| format!("click | {name}\ncheck download | {name}\n")).concat();
    let project = Project::with(&format!("test case | Saves\nnavigate | /\n{rows}"));
    let ran = project.run(&["book.csv", "--base-url", &site.url]).exits(0);
    let files: Vec<_> = ran.cases[0].steps.iter().flat_map(|step| &step.attachments).collect();
    let extensions: Vec<_> = files.iter().filter_map(|file| file.path.rsplit('.').next()).collect();
    assert_eq!(extensions, ["txt", "txt", "txt", "txt", "csv"]);
    assert_eq!((&*files[0].name, &*project.read(&format!("out/{}", files[0].path))), ("a.html", content));
}

#[test]
fn the_debug_log_has_abts_own_lines_and_no_secret_however_late_it_is_known() {
    let site = Site::serve(|_| Some("<input id=code type=password>".into()));
    let project = Project::with(
        "test case | One\ncheck json | {} | MARKER-1 | 1\nnavigate | /\nenter | id=code | MARKER-1",
    );
    let run = |filter: &str| {
        let mut command = project.command(&["run", "book.csv", "--out", "out", "--base-url", &site.url]);
        project.finish(command.env("ABT_LOG", filter).output().unwrap())
    };
    run("").exits(1);
    assert!(!project.path("out/debug.log").exists());
    run("hyper=trace").exits(2).says("no part of abt");
    assert_no_marker(&project, &run("trace").exits(1).says("debug.log"));
    let log = project.read("out/debug.log");
    assert!(log.contains("`enter` starts") && log.contains("the JSON has no `•••••`"), "{log}");
    assert!(log.lines().all(|line| line.contains(" abt")), "{log}");
}
