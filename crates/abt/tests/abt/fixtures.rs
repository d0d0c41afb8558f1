//! The language, with no browser. Each file in tests/fixtures has a command, its input, and what must come of it.
//!
//! For `run`, that is a digest of the journal. With ABT_BLESS=1 the expected parts are written anew.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use crate::project::{Project, Ran};

const EXPECTED: &str = "=== exit ";

fn digest(ran: &Ran) -> String {
    let mut text = String::new();
    let mut cluster = None;
    for case in &ran.cases {
        if cluster.replace(case.cluster) != Some(case.cluster) {
            let is_own = |event: &abt_journal::Event| match event {
                abt_journal::Event::Cluster(own) if own.id == case.cluster => Some(own.name.clone()),
                _ => None,
            };
            writeln!(text, "[{}]", ran.events.iter().find_map(is_own).unwrap()).unwrap();
        }
        let reason = case.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
        writeln!(text, "{:?}: {}{reason}", case.status, case.name).unwrap();
        for step in &case.steps {
            step.notes.iter().for_each(|note| writeln!(text, "    note: {note}").unwrap());
            let Some(problem) = &step.problem else { continue };
            writeln!(text, "    {}: {}", problem.place, problem.message).unwrap();
            if let (Some(expected), Some(actual)) = (&problem.expected, &problem.actual) {
                writeln!(text, "      expected `{expected}`, actual `{actual}`").unwrap();
            }
            problem
                .callers
                .iter()
                .take(3)
                .for_each(|caller| writeln!(text, "      from {}", caller.place).unwrap());
        }
        case.warnings.iter().for_each(|warning| writeln!(text, "    warning: {warning}").unwrap());
        case.reproduction.iter().for_each(|row| writeln!(text, "    > {}", row.join(" | ")).unwrap());
    }
    let mut games: Vec<&abt_journal::Game> = ran
        .events
        .iter()
        .filter_map(|event| if let abt_journal::Event::Game(game) = event { Some(game) } else { None })
        .collect();
    games.sort_by_key(|game| (game.cluster, game.block));
    for game in games {
        let moves: Vec<String> =
            game.moves.iter().map(|each| format!("{} {:?}", each.name, each.status)).collect();
        writeln!(text, "game: {}", moves.join(", ")).unwrap();
        game.warnings.iter().for_each(|warning| writeln!(text, "    warning: {warning}").unwrap());
    }
    text
}

fn outcome(given: &str) -> String {
    let mut parts = given.split("\n--- ");
    let command = parts.next().unwrap().lines().find_map(|line| line.strip_prefix("$ abt ")).unwrap();
    let project = Project::new();
    for (name, content) in parts.map(|part| part.split_once('\n').unwrap()) {
        if name.ends_with(".csv") { project.sheet(name, content) } else { project.file(name, content) }
    }
    // An argument with spaces stands between single quotes.
    let pieces = command.split('\'').enumerate();
    let arguments: Vec<&str> = pieces
        .flat_map(
            |(index, piece)| if index % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() },
        )
        .collect();
    let ran = if arguments[0] == "run" { project.run(&arguments[1..]) } else { project.abt(&arguments) };
    format!("{EXPECTED}{}\n{}", ran.code, if ran.cases.is_empty() { ran.text.clone() } else { digest(&ran) })
}

#[test]
fn each_fixture_gives_what_it_expects() {
    let mut differences = Vec::new();
    let files: Vec<_> =
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")).unwrap().collect();
    assert!(!files.is_empty());
    for file in files.into_iter().map(|entry| entry.unwrap().path()) {
        let text = fs::read_to_string(&file).unwrap();
        let (given, expected) = text.split_at(text.find(EXPECTED).unwrap_or(text.len()));
        let actual = outcome(given);
        if std::env::var_os("ABT_BLESS").is_some() {
            fs::write(&file, format!("{given}{actual}")).unwrap();
        } else if actual != expected {
            differences.push(format!("{} gave:\n{actual}", file.display()));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
