//! The audit's script in a page, and the few things that an audit asks of the browser.

use std::time::Duration;

use abt_browser::{Error, Frame, Keys, Page, Result};
use abt_scripts::Request;
use abt_scripts::audit::{
    self, Expression, FrameOwner, RecordListeners, Restore, SaveScrollPositions, WaitForPaint,
};
use base64::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::secrets::Secrets;
use crate::{Audit, Finding};

/// Where a document keeps the script.
const SCRIPT: &str = "window[Symbol.for('abt.audit')]";
/// How long one call may take. axe-core needs many seconds for a large page.
pub const LIMIT: Duration = Duration::from_secs(90);

fn call_expression<R: Request>(request: &R) -> String {
    format!("{SCRIPT}.{}({})", R::FUNCTION, audit::argument(request))
}

/// A document that has the script, with the same-origin frames that the script reaches from there.
pub struct Document {
    frame: Frame,
    /// None for the page itself.
    pub owner: Option<FrameOwner>,
    /// Known only for a frame.
    pub has_tab_stops: bool,
}

impl Document {
    pub async fn enter(frame: Frame) -> Result<Self> {
        let document = Self { frame, owner: None, has_tab_stops: false };
        // An audit that was cut short has left its script and its changes behind.
        let (restore, save) = (call_expression(&Restore), call_expression(&SaveScrollPositions));
        let install = format!("({SCRIPT} && {restore}, {SCRIPT} = {}, {save})", audit::SCRIPT);
        document.evaluate::<()>(&install).await?;
        Ok(document)
    }

    pub async fn leave(&self) -> Result<()> {
        let restore = call_expression(&Restore);
        self.evaluate::<bool>(&format!("({SCRIPT} && {restore}, delete {SCRIPT})")).await.map(drop)
    }

    async fn evaluate<T: DeserializeOwned>(&self, expression: &str) -> Result<T> {
        // As text, so that a name that ends in half an emoji cannot break the browser's message.
        let mend = "(_, value) => (typeof value === 'string' ? value.toWellFormed() : value)";
        let wrapped = format!("async () => JSON.stringify((await {expression}) ?? null, {mend})");
        let answer = self.frame.evaluate(&wrapped, &Value::Null).await?;
        serde_json::from_str(answer.as_str().unwrap_or("null")).map_err(|error| {
            Error::action(format!("The page gave the audit an answer that makes no sense: {error}"))
        })
    }

    pub async fn call<R: Request>(&self, request: R) -> Result<R::Reply> {
        let outcome = self.evaluate(&call_expression(&request)).await;
        if outcome.is_err() && matches!(self.evaluate(&format!("!{SCRIPT}")).await, Ok(true)) {
            return Err(Error::action("The page was left or loaded again in the middle of the audit.")
                .with_hint(
                    "A page that does so by itself, or when a control gets the focus, cannot be audited.",
                ));
        }
        outcome
    }

    pub async fn findings(&self, request: impl Request<Reply = Vec<audit::Finding>>) -> Result<Vec<Finding>> {
        Ok(self.call(request).await?.into_iter().map(Finding::from).collect())
    }
}

pub struct Inspector {
    pub page: Page,
    pub address: String,
    /// The page, and then the frames that have been entered, each after its parent.
    pub documents: Vec<Document>,
    /// One for each frame that could not be entered.
    pub unchecked_frames: Vec<Finding>,
}

impl Inspector {
    pub async fn attach(page: &Page) -> Result<Self> {
        page.settle().await?;
        let top = page.with_timeout(LIMIT).frames().await?.into_iter().next();
        let top = top.filter(|top| top.url != "about:blank").ok_or_else(|| {
            Error::action("There is no page to audit.").with_hint("Put `navigate` before this row.")
        })?;
        let address = top.url.clone();
        page.set_probing(true).await?;
        let documents = vec![Document::enter(top).await?];
        Ok(Self { page: page.clone(), address, documents, unchecked_frames: Vec::new() })
    }

    /// Puts the page back as it was, whatever came of the audit.
    pub async fn detach<T>(mut self, outcome: Result<T>) -> Result<T> {
        // The page comes first, so that a frame that had the focus takes it last.
        let restored = self.top().leave().await;
        self.leave_frames().await;
        let restored = restored.and(self.page.set_probing(false).await);
        outcome.and_then(|outcome| restored.map(|()| outcome))
    }

    /// Detaches, adds the frames that were not checked, and masks secrets.
    pub async fn conclude(mut self, outcome: Result<Audit>) -> Result<Audit> {
        let (page, unchecked_frames) = (self.page.clone(), std::mem::take(&mut self.unchecked_frames));
        let mut audit = self.detach(outcome).await?;
        audit.add(unchecked_frames);
        Secrets::of(&page.cookies().await?).hide_in(&mut audit);
        Ok(audit)
    }

    pub fn top(&self) -> &Document {
        &self.documents[0]
    }

    /// The reply of each document.
    pub async fn call_each<R: Request + Clone>(&self, request: R) -> Result<Vec<R::Reply>> {
        let mut replies = Vec::new();
        for document in &self.documents {
            replies.push(document.call(request.clone()).await?);
        }
        Ok(replies)
    }

    /// The findings of all documents.
    pub async fn findings(
        &self,
        request: impl Request<Reply = Vec<audit::Finding>> + Clone,
    ) -> Result<Vec<Finding>> {
        Ok(self.call_each(request).await?.into_iter().flatten().map(Finding::from).collect())
    }

    pub async fn press(&self, keys: &str) -> Result<()> {
        self.page.press(&Keys::parse(keys)?).await
    }

    /// A PNG of the window, once it shows what this document has drawn.
    pub async fn screenshot_of(&self, document: &Document) -> Result<Vec<u8>> {
        if document.owner.is_some() {
            document.call(WaitForPaint).await?;
            // The first screenshot makes the compositor take up the frame's new content.
            self.screenshot().await?;
        }
        self.screenshot().await
    }

    /// Compressed for speed and not for size, since no report keeps it.
    async fn screenshot(&self) -> Result<Vec<u8>> {
        match self.page.devtools("Page.captureScreenshot", json!({ "optimizeForSpeed": true })).await? {
            Some(shot) => {
                Ok(BASE64_STANDARD.decode(shot["data"].as_str().unwrap_or_default()).unwrap_or_default())
            }
            None => self.page.uncovered_screenshot().await,
        }
    }

    /// Lets the script see which elements listen to the mouse, where the browser can tell.
    pub async fn record_listeners(&self) -> Result<()> {
        let get_event_listeners = Expression { source: "getEventListeners".into() };
        let expression = call_expression(&RecordListeners { get_event_listeners });
        let command = json!({ "expression": expression, "includeCommandLineAPI": true });
        self.page.devtools("Runtime.evaluate", command).await.map(drop)
    }
}
