//! A new workbook that helps while it is written: a list of actions, their help, and colours.

use std::path::Path;

use abt_cluster::{REFERENCE_SHEET, style_of_word};
use abt_reference::Word;
use abt_sheet::Problem;
use abt_sheet::write::{self, Row, Sheet, Style};
use umya_spreadsheet::{
    ConditionalFormatValues, ConditionalFormatting, ConditionalFormattingRule, DataValidation,
    DataValidationValues, DataValidations, Formula, Worksheet,
};

const COLUMN_WIDTHS: [f64; 12] = [24.0, 36.0, 36.0, 22.0, 22.0, 22.0, 18.0, 18.0, 18.0, 18.0, 18.0, 18.0];
const ACTION_CELLS: &str = "A1:A10000";
const ALL_CELLS: &str = "A1:L10000";

/// A first case that suits any application, and rows that show how to go on.
pub fn starter_rows() -> Vec<Vec<String>> {
    let rows: [&[&str]; 10] = [
        &[
            "comment",
            "Choose each action from the list in column A. The sheet _Actions says what follows it.",
        ],
        &[],
        &["test case", "The home page opens"],
        &["navigate", "/"],
        &["check page lacks", "Not Found"],
        &[],
        &["comment", "Name a control as you see it on the page. Remove the // to make a row run."],
        &["// enter", "Search", "red shoes"],
        &["// click", "Find"],
        &["// check page contains", "3 results"],
    ];
    rows.iter().map(|cells| cells.iter().map(|cell| (*cell).to_owned()).collect()).collect()
}

/// Writes a workbook that starts with a title and `rows`. It never replaces a file.
pub fn write(path: &Path, name: &str, rows: &[Vec<String>], words: &[Word]) -> Result<(), Problem> {
    write::save(path, &build(name, rows, words)?, false)
}

/// The same workbook in memory.
pub fn build(
    name: &str,
    rows: &[Vec<String>],
    words: &[Word],
) -> Result<umya_spreadsheet::Workbook, Problem> {
    let mut words: Vec<&Word> = words.iter().collect();
    words.sort_by_key(|word| word.signature.name.to_lowercase());
    words.dedup_by_key(|word| word.signature.name.to_lowercase());

    // A title that is an action word would be a mistake, and a sheet that starts with `_` would not run.
    let name = name.trim_start_matches('_');
    let mut title = Row::new(Style::Title, [format!("Cluster: {name}")]);
    title.cells.resize(COLUMN_WIDTHS.len(), String::new());
    let rows =
        [title, Row::default()].into_iter().chain(rows.iter().map(|cells| Row::new(Style::Plain, cells)));
    let sheets = [Sheet { name: name.into(), rows: rows.collect() }, reference(&words)];
    let mut book = write::build(&sheets, 60.0)?;
    let cluster = &mut book.sheet_collection_mut()[0];
    for (width, column) in COLUMN_WIDTHS.into_iter().zip(1..) {
        cluster.column_dimension_by_number_mut(column).set_width(width);
    }
    offer_actions(cluster, words.len());
    colour_by_action(cluster, &words);
    Ok(book)
}

fn reference(words: &[&Word]) -> Sheet {
    let header = Row::new(
        Style::Heading,
        ["Action", "Cells that follow ([ ] may be left out)", "What it does", "Example"],
    );
    let describe = |word: &&Word| {
        let help = word.paragraphs().join("\n").replace('`', "");
        let example = word.example.iter().map(|cells| cells.join(" | ")).collect::<Vec<_>>().join("\n");
        Row::new(Style::Data, [word.signature.name.clone(), word.parameters().join(" | "), help, example])
    };
    Sheet {
        name: REFERENCE_SHEET.into(),
        rows: [header].into_iter().chain(words.iter().map(describe)).collect(),
    }
}

/// Other text is accepted too, because a workbook can define actions of its own.
fn offer_actions(sheet: &mut Worksheet, count: usize) {
    let mut list = DataValidation::default();
    list.set_type(DataValidationValues::List).set_allow_blank(true).set_show_error_message(false);
    list.set_formula1(format!("'{REFERENCE_SHEET}'!$A$2:$A${}", count + 1));
    list.sequence_of_references_mut().set_sqref(ACTION_CELLS);
    let mut validations = DataValidations::default();
    validations.add_data_validation_list(list);
    sheet.set_data_validations(validations);
}

fn colour_by_action(sheet: &mut Worksheet, words: &[&Word]) {
    let is_one_of = |style: Style| {
        let names = words.iter().map(|word| &word.signature.name).filter(|name| style_of_word(name) == style);
        names.map(|name| format!("TRIM($A1)=\"{name}\"")).collect::<Vec<_>>().join(",")
    };
    let conditions = [
        (Style::Heading, format!("OR({})", is_one_of(Style::Heading))),
        (Style::Definition, format!("OR({})", is_one_of(Style::Definition))),
        (Style::Comment, r#"OR(TRIM($A1)="comment",LEFT(TRIM($A1),2)="//",LEFT(A1,3)="// ")"#.to_owned()),
        (Style::Caption, r#"AND($A1="",A1<>"")"#.to_owned()),
    ];
    let mut formatting = ConditionalFormatting::default();
    formatting.sequence_of_references_mut().set_sqref(ALL_CELLS);
    for ((style, condition), priority) in conditions.into_iter().zip(1..) {
        let mut formula = Formula::default();
        formula.set_string_value(condition);
        let mut rule = ConditionalFormattingRule::default();
        rule.set_type(ConditionalFormatValues::Expression).set_priority(priority);
        rule.set_formula(formula).set_style(difference(style));
        formatting.add_conditional_collection(rule);
    }
    sheet.add_conditional_formatting_collection(formatting);
}

/// A conditional format may not name a typeface or a size, and takes its fill from the background colour.
fn difference(style: Style) -> umya_spreadsheet::Style {
    let (ink, paper) = style.colours();
    let mut font = umya_spreadsheet::Font::default();
    font.color_mut().set_argb_str(ink);
    match style {
        Style::Comment => font.set_italic(true),
        Style::Caption => &mut font,
        _ => font.set_bold(true),
    };
    let mut look = umya_spreadsheet::Style::default();
    look.set_font(font);
    if let Some(paper) = paper {
        look.set_background_color_with_pattern(paper, paper, umya_spreadsheet::PatternValues::Solid);
    }
    look
}
