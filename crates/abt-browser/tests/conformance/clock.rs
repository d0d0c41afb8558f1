//! Setting the clock, and advancing it.

use std::time::Duration;

use crate::cases::*;
use crate::network::has_conditions;
use crate::site::{on_other_site, serve};
use crate::support::*;

#[test]
fn the_clock_holds_in_every_document_and_keeps_running() {
    run(async {
        if !has_conditions().await? {
            return Ok(());
        }
        let dated = |name: &str| {
            format!(
                "<p id=day></p><script>const tell = () => day.textContent = `{name} ${{new Date().toDateString()}}`; tell(); setInterval(tell, 36e5)</script>"
            )
        };
        let (frame, tab) = (on_other_site(&serve(&dated("Frame"))), serve(&dated("Tab")));
        let home = serve(&format!(
            "{}<iframe src='{frame}'></iframe><button onclick=\"window.open('{tab}')\">Open</button>",
            dated("Top")
        ));
        let page = fresh().await?;
        page.set_clock("2031-03-04T10:30:00".parse().unwrap(), None).await?;
        page.navigate(&home).await?;
        page.check_contains("Top Tue Mar 04 2031").await?;
        page.check_contains("Frame Tue Mar 04 2031").await?;
        let years = "[Date(), new Intl.DateTimeFormat('en').format(), new Date(performance.timeOrigin), window.Temporal?.Now.plainDateISO() ?? 2031]";
        assert_eq!(
            page.run_script(&format!("{years}.every(text => String(text).includes(2031))")).await?,
            true
        );
        page.run_script("void (window.began = Date.now())").await?;
        page.check_script(
            "Date.now() > began && new Date(0).getTime() === 0 && new Date() instanceof Date",
            &[],
        )
        .await?;

        page.at("Open").click().await?;
        page.switch_tab(None).await?;
        page.check_contains("Tab Tue Mar 04 2031").await?;
        page.advance_clock(Duration::from_secs(24 * 3600)).await?;
        page.check_contains("Tab Wed Mar 05 2031").await?;
        page.close_tab().await?;
        page.check_contains("Frame Wed Mar 05 2031").await?;
        page.refresh().await?;
        page.check_contains("Top Wed Mar 05 2031").await?;
        page.set_clock("1999-12-31T12:00:00".parse().unwrap(), Some("+02:00".parse().unwrap())).await?;
        assert_eq!(page.run_script("new Date().toISOString().slice(0, 13)").await?, "1999-12-31T10");
        Ok(())
    });
}

#[test]
fn advancing_runs_the_timers_that_fall_due_in_order() {
    run(async {
        if !has_conditions().await? {
            return Ok(());
        }
        let page = open(
            "Shop<script>var ran = [], ticks = 0, links = 0; const began = Date.now(), minute = 6e4;
            const note = name => ran.push(name + Math.round((Date.now() - began) / minute));
            setTimeout(note, 30 * minute, 'late'), setTimeout(`note('text')`, 15 * minute), setTimeout(note, 61 * minute, 'next');
            const cleared = setTimeout(note, 20 * minute, 'cleared');
            setTimeout(async () => { await 0; note('first'); clearTimeout(cleared); setTimeout(note, minute, 'nested'); throw 1 }, 10 * minute);
            setTimeout(() => { throw 1 }, minute), setInterval(() => ticks++, minute);
            const link = () => setTimeout(() => { links++; link() }, minute); link();
            setTimeout(() => { const deadline = setTimeout(note, 5000, 'deadline'); fetch('/say/a?ms=200').then(() => { clearTimeout(deadline); note('reply') }) }, 40 * minute)</script>",
        )
        .await?;
        page.advance_clock(Duration::from_secs(3600)).await?;
        let told =
            page.run_script("`${ran} ${ticks} ${links} ${Math.round(performance.now() / 6e4)}`").await?;
        assert_eq!(told, "first10,nested11,text15,late30,reply40 60 60 60");
        // What is left of a timer passes in real time.
        page.run_script("void setTimeout(() => document.title = 'Due', 600500)").await?;
        page.advance_clock(Duration::from_secs(600)).await?;
        page.check_title(&is("Due")).await?;
        assert_eq!(page.take_warnings(), [""; 0]);

        page.run_script("void setInterval(() => window.last = Date.now(), 1000)").await?;
        page.advance_clock(Duration::from_secs(30 * 24 * 3600)).await?;
        assert_eq!(page.run_script("Date.now() - last < 6e4").await?, true);
        assert!(page.take_warnings()[0].contains("repeats too often"));
        Ok(())
    });
}

#[test]
fn what_the_timers_do_is_the_outcome_of_advancing() {
    run(async {
        if !has_conditions().await? {
            return Ok(());
        }
        let later = |action: &str| format!("<script>setTimeout(async () => {{ {action} }}, 6e4)</script>");
        twins(
            &later("await post('/say/a?ms=100'); await sleep(3000); show('RESULT')"),
            "advance | 60; lacks | Could not save",
        )
        .await;
        twins(&later("flash('RESULT', 5000)"), "advance | 120; lacks | Could not save").await;
        passes_without_stall(
            &later("alert('Soon'); show('Warned')"),
            "advance | 120; accept; contains | Warned",
        )
        .await;
        let leaving = later("location = '/say/Expired'")
            + "<script>setTimeout(() => location = '/say/Wrong', 9e4)</script>";
        passes_without_stall(&leaving, "advance | 120; contains | Expired").await;
        // The page's own countdown is not run on when the case ends.
        let countdown = "<script>let left = 600; const tick = () => --left ? setTimeout(tick, 1000) : show('Over'); setTimeout(tick, 1000)</script>";
        verdict_at(&page_with(countdown), "advance | 560; lacks | Over", Duration::from_secs(60)).await?;
        Ok(())
    });
}
