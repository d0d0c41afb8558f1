//! Which approved pictures are listed as unused. No row that runs here needs a browser.

use super::{Changing, browser};
use crate::project::Project;

const BOOK: &str = "test case | Plain\ncheck equal | 1 | 1
test case | Skipped\nskip | later\nnavigate | /\ncheck look | Skipped page
test case | Branch\nif | #1 = 2\ncheck look | branch\nend if";

fn with_pictures(project: Project, stems: &[&str]) -> Project {
    stems.iter().for_each(|stem| project.file(&format!("looks/{stem}.safari-macos-1x1.png"), ""));
    project
}

/// The stems in a report's list.
fn listed(project: &Project, out: &str) -> Vec<String> {
    let report = project.read(&format!("{out}/report.html")).replace("&#x2f;", "/");
    let list = report
        .split_once("id=\"unused-looks\"")
        .map_or("", |(_, rest)| rest.split("</section>").next().unwrap());
    list.split("<li>looks").skip(1).map(|item| item[1..].split('.').next().unwrap().into()).collect()
}

#[test]
fn a_picture_that_any_row_names_is_in_use_whatever_runs() {
    let project = with_pictures(Project::with(BOOK), &["skipped_page", "branch", "old"]);
    project.file("looks/notes.png", "");
    project.run(&["book.csv", "--case", "Plain"]).exits(0).says("No row uses the approved picture");
    assert_eq!(listed(&project, "out"), ["old"]);

    project.sheet("other.csv", "test case | Other\nskip | later\ncheck look | old");
    for path in ["book.csv", "."] {
        project.run(&[path]).exits(0);
        assert!(listed(&project, "out").is_empty(), "{path}");
    }
}

#[test]
fn where_rows_work_names_out_only_a_whole_run_can_tell() {
    let site = Changing::serve(|_, _| "Page".into());
    let book = "setting | cases | independent\nsetting | viewport | 200x100
        test case | One\nsee | one\ntest case | Two\nsee | two\ndefine action | see | name\nnavigate | /\ncheck look | #name";
    let project = with_pictures(Project::with(book), &["old"]);
    site.run(&project, &["book.csv"]).exits(1);
    assert!(listed(&project, "out").is_empty(), "a case that fails may not reach all of its rows");
    project.abt(&["approve", "out"]).exits(0);
    site.run(&project, &["book.csv", "--case", "One"]).exits(0);
    assert!(listed(&project, "out").is_empty());
    for shard in ["1", "2"] {
        let run = ["run", "book.csv", "--base-url", &site.site.url, "--browser", &browser(), "--out", shard];
        project.abt(&[&run[..], &["--shard", &format!("{shard}/2")]].concat()).exits(0);
        assert!(listed(&project, shard).is_empty());
    }
    project.abt(&["report", "1", "--out", "half"]).exits(1);
    assert!(listed(&project, "half").is_empty());
    project.abt(&["report", "1", "2", "--out", "all"]).exits(0);
    assert_eq!(listed(&project, "all"), ["old"]);
}
