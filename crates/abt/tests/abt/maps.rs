//! Interface maps and recognition strings, from their files to a real page.

use crate::project::Project;
use crate::site::Site;

const PAGE: &str = r#"<title>Sign in now</title><p id=log>Log: </p><p class=err role=alert><b>Bad password</b></p>
    <input name=user formcontrolname=email><input name=pw><p>x=5</p>
    <button onclick="log.append('outer ')">Go</button>
    <div class=card><button onclick="log.append('inner ')">Go</button></div>
    <table><tr><td>Ann<td><button onclick="log.append('Ann')">Delete</button>
    <tr><td>Bob;Index=1<td><button onclick="log.append('Bob')">Delete</button></table>
    <iframe id=f srcdoc="<a href=#>Help</a>"></iframe>"#;

/// In Windows-1252.
const FIRST: &[u8] = b"# Gr\xf6\xdfe\n! User=id=nowhere\n[ApplicationConstants]\nField=wrong\n[Login]
    Login=\"Caption={Sign in*}\"\nUser=\":PASM:Type=EditBox;Name={^Field}\" ; the first field\nSomeFlag
    Pass=Name=old\nPass=Name=pw\nError=css=.err\nMail=formcontrolname=email\nSize=Text=Gr\xf6\xdfe
    [Card]\nCard=Type=Card\nGo=Text=Stop\nError=css=.other\n[Other]\nOther=\"Type=Window;Caption=Other\"\nUser=Name=user";

const SECOND: &str =
    "\u{feff}[applicationconstants]\r\nfield=user\r\n[CARD]\r\ngo=\"type=pushbutton;text=Go\"";

const HOLDS: &str = r"enter | login.user | Kim
    enter | Pass | other
    check value | name=pw | other
    check value | mail | Kim
    check exists | login.login
    check absent | other.user
    click | card.go
    click | list.delete(Ann)
    click | list.delete(Bob;Index=1)
    check text | id=log | Log: inner AnnBob
    check exists | list.cell(Bob;Index=1)
    check absent | list.cell(Ann;Index=1)
    check exists | x=5
    check exists | Type=HTMLFrame;FRAMEID=f;\;link=Help";

const FAILS: &str = "check absent | Error
    check absent | formcontrolname=email
    check absent | id = log
    check absent | //p[@class='err']
    check absent | xpath=//b/text()
    check absent | text=Bad password;role=alert";

#[test]
fn maps_find_their_controls_and_no_name_is_absent_by_accident() {
    let project = Project::with(&format!(
        "use | first.map\nuse | second.map
        window | list\ncontrol | delete(who) | Delete in row {{who}}\ncontrol | cell(text) | text={{text}}
        test case | Holds\nnavigate | /\n{HOLDS}"
    ));
    project.sheet(
        "fails.csv",
        &format!("use | first.map\nsetting | timeout | 0.05\ntest case | Fails\nnavigate | /\n{FAILS}"),
    );
    project.file("first.map", FIRST);
    project.file("second.map", SECOND.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    project.file("abt.toml", "[control-types]\nCard = '.card'");
    let site = Site::serve(|_| Some(PAGE.into()));
    let ran = project.run(&["book.csv", "fails.csv", "--base-url", &site.url, "--workers", "1"]).exits(1);
    assert_eq!(ran.case("Holds").status, abt_journal::Status::Passed, "{}", ran.text);
    let is_there = |problem: &&abt_journal::Problem| problem.message.ends_with("is on the page.");
    assert_eq!(ran.case("Fails").problems().filter(is_there).count(), FAILS.lines().count(), "{}", ran.text);
}

#[test]
fn a_mapped_name_is_narrowed_by_its_section() {
    let page = "<h2>Members</h2><ul><li>Ann <button onclick='document.title = 1'>Remove</button></ul>
        <h2>Guests</h2><ul><li>Ann <button onclick='document.title = 2'>Remove</button></ul><input aria-label=Note>";
    let project = Project::with(
        "window | list\ncontrol | drop | css=button\ntest case | Sections\nnavigate | /
        click | list.drop under Guests\ncheck title | 2\nclick | drop in row Ann under Members\ncheck title | 1
        enter | Note | a\ntype | b\ncheck value | Note | ab",
    );
    let site = Site::serve(move |_| Some(page.into()));
    project.run(&["book.csv", "--base-url", &site.url]).exits(0);
}

#[test]
fn a_renamed_control_is_pointed_out_night_after_night() {
    let project = Project::with("setting | timeout | 0\ntest case | Save\nnavigate | /\nclick | Save");
    let night = |text: &'static str| {
        let site = Site::serve(move |_| Some(format!("<button id=go>{text}</button><button>Undo</button>")));
        project.run(&["book.csv", "--base-url", &site.url])
    };
    night("Save").exits(0);
    for _ in 0..2 {
        night("Keep").exits(1).says("is now called `Keep`");
    }
}
