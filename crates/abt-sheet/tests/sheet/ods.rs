use abt_sheet::{CellKind, DateLook, Merge};

use crate::files::{cells, lines, moment, number, ods, seen};

pub const SAMPLE: &str = r#"<table:table table:name="One">
    <table:table-row table:number-rows-repeated="2"><table:table-cell table:number-columns-repeated="16384"/></table:table-row>
    <table:table-row-group><table:table-row table:visibility="filter">
      <table:table-cell table:number-columns-spanned="2" table:number-rows-spanned="3">
        <office:annotation><text:p>a note</text:p></office:annotation>
        <text:p>a<text:s text:c="2"/><text:span>&lt;b&#62;</text:span></text:p><text:p>c</text:p>
      </table:table-cell>
      <table:covered-table-cell><text:p>covered</text:p></table:covered-table-cell>
      <table:table-cell table:number-columns-repeated="2" office:value="5"/>
    </table:table-row></table:table-row-group>
    <table:table-row table:number-rows-repeated="1048573"><table:table-cell/></table:table-row></table:table>"#;

fn row(cells: &str) -> String {
    format!(
        r#"<table:table table:name="One"><table:table-column table:default-cell-style-name="day"/>
        <table:table-row>{cells}</table:table-row></table:table>"#
    )
}

fn cell(attributes: &str, text: &str) -> String {
    format!("<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>")
}

#[test]
fn repeats_merges_and_comments() {
    let styles =
        r#"<style:style style:name="off"><style:table-properties table:display="false"/></style:style>"#;
    let book =
        ods(styles, &format!(r#"{SAMPLE}<table:table table:name="Old" table:style-name="off"/>"#)).unwrap();
    assert_eq!(lines(&book.sheets[0]), ["3: 1=a  <b>\nc 3=5 4=5"]);
    assert_eq!(book.sheets[0].merges, [Merge { first_row: 3, last_row: 5, first_column: 1, last_column: 2 }]);
    assert_eq!([book.sheets[0].hidden, book.sheets[1].hidden], [false, true]);
}

#[test]
fn a_value_counts_as_shown_in_any_language() {
    let row = row(&[
        cell(r#"office:value="1234.4""#, "1.234 €"),
        cell(r#"office:value="-1.2344""#, "-1,234"),
        cell(r#"office:value="0.0754""#, "7,5 %"),
        cell(r#"office:date-value="2024-02-01""#, "1. Februar 2024"),
    ]
    .concat());
    let book = ods("", &row).unwrap();
    let kinds: Vec<_> = cells(&book.sheets[0]).into_iter().map(|cell| cell.kind.clone()).collect();
    let date = CellKind::Date(moment("2024-02-01T00:00:00"), DateLook::Own);
    assert_eq!(kinds, [number("1234"), number("-1.234"), number("0.075"), date]);
}

#[test]
fn cells_are_judged_as_in_xlsx() {
    let styles = r#"<number:date-style style:name="N1"><number:day number:style="long"/><number:text>.</number:text>
        <number:month number:style="long"/><number:text>.</number:text><number:year number:style="long"/></number:date-style>
        <style:style style:name="base" style:data-style-name="N1"/><style:style style:name="day" style:parent-style-name="base"/>"#;
    let row = row(&[
        cell(r#"table:formula="of:=TODAY()+1" office:date-value="2020-01-01""#, "01.01.2020"),
        cell(r#"table:formula="of:=SUM([$One.$A$1:.A9])" office:value="1""#, "1"),
        cell(r#"table:formula="of:=1/0" calcext:value-type="error""#, "#DIV/0!"),
        r#"<table:table-cell table:formula="of:=1+2"/>"#.into(),
        cell(r#"office:value="4111111111111111""#, "4.11111111111111E+15"),
        cell(r#"office:value="1.23456789012346E+019""#, "12345678901234600000"),
        cell(r#"office:string-value="click""#, ""),
        cell(r#"office:value="7""#, ""),
        cell(r#"office:value="0""#, ""),
        cell(r#"table:formula="of:=T(1)" office:string-value="""#, ""),
    ]
    .concat());
    let seen: Vec<_> = cells(&ods(styles, &row).unwrap().sheets[0]).into_iter().map(seen).collect();
    let expected = [
        "05.03.2031",
        "=SUM(One!$A$1:A9) depends on today",
        "the error #DIV/0!",
        "no saved result",
        "as text",
        "as text",
        "its format hides",
        "its format hides",
    ];
    assert_eq!(seen.len(), expected.len());
    for (seen, expected) in seen.iter().zip(expected) {
        assert!(seen.contains(expected), "{seen}");
    }
}
