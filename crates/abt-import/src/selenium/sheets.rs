//! Puts a project together: a cluster for each suite, or one game.

use std::collections::{HashMap, HashSet};

use url::Url;

use super::translator::Translator;
use super::{Command, Project, Script, merge, windows};
use crate::book::{MOST_BYTES, Row, Sheet, too_large};
use crate::cells::{Names, host, web_address};
use crate::{Book, Fault};

const USUAL_TIMEOUT: u64 = 10_000;

pub fn book(project: &Project, game: Option<&str>) -> Result<Book, Fault> {
    let actions = actions(project);
    // One for all sheets, so that an action knows a variable by the same name as its callers.
    let mut translator = Translator::new(project, &actions);
    let (mut sheets, mut clusters) = (Vec::new(), Names::default());
    if let Some(name) = game {
        let mut seen = HashSet::new();
        let listed = project.suites.iter().flat_map(|suite| suite.scripts.iter().copied());
        let all: Vec<usize> = listed.filter(|index| seen.insert(*index)).collect();
        translator.base_url = base_url(project, &all);
        let mut recordings = Vec::new();
        for index in all {
            translator.windows = Default::default();
            write_body(&mut translator, index);
            recordings
                .push((project.scripts[index].name.as_str(), std::mem::take(&mut translator.sheet.rows)));
        }
        merge::game(&recordings, &mut translator.sheet);
        sheets.push(cluster(&mut translator, &clusters.unique(name, "Game"), false));
    }
    for suite in project.suites.iter().filter(|_| game.is_none()) {
        (translator.base_url, translator.windows) = (base_url(project, &suite.scripts), Default::default());
        let mut cases = Names::default();
        for &index in &suite.scripts {
            let Script { name, line, .. } = &project.scripts[index];
            translator.sheet.at(*line).heading(["test case", &cases.unique(name, "Test")]);
            write_body(&mut translator, index);
            if suite.is_parallel {
                translator.windows = Default::default();
            }
        }
        sheets.push(cluster(&mut translator, &clusters.unique(&suite.name, "Suite"), suite.is_parallel));
    }
    let mut defined: Vec<(&usize, &String)> = actions.iter().collect();
    defined.sort();
    for (&index, name) in defined {
        if game.is_none() {
            translator.base_url = base_url(project, &[index]);
        }
        translator.windows = Default::default();
        translator.sheet.at(project.scripts[index].line).heading(["define action", name]);
        write_body(&mut translator, index);
    }
    let Translator { sheet, bytes, commands, untranslated, .. } = translator;
    if bytes > MOST_BYTES {
        return Err(too_large(0));
    }
    sheets.extend((!actions.is_empty()).then_some(Sheet { name: "actions".into(), ..sheet }));
    Ok(Book { sheets, has_lines: !project.is_scattered, commands, untranslated, ..Book::default() })
}

fn base_url(project: &Project, scripts: &[usize]) -> Option<Url> {
    scripts.iter().find_map(|index| web_address(&project.scripts[*index].base_url))
}

fn write_body(translator: &mut Translator<'_>, index: usize) {
    let first_row = translator.sheet.rows.len();
    translator.write_script(index);
    if translator.sheet.rows[first_row..].iter().all(Row::is_comment) {
        translator.sheet.mark("this test has no commands that do anything: write its steps, or delete it");
    }
}

/// A test that others run becomes an action, unless it sets variables or chooses a window or a frame, all of
/// which its caller has to know of.
fn actions(project: &Project) -> HashMap<usize, String> {
    let commands = project.scripts.iter().flat_map(|script| &script.commands);
    let run: HashSet<usize> = commands.filter_map(|command| command.runs).collect();
    let reaches_out = |command: &Command| {
        let key = command.key();
        ["store", "foreach"].iter().any(|start| key.starts_with(start))
            || (key.starts_with("execute") && !command.value.is_empty())
            || key == "run"
            || windows::is_switch(command)
    };
    let mut names = Names::default();
    let scripts = project.scripts.iter().enumerate();
    scripts
        .filter(|(index, script)| run.contains(index) && !script.commands.iter().any(reaches_out))
        .map(|(index, script)| (index, names.unique(&format!("do {}", script.name), "")))
        .collect()
}

/// Takes the translator's rows.
fn cluster(translator: &mut Translator<'_>, name: &str, is_parallel: bool) -> Sheet {
    let mut sheet = Sheet::new(name);
    sheet.heading(["cluster", name]);
    if let Some(url) = &translator.base_url {
        sheet.step(["setting", "base url", host(url)]);
    }
    sheet.step(["setting", "several matches", "first"]);
    if is_parallel {
        sheet.step(["setting", "cases", "independent"]);
    }
    let timeout = std::mem::take(&mut translator.timeout);
    if timeout > USUAL_TIMEOUT {
        sheet.step(["setting", "timeout", &format!("{} s", timeout.div_ceil(1000).min(3600))]);
    }
    sheet.gap();
    sheet.rows.append(&mut translator.sheet.rows);
    sheet
}
