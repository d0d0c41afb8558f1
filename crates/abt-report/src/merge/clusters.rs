//! The clusters of a merged run. Each of its shards is given with its number.

use std::collections::{HashMap, HashSet};

use abt_journal::{CaseKind, Cluster, Parameter, RunStart};

use crate::run::Run;
use crate::text;

/// Each cluster once, and its new id by the number of a shard and its id there.
pub fn of(shards: &[(usize, &Run)]) -> (Vec<Cluster>, HashMap<(usize, usize), usize>) {
    let (mut all, twins) = (Vec::new(), twins(shards));
    for (number, run) in shards {
        let mut seen = HashMap::new();
        for cluster in run.groups.iter().map(|group| &group.cluster) {
            let name = name_of(cluster);
            let key = (twins.contains(&name).then_some(&cluster.place.file), name);
            // A suite may run one cluster twice. Whole runs may each have run the same cases.
            let repeat = *seen.entry(key.clone()).and_modify(|times| *times += 1).or_insert(0_usize);
            let whole_run = run.start.shard.is_none().then_some(*number);
            all.push((*number, *run, cluster, (key, repeat, whole_run)));
        }
    }
    all.sort_by_key(|(number, _, cluster, (_, _, whole_run))| (*whole_run, cluster.id, *number));
    let (mut clusters, mut known, mut ids) = (Vec::new(), HashMap::new(), HashMap::new());
    for (number, run, cluster, key) in all {
        let id = *known.entry(key).or_insert_with(|| {
            let parameters = [peculiarities(run, shards), cluster.parameters.clone()].concat();
            clusters.push(Cluster { id: clusters.len(), parameters, ..cluster.clone() });
            clusters.len() - 1
        });
        ids.insert((number, cluster.id), id);
    }
    (clusters, ids)
}

/// File name, sheet, name and parameters. The folder is left out: each job may check the project out elsewhere.
type Name<'a> = (&'a str, &'a str, &'a str, String);

fn name_of(cluster: &Cluster) -> Name<'_> {
    let Cluster { place, name, parameters, .. } = cluster;
    (text::file_name(&place.file), &place.sheet, name, text::parameters(parameters))
}

/// The names that only a folder tells apart: one shard has them in two folders, or two folders have the same case.
fn twins<'a>(shards: &[(usize, &'a Run)]) -> HashSet<Name<'a>> {
    let (mut twins, mut by_shard, mut by_case) = (HashSet::new(), HashMap::new(), HashMap::new());
    for (number, group) in
        shards.iter().flat_map(|(number, run)| run.groups.iter().map(move |group| (number, group)))
    {
        let (name, file) = (name_of(&group.cluster), &group.cluster.place.file);
        let mut is_twin = *by_shard.entry((name.clone(), number)).or_insert(file) != file;
        let files: &mut HashMap<_, _> = by_case.entry(name.clone()).or_default();
        for case in group.cases.iter().map(|entry| &entry.case) {
            let is_frame = matches!(case.kind, CaseKind::Initial | CaseKind::Final);
            is_twin |= !is_frame && *files.entry(case.order).or_insert(file) != file;
        }
        twins.extend(is_twin.then_some(name));
    }
    twins
}

/// The browser, application and parameters that a whole run does not share with all the others.
fn peculiarities(own: &Run, shards: &[(usize, &Run)]) -> Vec<Parameter> {
    let facts = |run: &Run| {
        let RunStart { browser, base_url, parameters, .. } = &run.start;
        let fact = |name: &str, value: &String| Parameter { name: name.into(), value: value.clone() };
        let facts =
            [fact("browser", browser)].into_iter().chain(base_url.iter().map(|url| fact("base URL", url)));
        facts.chain(parameters.iter().cloned()).collect::<Vec<_>>()
    };
    let is_whole = own.start.shard.is_none();
    let is_peculiar =
        |fact: &Parameter| is_whole && shards.iter().any(|(_, other)| !facts(other).contains(fact));
    facts(own).into_iter().filter(is_peculiar).collect()
}
