//! The workbook is there after each change, and no other file is ever written over.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use abt_draft::Output;

use crate::project::{Project, draft, record, sound};

/// Reads the file over and over, and it must be whole each time.
fn wait_for_rows(path: &Path, count: usize) {
    let start = Instant::now();
    while !path.exists() || sound(path, &[]).plan.routines[0].steps.len() != count {
        assert!(start.elapsed() < Duration::from_secs(120), "{} never got {count} rows", path.display());
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn files(project: &Project) -> Vec<String> {
    let entries = fs::read_dir(project.path("")).unwrap();
    let mut names: Vec<String> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn each_row_is_in_the_file_before_the_recording_ends() {
    let (project, mut draft) = (Project::new(), draft());
    let output = Output::new(&project.path("book.xlsx"), Vec::new()).unwrap();
    for count in 1..=20 {
        record(&mut draft, "click | Next");
        output.keep(&draft);
        if count % 5 == 0 {
            wait_for_rows(&project.path("book.xlsx"), count);
        }
    }
    assert_eq!(output.finish(&draft), Ok(Some(project.path("book.xlsx"))));
    assert_eq!(files(&project), ["book.xlsx"]);
}

#[test]
fn a_file_that_is_there_or_that_someone_makes_or_changes_is_left_alone() {
    let (project, mut draft) = (Project::new(), draft());
    let output = Output::new(&project.path("book.csv"), Vec::new()).unwrap();
    fs::write(project.path("book.csv"), "theirs").unwrap();
    assert!(
        Output::new(&project.path("book.csv"), Vec::new())
            .is_err_and(|problem| problem.message.contains("already exists"))
    );
    record(&mut draft, "click | A");
    output.keep(&draft);
    wait_for_rows(&project.path("book 2.csv"), 1);
    fs::write(project.path("book 2.csv"), "edited").unwrap();
    record(&mut draft, "click | B");
    assert_eq!(output.finish(&draft), Ok(Some(project.path("book 3.csv"))));
    wait_for_rows(&project.path("book 3.csv"), 2);
    assert_eq!(
        ["book.csv", "book 2.csv"].map(|name| fs::read_to_string(project.path(name)).unwrap()),
        ["theirs", "edited"]
    );
}

#[test]
fn no_rows_leave_no_file_and_a_bad_path_is_refused_at_once() {
    let (project, mut draft) = (Project::new(), draft());
    let [emptied, discarded] =
        ["a.csv", "b.csv"].map(|name| Output::new(&project.path(name), Vec::new()).unwrap());
    record(&mut draft, "click | A");
    [&emptied, &discarded].iter().for_each(|output| output.keep(&draft));
    ["a.csv", "b.csv"].iter().for_each(|name| wait_for_rows(&project.path(name), 1));
    draft.undo();
    assert_eq!(emptied.finish(&draft), Ok(None));
    discarded.discard();
    assert!(files(&project).is_empty());

    fs::write(project.path("file"), "").unwrap();
    for (name, message) in
        [("a.xls", "no kind of workbook"), ("_a.csv", "never run"), ("file/a.csv", "cannot be written")]
    {
        assert!(
            Output::new(&project.path(name), Vec::new())
                .is_err_and(|problem| problem.message.contains(message)),
            "{name}"
        );
    }
}
