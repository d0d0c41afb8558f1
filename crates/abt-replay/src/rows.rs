//! Makes a replay of a capture: which page, requests and console lines go with which row.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use abt_browser::replay::{self, Exchange, History};
use abt_journal::Step;

use crate::capture::{Capture, Variables, Visit};
use crate::format::{DocumentCopy, FORMAT, Moment, Problem, Replay, Request, Row, Wait};

const END_OF_CASE: &str = "(end of the case)";

/// A row while it is being put together.
struct Draft<'a> {
    row: Row,
    /// The row's own, and then those of its problems.
    visits: Vec<&'a Visit>,
}

impl Capture {
    /// `histories` are those of the case's pages, each with its user.
    pub fn replay(&self, steps: &[Step], histories: &[(String, History)]) -> Replay {
        let mut drafts = self.drafts(steps);
        let left_out = steps.len().saturating_sub(drafts.len());
        let last = self.visits.back().filter(|visit| visit.step.is_none() && !visit.pauses.is_empty());
        drafts.extend(last.map(|visit| Draft {
            row: Row { cells: vec![END_OF_CASE.into()], ..Row::default() },
            visits: vec![visit],
        }));
        let mut variables: Option<&Variables> = None;
        for Draft { row, visits } in &mut drafts {
            let Some((first, last)) = visits.first().zip(visits.last()) else { continue };
            (row.before, row.after) = self.sides(first, last);
            row.control = visits.iter().find_map(|visit| visit.control.clone());
            let wait = |pause: &replay::Pause| Wait {
                what: pause.what.clone(),
                ms: pause.duration.as_millis() as u64,
                why: pause.why_it_ended.clone(),
            };
            row.waits = visits.iter().flat_map(|visit| &visit.pauses).map(wait).collect();
            if !variables.replace(&first.variables).is_some_and(|old| Arc::ptr_eq(old, &first.variables)) {
                row.variables = Some(first.variables.to_vec());
            }
        }
        histories.iter().for_each(|(user, history)| self.deal_out(user, history, &mut drafts));
        let mut rows: Vec<Row> = drafts.into_iter().map(|draft| draft.row).collect();
        span_inner_rows(&mut rows);
        Replay { format: FORMAT, rows, left_out, moments: self.moments(), assets: Default::default() }
    }

    /// The steps that were seen running or have a problem, and those around them.
    fn drafts(&self, steps: &[Step]) -> Vec<Draft<'_>> {
        // A step that was taken back, as a round of a long loop is, has left its index to a later one.
        let mut by_step: HashMap<usize, Vec<&Visit>> = HashMap::new();
        for visit in &self.visits {
            let Some((index, place)) = &visit.step else { continue };
            if steps.get(*index).is_some_and(|step| step.place == *place) {
                let own = by_step.entry(*index).or_default();
                own.retain(|_| visit.is_evidence);
                own.push(visit);
            }
        }
        let (mut drafts, mut depth_of_next) = (Vec::new(), 0);
        for (index, step) in steps.iter().enumerate().rev() {
            let visits = by_step.remove(&index).unwrap_or_default();
            if !visits.is_empty()
                || step.depth < depth_of_next
                || (step.problem.is_some() && self.ended.is_none())
            {
                depth_of_next = step.depth;
                drafts.push(Draft { row: row_of(step), visits });
            }
        }
        drafts.reverse();
        drafts
    }

    /// What an action has done shows only when the next row looks at the page.
    fn sides(&self, first: &Visit, last: &Visit) -> (Option<usize>, Option<usize>) {
        let is_own = |number: &usize| self.moments[*number - self.first_moment].0 == first.user;
        let before = |end: usize| (self.first_moment..end).rfind(is_own);
        let from = |start: usize| (start..self.first_moment + self.moments.len()).find(is_own);
        let at_problem = last.moments.clone().last().filter(|_| last.is_evidence);
        let (before, after) = match (first.acted, first.moments.clone().last()) {
            (Some((_, next)), _) => (before(next), from(first.moments.end).or(before(first.moments.end))),
            (None, Some(end)) => (Some(first.moments.start), Some(end)),
            (None, None) => {
                let now = from(first.moments.end).or(before(first.moments.end));
                (now, now)
            }
        };
        let index = |number: Option<usize>| Some(number? - self.first_moment);
        (index(before), index(at_problem.or(after)))
    }

    /// A request or a line of the console belongs to the last row that acted before it.
    fn deal_out(&self, user: &str, history: &History, drafts: &mut [Draft<'_>]) {
        let own =
            drafts.iter().enumerate().filter_map(|(index, draft)| Some((index, *draft.visits.first()?)));
        let own: Vec<_> = own.filter(|(_, visit)| visit.user == user).collect();
        let mut actions: Vec<_> =
            own.iter().filter_map(|(index, visit)| Some((visit.acted?.0, *index))).collect();
        actions.sort();
        let row_at = |at: Instant| {
            let is_kept = self.ended.is_none_or(|ended| at <= ended);
            let earlier = actions[..actions.partition_point(|(acted, _)| *acted <= at)].last();
            let first = own.first().map(|(index, _)| *index).filter(|_| self.began.is_none());
            earlier.map(|(_, index)| *index).or(first).filter(|_| is_kept)
        };
        for exchange in &history.exchanges {
            row_at(exchange.at)
                .into_iter()
                .for_each(|index| drafts[index].row.requests.push(request_of(exchange)));
        }
        for line in &history.console {
            let entry = || (line.level.clone(), line.text.clone());
            row_at(line.at).into_iter().for_each(|index| drafts[index].row.console.push(entry()));
        }
    }

    fn moments(&self) -> Vec<Moment> {
        let mut whole = HashSet::new();
        let mut copy_of = |replay::FrameCopy { holder, copy }: &replay::FrameCopy| {
            let nodes = serde_json::from_str(&copy.nodes).ok();
            match (&nodes, copy.is_whole) {
                (None, _) => whole.remove(&copy.document),
                (Some(_), true) => whole.insert(copy.document.clone()),
                (Some(_), false) => false,
            };
            // Changes are of no use once what they build on has made room.
            let nodes: Option<Vec<_>> = nodes.filter(|_| whole.contains(&copy.document));
            let is_whole = copy.is_whole || nodes.is_none();
            let (document, holder) = (copy.document.clone(), holder.clone());
            DocumentCopy { document, holder, is_whole, nodes: nodes.unwrap_or_default() }
        };
        let moment = |(_, moment): &(String, replay::Moment)| Moment {
            tabs: moment.tabs.clone(),
            tab: moment.tab.clone(),
            document: moment.document.clone(),
            dialog: moment.dialog.clone(),
            copies: moment.copies.iter().map(&mut copy_of).collect(),
        };
        self.moments.iter().map(moment).collect()
    }
}

fn row_of(step: &Step) -> Row {
    let problem = |problem: &abt_journal::Problem| Problem {
        message: problem.message.clone(),
        expected: problem.expected.clone(),
        actual: problem.actual.clone(),
        comparison: problem.comparison.clone(),
        hint: problem.hint.clone(),
        candidates: problem.candidates.clone(),
    };
    Row {
        depth: step.depth,
        place: step.problem.as_ref().map_or(&step.place, |problem| &problem.place).to_string(),
        number: step.place.row,
        cells: step.cells.clone(),
        values: step.values.clone(),
        user: step.user.clone(),
        status: step.status,
        ms: step.duration_ms,
        problem: step.problem.as_deref().map(problem),
        notes: step.notes.clone(),
        ..Row::default()
    }
}

fn request_of(exchange: &Exchange) -> Request {
    Request {
        method: exchange.method.clone(),
        address: exchange.address.clone(),
        is_for_file: exchange.is_for_file,
        status: exchange.status,
        error: exchange.error.clone(),
        ms: exchange.duration.map(|duration| duration.as_millis() as u64),
        body: exchange.body.clone(),
    }
}

/// A row that holds others, as that of a defined action does, begins with the first of them and ends with the last.
fn span_inner_rows(rows: &mut [Row]) {
    for index in (0..rows.len()).rev() {
        let (row, later) = rows[index..].split_first_mut().expect("the index is of a row");
        let inner = &later[..later.iter().take_while(|other| other.depth > row.depth).count()];
        if let Some(first) = inner.first() {
            (row.before, row.after) = (first.before, inner.iter().filter_map(|other| other.after).max());
        }
    }
}
