//! abt tests its own HTML report, in a real browser.

use abt_journal::Status;

use crate::project::{Demo, Project};

const NIGHT: &str = "
cluster | Shop
tags | shop
setting | cases | independent
setting | timeout | 1
test case | Adding up | | sums
report | <img src=x onerror=document.write(1)> is only text
check equal | #1 + 1 | 2
test case | The heading
navigate | /insurance
check text | css=h1 | #heading
test case | Put off
skip | Not built yet
table | sizes
| size (from) | outcome
| 1 | fits
end table
scenario | try
fits
situation | fits
check equal | a | a
run action table | sizes | try
reset
report | begin
situation | hall
report | in the hall
move | go up | attic
report | climbing
situation | attic
check equal | #heading | Car insurance
play game | hall
";

/// A run that passes and one that fails, and the rows that open the second's report.
fn second_night() -> (Project, String) {
    let (project, demo) = (Project::with(NIGHT), Demo::with_faults(&[]));
    for (night, heading, code) in
        [("nights/1", "heading=Car insurance", 0), ("nights/2", "heading=Boat insurance", 1)]
    {
        project
            .abt(&["run", "book.csv", "--base-url", &demo.url, "--out", night, "--var", heading])
            .exits(code);
    }
    let address = url::Url::from_file_path(project.path("nights/2/report.html")).unwrap();
    (project, format!("cluster | Report\nsetting | cases | independent\nbefore each\nnavigate | {address}\n"))
}

#[test]
fn a_tester_finds_a_failure_by_mouse_and_by_keyboard() {
    let (project, opening) = second_night();
    let rows = "
test case | The overview
check text | id=verdict | 2 of 7 cases did not pass
check text | css=#new h3 | New failures 2
check page contains | Moves 0 of 1
check text | css=#case-2 .compare .passed mark | Boat
check text | css=#case-2 .compare .failed mark | Car
run script | document.querySelector('#case-2 img').decode().then(() => 'drawn') | >>screenshot
check equal | #screenshot | drawn
test case | Searching reaches the steps of closed cases, which stay text
enter | Search | ONERROR only
check text | id=shown | 1 of 7 cases
check page lacks | is only text
click | css=#case-1 > summary
check page contains | <img src=x onerror=document.write(1)> is only text
test case | Filters combine, and a link undoes them
select | Status | Did not pass
check text | id=shown | 2 of 7 cases
select | Tag | sums
check text | id=shown | 0 of 7 cases
click | css=#new a[href='#case-2']
check text | id=shown | 7 cases
check exists | css=#case-2 .compare
test case | By keyboard
enter | Search | put off
press | Tab
press | Tab
press | Tab
press | Enter
check page contains | Skipped: Not built yet
";
    project.sheet("report.csv", &format!("{opening}{rows}"));
    assert_eq!(project.run(&["report.csv"]).exits(0).cases.len(), 4);
}

#[test]
#[ignore = "needs npm"]
fn it_passes_the_audits() {
    let (project, opening) = second_night();
    project.abt(&["setup"]).exits(0).says("axe-core");
    let rows = "
test case | Keyboard
check keyboard
test case | Layout and accessibility
click | css=#case-1 > summary
check layout | 1280x800, 360x740
check accessibility | AA
";
    project.sheet("report.csv", &format!("{opening}{rows}"));
    assert!(project.run(&["report.csv"]).exits(0).cases.iter().all(|case| case.status == Status::Passed));
}

#[test]
fn a_long_report_unfolds_its_lines_as_they_are_needed() {
    let case = |number| {
        let expected = if number % 100 == 0 { "other" } else { "same" };
        format!("test case | Case {number}\nreport | note-{number}-end\ncheck equal | same | {expected}\n")
    };
    let project = Project::with(&(1..=1500).map(case).collect::<String>());
    project.abt(&["run", "book.csv", "--out", "long"]).exits(1);
    let address = url::Url::from_file_path(project.path("long/report.html")).unwrap();
    let rows = format!(
        "setting | cases | independent
test case | Only the first lines are elements, until the rest come near
navigate | {address}
check text | id=shown | 1500 cases
run script | document.querySelectorAll('details.case').length | >>lines
check equal | #lines | 500
run script | document.querySelector('.batch:last-child').scrollIntoView()
click | css=#case-1450 > summary
check page contains | note-1450-end
test case | The search and the filters reach all cases
navigate | {address}
select | Status | Did not pass
check text | id=shown | 15 of 1500 cases
enter | Search | note-1200-end
check text | id=shown | 1 of 1500 cases
run script | document.querySelector('#cases').scrollIntoView()
click | css=#case-1200 > summary
check page contains | note-1200-end
check page lacks | Case 1199
test case | A link opens its case
navigate | {address}#case-1333
check page contains | note-1333-end
test case | So does one among the further causes
navigate | {address}
click | css=#causes .more > summary
click | css=#causes a[href='#case-1500']
check page contains | note-1500-end"
    );
    project.sheet("report.csv", &rows);
    assert_eq!(project.run(&["report.csv"]).exits(0).cases.len(), 4);
}
