//! Keeps what would let someone take over the session out of reports, and out of other users' reach.

use std::io;
use std::sync::LazyLock;

use abt_browser::Cookie;
use regex::Regex;
use tempfile::TempDir;

use crate::Audit;

const MASKED: &str = "•••••";
/// A shorter value is a setting, and no key to a session.
const SHORTEST: usize = 8;

/// By its name, or by being HttpOnly. Scripts are meant to read preferences and CSRF tokens.
pub fn is_session(cookie: &Cookie) -> bool {
    static SESSION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("(?i)sess|sid$|auth($|[^o])|token|jwt|login|remember").expect("the pattern is valid")
    });
    let name = cookie.name.to_lowercase();
    let is_for_scripts = name.contains("srf")
        || ["_ga", "_hj", "_pk", "_uet", "__utm", "__stripe"].iter().any(|start| name.starts_with(start));
    cookie.http_only || (SESSION.is_match(&name) && !is_for_scripts)
}

pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn of(cookies: &[Cookie]) -> Self {
        let secret = cookies.iter().filter(|cookie| is_session(cookie) && cookie.value.len() >= SHORTEST);
        Self(secret.map(|cookie| cookie.value.clone()).collect())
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
        static PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
            let names = "token|nonce|csrf|sectok|sesskey|sessid|sessionid|passw|secret|signature|api_?key";
            Regex::new(&format!(r#"(?i)([?&;][a-z_-]*(?:{names})[a-z_-]*=)[^&\s"'<>#,]+"#))
                .expect("the pattern is valid")
        });
        let text = self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, MASKED));
        PARAMETER.replace_all(&text, format!("${{1}}{MASKED}")).into_owned()
    }
}

/// For cookies and copies of pages. An ordinary temporary folder can be read by every user of the machine.
pub fn private_folder() -> io::Result<TempDir> {
    let builder = &mut tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.tempdir()
}
