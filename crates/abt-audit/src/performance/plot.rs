//! Response times over the course of a load, as SVG.

use super::{Load, Slice, milliseconds};

const LEFT: f64 = 70.0;
const TOP: f64 = 36.0;
const WIDTH: f64 = 540.0;
const HEIGHT: f64 = 190.0;

pub fn draw(slices: &[Slice], load: Load) -> String {
    let slowest = slices.iter().map(|slice| milliseconds(slice.slowest)).fold(1.0, f64::max);
    let limit = milliseconds(load.longest_response);
    // A limit far above the times would flatten them.
    let highest = if limit < slowest * 4.0 { slowest.max(limit) } else { slowest };
    let step = round_step(highest / 4.0);
    let steps = (highest * 1.02 / step).ceil();
    let y = |time: f64| TOP + HEIGHT * (1.0 - time / (steps * step));
    let across = |time: f64, style: &str| format!(r#"<path d="M{LEFT} {:.1}h{WIDTH}" {style}/>"#, y(time));
    let text = |x: f64, y: f64, style: &str, text: String| {
        format!(r#"<text x="{x:.1}" y="{y:.1}" {style}>{text}</text>"#)
    };

    let mut parts = Vec::new();
    for time in (0..=steps as u32).map(|index| f64::from(index) * step) {
        parts.push(across(time, r##"stroke="#dde1ea""##));
        parts.push(text(LEFT - 8.0, y(time) + 4.0, r#"text-anchor="end""#, format!("{time} ms")));
    }
    for share in [0.0, 0.5, 1.0] {
        let seconds = format!("{} s", load.duration.as_secs_f64() * share);
        parts.push(text(LEFT + WIDTH * share, TOP + HEIGHT + 20.0, r#"text-anchor="middle""#, seconds));
    }
    if limit <= steps * step {
        parts.push(across(limit, r##"stroke="#b3202a" stroke-width="1.5" stroke-dasharray="6 4""##));
        parts.push(text(LEFT + 200.0, 20.0, r##"fill="#b3202a""##, format!("- - limit, {limit} ms")));
    }
    let mean: fn(&Slice) -> f64 = |slice| milliseconds(slice.total) / f64::from(slice.requests);
    let worst: fn(&Slice) -> f64 = |slice| milliseconds(slice.slowest);
    // The first is thicker, so that it shows where the second lies on it.
    let lines = [("slowest", "#b84a00", worst, 90.0, 3.5), ("mean", "#1d4fc0", mean, 0.0, 1.5)];
    for (name, colour, time, column, thickness) in lines {
        let x = |index: usize| LEFT + WIDTH * (index as f64 + 0.5) / slices.len() as f64;
        let measured = slices.iter().enumerate().filter(|(_, slice)| slice.requests > 0);
        let points: Vec<String> =
            measured.map(|(index, slice)| format!("{:.1} {:.1}", x(index), y(time(slice)))).collect();
        let line = format!(r#"fill="none" stroke="{colour}" stroke-linecap="round""#);
        parts.push(format!(r#"<polyline points="{}" {line} stroke-width="{thickness}"/>"#, points.join(" ")));
        parts.push(format!(
            r#"<path d="M{}h0" {line} stroke-width="{}"/>"#,
            points.join("h0M"),
            2.0 * thickness + 2.0
        ));
        parts.push(text(LEFT + column, 20.0, &format!(r#"fill="{colour}""#), format!("● {name}")));
    }
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="640" height="260" viewBox="0 0 640 260" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#566074">
<rect width="640" height="260" fill="#fff"/>
{}
</svg>
"##,
        parts.join("\n")
    )
}

/// The next of 1, 2, 5, 10, 20 and so on.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.max(1.0).log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|factor| factor * power)
        .find(|step| *step >= least)
        .unwrap_or(10.0 * power)
}
