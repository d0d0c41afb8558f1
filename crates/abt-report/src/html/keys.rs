//! The name of a case in a link. It is the same in every report that has the case.

use std::collections::HashSet;

use abt_cluster::name::{key, stable_hash, unnumbered};
use abt_journal::{Case, CaseKind};

const LONGEST_PART: usize = 40;

#[derive(Default)]
pub struct Keys(HashSet<String>);

impl Keys {
    /// Such as `orders.paying-by-card.3fa29c`. The last part tells apart names that differ only in what is left out.
    pub fn of(&mut self, cluster: &str, case: &Case) -> String {
        let name = if case.kind == CaseKind::Table { unnumbered(&case.name) } else { key(&case.name) };
        let (cluster, mut hash) = (key(cluster), 0);
        loop {
            hash = stable_hash(&format!("{cluster}\n{name}\n{hash}"));
            let key = format!("{}.{}.{:06x}", readable(&cluster), readable(&name), hash >> 20 & 0xff_ffff);
            if self.0.insert(key.clone()) {
                return key;
            }
        }
    }
}

fn readable(name: &str) -> String {
    let words: Vec<&str> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("-").chars().take(LONGEST_PART).collect::<String>().trim_end_matches('-').into()
}
