//! The looks of a run: for `abt approve`, and as the reports tell of them.

use std::collections::HashMap;
use std::path::Path;

use abt_journal::{Ending, FILE_NAME, Look, ReadError, Status, UnusedLooks, approve_command};

use crate::Error;
use crate::run::Run;

/// A case, with the looks of its last attempt. Those of earlier attempts are the pictures that a retry did not confirm.
pub struct CaseLooks {
    pub cluster: String,
    pub name: String,
    pub status: Status,
    pub looks: Vec<Look>,
}

/// All cases of the run in this folder.
pub fn looks_by_case(dir: &Path) -> Result<Vec<CaseLooks>, Error> {
    let run = Run::read(dir)?;
    let unreadable = |source| ReadError::Io { path: dir.join(FILE_NAME), source };
    let (mut whole, mut cases) = (run.whole_cases().map_err(unreadable)?, Vec::new());
    for (group, entry) in run.entries() {
        let case = whole.read(entry.number).map_err(unreadable)?;
        let looks = case.steps.into_iter().filter_map(|step| Some(*step.look?)).collect();
        cases.push(CaseLooks { cluster: group.title.clone(), name: case.name, status: case.status, looks });
    }
    Ok(cases)
}

/// By the number of each case that did not pass, the command that approves its looks.
pub fn approve_commands(run: &Run) -> HashMap<usize, String> {
    let cases = || {
        run.entries().filter(|(_, entry)| entry.case.status.is_bad() || entry.case.status == Status::KnownBug)
    };
    let mut uses = HashMap::<String, usize>::new();
    cases().for_each(|(_, entry)| *uses.entry(abt_cluster::name::key(&entry.case.name)).or_default() += 1);
    let dir = run.dir().display().to_string();
    let commands = cases().map(|(group, entry)| {
        let cluster = (uses[&abt_cluster::name::key(&entry.case.name)] > 1).then_some(group.title.as_str());
        (entry.number, approve_command(&dir, cluster, &entry.case.name))
    });
    commands.collect()
}

/// The approved pictures of which it is known that no row uses them.
pub fn unused(run: &Run) -> Vec<&String> {
    let is_whole = run.start.shard.is_none() && run.summary.ending == Some(Ending::Completed);
    run.unused_looks.unnamed.iter().chain(run.unused_looks.unasked.iter().filter(|_| is_whole)).collect()
}

/// What none of these parts of a run has a use for.
pub fn unused_by_all<'a>(mut runs: impl Iterator<Item = &'a Run>) -> Option<UnusedLooks> {
    let mut common = runs.next()?.unused_looks.clone();
    runs.for_each(|run| common.keep_common(&run.unused_looks));
    Some(common).filter(|common| *common != UnusedLooks::default())
}
