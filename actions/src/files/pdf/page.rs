//! Follows the drawing of a page, with its forms and the fields and stamps on it.

use std::collections::HashSet;

use pdf_extract::content::Operation;
use pdf_extract::{Document, Object, ObjectId};

use super::canvas::{Canvas, Run};
use super::fonts::Fonts;
use super::geometry::{Area, Matrix};
use super::graphics::{Graphics, Path};
use super::objects::{Node, numbers};
use super::streams;
use crate::files::limits::{Budget, Read, Refusal};

const DEEPEST_FORM: usize = 30;
const LARGEST_PAGE: [f64; 4] = [0.0, 0.0, 14_400.0, 14_400.0];
/// The flags Hidden and NoView of an annotation.
const NOT_DISPLAYED: u32 = 2 | 32;

pub fn draw(document: &Document, id: ObjectId, fonts: &mut Fonts, budget: &mut Budget) -> Read<Canvas> {
    let page = Node { document, object: document.get_object(id).map_err(Refusal::damaged)? };
    let corners = ["CropBox", "MediaBox"].into_iter().find_map(|key| page.inherited(key)?.numbers());
    let area = Area::of(corners.unwrap_or(LARGEST_PAGE), Matrix::default());
    let root = document.trailer.get(b"Root").ok().and_then(|root| Node::of(document, root));
    let layers_off = root.and_then(|root| root.get("OCProperties")?.get("D")?.get("OFF"));
    let hidden_layers = layers_off.into_iter().flat_map(Node::items).map(Node::identity).collect();
    let mut painter =
        Painter { document, fonts, budget, hidden_layers, canvas: Canvas::new(area), forms: Vec::new() };

    let mut content = Vec::new();
    for id in document.get_page_contents(id) {
        content.extend(painter.unpack(document.get_object(id).ok().map(|object| Node { document, object }))?);
        content.push(b'\n');
    }
    painter.draw(&content, page.inherited("Resources"), Graphics::new(area))?;
    for annotation in page.get("Annots").into_iter().flat_map(Node::items) {
        painter.draw_annotation(annotation, Graphics::new(area))?;
    }
    Ok(painter.canvas)
}

struct Painter<'a> {
    document: &'a Document,
    fonts: &'a mut Fonts,
    budget: &'a mut Budget,
    hidden_layers: HashSet<usize>,
    canvas: Canvas,
    /// Those that are being drawn, each by the one before.
    forms: Vec<usize>,
}

/// A marked stretch of a drawing.
struct Mark {
    is_hidden: bool,
    /// What its glyphs stand for, and how many runs came before them.
    meaning: Option<(String, usize)>,
}

impl Painter<'_> {
    fn unpack(&mut self, stream: Option<Node<'_>>) -> Read<Vec<u8>> {
        let content =
            stream.and_then(Node::stream).map_or(Ok(None), |stream| streams::unpack(stream, self.budget))?;
        self.canvas.is_damaged |= content.is_none();
        Ok(content.unwrap_or_default())
    }

    fn is_hidden(&self, layer: Option<Node<'_>>) -> bool {
        let layer =
            layer.map(|layer| layer.get("OCGs").map_or(layer, |all| all.items().next().unwrap_or(all)));
        layer.is_some_and(|layer| self.hidden_layers.contains(&layer.identity()))
    }

    fn draw(&mut self, content: &[u8], resources: Option<Node<'_>>, mut graphics: Graphics) -> Read {
        let (operations, is_whole) = streams::operations(content)?;
        self.canvas.is_damaged |= !is_whole;
        let (mut saved, mut marks, mut path) = (Vec::new(), Vec::<Mark>::new(), Path::default());
        for Operation { operator, operands } in &operations {
            self.budget.spend(0)?;
            let resource =
                |kind: &str, name: Option<&Object>| resources?.get(kind)?.get(name?.as_name().ok()?);
            let is_hidden = marks.last().is_some_and(|mark| mark.is_hidden);
            match operator.as_str() {
                "q" => saved.push(graphics.clone()),
                "Q" => graphics = saved.pop().unwrap_or(graphics),
                "gs" => resource("ExtGState", operands.first())
                    .into_iter()
                    .for_each(|state| graphics.adopt(state)),
                "Tf" => {
                    let font =
                        resource("Font", operands.first()).map(|font| self.fonts.get(font, self.budget));
                    graphics.pen.font = font.transpose()?.unwrap_or_default();
                    [graphics.pen.size] = numbers(operands).unwrap_or_default();
                }
                "BMC" | "BDC" => {
                    let written = || Node::of(self.document, operands.get(1)?);
                    let about = resource("Properties", operands.get(1)).or_else(written);
                    let meaning = about.and_then(|about| about.get("ActualText")?.text());
                    let meaning = meaning.map(|text| (text, self.canvas.runs.len()));
                    marks.push(Mark { is_hidden: is_hidden || self.is_hidden(about), meaning });
                }
                "EMC" => marks.pop().and_then(|mark| mark.meaning).into_iter().for_each(|(text, first)| {
                    self.canvas.join_runs(first, text);
                }),
                "Do" | "BI" | "sh" if is_hidden => {}
                "Do" => match resource("XObject", operands.first()) {
                    Some(form) if form.name("Subtype") == Some(b"Form") => {
                        self.draw_form(form, resources, graphics.clone())?;
                    }
                    _ => self.canvas.add_picture(graphics.unit_square()),
                },
                "BI" => self.canvas.add_picture(graphics.unit_square()),
                "sh" => self.canvas.paint(graphics.clip, None),
                _ => {
                    let filled = graphics.follow(operator, operands, &mut path);
                    filled
                        .into_iter()
                        .filter(|_| !is_hidden)
                        .for_each(|(area, colour)| self.canvas.paint(area, colour));
                    for run in graphics.pen.follow(operator, operands, graphics.to_page).unwrap_or_default() {
                        if !is_hidden && graphics.shows(&run) && self.canvas.stands_out(&run, graphics.ink())
                        {
                            self.canvas.runs.push(run);
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn draw_form(&mut self, form: Node<'_>, resources: Option<Node<'_>>, mut graphics: Graphics) -> Read {
        if self.forms.contains(&form.identity()) || self.forms.len() == DEEPEST_FORM {
            return Err(Refusal::damaged("a part of a page draws itself without end"));
        }
        if self.is_hidden(form.get("OC")) {
            return Ok(());
        }
        graphics.enter_form(form);
        let content = self.unpack(Some(form))?;
        self.forms.push(form.identity());
        self.draw(&content, form.get("Resources").or(resources), graphics)?;
        self.forms.pop();
        Ok(())
    }

    fn draw_annotation(&mut self, annotation: Node<'_>, mut graphics: Graphics) -> Read {
        let Some(corners) = annotation.get("Rect").and_then(Node::numbers) else { return Ok(()) };
        if annotation.number("F").unwrap_or_default() as u32 & NOT_DISPLAYED != 0
            || self.is_hidden(annotation.get("OC"))
        {
            return Ok(());
        }
        let place = Area::of(corners, Matrix::default());
        let looks = annotation.get("AP").and_then(|looks| looks.get("N"));
        let look = looks.and_then(|looks| {
            if looks.stream().is_some() { Some(looks) } else { looks.get(annotation.name("AS")?) }
        });
        if let Some((look, bounds)) = look.and_then(|look| Some((look, look.get("BBox")?.numbers()?))) {
            let own = look.get("Matrix").and_then(Node::numbers).map(Matrix).unwrap_or_default();
            graphics.to_page = Area::of(bounds, own).onto(place);
            return self.draw_form(look, None, graphics);
        }
        // The viewer draws the value of a field that brings no look of its own.
        if let Some(text) = annotation.inherited("V").and_then(Node::text) {
            let (baseline, size) = (place.bottom + 3.0, 10.0);
            let (start, end) = ((place.left + 2.0, baseline), (place.right, baseline));
            self.canvas.runs.push(Run { text: format!(" {text} "), start, end, direction: (1.0, 0.0), size });
        }
        Ok(())
    }
}
