//! A game as a picture: situations are boxes, and moves are arrows.

mod draw;
mod layout;

use std::collections::HashMap;

use abt_journal::{Game, Move, MoveStatus};

use self::draw::{Arrow, Look, Node, Picture};

/// More than this cannot be read as a picture.
const MOST_SITUATIONS: usize = 50;
const MOST_ARROWS: usize = 120;

/// A whole SVG document. A game that was not played is drawn plain. Of a very large one, the
/// picture has the failed moves and the situations nearest the start, and says so.
pub fn game_svg(game: &Game) -> String {
    let played = game.situations.iter().any(|situation| situation.reached)
        || game.moves.iter().any(|each| each.status != MoveStatus::Unmade);
    let known = |situation: usize| situation < game.situations.len();
    let mut ways: Vec<(&Move, usize)> =
        game.moves.iter().flat_map(|each| each.to.iter().map(move |to| (each, *to))).collect();
    ways.retain(|(each, to)| known(each.from) && known(*to));

    let shown = shown_situations(game, &ways);
    let index: HashMap<usize, usize> = shown.iter().copied().zip(0..).collect();
    let mut has_moves = vec![false; game.situations.len()];
    ways.iter().for_each(|(each, _)| has_moves[each.from] = true);
    let node = |id: &usize| Node {
        name: game.situations[*id].name.clone(),
        look: Look::of(played, game.situations[*id].reached),
        start: *id == 0,
        end: !has_moves[*id],
    };
    let arrow = |(each, to): &(&Move, usize)| {
        let arrived = each.arrived.contains(to) || (each.to.len() == 1 && each.status == MoveStatus::Made);
        let guard = each.guard.iter().map(|guard| format!("if {guard}"));
        let choice = (each.to.len() > 1).then(|| format!("one of {} outcomes", each.to.len()));
        Some(Arrow {
            from: *index.get(&each.from)?,
            to: *index.get(to)?,
            name: each.name.clone(),
            notes: guard.chain(choice).collect(),
            look: if each.status == MoveStatus::Failed { Look::Failed } else { Look::of(played, arrived) },
        })
    };
    let mut arrows: Vec<Arrow> = ways.iter().filter_map(arrow).collect();
    if arrows.len() > MOST_ARROWS {
        arrows.sort_by_key(|arrow| (arrow.look != Look::Failed, arrow.to < arrow.from));
        arrows.truncate(MOST_ARROWS);
    }
    let caption = (shown.len() < game.situations.len() || arrows.len() < ways.len()).then(|| {
        let situations = format!("{} of {} situations", shown.len(), game.situations.len());
        format!("A part of the game: {situations}, {} of {} arrows", arrows.len(), ways.len())
    });
    Picture { nodes: shown.iter().map(node).collect(), arrows, legend: played, caption }.svg()
}

/// The start comes first.
fn shown_situations(game: &Game, ways: &[(&Move, usize)]) -> Vec<usize> {
    let all = game.situations.len();
    if all <= MOST_SITUATIONS {
        return (0..all).collect();
    }
    let mut shown = vec![0];
    let add = |shown: &mut Vec<usize>, situation: usize| {
        if shown.len() < MOST_SITUATIONS && !shown.contains(&situation) {
            shown.push(situation);
        }
    };
    for (each, to) in ways.iter().filter(|(each, _)| each.status == MoveStatus::Failed) {
        add(&mut shown, each.from);
        add(&mut shown, *to);
    }
    for next in 0..MOST_SITUATIONS {
        let Some(from) = shown.get(next).copied() else { break };
        ways.iter().filter(|(each, _)| each.from == from).for_each(|(_, to)| add(&mut shown, *to));
    }
    shown
}
