//! Covers the secrets in the pictures of a run, also those that come to light after a picture was taken.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use base64::prelude::*;

use crate::{Area, Cover, Image, Lettering, Secrets, Unreadable};

const EMBEDDED: &str = "data:image/png;base64,";

/// Its clones share what they know.
#[derive(Clone)]
pub struct Censor {
    secrets: Arc<dyn Secrets>,
    /// By the hash of each PNG file that was given out.
    letterings: Arc<Mutex<HashMap<u64, Vec<Lettering>>>>,
}

fn hash(png: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(png);
    hasher.finish()
}

impl Censor {
    pub fn new(secrets: impl Secrets + 'static) -> Self {
        Self { secrets: Arc::new(secrets), letterings: Arc::default() }
    }

    pub fn secrets(&self) -> &dyn Secrets {
        &*self.secrets
    }

    fn letterings(&self) -> MutexGuard<'_, HashMap<u64, Vec<Lettering>>> {
        self.letterings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the place of each secret is known. If not, all of the screenshot has to be covered.
    pub fn can_locate(&self, lettering: &Lettering) -> bool {
        lettering.secret_areas(self.secrets()).is_some()
    }

    fn covers(&self, letterings: &[Lettering]) -> Vec<Area> {
        letterings.iter().flat_map(|lettering| lettering.covers(self.secrets())).collect()
    }

    fn checksum_of_covered_text(&self, letterings: &[Lettering]) -> Option<u32> {
        let texts: Vec<_> = letterings.iter().filter_map(|each| each.covered_text(self.secrets())).collect();
        (!texts.is_empty()).then(|| crc32fast::hash(texts.concat().as_bytes()))
    }

    /// The picture keeps a checksum of the other text that is covered, so that a change of it is still seen.
    pub fn cover(&self, image: &mut Image, letterings: &[Lettering]) {
        image.covered_text = self.checksum_of_covered_text(letterings);
        self.covers(letterings).into_iter().for_each(|area| image.cover(area, Cover::Secret));
    }

    /// A PNG file with its secrets covered, which [`cover_anew`](Self::cover_anew) will know again.
    pub fn release(&self, png: Vec<u8>, letterings: &[Lettering]) -> Result<Vec<u8>, Unreadable> {
        let png = self.covered(&png, letterings)?.unwrap_or(png);
        let mut all = self.letterings();
        let known = all.entry(hash(&png)).or_default();
        for lettering in letterings {
            if !known.contains(lettering) {
                known.push(lettering.clone());
            }
        }
        Ok(png)
    }

    /// None if that changes nothing.
    fn covered(&self, png: &[u8], letterings: &[Lettering]) -> Result<Option<Vec<u8>>, Unreadable> {
        let covers = self.covers(letterings);
        if covers.is_empty() {
            return Ok(None);
        }
        let mut image = Image::decode(png)?;
        covers.into_iter().for_each(|area| image.cover(area, Cover::Secret));
        // A checksum of what has become a secret since would confirm a guess at it.
        image.covered_text.take_if(|checksum| Some(*checksum) != self.checksum_of_covered_text(letterings));
        Ok(Some(image.encode()))
    }

    /// Covers today's secrets in a file that is one of the released pictures, or a text that embeds some.
    /// None if there is nothing to cover.
    pub fn cover_anew(&self, file: &[u8]) -> Option<Vec<u8>> {
        let Ok(text) = str::from_utf8(file) else { return self.cover_png_anew(file) };
        let mut parts = text.split(EMBEDDED);
        let mut covered = parts.next()?.to_owned();
        for part in parts {
            let end = part.find(|c: char| !c.is_ascii_alphanumeric() && !"+/=".contains(c));
            let (encoded, rest) = part.split_at(end.unwrap_or(part.len()));
            let png = BASE64_STANDARD.decode(encoded).ok().and_then(|png| self.cover_png_anew(&png));
            covered += EMBEDDED;
            covered += png.map(|png| BASE64_STANDARD.encode(png)).as_deref().unwrap_or(encoded);
            covered += rest;
        }
        (covered != text).then(|| covered.into())
    }

    fn cover_png_anew(&self, png: &[u8]) -> Option<Vec<u8>> {
        let letterings = self.letterings().get(&hash(png))?.clone();
        self.covered(png, &letterings).ok()?
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::secrets::samples::Known;
    use crate::{Joint, Reading};

    fn reading(text: &str, x: i32) -> Reading {
        let mut reading = Reading::default();
        reading.push(text, Joint::Block, Some(Area::pixel(x, 0)), Some(Area::pixel(x, 0)));
        reading
    }

    /// Which of three pixels are covered once `sesame` is a secret.
    fn covered_late(lettering: Lettering) -> [bool; 3] {
        let censor = Censor::new(Known::default());
        let png = censor.release(Image::white(3, 1).encode(), &[lettering]).unwrap();
        assert_eq!(censor.cover_anew(&png), None);
        censor.secrets().add("sesame");
        let image = Image::decode(&censor.cover_anew(&png).unwrap_or(png)).unwrap();
        [0, 1, 2].map(|x| image.at(x, 0) == Cover::Secret.pixel())
    }

    #[test]
    fn a_secret_that_stays_is_covered_where_it_is_though_its_text_changes() {
        let lettering = Lettering::new(reading("sesame 1", 1), reading("sesame 2", 1), &["sesame 1".into()]);
        assert_eq!(covered_late(lettering), [false, true, false]);
    }

    #[test]
    fn the_checksum_of_covered_text_holds_no_secret_even_a_late_one() {
        let censor = Censor::new(Known::of("sesame"));
        let file = |text: &str| {
            let letterings = [Lettering::new(reading(text, 1), reading(text, 1), &[])];
            let mut image = Image::white(3, 1);
            censor.cover(&mut image, &letterings);
            censor.release(image.encode(), &letterings).unwrap()
        };
        let checksum = |png: &[u8]| Image::decode(png).unwrap().covered_text;
        let early = file("sesame tulip 1");
        assert_eq!(checksum(&early), Some(crc32fast::hash(b"tulip1")));
        censor.secrets().add("tulip");
        assert_eq!(checksum(&censor.cover_anew(&early).unwrap()), None);
    }

    #[test]
    fn a_secret_that_moves_or_flashes_can_be_anywhere() {
        assert_eq!(covered_late(Lettering::new(reading("sesame", 0), reading("sesame", 2), &[])), [true; 3]);
        assert_eq!(
            covered_late(Lettering::new(reading("a", 0), reading("a", 0), &["sesame".into()])),
            [true; 3]
        );
        assert_eq!(covered_late(Lettering::new(reading("a", 0), reading("b", 2), &["a".into()])), [false; 3]);
    }
}
