//! What the report says has changed, over nights of real runs.

use crate::project::Project;

/// Runs the next night, and gives its [`entries`].
fn night(project: &Project, arguments: &[&str]) -> Vec<String> {
    let out = format!("nights/{}", project.path("nights").read_dir().map_or(0, Iterator::count));
    let ran = project.abt(&[&["run", "book.csv", "--out", &out], arguments].concat());
    assert!(ran.code < 2, "{}", ran.text);
    entries(project, &out)
}

/// A line for each entry of what changed: its list, its name and its note without dates.
fn entries(project: &Project, out: &str) -> Vec<String> {
    let html = project.read(&format!("{out}/report.html"));
    let section = html.split_once("<section id=\"changes\">").map_or("", |(_, rest)| rest);
    let needless = regex::Regex::new(r"<[^>]*>| (on|since) \d+ \w+ \d+, \d+:\d+").unwrap();
    let mut lines = Vec::new();
    for card in section.split("</section>").next().unwrap().split("<div id=\"").skip(1) {
        for entry in card.split("<li>").skip(1).map(|entry| entry.split("</li>").next().unwrap()) {
            let entry = needless.replace_all(&needless.replace_all(entry, ""), "").into_owned();
            lines.push(format!("{}: {}", card.split('"').next().unwrap(), entry.split_once("› ").unwrap().1));
        }
    }
    lines
}

/// The variable `broken` names what fails.
fn house(strategy: &str) -> Project {
    Project::with(&format!(
        r#"reset
        check equal | #broken = "reset" | FALSE
        set variable | last | none
        every situation
        check equal | #broken = "after " & #last | FALSE
        situation | hall
        check equal | #broken = #last | FALSE
        move | go up | attic
        set variable | last | go up
        move | go down | cellar
        set variable | last | go down
        situation | attic
        check equal | #broken = #last | FALSE
        move | go back | hall
        set variable | last | go back
        move | jump | garden
        set variable | last | jump
        situation | cellar
        check equal | #broken = #last | FALSE
        move | go back | hall
        set variable | last | climb
        situation | garden
        check equal | #broken = #last | FALSE
        play game | hall | {strategy}"#
    ))
}

#[test]
fn a_broken_move_is_followed_however_the_rounds_are_planned() {
    for strategy in ["all moves", "all paths", "random | 100"] {
        let project = house(strategy);
        let with = |broken: &str| night(&project, &["--var", &format!("broken={broken}")]);
        let (back, up) = ("move “go back” from “attic”", "move “go up” from “hall”");
        assert_eq!(with("nothing"), [""; 0]);
        assert_eq!(with("go back"), [format!("new: {back} last passed")], "{strategy}");
        assert_eq!(with("go back"), [format!("still: {back} (2 runs)")], "{strategy}");
        assert_eq!(
            with("go up"),
            [format!("new: {up} last passed"), format!("unrun: {back} not made; failed")],
            "{strategy}"
        );
        assert_eq!(
            with("nothing"),
            [format!("fixed: {up} had failed in 1 run"), format!("fixed: {back} had failed in 2 runs")],
            "{strategy}"
        );
        assert_eq!(with("nothing"), [""; 0], "{strategy}");
    }
}

#[test]
fn a_round_that_plays_on_or_fails_before_its_moves_blames_the_right_part() {
    let project = house("all moves");
    let with = |broken: &str| night(&project, &["--var", &format!("broken={broken}")]);
    with("nothing");
    assert_eq!(with("after go down"), ["new: move “go down” from “hall” last passed"]);
    assert!(project.read("nights/1/report.html").contains("a check failed after it"));
    assert_eq!(
        with("reset"),
        [
            "new: game from “hall”, before or after its moves last passed",
            "fixed: move “go down” from “hall” had failed in 1 run"
        ]
    );
    assert_eq!(with("nothing"), ["fixed: game from “hall” had failed in 1 run"]);
}

#[test]
fn no_case_leaves_without_a_word_and_a_selection_deletes_none() {
    let case = |name: &str, mark: &str, other: u8| {
        format!("test case | {name}\n{mark}\ncheck equal | 1 | {other}\n")
    };
    let table = |rows: &str| {
        format!(
            "table | sums\n| a | b\n{rows}\nend table\nscenario | add\ncheck equal | #a | #b\nrun action table | sums | add"
        )
    };
    let (steady, rows) = (case("Steady", "", 1), "| 1 | 1\n| 2 | 3");
    let project = Project::with(
        &[&*steady, &case("Deleted", "", 2), &case("Put off", "", 2), &case("Marked", "", 2), &table(rows)]
            .concat(),
    );
    night(&project, &[]);
    assert_eq!(night(&project, &["--case", "Steady"]), [""; 0]);
    let edited = [
        steady,
        case("Put off", "skip | Next week", 2),
        case("Marked", "known bug | BUG-7", 2),
        case("Written", "", 1),
        table(&format!("| 0 | 0\n{rows}")),
    ];
    project.sheet("book.csv", &edited.concat());
    let still = |runs| format!("still: add: sums row 3 (a=2, b=3) ({runs} runs)");
    assert_eq!(
        night(&project, &[]),
        [
            &still(2),
            "known: Marked BUG-7; failed",
            "unrun: Put off Next week; failed",
            "gone: Deleted failed",
            "added: Written",
            "added: add: sums row 1 (a=0, b=0)",
        ]
    );
    assert_eq!(night(&project, &[]), [still(3)]);
    assert_eq!(night(&project, &["--failed", "nights/3"]), [still(4)]);
}

#[test]
fn a_run_of_some_workbooks_in_between_hides_no_deletion() {
    let cases = |names: &[&str]| {
        names.iter().map(|name| format!("test case | {name}\nreport | x\n")).collect::<String>()
    };
    let project = Project::with(&cases(&["A", "B", "C"]));
    project.sheet("other.csv", &cases(&["Kept", "Deleted"]));
    night(&project, &["other.csv"]);
    assert_eq!(night(&project, &[]), ["gone: all of its cases 2 passed"]);
    project.sheet("other.csv", &cases(&["Kept"]));
    assert_eq!(night(&project, &["other.csv"]), ["gone: Deleted passed"]);
}

#[test]
fn shards_that_ran_in_different_folders_merge_into_one_cluster_with_one_history() {
    let project = Project::new();
    let cases: String = (1..=4)
        .map(|number| format!("test case | Case {number}\ncheck equal | #broken = {number} | FALSE\n"))
        .collect();
    for (night, broken) in [(1, "broken=0"), (2, "broken=3")] {
        let shards = [1, 2].map(|shard| {
            let (job, out) = (format!("job-{night}-{shard}"), format!("nights/{night}-{shard}"));
            project.sheet(&format!("{job}/book.csv"), &format!("setting | cases | independent\n{cases}"));
            for folder in ["a", "b"] {
                project.sheet(&format!("{job}/{folder}/twin.csv"), "test case | Twin\ncheck equal | 1 | 1");
            }
            project.abt(&["run", &job, "--shard", &format!("{shard}/2"), "--var", broken, "--out", &out]);
            out
        });
        project.abt(&["report", &shards[0], &shards[1], "--out", &format!("nights/{night}")]).says("6 cases");
    }
    assert_eq!(project.read("nights/2/results.jsonl").matches(r#""event":"cluster""#).count(), 3);
    assert_eq!(entries(&project, "nights/2"), ["new: Case 3 last passed"]);
    assert!(project.read("nights/2-2/report.html").contains("with 1 earlier run to go by"));
}
