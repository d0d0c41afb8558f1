//! The files that a run saves beside its journal.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io};

use abt_secrets::Mask;

use super::inert;
use super::options::Options;
use super::stop::Stop;
use crate::error::{Error, Result};

const FOLDER: &str = "attachments";

pub(crate) struct Attachments {
    out: PathBuf,
    mask: Mask,
    stop: Stop,
    count: AtomicUsize,
    /// Each file that holds text, with the size of the mask that it has had.
    texts: Mutex<Vec<(PathBuf, usize)>>,
}

impl Attachments {
    pub fn new(options: &Options) -> Self {
        let (out, mask, stop) = (options.out.clone(), options.mask.clone(), options.stop.clone());
        Self { out, mask, stop, count: 0.into(), texts: Mutex::default() }
    }

    /// Returns its path from the journal's folder. Of `name`, which may come from a page, only the extension is used.
    pub fn save(&self, name: &str, content: &[u8]) -> Result<String> {
        let extension = inert::extension(name, content);
        let numbered = || format!("{FOLDER}/{}.{extension}", self.count.fetch_add(1, Ordering::Relaxed) + 1);
        let mut relative = numbered();
        while self.out.join(&relative).exists() {
            relative = numbered();
        }
        let (path, size) = (self.out.join(&relative), self.mask.size());
        let text = self.mask.masked_file(content);
        let content = text.as_deref().unwrap_or(content);
        fs::create_dir_all(self.out.join(FOLDER)).and_then(|()| fs::write(&path, content)).map_err(
            |error| {
                let reason = format!("cannot write {}: {error}", path.display());
                self.stop.abort_later(reason.clone());
                Error::new(reason)
            },
        )?;
        self.texts.lock().expect("no holder panics").extend(text.map(|_| (path, size)));
        Ok(relative)
    }

    /// A value may have turned out to be a secret only after it was attached.
    pub fn mask_texts(&self) -> io::Result<()> {
        let texts = self.texts.lock().expect("no holder panics");
        let mut stale = texts.iter().filter(|(_, size)| *size != self.mask.size());
        stale.try_for_each(|(path, _)| {
            self.mask.masked_file(&fs::read(path)?).map_or(Ok(()), |masked| fs::write(path, masked))
        })
    }
}
