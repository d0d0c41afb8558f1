//! The hidden rows and columns of an .xlsx file, which calamine does not tell.

use std::collections::HashMap;
use std::io::BufRead;

use super::archive::Archive;
use super::builder::{Builder, Lines};
use super::xml::{Node, Xml, attribute};
use crate::Problem;

pub fn read(archive: &mut Archive<'_>, builder: &mut Builder) -> Result<(), Problem> {
    let targets = pairs(archive, "xl/_rels/workbook.xml.rels", "Relationship", ["Id", "Target"])?;
    for (id, sheet) in pairs(archive, "xl/workbook.xml", "sheet", ["id", "name"])? {
        let Some(target) = targets.get(&id) else { continue };
        let part = target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), Into::into);
        if let Some(xml) = archive.xml(&part)? {
            read_sheet(xml, &sheet, builder)?;
        }
    }
    Ok(())
}

/// Two attributes of each such element of a part.
fn pairs(
    archive: &mut Archive<'_>,
    part: &str,
    name: &str,
    [key, value]: [&str; 2],
) -> Result<HashMap<String, String>, Problem> {
    let mut pairs = HashMap::new();
    let Some(mut xml) = archive.xml(part)? else { return Ok(pairs) };
    while let Some(node) = xml.next()? {
        if let Node::Open(element) = node
            && element.local_name().as_ref() == name
        {
            pairs.extend(attribute(&element, key).zip(attribute(&element, value)));
        }
    }
    Ok(pairs)
}

fn read_sheet(mut xml: Xml<impl BufRead>, sheet: &str, builder: &mut Builder) -> Result<(), Problem> {
    let mut row = 0u32;
    while let Some(node) = xml.next()? {
        let Node::Open(element) = node else { continue };
        let number = |name| attribute(&element, name)?.parse::<u32>().ok();
        let (lines, range, size) = match element.local_name().as_ref() {
            "col" => (Lines::Columns, number("min").unwrap_or(0)..=number("max").unwrap_or(0), "width"),
            "row" => {
                row = number("r").unwrap_or(row.saturating_add(1));
                (Lines::Rows, row..=row, "ht")
            }
            _ => continue,
        };
        if matches!(attribute(&element, "hidden").as_deref(), Some("1" | "true")) || number(size) == Some(0) {
            builder.hide(Some(sheet), lines, range)?;
        }
    }
    Ok(())
}
