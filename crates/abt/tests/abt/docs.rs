//! The examples in the docs. A block fenced `abt` passes against the demo, and one fenced `abt,check` has no mistake.

use std::fs;

use crate::project::{Demo, Project, repository};

/// Writes each block as a workbook that is named after its page and line.
fn project_of(fence: &str) -> Project {
    let project = Project::new();
    project.file("abt.toml", "[databases]\nshop = 'sqlite://shop.db?mode=rwc'");
    let pages = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in pages
        .chain([repository().join("README.md")])
        .filter(|page| page.extension().is_some_and(|e| e == "md"))
    {
        let text = fs::read_to_string(&page).unwrap();
        for (before, _) in text.match_indices(&format!("\n```{fence}\n")) {
            let start = before + 1;
            let rows = text[start..].split_once('\n').unwrap().1.split("```").next().unwrap();
            let name = format!(
                "{}-line-{}.csv",
                page.file_stem().unwrap().display(),
                text[..start].lines().count() + 1
            );
            project.sheet(&name, rows);
        }
    }
    project
}

#[test]
fn examples_pass_against_the_demo() {
    let demo = Demo::with_faults(&[]);
    let ran = project_of("abt").run(&[".", "--base-url", &demo.url]).exits(0);
    assert!(!ran.text.contains("Taken for notes") && !ran.text.contains("warning"), "{}", ran.text);
}

#[test]
fn other_examples_have_no_mistakes() {
    let checked = project_of("abt,check").abt(&["check", "."]).exits(0);
    assert!(!checked.text.contains("Taken for notes"), "{}", checked.text);
}
