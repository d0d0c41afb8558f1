//! Turns each row of an action table into the inputs that try it.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::conditions::{Conditions, Domain, Pattern};
use super::pairwise::all_pairs;
use crate::Source;

/// A row whose don't-care values have more combinations than this gets their pairs only.
const MOST_COMBINATIONS: usize = 64;
pub const MOST_CASES: usize = 200_000;

/// One value of a condition: as a case's name shows it, and as the case gets it.
pub type Tried = (String, Source);

pub struct Expansion {
    /// The index of a row, and a value for each condition.
    pub cases: Vec<(usize, Vec<Tried>)>,
    pub pairwise_rows: Vec<usize>,
}

/// The error is the index of the row at which the cases pass [`MOST_CASES`].
pub fn expand(conditions: &Conditions<'_>, all_combinations: bool) -> Result<Expansion, usize> {
    let choices: Vec<Vec<(u32, Tried)>> = conditions.domains.iter().map(every_value).collect();
    let mut expander = Expander { conditions, levels: HashMap::new(), cases: Vec::new() };
    let mut pairwise_rows = Vec::new();
    for (row, pattern) in conditions.patterns.iter().enumerate() {
        let free: Vec<usize> = (0..pattern.len()).filter(|column| pattern[*column].is_none()).collect();
        let sizes: Vec<usize> = free.iter().map(|column| choices[*column].len()).collect();
        let product = sizes.iter().fold(1, |product: usize, size| product.saturating_mul(*size));
        let mut varying: Vec<usize> = sizes.iter().copied().filter(|size| *size > 1).collect();
        varying.sort_unstable();
        let is_pairwise = !all_combinations && product > MOST_COMBINATIONS && varying.len() > 2;
        let fewest = if is_pairwise { varying.iter().rev().take(2).product() } else { product };
        if expander.cases.len().saturating_add(fewest) > MOST_CASES {
            return Err(row);
        }
        pairwise_rows.extend(is_pairwise.then_some(row));
        for combination in if is_pairwise { all_pairs(&sizes) } else { every_combination(&sizes) } {
            let mut chosen = vec![None; pattern.len()];
            free.iter()
                .zip(combination)
                .for_each(|(column, index)| chosen[*column] = Some(&choices[*column][index]));
            expander.add_cases(row, &chosen);
            if expander.cases.len() > MOST_CASES {
                return Err(row);
            }
        }
    }
    Ok(Expansion { cases: expander.cases, pairwise_rows })
}

/// What a `-` stands for, each with the index of its value or of its range's start.
fn every_value(domain: &Domain) -> Vec<(u32, Tried)> {
    match domain {
        Domain::Plain(values) => (0..).zip(values.iter().cloned()).collect(),
        Domain::Range(scale) => {
            let count = scale.starts.len() as u32;
            let probes = |start: u32| scale.probes(start, Some(start + 1).filter(|next| *next < count));
            (0..count)
                .flat_map(|start| probes(start).into_iter().map(move |value| (start, tried(value))))
                .collect()
        }
    }
}

fn tried(value: crate::Value) -> Tried {
    (value.to_string(), Source::Literal(value))
}

fn every_combination(sizes: &[usize]) -> Vec<Vec<usize>> {
    sizes.iter().fold(vec![Vec::new()], |starts, size| {
        starts.iter().flat_map(|start| (0..*size).map(move |value| [start, &[value][..]].concat())).collect()
    })
}

/// The rows that can apply to an input so far, by what they have in the next `(from)` column.
type Level = BTreeMap<Option<u32>, Vec<usize>>;

struct Expander<'a> {
    conditions: &'a Conditions<'a>,
    /// By that column, and the input so far.
    levels: HashMap<(usize, Pattern), Rc<Level>>,
    cases: Vec<(usize, Vec<Tried>)>,
}

impl Expander<'_> {
    /// `chosen` has a value for each `-` of the row.
    fn add_cases(&mut self, row: usize, chosen: &[Option<&(u32, Tried)>]) {
        let Conditions { domains, patterns, .. } = self.conditions;
        let value = |column: usize| chosen[column].map(|(value, _)| *value).or(patterns[row][column]);
        let is_plain = |column: &usize| matches!(domains[*column], Domain::Plain(_));
        let mut input: Pattern =
            (0..domains.len()).map(|column| value(column).filter(|_| is_plain(&column))).collect();
        let mut previous: Option<(Rc<Level>, Option<u32>)> = None;
        let mut values: Vec<Vec<Tried>> = Vec::new();
        for (column, domain) in domains.iter().enumerate() {
            let own = value(column).unwrap_or_default();
            let mut next_start = None;
            if let Domain::Range(_) = domain {
                let level = self.level(column, &input, previous.take());
                let mut higher = level.range(Some(own + 1)..);
                next_start = higher.next().and_then(|(start, _)| *start);
                input[column] = level.range(..=Some(own)).next_back().and_then(|(start, _)| *start);
                previous = Some((level, input[column]));
            }
            values.push(match (chosen[column], domain) {
                (Some((_, value)), _) => vec![value.clone()],
                (None, Domain::Plain(values)) => vec![values[own as usize].clone()],
                (None, Domain::Range(scale)) => {
                    scale.probes(own, next_start).into_iter().map(tried).collect()
                }
            });
        }
        let sizes: Vec<usize> = values.iter().map(Vec::len).collect();
        if sizes.iter().fold(1, |product: usize, size| product.saturating_mul(*size)) > MOST_CASES {
            return self.cases.resize(MOST_CASES + 1, Default::default());
        }
        for combination in every_combination(&sizes) {
            self.cases
                .push((row, values.iter().zip(combination).map(|(all, index)| all[index].clone()).collect()));
        }
    }

    /// `previous` is the level of the `(from)` column before, and the start that the input has there.
    fn level(
        &mut self,
        column: usize,
        input: &Pattern,
        previous: Option<(Rc<Level>, Option<u32>)>,
    ) -> Rc<Level> {
        let conditions = self.conditions;
        let make = || {
            let rows = match previous {
                None => conditions.matching(input),
                Some((level, start)) => {
                    let own = start.and_then(|_| level.get(&start));
                    own.into_iter().chain(level.get(&None)).flatten().copied().collect()
                }
            };
            let mut level = Level::new();
            rows.into_iter()
                .for_each(|row| level.entry(conditions.patterns[row][column]).or_default().push(row));
            Rc::new(level)
        };
        self.levels.entry((column, input.clone())).or_insert_with(make).clone()
    }
}
