//! Changes by hand, and their history.

use crate::project::{Project, assert_rows, cells, draft, record};

#[test]
fn rows_keep_their_ids_through_changes_that_can_all_be_undone() {
    let mut draft = draft();
    let ids = record(&mut draft, "click | A\nenter | Code | *hunter-2\nclick | C");
    let before = draft.rows();
    draft.edit(ids[1], &cells("enter | Key | #PASSWORD")).unwrap();
    let note = draft.insert(Some(ids[0]), &cells("report | #1 + 1 | // two")).unwrap();
    assert!(draft.move_before(ids[0], None) && draft.remove(ids[2]) && !draft.remove(ids[2]));
    assert_rows(&draft, "report | #1 + 1 | // two\nenter | Key | #PASSWORD\nclick | A");
    let after = draft.rows();
    assert_eq!(after.iter().map(|row| row.id).collect::<Vec<_>>(), [note, ids[1], ids[0]]);
    Project::new().saved(&draft, "book.csv");

    draft.clear();
    assert!((0..5).all(|_| draft.undo()));
    assert_eq!(draft.rows(), before);
    assert!((0..4).all(|_| draft.redo()));
    assert_eq!(draft.rows(), after);
    record(&mut draft, "click | D");
    assert!(!draft.can_redo());
}

#[test]
fn a_row_with_a_mistake_is_refused() {
    let mut draft = draft();
    for (row, message) in [
        ("clik | Save", "did you mean `click`?"),
        (" | Save", "no action"),
        ("test case | Other", "is a heading"),
        ("enter | Name", "needs its `value`"),
        ("click | Save | now", "too many cells"),
        ("get text | Total", "needs a variable"),
        ("click | Save | >>x", "no result"),
        ("set | Gift | perhaps", "neither TRUE nor FALSE"),
        ("enter | Name | #(1", "never closed"),
    ] {
        let problem = draft.insert(None, &cells(row)).unwrap_err().to_string();
        assert!(problem.contains(message), "{row}: {problem}");
    }
    assert!(draft.is_empty() && !draft.can_undo());
}

#[test]
fn a_variable_that_the_tester_names_is_called_so_in_the_rows_that_use_it() {
    let mut draft = draft();
    let ids = record(&mut draft, "get text | Code | >>Code=X7Y\nenter | Search | X7Y");
    draft.edit(ids[0], &cells("get text | Code | >>my-code")).unwrap();
    assert_rows(&draft, "get text | Code | >>my-code\nenter | Search | #[my-code]");
}

#[test]
fn it_says_when_the_case_has_no_check() {
    let mut draft = draft();
    record(&mut draft, "click | Save\nget text | Total | >>Total=5");
    assert!(!draft.has_check() && draft.notes()[0].starts_with("This case has no check"));
    draft.insert(None, &cells("assert title | Saved")).unwrap();
    assert!(draft.has_check() && draft.notes().is_empty());
}
