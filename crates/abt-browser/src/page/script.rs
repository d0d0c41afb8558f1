//! Running script among the page's own.

use std::time::Duration;

use abt_scripts::agent::{Perform, Probe, Task, Wait};
use serde_json::Value;

use super::Page;
use super::query::Question;
use super::wait::Stop;
use crate::backend::Fault;
use crate::{Error, Result};

/// A document of the current tab: its top one, or a visible frame.
#[derive(Clone)]
pub struct Frame {
    page: Page,
    path: Vec<String>,
    pub url: String,
    pub title: String,
}

impl Page {
    /// The top document and every visible frame, in document order, once the page has settled.
    pub async fn frames(&self) -> Result<Vec<Frame>> {
        let documents = self.until(|| self.query(Question::after(Wait::Check))).await?.0;
        Ok(documents
            .into_iter()
            .map(|each| Frame {
                page: self.clone(),
                path: each.frame,
                url: each.view.url,
                title: each.view.title,
            })
            .collect())
    }

    /// [`Frame::evaluate`] in the top document, once it has loaded.
    pub async fn evaluate(&self, function: &str, argument: &Value) -> Result<Value> {
        let view = self.until(|| self.before_action()).await?.0.remove(0).view;
        Frame { page: self.clone(), path: vec![], url: view.url, title: view.title }
            .evaluate(function, argument)
            .await
    }

    /// Says that scripts are about to change the page only to measure it, or that they have put it back. No check
    /// that stands fails on such a change.
    pub async fn set_probing(&self, on: bool) -> Result<()> {
        Ok(self.call(&[], &Probe { on }).await?)
    }

    /// Runs a tester's script: one expression, or statements that may `return` and `await`.
    /// A script that opens a dialog or leaves the page gives null.
    pub async fn run_script(&self, script: &str) -> Result<Value> {
        self.run_script_with(script, &[]).await
    }

    /// As [`run_script`](Self::run_script), with texts that the script reads from `args`.
    pub async fn run_script_with(&self, script: &str, args: &[String]) -> Result<Value> {
        self.until(|| self.query(Question { acts: true, top_only: true, ..Question::after(Wait::Check) }))
            .await?;
        self.script_result(script, args).await
    }

    /// Runs such a script until it gives `true`.
    pub async fn check_script(&self, script: &str, args: &[String]) -> Result<()> {
        self.until(|| async {
            self.query_top(Wait::Check).await?;
            match self.script_result(script, args).await? {
                Value::Bool(true) => Ok(()),
                other => Err(Stop::Wait(Error::mismatch(
                    "The script does not give true.",
                    "true",
                    other.to_string(),
                ))),
            }
        })
        .await
    }

    async fn script_result(&self, script: &str, args: &[String]) -> Result<Value> {
        let as_expression = format!("async (args) => (\n{}\n)", script.trim().trim_end_matches(';'));
        // Naming a function only parses it, so nothing runs twice.
        let function =
            match self.backend.evaluate(&[], &format!("void ({as_expression})"), self.timeout).await {
                Ok(_) => as_expression,
                Err(_) => format!("async (args) => {{\n{script}\n}}"),
            };
        match self.call_function(&[], &function, &args.into()).await {
            Err(Fault::Gone | Fault::Dialog(_)) => Ok(Value::Null),
            result => Ok(result?),
        }
    }

    /// Sends the current tab a DevTools command. None in a browser that is not driven through DevTools.
    pub async fn devtools(&self, method: &str, params: Value) -> Result<Option<Value>> {
        Ok(self.backend.devtools(method, params).await?)
    }

    async fn call_function(&self, path: &[String], function: &str, argument: &Value) -> Result<Value, Fault> {
        let limit = self.timeout.clamp(Duration::from_secs(10), Duration::from_secs(3600));
        let call = format!("(async () => ({function}\n)({argument}))()");
        let overdue = || Error::action(format!("The script did not end within {} s.", limit.as_secs()));
        tokio::time::timeout(limit, self.backend.evaluate(path, &call, limit)).await.map_err(|_| overdue())?
    }
}

impl Frame {
    /// 0 for the top document.
    pub fn depth(&self) -> usize {
        self.path.len()
    }

    /// Has the element that holds the frame send an event of this name, by which a script around it can tell which it is.
    pub async fn signal(&self, event: &str) -> Result<()> {
        let Some((id, around)) = self.path.split_last() else { return Ok(()) };
        let request = Perform { id: id.clone(), task: Task::Signal { event: event.into() }, search: None };
        Ok(self.page.call(around, &request).await.map(drop)?)
    }

    /// Calls a JavaScript function, given as source such as `async (x) => x + 1`, and gives its result
    /// as JSON. It may take as long as the page's timeout, and at least 10 s.
    pub async fn evaluate(&self, function: &str, argument: &Value) -> Result<Value> {
        match self.page.call_function(&self.path, function, argument).await {
            Err(Fault::Dialog(text)) => Err(self.page.unanswered(text).await),
            result => Ok(result?),
        }
    }
}
