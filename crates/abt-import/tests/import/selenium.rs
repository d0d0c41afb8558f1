use crate::support::{faults, rows};

/// The steps that commands with ` | ` between their cells become.
fn steps(commands: &str) -> Vec<String> {
    let row = |row: &str| format!("<tr><td>{}<td><td></tr>\n", row.trim().replace(" | ", "<td>"));
    let all = rows("a.html", format!("<table>{}</table>", commands.lines().map(row).collect::<String>()));
    all.into_iter().skip_while(|row| !row.starts_with("test case")).skip(1).collect()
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
    assert_eq!(rows("a.htm", script)[3..], ["comment | <tr><td>x</td></tr>", "report | café"]);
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
