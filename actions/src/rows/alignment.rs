//! Finds which actual row stands for which expected one, so that one row too many marks no other.

use std::cmp::Reverse;
use std::collections::VecDeque;

use abt::RowVerdict;

/// Once the rows are known to differ, so many pairs are tried in search of the clearest account of it.
const MOST_TRIES: usize = 5_000_000;
/// After that, a row is looked for only among the next few.
const NEARBY: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Counts,
    Any,
}

pub struct Line {
    pub verdict: RowVerdict,
    pub expected: Option<usize>,
    pub actual: Option<usize>,
}

/// Takes an expected row, an actual row and a column.
type Fits<'a> = &'a dyn Fn(usize, usize, usize) -> bool;

struct Pairs<'a> {
    fits: Fits<'a>,
    columns: usize,
    /// For each expected row, its actual one.
    partners: Vec<Option<usize>>,
    /// For each actual row, its expected one.
    owners: Vec<Option<usize>>,
}

/// `None` if the rows are the same. `sizes` counts the expected rows, the actual rows and the columns.
pub fn differences(sizes: [usize; 3], order: Order, fits: Fits<'_>) -> Option<Vec<Line>> {
    let [expected, actual, columns] = sizes;
    let mut pairs = Pairs { fits, columns, partners: vec![None; expected], owners: vec![None; actual] };
    let shorter = expected.min(actual);
    let head = (0..shorter).take_while(|&row| pairs.are_same(row, row)).count();
    if head == expected && head == actual {
        return None;
    }
    let tail = (1..=shorter - head).take_while(|back| pairs.are_same(expected - back, actual - back)).count();
    (0..head).for_each(|row| pairs.join(row, row));
    (1..=tail).for_each(|back| pairs.join(expected - back, actual - back));
    if pairs.join_the_same(order == Order::Any && expected == actual) {
        return None;
    }
    pairs.join_the_similar();
    Some(pairs.lines(order))
}

fn unpaired(rows: &[Option<usize>]) -> Vec<usize> {
    (0..rows.len()).filter(|&row| rows[row].is_none()).collect()
}

impl Pairs<'_> {
    fn are_same(&self, expected: usize, actual: usize) -> bool {
        (0..self.columns).all(|column| (self.fits)(expected, actual, column))
    }

    fn join(&mut self, expected: usize, actual: usize) {
        (self.partners[expected], self.owners[actual]) = (Some(actual), Some(expected));
    }

    /// Returns whether the rows can still pass.
    fn join_the_same(&mut self, mut can_pass: bool) -> bool {
        // It is turned so that the search goes on behind the last row that was found.
        let mut free = VecDeque::from(unpaired(&self.owners));
        let mut tries = 0;
        for row in unpaired(&self.partners) {
            let reach = if can_pass || tries < MOST_TRIES { free.len() } else { NEARBY };
            let found = free.iter().take(reach).position(|&actual| self.are_same(row, actual));
            tries += found.unwrap_or(reach);
            if let Some(place) = found {
                self.join(row, free[place]);
                free.rotate_left(place);
                free.pop_front();
            } else if can_pass {
                can_pass = self.make_room_for(row);
                free.retain(|&actual| self.owners[actual].is_none());
            }
        }
        can_pass
    }

    /// A cell can fit several values, so an earlier row may have taken the only one that fits this row.
    /// This searches for an augmenting path, breadth first.
    fn make_room_for(&mut self, row: usize) -> bool {
        let mut wanted_by: Vec<Option<usize>> = vec![None; self.owners.len()];
        let mut unseen: Vec<usize> = (0..self.owners.len()).collect();
        let mut seekers = VecDeque::from([row]);
        while let Some(seeker) = seekers.pop_front() {
            let fitting: Vec<usize> =
                unseen.extract_if(.., |actual| self.are_same(seeker, *actual)).collect();
            for actual in fitting {
                wanted_by[actual] = Some(seeker);
                if let Some(owner) = self.owners[actual] {
                    seekers.push_back(owner);
                    continue;
                }
                let mut freed = Some(actual);
                while let Some((actual, taker)) = freed.and_then(|at| Some((at, wanted_by[at]?))) {
                    freed = self.partners[taker];
                    self.join(taker, actual);
                }
                return true;
            }
        }
        false
    }

    /// Rows are similar if they agree in their first cell, or in half of all.
    fn join_the_similar(&mut self) {
        let mut free = unpaired(&self.owners);
        for rows in unpaired(&self.partners).chunks(NEARBY) {
            let mut candidates = Vec::new();
            for (&row, &actual) in
                rows.iter().flat_map(|row| free.iter().take(NEARBY).map(move |at| (row, at)))
            {
                let agreeing = (0..self.columns).filter(|&column| (self.fits)(row, actual, column)).count();
                let starts_alike = (self.fits)(row, actual, 0);
                if starts_alike || 2 * agreeing >= self.columns {
                    candidates.push((Reverse((agreeing, starts_alike)), row, actual));
                }
            }
            candidates.sort_unstable();
            for (_, row, actual) in candidates {
                if self.partners[row].is_none() && self.owners[actual].is_none() {
                    self.join(row, actual);
                }
            }
            free.retain(|&actual| self.owners[actual].is_none());
        }
    }

    /// For each expected row, whether it is in the longest series of pairs that has the order of both sides.
    fn in_order(&self) -> Vec<bool> {
        let (mut ends, mut before) = (Vec::<usize>::new(), vec![None; self.partners.len()]);
        for &row in self.owners.iter().flatten() {
            let length = ends.partition_point(|&end| end < row);
            before[row] = ends[..length].last().copied();
            if length == ends.len() { ends.push(row) } else { ends[length] = row }
        }
        let mut in_order = vec![false; self.partners.len()];
        std::iter::successors(ends.last().copied(), |&row| before[row]).for_each(|row| in_order[row] = true);
        in_order
    }

    /// In the order of the actual rows where that counts, and else in that of the expected ones.
    fn lines(&self, order: Order) -> Vec<Line> {
        let (in_order, mut lines, mut last_in_order) = (self.in_order(), Vec::new(), None);
        for (row, &actual) in self.partners.iter().enumerate() {
            let verdict = match actual {
                None => RowVerdict::Missing,
                Some(actual) if !self.are_same(row, actual) => RowVerdict::Differs,
                Some(_) if order == Order::Counts && !in_order[row] => RowVerdict::Moved,
                Some(_) => RowVerdict::Same,
            };
            last_in_order = if in_order[row] { actual } else { last_in_order };
            lines.push((actual.or(last_in_order), Line { verdict, expected: Some(row), actual }));
        }
        for actual in unpaired(&self.owners).into_iter().map(Some) {
            lines.push((actual, Line { verdict: RowVerdict::Extra, expected: None, actual }));
        }
        if order == Order::Counts {
            lines.sort_by_key(|(place, _)| *place);
        }
        lines.into_iter().map(|(_, line)| line).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A word is a row, and a letter a cell. An expected `*` fits any.
    fn marked(expected: &str, actual: &str, order: Order) -> String {
        let [expected, actual] = [expected, actual].map(|rows| rows.split_whitespace().collect::<Vec<_>>());
        let fits = |row: usize, found: usize, column: usize| {
            [b'*', actual[found].as_bytes()[column]].contains(&expected[row].as_bytes()[column])
        };
        let show = |line: Line| {
            let row = line.actual.map_or_else(|| expected[line.expected.unwrap()], |found| actual[found]);
            let marks = [
                (RowVerdict::Differs, "!"),
                (RowVerdict::Missing, "-"),
                (RowVerdict::Extra, "+"),
                (RowVerdict::Moved, "^"),
            ];
            format!(
                "{}{row}",
                marks.iter().find(|(verdict, _)| *verdict == line.verdict).map_or("", |mark| mark.1)
            )
        };
        differences([expected.len(), actual.len(), expected[0].len()], order, &fits)
            .map_or("same".into(), |lines| lines.into_iter().map(show).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn only_the_rows_that_differ_are_marked() {
        for (expected, actual, in_order, in_any_order) in [
            ("a b c", "a b c", "same", "same"),
            ("a b c", "a x b c", "a +x b c", "a b c +x"),
            ("a b a b", "b a b", "-a b a b", "-a b a b"),
            ("a b c d", "d a b c", "^d a b c", "same"),
            ("a a b", "a b b", "a -a +b b", "a -a b +b"),
            ("a b", "", "-a -b", "-a -b"),
            ("1ax 2bx 3cx 4dx", "0zz 1ax 2by 4dx", "+0zz 1ax !2by -3cx 4dx", "1ax !2by -3cx 4dx +0zz"),
            ("1a 2a", "2b 1b", "!2b !1b", "!1b !2b"),
            ("* a", "a b", "a -a +b", "same"),
        ] {
            let both = [Order::Counts, Order::Any].map(|order| marked(expected, actual, order));
            assert_eq!(both, [in_order, in_any_order], "{expected} against {actual}");
        }
    }

    #[test]
    fn rows_that_all_differ_are_not_all_tried_against_each_other() {
        let tries = std::cell::Cell::new(0);
        let fits = |_, _, _| tries.replace(tries.get() + 1) == usize::MAX;
        assert_eq!(differences([10_000, 10_000, 1], Order::Any, &fits).unwrap().len(), 20_000);
        assert!(tries.get() < 2 * MOST_TRIES, "{}", tries.get());
    }
}
