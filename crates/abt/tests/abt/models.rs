//! Navigation models, UML and GraphWalker models, from the file to the verdict.

use abt_journal::Status::Passed;

use crate::project::{Demo, Project, Ran, repository};
use crate::recordings::{against_demo, imported};
use crate::site::Site;

fn bad(ran: &Ran) -> Vec<&str> {
    ran.verdicts().into_iter().filter(|(_, status)| *status != Passed).map(|(name, _)| name).collect()
}

#[test]
fn a_navigation_model_passes_with_new_rows_and_fails_with_a_fault() {
    let project = imported("insurance.xml", &[]);
    project.abt(&["check", "book.xlsx"]).exits(0).says("No mistakes: 5 cases");
    project.abt(&["data", "add", "book.xlsx", "--seed", "7"]).exits(0).says("Added 1 row to `path 2`");
    assert_eq!(against_demo(&project, "book.xlsx", &[]).exits(0).cases.len(), 7);
    let model = repository().join("examples/import/insurance.xml");
    let ran = against_demo(&project, model.to_str().unwrap(), &["wrong-premium"]).exits(1);
    let [name] = bad(&ran)[..] else { panic!("{}", ran.text) };
    assert!(name.starts_with("welcome > form > accepted: path 1 row 2"), "{name}");
    assert!(ran.case(name).problems().next().unwrap().place.to_string().ends_with("insurance.xml:17"));
}

#[test]
fn the_model_in_the_docs_passes_and_keeps_its_password_secret() {
    let (project, demo) = (Project::new(), Demo::with_faults(&[]));
    let page = std::fs::read_to_string(repository().join("docs/importing.md")).unwrap();
    project.file("m.xml", page.split("```xml\n").nth(1).unwrap().split("```").next().unwrap());
    let run = ["m.xml", "--base-url", &demo.url, "--var", "password=open-sesame"];
    assert_eq!(project.run(&run).exits(0).cases.len(), 2);
    assert!(!project.read("out/results.jsonl").contains("open-sesame"));
}

#[test]
fn uml_passes_against_the_demo_and_fails_with_a_fault() {
    let project = imported("customers.xmi", &[]);
    assert_eq!(against_demo(&project, "book.xlsx", &[]).exits(0).says("Move a customer").cases.len(), 2);
    let ran =
        against_demo(&imported("customers.xmi", &["--game"]), "book.xlsx", &["edit-keeps-city"]).exits(1);
    assert_eq!(bad(&ran), ["Sign in: Sign in > Edit > Cancel > Edit > Save"]);
    assert!(!ran.text.contains("open-sesame"));
}

#[test]
fn a_model_finds_an_attribute_before_a_text_in_any_frame_and_fills_in_each_kind_of_field() {
    let site = Site::serve(|path| {
        Some(match path {
            "/" => "<a href=/wrong>go</a><iframe src=/inner></iframe>".into(),
            "/inner" => "<form action=/sent target=_top><input name=a value=kept><input type=checkbox name=b>\
                         <input type=radio name=c value=x><input type=radio name=c value=y><button id=go>Send</button></form>"
                .into(),
            _ => format!("<p id=got>{}</p><input id=v value=1>", path.replace('&', " ")),
        })
    });
    let project = Project::new();
    project.file(
        "m.xml",
        format!(
            r#"<website base="{}"><home id="a"><data locator="a"/><data locator="b" type="checkbox" required="true"/>
            <data locator="c" type="radio" value="y"/></home>
            <state id="b"><assert locator="//p" value="/sent?a=kept b=on c=y"/><assert locator="got" type="notText" value="x"/>
            <assert locator="v" type="notValue" value="2" ref="t"/></state>
            <transition from="a"><action target="go" event="mouseover"/><action target="go"/><to state="b" id="t"/></transition></website>"#,
            site.url
        ),
    );
    assert_eq!(project.run(&["m.xml"]).exits(0).cases.len(), 2);
}

#[test]
fn a_graphwalker_model_plays_by_its_guards_once_its_marks_are_dealt_with() {
    let project = Project::new();
    project.file(
        "m.json",
        r#"{"models": [{"name": "m", "startElementId": "e0", "actions": ["n = 0; open = false;"],
            "vertices": [{"id": "a", "name": "v_A"}, {"id": "b"}],
            "edges": [{"id": "e0", "targetVertexId": "a"},
              {"sourceVertexId": "a", "targetVertexId": "a", "guard": "n<2", "actions": ["n++", "open = n >= 2"]},
              {"sourceVertexId": "a", "targetVertexId": "b", "guard": "open && !(n == 1)"}]}]}"#,
    );
    project.abt(&["import", "m.json", "--out", "m.xlsx"]).exits(0).says("1 row marked");
    project
        .abt(&["check", "m.json"])
        .exits(2)
        .says("m.json:2: mistake: still to do: write the checks of `v_A`");
    project.file("m.json", project.read("m.json").replace("v_A", ""));
    let ran = project.run(&["m.json"]).exits(0);
    assert_eq!(ran.verdicts(), [("unnamed: to unnamed > to unnamed > to unnamed 2", Passed)]);
}

mod outside {
    use super::*;

    /// Those files name live hosts, so nothing here runs them.
    #[test]
    #[ignore = "needs ../shared"]
    fn every_recording_and_model_imports_with_no_mistake_but_its_marks() {
        let folders = [
            "selenese/continuum",
            "selenese/selenese-runner",
            "selenese/selenium-ide",
            "side",
            "graphwalker",
            "xmi",
        ];
        let folders =
            folders.map(|folder| repository().join("../shared/outside").join(folder).read_dir().unwrap());
        let files: Vec<_> = folders.into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
        assert_eq!(files.len(), 28);
        for file in files {
            let project = Project::new();
            let imported = project.abt(&["import", file.to_str().unwrap(), "--out", "a.xlsx"]).exits(0);
            let variables = ["--var", "autotest_user_email=a", "--var", "autotest_user_password=b"];
            let checked = project.abt(&[&["check", "a.xlsx"], &variables[..]].concat());
            let marks = checked.text.matches(": mistake: still to do").count();
            assert_eq!(checked.text.matches(": mistake: ").count(), marks, "{file:?}: {}", checked.text);
            imported.says(&format!("with {marks} row"));
            checked.exits(if marks == 0 { 0 } else { 2 });
        }
    }
}
