//! Branches, loops, jumps and calls.

use std::collections::{HashMap, HashSet};
use std::iter::Peekable;
use std::slice::Iter;

use super::translator::{Outcome, Translator};
use super::{Command, Script};
use crate::book::{BYTES_OF_A_ROW, MOST_BYTES};
use crate::cells::{joined, variable};

pub const DEEPEST: usize = 30;

enum Node<'a> {
    Plain(&'a Command),
    /// Each branch starts with its `if`, `elseIf` or `else`.
    If(Vec<(&'a Command, Vec<Node<'a>>)>),
    /// The command that says how long it goes on, and the body.
    Loop(&'a Command, Vec<Node<'a>>),
    Label(&'a Command),
    Jump {
        command: &'a Command,
        condition: Option<&'a str>,
        label: &'a str,
    },
    /// A block that cannot be translated, and why.
    Broken(&'a Command, &'static str),
}

type Commands<'a> = Peekable<Iter<'a, Command>>;

/// Reads on to a command that closes a block, unless `depth` is 0.
fn nodes<'a>(commands: &mut Commands<'a>, depth: usize) -> Vec<Node<'a>> {
    let closes = |command: &Command| {
        matches!(&*command.key(), "else" | "elseif" | "end" | "endif" | "endwhile" | "repeatif")
    };
    let mut found = Vec::new();
    while let Some(command) = commands.next_if(|command| depth == 0 || !closes(command)) {
        let key = command.key();
        match key.as_str() {
            "if" | "while" | "times" | "foreach" | "do" if depth >= DEEPEST => {
                found.push(Node::Broken(command, "it is nested too deep"));
            }
            "if" | "while" | "times" | "foreach" | "do" => {
                let mut parts = vec![(command, nodes(commands, depth + 1))];
                while let Some(next) = commands.next_if(|next| key == "if" && next.key().starts_with("else"))
                {
                    parts.push((next, nodes(commands, depth + 1)));
                }
                let end = commands
                    .next_if(|end| end.key().starts_with(if key == "do" { "repeatif" } else { "end" }));
                match end {
                    None => {
                        for (opener, body) in parts {
                            found.extend(
                                [Node::Broken(opener, "its block is never closed")].into_iter().chain(body),
                            );
                        }
                    }
                    Some(_) if key == "if" => found.push(Node::If(parts)),
                    Some(end) => {
                        found.push(Node::Loop(if key == "do" { end } else { command }, parts.remove(0).1))
                    }
                }
            }
            "label" => found.push(Node::Label(command)),
            "goto" | "gotolabel" => {
                found.push(Node::Jump { command, condition: None, label: command.target.trim() })
            }
            "gotoif" => found.push(Node::Jump {
                command,
                condition: Some(&command.target),
                label: command.value.trim(),
            }),
            _ => found.push(Node::Plain(command)),
        }
    }
    found
}

/// Where a jump can go from a run of nodes, beyond its own labels.
#[derive(Clone, Default)]
struct Ways<'a> {
    /// The labels that mean its end.
    exits: HashSet<&'a str>,
    /// The label of the loop that it ends, and the variable that makes that loop go round again.
    again: Option<(&'a str, String)>,
}

impl<'a> Ways<'a> {
    /// Those of a part that is followed by `rest`.
    fn before(&self, rest: &[Node<'a>]) -> Self {
        let mut exits = HashSet::new();
        for node in rest {
            match node {
                Node::Label(label) => drop(exits.insert(label.target.trim())),
                Node::Plain(comment) if comment.name.is_empty() => {}
                _ => return Self { exits, again: None },
            }
        }
        Self { exits: &exits | &self.exits, again: self.again.clone() }
    }
}

impl<'a> Translator<'a> {
    pub(super) fn write_script(&mut self, index: usize) {
        if self.bytes > MOST_BYTES {
            return;
        }
        let outer = std::mem::replace(&mut self.script, &self.project.scripts[index]);
        let size = |command: &Command| BYTES_OF_A_ROW + command.target.len() + command.value.len();
        self.bytes += BYTES_OF_A_ROW + self.script.commands.iter().map(size).sum::<usize>();
        self.timeout = self.timeout.max(self.script.timeout);
        self.running.push(index);
        self.script.fault.iter().for_each(|fault| self.sheet.mark(fault));
        self.block(&nodes(&mut self.script.commands.iter().peekable(), 0), &Ways::default());
        self.running.pop();
        self.script = outer;
    }

    pub(super) fn run(&mut self, index: usize) -> Outcome {
        let Script { name, timeout, .. } = &self.project.scripts[index];
        // An action's controls name no frame.
        if let Some(action) = self.actions.get(&index).filter(|_| self.windows.frames.is_empty()) {
            self.timeout = self.timeout.max(*timeout);
            self.row([action]);
        } else if self.running.contains(&index) || self.running.len() > DEEPEST {
            return Err("the tests run each other in a circle, or too deep".into());
        } else {
            self.sheet.comment(&format!("The steps of `{name}`"));
            self.write_script(index);
            self.sheet.comment(&format!("The end of `{name}`"));
        }
        Ok(())
    }

    /// A block that may run any number of times. Which frame the commands after it are for is settled now.
    fn inner_block(&mut self, nodes: &[Node<'a>], ways: &Ways<'a>) {
        let frames = self.windows.frames.clone();
        self.block(nodes, ways);
        if std::mem::replace(&mut self.windows.frames, frames) != self.windows.frames {
            self.sheet
                .mark("this branch or loop changes the frame: see that each control names the right one");
        }
    }

    fn block(&mut self, nodes: &[Node<'a>], ways: &Ways<'a>) {
        let (mut labels, mut last_jumps) = (HashMap::new(), HashMap::new());
        for (index, node) in nodes.iter().enumerate() {
            match node {
                Node::Label(label) => drop(labels.insert(label.target.trim(), index)),
                Node::Jump { label, .. } => drop(last_jumps.insert(*label, index)),
                _ => {}
            }
        }
        self.depth += 1;
        let mut index = 0;
        while let Some(node) = nodes.get(index) {
            index += 1;
            let ahead = |label: &str, from: usize| {
                labels
                    .get(label)
                    .copied()
                    .filter(|at| *at >= from)
                    .or(ways.exits.contains(label).then_some(nodes.len()))
            };
            match node {
                Node::Plain(command) => self.command(command),
                Node::Broken(command, why) => {
                    self.attempt(command, |_| Outcome::<()>::Err((*why).into()));
                }
                Node::If(branches) => self.branches(branches),
                Node::Loop(command, body) => self.repeat(command, body),
                Node::Label(command) => {
                    let label = command.target.trim();
                    self.commands += 1;
                    if let Some(&last) =
                        last_jumps.get(label).filter(|last| **last >= index && self.depth < DEEPEST)
                    {
                        let flag = self.open_loop(&format!("repeat {label}"), command);
                        let ways = Ways { again: Some((label, flag)), ..ways.before(&nodes[last + 1..]) };
                        self.inner_block(&nodes[index..=last], &ways);
                        self.row(["end while"]);
                        index = last + 1;
                    }
                }
                Node::Jump { command, condition, label } => {
                    let again = ways.again.as_ref().filter(|(own, _)| own == label).map(|(_, flag)| flag);
                    let target = again.map_or_else(|| ahead(label, index), |_| Some(nodes.len()));
                    let Some((target, condition)) = self.attempt(command, |this| {
                        let target = target.filter(|_| this.depth < DEEPEST);
                        let target = target
                            .ok_or("it jumps into or out of a loop or a branch; write `if` or `while`")?;
                        Ok((target, condition.map(|source| this.condition(source)).transpose()?))
                    }) else {
                        continue;
                    };
                    let mut passed = &nodes[index..target];
                    index = target;
                    if let Some(flag) = again {
                        self.row([
                            "set variable",
                            flag,
                            &format!("#{}", condition.as_deref().unwrap_or("TRUE")),
                        ]);
                    }
                    let Some(condition) =
                        again.map(|flag| variable(flag)).filter(|_| condition.is_some()).or(condition)
                    else {
                        passed.iter().for_each(|node| self.pass_over(node));
                        continue;
                    };
                    // A jump over the next part, at the end of this one, makes that part the other branch.
                    let mut other: &[Node<'a>] = &[];
                    if let Some((Node::Jump { condition: None, label, .. }, start)) = passed.split_last()
                        && let Some(end) = ahead(label, target).filter(|_| again.is_none())
                    {
                        self.commands += 1;
                        (passed, other, index) = (start, &nodes[target..end], end);
                    }
                    let ways = ways.before(&nodes[index..]);
                    if passed.is_empty() && other.is_empty() {
                        continue;
                    }
                    self.row(["if", &format!("#NOT({condition})")]);
                    self.inner_block(passed, &ways);
                    if !other.is_empty() {
                        self.row(["else"]);
                        self.inner_block(other, &ways);
                    }
                    self.row(["end if"]);
                }
            }
        }
        self.depth -= 1;
    }

    /// Keeps what a jump always leaves out as comments.
    fn pass_over(&mut self, node: &Node<'a>) {
        let parts: Vec<(&Command, &[Node<'a>])> = match node {
            Node::If(branches) => branches.iter().map(|(command, body)| (*command, &body[..])).collect(),
            Node::Loop(command, body) => vec![(command, body)],
            Node::Plain(command)
            | Node::Label(command)
            | Node::Jump { command, .. }
            | Node::Broken(command, _) => {
                vec![(command, &[])]
            }
        };
        for (command, body) in parts {
            self.commands += usize::from(!command.name.is_empty());
            self.sheet.at(command.line);
            self.keep_as_comment(command, "the script jumps over it");
            body.iter().for_each(|node| self.pass_over(node));
        }
    }

    /// Starts a loop that goes round again only if the variable that this returns is set to TRUE.
    fn open_loop(&mut self, wanted: &str, command: &Command) -> String {
        let flag = self.variables.helper(wanted);
        self.sheet.at(command.line).step(["set variable", &flag, "TRUE"]);
        self.row(["while", &format!("#{}", variable(&flag))]);
        self.row(["set variable", &flag, "FALSE"]);
        flag
    }

    /// A cell for the condition, which never holds if it has no translation.
    fn condition_cell(&mut self, command: &Command) -> String {
        let condition = self.attempt(command, |this| this.condition(&command.target));
        crate::javascript::cell(condition.as_deref().unwrap_or("FALSE"))
    }

    fn branches(&mut self, branches: &[(&Command, Vec<Node<'a>>)]) {
        let mut open = 0;
        for (command, body) in branches {
            let first_row = self.sheet.at(command.line).rows.len();
            if open > 0 {
                self.row(["else"]);
            }
            if command.key() == "else" {
                self.commands += 1;
            } else {
                let condition = self.condition_cell(command);
                if open > 0 && self.sheet.rows.len() == first_row + 1 {
                    self.sheet.rows.pop();
                    self.row(["else if", &condition]);
                } else {
                    self.row(["if", &condition]);
                    open += 1;
                }
            }
            self.inner_block(body, &Ways::default());
        }
        self.commands += 1;
        (0..open).for_each(|_| self.row(["end if"]));
    }

    fn repeat(&mut self, command: &Command, body: &[Node<'a>]) {
        self.sheet.at(command.line);
        self.commands += 1;
        match command.key().as_str() {
            "while" => {
                let first_row = self.sheet.rows.len();
                let condition = self.condition_cell(command);
                let working_out = self.sheet.rows[first_row..].to_vec();
                self.row(["while", &condition]);
                self.inner_block(body, &Ways::default());
                self.sheet
                    .rows
                    .extend(working_out.into_iter().filter(|row| !row.is_mark() && !row.is_comment()));
            }
            "repeatif" => {
                let flag = self.open_loop(&format!("repeat {}", self.depth), command);
                self.inner_block(body, &Ways::default());
                let condition = self.condition_cell(command);
                self.row(["set variable", &flag, &condition]);
            }
            key => {
                let round = self.variables.helper(&format!("round {}", self.depth));
                if self
                    .attempt(command, |this| this.count_rounds(key == "foreach", command, &round))
                    .is_none()
                {
                    self.row(["while", "FALSE"]);
                }
                self.inner_block(body, &Ways::default());
            }
        }
        self.row(["end while"]);
    }

    fn count_rounds(&mut self, is_list: bool, command: &Command, round: &str) -> Outcome {
        let (own, list) =
            (variable(round), command.target.trim().trim_start_matches("${").trim_end_matches('}'));
        let list = is_list.then(|| format!("#{}", joined(&self.text(&format!("${{{list}}}")))));
        let rounds = match &list {
            Some(list) => {
                let rounds = self.variables.helper(&format!("rounds {}", self.depth));
                self.row(["get json", list, "length", &format!(">>{rounds}")]);
                variable(&rounds)
            }
            None => match command.target.trim().parse::<u32>() {
                Ok(number) => number.to_string(),
                Err(_) => format!("VALUE({})", joined(&self.text(&command.target))),
            },
        };
        self.row(["set variable", round, "0"]);
        self.row(["while", &format!("#{own} < {rounds}")]);
        if let Some(list) = list {
            let item = self.variables.set(&command.value, true)?;
            self.row(["get json", &list, &format!("#{own}"), &format!(">>{item}")]);
        }
        self.row(["set variable", round, &format!("#{own} + 1")]);
        Ok(())
    }
}
