//! Boxes and arrows as SVG. It has no style sheet and no ids, so several can stand in one page.

use std::collections::HashMap;

use console::measure_text_width;

use super::layout::{Layout, Link, Size, arrange};
use crate::text::{Escaped, Visible, count, one_line, shorten};

const MARGIN: f64 = 16.0;
const LINE: f64 = 16.0;
/// Generous for the font, whose true widths only the viewer knows.
const LETTER: f64 = 7.4;
const LETTERS_IN_A_LINE: usize = 22;
const HEAD: f64 = 9.0;
const LOOP: f64 = 34.0;
const PORT_GAP: f64 = 16.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Plain,
    Made,
    Failed,
    Unmade,
}

impl Look {
    pub fn of(played: bool, made: bool) -> Self {
        match (played, made) {
            (false, _) => Self::Plain,
            (true, true) => Self::Made,
            (true, false) => Self::Unmade,
        }
    }

    /// Its name, its ink and its fill.
    fn palette(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Plain => ("planned", "#39496b", "#eef2fa"),
            Self::Made => ("made", "#17703c", "#e6f6ec"),
            Self::Failed => ("failed", "#c0202a", "#fdeaea"),
            Self::Unmade => ("not made", "#646c7c", "#ffffff"),
        }
    }

    /// Width and dashes tell the looks apart without their colours.
    fn stroke(self) -> String {
        let width = if self == Self::Failed { 3.0 } else { 1.5 };
        let dashes = if self == Self::Unmade { r#" stroke-dasharray="5 4""# } else { "" };
        format!(r#"stroke="{}" stroke-width="{width}"{dashes}"#, self.palette().1)
    }
}

pub struct Node {
    pub name: String,
    pub look: Look,
    pub start: bool,
    pub end: bool,
}

pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub name: String,
    pub notes: Vec<String>,
    pub look: Look,
}

pub struct Picture {
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
    pub legend: bool,
    pub caption: Option<String>,
}

/// Wrapped text. The lines after the first `main` are notes.
struct Label {
    lines: Vec<String>,
    main: usize,
}

impl Label {
    fn new(name: &str, notes: &[String]) -> Self {
        let mut lines = wrap(name);
        let main = lines.len();
        lines.extend(notes.iter().flat_map(|note| wrap(note)));
        Self { lines, main }
    }

    fn width(&self) -> f64 {
        self.lines.iter().map(|line| text_width(line)).fold(0.0, f64::max)
    }

    fn height(&self) -> f64 {
        self.lines.len() as f64 * LINE
    }

    fn draw(&self, x: f64, y: f64, attributes: &str) -> String {
        let line = |(index, line): (usize, &String)| {
            let y = y - self.height() / 2.0 + index as f64 * LINE + 12.5;
            let style = if index < self.main { "" } else { r#" font-style="italic" font-size="12""# };
            format!(r#"<text x="{x:.1}" y="{y:.1}" {attributes}{style}>{}</text>"#, Escaped(line))
        };
        self.lines.iter().enumerate().map(line).collect()
    }
}

impl Arrow {
    fn label(&self) -> Label {
        let mark = if self.look == Look::Failed { "✕ " } else { "" };
        Label::new(&format!("{mark}{}", self.name), &self.notes)
    }
}

impl Picture {
    pub fn svg(&self) -> String {
        let (loops, links): (Vec<&Arrow>, Vec<&Arrow>) =
            self.arrows.iter().partition(|arrow| arrow.from == arrow.to);
        let loops_of =
            |node: usize| loops.iter().copied().filter(|arrow| arrow.from == node).collect::<Vec<_>>();
        let size = |(index, node): (usize, &Node)| {
            let ports = links.iter().filter(|arrow| arrow.from == index || arrow.to == index).count();
            node_size(node, ports, &loops_of(index))
        };
        let link = |arrow: &&Arrow| {
            let label = arrow.label();
            let half = label.width() / 2.0 + 4.0;
            Link {
                from: arrow.from,
                to: arrow.to,
                label: Size { left: half, right: half, height: label.height() + 4.0 },
            }
        };
        let sizes: Vec<Size> = self.nodes.iter().enumerate().map(size).collect();
        let layout = arrange(&sizes, &links.iter().map(link).collect::<Vec<_>>());

        let ports = ports(&layout);
        let mut body: String =
            links.iter().enumerate().map(|(at, arrow)| self.link(arrow, at, &layout, &ports)).collect();
        for (index, node) in self.nodes.iter().enumerate() {
            let slot = &layout.slots[index];
            body += &draw_node(node, slot.x, slot.y, slot.size);
            let mut top = slot.y - loops_height(&loops_of(index)) / 2.0;
            for arrow in loops_of(index) {
                let height = loops_height(&[arrow]);
                body += &self.draw_loop(arrow, slot.x + slot.size.left, top + height / 2.0);
                top += height;
            }
        }
        self.document(&body, &layout)
    }

    fn document(&self, body: &str, layout: &Layout) -> String {
        const START_MARK: f64 = 26.0;
        const LEGEND_WIDTH: f64 = 330.0;
        let caption_width = self.caption.as_deref().map_or(0.0, text_width);
        let inner = layout.width.max(caption_width).max(if self.legend { LEGEND_WIDTH } else { 0.0 });
        let (width, left) = (inner + 2.0 * MARGIN, MARGIN + (inner - layout.width) / 2.0);
        let mut bottom = MARGIN + START_MARK + layout.height;
        let mut foot = String::new();
        if self.legend {
            bottom += 36.0;
            for (look, column) in
                [Look::Made, Look::Failed, Look::Unmade].into_iter().zip([0.0, 105.0, 210.0])
            {
                let (x, (name, ink, _)) = ((width - LEGEND_WIDTH) / 2.0 + column, look.palette());
                foot += &format!(r#"<path d="M{x:.1} {:.1}h32" {}/>"#, bottom - 4.5, look.stroke());
                foot += &format!(
                    r#"<text x="{:.1}" y="{bottom:.1}" text-anchor="start" fill="{ink}">{name}</text>"#,
                    x + 40.0
                );
            }
        }
        if let Some(caption) = &self.caption {
            bottom += 28.0;
            foot +=
                &format!(r##"<text x="{:.1}" y="{bottom:.1}" fill="#39496b">{caption}</text>"##, width / 2.0);
        }
        let (width, height) = (width.ceil(), (bottom + MARGIN).ceil());
        let name = format!(
            "A game of {} and {}",
            count(self.nodes.len(), "situation"),
            count(self.arrows.len(), "arrow")
        );
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" aria-label="{name}" font-family="Helvetica, Arial, sans-serif" font-size="13" text-anchor="middle">
<rect width="100%" height="100%" rx="8" fill="#ffffff"/>
<g transform="translate({left:.1} {})">
{body}</g>
{foot}
</svg>
"##,
            MARGIN + START_MARK
        )
    }

    /// Straight through each layer, and curved between them.
    fn link(
        &self,
        arrow: &Arrow,
        index: usize,
        layout: &Layout,
        ports: &HashMap<(usize, usize), f64>,
    ) -> String {
        let route = &layout.routes[index];
        let (from, to) = (&layout.slots[arrow.from], &layout.slots[arrow.to]);
        let way = (to.y - from.y).signum();
        let (mut x, mut y) = (ports[&(index, arrow.from)], from.y + way * from.band / 2.0);
        let mut path = format!("M{x:.1} {:.1}V{y:.1}", from.y + way * from.size.height / 2.0);
        let tip = to.y - way * (to.size.height / 2.0 + 1.0);
        for id in &route.slots[1..] {
            let slot = &layout.slots[*id];
            let (next_x, entry, exit) = if *id == arrow.to {
                (ports[&(index, *id)], slot.y - way * (slot.band / 2.0 + HEAD), tip - way * (HEAD - 1.0))
            } else {
                (slot.x, slot.y - way * slot.band / 2.0, slot.y + way * slot.band / 2.0)
            };
            let middle = (y + entry) / 2.0;
            path += &format!("C{x:.1} {middle:.1} {next_x:.1} {middle:.1} {next_x:.1} {entry:.1}V{exit:.1}");
            (x, y) = (next_x, exit);
        }
        let slot = &layout.slots[route.label];
        let (left, top, Size { left: half, height, .. }) =
            (slot.x - slot.size.left, slot.y - slot.size.height / 2.0, slot.size);
        let back = format!(
            r##"<rect x="{left:.1}" y="{top:.1}" width="{:.1}" height="{height}" fill="#ffffff"/>"##,
            half * 2.0
        );
        let head = format!("M{x:.1} {tip:.1}l-5 {}h10z", -way * HEAD);
        self.arrow(arrow, &path, &head, &(back + &arrow.label().draw(slot.x, slot.y, &ink(arrow.look))))
    }

    fn draw_loop(&self, arrow: &Arrow, x: f64, y: f64) -> String {
        let label = arrow.label();
        let path = format!("M{x:.1} {:.1}h{}a8 8 0 0 1 0 16H{:.1}", y - 8.0, LOOP - 14.0, x + HEAD);
        let head = format!("M{:.1} {:.1}l{HEAD} -5v10z", x + 1.0, y + 8.0);
        let style = format!(r#"{} text-anchor="start""#, ink(arrow.look));
        self.arrow(arrow, &path, &head, &label.draw(x + LOOP, y, &style))
    }

    fn arrow(&self, arrow: &Arrow, path: &str, head: &str, label: &str) -> String {
        let (state, colour, _) = arrow.look.palette();
        let title = format!(
            "{}: {} → {} ({state})",
            arrow.name, self.nodes[arrow.from].name, self.nodes[arrow.to].name
        );
        let line = format!(r#"<path d="{path}" fill="none" {}/>"#, arrow.look.stroke());
        format!(
            "<g><title>{}</title>{line}<path d=\"{head}\" fill=\"{colour}\"/>{label}</g>\n",
            Escaped(&title)
        )
    }
}

fn ink(look: Look) -> String {
    let weight = if look == Look::Failed { r#" font-weight="bold""# } else { "" };
    format!(r#"fill="{}"{weight}"#, look.palette().1)
}

/// The box is `left` wide on both sides of its centre. Its loops take the rest of `right`.
fn node_size(node: &Node, ports: usize, loops: &[&Arrow]) -> Size {
    let label = Label::new(&node.name, &[]);
    let half = (label.width() * 1.08 + 36.0).max(ports as f64 * PORT_GAP).max(72.0) / 2.0;
    let beside = loops.iter().map(|arrow| LOOP + arrow.label().width()).fold(0.0, f64::max);
    Size { left: half, right: half + beside, height: (label.height() + 22.0).max(loops_height(loops) + 8.0) }
}

fn loops_height(loops: &[&Arrow]) -> f64 {
    loops.iter().map(|arrow| (arrow.label().height() + 6.0).max(30.0)).sum()
}

fn draw_node(node: &Node, x: f64, y: f64, size: Size) -> String {
    let (_, ink, fill) = node.look.palette();
    let frame = |inset: f64| {
        let (left, top) = (x - size.left + inset, y - size.height / 2.0 + inset);
        let (width, height) = (2.0 * (size.left - inset), size.height - 2.0 * inset);
        let place = format!(r#"x="{left:.1}" y="{top:.1}" width="{width:.1}" height="{height:.1}""#);
        format!(r#"<rect {place} rx="{}" fill="{fill}" {}/>"#, 9.0 - inset, node.look.stroke())
    };
    let mut shape = frame(0.0);
    if node.end {
        shape += &frame(3.5);
    }
    if node.start {
        let top = y - size.height / 2.0;
        shape += &format!(r#"<circle cx="{x:.1}" cy="{:.1}" r="5" fill="{ink}"/>"#, top - 24.0);
        shape += &format!(r#"<path d="M{x:.1} {:.1}l-5 -9h4.2v-12h1.6v12h4.2z" fill="{ink}"/>"#, top - 1.0);
    }
    let state = match node.look {
        Look::Made => " (reached)",
        Look::Unmade => " (not reached)",
        Look::Plain | Look::Failed => "",
    };
    let label = Label::new(&node.name, &[]).draw(x, y, r##"fill="#1b2333" font-weight="bold""##);
    format!("<g><title>{}{state}</title>{shape}{label}</g>\n", Escaped(&node.name))
}

/// Where each route meets each of its two boxes. Routes share a side in the order in which they go off.
fn ports(layout: &Layout) -> HashMap<(usize, usize), f64> {
    let mut sides = HashMap::<(usize, bool), Vec<(f64, usize)>>::new();
    for (index, route) in layout.routes.iter().enumerate() {
        let last = route.slots.len() - 1;
        for (node, next) in [(route.slots[0], route.slots[1]), (route.slots[last], route.slots[last - 1])] {
            let next = &layout.slots[next];
            sides.entry((node, next.y > layout.slots[node].y)).or_default().push((next.x, index));
        }
    }
    let mut ports = HashMap::new();
    for ((node, _), mut routes) in sides {
        routes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let slot = &layout.slots[node];
        let step = (slot.size.left * 2.0 - 12.0) / routes.len() as f64;
        for (place, (_, route)) in routes.iter().enumerate() {
            ports.insert((*route, node), slot.x + step * (place as f64 - (routes.len() - 1) as f64 / 2.0));
        }
    }
    ports
}

fn text_width(text: &str) -> f64 {
    let capitals = text.chars().filter(|c| c.is_uppercase() || matches!(c, 'm' | 'w')).count();
    (measure_text_width(text) as f64 + capitals as f64 * 0.3) * LETTER
}

fn wrap(text: &str) -> Vec<String> {
    let text = Visible(&shorten(&one_line(text), 4 * LETTERS_IN_A_LINE)).to_string();
    let mut lines = Vec::<String>::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if measure_text_width(line) + measure_text_width(word) < LETTERS_IN_A_LINE => {
                *line = format!("{line} {word}");
            }
            _ => lines.push(shorten(word, 2 * LETTERS_IN_A_LINE)),
        }
    }
    lines
}
