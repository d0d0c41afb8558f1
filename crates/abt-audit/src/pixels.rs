//! Screenshots as pixels.

use std::io::Cursor;

use abt_browser::{Error, Result};
use abt_scripts::audit::{Geometry, Rect};

pub type Colour = [u8; 3];

/// A screenshot, with its pixels counted from the corner of one document.
pub struct Image {
    width: i32,
    height: i32,
    /// Device pixels per CSS pixel.
    pub scale: f64,
    corner: (i32, i32),
    channels: usize,
    bytes: Vec<u8>,
}

impl Image {
    pub fn decode(png: &[u8], geometry: &Geometry) -> Result<Self> {
        let unreadable = |error| Error::action(format!("The browser's screenshot cannot be read: {error}"));
        let mut decoder = png::Decoder::new(Cursor::new(png));
        decoder.ignore_checksums(true);
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(unreadable)?;
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut bytes).map_err(unreadable)?;
        let scale = f64::from(frame.width) / geometry.width;
        Ok(Self {
            width: frame.width as i32,
            height: frame.height as i32,
            scale,
            corner: ((geometry.left * scale).round() as i32, (geometry.top * scale).round() as i32),
            channels: frame.color_type.samples(),
            bytes,
        })
    }

    /// The first column and row that lie beyond it.
    pub fn end(&self) -> (i32, i32) {
        (self.width - self.corner.0, self.height - self.corner.1)
    }

    /// Coordinates are clamped, so that the image's own border is not taken for an edge.
    pub fn at(&self, x: i32, y: i32) -> Colour {
        let (x, y) = (x + self.corner.0, y + self.corner.1);
        let pixel =
            y.clamp(0, self.height - 1) as usize * self.width as usize + x.clamp(0, self.width - 1) as usize;
        let channels = &self.bytes[pixel * self.channels..];
        if self.channels < 3 { [channels[0]; 3] } else { [channels[0], channels[1], channels[2]] }
    }

    /// The image's pixels in an area, row by row.
    pub fn points(&self, rect: Rect) -> impl Iterator<Item = (i32, i32)> + use<> {
        let span = |from: f64, to: f64, size: i32| {
            ((from * self.scale) as i32).max(0)..((to * self.scale).ceil() as i32).min(size)
        };
        let columns = span(rect.left, rect.right, self.end().0);
        span(rect.top, rect.bottom, self.end().1).flat_map(move |y| columns.clone().map(move |x| (x, y)))
    }
}

/// The most by which any channel differs.
pub fn distance(a: Colour, b: Colour) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

/// WCAG's ratio, from 1 to 21.
pub fn contrast(a: Colour, b: Colour) -> f64 {
    let luminance = |colour: Colour| {
        let [red, green, blue] = colour.map(|channel| match f64::from(channel) / 255.0 {
            dark if dark <= 0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
    };
    let (a, b) = (luminance(a), luminance(b));
    a.max(b) / a.min(b)
}
