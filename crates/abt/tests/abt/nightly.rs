//! Runs that follow each other, or share their work.

use abt_journal::Status::{Failed, Passed};

use crate::project::Project;

#[test]
fn only_what_failed_runs_again_and_earlier_results_stay() {
    let project = Project::new();
    let cases = "test case | Good\nreport | x\ntest case | Bad\ncheck equal | #fixed | yes";
    project.sheet("chained.csv", cases);
    project.sheet("free.csv", &format!("setting | cases | independent\n{cases}"));
    project.sheet("fine.csv", "test case | Fine\nreport | x");
    project.run(&[".", "--var", "fixed=no"]).exits(1);
    let first = project.read("out/results.jsonl");

    let ran = project
        .run(&[".", "--var", "fixed=yes", "--failed", "out"])
        .exits(0)
        .says("have moved to out/earlier/");
    assert_eq!(ran.verdicts(), [("Good", Passed), ("Bad", Passed), ("Bad", Passed)]);
    let kept = std::fs::read_dir(project.path("out/earlier")).unwrap().next().unwrap().unwrap().path();
    assert_eq!(std::fs::read_to_string(kept.join("results.jsonl")).unwrap(), first);
    assert!(project.read("out/report.html").contains("Fixed"));
    project.run(&[".", "--var", "fixed=yes", "--failed", "out"]).exits(2).says("nothing failed");
}

#[test]
fn cases_that_a_stopped_run_never_reached_run_again_too() {
    let project = Project::new();
    project.sheet("sub/book.csv", "setting | cases | independent\ntest case | A\ncheck equal | #fixed | yes\ntest case | B\ncheck equal | 1 | 2");
    project.file("sub/attachments/mine.txt", "mine");
    project
        .abt(&["run", ".", "--var", "fixed=no", "--max-failures", "1", "--workers", "1", "--out", "sub"])
        .exits(1);
    assert_eq!(project.read("sub/attachments/mine.txt"), "mine");
    let ran = project.run(&[".", "--var", "fixed=yes", "--failed", "sub"]).exits(1);
    assert_eq!(ran.verdicts(), [("A", Passed), ("B", Failed)]);
}

#[test]
fn a_limit_of_failures_makes_a_run_incomplete_only_if_something_did_not_run() {
    let (good, bad) = ("test case | Good\ncheck equal | 1 | 1\n", "test case | Bad\ncheck equal | 1 | 2\n");
    let game = |strategy: &str, other: &str| {
        format!(
            "situation | hall\nreport | here\nmove | up | attic\ncheck equal | 1 | 2\n{other}situation | attic\nreport | there\nplay game | hall | {strategy}"
        )
    };
    let other_move = "move | climb | attic\ncheck equal | 1 | 2\n";
    for (rows, retries, is_incomplete) in [
        (format!("{bad}{good}"), "1", false),
        (format!("{good}{bad}"), "0", false),
        (format!("{bad}{good}"), "0", true),
        (game("all moves", ""), "0", false),
        (game("all moves", other_move), "0", true),
        (game("random | 100", other_move), "0", true),
    ] {
        let ran =
            Project::with(&rows).run(&["book.csv", "--max-failures", "1", "--retries", retries]).exits(1);
        let says_so = ran.text.contains("incomplete: the limit of 1 failed case was reached");
        assert_eq!([says_so, ran.text.contains("incomplete")], [is_incomplete; 2], "{rows}\n{}", ran.text);
    }
}

#[test]
fn shards_run_each_case_once_and_merge_into_one_report() {
    let project = Project::new();
    let cases: String = (1..=7)
        .map(|number| format!("test case | Case {number}\ncheck equal | #{number} = 5 | FALSE\n"))
        .collect();
    project.sheet("clusters/free.csv", &format!("setting | cases | independent\n{cases}"));
    project.sheet(
        "clusters/chained.csv",
        "test case | Sets\nset variable | x | 1\ntest case | Reads\nreport | #x",
    );
    let codes = [1, 2, 3].map(|shard| {
        project.abt(&["run", "--shard", &format!("{shard}/3"), "--out", &format!("s{shard}")]).code
    });
    assert_eq!(codes.iter().sum::<i32>(), 1);

    project.abt(&["run", "clusters/free.csv", "clusters/chained.csv", "--shard", "2/3", "--out", "other"]);
    project.abt(&["report", "s1", "other", "s3", "--out", "mixed"]).exits(2).says("split different cases");
    project.abt(&["report", "s1", "s3", "--out", "partial"]).exits(1).says("incomplete");
    let merged = project
        .abt(&["report", "s1", "s2", "s3", "--out", "out"])
        .exits(1)
        .says("9 cases, of which 1 did not pass");
    assert_eq!(merged.case("Case 5").status, Failed);
    assert_eq!(project.read("out/junit.xml").matches("<testcase ").count(), 9);
}

#[test]
fn the_printed_seed_replays_random_values_and_rounds() {
    let moves: String = (1..=5).map(|number| format!("move | m{number} | a\n")).collect();
    let project =
        Project::with(&format!("situation | a\nreport | #RANDTEXT()\n{moves}play game | a | random | 5"));
    let played = |arguments: &[&str]| {
        let ran = project.run(&[&["book.csv"], arguments].concat()).exits(0);
        let seed = ran.text.split("seed ").nth(1).unwrap().lines().next().unwrap().to_owned();
        let notes = |case: &abt_journal::Case| {
            case.steps.iter().flat_map(|step| step.notes.clone()).collect::<Vec<_>>()
        };
        (seed, ran.cases.iter().map(|case| (case.name.clone(), notes(case))).collect::<Vec<_>>())
    };
    let first = played(&[]);
    assert_eq!(first.1.len(), 6);
    assert_eq!(played(&["--seed", &first.0]), first);
    assert_ne!(played(&["--seed", "0"]).1, first.1);
}

#[test]
fn config_sets_what_a_run_reads_and_keeps_comments() {
    let project = Project::new();
    project.sheet("tests/book.csv", "test case | One\ncheck equal | #code | 007");
    project.file("abt.toml", "# Ours\nworkers = 1 # for now\n");
    for setting in [
        &["workers", "3"][..],
        &["paths", "tests"],
        &["vars.code", "1"],
        &["vars.code", "007", "--env", "night"],
        &["vars.password", "hunter2"],
    ] {
        project.abt(&[&["config"], setting].concat()).exits(0);
    }
    project.abt(&["config", "workers", "many"]).exits(2).says("whole number");
    project.abt(&["config", "worker", "2"]).exits(2).says("did you mean `workers`?");
    assert!(project.read("abt.toml").starts_with("# Ours\nworkers = 3 # for now\n"));
    assert!(
        !project
            .abt(&["config"])
            .exits(0)
            .says("environments.night.vars.code = \"007\"")
            .text
            .contains("hunter2")
    );

    project.run(&[]).exits(1).says("3 workers");
    project.run(&["--env", "night", "--workers", "2"]).exits(0).says("2 workers");
    project.run(&["--env", "day"]).exits(2).says("`night`");
    project.abt(&["config", "workers", "--unset"]).exits(0);
    project.abt(&["config", "workers"]).exits(2).says("not set");
}

#[test]
fn a_game_can_be_drawn_and_the_words_listed() {
    let project = Project::with("situation | <a>\nreport | x\nmove | stay | <a>\nplay game | <a>");
    project.abt(&["plan", "book.csv", "--draw", "game.svg"]).exits(0);
    let picture = project.read("game.svg");
    assert!(
        roxmltree::Document::parse(&picture).unwrap().descendants().any(|node| node.text() == Some("<a>"))
    );
    project.abt(&["actions"]).exits(0).says("get text | control | >>variable\n    Keeps the visible text");
}

mod outside {
    use crate::project::{Project, repository};

    #[test]
    #[ignore = "needs ../shared"]
    fn testng_suites_run_once_their_classes_are_workbooks() {
        for name in ["testng-own.xml", "testng-continuum.xml", "testng-continuum-multienvironment.xml"] {
            let (project, path) = (Project::new(), repository().join("../shared/outside/junit").join(name));
            // Their browsers are names of one company's Grid.
            let text = std::fs::read_to_string(path)
                .unwrap()
                .replace("Safari 4 on Windows", "safari")
                .replace("Firefox 3 on Linux", "firefox");
            project.file("suite.xml", &text);
            project.abt(&["check", "suite.xml"]).exits(2).says("suite.xml:").says("there is no workbook");
            let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
            let xml = roxmltree::Document::parse_with_options(&text, options).unwrap();
            let names = |tags: &[&str]| -> Vec<&str> {
                xml.descendants()
                    .filter(|node| tags.contains(&node.tag_name().name()))
                    .filter_map(|node| node.attribute("name"))
                    .collect()
            };
            for class in names(&["class", "package"]) {
                project.sheet(
                    &format!("{class}.csv"),
                    &format!("test case | One | | {}\nreport | x", names(&["include"]).join(",")),
                );
            }
            let ran = project.run(&["suite.xml"]);
            if name == "testng-own.xml" {
                // One of its 83 tests is empty, and would pass for nothing.
                ran.exits(2).says("suite.xml:877: the test `Issue 107` names no clusters");
            } else {
                assert_eq!(ran.exits(0).cases.len(), 2, "{name}");
            }
        }
    }
}
