//! abt tests its own HTML report, in a real browser.

use abt_journal::Status;

use crate::project::{Demo, Project};

const NIGHT: &str = "
cluster | Shop
tags | shop
setting | cases | independent
setting | timeout | 1
test case | Adding up | | sums
report | 12 apples in a red basket
report | <img src=x onerror=document.write(1)> is only text
check equal | #1 + 1 | 2
test case | The heading
navigate | /insurance
check text | css=h1 | #heading
get title | >>title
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

const FINDING: &str = "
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

const SEARCHING: &str = r#"
define action | finds | search | cases
enter | Search | #search
check text | id=shown | #cases & " of 7 cases"
test case | What is pasted is found
finds | Shop › The heading | 1
finds | FAILED Shop › The heading (1.2 s) | 1
finds | shop > put | 1
finds | "red basket" | 1
finds | “red basket” apples | 1
finds | "basket red" | 0
check page contains | No case fits
finds | The text of `css=h1` is not as expected. | 1
finds | Shop › move “go up” from “hall” | 1
test case | A number is found only whole, and not in times or rows
finds | 12 | 1
finds | 2 | 2
finds | 3 | 0
finds | 4 | 0
test case | A filter keeps the tables and the graphs of its cases
select | Status | New failures
check exists | css=.graph
check absent | css=.model table
select | Status | Passed
check exists | css=.model table
check absent | css=.graph
"#;

const LINKING: &str = r##"
define action | check open | cases
run script | [...document.querySelectorAll('.case[open]')].map(each => each.id.slice(5)).join(' ') | >>open
check equal | #open | #cases
test case | The address names the open case
click | css=#case-1 > summary
check url contains | case=shop.adding-up.
click | css=#case-3 > summary
check url contains | case=shop.put-off.
click | css=#case-3 > summary
check url contains | case=shop.adding-up.
enter | Search | heading
run script | location.hash.slice(1) | >>hash
check equal | #hash | search=heading
test case | Back returns, with the search
enter | Search | apples
click | css=#new a[href='#case-2']
check url contains | case=shop.the-heading.
check value | Search | <empty>
go back
check value | Search | apples
check text | id=shown | 1 of 7 cases
go forward
check text | id=shown | 7 cases
test case | So it does from an earlier night
enter | Search | apples
click | css=#case-1 > summary
click | css=#case-1 .past a
check text | id=verdict | 6 of 7 cases passed, and none failed
check open | 1
go back
check value | Search | apples
check page contains | 12 apples in a red basket
test case | A link is copied, and means the same case in another run
run script | navigator.clipboard.writeText = async (text) => { window.copied = text }; 0
click | css=#case-2 .copy-link
check page contains | Copied.
run script | window.copied.replace('/2/report.html', '/3/report.html') | >>link
navigate | #link
check text | css=.case[open] .name | The heading
check open | 1
test case | A report that a later run has moved aside still finds the night before it
run script | location.href.replace('nights/2/', 'reused/') | >>latest
navigate | #latest
click | The run before
check text | id=verdict | 1 of 1 case did not pass
click | The run before
check text | id=verdict | The case passed
test case | A link to no case says so
run script | location.hash = 'case=shop.gone.123456'
check page contains | This run has no case
test case | Values, dates and files
check page contains | \>>title = Car insurance
check page lacks | \>>title = >>title
check page matches | Started \d+ \w+ \d{4}, \d\d:\d\d:\d\d
check page matches | For [1-9]\d*\.\d s: The text of
check page contains | below the last row of the sheet book of book.csv, from column A on
check exists | css=header a[href='results.xlsx']
"##;

fn a_tester_uses_the_report(browser: &str) {
    let (project, opening) = second_night();
    let demo = Demo::with_faults(&[]);
    let third = ["--out", "nights/3", "--var", "heading=Car insurance", "--case", "The heading"];
    project.abt(&[&["run", "book.csv", "--base-url", &demo.url], &third[..]].concat()).exits(0);
    for other in ["1", "2", "1"] {
        project.sheet("small.csv", &format!("test case | Small\ncheck equal | 1 | {other}"));
        project.abt(&["run", "small.csv", "--out", "reused"]);
    }
    project.sheet("report.csv", &[&opening, FINDING, SEARCHING, LINKING].concat());
    assert_eq!(project.run(&["report.csv", "--browser", browser]).exits(0).cases.len(), 14);
}

#[test]
fn a_tester_finds_searches_and_links_in_chromium() {
    a_tester_uses_the_report("chrome");
}

#[test]
#[ignore = "needs Firefox"]
fn a_tester_finds_searches_and_links_in_firefox() {
    a_tester_uses_the_report("firefox");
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
fn a_long_report_unfolds_its_lines_in_chromium() {
    a_long_report_unfolds_its_lines("chrome");
}

#[test]
#[ignore = "needs Firefox"]
fn a_long_report_unfolds_its_lines_in_firefox() {
    a_long_report_unfolds_its_lines("firefox");
}

fn a_long_report_unfolds_its_lines(browser: &str) {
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
test case | Back returns to the place in the list
navigate | {address}#case-1333
run script | location.hash = 'case-700'
check page contains | note-700-end
go back
check url contains | case-1333
run script | Math.abs(document.querySelector('#case-1333').getBoundingClientRect().top) < 50 | >>there
check equal | #there | true
test case | A link among the further causes opens its case
navigate | {address}
click | css=#causes .more > summary
click | css=#causes a[href='#case-1500']
check page contains | note-1500-end"
    );
    project.sheet("report.csv", &rows);
    assert_eq!(project.run(&["report.csv", "--browser", browser]).exits(0).cases.len(), 5);
}
