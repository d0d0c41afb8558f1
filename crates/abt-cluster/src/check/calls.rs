//! Finds the action of a row, and checks its arguments as far as they are known before the run.

use std::sync::Arc;

use abt_sheet::{Cell, Problem};

use super::Checker;
use super::secrets::{Names, Share};
use super::steps::Site;
use crate::name::key;
use crate::syntax::{Bound, Heading, Line, bind, grammar_words, result_name};
use crate::table::Table;
use crate::{Argument, Call, Callee, Kind, Need, Parameter, Row, Scope, Signature, Source, Usage, Value};

impl Checker<'_> {
    pub(super) fn signature(&self, callee: Callee) -> &Signature {
        callee.signature(self.vocabulary, &self.routines)
    }

    fn callee(&self, name: &str, site: &Site<'_>) -> Option<Callee> {
        let outcome =
            || (site.heading == Heading::Scenario).then(|| site.scope.situation(name).ok()).flatten();
        let defined = site.scope.defined_action(name).map(Callee::Defined);
        defined
            .or_else(|| self.vocabulary.index_of(name).map(Callee::Word))
            .or_else(|| outcome().map(Callee::Outcome))
    }

    /// `None` for a row that is commented out or has no action.
    pub(super) fn call(&mut self, line: &Line, site: &Site<'_>) -> Option<Call> {
        let commented = line.key.strip_prefix("//").map(str::trim);
        let name = commented.unwrap_or(&line.key);
        let check = name.strip_prefix("assert ").map(|rest| format!("check {rest}"));
        let is_own = || site.scope.defined_action(name).is_some() || self.vocabulary.index_of(name).is_some();
        let check = check.filter(|check| !is_own() && self.is_action(site.scope, check));
        let Some(callee) = self.callee(check.as_deref().unwrap_or(name), site) else {
            if super::phrases::KEYWORDS.contains(&line.key.as_str()) {
                return self.call_by_phrase(line, site);
            }
            self.unknown_action(line, site);
            return None;
        };
        let signature = callee.signature(self.vocabulary, &self.routines);
        let bound = bind(line, signature, &mut self.mistakes);
        let call = commented.is_none().then(|| self.bound_call(callee, bound, &line.row, site.scope))?;
        Some(Call { is_assertion: check.is_some(), ..call })
    }

    fn unknown_action(&mut self, line: &Line, site: &Site<'_>) {
        let Line { row, key, captions } = line;
        if let Some(captions) = captions.as_ref().filter(|_| key.starts_with("//")) {
            let hint = "add its action, or make it a comment like the row below";
            return self.mistakes.at_row(captions, "this row has no action", hint);
        }
        if site.scope.book.is_incomplete {
            return;
        }
        let words = self.vocabulary.words().iter().chain(grammar_words().map(|(word, _)| word));
        let outcomes = site.scope.sheet.situations.keys().filter(|_| site.heading == Heading::Scenario);
        let own = site.scope.book.actions.keys().chain(outcomes);
        let names = words.map(|word| &word.name).chain(own).map(String::as_str);
        let hint = match site.scope.situation(key) {
            Ok(_) => "it is a situation, and only a scenario can name one as a step".into(),
            Err(_) => self.mistakes.suggest(
                key,
                names,
                "`abt actions` lists the words, and `define action` adds one",
            ),
        };
        self.mistakes.at_row(row, format!("there is no action `{}`", row.action), hint);
    }

    pub(super) fn bound_call(
        &mut self,
        callee: Callee,
        bound: Bound<'_>,
        row: &Arc<Row>,
        scope: &Scope,
    ) -> Call {
        let mut call = Call {
            callee,
            arguments: Vec::with_capacity(bound.cells.len()),
            rest: Vec::new(),
            result: bound.result,
            is_assertion: false,
        };
        let (mut table, mistakes) = (None, self.mistakes.count());
        for (index, cell) in bound.cells.iter().enumerate() {
            let parameter = &self.signature(callee).parameters[index];
            let (is_rest, is_name) = (parameter.need == Need::Rest, parameter.kind == Kind::Variable);
            let cells = if is_rest { &bound.rest[..] } else { cell.as_slice() };
            let mut arguments = Vec::new();
            for cell in cells {
                let argument = if is_name { self.variable_name(row, cell) } else { self.argument(row, cell) };
                if let Some(value) = argument.as_ref().and_then(|argument| argument.source.literal()) {
                    let checked = self.check_literal(
                        &self.signature(callee).parameters[index],
                        value,
                        scope,
                        &mut table,
                    );
                    self.mistakes.take(row, cell.column, checked);
                    if self.signature(callee).parameters[index].kind == Kind::Control {
                        self.warn_of_namesakes(callee, value.as_str(), row, cell.column, scope);
                    }
                    if self.takes_secret(&call, index, scope, &Names::new()) == Some(Share::Whole) {
                        self.secrets.insert(value.to_string());
                    }
                }
                arguments.extend(argument);
            }
            call.arguments.push(if is_rest { None } else { arguments.pop() });
            call.rest.append(&mut arguments);
        }
        if self.signature(callee).parameters.last().is_some_and(|last| last.usage == Usage::Named) {
            self.check_pairs(&bound.rest, row);
        }
        if self.mistakes.count() == mistakes {
            self.check_whole_row(&call, row);
        }
        call
    }

    /// A blank cell is left out, which would turn the next name into a value.
    fn check_pairs(&mut self, cells: &[&Cell], row: &Arc<Row>) {
        let is_whole = |pair: &&[&Cell]| matches!(pair, [name, value] if value.column == name.column + 1);
        if let Some(pair) = cells.chunks(2).find(|pair| !is_whole(pair)) {
            let hint = "names and values come in turn; for empty text, write <empty>";
            self.mistakes.at_cell(
                row,
                pair[0].column + 1,
                Problem::new("the name before this cell has no value", hint),
            );
        }
    }

    fn check_whole_row(&mut self, call: &Call, row: &Arc<Row>) {
        let (Callee::Word(word), Some(check)) = (call.callee, self.check_row) else { return };
        let parameters = self.vocabulary.words()[word].parameters.iter().zip(&call.arguments);
        let cells: Vec<&[Argument]> = parameters
            .map(|(parameter, cell)| if parameter.need == Need::Rest { &call.rest } else { cell.as_slice() })
            .collect();
        let literals = cells.iter().map(|cells| cells.iter().map(|cell| cell.source.literal()).collect());
        if let Err((parameter, problem)) = check(word, literals.collect()) {
            let cell = parameter.and_then(|index| cells[index].first());
            self.mistakes.at_cell(row, cell.map_or(row.place.column, |cell| cell.column), problem);
        }
    }

    fn variable_name(&mut self, row: &Arc<Row>, cell: &Cell) -> Option<Argument> {
        if let Some(name) = cell.text.strip_prefix('#') {
            let problem = Problem::new("this cell names a variable, so it has no #", format!("write {name}"));
            self.mistakes.at_cell(row, cell.column, problem);
        }
        let name = result_name(cell).unwrap_or(cell.text.trim_start_matches('#'));
        Some(Argument { column: cell.column, source: Source::Literal(key(name).into()) })
    }

    /// `table` carries the table of an earlier argument to the one that names its column.
    fn check_literal(
        &self,
        parameter: &Parameter,
        value: &Value,
        scope: &Scope,
        table: &mut Option<Arc<Table>>,
    ) -> Result<(), Problem> {
        let text = value.as_str();
        match parameter.kind {
            Kind::Control | Kind::Table if scope.book.is_incomplete => Ok(()),
            Kind::Control => self.check_control(text, scope),
            Kind::Table => scope.table(text).map(|found| *table = Some(found)),
            Kind::Column => table.iter().try_for_each(|table| table.column(text).map(drop)),
            _ => parameter.check.map_or(Ok(()), |check| check(value, self.date_format.as_deref())),
        }
    }
}
