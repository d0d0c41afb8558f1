//! Holds all documents of a page still for the time of a look.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use abt_picture::Texts;
use abt_scripts::agent::{
    Held, HoldStill, ListTexts, MaskTexts, Point, Release, ResourceKind, Search, Stretch, Wait,
};

use crate::backend::{Fault, Gesture, Reply, Spot};
use crate::page::pictures::joint;
use crate::page::query::Question;
use crate::page::wait::{Attempt, Stop};
use crate::{Error, Page};

/// For fonts and pictures, even under a shorter timeout.
const SHORTEST_WAIT: Duration = Duration::from_secs(10);

type FramePath = Vec<String>;

pub struct Stillness<'a> {
    page: &'a Page,
    ignored: BTreeMap<FramePath, Vec<Search>>,
    held: BTreeSet<FramePath>,
    /// What a row has hovered over stays so in the first screenful.
    ends_hover: bool,
}

impl<'a> Stillness<'a> {
    pub fn new(page: &'a Page) -> Self {
        Self { page, ignored: BTreeMap::new(), held: BTreeSet::new(), ends_hover: false }
    }

    pub fn ignore(&mut self, searches: Vec<(FramePath, Search)>) {
        searches.into_iter().for_each(|(frame, search)| self.ignored.entry(frame).or_default().push(search));
    }

    pub fn end_hover(&mut self) {
        self.ends_hover = true;
    }

    /// Takes the mouse off what it is on, unless a row has put it there to hover.
    pub async fn begin(&mut self) -> Attempt<Held> {
        self.held.insert(vec![]);
        let held = self.hold(&[]).await?;
        if !held.hovers {
            self.end_hover();
            self.hold(&[]).await?;
            let corner = Point { x: 0, y: 0 };
            self.page
                .backend
                .point(&Spot { frame: vec![], in_frame: corner, in_tab: corner }, Gesture::Move)
                .await?;
        }
        Ok(held)
    }

    async fn hold(&self, frame: &[String]) -> Reply<Held> {
        let ignored = self.ignored.get(frame).cloned().unwrap_or_default();
        self.page.call(frame, &HoldStill { ignored, ends_hover: self.ends_hover }).await
    }

    /// Waits for what is in the window now, and holds that too.
    pub async fn renew(&mut self) -> Attempt<()> {
        let patient = self.page.with_timeout(self.page.timeout.max(SHORTEST_WAIT));
        let mut waiter = patient.waiter();
        loop {
            match self.hold_all(patient.timeout).await {
                Err(stop @ (Stop::Wait(_) | Stop::Unsettled(_))) => waiter.after(stop).await?,
                done => return done,
            }
        }
    }

    async fn hold_all(&mut self, limit: Duration) -> Attempt<()> {
        let documents = self.page.query(Question::after(Wait::Rest)).await?.0;
        let mut loading = None;
        for frame in documents.into_iter().map(|document| document.frame) {
            self.held.insert(frame.clone());
            match self.hold(&frame).await {
                Err(Fault::Unreachable) if !frame.is_empty() => continue,
                held => loading = loading.or(held?.loading),
            }
            self.mask_secrets(&frame).await?;
        }
        // Only the browser knows of backgrounds. One that never ends may be no part of the picture.
        let is_due = |age: f64| age < limit.as_secs_f64() * 1000.0 / 2.0;
        let mut resources = self.page.backend.resources().into_iter();
        let resource = resources.find(|each| each.kind == ResourceKind::Other && is_due(each.age));
        if let Some(what) = loading {
            return Err(Stop::Wait(Error::action(format!(
                "The page cannot be pictured: {what} has not arrived."
            ))));
        }
        resource.map_or(Ok(()), |resource| Err(Stop::Unsettled(resource.url)))
    }

    async fn mask_secrets(&self, frame: &[String]) -> Reply<()> {
        let Some(censor) = self.page.censor().filter(|censor| censor.secrets().count() > 0) else {
            return Ok(());
        };
        let (pieces, mut texts) = (self.page.call(frame, &ListTexts).await?, Texts::default());
        pieces.iter().for_each(|piece| texts.push(&piece.text, joint(piece.joint)));
        let in_units = |abt_picture::Stretch { piece, bytes, is_rest }| {
            let units = |bytes: usize| pieces[piece].text[..bytes].encode_utf16().count();
            Stretch { piece, start: units(bytes.start), end: units(bytes.end), is_rest }
        };
        let stretches: Vec<_> = texts.secret_stretches(censor.secrets()).into_iter().map(in_units).collect();
        if stretches.is_empty() {
            return Ok(());
        }
        self.page.call(frame, &MaskTexts { stretches }).await
    }

    pub async fn release(self) {
        for frame in self.held.iter().rev() {
            // A document that has gone has nothing to put back.
            self.page.call(frame, &Release).await.ok();
        }
    }
}
