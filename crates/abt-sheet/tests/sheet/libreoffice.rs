//! LibreOffice is the oracle: its CSV export is what each cell shows.

use std::path::Path;
use std::process::Command;

use abt_sheet::{CellKind, Sheet};

use crate::files::{self, Xlsx, formula, text, value};

const NUMBERS: [&str; 20] = [
    "0",
    "5",
    "-5",
    "0.075",
    "1.005",
    "2.5",
    "-2.5",
    "0.5",
    "1234",
    "1234.5",
    "-1234.567",
    "999.995",
    "0.285",
    "1234567.891",
    "0.30000000000000004",
    "0.00001234",
    "123456789012",
    "98765432109",
    "0.3333333333333333",
    "-0.001",
];
const NUMBER_FORMATS: &str = r#"General|0|0.0|0.00|0.000000|#,##0|#,##0.00|#.##|0.0#|00000000|000-00-0000
\(000\)\ 000\-0000|0%|0.0%|0.00%|0.00E+00|##0.0E+0|\$#,##0.00|"$"\ #,##0|#,##0.00\ "€"|[$€-2]\ #,##0.00
[$£-809]#,##0.00|#,##0.00\ [$CHF]|#,##0.00_);\(#,##0.00\)|#,##0.00;[Red]\-#,##0.00
_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)|_-* #,##0_-;\-* #,##0_-;_-* "-"_-;_-@_-
0.0" kg"|General" days"|#,##0,"K"|0.0,,"M"|+0;-0;0|"yes";"yes";"no"|[<1000]0.0;#,##0|"No. "0|id:3|id:10|id:39
[>=1000]#,##0,"K";[<0]0.0;0"#;
const DATES: [&str; 6] =
    ["46023", "45351.75", "36526.5", "61.25", "46387.999988425923", "45000.002430555556"];
const DATE_FORMATS: [&str; 27] = [
    "yyyy-mm-dd",
    "dd/mm/yyyy",
    "m/d/yy",
    r"dd\.mm\.yyyy",
    "dd.mm.yyyy",
    "d-mmm-yy",
    "mmmm d, yyyy",
    "mmm-yy",
    "dddd, d mmmm yyyy",
    "ddd d",
    "[$-409]mmmm\\ d\\,\\ yyyy;@",
    "[$-407]dddd, d. mmmm yyyy",
    "[$-40C]d mmmm yyyy",
    "yyyy-mm-dd hh:mm:ss",
    r#"yyyy-mm-dd"T"hh:mm"#,
    "hh:mm dd/mm/yyyy",
    "h:mm",
    "hh.mm",
    "d.m.yyyy h.mm.ss",
    r"[$-F800]dddd\,\ mmmm\ dd\,\ yyyy",
    "h:mm AM/PM",
    "hh:mm:ss AM/PM",
    "mm:ss",
    "[h]:mm:ss",
    "[mm]:ss",
    r#"yyyy"年"m"月"d"日""#,
    "DD/MM/YYYY HH:MM",
];

fn convert(folder: &Path, filter: &str, files: &[&str]) {
    let output = Command::new("soffice")
        .arg(format!("-env:UserInstallation=file://{}/profile", folder.display()))
        .args(["--headless", "--convert-to", filter])
        .args(files)
        .current_dir(folder)
        .env("LC_ALL", "en_US.UTF-8")
        .output()
        .expect("this test needs LibreOffice (soffice) on the PATH");
    assert!(output.status.success(), "{output:?}");
}

fn folded(sheet: &Sheet, row: u32) -> (String, CellKind) {
    let cell = sheet.rows.iter().find(|found| found.number == row).map(|row| &row.cells[0]);
    cell.map_or((String::new(), CellKind::Text), |cell| {
        (files::seen(cell).split_whitespace().collect::<Vec<_>>().join(" "), cell.kind.clone())
    })
}

#[test]
fn xlsx_and_ods_show_what_libreoffice_exports() {
    let number_formats: Vec<_> = NUMBER_FORMATS.split(['|', '\n']).collect();
    let formats =
        [&number_formats[..], &DATE_FORMATS, &["@", r#""Mr. "@"#, "# ?/?", "# ??/??", "h:mm:ss.00"]].concat();
    let style = |code: &str| formats.iter().position(|known| *known == code).unwrap() + 1;
    let grid = |codes: &[&str], values: &[&str]| -> Vec<String> {
        codes.iter().flat_map(|code| values.iter().map(|number| value(style(code), number))).collect()
    };
    let mut cells = [grid(&number_formats, &NUMBERS), grid(&DATE_FORMATS, &DATES)].concat();
    // LibreOffice multiplies these in binary and rounds them down. Excel and abt round them up.
    cells.retain(|cell| !grid(&["0%"], &["1.005", "0.285"]).contains(cell));
    cells.extend(grid(&["# ?/?", "# ??/??"], &["0.5", "2.75", "-1.25"]));
    cells.extend(grid(&["h:mm:ss.00"], &["0.5000059027777778"]));
    cells.extend(grid(&["[h]:mm:ss", "h:mm"], &["0", "0.75"]));
    cells.extend(grid(
        &["General"],
        &["999999999999999", "0.000000001", "0.00000000012", "123456.7890123456"],
    ));
    cells.extend(grid(&["0"], &["4111111111111110"]));
    cells.extend(
        ["null", "007", "4111111111111111", "a  b", "two\nlines", "é € 日本", "a,b;\"c\""]
            .map(|t| text(style("@"), t)),
    );
    cells.extend([
        text(style(r#""Mr. "@"#), "Smith"),
        value(style("@"), "12.5"),
        formula(style("0.00"), "1/4", "0.25"),
    ]);
    cells.push(r#"<c t="b"><v>1</v></c>"#.into());
    cells.push(r#"<c t="inlineStr"><is><r><rPr><b/></rPr><t>bo</t></r><r><t>ld</t></r></is></c>"#.into());

    let mut wide = Xlsx::column(&formats, &cells);
    wide.sheets[0].1.insert_str(0, r#"<cols><col min="1" max="1" width="60" customWidth="1"/></cols>"#);
    let dates = grid(&DATE_FORMATS[..2], &DATES);
    let from_1904 = Xlsx { before_sheets: r#"<workbookPr date1904="1"/>"#, ..Xlsx::column(&formats, &dates) };
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.xlsx"), wide.bytes()).unwrap();
    std::fs::write(folder.path().join("b.xlsx"), from_1904.bytes()).unwrap();
    convert(
        folder.path(),
        "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true",
        &["a.xlsx", "b.xlsx"],
    );
    convert(folder.path(), "ods", &["a.xlsx", "b.xlsx"]);

    let mut differences = Vec::new();
    for (name, cells) in [("a", &cells), ("b", &dates)] {
        let [xlsx, ods, csv] = ["xlsx", "ods", "csv"].map(|extension| {
            abt_sheet::read(&folder.path().join(format!("{name}.{extension}")), files::now())
                .unwrap()
                .sheets
                .remove(0)
        });
        assert!(csv.rows.len() > cells.len() * 9 / 10);
        for (cell, row) in cells.iter().zip(1..) {
            let (xlsx, ods, csv) = (folded(&xlsx, row), folded(&ods, row), folded(&csv, row));
            if xlsx.0 != csv.0 || ods != xlsx {
                let style: usize = cell.split('"').nth(1).unwrap().parse().unwrap_or(1);
                differences.push(format!(
                    "{cell} {}: xlsx {xlsx:?}, ods {ods:?}, csv {:?}",
                    formats[style - 1],
                    csv.0
                ));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
