//! Addresses and rows that are wrong, and where files are looked for.

use std::net::TcpListener;

use abt_journal::Status::{Error, Passed};

use super::{assert_kept_secret, assert_told, project, run};

#[test]
fn mistakes_in_rows_show_before_the_run() {
    let wrong = [
        ("run sql | shpo | select 1", "B2", "did you mean `shop`?"),
        ("run sql | shop | select ?, ? | 1", "C3", "has 2 ?, and the row has 1 value"),
        ("run sql | shop | select '?' | 1", "C4", "leave the quotes out"),
        ("run sql | shop | select 'a", "C5", "never closed"),
        ("run sql | shop | select :name", "C6", "`:name` is no placeholder"),
        ("run sql | shop | select ‘a’", "C7", "quotation mark ‘"),
        ("run sql | shop | -- later", "C8", "no SQL statement"),
        ("check database | shop | delete from a returning 1 | 1", "C9", "only reads"),
        ("check database | shop | with b as (select 1) delete from a | 1", "C10", "only reads"),
        ("get from database | shop | select 1; select 2 | >>a", "C11", "more than one statement"),
        ("check database | pg | select a ? 'b' | 1", "C12", "as ??"),
    ];
    let sound =
        "check database | pg | select a ?? 'b', $$?$$, ?::int | 1 | 2\nrun sql | shop | select '?', ? | 1";
    let project = project(&format!("test case | Wrong\n{}\n{sound}", wrong.map(|(row, ..)| row).join("\n")));
    project.file("abt.toml", "[databases]\nshop = 'sqlite://shop.db'\npg = 'postgres://127.0.0.1/shop'");
    let mut checked = project.abt(&["check", "book.csv"]).exits(2).says("11 mistakes");
    for (_, cell, text) in wrong {
        checked = checked.says(&format!("!{cell}")).says(text);
    }

    project.file("abt.toml", "[databases]\nshop = 'postgres://me:${NOT_SET_HERE}@127.0.0.1/shop'");
    project.sheet("book.csv", "test case | Sound\nrun sql | shop | select ? | 1");
    project.abt(&["check", "book.csv"]).exits(0);
    project.sheet("book.csv", "test case | Wrong\nrun sql | shop | select ?");
    project.abt(&["check", "book.csv"]).exits(2).says("has 1 ?");
}

#[test]
fn a_wrong_address_is_told_at_its_line_without_its_password() {
    let project = project("test case | A\nrun sql | shop | select 1");
    for (address, text) in [
        ("oracle://me:Hush77@127.0.0.1/a", "must start with sqlite://"),
        ("host=127.0.0.1 password=Hush77", "must start with sqlite://"),
        ("postgres://me:a/Hush77@127.0.0.1/a", "not valid"),
        ("postgres://me:12/Hush77@127.0.0.1/a", "not valid"),
        ("mysql://me:12#Hush77@127.0.0.1/a", "not valid"),
        ("postgres://127.0.0.1/a?password=Hush77&sslmode=maybe", "not valid"),
        ("sqlite::memory:", "name a file"),
        ("sqlite://", "names no file"),
    ] {
        project.file("abt.toml", format!("[databases]\nfine = 'sqlite://shop.db'\nshop = '{address}'"));
        let checked = project.abt(&["check", "book.csv"]).exits(2).says("abt.toml:3").says(text);
        assert!(!(checked.text + project.abt(&["config"]).text.as_str()).contains("Hush77"), "{address}");
    }
}

#[test]
fn a_database_that_cannot_be_opened_is_an_error_at_its_cell() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = silent.local_addr().unwrap().port();
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let databases = [
        ("missing", "sqlite://shpo.db".into(), "there is no file"),
        ("down", format!("postgres://me:Hush77@127.0.0.1:{closed}/a"), "there is no connection"),
        ("gone", format!("mysql://me:Hush77@127.0.0.1:{closed}/a"), "there is no connection"),
        ("silent", format!("mysql://me:Hush77@127.0.0.1:{port}/a"), "its server did not answer within 5 s"),
    ];
    let names = databases.iter().map(|(name, ..)| *name).chain(["shop"]);
    let cases: String =
        names.map(|name| format!("test case | {name}\nrun sql | {name} | select 1\n")).collect();
    let project = project("");
    project.sheet("cases/book.csv", &format!("setting | cases | independent\n{cases}"));
    let lines: String =
        databases.iter().map(|(name, address, _)| format!("{name} = '{address}'\n")).collect();
    project.file("abt.toml", format!("[databases]\n{lines}shop = 'sqlite://shop.db'"));

    let mut command = project.command(&["run", "book.csv", "--out", "../out", "--timeout", "1"]);
    let ran = project.finish(command.current_dir(project.path("cases")).output().unwrap()).exits(1);
    for (name, _, cause) in databases {
        assert_told(&ran, name, Error, &[(&format!("the database `{name}` cannot be opened: {cause}"), 2)]);
    }
    assert_eq!(ran.case("shop").status, Passed);
    assert!(!project.path("shpo.db").exists() && !project.path("cases/shpo.db").exists());
    assert_kept_secret(&project, &ran.says("abt.toml:2"), &["Hush77"]);
}

#[test]
fn an_environment_has_its_own_database_and_dates_follow_the_date_format() {
    let project = project(
        "setting | date format | mm/dd/yyyy\ntest case | Dates
        run sql | shop | create table days (day date); insert into days values (?) | 01/02/2030
        check database | shop | select day from days where day = '2030-01-02' | 01/02/2030
        get from database | shop | select day from days | >>day
        check equal | #day | 01/02/2030",
    );
    let settings = "[databases]\nshop = 'sqlite://shop.db'\n[environments.qa.databases]\nshop = 'sqlite://qa.db?mode=rwc'";
    project.file("abt.toml", settings);
    run(&project, &["book.csv", "--env", "qa"]).exits(0);
    assert!(project.read("shop.db").is_empty() && project.path("qa.db").exists());
}
