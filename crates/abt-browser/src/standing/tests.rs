use super::*;
use crate::page::judge::spellings;

fn text(text: &str) -> Reading {
    Reading::Text { spellings: Vec::from_iter(Some(text.to_owned()).filter(|text| !text.is_empty())) }
}

fn subject(text: &str) -> Subject {
    Subject { text: text.into(), changed: true, ..Subject::default() }
}

fn row(read: Read, control: Option<&str>, named: &str, negative: bool) -> Row {
    let wanted = named.to_owned();
    let judge = move |reading: &Reading| match spellings(reading).iter().any(|text| text.contains(&wanted))
        != negative
    {
        true => Ok(()),
        false => Err(Error::action("untrue")),
    };
    let subject = subject(if negative { "" } else { named });
    Row {
        is_ahead: false,
        control: control.map(Into::into),
        subject,
        text: Some(named.into()),
        negative,
        check: Some((read, Arc::new(judge))),
    }
}

fn phrase(named: &str, negative: bool) -> Row {
    row(Read::Phrase { text: named.into() }, None, named, negative)
}

fn total(named: &str) -> Row {
    row(Read::Text, Some("total"), named, false)
}

fn standing(row: Row) -> StandingChecks {
    let mut checks = StandingChecks::default();
    checks.note_page("page");
    let watch = Watch { id: 1, negative: row.negative, search: None, read: row.check.clone().unwrap().0 };
    let (held, document) = (text(&row.subject.text), (!row.negative).then(|| "page".into()));
    checks.add(Standing { watch, row, held, document, only_answers: false, is_interim: false });
    checks
}

fn change(to: &str, by_action: bool) -> Change {
    Change {
        check: 1,
        reading: text(to),
        subject: subject(to),
        by_action,
        by_answer: false,
        was_shown: false,
    }
}

fn fails_after(row: Row, changes: &[Change], later: &[Row]) -> bool {
    let mut checks = standing(row);
    changes.iter().for_each(|change| checks.note_change("page", change));
    later.iter().for_each(|row| checks.note_row(row));
    !checks.take_failed().is_empty()
}

#[test]
fn only_the_actions_own_work_fails_a_check() {
    assert!(fails_after(total("3"), &[change("2", true)], &[]));
    assert!(!fails_after(total("3"), &[change("4", false), change("5", true)], &[]));
}

#[test]
fn the_outcome_counts_and_not_the_way_to_it() {
    assert!(!fails_after(total("3"), &[change("...", true), change("3", true)], &[]));
    assert!(fails_after(total("3"), &[change("2", true), change("3", false)], &[]));
}

#[test]
fn what_has_been_shown_counts_though_it_has_gone() {
    let went = |was_shown| [change("Error", true), Change { was_shown, ..change("", true) }];
    assert!(fails_after(phrase("Error", true), &went(true), &[]));
    assert!(!fails_after(phrase("Error", true), &went(false), &[]));
}

#[test]
fn a_later_row_releases_only_the_change_that_it_expects() {
    let done = [change("Done: 3 files", true)];
    assert!(!fails_after(phrase("Done", true), &done, &[phrase("3 files", false)]));
    assert!(fails_after(
        phrase("Done", true),
        &done,
        &[phrase("Orders", false), phrase("Error", true), Row::default()]
    ));
    assert!(!fails_after(total("3 items"), &[change("2 items", true)], &[total("2")]));
    assert!(fails_after(total("3 items"), &[change("2 items", true)], &[total("items")]));
}

#[test]
fn leaving_releases_a_check_but_forgives_nothing() {
    for is_breached in [false, true] {
        let mut checks = standing(phrase("Error", true));
        checks.note_change("page", &change(if is_breached { "Error" } else { "" }, true));
        checks.release_all();
        checks.note_change("next", &change("Error", true));
        assert_eq!((checks.ids().len(), checks.take_failed().len()), (0, usize::from(is_breached)));
    }
}

#[test]
fn a_negative_check_goes_on_to_the_page_that_its_action_brings() {
    let mut checks = standing(phrase("Error", true));
    checks.note_page("next");
    assert_eq!(checks.inherited().len(), 1);
    checks.note_row(&Row::default());
    checks.note_page("third");
    assert!(checks.ids().is_empty());
}
