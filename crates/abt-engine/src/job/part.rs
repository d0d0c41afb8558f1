//! A part of a run, and the cases that a selection takes from it.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use abt_browser::Browsers;
use abt_cluster::game::{Game, Player, Strategy};
use abt_cluster::{Block, Cluster, Plan, Value};

use super::selection::{Filter, Selection};
use crate::settings::WordSettings;

/// Clusters, and how to run them. A suite has one for each of its tests.
pub struct Part {
    /// Goes before the names of its clusters, if it is not empty.
    pub name: String,
    pub plan: Arc<Plan>,
    /// Every file that the check read.
    pub files: Vec<PathBuf>,
    pub selection: Selection,
    /// Narrows the selection to what failed in an earlier run.
    pub only: Option<HashSet<Spot>>,
    pub variables: Vec<(String, Value)>,
    pub base_url: Option<String>,
    pub settings: WordSettings,
    /// The caller shuts them down.
    pub browsers: Browsers,
    /// A cluster's own settings take the place of these four.
    pub timeout: Duration,
    pub case_time_limit: Duration,
    pub retries: u32,
    pub viewport: Option<(u32, u32)>,
}

/// The cases that were selected from a block.
pub struct Picked {
    /// An index into the cluster's blocks.
    pub block: usize,
    /// Indexes into a table's cases, or into the rounds that a game foresees.
    pub cases: Vec<usize>,
    pub is_whole: bool,
}

/// One of the times that a cluster runs.
pub(crate) struct Instance {
    pub cluster: usize,
    pub data_row: Option<usize>,
    pub name: String,
}

/// Where a case is in a part. A game counts as one case.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Spot {
    cluster: usize,
    data_row: Option<usize>,
    pub(crate) block: usize,
    case: usize,
}

impl Instance {
    pub fn spot(&self, block: usize, case: usize) -> Spot {
        Spot { cluster: self.cluster, data_row: self.data_row, block, case }
    }
}

impl Part {
    pub(crate) fn instances(&self) -> Vec<Instance> {
        let part_name = if self.name.is_empty() { String::new() } else { format!("{} / ", self.name) };
        let mut instances = Vec::new();
        for (index, cluster) in self.plan.clusters.iter().enumerate() {
            let data = cluster.settings.data.as_ref();
            for data_row in data.map_or(vec![None], |table| (0..table.rows.len()).map(Some).collect()) {
                let row = data.zip(data_row).map(|(table, row)| format!(" ({} row {})", table.name, row + 1));
                let name = format!("{part_name}{}{}", cluster.name, row.unwrap_or_default());
                instances.push(Instance { cluster: index, data_row, name });
            }
        }
        instances
    }

    /// The instances from which the selection takes anything, each with what it takes.
    pub(super) fn picks(&self, selection: &Selection, seed: u64) -> Vec<(Instance, Vec<Picked>)> {
        let picks = self.instances().into_iter().filter_map(|instance| {
            let cluster = &self.plan.clusters[instance.cluster];
            let filter = selection.filter(&[&instance.name, &cluster.name, &cluster.place.sheet])?;
            let is_due = |block, case| {
                self.only.as_ref().is_none_or(|only| only.contains(&instance.spot(block, case)))
            };
            let picked = pick(cluster, &filter, &is_due, seed);
            (!picked.is_empty()).then_some((instance, picked))
        });
        picks.collect()
    }

    pub(crate) fn selected_spots(&self, seed: u64) -> HashSet<Spot> {
        let mut spots = HashSet::new();
        for (instance, picked) in self.picks(&self.selection, seed) {
            for Picked { block, cases, .. } in picked {
                let is_game = matches!(self.plan.clusters[instance.cluster].blocks[block], Block::Game(_));
                spots.extend(
                    cases.into_iter().map(|case| instance.spot(block, if is_game { 0 } else { case })),
                );
            }
        }
        spots
    }

    /// A cluster or a case that the selection asks for by name, and that none of these parts has.
    pub fn unknown_name(parts: &[Part], selection: &Selection, seed: u64) -> Option<String> {
        let only = |name: &String| vec![vec![name.clone()]];
        let clusters = selection.clusters.iter().flatten();
        let clusters = clusters
            .map(|name| ("cluster", name, Selection { clusters: only(name), ..Selection::default() }));
        let cases = selection.cases.iter().flatten();
        let cases = cases.map(|name| ("case", name, Selection { cases: only(name), ..Selection::default() }));
        let mut all = clusters.chain(cases);
        let (what, name, _) =
            all.find(|(_, _, alone)| parts.iter().all(|part| part.picks(alone, seed).is_empty()))?;
        Some(format!("there is no {what} `{name}`"))
    }
}

/// The player that a run with this seed gives the game.
pub fn player(game: &Arc<Game>, seed: u64) -> Player {
    Player::new(game.clone(), game_seed(game, seed).unwrap_or(0))
}

/// Only `random` has one. Other strategies do the same from night to night.
pub(crate) fn game_seed(game: &Game, run_seed: u64) -> Option<u64> {
    if let Strategy::Random { seed, .. } = game.strategy { Some(seed.unwrap_or(run_seed)) } else { None }
}

/// `is_due` takes the indexes of a block and of a case in it.
fn pick(
    cluster: &Cluster,
    filter: &Filter<'_>,
    is_due: &dyn Fn(usize, usize) -> bool,
    seed: u64,
) -> Vec<Picked> {
    // Cases that build on each other can only be tried again together.
    let is_due_test = |(index, block): (usize, &Block)| matches!(block, Block::Case(_)) && is_due(index, 0);
    let takes_chain = !cluster.settings.independent && cluster.blocks.iter().enumerate().any(is_due_test);
    let picked = |(index, block): (usize, &Block)| {
        let taken: Vec<bool> = match block {
            Block::Case(case) => {
                let tags = [&cluster.tags[..], &case.tags].concat();
                vec![filter.takes(&case.name, &tags) && (takes_chain || is_due(index, 0))]
            }
            Block::Table(run) => {
                let cases = run.cases.iter().enumerate();
                cases
                    .map(|(number, case)| filter.takes(&case.name, &cluster.tags) && is_due(index, number))
                    .collect()
            }
            Block::Game(_) if !is_due(index, 0) => Vec::new(),
            Block::Game(game) => {
                let rounds = player(game, seed).forecast().0;
                rounds.iter().map(|round| filter.takes(&game.round_name(round), &cluster.tags)).collect()
            }
        };
        let cases: Vec<usize> = (0..taken.len()).filter(|case| taken[*case]).collect();
        (!cases.is_empty()).then_some(Picked { block: index, is_whole: cases.len() == taken.len(), cases })
    };
    cluster.blocks.iter().enumerate().filter_map(picked).collect()
}
