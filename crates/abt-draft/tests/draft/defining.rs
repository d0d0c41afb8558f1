//! Chosen rows as a defined action, and as a scenario.

use crate::project::{Project, assert_lines, assert_rows, draft, record};

const SIGN_UP: &str = "navigate | /join
    enter | Name: | Ann Lee
    enter | Password | *hunter-2
    enter | Again | *hunter-2
    enter | Adults | 1
    enter | Children | 1
    set | Newsletter | on
    click | Join
    check title | Welcome, Ann Lee
    check text | Price | $20";

#[test]
fn typed_values_become_parameters_and_later_rows_fold_into_the_action() {
    let mut draft = draft();
    let ids = record(&mut draft, SIGN_UP);
    draft.define_action(&ids[..9], " Sign  up").unwrap();
    let again = SIGN_UP.replace("Ann Lee", "Bob").replace("hunter-2", "other-3");
    record(&mut draft, &again);
    assert_lines(
        draft.sheet("".as_ref()),
        r#"test case | Recorded case
        Sign up | Ann Lee | #PASSWORD | 1 | 1 | on
        check text | Price | $20
        Sign up | Bob | #PASSWORD2 | 1 | 1 | on
        check text | Price | $20

        define action | Sign up | name | password | adults | children | newsletter
        navigate | /join
        enter | Name: | #name
        enter | Password | #password
        enter | Again | #password
        enter | Adults | #adults
        enter | Children | #children
        set | Newsletter | #newsletter
        click | Join
        check title | #"Welcome, " & name"#,
    );
    Project::new().saved(&draft, "book.xlsx");
}

#[test]
fn variables_go_in_as_parameters_and_come_out_as_the_result() {
    let mut draft = draft();
    let ids = record(
        &mut draft,
        "get text | Order | >>Order=A-17
         click | Pay in row A-17
         get text | Receipt | >>Receipt=R-99
         get text | Date | >>Date=Monday
         enter | Search | R-99
         enter | Day | Monday",
    );
    assert!(draft.define_action(&ids[1..4], "pay").unwrap_err().message.contains("only one value"));
    let call = draft.define_action(&ids[1..3], "pay").unwrap();
    draft.define_action(&[ids[0], call], "pay the first").unwrap();
    assert_lines(
        draft.sheet("".as_ref()),
        r#"test case | Recorded case
        pay the first | >>receipt
        get text | Date | >>date
        enter | Search | #receipt
        enter | Day | #date

        define action | pay | order
        click | #"Pay in row " & order
        get text | Receipt | >>receipt
        return | #receipt

        define action | pay the first
        get text | Order | >>order
        pay | #order | >>receipt
        return | #receipt"#,
    );
    Project::new().saved(&draft, "book.csv");
}

#[test]
fn a_parameter_does_not_hide_a_password_that_the_action_reads() {
    let mut draft = draft();
    let ids =
        record(&mut draft, "enter | Old | *first-1\nenter | Password | *second-2\ncheck title | Was first-1");
    draft.define_action(&ids[1..], "change").unwrap();
    assert_lines(
        draft.definitions(),
        "define action | change | password 2\nenter | Password | #password 2\ncheck title | #\"Was \" & PASSWORD",
    );
}

#[test]
fn a_wrong_choice_or_name_changes_nothing() {
    let mut draft = draft();
    let ids = record(&mut draft, SIGN_UP);
    let revision = draft.revision();
    for (chosen, name, message) in [
        (&[ids[0], ids[2]][..], "join", "do not follow"),
        (&[], "join", "no row"),
        (&ids[..2], "Click", "already a word"),
        (&ids[..2], "test case", "already a word"),
        (&ids[..2], "// ", "missing"),
        (&ids[..2], "use hunter-2", "holds a password"),
    ] {
        assert!(draft.define_action(chosen, name).unwrap_err().message.contains(message), "{name}");
    }
    assert!(draft.make_scenario(&ids[..1], "join").unwrap_err().message.contains("no value"));
    assert_eq!(draft.revision(), revision);
}

#[test]
fn a_scenario_takes_the_place_of_the_case_and_grows_with_it() {
    let mut draft = draft();
    let ids = record(&mut draft, SIGN_UP);
    draft.make_scenario(&[&ids[1..5], &ids[8..]].concat(), "join").unwrap();
    record(&mut draft, "click | Leave in row Ann Lee");
    assert_lines(
        draft.sheet("".as_ref()),
        r#"table | join
        | name | password | adults | expected price
        | Ann Lee | #PASSWORD | 1 | $20
        end table

        scenario | join
        navigate | /join
        enter | Name: | #name
        enter | Password | #password
        enter | Again | #password
        enter | Adults | #adults
        enter | Children | 1
        set | Newsletter | on
        click | Join
        check title | #"Welcome, " & name
        check text | Price | #expected price
        click | #"Leave in row " & name

        run action table | join | join"#,
    );
    Project::new().saved(&draft, "book.ods");
    assert!(draft.undo() && draft.undo());
    assert!(draft.definitions().is_empty());
    assert_rows(&draft, &SIGN_UP.replace("*hunter-2", "#PASSWORD"));
}
