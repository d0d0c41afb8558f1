//! What a page leaves to look at: screenshots, its console, its failed requests and its downloads.

use std::time::Duration;

use abt_scripts::agent::Wait;
use tokio::time::timeout;

use super::Page;
use super::wait::Stop;
use crate::backend::{DocumentResponse, Download, LogEntry, note};
use crate::{Error, Expected, Result};

/// For each piece of evidence.
const EVIDENCE_LIMIT: Duration = Duration::from_secs(5);

/// Firefox takes several tasks to put a rejected promise in its console, and on a busy machine that is long.
const SOME_TASKS: &str = "new Promise((done) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => (data ? port2.postMessage(data - 1) : done(port1.close()));
    port2.postMessage(8);
})";

/// The console and the requests are those of the current case.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub url: Option<String>,
    /// PNG, with its secrets covered.
    pub screenshot: Option<Vec<u8>>,
    pub console: Vec<String>,
    pub failed_requests: Vec<String>,
}

impl Page {
    /// Whether the browser tells its log.
    pub(super) async fn read_log(&self) -> bool {
        let Ok(Some(entries)) = timeout(EVIDENCE_LIMIT, self.backend.take_log()).await else { return false };
        let mut notes = self.notes();
        for entry in entries {
            note(&mut notes.log, entry);
        }
        true
    }

    /// Whatever can be had in a few seconds, in any state of the page.
    pub async fn evidence(&self) -> Evidence {
        let mut evidence = Evidence::default();
        if !self.is_broken() {
            // Its texts are read before it and after it.
            let covered =
                timeout(EVIDENCE_LIMIT * 3, self.covered_screenshot()).await.ok().and_then(Result::ok);
            evidence.screenshot = covered.and_then(|(png, shows)| shows.then_some(png));
            let tabs = timeout(EVIDENCE_LIMIT, self.backend.tabs()).await.ok().and_then(Result::ok);
            evidence.url = tabs.into_iter().flatten().find(|tab| tab.current).map(|tab| tab.url);
        }
        self.read_log().await;
        for entry in self.notes().log.clone() {
            match entry {
                LogEntry::Console { level, text } => evidence.console.push(format!("{level}: {text}")),
                LogEntry::FailedRequest(request) => evidence.failed_requests.push(request),
            }
        }
        evidence
    }

    /// The errors that the case's pages have thrown or logged so far.
    pub async fn console_errors(&self) -> Result<Vec<String>> {
        self.settle().await?;
        self.logged_errors().await
    }

    /// Checks that there are none, but for those that contain one of these texts.
    pub async fn check_no_console_errors(&self, except: Vec<String>) -> Result<()> {
        let judge = move |page: Page| {
            let except = except.clone();
            async move {
                let mut errors = page.logged_errors().await?;
                errors.retain(|error| !except.iter().any(|text| error.contains(text)));
                if errors.is_empty() {
                    return Ok(());
                }
                Err(Error::mismatch("The page's console has errors.", "no errors", errors.join("\n")).into())
            }
        };
        self.check_outside("console".into(), judge).await
    }

    async fn logged_errors(&self) -> Result<Vec<String>> {
        let _ = self.backend.evaluate(&[], SOME_TASKS, EVIDENCE_LIMIT).await;
        if !self.read_log().await {
            return Err(Error::action("This browser does not tell what its console holds."));
        }
        let error = |entry: &LogEntry| match entry {
            LogEntry::Console { level, text } if level == "error" => Some(text.clone()),
            _ => None,
        };
        Ok(self.notes().log.iter().filter_map(error).collect())
    }

    /// The status and headers that the current document came with. None where the browser does not
    /// tell them: in Safari, and in Chromium without DevTools.
    pub async fn document_response(&self) -> Result<Option<DocumentResponse>> {
        self.until(|| self.query_top(Wait::Action)).await?;
        Ok(self.backend.document_response())
    }

    /// Waits for a download to finish. Each download is handed out once.
    pub async fn take_download(&self, name: Option<&Expected>) -> Result<Download> {
        self.until(|| async {
            let names = self.backend.downloads().await?;
            let Some(found) = names.iter().find(|found| name.is_none_or(|name| name.matches(found))) else {
                let expected = name.map_or("a file".into(), Expected::to_string);
                let actual = if names.is_empty() { "no download".into() } else { names.join(", ") };
                return Err(Stop::Wait(Error::mismatch("The file was not downloaded.", expected, actual)));
            };
            let bytes = self.backend.take_download(found).await?;
            Ok(Download { name: found.clone(), bytes, content_type: self.backend.download_type(found) })
        })
        .await
    }
}
