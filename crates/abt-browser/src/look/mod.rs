//! A steady picture of a page or a control, for comparing it with an earlier one.

mod stillness;
mod tiles;

use abt_picture::{Area, Censor, Image, Lettering};
use abt_scripts::agent::{Motif, Wait};

use self::stillness::Stillness;
use crate::page::query::Question;
use crate::page::wait::Attempt;
use crate::{Element, Page, Result};

const UNREAD: &str = "A frame or a PDF viewer whose text cannot be read may show a secret, so it is covered, and its look is not compared.";
const MOVING: &str =
    "A secret was moving on the page, so a screenful is covered, and its look is not compared.";

/// What a page or a control looked like, with its secrets and the ignored controls covered.
pub struct Look {
    pub image: Image,
    /// What a picture depends on besides the application, fit for a file's name: `chrome-linux-1280x800`.
    pub variant: String,
    /// The indexes of the controls to ignore that were not on the page.
    pub absent: Vec<usize>,
    /// Where the page showed a mask in the place of a secret.
    pub masked: Vec<Area>,
    letterings: Vec<Lettering>,
    censor: Option<Censor>,
}

impl Look {
    /// A picture in which things are where they are in this look, as a PNG file to attach. The places of this look's
    /// secrets are covered in it, also of those that come to light later in the run.
    pub fn file_of(&self, image: &Image) -> Vec<u8> {
        let Some(censor) = &self.censor else { return image.encode() };
        censor.release(image.encode(), &self.letterings).expect("it has just been encoded")
    }
}

impl Page {
    /// A picture of a control, or of all of the page that can be scrolled to, once the page has come to rest.
    ///
    /// Fonts and pictures are waited for. Animations, the caret, scroll bars and a mouse that a click has left
    /// somewhere do not show. The page is put back as it was, but for the mouse and for animations that have ended.
    pub async fn look(&self, control: Option<&Element>, ignored: &[Element]) -> Result<Look> {
        self.settle().await?;
        self.until(|| async {
            let (frame, motifs) = match control {
                Some(control) => control.as_motif().await.map(|(frame, motif)| (frame, vec![motif]))?,
                None => (vec![], vec![Motif::Page, Motif::Overflow]),
            };
            let mut stillness = Stillness::new(self);
            let mut absent = Vec::new();
            for (index, control) in ignored.iter().enumerate() {
                let searches = control.searches().await?;
                absent.extend(searches.is_empty().then_some(index));
                stillness.ignore(searches);
            }
            let look = self.still_look(&mut stillness, &frame, &motifs).await;
            stillness.release().await;
            Ok(Look { absent, ..look? })
        })
        .await
    }

    async fn still_look(
        &self,
        stillness: &mut Stillness<'_>,
        frame: &[String],
        motifs: &[Motif],
    ) -> Attempt<Look> {
        self.query(Question::after(Wait::Rest)).await?;
        let held = stillness.begin().await?;
        let mut tiles = Vec::new();
        for motif in motifs {
            tiles::add_tiles(self, stillness, frame, motif, &mut tiles).await?;
        }
        let (mut image, letterings, masked) = tiles::joined(tiles)?;
        let censor = self.censor();
        if let Some(censor) = &censor {
            censor.cover(&mut image, &letterings);
            let is_unread = censor.secrets().count() > 0 && letterings.iter().any(Lettering::has_unread_part);
            let is_moving = !letterings.iter().all(|lettering| censor.can_locate(lettering));
            for text in [is_unread.then_some(UNREAD), is_moving.then_some(MOVING)].into_iter().flatten() {
                let mut notes = self.notes();
                notes.warnings.retain(|warning| warning != text);
                notes.warnings.push(text.into());
            }
        }
        let variant = self.variant(&held.platform, held.pixel_ratio);
        Ok(Look { image, variant, absent: vec![], masked, letterings, censor })
    }

    /// The system is the browser's, which on a Grid is not this machine's.
    fn variant(&self, platform: &str, pixel_ratio: f64) -> String {
        let systems = [("Win", "windows"), ("Mac", "macos"), ("Linux", "linux"), ("iP", "ios")];
        let system =
            systems.iter().find(|(start, _)| platform.starts_with(start)).map_or("other", |(_, name)| *name);
        let screen = self.screen();
        let browser = self.notes().browser;
        let mut variant = format!("{browser}-{system}-{}x{}", screen.width, screen.height);
        if screen.phone {
            variant += "-phone";
        }
        let percent = (pixel_ratio * 100.0).round() as u32;
        if percent != 100 {
            variant += &format!("-scale{percent}");
        }
        variant
    }
}
