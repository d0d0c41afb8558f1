//! The files that a run saves beside its journal.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io};

use super::{Options, Stop};
use crate::{Error, Mask, Result};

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
        let is_plain = |extension: &&str| {
            extension.len() <= 8 && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        let extension = Path::new(name).extension().and_then(|extension| extension.to_str()).filter(is_plain);
        let numbered = || {
            format!(
                "{FOLDER}/{}.{}",
                self.count.fetch_add(1, Ordering::Relaxed) + 1,
                extension.unwrap_or("txt")
            )
        };
        let mut relative = numbered();
        while self.out.join(&relative).exists() {
            relative = numbered();
        }
        let (path, size) = (self.out.join(&relative), self.mask.size());
        let text = str::from_utf8(content).ok().map(|text| self.mask.masked(text));
        let content = text.as_ref().map_or(content, String::as_bytes);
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
        stale.try_for_each(|(path, _)| fs::write(path, self.mask.masked(&fs::read_to_string(path)?)))
    }
}
