//! Decides when a row's page is copied: as the row first sees it, as it acts, and after it has had to wait.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use abt_scripts::agent::{CopyDocument, DocumentCopy, ReplayRequest};

/// The versions of so many documents travel with each question.
const MOST_KNOWN: usize = 16;
/// A document is copied whole again after so much has changed, so that older copies can be dropped.
const MOST_CHANGED_BYTES: usize = 1 << 20;
const MOST_CHANGES: usize = 200;
const MOST_PAUSES: usize = 20;
const MOST_MOMENTS: usize = 20;

pub struct FrameCopy {
    /// Names the element that holds the document. None for a tab's own.
    pub holder: Option<String>,
    pub copy: DocumentCopy,
}

/// The browser at one instant. A document that has no copy here is as it was before.
#[derive(Default)]
pub struct Moment {
    /// Oldest first.
    pub tabs: Vec<String>,
    pub tab: String,
    /// The tab's document. Empty while it has none that answers.
    pub document: String,
    /// The text of a dialog of the browser's own that is open.
    pub dialog: Option<String>,
    pub copies: Vec<FrameCopy>,
}

/// Something that a row waited for.
pub struct Pause {
    pub what: String,
    pub duration: Duration,
    pub why_it_ended: String,
}

/// What a page has seen during one row.
#[derive(Default)]
pub struct Observed {
    pub moments: Vec<Moment>,
    /// When it first acted, and how many of the moments came before that.
    pub acted: Option<(Instant, usize)>,
    /// The document of its control, and the numbers of the nodes.
    pub control: Option<(String, Vec<u32>)>,
    pub pauses: Vec<Pause>,
}

struct Known {
    document: String,
    version: String,
    changes: usize,
    changed_bytes: usize,
}

#[derive(Default)]
pub struct Copier {
    pub row: Observed,
    /// The row has asked again, so the page may have changed since its copy.
    pub is_stale: bool,
    pub reads_sheets: bool,
    /// The last one of a tab.
    pub document: String,
    /// The first that the row has looked for. Later ones are parts of it, or tried for a hint.
    control_name: Option<String>,
    known: VecDeque<Known>,
    /// Of the question that is under way.
    copies: Vec<FrameCopy>,
}

impl Copier {
    pub fn copy_request(&self) -> CopyDocument {
        let is_short =
            |known: &&Known| known.changes < MOST_CHANGES && known.changed_bytes < MOST_CHANGED_BYTES;
        let known = self.known.iter().filter(is_short).map(|known| known.version.clone()).collect();
        CopyDocument { known, reads_sheets: self.reads_sheets }
    }

    pub fn request(&self) -> Option<ReplayRequest> {
        let always = self.row.moments.is_empty();
        (always || self.row.acted.is_none()).then(|| ReplayRequest { copy: self.copy_request(), always })
    }

    pub fn add_copy(&mut self, holder: Option<&String>, copy: DocumentCopy) {
        let at = self.known.iter().position(|known| known.document == copy.document);
        let (changes, changed_bytes) = match at.and_then(|at| self.known.remove(at)) {
            Some(old) if !copy.is_whole => (old.changes + 1, old.changed_bytes + copy.nodes.len()),
            _ => (0, 0),
        };
        let (document, version) = (copy.document.clone(), copy.version.clone());
        self.known.push_front(Known { document, version, changes, changed_bytes });
        self.known.truncate(MOST_KNOWN);
        self.copies.push(FrameCopy { holder: holder.cloned(), copy });
        // Questions that never come to an end would gather copies without bound.
        if self.copies.len() > MOST_KNOWN * MOST_MOMENTS {
            (self.copies, self.known) = Default::default();
        }
    }

    /// Makes a moment of the copies so far.
    pub fn add_moment(&mut self, (tabs, tab): (Vec<String>, String), dialog: Option<String>) {
        let (document, copies) = (self.document.clone(), std::mem::take(&mut self.copies));
        if self.row.moments.len() < MOST_MOMENTS {
            self.row.moments.push(Moment { tabs, tab, document, dialog, copies });
        } else {
            self.known.clear();
        }
        self.is_stale = false;
    }

    pub fn add_moment_without_page(&mut self, tabs: (Vec<String>, String)) {
        let document = std::mem::take(&mut self.document);
        self.add_moment(tabs, None);
        self.document = document;
    }

    pub fn add_control(&mut self, name: String, found: Option<(String, Vec<u32>)>) {
        if *self.control_name.get_or_insert_with(|| name.clone()) == name && self.row.acted.is_none() {
            self.row.control = found;
        }
    }

    pub fn note_action(&mut self) {
        self.row.acted.get_or_insert((Instant::now(), self.row.moments.len()));
    }

    pub fn add_pause(&mut self, pause: Pause) {
        let pauses = &mut self.row.pauses;
        let is_same = |own: &&mut Pause| own.what == pause.what && own.why_it_ended == pause.why_it_ended;
        if let Some(same) = pauses.iter_mut().find(is_same) {
            same.duration += pause.duration;
        } else if pauses.len() < MOST_PAUSES {
            pauses.push(pause);
        }
    }

    pub fn take_row(&mut self) -> Observed {
        (self.control_name, self.is_stale) = (None, false);
        std::mem::take(&mut self.row)
    }

    /// The next case has none of this one's copies.
    pub fn end_case(&mut self) {
        *self = Self { reads_sheets: self.reads_sheets, ..Self::default() };
    }
}
