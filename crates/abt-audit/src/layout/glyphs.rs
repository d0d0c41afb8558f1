//! Judges text by its pixels: those that differ between screenshots with all text black and all text white.

use abt_scripts::audit::{Rect, TextRun};

use crate::pixels::{Colour, Image, contrast, distance};

/// A pixel is text if black and white differ there by this much. Less is anti-aliasing.
const COVERAGE: u8 = 100;
/// Neighbours whose colours differ by this much have an edge between them.
const EDGE: u8 = 16;
/// An edge counts if it runs straight for this many CSS pixels, which those of icons and photographs seldom do.
const SHORTEST_HORIZONTAL: f64 = 24.0;
const SHORTEST_VERTICAL: f64 = 18.0;

pub struct Screenshots {
    pub black: Image,
    pub white: Image,
    /// With no text at all.
    pub background: Image,
}

/// Where text meets an edge, in CSS pixels.
#[derive(Clone, Copy, PartialEq)]
pub struct Collision {
    pub x: f64,
    pub y: f64,
    pub is_vertical: bool,
}

impl Screenshots {
    fn coverage(&self, (x, y): (i32, i32)) -> u8 {
        self.white.at(x, y)[1].saturating_sub(self.black.at(x, y)[1])
    }

    /// One collision for each line of the text that has any.
    pub fn collisions(&self, text: &TextRun, decoration: &[Rect]) -> Vec<Collision> {
        let scale = self.background.scale;
        let first_in = |line: &Rect| {
            self.background.points(*line).filter(|point| self.coverage(*point) >= COVERAGE).find_map(
                |(x, y)| {
                    [(1, 0), (-1, 0), (0, 1), (0, -1)].into_iter().find_map(|side| {
                        let (from, to) = self.edge(x, y, side)?;
                        let collision = Collision {
                            x: (f64::from(x) + 0.5) / scale,
                            y: (f64::from(y) + 0.5) / scale,
                            is_vertical: side.1 == 0,
                        };
                        // An underline lies low in its line, and is about as long as its text.
                        let is_underline = !collision.is_vertical
                            && collision.y > line.top + (line.bottom - line.top) * 0.7
                            && from >= line.left - 6.0
                            && to <= line.right + 6.0;
                        let is_long = to - from
                            >= if collision.is_vertical { SHORTEST_VERTICAL } else { SHORTEST_HORIZONTAL };
                        let is_decoration =
                            || decoration.iter().any(|rect| rect.contains(collision.x, collision.y));
                        (is_long && !is_underline && !is_decoration()).then_some(collision)
                    })
                },
            )
        };
        text.lines.iter().filter_map(first_in).collect()
    }

    /// Where the edge on one side of a pixel begins and ends, in CSS pixels.
    fn edge(&self, x: i32, y: i32, (dx, dy): (i32, i32)) -> Option<(f64, f64)> {
        let is_vertical = dy == 0;
        let (here, size) =
            if is_vertical { (y, self.background.end().1) } else { (x, self.background.end().0) };
        let is_edge = |along: &i32| {
            let (x, y) = if is_vertical { (x, *along) } else { (*along, y) };
            distance(self.background.at(x, y), self.background.at(x + dx, y + dy)) >= EDGE
        };
        let to = (here..size).take_while(is_edge).last()? + 1;
        let from = (0..here).rev().take_while(is_edge).last().unwrap_or(here);
        Some((f64::from(from) / self.background.scale, f64::from(to) / self.background.scale))
    }

    /// The contrast that most of a text has with what is really behind it.
    pub fn contrast(&self, text: &TextRun) -> Option<f64> {
        let fill = text.fill.as_ref()?;
        // Pixels under a translucent overlay are left out, since their colour cannot be known.
        let least = (fill.opacity * 150.0).max(4.0) as u8;
        let points = text.lines.iter().flat_map(|line| self.background.points(*line));
        let backgrounds: Vec<Colour> = points
            .filter(|point| self.coverage(*point) >= least)
            .map(|(x, y)| self.background.at(x, y))
            .collect();
        let ratio = |background: &Colour| {
            let blend = |channel: usize| {
                f64::from(fill.colour[channel]) * fill.opacity
                    + f64::from(background[channel]) * (1.0 - fill.opacity)
            };
            contrast([0, 1, 2].map(|channel| blend(channel).round() as u8), *background)
        };
        let mut ratios: Vec<f64> =
            backgrounds.iter().step_by(backgrounds.len() / 64 + 1).map(ratio).collect();
        ratios.sort_by(f64::total_cmp);
        ratios.get(ratios.len() / 2).copied().filter(|_| backgrounds.len() >= 6)
    }
}
