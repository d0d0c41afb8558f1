//! Recorded rows become the project's own words, and only where that means the same.

use abt_draft::Draft;

use crate::project::{Project, assert_lines, assert_rows, record, step};

const LIBRARY: &str = r#"window | login
    control | user | label=User
    control | password | label=Password
    window | list
    control | delete(customer) | Delete in row {customer}

    define action | sign in | user | password
    navigate | sign-in
    enter | login.user | #user
    enter | login.password | #password
    click | Sign in
    report | Signed in
    check title | Customers

    define action | add customer | name | city=Oslo | news=off
    set variable | button | Add…
    click | #button
    enter | Name | #name
    check exists | City
    enter | City: | #city
    set | Newsletter | #news
    click | Save

    define action | start with | user | password | name
    sign in | #user | #password
    add customer | #name | Rome

    define action | delete | name
    click | #"list.delete(" & name & ")"
    accept dialog

    define action | rename | first | last
    click | #"Edit in row " & first & " " & last
    enter | Code | #UPPER(last)
    enter | First | #first

    define action | city of | name
    click | #"Show in row " & name
    get text | City | >>city
    click | Close
    return | #city

    define action | push | button
    click | #button

    define action | maybe
    if | #TRUE
    click | Maybe
    end if

    define action | for ever
    click | Again
    for ever"#;
const SIGN_IN: &str =
    "navigate | /sign-in\nenter | User | tester\nenter | login.password | *open-sesame\nclick | Sign in";

fn recorded(rows: &str) -> (Project, Draft) {
    let project = Project::new();
    let mut draft = Draft::new(project.knowing(&[("lib/words.csv", LIBRARY)]));
    record(&mut draft, rows);
    (project, draft)
}

#[track_caller]
fn assert_folds(rows: &str, folded: &str) {
    let (project, draft) = recorded(rows);
    assert_rows(&draft, folded);
    project.saved(&draft, "cases/book.csv");
}

fn adding(name: &str, city: &str, news: &str) -> String {
    format!(
        "click | Add...\nenter | Name | {name}\nenter | City | {city}\nset | Newsletter | {news}\nclick | Save"
    )
}

#[test]
fn the_saved_workbook_uses_the_library_and_says_what_else_is_checked() {
    let (project, draft) = recorded(SIGN_IN);
    let sheet = "use | ../lib/words.csv\n\ntest case | Recorded case\nsign in | tester | #PASSWORD";
    assert_lines(draft.sheet(&project.path("cases")), sheet);
    project.saved(&draft, "cases/book.xlsx");
    assert!(draft.has_check());
    assert_eq!(draft.notes()[1], "`sign in` also checks what was not recorded: `check title | Customers`.");
}

#[test]
fn defaults_are_left_out() {
    assert_folds(&adding("Ann", "Oslo", "off"), "add customer | Ann");
    assert_folds(&adding("Ann", "Oslo", "on"), "add customer | Ann |  | on");
    assert_folds(&adding("#1", "Bern", "off"), r"add customer | \#1 | Bern");
}

#[test]
fn the_longest_match_wins_and_unfolds_one_level_at_a_time() {
    assert_folds(
        &format!("{SIGN_IN}\n{}", adding("Ann", "Bern", "off")),
        "sign in | tester | #PASSWORD\nadd customer | Ann | Bern",
    );
    let (_project, mut draft) =
        recorded(&format!("{SIGN_IN}\ncheck title | Customers\n{}", adding("Ann", "Rome", "off")));
    assert_rows(&draft, "start with | tester | #PASSWORD | Ann");
    assert!(draft.unfold(draft.rows()[0].id));
    record(&mut draft, "click | Help");
    assert_rows(
        &draft,
        &format!("sign in | tester | #PASSWORD\n{}\nclick | Help", adding("Ann", "Rome", "off")),
    );
    assert!(draft.undo() && draft.undo() && draft.undo());
    assert_eq!(draft.rows().last().unwrap().cells, ["set", "Newsletter", "off"]);
}

#[test]
fn arguments_are_found_inside_cells_and_results_are_handed_on() {
    assert_folds("click | list.delete(Blue Bakery)\naccept dialog | Sure?", "delete | Blue Bakery");
    assert_folds(
        "click | Edit in row Mary Ann Lee\nenter | Code | LEE\nenter | First | Mary Ann",
        "rename | Mary Ann | Lee",
    );
    assert_folds(
        "click | Show in row Bob\nget text | City | >>City=York\nclick | Close\nenter | Search | York",
        "city of | Bob | >>city\nenter | Search | #city",
    );
}

#[test]
fn rows_that_mean_anything_else_stay() {
    for rows in [
        adding("Ann", "Oslo", "off").replace("Save", "save"),
        adding("Ann", "Oslo", "off").replace("enter | City | Oslo\n", ""),
        adding("Ann", "Oslo", "off").replace("click | Save", "check title | New\nclick | Save"),
        "click | Edit in row Ann Lee\nenter | Code | KIM\nenter | First | Ann".into(),
        "click | Maybe\nclick | Again\nclick | Help".into(),
    ] {
        assert_folds(&rows, &rows);
    }
}

#[test]
fn an_action_that_the_next_row_shows_to_have_failed_is_unfolded() {
    let plain = SIGN_IN.replace("*open-sesame", "#PASSWORD");
    for next in ["check title | Please sign in", "enter | User | ann"] {
        assert_rows(&recorded(&format!("{SIGN_IN}\n{next}")).1, &format!("{plain}\n{next}"));
    }
    assert_folds(
        &format!("{SIGN_IN}\ncheck text | Count | 3"),
        "sign in | tester | #PASSWORD\ncheck text | Count | 3",
    );
}

#[test]
fn of_two_that_fit_the_one_that_assumes_less_wins() {
    let (project, library) = (
        Project::new(),
        "define action | save\ntry to save\ncheck title | Saved\ndefine action | try to save\nclick | Save",
    );
    let mut draft = Draft::new(project.knowing(&[("words.csv", library)]));
    record(&mut draft, "click | Save");
    assert_rows(&draft, "try to save");
    record(&mut draft, "check title | Saved");
    assert_rows(&draft, "save");
}

#[test]
fn what_the_page_shows_decides_between_them() {
    let library =
        "define action | save\nclick | Save\ncheck title | Saved\ndefine action | try to save\nclick | Save";
    let mut draft = Draft::new(Project::new().knowing(&[("words.csv", library)]));
    record(&mut draft, "click | Save");
    let [assumption] = &draft.assumptions()[..] else { panic!("one action has checks") };
    assert_eq!(assumption.checks[0].0, step("check title | Saved"));
    assert!(draft.settle(assumption, false) && !draft.settle(assumption, false));
    assert_rows(&draft, "try to save");
    assert!(draft.assumptions().len() == 1 && draft.settle(assumption, true));
    assert_rows(&draft, "save");
    assert!(draft.assumptions().is_empty() && draft.notes().is_empty());
}

#[test]
fn a_recorded_row_can_be_replaced_and_taken_back_inside_its_fold() {
    let (_project, mut draft) = recorded("click | Help");
    let ids = record(&mut draft, &adding("Ann", "Oslo", "off"));
    let fold = draft.rows()[1].id;
    assert!(draft.replace(ids[1], step("enter | Name | Anna")));
    assert_rows(&draft, "click | Help\nadd customer | Anna");
    assert_eq!(draft.rows()[1].id, fold);
    assert!(draft.retract(ids[2]));
    assert_eq!(draft.rows().len(), 5);

    draft.clear();
    let ids = record(
        &mut draft,
        &adding("Ann", "Oslo", "off").replace("click | Save", "click | More\nclick | Save"),
    );
    assert!(draft.retract(ids[4]));
    assert_rows(&draft, "add customer | Ann");
}

#[test]
fn only_what_one_workbook_can_use_together_and_run_is_folded() {
    let project = Project::new();
    let known = project.knowing(&[
        ("a.csv", "define action | save\nclick | Save\ndefine action | open\nclick | Open A"),
        ("b.csv", "define action | close\nclick | Close\ndefine action | open\nclick | Open B"),
        ("c.csv", "define action | unlock\nenter | Code | #root key\ndefine action | greet\nclick | Hello\ncheck title | #unknown"),
    ]);
    let rows = "click | Save\nclick | Close\nenter | Code | *k3y-1\nclick | Hello";
    let mut draft = Draft::new(known.clone().with_secrets([("root key", "k3y-1")]));
    record(&mut draft, rows);
    assert_rows(&draft, "save\nclick | Close\nunlock\nclick | Hello");
    project.saved(&draft, "book.csv");

    let mut draft = Draft::new(known.for_workbook(&project.path("b.csv")));
    record(&mut draft, rows);
    assert_eq!(
        draft.copy_all().text,
        "test case\tRecorded case\nclick\tSave\nclose\nenter\tCode\t#PASSWORD\nclick\tHello\n"
    );
}
