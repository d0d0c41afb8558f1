use std::collections::{HashMap, HashSet, VecDeque};
use std::fmt::Write;
use std::sync::Arc;

use super::*;
use crate::{Block, Need, Parameter, Request, Signature, Vocabulary};

/// Each move is (from, to, weight).
type Moves = Vec<(usize, usize, u32)>;

fn game_of(text: &str) -> Arc<Game> {
    let row = |(line, number): (&str, u32)| {
        let cell = |(text, column): (&str, u32)| {
            let cell = abt_sheet::Cell { column, text: text.trim().into(), kind: abt_sheet::CellKind::Text };
            (!cell.text.is_empty()).then_some(cell)
        };
        abt_sheet::Row { number, cells: line.split('|').zip(1..).filter_map(cell).collect() }
    };
    let sheet = abt_sheet::Sheet {
        name: "game".into(),
        rows: text.lines().zip(1..).map(row).collect(),
        ..Default::default()
    };
    let name = Parameter { kind: crate::Kind::Variable, ..Parameter::new("name", Need::Required) };
    let parameters = vec![name, Parameter::new("value", Need::Required)];
    let words = vec![
        Signature { name: "set variable".into(), parameters, assigns: true, ..Signature::default() },
        Signature { name: "look".into(), returns: crate::Returns::Value, ..Signature::default() },
    ];
    let mut checked = crate::check(&Request {
        paths: &["game.csv".into()],
        read: &|_| Ok(abt_sheet::Workbook { sheets: vec![sheet.clone()], rows_are_lines: false }),
        vocabulary: &Vocabulary::new(words, |_| Ok(())),
        variables: &[],
        check_row: None,
    });
    assert!(checked.mistakes.iter().all(|mistake| mistake.is_warning), "{:?}", checked.mistakes);
    let Some(Block::Game(game)) = checked.plan.clusters[0].blocks.pop() else { panic!("no game") };
    game
}

fn game_with(moves: &Moves, strategy: &str) -> Arc<Game> {
    let mut text = format!("play game | s0 | {strategy}\n");
    for situation in 0..=moves.iter().map(|each| each.1).max().unwrap_or(0) {
        writeln!(text, "situation | s{situation}\nlook").unwrap();
        for (index, (_, to, weight)) in moves.iter().enumerate().filter(|(_, each)| each.0 == situation) {
            writeln!(text, "move | m{index} | s{to} | {weight}").unwrap();
        }
    }
    game_of(&text)
}

fn random_moves(random: &mut fastrand::Rng) -> Moves {
    let situations = random.usize(1..=5);
    let mut moves: Moves = (1..situations).map(|to| (random.usize(..to), to, random.u32(1..10))).collect();
    let more = random.usize(0..=8 - moves.len());
    moves.extend(
        (0..more).map(|_| (random.usize(..situations), random.usize(..situations), random.u32(1..10))),
    );
    moves
}

/// Plays against an application that says where a move leads, or `None` for a failure.
fn play(
    game: &Arc<Game>,
    seed: u64,
    mut application: impl FnMut(&[Made], usize) -> Option<usize>,
) -> (Vec<Vec<Made>>, Player) {
    play_guarded(game, seed, &mut application, |_, _| true)
}

fn play_guarded(
    game: &Arc<Game>,
    seed: u64,
    mut application: impl FnMut(&[Made], usize) -> Option<usize>,
    guard: impl Fn(&[Made], usize) -> bool,
) -> (Vec<Vec<Made>>, Player) {
    let (mut player, mut played) = (Player::new(game.clone(), seed), Vec::new());
    loop {
        let rounds = player.next_rounds();
        if rounds.is_empty() {
            return (played, player);
        }
        for mut round in rounds {
            if player.is_outdated(&round) {
                continue;
            }
            let (mut trail, mut ending) = (Vec::new(), Ending::Whole);
            while let Some(step) = player.next_move(&mut round, &|step| guard(&trail, step)) {
                assert_eq!(game.moves[step].from, trail.last().map_or(0, |made: &Made| made.1));
                let Some(to) = application(&trail, step) else {
                    ending = Ending::Failed;
                    break;
                };
                player.arrive(&mut round, (step, to));
                trail.push((step, to));
            }
            player.finish(round, ending);
            played.push(trail);
        }
    }
}

fn made(rounds: &[Vec<Made>]) -> HashSet<usize> {
    rounds.iter().flatten().map(|made| made.0).collect()
}

fn cheapest_by_brute_force(moves: &Moves) -> usize {
    let (mut cost, mut queue) = (HashMap::from([((0, 0_u32), 1)]), VecDeque::from([(0, 0_u32)]));
    loop {
        let (at, done) = queue.pop_front().unwrap();
        let so_far = cost[&(at, done)];
        if done.count_ones() as usize == moves.len() {
            return so_far;
        }
        let out = moves.iter().enumerate().filter(|(_, each)| each.0 == at);
        for next in out.map(|(index, each)| (each.1, done | 1 << index)).chain([(0, done)]) {
            cost.entry(next).or_insert_with(|| {
                queue.push_back(next);
                so_far + 1
            });
        }
    }
}

fn paths_by_brute_force(game: &Game, so_far: Vec<Made>) -> Vec<Vec<Made>> {
    let open = game.situations[so_far.last().map_or(0, |made| made.1)].moves.iter();
    let longer = open.filter(|step| so_far.iter().all(|made| made.0 != **step));
    let next = longer.flat_map(|step| game.moves[*step].to.iter().map(move |to| (*step, *to)));
    let paths: Vec<_> =
        next.flat_map(|made| paths_by_brute_force(game, [&so_far[..], &[made]].concat())).collect();
    if paths.is_empty() { vec![so_far] } else { paths }
}

#[test]
fn all_moves_costs_what_brute_force_finds() {
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..500 {
        let moves = random_moves(&mut random);
        let game = game_with(&moves, "all moves");
        let (rounds, _) = play(&game, 0, |_, step| Some(game.moves[step].to[0]));
        assert_eq!(made(&rounds).len(), moves.len(), "{moves:?}");
        assert_eq!(rounds.len() + rounds.concat().len(), cheapest_by_brute_force(&moves), "{moves:?}");
    }
}

#[test]
fn among_equal_choices_the_heavier_move_goes_first() {
    let game = game_with(&vec![(0, 0, 1), (0, 0, 9), (0, 0, 5), (0, 1, 2), (0, 1, 8)], "all moves");
    let names: Vec<String> =
        Player::new(game.clone(), 0).forecast().0.iter().map(|round| game.round_name(round)).collect();
    assert_eq!(names, ["s0: m1 > m4", "s0: m2 > m0 > m3"]);
}

#[test]
fn all_paths_and_random_play_no_path_twice() {
    let mut random = fastrand::Rng::with_seed(12);
    for seed in 0..150 {
        let mut moves = random_moves(&mut random);
        moves.truncate(6);
        let game = game_with(&moves, "all paths");
        let all = paths_by_brute_force(&game, Vec::new());
        let (rounds, player) = play(&game, 0, |_, step| Some(game.moves[step].to[0]));
        assert_eq!(rounds, all, "{moves:?}");
        assert_eq!(player.paths(), Some((all.len() as u64, all.len() as u64)));

        let game = game_with(&moves, "random | 40");
        let (rounds, _) = play(&game, seed, |_, step| Some(game.moves[step].to[0]));
        assert_eq!(rounds.iter().collect::<HashSet<_>>().len(), rounds.len(), "{moves:?}");
        assert!(rounds.iter().all(|round| all.contains(round)), "{moves:?}");
        assert!(rounds.len() * 100 >= all.len() * 40 && made(&rounds).len() == moves.len(), "{moves:?}");
        assert_eq!(play(&game, seed, |_, step| Some(game.moves[step].to[0])).0, rounds);
    }
}

#[test]
fn after_a_failure_every_move_that_can_still_be_reached_is_made() {
    let mut random = fastrand::Rng::with_seed(13);
    for seed in 0..300 {
        let mut moves = random_moves(&mut random);
        moves.truncate(6);
        let game = game_with(&moves, ["all moves", "all paths", "random | 30"][seed % 3]);
        let broken = random.usize(..moves.len().max(1));
        let (mut reachable, mut pending) = (HashSet::new(), vec![0]);
        while let Some(at) = pending.pop() {
            let out =
                game.situations[at].moves.iter().filter(|step| **step != broken && reachable.insert(**step));
            pending.extend(out.map(|step| game.moves[*step].to[0]));
        }
        let (rounds, player) =
            play(&game, seed as u64, |_, step| (step != broken).then(|| game.moves[step].to[0]));
        assert_eq!(made(&rounds), reachable, "{moves:?} without {broken}, {:?}", game.strategy);
        assert!(player.unexplained().is_empty());
    }
}

#[test]
fn a_large_game_with_many_failures_is_planned_a_stretch_at_a_time_and_played_whole() {
    let mut random = fastrand::Rng::with_seed(14);
    let target =
        |index: usize| if index.is_multiple_of(10) { (index / 10 + 1) % 100 } else { random.usize(..100) };
    let moves: Moves = (0..1000).map(target).enumerate().map(|(index, to)| (index / 10, to, 1)).collect();
    let game = game_with(&moves, "all moves");
    let is_sound = |step: &usize| step % 10 != 5;
    let (rounds, player) = play(&game, 0, |_, step| is_sound(&step).then(|| game.moves[step].to[0]));
    assert_eq!(made(&rounds), (0..1000).filter(is_sound).collect());
    assert!(player.unexplained().is_empty());

    let mut player = Player::new(game.clone(), 0);
    let mut round = player.next_rounds().remove(0);
    player.next_move(&mut round, &|_| true);
    player.finish(round, Ending::Failed);
    let planned: Vec<_> = player.next_rounds().iter().flat_map(|round| player.planned(round)).collect();
    assert_eq!(made(&planned).len(), 100);
}

const LOTTERY: &str = "situation | start\nlook\nmove | spin | won; lost
    situation | won\nlook\nmove | collect | end\nsituation | lost\nlook\nmove | leave | end\nsituation | end\nlook";

#[test]
fn an_application_that_chooses_is_asked_again_but_not_for_ever() {
    for strategy in ["all moves", "all paths", "random"] {
        let game = game_of(&format!("play game | start | {strategy}\n{LOTTERY}"));
        let mut spins = 0;
        let (rounds, player) = play(&game, 1, |_, step| {
            spins += usize::from(step == 0);
            Some(*if spins == 20 { game.moves[step].to.first() } else { game.moves[step].to.last() }.unwrap())
        });
        assert_eq!((made(&rounds).len(), rounds.len(), player.unexplained()), (3, 20, vec![]), "{strategy}");

        let (rounds, player) = play(&game, 1, |_, step| game.moves[step].to.last().copied());
        assert!(rounds.len() < 100, "{strategy}");
        assert_eq!(
            player.unexplained().iter().map(|step| &game.moves[*step].name).collect::<Vec<_>>(),
            ["collect"]
        );
    }
}

#[test]
fn guards_over_known_variables_are_planned_ahead() {
    let game = game_of(
        "play game | login | all moves\nreset\nset variable | tries | 0
        situation | login\nlook
        move | wrong | login | | #tries < 2\nset variable | tries | #tries + 1
        move | wrong again | locked | | #tries = 2
        move | right | home
        situation | locked\nlook\nsituation | home\nlook",
    );
    let (rounds, is_certain) = Player::new(game.clone(), 0).forecast();
    let names: Vec<String> = rounds.iter().map(|round| game.round_name(round)).collect();
    assert_eq!(names, ["login: wrong > wrong > wrong again", "login: right"]);
    assert!(is_certain);
}

#[test]
fn a_guard_over_what_the_page_shows_is_opened_by_wandering() {
    let game = game_of(
        "play game | cart | all moves\nsituation | cart\nlook | >>items
        move | refresh | cart\nmove | add | cart\nmove | bulk order | done | | #items >= 4\nsituation | done\nlook",
    );
    for (needed, unexplained) in [(4, vec![]), (usize::MAX, vec![2])] {
        let guard =
            |trail: &[Made], step| step != 2 || trail.iter().filter(|made| made.0 == 1).count() >= needed;
        let (_, player) = play_guarded(&game, 5, |_, step| Some(game.moves[step].to[0]), guard);
        assert_eq!(player.unexplained(), unexplained);
    }
}
