//! Finds the approved pictures whose names no row spells out, in rows that run and in those that do not.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use abt_cluster::{Call, Callee, Step, StepKind, Usage, Vocabulary};
use abt_engine::Registry;
use abt_engine::run::{Part, Selection, looks};

use crate::files::has_extension;

/// What the rows of the workbooks in one folder say of looks.
#[derive(Default)]
struct Folder {
    /// As the user gave it.
    looks: PathBuf,
    files: HashSet<PathBuf>,
    stems: HashSet<String>,
    works_names_out: bool,
}

pub fn unnamed(parts: &[Part], vocabulary: &Vocabulary) -> looks::Unnamed {
    let (mut unnamed, takes_all) = (looks::Unnamed::default(), parts.iter().all(takes_all));
    for (path, folder) in folders(parts, vocabulary) {
        // A workbook that this run has not read may use any picture.
        let is_unread = |file: &PathBuf| is_workbook(file) && !folder.files.contains(file);
        if entries(&path).iter().any(is_unread) {
            continue;
        }
        let is_unnamed =
            |file: &PathBuf| looks::stem_of(file).is_some_and(|stem| !folder.stems.contains(stem));
        let files = entries(&folder.looks).into_iter().filter(is_unnamed);
        // A word in Rust can call `check look` with any name.
        if !folder.works_names_out && !Registry::has_project_words() {
            unnamed.surely.extend(files);
        } else if takes_all {
            unnamed.perhaps.extend(files);
        }
    }
    unnamed
}

fn takes_all(part: &Part) -> bool {
    let Selection { tags, clusters, cases, except_cases } = &part.selection;
    let names_none = clusters.iter().chain(cases).all(Vec::is_empty) && except_cases.is_empty();
    part.only.is_none() && tags.is_empty() && names_none
}

fn is_workbook(file: &Path) -> bool {
    abt_sheet::is_workbook(file) || has_extension(file, "feature")
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries
}

/// The real path of the folder that holds a file.
fn folder_of(file: &Path) -> Option<PathBuf> {
    Path::new(".").join(file.parent()?).canonicalize().ok()
}

/// Those that have approved pictures.
fn folders(parts: &[Part], vocabulary: &Vocabulary) -> BTreeMap<PathBuf, Folder> {
    let mut folders = BTreeMap::<PathBuf, Folder>::new();
    for file in parts.iter().flat_map(|part| &part.files) {
        let looks = file.with_file_name(looks::FOLDER);
        if let Some((path, name)) = folder_of(file).filter(|_| looks.is_dir()).zip(file.file_name()) {
            folders
                .entry(path.clone())
                .or_insert_with(|| Folder { looks, ..Folder::default() })
                .files
                .insert(path.join(name));
        }
    }
    let mut visit = |step: &Step| {
        let StepKind::Call(Call { callee: Callee::Word(word), arguments, .. }) = &step.kind else { return };
        let cells = vocabulary.words()[*word].parameters.iter().zip(arguments);
        for (_, cell) in cells.filter(|(parameter, _)| parameter.usage == Usage::Look) {
            let path = folder_of(Path::new(&*step.row.place.file));
            let Some(folder) = path.and_then(|path| folders.get_mut(&path)) else { return };
            match cell.as_ref().and_then(|cell| cell.source.literal()) {
                Some(name) => folder.stems.extend([looks::stem(name.as_str())]),
                None => folder.works_names_out = true,
            }
        }
    };
    for plan in parts.iter().map(|part| &part.plan) {
        plan.routines.iter().for_each(|routine| Step::walk(&routine.steps, &mut |step| visit(step)));
        plan.clusters.iter().for_each(|cluster| cluster.settings.every_page.iter().for_each(&mut visit));
    }
    folders
}
