//! Saves a draft as a new workbook after each change, so that a process that is killed loses no row.

mod file;
mod format;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use abt_reference::Word;
use abt_sheet::{Problem, write};

use self::file::{OwnFile, exists};
use crate::draft::Draft;

/// When it is dropped, the last draft that it was given has been saved.
pub struct Output {
    /// Both are taken when it ends.
    saver: Option<(Sender<Draft>, JoinHandle<OwnFile>)>,
    problem: Arc<Mutex<Option<Problem>>>,
}

impl Output {
    /// Refuses a file that exists. `words` fill the list of actions in an .xlsx file.
    pub fn new(path: &Path, words: Vec<Word>) -> Result<Self, Problem> {
        if exists(path) {
            return Err(write::unwritten(path, &std::io::ErrorKind::AlreadyExists.into()));
        }
        Self::numbered(path, words)
    }

    /// Where the file exists, it takes `name 2.xlsx`.
    pub fn numbered(path: &Path, words: Vec<Word>) -> Result<Self, Problem> {
        let (mut file, (drafts, changes)) = (OwnFile::new(path, words)?, channel::<Draft>());
        let problem = Arc::new(Mutex::new(None));
        let last_problem = Arc::clone(&problem);
        let thread = std::thread::spawn(move || {
            while let Ok(draft) = changes.recv() {
                let saved = file.save(&changes.try_iter().last().unwrap_or(draft));
                *last_problem.lock().unwrap_or_else(PoisonError::into_inner) = saved.err();
            }
            file
        });
        Ok(Self { saver: Some((drafts, thread)), problem })
    }

    /// Returns at once, and saves in the background.
    pub fn keep(&self, draft: &Draft) {
        if let Some((drafts, _)) = &self.saver {
            // The thread ends only when the sender is gone.
            let _ = drafts.send(draft.clone());
        }
    }

    /// Why the last save failed, if it did.
    pub fn problem(&self) -> Option<Problem> {
        self.problem.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Saves for the last time, and gives the file's path. A draft with no rows leaves no file.
    pub fn finish(mut self, draft: &Draft) -> Result<Option<PathBuf>, Problem> {
        let stopped = || Problem::new("the workbook could not be saved", "report this as a fault in abt");
        self.stop().ok_or_else(stopped)?.save(draft)
    }

    /// Removes the file, unless someone has changed it.
    pub fn discard(mut self) {
        self.stop().iter_mut().for_each(OwnFile::remove);
    }

    fn stop(&mut self) -> Option<OwnFile> {
        let (drafts, thread) = self.saver.take()?;
        drop(drafts);
        thread.join().ok()
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.stop();
    }
}
