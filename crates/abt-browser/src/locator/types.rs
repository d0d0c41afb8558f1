//! Which elements a `Type=` means.

use std::collections::BTreeMap;

use crate::{Error, Result};

pub const FRAME: &str = "iframe, frame";
pub const LINK: &str = "a[href], a[onclick], area[href], [role=link]";

const TYPES: &[(&str, &str)] = &[
    ("HTML", "*"),
    ("HTMLFrame", FRAME),
    ("HTMLLink", LINK),
    ("HTMLImage", "img, input[type=image], [role=img]"),
    ("HTMLTable", "table, [role=table], [role=grid]"),
    ("HTMLTableRow", "tr, [role=row]"),
    ("HTMLTableCell", "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]"),
    (
        "EditBox",
        "input:not([type=button], [type=submit], [type=reset], [type=image], [type=checkbox], [type=radio], \
         [type=hidden], [type=range], [type=color]), textarea, [contenteditable]:not([contenteditable=false])",
    ),
    (
        "PushButton",
        "button, input:is([type=button], [type=submit], [type=reset], [type=image]), [role=button]",
    ),
    ("CheckBox", "input[type=checkbox], [role=checkbox], [role=switch]"),
    ("RadioButton", "input[type=radio], [role=radio]"),
    ("ComboBox", "select:not([multiple], [size]:not([size='0'], [size='1'])), [role=combobox]"),
    (
        "List",
        "select:is([multiple], [size]:not([size='0'], [size='1'])), [role=listbox], ul, ol, [role=list]",
    ),
    ("Label", "label"),
];

/// A project's own type takes the place of a built-in one.
pub fn selector_of(name: &str, own: &BTreeMap<String, String>) -> Result<String> {
    let all =
        || own.iter().map(|(name, selector)| (name.as_str(), selector.as_str())).chain(TYPES.iter().copied());
    match all().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some((_, selector)) => Ok(selector.into()),
        None => {
            let known: Vec<_> = all().map(|(name, _)| name).collect();
            Err(Error::action(format!("`Type={name}` is not a type of web control."))
                .with_hint(format!("The types are Window, HTMLDocument, {}.", known.join(", "))))
        }
    }
}
