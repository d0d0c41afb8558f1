//! The report's script. Its files are modules, which a page that is opened from a file cannot import.

/// Each comes after those that it imports. They share one scope here, so no two may declare the same name.
const MODULES: &[&str] = &[
    include_str!("../../page/script/list.js"),
    include_str!("../../page/script/search.js"),
    include_str!("../../page/script/filters.js"),
    include_str!("../../page/script/address.js"),
    include_str!("../../page/script/copying.js"),
    include_str!("../../page/script/nights.js"),
    include_str!("../../page/script/main.js"),
];

pub fn joined() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    let lines: Vec<&str> = lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect();
    format!("(() => {{\n\"use strict\";\n{}\n}})();", lines.join("\n"))
}
