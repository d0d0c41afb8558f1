//! XML navigation models: states with data and oracles, and the transitions between them.

mod read;

use std::collections::{HashMap, HashSet};

use abt_cluster::name::suggest;

use self::read::{Oracle, Site, Transition};
use crate::Fault;
use crate::book::{Row, Sheet};
use crate::cells::{fill_in, literal, slot, template, variable};
use crate::model::{Column, Field, Model, Models, Move, State, control};
use crate::xml::Xml;

/// The rows of a field or an oracle, and the columns that they read.
struct Part<'a> {
    locator: &'a str,
    reference: Option<&'a str>,
    rows: Vec<Row>,
    columns: Vec<usize>,
}

struct Builder<'a> {
    site: &'a Site,
    models: Models,
    states: HashMap<&'a str, usize>,
    /// Each pair of states that a transition leads from and to.
    ways: HashSet<(usize, usize)>,
    /// Each for each state.
    fields: Vec<Vec<Part<'a>>>,
    oracles: Vec<Vec<Part<'a>>>,
}

pub fn read(xml: &Xml, name: String) -> Result<Models, Fault> {
    let document = xml.parse()?;
    let site = read::site(xml, document.root_element())?;
    let mut builder = Builder {
        site: &site,
        models: Models::default(),
        states: HashMap::new(),
        ways: HashSet::new(),
        fields: Vec::new(),
        oracles: Vec::new(),
    };
    builder.check_names()?;
    builder.add_fields();
    let mut model = Model { name, line: site.line, ..Model::default() };
    model.open(&site.base);
    let left: HashSet<&str> = site.transitions.iter().map(|transition| transition.from.as_str()).collect();
    for (index, state) in site.states.iter().enumerate() {
        let oracles: Vec<Part<'_>> =
            state.oracles.iter().map(|oracle| builder.oracle(index, oracle)).collect();
        let (body, columns) = gathered(oracles.iter().filter(|oracle| oracle.reference.is_none()));
        let steps = builder.models.define(&format!("check at {}", state.id), state.line, body, columns);
        if !state.fields.is_empty() && !left.contains(state.id.as_str()) {
            let note = format!("no transition leaves `{}`, so its fields are never filled in", state.id);
            model.head.at(state.line).mark(&note);
        }
        model.states.push(State { name: state.id.clone(), line: state.line, steps });
        builder.oracles.push(oracles);
    }
    for transition in &site.transitions {
        model.moves.extend(builder.moves(transition)?);
    }
    builder.models.models.push(model);
    Ok(builder.models)
}

fn without_prefix(locator: &str) -> &str {
    locator
        .split_once('=')
        .filter(|(prefix, _)| prefix.chars().all(char::is_alphabetic))
        .map_or(locator, |(_, own)| own)
}

fn gathered<'a>(parts: impl Iterator<Item = &'a Part<'a>>) -> (Sheet, Vec<usize>) {
    let (mut body, mut columns) = (Sheet::default(), Vec::new());
    for part in parts {
        body.rows.extend_from_slice(&part.rows);
        columns.extend(&part.columns);
    }
    (body, columns)
}

impl<'a> Builder<'a> {
    fn check_names(&mut self) -> Result<(), Fault> {
        for (index, state) in self.site.states.iter().enumerate() {
            if self.states.insert(&state.id, index).is_some() {
                return Err(Fault::new(
                    state.line,
                    format!("there is already a state `{}`", state.id),
                    "rename one",
                ));
            }
        }
        let (mut leaving, mut entering) = (HashSet::new(), HashSet::new());
        for Transition { from, line, destinations, .. } in &self.site.transitions {
            for (id, line) in destinations.iter().map(|to| (&to.state, to.line)).chain([(from, *line)]) {
                if !self.states.contains_key(id.as_str()) {
                    let hint = suggest(id, self.states.keys().copied(), "add it, or name another");
                    return Err(Fault::new(line, format!("there is no state `{id}`"), hint));
                }
            }
            self.ways.extend(destinations.iter().map(|to| (self.states[&**from], self.states[&*to.state])));
            leaving.extend(destinations.iter().filter_map(|to| Some((from, to.id.as_ref()?))));
            entering.extend(destinations.iter().filter_map(|to| Some((&to.state, to.id.as_ref()?))));
        }
        for state in &self.site.states {
            let fields = state.fields.iter().map(|(field, reference)| (field.line, reference, false));
            for (line, reference, may_enter) in
                fields.chain(state.oracles.iter().map(|own| (own.line, &own.reference, true)))
            {
                let is_known = |id| {
                    leaving.contains(&(&state.id, id)) || (may_enter && entering.contains(&(&state.id, id)))
                };
                if let Some(id) = reference.as_ref().filter(|id| !is_known(id)) {
                    let way = if may_enter { "into or out of" } else { "out of" };
                    let message = format!("no transition {way} `{}` has a `to` with the id `{id}`", state.id);
                    return Err(Fault::new(line, message, "correct the ref, or remove it"));
                }
            }
        }
        Ok(())
    }

    fn add_fields(&mut self) {
        for state in &self.site.states {
            let part = |(field, reference): &'a (Field, Option<String>)| {
                let locator = without_prefix(&field.locator);
                let (rows, column) =
                    self.models.field(field, &format!("{} {locator}", reference.as_deref().unwrap_or("")));
                Part {
                    locator: &field.locator,
                    reference: reference.as_deref(),
                    rows: rows.rows,
                    columns: column.into_iter().collect(),
                }
            };
            let parts = state.fields.iter().map(part).collect();
            self.fields.push(parts);
        }
    }

    /// In its values, `${locator}` stands for what that field was given: of several, the one on the page before.
    fn oracle(&mut self, state: usize, oracle: &'a Oracle) -> Part<'a> {
        let (reference, mut columns) = (oracle.reference.as_deref(), Vec::new());
        let mut fill = |name: &str| {
            let fields =
                self.fields.iter().enumerate().flat_map(|(page, own)| own.iter().map(move |f| (page, f)));
            let field = fields.filter(|(_, field)| field.locator == name).min_by_key(|(page, field)| {
                let is_near = self.ways.contains(&(*page, state));
                (field.reference != reference, field.reference.is_some(), !is_near, *page != state)
            });
            let column = field.and_then(|(_, field)| field.columns.first());
            columns.extend(column);
            slot(column.map_or(name, |column: &usize| &self.models.columns[*column].name))
        };
        let values = oracle.values.iter().map(|value| template(&fill_in(value, &mut fill))).collect();
        let about = oracle.locator.as_deref().unwrap_or(&self.site.states[state].id);
        let about = without_prefix(about);
        let name =
            self.models.column_name(&format!("{} {about} {}", reference.unwrap_or(""), oracle.noun), false);
        // One that is limited to a transition stands in that move, which it has to end.
        let word = format!("{} {}", if reference.is_some() { "assert" } else { "check" }, oracle.word);
        let mut rows = Sheet::default();
        let target = oracle.locator.as_deref().map(|locator| literal(&control(locator)));
        rows.at(oracle.line).step([word].into_iter().chain(target).chain([format!("#{}", variable(&name))]));
        columns.push(self.models.columns.len());
        self.models.columns.push(Column { name, values, field: None });
        Part { locator: "", reference, rows: rows.rows, columns }
    }

    fn moves(&mut self, transition: &Transition) -> Result<Vec<Move>, Fault> {
        let (from, mut moves, mut is_plain_taken) =
            (self.states[transition.from.as_str()], Vec::new(), false);
        for destination in &transition.destinations {
            let (to, id) = (self.states[destination.state.as_str()], destination.id.as_deref());
            let is_own = |part: &&Part<'_>| id.is_some() && part.reference == id;
            let own: HashSet<&str> =
                self.fields[from].iter().filter(is_own).map(|field| field.locator).collect();
            let applies = |field: &&Part<'_>| {
                is_own(field) || (field.reference.is_none() && !own.contains(field.locator))
            };
            let before = self.oracles[from].iter().filter(is_own).filter(|_| from != to);
            let (mut body, mut columns) = gathered(before.chain(self.fields[from].iter().filter(applies)));
            transition.actions.iter().for_each(|(line, row)| body.at(*line).step(row));
            body.at(destination.line);
            if transition.actions.is_empty() {
                body.mark(&format!(
                    "the model has no action that leads from `{}` to `{}`",
                    transition.from, destination.state
                ));
            } else if own.is_empty() && std::mem::replace(&mut is_plain_taken, true) {
                body.mark(&format!(
                    "the same steps also lead elsewhere: enter the data that leads to `{}`",
                    destination.state
                ));
            }
            let (after, more_columns) = gathered(self.oracles[to].iter().filter(is_own));
            body.rows.extend(after.rows);
            columns.extend(more_columns);
            let detail = id.map(|id| format!(" ({id})")).unwrap_or_default();
            let action = format!("go from {} to {}{detail}", transition.from, destination.state);
            self.models.count(&body.rows, destination.line)?;
            let steps = self.models.define(&action, destination.line, body, columns);
            let name = id.unwrap_or_default().into();
            moves.push(Move {
                name,
                line: destination.line,
                from,
                to,
                weight: destination.weight,
                guard: None,
                steps,
            });
        }
        Ok(moves)
    }
}
