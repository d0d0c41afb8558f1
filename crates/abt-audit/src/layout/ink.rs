//! Judges text by its pixels. They are those that differ between a screenshot with all text black and one with all text white.

use serde::Deserialize;

use crate::pixels::{Area, Colour, Image, contrast, distance};

/// A pixel is text if black and white differ there by this much. Less is the blur around a letter.
const COVERAGE: u8 = 100;
/// Neighbours whose colours differ by this much have an edge between them.
const EDGE: u8 = 16;
/// An edge counts if it runs straight for this many CSS pixels, which those of icons and photographs seldom do.
const SHORTEST_ACROSS: f64 = 24.0;
const SHORTEST_UPRIGHT: f64 = 18.0;

#[derive(Deserialize)]
pub struct Text {
    pub id: usize,
    pub name: String,
    lines: Vec<Area>,
    ink: Option<Ink>,
}

#[derive(Deserialize)]
struct Ink {
    colour: Colour,
    opacity: f64,
}

pub struct Shots {
    pub black: Image,
    pub white: Image,
    /// With no text at all.
    pub bare: Image,
}

/// Where text meets an edge, in CSS pixels.
#[derive(Clone, Copy, PartialEq)]
pub struct Touch {
    pub x: f64,
    pub y: f64,
    pub upright: bool,
}

impl Shots {
    fn coverage(&self, (x, y): (i32, i32)) -> u8 {
        self.white.at(x, y)[1].saturating_sub(self.black.at(x, y)[1])
    }

    /// One touch for each line of the text that has any.
    pub fn touches(&self, text: &Text, decoration: &[Area]) -> Vec<Touch> {
        let scale = self.bare.scale;
        let first_in = |line: &Area| {
            self.bare.points(*line).filter(|point| self.coverage(*point) >= COVERAGE).find_map(|(x, y)| {
                [(1, 0), (-1, 0), (0, 1), (0, -1)].into_iter().find_map(|side| {
                    let (from, to) = self.edge(x, y, side)?;
                    let touch = Touch {
                        x: (f64::from(x) + 0.5) / scale,
                        y: (f64::from(y) + 0.5) / scale,
                        upright: side.1 == 0,
                    };
                    // An underline lies low in its line, and is about as long as its text.
                    let is_underline = !touch.upright
                        && touch.y > line.top + (line.bottom - line.top) * 0.7
                        && from >= line.left - 6.0
                        && to <= line.right + 6.0;
                    let is_long = to - from >= if touch.upright { SHORTEST_UPRIGHT } else { SHORTEST_ACROSS };
                    let is_decoration = || decoration.iter().any(|area| area.contains(touch.x, touch.y));
                    (is_long && !is_underline && !is_decoration()).then_some(touch)
                })
            })
        };
        text.lines.iter().filter_map(first_in).collect()
    }

    /// Where the edge on one side of a pixel begins and ends, in CSS pixels.
    fn edge(&self, x: i32, y: i32, (dx, dy): (i32, i32)) -> Option<(f64, f64)> {
        let upright = dy == 0;
        let (here, size) = if upright { (y, self.bare.end().1) } else { (x, self.bare.end().0) };
        let is_edge = |along: &i32| {
            let (x, y) = if upright { (x, *along) } else { (*along, y) };
            distance(self.bare.at(x, y), self.bare.at(x + dx, y + dy)) >= EDGE
        };
        let to = (here..size).take_while(is_edge).last()? + 1;
        let from = (0..here).rev().take_while(is_edge).last().unwrap_or(here);
        Some((f64::from(from) / self.bare.scale, f64::from(to) / self.bare.scale))
    }

    /// The contrast that most of a text has with what is really behind it.
    pub fn contrast(&self, text: &Text) -> Option<f64> {
        let ink = text.ink.as_ref()?;
        // Text under a veil shows less, and how much of its colour is left cannot be known.
        let least = (ink.opacity * 150.0).max(4.0) as u8;
        let points = text.lines.iter().flat_map(|line| self.bare.points(*line));
        let grounds: Vec<Colour> =
            points.filter(|point| self.coverage(*point) >= least).map(|(x, y)| self.bare.at(x, y)).collect();
        let ratio = |ground: &Colour| {
            let blend = |channel: usize| {
                f64::from(ink.colour[channel]) * ink.opacity
                    + f64::from(ground[channel]) * (1.0 - ink.opacity)
            };
            contrast([0, 1, 2].map(|channel| blend(channel).round() as u8), *ground)
        };
        let mut ratios: Vec<f64> = grounds.iter().step_by(grounds.len() / 64 + 1).map(ratio).collect();
        ratios.sort_by(f64::total_cmp);
        ratios.get(ratios.len() / 2).copied().filter(|_| grounds.len() >= 6)
    }
}
