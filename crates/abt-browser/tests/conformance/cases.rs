//! Runs a few rows as a case does, for tests that are about its verdict.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use abt_browser::{Page, Result, State};

use crate::site::serve;
use crate::support::*;

/// What the pages of these tests have in common. `$` stands for a name that no other page has.
const HELPERS: &str = "<title>Shop</title><h1>Orders</h1><p id=out></p><script>
    const show = text => out.textContent = text, sleep = ms => new Promise(done => setTimeout(done, ms));
    const get = url => fetch(url).then(reply => reply.text()), post = url => fetch(url, { method: 'POST' }).then(reply => reply.text());
    const script = code => '/script?code=' + encodeURIComponent(code);
    const socket = (name = '$') => new WebSocket(`ws://${location.host}/socket/${name}`);
    const flash = (text, ms) => { const note = document.createElement('div'); note.id = 'note'; note.append(text);
        document.body.append(note); setTimeout(() => note.remove(), ms) }</script>";

pub fn page_with(html: &str) -> String {
    static PAGES: AtomicUsize = AtomicUsize::new(0);
    let name = format!("n{}", PAGES.fetch_add(1, Ordering::Relaxed));
    serve(&format!("{HELPERS}{html}").replace("${", "\0").replace('$', &name).replace('\0', "${"))
}

/// A page whose Save button runs `action`, after `setup` has run.
pub fn saving(setup: &str, action: &str) -> String {
    format!(
        "<button type=button id=save>Save</button><script>{setup}; save.onclick = async () => {{ {action} }}</script>"
    )
}

async fn run_row(page: &Page, row: &str) -> Result<()> {
    match row.split('|').map(str::trim).collect::<Vec<_>>()[..] {
        ["click", control] => page.at(control).click().await,
        ["enter", control, value] => page.at(control).enter(value).await,
        ["lacks", text] => page.check_lacks(text).await,
        ["contains", text] => page.check_contains(text).await,
        ["absent", control] => page.at(control).check_absent().await,
        ["exists", control] => page.at(control).check_exists().await,
        ["text", control, text] => page.at(control).check_text(&is(text)).await.map(drop),
        ["value", control, text] => {
            page.at(control).check_value(&is(&text.replace(" & ", "; "))).await.map(drop)
        }
        ["enabled", control, state] => page.at(control).check_state(State::Enabled, state == "yes").await,
        ["rows", table, count] => page.at(table).check_row_count(count.parse().unwrap()).await,
        ["select", list, option] => page.at(list).select(option).await,
        ["deselect", list, option] => page.at(list).deselect(option).await,
        ["set", control, state] => page.at(control).set(state == "on").await,
        ["type", text] => page.type_text(text).await,
        ["has item", list, item] => page.at(list).check_item(item, true).await,
        ["lacks item", list, item] => page.at(list).check_item(item, false).await,
        ["items", list, ref items @ ..] => {
            page.at(list).check_items(&items.iter().map(|item| item.to_string()).collect::<Vec<_>>()).await
        }
        ["cell", table, row, column, text] => {
            page.at(table).check_cell(row, column, &is(text)).await.map(drop)
        }
        ["count", control, count] => page.at(control).check_count(count.parse().unwrap()).await,
        ["title", text] => page.check_title(&is(text)).await,
        ["no errors"] => page.check_no_console_errors(vec![]).await,
        ["accept"] => page.accept_dialog(None, None).await,
        ["dismiss"] => page.dismiss_dialog(None).await,
        ["back"] => page.back().await,
        ["forward"] => page.forward().await,
        ["refresh"] => page.refresh().await,
        ["fake", path, body] => page.fake_reply(address(path), body, 200).await,
        ["delay", path, ms] => {
            page.delay_reply(address(path), Duration::from_millis(ms.parse().unwrap())).await
        }
        ["advance", seconds] => page.advance_clock(Duration::from_secs(seconds.parse().unwrap())).await,
        ["wait", ms] => {
            tokio::time::sleep(Duration::from_millis(ms.parse().unwrap())).await;
            Ok(())
        }
        _ => panic!("no such row: {row}"),
    }
}

/// Gives the warnings of a case that passes. Rows are separated by `;` and a space.
pub async fn verdict_at(address: &str, rows: &str, timeout: Duration) -> Result<Vec<String>> {
    let page = fresh().await?.with_timeout(timeout);
    let verdict = async {
        page.navigate(address).await?;
        for row in rows.split("; ") {
            run_row(&page, row).await?;
        }
        page.end_case().await?;
        page.take_failed_checks().pop().map_or(Ok(page.take_warnings()), |(_, error)| Err(error))
    };
    let verdict = verdict.await;
    page.close().await;
    verdict
}

/// Longer than any of these pages takes.
pub const TIMEOUT: Duration = Duration::from_secs(6);

/// Gives the case's warnings.
pub async fn passes(html: &str, rows: &str) -> Vec<String> {
    let verdict = verdict_at(&page_with(html), rows, TIMEOUT).await;
    verdict.unwrap_or_else(|error| panic!("a false red: {rows}\n{html}\n{error:#?}"))
}

pub async fn passes_without_stall(html: &str, rows: &str) {
    assert_eq!(passes(html, rows).await, [""; 0], "{rows}\n{html}");
}

/// `says` is part of the message or of its hint.
pub async fn is_red(html: &str, rows: &str, timeout: Duration, says: &str) {
    match verdict_at(&page_with(html), rows, timeout).await {
        Ok(warnings) => panic!("a false green: {rows}\n{html}\n{warnings:?}"),
        Err(error) => {
            let said = format!("{error} {}", error.hint.as_deref().unwrap_or_default());
            assert!(said.contains(says), "expected {says:?}: {rows}\n{html}\n{error:#?}");
        }
    }
}

/// `RESULT` in the page is the error in the broken one, and a good word in its sound twin.
pub async fn twins(html: &str, rows: &str) {
    is_red(&html.replace("RESULT", "Could not save"), rows, TIMEOUT, "Could not save").await;
    passes(&html.replace("RESULT", "Saved"), rows).await;
}

/// For a last row that must fail on a page that does nothing late.
pub async fn is_red_at_once(html: &str, rows: &str, says: &str) {
    is_red(html, rows, Duration::ZERO, says).await;
}
