//! Chooses among the names that a document has proven, by what only the host knows.

use std::collections::HashMap;

use abt_browser::{Locator, Page};
use abt_scripts::agent::Purpose;
use abt_scripts::record::{Candidate, DescribeFrame, Naming, SLOTS, Shape};
use serde_json::json;

use crate::documents::Documents;
use crate::map::Map;

const MOST_REMEMBERED: usize = 1000;
const ROLES: &str =
    "button checkbox radio switch tab menuitem option treeitem textbox searchbox combobox listbox slider";
const KEYS: &str = "link id name data-testid data-test data-cy href css";

/// The forms of the names that the agent proposes, the most specific first.
pub fn shapes(map: &Map) -> Vec<Shape> {
    let [name, second, third] = SLOTS;
    let by_place = [format!("css={name};Index={second}")];
    let by_role = ROLES.split(' ').map(|role| format!("role={role};label={name}"));
    let by_key = KEYS.split(' ').map(|key| format!("{key}={name}"));
    let seen = [
        format!("{name} in row {second} under {third}"),
        format!("{name} in row {second}"),
        format!("{name} under {second}"),
        name.into(),
    ];
    by_place.into_iter().chain(by_role).chain(by_key).chain(seen).filter_map(|name| map.shape(name)).collect()
}

pub struct Names {
    page: Page,
    documents: Documents,
    chosen: HashMap<String, Option<String>>,
}

impl Names {
    pub fn new(page: Page, documents: Documents) -> Self {
        Self { page, documents, chosen: HashMap::new() }
    }

    /// The same for each row that has this naming, however the page has changed since.
    pub async fn choose(&mut self, naming: &Naming, map: &Map) -> Option<String> {
        if let Some(name) = self.chosen.get(&naming.key) {
            return name.clone();
        }
        if self.chosen.len() == MOST_REMEMBERED {
            self.chosen.clear();
        }
        let name = self.best(naming, map).await;
        self.chosen.insert(naming.key.clone(), name.clone());
        name
    }

    async fn best(&self, naming: &Naming, map: &Map) -> Option<String> {
        let usable =
            naming.candidates.iter().filter(|candidate| candidate.is_mapped || !map.claims(&candidate.name));
        let (seen, recognitions): (Vec<_>, Vec<_>) =
            usable.partition(|candidate| !is_recognition(&candidate.name));
        for group in [seen, recognitions] {
            for candidate in &group {
                if self.holds(candidate, naming, map).await {
                    return Some(candidate.name.clone());
                }
            }
            for candidate in group.iter().filter(|_| naming.has_frames).take(2) {
                if let Some(name) = self.in_its_frame(candidate, naming.purpose, map).await {
                    return Some(name);
                }
            }
        }
        None
    }

    /// The document's proof counts if it has searched as a run would, and no other document has a match as good.
    async fn holds(&self, candidate: &Candidate, naming: &Naming, map: &Map) -> bool {
        let Ok(locator) = map.locator(&candidate.name) else { return false };
        let is_proven = json!(locator.search(naming.purpose)) == json!(candidate.search);
        if is_proven && !naming.has_frames {
            return true;
        }
        let found = self.page.locate(&locator, naming.purpose).await.unwrap_or_default();
        // The action may have changed its own document by now.
        let is_own = |id: &str| document_of(id) == document_of(&candidate.found);
        match &found[..] {
            [only] if only.id == candidate.found => true,
            _ => is_proven && found.iter().all(|other| is_own(&other.id)),
        }
    }

    /// For a name that a like frame has too: the heading over its own frame, or the path through that.
    async fn in_its_frame(&self, candidate: &Candidate, purpose: Purpose, map: &Map) -> Option<String> {
        let roots = self.page.locate(&Locator::parse("css=:root").ok()?, Purpose::Any).await?;
        let own = roots.iter().find(|root| document_of(&root.id) == document_of(&candidate.found))?;
        let described = self.documents.ask_all(&DescribeFrame { id: own.frames.last()?.clone() }).await;
        let name = &candidate.name;
        let names: Vec<String> = match is_recognition(name) {
            true => described
                .iter()
                .flat_map(|frame| &frame.recognitions)
                .map(|frame| format!(r"{frame};\;{name}"))
                .collect(),
            false => described
                .iter()
                .flat_map(|frame| &frame.headings)
                .map(|heading| format!("{name} under {heading}"))
                .collect(),
        };
        for name in names {
            let Ok(locator) = map.locator(&name) else { continue };
            if matches!(self.page.locate(&locator, purpose).await.as_deref(), Some([only]) if only.id == candidate.found)
            {
                return Some(name);
            }
        }
        None
    }
}

fn document_of(element: &str) -> &str {
    element.split('.').next().unwrap_or_default()
}

fn is_recognition(name: &str) -> bool {
    name.split_once('=').is_some_and(|(key, _)| key == "role" || KEYS.split(' ').any(|known| known == key))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_name_is_one_that_a_run_can_read() {
        let count = |words: &str| words.split(' ').count();
        assert_eq!(shapes(&Map::default()).len(), 1 + count(ROLES) + count(KEYS) + 4);
    }
}
