//! A PDF's graphics state: the transformation, the clip and the colours.

use pdf_extract::Object;

use super::canvas::{Colour, Run};
use super::geometry::{Area, Matrix, Point};
use super::objects::{Node, numbers};
use super::text::Pen;

#[derive(Default)]
pub struct Path {
    points: Vec<Point>,
    /// Level rectangles have 1 each, and all else more.
    complexity: usize,
    clips: bool,
}

#[derive(Clone)]
pub struct Graphics {
    pub to_page: Matrix,
    /// Around what can still be drawn on.
    pub clip: Area,
    pub pen: Pen,
    /// Some of the clip's area may be clipped too, or what is drawn may be mixed with what is behind.
    is_patchy: bool,
    fill: Colour,
    opacity: f64,
    /// That of the forms around, taken together.
    outer_opacity: f64,
}

impl Graphics {
    pub fn new(page: Area) -> Self {
        Self {
            to_page: Matrix::default(),
            clip: page,
            pen: Pen::default(),
            is_patchy: false,
            fill: Some([0.0; 3]),
            opacity: 1.0,
            outer_opacity: 1.0,
        }
    }

    /// The area that the operator fills, if any, with its colour where that hides all that is behind.
    pub fn follow(&mut self, operator: &str, operands: &[Object], path: &mut Path) -> Option<(Area, Colour)> {
        match operator {
            "cm" => self.to_page = Matrix(numbers(operands)?).then(self.to_page),
            "g" => self.fill = numbers(operands).map(|[grey]| [grey; 3]),
            "rg" => self.fill = numbers(operands),
            "k" => {
                self.fill = numbers(operands).map(|[c, m, y, k]| [c, m, y].map(|ink| (1.0 - ink) * (1.0 - k)))
            }
            "cs" | "sc" | "scn" => self.fill = None,
            "re" => {
                let [x, y, width, height] = numbers(operands)?;
                let area = Area::of([x, y, x + width, y + height], self.to_page);
                path.points.extend([(area.left, area.bottom), (area.right, area.top)]);
                path.complexity += if self.to_page.is_level() { 1 } else { 2 };
            }
            "m" | "l" | "c" | "v" | "y" => {
                let points = operands.chunks(2).filter_map(numbers);
                path.points.extend(points.map(|[x, y]| self.to_page.apply((x, y))));
                path.complexity += 2;
            }
            "W" | "W*" => path.clips = true,
            "n" | "S" | "s" | "f" | "F" | "f*" | "B" | "B*" | "b" | "b*" => {
                let Path { points, complexity, clips } = std::mem::take(path);
                let (area, is_rectangle) = (Area::around(points).within(self.clip), complexity == 1);
                let colour = self.solid_colour().filter(|_| is_rectangle);
                if clips {
                    (self.clip, self.is_patchy) = (area, self.is_patchy || !is_rectangle);
                }
                return (!matches!(operator, "n" | "S" | "s")).then_some((area, colour));
            }
            _ => {}
        }
        None
    }

    pub fn adopt(&mut self, state: Node<'_>) {
        self.opacity = state.number("ca").unwrap_or(self.opacity);
        let is_blended = state.get("BM").is_some() && state.name("BM") != Some(b"Normal");
        self.is_patchy |= is_blended || state.get("SMask").and_then(Node::dictionary).is_some();
    }

    pub fn enter_form(&mut self, form: Node<'_>) {
        self.to_page =
            form.get("Matrix").and_then(Node::numbers).map(Matrix).unwrap_or_default().then(self.to_page);
        if let Some(corners) = form.get("BBox").and_then(Node::numbers) {
            self.clip = self.clip.within(Area::of(corners, self.to_page));
        }
        if form.get("Group").is_some() {
            (self.outer_opacity, self.opacity) = (self.outer_opacity * self.opacity, 1.0);
        }
    }

    /// Where a picture lands.
    pub fn unit_square(&self) -> Area {
        Area::of([0.0, 0.0, 1.0, 1.0], self.to_page).within(self.clip)
    }

    pub fn shows(&self, run: &Run) -> bool {
        let is_clear = self.outer_opacity == 0.0 || (self.opacity == 0.0 && self.only_fills_glyphs());
        self.pen.mode != 3 && !is_clear && run.size > 0.0 && self.clip.contains(run.middle())
    }

    pub fn ink(&self) -> Colour {
        self.fill.filter(|_| self.only_fills_glyphs())
    }

    fn only_fills_glyphs(&self) -> bool {
        self.pen.mode == 0
    }

    fn solid_colour(&self) -> Colour {
        self.fill.filter(|_| !self.is_patchy && self.opacity * self.outer_opacity == 1.0)
    }
}
