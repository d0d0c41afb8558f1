//! `abt approve`, on journals that are written here, since it needs no browser.

use abt::picture::{Area, Cover, Image};
use abt_journal::{Attempt, Case, Cluster, Event, FORMAT, Look, RunEnd, RunStart, Status, Step, Writer};

use super::files_in;
use crate::project::Project;

const VARIANT: &str = "chrome-linux-1280x800";

/// Pictures with different numbers differ.
fn png(number: i32) -> Vec<u8> {
    let mut image = Image::white(40 + 10 * number, 20);
    image.cover(Area::sized(5, 5), Cover::Ignored);
    image.encode()
}

/// With no picture, it passed.
fn look(name: &str, picture: Option<i32>) -> Look {
    let actual = picture.map(|number| format!("attachments/{number}.png"));
    Look {
        name: name.into(),
        variant: VARIANT.into(),
        workbook: "clusters/book.csv".into(),
        actual,
        ..Look::default()
    }
}

fn case(name: &str, look: Look) -> Case {
    let status = if look.actual.is_some() { Status::Failed } else { Status::Passed };
    Case {
        name: name.into(),
        status,
        steps: vec![Step {
            problem: status.is_bad().then(Box::default),
            look: Some(Box::new(look)),
            ..Step::default()
        }],
        ..Case::default()
    }
}

fn write_run(project: &Project, out: &str, shard: Option<(usize, usize)>, cases: Vec<Case>) {
    (1..=3).for_each(|number| project.file(&format!("{out}/attachments/{number}.png"), png(number)));
    let start = Event::RunStarted(RunStart { format: FORMAT, shard, ..RunStart::default() });
    let clusters =
        [0, 1].map(|id| Event::Cluster(Cluster { id, name: format!("Cluster {id}"), ..Cluster::default() }));
    let cases = cases.into_iter().map(Event::CaseFinished);
    let mut writer = Writer::create(&project.path(out).join(abt_journal::FILE_NAME)).unwrap();
    let events =
        [start].into_iter().chain(clusters).chain(cases).chain([Event::RunFinished(RunEnd::default())]);
    events.for_each(|event| writer.write(&event).unwrap());
}

fn project_after(cases: Vec<Case>) -> Project {
    let project = Project::new();
    project.file("abt.toml", "");
    project.sheet("clusters/book.csv", "test case | Any");
    write_run(&project, "out", None, cases);
    project
}

fn approved(project: &Project, stem: &str) -> Vec<u8> {
    std::fs::read(project.path(&format!("clusters/looks/{stem}.{VARIANT}.png"))).unwrap()
}

#[test]
fn rows_of_a_table_share_a_look_only_if_their_pictures_agree() {
    let project =
        project_after(vec![case("Row 1", look("form", Some(1))), case("Row 2", look("Form", Some(1)))]);
    project.abt(&["approve", "out"]).exits(0).says("Approved 1 picture.");
    project.abt(&["approve", "out"]).exits(0).says("approved already");
    for other in [Some(2), None] {
        let cases =
            [("Row 0", look("a", Some(1))), ("Row 1", look("form", Some(1))), ("Row 2", look("form", other))];
        let project = project_after(cases.map(|(name, look)| case(name, look)).into());
        project
            .abt(&["approve", "out"])
            .exits(2)
            .says("the cases `Row 1` and `Row 2` have different pictures");
        assert!(!project.path("clusters/looks").exists());
        project.abt(&["approve", "out", "--case", "row 1"]).exits(0);
        assert_eq!((files_in(&project, "clusters/looks").len(), approved(&project, "form")), (1, png(1)));
    }
}

#[test]
fn neither_an_earlier_attempt_nor_a_known_bug_is_approved_by_the_way() {
    let first = |name| vec![Attempt { steps: case("", look(name, Some(1))).steps, ..Attempt::default() }];
    let project = project_after(vec![
        Case {
            status: Status::Flaky,
            earlier_attempts: first("flaky"),
            ..case("Flaky", look("flaky", None))
        },
        Case { earlier_attempts: first("twice"), ..case("Twice", look("twice", Some(2))) },
        Case { status: Status::KnownBug, ..case("Bug", look("bug", Some(3))) },
    ]);
    project.abt(&["approve", "out"]).exits(0).says("`Bug` is a known bug");
    assert_eq!((files_in(&project, "clusters/looks").len(), approved(&project, "twice")), (1, png(2)));
    project.abt(&["approve", "out", "--case", "Bug"]).exits(0);
    assert_eq!(approved(&project, "bug"), png(3));
}

#[test]
fn a_name_must_lead_to_the_case_that_was_meant() {
    let project = project_after(vec![
        case("Home", look("a", Some(1))),
        Case { cluster: 1, ..case("Home", look("b", Some(2))) },
    ]);
    project.abt(&["approve", "out", "--case", "Hom"]).exits(2).says("these have pictures to approve: `Home`");
    project.abt(&["approve", "out", "--case", "Home"]).exits(2).says("add --cluster");
    project.abt(&["report", "out"]).exits(1);
    assert!(
        project
            .read("out/report.html")
            .contains("abt approve out --cluster &quot;Cluster 1&quot; --case Home")
    );
    project.abt(&["approve", "out", "--cluster", "Cluster 1", "--case", "Home"]).exits(0);
    assert_eq!(files_in(&project, "clusters/looks"), [format!("b.{VARIANT}.png")]);
}

#[test]
fn merged_shards_of_another_machine_are_approved_from_any_folder_of_the_project() {
    let (job, project) = (Project::new(), project_after(vec![]));
    write_run(&job, "1", Some((1, 2)), vec![case("One", look("one", Some(1)))]);
    write_run(&job, "2", Some((2, 2)), vec![case("Two", look("two", Some(2)))]);
    job.abt(&["report", "1", "2", "--out", "all"]).exits(1);
    job.abt(&["approve", "all"]).exits(2).says("cannot find clusters/book.csv");
    let mut command = project.command(&["approve", job.path("all").to_str().unwrap()]);
    project.finish(command.current_dir(project.path("clusters")).output().unwrap()).exits(0);
    assert_eq!([approved(&project, "one"), approved(&project, "two")], [png(1), png(2)]);
}

#[test]
fn a_journal_can_have_only_pictures_written_and_only_into_a_folder_of_looks() {
    let sound = || look("a", Some(1));
    let refused = [
        (Look { variant: "a-b-c/../../../x".into(), ..sound() }, "no browser, system and viewport"),
        (Look { workbook: "abt.toml".into(), ..sound() }, "cannot find abt.toml"),
        (Look { workbook: "new/book.csv".into(), ..sound() }, "cannot find new/book.csv"),
        (Look { actual: Some("../own.png".into()), ..sound() }, "no file in the run's folder"),
        (Look { actual: Some("results.jsonl".into()), ..sound() }, "no PNG picture"),
        (Look { actual: Some("attachments/9.png".into()), ..sound() }, "bring the run's whole folder"),
    ];
    for (look, why) in refused {
        let project = project_after(vec![case("Case", look)]);
        project.file("own.png", png(1));
        project.abt(&["approve", "out"]).exits(2).says(why);
        assert_eq!(files_in(&project, "clusters"), ["book.csv"]);
    }
    let project = project_after(vec![case("Case", look("../../abt.toml", Some(1)))]);
    project.abt(&["approve", "out"]).exits(0);
    assert!(
        files_in(&project, "clusters/looks")[0].starts_with("abt_toml+")
            && project.read("abt.toml").is_empty()
    );
}

#[test]
fn a_picture_that_kept_changing_is_refused_and_a_steady_one_beside_it_is_approved() {
    let restless = Look { kept_changing: true, ..look("clock", Some(1)) };
    let project = project_after(vec![case("Clock", restless), case("Steady", look("steady", Some(2)))]);
    project.abt(&["approve", "out", "--case", "Clock"]).exits(2).says("`clock`: the page kept changing");
    project.abt(&["approve", "out"]).exits(2).says("Approved 1 picture.").says("kept changing");
    assert_eq!(files_in(&project, "clusters/looks"), [format!("steady.{VARIANT}.png")]);
}
