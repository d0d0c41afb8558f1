//! Finds the cases that failed in an earlier run, in workbooks that may have been edited since.
//!
//! Numbers in names shift as rows come and go, so they count for nothing. Where several cases could be the one, all run.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use abt_cluster::name::{key, unnumbered, without_data_row};
use abt_cluster::{Block, Cluster, TestCase};
use abt_journal::{Case, CaseKind, Place};
use abt_secrets::MASKED;

use super::part::{Instance, Part, Spot};
use super::pattern::Pattern;

/// The clusters of a run, each with its cases. Those that failed have their outermost steps.
pub type EarlierRun = [(abt_journal::Cluster, Vec<Case>)];

/// The failed cases that will not run, each as its name and place.
#[derive(Default)]
pub struct NotRepeated {
    /// The workbooks no longer have them.
    pub lost: Vec<String>,
    /// The paths or the selection leave them out.
    pub unselected: Vec<String>,
}

/// Narrows the parts' selections to what is due again.
pub fn select_failed(earlier: &EarlierRun, parts: &mut [Part], seed: u64) -> NotRepeated {
    let (mut only, mut missed) = (vec![HashSet::new(); parts.len()], NotRepeated::default());
    let selected: Vec<HashSet<Spot>> = parts.iter().map(|part| part.selected_spots(seed)).collect();
    let today = Today::new(parts, earlier);
    let mut twins = HashMap::<_, HashSet<&str>>::new();
    for (cluster, _) in earlier {
        twins.entry(likeness(cluster)).or_default().insert(&cluster.name);
    }
    for (cluster, cases) in earlier.iter().filter(|(_, cases)| cases.iter().any(Case::is_due_again)) {
        let heirs = today.heirs_of(cluster);
        let is_outside_paths = heirs.is_empty() && today.leaves_out(&cluster.place.file);
        let mut alike = HashMap::<String, Vec<&Case>>::new();
        cases.iter().for_each(|case| alike.entry(stable_name(case)).or_default().push(case));
        for case in cases.iter().filter(|case| case.is_due_again()) {
            let Some(alike) = alike.remove(&stable_name(case)) else { continue };
            let spots_in = |heir: &Heir<'_>| {
                heir.find(case).into_iter().map(|spot| (heir.part, spot)).collect::<Vec<_>>()
            };
            let found: Vec<(usize, Spot)> = heirs.iter().flat_map(spots_in).collect();
            // Of cases or rows of data that look alike, one that is gone may be the one that failed.
            let is_found = found.len() >= alike.len() && heirs.len() >= twins[&likeness(cluster)].len();
            let labels = alike.iter().filter(|case| case.is_due_again());
            let labels = labels.map(|case| format!("`{}` ({})", case.name, case.place));
            if !is_found && !is_outside_paths {
                missed.lost.extend(labels);
            } else if !found.iter().any(|(part, spot)| selected[*part].contains(spot)) {
                missed.unselected.extend(labels);
            }
            for (part, spot) in found {
                only[part].insert(spot);
            }
        }
    }
    for (part, only) in parts.iter_mut().zip(only) {
        part.only = Some(only);
    }
    missed
}

/// The same for clusters that only the number of their row of data tells apart.
fn likeness(cluster: &abt_journal::Cluster) -> (&Place, String, Vec<&str>) {
    let values = cluster.parameters.iter().map(|parameter| parameter.value.as_str());
    (&cluster.place, without_data_row(&cluster.name), values.collect())
}

fn stable_name(case: &Case) -> String {
    match case.kind {
        CaseKind::Test => key(&case.name),
        CaseKind::Table => unnumbered(&case.name),
        // No other case is like it.
        _ => format!("{:?} {}", case.order, case.name),
    }
}

/// Whether a text from the journal, in which secrets are masked, is this one.
fn is_same(earlier: &str, now: &str) -> bool {
    if earlier.contains(MASKED) { Pattern::new(earlier).fits(now) } else { key(earlier) == key(now) }
}

/// The clusters of this run.
struct Today<'a> {
    parts: &'a [Part],
    /// Each with the index of its part, by its name without a row's number.
    instances: HashMap<String, Vec<(usize, Instance)>>,
    /// For each path in either run, the file that it leads to.
    files: HashMap<&'a str, PathBuf>,
    files_now: HashSet<PathBuf>,
    files_then: HashSet<PathBuf>,
}

impl<'a> Today<'a> {
    fn new(parts: &'a [Part], earlier: &'a EarlierRun) -> Self {
        let mut instances = HashMap::<_, Vec<_>>::new();
        for (index, part) in parts.iter().enumerate() {
            for instance in part.instances() {
                instances.entry(without_data_row(&instance.name)).or_default().push((index, instance));
            }
        }
        let mut files = HashMap::new();
        let mut file = |path: &'a str| {
            let resolve = || Path::new(path).canonicalize().unwrap_or_else(|_| path.into());
            files.entry(path).or_insert_with(resolve).clone()
        };
        let clusters = parts.iter().flat_map(|part| &part.plan.clusters);
        let files_now = clusters.map(|cluster| file(&cluster.place.file)).collect();
        let files_then = earlier.iter().map(|(cluster, _)| file(&cluster.place.file)).collect();
        Self { parts, instances, files, files_now, files_then }
    }

    /// The file is still there, and this run was not given it.
    fn leaves_out(&self, path: &str) -> bool {
        let file = &self.files[path];
        let is_read =
            |part: &Part| part.files.iter().flat_map(|own| own.canonicalize()).any(|own| own == *file);
        file.is_file() && !self.parts.iter().any(is_read)
    }

    /// A workbook keeps its name when it moves, or when abt runs in another folder.
    fn is_same_file(&self, then: &str, now: &str) -> bool {
        let (then, now) = (&self.files[then], &self.files[now]);
        let has_moved = || !self.files_now.contains(then) && !self.files_then.contains(now);
        then == now || (then.file_name() == now.file_name() && has_moved())
    }

    fn heirs_of(&self, earlier: &abt_journal::Cluster) -> Vec<Heir<'_>> {
        let is_heir = |(part, instance): &&(usize, Instance)| {
            let cluster = &self.parts[*part].plan.clusters[instance.cluster];
            let has_same_data =
                cluster.settings.data.as_ref().zip(instance.data_row).is_none_or(|(table, row)| {
                    table.columns.iter().enumerate().all(|(index, column)| {
                        let mut own = earlier.parameters.iter().filter(|each| each.name == column.name);
                        own.next_back().is_some_and(|each| is_same(&each.value, table.text(row, index)))
                    })
                });
            has_same_data && self.is_same_file(&earlier.place.file, &cluster.place.file)
        };
        let named = look_up(&self.instances, &without_data_row(&earlier.name));
        named
            .into_iter()
            .filter(is_heir)
            .map(|(part, instance)| Heir::new(self.parts, *part, instance))
            .collect()
    }
}

fn look_up<'a, T>(by_name: &'a HashMap<String, Vec<T>>, earlier: &str) -> Vec<&'a T> {
    if !earlier.contains(MASKED) {
        return by_name.get(earlier).into_iter().flatten().collect();
    }
    let pattern = Pattern::new(earlier);
    by_name.iter().filter(|(name, _)| pattern.fits(name)).flat_map(|(_, found)| found).collect()
}

/// A cluster of this run that stands for one of the earlier run.
struct Heir<'a> {
    part: usize,
    instance: &'a Instance,
    cluster: &'a Cluster,
    /// Its test cases and table cases, by their stable names.
    cases: HashMap<String, Vec<Spot>>,
    /// Each test case with the keys of its rows.
    tests: Vec<(Spot, &'a TestCase, HashSet<String>)>,
}

impl<'a> Heir<'a> {
    fn new(parts: &'a [Part], part: usize, instance: &'a Instance) -> Self {
        let plan = &parts[part].plan;
        let cluster = &plan.clusters[instance.cluster];
        let (mut cases, mut tests) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for (index, block) in cluster.blocks.iter().enumerate() {
            match block {
                Block::Case(case) => {
                    let rows = plan.routines[case.routine].written.iter().map(|row| row_key(&row.written()));
                    tests.push((instance.spot(index, 0), case, rows.collect()));
                    cases.entry(key(&case.name)).or_default().push(instance.spot(index, 0));
                }
                Block::Table(run) => {
                    for (number, case) in run.cases.iter().enumerate() {
                        cases.entry(unnumbered(&case.name)).or_default().push(instance.spot(index, number));
                    }
                }
                Block::Game(_) => {}
            }
        }
        Self { part, instance, cluster, cases, tests }
    }

    /// What has to run for this case to be tried again.
    fn find(&self, case: &Case) -> Vec<Spot> {
        let blocks = self.cluster.blocks.iter().enumerate();
        let named = || look_up(&self.cases, &stable_name(case)).into_iter().copied().collect::<Vec<_>>();
        match case.kind {
            // They can only be tried again with cases between them.
            CaseKind::Initial | CaseKind::Final => {
                let games = blocks.filter(|(_, block)| matches!(block, Block::Game(_)));
                let games = games.map(|(index, _)| self.instance.spot(index, 0));
                self.cases.values().flatten().copied().chain(games).collect()
            }
            // After a failure the rounds are planned anew, so the whole game is played again.
            CaseKind::Round { .. } | CaseKind::UnmadeMove { .. } => {
                let is_its_game = |block: &Block| matches!(block, Block::Game(game) if key(&case.name).starts_with(&key(&game.name_prefix())));
                blocks
                    .filter(|(_, block)| is_its_game(block))
                    .map(|(index, _)| self.instance.spot(index, 0))
                    .collect()
            }
            CaseKind::Table => named(),
            CaseKind::Test => {
                let named = named();
                let others = named.first().map(|namesake| self.holders_of_rows(case, *namesake));
                named.into_iter().chain(others.into_iter().flatten()).collect()
            }
        }
    }

    /// The test cases that have the rows which the failed one ran, if its name may have passed to another.
    fn holders_of_rows(&self, case: &Case, namesake: Spot) -> Vec<Spot> {
        const NOT_ITS_OWN: [&str; 3] = ["before each", "after each", "(end of the case)"];
        let ran = case.steps.iter().rev().map(|step| row_key(&step.cells));
        let (masked, ran): (Vec<String>, Vec<String>) =
            ran.filter(|row| !NOT_ITS_OWN.contains(&row.as_str())).partition(|row| row.contains(MASKED));
        let has_rows = |rows: &HashSet<String>| ran.iter().all(|row| rows.contains(row));
        let own = self.tests.binary_search_by_key(&namesake.block, |(spot, _, _)| spot.block);
        let is_changed = !own.is_ok_and(|index| has_rows(&self.tests[index].2));
        if !is_changed && masked.is_empty() {
            return Vec::new();
        }
        // Examples of a Gherkin outline that differ only in a password are told apart by a number.
        fn stem(name: &str) -> &str {
            name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end()
        }
        let is_holder = |(_, test, rows): &&(Spot, &TestCase, HashSet<String>)| {
            (is_changed || stem(&test.name) == stem(&case.name)) && has_rows(rows)
        };
        self.tests.iter().filter(is_holder).map(|(spot, _, _)| *spot).collect()
    }
}

fn row_key(cells: &[String]) -> String {
    key(&cells.join(" | "))
}
