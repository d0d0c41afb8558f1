//! Which cluster of an earlier run is which of this one.

use std::collections::HashMap;

use abt_cluster::name::without_data_row;
use abt_journal::Cluster;

use crate::text;

/// For each cluster of now, the index of the one that it was then.
pub fn pair(now: &[&Cluster], then: &[&Cluster]) -> Vec<Option<usize>> {
    let (mut pairs, earlier) = (vec![None; now.len()], by_name(then));
    for (name, heirs) in by_name(now) {
        let Some(candidates) = earlier.get(&name) else { continue };
        // Clusters of one name are told apart by whatever differs among them: their folders, their parameters, or both.
        let file = |cluster: &Cluster| cluster.place.file.to_string();
        let parameters = |cluster: &Cluster| text::parameters(&cluster.parameters);
        let varies = |detail: &dyn Fn(&Cluster) -> String| {
            [(now, &heirs), (then, candidates)]
                .iter()
                .any(|(all, alike)| alike.windows(2).any(|pair| detail(all[pair[0]]) != detail(all[pair[1]])))
        };
        let (by_file, by_parameters) = (varies(&file), varies(&parameters));
        let details =
            |cluster: &Cluster| (by_file.then(|| file(cluster)), by_parameters.then(|| parameters(cluster)));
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
        let file = place.file.rsplit(['/', '\\']).next().unwrap_or_default();
        names.entry((file, &*place.sheet, without_data_row(name))).or_default().push(index);
    }
    names
}
