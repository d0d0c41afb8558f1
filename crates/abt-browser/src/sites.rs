//! Tells the page scripts which site a host belongs to, since they wait less for other sites than for their own.
//!
//! The public suffix list is too large to put into every frame. So the scripts take a suffix to be one label, as the
//! list does by default, and are told of each site with a longer one, such as `example.co.uk`, before its document comes.

use std::collections::BTreeSet;

use serde_json::json;
use url::Url;

#[derive(Default)]
pub struct Sites(BTreeSet<String>);

impl Sites {
    /// The script for new documents, if they have yet to be told of this address's site.
    pub fn learn(&mut self, address: &str) -> Option<String> {
        let url = Url::parse(address).ok()?;
        let site = psl::domain_str(url.domain()?).filter(|site| site.split('.').count() > 2)?;
        self.0.insert(site.into()).then(|| script(site))
    }

    pub fn scripts(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|site| script(site))
    }
}

fn script(site: &str) -> String {
    format!("void (window[Symbol.for('abt.sites')] ??= []).push({})", json!(site))
}
