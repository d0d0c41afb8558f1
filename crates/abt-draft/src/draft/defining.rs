//! Makes a defined action or a scenario of chosen rows.

use std::ops::Range;
use std::sync::Arc;

use abt_cluster::name::key;
use abt_cluster::{Kind, Need, Parameter, Returns, Scope, Signature, Source};
use abt_sheet::Problem;

use super::editing::gone;
use super::{Definition, Draft, heading_name};
use crate::action::{Action, Body, Frame, Line};
use crate::expression::{of_source, variables_in};
use crate::item::{Item, RowId};
use crate::parameters::Template;
use crate::step::{Cell, Step};
use crate::writer::Writer;

impl Draft {
    /// Puts a call of a new action in the place of rows that follow each other. What was typed becomes its parameters.
    pub fn define_action(&mut self, ids: &[RowId], name: &str) -> Result<RowId, Problem> {
        let (range, name) = (self.range_of(ids)?, self.new_name(name)?);
        let is_namesake = |action: &Arc<Action>| key(&action.signature.name) == key(&name);
        if self.callee(&name).is_some()
            || abt_cluster::is_reserved(&key(&name))
            || self.known.actions.iter().any(is_namesake)
        {
            return Err(Problem::new(format!("there is already a word `{name}`"), "choose another name"));
        }
        let (chosen, result) = (self.state.items[range.clone()].to_vec(), self.result_of(&range)?);
        let template = self.template_of(&range);
        let returned = result
            .iter()
            .find_map(|cell| if let Cell::Read { name, .. } = cell { Some(name.clone()) } else { None });
        let signature = Arc::new(Signature {
            parameters: template
                .parameters
                .iter()
                .map(|(name, _)| Parameter::new(name, Need::Required))
                .collect(),
            returns: if result.is_some() { Returns::Value } else { Returns::Nothing },
            ..Signature::new(&name)
        });
        let body = self.body_of(&template, returned.as_deref()).map(Arc::new);
        let action = Arc::new(Action { signature: signature.clone(), file: None, body });
        let cells = template.parameters.iter().map(|(_, cell)| cell.clone()).chain(result).collect();
        let call = Item::new(self.new_id(), Step { action: name, cells }, signature, Some(action.clone()));
        let id = call.id;
        self.remember();
        let state = self.change();
        state.items.splice(range, [Item { folded: chosen, ..call }]);
        state.definitions.push(Definition { action, template, returned });
        Ok(id)
    }

    /// Makes the case a scenario with a table, whose columns are what the chosen rows type and expect.
    pub fn make_scenario(&mut self, ids: &[RowId], name: &str) -> Result<(), Problem> {
        let name = self.new_name(name)?;
        let items = ids.iter().map(|id| Ok(&self.state.items[self.position(*id).ok_or_else(gone)?]));
        let items: Vec<&Item> = items.collect::<Result<_, Problem>>()?;
        let chosen: Vec<RowId> = items.iter().flat_map(|item| item.leaves()).map(|leaf| leaf.id).collect();
        if self.scenario_of(&chosen).parameters.is_empty() {
            return Err(Problem::new(
                "these rows have no value for a table",
                "choose rows that type or select something",
            ));
        }
        self.remember();
        let state = self.change();
        (state.name, state.scenario) = (name, Some(chosen));
        Ok(())
    }

    /// `chosen` are recorded rows, which may be folded.
    pub(super) fn scenario_of(&self, chosen: &[RowId]) -> Template {
        let is_chosen = |item: &Item| chosen.iter().any(|id| item.holds(*id));
        let rows: Vec<_> = self.state.items.iter().map(|item| (item, is_chosen(item))).collect();
        Template::of(&rows, true, Writer::new(self.passwords.clone()))
    }

    fn new_name(&self, name: &str) -> Result<String, Problem> {
        match heading_name(name) {
            name if !name.contains(char::is_alphabetic) => {
                Err(Problem::new("a name is missing", "say what the rows do, such as `add customer`"))
            }
            name if self.hide(&name) != name => {
                Err(Problem::new("this name holds a password", "choose another name"))
            }
            name => Ok(name),
        }
    }

    fn range_of(&self, ids: &[RowId]) -> Result<Range<usize>, Problem> {
        let mut indexes: Vec<usize> =
            ids.iter().map(|id| self.position(*id).ok_or_else(gone)).collect::<Result<_, _>>()?;
        indexes.sort_unstable();
        indexes.dedup();
        match (indexes.first(), indexes.last()) {
            (Some(&first), Some(&last)) if last - first + 1 == indexes.len() => Ok(first..last + 1),
            (None, _) => Err(Problem::new("no row is chosen", "choose the rows of the action first")),
            _ => Err(Problem::new(
                "the chosen rows do not follow each other",
                "choose the rows between them too",
            )),
        }
    }

    /// The `>>` cell that the action is to return: the one that later rows read, or else the last.
    fn result_of(&self, range: &Range<usize>) -> Result<Option<Cell>, Problem> {
        let (items, mut writer) = (&self.state.items, self.writer_after(range.end));
        let later: Vec<String> = items[range.end..]
            .iter()
            .flat_map(|item| writer.row(item))
            .flat_map(|cell| variables_in(&cell))
            .collect();
        let chosen = || items[range.clone()].iter();
        let is_needed = |(cell, parameter): &(&Cell, Option<&Parameter>)| match cell {
            Cell::Read { name, .. } => later.contains(&key(name)),
            Cell::Text(name) => {
                parameter.is_some_and(|each| each.kind == Kind::Variable) && later.contains(&key(name))
            }
            _ => false,
        };
        match chosen().flat_map(Item::cells).filter(is_needed).map(|(cell, _)| cell).collect::<Vec<_>>()[..] {
            [] => Ok(chosen().rev().find_map(|item| item.step.result()).cloned()),
            [read @ Cell::Read { .. }] => Ok(Some(read.clone())),
            _ => Err(Problem::new(
                "later rows need variables that these rows set, and an action hands back only one value that it read",
                "choose the later rows too, or leave out the rows that set those variables",
            )),
        }
    }

    /// Values that were read above the rows come in as parameters too, so that the action works in any case.
    fn template_of(&self, range: &Range<usize>) -> Template {
        let (outer, rows) = (self.writer_after(range.start), &self.state.items[range.clone()]);
        let mut template =
            Template::of(&rows.iter().map(|item| (item, true)).collect::<Vec<_>>(), false, outer.clone());
        let mut writer = outer.clone();
        let reads: Vec<String> = template
            .rows
            .iter()
            .flat_map(|item| writer.row(item))
            .flat_map(|cell| variables_in(&cell))
            .collect();
        for variable in outer.variables.into_iter().filter(|variable| reads.contains(&key(&variable.name))) {
            let argument = Cell::Written(format!("#{}", abt_cluster::written::variable(&variable.name)));
            template.parameters.push((variable.name.clone(), argument));
            template.outer.push(variable);
        }
        template
    }

    /// So that later rows fold into the new action as they do into the project's.
    fn body_of(&self, template: &Template, returned: Option<&str>) -> Option<Body> {
        let mut body = Body { defaults: vec![None; template.parameters.len()], ..Body::default() };
        let mut frame: Frame =
            template.parameters.iter().map(|(name, _)| (key(name), body.new_slot())).collect();
        let mut writer = Writer::new(self.passwords.clone());
        writer.start_block(&template.outer);
        for item in &template.rows {
            let written = writer.row(item);
            let mut cells = Vec::new();
            for (cell, _) in
                written[1..].iter().zip(item.cells()).filter(|(_, (_, parameter))| parameter.is_some())
            {
                let expression = of_source(&Source::of_text(cell).ok()?);
                cells.push(body.cell(Some(&expression).filter(|_| !cell.is_empty()), &frame)?);
            }
            let result = item
                .step
                .result()
                .and_then(|cell| if let Cell::Read { name, .. } = cell { Some(key(name)) } else { None });
            match &item.action {
                Some(inner) => {
                    let returned = body.inline(inner.body.as_deref()?, cells)?;
                    frame.extend(result.zip(returned));
                }
                None => {
                    let (word, is_assertion) =
                        (item.signature.clone(), key(&item.step.action) != key(&item.signature.name));
                    body.add(
                        Line { word, is_assertion, cells, result: None, scope: Scope::default() },
                        result,
                        &mut frame,
                    );
                }
            }
        }
        body.returned = returned.and_then(|name| frame.get(&key(name))).cloned();
        Some(body)
    }
}
