//! Which elements a `Type=` means, and which roles there are.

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

/// Those of WAI-ARIA 1.3 that a page may use.
const ROLES: &str = "alert alertdialog application article banner blockquote button caption cell checkbox code \
    columnheader combobox comment complementary contentinfo definition deletion dialog directory document emphasis \
    feed figure form generic grid gridcell group heading image img insertion link list listbox listitem log main mark \
    marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph \
    presentation progressbar radio radiogroup region row rowgroup rowheader scrollbar search searchbox sectionfooter \
    sectionheader separator slider spinbutton status strong subscript suggestion superscript switch tab table tablist \
    tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem";

pub fn is_role(name: &str) -> bool {
    let is_of_module = name.starts_with("doc-") || name.starts_with("graphics-");
    ROLES.split(' ').any(|role| role == name) || (is_of_module && !name.contains(' '))
}

/// A project's own type takes the place of a built-in one.
pub fn selector_of(name: &str, own: &BTreeMap<String, String>) -> Result<String> {
    let all =
        || own.iter().map(|(name, selector)| (name.as_str(), selector.as_str())).chain(TYPES.iter().copied());
    match all().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some((_, selector)) => Ok(selector.into()),
        None => {
            let is_new = |name: &&str| !TYPES.iter().any(|(known, _)| known.eq_ignore_ascii_case(name));
            let added = own.keys().map(String::as_str).filter(is_new);
            let known: Vec<_> = TYPES.iter().map(|(name, _)| *name).chain(added).collect();
            Err(Error::action(format!("`Type={name}` is not a type of web control."))
                .with_hint(format!("The types are Window, HTMLDocument, {}.", known.join(", "))))
        }
    }
}
