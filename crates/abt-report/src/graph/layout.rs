//! Places boxes in layers from top to bottom, so that few lines cross and none runs through a box.
//!
//! Boxes take the even layers. A link has a slot in every layer that it passes, and one of those holds its label.

use std::ops::Range;

const GAP: f64 = 18.0;
const LAYER_GAP: f64 = 32.0;
const SWEEPS: usize = 16;

/// The room that something needs around its centre.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub left: f64,
    pub right: f64,
    pub height: f64,
}

/// Joins two different boxes.
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub label: Size,
}

#[derive(Clone, Default)]
pub struct Slot {
    pub size: Size,
    pub x: f64,
    pub y: f64,
    /// The height of its layer.
    pub band: f64,
    layer: usize,
    above: Vec<usize>,
    below: Vec<usize>,
}

pub struct Route {
    /// From the box that the link leaves to the box that it enters.
    pub slots: Vec<usize>,
    pub label: usize,
}

pub struct Layout {
    /// The boxes come first, in the order given.
    pub slots: Vec<Slot>,
    pub routes: Vec<Route>,
    pub width: f64,
    pub height: f64,
}

/// The first box is at the top.
pub fn arrange(boxes: &[Size], links: &[Link]) -> Layout {
    let ranks = ranks(boxes.len(), links);
    let slot = |(size, rank): (&Size, &usize)| Slot { size: *size, layer: rank * 2, ..Slot::default() };
    let mut slots: Vec<Slot> = boxes.iter().zip(&ranks).map(slot).collect();
    let routes: Vec<Route> = links.iter().map(|link| route(link, &mut slots)).collect();
    let mut layers = vec![Vec::new(); slots.iter().map(|slot| slot.layer + 1).max().unwrap_or_default()];
    slots.iter().enumerate().for_each(|(index, slot)| layers[slot.layer].push(index));
    let layers = untangle(layers, &slots);
    place_across(&layers, &mut slots);
    routes.iter().for_each(|route| straighten(route, &layers, &mut slots));
    let left = slots.iter().map(|slot| slot.x - slot.size.left).fold(f64::INFINITY, f64::min);
    slots.iter_mut().for_each(|slot| slot.x -= left);
    let width = slots.iter().map(|slot| slot.x + slot.size.right).fold(0.0, f64::max);
    let mut top = 0.0;
    for layer in &layers {
        let band = layer.iter().map(|slot| slots[*slot].size.height).fold(0.0, f64::max);
        layer.iter().for_each(|slot| (slots[*slot].y, slots[*slot].band) = (top + band / 2.0, band));
        top += band + LAYER_GAP;
    }
    Layout { slots, routes, width, height: (top - LAYER_GAP).max(0.0) }
}

/// Every link leads down, but for those that close a circle.
fn ranks(boxes: usize, links: &[Link]) -> Vec<usize> {
    fn visit(node: usize, links: &[Link], seen: &mut [bool], finished: &mut Vec<usize>) {
        if !std::mem::replace(&mut seen[node], true) {
            links
                .iter()
                .filter(|link| link.from == node)
                .for_each(|link| visit(link.to, links, seen, finished));
            finished.push(node);
        }
    }
    let (mut seen, mut order) = (vec![false; boxes], Vec::new());
    for root in 0..boxes {
        let mut finished = Vec::new();
        visit(root, links, &mut seen, &mut finished);
        order.extend(finished.into_iter().rev());
    }
    let mut ranks: Vec<Option<usize>> = vec![None; boxes];
    for node in order {
        let touching = links.iter().filter(|link| link.from == node || link.to == node);
        let placed = touching.filter_map(|link| ranks[link.from + link.to - node]);
        ranks[node] = Some(placed.max().map_or(0, |rank| rank + 1));
    }
    ranks.into_iter().flatten().collect()
}

fn route(link: &Link, slots: &mut Vec<Slot>) -> Route {
    let downwards = slots[link.from].layer < slots[link.to].layer;
    let (upper, lower) = if downwards { (link.from, link.to) } else { (link.to, link.from) };
    let mut chain = vec![upper];
    for layer in slots[upper].layer + 1..slots[lower].layer {
        chain.push(slots.len());
        slots.push(Slot { layer, ..Slot::default() });
    }
    chain.push(lower);
    for pair in chain.windows(2) {
        slots[pair[0]].below.push(pair[1]);
        slots[pair[1]].above.push(pair[0]);
    }
    if !downwards {
        chain.reverse();
    }
    slots[chain[1]].size = link.label;
    Route { label: chain[1], slots: chain }
}

/// Sorts each layer by where its neighbours are, down and up in turn, and keeps the order with the fewest crossings.
fn untangle(mut layers: Vec<Vec<usize>>, slots: &[Slot]) -> Vec<Vec<usize>> {
    let mut places = vec![0.0; slots.len()];
    let note = |layer: &[usize], places: &mut [f64]| {
        layer
            .iter()
            .enumerate()
            .for_each(|(place, slot)| places[*slot] = (place as f64 + 0.5) / layer.len() as f64);
    };
    layers.iter().for_each(|layer| note(layer, &mut places));
    let mut best = (usize::MAX, Vec::new());
    for sweep in 0..SWEEPS {
        let down = sweep % 2 == 0;
        for index in in_turn(0..layers.len(), down) {
            let pull = |slot: &usize| {
                let neighbours = if down { &slots[*slot].above } else { &slots[*slot].below };
                mean(neighbours.iter().map(|other| places[*other])).unwrap_or(places[*slot])
            };
            layers[index].sort_by(|a, b| pull(a).total_cmp(&pull(b)));
            note(&layers[index], &mut places);
        }
        let crossings = layers.iter().map(|layer| crossings(layer, slots, &places)).sum();
        if crossings < best.0 {
            best = (crossings, layers.clone());
        }
    }
    best.1
}

fn crossings(layer: &[usize], slots: &[Slot], places: &[f64]) -> usize {
    let lines =
        layer.iter().flat_map(|slot| slots[*slot].below.iter().map(|end| (places[*slot], places[*end])));
    let lines: Vec<(f64, f64)> = lines.collect();
    lines.iter().map(|a| lines.iter().filter(|b| a.0 < b.0 && a.1 > b.1).count()).sum()
}

/// Draws each slot towards its neighbours.
fn place_across(layers: &[Vec<usize>], slots: &mut [Slot]) {
    for sweep in 0..SWEEPS * 4 {
        for layer in in_turn(0..layers.len(), sweep % 2 == 0).map(|index| &layers[index]) {
            let wish = |slot: &Slot| mean(slot.above.iter().chain(&slot.below).map(|other| slots[*other].x));
            let wishes =
                layer.iter().map(|slot| (slots[*slot].size, wish(&slots[*slot]).unwrap_or_default()));
            let places = nearest_without_overlap(wishes.collect());
            layer.iter().zip(places).for_each(|(slot, x)| slots[*slot].x = x);
        }
    }
}

/// Lines up each stretch of a route for which one upright line is free.
fn straighten(route: &Route, layers: &[Vec<usize>], slots: &mut [Slot]) {
    let room = |id: &usize| {
        let (slot, layer) = (&slots[*id], &layers[slots[*id].layer]);
        let others = layer.iter().filter(|other| *other != id).map(|other| &slots[*other]);
        others.fold((f64::NEG_INFINITY, f64::INFINITY), |(low, high), other| match other.x < slot.x {
            true => (low.max(other.x + other.size.right + GAP + slot.size.left), high),
            false => (low, high.min(other.x - other.size.left - GAP - slot.size.right)),
        })
    };
    let mut stretches = Vec::<(f64, f64, Vec<usize>)>::new();
    for id in &route.slots[1..route.slots.len() - 1] {
        let (low, high) = room(id);
        match stretches.last_mut() {
            Some(last) if last.0.max(low) <= last.1.min(high) => {
                (last.0, last.1) = (last.0.max(low), last.1.min(high));
                last.2.push(*id);
            }
            _ => stretches.push((low, high, vec![*id])),
        }
    }
    for (low, high, ids) in stretches {
        let x = mean(ids.iter().map(|id| slots[*id].x)).unwrap_or_default().max(low).min(high);
        ids.iter().for_each(|id| slots[*id].x = x);
    }
}

/// Neighbours that would overlap form a block, which sits at the mean of their wishes.
fn nearest_without_overlap(wishes: Vec<(Size, f64)>) -> Vec<f64> {
    let mut offsets = Vec::new();
    let mut blocks = Vec::<(f64, usize)>::new();
    let mut edge = 0.0;
    for (size, wish) in wishes {
        offsets.push(edge + size.left);
        let mut block = (wish - edge - size.left, 1);
        edge += size.left + size.right + GAP;
        while let Some(last) = blocks.pop_if(|last| last.0 / last.1 as f64 > block.0 / block.1 as f64) {
            block = (block.0 + last.0, block.1 + last.1);
        }
        blocks.push(block);
    }
    let shifts = blocks.into_iter().flat_map(|(sum, slots)| std::iter::repeat_n(sum / slots as f64, slots));
    shifts.zip(offsets).map(|(shift, offset)| shift + offset).collect()
}

fn in_turn(range: Range<usize>, forwards: bool) -> impl Iterator<Item = usize> {
    let end = range.end;
    range.map(move |index| if forwards { index } else { end - 1 - index })
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
