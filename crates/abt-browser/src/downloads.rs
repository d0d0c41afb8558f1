//! Where a browser's downloads end up: in a folder here, or on a Grid's node.

use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::prelude::*;
use reqwest::Method;
use serde_json::{Value, json};

use crate::backend::{HANG_LIMIT, LOAD_LIMIT};
use crate::json::{items, text};
use crate::launch::Session;
use crate::{Error, Result, locked};

/// A download is held in memory.
const MOST_MEGABYTES: u64 = 1000;

pub enum Downloads {
    Folder(PathBuf),
    /// A Grid removes files only all together, so the ones that were taken are remembered.
    Grid {
        session: Arc<Session>,
        taken: std::sync::Mutex<Vec<String>>,
    },
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::action(format!("The download cannot be read: {cause}"))
}

/// Chromium writes a download under such a name at first. On Windows the very first is a GUID.
fn is_unfinished(name: &str) -> bool {
    let is_guid = |stem: &str| stem.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    name.ends_with(".crdownload")
        || name.starts_with(".org.chromium")
        || name.starts_with(".com.")
        || name.strip_suffix(".tmp").is_some_and(is_guid)
}

/// Both browsers hold a download's name with an empty file until they move the whole one there. Firefox's part file
/// has another name.
fn finished(names: &[String]) -> Vec<String> {
    let has_part = names.iter().any(|name| name.ends_with(".part"));
    let is_held =
        |name: &str| has_part || names.iter().any(|other| other.strip_suffix(".crdownload") == Some(name));
    let mut names: Vec<_> =
        names.iter().filter(|name| !is_unfinished(name) && !is_held(name)).cloned().collect();
    names.sort();
    names
}

/// On Windows a virus scanner holds a new download for a moment, and keeps others out.
async fn once_free<T, F: Future<Output = io::Result<T>>>(attempt: impl Fn() -> F) -> Result<T> {
    const SHARING_VIOLATION: i32 = 32;
    let began = Instant::now();
    loop {
        let result = attempt().await;
        let is_held = cfg!(windows)
            && result.as_ref().is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION));
        if !is_held || began.elapsed() > HANG_LIMIT {
            return result.map_err(unreadable);
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

async fn ask_grid(session: &Session, method: Method, body: Option<Value>) -> Result<Value> {
    session.send(method, "/se/files", body, LOAD_LIMIT).await.map_err(|_| {
        Error::action("The Selenium Grid does not hand out downloads.")
            .with_hint("Start its nodes with --enable-managed-downloads true.")
    })
}

/// The folder on a Grid's node from which it hands out files. The Grid gives it only to the browser's first
/// context, in the profile's preferences, so they are read in that context's unused tab.
pub async fn folder_on_grid(session: &Session) -> Option<String> {
    let vendor = ["chrome", "msedge"].into_iter().find_map(|name| session.capabilities.get(name));
    let profile =
        vendor.filter(|_| session.capabilities["se:downloadsEnabled"] == true)?["userDataDir"].as_str()?;
    let url = format!("file:///{}/Default/Preferences", profile.trim_start_matches('/'));
    session.send(Method::POST, "/url", Some(json!({ "url": url })), HANG_LIMIT).await.ok()?;
    let script = "return JSON.parse(document.querySelector('pre').textContent).download.default_directory";
    let folder = session.send(
        Method::POST,
        "/execute/sync",
        Some(json!({ "script": script, "args": [] })),
        HANG_LIMIT,
    );
    folder.await.ok()?.as_str().map(Into::into)
}

impl Downloads {
    /// `name` tells this state's folder from those of the browser's other states.
    pub fn of(session: &Arc<Session>, name: &str) -> Self {
        match session.download_folder() {
            Some(folder) => Self::Folder(folder.join(name)),
            None => Self::Grid { session: session.clone(), taken: Default::default() },
        }
    }

    pub async fn names(&self) -> Result<Vec<String>> {
        let names: Vec<String> = match self {
            Self::Folder(folder) => {
                let files = std::fs::read_dir(folder).into_iter().flatten().flatten();
                files.map(|file| file.file_name().to_string_lossy().into_owned()).collect()
            }
            Self::Grid { session, taken } => {
                let listed = ask_grid(session, Method::GET, None).await?;
                items(&listed["names"])
                    .iter()
                    .map(text)
                    .filter(|name| !locked(taken).contains(name))
                    .collect()
            }
        };
        Ok(finished(&names))
    }

    pub async fn take(&self, name: &str) -> Result<Vec<u8>> {
        match self {
            Self::Folder(folder) => {
                if std::fs::metadata(folder.join(name)).map_err(unreadable)?.len()
                    > MOST_MEGABYTES * 1_000_000
                {
                    return Err(unreadable(format!("it is more than {MOST_MEGABYTES} MB.")));
                }
                let bytes = once_free(|| tokio::fs::read(folder.join(name))).await?;
                once_free(|| tokio::fs::remove_file(folder.join(name))).await?;
                Ok(bytes)
            }
            Self::Grid { session, taken } => {
                let file = ask_grid(session, Method::POST, Some(json!({ "name": name }))).await?;
                let zipped = BASE64_STANDARD.decode(text(&file["contents"])).map_err(unreadable)?;
                let mut archive = zip::ZipArchive::new(std::io::Cursor::new(zipped)).map_err(unreadable)?;
                let mut bytes = vec![];
                archive.by_index(0).map_err(unreadable)?.read_to_end(&mut bytes).map_err(unreadable)?;
                locked(taken).push(name.into());
                Ok(bytes)
            }
        }
    }

    pub async fn clear(&self) {
        match self {
            Self::Folder(folder) => drop(tokio::fs::remove_dir_all(folder).await),
            Self::Grid { session, .. } if session.capabilities["se:downloadsEnabled"] == true => {
                let _ = session.send(Method::DELETE, "/se/files", None, HANG_LIMIT).await;
            }
            Self::Grid { .. } => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_file_that_holds_a_name_is_no_download() {
        let finished = |names: &[&str]| finished(&names.iter().map(ToString::to_string).collect::<Vec<_>>());
        assert_eq!(finished(&["b.pdf", "b.pdf.crdownload", "a.pdf"]), ["a.pdf"]);
        assert_eq!(finished(&["b.pdf", "b.x1Yz.pdf.part"]), [""; 0]);
        assert_eq!(finished(&["b.pdf", "a.pdf"]), ["a.pdf", "b.pdf"]);
    }
}
