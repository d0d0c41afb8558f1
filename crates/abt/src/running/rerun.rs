//! `--failed`: every case that failed runs again, or is named.

use std::path::Path;
use std::sync::Arc;

use abt_engine::run::{EarlierRun, NotRepeated, select_failed};
use abt_journal::Case;
use abt_report::count;

use super::lock::refuse_if_in_use;
use super::{Prepared, Request};
use crate::terminal::{printable, warn};
use crate::{Error, Result};

const MOST_NAMED: usize = 20;

pub fn earlier_run(dir: &Path) -> Result<Arc<EarlierRun>> {
    refuse_if_in_use(dir)?;
    let earlier = abt_report::cases_by_cluster(dir).map_err(|error| Error::new(error.to_string()))?;
    if !earlier.iter().flat_map(|(_, cases)| cases).any(Case::is_due_again) {
        return Err(Error::new("no case is selected").with_hint("nothing failed in that run"));
    }
    Ok(earlier.into())
}

impl Prepared {
    pub(super) fn keep_failed(&mut self, request: &Request) -> Result {
        let Some(earlier) = &request.earlier else { return Ok(()) };
        let NotRepeated { lost, unselected } =
            select_failed(earlier, &mut self.parts, request.seed.unwrap_or(1));
        let listed = |cases: &[String]| {
            let named = cases.iter().take(MOST_NAMED).map(|case| printable(&self.mask.masked(case)));
            let more = (cases.len() > MOST_NAMED).then(|| format!("and {} more", cases.len() - MOST_NAMED));
            named.chain(more).map(|line| format!("\n  {line}")).collect::<String>()
        };
        if !lost.is_empty() {
            let cases = count(lost.len(), "case");
            let error =
                Error::new(format!("--failed cannot find {cases} that did not pass:{}", listed(&lost)));
            return Err(error.with_hint(
                "after a case is renamed, moved or deleted, or its row of data is edited, run without --failed",
            ));
        }
        if !unselected.is_empty() {
            let cases = count(unselected.len(), "case");
            warn(format_args!(
                "The paths or the selection leave out {cases} that did not pass:{}",
                listed(&unselected)
            ));
        }
        Ok(())
    }
}
