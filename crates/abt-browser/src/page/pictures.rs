//! Screenshots, and the text that they show, by which their secrets are covered.

use abt_picture::{Area, Censor, Joint, Lettering, Reading};
use abt_scripts::agent::{self, Edges, Survey, Wait, Window};

use super::Page;
use crate::backend::{Fault, Reply};
use crate::{Error, ErrorKind, Result};

/// For a screenshot in which no secret moves.
const MOST_TRIES: usize = 3;
const MOVING: &str = "A secret was moving on the page, so a picture of it could not be kept.";

/// A screenshot as the browser gave it.
pub(crate) struct Shot {
    pub png: Vec<u8>,
    pub lettering: Lettering,
    pub ignored: Vec<Area>,
    pub masked: Vec<Area>,
}

#[derive(Default)]
struct Surveyed {
    reading: Reading,
    passing: Vec<String>,
    ignored: Vec<Area>,
    masked: Vec<Area>,
}

/// Where in a screenshot a document's CSS pixels are.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    corner: [f64; 2],
    scale: [f64; 2],
    shown: Area,
    is_turned: bool,
}

impl Placement {
    pub fn of_top(Window { edges, scale }: Window) -> Self {
        let corner = [-edges.0 * scale, -edges.1 * scale];
        Self { corner, scale: [scale; 2], shown: Area::EVERYWHERE, is_turned: false }
    }

    pub fn pixels(&self, Edges(left, top, right, bottom): Edges) -> [f64; 4] {
        let at = |edge: f64, axis: usize| self.corner[axis] + edge * self.scale[axis];
        [at(left, 0), at(top, 1), at(right, 0), at(bottom, 1)]
    }

    fn area(&self, edges: Edges) -> Option<Area> {
        if self.is_turned { Some(self.shown) } else { Area::around(self.pixels(edges)).common(self.shown) }
    }
}

/// A frame, before its own size is known.
struct Port {
    edges: [f64; 4],
    shown: Area,
    is_turned: bool,
}

impl Port {
    fn placement(&self, Window { edges: size, .. }: Window) -> Placement {
        let [left, top, right, bottom] = self.edges;
        let scale = [(right - left) / size.2.max(1.0), (bottom - top) / size.3.max(1.0)];
        Placement { corner: [left, top], scale, shown: self.shown, is_turned: self.is_turned }
    }
}

pub(crate) fn joint(joint: agent::Joint) -> Joint {
    match joint {
        agent::Joint::Within => Joint::Within,
        agent::Joint::Inline => Joint::Inline,
        agent::Joint::Block => Joint::Block,
    }
}

pub(crate) fn unreadable(cause: abt_picture::Unreadable) -> Error {
    Error::action(format!("The browser gave no screenshot: {cause}."))
}

impl Page {
    /// Has secrets covered in all pictures of this page.
    pub fn set_censor(&self, censor: Censor) {
        self.notes().censor = Some(censor);
    }

    /// It knows the passwords that the running word has typed, too.
    pub(crate) fn censor(&self) -> Option<Censor> {
        let notes = self.notes();
        let censor = notes.censor.clone()?;
        notes.passwords.iter().for_each(|password| censor.secrets().add(password));
        Some(censor)
    }

    /// The viewport as PNG, once the page has settled, with its secrets covered.
    ///
    /// If it is attached as it is, a value that turns out to be a secret later in the run is covered too.
    pub async fn screenshot(&self) -> Result<Vec<u8>> {
        self.until(|| async {
            self.query_top(Wait::Action).await?;
            Ok(self.covered_screenshot().await?.0)
        })
        .await
    }

    /// For measuring only. It shows secrets, so it must not be written anywhere.
    pub async fn uncovered_screenshot(&self) -> Result<Vec<u8>> {
        self.until(|| async {
            self.query_top(Wait::Action).await?;
            Ok(self.backend.screenshot().await?)
        })
        .await
    }

    /// Also tells whether anything is left to see in it.
    pub(super) async fn covered_screenshot(&self) -> Reply<(Vec<u8>, bool)> {
        let Some(censor) = self.censor() else { return Ok((self.backend.screenshot().await?, true)) };
        let Shot { png, lettering, .. } = self.shoot(false).await?;
        let shows = censor.can_locate(&lettering);
        if !shows {
            self.notes().warnings.push(MOVING.into());
        }
        Ok((censor.release(png, &[lettering]).map_err(unreadable)?, shows))
    }

    pub(crate) async fn shoot(&self, is_for_look: bool) -> Reply<Shot> {
        let mut tries = 0;
        loop {
            let before = self.survey(Survey { is_for_look, is_after: false }).await?;
            let png = self.backend.screenshot().await?;
            let after = self.survey(Survey { is_for_look, is_after: true }).await?;
            let lettering = Lettering::new(before.reading, after.reading, &after.passing);
            tries += 1;
            if tries == MOST_TRIES || self.censor().is_none_or(|censor| censor.can_locate(&lettering)) {
                let ignored = [before.ignored, after.ignored].concat();
                return Ok(Shot { png, lettering, ignored, masked: after.masked });
            }
        }
    }

    /// Asks each document that shows.
    async fn survey(&self, request: Survey) -> Reply<Surveyed> {
        let mut all = Surveyed::default();
        let mut stack: Vec<(Vec<String>, Option<Port>)> = vec![(vec![], None)];
        while let Some((frame, port)) = stack.pop() {
            let own = match self.survey_document(&frame, &request).await {
                Ok(own) => own,
                Err(Fault::Failed(error)) if error.kind == ErrorKind::Broken => return Err(error.into()),
                Err(fault @ (Fault::Gone | Fault::Dialog(_))) if port.is_none() => return Err(fault),
                Err(_) => {
                    all.reading.unread.push(port.map_or(Area::EVERYWHERE, |port| port.shown));
                    continue;
                }
            };
            let place = port.map_or(Placement::of_top(own.window), |port| port.placement(own.window));
            let areas = |edges: Vec<Edges>| edges.into_iter().filter_map(|edges| place.area(edges));
            for piece in own.pieces {
                all.reading.push(
                    &piece.text,
                    joint(piece.joint),
                    piece.area.and_then(|edges| place.area(edges)),
                    piece.compared.and_then(|edges| place.area(edges)),
                );
            }
            all.reading.unread.extend(areas(own.unread));
            all.ignored.extend(areas(own.ignored));
            all.masked.extend(areas(own.masked));
            all.passing.extend(own.passing);
            for child in own.frames {
                let Some(shown) = place.area(child.shown) else { continue };
                let is_turned = place.is_turned || child.is_turned;
                let port = Port { edges: place.pixels(child.window), shown, is_turned };
                stack.push(([frame.clone(), vec![child.id]].concat(), Some(port)));
            }
        }
        Ok(all)
    }

    async fn survey_document(&self, frame: &[String], request: &Survey) -> Reply<agent::Surveyed> {
        let mut surveyed = self.call(frame, request).await?;
        // A root that has come to light can hold more.
        while surveyed.may_hide_roots && self.backend.reveal_roots(frame).await? {
            surveyed = self.call(frame, request).await?;
        }
        Ok(surveyed)
    }
}
