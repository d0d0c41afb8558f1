//! The example models catch every fault that the demo can switch on.

use std::collections::BTreeSet;

use abt_journal::{Case, CaseKind};

use crate::project::{Demo, Project, repository};
use crate::replays::replay_of;

/// Each fault, the cell of the first problem in each case that it fails, and how many cases those are.
/// The shop draws lots, so its rounds vary.
const CAUGHT: &[(&str, &str, Option<usize>)] = &[
    ("any-password", "Signing in!B13", Some(1)),
    ("edit-keeps-city", "Customers!C33", Some(1)),
    ("cancel-deletes", "Customers!B44", Some(1)),
    ("one-accident", "Insurance!B28", Some(1)),
    ("three-accidents", "Insurance!B31", Some(1)),
    ("wrong-premium", "Insurance!C28", Some(1)),
    ("gender-matters", "Insurance!C28", Some(1)),
    ("self-approval", "Orders!B14", Some(1)),
    ("stored-quantity", "Orders!D40", Some(1)),
    ("wrong-mail-link", "Orders!B22", Some(1)),
    ("lost-approval", "Orders!D41", Some(1)),
    ("total-without-tax", "Orders!D30", Some(1)),
    ("rounded-weight", "Postage!C38", Some(1)),
    ("weight-limit", "Postage!C38", Some(1)),
    ("long-surcharge", "Postage!C38", Some(1)),
    ("missing-hint", "Quiz!C35", Some(3)),
    ("third-chance", "Quiz!C54", Some(1)),
    ("no-prize-after-hint", "Quiz!C51", Some(1)),
    ("shipping-for-three", "Bookshop!C43", None),
    ("back-empties-basket", "Bookshop!C23", None),
    ("last-book-stays", "Bookshop!C17", None),
    ("stale-count", "Bookshop!C14", None),
];

#[test]
fn each_fault_is_caught_where_it_should_be() {
    let mut caught = Vec::new();
    for fault in abt_demo::FAULTS.iter().filter(|fault| fault.example != "audits") {
        let (project, book) = (Project::new(), format!("{}.xlsx", fault.example));
        let demo = Demo::with_faults(&[fault.name]);
        project.file("abt.toml", &demo.settings);
        let book = repository().join("clusters").join(book);
        let ran = project
            .run(&[book.to_str().unwrap(), "--base-url", &demo.url, "--timeout", "1", "--workers", "2"])
            .exits(1);
        for case in ran.cases.iter().filter(|case| case.status.is_bad() && !case.steps.is_empty()) {
            replay_shows_the_problem(&project, case);
        }
        let bad: Vec<_> = ran.cases.iter().filter_map(|case| case.problems().next()).collect();
        let cell = |problem: &&abt_journal::Problem| {
            problem.place.to_string().rsplit_once(':').unwrap().1.to_owned()
        };
        let cells: Vec<String> = bad.iter().map(cell).collect::<BTreeSet<_>>().into_iter().collect();
        caught.push((fault.name, cells.join(" "), (fault.example != "shop").then_some(bad.len())));
    }
    assert_eq!(
        caught,
        CAUGHT.iter().map(|&(name, cells, cases)| (name, cells.to_owned(), cases)).collect::<Vec<_>>()
    );
}

/// The row that went wrong has a page, and that page holds what the row found.
fn replay_shows_the_problem(project: &Project, case: &Case) {
    if matches!(case.kind, CaseKind::UnmadeMove { .. }) {
        return;
    }
    let replay = replay_of(project, case);
    let row = replay["rows"].as_array().unwrap().iter().find(|row| !row["problem"].is_null()).unwrap();
    let moments = &replay["moments"].as_array().unwrap()[..=row["after"].as_u64().unwrap() as usize];
    let document = &moments[moments.len() - 1]["document"];
    let copies = moments.iter().flat_map(|moment| moment["copies"].as_array().unwrap());
    let page: String = copies.filter(|copy| copy["document"] == *document).map(ToString::to_string).collect();
    assert!(page.contains("#document"), "{}", case.name);
    if row["cells"][0] == "check database" {
        assert_eq!(row["waits"].as_array().unwrap().last().unwrap()["why"], "the timeout was over");
    }
    if matches!(row["cells"][0].as_str(), Some("check text" | "check cell")) {
        assert!(page.contains(row["problem"]["actual"].as_str().unwrap_or_default()), "{}: {row}", case.name);
    }
}
