//! Each word has an example, which has no mistake and passes against a small shop.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use abt_cluster::grammar_words;
use abt_journal::Status;
use abt_reference::Word;
use abt_reference::page::GROUPS;

use super::words;
use crate::mail::send;
use crate::ports::free_port;
use crate::project::{Project, Ran};
use crate::site::Site;

const NEED_SETUP: [&str; 2] = ["check accessibility", "check compatibility"];
const LEAVE_TRACES: [&str; 2] = ["Go to pages and tabs", "Change the user, the device or the time"];
const EXPORT: &str = "import sys\nsys.exit(2) if sys.argv[1] == 'never' else print('3 orders')";
const DATABASE: &str = "test case | Fill
    run sql | shop | create table visits (customer text, day date); create table orders (customer text, total decimal(8, 2))
    run sql | shop | insert into orders values ('Bob', 12.5)";

/// A project with the examples in workbooks, and the application that they are about.
fn shop(words: &[Word]) -> (Project, Site) {
    let (project, port) = (Project::new(), free_port());
    let address = Arc::new(OnceLock::<String>::new());
    let own = address.clone();
    let site = Site::serve(move |path| {
        Some(match path.split('?').next()? {
            "/" => include_str!("shop.html").into(),
            "/orders" => "<title>Orders</title>No orders yet".into(),
            "/orders/17" => "<title>Order 17 of Ann</title>On its way".into(),
            "/api/orders/17" => r#"{"state": "shipped", "lines": [{"name": "Desk lamp"}]}"#.into(),
            "/api/link" => {
                let letter =
                    format!("Subject: Reset your password\n\n{}/help is valid for one hour", own.get()?);
                send(port, "ann@example.com", letter.as_bytes())
            }
            _ => "<title>Help</title>How can we help?".into(),
        })
    });
    address.set(site.url.clone()).unwrap();
    let settings = "[databases]\nshop = 'sqlite://shop.db?mode=rwc'";
    project.file(
        "abt.toml",
        format!("base-url = '{}'\nmailbox = 'smtp://127.0.0.1:{port}'\n{settings}", site.url),
    );
    project.file("examples/files/ann.png", "a picture");
    project.file("examples/tools/export.py", EXPORT);
    let common = [["define action", "open the shop"], ["navigate", "/"]];
    let rows = common.map(|cells| abt_sheet::write::Row::new(Default::default(), cells)).into();
    let sheet = abt_sheet::write::Sheet { name: "Common".into(), rows };
    abt_sheet::write::workbook(&project.path("examples/common.xlsx"), &[sheet], false).unwrap();
    let mut workbooks: BTreeMap<&str, Vec<Vec<String>>> = BTreeMap::new();
    for Word { signature, example, family, .. } in words {
        let is_heading =
            |cells: &Vec<String>| grammar_words().any(|(known, heads)| heads && known.name == cells[0]);
        if example.iter().any(is_heading) {
            workbooks.insert(&signature.name, example.clone());
            continue;
        }
        // Rows with no heading are steps of a case that has opened the shop. Most can share a browser.
        let rows = workbooks
            .entry(if LEAVE_TRACES.contains(&family.as_str()) { &signature.name } else { family })
            .or_default();
        rows.extend(
            [["test case", &signature.name], ["navigate", "/"]].map(|cells| cells.map(String::from).to_vec()),
        );
        rows.extend(example.clone());
    }
    for (name, rows) in workbooks {
        project.file(&format!("examples/{name}.csv"), abt_sheet::write::csv(&rows, ','));
    }
    (project, site)
}

fn assert_all_pass(ran: &Ran, count: usize) {
    let others: Vec<_> = ran.verdicts().into_iter().filter(|(_, status)| *status != Status::Passed).collect();
    let is_meant = |(_, status): &(&str, Status)| matches!(status, Status::Skipped | Status::KnownBug);
    assert!(others.len() <= 2 && others.iter().all(is_meant) && ran.cases.len() >= count, "{}", ran.text);
}

#[test]
fn each_word_has_a_group_and_an_example_that_uses_it_and_has_no_mistake() {
    let words = words();
    for Word { signature, example, family, .. } in &words {
        let name = &signature.name;
        assert!(
            example.iter().any(|cells| cells[0] == *name),
            "give `{name}` an example, as docs/action-words.md says"
        );
        assert!(GROUPS.contains(&family.as_str()), "give `{name}` one of the groups {GROUPS:?}");
    }
    let (project, _site) = shop(&words);
    // To be a mistake is what this word is for.
    project.abt(&["check", "examples"]).exits(2).says("still to do: Ask for a test card").says("1 mistake");
    std::fs::remove_file(project.path("examples/to do.csv")).unwrap();
    project.abt(&["check", "examples"]).exits(0).says("No mistakes: ");
}

#[test]
fn the_examples_pass() {
    let mut words = words();
    words.retain(|word| {
        ![&NEED_SETUP[..], &["to do", "check look"]].concat().contains(&word.signature.name.as_str())
    });
    let (project, _site) = shop(&words);
    project.sheet("fill.csv", DATABASE);
    project.run(&["fill.csv"]).exits(0);
    assert_all_pass(&project.run(&["examples", "--timeout", "20"]).exits(0), words.len());
}

#[test]
fn the_example_of_a_look_passes_once_it_is_approved() {
    let mut words = words();
    words.retain(|word| word.signature.name == "check look");
    let (project, _site) = shop(&words);
    project.run(&["examples"]).exits(1).says("abt approve");
    project.abt(&["approve", "out"]).exits(0);
    assert_all_pass(&project.run(&["examples"]).exits(0), 1);
}

#[test]
#[ignore = "needs npm and Java"]
fn the_examples_that_need_setup_pass() {
    let mut words = words();
    words.retain(|word| NEED_SETUP.contains(&word.signature.name.as_str()));
    let (project, _site) = shop(&words);
    project.abt(&["setup"]).exits(0);
    assert_all_pass(&project.run(&["examples"]).exits(0), NEED_SETUP.len());
}
