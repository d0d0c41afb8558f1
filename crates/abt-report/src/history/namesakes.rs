//! Which cluster of an earlier run is which of this one.

use std::collections::{HashMap, HashSet};

use abt_cluster::name::without_data_row;
use abt_journal::Cluster;

use crate::text;

/// For each cluster of now, the index of the one that it was then.
pub fn pair(now: &[&Cluster], then: &[&Cluster]) -> Vec<Option<usize>> {
    let (mut pairs, earlier) = (vec![None; now.len()], by_name(then));
    for (name, heirs) in by_name(now) {
        let Some(candidates) = earlier.get(&name) else { continue };
        // Clusters of one name are told apart by whatever differs among them: their folders, their parameters, or both.
        let parameters = |cluster: &Cluster| text::parameters(&cluster.parameters);
        let by_parameters = [(now, &heirs), (then, candidates)].iter().any(|(all, alike)| {
            alike.windows(2).any(|pair| all[pair[0]].parameters != all[pair[1]].parameters)
        });
        let depth = telling_depth(heirs.iter().map(|index| now[*index]))
            .max(telling_depth(candidates.iter().map(|index| then[*index])));
        let details =
            |cluster: &Cluster| (path_end(cluster, depth), by_parameters.then(|| parameters(cluster)));
        let mut unpaired = HashMap::<_, Vec<usize>>::new();
        candidates
            .iter()
            .rev()
            .for_each(|index| unpaired.entry(details(then[*index])).or_default().push(*index));
        for heir in heirs {
            pairs[heir] = unpaired.get_mut(&details(now[heir])).and_then(Vec::pop);
        }
    }
    pairs
}

/// By file name, sheet and name. The folder is left out: CI jobs check a project out to varying places.
fn by_name<'a>(clusters: &[&'a Cluster]) -> HashMap<(&'a str, &'a str, String), Vec<usize>> {
    let mut names = HashMap::<_, Vec<_>>::new();
    for (index, Cluster { place, name, .. }) in clusters.iter().copied().enumerate() {
        names
            .entry((text::file_name(&place.file), &*place.sheet, without_data_row(name)))
            .or_default()
            .push(index);
    }
    names
}

/// The last parts of the path of its file.
fn path_end(cluster: &Cluster, depth: usize) -> Vec<String> {
    cluster.place.file.rsplit(['/', '\\']).take(depth).map(String::from).collect()
}

/// How many parts at the end of their paths it takes to tell the files of these clusters apart.
fn telling_depth<'a>(clusters: impl Iterator<Item = &'a Cluster> + Clone) -> usize {
    let files =
        |depth| clusters.clone().map(|cluster| path_end(cluster, depth)).collect::<HashSet<_>>().len();
    let all = files(usize::MAX);
    (1..).find(|depth| files(*depth) == all).expect("no path is endless")
}
