//! Looks whether the checks at the end of a defined action hold, before the draft keeps the rows folded into it.
//!
//! It only reads the page as it is: a check of a run would wait and scroll under the person's hands. Where it is wrong
//! that a check fails, the rows just stay as they were recorded.

use abt_browser::{Page, plain};
use abt_cluster::Scope;
use abt_draft::{Assumption, Cell, Step};
use abt_engine::resolve_address;
use abt_scripts::agent::Purpose;

use crate::documents::Documents;
use crate::event::Options;

pub struct Sight<'a> {
    pub page: &'a Page,
    pub documents: &'a Documents,
    pub options: &'a Options,
}

impl Sight<'_> {
    /// `None` if no check is seen to fail, and one cannot be told.
    pub async fn holds(&self, assumption: &Assumption) -> Option<bool> {
        let mut verdicts = vec![];
        for (check, scope) in &assumption.checks {
            verdicts.push(self.check(check, scope).await);
        }
        if verdicts.contains(&Some(false)) {
            Some(false)
        } else {
            verdicts.iter().all(Option::is_some).then_some(true)
        }
    }

    async fn check(&self, check: &Step, scope: &Scope) -> Option<bool> {
        let texts = check
            .cells
            .iter()
            .map(|cell| if let Cell::Text(text) = cell { Some(text.as_str()) } else { None });
        Some(match (check.action.as_str(), &texts.collect::<Option<Vec<_>>>()?[..]) {
            ("check title", [title]) => self.title().await? == plain(title),
            ("check title contains", [text]) => self.title().await?.contains(&plain(text)),
            ("check url", [address]) => {
                self.address().await? == resolve_address(self.options.base_url.as_deref(), address).ok()?
            }
            ("check url contains", [text]) => self.address().await?.contains(text),
            ("check page contains", [text]) => self.shows(text).await?,
            ("check page lacks", [text]) => !self.shows(text).await?,
            ("check exists", [control]) => self.has(control, scope).await?,
            ("check absent", [control]) => !self.has(control, scope).await?,
            ("check text" | "check text contains", [control, text]) => {
                self.has(control, scope).await? && self.shows(text).await?
            }
            _ => return None,
        })
    }

    async fn title(&self) -> Option<String> {
        let tab = self.documents.0.current_tab()?;
        self.documents.0.titles().await.into_iter().find(|(id, _)| *id == tab).map(|(_, title)| plain(&title))
    }

    async fn address(&self) -> Option<String> {
        let visit = self.documents.0.visit(&self.documents.0.current_tab()?).await?;
        visit.addresses.get(visit.index).cloned()
    }

    /// In any letter case, since a style sheet can change that.
    async fn shows(&self, text: &str) -> Option<bool> {
        let (observer, mut shown) = (&self.documents.0, vec![]);
        for frame in observer.frames() {
            let answer = observer.ask(&frame, "document.body?.innerText").await;
            shown.extend(
                answer.as_ref().and_then(|text| text.as_str()).map(|text| plain(text).to_lowercase()),
            );
        }
        (!shown.is_empty()).then(|| shown.iter().any(|all| all.contains(&plain(text).to_lowercase())))
    }

    async fn has(&self, control: &str, scope: &Scope) -> Option<bool> {
        let locator = self.options.map.locator_in(scope, control)?;
        for purpose in [Purpose::Any, Purpose::Text] {
            if !self.page.locate(&locator, purpose).await?.is_empty() {
                return Some(true);
            }
        }
        Some(false)
    }
}
