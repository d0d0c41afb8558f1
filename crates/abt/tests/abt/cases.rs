//! What cases share in a real browser, and what they do not.

use abt_journal::Status::{Error, Failed, Passed, Skipped};

use crate::project::Project;
use crate::site::Site;

/// `/keep?x` adds x to a cookie and to local storage. Every page shows both.
fn memory() -> Site {
    Site::serve(|_| {
        let page = "<title>Memory</title><p id=kept></p><button onclick='alert(\"Really?\")'>Ask</button><script>
            if (location.search) { document.cookie = location.search.slice(1) + '=1'; localStorage.all = (localStorage.all ?? '') + location.search; }
            kept.textContent = `${document.cookie} ${localStorage.all}`</script>";
        Some(page.into())
    })
}

#[test]
fn a_fresh_state_holds_what_initial_left_and_nothing_else() {
    let (project, site) = (Project::new(), memory());
    let cases = |second: &str| {
        format!(
            "initial\nnavigate | /keep?initial
            test case | First\nnavigate | /keep?first\ncheck text | id=kept | initial=1; first=1 ?initial?first
            test case | Second\nnavigate | /\ncheck text | id=kept | {second}
            table | rows\n | key\n | a\n | b\nend table
            scenario | each\nnavigate | #\"/keep?\" & key\ncheck text | id=kept | #\"initial=1; \" & key & \"=1 ?initial?\" & key
            run action table | rows | each"
        )
    };
    project.sheet("chained.csv", &cases("initial=1; first=1 ?initial?first"));
    project
        .sheet("independent.csv", &format!("setting | cases | independent\n{}", cases("initial=1 ?initial")));
    project.sheet("other.csv", "test case | Alone\nnavigate | /\ncheck text | id=kept | undefined");
    let ran = project.run(&[".", "--base-url", &site.url, "--workers", "2"]).exits(0);
    assert_eq!(ran.cases.iter().filter(|case| case.status == Passed).count(), 9);
}

#[test]
fn each_trouble_gets_its_verdict_and_its_cell_and_the_next_case_runs() {
    let site = memory();
    let project = Project::with(
        "window | page\ncontrol | ghost | id=ghost\nbefore each\nnavigate | /
        test case | Check of nothing\ncheck text | page.ghost | boo\ncheck title | Memory
        test case | Click on nothing\nclick | ghost\ncheck title | never
        test case | Dialog\nclick | Ask
        test case | Answered\nclick | Ask\naccept dialog | Really?",
    );
    let ran = project.run(&["book.csv", "--base-url", &site.url, "--timeout", "1"]).exits(1).says("Really?");
    assert_eq!(
        ran.verdicts(),
        [("Check of nothing", Failed), ("Click on nothing", Error), ("Dialog", Error), ("Answered", Passed)]
    );
    assert_eq!(ran.cases[0].steps.last().unwrap().cells, ["check title", "Memory"]);
    for (case, cell) in ran.cases.iter().zip(["B6", "B9"]) {
        let problems: Vec<_> = case.problems().collect();
        assert_eq!(problems.len(), 1);
        assert_eq!(problems[0].place.to_string(), format!("book.csv:book!{cell}"));
        assert_eq!(
            problems[0].cause.as_deref(),
            Some("control `page.ghost` not found, mapped at book.csv:book!C2")
        );
    }
}

#[test]
fn an_every_page_action_runs_once_on_each_page_and_leaves_dialogs_alone() {
    let site = memory();
    let project = Project::with(
        "setting | every page | report | seen
        test case | One\nnavigate | /a\nnavigate | /a?again\nclick | Ask\naccept dialog\nnavigate | /b
        test case | Two\nnavigate | /b",
    );
    let ran = project.run(&["book.csv", "--base-url", &site.url]).exits(0);
    let seen = |case: &abt_journal::Case| case.steps.iter().filter(|step| step.notes == ["seen"]).count();
    assert_eq!(ran.cases.iter().map(seen).collect::<Vec<_>>(), [2, 0]);
}

#[test]
fn a_late_choice_of_the_application_is_followed() {
    let site = Site::serve(|_| {
        Some("<p id=at>start</p><button onclick='at.textContent=`…`; setTimeout(() => at.textContent=`lost`, 300)'>Spin</button>".into())
    });
    let project = Project::with(
        "reset\nnavigate | /\nsituation | start\ncheck text | id=at | start\nmove | spin | won; lost\nclick | Spin
        situation | won\ncheck text | id=at | won\nsituation | lost\ncheck text | id=at | lost\nplay game | start | all moves | tries=1",
    );
    // To wait out the timeout for `won` would run into the case's time limit.
    let ran = project
        .run(&["book.csv", "--base-url", &site.url, "--timeout", "600", "--case-time-limit", "60"])
        .exits(0);
    assert_eq!(ran.verdicts(), [("start: spin (lost)", Passed)]);
}

#[test]
fn hidden_sheets_are_skipped_merged_cells_count_and_sheets_share_definitions() {
    let project = Project::new();
    let mut book = umya_spreadsheet::new_file_empty_worksheet();
    let table = "table | t\n | n | unit\n | 1 | kg\n | 2\nend table\nscenario | s\nexpect kg | #unit\nrun action table | t | s";
    let hidden =
        "define action | expect kg | unit\ncheck equal | #unit | kg\ntest case | Unseen\ncheck equal | 1 | 2";
    for (name, rows) in [("Shown", table), ("Hidden", hidden)] {
        let sheet = book.new_sheet(name).unwrap();
        for (row, line) in (1_u32..).zip(rows.lines()) {
            for (column, text) in (1_u32..).zip(line.split('|')) {
                sheet.cell_mut((column, row)).set_value_string(text.trim());
            }
        }
        match name {
            "Shown" => drop(sheet.add_merge_cells("C3:C4")),
            _ => drop(sheet.set_state(umya_spreadsheet::SheetStateValues::Hidden)),
        }
    }
    umya_spreadsheet::writer::xlsx::write(&book, project.path("book.xlsx")).unwrap();
    let ran = project.run(&["book.xlsx"]).exits(0);
    assert_eq!(
        ran.verdicts(),
        [("s: t row 1 (n=1, unit=kg)", Passed), ("s: t row 2 (n=2, unit=kg)", Passed), ("Unseen", Skipped)]
    );
}

#[test]
fn without_a_browser_nothing_runs() {
    let project =
        Project::with("test case | One\nnavigate | about:blank\ntest case | Two\nnavigate | about:blank");
    project.run(&["book.csv", "--browser-path", "no/such/browser"]).exits(2).says("no/such/browser");
}
