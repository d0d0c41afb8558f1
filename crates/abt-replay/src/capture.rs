//! What the pages of a running case have observed. Beyond its bounds the oldest goes, until a row has gone wrong.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use abt_browser::replay::{Moment, Observed, Pause};
use abt_journal::Place;

const MOST_BYTES: usize = 24 << 20;
const MOST_MOMENTS: usize = 2000;
const MOST_VISITS: usize = 2000;

/// Names and values. Rows between which none changes share them.
pub type Variables = Arc<Vec<(String, String)>>;

/// One run of a row.
pub(crate) struct Visit {
    /// The index of its step, and that step's place. The end of the case has none.
    pub step: Option<(usize, Place)>,
    pub user: String,
    /// The numbers of its own moments, which count from the start of the case.
    pub moments: std::ops::Range<usize>,
    /// When it acted, and the number of its first moment after that.
    pub acted: Option<(Instant, usize)>,
    /// It only adds the page at a problem to an earlier visit.
    pub is_evidence: bool,
    pub control: Option<(String, Vec<u32>)>,
    pub pauses: Vec<Pause>,
    pub variables: Variables,
    bytes: usize,
}

#[derive(Default)]
pub struct Capture {
    pub(crate) visits: VecDeque<Visit>,
    /// Each with its user.
    pub(crate) moments: VecDeque<(String, Moment)>,
    /// The number of the first moment that is kept.
    pub(crate) first_moment: usize,
    bytes: usize,
    has_problem: bool,
    /// It was full when a problem came, and takes no more.
    pub(crate) ended: Option<Instant>,
    /// When the last of the rows that made room acted.
    pub(crate) began: Option<Instant>,
}

fn bytes_of(moment: &Moment) -> usize {
    moment.copies.iter().map(|each| each.copy.nodes.len()).sum()
}

impl Capture {
    /// Adds a row that has run, or with no `step` the end of the case.
    pub fn add_row(
        &mut self,
        step: Option<(usize, Place)>,
        user: &str,
        observed: Observed,
        variables: Variables,
    ) {
        self.add(step, user, observed, variables, false);
    }

    /// Adds the page as it is when a problem of the step comes to light.
    pub fn add_problem(
        &mut self,
        step: (usize, Place),
        user: &str,
        observed: Observed,
        variables: Variables,
    ) {
        self.add(Some(step), user, observed, variables, true);
        self.has_problem = true;
    }

    pub fn has_pages(&self) -> bool {
        !self.moments.is_empty()
    }

    fn add(
        &mut self,
        step: Option<(usize, Place)>,
        user: &str,
        Observed { moments, acted, control, pauses }: Observed,
        variables: Variables,
        is_evidence: bool,
    ) {
        if self.ended.is_some() {
            return;
        }
        let first = self.first_moment + self.moments.len();
        let is_shared = self.visits.back().is_some_and(|last| Arc::ptr_eq(&last.variables, &variables));
        let sizes = variables.iter().map(|(name, value)| name.len() + value.len());
        let bytes = if is_shared { 0 } else { sizes.sum() };
        self.bytes += bytes + moments.iter().map(bytes_of).sum::<usize>();
        self.visits.push_back(Visit {
            step,
            user: user.into(),
            moments: first..first + moments.len(),
            acted: acted.map(|(at, before)| (at, first + before)),
            is_evidence,
            control,
            pauses,
            variables,
            bytes,
        });
        self.moments.extend(moments.into_iter().map(|moment| (user.to_owned(), moment)));
        // The rows after a problem get half as much room again.
        let room = |most: usize| if self.has_problem { most + most / 2 } else { most };
        let limits = [MOST_BYTES, MOST_MOMENTS, MOST_VISITS].map(room);
        while self.visits.len() > 1
            && (self.bytes > limits[0] || self.moments.len() > limits[1] || self.visits.len() > limits[2])
        {
            if self.has_problem {
                self.ended = Some(Instant::now());
                return;
            }
            self.drop_oldest();
        }
    }

    fn drop_oldest(&mut self) {
        let Some(visit) = self.visits.pop_front() else { return };
        self.bytes -= visit.bytes
            + self.moments.drain(..visit.moments.len()).map(|(_, each)| bytes_of(&each)).sum::<usize>();
        self.first_moment = visit.moments.end;
        self.began = visit.acted.map(|(at, _)| at).or(self.began);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add_rows(capture: &mut Capture, rows: std::ops::Range<usize>) {
        for index in rows {
            let observed = Observed { moments: vec![Moment::default()], ..Observed::default() };
            let variables = Arc::new(vec![("text".into(), "x".repeat(1 << 20))]);
            capture.add_row(Some((index, Place::default())), "", observed, variables);
        }
    }

    #[test]
    fn the_rows_around_the_first_problem_are_kept_within_the_bound() {
        let mut capture = Capture::default();
        add_rows(&mut capture, 0..100);
        capture.add_problem((99, Place::default()), "", Observed::default(), Variables::default());
        add_rows(&mut capture, 100..200);
        let kept: Vec<usize> = capture.visits.iter().flat_map(|visit| Some(visit.step.as_ref()?.0)).collect();
        assert_eq!((kept[0], kept[kept.len() - 1]), (77, 112));
        assert_eq!((capture.first_moment, capture.moments.len()), (77, 36));
    }
}
