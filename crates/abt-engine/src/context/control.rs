//! A control as a handler sees it. It is looked for anew by each action, so it never goes stale.

use std::sync::Arc;
use std::time::Duration;

use abt_browser::{ErrorKind, Expected, Locator, fold};
use abt_cluster::{Problem, Scope, Target, Value};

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
    /// For visible text that is also a control's name in several windows, those controls.
    namesakes: Vec<Control>,
    /// What to write for them, or for a window of that name.
    advice: Option<String>,
}

impl Control {
    pub(super) fn new(cx: &Context, name: &str, target: Result<Target, Problem>) -> Self {
        let cause = match target.as_ref().ok().and_then(|target| target.entry.as_ref()) {
            Some((name, place)) => format!("control `{name}` not found, mapped at {place}"),
            None => format!("control `{name}` not found"),
        };
        let locator = || -> Result<Locator> {
            let Target { recognition, values, window, rows, entry } = target?;
            let mut locator =
                Locator::parse_entry(&recognition, &cx.job.run.registry.control_types, &values)?;
            if let Some(window) = window {
                locator = locator.in_window(&window)?;
            }
            locator = rows.iter().fold(locator, |locator, row| locator.in_row(row));
            if cx.job.cluster().settings.takes_first_match {
                locator = locator.first();
            }
            Ok(if entry.is_some() { locator.named(name) } else { locator })
        };
        Self {
            tab: cx.tab.clone(),
            timeout: cx.timeout,
            locator: locator(),
            cause,
            namesakes: Vec::new(),
            advice: None,
        }
    }

    pub(super) fn with_namesakes(mut self, cx: &Context, scope: &Scope, name: &str) -> Self {
        if self.advice.is_none() {
            let namesakes = scope.namesakes(name);
            let mapped =
                |name: &String| Self::new(cx, name, Ok(scope.mapped_control(name).ok()??)).checked().ok();
            self.namesakes = namesakes.controls.iter().filter_map(mapped).collect();
            self.advice = namesakes.advice();
        }
        self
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
            if let Some(advice) = self.advice.as_ref().filter(|_| cause.is_some()) {
                let near = error.0.problem.hint.take().unwrap_or_default();
                error = error.with_hint(format!("It was read as visible text: {advice}. {near}").trim_end());
            }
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
        self.acted(match value.date(self.tab.date_format()) {
            Ok(date) => control.enter_date(value.as_str(), date).await,
            Err(_) => control.enter(value.as_str()).await,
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

    /// Checks that the field holds what [`enter`](Self::enter) would put in it: a date input holds
    /// yyyy-mm-dd, however the page and the cell show it.
    pub async fn check_holds(&self, expected: &Value) -> Result {
        let dates = self.dates_for_inputs(expected);
        if dates.is_empty() {
            return self.check_value(expected.as_str()).await;
        }
        let mut spellings = vec![expected.to_string()];
        spellings.extend(dates.iter().map(|(_, date)| date.clone()));
        spellings.dedup();
        let held = self.check_value_is(&Expected::OneOf(spellings)).await?;
        // A date cell has no spelling of its own to insist on.
        if expected.known_date().is_some()
            || held == fold(expected.as_str())
            || self.is_input_for(&dates, &held).await?
        {
            return Ok(());
        }
        self.check_value(expected.as_str()).await
    }

    /// The opposite of [`check_holds`](Self::check_holds).
    pub async fn check_does_not_hold(&self, value: &Value) -> Result {
        let not = |text: &str| Expected::Not(Box::new(Expected::Exactly(text.into())));
        let held = self.check_value_is(&not(value.as_str())).await?;
        if self.is_input_for(&self.dates_for_inputs(value), &held).await? {
            self.check_value_is(&not(&held)).await?;
        }
        Ok(())
    }

    /// The types of input that take this value as a date, and what each then holds.
    fn dates_for_inputs(&self, value: &Value) -> Vec<(&'static str, String)> {
        let Ok(date) = value.date(self.tab.date_format()) else { return Vec::new() };
        let moment = date.format("%Y-%m-%dT%H:%M:%S").to_string();
        let moment = moment.strip_suffix(":00").unwrap_or(&moment);
        vec![("date", date.format("%Y-%m-%d").to_string()), ("datetime-local", moment.into())]
    }

    async fn is_input_for(&self, dates: &[(&str, String)], held: &str) -> Result<bool> {
        let Some((kind, _)) = dates.iter().find(|(_, date)| date == held) else { return Ok(false) };
        let actual = self.on_page().await?.attribute("type").await.ok().flatten();
        Ok(actual.is_some_and(|actual| actual.eq_ignore_ascii_case(kind)))
    }

    /// Returns the value that matched.
    pub async fn check_value_is(&self, expected: &Expected) -> Result<String> {
        self.judged(self.on_page().await?.check_value(expected).await)
    }

    pub async fn check_exists(&self) -> Result {
        self.judged(self.on_page().await?.check_exists().await)
    }

    pub async fn check_absent(&self) -> Result {
        for control in [self].into_iter().chain(&self.namesakes) {
            control.judged(control.on_page().await?.check_absent().await)?;
        }
        Ok(())
    }
}
