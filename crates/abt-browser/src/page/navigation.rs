//! Going to addresses, through the history, and between tabs.

use std::time::Duration;

use abt_scripts::agent::Wait;
use serde_json::Value;
use tokio::time::{sleep, timeout};

use super::Page;
use super::query::{Findings, Question};
use super::wait::Stop;
use crate::backend::{Destination, Fault, LogEntry, Login, Tab};
use crate::expected::plain;
use crate::{Error, Result, fold};

const LEAVING_BOUND: Duration = Duration::from_secs(12);
/// What a fresh tab shows, and chromedriver's.
const EMPTY_PAGES: [&str; 2] = ["about:blank", "data:,"];
/// A move through the history shows this soon.
const TRAVERSAL_DELAY: Duration = Duration::from_secs(1);

fn list(tabs: &[Tab]) -> String {
    let line = |(at, tab): (usize, &Tab)| format!("{} \"{}\" ({})", at + 1, tab.title, tab.url);
    format!("The tabs are: {}.", tabs.iter().enumerate().map(line).collect::<Vec<_>>().join(", "))
}

/// By whole title, then by number, then by a part of the title or the address.
fn tabs_called<'a>(tabs: &'a [Tab], name: Option<&str>) -> Vec<&'a Tab> {
    let Some(name) = name.map(fold) else {
        let current = tabs.iter().position(|tab| tab.current).unwrap_or_default();
        return tabs[current..].iter().skip(1).last().into_iter().collect();
    };
    let titled: Vec<_> = tabs.iter().filter(|tab| plain(&tab.title) == plain(&name)).collect();
    match name.parse::<usize>() {
        _ if !titled.is_empty() => titled,
        Ok(number) => tabs.get(number.wrapping_sub(1)).into_iter().collect(),
        Err(_) => tabs
            .iter()
            .filter(|tab| plain(&tab.title).contains(&plain(&name)) || tab.url.contains(&name))
            .collect(),
    }
}

impl Page {
    /// Goes to an absolute address, and waits until its page has loaded.
    pub async fn navigate(&self, url: &str) -> Result<()> {
        if url::Url::parse(url).is_err() {
            return Err(Error::action(format!("`{url}` is not a full address."))
                .with_hint("Start it with http:// or https://, or give the run a --base-url."));
        }
        match Login::split(url) {
            (bare, Some(login)) => self.go(Destination::WithLogin(&bare, &login)).await,
            _ => self.go(Destination::Url(url)).await,
        }
    }

    pub async fn back(&self) -> Result<()> {
        self.traverse(Destination::Back, "back").await
    }

    pub async fn forward(&self) -> Result<()> {
        self.traverse(Destination::Forward, "forward").await
    }

    /// Browsers do nothing where there is no such page, and do not say so.
    async fn traverse(&self, to: Destination<'_>, way: &str) -> Result<()> {
        let place = |Findings(documents): Findings| -> Vec<_> {
            documents.into_iter().map(|each| (each.id, each.view.url, each.view.traversals)).collect()
        };
        let question = Question::after(Wait::Leave);
        let before = place(self.until(|| self.query(question)).await?);
        self.go(to).await?;
        let moved = || async {
            let after = match self.query(question).await {
                Err(Stop::Fault(Fault::Dialog(_))) => return Ok(()),
                after => place(after?),
            };
            if after != before && !EMPTY_PAGES.contains(&&*after[0].1) {
                return Ok(());
            }
            Err(Stop::Wait(Error::action(format!("There is no page to go {way} to."))))
        };
        self.with_timeout(TRAVERSAL_DELAY).until(moved).await
    }

    pub async fn refresh(&self) -> Result<()> {
        self.go(Destination::Reload).await
    }

    /// Leaving would cut a Save short.
    async fn before_leaving(&self, acts: bool) -> Result<()> {
        if !self.notes().navigated {
            return Ok(());
        }
        self.until(|| self.query(Question { acts, top_only: true, ..Question::after(Wait::Leave) }))
            .await
            .map(drop)
    }

    async fn go(&self, to: Destination<'_>) -> Result<()> {
        // A load that never ends, left by a step that was cut short, must not keep the page from going elsewhere.
        let bound = self.timeout.max(LEAVING_BOUND);
        timeout(bound, self.before_leaving(true)).await.unwrap_or_else(|_| {
            let warning = format!(
                "abt waited {} s for the page to finish before leaving it, and left all the same.",
                bound.as_secs()
            );
            self.notes().warnings.push(warning);
            Ok(())
        })?;
        self.note_bare_action();
        self.release_checks();
        self.notes().navigated = true;
        match self.backend.go(to).await {
            Ok(()) | Err(Fault::Gone | Fault::Dialog(_)) => self.loaded().await,
            Err(fault) => Err(fault.into()),
        }
    }

    /// A dialog that the page opens as it loads is for the next row to answer.
    async fn loaded(&self) -> Result<()> {
        self.until(|| async {
            match self
                .query(Question { top_only: true, goes_ahead: true, ..Question::after(Wait::Action) })
                .await
            {
                Ok(_) | Err(Stop::Fault(Fault::Dialog(_))) => Ok(()),
                Err(stop) => Err(stop),
            }
        })
        .await
    }

    /// The error for a step that finds the browser's own error page.
    pub(super) async fn error_page(&self) -> Error {
        if self.with_traffic(|traffic| traffic.is_offline) {
            return Error::action("The browser is offline, and shows its error page.");
        }
        self.read_log().await;
        let request = self.notes().log.iter().rev().find_map(|entry| match entry {
            LogEntry::FailedRequest(request) => Some(format!(": {request}")),
            LogEntry::Console { .. } => None,
        });
        Error::new(
            crate::ErrorKind::Down,
            format!(
                "The application is down or sent no page, and the browser shows its error page{}",
                request.unwrap_or(".".into())
            ),
        )
    }

    /// Oldest first.
    pub async fn tabs(&self) -> Result<Vec<Tab>> {
        self.before_leaving(false).await?;
        self.until(|| async { Ok(self.backend.tabs().await?) }).await
    }

    /// Waits for a tab or pop-up and makes it the current one. It is named by its title, a part of its
    /// title or address, or its number from 1. With no name it is the newest, if newer than the current one.
    pub async fn switch_tab(&self, name: Option<&str>) -> Result<()> {
        self.until(|| async {
            let tabs = self.backend.tabs().await?;
            let message = match (tabs_called(&tabs, name).as_slice(), name) {
                ([tab], _) => return Ok(self.backend.switch_tab(&tab.id).await?),
                (_, None) => "No new tab has opened.".into(),
                ([], Some(name)) => format!("There is no tab \"{name}\"."),
                (several, Some(name)) => format!("\"{name}\" matches {} tabs.", several.len()),
            };
            Err(Stop::Wait(Error::action(message).with_hint(list(&tabs))))
        })
        .await?;
        self.release_checks();
        // A new tab is empty for a moment before its address loads.
        for _ in 0..20 {
            match self
                .backend
                .evaluate(
                    &[],
                    "location.href === 'about:blank' && !document.body?.childNodes.length",
                    self.timeout,
                )
                .await
            {
                Ok(Value::Bool(true)) => sleep(Duration::from_millis(50)).await,
                _ => break,
            }
        }
        self.loaded().await
    }

    /// Opens an empty tab in the same browser state, and makes it the current one.
    pub async fn open_tab(&self) -> Result<()> {
        self.before_leaving(false).await?;
        self.release_checks();
        Ok(self.backend.open_tab().await?)
    }

    /// Closes the current tab, and returns to the one that was current before it.
    pub async fn close_tab(&self) -> Result<()> {
        if self.tabs().await?.len() < 2 {
            return Err(Error::action("This is the only tab, so it cannot be closed."));
        }
        self.release_checks();
        self.note_bare_action();
        Ok(self.backend.close_tab().await?)
    }

    pub async fn check_tab_count(&self, expected: usize) -> Result<()> {
        let judge = move |page: Page| async move {
            let tabs = page.backend.tabs().await?;
            if tabs.len() == expected {
                return Ok(());
            }
            let error = Error::mismatch(
                "The number of tabs is not as expected.",
                expected.to_string(),
                tabs.len().to_string(),
            );
            Err(Stop::Wait(error.with_hint(list(&tabs))))
        };
        self.check_outside("tabs".into(), judge).await
    }
}
