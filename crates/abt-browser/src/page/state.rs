//! Cookies and storage, and carrying them into a fresh state.

use std::collections::BTreeSet;
use std::sync::Arc;

use abt_scripts::agent::Wait;
use abt_scripts::storage::{KeepKeysExtractable, RestoreStorage, SaveStorage, Stored};
use url::Url;

use super::Page;
use super::query::{Question, decode};
use super::wait::Stop;
use crate::backend::{Cookie, Destination, Fault, Reply};
use crate::{Error, Result, cookies, scripts};

/// The cookies, local and session storage and IndexedDB of every origin that a page has shown.
#[derive(Clone, Default)]
pub struct SavedState(Arc<Contents>);

#[derive(Clone, Default)]
struct Contents {
    cookies: Vec<Cookie>,
    /// Each origin, with what was copied from it.
    origins: Vec<(String, Option<String>)>,
    /// Those that have set cookies in a reply beside the browser. Some drivers must go there to set them.
    cookie_origins: BTreeSet<String>,
}

impl SavedState {
    /// As [`Page::cookie_header`].
    pub fn cookie_header(&self, url: &Url) -> String {
        cookies::header(&self.0.cookies, url)
    }

    /// As [`Page::keep_cookies`].
    pub fn keep_cookies(&mut self, from: &Url, cookies: &[Cookie]) {
        let contents = Arc::make_mut(&mut self.0);
        contents.cookie_origins.insert(from.origin().ascii_serialization());
        for cookie in cookies {
            contents.cookies.retain(|old| !cookie.replaces(old));
            contents.cookies.extend((!cookie.has_expired()).then(|| cookie.clone()));
        }
    }
}

impl Page {
    /// The cookies of every site. Where the browser tells no more, those of the current page.
    pub async fn cookies(&self) -> Result<Vec<Cookie>> {
        if self.notes().navigated {
            self.until(|| self.query_top(Wait::Check)).await?;
        }
        Ok(self.backend.cookies().await?)
    }

    /// The `Cookie` header that the browser would send to an address; empty if it would send none.
    pub async fn cookie_header(&self, address: &str) -> Result<String> {
        let Ok(url) = Url::parse(address) else { return Ok(String::new()) };
        let origin = url.origin().ascii_serialization();
        let mut all = self.cookies().await?;
        if self.notes().origins.contains(&origin) && !self.reaches_cookies_of(&origin).await? {
            all = self.in_tab_at(&origin, self.backend.cookies()).await?;
        }
        Ok(cookies::header(&all, &url))
    }

    /// Takes the cookies of a reply that came from this address to a request beside the browser.
    pub async fn keep_cookies(&self, from: &Url, cookies: &[Cookie]) -> Result<()> {
        self.notes().rechecks.clear();
        let keep = async {
            for cookie in cookies {
                match cookie.has_expired() {
                    true => self.backend.delete_cookie(cookie).await?,
                    false => self.backend.set_cookies(std::slice::from_ref(cookie)).await?,
                }
            }
            Ok(())
        };
        let origin = from.origin().ascii_serialization();
        if self.reaches_cookies_of(&origin).await? {
            return Ok(keep.await?);
        }
        self.notes().origins.insert(origin.clone());
        Ok(self.in_tab_at(&origin, keep).await?)
    }

    async fn reaches_cookies_of(&self, origin: &str) -> Result<bool> {
        if self.backend.reaches_all_cookies() {
            return Ok(true);
        }
        Ok(self.resting_url().await?.is_some_and(|url| origin_of(&url) == origin))
    }

    async fn in_tab_at<T>(&self, origin: &str, work: impl Future<Output = Reply<T>>) -> Reply<T> {
        self.backend.open_tab().await?;
        let done = async {
            self.backend.go(Destination::Origin(origin)).await?;
            work.await
        };
        let done = done.await;
        self.backend.close_tab().await.and(done)
    }

    /// A cookie with no domain is set for the current page's host, and one with no path for `/`.
    pub async fn set_cookie(&self, cookie: &Cookie) -> Result<()> {
        let mut cookie = cookie.clone();
        if cookie.domain.is_empty() {
            let url = Url::parse(&self.url().await?).ok();
            cookie.domain = url.as_ref().and_then(Url::host_str).unwrap_or_default().into();
        }
        if cookie.path.is_empty() {
            cookie.path = "/".into();
        }
        let name = cookie.name.clone();
        self.notes().rechecks.clear();
        self.backend.set_cookies(&[cookie]).await.map_err(|fault| match Error::from(fault) {
            error if self.is_broken() => error,
            error => Error::action(format!("The cookie `{name}` cannot be set. {error}")),
        })
    }

    /// Waits until `judge` is content with the current site's cookie of this name, or with its absence.
    pub async fn check_cookie(
        &self,
        name: &str,
        judge: impl Fn(Option<&Cookie>) -> Result<()> + Send + Sync + 'static,
    ) -> Result<()> {
        let (topic, name, judge) = (format!("cookie {name}"), name.to_owned(), Arc::new(judge));
        let attempt = move |page: Page| {
            let (name, judge) = (name.clone(), judge.clone());
            async move {
                let url = page.query_top(Wait::Leave).await?.url;
                let cookies = page.backend.cookies().await?;
                judge(cookies.iter().find(|cookie| cookie.name == name && cookie.belongs_to(&url)))
                    .map_err(Stop::Wait)
            }
        };
        self.check_outside(topic, attempt).await
    }

    /// Deletes the cookies of that name, or all.
    pub async fn delete_cookies(&self, name: Option<&str>) -> Result<()> {
        self.notes().rechecks.clear();
        for cookie in
            self.cookies().await?.iter().filter(|cookie| name.is_none_or(|name| name == cookie.name))
        {
            self.backend.delete_cookie(cookie).await?;
        }
        Ok(())
    }

    pub async fn save_state(&self) -> Result<SavedState> {
        let mut current = String::new();
        if self.notes().navigated {
            // Signing in often ends with a reply whose token the page then stores.
            current = origin_of(
                &self.until(|| self.query(Question::after(Wait::Check))).await?.0.remove(0).view.url,
            );
        }
        let mut contents = Contents { cookies: self.backend.cookies().await?, ..Contents::default() };
        let mut others = self.notes().origins.clone();
        if others.remove(&current) {
            contents.origins.push((current, self.stored().await?));
        }
        if !others.is_empty() {
            self.backend.open_tab().await?;
            let copied = self.copy_origins(others, &mut contents).await;
            self.backend.close_tab().await.and(copied)?;
        }
        Ok(SavedState(Arc::new(contents)))
    }

    async fn copy_origins(
        &self,
        origins: impl IntoIterator<Item = String>,
        contents: &mut Contents,
    ) -> Reply<()> {
        for origin in origins {
            self.backend.go(Destination::Origin(&origin)).await?;
            contents.origins.push((origin, self.stored().await?));
            for cookie in self.backend.cookies().await? {
                if !contents.cookies.contains(&cookie) {
                    contents.cookies.push(cookie);
                }
            }
        }
        Ok(())
    }

    async fn stored(&self) -> Reply<Option<String>> {
        let stored: Stored =
            match self.backend.evaluate(&[], &scripts::storage(&SaveStorage), self.timeout).await {
                Err(Fault::Script(cause)) => {
                    return Err(Error::action(format!("The browser state cannot be saved: {cause}")).into());
                }
                stored => decode(stored?)?,
            };
        let warning = |kind| {
            format!(
                "The application keeps a {kind} in IndexedDB that cannot be copied. Fresh states have null in its place."
            )
        };
        self.notes().warnings.extend(stored.left_out.iter().map(warning));
        Ok(stored.json)
    }

    /// Call this before the first page of a state that is to be saved. Sign-in libraries make keys that could not be
    /// copied otherwise.
    pub async fn prepare_for_saving(&self) -> Result<()> {
        Ok(self.backend.add_script(&scripts::storage(&KeepKeysExtractable)).await?)
    }

    pub(crate) async fn restore(&self, SavedState(contents): &SavedState) -> Result<()> {
        let at_once = self.backend.reaches_all_cookies();
        if at_once && !contents.cookies.is_empty() {
            self.backend.set_cookies(&contents.cookies).await?;
        }
        let mut has_moved = false;
        let unvisited = contents.cookie_origins.iter().filter(|_| !at_once).map(|origin| (origin, &None));
        for (origin, stored) in
            contents.origins.iter().map(|(origin, stored)| (origin, stored)).chain(unvisited)
        {
            let cookies: Vec<_> = contents
                .cookies
                .iter()
                .filter(|cookie| !at_once && cookie.belongs_to(origin))
                .cloned()
                .collect();
            self.notes().origins.insert(origin.clone());
            if stored.is_none() && cookies.is_empty() {
                continue;
            }
            has_moved = true;
            self.backend.go(Destination::Origin(origin)).await?;
            self.backend.set_cookies(&cookies).await?;
            if let Some(json) = stored.clone() {
                self.backend.evaluate(&[], &scripts::storage(&RestoreStorage { json }), self.timeout).await?;
            }
        }
        // Otherwise going to the same address with a #fragment would load nothing.
        if has_moved {
            self.backend.go(Destination::Url("about:blank")).await?;
        }
        Ok(())
    }
}

fn origin_of(address: &str) -> String {
    Url::parse(address).map(|url| url.origin().ascii_serialization()).unwrap_or_default()
}
