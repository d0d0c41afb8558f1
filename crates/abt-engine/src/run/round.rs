//! Plays one round of a game in a case.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use abt_cluster::game::{Ending, Game, Made, Player, Round};
use abt_cluster::name::listed;
use abt_journal::{Case, CaseKind};

use crate::context::{Context, Halt};
use crate::error::{Error, Result};

/// Between two looks at which of several situations holds.
const PROBE_PAUSE: Duration = Duration::from_millis(25);
/// What each move adds to the time limit of its round.
const TIME_A_MOVE: Duration = Duration::from_secs(10);

pub enum Guide {
    Fixed(Vec<Made>),
    /// The player chooses each move. The second pair is where a retry starts again.
    Live(Box<(Player, Round)>, Box<(Player, Round)>),
}

/// A game's time limit. It runs from when the first round gets its turn.
#[derive(Clone, Default)]
pub struct Clock {
    limit: Option<Duration>,
    began: Arc<OnceLock<Instant>>,
}

impl Clock {
    pub fn new(limit: Option<Duration>) -> Self {
        Self { limit, began: Arc::default() }
    }

    pub fn has_run_out(&self) -> bool {
        self.limit.zip(self.began.get()).is_some_and(|(limit, began)| began.elapsed() >= limit)
    }
}

pub struct RoundPlay {
    game: Arc<Game>,
    pub guide: Guide,
    clock: Clock,
    pub record: Record,
}

#[derive(Default)]
pub struct Record {
    pub has_started: bool,
    pub trail: Vec<Made>,
    /// The move that is being made, which is left here if the round ends in it.
    pub pending: Option<usize>,
    /// Moves in which a check did not hold, without that ending the round.
    pub blemished: Vec<usize>,
    /// The moves after the round proper, on the way to an end.
    pub way_out: Vec<Made>,
    pub is_whole: bool,
    pub is_cut_short: bool,
    warnings: Vec<String>,
}

impl Record {
    pub fn ending(&self) -> Ending {
        match self {
            Self { is_cut_short: true, .. } => Ending::CutShort,
            Self { is_whole: true, .. } => Ending::Whole,
            _ => Ending::Failed,
        }
    }
}

impl RoundPlay {
    pub fn new(game: Arc<Game>, guide: Guide, clock: Clock) -> Box<Self> {
        Box::new(Self { game, guide, clock, record: Record::default() })
    }

    pub fn extra_time(&self) -> Duration {
        TIME_A_MOVE
            * if let Guide::Fixed(moves) = &self.guide { moves.len() } else { self.game.moves.len() } as u32
    }

    pub fn restart(&mut self) {
        self.record = Record::default();
        if let Guide::Live(now, before) = &mut self.guide {
            now.clone_from(before);
        }
    }

    pub fn describe(&mut self, case: &mut Case, is_disturbed: bool) {
        let Record { trail, pending, way_out, warnings, .. } = &mut self.record;
        let moves = trail.iter().map(|made| made.0).chain(*pending).chain(way_out.iter().map(|made| made.0));
        case.kind = CaseKind::Round { moves: moves.collect() };
        case.warnings.append(warnings);
        if is_disturbed && !self.record.is_whole {
            // A crashed browser says nothing about the move, so the next plan may use it.
            self.record.pending = None;
        }
    }

    pub async fn play(&mut self, cx: &mut Context) -> Result<(), Halt> {
        self.clock.began.get_or_init(Instant::now);
        let played = self.play_moves(cx).await;
        if self.game.plays_on
            && !cx.log.is_disturbed
            && self.record.has_started
            && !self.play_to_an_end(cx).await
        {
            self.record.warnings.push("Play could not go on to an end, so the game stops here.".into());
            self.record.is_cut_short = true;
        }
        played
    }

    async fn play_moves(&mut self, cx: &mut Context) -> Result<(), Halt> {
        let game = self.game.clone();
        if let Some(reset) = game.reset {
            cx.run_block(reset).await?;
        }
        arrive(cx, &game, 0).await?;
        let mut situation = 0;
        self.record.has_started = true;
        visit(cx, &game).await?;
        while let Some(step) = self.next_move(cx, situation).await? {
            let problems = cx.log.problems;
            self.record.pending = Some(step);
            situation = make_move(cx, &game, step).await?;
            self.record.blemished.extend((cx.log.problems > problems).then_some(step));
            visit(cx, &game).await?;
            self.record.pending = None;
            self.record.trail.push((step, situation));
            if let Guide::Live(now, _) = &mut self.guide {
                now.0.arrive(&mut now.1, (step, situation));
            }
        }
        self.record.is_whole = true;
        Ok(())
    }

    async fn next_move(&mut self, cx: &mut Context, situation: usize) -> Result<Option<usize>, Halt> {
        let game = &*self.game;
        // A round that made no move would pass for nothing.
        if self.clock.has_run_out() && !self.record.trail.is_empty() {
            self.record.is_cut_short = true;
            return Ok(None);
        }
        let trail = &self.record.trail;
        let moves = match &mut self.guide {
            Guide::Fixed(moves) => moves,
            Guide::Live(now, _) => {
                let barred = barred_moves(cx, game, &game.situations[situation].moves).await?;
                return Ok(now.0.next_move(&mut now.1, &|step| !barred.contains(&step)));
            }
        };
        // The application may have chosen otherwise than in the round that this one replays.
        let Some(&(step, _)) = moves.get(trail.len()).filter(|_| moves.starts_with(trail)) else {
            return Ok(None);
        };
        if barred_moves(cx, game, &[step]).await?.is_empty() {
            return Ok(Some(step));
        }
        self.record.is_cut_short = true;
        let error =
            Error::new("this move's guard does not hold, though the rows before it should make it hold")
                .with_hint("an action written in Rust must declare the variables that it sets");
        let row = &game.moves[step].row;
        Err(Halt::Problem(cx.record_apart(row.place.clone(), row.written(), error).await))
    }

    /// Returns whether it got to a situation with no moves.
    async fn play_to_an_end(&mut self, cx: &mut Context) -> bool {
        let (game, record) = (&*self.game, &mut self.record);
        let Guide::Live(now, _) = &self.guide else { return false };
        let mut player = now.0.clone();
        let mut situation = record.trail.last().map_or(0, |made| made.1);
        if !record.is_whole {
            player.finish(now.1.clone(), Ending::Failed);
            let all: Vec<usize> = (0..game.situations.len()).collect();
            let Ok(found) = find_situation(cx, game, &all).await else { return false };
            let name = &game.situations[found].name;
            record.warnings.push(format!(
                "After the failure the application was in `{name}`, and play went on from there to an end."
            ));
            situation = found;
        }
        for _ in 0..game.moves.len() * game.tries as usize {
            if game.situations[situation].moves.is_empty() {
                break;
            }
            let ways = player.ways_out(situation);
            let Ok(barred) = barred_moves(cx, game, &ways).await else { return false };
            let Some(step) = ways.into_iter().find(|step| !barred.contains(step)) else { return false };
            let Ok(next) = make_move(cx, game, step).await else { return false };
            record.way_out.push((step, next));
            situation = next;
        }
        game.situations[situation].moves.is_empty()
    }
}

async fn barred_moves(cx: &mut Context, game: &Game, moves: &[usize]) -> Result<Vec<usize>, Halt> {
    let mut barred = Vec::new();
    for &step in moves {
        if let Some(guard) = &game.moves[step].guard
            && !cx.guard_holds(&game.moves[step].row, guard).await?
        {
            barred.push(step);
        }
    }
    Ok(barred)
}

/// Returns the situation that it led to.
async fn make_move(cx: &mut Context, game: &Game, step: usize) -> Result<usize, Halt> {
    let the_move = &game.moves[step];
    cx.run_block(the_move.routine).await?;
    if let [only] = the_move.to[..] {
        return arrive(cx, game, only).await.map(|()| only);
    }
    match find_situation(cx, game, &the_move.to).await {
        Ok(situation) => Ok(situation),
        Err(error) => Err(Halt::Problem(
            cx.record_apart(the_move.row.place.clone(), the_move.row.written(), error).await,
        )),
    }
}

async fn arrive(cx: &mut Context, game: &Game, situation: usize) -> Result<(), Halt> {
    let problems = cx.log.problems;
    cx.is_strict = true;
    let flow = cx.run_block(game.situations[situation].routine).await;
    cx.is_strict = false;
    // A handler may have reported a check that does not hold, and gone on.
    if flow.is_ok() && cx.log.problems > problems { Err(Halt::Return(None)) } else { flow }
}

async fn visit(cx: &mut Context, game: &Game) -> Result<(), Halt> {
    match game.every_situation {
        Some(routine) => cx.run_block(routine).await,
        None => Ok(()),
    }
}

/// Tries the candidates in turn, without waiting in any, until exactly one holds. Its steps stay in the report.
async fn find_situation(cx: &mut Context, game: &Game, candidates: &[usize]) -> Result<usize> {
    let timeout = std::mem::take(&mut cx.timeout);
    let deadline = Instant::now() + timeout;
    cx.is_probing = true;
    let found =
        loop {
            let (mut holding, mut reasons) = (Vec::new(), Vec::new());
            for &candidate in candidates {
                let (mark, before) = (cx.log.mark(), cx.variables.clone());
                let holds = arrive(cx, game, candidate).await.is_ok();
                let (steps, after) = (cx.log.wind_back(mark), std::mem::replace(&mut cx.variables, before));
                let problem = steps.iter().find_map(|step| step.problem.as_ref());
                reasons.extend(problem.map(|p| {
                    format!("not `{}`: {} ({})", game.situations[candidate].name, p.message, p.place)
                }));
                holding.extend(holds.then_some((candidate, steps, after)));
            }
            if holding.len() == 1 {
                let (situation, steps, after) = holding.remove(0);
                cx.log.steps.extend(steps);
                cx.variables = after;
                break Ok(situation);
            }
            if Instant::now() >= deadline || cx.log.is_disturbed {
                let names =
                    |all: Vec<usize>| listed(all.into_iter().map(|each| game.situations[each].name.as_str()));
                let mut error = match holding.len() {
                    _ if cx.log.is_disturbed => {
                        Error::new("the browser broke down while the situation was looked for")
                    }
                    0 => Error::failed(format!(
                        "the application is in none of the situations {}",
                        names(candidates.to_vec())
                    )),
                    _ => Error::failed(format!(
                        "the checks of {} all hold",
                        names(holding.iter().map(|each| each.0).collect())
                    ))
                    .with_hint("give each situation a check that only holds there"),
                };
                error.0.problem.waited_for = reasons;
                break Err(error);
            }
            tokio::time::sleep(PROBE_PAUSE).await;
        };
    (cx.timeout, cx.is_probing) = (timeout, false);
    found
}
