//! Finds the commands that are only the recorder's way of saying part of a neighbour.

use std::sync::LazyLock;

use regex::Regex;

use super::{Command, dialogs};

static OPTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(css=(.*[ >])?|(xpath=)?\(?/.*/)option(\[[^\]]*\]|:[\w-]+\(\d+\))*$|^(xpath=)?//option\[")
        .expect("a valid pattern")
});

pub fn tidy(commands: &mut Vec<Command>) {
    commands.retain(|command| !command.name.is_empty() || !command.target.trim().is_empty());
    dialogs::pair(commands);
    let mut real: Vec<&mut Command> =
        commands.iter_mut().filter(|command| !command.name.is_empty()).collect();
    for index in 1..real.len() {
        let [before, after] = &mut real[index - 1..=index] else { continue };
        let is_same_control = before.target == after.target;
        let is_same_key = is_same_control && before.value == after.value;
        match (before.key().as_str(), after.key().as_str()) {
            ("click", "select") if is_same_control => before.is_idle = Some("`select` opens the list itself"),
            ("select", "click") if is_same_control || OPTION.is_match(&after.target) => {
                after.is_idle = Some("`select` has chosen the option");
            }
            ("keydown", "keypress") if is_same_key => before.is_idle = Some("a part of the key press below"),
            ("keypress", "keyup") if is_same_key => after.is_idle = Some("a part of the key press above"),
            _ => {}
        }
    }
}
