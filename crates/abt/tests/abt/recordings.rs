//! Selenium IDE's recordings keep their meaning in a real browser.

use abt_journal::Status::{Failed, Passed};
use serde_json::json;

use crate::project::{Demo, Project, Ran, repository};
use crate::site::Site;

/// Imports an example, which must leave nothing to do, as book.xlsx.
pub fn imported(example: &str, flags: &[&str]) -> Project {
    let (project, file) = (Project::new(), repository().join("examples/import").join(example));
    let import = ["import", file.to_str().unwrap(), "--out", "book.xlsx"];
    project.abt(&[&import, flags].concat()).exits(0).says("with 0 rows marked");
    project
}

pub fn against_demo(project: &Project, file: &str, faults: &[&str]) -> Ran {
    let demo = Demo::with_faults(faults);
    project.run(&[file, "--base-url", &demo.url, "--timeout", if faults.is_empty() { "10" } else { "3" }])
}

fn cells(row: &str) -> Vec<&str> {
    row.split(" | ").map(str::trim).chain(["", ""]).take(3).collect()
}

fn selenese(base: &str, rows: &str) -> String {
    let cell = |text: &&str| format!("<td>{}</td>", text.replace('&', "&amp;").replace('<', "&lt;"));
    let row = |row: &str| format!("<tr>{}</tr>\n", cells(row).iter().map(cell).collect::<String>());
    format!(
        "<link rel=selenium.base href='{base}'><table>{}</table>",
        rows.lines().map(row).collect::<String>()
    )
}

#[test]
fn a_script_passes_against_the_demo_and_fails_with_a_fault() {
    let project = imported("insurance.html", &[]);
    against_demo(&project, "book.xlsx", &[]).exits(0);
    let script = repository().join("examples/import/insurance.html");
    let ran = against_demo(&project, script.to_str().unwrap(), &["wrong-premium"]).exits(1);
    let problem = ran.cases[0].problems().next().unwrap();
    assert!(problem.place.to_string().ends_with("insurance.html:22"), "{}", problem.place);
    assert_eq!(problem.actual.as_deref(), Some("1100"));
}

#[test]
fn a_project_passes_against_the_demo_and_fails_with_a_fault() {
    let project = imported("customers.side", &[]);
    let ran = against_demo(&project, "book.xlsx", &[]).exits(0);
    assert_eq!(ran.verdicts(), [("move a customer", Passed), ("keep a customer", Passed)]);
    let ran = against_demo(&project, "book.xlsx", &["cancel-deletes"]).exits(1);
    assert_eq!(ran.verdicts(), [("move a customer", Passed), ("keep a customer", Failed)]);
}

#[test]
fn recordings_merge_into_a_game() {
    let ran = against_demo(&imported("customers.side", &["--game"]), "book.xlsx", &["edit-keeps-city"]);
    assert_eq!(ran.verdicts(), [("start: move a customer", Failed), ("start: keep a customer", Passed)]);
}

#[test]
fn assert_ends_the_case_even_inside_an_action_and_verify_goes_on() {
    let project = Project::with(
        "define action | inner
         assert equal | 2 | 3
         test case | a
         check equal | 1 | 2
         assert equal | 1 | 1
         inner
         check equal | 3 | 4",
    );
    let ran = project.run(&["book.csv"]).exits(1);
    assert_eq!(ran.verdicts(), [("a", Failed)]);
    assert_eq!(ran.case("a").problems().map(|problem| problem.place.row).collect::<Vec<_>>(), [4, 2]);
}

const PAGE: &str = r#"<title>Order 17</title>
<p class=a>one</p><p class=a>two</p><p id=secret hidden>x</p><input type=hidden name=token value=t1>
<form name=f onsubmit="log('submitted'); return false"><input name=user value=A onkeyup="log('up' + event.keyCode)">
<input type=radio name=size value=s><input type=radio name=size value=l><input id=locked readonly></form>
<select id=n><option value=2>1<option value=1 id=second>2<option>three words</select>
<select id=many multiple><option>a<option>b</select>
<table id=t><tr><td>a<td>b<tr><td>c<td>d</table>
<div id=pad style="width:200px;height:40px" onclick="log(event.offsetX > 140 ? 'right' : 'left')" onmousedown="log('down')">pad</div>
<button id=ask onclick="log(confirm('Sure?'))">ask</button><button id=name onclick="log(prompt('Who'))">name</button>
<a href=/popup target=help>Open the help</a><iframe name=inner src=/frame></iframe><pre id=log></pre>
<script>function log(text) { document.getElementById('log').textContent += text + ' ' }</script>"#;

fn site() -> Site {
    Site::serve(|path| {
        Some(match path {
            "/frame" => "<p class=a>framed</p>".into(),
            "/popup" => "<title>Help</title>".into(),
            _ => PAGE.into(),
        })
    })
}

#[test]
fn the_old_ides_commands_keep_their_meaning() {
    let (site, project) = (site(), Project::new());
    let script = "open | page
        assertLocation | */app/page
        assertTitle | regexp:^Order \\d+$
        assertNotTitle | Order 2*
        assertText | css=.a | one
        assertText | css=p:contains(tw) | two
        assertNotText | css=.a:eq(1) | o*
        assertElementPresent | secret
        assertNotVisible | secret
        assertElementNotPresent | nothing
        assertValue | token | t1
        assertAttribute | name=token@type | hid*
        assertXpathCount | //p[@class='a' or @id] | 4
        assertTable | t.1.0 | c
        assertOrdered | t | pad
        assertNotEditable | locked
        assertEditable | n
        sendKeys | document.f.elements[0] | b
        assertValue | document.forms['f'].user | Ab
        check | name=size index=1
        storeChecked | name=size value=l | large
        verifyExpression | ${large} | true
        select | n | value=1
        assertSelectedLabel | n | 2
        select | n | index=0
        assertSelectedLabel | n | 1
        select | n | label=three*
        assertSelectedLabel | n | three words
        addSelection | many | b
        removeAllSelections | many
        assertValue | many
        keyUp | user | \\13
        submit | name=f
        clickAt | pad | 150,10
        mouseDown | pad
        chooseCancelOnNextConfirmation
        click | ask
        verifyConfirmation | Sure?
        answerOnNextPrompt | Ann
        click | name
        assertText | log | *up13 submitted down right down false Ann
        selectFrame | inner
        assertText | css=.a | framed
        selectFrame | relative=top
        click | link=Open * help
        waitForPopUp | help | 3000
        selectWindow | name=help
        assertTitle | Help
        close
        selectWindow | null
        store | 0 | n
        label | again
        storeEval | ${n} + 1 | n
        gotoIf | ${n} < 3 | again
        gotoIf | storedVars['n'] == 3 | three
        store | wrong | n
        goto | end
        label | three
        storeEval | var twice = storedVars['n'] * 2; twice + 1 | n
        label | end
        type | user | javascript{'n' + ${n}}
        waitForCondition | selenium.browserbot.getCurrentWindow().document.f.user.value == 'n7' | 3000
        storeTextPresent | two | shown
        assertEval | storedVars['shown'] === true | true
        verifyElementNotPresent | secret
        assertTextPresent | exact:t*o
        verifyTitle | never reached";
    project.file("old.html", selenese(&format!("{}/app/", site.url), script));
    let ran = project.run(&["old.html", "--timeout", "4"]).exits(1);
    let lines: Vec<u32> = ran.case("old").problems().map(|problem| problem.place.row).collect();
    let count = script.lines().count() as u32;
    assert_eq!((ran.case("old").status, lines), (Failed, vec![count - 2, count - 1]), "{}", ran.text);
}

#[test]
fn a_projects_loops_and_scripts_keep_their_meaning() {
    let (site, project) = (site(), Project::new());
    let script = r#"open | /
        storeJson | [{"n": 2, "tags": ["a"]}, {"n": 5, "tags": ["b"]}] | items
        executeScript | return 0 | sum
        store | 1 | text
        forEach | items | item
        times | 2
        executeScript | return ${sum} + ${item}.n | sum
        end
        executeScript | return ${text} + ${item.tags[0]} | text
        end
        assert | sum | 14
        assert | text | 1ab
        do
        executeScript | return ${sum} - 5 | sum
        repeatIf | ${sum} > 0
        while | ${text}.length < 5
        store | ${text}${item.n} | text
        end
        if | ${sum} === 0
        store | zero | found
        elseIf | ${text}.endsWith("55")
        store | ${text}${sum} | found
        else
        store | neither | found
        end
        assert | found | 1ab55-1
        store | //p[2] | place
        assertText | ${place} | two
        click | id=name
        assertPrompt | Who
        webdriverAnswerOnVisiblePrompt | ${found}
        verifyText | id=log | 1ab55-1
        verifyText | id=log | 1ab*"#;
    let command = |row| json!({ "command": cells(row)[0], "target": cells(row)[1], "value": cells(row)[2] });
    let test = json!({ "name": "new", "commands": script.lines().map(command).collect::<Vec<_>>() });
    project.file("new.side", json!({ "url": site.url, "tests": [test] }).to_string());
    let ran = project.run(&["new.side", "--timeout", "4"]).exits(1);
    let expected: Vec<_> = ran.case("new").problems().map(|problem| problem.expected.as_deref()).collect();
    assert_eq!(expected, [Some("1ab*")], "{}", ran.text);
}

#[test]
fn what_has_no_translation_is_counted_and_reported_without_its_value() {
    let project = Project::new();
    project.file("a.html", selenese("", "open | /\ntype | ui=login::password() | hush-hush\nrollup | x"));
    project
        .abt(&["import", "a.html", "--out", "a.xlsx"])
        .exits(0)
        .says("Translated 1 of 3")
        .says("2 rows marked");
    for file in ["a.html", "a.xlsx"] {
        let checked =
            project.abt(&["check", file]).exits(2).says("`rollup` is not translated").says("2 mistakes");
        assert!(!checked.text.contains("hush"), "{}", checked.text);
    }
}
