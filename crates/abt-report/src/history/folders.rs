//! Finds the folders of earlier runs against the same target.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use abt_journal::{FILE_NAME, Reader, RunStart};

/// The latest first. Folders that hold no readable journal are no history, and no reason to lose tonight's report.
pub fn earlier_than(tonight: &RunStart, dir: &Path) -> Vec<(RunStart, PathBuf)> {
    let homes = dir.parent().map(Path::to_owned).into_iter().chain([dir.join(crate::EARLIER_FOLDER)]);
    let start_in = |folder: &Path| Reader::open(&folder.join(FILE_NAME)).ok()?.read_as::<RunStart>().ok()?;
    let mut earlier: Vec<_> = homes
        .flat_map(fs::read_dir)
        .flatten()
        .flatten()
        .map(|folder| folder.path())
        .filter(|folder| folder.join(FILE_NAME).is_file())
        .filter_map(|folder| Some((start_in(&folder)?, folder)))
        .filter(|(start, _)| start.started_ms < tonight.started_ms && target(start) == target(tonight))
        .filter(|(start, _)| !is_other_share(start, tonight))
        .collect();
    earlier.sort_by_key(|(start, folder)| (Reverse(start.started_ms), start.shard, folder.clone()));
    // A folder that was copied, or shards that were merged twice.
    earlier.dedup_by(|(one, _), (other, _)| one == other);
    earlier
}

/// Two shards of the same split have no case in common, however alike their names.
fn is_other_share(one: &RunStart, other: &RunStart) -> bool {
    let differ = one.shard.zip(other.shard).is_some_and(|(one, other)| one.1 == other.1 && one.0 != other.0);
    differ && one.split == other.split
}

/// The kind of browser and the application's host. Versions change, and so do the ports of test servers.
fn target(start: &RunStart) -> (String, String) {
    let browser = start.browser.chars().take_while(|c| c.is_alphabetic()).collect::<String>();
    let url = start.base_url.as_deref().unwrap_or_default();
    let authority = url.split_once("://").map_or(url, |(_, rest)| rest).split('/').next().unwrap_or_default();
    let authority = authority.rsplit('@').next().unwrap_or_default();
    let host = authority.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let local = ["localhost", "127.0.0.1", "[::1]"].contains(&host.map_or(authority, |(host, _)| host));
    (browser.to_lowercase(), if local { "localhost".into() } else { authority.to_lowercase() })
}
