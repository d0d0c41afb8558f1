//! Writes an .ods file of one sheet, all of whose cells have the text format.

use std::io::{self, Cursor, Write};

use quick_xml::escape::escape;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{Row, Sheet, Style, look, text};

const KIND: &str = "application/vnd.oasis.opendocument.spreadsheet";
const STANDARD: &str = "urn:oasis:names:tc:opendocument:xmlns";
const PROLOG: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
const STYLES: [Style; 7] = [
    Style::Plain,
    Style::Title,
    Style::Heading,
    Style::Definition,
    Style::Caption,
    Style::Data,
    Style::Comment,
];
const MILLIMETRES_PER_DIGIT: f64 = 2.2;

pub fn ods(sheet: &Sheet) -> io::Result<Vec<u8>> {
    let manifest = format!(
        r#"{PROLOG}<manifest:manifest xmlns:manifest="{STANDARD}:manifest:1.0" manifest:version="1.2">
<manifest:file-entry manifest:full-path="/" manifest:media-type="{KIND}"/>
<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/></manifest:manifest>"#
    );
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    // Programs know the format by the first part, which must not be packed.
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let parts = [("mimetype", KIND), ("META-INF/manifest.xml", &manifest), ("content.xml", &content(sheet))];
    for (name, part) in parts {
        zip.start_file(name, options)?;
        zip.write_all(part.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

fn content(sheet: &Sheet) -> String {
    let mut xml = format!(r#"{PROLOG}<office:document-content office:version="1.2""#);
    let renamed = [("number", "datastyle"), ("fo", "xsl-fo-compatible")];
    for (prefix, name) in ["office", "style", "table", "text"].map(|name| (name, name)).iter().chain(&renamed)
    {
        xml += &format!(r#" xmlns:{prefix}="{STANDARD}:{name}:1.0""#);
    }
    xml += r#"><office:automatic-styles><number:text-style style:name="text"><number:text-content/></number:text-style>"#;
    xml.extend(STYLES.map(cell_style));
    let mut columns = String::new();
    for (index, width) in look::column_widths(&sheet.rows, look::WIDEST).iter().enumerate() {
        xml += &format!(
            r#"<style:style style:name="column{index}" style:family="table-column"><style:table-column-properties style:column-width="{:.0}mm"/></style:style>"#,
            width * MILLIMETRES_PER_DIGIT
        );
        columns += &format!(
            r#"<table:table-column table:style-name="column{index}" table:default-cell-style-name="Plain"/>"#
        );
    }
    let name = text::sheet_names([sheet.name.as_str()]).concat();
    xml += &format!(
        r#"</office:automatic-styles><office:body><office:spreadsheet><table:table table:name="{}">{columns}"#,
        escape(&name)
    );
    xml.extend(sheet.rows.iter().map(row));
    xml + "</table:table></office:spreadsheet></office:body></office:document-content>"
}

fn cell_style(style: Style) -> String {
    let (ink, paper) = style.colours();
    let paper = paper.map_or("transparent".into(), |argb| format!("#{}", &argb[2..]));
    let weight = if matches!(style, Style::Plain | Style::Data | Style::Comment) { "normal" } else { "bold" };
    format!(
        r##"<style:style style:name="{style:?}" style:family="table-cell" style:data-style-name="text"><style:table-cell-properties fo:background-color="{paper}"/><style:text-properties fo:color="#{}" fo:font-weight="{weight}"/></style:style>"##,
        &ink[2..]
    )
}

fn row(Row { style, cells }: &Row) -> String {
    let paragraph = |line: &str| {
        let kept = escape(line).replace("  ", " <text:s/>").replace('\t', "<text:tab/>");
        let kept = kept.strip_prefix(' ').map_or(kept.clone(), |rest| format!("<text:s/>{rest}"));
        format!("<text:p>{kept}</text:p>")
    };
    let cell = |text: &String| match text.as_str() {
        "" => "<table:table-cell/>".into(),
        _ => format!(
            r#"<table:table-cell table:style-name="{style:?}" office:value-type="string">{}</table:table-cell>"#,
            text.split('\n').map(paragraph).collect::<String>()
        ),
    };
    format!(
        "<table:table-row>{}<table:table-cell/></table:table-row>",
        cells.iter().map(cell).collect::<String>()
    )
}
