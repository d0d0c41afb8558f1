//! Keeps what would let someone take over the session out of reports, and out of other users' reach.

use std::io;

use abt_browser::Cookie;
use abt_secrets::{Mask, without_keys_in_addresses};
use tempfile::TempDir;

use crate::Audit;

pub struct Secrets(Mask);

impl Secrets {
    pub fn of(cookies: &[Cookie]) -> Self {
        let mask = Mask::default();
        cookies
            .iter()
            .for_each(|cookie| mask.add_session_cookie(&cookie.name, &cookie.value, cookie.http_only));
        Self(mask)
    }

    pub fn hide_in(&self, audit: &mut Audit) {
        let findings = audit.findings.iter_mut().chain(&mut audit.accepted);
        let files = audit.files.iter_mut().filter(|file| file.extension == "txt");
        findings
            .flat_map(|finding| [&mut finding.element, &mut finding.message])
            .chain(&mut audit.notes)
            .chain(files.map(|file| &mut file.content))
            .for_each(|text| *text = self.hidden(text));
    }

    pub fn hidden(&self, text: &str) -> String {
        without_keys_in_addresses(&self.0.masked(text))
    }
}

/// For cookies and copies of pages. An ordinary temporary folder can be read by every user of the machine.
pub fn private_folder() -> io::Result<TempDir> {
    let builder = &mut tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.tempdir()
}
