//! Fake and delayed replies, going offline, and the requests that were sent.

use std::time::Duration;

use abt_browser::ErrorKind::*;
use abt_browser::{BrowserKind, Page, Result};
use serde_json::{Value, json};

use crate::cases::*;
use crate::site::{on_other_site, serve, url};
use crate::support::*;

/// Gives false where the browser has said that it cannot.
pub async fn has_conditions() -> Result<bool> {
    if is_plain_chromium() {
        let page = fresh().await?;
        fails(page.fake_reply(address("/a"), "", 200).await, Action, "cannot fake");
        fails(page.set_offline(true).await, Action, "cannot go offline");
        fails(page.check_request_sent("GET", &address("*"), None).await, Action, "cannot tell");
        fails(page.advance_clock(Duration::ZERO).await, Action, "cannot advance");
    }
    Ok(!is_plain_chromium())
}

/// The status, type and text of a reply, or the name of the error.
async fn fetched(page: &Page, arguments: &str) -> Result<Value> {
    let said = "async reply => `${reply.status} ${reply.headers.get('content-type').split(';')[0]} ${await reply.text()}`";
    page.run_script(&format!("fetch({arguments}).then({said}, error => error.name)")).await
}

const ASK_WORKER: &str = "new Promise(done => { worker.onmessage = event => done(event.data); worker.postMessage(location.origin + '/say/real') })";
const START_WORKER: &str = "void (window.worker = new Worker('/script?code=' + encodeURIComponent(
    'onmessage = event => fetch(event.data).then(reply => reply.text(), error => error.name).then(postMessage)')))";

#[test]
fn a_fake_answers_pages_frames_tabs_and_workers_until_the_case_ends() {
    run(async {
        if !has_conditions().await? {
            return Ok(());
        }
        let other = on_other_site(&serve(
            "<body><script>fetch('/say/real').then(reply => reply.text()).then(text => document.body.append('Frame: ' + text))</script>",
        ));
        let home = serve(&format!(
            "<script src=/kept.js></script><a href='{other}' target=_blank>Open</a><iframe src='{other}'></iframe>"
        ));
        let page = fresh().await?;
        page.navigate(&home).await?;
        page.run_script(START_WORKER).await?;
        assert_eq!(page.run_script(ASK_WORKER).await?, "real");

        page.fake_reply(address("*/say/real"), "first", 200).await?;
        page.fake_reply(address("*/say/r*"), r#"{"name":"Müller"}"#, 503).await?;
        assert_eq!(fetched(&page, "'/say/real?page=2'").await?, r#"503 application/json {"name":"Müller"}"#);
        assert_eq!(fetched(&page, "'/say/other'").await?, "200 text/plain other");
        page.fake_reply(address("*/say/real"), "fake", 200).await?;
        assert_eq!(page.run_script(ASK_WORKER).await?, "fake");
        let put = format!(
            "'{}', {{ method: 'PUT', credentials: 'include', headers: {{ 'X-Key': '1' }} }}",
            on_other_site(&url("/say/real"))
        );
        assert_eq!(fetched(&page, &put).await?, "200 text/plain fake");
        page.fake_reply(address("/empty"), "", 204).await?;
        assert_eq!(fetched(&page, "'/empty'").await?, "204 text/plain ");

        page.fake_reply(address("/kept.js"), "document.title = 'Fake'", 200).await?;
        page.navigate(&home).await?;
        page.check_title(&is("Fake")).await?;
        page.check_contains("Frame: fake").await?;
        page.run_script(START_WORKER).await?;
        assert_eq!(page.run_script(ASK_WORKER).await?, "fake");
        page.at("Open").click().await?;
        page.switch_tab(None).await?;
        page.check_contains("Frame: fake").await?;
        page.fake_reply(address("/document"), "<h1>Größe</h1>", 200).await?;
        page.navigate(&url("/document")).await?;
        page.at("Css=h1").check_text(&is("Größe")).await?;
        page.navigate(&url("/private").replace("//", "//ann:p%40ss@")).await?;
        page.check_contains("Fetched").await?;
        assert_eq!(fetched(&page, "'/say/real'").await?, "200 text/plain fake");

        page.end_case().await?;
        assert!(page.take_failed_checks().is_empty());
        assert_eq!(fetched(&page, "'/say/real'").await?, "200 text/plain real");
        assert_eq!(fetched(&page, &put).await?, "TypeError");
        page.navigate(&home).await?;
        page.check_title(&is("Real")).await
    });
}

#[test]
fn a_rule_that_no_request_meets_fails_whatever_follows() {
    run(async {
        if !has_conditions().await? {
            return Ok(());
        }
        let html = saving("", "setTimeout(async () => show(await get('/say/real')), 2000)");
        passes(&html, "fake | /say/real | fake; click | Save").await;
        let brief = Duration::from_millis(200);
        is_red(&html, "fake | /say/reel | fake; click | Save; refresh", brief, "No request met this fake")
            .await;
        is_red(&html, "delay | /say/reel | 100; click | Save", brief, "No request met this delay").await;
        Ok(())
    });
}

#[test]
fn checks_see_a_page_that_waits_for_a_delayed_reply_and_stand_against_the_reply() {
    run(async {
        if !has_conditions().await? {
            return Ok(());
        }
        let html = saving("", "show('Working'); show(await post('/say/RESULT'))");
        let saved = html.replace("RESULT", "Saved");
        let cancel = saving(
            "const stopper = new AbortController()",
            "show('Working'); fetch('/say/a', stopper).catch(() => show('Cancelled'))",
        ) + "<button onclick='stopper.abort()'>Cancel</button>";
        let loading = "<script>show('Working'); get('/say/Loaded').then(show)</script>";
        let leaving = saving("", "await post('/say/a'); location = '/say/Gone'");
        let delayed = |rows| format!("delay | /say/* | 2500; {rows}");
        let (spinner, lacks) = (
            delayed("click | Save; contains | Working; contains | Saved"),
            delayed("click | Save; lacks | Could not save"),
        );
        let (interim, title) =
            (delayed("click | Save; contains | Working"), delayed("click | Save; title | Shop"));
        let on_load = delayed("fake | /say/Loaded | Fake; refresh; contains | Working; contains | Fake");
        passes_without_stall(
            &cancel,
            "delay | /say/a | 600000; click | Save; contains | Working; click | Cancel; contains | Cancelled",
        )
        .await;
        tokio::join!(
            async {
                // The delay does not count against the timeout.
                let warnings =
                    verdict_at(&page_with(&saved), &spinner, Duration::from_millis(1000)).await.unwrap();
                assert_eq!(warnings, [""; 0]);
                twins(&html, &lacks).await;
            },
            async {
                passes_without_stall(loading, &on_load).await;
                is_red(&saved, &interim, TIMEOUT, "while the reply was delayed").await;
                is_red(&leaving, &title, TIMEOUT, "another page").await;
            }
        );
        Ok(())
    });
}

#[test]
fn a_page_that_is_offline_hears_of_it_and_sends_nothing() {
    run(async {
        if !has_conditions().await? {
            return Ok(());
        }
        let page = open("<script>ononline = onoffline = event => document.title = event.type + ' ' + navigator.onLine</script>Shop").await?;
        page.run_script(START_WORKER).await?;
        assert_eq!(page.run_script(ASK_WORKER).await?, "real");
        page.fake_reply(address("/faked"), "fake", 200).await?;
        page.set_offline(true).await?;
        page.check_title(&is("offline false")).await?;
        assert_eq!(fetched(&page, "'/say/lost'").await?, "TypeError");
        assert_eq!(fetched(&page, "'/faked'").await?, "TypeError");
        assert_eq!(page.run_script(ASK_WORKER).await?, "TypeError");
        page.set_offline(false).await?;
        page.check_title(&is("online true")).await?;
        assert_eq!(fetched(&page, "'/faked'").await?, "200 text/plain fake");
        fails(
            page.now().check_request_sent("GET", &address("/say/lost"), None).await,
            Mismatch,
            "No such request",
        );

        page.set_offline(true).await?;
        page.open_tab().await?;
        fails(page.navigate(&url("/say/here")).await, Action, "is offline");
        page.end_case().await?;
        page.navigate(&url("/say/here")).await?;
        page.check_contains("here").await
    });
}

#[test]
fn a_cases_requests_are_found_with_their_bodies() {
    run(async {
        if !has_conditions().await? {
            return Ok(());
        }
        let page = open("<form method=post action=/say/form><input name=name value='Ann Müller'><button>Send</button></form>").await?;
        page.run_script(START_WORKER).await?;
        page.run_script(ASK_WORKER).await?;
        page.run_script(
            "const send = (path, body) => fetch('/say/' + path, { method: 'POST', body }), parts = new FormData();
            parts.append('note', 'Größe'), parts.append('file', new File(['inside'], 'a.txt'));
            await send('json', JSON.stringify({ qty: 2 })), await send('blob', new Blob(['blob Größe'])), await send('parts', parts);
            await fetch(new Request('/say/request', { method: 'POST', body: 'request body' })), await send('huge', 'x'.repeat(2e6));
            navigator.sendBeacon('/say/beacon', new Blob(['beacon body']))",
        )
        .await?;
        let sent = async |page: &Page, method, path, text| {
            page.check_request_sent(method, &address(path), text).await
        };
        sent(&page, "POST", "/say/beacon", Some("beacon body")).await?;
        sent(&page, "POST", "/say/blob", Some("blob Größe")).await?;
        page.at("Send").click().await?;
        page.check_contains("form").await?;
        fails(sent(&page.now(), "POST", "/say/blob", None).await, Mismatch, "not been sent again");
        sent(&page, "get", "/say/real", None).await?;
        for (path, text) in [
            ("/say/form", "name=Ann Müller"),
            ("/say/json", r#""qty": 2"#),
            ("/say/parts", "Größe"),
            ("/say/request", "request body"),
        ] {
            sent(&page, "POST", path, Some(text)).await?;
        }
        let error =
            fails(sent(&page.now(), "POST", "/say/json", Some("3")).await, Mismatch, "not with this text");
        assert!(error.actual.as_ref().unwrap().ends_with(&json!({ "qty": 2 }).to_string()), "{error:?}");
        let error =
            fails(sent(&page.now(), "POST", "/say/huge", Some("y")).await, Mismatch, "not with this text");
        assert!(error.actual.as_ref().unwrap().contains("over 1 MB"), "{error:?}");
        let error = fails(sent(&page.now(), "PUT", "/say/json", None).await, Mismatch, "No such request");
        assert!(error.actual.as_ref().unwrap().contains(&format!("POST {}", url("/say/json"))), "{error:?}");
        page.end_case().await?;
        fails(sent(&page.now(), "POST", "/say/json", None).await, Mismatch, "No such request");
        Ok(())
    });
}

#[test]
fn a_service_worker_meets_fakes_and_serves_a_page_that_is_offline() {
    run(async {
        if !has_conditions().await? {
            return Ok(());
        }
        let page = open("Shop").await?;
        page.run_script(
            "const code = `onactivate = () => clients.claim(); onfetch = event => event.respondWith(fetch(event.request).catch(() => new Response('Stored')))`;
            await navigator.serviceWorker.register('/script?code=' + encodeURIComponent(code))",
        )
        .await?;
        page.check_script("!!navigator.serviceWorker.controller", &[]).await?;
        page.fake_reply(address("/say/real"), "fake", 200).await?;
        let answer = fetched(&page, "'/say/real', { method: 'POST', body: 'sent' }").await?;
        page.check_request_sent("POST", &address("/say/real"), Some("sent")).await?;
        if options().kind == BrowserKind::Firefox {
            fails(page.set_offline(true).await, Action, "service worker");
            page.end_case().await?;
            fails(
                Err::<(), _>(page.take_failed_checks().remove(0).1),
                Mismatch,
                "let a request past this fake",
            );
            return Ok(());
        }
        assert_eq!(answer, "200 text/plain fake");
        page.set_offline(true).await?;
        page.refresh().await?;
        page.check_contains("Stored").await
    });
}
