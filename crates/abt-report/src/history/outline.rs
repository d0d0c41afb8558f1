//! The little of a journal that history needs. Passing over the steps makes reading fast.

use std::collections::BTreeMap;
use std::path::Path;

use abt_journal::{
    Case, CaseKind, Cluster, Ending, FILE_NAME, Game, Move, Parameter, Place, Position, Reader, Situation,
    Status,
};
use serde::Deserialize;

use crate::Summary;

#[derive(Default)]
pub struct Outline {
    pub sheets: Vec<Sheet>,
    pub summary: Summary,
    pub finished_ms: u64,
}

#[derive(Default)]
pub struct Sheet {
    pub cluster: Cluster,
    /// In the order of the sheet.
    pub cases: Vec<Brief>,
    /// By their blocks.
    pub games: BTreeMap<usize, Game>,
}

pub struct Brief {
    /// As in the run's report.
    pub number: usize,
    pub name: String,
    pub kind: CaseKind,
    pub status: Status,
    pub order: (usize, usize),
    pub position: Position,
    /// Of a round that went wrong: its start, each move, and its teardown.
    pub legs: Vec<Leg>,
}

/// A part of a round.
#[derive(Clone, Copy)]
pub struct Leg {
    /// A move, with the checks of the situation that it led to. None for the rows before and after the moves.
    pub the_move: Option<usize>,
    pub is_wrong: bool,
}

/// The few fields of any event that an outline needs.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    event: String,
    id: usize,
    cluster: usize,
    name: String,
    place: Place,
    parameters: Vec<Parameter>,
    kind: CaseKind,
    status: Status,
    order: (usize, usize),
    block: usize,
    situations: Vec<Situation>,
    moves: Vec<Move>,
    finished_ms: u64,
    ending: Ending,
}

impl Outline {
    pub fn read(dir: &Path) -> Option<Self> {
        let mut reader = Reader::open(&dir.join(FILE_NAME)).ok()?;
        let (mut outline, mut sheets) = (Self::default(), BTreeMap::<usize, Sheet>::new());
        loop {
            let position = reader.position();
            let Some(line) = reader.read_as::<Line>().ok()? else { break };
            let Line { id, name, place, parameters, kind, status, order, block, situations, moves, .. } =
                line;
            match line.event.as_str() {
                "cluster" => {
                    sheets.entry(id).or_default().cluster =
                        Cluster { id, name, place, parameters, ..Cluster::default() }
                }
                "case_finished" => {
                    outline.summary.add(status);
                    let brief = Brief { number: 0, name, kind, status, order, position, legs: Vec::new() };
                    sheets.get_mut(&line.cluster)?.cases.push(brief);
                }
                "game" => {
                    let game = Game { block, situations, moves, ..Game::default() };
                    sheets.get_mut(&line.cluster)?.games.insert(block, game);
                }
                "run_finished" => {
                    (outline.finished_ms, outline.summary.ending) = (line.finished_ms, Some(line.ending))
                }
                _ => {}
            }
        }
        let mut numbers = 1..;
        for Sheet { cases, games, .. } in sheets.values_mut() {
            cases.sort_by_key(|case| case.order);
            for (case, number) in cases.iter_mut().zip(&mut numbers) {
                case.number = number;
                let went_wrong = !matches!(case.status, Status::Passed | Status::Skipped);
                if let Some(game) = games.get(&case.order.0).filter(|_| went_wrong) {
                    case.legs = legs(game, &read_case(&mut reader, case.position)?);
                }
            }
        }
        Some(Self { sheets: sheets.into_values().collect(), ..outline })
    }

    /// Whether it lists every case that it was given, if only as skipped.
    pub fn is_whole(&self) -> bool {
        matches!(self.summary.ending, Some(Ending::Completed | Ending::Stopped { .. }))
    }
}

pub fn read_case(reader: &mut Reader, position: Position) -> Option<Case> {
    reader.seek(position).and_then(|()| reader.read_as()).ok()?
}

/// The steps tell where a round went wrong. Its last move does not, since play can go on after a failed check.
fn legs(game: &Game, case: &Case) -> Vec<Leg> {
    let tried = match &case.kind {
        CaseKind::Round { moves } => moves.as_slice(),
        CaseKind::UnmadeMove { index } => std::slice::from_ref(index),
        _ => &[],
    };
    let attempt = case.earlier_attempts.first().filter(|_| case.status == Status::Flaky);
    let moves: BTreeMap<&Place, usize> = game.moves.iter().map(|each| &each.place).zip(0..).collect();
    let mut legs = vec![Leg { the_move: None, is_wrong: false }];
    for step in attempt.map_or(&case.steps, |attempt| &attempt.steps) {
        let the_move = moves.get(&step.place).copied();
        let is_teardown =
            || step.cells.first().is_some_and(|cell| abt_cluster::name::key(cell) == "after each");
        if step.depth == 0 && (the_move.is_some() || is_teardown()) {
            legs.push(Leg { the_move, is_wrong: false });
        }
        legs.last_mut().expect("it begins with one").is_wrong |= step.problem.is_some();
    }
    if legs.iter().all(|leg| leg.the_move.is_none()) && !tried.is_empty() {
        // No step is a move's, so all that is known is where the round ended.
        let leg = |(index, the_move)| Leg { the_move: Some(the_move), is_wrong: index + 1 == tried.len() };
        return tried.iter().copied().enumerate().map(leg).collect();
    }
    legs
}
