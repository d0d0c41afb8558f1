//! Going to addresses, through the history, and between tabs.

use std::time::Duration;

use serde_json::Value;
use tokio::time::{sleep, timeout};

use super::Page;
use super::survey::Care;
use super::wait::Stop;
use crate::backend::{Destination, Fault, LogEntry, Tab};
use crate::{Error, Result, fold};

const LEAVING_BOUND: Duration = Duration::from_secs(12);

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
    let titled: Vec<_> = tabs.iter().filter(|tab| fold(&tab.title) == name).collect();
    match name.parse::<usize>() {
        _ if !titled.is_empty() => titled,
        Ok(number) => tabs.get(number.wrapping_sub(1)).into_iter().collect(),
        Err(_) => {
            tabs.iter().filter(|tab| fold(&tab.title).contains(&name) || tab.url.contains(&name)).collect()
        }
    }
}

impl Page {
    /// Goes to an absolute address, and waits until its page has loaded.
    pub async fn navigate(&self, url: &str) -> Result<()> {
        if url::Url::parse(url).is_err() {
            return Err(Error::action(format!("`{url}` is not a full address."))
                .with_hint("Start it with http:// or https://, or give the run a --base-url."));
        }
        self.go(Destination::Url(url)).await
    }

    pub async fn back(&self) -> Result<()> {
        self.go(Destination::Back).await
    }

    pub async fn forward(&self) -> Result<()> {
        self.go(Destination::Forward).await
    }

    pub async fn refresh(&self) -> Result<()> {
        self.go(Destination::Reload).await
    }

    /// Leaving would cut a Save short.
    pub(super) async fn before_leaving(&self) -> Result<()> {
        if !self.notes().navigated {
            return Ok(());
        }
        self.until(|| self.glance(Care::Leave)).await.map(drop)
    }

    async fn go(&self, to: Destination<'_>) -> Result<()> {
        // A load that never ends, left by a step that was cut short, must not keep the page from going elsewhere.
        timeout(self.timeout.max(LEAVING_BOUND), self.before_leaving()).await.unwrap_or(Ok(()))?;
        self.notes().navigated = true;
        match self.backend.go(to).await {
            Ok(()) | Err(Fault::Gone | Fault::Dialog(_)) => self.loaded().await,
            Err(fault) => Err(fault.into()),
        }
    }

    /// A dialog that the page opens as it loads is for the next row to answer.
    async fn loaded(&self) -> Result<()> {
        self.until(|| async {
            match self.glance(Care::Action).await {
                Ok(_) | Err(Stop::Fault(Fault::Dialog(_))) => Ok(()),
                Err(stop) => Err(stop),
            }
        })
        .await
    }

    /// The error for a step that finds the browser's own error page.
    pub(super) async fn error_page(&self) -> Error {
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
        self.before_leaving().await?;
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
        self.before_leaving().await?;
        Ok(self.backend.open_tab().await?)
    }

    /// Closes the current tab, and returns to the one that was current before it.
    pub async fn close_tab(&self) -> Result<()> {
        if self.tabs().await?.len() < 2 {
            return Err(Error::action("This is the only tab, so it cannot be closed."));
        }
        Ok(self.backend.close_tab().await?)
    }

    pub async fn check_tab_count(&self, expected: usize) -> Result<()> {
        self.until(|| async {
            self.glance(Care::Negative).await?;
            let tabs = self.backend.tabs().await?;
            if tabs.len() == expected {
                return Ok(());
            }
            let error = Error::mismatch(
                "The number of tabs is not as expected.",
                expected.to_string(),
                tabs.len().to_string(),
            );
            Err(Stop::Wait(error.with_hint(list(&tabs))))
        })
        .await
    }
}
