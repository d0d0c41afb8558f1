//! The words beyond the core ones: each passes where it should, and each check can fail.

use abt_journal::Status::{Error, Failed, Passed};

use crate::project::Project;
use crate::site::Site;

const PAGE: &str = r#"<title>Shop front</title>
    <p id=out>Total: $1,250.50</p><input id=code value=A-17 required><button disabled style="color: red">Pay</button>
    <a href=/help target=_blank>Help</a> <a download=list-7.csv href="data:,a;b">Export</a>
    <label>Photo <input type=file onchange="log.append(files[0].name)"></label><p id=log></p>
    <p ondblclick="log.append('D')" oncontextmenu="log.append('R'); return false" onmouseover="title = 'over'" id=pad>Pad</p>
    <p draggable=true>Card</p><p ondragover="return false" ondrop="log.append('dropped')">Bin</p>
    <select id=sizes multiple><option selected>S<option selected>M</select>
    <table id=orders><tr><th>Name<th>Sum<tr><td>Bob<td>12<tr><td>Ann<td>7</table>
    <label>Day <input type=date></label><input id=moment type=datetime-local value=2030-03-04T14:30><input id=typed value=2030-12-24>
    <button onclick="setTimeout(() => document.cookie = 'late=1', 1300)">Agree</button>
    <button onclick="console.error('Known noise')">Log</button><p style="margin-top: 2000px">End</p>"#;

fn site() -> Site {
    Site::serve(|path| {
        Some(match path {
            "/help" => "<title>Help</title>".into(),
            "/api" => r#"{"orders": [{"total": 12.50, "paid": true, "name": "Bob"}]}"#.into(),
            _ => PAGE.into(),
        })
    })
}

const PASSING: &str = r#"test case | Gestures
    navigate | /
    hover | Pad
    check attribute | pad | title | over
    double click | Pad
    right click | Pad
    drag | Card | Bin
    upload | Photo | book.csv
    check text | log | DRdroppedbook.csv
    press in | code | End Backspace
    check value matches | code | ^A-1$
    check value differs | code | A-17
    enter | Day | 24.12.2030
    check value | Day | 24.12.2030
    check value | moment | 2030-03-04 14:30
    check value differs | typed | 24.12.2030
    deselect | sizes | S
    check value | sizes | M
    scroll to | End
    run script | scrollY > 1000 && args[0] | yes | >>far
    check equal | #far | yes
    scroll page | top
    run script | return scrollY | >>top
    compare numbers | #top | at most | 0
    test case | Texts and tables
    check text contains | out | 1,250
    check text lacks | out | Error
    check text differs | out | Total
    check text like | out | Total: $*.??
    check text matches | out | \d+\.50$
    check text does not match | out | ^\d
    check page matches | Bob \d+
    check number | out | more than | 1250
    check number | out | equal to | 1250 | 0.5
    check cell | orders | Bob | Sum | 12
    get cell | orders | row 2 | Name | >>name
    check contains | #name | An
    check matches | #name | ^Ann$
    check not equal | #name | Bob
    check row count | orders | 2
    check items | sizes | S | M
    check has item | sizes | M
    check lacks item | sizes | L
    check state | Pay | disabled
    check style | Pay | color | rgb(255, 0, 0)
    get attribute | Help | href | >>link
    check equal | #link | /help
    check attribute matches | Export | download | csv$
    get count | css=td | >>cells
    check count | css=td | #cells
    test case | Tabs and history
    click | Help
    switch to tab
    check title | Help
    close tab
    open tab | /?a=1
    check tab count | 2
    navigate | /help
    go back
    check url | /?a=1
    check url contains | a=1
    check title contains | front
    go forward
    refresh
    check url matches | /help$
    check title matches | ^Help$
    get title | >>title
    get url | >>url
    check contains | #url & title | /helpHelp
    switch to tab | Shop front
    test case | Files, cookies, screens and requests
    click | Export
    check download | list-*.csv | a;b
    set cookie | taste | sweet
    get cookie | taste | >>taste
    check cookie | taste | #taste
    delete cookie | taste
    check cookie absent | taste
    click | Agree
    check cookie | late | 1
    set cookie | other | 1
    delete all cookies
    check cookie absent | other
    set viewport | 600 | 400
    run script | innerWidth | >>width
    emulate phone
    run script | navigator.maxTouchPoints | >>fingers
    emulate desktop
    check equal | #width & " " & fingers | 600 5
    screenshot | front
    click | Log
    check no console errors | Known noise
    wait | 0.01
    send request | get | /api | >>reply
    check json | #reply | orders[0].total | 12.50
    check json | #reply | orders[0].paid | TRUE
    get json | #reply | orders.length | >>orders
    check equal | #orders | 1"#;

#[test]
fn every_word_does_its_work() {
    let site = site();
    let ran = Project::with(PASSING).run(&["book.csv", "--base-url", &site.url]).exits(0);
    assert_eq!(ran.cases.iter().filter(|case| case.status == Passed).count(), 4);
}

#[test]
fn every_check_can_fail_and_the_case_goes_on() {
    let checks = r#"check text contains | out | 999
        check text lacks | out | Total
        check text lacks | id=nowhere | Total
        check text differs | pad | Pad
        check text like | out | Total
        check text matches | out | ^\d
        check text does not match | out | \d
        check value matches | code | ^B
        check value differs | code | A-17
        check value differs | moment | 4.3.2030 14:30
        check value | typed | 24.12.2030
        check page matches | Eve \d
        check number | out | at most | 1250
        check number | pad | not equal to | 1
        compare numbers | 2 | < | 1
        check not equal | a | a
        check contains | a | b
        check matches | a | b
        check cell | orders | Bob | Sum | 7
        check cell | orders | Eve | Sum | 7
        check row count | orders | 3
        check items | sizes | M | S
        check has item | sizes | L
        check lacks item | sizes | S
        check state | code | optional
        check state | id=nowhere | disabled
        check attribute | Help | href | /
        check attribute matches | Help | rel | .
        check style | Pay | color | blue
        check count | css=td | 3
        check url | /help
        check url contains | help
        check url matches | help
        check title contains | Help
        check title matches | Help
        check tab count | 2
        check download | *.csv
        check cookie | none
        check cookie | taste | sour
        check cookie absent | taste
        check no console errors
        send request | get | /api | | 404
        check json | {"a": 1} | a | 2
        check json | {"a": 1} | b | 1"#;
    let rows = format!(
        "test case | Checks\nnavigate | /\nset cookie | taste | sweet\nclick | Log\n{checks}
        test case | Action\nhover | id=nowhere\nreport | not reached"
    );
    let site = site();
    let ran = Project::with(&rows).run(&["book.csv", "--base-url", &site.url, "--timeout", "0.05"]).exits(1);
    assert_eq!(ran.verdicts(), [("Checks", Failed), ("Action", Error)], "{}", ran.text);
    assert_eq!(ran.case("Checks").problems().count(), checks.lines().count(), "{}", ran.text);
}

#[test]
fn mistakes_in_their_cells_show_before_the_run() {
    let rows =
        "test case | Wrong\ncheck state | a | shiny\ncheck number | a | about | 1\ncheck text matches | a | (
        scroll page | left\nsend request | fetch | /\nclick | Type=JavaButton\npress in | a | Entr";
    let mut checked = Project::with(rows).abt(&["check", "book.csv"]).exits(2);
    for cell in ["C2", "C3", "C4", "B5", "B6", "B7", "C8"] {
        checked = checked.says(&format!("!{cell}"));
    }
}
