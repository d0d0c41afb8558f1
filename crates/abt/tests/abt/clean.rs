//! `abt clean` removes what runs wrote, and nothing else.

use crate::project::Project;

fn files(project: &Project) -> Vec<String> {
    let entries = walkdir::WalkDir::new(project.path("reports")).min_depth(1).sort_by_file_name();
    let shown = |entry: walkdir::DirEntry| {
        entry.path().strip_prefix(project.path("reports")).unwrap().display().to_string()
    };
    entries.into_iter().map(|entry| shown(entry.unwrap()).replace('\\', "/")).collect()
}

#[test]
fn only_the_files_of_runs_go() {
    let project = Project::with("test case | a\ncheck equal | 1 | 1");
    for out in ["reports/a", "reports/a", "reports/b", "reports/c"] {
        project.abt(&["run", "book.csv", "--out", out]).exits(0);
    }
    project.file("reports/b/attachments/1.png", "");
    project.file("reports/b/shard-2/attachments/1.png", "");
    for own in ["b/attachments/mine.png", "b/notes.txt", "other/report.html", "other/results.jsonl"] {
        project.file(&format!("reports/{own}"), "{}\n");
    }
    let before = files(&project);
    project.abt(&["clean", "--dry-run"]).exits(0).says("Would remove 4 runs");
    assert_eq!(files(&project), before);
    project.abt(&["clean", "--keep", "1"]).exits(0).says("Removed 3 runs");
    assert!(project.path("reports/c/report.html").exists());
    project.abt(&["clean"]).exits(0).says("Removed 1 run.");
    assert_eq!(
        files(&project),
        [
            "b",
            "b/attachments",
            "b/attachments/mine.png",
            "b/notes.txt",
            "other",
            "other/report.html",
            "other/results.jsonl"
        ]
    );
}
