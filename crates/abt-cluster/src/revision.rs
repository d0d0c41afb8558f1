//! Finds the same place in a plan that was checked again after its workbooks were edited.

use std::collections::HashSet;
use std::ops::Range;

use crate::name::key;
use crate::{Plan, Routine, RoutineId, Step};

/// Where more pairs of items differ, they are matched by their order alone.
const MOST_PAIRS: usize = 4_000_000;

/// Matches the items of a list with those of an edited one.
pub struct Alignment {
    /// The indexes of the items that are unchanged, in order.
    pairs: Vec<(usize, usize)>,
    lengths: (usize, usize),
}

impl Alignment {
    pub fn new<T: PartialEq>(old: &[T], new: &[T]) -> Self {
        let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        let middle = common(&old[head..old.len() - tail], &new[head..new.len() - tail]);
        let pairs = (0..head).map(|index| (index, index));
        let pairs = pairs.chain(middle.into_iter().map(|(a, b)| (head + a, head + b)));
        let pairs = pairs.chain((1..=tail).rev().map(|back| (old.len() - back, new.len() - back)));
        Self { pairs: pairs.collect(), lengths: (old.len(), new.len()) }
    }

    pub fn unchanged(&self, index: usize) -> Option<usize> {
        self.pairs.binary_search_by_key(&index, |pair| pair.0).ok().map(|found| self.pairs[found].1)
    }

    /// The item, or the one that has taken its place.
    pub fn item(&self, index: usize) -> Option<usize> {
        let (start, mut new) = self.gap(index);
        self.unchanged(index).or_else(|| new.nth(index - start))
    }

    /// Where to go on, after so many items. Items that were inserted at that very spot are still to come.
    pub fn cursor(&self, done: usize) -> usize {
        let (start, new) = self.gap(done);
        (new.start + done - start).min(new.end)
    }

    /// Between the last unchanged item before this index and the next: where that starts in the old list,
    /// and what the new one has there.
    fn gap(&self, index: usize) -> (usize, Range<usize>) {
        let before = self.pairs.partition_point(|pair| pair.0 < index);
        let (old, new) = self.pairs[..before].last().map_or((0, 0), |(old, new)| (old + 1, new + 1));
        (old, new..self.pairs.get(before).unwrap_or(&self.lengths).1)
    }
}

/// The longest common subsequence.
fn common<T: PartialEq>(old: &[T], new: &[T]) -> Vec<(usize, usize)> {
    if old.len().saturating_mul(new.len()) > MOST_PAIRS {
        return Vec::new();
    }
    let width = new.len() + 1;
    let mut longest = vec![0u16; (old.len() + 1) * width];
    for a in (0..old.len()).rev() {
        for b in (0..new.len()).rev() {
            let (below, here) = ((a + 1) * width + b, a * width + b);
            longest[here] =
                if old[a] == new[b] { longest[below + 1] + 1 } else { longest[below].max(longest[here + 1]) };
        }
    }
    let (mut a, mut b, mut pairs) = (0, 0, Vec::new());
    while a < old.len() && b < new.len() {
        if old[a] == new[b] {
            pairs.push((a, b));
            (a, b) = (a + 1, b + 1);
        } else if longest[(a + 1) * width + b] >= longest[a * width + b + 1] {
            a += 1;
        } else {
            b += 1;
        }
    }
    pairs
}

/// A step of a plan, or the end of a list of steps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub routine: RoutineId,
    /// For each branch or loop around it, the index of that step and of its body.
    path: Vec<(usize, usize)>,
    pub index: usize,
}

impl Position {
    /// `None` unless these very steps are the body of one of the plan's routines, branches or loops.
    pub fn start_of(steps: &[Step], plan: &Plan) -> Option<Self> {
        fn path_to(wanted: &[Step], steps: &[Step]) -> Option<Vec<(usize, usize)>> {
            if std::ptr::eq(wanted, steps) {
                return Some(Vec::new());
            }
            steps.iter().enumerate().find_map(|(index, step)| {
                let mut bodies = step.bodies().into_iter().enumerate();
                bodies.find_map(|(body, steps)| Some([vec![(index, body)], path_to(wanted, steps)?].concat()))
            })
        }
        // Empty lists cannot be told apart by their addresses.
        let mut routines = plan.routines.iter().enumerate().filter(|_| !steps.is_empty());
        routines
            .find_map(|(routine, own)| Some(Self { routine, path: path_to(steps, &own.steps)?, index: 0 }))
    }

    pub fn end_of(routine: RoutineId, plan: &Plan) -> Self {
        Self { routine, path: Vec::new(), index: plan.routines[routine].steps.len() }
    }

    /// The list that it is in.
    pub fn steps<'a>(&self, plan: &'a Plan) -> &'a [Step] {
        let steps = &plan.routines[self.routine].steps[..];
        self.path.iter().fold(steps, |steps, (index, body)| steps[*index].bodies()[*body])
    }

    pub fn step<'a>(&self, plan: &'a Plan) -> Option<&'a Step> {
        self.steps(plan).get(self.index)
    }

    /// The same step in the new plan, edited or not.
    pub fn step_in(&self, old: &Plan, new: &Plan) -> Option<Self> {
        let (list, alignment) = self.list_in(old, new)?;
        Some(Self { index: alignment.item(self.index)?, ..list })
    }

    /// Where to go on in the new plan, if the steps before this one have run.
    pub fn cursor_in(&self, old: &Plan, new: &Plan) -> Option<Self> {
        let (list, alignment) = self.list_in(old, new)?;
        Some(Self { index: alignment.cursor(self.index), ..list })
    }

    fn list_in(&self, old: &Plan, new: &Plan) -> Option<(Self, Alignment)> {
        let aligned = |before: &[Step], after: &[Step]| {
            let rows = |steps: &[Step]| steps.iter().map(|step| step.row.written()).collect::<Vec<_>>();
            Alignment::new(&rows(before), &rows(after))
        };
        let (routine, mut path) = (routine_in(self.routine, old, new)?, Vec::new());
        let (mut before, mut after) =
            (&old.routines[self.routine].steps[..], &new.routines[routine].steps[..]);
        for &(index, body) in &self.path {
            let moved = aligned(before, after).item(index)?;
            path.push((moved, body));
            (before, after) = (before[index].bodies()[body], *after[moved].bodies().get(body)?);
        }
        Some((Self { routine, path, index: 0 }, aligned(before, after)))
    }
}

/// The same block in the new plan: one of the same sheet and kind, which may have been moved or renamed.
pub fn routine_in(id: RoutineId, old: &Plan, new: &Plan) -> Option<RoutineId> {
    let own = &old.routines[id];
    let kind = |routine: &Routine| (routine.row.place.whole_sheet(), key(&routine.row.action));
    let alike = |plan: &Plan| -> (Vec<RoutineId>, Vec<String>) {
        let alike = plan.routines.iter().enumerate().filter(|(_, other)| kind(other) == kind(own));
        alike.map(|(id, other)| (id, key(&other.signature.name))).unzip()
    };
    let ((old_ids, old_names), (new_ids, new_names)) = (alike(old), alike(new));
    let index = old_ids.iter().position(|other| *other == id)?;
    let alignment = Alignment::new(&old_names, &new_names);
    let moved = || new_names.iter().position(|name| *name == old_names[index]);
    // Of the blocks with new names, the one that has most of its rows.
    let renamed = || {
        let rows: HashSet<_> = own.written.iter().map(|row| row.written()).collect();
        let shared = |found: usize| {
            new.routines[new_ids[found]].written.iter().filter(|row| rows.contains(&row.written())).count()
        };
        let unknown = (0..new_ids.len()).filter(|found| !old_names.contains(&new_names[*found]));
        let best = unknown.max_by_key(|found| (shared(*found), alignment.item(index) == Some(*found)))?;
        (shared(best) > 0 || alignment.item(index) == Some(best)).then_some(best)
    };
    alignment.unchanged(index).or_else(moved).or_else(renamed).map(|found| new_ids[found])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `^` stands before the next item to run.
    fn goes_on(old: &str, new: &str) -> String {
        let (done, old) = (old.find('^').unwrap(), old.replace('^', ""));
        let cursor = Alignment::new(old.as_bytes(), new.as_bytes()).cursor(done);
        format!("{}^{}", &new[..cursor], &new[cursor..])
    }

    #[test]
    fn what_has_run_stays_behind_the_cursor() {
        for (old, expected) in [
            ("ab^cd", "xyab^cd"),
            ("ab^cd", "axb^cd"),
            ("ab^cd", "ab^xcd"),
            ("ab^cd", "ab^Cd"),
            ("ab^cd", "aB^cd"),
            ("ab^cd", "aB^Cd"),
            ("ab^cd", "xayb^zCdw"),
            ("ab^cd", "a^cd"),
            ("ab^cd", "ab^d"),
            ("ab^cd", "a^"),
            ("ab^", "ab^xy"),
            ("^ab", "^xab"),
            ("nn^nn", "xnn^nn"),
        ] {
            assert_eq!(goes_on(old, &expected.replace('^', "")), expected, "from {old}");
        }
    }

    #[test]
    fn an_item_is_followed_through_edits_until_it_is_deleted() {
        let alignment = Alignment::new(b"abcde", b"xaBce");
        assert_eq!(
            [0, 1, 2, 3, 4].map(|index| alignment.item(index)),
            [Some(1), Some(2), Some(3), None, Some(4)]
        );
        assert_eq!(alignment.unchanged(1), None);
    }
}
