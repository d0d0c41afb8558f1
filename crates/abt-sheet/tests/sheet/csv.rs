use abt_sheet::CellKind;

use crate::files::{cells, lines, number, read, seen};

fn rows(bytes: impl AsRef<[u8]>) -> Vec<String> {
    lines(&read("orders.csv", bytes).unwrap().sheets[0])
}

#[test]
fn every_way_to_save_gives_the_same_rows() {
    let expected =
        ["1: 1=Orders, version 2", "3: 1=test case 2=a, b; c", "4: 2=x 3=two\nlines", "5: 1=click 2=OK"];
    let clean = "\"Orders, version 2\"\n\ntest case|\"a, b; c\"\n|x|\"two\nlines\"\nclick|OK\n";
    for separator in [",", ";", "\t"] {
        for line_end in ["\n", "\r\n", "\r"] {
            let text = clean.replace('|', separator).replace('\n', line_end);
            let padded = clean.replace('|', &format!(" {separator} ")).replace('\n', line_end);
            let marked = format!("\u{feff}{text}");
            assert_eq!(rows(&text), expected);
            assert_eq!(rows(text.trim_end()), expected);
            assert_eq!(rows(&padded), expected);
            assert_eq!(rows(&marked), expected);
            assert_eq!(rows(format!("sep={separator}{line_end}{text}")), expected);
            assert_eq!(rows(marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), expected);
            assert_eq!(rows(marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), expected);
        }
    }
}

#[test]
fn separators_inside_values_do_not_mislead() {
    assert_eq!(rows("Orders, v2\nenter;a;1,5, 2,5, 3,5\nclick;OK")[1], "2: 1=enter 2=a 3=1,5, 2,5, 3,5");
    assert_eq!(rows("1,1;test case;a\n1,2;click;OK\n2;click;")[1], "2: 1=1,2 2=click 3=OK");
    assert_eq!(rows("click,Type=A;Name=b;\\;Type=C")[0], "1: 1=click 2=Type=A;Name=b;\\;Type=C");
    assert_eq!(rows("test case,a\n\tclick,OK\n\tclick,OK")[1], "2: 1=click 2=OK");
    assert_eq!(rows("\ta\tb, c\n\td\te")[0], "1: 2=a 3=b, c");
    assert_eq!(lines(&read("a.TSV", "a, b\tc").unwrap().sheets[0]), ["1: 1=a, b 2=c"]);
}

#[test]
fn quotes_that_do_not_wrap_the_cell_are_text() {
    assert_eq!(
        rows(r#"a,#"Dear " & name,5" disk,"Hi" there,"say ""hi""""#),
        [r#"1: 1=a 2=#"Dear " & name 3=5" disk 4="Hi" there 5=say "hi""#]
    );
}

#[test]
fn a_quote_that_would_swallow_rows_is_refused() {
    for text in ["a,b\n\nenter,\"Bob\nclick,OK\n", "a,b\n\nenter,\"Bob\ncheck,\"x\"\n"] {
        assert!(read("a.csv", text).unwrap_err().message.contains("row 3 starts with a quotation mark"));
    }
}

#[test]
fn text_that_is_not_unicode_is_refused() {
    for bytes in [&b"a\r\ncaf\xe9"[..], b"a\n\0b\0"] {
        let problem = read("a.csv", bytes).unwrap_err();
        assert!(problem.message.starts_with("line 2 is not Unicode") && problem.hint.contains("CSV UTF-8"));
    }
}

#[test]
fn the_decimal_mark_comes_from_the_file_or_is_left_open() {
    let first = |text: &str| cells(&read("a.csv", text).unwrap().sheets[0])[0].kind.clone();
    assert_eq!(first("\"1,234\",x"), number("1234"));
    assert_eq!(first("1.234,x"), number("1.234"));
    assert_eq!(first("1,234;x;2,5\na;b\nc;d"), number("1.234"));
    assert_eq!(first("1.234;x;2,5"), number("1234"));
    assert_eq!(first("1.234;x;2.5"), number("1.234"));
    for text in ["1.234;x", "1,234;x;1.1\na;b\nc;d", "1.234;1.1;2,5", "1.234,\"2,5\""] {
        assert_eq!(first(text), CellKind::AmbiguousNumber, "{text}");
    }
}

#[test]
fn what_a_spreadsheet_left_behind_is_recognised() {
    let book =
        read("a.csv", "4.11111E+15,4E+15,#N/A,1.23E+15,null,=1+1,\"=\"\"007\"\"\",=TODAY()+1").unwrap();
    let seen: Vec<_> = cells(&book.sheets[0]).into_iter().map(seen).collect();
    assert!(seen[..2].iter().all(|seen| seen.contains("format the cell as text")), "{seen:?}");
    assert!(seen[2].contains("shows the error #N/A"));
    assert_eq!(seen[3..], ["1.23E+15", "null", "=1+1", "007", "2031-03-05"]);
}
