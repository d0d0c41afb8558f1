//! The pages show their secret in green, and other text in blue.

use std::fs;

use abt::picture::{Area, Image, compare};
use abt_journal::Status;
use base64::prelude::*;

use super::{Changing, looks, picture};
use crate::project::Project;

const SECRET: &str = "tiger-Lily-4711";
/// The cells of secrets.html.
const PLACES: i32 = 26;
const PICTURES: &str = "test case | Pictures
navigate | /
screenshot
check look | page
check keyboard
check title | Another
";

fn count(image: &Image, area: Area, channel: usize) -> usize {
    let stands_out = |pixel: [u8; 4]| {
        (0..3).all(|other| other == channel || pixel[channel] > pixel[other].saturating_add(90))
    };
    let points = (area.top..area.bottom).flat_map(|y| (area.left..area.right).map(move |x| (x, y)));
    points.filter(|(x, y)| stands_out(image.at(*x, *y))).count()
}

/// The numbers of the places that have green in them.
fn green_places(image: &Image) -> Vec<i32> {
    (0..PLACES)
        .filter(|place| count(image, Area::sized(320, 100).moved(place % 4 * 320, place / 4 * 100), 1) > 0)
        .collect()
}

/// The version is the secret.
fn places() -> Changing {
    let inner = |secret: &str| {
        format!("<body style='margin: 0'><b style='font: bold 20px sans-serif; color: #0c0'>{secret}</b>")
    };
    let site = std::sync::Arc::new(std::sync::OnceLock::<String>::new());
    let own = site.clone();
    let served = Changing::serve(move |path, secret| {
        match path {
        "/inner" => inner(secret),
        "/outer" => "<body style='margin: 0'><iframe src=/inner style='border: 0; height: 30px; width: 240px'></iframe>".into(),
        "/form" => "<label>Word <input type=password></label>".into(),
        _ => include_str!("secrets.html")
            .replace("THE_SECRET", secret)
            .replace("THE_HEAD", &secret[..6])
            .replace("THE_TAIL", &secret[6..])
            .replace("OTHER_SITE", &own.get().unwrap().replace("127.0.0.1", "localhost")),
    }
    });
    site.set(served.site.url.clone()).unwrap();
    served.change_to(SECRET);
    served
}

/// Also those inside SVG files.
fn all_pictures(project: &Project) -> Vec<(String, Image)> {
    let mut pictures = Vec::new();
    let names = super::files_in(project, "out/attachments").into_iter();
    for name in names.filter(|name| name.ends_with(".png") || name.ends_with(".svg")) {
        let file = fs::read(project.path("out/attachments").join(&name)).unwrap();
        let text = String::from_utf8_lossy(&file);
        let embedded = text
            .split("base64,")
            .skip(1)
            .map(|rest| BASE64_STANDARD.decode(rest.split('"').next().unwrap()).unwrap());
        let own = name.ends_with(".png").then(|| file.clone());
        pictures
            .extend(own.into_iter().chain(embedded).map(|png| (name.clone(), Image::decode(&png).unwrap())));
    }
    pictures
}

#[track_caller]
fn assert_all_are_covered(project: &Project) {
    let pictures = all_pictures(project);
    assert!(pictures.len() >= 4 && pictures.iter().any(|(name, _)| name.ends_with(".svg")));
    for (name, image) in pictures {
        assert_eq!(green_places(&image), [0; 0], "{name}");
        assert!(count(&image, image.area(), 2) > 100, "{name} shows nothing else either");
    }
}

#[test]
fn a_text_that_is_no_secret_shows_in_every_place() {
    let project = Project::with("test case | Plain\nnavigate | /\nscreenshot");
    places().run(&project, &["book.csv"]).exits(0);
    assert_eq!(green_places(&all_pictures(&project)[0].1), Vec::from_iter(0..PLACES));
}

#[test]
fn a_secret_is_in_no_picture_wherever_the_page_shows_it() {
    let (site, project) = (places(), Project::with(&format!("setting | timeout | 1 s\n{PICTURES}")));
    let ran = site.run_with_key(&project, SECRET).exits(1);
    // In a look, a mask stands for the secret, and that is green too.
    let file = &looks(&ran.cases[0])[0].actual;
    let look = picture(&project, file);
    fs::remove_file(project.path("out").join(file.as_ref().unwrap())).unwrap();
    assert_all_are_covered(&project);
    let failure = picture(&project, &ran.cases[0].problems().last().unwrap().screenshot);
    assert!(
        count(&failure, Area { left: 230, ..Area::sized(320, 100) }, 2) > 50,
        "the word after the secret is covered"
    );

    project.sheet("book.csv", "test case | Look\nnavigate | /\ncheck look | page");
    site.change_to("panda-Rose-0815");
    let other = site.run_with_key(&project, "panda-Rose-0815").exits(1);
    assert!(compare(&look, &picture(&project, &looks(&other.cases[0])[0].actual), false).is_none());
}

#[test]
fn a_value_that_is_a_secret_only_later_is_covered_in_the_pictures_that_were_saved() {
    let later = "test case | Later\nnavigate | /inner\nget text | css=b | >>seen\nnavigate | /form\nenter | Word | #\"\" & seen";
    let project = Project::with(&format!("setting | timeout | 1 s\n{PICTURES}{later}"));
    let ran = places().run(&project, &["book.csv"]).exits(1);
    assert_eq!(ran.case("Later").status, Status::Passed, "{}", ran.text);
    assert_all_are_covered(&project);
}

#[test]
fn a_secret_that_does_not_keep_still_leaves_no_picture_of_itself() {
    let style = "<title>Busy</title><body style='font: bold 40px sans-serif; color: #0c0'><p id=p style='position: absolute'>";
    let site = Changing::serve(move |path, _| {
        let script = match path {
            "/moving" => format!(
                "p.append('{SECRET}'); let x = 0; (function go() {{ p.style.left = (x += 7) % 900 + 'px'; requestAnimationFrame(go) }})()"
            ),
            _ => format!("setInterval(() => (p.textContent = p.textContent ? '' : '{SECRET}'), 15)"),
        };
        format!("{style}<script>{script}</script>")
    });
    let project = Project::with(
        "test case | Restless\nnavigate | /moving\nscreenshot\nnavigate | /flashing\nscreenshot\nscreenshot",
    );
    site.run_with_key(&project, SECRET).exits(0);
    let pictures = all_pictures(&project);
    assert!(pictures.len() == 3 && pictures.iter().all(|(_, image)| count(image, image.area(), 1) == 0));
}

#[test]
fn a_look_is_the_same_for_any_secret_and_still_sees_the_text_beside_it() {
    let site = Changing::serve(|_, version| {
        let (secret, credit) = version.split_once(' ').unwrap();
        format!(
            "<table border=1 style='margin: auto'><tr><td>Key <b id=key>{secret}</b>, credit {credit}<td>Next</table>
             <input value={secret}> <input type=password value={secret}> <select><option>{secret}</select> After"
        )
    });
    let rows = "test case | Key\nnavigate | /\ncheck page contains | #KEY\ncheck look | key\ncheck text | id=key | #KEY";
    let project = Project::with(&format!("setting | timeout | 1 s\n{rows}"));
    let run = |secret: &str, credit: &str| {
        site.change_to(&format!("{secret} {credit}"));
        site.run_with_key(&project, secret)
    };
    run("iiii1", "18").exits(1);
    project.abt(&["approve", "out"]).exits(0);
    run("WWWW-WWWW-WWWW-WWWW-22", "18").exits(0);
    let changed = run("another-one", "16").exits(1);
    assert!(looks(&changed.cases[0])[0].difference.is_some() && changed.cases[0].problems().count() == 1);
}

#[test]
fn text_that_is_covered_along_with_a_secret_is_still_compared() {
    let site = Changing::serve(|path, version| {
        let (secret, sum) = version.split_once(' ').unwrap();
        let sum = |place: &str| if place == &path[1..] { sum } else { "100" };
        let [beside, generated, field, editor, ignored] =
            ["beside", "generated", "field", "editor", "ignored"].map(sum);
        format!(
            "<!doctype html><style>#key::after {{ content: ' key {secret} {generated}' }}</style>
            <p id=key>Balance {beside} <span id=clock>{ignored}</span></p>
            <textarea>{secret} {field}</textarea><p contenteditable>{secret} {editor}</p>"
        )
    });
    let names = ["ignored", "beside", "generated", "field", "editor"];
    let book = |names: &[&str]| {
        let case = |name| format!("test case | {name}\nnavigate | /{name}\ncheck look | page | | id=clock\n");
        format!(
            "setting | timeout | 0.1 s\nsetting | viewport | 600x200\n{}",
            names.iter().map(case).collect::<String>()
        )
    };
    let project = Project::with(&book(&names[..1]));
    site.change_to(&format!("{SECRET} 100"));
    site.run_with_key(&project, SECRET).exits(1);
    project.abt(&["approve", "out"]).exits(0);
    project.sheet("book.csv", &book(&names));
    site.change_to("another-longer-key-0815 900");
    let ran = site
        .run_with_key(&project, "another-longer-key-0815")
        .says("covered along with a secret has changed");
    let wanted = names.map(|name| (name, if name == "ignored" { Status::Passed } else { Status::Failed }));
    assert_eq!(ran.verdicts(), wanted, "{}", ran.text);
}
