use abt_journal::Game;
use abt_report::game_svg;
use roxmltree::Document;

use crate::sample::{game, shop};
use crate::{HOSTILE, assert_has};

/// The left, top, right and bottom of each situation's box and each move's label.
fn boxes(svg: &str) -> Vec<[f64; 4]> {
    let document = Document::parse(svg).unwrap();
    let groups =
        document.descendants().filter(|node| node.has_tag_name("title")).filter_map(|title| title.parent());
    let rects = groups.filter_map(|group| group.children().find(|node| node.has_tag_name("rect")));
    rects
        .map(|rect| {
            ["x", "y", "width", "height"].map(|name| rect.attribute(name).unwrap().parse::<f64>().unwrap())
        })
        .map(|[x, y, width, height]| [x, y, x + width, y + height])
        .collect()
}

fn tangle(situations: usize, moves: usize, seed: usize) -> Game {
    let mut state = seed;
    let mut next = || {
        state = (state * 1_103_515_245 + 12_345) % (1 << 31);
        (state >> 8) % situations
    };
    let moves: Vec<String> =
        (0..moves).map(|at| format!("s{} | move {at} | s{} | made", next(), next())).collect();
    game(&moves.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn each_move_is_drawn_with_its_result() {
    assert_has(
        &game_svg(&shop()),
        &[
            "go back: payment → basket (failed)",
            "pay: payment → paid (made)",
            "pay: payment → declined (not made)",
            "declined (not reached)",
            "if #books &lt; 3",
        ],
    );
}

#[test]
fn a_game_that_was_not_played_has_no_results() {
    let svg = game_svg(&game(&["a | go | b | unmade"]));
    assert!(svg.contains("(planned)") && !svg.contains("made"), "{svg}");
    Document::parse(&game_svg(&Game::default())).unwrap();
}

#[test]
fn no_box_covers_another() {
    for seed in 0..40 {
        let boxes = boxes(&game_svg(&tangle(2 + seed % 9, 3 + seed % 17, seed)));
        assert!(!boxes.is_empty());
        for (index, a) in boxes.iter().enumerate() {
            let apart = |b: &[f64; 4]| a[2] <= b[0] || b[2] <= a[0] || a[3] <= b[1] || b[3] <= a[1];
            assert!(boxes[..index].iter().all(apart), "seed {seed}");
        }
    }
}

#[test]
fn a_huge_game_is_drawn_in_part_and_keeps_its_failed_move() {
    let mut game = tangle(300, 3000, 1);
    game.moves[2999].status = abt_journal::MoveStatus::Failed;
    assert_has(&game_svg(&game), &["50 of 300 situations", "✕ move 2999"]);
}

#[test]
fn names_stay_text() {
    let mut game = shop();
    game.situations[0].name = HOSTILE.into();
    (game.moves[0].name, game.moves[1].guard) = (HOSTILE.into(), Some(HOSTILE.into()));
    let svg = game_svg(&game);
    assert!(!Document::parse(&svg).unwrap().descendants().any(|node| node.has_tag_name("img")));
}
