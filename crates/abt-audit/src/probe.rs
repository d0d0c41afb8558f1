//! The audit's script in a page, and the few things that an audit asks of the browser.

use std::sync::LazyLock;
use std::time::Duration;

use abt_browser::{Error, Frame, Keys, Page, Result};
use base64::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::frames::Holder;
use crate::picture::{self, Mark};
use crate::secrets::Secrets;
use crate::{Audit, Finding};

pub const TOOLKIT: &str = "window[Symbol.for('abt.audit')]";
/// How long one question may take. axe-core needs many seconds for a large page.
pub const LIMIT: Duration = Duration::from_secs(90);

/// An audit that was cut short has left its changes behind.
static INSTALL: LazyLock<String> = LazyLock::new(|| {
    format!(
        "{TOOLKIT}?.restore(); {TOOLKIT} = {}; {TOOLKIT}.rememberScrolling();",
        abt_scripts::audit::SCRIPT
    )
});

/// A document that has the script, with all the frames that the script can see into from there.
pub struct Document {
    frame: Frame,
    /// None for the page itself.
    pub holder: Option<Holder>,
}

impl Document {
    pub async fn enter(frame: Frame, holder: Option<Holder>) -> Result<Self> {
        let document = Self { frame, holder };
        document.evaluate::<Value>(&format!("(() => {{ {} }})()", *INSTALL)).await?;
        Ok(document)
    }

    pub async fn leave(&self) -> Result<()> {
        self.evaluate::<Value>(&format!("({TOOLKIT}?.restore(), delete {TOOLKIT})")).await.map(drop)
    }

    pub async fn evaluate<T: DeserializeOwned>(&self, expression: &str) -> Result<T> {
        // As text, so that a name that ends in half an emoji cannot break the browser's message.
        let mend = "(_, value) => (typeof value === 'string' ? value.toWellFormed() : value)";
        let wrapped = format!("async () => JSON.stringify((await {expression}) ?? null, {mend})");
        let answer = self.frame.evaluate(&wrapped, &Value::Null).await?;
        serde_json::from_str(answer.as_str().unwrap_or("null")).map_err(|error| {
            Error::action(format!("The page gave the audit an answer that makes no sense: {error}"))
        })
    }

    /// Calls a function of `js/`. `arguments` is a tuple or an array.
    pub async fn call<T: DeserializeOwned>(&self, function: &str, arguments: impl Serialize) -> Result<T> {
        let call = format!("{TOOLKIT}.{function}(...({} ?? []))", json!(arguments));
        let outcome = self.evaluate(&call).await;
        if outcome.is_err() && matches!(self.evaluate(&format!("!{TOOLKIT}")).await, Ok(true)) {
            return Err(Error::action("The page was left or loaded again in the middle of the audit.")
                .with_hint(
                    "A page that does so by itself, or when a control gets the focus, cannot be audited.",
                ));
        }
        outcome
    }

    pub async fn run(&self, function: &str, arguments: impl Serialize) -> Result<()> {
        self.call::<Value>(function, arguments).await.map(drop)
    }
}

pub struct Probe {
    pub page: Page,
    pub address: String,
    /// The page, and then the frames that have been entered, each after the one around it.
    pub documents: Vec<Document>,
    /// One for each frame that could not be entered.
    pub left_out: Vec<Finding>,
}

impl Probe {
    pub async fn attach(page: &Page) -> Result<Self> {
        page.settle().await?;
        let top = page.with_timeout(LIMIT).frames().await?.into_iter().next();
        let top = top.filter(|top| top.url != "about:blank").ok_or_else(|| {
            Error::action("There is no page to audit.").with_hint("Put `navigate` before this row.")
        })?;
        let address = top.url.clone();
        let documents = vec![Document::enter(top, None).await?];
        Ok(Self { page: page.clone(), address, documents, left_out: Vec::new() })
    }

    /// Puts the page back as it was, whatever came of the audit.
    pub async fn detach<T>(mut self, outcome: Result<T>) -> Result<T> {
        // The page comes first, so that a frame that had the focus takes it last.
        let restored = self.top().leave().await;
        self.leave_frames().await;
        outcome.and_then(|outcome| restored.map(|()| outcome))
    }

    /// Detaches, and makes the audit fit for a report.
    pub async fn conclude(mut self, outcome: Result<Audit>) -> Result<Audit> {
        let (page, left_out) = (self.page.clone(), std::mem::take(&mut self.left_out));
        let mut audit = self.detach(outcome).await?;
        audit.add(left_out);
        Secrets::of(&page.cookies().await?).hide_in(&mut audit);
        Ok(audit)
    }

    pub fn top(&self) -> &Document {
        &self.documents[0]
    }

    /// Calls a function in the page itself.
    pub async fn call<T: DeserializeOwned>(&self, function: &str, arguments: impl Serialize) -> Result<T> {
        self.top().call(function, arguments).await
    }

    /// Calls a function in each document.
    pub async fn call_each<T: DeserializeOwned>(&self, function: &str) -> Result<Vec<T>> {
        let mut answers = Vec::new();
        for document in &self.documents {
            answers.push(document.call(function, ()).await?);
        }
        Ok(answers)
    }

    pub async fn run_each(&self, function: &str) -> Result<()> {
        self.call_each::<Value>(function).await.map(drop)
    }

    /// The lists that a function gives in each document, as one.
    pub async fn gather<T: DeserializeOwned>(&self, function: &str) -> Result<Vec<T>> {
        Ok(self.call_each::<Vec<T>>(function).await?.into_iter().flatten().collect())
    }

    pub async fn press(&self, keys: &str) -> Result<()> {
        self.page.press(&Keys::parse(keys)?).await
    }

    /// A PNG of the window, once it shows what this document has drawn.
    pub async fn screenshot_of(&self, document: &Document) -> Result<Vec<u8>> {
        if document.holder.is_some() {
            document.run("untilPainted", ()).await?;
            // This has the frame's picture handed over to the page.
            self.screenshot().await?;
        }
        self.screenshot().await
    }

    /// It is read and not kept, so it need not be small.
    async fn screenshot(&self) -> Result<Vec<u8>> {
        match self.page.devtools("Page.captureScreenshot", json!({ "optimizeForSpeed": true })).await? {
            Some(shot) => {
                Ok(BASE64_STANDARD.decode(shot["data"].as_str().unwrap_or_default()).unwrap_or_default())
            }
            None => self.page.screenshot().await,
        }
    }

    /// Lets the script see which elements listen to the mouse, where the browser can tell.
    pub async fn note_listeners(&self) -> Result<()> {
        let expression = format!("{TOOLKIT}.noteListeners(getEventListeners)");
        let command = json!({ "expression": expression, "includeCommandLineAPI": true });
        self.page.devtools("Runtime.evaluate", command).await.map(drop)
    }

    /// Attaches a picture of the page with these marks, if any of them can be seen.
    pub async fn illustrate(
        &self,
        audit: &mut Audit,
        name: &str,
        marks: &[Mark],
        colour: &str,
    ) -> Result<()> {
        if let Some(svg) = picture::annotated(self, marks, colour).await? {
            audit.attach(name, "svg", svg);
        }
        Ok(())
    }

    /// Adds findings to an audit, with their picture.
    pub async fn report(&self, audit: &mut Audit, findings: Vec<Finding>) -> Result<()> {
        let marks = audit.add(findings);
        self.illustrate(audit, "The findings, by their numbers", &marks, picture::RED).await
    }
}
