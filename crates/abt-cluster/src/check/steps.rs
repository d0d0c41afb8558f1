//! Turns the rows of a block into marks and nested steps.

use std::iter::Peekable;
use std::sync::Arc;

use abt_sheet::{Cell, Problem};

use super::Checker;
use crate::load::Document;
use crate::name::key;
use crate::syntax::{Grammar, Heading, Line};
use crate::{Argument, Branch, Claim, Marks, RoutineId, Row, Scope, Source, Step, StepKind};

const DEEPEST_NESTING: usize = 50;

type Lines<'a> = Peekable<std::slice::Iter<'a, Line>>;

/// Where a row stands.
pub(super) struct Site<'a> {
    pub scope: &'a Scope,
    pub heading: Heading,
}

impl Checker<'_> {
    /// Fills in the routines that [`Checker::declare`] made.
    pub(super) fn fill_routines(&mut self, documents: &[Document], scopes: &[Vec<Scope>]) {
        (0..self.routines.len()).for_each(|id| self.add_phrases(id));
        let mut id = 0;
        for (sheet, scope) in
            documents.iter().flat_map(|document| &document.sheets).zip(scopes.iter().flatten())
        {
            self.date_format = sheet.date_format();
            while self.routines.get(id).is_some_and(|routine| Arc::ptr_eq(&routine.scope.sheet, &scope.sheet))
            {
                self.fill(id);
                id += 1;
            }
        }
    }

    pub(super) fn fill(&mut self, id: RoutineId) {
        let (block, scope) = (self.blocks[id], self.routines[id].scope.clone());
        let site = Site { scope: &scope, heading: block.heading };
        let mut lines = block.body.iter().peekable();
        let marks = self.marks(&mut lines, &site);
        let rows = lines.clone().filter(|line| !line.key.starts_with("//"));
        let written: Vec<_> =
            rows.flat_map(|line| line.captions.iter().chain([&line.row])).cloned().collect();
        let needs_steps =
            matches!(block.heading, Heading::TestCase | Heading::DefineAction | Heading::Scenario);
        if written.is_empty() && needs_steps && marks.skip.is_none() && !block.is_marked {
            let hint = "add its rows below it; a case that is not written yet can have a `skip` row";
            self.mistakes.at_row(&block.line.row, format!("this `{}` has no steps", block.line.key), hint);
        }
        let steps = self.steps(&mut lines, &site, &mut Vec::new());
        let routine = &mut self.routines[id];
        (routine.marks, routine.steps, routine.written) = (marks, steps, written);
    }

    /// `None` for a row that calls an action.
    pub(super) fn grammar(&self, line: &Line, scope: &Scope) -> Option<Grammar> {
        Grammar::of(&line.key).filter(|_| crate::is_reserved(&line.key) || !self.is_action(scope, &line.key))
    }

    /// The marks below a heading that has no steps of its own.
    pub(super) fn only_marks(&mut self, body: &[Line], site: &Site<'_>) -> Marks {
        let mut lines = body.iter().peekable();
        let marks = self.marks(&mut lines, site);
        for Line { row, .. } in lines {
            let message = format!("`{}` belongs to no block, so it would never run", row.action);
            self.mistakes.at_row(row, message, "put a heading such as `test case` above it");
        }
        marks
    }

    fn marks(&mut self, lines: &mut Lines<'_>, site: &Site<'_>) -> Marks {
        use Heading::{BeforeEach, DefineAction, Initial, PlayGame, RunActionTable, Scenario, TestCase};
        let makes_cases = matches!(site.heading, TestCase | Scenario | RunActionTable | PlayGame);
        let is_mark = |grammar: Option<Grammar>| match grammar {
            Some(Grammar::Skip | Grammar::KnownBug) => makes_cases,
            Some(Grammar::Lock | Grammar::Borrow) => {
                makes_cases || matches!(site.heading, Initial | BeforeEach)
            }
            Some(Grammar::Phrase) => site.heading == DefineAction,
            _ => false,
        };
        let mut marks = Marks::default();
        while let Some(line) = lines.next_if(|line| is_mark(self.grammar(line, site.scope))) {
            let bound = self.bind_grammar(line);
            let text = bound.text(0);
            match (Grammar::of(&line.key), bound.cells[0]) {
                (Some(Grammar::Skip | Grammar::Lock), Some(cell))
                    if matches!(Source::of_text(text), Ok(Source::Expression(_))) =>
                {
                    let message =
                        format!("`{}` is settled before the run, so it takes no expression", line.key);
                    self.mistakes.at_cell(
                        &line.row,
                        cell.column,
                        Problem::new(message, format!("for plain text, write \\{text}")),
                    );
                }
                (Some(Grammar::Skip), _) => marks.skip = Some(text.trim_start_matches('\\').into()),
                // A ticket's number is often written #123.
                (Some(Grammar::KnownBug), _) => marks.known_bug = Some(text.trim_start_matches('\\').into()),
                (Some(Grammar::Lock), _) => marks.claims.push(Claim::Lock(key(text))),
                (Some(Grammar::Borrow), Some(cell)) => {
                    let table = self.mistakes.take(&line.row, cell.column, site.scope.table(text));
                    let variable = bound.result.clone().unwrap_or_else(|| key(text));
                    marks.claims.extend(table.map(|table| Claim::Borrow { table, variable }));
                }
                _ => {}
            }
        }
        marks
    }

    /// Reads on until a row that closes one of the `open` blocks, and leaves that row.
    fn steps(&mut self, lines: &mut Lines<'_>, site: &Site<'_>, open: &mut Vec<Grammar>) -> Vec<Step> {
        let mut steps: Vec<Step> = Vec::new();
        let goes_on =
            |line: &&Line, open: &[Grammar]| !opener_of(line).is_some_and(|opener| open.contains(&opener));
        while let Some(line) = lines.next_if(|line| goes_on(line, open)) {
            if let Some(Step { kind: StepKind::Return(_), .. }) =
                steps.last().filter(|_| !line.key.starts_with("//"))
            {
                let message = "this row follows a `return`, so it would never run";
                self.mistakes.at_row(&line.row, message, "move it above the `return`");
            }
            let kind = match self.grammar(line, site.scope) {
                None => self.call(line, site).map(StepKind::Call),
                Some(Grammar::If | Grammar::While | Grammar::ForEach) if open.len() >= DEEPEST_NESTING => {
                    let message = format!("blocks are nested more than {DEEPEST_NESTING} deep");
                    self.mistakes.at_row(
                        &line.row,
                        message,
                        "look for a missing `end if`, `end while` or `end for`",
                    );
                    lines.for_each(drop);
                    None
                }
                Some(Grammar::If) => Some(self.branches(line, lines, site, open)),
                Some(grammar @ (Grammar::While | Grammar::ForEach)) => {
                    self.repetition(grammar, line, lines, site, open)
                }
                Some(Grammar::Return) if site.heading == Heading::DefineAction => {
                    let value = self.bind_grammar(line).cells[0];
                    Some(StepKind::Return(value.and_then(|cell| self.argument(&line.row, cell))))
                }
                Some(grammar) => {
                    let message = format!("`{}` cannot stand here", line.row.action);
                    self.mistakes.at_row(&line.row, message, where_it_belongs(grammar));
                    None
                }
            };
            steps.extend(kind.map(|kind| Step { row: line.row.clone(), kind }));
        }
        steps
    }

    fn body(
        &mut self,
        opener: Grammar,
        lines: &mut Lines<'_>,
        site: &Site<'_>,
        open: &mut Vec<Grammar>,
    ) -> Vec<Step> {
        open.push(opener);
        let body = self.steps(lines, site, open);
        open.pop();
        body
    }

    fn close(&mut self, opening: &Line, end: &str, lines: &mut Lines<'_>) {
        match lines.next_if(|line| line.key == end) {
            Some(line) => drop(self.bind_grammar(line)),
            None => {
                let message = format!("this `{}` is never closed", opening.key);
                self.mistakes.at_row(
                    &opening.row,
                    message,
                    format!("add an `{end}` row below its last step"),
                );
            }
        }
    }

    fn branches(
        &mut self,
        first: &Line,
        lines: &mut Lines<'_>,
        site: &Site<'_>,
        open: &mut Vec<Grammar>,
    ) -> StepKind {
        let (mut branches, mut next, mut had_else) = (Vec::new(), Some(first), false);
        while let Some(line) = next {
            if std::mem::replace(&mut had_else, line.key == "else") {
                self.mistakes.at_row(
                    &line.row,
                    "this branch follows `else`, so it would never run",
                    "put `else` last",
                );
            }
            let cell = self.bind_grammar(line).cells.first().copied().flatten();
            let condition = cell.and_then(|cell| self.condition(&line.row, cell));
            branches.push(Branch {
                row: line.row.clone(),
                condition,
                body: self.body(Grammar::If, lines, site, open),
            });
            next = lines.next_if(|line| line.key == "else" || line.key == "else if");
        }
        self.close(first, "end if", lines);
        StepKind::If(branches)
    }

    fn repetition(
        &mut self,
        grammar: Grammar,
        line: &Line,
        lines: &mut Lines<'_>,
        site: &Site<'_>,
        open: &mut Vec<Grammar>,
    ) -> Option<StepKind> {
        let (bound, is_while) = (self.bind_grammar(line), grammar == Grammar::While);
        let body = self.body(grammar, lines, site, open);
        self.close(line, if is_while { "end while" } else { "end for" }, lines);
        let cell = bound.cells[0]?;
        if is_while {
            // The body's variables are still worth checking when the condition has a mistake.
            let never = Argument { column: cell.column, source: Source::Literal(false.into()) };
            return Some(StepKind::While {
                condition: self.condition(&line.row, cell).unwrap_or(never),
                body,
            });
        }
        let table = self.argument(&line.row, cell)?;
        if let Some(name) = table.source.literal() {
            self.lookup(site.scope, &line.row, cell.column, site.scope.table(name.as_str()));
        }
        Some(StepKind::ForEach { table, record: bound.result, body })
    }

    pub(super) fn argument(&mut self, row: &Arc<Row>, cell: &Cell) -> Option<Argument> {
        Some(Argument {
            column: cell.column,
            source: self.mistakes.take(row, cell.column, Source::of_cell(cell))?,
        })
    }

    pub(super) fn condition(&mut self, row: &Arc<Row>, cell: &Cell) -> Option<Argument> {
        let argument = self.argument(row, cell)?;
        if argument.source.literal().is_some_and(|value| value.truth().is_err()) {
            let hint = format!("a condition is an expression, so it starts with #: #{}", cell.text);
            self.mistakes.at_cell(
                row,
                cell.column,
                Problem::new(format!("`{}` is plain text", cell.text), hint),
            );
            return None;
        }
        Some(argument)
    }

    /// A name that is not found may be defined in a file that could not be read, which is reported already.
    pub(super) fn lookup<T>(
        &mut self,
        scope: &Scope,
        row: &Arc<Row>,
        column: u32,
        found: Result<T, Problem>,
    ) -> Option<T> {
        if scope.book.is_incomplete { found.ok() } else { self.mistakes.take(row, column, found) }
    }
}

fn opener_of(line: &Line) -> Option<Grammar> {
    match Grammar::of(&line.key)? {
        Grammar::ElseIf | Grammar::Else | Grammar::EndIf => Some(Grammar::If),
        Grammar::EndWhile => Some(Grammar::While),
        Grammar::EndFor => Some(Grammar::ForEach),
        _ => None,
    }
}

fn where_it_belongs(grammar: Grammar) -> &'static str {
    match grammar {
        Grammar::Return => "only an action under `define action` can return",
        Grammar::Skip | Grammar::KnownBug => {
            "put it directly below the `test case`, `run action table` or `play game` row that it marks"
        }
        Grammar::Lock | Grammar::Borrow => "put it directly below `test case`, `before each` or `initial`",
        Grammar::Phrase => "put it directly below `define action`",
        Grammar::Control => "put it below a `window` row",
        Grammar::EndWhile => "there is no open `while` above it",
        Grammar::EndFor => "there is no open `for each` above it",
        _ => "there is no open `if` above it",
    }
}
