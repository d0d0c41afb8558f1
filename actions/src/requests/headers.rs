//! The headers that a row gives, for its own request or for all that follow.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use abt::{Context, Error, FromCell, Lifetime, Resource, Result, Value, action};
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use url::{Origin, Url};

pub struct Name(pub HeaderName);

impl FromCell for Name {
    fn from_cell(value: &Value, _: Option<&str>) -> Result<Self> {
        let name = value.as_str().trim().trim_end_matches(':').parse().map(Self);
        name.map_err(|_| {
            Error::new("this is not the name of a header")
                .with_hint("write the name alone, as in Content-Type")
        })
    }
}

struct Content(HeaderValue);

impl FromCell for Content {
    fn from_cell(value: &Value, _: Option<&str>) -> Result<Self> {
        let content = value.as_str().trim().parse().map(Self);
        content.map_err(|_| Error::new("a header cannot hold a line break").with_hint("write it on one line"))
    }
}

/// `Name: value`.
pub struct Header(pub HeaderName, pub HeaderValue);

impl FromCell for Header {
    fn from_cell(value: &Value, _: Option<&str>) -> Result<Self> {
        let parts = value.as_str().split_once(':');
        let header =
            parts.and_then(|(name, value)| Some(Self(name.trim().parse().ok()?, value.trim().parse().ok()?)));
        header.ok_or_else(|| Error::new("this is not a header").with_hint("write it as `Name: value`"))
    }
}

pub fn text_of(value: &HeaderValue) -> String {
    String::from_utf8_lossy(value.as_bytes()).into_owned()
}

/// What `set header` has set, for each site.
#[derive(Default)]
pub struct LastingHeaders(Mutex<HashMap<Origin, HeaderMap>>);

impl Resource for LastingHeaders {
    const LIFETIME: Lifetime = Lifetime::User;

    async fn open(_: &Context, _: &str) -> Result<Self> {
        Ok(Self::default())
    }

    async fn copy(&self) -> Result<Option<Self>> {
        Ok(Some(Self(self.sites().clone().into())))
    }
}

impl LastingHeaders {
    fn sites(&self) -> MutexGuard<'_, HashMap<Origin, HeaderMap>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn for_site(&self, url: &Url) -> HeaderMap {
        self.sites().get(&url.origin()).cloned().unwrap_or_default()
    }

    pub fn are_all_for_other_sites(&self, url: &Url) -> bool {
        self.for_site(url).is_empty() && self.sites().values().any(|headers| !headers.is_empty())
    }
}

/// Gives a header, such as a token, to the requests that later rows send for this user. `<empty>` takes it away.
///
/// It goes only to the site of the base URL or, if an address is given, to the site of that. Below `initial` it
/// holds for the whole cluster. The browser does not send it.
///
/// ```abt
/// set header   | Accept-Language | de
/// send request | GET | /api/orders/17
/// ```
///
/// Group: Call an API
/// Keywords: token, authorization, bearer, API key
#[action]
async fn set_header(cx: &mut Context, name: Name, #[named] value: Content, site: Option<String>) -> Result {
    cx.mask().add_header(name.0.as_str(), &text_of(&value.0));
    let site = site.as_deref().or(cx.base_url()).ok_or_else(|| {
        Error::new("this run has no base URL, so the header needs the site that it is for")
            .with_hint("add the site's address as the next cell, or give --base-url")
    })?;
    let url = Url::parse(site.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| {
        Error::new(format!("`{site}` is not a site"))
            .with_hint("start it with http:// or https://")
            .about("site")
    })?;
    let lasting = cx.resource::<LastingHeaders>().await?;
    let mut sites = lasting.sites();
    let headers = sites.entry(url.origin()).or_default();
    if value.0.is_empty() {
        headers.remove(name.0)
    } else {
        headers.insert(name.0, value.0)
    };
    Ok(())
}
