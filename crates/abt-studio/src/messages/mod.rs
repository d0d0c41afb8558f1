//! What the page and the desk say to each other. The page's types are made from these.

pub mod command;
pub mod view;

#[cfg(test)]
#[test]
fn the_page_has_the_types_of_the_messages() {
    use command::*;
    use ts_rs::TS;
    use view::*;

    let config = ts_rs::Config::new().with_large_int("number");
    macro_rules! declared {
        ($($type:ident)*) => { [$(format!("export {}\n", $type::decl(&config))),*].concat() };
    }
    let types = declared!(Command Pace CaseId Reply Project Book Cluster Case Mistake Problem OpenCase Row Mark Run Phase Variable Change Trial Recording Recorded Offer Pointer Picked RunAll Message);
    let wanted = format!(
        "// Made from the Rust types by `UPDATE=1 cargo test -p abt-studio`.\n\
         export type Place = {{ file: string, sheet: string, row: number, column: number }};\n\
         export type Status = 'passed' | 'failed' | 'error' | 'skipped' | 'flaky' | 'known_bug';\n\
         export type Word = {{ name: string, group: string, parameters: string[], summary: string, paragraphs: string[], example: string[][] }};\n{types}"
    );
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/page/messages.d.ts");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(path, &wanted).unwrap();
    }
    let found = std::fs::read_to_string(path).unwrap_or_default().replace('\r', "");
    assert!(found == wanted, "{path} is out of date: run `UPDATE=1 cargo test -p abt-studio`");
}
