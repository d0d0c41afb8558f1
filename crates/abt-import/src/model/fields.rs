//! The data fields of a state, and the rows that fill them in.

use super::{Column, Models};
use crate::book::Sheet;
use crate::cells::{joined, literal, slot, variable, would_split};
use crate::data::Stereotype;

#[derive(Clone, Copy, PartialEq)]
pub enum FieldKind {
    Text,
    Password,
    Checkbox,
    Radio,
    Select,
    File,
    Hidden,
    /// It is pressed or only shown, and takes no data.
    Button,
}

pub struct Field {
    pub locator: String,
    pub line: u32,
    pub kind: FieldKind,
    pub is_required: bool,
    pub stereotype: Option<Stereotype>,
    /// Cells.
    pub values: Vec<String>,
}

/// A model names a control by an attribute, by its text or by an XPath.
pub fn control(locator: &str) -> String {
    let locator = locator.trim();
    let own = ["id=", "name=", "css=", "xpath=", "link=", "text=", "label=", "role="];
    if own.iter().any(|prefix| locator.starts_with(prefix)) {
        locator.into()
    } else if ["/", "(/", "./"].iter().any(|start| locator.starts_with(start)) {
        format!("xpath={locator}")
    } else if would_split(locator) {
        // `any=` cannot hold this text.
        let text = if locator.contains('"') { format!("'{locator}'") } else { format!("\"{locator}\"") };
        let names = ["@id", "@name", "@title", "@value", "@alt", "normalize-space(text())"];
        format!("xpath=//*[{}]", names.map(|name| format!("{name}={text}")).join(" or "))
    } else {
        format!("any={locator}")
    }
}

impl Models {
    /// The rows that fill the field in, and its column if it takes data. `name` is what to call that.
    pub fn field(&mut self, field: &Field, name: &str) -> (Sheet, Option<usize>) {
        let (mut rows, control) = (Sheet::default(), literal(&control(&field.locator)));
        rows.at(field.line);
        let mut values = field.values.clone();
        match (field.kind, values.is_empty()) {
            (FieldKind::Hidden, false) => {
                rows.mark(&format!(
                    "the hidden field `{}` has values, and no user can enter them",
                    field.locator
                ));
                return (rows, None);
            }
            (FieldKind::Hidden | FieldKind::Button, _) => {
                rows.comment(&format!("`{}` takes no data", field.locator));
                return (rows, None);
            }
            (FieldKind::Radio, true) => {
                rows.step(["set", &control, "on"]);
                return (rows, None);
            }
            (FieldKind::Checkbox, true) if field.is_required => values.push("on".into()),
            (FieldKind::Checkbox, true) => values.extend(["off".into(), "on".into()]),
            (FieldKind::Select | FieldKind::File, true) if field.is_required => {
                rows.mark(&format!(
                    "the model gives no value for `{}`: put one in its column",
                    field.locator
                ));
            }
            _ => {}
        }
        let is_password = field.kind == FieldKind::Password
            || (field.kind == FieldKind::Text && abt_secrets::mentions_secret(&field.locator));
        let name = self.column_name(name, is_password);
        let (value, may_be_blank) =
            (format!("#{}", variable(&name)), values.is_empty() && !field.is_required);
        if may_be_blank {
            rows.step(["if", &format!("{value} <> \"\"")]);
        }
        match field.kind {
            FieldKind::Checkbox => rows.step(["set", &control, &value]),
            FieldKind::Select => rows.step(["select", &control, &value]),
            FieldKind::File => rows.step(["upload", &control, &value]),
            FieldKind::Radio => {
                let group =
                    control.strip_prefix("any=").map_or(control.clone(), |name| format!("name={name}"));
                rows.step(["set", &format!("#{}", joined(&format!("{group};value={}", slot(&name)))), "on"]);
            }
            _ => rows.step(["enter", &control, &value]),
        }
        if may_be_blank {
            rows.step(["end if"]);
        }
        let is_typed = matches!(field.kind, FieldKind::Text | FieldKind::Password);
        let stereotype = field.stereotype.or(Some(Stereotype::String)).filter(|_| is_typed);
        self.columns.push(Column { name, values, field: Some((stereotype, field.is_required)) });
        (rows, Some(self.columns.len() - 1))
    }
}
