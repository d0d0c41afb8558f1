use abt_journal::{Ending, Event, RunEnd, Status};
use roxmltree::{Document, Node};

use crate::sample::{case, full_run, run};
use crate::{assert_has, hostile_run, report};

fn children<'a>(document: &'a Document<'_>, name: &str) -> Vec<Node<'a, 'a>> {
    let case = document.descendants().find(|node| node.attribute("name") == Some(name)).unwrap();
    case.children().filter(Node::is_element).collect()
}

#[test]
fn each_status_has_its_element() {
    let xml = report(&full_run(0), "junit.xml");
    let document = Document::parse(&xml).unwrap();
    let elements = [
        ("Passed case", "system-out"),
        ("Failed case", "failure"),
        ("Error case", "error"),
        ("Skipped case", "skipped"),
        ("KnownBug case", "skipped"),
        ("Flaky case", "flakyFailure"),
    ];
    for (name, element) in elements {
        assert_eq!(children(&document, name)[0].tag_name().name(), element);
    }
    assert_has(
        &xml,
        &[r#"<testsuite name="Orders" tests="10" failures="3" errors="1" skipped="2" time="12.340""#],
    );
}

#[test]
fn a_case_and_its_suite_have_all_their_fields() {
    let xml = report(&full_run(0), "junit.xml");
    let document = Document::parse(&xml).unwrap();
    let [failure, output] = children(&document, "Failed case")[..] else { panic!("{xml}") };
    assert_has(failure.text().unwrap(), &["Orders!C12", "You pay 1100", "Orders!A30", "0: shop::total"]);
    assert_has(
        output.text().unwrap(),
        &[
            "Cluster: clusters/shop.xlsx:Orders",
            "Description: Two apples",
            "Tags: smoke",
            "Parameters: fruit=apples",
            "(1790000000650 ms)",
            "(1790000001884 ms)",
            "Duration: 1234 ms",
            "> The basket is open",
        ],
    );
    assert_has(
        &xml,
        &["Given a full basket", r#""parameter.country" value="Norway""#, r#""passed" value="4""#],
    );
}

#[test]
fn an_incomplete_run_is_never_green() {
    let stopped = Ending::Stopped { reason: "time is up".into() };
    for ending in [None, Some(Ending::Interrupted), Some(stopped)] {
        let mut events = run(0, vec![case("first", Status::Passed), case("second", Status::Passed)]);
        events.truncate(5);
        events.extend(ending.map(|ending| Event::RunFinished(RunEnd { finished_ms: 0, ending })));
        let xml = report(&events, "junit.xml");
        assert_has(&xml, &[r#"tests="2" failures="0" errors="1""#, "never ended: Orders › second"]);
    }
}

#[test]
fn page_text_stays_text() {
    let xml = report(&hostile_run(), "junit.xml");
    let document = Document::parse(&xml).unwrap();
    assert_eq!(document.descendants().filter(|node| node.has_tag_name("testcase")).count(), 10);
    assert!(!document.descendants().any(|node| node.has_tag_name("img")));
}

mod outside {
    use std::process::Command;

    #[test]
    #[ignore = "needs ../shared"]
    fn the_schema_accepts_it_whatever_a_page_says() {
        let schema = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/outside/junit/junit-10.xsd");
        let whole = crate::hostile_run();
        for events in [&whole[..], &whole[..5], &whole[..1]] {
            let dir = tempfile::tempdir().unwrap();
            crate::report_in(&dir.path().join("run"), events, "junit.xml");
            let mut xmllint = Command::new("xmllint");
            let checked = xmllint.args(["--noout", "--schema", schema]).arg(dir.path().join("run/junit.xml"));
            let checked = checked.output().unwrap();
            assert!(checked.status.success(), "{}", String::from_utf8_lossy(&checked.stderr));
        }
    }
}
