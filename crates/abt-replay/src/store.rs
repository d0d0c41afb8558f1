//! Saves the replays of a run, with each asset once.
//!
//! A report that is opened from a file can load only scripts, so each file is JSON inside a call.

use std::collections::HashMap;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use abt_browser::Cookie;
use abt_browser::replay::{Assets, History};
use abt_journal::Status;
use abt_secrets::Mask;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::addresses::{hash_of, link_assets};
use crate::format::{Asset, Replay};
use crate::masking::{learn_from_markup, mask_asset, mask_replay};

const CALL: (&str, &str) = ("abtReplay(", ");\n");

/// Which cases keep their replay.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Keep {
    /// Each attempt that does not pass.
    #[default]
    Failed,
    All,
    Off,
}

impl Keep {
    pub fn covers(self, status: Status) -> bool {
        self == Self::All || (self == Self::Failed && status != Status::Passed)
    }
}

impl FromStr for Keep {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "failed" => Ok(Self::Failed),
            "all" => Ok(Self::All),
            "off" => Ok(Self::Off),
            _ => Err(format!("`{text}` is not failed, all or off")),
        }
    }
}

pub struct Store {
    out: PathBuf,
    mask: Mask,
    /// What the run's pages have loaded.
    pub loaded: Assets,
    saved: Mutex<Saved>,
}

#[derive(Default)]
struct Saved {
    /// The path of each asset, by the hash of its file.
    assets: HashMap<String, String>,
    /// Each with the size of the mask that it has had.
    replays: Vec<(String, usize)>,
    text_assets: Vec<(String, usize)>,
}

fn script_of(content: &impl Serialize) -> io::Result<String> {
    Ok([CALL.0, &serde_json::to_string(content)?, CALL.1].concat())
}

/// Knows what else may be a key in this case's pages: in their cookies, addresses, replies and attributes.
fn own_mask(replay: &Replay, histories: &[&History], cookies: &[Cookie]) -> Mask {
    let mask = Mask::default();
    cookies.iter().for_each(|cookie| mask.add_cookie(&cookie.name, &cookie.value));
    for exchange in histories.iter().flat_map(|history| &history.exchanges) {
        exchange.body.iter().for_each(|body| mask.add_json(body));
        url::Url::parse(&exchange.address).iter().for_each(|url| mask.add_address(url));
    }
    learn_from_markup(&mask, replay);
    mask
}

impl Store {
    /// `out` is the journal's folder.
    pub fn new(out: PathBuf, mask: Mask) -> Self {
        Self { out, mask, loaded: Assets::default(), saved: Mutex::default() }
    }

    fn saved(&self) -> MutexGuard<'_, Saved> {
        self.saved.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `write` puts a script into a new file, and gives its path from the journal's folder.
    pub fn save(
        &self,
        mut replay: Replay,
        histories: &[&History],
        cookies: &[Cookie],
        write: impl Fn(&str) -> io::Result<String>,
    ) -> io::Result<abt_journal::Replay> {
        let stores: Vec<Assets> =
            histories.iter().map(|history| history.assets.clone()).chain([self.loaded.clone()]).collect();
        let (masks, size) = ([own_mask(&replay, histories, cookies), self.mask.clone()], self.mask.size());
        let mut paths = Vec::new();
        for (key, mut asset) in link_assets(&mut replay, &stores) {
            masks.iter().for_each(|mask| mask_asset(mask, &mut asset));
            let (script, mut saved) = (script_of(&asset)?, self.saved());
            let path = match saved.assets.get(&hash_of(&script)) {
                Some(path) => path.clone(),
                None => {
                    let path = write(&script)?;
                    saved.assets.insert(hash_of(&script), path.clone());
                    saved.text_assets.extend(asset.text.map(|_| (path.clone(), size)));
                    path
                }
            };
            replay.assets.insert(key, path.rsplit('/').next().unwrap_or_default().into());
            paths.push(path);
        }
        masks.iter().for_each(|mask| mask_replay(mask, &mut replay));
        let file = write(&script_of(&replay)?)?;
        self.saved().replays.push((file.clone(), size));
        paths.sort();
        paths.dedup();
        Ok(abt_journal::Replay { file, assets: paths })
    }

    /// A value may have turned out to be a secret only after a replay was saved.
    pub fn mask_anew(&self) -> io::Result<()> {
        let saved = self.saved();
        self.rewrite::<Replay>(&saved.replays, mask_replay)?;
        self.rewrite::<Asset>(&saved.text_assets, mask_asset)
    }

    fn rewrite<T: Serialize + DeserializeOwned>(
        &self,
        files: &[(String, usize)],
        mask: fn(&Mask, &mut T),
    ) -> io::Result<()> {
        for (file, _) in files.iter().filter(|(_, size)| *size != self.mask.size()) {
            let script = fs::read_to_string(self.out.join(file))?;
            let mut content =
                serde_json::from_str(script.trim_start_matches(CALL.0).trim_end_matches(CALL.1))?;
            mask(&self.mask, &mut content);
            fs::write(self.out.join(file), script_of(&content)?)?;
        }
        Ok(())
    }
}
