//! A job is a cluster as it runs once: in one part of the run, with one row of its data.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use abt_cluster::game::{Game, Player, Strategy};
use abt_cluster::name::{key, stable_hash};
use abt_cluster::table::Table;
use abt_cluster::{Block, Callee, Claim, Cluster, Marks, Row, Signature};
use abt_journal::Parameter;

use super::resources::{Turn, Want};
use super::selection::Filter;
use super::{Part, Run, Selection};

/// The cases that a run is to take.
pub struct Schedule {
    pub(super) parts: Vec<Arc<Part>>,
    entries: Vec<Entry>,
    /// Of a shard: a hash of all the cases that were dealt out, in their order.
    pub(super) split: Option<String>,
}

pub struct Entry {
    part: Arc<Part>,
    cluster: usize,
    pub(super) data_row: Option<usize>,
    pub(super) name: String,
    pub(super) picked: Vec<Picked>,
}

/// The cases that were selected from a block.
pub struct Picked {
    /// An index into the cluster's blocks.
    pub block: usize,
    /// Indexes into a table's cases, or into the rounds that a game foresees.
    pub cases: Vec<usize>,
    pub is_whole: bool,
}

pub(crate) struct Job {
    pub run: Arc<Run>,
    pub part: Arc<Part>,
    pub(super) id: usize,
    pub(super) entry: Entry,
}

/// One of the times that a cluster runs.
pub(super) struct Instance {
    pub cluster: usize,
    pub data_row: Option<usize>,
    pub name: String,
}

/// Where a case is in a part. A game counts as one case.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Spot {
    cluster: usize,
    data_row: Option<usize>,
    pub(super) block: usize,
    case: usize,
}

impl Instance {
    pub fn spot(&self, block: usize, case: usize) -> Spot {
        Spot { cluster: self.cluster, data_row: self.data_row, block, case }
    }
}

impl Part {
    pub(super) fn instances(&self) -> Vec<Instance> {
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
    fn picks(&self, selection: &Selection, seed: u64) -> Vec<(Instance, Vec<Picked>)> {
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

    pub(super) fn selected_spots(&self, seed: u64) -> HashSet<Spot> {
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
        Self { entries: parts.iter().flat_map(entries_of).collect(), parts, split: None }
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

    pub(super) fn into_jobs(self, run: &Arc<Run>) -> Vec<Arc<Job>> {
        let job = |(id, entry): (usize, Entry)| {
            Arc::new(Job { run: run.clone(), part: entry.part.clone(), id, entry })
        };
        self.entries.into_iter().enumerate().map(job).collect()
    }

    /// The player that a run with this seed gives the game.
    pub fn player(game: &Arc<Game>, seed: u64) -> Player {
        Player::new(game.clone(), game_seed(game, seed).unwrap_or(0))
    }
}

/// Only `random` has one. Other strategies do the same from night to night.
pub(super) fn game_seed(game: &Game, run_seed: u64) -> Option<u64> {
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
                let rounds = Schedule::player(game, seed).forecast().0;
                rounds.iter().map(|round| filter.takes(&game.round_name(round), &cluster.tags)).collect()
            }
        };
        let cases: Vec<usize> = (0..taken.len()).filter(|case| taken[*case]).collect();
        (!cases.is_empty()).then_some(Picked { block: index, is_whole: cases.len() == taken.len(), cases })
    };
    cluster.blocks.iter().enumerate().filter_map(picked).collect()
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

impl Job {
    pub fn cluster(&self) -> &Cluster {
        &self.part.plan.clusters[self.entry.cluster]
    }

    pub fn signature(&self, callee: Callee) -> &Signature {
        callee.signature(&self.run.registry.vocabulary, &self.part.plan.routines)
    }

    pub(super) fn described(&self) -> abt_journal::Cluster {
        let cluster = self.cluster();
        self.run.options.mask.add_title(&self.entry.name);
        let parameter = |name: &str, value: &str| Parameter { name: name.into(), value: value.into() };
        let own = self.part.variables.iter().map(|(name, value)| parameter(name, value.as_str()));
        let mut parameters: Vec<Parameter> =
            own.filter(|own| !self.run.options.parameters.contains(own)).collect();
        if let Some((table, row)) = cluster.settings.data.as_ref().zip(self.entry.data_row) {
            parameters.extend(
                table
                    .columns
                    .iter()
                    .enumerate()
                    .map(|(index, column)| parameter(&column.name, table.text(row, index))),
            );
        }
        let (description, place, tags) =
            (cluster.description.clone(), cluster.place.clone(), cluster.tags.clone());
        abt_journal::Cluster {
            id: self.id,
            name: self.entry.name.clone(),
            description,
            place,
            tags,
            parameters,
        }
    }

    /// The same for the same case in a run with the same seed, whatever else runs.
    pub(super) fn seed(&self, order: (usize, usize), attempt: usize) -> u64 {
        let file =
            std::path::Path::new(&*self.cluster().place.file).file_name().unwrap_or_default().display();
        stable_hash(&format!("{} {file} {} {order:?} {attempt}", self.run.options.seed, self.entry.name))
    }

    pub(super) fn retries(&self) -> usize {
        self.cluster().settings.retries.unwrap_or(self.part.retries) as usize
    }

    /// Whether this `every page` row has yet to see the page. A query or a fragment makes no other page.
    pub fn is_new_page(&self, row: &Row, url: &str) -> bool {
        let (address, route) = url.split_once("#/").unwrap_or((url, ""));
        let page = [address, route].map(|part| part.split(['?', '#']).next().unwrap_or_default()).join("#");
        let mut audited = self.run.audited.lock().expect("no holder panics");
        !url.starts_with("about:") && audited.insert((row.written(), format!("{} {page}", self.part.name)))
    }

    pub(super) fn marks(&self, block: usize) -> Vec<&Marks> {
        self.cluster().marks_of(&self.cluster().blocks[block], &self.part.plan.routines)
    }

    /// A cluster that holds anything throughout takes along all that its cases will need. To wait for more later could deadlock.
    pub(super) fn lasting_claims(&self) -> Vec<&Claim> {
        let own = self.cluster().initial.map_or(&[][..], |id| &self.part.plan.routines[id].marks.claims);
        let of_cases =
            self.entry.picked.iter().filter(|_| !own.is_empty()).flat_map(|picked| self.marks(picked.block));
        distinct(own.iter().chain(of_cases.flat_map(|marks| &marks.claims)))
    }

    pub(super) fn ask_for_turn(&self) -> Turn {
        let wants = self.lasting_claims().into_iter().map(want);
        self.run.resources.ask(wants.chain([self.run.resources.seats.clone()]).collect())
    }
}

pub(super) fn claim_name(claim: &Claim) -> String {
    match claim {
        Claim::Lock(name) => format!("lock {name}"),
        Claim::Borrow { table, variable } => format!("{variable} from {}", table.row.place),
    }
}

pub(super) fn distinct<'a>(claims: impl Iterator<Item = &'a Claim>) -> Vec<&'a Claim> {
    let mut seen = HashSet::new();
    claims.filter(|claim| seen.insert(claim_name(claim))).collect()
}

pub(super) fn want(claim: &Claim) -> Want {
    match claim {
        Claim::Lock(_) => [claim_name(claim)].into(),
        Claim::Borrow { table, .. } => row_names(table),
    }
}

/// A row is known by its text, so that workbooks that each list the same accounts share them.
fn row_names(table: &Table) -> Want {
    let mut copies: HashMap<Vec<&str>, usize> = HashMap::new();
    let name = |row: usize| {
        let cells: Vec<&str> = (0..table.columns.len()).map(|column| table.text(row, column)).collect();
        let copy = *copies.entry(cells.clone()).and_modify(|copy| *copy += 1).or_default();
        format!("row {} {cells:?} {copy}", key(&table.name))
    };
    (0..table.rows.len()).map(name).collect()
}
