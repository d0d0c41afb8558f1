//! Collects the names that sheets define, so that a row can use one that is defined below it.

use std::collections::HashMap;
use std::collections::hash_map::Entry as Slot;
use std::sync::Arc;

use abt_secrets::suggests_secret;
use abt_sheet::{Cell, Problem};

use super::Checker;
use crate::controls::{Entry, MapFile, Target, Window, Windows};
use crate::load::Document;
use crate::name::{fold, key};
use crate::scope::{Book, Definitions};
use crate::syntax::{Block, Bound, Grammar, Heading, Line, SheetTree, bind};
use crate::table::Table;
use crate::{Argument, Marks, Need, Parameter, Returns, Routine, RoutineId, Row, Scope, Signature, Source};

/// What one file defines for the whole of its workbook.
#[derive(Default)]
struct Shared {
    sheets: Vec<Arc<Definitions>>,
    /// For each sheet, the routines that stand in it.
    routines: Vec<std::ops::Range<RoutineId>>,
    actions: Vec<RoutineId>,
    windows: Vec<(Arc<Row>, Window)>,
}

impl<'a> Checker<'a> {
    /// Returns the scope of each sheet of each document.
    pub(super) fn declare(&mut self, documents: &'a [Document]) -> Vec<Vec<Scope>> {
        let mut all: Vec<Shared> = documents.iter().map(|_| Shared::default()).collect();
        for (document, shared) in documents.iter().zip(&mut all) {
            document.sheets.iter().for_each(|sheet| self.declare_sheet(sheet, shared));
        }
        let scopes = |(index, own): (usize, &Shared)| {
            let book = Arc::new(self.book(index, documents, &all));
            let scope = |(sheet, routines): (&Arc<Definitions>, &std::ops::Range<RoutineId>)| {
                let scope = Scope { book: book.clone(), sheet: sheet.clone() };
                self.routines[routines.clone()].iter_mut().for_each(|routine| routine.scope = scope.clone());
                scope
            };
            own.sheets.iter().zip(&own.routines).map(scope).collect()
        };
        all.iter().enumerate().map(scopes).collect()
    }

    fn book(&mut self, index: usize, documents: &[Document], all: &[Shared]) -> Book {
        fn visit(index: usize, documents: &[Document], order: &mut Vec<usize>) {
            if !order.contains(&index) {
                documents[index].uses.iter().for_each(|used| visit(*used, documents, order));
                order.push(index);
            }
        }
        let mut order = Vec::new();
        visit(index, documents, &mut order);
        let mut book = Book { is_incomplete: documents[index].is_incomplete, ..Book::default() };
        let maps: Vec<&MapFile> = order.iter().filter_map(|each| documents[*each].map.as_ref()).collect();
        let (mut windows, mut window_rows) = (MapFile::windows(&maps), HashMap::new());
        for &each in &order {
            let sheets = if each == index { &mut book.own_sheets } else { &mut book.used_sheets };
            sheets.extend(all[each].sheets.iter().cloned());
            all[each].actions.iter().for_each(|id| self.add_routine(&mut book.actions, *id, "an action"));
            for (row, window) in &all[each].windows {
                match window_rows.insert(key(&window.name), row) {
                    Some(first) => {
                        self.mistakes.duplicate(row, &format!("a window `{}`", window.name), &first.place)
                    }
                    None => windows.push(window.clone()),
                }
            }
        }
        book.windows = Windows::new(windows);
        book
    }

    fn add_routine(&mut self, names: &mut HashMap<String, RoutineId>, id: RoutineId, what: &str) {
        let Routine { row, signature: Signature { name, .. }, .. } = &self.routines[id];
        match names.entry(key(name)) {
            _ if name.is_empty() => {}
            Slot::Vacant(slot) => drop(slot.insert(id)),
            Slot::Occupied(first) => {
                self.mistakes.duplicate(
                    row,
                    &format!("{what} `{name}`"),
                    &self.routines[*first.get()].row.place,
                );
                self.is_run.insert(id);
            }
        }
    }

    pub(super) fn bind_grammar<'l>(&mut self, line: &'l Line) -> Bound<'l> {
        bind(line, Grammar::signature(&line.key).expect("it is grammar"), &mut self.mistakes)
    }

    fn declare_sheet(&mut self, sheet: &'a SheetTree, shared: &mut Shared) {
        let mut own = Definitions { place: sheet.place.clone(), ..Definitions::default() };
        let (first, mut situation, mut moves) = (self.routines.len(), None, HashMap::new());
        for block in &sheet.blocks {
            let row = &block.line.row;
            match block.heading {
                Heading::DefineAction => shared.actions.push(self.named_routine(block)),
                Heading::Scenario => {
                    let id = self.named_routine(block);
                    self.add_routine(&mut own.scenarios, id, "a scenario");
                }
                Heading::Situation => {
                    let id = self.named_routine(block);
                    self.add_routine(&mut own.situations, id, "a situation");
                    (situation, moves) = (Some(id), HashMap::new());
                }
                Heading::Move => {
                    let id = self.named_routine(block);
                    self.add_routine(&mut moves, id, "a move");
                    match situation {
                        Some(situation) => self.moves.entry(situation).or_default().push(id),
                        None => self.mistakes.at_row(
                            row,
                            "this move has no situation above it",
                            "put it below the situation that it leaves",
                        ),
                    }
                }
                Heading::Reset => self.only_routine(&mut own.reset, block),
                Heading::EverySituation => self.only_routine(&mut own.every_situation, block),
                Heading::Window => shared.windows.push((row.clone(), self.window(block))),
                Heading::Table => {
                    let table = self.table(block);
                    match own.tables.entry(key(&table.name)) {
                        Slot::Vacant(slot) => drop(slot.insert(Arc::new(table))),
                        Slot::Occupied(first) => {
                            self.mistakes.duplicate(
                                row,
                                &format!("a table `{}`", table.name),
                                &first.get().row.place,
                            );
                        }
                    }
                }
                Heading::Use => {
                    self.bind_grammar(&block.line);
                }
                _ => {}
            }
        }
        shared.sheets.push(Arc::new(own));
        shared.routines.push(first..self.routines.len());
    }

    fn table(&mut self, block: &Block) -> Table {
        let name = fold(self.bind_grammar(&block.line).text(0));
        let table = Table::read(&name, block, &mut self.mistakes);
        self.note_secret_columns(&table, |column| suggests_secret(&column.name));
        table
    }

    /// A routine whose steps are still to be filled in.
    pub(super) fn new_routine(&mut self, block: &'a Block, name: &str, scope: Scope) -> RoutineId {
        self.blocks.push(block);
        self.routines.push(Routine {
            row: block.line.row.clone(),
            signature: Signature::new(&fold(name)),
            defaults: Vec::new(),
            marks: Marks::default(),
            steps: Vec::new(),
            written: Vec::new(),
            scope,
        });
        self.routines.len() - 1
    }

    /// For a heading that a sheet can have once.
    pub(super) fn only_routine(&mut self, slot: &mut Option<RoutineId>, block: &'a Block) {
        self.bind_grammar(&block.line);
        let id = self.new_routine(block, &block.line.key, Scope::default());
        if let Some(first) = slot.replace(id) {
            let what = format!("a block `{}` in this sheet", block.line.key);
            self.mistakes.duplicate(&block.line.row, &what, &self.routines[first].row.place);
            self.is_run.insert(first);
        }
    }

    fn named_routine(&mut self, block: &'a Block) -> RoutineId {
        let (bound, row) = (self.bind_grammar(&block.line), &block.line.row);
        let id = self.new_routine(block, bound.text(0), Scope::default());
        if let (Heading::DefineAction, Some(cell)) = (block.heading, bound.cells[0])
            && (crate::is_reserved(&key(&cell.text)) || cell.text.starts_with("//"))
        {
            let message =
                format!("`{}` is a word of the language, so no action can have that name", cell.text);
            self.mistakes.at_cell(row, cell.column, Problem::new(message, "choose another name"));
        }
        bound.rest.into_iter().for_each(|cell| self.add_parameter(id, cell));
        let gives_value = |line: &Line| line.key == "return" && !line.row.cells.is_empty();
        if block.heading == Heading::DefineAction && block.body.iter().any(gives_value) {
            self.routines[id].signature.returns = Returns::Value;
        }
        id
    }

    fn add_parameter(&mut self, id: RoutineId, cell: &Cell) {
        let row = self.routines[id].row.clone();
        let (name, default) =
            cell.text.split_once('=').map_or((&*cell.text, None), |(n, d)| (n, Some(d.trim())));
        let name = fold(name);
        let is_taken =
            self.routines[id].signature.parameters.iter().any(|other| key(&other.name) == key(&name));
        if is_taken || name.is_empty() || name.starts_with('#') {
            let problem = match is_taken {
                true => Problem::new(format!("there is already a parameter `{name}`"), "rename one of them"),
                false => Problem::new(
                    format!("`{}` is no name for a parameter", cell.text),
                    "write a name, without #",
                ),
            };
            self.mistakes.at_cell(&row, cell.column, problem);
        }
        let source = default.and_then(|text| self.mistakes.take(&row, cell.column, Source::of_text(text)));
        if let Some(value) = source.as_ref().and_then(Source::literal) {
            self.secrets.extend(suggests_secret(&name).then(|| value.to_string()));
        }
        let routine = &mut self.routines[id];
        let need = default.map_or(Need::Required, |text| Need::Default(text.into()));
        routine.signature.parameters.push(Parameter::new(name.trim_start_matches('#'), need));
        routine.defaults.push(source.map(|source| Argument { column: cell.column, source }));
    }

    fn window(&mut self, block: &Block) -> Window {
        let bound = self.bind_grammar(&block.line);
        let own = self.map_entry(&block.line, &bound);
        let mut window = Window { name: fold(bound.text(0)), own, controls: HashMap::new() };
        for line in block.body.iter().filter(|line| !line.key.starts_with("//")) {
            if line.key != "control" {
                let message = format!("`{}` stands in a window, where it would never run", line.row.action);
                self.mistakes.at_row(
                    &line.row,
                    message,
                    "a window has only rows: control | name | recognition",
                );
                continue;
            }
            let bound = self.bind_grammar(line);
            let Some(entry) = self.map_entry(line, &bound) else { continue };
            if let Some(first) = window.controls.insert(key(&entry.name), entry) {
                self.mistakes.duplicate(
                    &line.row,
                    &format!("a control `{}` in this window", first.name),
                    &first.place,
                );
            }
        }
        window
    }

    fn map_entry(&mut self, line: &Line, bound: &Bound<'_>) -> Option<Entry> {
        let cell = bound.cells[1]?;
        let text = cell.text.strip_prefix('\\').filter(|rest| rest.starts_with('#')).unwrap_or(&cell.text);
        let entry = Entry::new(bound.text(0), line.row.place.in_column(cell.column), Ok(text.into()));
        let checked = if cell.text.starts_with('#') {
            Err(Problem::new(
                "a recognition cannot be an expression",
                format!(
                    "for a selector write css={text}; for a part that varies, give the control a parameter: edit(name)"
                ),
            ))
        } else if entry.parameters.is_empty() {
            (self.vocabulary.check_recognition)(&Target::unmapped(text))
        } else {
            Ok(())
        };
        self.mistakes.take(&line.row, cell.column, checked);
        Some(entry)
    }
}
