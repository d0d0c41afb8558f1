//! The case that the tester has opened, and how to find it in a plan.

use std::sync::Arc;

use abt_cluster::revision::routine_in;
use abt_cluster::{Block, Cluster, Marks, Plan, Routine, RoutineId, Row, Signature, TestCase};
use abt_engine::run::{Picked, player};
use abt_journal::Place;
use abt_secrets::Mask;

use crate::messages::command::CaseId;

#[derive(Clone, PartialEq)]
pub struct Chosen {
    pub id: CaseId,
    pub name: String,
    pub with_earlier: bool,
    pub data_row: usize,
}

/// A case in one plan.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub plan: &'a Plan,
    pub cluster: &'a Cluster,
    pub block: usize,
    pub index: usize,
}

fn named(cluster: &Cluster) -> impl Iterator<Item = (CaseId, String)> {
    cluster.blocks.iter().enumerate().flat_map(move |(block, content)| {
        let names = match content {
            Block::Case(case) => vec![case.name.clone()],
            Block::Table(run) => run.cases.iter().map(|case| case.name.clone()).collect(),
            Block::Game(game) => vec![game.row.written().join(" ")],
        };
        let id = move |index| CaseId { sheet: cluster.place.clone(), block, index };
        names.into_iter().enumerate().map(move |(index, name)| (id(index), name))
    })
}

/// The name of a table's case holds values, so it is masked.
pub fn cases_of<'a>(cluster: &'a Cluster, mask: &'a Mask) -> impl Iterator<Item = (CaseId, String)> + 'a {
    named(cluster).map(|(id, name)| match cluster.blocks[id.block] {
        Block::Table(_) => (id, mask.masked(&name)),
        _ => (id, name),
    })
}

fn cluster_of<'a>(sheet: &Place, plan: &'a Plan) -> Option<&'a Cluster> {
    plan.clusters.iter().find(|cluster| cluster.place == *sheet)
}

impl Chosen {
    pub fn new(id: CaseId, plan: &Plan) -> Option<Self> {
        let (_, name) = named(cluster_of(&id.sheet, plan)?).find(|(own, _)| *own == id)?;
        Some(Self { id, name, with_earlier: true, data_row: 0 })
    }

    pub fn find<'a>(&self, plan: &'a Plan) -> Option<Found<'a>> {
        let cluster = cluster_of(&self.id.sheet, plan)?;
        let (id, _) = named(cluster).find(|(_, name)| *name == self.name)?;
        Some(Found { plan, cluster, block: id.block, index: id.index })
    }

    /// The same case after a save, which may have renamed it. A table's case is named after its cells.
    pub fn in_revision(&self, old: &Plan, new: &Plan) -> Option<Self> {
        let renamed = || {
            let (before, cluster) = (self.find(old)?, cluster_of(&self.id.sheet, new)?);
            let routine = routine_in(before.routine()?, old, new);
            let mut all = (0..cluster.blocks.len()).map(|block| Found {
                plan: new,
                cluster,
                block,
                index: before.index,
            });
            all.find(|found| found.routine().is_some() && found.routine() == routine)
        };
        let Self { id, name, .. } = Self::new(self.find(new).or_else(renamed)?.id(), new)?;
        Some(Self { id, name, ..*self })
    }
}

impl<'a> Found<'a> {
    pub fn id(&self) -> CaseId {
        CaseId { sheet: self.cluster.place.clone(), block: self.block, index: self.index }
    }

    pub fn content(&self) -> &'a Block {
        &self.cluster.blocks[self.block]
    }

    /// A game has none of its own.
    pub fn routine(&self) -> Option<RoutineId> {
        match self.content() {
            Block::Case(case) => Some(case.routine),
            Block::Table(run) => Some(run.scenario),
            Block::Game(_) => None,
        }
    }

    /// The blocks above it whose cases leave it their browser.
    pub fn earlier(&self) -> Vec<usize> {
        let is_chained = |block: &usize| {
            !self.cluster.settings.independent && matches!(self.cluster.blocks[*block], Block::Case(_))
        };
        (0..self.block).filter(|block| is_chained(block) && is_chained(&self.block)).collect()
    }

    pub fn picked(&self, with_earlier: bool, seed: u64) -> Vec<Picked> {
        let cases = match self.content() {
            Block::Game(game) => (0..player(game, seed).forecast().0.len()).collect(),
            _ => vec![self.index],
        };
        let is_whole = !matches!(self.content(), Block::Table(_));
        let earlier = self.earlier().into_iter().filter(|_| with_earlier);
        let earlier = earlier.map(|block| Picked { block, cases: vec![0], is_whole: true });
        earlier.chain([Picked { block: self.block, cases, is_whole }]).collect()
    }
}

/// Adds a case with no rows to the end of a sheet, or to a cluster of its own. Running it gives a page to work in.
pub fn add_blank_case(plan: &mut Plan, sheet: Option<&Place>) -> Option<Chosen> {
    const NAME: &str = "(a new case)";
    if sheet.is_none() {
        plan.clusters.push(Cluster::default());
    }
    let sheet = sheet.cloned().unwrap_or_default();
    let cluster = plan.clusters.iter_mut().find(|cluster| cluster.place == sheet)?;
    let routine = plan.routines.len();
    plan.routines.push(Routine {
        row: Arc::new(Row { place: sheet.clone(), action: "test case".into(), cells: Vec::new() }),
        signature: Signature::new(NAME),
        defaults: Vec::new(),
        marks: Marks::default(),
        steps: Vec::new(),
        written: Vec::new(),
        scope: cluster.scope.clone(),
    });
    cluster.blocks.push(Block::Case(TestCase {
        name: NAME.into(),
        description: String::new(),
        tags: Vec::new(),
        routine,
    }));
    let id = CaseId { sheet, block: cluster.blocks.len() - 1, index: 0 };
    Some(Chosen { id, name: NAME.into(), with_earlier: false, data_row: 0 })
}

/// The block that has this row.
pub fn routine_at(plan: &Plan, row: &Place) -> Option<RoutineId> {
    plan.routines.iter().position(|routine| routine.written.iter().any(|own| own.place == *row))
}
