//! Files that others wrote.

use std::fs::read_to_string;

use abt_import::gherkin::{Argument, Pickle, parse};
use serde_json::{Value, json};

use crate::support::outside;

fn features(folder: &str, suffix: &str) -> Vec<(String, String, Vec<Value>)> {
    let files = outside(folder).into_iter().filter(|path| path.extension().unwrap() == "feature");
    let with_expected = |path: std::path::PathBuf| {
        let expected = read_to_string(format!("{}.{suffix}.ndjson", path.display())).unwrap();
        let expected = expected.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        (path.file_name().unwrap().to_string_lossy().into(), read_to_string(&path).unwrap(), expected)
    };
    files.map(with_expected).collect()
}

fn each(list: &Value, part: impl Fn(&Value) -> Value) -> Value {
    list.as_array().unwrap().iter().map(part).collect()
}

fn theirs(line: &Value) -> Value {
    let pickle = &line["pickle"];
    let step = |step: &Value| {
        let (table, text) = (&step["argument"]["dataTable"], &step["argument"]["docString"]);
        let rows = |rows| each(rows, |row| each(&row["cells"], |cell| cell["value"].clone()));
        let mut arguments: Vec<Value> =
            table.get("rows").map(rows).into_iter().chain(text.get("content").cloned()).collect();
        if text["argumentIndex"] == 1 {
            arguments.reverse();
        }
        json!([step["text"], arguments])
    };
    let tags = each(&pickle["tags"], |tag| tag["name"].as_str().unwrap()[1..].into());
    json!([pickle["name"], pickle["location"]["line"], tags, each(&pickle["steps"], step)])
}

fn ours(pickle: Pickle) -> Value {
    let argument = |argument: &Argument| match argument {
        Argument::Text(text) => json!(text),
        Argument::Table(rows) => rows.iter().map(|(_, cells)| json!(cells)).collect(),
    };
    let steps =
        pickle.steps.iter().map(|s| json!([s.text, s.arguments.iter().map(argument).collect::<Value>()]));
    json!([pickle.name, pickle.line, pickle.tags, steps.collect::<Value>()])
}

#[test]
#[ignore = "needs ../shared"]
fn good_features_give_cucumbers_pickles() {
    let features = features("gherkin/good", "pickles");
    assert_eq!(features.len(), 50);
    for (name, text, expected) in features {
        let feature = parse(&text).unwrap_or_else(|faults| panic!("{name}: {faults:?}"));
        let found: Vec<Value> = feature.pickles().map(ours).collect();
        assert_eq!(found, expected.iter().map(theirs).collect::<Vec<_>>(), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn bad_features_are_refused_at_cucumbers_lines() {
    let features = features("gherkin/bad", "errors");
    assert_eq!(features.len(), 12);
    for (name, text, errors) in features {
        let lines: Vec<Value> = parse(&text).unwrap_err().0.iter().map(|fault| fault.line.into()).collect();
        // Where Cucumber names the end of the file, abt names what was left open.
        let expected = match name.as_str() {
            "file_ends_with_open_docstring.feature" => vec![json!(4)],
            "unexpected_end_of_file.feature" => vec![json!(2)],
            "unexpected_eof.feature" => vec![json!(6)],
            _ => {
                errors.iter().map(|error| error["parseError"]["source"]["location"]["line"].clone()).collect()
            }
        };
        assert_eq!(lines, expected, "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn nearly_every_command_of_the_recordings_is_translated() {
    let files = outside("selenese").into_iter().flat_map(|folder| outside(folder.to_str().unwrap()));
    let (mut commands, mut untranslated) = (0, 0);
    // A suite would count its scripts again.
    for file in
        files.chain(outside("side")).filter(|file| !file.to_string_lossy().to_lowercase().contains("suite"))
    {
        let book = abt_import::read(&file, Default::default()).unwrap();
        (commands, untranslated) = (commands + book.commands, untranslated + book.untranslated);
    }
    println!("{untranslated} of {commands} commands have no translation");
    assert!(commands > 500 && untranslated * 50 <= commands);
}
