//! What history follows from run to run, and how each of those things did in one run.
//!
//! A game's rounds are planned anew after a failure, so their names say little. Its moves are followed in their place.

use std::collections::{HashMap, HashSet};

use abt_cluster::name::{key, unnumbered};
use abt_journal::{CaseKind, Game, Position, Status};

use super::outline::{Brief, Sheet};

/// So many of the rounds in which a move worked are kept in mind.
const MOST_PASSED_ROUNDS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Case,
    /// An `initial` or a `final`, which leaves a case only if it does not pass.
    Frame,
    /// A game, with the rows that its rounds run before and after their moves.
    Game,
    Move,
    Round,
    /// A round of a game that its run did not live to record, so that its moves have no names.
    LoneRound,
}

/// The same for the same thing in any run of its cluster.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Subject {
    /// Empty for what is no part of a game.
    pub game: String,
    pub name: String,
    /// Counts those before it that are otherwise alike.
    pub repeat: usize,
}

pub struct Verdict {
    pub kind: Kind,
    pub subject: Subject,
    pub label: String,
    /// A move that was not made counts as skipped.
    pub status: Status,
    /// The number of the case that shows it best.
    pub case: Option<usize>,
    /// The cases whose first problem is its own, or the one case that it is.
    pub own_cases: Vec<usize>,
    /// Cases that passed, and in which it had a part.
    pub passed: Vec<Position>,
    /// For a move, its game's block and its index there.
    pub the_move: Option<(usize, usize)>,
    /// For a move that failed after some moves and worked after others, the names of those up to its failure.
    pub way: Option<Vec<String>>,
}

impl Verdict {
    fn new(kind: Kind, subject: Subject, label: String) -> Self {
        let (case, own_cases, passed, the_move, way) = Default::default();
        Self { kind, subject, label, status: Status::Skipped, case, own_cases, passed, the_move, way }
    }

    /// The worst stands, with the first case that had it.
    fn add(&mut self, status: Status, case: &Brief) {
        if badness(status) > badness(self.status) || self.case.is_none() {
            (self.status, self.case) = (status, Some(case.number));
        }
        if matches!(case.status, Status::Passed | Status::Flaky) && self.passed.len() < MOST_PASSED_ROUNDS {
            self.passed.push(case.position);
        }
    }
}

fn badness(status: Status) -> u8 {
    match status {
        Status::Skipped => 0,
        Status::Passed => 1,
        Status::Flaky => 2,
        Status::KnownBug => 3,
        Status::Failed | Status::Error => 4,
    }
}

#[derive(Default)]
struct Subjects(HashMap<(String, String), usize>);

impl Subjects {
    fn next(&mut self, game: &str, name: String) -> Subject {
        let repeat = *self.0.entry((game.into(), name.clone())).and_modify(|times| *times += 1).or_default();
        Subject { game: game.into(), name, repeat }
    }
}

/// `has_ended` says that the run lived to record all that it ran.
pub fn of(sheet: &Sheet, has_ended: bool) -> Vec<Verdict> {
    let (mut verdicts, mut subjects) = (Vec::new(), Subjects::default());
    let mut rounds = HashMap::<usize, Vec<&Brief>>::new();
    for case in &sheet.cases {
        let (kind, name) = match case.kind {
            CaseKind::Test => (Kind::Case, format!("case {}", key(&case.name))),
            CaseKind::Table => (Kind::Case, format!("case {}", unnumbered(&case.name))),
            CaseKind::Initial | CaseKind::Final => (Kind::Frame, case.name.clone()),
            CaseKind::Round { .. } | CaseKind::UnmadeMove { .. } => {
                rounds.entry(case.order.0).or_default().push(case);
                let is_lone = !sheet.games.contains_key(&case.order.0);
                (if is_lone { Kind::LoneRound } else { Kind::Round }, format!("round {}", key(&case.name)))
            }
        };
        let mut verdict = Verdict::new(kind, subjects.next("", name), case.name.clone());
        verdict.add(case.status, case);
        verdicts.push(Verdict { own_cases: vec![case.number], ..verdict });
    }
    let first_run = sheet.cases.iter().find(|case| case.status != Status::Skipped).filter(|_| has_ended);
    for (case, name) in first_run.into_iter().flat_map(|case| [(case, "initial"), (case, "final")]) {
        let subject = subjects.next("", name.into());
        if subject.repeat == 0 {
            let verdict = Verdict::new(Kind::Frame, subject, name.into());
            verdicts.push(Verdict { status: Status::Passed, case: Some(case.number), ..verdict });
        }
    }
    for (block, game) in &sheet.games {
        verdicts.extend(of_game(game, rounds.get(block).map_or(&[], Vec::as_slice), &mut subjects));
    }
    verdicts
}

fn situation(game: &Game, index: usize) -> &str {
    game.situations.get(index).map_or("", |situation| situation.name.as_str())
}

fn move_name(game: &Game, index: usize) -> String {
    let label =
        |each: &abt_journal::Move| format!("move “{}” from “{}”", each.name, situation(game, each.from));
    game.moves.get(index).map(label).unwrap_or_default()
}

fn of_game(game: &Game, rounds: &[&Brief], subjects: &mut Subjects) -> Vec<Verdict> {
    let label = format!("game from “{}”", situation(game, 0));
    let Subject { name, repeat, .. } = subjects.next("", key(&label));
    let own = format!("{name} {repeat}");
    // The game comes after its moves.
    let mut verdicts: Vec<Verdict> = (0..game.moves.len())
        .map(|index| {
            let label = move_name(game, index);
            let verdict = Verdict::new(Kind::Move, subjects.next(&own, key(&label)), label);
            Verdict { the_move: Some((game.block, index)), ..verdict }
        })
        .collect();
    verdicts.push(Verdict::new(Kind::Game, subjects.next(&own, String::new()), label));
    let whole = game.moves.len();
    let (mut worked, mut later_problems) = (HashSet::new(), Vec::new());
    for round in rounds {
        if round.status == Status::Skipped {
            verdicts[whole].add(Status::Skipped, round);
            continue;
        }
        let clean: HashSet<usize> = match &round.kind {
            CaseKind::Round { moves } if matches!(round.status, Status::Passed | Status::Flaky) => {
                moves.iter().copied().collect()
            }
            _ => round.legs.iter().filter(|leg| !leg.is_wrong).filter_map(|leg| leg.the_move).collect(),
        };
        for index in clean.into_iter().filter(|index| *index < whole).chain([whole]) {
            verdicts[index].add(Status::Passed, round);
            worked.insert(index);
        }
        let mut wrong = round.legs.iter().enumerate().filter(|(_, leg)| leg.is_wrong);
        let Some((at, first)) = wrong.next() else { continue };
        let verdict = &mut verdicts[first.the_move.map_or(whole, |index| index.min(whole))];
        verdict.add(round.status, round);
        verdict.own_cases.push(round.number);
        let way = round.legs[..=at].iter().filter_map(|leg| leg.the_move);
        verdict.way.get_or_insert_with(|| way.map(|index| key(&move_name(game, index))).collect());
        later_problems.extend(wrong.filter_map(|(_, leg)| Some((leg.the_move?, round))));
    }
    // A round's later problem may only follow from its first, as a move that works elsewhere shows.
    for (index, round) in later_problems.into_iter().filter(|(index, _)| !worked.contains(index)) {
        verdicts[index].add(round.status, round);
    }
    for (index, verdict) in verdicts.iter_mut().enumerate() {
        verdict.way.take_if(|_| index == whole || !worked.contains(&index));
    }
    if badness(verdicts[whole].status) > badness(Status::Passed) {
        verdicts[whole].label += ", before or after its moves";
    }
    verdicts
}

/// Whether a round of the game in this block began with these moves.
pub fn has_taken(sheet: &Sheet, block: usize, way: &[String]) -> bool {
    let Some(game) = sheet.games.get(&block) else { return false };
    sheet.cases.iter().filter(|case| case.order.0 == block).any(|case| match &case.kind {
        CaseKind::Round { moves } => {
            moves.len() >= way.len()
                && moves.iter().zip(way).all(|(index, name)| key(&move_name(game, *index)) == *name)
        }
        _ => false,
    })
}
