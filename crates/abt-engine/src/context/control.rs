//! A control as a handler sees it. It is looked for anew by each action, so it never goes stale.

use std::sync::Arc;
use std::time::Duration;

use abt_browser::{ErrorKind, Expected, Locator};
use abt_cluster::{Problem, Target, Value};

use super::{Context, Tab};
use crate::{Error, Result};

/// Each method waits until it can be done, or until its check holds, up to the timeout.
#[derive(Clone)]
pub struct Control {
    tab: Arc<Tab>,
    timeout: Duration,
    locator: Result<Locator>,
    /// How the report groups the cases in which it is not found.
    cause: String,
}

impl Control {
    pub(super) fn new(cx: &Context, name: &str, target: Result<Target, Problem>) -> Self {
        let cause = match target.as_ref().ok().and_then(|target| target.entry.as_ref()) {
            Some((name, place)) => format!("control `{name}` not found, mapped at {place}"),
            None => format!("control `{name}` not found"),
        };
        let locator = || -> Result<Locator> {
            let Target { recognition, window, rows, entry } = target?;
            let mut locator = Locator::parse_with(&recognition, &cx.job.run.registry.control_types)?;
            if let Some(window) = window {
                locator = locator.in_window(&window)?;
            }
            locator = rows.iter().fold(locator, |locator, row| locator.in_row(row));
            if cx.job.cluster().settings.takes_first_match {
                locator = locator.first();
            }
            Ok(if entry.is_some() { locator.named(name) } else { locator })
        };
        Self { tab: cx.tab.clone(), timeout: cx.timeout, locator: locator(), cause }
    }

    pub(crate) fn checked(self) -> Result<Self> {
        self.locator.clone().map(|_| self)
    }

    /// The browser layer's control, for all that this type does not offer.
    pub async fn on_page(&self) -> Result<abt_browser::Control> {
        Ok(self.tab.page().await?.with_timeout(self.timeout).control(self.locator.clone()?))
    }

    fn acted<T>(&self, result: abt_browser::Result<T>) -> Result<T> {
        result.map_err(|error| {
            let cause = (error.kind == ErrorKind::Missing).then(|| self.cause.clone());
            let mut error = Error::from(error);
            error.0.problem.cause = cause;
            error
        })
    }

    fn judged<T>(&self, result: abt_browser::Result<T>) -> Result<T> {
        self.acted(result).map_err(Error::in_check)
    }

    pub async fn click(&self) -> Result {
        self.acted(self.on_page().await?.click().await)
    }

    /// Replaces the field's text, with real keystrokes. A date fills a date input whatever its format.
    pub async fn enter(&self, value: impl Into<Value>) -> Result {
        let (value, control) = (value.into(), self.on_page().await?);
        self.acted(match value.known_date().or_else(|| value.date(self.tab.date_format()).ok()) {
            Some(date) => control.enter_date(value.as_str(), date).await,
            None => control.enter(value.as_str()).await,
        })
    }

    pub async fn select(&self, option: &str) -> Result {
        self.acted(self.on_page().await?.select(option).await)
    }

    pub async fn set(&self, on: bool) -> Result {
        self.acted(self.on_page().await?.set(on).await)
    }

    pub async fn text(&self) -> Result<String> {
        self.acted(self.on_page().await?.text().await)
    }

    pub async fn value(&self) -> Result<String> {
        self.acted(self.on_page().await?.value().await)
    }

    pub async fn check_text(&self, expected: &str) -> Result {
        self.check_text_is(&Expected::Exactly(expected.into())).await.map(drop)
    }

    /// Returns the text that matched.
    pub async fn check_text_is(&self, expected: &Expected) -> Result<String> {
        self.judged(self.on_page().await?.check_text(expected).await)
    }

    pub async fn check_value(&self, expected: &str) -> Result {
        self.check_value_is(&Expected::Exactly(expected.into())).await.map(drop)
    }

    /// Returns the value that matched.
    pub async fn check_value_is(&self, expected: &Expected) -> Result<String> {
        self.judged(self.on_page().await?.check_value(expected).await)
    }

    pub async fn check_exists(&self) -> Result {
        self.judged(self.on_page().await?.check_exists().await)
    }

    pub async fn check_absent(&self) -> Result {
        self.judged(self.on_page().await?.check_absent().await)
    }
}
