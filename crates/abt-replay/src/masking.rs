//! Takes the secrets out of a replay.
//!
//! A secret is masked in class names and in style sheets alike, so the page keeps its looks.

use std::collections::HashMap;
use std::ops::Range;

use abt_secrets::{MASKED, Mask, without_keys_in_addresses};
use serde_json::Value;

use crate::format::{Asset, Moment, Node, Replay, Row, text_of};

/// In markup and style sheets, a shorter secret such as `a` or `1` is there by chance.
const SHORTEST_IN_CODE: usize = 4;
const SHOWN_ATTRIBUTES: [&str; 7] = ["value", "title", "alt", "placeholder", "label", "aria-label", "href"];

fn mask_code(mask: &Mask, code: &mut String) {
    for span in mask.spans(code).into_iter().rev().filter(|span| span.len() >= SHORTEST_IN_CODE) {
        code.replace_range(span, MASKED);
    }
}

pub fn mask_asset(mask: &Mask, asset: &mut Asset) {
    asset.text.iter_mut().for_each(|text| mask_code(mask, text));
}

/// Learns the keys that the pages' attributes hold, such as `data-csrf-token`.
pub fn learn_from_markup(mask: &Mask, replay: &Replay) {
    let nodes = replay.moments.iter().flat_map(|moment| &moment.copies).flat_map(|copy| &copy.nodes);
    for (name, value) in nodes.flat_map(|node| &node.2).filter(|(name, _)| name.contains('-')) {
        value
            .as_str()
            .filter(|value| abt_secrets::could_be_token(value))
            .inspect(|value| mask.add_if_named(name, value));
    }
}

pub fn mask_replay(mask: &Mask, replay: &mut Replay) {
    replay.rows.iter_mut().for_each(|row| mask_row(mask, row));
    if mask.size() > 0 {
        mask_across_nodes(mask, &mut replay.moments);
    }
    for Moment { dialog, copies, tabs: _, tab: _, document: _ } in &mut replay.moments {
        dialog.iter_mut().for_each(|text| mask.apply(text));
        copies.iter_mut().flat_map(|copy| &mut copy.nodes).for_each(|node| mask_node(mask, node));
    }
}

/// The row is taken apart without `..`, so that a new field does not compile until it is dealt with here.
fn mask_row(mask: &Mask, row: &mut Row) {
    let Row {
        cells,
        values,
        user,
        problem,
        notes,
        variables,
        waits,
        requests,
        console,
        depth: _,
        place: _,
        number: _,
        status: _,
        ms: _,
        before: _,
        after: _,
        control: _,
    } = row;
    let mut texts: Vec<&mut String> = cells.iter_mut().chain(values).chain(user).chain(notes).collect();
    for problem in problem.iter_mut() {
        texts.extend([&mut problem.message].into_iter().chain(&mut problem.candidates));
        texts.extend(problem.comparison.iter_mut().flat_map(|comparison| comparison.texts_mut()));
        texts.extend([&mut problem.expected, &mut problem.actual, &mut problem.hint].into_iter().flatten());
    }
    texts.extend(variables.iter_mut().flatten().map(|(_, text)| text));
    texts.extend(console.iter_mut().map(|(_, text)| text));
    texts.extend(waits.iter_mut().map(|wait| &mut wait.what));
    for request in requests {
        request.address = without_keys_in_addresses(&request.address);
        texts.extend([&mut request.address].into_iter().chain(&mut request.body));
    }
    texts.into_iter().for_each(|text| mask.apply(text));
}

fn mask_node(mask: &Mask, node: &mut Node) {
    let is_code = node.holds_css();
    for text in node.texts().filter(|text| !text.trim().is_empty()) {
        if is_code { mask_code(mask, text) } else { mask.apply(text) }
    }
    let Node(_, _, attributes, _, state) = node;
    for (name, value) in attributes.iter_mut().filter_map(|(name, value)| Some((name, text_of(value)?))) {
        if name.ends_with("href") {
            *value = without_keys_in_addresses(value);
        }
        if SHOWN_ATTRIBUTES.contains(&name.as_str()) { mask.apply(value) } else { mask_code(mask, value) }
    }
    if state.get("painted").and_then(Value::as_str).is_some_and(|text| !mask.spans(text).is_empty()) {
        state.remove("picture");
        state.remove("source");
    }
    for (name, value) in state.iter_mut().filter_map(|(name, value)| Some((name, text_of(value)?))) {
        match name.as_str() {
            "address" => *value = mask.masked(&without_keys_in_addresses(value)),
            "value" | "title" | "files" | "painted" => mask.apply(value),
            "source" if value.starts_with("data:image/svg") => mask_code(mask, value),
            _ => {}
        }
    }
}

/// Where a version of a node is: its moment, its copy there, and its index in that.
type NodeAt = (usize, usize, usize);

/// A text of a node, which is one of its children or else its value.
struct Piece {
    node: NodeAt,
    child: Option<usize>,
    span: Range<usize>,
}

/// Finds the secrets that are spread over several elements or fields, in each state of each document.
fn mask_across_nodes(mask: &Mask, moments: &mut [Moment]) {
    let mut documents: HashMap<String, HashMap<u32, NodeAt>> = HashMap::new();
    for moment in 0..moments.len() {
        for copy in 0..moments[moment].copies.len() {
            let own = &moments[moment].copies[copy];
            let nodes = documents.entry(own.document.clone()).or_default();
            nodes.retain(|_, _| !own.is_whole);
            nodes.extend(own.nodes.iter().enumerate().map(|(index, node)| (node.0, (moment, copy, index))));
            let (text, pieces) = text_in_order(nodes, moments);
            for span in mask.spans(&text).into_iter().rev() {
                let first = pieces.partition_point(|piece| piece.span.end <= span.start);
                let touched = pieces[first..].iter().take_while(|piece| piece.span.start < span.end);
                for (nth, piece) in touched.enumerate() {
                    let (moment, copy, index) = piece.node;
                    let node = &mut moments[moment].copies[copy].nodes[index];
                    let value = piece.child.map_or(node.4.get_mut("value"), |child| node.3.get_mut(child));
                    let part = span.start.max(piece.span.start) - piece.span.start
                        ..span.end.min(piece.span.end) - piece.span.start;
                    let own = value.and_then(text_of).expect("the piece was made of it");
                    own.replace_range(part, if nth == 0 { MASKED } else { "" });
                }
            }
        }
    }
}

fn text_in_order(nodes: &HashMap<u32, NodeAt>, moments: &[Moment]) -> (String, Vec<Piece>) {
    let (mut text, mut pieces, mut open) = (String::new(), Vec::new(), vec![(0, 0)]);
    // A page that forges its copy could make a circle of it.
    let mut entries_left = nodes.len();
    while let Some((number, next)) = open.pop() {
        let Some(&at @ (moment, copy, index)) = nodes.get(&number) else { continue };
        let node = &moments[moment].copies[copy].nodes[index];
        let mut add = |own: &str, child| {
            let span = text.len()..text.len() + own.len();
            text += own;
            pieces.push(Piece { node: at, child, span });
        };
        if next == 0 {
            let Some(left) = entries_left.checked_sub(1) else { break };
            entries_left = left;
            node.4.get("value").and_then(Value::as_str).inspect(|value| add(value, None));
        }
        let Some(child) = node.3.get(next).filter(|_| !node.holds_css()) else { continue };
        open.push((number, next + 1));
        match child {
            Value::String(own) if !own.trim().is_empty() => add(own, Some(next)),
            other => open.extend(other.as_u64().map(|inner| (inner as u32, 0))),
        }
    }
    (text, pieces)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::format::DocumentCopy;

    fn masked(secret: &str, copies: [Value; 2]) -> String {
        let moment = |nodes: Value| {
            let nodes: Vec<Node> = serde_json::from_value(nodes).unwrap();
            let is_whole = nodes.iter().any(|node| node.0 == 0);
            let copy = DocumentCopy { document: "d".into(), holder: None, is_whole, nodes };
            Moment { copies: vec![copy], ..Moment::default() }
        };
        let (mask, mut replay) =
            (Mask::default(), Replay { moments: copies.map(moment).into(), ..Replay::default() });
        mask.add(secret);
        mask_replay(&mask, &mut replay);
        serde_json::to_string(&replay.moments).unwrap()
    }

    #[test]
    fn a_secret_that_a_later_change_completes_is_masked_in_all_its_parts() {
        let first = json!([
            [0, "#document", {}, [1, " ", 2], {}],
            [1, "b", {}, ["Key: zq7-"], {}],
            [2, "input", {}, [], {}]
        ]);
        let text = masked("zq7-xv9", [first, json!([[2, "input", {}, [], { "value": "xv9!" }]])]);
        assert!(text.contains(r#"["Key: •••••"]"#) && text.contains(r#""value":"!""#), "{text}");
    }

    #[test]
    fn a_short_secret_leaves_the_styles_whole() {
        let first = json!([[0, "#document", {}, [1, 2], {}], [1, "style", {}, ["a { top: 0 }"], {}], [2, "p", { "class": "a" }, ["a"], {}]]);
        let text = masked("a", [first, json!([])]);
        assert!(text.contains("a { top: 0 }") && text.contains(r#"{"class":"a"},["•••••"]"#), "{text}");
    }
}
