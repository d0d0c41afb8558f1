//! Checks the cells that name a control, above all for names that can match nothing.

use std::sync::{Arc, LazyLock};

use abt_sheet::Problem;
use regex::Regex;

use super::Checker;
use crate::name::key;
use crate::{Call, Callee, Kind, Row, Scope, Target};

impl Checker<'_> {
    pub(super) fn check_control(&self, text: &str, scope: &Scope) -> Result<(), Problem> {
        let check = &self.vocabulary.check_recognition;
        let Some(target) = scope.mapped_control(text)? else { return check(&Target::unmapped(text)) };
        let (name, place) = target.entry.clone().unwrap_or_default();
        let about = |what: String, problem: Problem| {
            Problem::new(format!("{what} cannot be used: {}", problem.message), problem.hint)
        };
        if let Some(window) = &target.window {
            check(&Target::unmapped(window))
                .map_err(|problem| about(format!("the window of `{name}`, in {},", place.file), problem))?;
        }
        check(&target).map_err(|problem| about(format!("`{name}`, at {place},"), problem))
    }

    pub(super) fn warn_of_namesakes(
        &mut self,
        callee: Callee,
        text: &str,
        row: &Arc<Row>,
        column: u32,
        scope: &Scope,
    ) {
        if self.signature(callee).accepts_absence
            && scope.mapped_control(text) == Ok(None)
            && let Some(advice) = scope.namesakes(text).advice()
        {
            let message = format!("`{text}` is a name in a map too, but here it is read as visible text");
            self.mistakes.warn_at(row.place.in_column(column), Some(row), Problem::new(message, advice));
        }
    }

    /// Finds `list.delete(#name)` and `Delete in row #name`, where `name` is a variable.
    pub(super) fn find_unread_variables(
        &mut self,
        call: &Call,
        row: &Arc<Row>,
        scope: &Scope,
        is_variable: impl Fn(&Self, &str) -> bool,
    ) {
        static LAST_PART: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i)(?:\sin\s+row\s+|\sunder\s+|^(?:id|name|text|link|label)=)(#.+)$")
                .expect("it is valid")
        });
        for (index, argument) in call.arguments.iter().enumerate() {
            let Some(argument) = argument else { continue };
            let Some(text) = argument.source.literal().map(|value| value.as_str()) else { continue };
            if !text.contains('#') {
                continue;
            }
            // Any argument of a defined action may become a control further on.
            let is_control = self.signature(call.callee).parameters[index].kind == Kind::Control;
            let mapped = scope.mapped_control(text).ok().flatten().unwrap_or_default();
            let values = mapped.values.iter().map(|(_, value)| value.as_str());
            let last = LAST_PART.captures(text).filter(|_| is_control).and_then(|found| found.get(1));
            let mut parts = values.chain(last.map(|last| last.as_str()));
            let is_unread =
                |part: &&str| part.strip_prefix('#').is_some_and(|name| is_variable(self, &key(name)));
            if let Some(part) = parts.find(is_unread) {
                let message = format!("`{part}` is plain text here, because the cell does not start with #");
                let joined =
                    text.replace('"', "\"\"").replacen(part, &format!("\" & {} & \"", &part[1..]), 1);
                let hint = format!("for the variable's value, write #\"{joined}\"").replace(" & \"\"", "");
                self.mistakes.at_cell(row, argument.column, Problem::new(message, hint));
            }
        }
    }
}
