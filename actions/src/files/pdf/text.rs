//! A PDF's text operators: where each glyph lands.

use std::rc::Rc;

use pdf_extract::Object;

use super::canvas::Run;
use super::fonts::Font;
use super::geometry::Matrix;
use super::objects::numbers;

#[derive(Clone, Default)]
pub struct Pen {
    pub font: Rc<Font>,
    pub size: f64,
    /// 0 fills glyphs, 1 outlines them, 2 does both and 3 neither. 4 to 7 do the same, and clip too.
    pub mode: u8,
    letter_spacing: f64,
    word_spacing: f64,
    /// 0 for glyphs of their normal width, 1 for twice that.
    stretch: f64,
    leading: f64,
    rise: f64,
    line_start: Matrix,
    position: Matrix,
}

impl Pen {
    /// The glyphs that the operator shows, if any. `to_page` is the current transformation.
    pub fn follow(&mut self, operator: &str, operands: &[Object], to_page: Matrix) -> Option<Vec<Run>> {
        let number = || numbers(operands).map(|[number]| number);
        match operator {
            "BT" => self.start_line(Matrix::default()),
            "Tm" => self.start_line(Matrix(numbers(operands)?)),
            "Td" | "TD" => {
                let [x, y] = numbers(operands)?;
                self.leading = if operator == "TD" { -y } else { self.leading };
                self.start_line(Matrix::shift(x, y).then(self.line_start));
            }
            "T*" => self.start_line(Matrix::shift(0.0, -self.leading).then(self.line_start)),
            "Tc" => self.letter_spacing = number()?,
            "Tw" => self.word_spacing = number()?,
            "Tz" => self.stretch = number()? / 100.0 - 1.0,
            "TL" => self.leading = number()?,
            "Ts" => self.rise = number()?,
            "Tr" => self.mode = number()? as u8,
            "'" | "\"" => {
                if let Some(spacings) = numbers(operands) {
                    [self.word_spacing, self.letter_spacing] = spacings;
                }
                self.follow("T*", &[], to_page);
                return Some(self.show(operands.last_chunk::<1>()?, to_page));
            }
            "Tj" => return Some(self.show(operands, to_page)),
            "TJ" => return Some(self.show(operands.first()?.as_array().ok()?, to_page)),
            _ => {}
        }
        None
    }

    fn start_line(&mut self, at: Matrix) {
        (self.line_start, self.position) = (at, at);
    }

    fn advance(&mut self, distance: f64) {
        self.position = Matrix::shift(distance * (1.0 + self.stretch), 0.0).then(self.position);
    }

    /// Each piece is a string of codes, or a step back in thousandths of the font's size.
    fn show(&mut self, pieces: &[Object], to_page: Matrix) -> Vec<Run> {
        let mut runs = Vec::new();
        for piece in pieces {
            if let Ok(back) = piece.as_float() {
                self.advance(f64::from(-back) / 1000.0 * self.size);
            }
            for bytes in
                piece.as_str().unwrap_or_default().chunks(1 + usize::from(self.font.has_two_byte_codes))
            {
                let code = bytes.iter().fold(0, |code, byte| code << 8 | u16::from(*byte));
                let before = self.position.then(to_page);
                // The spacing of letters counts as their width, so that it parts no word.
                let (width, spacing) = (self.font.width(code) * self.size, self.letter_spacing);
                let own_spacing = spacing.min(self.size * 0.5);
                self.advance(width + own_spacing);
                let ([a, b, c, d, ..], end) = (before.0, self.position.then(to_page).apply((0.0, self.rise)));
                let length = a.hypot(b).copysign(self.size);
                runs.push(Run {
                    text: self.font.letters(code),
                    start: before.apply((0.0, self.rise)),
                    end,
                    direction: (a / length, b / length),
                    size: (self.size * c.hypot(d)).abs(),
                });
                self.advance(spacing - own_spacing + if bytes == b" " { self.word_spacing } else { 0.0 });
            }
        }
        runs
    }
}
