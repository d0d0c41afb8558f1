//! What has been drawn on a page, as far as it decides which text is seen.

use super::fonts::UNKNOWN;
use super::geometry::{Area, Point};

/// Red, green and blue from 0 to 1. None for a pattern, a picture, or a colour that is mixed with what is behind.
pub type Colour = Option<[f64; 3]>;

const PAPER: Colour = Some([1.0; 3]);
/// A page of which pictures fill this part is taken for a scan, even with a stamp or a page number as text.
const SCANNED_PART: f64 = 0.5;

/// One glyph, or several that stand for one text.
#[derive(Clone)]
pub struct Run {
    pub text: String,
    /// On the baseline.
    pub start: Point,
    pub end: Point,
    /// In which it is written, of length 1.
    pub direction: Point,
    pub size: f64,
}

impl Run {
    /// A point amid its ink.
    pub fn middle(&self) -> Point {
        let ((x, y), (to_x, to_y), rise) = (self.start, self.end, self.size * 0.3);
        ((x + to_x) / 2.0 - self.direction.1 * rise, (y + to_y) / 2.0 + self.direction.0 * rise)
    }
}

pub struct Canvas {
    pub runs: Vec<Run>,
    pub is_damaged: bool,
    page: Area,
    /// From the back to the front.
    backdrops: Vec<(Area, Colour)>,
    size_of_pictures: f64,
}

impl Canvas {
    pub fn new(page: Area) -> Self {
        Self { runs: Vec::new(), is_damaged: false, page, backdrops: Vec::new(), size_of_pictures: 0.0 }
    }

    /// `colour` is None unless the whole area gets just that colour.
    pub fn paint(&mut self, area: Area, colour: Colour) {
        if colour.is_some() {
            // A rule through a text is no cover.
            self.runs.retain(|run| {
                let ((x, y), reach) = (run.middle(), run.size * 0.25);
                !area.contains((x, y))
                    || !area.encloses(Area::around([(x - reach, y - reach), (x + reach, y + reach)]))
            });
        }
        self.backdrops.push((area, colour));
    }

    pub fn add_picture(&mut self, area: Area) {
        self.size_of_pictures += area.size();
        self.paint(area, None);
    }

    /// Makes the runs from `first` on into one that stands for this text, as the glyph of a ligature does.
    pub fn join_runs(&mut self, first: usize, text: String) {
        let runs = self.runs.split_off(first.min(self.runs.len()));
        if let (Some(first), Some(last)) = (runs.first(), runs.last()) {
            self.runs.push(Run { text, end: last.end, ..*first });
        }
    }

    /// Whether a text in this colour differs from what is behind it.
    pub fn stands_out(&self, run: &Run, colour: Colour) -> bool {
        let (middle, thinnest) = (run.middle(), run.size * 0.5);
        let is_behind = |area: &Area| {
            area.contains(middle) && area.top - area.bottom > thinnest && area.right - area.left > thinnest
        };
        let behind = self.backdrops.iter().rfind(|(area, _)| is_behind(area));
        colour.is_none() || colour != behind.map_or(PAPER, |(_, colour)| *colour)
    }

    /// Why a person may read more on the page than its runs hold.
    pub fn gap(&self) -> Option<&'static str> {
        let is_scan = self.size_of_pictures > self.page.size() * SCANNED_PART && self.runs.len() < 100;
        if self.is_damaged {
            Some("is damaged")
        } else if is_scan || (self.runs.is_empty() && self.size_of_pictures > 0.0) {
            Some("is a picture, as in a scan")
        } else if self.runs.iter().any(|run| run.text.contains(UNKNOWN)) {
            Some("has a font that does not say which letters it draws")
        } else {
            None
        }
    }
}
