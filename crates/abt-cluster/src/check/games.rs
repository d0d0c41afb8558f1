//! Checks a `play game` row, and gathers the situations and moves that it reaches.

use std::collections::HashMap;
use std::sync::Arc;

use abt_sheet::{Cell, CellKind, Problem};
use rust_decimal::prelude::ToPrimitive;

use super::Checker;
use super::settings::{choice, whole_number};
use super::steps::Site;
use super::variables::Known;
use crate::game::{Game, Graph, MOST_ROUNDS, Move, PathCount, Situation, Strategy, count_paths, unfold};
use crate::name::key;
use crate::syntax::{Block, Bound, Grammar, Line};
use crate::{Cluster, Need, RoutineId, Row, parse_duration};

const DEFAULT_WEIGHT: u32 = 5;
/// An outcome that the application picks one time in five is missed once in 7,500 nights.
const DEFAULT_TRIES: u32 = 40;

impl Checker<'_> {
    pub(super) fn game(&mut self, block: &Block, cluster: &Cluster, known: &mut Known) -> Option<Game> {
        let (line, scope) = (with_named_options(&block.line), &cluster.scope);
        let (errors, row) = (self.mistakes.errors(), &block.line.row);
        let bound = self.bind_grammar(&line);
        let mut game = self.game_options(&bound, row);
        game.marks = self.only_marks(&block.body, &Site { scope, heading: block.heading });
        let start =
            bound.cells[0].and_then(|cell| self.lookup(scope, row, cell.column, scope.situation(&cell.text)));
        let sheets = [Some(scope.sheet.clone()), start.map(|start| self.routines[start].scope.sheet.clone())];
        game.reset = sheets.iter().flatten().find_map(|sheet| sheet.reset);
        game.every_situation = sheets.iter().flatten().find_map(|sheet| sheet.every_situation);
        self.is_run.extend(game.reset.into_iter().chain(game.every_situation));
        let Some(start) = start else {
            // The slip in its name is the mistake, and not that nothing reaches the situations.
            let situations = scope.sheet.situations.values().copied();
            self.is_run.extend(
                situations.flat_map(|id| self.moves.get(&id).into_iter().flatten().copied().chain([id])),
            );
            return None;
        };
        self.gather(&mut game, start);

        let situations = game.situations.iter().map(|situation| situation.routine);
        let parts: Vec<RoutineId> = situations
            .chain(game.moves.iter().map(|each| each.routine))
            .chain(game.every_situation)
            .collect();
        self.follow_marks(&game.marks, known);
        self.follow_routines(game.reset, known);
        known.assume(self.sets_of(parts.iter().copied()));
        self.follow_routines(parts, known);
        for Move { row, guard, .. } in &game.moves {
            guard.iter().for_each(|guard| self.follow_argument(row, guard, known));
        }
        if self.mistakes.errors() > errors {
            return None;
        }
        let before: Vec<RoutineId> =
            [cluster.initial, cluster.before_each, game.reset].into_iter().flatten().collect();
        // A guard that this run's variables keep shut is no mistake: another run may open it.
        game.graph = unfold(&game, &before, &[], &self.routines, self.vocabulary);
        for Move { name, row, guard, .. } in game.barred_moves().map(|index| &game.moves[index]) {
            let message = format!("this guard never holds, so the move `{name}` would never be made");
            let column = guard.as_ref().map_or(row.place.column, |guard| guard.column);
            self.mistakes.at_cell(
                row,
                column,
                Problem::new(message, "look at the rows that set its variables"),
            );
        }
        // A column of the cluster's data may take the place of a variable from the command line.
        if cluster.settings.data.is_none() && game.graph.edges.iter().any(|edge| edge.may_be_barred) {
            game.graph = unfold(&game, &before, &self.given, &self.routines, self.vocabulary);
        }
        self.check_playable(&mut game);
        Some(game)
    }

    fn game_options(&mut self, bound: &Bound<'_>, row: &Arc<Row>) -> Game {
        macro_rules! option {
            ($index:literal, $read:expr) => {
                bound.cells[$index]
                    .and_then(|cell| self.mistakes.take(row, cell.column, $read(cell.text.as_str())))
            };
        }
        let strategy = option!(1, |text| choice(text, "a strategy", &["all paths", "all moves", "random"]));
        let (percent, seed) = (option!(2, percentage), option!(3, |text| whole_number(text, 0, u64::MAX)));
        if let Some(cell) = bound.cells[2].or(bound.cells[3]).filter(|_| strategy != Some(2)) {
            let hint = "other options are written with their names, as in length=200";
            self.mistakes.at_cell(
                row,
                cell.column,
                Problem::new("only `random` takes a percent and a seed", hint),
            );
        }
        Game {
            row: row.clone(),
            marks: Default::default(),
            strategy: match strategy {
                Some(1) => Strategy::AllMoves,
                Some(2) => Strategy::Random { percent: percent.unwrap_or(0.0), seed },
                _ => Strategy::AllPaths,
            },
            length: option!(4, |text| whole_number(text, 1, 1_000_000)).map(|length| length as usize),
            time: option!(5, parse_duration),
            tries: option!(6, |text| whole_number(text, 1, 10_000))
                .map_or(DEFAULT_TRIES, |tries| tries as u32),
            plays_on: option!(7, |text| choice(text, "a way to go on", &["reset", "play on"])) == Some(1),
            situations: Vec::new(),
            moves: Vec::new(),
            reset: None,
            every_situation: None,
            graph: Graph::default(),
            paths: PathCount::Exactly(0),
        }
    }

    fn gather(&mut self, game: &mut Game, start: RoutineId) {
        let (mut routines, mut indexes) = (vec![start], HashMap::from([(start, 0)]));
        while let Some(&routine) = routines.get(game.situations.len()) {
            let (from, first_move) = (game.situations.len(), game.moves.len());
            for id in self.moves.get(&routine).cloned().unwrap_or_default() {
                let (mut the_move, targets) = self.read_move(id, from);
                for target in targets {
                    let index = *indexes.entry(target).or_insert(routines.len());
                    routines.extend((index == routines.len()).then_some(target));
                    the_move.to.extend((!the_move.to.contains(&index)).then_some(index));
                }
                game.moves.push(the_move);
                self.is_run.insert(id);
            }
            let mut moves: Vec<usize> = (first_move..game.moves.len()).collect();
            moves.sort_by_key(|index| std::cmp::Reverse(game.moves[*index].weight));
            let crate::Routine { row, signature, written, .. } = &self.routines[routine];
            if let Some(parameter) = signature.parameters.first() {
                let message = format!("a game has no value for the parameter `{}`", parameter.name);
                self.mistakes.at_row(row, message, "let a move set a variable instead");
            }
            game.situations.push(Situation { name: signature.name.clone(), routine, moves });
            if written.is_empty() {
                self.warn_of_empty_situation(routine);
            }
            self.is_run.insert(routine);
        }
    }

    fn read_move(&mut self, id: RoutineId, from: usize) -> (Move, Vec<RoutineId>) {
        let (line, scope) = (&self.blocks[id].line, self.routines[id].scope.clone());
        let (bound, row) = (self.bind_grammar(line), &line.row);
        let mut targets = Vec::new();
        if let Some(cell) = bound.cells[1] {
            let names = cell.text.split(';').map(str::trim).filter(|name| !name.is_empty());
            targets.extend(
                names.filter_map(|name| self.lookup(&scope, row, cell.column, scope.situation(name))),
            );
            let is_blank =
                |target: &&RoutineId| targets.len() > 1 && self.routines[**target].written.is_empty();
            if let Some(blank) = targets.iter().find(is_blank) {
                let message = format!(
                    "`{}` checks nothing, so it cannot be told from the others",
                    self.routines[*blank].signature.name
                );
                self.mistakes.at_cell(
                    row,
                    cell.column,
                    Problem::new(message, "give it a row that only holds there"),
                );
            } else if !cell.text.contains(|c: char| c != ';' && !c.is_whitespace()) {
                self.mistakes.at_cell(
                    row,
                    cell.column,
                    Problem::new("this names no situation", "write where the move leads"),
                );
            }
        }
        // A guard is often typed where the weight belongs, and cannot be taken for one.
        let (weight, guard) = match (bound.cells[2], bound.cells[3]) {
            (Some(cell), None) if cell.text.starts_with('#') => (None, Some(cell)),
            cells => cells,
        };
        let weight =
            weight.and_then(|cell| self.mistakes.take(row, cell.column, whole_number(&cell.text, 1, 10_000)));
        let the_move = Move {
            name: self.routines[id].signature.name.clone(),
            row: row.clone(),
            routine: id,
            from,
            to: Vec::new(),
            weight: weight.map_or(DEFAULT_WEIGHT, |weight| weight as u32),
            guard: guard.and_then(|cell| self.condition(row, cell)),
        };
        (the_move, targets)
    }

    fn check_playable(&mut self, game: &mut Game) {
        let mut is_possible = vec![false; game.moves.len()];
        game.graph.edges.iter().for_each(|edge| is_possible[edge.step] = true);
        let is_on_a_path = if game.strategy == Strategy::AllMoves {
            vec![true; game.moves.len()]
        } else {
            let (paths, is_on_a_path) = count_paths(&game.graph, game.moves.len());
            game.paths = paths;
            is_on_a_path
        };
        for (index, Move { name, row, .. }) in game.moves.iter().enumerate() {
            if is_possible[index] && !is_on_a_path[index] && game.strategy == Strategy::AllPaths {
                let message = format!(
                    "`all paths` never makes `{name}`: a guard on the way needs a move to be made twice"
                );
                self.mistakes.warn(row, message, "play `all moves` as well");
            }
        }
        let share = match game.strategy {
            Strategy::AllPaths => 1.0,
            Strategy::Random { percent, .. } if game.length.is_none() && game.time.is_none() => {
                percent / 100.0
            }
            _ => 0.0,
        };
        let paths = match game.paths {
            PathCount::Exactly(count) => count as f64,
            PathCount::About(power) => 10_f64.powf(power.min(99.0)),
        };
        if paths * share > MOST_ROUNDS as f64 {
            self.mistakes.at_row(
                &game.row,
                format!("this game has {} paths, and a game plays at most {MOST_ROUNDS} rounds", game.paths),
                "play `all moves`, or `random` with a smaller percent or a limit such as length=500 or time=10 min",
            );
        }
        if game.plays_on && game.situations.iter().all(|situation| !situation.moves.is_empty()) {
            let message = "this game has no end to play on to";
            self.mistakes.at_row(
                &game.row,
                message,
                "add a situation with no moves, from which `reset` works",
            );
        }
    }
}

/// 50, 50% and a cell formatted as a percentage are the same.
fn percentage(text: &str) -> Result<f64, Problem> {
    let percent = abt_sheet::parse_number(text.trim_end_matches('%')).and_then(|number| number.to_f64());
    percent
        .filter(|percent| (0.0..=100.0).contains(percent))
        .ok_or_else(|| Problem::new(format!("`{text}` is not a percentage"), "write a number from 0 to 100"))
}

/// Reads a cell such as `length=200` as the value 200 under the caption `length`.
fn with_named_options(line: &Line) -> Line {
    let signature = Grammar::signature(&line.key).expect("it is grammar");
    let is_option =
        |name: &str| signature.parameters.iter().any(|p| p.need == Need::Optional && p.name == key(name));
    let mut captions: Vec<Cell> = line.captions.iter().flat_map(|row| &row.cells).cloned().collect();
    let mut cells = line.row.cells.clone();
    for cell in &mut cells {
        if let Some((name, value)) = cell.text.split_once('=').filter(|(name, _)| is_option(name)) {
            captions.push(Cell { column: cell.column, text: name.trim().into(), kind: CellKind::Text });
            cell.text = value.trim().into();
        }
    }
    let place = line.captions.as_ref().unwrap_or(&line.row).place.clone();
    Line {
        row: Arc::new(Row { place: line.row.place.clone(), action: line.row.action.clone(), cells }),
        key: line.key.clone(),
        captions: Some(Arc::new(Row { place, action: String::new(), cells: captions })),
    }
}
