//! Where the mail of a run goes: the setting `mailbox`.

use std::fmt;

use percent_encoding::percent_decode_str;
use url::Url;

const DEFAULT: &str = "smtp://127.0.0.1:2525";

/// Where `check mail` finds mail. With `smtp://127.0.0.1:2525`, the default, abt is the application's mail server.
/// `imaps://user:${PASSWORD}@host/folder` is a real mailbox, which is only read.
#[abt::setting("mailbox")]
#[derive(serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Mailbox(pub Url);

impl Default for Mailbox {
    fn default() -> Self {
        Self(Url::parse(DEFAULT).expect("a valid address"))
    }
}

impl TryFrom<String> for Mailbox {
    type Error = String;

    /// No message repeats the text, which may hold a password.
    fn try_from(text: String) -> Result<Self, String> {
        let wrong = |why: &str| format!("{why}: write it as {DEFAULT} or imaps://user:${{PASSWORD}}@host");
        let url = Url::parse(text.trim()).map_err(|cause| wrong(&format!("this is no address ({cause})")))?;
        let has_login = !url.username().is_empty() && url.password().is_some();
        let why = match url.scheme() {
            "smtp" | "imap" | "imaps" if url.host().is_none() => "the address has no host",
            "smtp" if url.port() == Some(0) => "the application cannot send to port 0",
            "smtp" if has_login => "with smtp:// abt itself is the mail server, and needs no password",
            "imap" | "imaps" if !has_login => "the address needs a user and a password",
            "imap" | "imaps" if url.query().or(url.fragment()).is_some() => "the address cannot hold ? or #",
            "smtp" | "imap" | "imaps" => return Ok(Self(url)),
            _ => "a mailbox starts with smtp://, imaps:// or imap://",
        };
        Err(wrong(why))
    }
}

fn decoded(part: &str) -> String {
    percent_decode_str(part).decode_utf8_lossy().into_owned()
}

impl Mailbox {
    pub fn is_own(&self) -> bool {
        self.0.scheme() == "smtp"
    }

    pub fn host(&self) -> String {
        self.0.host_str().unwrap_or_default().trim_matches(['[', ']']).to_lowercase()
    }

    pub fn port(&self) -> u16 {
        self.0.port().unwrap_or(match self.0.scheme() {
            "imaps" => 993,
            "imap" => 143,
            _ => 2525,
        })
    }

    pub fn is_loopback(&self) -> bool {
        let host = self.host();
        host == "localhost" || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
    }

    pub fn user(&self) -> String {
        decoded(self.0.username())
    }

    pub fn password(&self) -> String {
        decoded(self.0.password().unwrap_or_default())
    }

    pub fn folder(&self) -> String {
        Some(decoded(self.0.path().trim_matches('/')))
            .filter(|name| !name.is_empty())
            .unwrap_or("INBOX".into())
    }
}

/// Without the password, and the same for every way to write one mailbox.
impl fmt::Display for Mailbox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let server =
            format!("{}://{}:{}", self.0.scheme(), self.0.host_str().unwrap_or_default(), self.port());
        if self.is_own() {
            f.write_str(&server)
        } else {
            write!(f, "{} of {} at {server}", self.folder(), self.user())
        }
    }
}
