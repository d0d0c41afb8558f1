//! Slips of a tester, and outages, that must not leave a run green.

use abt_journal::Status::{Error, KnownBug, Passed};

use crate::project::Project;
use crate::site::Site;

#[test]
fn a_known_bug_excuses_no_outage() {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let rows = [
        "send request | GET | /",
        "check reply contains | / | x",
        "check database | gone | select 1 | 1",
        "check database | locked | select 1 | 1",
        "check mail | ann@example.com | Hello",
        "run program | no-such-program",
        "check database | shop | select 1 | 2",
    ];
    let cases: String =
        rows.iter().zip(1..).map(|(row, n)| format!("test case | {n}\nknown bug | B1\n{row}\n")).collect();
    let project = Project::with(&format!("setting | timeout | 0\n{cases}"));
    project.file("shop.db", "");
    project.file(
        "abt.toml",
        format!(
            "base-url = 'http://127.0.0.1:{port}'\nmailbox = 'imap://me:open-sesame@127.0.0.1:{port}'\n[databases]
            gone = 'sqlite://gone.db'\nshop = 'sqlite://shop.db'\nlocked = 'postgres://me:${{ABT_TEST_UNSET}}@127.0.0.1/x'"
        ),
    );
    let ran = project.run(&["book.csv"]).says("needs ${ABT_TEST_UNSET}");
    let verdicts: Vec<_> = ran.cases.iter().map(|case| case.status).collect();
    assert_eq!(verdicts, [Error, Error, Error, Error, Error, Error, KnownBug], "{}", ran.text);
}

#[test]
fn a_status_or_a_header_in_the_cell_for_the_body_is_refused() {
    let project = Project::with("test case | One\nsend request | DELETE | /a | 403\nfake reply | /a | 500");
    let checked = project.abt(&["check", "book.csv"]).exits(2);
    checked.says("D2: mistake: `403` stands in the cell for the body").says("C3: mistake: `500` stands");

    let site = Site::serve(|_| Some(String::new()));
    project.sheet(
        "book.csv",
        "test case | Header\nsend request | GET | /a | Authorization: Bearer k3y-0f-a11
        test case | Status\nsend request | DELETE | /a | #400 + 3
        test case | Body\nsend request | POST | /a | 403 | 200",
    );
    let ran = project.run(&["book.csv", "--base-url", &site.url]);
    assert_eq!(ran.verdicts(), [("Header", Error), ("Status", Error), ("Body", Passed)]);
    assert!(![ran.text, project.read("out/results.jsonl")].concat().contains("k3y-0f-a11"));
}

#[test]
fn a_query_that_can_find_nothing_is_an_error() {
    let project = Project::with(
        "initial\nrun sql | shop | create table t (name text); insert into t values (null)
        test case | Misspelt\ncheck database | shop | select count(*) from t where \"nmae\" = 'Ann' | 0
        test case | Null\ncheck database | shop | select count(*) from t where name = ? | 0 | NULL
        test case | Sound\ncheck database | shop | select count(*) from \"t\" where \"name\" is ? | 1 | NULL",
    );
    project.file("abt.toml", "databases.shop = 'sqlite://shop.db?mode=rwc'");
    let ran = project.run(&["book.csv"]).says("no such column: nmae").says("IS NULL");
    assert_eq!(ran.verdicts(), [("Misspelt", Error), ("Null", Error), ("Sound", Passed)]);
}

#[test]
fn a_password_in_a_malformed_address_or_a_command_is_not_shown() {
    let project = Project::new();
    project.file(
        "abt.toml",
        "databases.a = 'postgres://me:Hush#1/x@host/a'\ndatabases.b = 'Server=host;Pwd=Hush-2;'
        databases.c = 'postgres://me:${ABT_TEST_UNSET}@host/c'
        libraries.d.command = ['tool', '--password', 'Hush-3']",
    );
    project.abt(&["config"]).exits(2).says("abt.toml:1: `databases.a`");
    for name in ["databases.a", "databases.b", "libraries.d"] {
        assert!(!project.abt(&["config", name]).text.contains("Hush"));
    }
    project.file("abt.toml", "libraries.d.command = ['tool', '--password', 'Hush-3']");
    project.abt(&["config"]).exits(0).says("'--password', '•••••'");
}
