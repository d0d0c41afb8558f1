//! Projects, new workbooks, workbooks as text, and results and mistakes as workbooks.

use std::process::Command;

use crate::project::{Demo, Project};

#[test]
fn a_new_project_runs_and_init_changes_nothing_that_is_there() {
    let (project, demo) = (Project::new(), Demo::with_faults(&[]));
    project.file(".gitignore", "own");
    project.abt(&["init", "--base-url", &demo.url]).exits(0).says("Wrote clusters/home.xlsx");
    assert!(project.read(".gitignore").starts_with("own\n/reports/\n"));
    project.run(&[]).exits(0).case("The home page opens");

    project.file("abt.toml", "timeout = 3");
    project.abt(&["init"]).exits(0).says("has all its files");
    assert_eq!(project.read("abt.toml"), "timeout = 3");
}

#[test]
fn init_with_rust_depends_on_the_named_source() {
    let project = Project::new();
    let init = ["init", "9 Shop", "--rust", "--abt-source", "https://example.com/abt#12ab"];
    project.abt(&init).exits(0).says("abt-for-9-shop");
    let package = project.read("9 Shop/actions/Cargo.toml");
    assert!(package.contains(r#"abt = { git = "https://example.com/abt", rev = "12ab" }"#), "{package}");
    project.abt(&init).exits(2).says("actions already exists");
}

#[test]
fn a_new_workbook_and_the_reference_have_the_projects_own_actions() {
    let project = Project::new();
    project.sheet("clusters/common.csv", "define action | open shop | name\nclick | #name");
    project.abt(&["new", "Orders v1.2"]).exits(0).says("clusters/Orders v1.2.xlsx");
    project
        .abt(&["show", "clusters/Orders v1.2.xlsx"])
        .exits(0)
        .says("open shop")
        .says("check text")
        .says("play game");
    project.abt(&["check"]).exits(0).says("1 case in 1 cluster");
    project.abt(&["new", "Orders v1.2"]).exits(2).says("already exists");
    project.abt(&["actions", "--html", "actions.html"]).exits(0);
    assert!(
        ["open-shop", "check-text"]
            .iter()
            .all(|id| project.read("actions.html").contains(&format!("id=\"{id}\"")))
    );
    project.abt(&["show", "--uses", "click"]).exits(0).says("common.csv:common!A2: click | #name");
}

#[test]
fn git_shows_what_changed_in_a_workbook() {
    let project = Project::new();
    let git = |arguments: &[&str]| {
        let textconv = format!("diff.abt.textconv='{}' show", project.program.display());
        let output = Command::new("git")
            .args(["-c", &textconv])
            .args(arguments)
            .current_dir(project.path(""))
            .output();
        project.finish(output.unwrap()).exits(0)
    };
    project.abt(&["init"]).exits(0);
    git(&["init"]);
    git(&["add", "."]);
    std::fs::remove_file(project.path("clusters/home.xlsx")).unwrap();
    project.abt(&["new", "Start"]).exits(0);
    std::fs::rename(project.path("clusters/Start.xlsx"), project.path("clusters/home.xlsx")).unwrap();
    git(&["diff"]).says("\n-Cluster: Home\n").says("\n+Cluster: Start\n").says("\n comment  ");
}

#[test]
fn results_come_back_as_a_workbook_without_secrets() {
    let demo = Demo::with_faults(&[]);
    let project = Project::with(
        "test case | Sign in
         navigate | /sign-in
         comment | Uses first-hush
         enter | css=[type=password] | first-hush
         check title | Welcome
         click | No such button
         enter | css=[type=password] | second-hush",
    );
    project
        .run(&["book.csv", "--base-url", &demo.url, "--timeout", "0.5"])
        .exits(1)
        .says("Workbook: out/results.xlsx");
    let shown = project.abt(&["show", "out/results.xlsx"]).exits(0);
    let shown =
        shown.says("| failed | Actual: Please sign in | screenshot").says("| Uses •••••").says("] | …");
    assert!(!shown.text.contains("hush"), "{}", shown.text);

    std::fs::remove_file(project.path("out/results.xlsx")).unwrap();
    project.abt(&["report", "out"]);
    let shown = project.abt(&["show", "out/results.xlsx"]).exits(0).says("Actual: Please sign in");
    assert!(!shown.text.contains("hush"), "{}", shown.text);
    project.abt(&["run", "out/results.xlsx", "--out", "out"]).exits(2);
    project.abt(&["check", "out"]).exits(2).says("holds no workbook");
}

#[test]
fn mistakes_are_marked_in_a_copy_that_no_check_takes_for_tests() {
    let project = Project::with("test case | Pay\nclik | OK");
    project.abt(&["check", "--mark", "book.csv"]).exits(2).says("Marked copy: reports/mistakes.xlsx");
    project.abt(&["show", "reports/mistakes.xlsx"]).says("| OK | mistake | there is no action `clik`");
    project.sheet("book.csv", "test case | Pay\nclick | OK");
    project.abt(&["check", "--mark", "."]).exits(0).says("1 case in 1 cluster");

    project.abt(&["new", "own/mistakes"]).exits(0);
    project.abt(&["check", "book.csv", "--mark", "--out", "own"]).exits(2).says("somebody's own file");
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        Project::new().abt(&["completions", shell]).exits(0).says("scan").says("base-url");
    }
}
