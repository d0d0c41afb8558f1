//! Which cases keep a replay, and what is in its files.

use std::sync::atomic::Ordering;

use abt_journal::Status::{Failed, Flaky, Passed};
use serde_json::Value;

use super::{read_script, replay_of, shop};
use crate::project::Project;
use crate::site::Site;

fn rows(replay: &Value) -> &Vec<Value> {
    replay["rows"].as_array().unwrap()
}

const THREE_CASES: &str = "setting | timeout | 1
    before each
    navigate | /
    test case | Good
    check title | Shop
    test case | Bad
    check equal | 1 | 2
    test case | Bad too
    as user | Bob
    navigate | /second
    check equal | 1 | 2
    as user | default
    check title | Shop";

#[test]
fn cases_that_do_not_pass_keep_theirs_and_share_the_assets() {
    let (project, shop) = (Project::with(THREE_CASES), shop());
    let run =
        |more: &[&str]| project.run(&[&["book.csv", "--base-url", &shop.site.url], more].concat()).exits(1);
    let ran = run(&[]);
    assert_eq!(ran.verdicts(), [("Good", Passed), ("Bad", Failed), ("Bad too", Failed)]);
    let [good, bad, bad_too] = [0, 1, 2].map(|index| ran.cases[index].replay.clone());
    assert_eq!((good, bad.as_ref().unwrap().assets.len()), (None, 6));
    assert_eq!(bad.unwrap().assets, bad_too.unwrap().assets);

    let replay = replay_of(&project, ran.case("Bad too"));
    let tab = |row: usize| &replay["moments"][rows(&replay)[row]["after"].as_u64().unwrap() as usize]["tab"];
    assert!(tab(1) != tab(4) && tab(1) == tab(6), "each user has their own page: {}", replay["rows"]);

    assert!(run(&["--replay", "all"]).cases.iter().all(|case| case.replay.is_some()));
    project.file("abt.toml", "replay = 'off'");
    assert!(run(&[]).cases.iter().all(|case| case.replay.is_none()));
    assert!(!project.read("out/report.html").contains("abtReplay"));
}

#[test]
fn a_failed_attempt_keeps_its_own_and_shards_bring_theirs_along() {
    let tries = std::sync::atomic::AtomicUsize::new(0);
    let site = Site::serve(move |path| match path {
        "/a.css" => Some("p { color: teal }".into()),
        "/" => Some(format!(
            "<link rel=stylesheet href=a.css><p>Try {}",
            tries.fetch_add(1, Ordering::Relaxed) + 1
        )),
        _ => Some(String::new()),
    });
    let project = Project::with(
        "test case | Twice\nnavigate | /\nget text | css=p | >>said\ncheck equal | #said | Try 2",
    );
    for shard in ["1", "2"] {
        let of = format!("{shard}/2");
        project.abt(&[
            "run",
            "book.csv",
            "--base-url",
            &site.url,
            "--retries",
            "1",
            "--shard",
            &of,
            "--out",
            shard,
        ]);
    }
    let ran = project.abt(&["report", "1", "2", "--out", "out"]).exits(0);
    let case = ran.case("Twice");
    assert_eq!((case.status, &case.replay), (Flaky, &None));
    let replay = case.earlier_attempts[0].replay.as_ref().unwrap();
    assert!(project.read(&format!("out/{}", replay.file)).contains("Try 1"));
    assert_eq!(read_script(&project, &format!("out/{}", replay.assets[0]))["text"], "p { color: teal }");
    assert!(project.read("out/report.html").contains(&format!("data-replay=\"{}\"", replay.file)));
}

#[test]
fn a_secret_that_comes_to_light_in_a_later_case_is_masked_too() {
    let site = Site::serve(|_| Some("<p>It is <b>late-</b>Kq4-key</p><input type=password>".into()));
    let project = Project::with(
        r#"test case | Shows it
        navigate | /
        check equal | 1 | 2
        test case | Types it
        enter | css=input | #"late-" & "Kq4-key""#,
    );
    let ran = project.run(&["book.csv", "--base-url", &site.url]).exits(1);
    let replay = replay_of(&project, ran.case("Shows it")).to_string();
    assert!(replay.contains("It is ") && !replay.contains("Kq4") && !replay.contains("late-"), "{replay}");
}

#[test]
fn a_long_case_on_a_page_that_never_rests_keeps_its_last_rows() {
    let page = "<p id=n>0</p><button onclick='n.textContent++; churn()'>More</button><div id=noise hidden></div><script>
        const churn = () => noise.textContent = String(Math.random()).repeat(30000); setInterval(churn, 20)</script>";
    let site = Site::serve(move |_| Some(page.into()));
    let project = Project::with(&format!(
        "test case | Long\nnavigate | /\n{}check equal | 1 | 2",
        "click | More\n".repeat(70)
    ));
    let ran = project.run(&["book.csv", "--base-url", &site.url]).exits(1);
    let file = project.path("out").join(&ran.case("Long").replay.as_ref().unwrap().file);
    assert!(file.metadata().unwrap().len() < 27 << 20);
    let replay = replay_of(&project, ran.case("Long"));
    assert!(replay["left_out"].as_u64().unwrap() > 10 && rows(&replay).len() > 30, "{}", replay["left_out"]);
    let moments = replay["moments"].as_array().unwrap();
    assert!(moments[moments.len() - 5..].iter().any(|moment| moment.to_string().contains(r#"["70"]"#)));
}

#[test]
fn the_report_says_what_differs_from_the_night_that_passed() {
    let (shop, project) = (shop(), Project::new());
    for (night, word) in [("1", "Ann"), ("2", "Bob")] {
        shop.is_broken.store(night == "2", Ordering::Relaxed);
        let rows = format!(
            "test case | Order\nnavigate | /\nenter | Name | {word}\nclick | Save\nget text | id=status | >>said\ncheck equal | #said | Saved"
        );
        project.sheet("book.csv", &rows);
        project.abt(&["run", "book.csv", "--base-url", &shop.site.url, "--out", &format!("nights/{night}")]);
    }
    let report = project
        .read("nights/2/report.html")
        .replace("<code>", "")
        .replace("</code>", "")
        .replace("&#x2f;", "/");
    let lines = [
        "POST /api/orders/* got 500, and got 200 then.",
        "The console has a new error: Could not save for",
        "Row 3 is enter | Name | Bob, and was enter | Name | Ann then.",
    ];
    let places = lines.map(|line| report.find(line).unwrap_or_else(|| panic!("the report lacks: {line}")));
    assert!(places.is_sorted());
}
