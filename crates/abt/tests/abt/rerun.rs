//! `--failed` after the workbooks have changed.

use std::fs;

use abt_journal::Status::{Failed, Passed};

use crate::project::{Project, Ran};

const FIXED_AND_BAD: &str = "setting | cases | independent
test case | Fixed
check equal | #fixed | yes
test case | Bad
check equal | 1 | 2
test case | Good
report | x";

fn first_run(project: &Project) {
    project.abt(&["run", ".", "--var", "fixed=no", "--out", "first"]).exits(1);
}

fn again(project: &Project, arguments: &[&str]) -> Ran {
    project.run(&[arguments, &["--var", "fixed=yes", "--failed", "first"]].concat())
}

fn after_edit(before: &str, after: &str) -> Ran {
    let project = Project::with(before);
    first_run(&project);
    project.sheet("book.csv", after);
    again(&project, &["."])
}

fn table(column: &str, values: &[&str]) -> String {
    format!("table | data\n| {column}\n| {}\nend table\n", values.join("\n| "))
}

fn table_run(column: &str, values: &[&str]) -> String {
    let scenario = format!("scenario | try\ncheck equal | #LEN({column}) | 4\nrun action table | data | try");
    table(column, values) + scenario.as_str()
}

#[test]
fn a_row_of_a_table_is_followed_as_it_moves() {
    let ran =
        after_edit(&table_run("word", &["good", "wrong"]), &table_run("word", &["fine", "good", "wrong"]));
    assert_eq!(ran.exits(1).verdicts(), [("try: data row 3 (word=wrong)", Failed)]);
}

#[test]
fn a_row_of_a_cluster_s_data_is_followed_as_it_moves() {
    let book = |values| {
        table("word", values) + "setting | data | data\ntest case | Short\ncheck equal | #LEN(word) | 4"
    };
    let ran = after_edit(&book(&["good", "wrong"]), &book(&["fine", "good", "wrong"]));
    assert_eq!(ran.exits(1).verdicts(), [("Short", Failed)]);
    after_edit(&book(&["wrong", "good"]), &book(&["good"])).exits(2).says("cannot find 1 case");
}

#[test]
fn rows_that_look_alike_run_together_and_are_counted() {
    let book = |values| table_run("password", values);
    let ran = after_edit(&book(&["K7-a", "K7-bad"]), &book(&["K7-c", "K7-a", "K7-bad"])).exits(1);
    assert_eq!(ran.cases.iter().map(|case| case.status).collect::<Vec<_>>(), [Passed, Passed, Failed]);
    after_edit(&book(&["K7-bad", "K7-a"]), &book(&["K7-a"])).exits(2).says("cannot find 1 case");
}

#[test]
fn a_case_whose_name_has_passed_to_another_still_runs() {
    let swapped = FIXED_AND_BAD.replace("Bad", "?").replace("Good", "Bad").replace('?', "Good");
    let ran = after_edit(FIXED_AND_BAD, &swapped).exits(1);
    assert_eq!(ran.verdicts(), [("Fixed", Passed), ("Good", Failed), ("Bad", Passed)]);
}

#[test]
fn a_case_that_is_renamed_or_deleted_stops_the_run() {
    for after in [
        FIXED_AND_BAD.replace("Bad", "Worse"),
        FIXED_AND_BAD.replace("test case | Bad\ncheck equal | 1 | 2\n", ""),
        format!("cluster | Another\n{FIXED_AND_BAD}"),
    ] {
        after_edit(FIXED_AND_BAD, &after)
            .exits(2)
            .says("--failed cannot find")
            .says("`Bad` (book.csv:book!A4)");
    }
    let game = |start| {
        format!(
            "{FIXED_AND_BAD}\nsituation | {start}\ncheck equal | 1 | 2\nmove | stay | {start}\nplay game | {start}"
        )
    };
    after_edit(&game("hall"), &game("lobby")).exits(2).says("`hall: stay`");
}

#[test]
fn a_workbook_is_followed_to_another_folder_but_not_taken_for_its_namesake() {
    let project = Project::new();
    project.sheet("a/book.csv", FIXED_AND_BAD);
    project.sheet("b/book.csv", &FIXED_AND_BAD.replace("1 | 2", "1 | 1"));
    first_run(&project);
    fs::rename(project.path("a"), project.path("c")).unwrap();
    assert_eq!(
        again(&project, &["."]).exits(1).verdicts(),
        [("Fixed", Passed), ("Fixed", Passed), ("Bad", Failed)]
    );
    fs::remove_dir_all(project.path("c")).unwrap();
    again(&project, &["."]).exits(2).says("`Bad` (a/book.csv:book!A4)");
}

#[test]
fn what_the_command_leaves_out_is_named() {
    let project = Project::with(FIXED_AND_BAD);
    project.sheet("other.csv", "test case | Elsewhere\ncheck equal | 1 | 2");
    first_run(&project);
    let ran = again(&project, &["book.csv", "--case", "Fixed"]).exits(0);
    assert_eq!(
        ran.says("leave out 2 cases").says("`Bad`").says("`Elsewhere`").verdicts(),
        [("Fixed", Passed)]
    );
}
