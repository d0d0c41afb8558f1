//! Reads a .side project.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Command, Project, Script, Suite};
use crate::json::Json;
use crate::{Fault, source};

#[derive(Deserialize)]
struct File<'a> {
    url: Option<String>,
    #[serde(borrow)]
    tests: Vec<&'a RawValue>,
    #[serde(default, borrow)]
    suites: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
struct Test<'a> {
    #[serde(default)]
    id: String,
    #[serde(default)]
    name: String,
    #[serde(borrow)]
    commands: Vec<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Group {
    name: String,
    parallel: bool,
    tests: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Step {
    command: Option<String>,
    target: Option<String>,
    value: Option<String>,
    comment: Option<String>,
    skip: bool,
    opens_window: bool,
    window_handle_name: Option<String>,
}

pub fn read(path: &Path) -> Result<Project, Fault> {
    let json = Json::read(path, "a Selenium IDE project")?;
    let file: File<'_> = json.whole()?;
    let (mut project, mut by_id) = (Project::default(), HashMap::new());
    for (line, test) in json.each::<Test<'_>>(&file.tests)? {
        by_id.insert(test.id, project.scripts.len());
        project.scripts.push(Script {
            name: test.name,
            line,
            base_url: file.url.clone().unwrap_or_default(),
            is_side: true,
            commands: json.each(&test.commands)?.into_iter().flat_map(commands).collect(),
            fault: None,
        });
    }
    for (line, group) in json.each::<Group>(&file.suites)? {
        let index = |id: &String| {
            let message =
                format!("the suite `{}` lists a test `{id}` that the project does not have", group.name);
            by_id.get(id).copied().ok_or_else(|| Fault::new(line, message, "take it out of the suite"))
        };
        let scripts: Vec<usize> = group.tests.iter().map(index).collect::<Result<_, _>>()?;
        if !scripts.is_empty() {
            project.suites.push(Suite { name: group.name, is_parallel: group.parallel, scripts });
        }
    }
    let scripts = loose_scripts(&project);
    if !scripts.is_empty() {
        project.suites.push(Suite { name: source::stem(path), is_parallel: false, scripts });
    }
    if project.suites.is_empty() {
        return Err(Fault::new(
            0,
            "this project has no test that would run",
            "record one, or put one in a suite",
        ));
    }
    Ok(project)
}

/// Those that are in no suite, and that no other test runs.
fn loose_scripts(project: &Project) -> Vec<usize> {
    let listed: HashSet<&usize> = project.suites.iter().flat_map(|suite| &suite.scripts).collect();
    let commands = project.scripts.iter().flat_map(|script| &script.commands);
    let run: HashSet<&String> =
        commands.filter(|command| command.name == "run").map(|run| &run.target).collect();
    (0..project.scripts.len())
        .filter(|index| !listed.contains(index) && !run.contains(&project.scripts[*index].name))
        .collect()
}

fn commands((line, step): (u32, Step)) -> [Command; 2] {
    let [name, target, value, comment] =
        [step.command, step.target, step.value, step.comment].map(Option::unwrap_or_default);
    let command = if step.skip || name.trim().is_empty() || name.starts_with("//") {
        Command::comment(line, &format!("{name} {target} {value}"))
    } else {
        let opens = step.window_handle_name.filter(|_| step.opens_window);
        Command { line, name: name.trim().into(), target, value, opens, ..Command::default() }
    };
    [Command::comment(line, &comment), command]
}
