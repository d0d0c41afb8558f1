//! Selenium chooses a dialog's answer before the dialog opens, and abt in the row after it.

use super::Command;
use super::queries::{Mode, Pattern, Query};
use super::translator::{Outcome, Translator};
use crate::cells::template;

#[derive(Clone)]
pub enum Reply {
    /// With the answer to a prompt.
    Accept(Option<String>),
    Dismiss,
}

enum Role {
    Chooses(Reply),
    Reads,
    Closes(Reply),
}

const OPENERS: [&str; 9] =
    ["click", "doubleclick", "select", "submit", "sendkeys", "keypress", "runscript", "execute", "geteval"];

fn role(command: &Command) -> Option<Role> {
    let answer = || Reply::Accept(Some(command.target.clone()));
    Some(match command.key().as_str() {
        "chooseokonnextconfirmation" => Role::Chooses(Reply::Accept(None)),
        "choosecancelonnextconfirmation" | "choosecancelonnextprompt" => Role::Chooses(Reply::Dismiss),
        "answeronnextprompt" => Role::Chooses(answer()),
        "webdriverchooseokonvisibleconfirmation" | "acceptalert" | "acceptconfirmation" => {
            Role::Closes(Reply::Accept(None))
        }
        "webdriverchoosecancelonvisibleconfirmation"
        | "webdriverchoosecancelonvisibleprompt"
        | "dismissconfirmation"
        | "dismissprompt" => Role::Closes(Reply::Dismiss),
        "webdriveransweronvisibleprompt" | "answerprompt" => Role::Closes(answer()),
        key if Query::of(key).is_some_and(|query| query.is_about_dialog()) => Role::Reads,
        _ => return None,
    })
}

/// Gives each dialog's reply to the one command that is to close it.
pub fn pair(commands: &mut Vec<Command>) {
    let roles: Vec<(usize, Role)> =
        commands.iter().enumerate().filter_map(|(index, command)| Some((index, role(command)?))).collect();
    let (mut chosen, mut added) = (None, Vec::new());
    for (position, (index, role)) in roles.iter().enumerate() {
        let next = roles.get(position + 1);
        let end = next.map_or(commands.len(), |(next, _)| *next);
        // An alert takes no choice.
        let is_taken = || {
            let mut later =
                roles[position + 1..].iter().filter(|(at, _)| !commands[*at].key().contains("alert"));
            later.next().is_some_and(|(_, role)| !matches!(role, Role::Chooses(_)))
        };
        match (role, next) {
            (Role::Chooses(reply), _) if is_taken() => {
                chosen = Some(reply.clone());
                commands[*index].is_idle = Some("the dialog is answered below, once it is open");
            }
            (Role::Chooses(reply), _) => {
                let opens = |at: &usize| OPENERS.iter().any(|start| commands[*at].key().starts_with(start));
                // A script's result is lost when it opens a dialog, so that choice stays untranslated.
                let keeps_result = |at: &usize| {
                    commands[*at].key().starts_with("execute") && !commands[*at].value.is_empty()
                };
                if let Some(opener) = (*index..end).find(opens).filter(|at| !keeps_result(at)) {
                    let closer = Command { reply: Some(reply.clone()), ..commands[*index].clone() };
                    added.push((opener, closer));
                    commands[*index] = Command::default();
                }
            }
            (Role::Reads, Some((_, Role::Closes(reply))))
                if commands[index + 1..end].iter().all(|between| between.name.is_empty()) =>
            {
                (commands[*index].reply, chosen) = (Some(reply.clone()), None);
                commands[end].is_idle = Some("the row above closes the dialog");
            }
            (Role::Reads, _) => {
                let chosen = chosen.take_if(|_| !commands[*index].key().contains("alert"));
                commands[*index].reply = Some(chosen.unwrap_or(Reply::Accept(None)));
            }
            (Role::Closes(reply), _) => (commands[*index].reply, chosen) = (Some(reply.clone()), None),
        }
    }
    let mut added = added.into_iter().peekable();
    for (index, command) in std::mem::take(commands).into_iter().enumerate() {
        commands.push(command);
        commands.extend(added.next_if(|(opener, _)| *opener == index).map(|(_, closer)| closer));
    }
}

impl Translator<'_> {
    pub(super) fn close_dialog(&mut self, reply: &Reply) {
        let [reply, answer] = self.reply_cells(reply);
        self.row([&format!("{reply} dialog"), "", &answer]);
    }

    pub(super) fn read_dialog(&mut self, query: &Query, command: &Command, reply: &Reply) -> Outcome {
        if query.mode == Mode::Store || query.is_negated {
            self.read_and_judge(query, command, &["get dialog text".into()], &command.target)?;
            self.close_dialog(reply);
            return Ok(());
        }
        let (word, expected) = match self.pattern(&command.target) {
            Pattern::Exact(text) => ("dialog", text),
            pattern => ("dialog matches", pattern.regex(true)?),
        };
        let [reply, answer] = self.reply_cells(reply);
        self.check(query, word, [template(&expected), reply, answer]);
        Ok(())
    }

    fn reply_cells(&mut self, reply: &Reply) -> [String; 2] {
        match reply {
            Reply::Accept(answer) => {
                ["accept".into(), answer.as_ref().map(|text| self.cell(text)).unwrap_or_default()]
            }
            Reply::Dismiss => ["dismiss".into(), String::new()],
        }
    }
}
