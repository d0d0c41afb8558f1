//! A value that was read becomes a variable where it is used, and nowhere else.

use crate::project::{Project, assert_rows, draft, record};

#[track_caller]
fn assert_written(recorded: &str, written: &str) {
    let mut draft = draft();
    record(&mut draft, recorded);
    assert_rows(&draft, written);
    Project::new().saved(&draft, "book.csv");
}

#[test]
fn it_is_typed_expected_and_names_a_row_and_an_address() {
    assert_written(
        "enter | Before | 1042
         get text | Order no.: | >>Order no.:=A-1042
         enter | Search | A-1042
         click | Edit in row A-1042
         check title | Order A-1042 of Ann
         check title | Order A-10425
         navigate | /orders/A-1042/print",
        r#"enter | Before | 1042
         get text | Order no.: | >>order no
         enter | Search | #order no
         click | #"Edit in row " & order no
         check title | #"Order " & order no & " of Ann"
         check title | Order A-10425
         navigate | #"/orders/" & order no & "/print""#,
    );
}

#[test]
fn a_short_value_counts_only_where_it_is_typed_and_each_variable_has_its_own_name() {
    assert_written(
        "get text | Count | >>Count=3
         get text | Count in row Bob | >>Count in row Bob=on
         enter | Copies | 3
         set | Gift | on
         click | 3
         check text | Stars | 3
         check text | Count | 3",
        "get text | Count | >>count
         get text | Count in row Bob | >>count 2
         enter | Copies | #count
         set | Gift | on
         click | 3
         check text | Stars | 3
         check text | Count | #count",
    );
}

#[test]
fn no_check_is_made_that_could_not_fail() {
    assert_written(
        "enter | Name | Ann Lee
         get text | Total | >>Total=$25.00
         check text | Total | $25.00
         get text | Owner | >>Owner=Ann Lee
         click | Save
         check text | Owner | Ann Lee",
        "enter | Name | Ann Lee
         get text | Total | >>total
         check text | Total | $25.00
         get text | Owner | >>owner
         click | Save
         check text | Owner | Ann Lee",
    );
}

#[test]
fn a_code_is_taken_out_of_its_message_and_a_password_that_the_page_made_is_read() {
    assert_written(
        "get text | Message | >>Message=Step 2: your code is 4821.
         enter | Code | 4821
         get text | Password | >>Password=gen-9xK2
         enter | Current | *gen-9xK2",
        r#"get text | Message | >>message
         enter | Code | #REGEXEXTRACT(message, "\b\d{4,}\b")
         get text | Password | >>shown password
         enter | Current | #shown password"#,
    );
}

#[test]
fn the_value_comes_back_when_the_row_that_read_it_is_removed() {
    let mut draft = draft();
    let ids = record(&mut draft, "get text | Code | >>Code=X7Y\nenter | Search | X7Y");
    draft.remove(ids[0]);
    assert_rows(&draft, "enter | Search | X7Y");
}
