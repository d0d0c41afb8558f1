//! The end of a case leaves a moment for late reactions. A quiet page gets two frames of it, and any other page all of it.

use abt_scripts::bounds::GRACE;
use serde_json::Value;

use crate::cases::*;
use crate::support::*;

const ROWS: &str = "click | Save; lacks | Could not save";

#[test]
fn a_reaction_that_a_frame_brings_is_seen() {
    let reactions = [
        (
            "new IntersectionObserver(([it]) => it.isIntersecting && react()).observe(box)",
            "box.hidden = false",
        ),
        ("new ResizeObserver(() => box.hidden || react()).observe(box)", "box.hidden = false"),
        ("onscroll = react", "document.body.style.height = '3000px'; scrollTo(0, 50)"),
        ("onhashchange = react", "location.hash = 'saved'"),
        ("onmessage = react", "postMessage('saved')"),
        ("more.ontoggle = react", "more.open = true"),
        (
            "document.onselectionchange = () => box.hidden || react()",
            "box.hidden = false; getSelection().selectAllChildren(box)",
        ),
    ];
    for (setup, action) in reactions {
        let page = saving(&format!("const react = () => show('RESULT'); {setup}"), action);
        RUNTIME.block_on(twins(&format!("<p id=box hidden>Box</p><details id=more></details>{page}"), ROWS));
    }
}

#[test]
fn reactions_that_bring_each_other_are_followed_for_more_than_two_frames() {
    let setup = "const watch = new IntersectionObserver(all => all.forEach(({ isIntersecting, target }) => {
            if (isIntersecting) target.nextElementSibling ? target.nextElementSibling.hidden = false : show('RESULT') }));
        [...boxes.children].forEach(box => watch.observe(box))";
    let boxes = "<p hidden>Box</p>".repeat(5);
    let page = format!("<div id=boxes>{boxes}</div>{}", saving(setup, "boxes.firstChild.hidden = false"));
    RUNTIME.block_on(twins(&page, ROWS));
    let slow_frames = "<script>new ResizeObserver(() => { for (const end = Date.now() + 80; Date.now() < end;); }).observe(boxes)</script>";
    RUNTIME.block_on(twins(&(page + slow_frames), ROWS));
}

/// The milliseconds from the click until the case has ended. A mark has the real time.
async fn time_left_by(html: &str, setup: &str, action: &str) -> f64 {
    let script = saving(setup, &format!("performance.mark('click'); {action}"));
    let page = fresh().await.unwrap();
    page.navigate(&page_with(&format!("{html}{script}"))).await.unwrap();
    page.at("Save").click().await.unwrap();
    page.check_lacks("Could not save").await.unwrap();
    page.end_case().await.unwrap();
    let since_click = "() => performance.measure('end', 'click').duration";
    let time = page.evaluate(since_click, &Value::Null).await.unwrap().as_f64().unwrap();
    page.close().await;
    time
}

#[test]
fn a_page_that_may_yet_hear_of_something_gets_the_whole_moment() {
    let pages = [
        ("", "setInterval(() => {}, 30)", ""),
        ("", "", "AbortSignal.timeout(90)"),
        ("", "history.pushState({}, '')", "history.back()"),
        ("", "", "navigator.permissions.query({ name: 'geolocation' })"),
        ("", "", "new OfflineAudioContext(1, 1, 44100)"),
        ("", "", "new Audio().load()"),
        ("", "out.animate({ opacity: [0, 1] }, { duration: 90, iterations: Infinity })", ""),
        ("<video></video>", "", ""),
        ("<marquee>News</marquee>", "", ""),
        ("<iframe srcdoc=Advert></iframe>", "", ""),
        (
            "",
            "",
            "document.head.append(Object.assign(document.createElement('link'), { rel: 'preload', as: 'fetch', href: '/say/x?ms=400' }))",
        ),
    ];
    for (html, setup, action) in pages {
        let time = RUNTIME.block_on(time_left_by(html, setup, action));
        // Browsers round their clocks.
        assert!(time > GRACE.as_secs_f64() * 1000.0 - 5.0, "only {time} ms: {html} {setup} {action}");
    }
}
