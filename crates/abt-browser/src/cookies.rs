//! A browser's rules for cookies (RFC 6265), for requests that are sent beside it.

use std::cmp::Reverse;

use url::{Host, Url};

use crate::backend::Cookie;
use crate::is_loopback;

/// Of a name and its value together.
const LARGEST: usize = 4096;
const LONGEST_LIFE: i64 = 400 * 24 * 60 * 60;

fn is_trusted(url: &Url) -> bool {
    url.scheme() == "https" || is_loopback(url)
}

fn now() -> i64 {
    chrono::Utc::now().timestamp()
}

/// The value of the `Cookie` header for an address.
pub fn header(cookies: &[Cookie], url: &Url) -> String {
    let mut sent: Vec<_> = cookies.iter().filter(|cookie| cookie.is_sent_to(url)).collect();
    sent.sort_by_key(|cookie| Reverse(cookie.path.len()));
    sent.iter().map(|cookie| format!("{}={}", cookie.name, cookie.value)).collect::<Vec<_>>().join("; ")
}

impl Cookie {
    /// What a `Set-Cookie` header from this address sets. None if a browser would refuse it.
    pub fn from_header(header: &str, url: &Url) -> Option<Self> {
        let given = cookie::Cookie::parse(header).ok()?;
        let folder =
            url.path().rsplit_once('/').map(|(folder, _)| folder).filter(|folder| !folder.is_empty());
        let secure = given.secure() == Some(true);
        let by_age = given.max_age().map(|age| now().saturating_add(age.whole_seconds()));
        let expires = by_age.or(given.expires_datetime().map(|at| at.unix_timestamp()));
        let cookie = Self {
            name: given.name().into(),
            value: given.value().into(),
            domain: domain(given.domain(), url)?,
            path: given.path().filter(|path| path.starts_with('/')).or(folder).unwrap_or("/").into(),
            secure,
            http_only: given.http_only() == Some(true),
            same_site: given
                .same_site()
                .filter(|rule| secure || !rule.is_none())
                .map(|rule| rule.to_string()),
            expires: expires.map(|at| at.min(now() + LONGEST_LIFE)),
            partition: None,
        };
        let has_prefix = |prefix| cookie.name.to_ascii_lowercase().starts_with(prefix);
        let keeps_its_promise = (secure || !has_prefix("__secure-"))
            && (!has_prefix("__host-") || (secure && given.domain().is_none() && given.path() == Some("/")));
        let is_sound =
            cookie.name.len() + cookie.value.len() <= LARGEST && !header.contains(char::is_control);
        (is_sound && keeps_its_promise && (!secure || is_trusted(url))).then_some(cookie)
    }

    /// Whether the browser sends it to this address's host.
    pub fn belongs_to(&self, address: &str) -> bool {
        let Ok(url) = Url::parse(address) else { return false };
        let host = url.host_str().unwrap_or_default();
        host == self.domain.trim_start_matches('.')
            || (self.domain.starts_with('.') && host.ends_with(&self.domain))
    }

    fn is_sent_to(&self, url: &Url) -> bool {
        let below = url.path().strip_prefix(self.path.trim_end_matches('/'));
        let is_on_path = below.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        self.belongs_to(url.as_str())
            && is_on_path
            && (!self.secure || is_trusted(url))
            && !self.has_expired()
    }

    pub(crate) fn has_expired(&self) -> bool {
        self.expires.is_some_and(|at| at <= now())
    }

    pub(crate) fn replaces(&self, other: &Self) -> bool {
        (&self.name, &self.domain, &self.path) == (&other.name, &other.domain, &other.path)
    }
}

/// A host may share a cookie with a domain that it lies in, but not with a public one such as `co.uk`.
fn domain(wanted: Option<&str>, url: &Url) -> Option<String> {
    let host = url.host_str()?;
    let Some(wanted) = wanted.filter(|wanted| !wanted.is_empty()) else { return Some(host.into()) };
    let shared = format!(".{}", wanted.to_ascii_lowercase());
    if matches!(url.host(), Some(Host::Domain(_))) && psl::domain_str(&shared[1..]).is_some() {
        format!(".{host}").ends_with(&shared).then_some(shared)
    } else {
        (host == &shared[1..]).then(|| host.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cookie_goes_only_where_a_browser_would_send_it() {
        let url = |address: &str| Url::parse(address).unwrap();
        for (set, to, is_sent) in [
            ("a=1", "https://www.shop.co.uk/api/x", true),
            ("a=1", "https://www.shop.co.uk/apiary", false),
            ("a=1; Path=/", "https://sub.www.shop.co.uk/", false),
            ("a=1; Path=/; Domain=.Shop.co.uk", "https://pay.shop.co.uk/", true),
            ("a=1; Path=/; Domain=shop.co.uk", "https://myshop.co.uk/", false),
            ("a=1; Path=/; Domain=co.uk", "https://www.shop.co.uk/", false),
            ("a=1; Path=/; Domain=other.co.uk", "https://other.co.uk/", false),
            ("a=1; Path=/; Secure", "http://www.shop.co.uk/", false),
            ("a=1; Path=/; Max-Age=0", "https://www.shop.co.uk/", false),
            ("a=1; Path=/; Expires=Thu, 01 Jan 1970 00:00:00 GMT", "https://www.shop.co.uk/", false),
            (
                "a=1; Path=/; Max-Age=60; Expires=Thu, 01 Jan 1970 00:00:00 GMT",
                "https://www.shop.co.uk/",
                true,
            ),
            ("__Host-a=1; Path=/; Secure", "https://www.shop.co.uk/", true),
            ("__Host-a=1; Path=/", "https://www.shop.co.uk/", false),
        ] {
            let kept = Cookie::from_header(set, &url("https://www.shop.co.uk/api/login"));
            assert_eq!(!header(kept.as_slice(), &url(to)).is_empty(), is_sent, "{set} to {to}");
        }
    }
}
