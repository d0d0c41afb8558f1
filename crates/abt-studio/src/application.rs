//! The application's window: what the tester does and points at in it, and what is offered in return.

use std::sync::{Arc, Mutex};

use abt_browser::Page;
use abt_draft::{Draft, Step, literal};
use abt_engine::Result;
use abt_record::{Event, Mode, Options, Picked, Proposal, Recorder};
use abt_secrets::Mask;
use tokio::sync::mpsc::UnboundedReceiver;

use crate::messages::view;

#[derive(Default)]
pub struct Application {
    /// One for each user of the case. The last is that of the user who is acting.
    windows: Vec<Window>,
    pub is_recording: bool,
    pub is_picking: bool,
    pointed: Option<String>,
    picked: Option<Pick>,
    proposed: Vec<Offer>,
    /// Offers and picks are numbered, so that a click on one that has gone takes no other.
    count: usize,
}

struct Window {
    page: Page,
    recorder: Recorder,
    events: UnboundedReceiver<Event>,
}

struct Pick {
    id: usize,
    name: String,
    kind: String,
    actions: Vec<Offer>,
    checks: Vec<Offer>,
}

struct Offer {
    id: usize,
    step: Step,
    why: String,
}

impl Application {
    pub fn recorder(&self) -> Option<&Recorder> {
        self.windows.last().map(|window| &window.recorder)
    }

    /// Makes this page the one that is listened to. An error says that its browser cannot do that.
    pub async fn turn_to(&mut self, page: Page, draft: &Arc<Mutex<Draft>>, options: Options) -> Result {
        match self.windows.iter().position(|window| window.page == page) {
            Some(known) => {
                self.windows[known].recorder.set_options(options).await;
                self.windows[known..].rotate_left(1);
            }
            None => {
                let (recorder, events) = Recorder::attach(&page, draft.clone(), options).await?;
                self.windows.push(Window { page, recorder, events });
            }
        }
        Ok(())
    }

    /// When this returns, all that was done before is in the draft.
    pub async fn set_mode(&mut self, is_recording: bool, is_picking: bool) {
        (self.is_recording, self.is_picking, self.pointed) = (is_recording, is_picking, None);
        let mode = match (is_picking, is_recording) {
            (true, _) => Mode::Pick,
            (false, true) => Mode::Record,
            (false, false) => Mode::Idle,
        };
        if let Some(recorder) = self.recorder() {
            recorder.set_mode(mode).await;
        }
    }

    /// Leaves the page to the rows that are about to run.
    pub async fn stand_back(&mut self) {
        self.set_mode(false, false).await;
        (self.picked, self.proposed) = (None, Vec::new());
        if let Some(recorder) = self.recorder() {
            recorder.clear_outline().await;
        }
    }

    /// The one that is listened to.
    pub fn forget_window(&mut self) -> Option<Page> {
        self.windows.pop().map(|window| window.page)
    }

    pub fn forget_windows(&mut self) {
        *self = Self { count: self.count, ..Self::default() };
    }

    pub async fn hear(&mut self) -> Event {
        let event = match self.windows.last_mut() {
            Some(window) => window.events.recv().await,
            None => None,
        };
        match event {
            Some(event) => event,
            None => std::future::pending().await,
        }
    }

    pub fn point_at(&mut self, name: Option<String>) {
        self.pointed = name.filter(|_| self.is_picking);
    }

    pub fn propose(&mut self, proposals: Vec<Proposal>) {
        self.proposed = proposals.into_iter().map(|Proposal { step, why }| self.offer(step, why)).collect();
    }

    pub fn pick(&mut self, Picked { name, kind, actions, checks, reads }: Picked) {
        let mut offers =
            |steps: Vec<Step>| steps.into_iter().map(|step| self.offer(step, String::new())).collect();
        let (actions, checks) = (offers(actions), offers([checks, reads].concat()));
        self.count += 1;
        self.picked = Some(Pick { id: self.count, name, kind, actions, checks });
    }

    fn offer(&mut self, step: Step, why: String) -> Offer {
        self.count += 1;
        Offer { id: self.count, step, why }
    }

    /// It is offered no more.
    pub fn take_offer(&mut self, id: usize) -> Option<Step> {
        let lists = [&mut self.proposed].into_iter().chain(self.picked.as_mut().map(|pick| &mut pick.checks));
        lists.filter_map(|list| Some(list.remove(list.iter().position(|offer| offer.id == id)?).step)).next()
    }

    pub fn proposed(&self, draft: &Draft, mask: &Mask) -> Vec<view::Offer> {
        shown(&self.proposed, draft, mask)
    }

    pub fn view(&self, is_free: bool, draft: &Draft, mask: &Mask) -> view::Pointer {
        let hidden = |text: &str| mask.masked(&draft.hide(text));
        view::Pointer {
            is_free,
            is_picking: self.is_picking,
            pointed: self.pointed.as_deref().map(hidden),
            picked: self.picked.as_ref().map(|pick| view::Picked {
                id: pick.id,
                name: hidden(&literal(&pick.name)),
                kind: pick.kind.clone(),
                actions: shown(&pick.actions, draft, mask),
                checks: shown(&pick.checks, draft, mask),
            }),
        }
    }
}

fn shown(offers: &[Offer], draft: &Draft, mask: &Mask) -> Vec<view::Offer> {
    let cells = |offer: &Offer| view::masked(&draft.preview(&offer.step), mask);
    offers
        .iter()
        .map(|offer| view::Offer { id: offer.id, cells: cells(offer), why: offer.why.clone() })
        .collect()
}
