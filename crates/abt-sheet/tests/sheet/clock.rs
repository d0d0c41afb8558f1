use crate::files::{Xlsx, formula, text, value};

#[test]
fn today_and_now_are_worked_out_in_the_cells_format() {
    let cells = [
        formula(1, "TODAY()", "45000"),
        formula(2, "today() + 30", ""),
        formula(2, "1+TODAY()", "45000"),
        formula(3, "NOW()-0.5", "45000"),
        formula(0, "TODAY()-4", "45000"),
    ];
    let book = Xlsx::column(&["id:14", "dd/mm/yyyy", "d mmm h:mm:ss"], &cells);
    assert_eq!(book.seen(), ["2031-03-04", "03/04/2031", "05/03/2031", "4 Mar 3:06:07", "2031-02-28"]);
}

#[test]
fn every_other_formula_that_rests_on_the_clock_is_stale() {
    let stale = [
        "YEAR(TODAY())",
        "A1+1",
        "$A$3*2",
        "SUM(Two!B:B)",
        "MAX(A1:A2)",
        "Deadline",
        "'it''s'!A1",
        "SUM(1:1)",
        r#"INDIRECT("$A$1")"#,
        r#"INDIRECT("Two!B"&ROW())"#,
        "OFFSET(C2,-1,-2)",
        "OFFSET(Two!A5,MAX(1,2),1)",
    ];
    let sound = [
        r#"LEN("TODAY()")"#,
        "B1+1",
        "Two!A1",
        "SUM(B1:C9)",
        "SNOW(1)",
        "Rate",
        "SUM(Two!A2:C9)",
        r#"INDIRECT("B1")"#,
        r#"INDIRECT("C"&ROW())"#,
        "SUM(OFFSET(B1,B2,0,3,2))",
    ];
    let mut cells = vec![formula(1, "TODAY()", "1")];
    cells.extend(stale.iter().chain(&sound).map(|text| formula(0, text, "7")));
    let mut book = Xlsx::column(&["id:14"], &cells);
    let row = |cells: String| format!("<sheetData><row>{cells}</row></sheetData>");
    book.sheets.push((r#"name="Two""#, row(text(0, "x") + &formula(0, "One!A1", "1"))));
    book.sheets.push((r#"name="it's""#, row(formula(1, "NOW()", "1"))));
    book.after_sheets = r#"<definedNames><definedName name="deadline">One!$A$3</definedName>
        <definedName name="Rate">0.2</definedName></definedNames>"#;
    let seen = book.seen();
    for (formula, seen) in stale.iter().zip(&seen[1..]) {
        assert!(
            seen.starts_with(&format!("! ={formula} depends on today")) && seen.contains("#TODAY()"),
            "{seen}"
        );
    }
    assert_eq!(seen[1 + stale.len()..][..sound.len()], ["7"; 10]);
}

#[test]
fn a_formula_that_was_filled_down_is_followed_too() {
    let cells = [
        r#"<c s="1"><f t="shared" si="0" ref="A1:A2">TODAY()+1</f><v>1</v></c>"#,
        r#"<c s="1"><f t="shared" si="0"/><v>1</v></c>"#,
    ];
    assert_eq!(Xlsx::column(&["id:14"], &cells).seen(), ["2031-03-05"; 2]);
}

#[test]
fn the_columns_of_an_excel_table_are_followed() {
    let row =
        |start: String, end: &str| format!("<row>{start}{}{}</row>", value(0, "2"), formula(0, end, "7"));
    let rows = [
        format!("<row>{}{}</row>", text(0, "First day"), text(0, "Nights")),
        row(formula(1, "TODAY()", "1"), "Stays[[#This Row],[First day]]+30"),
        row(value(1, "45000"), "Stays[[#This Row],[First day]]+30"),
        row(value(1, "45000"), "MAX(Stays[First day])"),
        row(value(1, "45000"), "SUM(Stays[Nights])"),
    ];
    let sheets = vec![(r#"name="One""#, format!("<sheetData>{}</sheetData>", rows.concat()))];
    let seen = Xlsx { formats: &["id:14"], sheets, ..Xlsx::default() }.seen();
    let are_stale: Vec<bool> = seen[2..].chunks(3).map(|row| row[2].contains("depends on today")).collect();
    assert_eq!(are_stale, [true, false, true, false]);
}
