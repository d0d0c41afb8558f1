//! What was typed is what a run gets, through each kind of file and each flavour of the clipboard.

use std::process::Command;

use abt_draft::{Draft, Step};
use abt_sheet::CellKind;

use crate::project::{Project, draft, last_values, sound};

const WHOLE: &str = "|007|=1+1|=\"007\"|=TODAY()|+49 30 1234|-5|-x|@SUM(A1)|'quoted|\"quoted\"|#N/A|#total|\\#total|\\\\#x|>>x|>>|\
    // note|//|<empty>|<EMPTY>|\\<empty>|1,234|1.50|1.2E+11|1e5|12345678901234567890|50%|$5|(5)|2030-01-31|3/4|1 Jan|Mar 3|12:30|\
    5 pm|TRUE|comment|test case|end table|_x0041_|sep=;|a  b|<b>&amp;</b>|Order (\\d+)*|{x}|¶";
const PIECES: &str = "#|>>|//|\\|<empty>|=|+|-|@|'|\"|“|”|„|,|;|\t|\n|\r|\r\n| |  |\u{a0}|\u{feff}|\u{200b}|\u{2060}|\u{ad}|\u{1}|\
    \u{1b}|\u{7f}|\u{85}|\u{2028}|\u{ffff}|¶|¤|&|<|>|(|)|[|]|%|0|7|.|a|Zoë|e\u{301}|密|😀|_x000D_|*";

fn texts(seed: u64, count: usize) -> Vec<String> {
    let (mut random, pieces) = (fastrand::Rng::with_seed(seed), PIECES.split('|').collect::<Vec<_>>());
    let made =
        (0..count).map(|_| (0..random.usize(1..7)).map(|_| pieces[random.usize(..pieces.len())]).collect());
    WHOLE.split('|').map(String::from).chain(made).chain(["line\r\n".repeat(400)]).collect()
}

fn typing(texts: &[String]) -> Draft {
    let mut draft = draft();
    for text in texts {
        draft.add(Step::new("enter").text("Name").text(text));
    }
    draft
}

#[track_caller]
fn assert_same(actual: Vec<String>, texts: &[String], way: &str) {
    actual.iter().zip(texts).for_each(|(actual, text)| assert_eq!(actual, text, "{way}"));
    assert_eq!(actual.len(), texts.len(), "{way}");
}

#[test]
fn any_text_is_read_back_from_each_kind_of_workbook() {
    for (seed, name) in (1..).zip(["book.xlsx", "book.ods", "book.csv", "book.tsv"]) {
        let texts = texts(seed, 600);
        assert_same(last_values(&Project::new().saved(&typing(&texts), name), &[]), &texts, name);
    }
}

/// Has LibreOffice open the file with this filter, and save it as a workbook.
fn converted(project: &Project, name: &str, filter: &str) -> std::path::PathBuf {
    let out = project.path(&format!("from-{name}"));
    let output = Command::new("soffice")
        .arg(format!("-env:UserInstallation=file://{}", project.path("profile").display()))
        .args(["--headless", &format!("--infilter={filter}"), "--convert-to", "xlsx", "--outdir"])
        .args([&out, &project.path(name)])
        .output()
        .expect("LibreOffice is installed");
    let workbook = out.join(name).with_extension("xlsx");
    assert!(workbook.exists(), "{output:?}");
    workbook
}

#[test]
#[ignore = "needs LibreOffice"]
fn libreoffice_takes_both_flavours_of_the_clipboard_and_the_ods_file_as_they_are_meant() {
    let (project, texts) = (Project::new(), texts(5, 200));
    let draft = typing(&texts);
    let clipboard = draft.copy_all();
    std::fs::write(project.path("rows.html"), &clipboard.html).unwrap();
    std::fs::write(project.path("rows.txt"), &clipboard.text).unwrap();
    project.saved(&draft, "rows.ods");
    // The options for plain text: tabs, UTF-8, and to detect dates and work out formulas as typing does.
    let plain = "Text - txt - csv (StarCalc):9,34,76,1,,1033,false,true,false,false,false,0,true";
    for (name, filter) in [("rows.html", "HTML (StarCalc)"), ("rows.txt", plain), ("rows.ods", "calc8")] {
        let workbook = converted(&project, name, filter);
        assert_same(last_values(&sound(&workbook, &[]), &[]), &texts, name);
        let rows = abt_sheet::read(&workbook, Default::default()).unwrap().sheets.remove(0).rows;
        let cells: Vec<_> = rows.iter().flat_map(|row| &row.cells).collect();
        if name != "rows.txt" {
            assert!(cells.iter().all(|cell| cell.kind == CellKind::Text), "{name}");
            assert!(["007", "=1+1"].iter().all(|text| cells.iter().any(|cell| cell.text == *text)), "{name}");
        }
    }
}

#[test]
fn the_clipboard_has_chosen_rows_and_leaves_ordinary_text_as_it_is() {
    let draft = typing(&["skipped", "Ann <b>", "12 Main Street", "42", "007"].map(String::from));
    let ids: Vec<_> = draft.rows().iter().skip(1).map(|row| row.id).collect();
    let clipboard = draft.copy(&ids);
    assert_eq!(
        clipboard.text,
        "enter\tName\tAnn <b>\nenter\tName\t12 Main Street\nenter\tName\t42\nenter\tName\t#\"007\"\n"
    );
    assert!(clipboard.html.contains(">Ann &lt;b&gt;</td>") && clipboard.html.contains(">007</td>"));
    assert!(!clipboard.html.contains("skipped"));
}
