//! The cases of a run, and a shard's share of them.

use std::sync::Arc;

use abt_cluster::name::stable_hash;
use abt_cluster::{Block, Cluster};

use super::looks::Unnamed;
use super::part::{Instance, Part, Picked};

/// The cases that a run is to take.
pub struct Schedule {
    pub(crate) parts: Vec<Arc<Part>>,
    entries: Vec<Entry>,
    /// Of a shard: a hash of all the cases that were dealt out, in their order.
    pub(crate) split: Option<String>,
    /// The run reports those that no row asks for either.
    pub unnamed_looks: Unnamed,
}

pub struct Entry {
    pub(super) part: Arc<Part>,
    pub(super) cluster: usize,
    pub(crate) data_row: Option<usize>,
    pub(crate) name: String,
    pub(crate) picked: Vec<Picked>,
}

impl Schedule {
    pub fn new(parts: Vec<Part>, seed: u64) -> Self {
        let parts: Vec<Arc<Part>> = parts.into_iter().map(Arc::new).collect();
        let entries_of = |part: &Arc<Part>| {
            let entry = |(Instance { cluster, data_row, name }, picked)| Entry {
                part: part.clone(),
                cluster,
                data_row,
                name,
                picked,
            };
            part.picks(&part.selection, seed).into_iter().map(entry).collect::<Vec<_>>()
        };
        Self {
            entries: parts.iter().flat_map(entries_of).collect(),
            parts,
            split: None,
            unnamed_looks: Unnamed::default(),
        }
    }

    /// `shard` is this run's number from 1, and the number of runs that share the cases.
    pub fn keep_shard(&mut self, shard: (usize, usize)) {
        let mut all = String::new();
        for (name, _, cluster, picked) in self.clusters() {
            all += name;
            for picked in picked {
                match &cluster.blocks[picked.block] {
                    Block::Case(case) => all += &case.name,
                    Block::Table(run) => all += &format!("{}{:?}", run.table.name, picked.cases),
                    Block::Game(game) => all += &format!("{}{}", game.name_prefix(), game.moves.len()),
                }
            }
        }
        self.split = Some(format!("{:016x}", stable_hash(&all)));
        keep_shard(&mut self.entries, shard);
    }

    /// Keeps one of the [`clusters`](Self::clusters), with these cases in place of the selected ones.
    pub fn keep_only(&mut self, index: usize, picked: Vec<Picked>) {
        let entry = std::mem::take(&mut self.entries).into_iter().nth(index);
        self.entries.extend(entry.map(|entry| Entry { picked, ..entry }));
    }

    /// For games, as far as they can be foreseen.
    pub fn cases(&self) -> usize {
        self.entries.iter().flat_map(|entry| &entry.picked).map(|picked| picked.cases.len()).sum()
    }

    /// Each cluster with its name in this run, and what was selected from it.
    pub fn clusters(&self) -> impl Iterator<Item = (&str, &Part, &Cluster, &[Picked])> {
        self.entries.iter().map(|entry| {
            (&*entry.name, &*entry.part, &entry.part.plan.clusters[entry.cluster], &*entry.picked)
        })
    }

    pub(super) fn into_entries(self) -> Vec<Entry> {
        self.entries
    }
}

/// Deals out independent cases one by one, and games and other clusters whole, each to the shard with the fewest cases.
fn keep_shard(entries: &mut Vec<Entry>, (number, count): (usize, usize)) {
    let mut loads = vec![0; count];
    let mut is_ours = |cases: usize| {
        let lightest = (0..count).min_by_key(|shard| loads[*shard]).unwrap_or(0);
        loads[lightest] += cases;
        lightest + 1 == number
    };
    entries.retain_mut(|Entry { part, cluster, picked, .. }| {
        let cluster = &part.plan.clusters[*cluster];
        // Each shard draws its own seed, so the rounds of a game must not decide who gets what.
        let weight = |picked: &Picked| match &cluster.blocks[picked.block] {
            Block::Game(game) => game.moves.len().max(1),
            _ => picked.cases.len(),
        };
        if !cluster.settings.independent {
            return is_ours(picked.iter().map(weight).sum());
        }
        picked.retain_mut(|picked| match cluster.blocks[picked.block] {
            Block::Game(_) => is_ours(weight(picked)),
            _ => {
                picked.cases.retain(|_| is_ours(1));
                !picked.cases.is_empty()
            }
        });
        !picked.is_empty()
    });
}
