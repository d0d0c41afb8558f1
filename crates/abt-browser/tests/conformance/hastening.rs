//! A wait for timers and animations is cut short, unless the page or its server could tell.

use std::time::Duration;

use serde_json::Value;

use crate::cases::*;
use crate::support::*;

/// Open shows a panel with OK, which slides in for 900 ms.
fn panel(on_open: &str, on_ok: &str) -> String {
    format!(
        "<button id=opener_>Open</button><div id=panel hidden><button id=ok>OK</button></div>
        <style>#panel {{ animation: slide .9s }} @keyframes slide {{ from {{ translate: 300px }} }}</style>
        <script>let ready = false, at; const gained = () => performance.now() - performance.mark('now').startTime;
        opener_.onclick = async () => {{ {on_open}; panel.hidden = false }}; ok.onclick = async () => {{ {on_ok} }}</script>"
    )
}

const ROWS: &str = "click | Open; click | OK; contains | Done";

/// How far the page's clock has been put forward when OK is clicked. A mark has the real time.
async fn gained(on_open: &str) -> f64 {
    let page = fresh().await.unwrap();
    page.navigate(&page_with(&panel(on_open, ""))).await.unwrap();
    page.at("Open").click().await.unwrap();
    page.at("OK").click().await.unwrap();
    let gained = page.evaluate("() => gained()", &Value::Null).await.unwrap().as_f64().unwrap();
    page.close().await;
    gained
}

#[test]
fn a_panel_that_slides_in_is_not_waited_for() {
    RUNTIME.block_on(async {
        // On a very busy machine the panel may be in before the next step asks.
        for _ in 0..5 {
            if gained("").await > 16.0 {
                return;
            }
        }
        panic!("the wait is never cut short");
    });
}

#[test]
fn work_that_reads_the_date_or_sends_a_change_gets_real_time() {
    for work in ["at = Date.now()", "at = new Date", "await post('/say/x')"] {
        assert!(RUNTIME.block_on(gained(work)) < 1.0, "{work}");
    }
}

#[test]
fn a_panel_that_ignores_early_clicks_takes_the_click() {
    let guards = [
        ("setTimeout(() => ready = true, 890)", "ready"),
        ("sleep(400).then(() => sleep(400)).then(() => ready = true)", "ready"),
        (
            "setTimeout(() => at = 1, 1500); sleep(800).then(() => sleep(800)).then(() => ready = at); await sleep(0)",
            "await sleep(1000), ready",
        ),
        ("let n = 0; setInterval(() => ready = ++n > 7, 100)", "ready"),
        ("panel.onanimationend = () => ready = true", "ready"),
        ("at = Date.now()", "Date.now() - at > 850"),
        ("at = performance.now()", "performance.now() - at > 850"),
        ("at = event.timeStamp", "event.timeStamp - at > 850"),
    ];
    for (on_open, is_ready) in guards {
        let page = panel(on_open, &format!("if ({is_ready}) show('Done')"));
        RUNTIME.block_on(passes_without_stall(&page, ROWS));
    }
}

#[test]
fn an_interval_keeps_its_beat_after_late_rounds() {
    // Each round is followed by work that makes the next one late.
    let on_open = "let n = 0; const work = () => { for (const end = performance.now() + 45; performance.now() < end;); };
        setInterval(() => { ready = ++n > 7; n < 7 && setTimeout(work, 85) }, 100)";
    let page = panel(on_open, "show(ready ? 'Done' : 'Early')");
    RUNTIME.block_on(async {
        // A very busy machine drops whole rounds.
        for _ in 0..8 {
            if verdict_at(&page_with(&page), ROWS, Duration::from_secs(1)).await.is_ok() {
                return;
            }
        }
        panic!("the interval always falls behind the animation");
    });
}

#[test]
fn an_animation_that_is_given_its_start_runs_at_once_afterwards() {
    let start = "const fade = out.animate({ opacity: [0, 1] }, 5000); fade.startTime = performance.now();
        if (Math.abs(fade.currentTime) < 400 && Math.abs(fade.startTime - document.timeline.currentTime) < 400) show('Done')";
    RUNTIME.block_on(passes_without_stall(
        &panel("", &format!("await new Promise(requestAnimationFrame); {start}")),
        ROWS,
    ));
}

#[test]
fn what_shows_for_a_moment_of_the_wait_is_seen() {
    let page = panel("setTimeout(() => flash('RESULT', 300), 200)", "show('Done')");
    RUNTIME.block_on(twins(&page, "click | Open; lacks | Could not save; click | OK; contains | Done"));
}

#[test]
fn no_deadline_beats_its_reply() {
    let ask = "const deadline = setTimeout(show, 1000, 'Too late'); get('/say/x?ms=100').then(() => clearTimeout(deadline))";
    let page = panel(ask, "document.body.append('Done')");
    RUNTIME
        .block_on(passes_without_stall(&page, "click | Open; click | OK; contains | Done; lacks | Too late"));
}

#[test]
fn a_server_gets_its_time_between_a_change_and_the_question_about_it() {
    let work = "await post('/job/$/x?ms=500'); sleep(700).then(() => get('/job/$/Done?ms=500')).then(show)";
    RUNTIME.block_on(passes_without_stall(&panel(work, ""), ROWS));
}

#[test]
fn a_page_may_replace_the_function_that_tells_the_date() {
    let page = saving("Date.now = () => new Date().getTime()", "show(Date.now() > 1e12 ? 'Done' : 'Wrong')");
    RUNTIME.block_on(passes_without_stall(&page, "click | Save; contains | Done"));
}
