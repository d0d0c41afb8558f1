//! The file in which each run hands on what its names found, for the hints of later runs.

use std::fs;
use std::path::Path;

use abt_browser::KnownControls;
use abt_secrets::Mask;

use crate::terminal::warn;

pub const FILE_NAME: &str = "known-controls.json";

/// From the latest of the runs beside this one, and of those that were in its folder before.
pub fn read(out: &Path) -> KnownControls {
    let out = fs::canonicalize(out).unwrap_or_else(|_| out.into());
    let homes = out.parent().map(Path::to_owned).into_iter().chain([out.join(abt_report::EARLIER_FOLDER)]);
    let files = homes.flat_map(fs::read_dir).flatten().flatten().map(|folder| folder.path().join(FILE_NAME));
    let latest = files.filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file))).max();
    KnownControls::from_json(&latest.and_then(|(_, file)| fs::read(file).ok()).unwrap_or_default())
}

pub fn write(known: &KnownControls, mask: &Mask, out: &Path) {
    let json = known.to_json(|text| mask.masked(text) != text);
    if let Some(Err(error)) = json.map(|json| fs::write(out.join(FILE_NAME), json)) {
        warn(format_args!("{FILE_NAME} could not be written: {error}"));
    }
}
