//! The commands that read something, and `assert`, `verify`, `waitFor` or `store` it.

use regex::Regex;

use super::Command;
use super::locators::selector;
use super::translator::{Outcome, Translator};
use crate::cells::{has_slot, joined, template, variable, would_split};

const BODY: &str = "css=body";

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Assert,
    Verify,
    Wait,
    Store,
}

pub struct Query {
    pub mode: Mode,
    pub is_negated: bool,
    /// What it reads, such as `text` or `elementpresent`.
    subject: String,
}

/// Each holds text with slots.
pub enum Pattern {
    Exact(String),
    Wildcards(String),
    Regex(String),
}

impl Query {
    pub fn of(key: &str) -> Option<Self> {
        let modes = [
            ("assert", Mode::Assert),
            ("verify", Mode::Verify),
            ("waitfor", Mode::Wait),
            ("store", Mode::Store),
        ];
        let (rest, mode) =
            modes.into_iter().find_map(|(start, mode)| Some((key.strip_prefix(start)?, mode)))?;
        Some(Self { mode, is_negated: rest.contains("not"), subject: rest.replacen("not", "", 1) })
    }

    pub fn is_about_dialog(&self) -> bool {
        matches!(self.subject.as_str(), "alert" | "confirmation" | "prompt")
    }

    fn either<'a>(&self, plain: &'a str, negated: &'a str) -> &'a str {
        if self.is_negated { negated } else { plain }
    }
}

impl Pattern {
    /// `is_whole` says whether wildcards and exact texts must match all of a text.
    pub fn regex(&self, is_whole: bool) -> Outcome<String> {
        let regex = match self {
            Self::Regex(regex) if has_slot(regex) => return Ok(regex.clone()),
            Self::Regex(regex) => regex.clone(),
            Self::Exact(text) | Self::Wildcards(text) if has_slot(text) => {
                return Err("its pattern mixes wildcards and variables".into());
            }
            Self::Exact(text) | Self::Wildcards(text) => {
                let mut regex =
                    regex::escape(&abt_cluster::name::fold(text)).replace(r"\-", "-").replace(r"\#", "#");
                if let Self::Wildcards(_) = self {
                    regex = regex.replace(r"\*", ".*").replace(r"\?", ".");
                }
                if is_whole { format!("^{regex}$") } else { regex }
            }
        };
        Regex::new(&regex).map_err(|_| "abt cannot read its regular expression")?;
        Ok(regex)
    }
}

impl Translator<'_> {
    pub(super) fn pattern(&mut self, source: &str) -> Pattern {
        let (kind, rest) = source.split_once(':').unwrap_or_default();
        let (is_glob, text) = match kind {
            "regexp" | "regex" => return Pattern::Regex(self.text(rest)),
            "regexpi" => return Pattern::Regex(format!("(?i){}", self.text(rest))),
            "exact" | "glob" => (kind == "glob", self.text(rest)),
            _ => (!self.script.is_side, self.text(source)),
        };
        if is_glob && text.contains(['*', '?']) { Pattern::Wildcards(text) } else { Pattern::Exact(text) }
    }

    /// Selenium ends a test whose wait runs out, as it does one whose `assert` fails.
    pub(super) fn check(&mut self, query: &Query, word: &str, cells: impl IntoIterator<Item = String>) {
        let verb = if query.mode == Mode::Verify { "check" } else { "assert" };
        self.row([format!("{verb} {word}")].into_iter().chain(cells));
    }

    pub(super) fn query(&mut self, query: &Query, command: &Command) -> Outcome {
        let Command { target, value, .. } = command;
        let stores = query.mode == Mode::Store;
        match query.subject.as_str() {
            _ if stores && query.is_negated => Err("abt has no such command".into()),
            "" | "expression" | "json" if stores => {
                let (text, name) = (self.cell(target), self.variables.set(value, query.subject == "json")?);
                self.row(["set variable", &name, &text]);
                Ok(())
            }
            "" => {
                let name = self.variables.read(target.trim_start_matches("${").trim_end_matches('}'));
                self.judge(query, &variable(&name), value)
            }
            "expression" => {
                let actual = joined(&self.text(target));
                self.judge(query, &actual, value)
            }
            "eval" | "condition" => self.script_query(query, &query.subject, command),
            "elementpresent" | "visible" | "elementvisible" | "editable" | "elementeditable" | "checked"
            | "ordered" => self.state(query, command),
            "textpresent" => self.text_present(query, command),
            "alertpresent" | "confirmationpresent" | "promptpresent" if !stores => {
                match query.is_negated {
                    true => self.keep_as_comment(command, "a dialog that no row answers is an error"),
                    false => {
                        let name = self.variables.helper("dialog");
                        self.row(["get dialog text", &format!(">>{name}")]);
                    }
                }
                Ok(())
            }
            "cookiepresent" if !stores => {
                let name = self.cell(target);
                self.check(query, query.either("cookie", "cookie absent"), [name]);
                Ok(())
            }
            _ => self.text_query(query, command),
        }
    }

    /// The subjects that are a text.
    fn text_query(&mut self, query: &Query, command: &Command) -> Outcome {
        let Command { target, value, .. } = command;
        let (noun, cells, expected) = match query.subject.as_str() {
            "text" | "selectedlabel" => ("text", vec![self.control(target)?], value),
            // `check value` is content with a list's text too.
            "selectedvalue" if query.mode != Mode::Store && !value.is_empty() && !would_split(value) => {
                let (first_row, list) = (self.sheet.rows.len(), self.any_control(target)?);
                if let Pattern::Exact(text) = self.pattern(value) {
                    let chosen =
                        self.control_with(target, &format!(";including=hidden;property=value:{text}"))?;
                    self.check_present(query, list, chosen, !query.is_negated);
                    return Ok(());
                }
                self.sheet.rows.truncate(first_row);
                ("value", vec![self.any_control(target)?], value)
            }
            "value" | "selectedvalue" => ("value", vec![self.any_control(target)?], value),
            "title" => ("title", vec![], target),
            "location" => ("url", vec![], target),
            "bodytext" => ("text", vec![self.control(BODY)?], target),
            "cookiebyname" => ("cookie", vec![self.cell(target)], value),
            "xpathcount" => (
                "count",
                vec![self.any_control(&format!("xpath={}", target.trim_start_matches("xpath=")))?],
                value,
            ),
            "csscount" => (
                "count",
                vec![self.any_control(&format!("css={}", target.trim_start_matches("css=")))?],
                value,
            ),
            "elementcount" => ("count", vec![self.any_control(target)?], value),
            "attribute" => {
                let (locator, attribute) =
                    target.rsplit_once('@').ok_or("it names no attribute after an @")?;
                (
                    "attribute",
                    vec![self.any_control(locator.trim_end_matches('/'))?, self.cell(attribute)],
                    value,
                )
            }
            "table" => ("text", vec![self.table_cell(target)?], value),
            _ => return Err("abt has no such command".into()),
        };
        let first_row = self.sheet.rows.len();
        let direct = match (query.mode, self.pattern(expected), query.is_negated, noun) {
            (Mode::Store, ..) => None,
            (_, Pattern::Exact(_), false, "url") => {
                Some(("", self.address(expected.trim_start_matches("exact:"))))
            }
            (_, Pattern::Exact(text), false, _) => Some(("", template(&text))),
            (_, Pattern::Exact(text), true, "text" | "value") => Some((" differs", template(&text))),
            (_, Pattern::Wildcards(text), false, "text") => Some((" like", template(&text))),
            (_, pattern, true, "text") => Some((" does not match", template(&pattern.regex(true)?))),
            (_, _, _, "count" | "cookie") | (_, _, true, _) => None,
            (_, pattern, false, _) => Some((" matches", template(&pattern.regex(true)?))),
        };
        if let Some((ending, expected)) = direct {
            self.check(query, &format!("{noun}{ending}"), cells.into_iter().chain([expected]));
            return Ok(());
        }
        self.sheet.rows.truncate(first_row);
        let getter: Vec<String> = [format!("get {noun}")].into_iter().chain(cells).collect();
        self.read_and_judge(query, command, &getter, expected)
    }

    /// Reads a value with a row that gives a result, and then keeps or compares it.
    pub(super) fn read_and_judge(
        &mut self,
        query: &Query,
        command: &Command,
        getter: &[String],
        expected: &str,
    ) -> Outcome {
        let name = match query.mode {
            Mode::Store => self.variables.set(stored_name(command), query.subject.ends_with("count"))?,
            Mode::Wait if !query.is_about_dialog() => return Err("no check waits for just this".into()),
            _ => self.variables.helper("actual"),
        };
        self.row(getter.iter().chain([&format!(">>{name}")]));
        if query.mode == Mode::Store { Ok(()) } else { self.judge(query, &variable(&name), expected) }
    }

    /// `actual` is an expression.
    pub(super) fn judge(&mut self, query: &Query, actual: &str, expected: &str) -> Outcome {
        match self.pattern(expected) {
            Pattern::Exact(text) => {
                self.check(
                    query,
                    query.either("equal", "not equal"),
                    [format!("#{actual}"), template(&text)],
                );
            }
            pattern if query.is_negated => {
                let test = format!("#REGEXTEST({actual}, {})", joined(&pattern.regex(true)?));
                self.check(query, "equal", [test, "FALSE".into()]);
            }
            pattern => self.check(query, "matches", [format!("#{actual}"), template(&pattern.regex(true)?)]),
        }
        Ok(())
    }

    /// The subjects that are true or false.
    fn state(&mut self, query: &Query, Command { target, value, .. }: &Command) -> Outcome {
        let subject = query.subject.trim_start_matches("element");
        let control = match subject {
            "present" | "checked" => self.any_control(target)?,
            "ordered" => self.any_control(&format!("css={} ~ {}", selector(target)?, selector(value)?))?,
            _ => self.control(target)?,
        };
        match (query.mode, subject) {
            (Mode::Store, "editable" | "ordered") => return Err("abt can check this, but not keep it".into()),
            (Mode::Store, "checked") => {
                self.store_truth(value, ["get value", &control], |it| format!("{it} = \"on\""))?
            }
            (Mode::Store, _) => self.store_truth(value, ["get count", &control], |it| format!("{it} > 0"))?,
            (_, "checked") => {
                self.check(query, "state", [control, query.either("checked", "unchecked").into()])
            }
            (_, "editable") => {
                // To Selenium a list or a button is editable too, which `check state` would refuse.
                let locked = self.control_with(target, ";css=:disabled, [readonly]")?;
                self.check_present(query, control, locked, query.is_negated);
            }
            // The first IDE fails where the control is missing.
            (Mode::Assert | Mode::Verify, "visible") if query.is_negated => {
                let present = self.any_control(target)?;
                self.check_present(query, present, control, false);
            }
            _ => self.check(query, query.either("exists", "absent"), [control]),
        }
        Ok(())
    }

    /// Checks that the control is there, and whether it also fits a narrower recognition.
    fn check_present(&mut self, query: &Query, control: String, narrower: String, fits: bool) {
        if !fits {
            self.check(query, "exists", [control]);
        }
        self.check(query, if fits { "exists" } else { "absent" }, [narrower]);
    }

    fn store_truth(
        &mut self,
        theirs: &str,
        [word, control]: [&str; 2],
        test: impl Fn(&str) -> String,
    ) -> Outcome {
        let name = self.variables.set(theirs, true)?;
        self.row([word, control, &format!(">>{name}")]);
        self.row(["set variable", &name, &format!("#IF({}, \"true\", \"false\")", test(&variable(&name)))]);
        Ok(())
    }

    fn text_present(&mut self, query: &Query, command: &Command) -> Outcome {
        // Selenium searches only the frame that it is in.
        let (body, is_framed) = (self.control(BODY)?, !self.windows.frames.is_empty());
        match (query.mode, self.pattern(&command.target)) {
            (_, Pattern::Exact(text)) if text.trim().is_empty() => {
                return Err("it searches for empty text".into());
            }
            (Mode::Store, pattern) => {
                let regex = if let Pattern::Exact(_) = pattern { None } else { Some(pattern.regex(false)?) };
                let test = |page: &str| match (&pattern, &regex) {
                    (Pattern::Exact(text), _) => format!("ISNUMBER(FIND({}, {page}))", joined(text)),
                    (_, regex) => {
                        format!("REGEXTEST({page}, {})", joined(regex.as_deref().unwrap_or_default()))
                    }
                };
                self.store_truth(&command.value, ["get text", &body], test)?;
            }
            (_, Pattern::Exact(text)) if is_framed => {
                self.check(query, query.either("text contains", "text lacks"), [body, template(&text)])
            }
            (_, Pattern::Exact(text)) => {
                self.check(query, query.either("page contains", "page lacks"), [template(&text)])
            }
            (_, pattern) if query.is_negated || is_framed => {
                let word = query.either("text matches", "text does not match");
                self.check(query, word, [body, template(&pattern.regex(false)?)]);
            }
            (_, pattern) => self.check(query, "page matches", [template(&pattern.regex(false)?)]),
        }
        Ok(())
    }

    /// `table.row.column`, which count from 0.
    fn table_cell(&mut self, address: &str) -> Outcome<String> {
        let mut parts = address.rsplitn(3, '.');
        let mut number = || parts.next()?.parse::<u16>().ok().map(|number| u32::from(number) + 1);
        let ((column, row), table) =
            number().zip(number()).zip(parts.next()).ok_or("its cell is not like table.1.4")?;
        self.control_with(table, &format!(r";\;xpath=(./tr | ./*/tr)[{row}]/*[{column}]"))
    }
}

/// A command that reads with no argument has the variable's name as its target.
fn stored_name(command: &Command) -> &str {
    if command.value.trim().is_empty() { &command.target } else { &command.value }
}
