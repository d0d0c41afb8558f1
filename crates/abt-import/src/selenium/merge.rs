//! Merges recordings into one game. What they start with alike is written once, so each path is a recording.

use std::collections::{HashMap, VecDeque};

use crate::book::{Row, Sheet};
use crate::cells::Names;

/// A row, or a whole branch or loop, with the comments above it. The steps form a tree.
#[derive(Default)]
struct Step<'a> {
    rows: &'a [Row],
    /// The first recording that has it.
    recording: &'a str,
    next: Vec<usize>,
}

impl Step<'_> {
    /// A dialog's check closes it, so it belongs to the move.
    fn is_check(&self) -> bool {
        let word = self.rows.iter().find(|row| !row.is_comment()).map_or("", |row| &row.cells[0]);
        (word.starts_with("check ") || word.starts_with("assert ")) && !word.contains(" dialog")
    }
}

fn steps_of(mut rows: &[Row]) -> Vec<&[Row]> {
    let mut steps = Vec::new();
    while !rows.is_empty() {
        let mut depth = 0;
        let last = rows.iter().position(|row| {
            depth += i32::from(row.is("if") || row.is("while"))
                - i32::from(row.is("end if") || row.is("end while"));
            depth == 0 && !row.is_comment()
        });
        // Comments at the end stay with the last step.
        let last = last.filter(|last| !rows[last + 1..].iter().all(Row::is_comment));
        let (step, rest) = rows.split_at(last.map_or(rows.len(), |last| last + 1));
        steps.push(step);
        rows = rest;
    }
    steps
}

fn tree<'a>(recordings: &'a [(&'a str, Vec<Row>)]) -> Vec<Step<'a>> {
    let (mut tree, mut known) = (vec![Step::default()], HashMap::new());
    for (recording, rows) in recordings {
        let mut at = 0;
        for rows in steps_of(rows) {
            let cells: Vec<&[String]> =
                rows.iter().filter(|row| !row.is_comment()).map(|row| &row.cells[..]).collect();
            at = *known.entry((at, cells)).or_insert_with(|| {
                let new = tree.len();
                tree[at].next.push(new);
                tree.push(Step { rows, recording, next: Vec::new() });
                new
            });
        }
    }
    tree
}

pub fn game(recordings: &[(&str, Vec<Row>)], sheet: &mut Sheet) {
    let tree = tree(recordings);
    // Writes the steps of one kind that follow with no choice, and gives the last.
    let follow = |mut at: usize, checks: bool, rows: &mut Vec<Row>| {
        while let [next] = tree[at].next[..]
            && tree[next].is_check() == checks
        {
            rows.extend_from_slice(tree[next].rows);
            at = next;
        }
        at
    };
    let mut reset = Vec::new();
    let start = follow(0, false, &mut reset);
    if !reset.is_empty() {
        sheet.heading(["reset"]);
        sheet.rows.append(&mut reset);
    }
    let mut names = Names::default();
    let mut pending = VecDeque::from([(start, names.unique("start", ""))]);
    while let Some((at, name)) = pending.pop_front() {
        sheet.heading(["situation", &name]);
        let (at, mut moves) = (follow(at, true, &mut sheet.rows), Names::default());
        for &first in &tree[at].next {
            let (recording, mut rows) = (tree[first].recording.replace(';', ","), tree[first].rows.to_vec());
            let (last, next) =
                (follow(first, false, &mut rows), names.unique(&format!("after {recording}"), ""));
            sheet.at(rows[0].line).definition(["move", &moves.unique(&recording, "go on"), &next]);
            sheet.rows.append(&mut rows);
            pending.push_back((last, next));
        }
    }
    sheet.heading(["play game", "start", "all paths"]);
}
