//! The files that a run saves beside its journal.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io};

use abt_picture::{Censor, Secrets};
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
    /// Each file that holds text or a picture, with the size of the mask that it has had.
    maskable: Mutex<Vec<(PathBuf, usize)>>,
    pub censor: Censor,
}

struct Masked(Mask);

impl Secrets for Masked {
    fn spans(&self, text: &str) -> Vec<Range<usize>> {
        self.0.spans(text)
    }

    fn count(&self) -> usize {
        self.0.size()
    }

    fn add(&self, secret: &str) {
        self.0.add(secret);
    }
}

impl Attachments {
    pub fn new(options: &Options) -> Self {
        let (out, mask, stop) = (options.out.clone(), options.mask.clone(), options.stop.clone());
        let censor = Censor::new(Masked(mask.clone()));
        Self { out, mask, stop, count: 0.into(), maskable: Mutex::default(), censor }
    }

    /// Returns its path from the journal's folder. Of `name`, which may come from a page, only the extension is used.
    pub fn save(&self, name: &str, content: &[u8]) -> Result<String> {
        let (extension, size) = (inert::extension(name, content), self.mask.size());
        let text = self.mask.masked_file(content);
        let relative = self.write(extension, text.as_deref().unwrap_or(content))?;
        // A picture was covered when it was taken, and the mask may have grown since.
        let has_picture = content.starts_with(b"\x89PNG") || extension == "svg";
        if has_picture || text.is_some() {
            let file = (self.out.join(&relative), if has_picture { 0 } else { size });
            self.maskable.lock().expect("no holder panics").push(file);
        }
        Ok(relative)
    }

    /// For a script that abt has written and masked.
    pub fn save_script(&self, script: &str) -> Result<String> {
        self.write("js", script.as_bytes())
    }

    fn write(&self, extension: &str, content: &[u8]) -> Result<String> {
        let numbered = || format!("{FOLDER}/{}.{extension}", self.count.fetch_add(1, Ordering::Relaxed) + 1);
        let mut relative = numbered();
        while self.out.join(&relative).exists() {
            relative = numbered();
        }
        let path = self.out.join(&relative);
        fs::create_dir_all(self.out.join(FOLDER)).and_then(|()| fs::write(&path, content)).map_err(
            |error| {
                let reason = format!("cannot write {}: {error}", path.display());
                self.stop.abort_later(reason.clone());
                Error::new(reason)
            },
        )?;
        Ok(relative)
    }

    /// A value may have turned out to be a secret only after it was attached.
    pub fn mask_anew(&self) -> io::Result<()> {
        let files = self.maskable.lock().expect("no holder panics");
        files.iter().filter(|(_, size)| *size != self.mask.size()).try_for_each(|(path, _)| {
            let saved = fs::read(path)?;
            let covered = self.censor.cover_anew(&saved);
            let masked = self.mask.masked_file(covered.as_ref().unwrap_or(&saved));
            masked.or(covered).map_or(Ok(()), |content| fs::write(path, content))
        })
    }
}
