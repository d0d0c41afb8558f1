//! Pixels, and PNG files.

use std::io::Cursor;

use crate::Area;

/// A larger picture is refused before any memory is taken for it.
pub const MOST_PIXELS: u64 = 100_000_000;

/// The keyword of a text chunk in the PNG file.
const COVERED_TEXT: &str = "abt covered text";

/// Red, green, blue and alpha.
pub type Pixel = [u8; 4];

#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: i32,
    height: i32,
    pixels: Vec<Pixel>,
    /// A checksum of the text that is covered along with secrets, without them.
    pub(crate) covered_text: Option<u32>,
}

/// What is painted over a part of a picture. A browser's own pixels are opaque, so these tell in any copy of the file
/// which parts were covered, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    Secret,
    Ignored,
}

#[derive(Debug, thiserror::Error)]
#[error("it is no PNG picture that can be read ({0})")]
pub struct Unreadable(String);

impl Cover {
    pub fn pixel(self) -> Pixel {
        match self {
            Self::Secret => [60, 64, 76, 254],
            Self::Ignored => [190, 200, 220, 253],
        }
    }
}

impl Image {
    pub fn white(width: i32, height: i32) -> Self {
        Self { width, height, pixels: vec![[255; 4]; width as usize * height as usize], covered_text: None }
    }

    pub fn decode(png: &[u8]) -> Result<Self, Unreadable> {
        let unreadable = |error: png::DecodingError| Unreadable(error.to_string());
        let mut decoder = png::Decoder::new(Cursor::new(png));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(unreadable)?;
        let (width, height) = reader.info().size();
        if u64::from(width) * u64::from(height) > MOST_PIXELS {
            return Err(Unreadable(format!("it has {width}x{height} pixels")));
        }
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut bytes).map_err(unreadable)?;
        let pixel = |samples: &[u8]| match *samples {
            [red, green, blue, alpha] => [red, green, blue, alpha],
            [red, green, blue] => [red, green, blue, 255],
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => [samples[0], samples[0], samples[0], 255],
        };
        let pixels =
            bytes[..frame.buffer_size()].chunks_exact(frame.color_type.samples()).map(pixel).collect();
        let chunk = reader.info().uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == COVERED_TEXT);
        let covered_text = chunk.and_then(|chunk| chunk.text.parse().ok());
        Ok(Self { width: frame.width as i32, height: frame.height as i32, pixels, covered_text })
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        if let Some(checksum) = self.covered_text {
            encoder.add_text_chunk(COVERED_TEXT.into(), checksum.to_string()).expect("both are ASCII");
        }
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.pixels.as_flattened())?;
            writer.finish()
        });
        written.expect("no picture is empty, and memory takes any bytes");
        png
    }

    pub fn area(&self) -> Area {
        Area::sized(self.width, self.height)
    }

    /// Beyond its edges, the nearest one.
    pub fn at(&self, x: i32, y: i32) -> Pixel {
        self.pixels[self.index(x.clamp(0, self.width - 1), y.clamp(0, self.height - 1))]
    }

    pub fn cover(&mut self, area: Area, cover: Cover) {
        self.fill(area, cover.pixel());
    }

    /// Whether a part is covered as a secret, and nothing is known of the other text there.
    pub fn hides_unknown_text(&self) -> bool {
        self.covered_text.is_none() && self.pixels.contains(&Cover::Secret.pixel())
    }

    /// Copies an area of another picture, so that its top left corner is at this point.
    pub fn paste(&mut self, other: &Self, area: Area, x: i32, y: i32) {
        let (by_x, by_y) = (x - area.left, y - area.top);
        let source = area.common(other.area()).and_then(|area| area.common(self.area().moved(-by_x, -by_y)));
        let Some(source) = source else { return };
        for row in source.top..source.bottom {
            let start = self.index(source.left + by_x, row + by_y);
            self.pixels[start..][..source.width() as usize].copy_from_slice(other.row(source, row));
        }
    }

    /// For an area that is not empty.
    pub fn cropped(&self, area: Area) -> Self {
        let mut part = Self::white(area.width(), area.height());
        part.paste(self, area, 0, 0);
        part
    }

    pub(crate) fn fill(&mut self, area: Area, pixel: Pixel) {
        let Some(area) = area.common(self.area()) else { return };
        for row in area.top..area.bottom {
            let start = self.index(area.left, row);
            self.pixels[start..][..area.width() as usize].fill(pixel);
        }
    }

    /// For an area that lies inside it.
    pub(crate) fn row(&self, area: Area, y: i32) -> &[Pixel] {
        &self.pixels[self.index(area.left, y)..][..area.width() as usize]
    }

    pub(crate) fn pixels(&self) -> &[Pixel] {
        &self.pixels
    }

    pub(crate) fn pixels_mut(&mut self) -> &mut [Pixel] {
        &mut self.pixels
    }

    pub(crate) fn index(&self, x: i32, y: i32) -> usize {
        y as usize * self.width as usize + x as usize
    }
}
