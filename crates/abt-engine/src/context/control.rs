//! A control as a handler sees it. It is looked for anew by each action, so it never goes stale.

use std::sync::Arc;
use std::time::Duration;

use abt_browser::{ErrorKind, Expected, Locator};
use abt_cluster::name::Secrecy;
use abt_cluster::{Problem, Scope, Target, Value};

use super::{Context, Tab};
use crate::{Error, Mask, Result};

/// Each method waits until it can be done, or until its check holds, up to the timeout.
#[derive(Clone)]
pub struct Control {
    tab: Arc<Tab>,
    timeout: Duration,
    locator: Result<Locator>,
    name: String,
    mapped: Option<Target>,
    mask: Mask,
    /// How the report groups the cases in which it is not found.
    cause: String,
    /// For visible text that is also a control's name in several windows, those controls.
    namesakes: Vec<Control>,
    /// What to write for them, or for a window of that name.
    advice: Option<String>,
}

/// Masks a value that may be a secret, unless the page has told what its field is. A time limit drops it too.
struct Doubt<'a>(Option<(&'a Mask, &'a Value)>);

impl Drop for Doubt<'_> {
    fn drop(&mut self) {
        self.0.inspect(|(mask, value)| mask.add_value(value));
    }
}

impl Control {
    pub(super) fn new(cx: &Context, name: &str, target: Result<Target, Problem>) -> Self {
        let cause = match target.as_ref().ok().and_then(|target| target.entry.as_ref()) {
            Some((name, place)) => format!("control `{name}` not found, mapped at {place}"),
            None => format!("control `{name}` not found"),
        };
        let mapped = target.as_ref().ok().filter(|target| target.entry.is_some()).cloned();
        let locator = || -> Result<Locator> {
            let Target { recognition, values, window, rows, headings, entry } = target?;
            let mut locator =
                Locator::parse_entry(&recognition, &cx.job.run.registry.control_types, &values)?;
            if let Some(window) = window {
                locator = locator.in_window(&window)?;
            }
            locator = rows.iter().fold(locator, |locator, row| locator.in_row(row));
            for heading in &headings {
                locator = locator.under(heading).unless_called(name);
            }
            if cx.job.cluster().settings.takes_first_match {
                locator = locator.first();
            }
            Ok(if entry.is_some() { locator.named(name) } else { locator })
        };
        Self {
            tab: cx.tab.clone(),
            timeout: cx.timeout,
            locator: locator(),
            name: name.into(),
            mapped,
            mask: cx.job.run.options.mask.clone(),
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

    pub(super) fn secrecy(&self) -> Secrecy {
        Secrecy::of(&self.name, self.mapped.as_ref())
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
        let (value, secrecy) = (value.into(), self.secrecy());
        if secrecy == Secrecy::Likely {
            self.mask.add_value(&value);
        }
        let mut doubt = Doubt((secrecy == Secrecy::Possible).then_some((&self.mask, &value)));
        let control = self.on_page().await?;
        let entered = match value.date(self.tab.date_format()) {
            Ok(date) => control.enter_date(value.as_str(), date).await,
            Err(_) => control.enter(value.as_str()).await,
        };
        if entered.is_ok() {
            doubt.0 = None;
        }
        self.acted(entered)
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
        let shown = expected.to_string();
        // A date cell has no spelling of its own to insist on.
        let spellings = match expected.known_date() {
            Some(date) => {
                let inner = ["%Y-%m-%d", "%Y-%m-%dT%H:%M"].map(|format| date.format(format).to_string());
                let mut spellings: Vec<_> = [shown].into_iter().chain(inner).collect();
                spellings.dedup();
                Expected::OneOf(spellings)
            }
            None => Expected::Exactly(shown),
        };
        self.check_dated(expected, &spellings).await
    }

    /// The opposite of [`check_holds`](Self::check_holds).
    pub async fn check_does_not_hold(&self, value: &Value) -> Result {
        self.check_dated(value, &Expected::Not(Box::new(Expected::Exactly(value.to_string())))).await
    }

    async fn check_dated(&self, value: &Value, expected: &Expected) -> Result {
        let control = self.on_page().await?;
        let checked = match value.date(self.tab.date_format()) {
            Ok(date) => control.check_date(expected, date).await,
            Err(_) => control.check_value(expected).await,
        };
        self.judged(checked).map(drop)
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
