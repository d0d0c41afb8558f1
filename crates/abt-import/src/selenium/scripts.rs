//! JavaScript: as an expression of the language where it is plain, and otherwise run in the page.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Command;
use super::queries::{Mode, Pattern, Query};
use super::translator::{Outcome, Translator};
use crate::cells::{literal, template, variable};
use crate::javascript;

/// Variables hold text, and a script expects the number, list or object that an earlier one gave.
const TYPED: &str = "const typed = (text) => { try { return JSON.parse(text); } catch { return text; } };";

static STORED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"storedVars(?:\[["']([^"']+)["']\]|\.(\w+))(\s*(?:=[^=]|[-+]=|\+\+|--))?"#)
        .expect("a valid pattern")
});
static WINDOW: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:selenium|this)\.(?:browserbot|page\(\))\.get(?:Current|User)Window\(\)")
        .expect("a valid pattern")
});

/// A variable, a sign and a constant.
static COMPARISON: LazyLock<Regex> = LazyLock::new(|| {
    let variable = r#"\$\{([^}]+)\}|storedVars\[["']([^"']+)["']\]|storedVars\.(\w+)"#;
    Regex::new(&format!(r#"^(?:{variable})\s*([=!]==?|[<>]=?)\s*(-?[\d.]+|"[^"]*"|'[^']*'|true|false)$"#))
        .expect("a valid pattern")
});
/// `run script` would give empty text, which a later script could not tell from a text.
const OR_NULL: &str = r#" ?? "null""#;

/// A script and the cells of its arguments.
struct Script {
    /// With slots.
    text: String,
    arguments: Vec<String>,
    is_typed: bool,
}

impl Script {
    fn cells(self, wrap: impl Fn(&str) -> String) -> Vec<String> {
        let text = wrap(self.text.trim());
        let text = if self.is_typed { format!("{TYPED}\n{text}") } else { text };
        [template(&text)].into_iter().chain(self.arguments).collect()
    }
}

fn returning(expression: &str) -> String {
    format!("return ({})", expression.trim_end_matches(';'))
}

/// Statements whose result is kept.
fn keeping(statements: &str, is_async: bool) -> String {
    let is_simple = |rest: &&str| !is_async && !rest.contains([';', '\n']) && !rest.contains("//");
    match statements.trim_end_matches(';').strip_prefix("return ").filter(is_simple) {
        Some(expression) => returning(expression) + OR_NULL,
        None => format!("return await (async () => {{\n{statements}\n}})(){OR_NULL}"),
    }
}

impl Translator<'_> {
    /// The old IDE pastes a variable's text into a script, so there `${x} + 1` adds.
    fn is_pasted(&self, source: &str) -> bool {
        !self.script.is_side && !source.contains("storedVars")
    }

    /// Whether the language gives a condition the answer that JavaScript does. It takes `007` for `7`, and
    /// JavaScript takes a variable alone for true whenever it is not empty.
    fn is_alike(&self, condition: &str) -> bool {
        let Some(found) = COMPARISON.captures(condition).filter(|_| !self.is_pasted(condition)) else {
            let has_bare_operand = condition.contains("&&")
                || condition.contains("||")
                || condition.replace("!=", "").contains('!');
            let compares = condition.contains(['<', '>', '=']) && !has_bare_operand;
            return ["true", "false"].contains(&condition) || (compares && self.is_pasted(condition));
        };
        let name = (1..=3).find_map(|group| found.get(group)).map_or("", |name| name.as_str());
        let (sign, constant) = (&found[4], &found[5]);
        match constant.chars().next() {
            Some('"' | '\'') => !sign.starts_with(['<', '>']),
            Some('t' | 'f') => self.variables.is_typed(name),
            _ => self.variables.is_typed(name) || sign.len() < "===".len(),
        }
    }

    fn expression(&mut self, source: &str) -> Option<String> {
        javascript::translate(source, self.is_pasted(source), &mut |token| {
            let stored = STORED.captures(token).filter(|found| found[0].len() == token.len());
            let stored = stored.and_then(|found| found.get(1).or(found.get(2))).map(|name| name.as_str());
            let name = stored.or_else(|| token.strip_prefix("${")?.strip_suffix('}'))?;
            self.variables.split(name).is_none().then(|| variable(&self.variables.read(name)))
        })
    }

    fn page_script(&mut self, source: &str) -> Outcome<Script> {
        if !self.windows.frames.is_empty() {
            return Err("abt runs scripts in the top document, and this one is for a frame".into());
        }
        let source = WINDOW.replace_all(source, "window");
        if STORED.captures_iter(&source).any(|found| found.get(3).is_some()) {
            return Err("its script sets a variable; let it return the value".into());
        }
        let (mut arguments, mut is_typed) = (Vec::new(), false);
        let mut argument = |this: &mut Self, name: &str| {
            let (name, path) =
                this.variables.split(name).map_or((name, ""), |(whole, _)| name.split_at(whole.len()));
            arguments.push(format!("#{}", variable(&this.variables.read(name))));
            let own = format!("args[{}]", arguments.len() - 1);
            is_typed |= this.variables.is_typed(name);
            if this.variables.is_typed(name) { format!("typed({own}){path}") } else { own }
        };
        let text = if self.script.is_side {
            crate::cells::fill_in(&source, |name| argument(self, name))
        } else {
            let named = |found: &Captures<'_>| {
                argument(self, found.get(1).or(found.get(2)).map_or("", |name| name.as_str()))
            };
            let text = STORED.replace_all(&source, named).into_owned();
            self.text(&text)
        };
        if !self.script.is_side
            && ["selenium.", "browserbot", "storedVars"].iter().any(|own| text.contains(own))
        {
            return Err("its script uses Selenium's own objects".into());
        }
        Ok(Script { text, arguments, is_typed })
    }

    /// Works out a script of the old IDE, whose value is that of its last statement, or a condition.
    pub(super) fn evaluate(&mut self, source: &str, result: Option<&str>) -> Outcome {
        let mut script = self.page_script(source)?;
        let ending = if result.is_none() || source.starts_with("Boolean(") { "" } else { OR_NULL };
        let cells = if script.text.trim().trim_end_matches(';').contains([';', '\n']) {
            script.arguments.push(template(&script.text));
            let last = script.arguments.len() - 1;
            script.cells(|_| format!("return eval(args[{last}]){ending}"))
        } else {
            script.cells(|text| returning(text) + ending)
        };
        self.run_script(cells, result);
        Ok(())
    }

    fn run_script(&mut self, cells: Vec<String>, result: Option<&str>) {
        self.row(
            ["run script".into()].into_iter().chain(cells).chain(result.map(|name| format!(">>{name}"))),
        );
    }

    /// The expression of a condition. One that needs the page is worked out by a row first.
    pub(super) fn condition(&mut self, source: &str) -> Outcome<String> {
        let source = source.trim().trim_end_matches(';');
        if let Some(expression) = self.is_alike(source).then(|| self.expression(source)).flatten() {
            return Ok(expression);
        }
        let name = self.variables.helper("it holds");
        self.evaluate(&format!("Boolean({source})"), Some(&name))?;
        Ok(variable(&name))
    }

    pub(super) fn script_command(&mut self, key: &str, source: &str, result: &str) -> Outcome {
        if key == "geteval" {
            return self.evaluate(source, None);
        }
        let keeps = key != "runscript" && !result.trim().is_empty();
        let returned = source
            .trim()
            .strip_prefix("return ")
            .map(|rest| rest.trim().trim_end_matches(';'))
            .filter(|_| keeps);
        let text =
            returned.filter(|text| text.starts_with(['"', '\''])).and_then(|text| self.expression(text));
        if let Some(text) = text.filter(|text| text.matches('"').count() == 2 && text.ends_with('"')) {
            let name = self.variables.set(result, false)?;
            self.row(["set variable", &name, &literal(text.trim_matches('"'))]);
            return Ok(());
        }
        let part = returned.and_then(|text| text.strip_prefix("${")?.split_once("}."));
        let is_field = |path: &str| path != "length" && path.chars().all(|c| c.is_alphanumeric() || c == '_');
        if let Some((whole, path)) =
            part.filter(|(whole, path)| self.variables.is_typed(whole) && is_field(path))
        {
            let (whole, name) = (self.variables.read(whole), self.variables.set(result, true)?);
            self.row(["get json", &format!("#{}", variable(&whole)), path, &format!(">>{name}")]);
            return Ok(());
        }
        let wrap = |text: &str| if keeps { keeping(text, key == "executeasyncscript") } else { text.into() };
        let cells = self.page_script(source)?.cells(wrap);
        let name = keeps.then(|| self.variables.set(result, true)).transpose()?;
        self.run_script(cells, name.as_deref());
        Ok(())
    }

    pub(super) fn script_query(&mut self, query: &Query, subject: &str, command: &Command) -> Outcome {
        let Command { target, value, .. } = command;
        match query.mode {
            Mode::Store => {
                let sum = self.expression(target).filter(|sum| !sum.contains(['<', '>', '=', '(', 'T', 'F']));
                let Some(sum) = sum else {
                    let name = self.variables.read(value.trim());
                    self.evaluate(target, Some(&name))?;
                    return self.variables.set(value, true).map(drop);
                };
                let name = self.variables.set(value, true)?;
                self.row(["set variable", &name, &javascript::cell(&sum)]);
            }
            Mode::Wait => {
                let mut script = self.page_script(target)?;
                let own = script.arguments.len();
                script.arguments.push(template(&script.text));
                let test = match (subject, self.pattern(value)) {
                    ("condition", _) => format!("Boolean(eval(args[{own}]))"),
                    (_, Pattern::Exact(text)) => {
                        script.arguments.push(template(&text));
                        format!(
                            "String(eval(args[{own}])) {} args[{}]",
                            if query.is_negated { "!==" } else { "===" },
                            own + 1
                        )
                    }
                    _ => return Err("abt cannot wait for a script to match a pattern".into()),
                };
                self.check(query, "script", script.cells(|_| returning(&test)));
            }
            _ => {
                let name = self.variables.helper("actual");
                self.evaluate(target, Some(&name))?;
                self.judge(query, &variable(&name), value)?;
            }
        }
        Ok(())
    }
}
