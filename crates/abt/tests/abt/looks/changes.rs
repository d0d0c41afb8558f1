//! What a look sees, and what it does not mind.

use std::time::Duration;

use abt_journal::Status;

use super::{Changing, browser, files_in, looks, picture};
use crate::project::Project;

/// A name, a style that has to be seen or not, and whether it is seen.
const CHANGES: [(&str, &str, bool); 13] = [
    ("nothing", "", false),
    ("a-third-of-a-pixel", "#card { transform: translate(0.3px, 0.3px) }", false),
    ("half-a-pixel", "#card { margin-left: 0.5px }", false),
    ("another-smoothing", "#card { will-change: transform; opacity: 0.999 }", false),
    ("digit", "#digit::after { content: '6' }", true),
    ("comma", "#sign::after { content: ',' }", true),
    ("three-pixels-across", "#sum { position: relative; left: 3px }", true),
    ("three-pixels-down", "#pay { position: relative; top: 3px }", true),
    ("button-colour", "#pay { background: #1d4fd0 }", true),
    ("colour-and-digit", "#pay { background: #1d4fd0 } #digit::after { content: '6' }", true),
    ("text-colour", "#sum { color: #444 }", true),
    ("pale-background", "#card { background: #fafafa }", true),
    ("thicker-line", "#card { box-shadow: inset 0 1px #999 }", true),
];
const CARD: &str = "<!doctype html><style>
    #card { width: 300px; padding: 20px; border: 1px solid #999; border-radius: 9px; font: 12px sans-serif; color: #333 }
    #pay { display: inline-block; padding: 6px 20px; border-radius: 14px; background: #1d4fc0; color: #fff }
    #digit::after { content: '8' } #sign::after { content: '.' }
    </style><div id=card><h3>Your order</h3><p id=sum>Total: 1<span id=digit></span>0<span id=sign></span>50 EUR</p><b id=pay>Pay</b></div>";

#[test]
fn a_digit_a_shift_and_a_colour_are_seen_and_smoothing_is_not() {
    let site = Changing::serve(|path, _| {
        let style = CHANGES.iter().find(|(name, ..)| path[1..] == **name).map_or("", |(_, style, _)| style);
        format!("{CARD}<style>{style}</style>")
    });
    let cases =
        CHANGES.map(|(name, ..)| format!("test case | {name}\nnavigate | /{name}\ncheck look | card\n"));
    let project = Project::with(&format!(
        "setting | timeout | 0.1 s\nsetting | viewport | 400x200\n{}",
        cases.concat()
    ));
    site.run(&project, &["book.csv", "--case", "nothing"]).exits(1).says("abt approve out --case nothing");
    assert!(!project.path("looks").exists(), "a run has approved a picture");
    project.abt(&["approve", "out"]).exits(0);
    assert!(files_in(&project, "looks")[0].starts_with(&format!("card.{}-", browser())));
    assert!(files_in(&project, "looks")[0].ends_with("-400x200.png"));
    let ran = site.run(&project, &["book.csv"]).exits(1);
    let wanted =
        CHANGES.map(|(name, _, is_seen)| (name, if is_seen { Status::Failed } else { Status::Passed }));
    assert_eq!(ran.verdicts(), wanted);
    let cause = ran.case("button-colour").first_problem().unwrap().cause.as_deref();
    assert_eq!(cause, Some("a look has changed: the colour #1d4fc0 became #1d4fd0"));
    assert_ne!(ran.case("colour-and-digit").first_problem().unwrap().cause.as_deref(), cause);
}

#[test]
fn a_restless_page_is_pictured_whole_and_steady_and_is_left_as_it_was() {
    let site = Changing::serve(|path, version| match path {
        "/inner" => format!(
            "<div id=long style='height: 400px; background: linear-gradient(red, blue)'></div><p id=sum>Sum 1{version}"
        ),
        "/slow" => {
            std::thread::sleep(Duration::from_millis(1500));
            "<div style='height: 50px; background: #0c0'></div>".into()
        }
        "/shell" => format!(
            "<body style='margin: 0; height: 100vh; display: flex'><nav>Menu</nav><main style='flex: 1; overflow: auto'><div style='height: 1900px'></div>Sum 1{version}</main>"
        ),
        _ => include_str!("restless.html").into(),
    });
    let book = |clicks: &str| {
        format!(
            "setting | timeout | 1 s
            test case | Page
            navigate | /
            {clicks}
            enter | Name | Ann
            check look | page | | css=.clock
            check script | !scrollY && !document.querySelector('canvas') && document.getAnimations().some((each) => each.playbackRate == 1 && each.animationName == 'spin')
            click | Save
            test case | Frame
            navigate | /
            scroll to | id=late
            check look | long | id=long
            check look | sum | id=sum
            test case | Shell
            navigate | /shell
            check look | shell"
        )
    };
    let project = Project::with(&book(""));
    let first = site.run(&project, &["book.csv"]).exits(1);
    assert_eq!(
        first.cases.iter().map(|case| case.problems().count()).collect::<Vec<_>>(),
        [1, 2, 1],
        "{}",
        first.text
    );
    let [page, long, shell] = [0, 1, 2].map(|case| picture(&project, &looks(&first.cases[case])[0].actual));
    let rows_of = |colour: [u8; 4]| (0..page.area().bottom).filter(|y| page.at(600, *y) == colour).count();
    assert_eq!(
        (rows_of([0x22, 0x33, 0x44, 255]), rows_of([0, 0xcc, 0, 255])),
        (40, 50),
        "the header once, and what comes late"
    );
    let pixels_of = |colour: [u8; 4]| {
        (0..600).map(|y| (0..100).filter(|x| page.at(*x, y) == colour).count()).sum::<usize>()
    };
    assert_eq!(
        [[255, 0, 0, 255], [0, 0, 255, 255]].map(pixels_of),
        [60 * 40, 0],
        "the first frame of the GIF"
    );
    assert!(!first.text.contains("kept changing"), "{}", first.text);
    assert_eq!(long.area().height(), 400);
    assert!(
        (1..400).all(|y| long.at(9, y)[0].abs_diff(long.at(9, y - 1)[0]) <= 3),
        "its screenfuls do not join up"
    );
    assert!(shell.area().height() > 1900);
    project.abt(&["approve", "out"]).exits(0).says("Approved 4 pictures");

    project.sheet("book.csv", &book("click | Save"));
    site.run(&project, &["book.csv"]).exits(0);
    site.change_to("1");
    let changed = site.run(&project, &["book.csv"]).exits(1);
    assert_eq!(
        changed.cases.iter().map(|case| case.problems().count()).collect::<Vec<_>>(),
        [0, 1, 1],
        "{}",
        changed.text
    );
}

#[test]
fn what_a_row_hovers_over_stays_so() {
    let site = Changing::serve(|_, _| {
        "<style>p { height: 50px } p:hover { background: #f80 }</style><p id=p>Tip</p>".into()
    });
    let project = Project::with(
        "test case | Hover\nnavigate | /\nhover | Tip\ncheck look | on | id=p\nclick | Tip\ncheck look | off | id=p",
    );
    let ran = site.run(&project, &["book.csv"]).exits(1);
    let colours: Vec<_> =
        looks(&ran.cases[0]).iter().map(|look| picture(&project, &look.actual).at(99, 40)).collect();
    assert_eq!(colours, [[255, 136, 0, 255], [255; 4]]);
}

#[test]
fn the_same_change_on_several_pages_is_one_cause_with_a_slider_and_a_command() {
    let site = Changing::serve(|path, version| {
        format!("<h1>{}</h1><p>Shop {version}", path[1..].replace('-', "<br>"))
    });
    let case = |(name, path)| format!("test case | {name}\nnavigate | {path}\ncheck look | {path}\n");
    let cases = [("Ann's page", "/a"), ("Second", "/b-c")].map(case).concat();
    let project = Project::with(&format!("setting | timeout | 0.1 s\nsetting | viewport | 400x200\n{cases}"));
    site.run(&project, &["book.csv"]).exits(1);
    project.abt(&["approve", "out"]).exits(0);
    site.change_to("closed");
    let ran = site.run(&project, &["book.csv"]).exits(1);
    let [one, other] = [0, 1].map(|case| ran.cases[case].first_problem().unwrap().cause.clone());
    assert!(one.is_some() && one == other, "{one:?} {other:?}");

    let reader = Project::with(&format!(
        "test case | Slider
        navigate | file://{}
        check count | css=.cause | 1
        check page contains | abt approve out --case \"Ann's page\"
        run script | document.querySelector('.look').scrollIntoView()
        check script | [...document.querySelector('.look').querySelectorAll('img')].every((each) => each.naturalWidth == 400)
        run script | document.querySelector('.look-range input').focus()
        press | End
        check script | getComputedStyle(document.querySelector('.look-old')).clipPath.includes(' 0% ')
        press | Home
        check script | getComputedStyle(document.querySelector('.look-old')).clipPath.includes('100%')",
        project.path("out/report.html").display()
    ));
    reader.run(&["book.csv", "--browser", &browser()]).exits(0);
    project.abt(&["approve", "out", "--case", "Ann's page"]).exits(0).says("Approved 1 picture.");
    assert_eq!(
        site.run(&project, &["book.csv"]).verdicts(),
        [("Ann's page", Status::Passed), ("Second", Status::Failed)]
    );
}

#[test]
fn a_page_that_is_too_wide_for_a_phone_is_pictured_whole() {
    let site = Changing::serve(|_, _| {
        "<!doctype html><meta name=viewport content='width=device-width, initial-scale=1'><body style='margin: 0'>
         <div style='width: 500px; height: 900px; border: solid #0c0; border-width: 0 9px 9px 0'></div>"
            .into()
    });
    let project = Project::with(
        "test case | Phone\nemulate phone\nnavigate | /\ncheck look | page\ncheck script | !visualViewport.pageLeft",
    );
    let ran = project.run(&["book.csv", "--base-url", &site.site.url]).exits(1);
    let (look, green) = (looks(&ran.cases[0])[0], [0, 0xcc, 0, 255]);
    let page = picture(&project, &look.actual);
    assert!(look.variant.ends_with("-390x844-phone") && ran.cases[0].problems().count() == 1);
    assert_eq!(
        [page.at(499, 899), page.at(500, 5), page.at(5, 900), page.at(508, 908)],
        [[255; 4], green, green, green]
    );
}

#[test]
fn what_is_animated_for_ever_shows_and_is_steady_unless_a_script_changes_it() {
    let site = Changing::serve(|path, version| {
        let due = |place: &str| if place == &path[1..] { version } else { "" };
        let (fading, hidden, drawn) = (due("fading"), due("hidden"), due("drawn"));
        let clock = if path == "/clock" {
            "setInterval(() => (document.body.textContent = Math.random()), 5)"
        } else {
            ""
        };
        format!(
            "<!doctype html><style>@keyframes fade {{ from {{ opacity: 0 }} to {{ opacity: 1 }} }} p {{ animation: fade 1s infinite alternate }}</style>
            <p>Due 1{fading}<p style='opacity: 0'>Due 1{hidden}</p><progress></progress>
            <svg height=30><text y=20>Due 1{drawn}<animate attributeName=opacity values='0;1;0' dur=1s repeatCount=indefinite /></text></svg>
            <script>{clock}</script>"
        )
    });
    let cases = ["same", "fading", "hidden", "drawn", "clock"].map(|name| {
        let look = if name == "clock" { name } else { "due" };
        format!("test case | {name}\nnavigate | /{name}\ncheck look | {look}\n")
    });
    let project = Project::with(&format!(
        "setting | timeout | 0.1 s\nsetting | viewport | 400x200\n{}",
        cases.concat()
    ));
    site.run(&project, &["book.csv", "--case", "same", "--case", "clock"]).exits(1);
    project
        .abt(&["approve", "out"])
        .exits(2)
        .says("Approved 1 picture.")
        .says("`clock`: the page kept changing");
    site.change_to("7");
    let ran = site.run(&project, &["book.csv"]);
    let passed: Vec<_> = ran.verdicts().into_iter().filter(|(_, status)| *status == Status::Passed).collect();
    assert_eq!(passed, [("same", Status::Passed)], "{}", ran.text);
}
