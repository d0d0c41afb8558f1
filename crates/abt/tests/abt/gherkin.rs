//! Features run through the built program.

use abt_journal::Status::{Failed, Passed};

use crate::project::{Demo, Project};

#[test]
fn a_first_feature_runs_with_no_workbook() {
    let (project, demo) = (Project::new(), Demo::with_faults(&[]));
    project.file(
        "features/sign-in.feature",
        r#"Feature: Signing in
  Background:
    Given I open "/sign-in"
  Scenario Outline: a wrong password for <user>
    When I enter "<user>" in "User"
    And I enter "nonsense" in "Password"
    And I click "Sign in"
    Then I see "<text>"
    Examples:
      | user | text      |
      | ann  | Sign in   |
      | bob  | Fireworks |
"#,
    );
    let ran = project.run(&["features", "--base-url", &demo.url, "--timeout", "3"]).exits(1);
    let bad = "a wrong password for bob (text=Fireworks)";
    assert_eq!(ran.verdicts(), [("a wrong password for ann (text=Sign in)", Passed), (bad, Failed)]);
    assert_eq!(ran.case(bad).problems().next().unwrap().place.to_string(), "features/sign-in.feature:8");
    assert!(project.read("out/report.html").contains("Given"));
}

#[test]
fn steps_find_phrases_beside_the_feature_and_in_what_it_uses() {
    let project = Project::new();
    project.sheet(
        "features/words.csv",
        "define action | add up | total | lines
         phrase | these add up to {total}
         set variable | sum | 0
         for each | #lines
         set variable | sum | #sum + price
         end for
         check equal | #sum | #total",
    );
    project.sheet(
        "common/notes.csv",
        "define action | measure | length | note
         phrase | this note has {length} characters
         check equal | #LEN(note) | #length",
    );
    project.file(
        "features/sums.feature",
        r#"# use: ../common/notes.csv
Feature: Sums
  @money
  Scenario Outline: sum
    * these add up to <total>
      | price |
      | 2     |
      | <b>   |
    But this note has 5 characters
      """
      #a
       b
      """
    Examples:
      | b | total |
      | 3 | 5     |
      | 4 | 5     |
  Scenario: untagged
    * these add up to 1
      | price |
      | 1     |
"#,
    );
    let ran = project.run(&["features", "--tags", "money"]).exits(1);
    assert_eq!(ran.verdicts(), [("sum (b=3, total=5)", Passed), ("sum (b=4, total=5)", Failed)]);
}

#[test]
fn every_fault_and_unknown_step_is_named_with_its_line() {
    let project = Project::new();
    project.file("a.feature", "oops\nFeature: a\nScenario: b\nGiven x\n| a |\n| b | c |\n");
    project.file("b.feature", "Feature: a\nScenario: b\nGiven I juggle\n");
    project
        .abt(&["check", "."])
        .exits(2)
        .says("a.feature:1: mistake: `oops` cannot stand here")
        .says("a.feature:6: mistake: the number of cells is 2 here, and 1 in the table's first row")
        .says("b.feature:3: mistake: no action has a phrase for `I juggle`");
}

#[test]
fn an_imported_feature_still_finds_its_words_and_no_workbook_is_overwritten() {
    let project = Project::new();
    project.sheet("features/words.csv", "define action | same | a\nphrase | it is {a}\ncheck equal | #a | 1");
    project
        .file("features/a.feature", "Feature: f\nScenario: one\nThen it is 1\nScenario: two\nThen it is 2\n");
    let import = ["import", "features/a.feature", "--out", "new/books/a.xlsx"];
    project.abt(&import).exits(0);
    project.abt(&import).exits(2).says("already exists").says("--overwrite");
    project.abt(&[&import[..], &["--overwrite"]].concat()).exits(0);
    assert_eq!(project.run(&["new"]).verdicts(), [("one", Passed), ("two", Failed)]);
}
