use crate::files::{Xlsx, lines, now, ods, read, text};

#[test]
fn a_stray_cell_in_the_last_corner_is_one_cell() {
    let corner = r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>"#;
    let content = format!(
        r#"<dimension ref="A1:XFD1048576"/><sheetData><row>{}</row>{corner}</sheetData>"#,
        text(0, "a")
    );
    let book = Xlsx { sheets: vec![(r#"name="One""#, content)], ..Xlsx::default() }.read();
    assert_eq!(lines(&book.sheets[0]), ["1: 1=a", "1048576: 16384=1"]);
}

#[test]
fn a_file_that_is_too_large_is_not_read() {
    let file = tempfile::Builder::new().suffix(".csv").tempfile().unwrap();
    file.as_file().set_len(100_000_001).unwrap();
    assert!(abt_sheet::read(file.path(), now()).unwrap_err().message.contains("more than 100 MB"));
}

#[test]
fn the_unpacked_size_is_checked_as_declared_and_as_found() {
    let with_size = |size: u32| {
        let mut bytes = Xlsx::column(&[], &[text(0, "a")]).bytes();
        let entry = bytes.windows(4).position(|start| start == b"PK\x01\x02").unwrap();
        bytes[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        read("a.xlsx", bytes).unwrap_err().message
    };
    assert!(with_size(600_000_000).contains("more than 500 MB"));
    assert!(with_size(10).contains("damaged"));
}

#[test]
fn deep_nesting_is_refused() {
    let nested = "<r>".repeat(200) + &"</r>".repeat(200);
    let book = Xlsx::column(&[], &[format!(r#"<c t="inlineStr"><is>{nested}</is></c>"#)]);
    assert!(read("a.xlsx", book.bytes()).unwrap_err().message.contains("nested more than 100 deep"));
    assert!(ods("", &nested).unwrap_err().message.contains("nested more than 100 deep"));
}

#[test]
fn tags_inside_text_are_no_nesting() {
    let tags = "<b>".repeat(200);
    let book = Xlsx::column(
        &[],
        &[format!(r#"<!-- {tags} --><c t="inlineStr"><is><t><![CDATA[{tags}]]></t></is></c>"#)],
    );
    assert_eq!(book.seen(), [tags]);
}

#[test]
fn repeats_cannot_fill_the_memory() {
    let table = |row: &str, cell: &str, text: &str| {
        let cell = format!("<table:table-cell {cell}><text:p>{text}</text:p></table:table-cell>");
        ods("", &format!("<table:table><table:table-row {row}>{cell}</table:table-row></table:table>"))
            .unwrap_err()
            .message
    };
    let (rows, columns) =
        (r#"table:number-rows-repeated="1048576""#, r#"table:number-columns-repeated="16384""#);
    assert!(table(rows, columns, "x").contains("more than 5000000 filled cells"));
    assert!(table("", "", r#"<text:s text:c="4000000000"/>"#).contains("more than 32767 characters"));
    assert!(read("a.csv", ",".repeat(20_000) + "x").unwrap_err().message.contains("16384 columns"));
}
