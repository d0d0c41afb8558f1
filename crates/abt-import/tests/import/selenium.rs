use serde_json::{Value, json};

use crate::support::{faults, read, rows, shown};

/// The steps that commands with ` | ` between their cells become.
fn steps(commands: &str) -> Vec<String> {
    let row = |row: &str| format!("<tr><td>{}<td><td></tr>\n", row.trim().replace(" | ", "<td>"));
    let all = rows("a.html", format!("<table>{}</table>", commands.lines().map(row).collect::<String>()));
    all.into_iter().skip_while(|row| !row.starts_with("test case")).skip(1).collect()
}

fn test(name: &str, commands: &str) -> Value {
    let command = |row: &str| {
        let cells: Vec<&str> = row.trim().split(" | ").chain(["", ""]).collect();
        json!({ "command": cells[0], "target": cells[1], "value": cells[2] })
    };
    json!({ "id": name, "name": name, "commands": commands.lines().map(command).collect::<Vec<_>>() })
}

fn project(url: &str, tests: &[Value]) -> String {
    json!({ "url": url, "tests": tests }).to_string()
}

fn side_steps(commands: &str) -> Vec<String> {
    rows("a.side", project("", &[test("a", commands)])).split_off(3)
}

#[test]
fn text_stays_text() {
    assert_eq!(
        steps(
            "type | id=a | #1\ntype | id=a | &nbsp;x<br />\"y\"\ntype | id=a | ${a-b} &gt;&gt; ${A-B}\ntype | id=a"
        ),
        [
            "enter | id=a | \\#1",
            "enter | id=a | #\" x\n\"\"y\"\"\"",
            "enter | id=a | #[a-b] & \" >> \" & [A-B 2]",
            "enter | id=a | <empty>"
        ]
    );
}

#[test]
fn a_loop_of_jumps_becomes_a_while() {
    assert_eq!(
        steps("label | top\ngotoIf | ${n} == 0 | out\nclick | id=a\ngoto | top\nlabel | out\nclick | id=b"),
        [
            "set variable | repeat top | TRUE",
            "while | #repeat top",
            "set variable | repeat top | FALSE",
            "if | #NOT(n = 0)",
            "click | id=a",
            "set variable | repeat top | #TRUE",
            "end if",
            "end while",
            "click | id=b"
        ]
    );
}

#[test]
fn what_cannot_be_said_is_marked() {
    for (commands, why) in [
        ("while | true\ngoto | out\nendWhile\nlabel | out", "jumps into or out of a loop"),
        ("if | true\nclick | a", "never closed"),
        ("endIf", "belongs to no block"),
        ("assertText | a | regexp:a(?=b)", "regular expression"),
        ("storeEval | selenium.getTitle() | t", "Selenium's own objects"),
        ("click | document.querySelector('a')", "locator is a script"),
        ("selectFrame | a\nrunScript | x()", "for a frame"),
        ("if | true\nselectFrame | a\nendIf\nassertElementNotPresent | b", "changes the frame"),
        ("sendKeys | user | ann${KEY_TAB}hush", "a key that moves away"),
        ("sendKeys | a | ${KEY_HOME}x", "a key that moves away"),
        ("sendKeys | a | ${KEY_CTRL}", "presses no other"),
        ("mouseDownAt | a | 1,1\nmouseUpAt | a | 90.5,1", "drag to a point"),
        ("assertElementNotPresent | link=Sale; price=5", "a further part"),
        ("storeElementNotPresent | a | b", "no such command"),
    ] {
        let marks: Vec<String> = steps(commands).into_iter().filter(|row| row.starts_with("to do")).collect();
        assert!(marks.len() == 1 && marks[0].contains(why), "{commands}: {marks:?}");
    }
}

#[test]
fn addresses_move_with_the_base_url_and_other_hosts_do_not() {
    let open = |address| format!("<tr><td>open<td>{address}<td>");
    let script: String = ["/a", "b?x=${x}", "http://h:1/c", "http://h:12/d"].map(open).concat();
    let found =
        rows("a.html", format!("<link rel=selenium.base href=http://h:1/app/><table>{script}</table>"));
    assert_eq!(found[1], "setting | base url | http://h:1");
    assert_eq!(
        found[4..],
        ["navigate | /a", "navigate | #\"/app/b?x=\" & x", "navigate | /c", "navigate | http://h:12/d"]
    );
}

#[test]
fn an_old_encoding_comments_and_empty_rows_are_read() {
    let script = b"<meta charset=windows-1252><table><!--<tr><td>x</td></tr>--><tr><td><td><td><tr><td>echo<td>caf\xe9<td></table>";
    assert_eq!(rows("a.htm", script)[3..], ["// | <tr><td>x</td></tr>", "report | café"]);
}

#[test]
fn a_suite_marks_the_script_that_is_missing() {
    let found = rows("suite.html", "<table><tr><td><a href='gone%20away.html'>x</a></table>");
    assert_eq!(found[2], "test case | gone away");
    assert!(found[3].starts_with("to do | gone%20away.html: the file cannot be read"), "{found:?}");
}

#[test]
fn tests_that_run_each_other_end_in_a_mark() {
    let test = |name, other| {
        format!(r#"{{"id":"{name}","name":"{name}","commands":[{{"command":"run","target":"{other}"}}]}}"#)
    };
    let project =
        format!(r#"{{"tests":[{},{}],"suites":[{{"tests":["a"]}}]}}"#, test("a", "b"), test("b", "a"));
    assert!(rows("a.side", project).iter().any(|row| row.contains("in a circle")));
}

#[test]
fn a_bad_file_gets_its_line() {
    assert_eq!(faults("a.html", "<table>\n<tr><td>open<td>/"), ["2: the file ends inside its table"]);
    assert_eq!(
        faults("a.html", "<p>hello"),
        ["0: this file has no Selenium commands, and links to no scripts"]
    );
    let project = "{\"tests\": [\n{\"commands\": [\n{\"command\":\n7}]}]}";
    assert!(faults("a.side", project)[0].starts_with("4: this is not a Selenium IDE project: invalid type"));
}

#[test]
fn a_check_is_no_weaker_than_seleniums() {
    assert_eq!(
        steps(
            "verifyNotVisible | id=a
            assertSelectedValue | id=n | 1
            assertElementNotPresent | css=#form\\:first
            selectFrame | index=0
            assertTextPresent | Menu"
        ),
        [
            "check exists | id=a;including=hidden",
            "check absent | id=a",
            "assert exists | id=n;including=hidden;property=value:1",
            "assert absent | css=#form\\:first;including=hidden",
            "// selectFrame | index=0 | // each control names its frame",
            r"assert text contains | css=iframe, frame;including=hidden;index=1;\;css=body | Menu",
        ]
    );
}

#[test]
fn a_project_has_escapes_and_keys_follow_the_focus() {
    assert_eq!(
        side_steps(
            r"assertNotText | id=a | one\ntwo \\n
            sendKeys | id=a | x${KEY_TAB}${KEY_ENTER}
            select | id=a | label=mostly-equals:x
            click | css=#b > option:nth-child(2)"
        ),
        [
            "assert text differs | id=a | one\ntwo \\n",
            "enter more | id=a | x",
            "press in | id=a | Tab",
            "press | Enter",
            "select | id=a | x",
            "click | css=#b > option:nth-child(2)",
        ]
    );
}

#[test]
fn a_condition_is_left_to_javascript_where_the_language_would_answer_otherwise() {
    for (condition, is_plain) in [
        ("${text} === 'a'", true),
        ("${text} > 5", true),
        ("${typed} === 5", true),
        ("${text} === 5", false),
        ("${text} == true", false),
        ("${text} != ${other}", false),
        ("${typed} !== null", false),
    ] {
        let found = side_steps(&format!("executeScript | return f() | typed\nif | {condition}\nend"));
        assert_eq!(found[0], "run script | return (f()) ?? \"null\" | >>typed");
        assert_eq!(found[1].starts_with("if"), is_plain, "{found:?}");
    }
}

#[test]
fn a_value_that_never_runs_is_no_part_of_a_comments_text() {
    assert_eq!(
        side_steps("// Sign in\n//type | id=pw | hush\ntype | ui=pw | hush"),
        [
            "comment | Sign in",
            "// type | id=pw | hush",
            "to do | `type` is not translated: abt has no locator `ui=`",
            "// type | ui=pw | hush"
        ]
    );
}

#[test]
fn the_host_that_is_opened_moves_with_the_base_url() {
    for base in ["", "http://unused", "HTTP://H:80/"] {
        let opens =
            "open | http://h\nopen | http://h?q=a ${x}\nopen | http://h${port}/\nopen | http://other/";
        let found = rows("a.side", project(base, &[test("a", opens)]));
        assert_eq!(found[1], "setting | base url | http://h");
        assert_eq!(
            found[4..],
            [
                "navigate | /",
                "navigate | #\"/?q=a%20\" & x",
                "navigate | #\"http://h\" & port & \"/\"",
                "navigate | http://other/"
            ]
        );
    }
}

#[test]
fn a_test_that_is_run_shares_names_frames_and_waits_with_its_caller() {
    let caller = "store | 1 | a\nstore | 2 | A\nrun | wait\nrun | enter\nrun | wait";
    let tests = [
        test("a", caller),
        test("wait", "waitForElementVisible | id=${A} | 20000"),
        test("enter", "selectFrame | id=f"),
    ];
    let mut found = rows("a.side", project("", &tests));
    found.retain(|row| !row.starts_with("comment") && !row.starts_with("//"));
    assert_eq!(found[2], "setting | timeout | 20 s");
    assert_eq!(
        found[6..],
        [
            "do wait",
            r#"assert exists | #"id=f;\;id=" & A 2"#,
            "define action | do wait",
            r#"assert exists | #"id=" & A 2"#
        ]
    );
}

#[test]
fn each_project_runs_its_own_test_of_a_name() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["a", "b"].map(|name| {
        let tests = [test(name, "run | login"), test("login", &format!("open | /{name}"))];
        let file = folder.path().join(format!("{name}.side"));
        std::fs::write(&file, project(&format!("http://{name}"), &tests)).unwrap();
        file
    });
    let found = shown(abt_import::read_recordings(&files, Default::default(), "").unwrap());
    assert_eq!(
        found[9..],
        [
            "do login 2",
            "define action | do login",
            "navigate | /a",
            "define action | do login 2",
            "navigate | /b"
        ]
    );
}

#[test]
fn no_test_or_row_is_lost() {
    let tests = [test("a", "echo | a"), test("b", "run | c"), test("c", "run | b")];
    assert!(rows("a.side", project("", &tests)).contains(&"test case | b".into()));
    assert_eq!(steps("open | /\n<a href=help.html>click</a> | id=a"), ["navigate | /", "click | id=a"]);
}

#[test]
fn what_is_too_large_is_refused_and_never_cut() {
    let long = "x".repeat(1_000_000);
    let doubling = (0..25).map(|at| test(&at.to_string(), &format!("run | {0}\nrun | {0}", at + 1)));
    let tests: Vec<Value> =
        doubling.chain([test("25", &format!("run | none\npause | 0 | {long}"))]).collect();
    assert!(faults("a.side", project("", &tests))[0].contains("more than a million rows"));

    let folder = tempfile::tempdir().unwrap();
    let book = read("a.side", project("", &[test("a", &format!("echo | {}", &long[..40_000]))])).unwrap();
    assert!(book.write(&folder.path().join("a.xlsx"), false).unwrap_err().message.contains("longer than"));
}

#[test]
fn only_ide_4_counts_options_from_one() {
    for (version, option) in [("2.0", "index=3"), ("3.0", "index=2")] {
        let project =
            json!({ "version": version, "url": "", "tests": [test("a", "select | id=n | index=2")] });
        assert_eq!(rows("a.side", project.to_string()).split_off(3), [format!("select | id=n | {option}")]);
    }
}
