//! The words for databases.

#[cfg(unix)]
mod engines;
mod reports;
#[cfg(unix)]
mod servers;
mod settings;

use abt_journal::Status;

use crate::project::{Project, Ran};

/// It has the signs that part an address.
const PASSWORD: &str = "Zq7/x#w@41?k";

/// With book.csv, and the empty SQLite database `shop`.
fn project(rows: &str) -> Project {
    let project = Project::with(rows);
    project.file("abt.toml", "[databases]\nshop = 'sqlite://shop.db'");
    project.file("shop.db", "");
    project
}

fn run(project: &Project, arguments: &[&str]) -> Ran {
    let mut command = project.command(&[&["run", "--out", "out"], arguments].concat());
    project.finish(command.env("DB_PASSWORD", PASSWORD).output().unwrap())
}

/// `problems` has how each message starts, and the column of its cell.
#[track_caller]
fn assert_told(ran: &Ran, name: &str, status: Status, problems: &[(&str, u32)]) {
    let case = ran.case(name);
    assert_eq!((case.status, case.problems().count()), (status, problems.len()), "{name}: {}", ran.text);
    for (problem, (message, column)) in case.problems().zip(problems) {
        assert!(problem.message.starts_with(message) && problem.place.column == *column, "{problem:#?}");
    }
}

#[track_caller]
fn assert_kept_secret(project: &Project, ran: &Ran, secrets: &[&str]) {
    let files =
        ["results.jsonl", "report.html", "junit.xml"].map(|name| project.read(&format!("out/{name}")));
    let all = [files.concat(), ran.text.clone(), results_workbook(project).concat().join("\n")].concat();
    secrets.iter().for_each(|secret| assert!(!all.contains(secret), "{secret} is in:\n{all}"));
}

/// For each sheet of results.xlsx, its rows with `|` between their cells.
fn results_workbook(project: &Project) -> Vec<Vec<String>> {
    let book = abt_sheet::read(&project.path("out/results.xlsx"), Default::default()).unwrap();
    let row = |row: &abt_sheet::Row| row.cells.iter().map(|cell| &*cell.text).collect::<Vec<_>>().join("|");
    book.sheets.iter().map(|sheet| sheet.rows.iter().map(row).collect()).collect()
}
