//! Puts a project together: a cluster for each suite, or one game.

use std::collections::{HashMap, HashSet};

use url::{Position, Url};

use super::flow::MOST_ROWS;
use super::translator::Translator;
use super::{Project, Script, merge};
use crate::book::{Row, Sheet};
use crate::cells::Names;
use crate::{Book, Fault};

const USUAL_TIMEOUT: u64 = 10_000;

pub fn book(project: &Project, game: Option<&str>) -> Result<Book, Fault> {
    let actions = actions(project);
    let mut book = Book { has_lines: !project.is_scattered, ..Book::default() };
    let mut clusters = Names::default();
    let all: Vec<usize> = project.suites.iter().flat_map(|suite| suite.scripts.iter().copied()).collect();
    if let Some(name) = game {
        let (mut translator, mut seen) = (translator(project, &all, &actions), HashSet::new());
        let mut recordings = Vec::new();
        for &index in all.iter().filter(|index| seen.insert(**index)) {
            translator.windows = Default::default();
            write_body(&mut translator, index);
            recordings
                .push((project.scripts[index].name.as_str(), std::mem::take(&mut translator.sheet.rows)));
        }
        merge::game(&recordings, &mut translator.sheet);
        add_cluster(&mut book, translator, &clusters.unique(name, "Game"), false)?;
    }
    for suite in project.suites.iter().filter(|_| game.is_none()) {
        let (mut translator, mut cases) = (translator(project, &suite.scripts, &actions), Names::default());
        for &index in &suite.scripts {
            let Script { name, line, .. } = &project.scripts[index];
            translator.sheet.at(*line).heading(["test case", &cases.unique(name, "Test")]);
            write_body(&mut translator, index);
            if suite.is_parallel {
                translator.windows = Default::default();
            }
        }
        add_cluster(&mut book, translator, &clusters.unique(&suite.name, "Suite"), suite.is_parallel)?;
    }
    let mut defined: Vec<(&usize, &String)> = actions.iter().collect();
    defined.sort();
    let mut translator = translator(project, &all, &actions);
    for (&index, name) in defined {
        translator.windows = Default::default();
        translator.sheet.at(project.scripts[index].line).heading(["define action", name]);
        write_body(&mut translator, index);
    }
    book.count_commands(translator.commands, translator.untranslated);
    book.sheets.extend((!actions.is_empty()).then_some(Sheet { name: "actions".into(), ..translator.sheet }));
    Ok(book)
}

fn write_body(translator: &mut Translator<'_>, index: usize) {
    let first_row = translator.sheet.rows.len();
    if first_row <= MOST_ROWS {
        translator.write_script(index);
    }
    if translator.sheet.rows[first_row..].iter().all(Row::is_comment) {
        translator.sheet.mark("this test has no commands that do anything: write its steps, or delete it");
    }
}

/// A test that others run becomes an action, unless it sets variables, which an action would keep to itself.
fn actions(project: &Project) -> HashMap<usize, String> {
    let commands = project.scripts.iter().flat_map(|script| &script.commands);
    let run: HashSet<&String> =
        commands.filter(|command| command.name == "run").map(|run| &run.target).collect();
    let keeps_to_itself = |script: &Script| {
        let mut keys = script.commands.iter().map(super::Command::key);
        !keys.any(|key| {
            ["store", "execute", "foreach"].iter().any(|start| key.starts_with(start)) || key == "run"
        })
    };
    let mut names = Names::default();
    let scripts = project.scripts.iter().enumerate();
    scripts
        .filter(|(_, script)| run.contains(&script.name) && keeps_to_itself(script))
        .map(|(index, script)| (index, names.unique(&format!("do {}", script.name), "")))
        .collect()
}

fn translator<'a>(
    project: &'a Project,
    scripts: &[usize],
    actions: &'a HashMap<usize, String>,
) -> Translator<'a> {
    let mut bases = scripts.iter().filter_map(|index| Url::parse(&project.scripts[*index].base_url).ok());
    Translator {
        project,
        script: &project.scripts[0],
        sheet: Sheet::new(""),
        variables: Default::default(),
        base_url: bases.find(|url| matches!(url.scheme(), "http" | "https")),
        windows: Default::default(),
        timeout: 0,
        running: Vec::new(),
        actions,
        depth: 0,
        commands: 0,
        untranslated: 0,
    }
}

fn add_cluster(
    book: &mut Book,
    translator: Translator<'_>,
    name: &str,
    is_parallel: bool,
) -> Result<(), Fault> {
    let mut sheet = Sheet::new(name);
    sheet.heading(["cluster", name]);
    if let Some(url) = &translator.base_url {
        sheet.step(["setting", "base url", &url[..Position::BeforePath]]);
    }
    sheet.step(["setting", "several matches", "first"]);
    if is_parallel {
        sheet.step(["setting", "cases", "independent"]);
    }
    if translator.timeout > USUAL_TIMEOUT {
        sheet.step(["setting", "timeout", &format!("{} s", translator.timeout.div_ceil(1000).min(3600))]);
    }
    sheet.gap();
    sheet.rows.extend(translator.sheet.rows);
    book.count_commands(translator.commands, translator.untranslated);
    book.sheets.push(sheet);
    if book.sheets.iter().map(|sheet| sheet.rows.len()).sum::<usize>() > MOST_ROWS {
        return Err(Fault::new(
            0,
            format!("the recordings make more than {MOST_ROWS} rows"),
            "divide the project",
        ));
    }
    Ok(())
}
