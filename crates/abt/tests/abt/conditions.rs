//! The words and settings for replies, time and place, as a tester meets them.

use abt_journal::Status::{Error, Failed, Passed};

use crate::project::Project;
use crate::site::Site;

const PAGE: &str = "<p id=today></p><p id=place></p><p id=out>Ready</p>
    <button onclick='save()'>Save</button><script>
    today.textContent = new Date().toLocaleString(undefined, { dateStyle: 'long', timeStyle: 'short' }) + ' = ' + new Date().toISOString().slice(0, 13);
    navigator.geolocation.getCurrentPosition(({ coords }) => place.textContent = coords.latitude);
    setTimeout(() => out.textContent = 'Expired', 30 * 6e4);
    async function save() {
        out.textContent = 'Saving';
        const body = JSON.stringify({ name: 'Müller', token: 'made-by-' + 'the-page' });
        out.textContent = await fetch('api/orders?v=1', { method: 'POST', body }).then(async reply => `${reply.status} ${await reply.text()}`, () => 'No network');
    }</script>";

fn site() -> Site {
    Site::serve(|path| Some(if path.contains("/api/") { "real" } else { PAGE }.into()))
}

#[test]
fn replies_are_changed_for_one_case() {
    let project = Project::with(
        r#"setting | timeout | 1
        before each
        navigate | /
        test case | Fake
        fake reply | /api/* | Sorry | 503
        delay reply | http://127.0.0.1:*/shop/api/orders | 3 s
        click | Save
        check text | out | Saving
        check text | out | 503 Sorry
        check request sent | post | /api/orders | "name": "Müller"
        go offline
        test case | Not sent in this case
        check request sent | POST | /api/orders
        test case | Real
        go offline
        click | Save
        check text | out | No network
        go online
        click | Save
        check text | out | 200 real
        test case | Other text
        click | Save
        check request sent | POST | /api/orders | Meier
        test case | Unmet
        fake reply | /api/order | | 500
        click | Save
        navigate | /
        test case | Cut short
        fake reply | /api/orders | | 500
        go offline
        navigate | /"#,
    );
    let ran = project.run(&["book.csv", "--base-url", &format!("{}/shop", site().url)]).exits(1);
    let verdicts: Vec<_> = ran.verdicts().into_iter().map(|(_, status)| status).collect();
    assert_eq!(verdicts, [Passed, Failed, Passed, Failed, Failed, Error], "{}", ran.text);
    let problem = |case| ran.case(case).first_problem().unwrap();
    assert!(problem("Unmet").place.to_string().ends_with("25"), "{:?}", problem("Unmet"));
    assert!(problem("Cut short").message.contains("is offline"), "{}", ran.text);
    assert!(ran.text.contains(r#"{"name":"Müller","#), "{}", ran.text);
    assert!(!(project.read("out/results.jsonl") + ran.text.as_str()).contains("made-by-the-page"));
}

#[test]
fn every_user_has_the_clock_and_the_region() {
    let project = Project::with(
        "setting | time zone | asia/tokyo
        setting | language | de_DE
        setting | location | 52.52, 13.40
        setting | cases | independent
        setting | timeout | 2
        initial
        set clock | 2031-03-04 08:00
        test case | Shared
        navigate | /
        check text contains | today | 4. März 2031 um 08:0
        check text contains | today | = 2031-03-03T23
        check text | place | 52.52
        as user | Ann
        advance clock | 2 days
        navigate | /
        check text contains | today | 6. März 2031
        check text | out | Ready
        as user | default
        check text | out | Expired
        set clock | 2032-01-01T00:30Z
        refresh
        check text contains | today | 1. Januar 2032 um 09:3
        test case | Too early
        navigate | /
        check text contains | today | 4. März 2031
        advance clock | 25 min
        check text | out | Expired",
    );
    let ran = project.run(&["book.csv", "--base-url", &site().url]).exits(1);
    assert_eq!(ran.verdicts(), [("Shared", Passed), ("Too early", Failed)], "{}", ran.text);
    assert!(ran.case("Too early").first_problem().unwrap().place.to_string().ends_with("27"), "{}", ran.text);
}

#[test]
fn mistakes_are_found_before_the_run() {
    let project = Project::with(
        "setting | time zone | Tokyo
        setting | language | German
        setting | location | 152, 13
        test case | Mistakes
        fake reply | /a | text | 99
        delay reply | /a | long
        check request sent | /a | text
        set clock | 01/02/2031
        advance clock | -3 days",
    );
    let checked = project.abt(&["check", "book.csv"]).says("write Asia/Tokyo");
    assert_ne!(checked.code, 0);
    for cell in ["C1", "C2", "C3", "D5", "C6", "B7", "B8", "B9"] {
        assert!(checked.text.contains(&format!("!{cell}: mistake")), "{cell}: {}", checked.text);
    }
}
