//! No check is judged on the old page, or before the reply has come.

use abt_browser::ErrorKind::*;

use crate::site::{dead_address, on_other_site, serve, url};
use crate::support::*;

#[test]
fn a_slow_navigation_to_a_page_with_the_same_control() {
    run(async {
        let next = serve("<input id=a><p id=where>new</p>Error");
        for opener in [
            format!("<a href={next}?ms=400>Go</a>"),
            format!("<form method=post action={next}?ms=400><button>Go</button></form>"),
            format!(
                "<button onclick='setTimeout(() => location = `{}?ms=400`, 10)'>Go</button>",
                on_other_site(&next)
            ),
        ] {
            let page = open(&format!("<input id=a><p id=where>old</p>{opener}")).await?.now();
            page.at("Go").click().await?;
            page.at("a").enter("typed").await?;
            assert_eq!((&*page.at("where").text().await?, &*page.at("a").value().await?), ("new", "typed"));
        }
        Ok(())
    });
}

#[test]
fn no_check_passes_on_the_page_that_is_being_left() {
    run(async {
        let next = serve("<title>New</title>Error");
        let first = serve(&format!(
            "<title>Old</title><a href={next}?ms=400>Link</a><form action={next}><input name=ms></form>
        <select id=jump onchange='location = `{next}?ms=400`'><option>a<option>b</select>
        <button onclick='setTimeout(() => location = `{next}`, 400)'>Later</button>
        <a href={next}?ms=400 target=inner>Framed</a><iframe name=inner srcdoc=Calm></iframe>"
        ));
        let page = fresh().await?.now();
        for link in ["Link", "Later", "Framed"] {
            page.navigate(&first).await?;
            page.at(link).click().await?;
            fails(page.check_lacks("Error").await, Mismatch, "shows");
        }
        page.navigate(&serve(&format!("<meta http-equiv=refresh content='1; url={next}'>Please wait")))
            .await?;
        fails(page.check_lacks("Error").await, Mismatch, "shows");
        page.navigate(&first).await?;
        page.at("jump").select("b").await?;
        fails(page.check_title(&is("Old")).await, Mismatch, "title");
        page.navigate(&first).await?;
        page.at("ms").enter("400").await?;
        page.press(&abt_browser::Keys::parse("Enter")?).await?;
        fails(page.at("Error").check_absent().await, Mismatch, "is on the page");
        Ok(())
    });
}

#[test]
fn no_check_passes_before_the_reply_to_a_save() {
    run(async {
        let page = open(
        "<p id=out></p><script>const show = text => out.textContent = text, slow = '/say/Error?ms=400';
        const post = () => fetch(slow, { method: 'POST' }).then(reply => reply.text());
        function xhr() { const r = new XMLHttpRequest; r.open('POST', slow); r.onload = () => show(r.response); r.send() }</script>
        <button onclick='show(`Fine`); post().then(show)'>Fetch</button><button onclick='show(`Fine`); xhr()'>XHR</button>
        <button onclick='show(`Fine`); post().then(post).then(show)'>Chain</button>
        <button onclick='show(`Fine`); setTimeout(() => post().then(show), 300)'>Debounced</button>",
    ).await?.now();
        for button in ["Fetch", "XHR", "Chain", "Debounced"] {
            page.at(button).click().await?;
            fails(page.check_lacks("Error").await, Mismatch, "shows");
        }
        page.at("Fetch").click().await?;
        let error = fails(page.at("out").check_text(&is("Fine")).await, Mismatch, "not as expected");
        assert_eq!((error.expected.as_deref(), error.actual.as_deref()), (Some("Fine"), Some("Error")));
        Ok(())
    });
}

#[test]
fn a_negative_check_waits_for_a_save_however_it_travels() {
    run(async {
        let ways = [
            (
                "Stream",
                "post('/trickle/Error?ms=400').then(reply => new Response(reply.body).text()).then(show)",
            ),
            ("Clone", "post('/trickle/Error?ms=400').then(reply => reply.clone().text()).then(show)"),
            (
                "Steps",
                "for (const step of [...'abcdefg', 'h&ms=400']) await fetch('/say/x?step=' + step); show('Error')",
            ),
            ("Chunks", "for (let n = 0; n < 12; n++) await post('/say/Error'); save()"),
            ("Opaque", "fetch(slow, { method: 'POST', mode: 'no-cors' }).then(() => show('Error'))"),
            ("Queued", "queued = true"),
            (
                "Job",
                "await post('/say/x'); const job = setInterval(() => { clearInterval(job); save() }, 300)",
            ),
            ("Animated", "await out.animate({ opacity: [1, 0.9] }, 400).finished; save()"),
            ("Framed", "inner.onload = () => show('Error'); order.submit()"),
        ];
        let buttons = ways.map(|(name, code)| {
            format!("<button onclick=\"show('Fine'); (async () => {{ {code} }})()\">{name}</button>")
        });
        let page = open(&format!(
            "{}<p id=out></p><form id=order method=post action=/say/x?ms=400 target=sink></form><iframe id=inner name=sink hidden></iframe>
            <script>const show = text => out.textContent = text, slow = '/say/Error?ms=400', post = url => fetch(url, {{ method: 'POST' }});
            const save = () => post(slow).then(reply => reply.text()).then(show);
            var queued; setInterval(() => {{ if (queued) save(); queued = false }}, 10)</script>",
            buttons.concat()
        )).await?.now();
        for (button, _) in ways {
            page.at(button).click().await?;
            let verdict = page.check_lacks("Error").await.map_err(|error| error.kind);
            assert_eq!(verdict, Err(Mismatch), "{button} {:?}", page.take_warnings());
        }
        Ok(())
    });
}

#[test]
fn a_strict_security_policy_neither_hides_a_pages_work_nor_hears_of_abt() {
    run(async {
        let strict = serve(
            "<script nonce=own>addEventListener('securitypolicyviolation', () => document.title = 'Violated');
            fetch('/say/Error?ms=400').then(reply => reply.text()).then(text => document.body.append(text))</script>
            <title>Calm</title><body>",
        );
        let page = fresh().await?.now();
        page.navigate(&format!("{strict}?policy=script-src 'nonce-own'; require-trusted-types-for 'script'"))
            .await?;
        fails(page.check_lacks("Error").await, Mismatch, "shows");
        page.check_title(&is("Calm")).await?;
        assert_eq!(page.console_errors().await?, Vec::<String>::new());
        page.run_script("document.body.innerHTML = ''").await.unwrap_err();
        Ok(())
    });
}

#[test]
fn no_check_passes_before_a_new_page_has_its_data() {
    run(async {
        let page = open("<body><script>fetch('/say/Error?ms=400').then(reply => reply.text()).then(text => document.body.append(text))</script>").await?;
        fails(page.now().check_lacks("Error").await, Mismatch, "shows");
        Ok(())
    });
}

#[test]
fn streams_polls_and_tickers_do_not_hold_a_check_for_ever() {
    run(async {
        let page = open(
            "<script>const poll = () => fetch('/say/x?ms=50').then(poll), tick = () => setTimeout(tick, 30);
        function start() { fetch('/stream').then(reply => reply.body.getReader().read()); poll(); tick();
        setInterval(() => fetch('/say/y?ms=300'), 200) }</script><button onclick=start()>Start</button>",
        )
        .await?
        .now();
        page.at("Start").click().await?;
        page.check_lacks("Error").await?;
        Ok(())
    });
}

#[test]
fn a_poll_that_was_given_up_shortens_no_other_wait_for_its_address() {
    run(async {
        let ways = [
            ("Form", "inner.onload = fail; order.submit()"),
            ("Picture", "Object.assign(new Image, { onerror: fail }).src = `/say/polled?ms=900`"),
            ("Request", "fetch(`/say/polled?ms=900`).then(fail)"),
        ];
        for (way, code) in ways {
            // The stall is remembered only while the poll's page is asked nothing more.
            let poll = "<script>const poll = () => fetch('/say/polled?ms=50').then(poll)</script>";
            let page = open(&format!("{poll}<button onclick=poll()>Poll</button>")).await?.now();
            page.at("Poll").click().await?;
            page.check_lacks("Error").await?;
            let page = open(&format!(
                "<p id=out></p><form id=order action=/say/polled target=sink><input name=ms value=900></form>
                <iframe id=inner name=sink hidden></iframe><script>const fail = () => out.textContent = 'Error'</script>
                <button onclick='{code}'>Go</button>"
            )).await?.now();
            page.at("Go").click().await?;
            assert_eq!(page.check_lacks("Error").await.map_err(|error| error.kind), Err(Mismatch), "{way}");
        }
        Ok(())
    });
}

#[test]
fn a_check_waits_until_the_page_has_heard_that_a_hidden_frame_has_loaded() {
    run(async {
        // The frame's own script keeps its `load` event well behind its reply.
        let slow =
            serve("<script>for (const end = performance.now() + 200; performance.now() < end; );</script>")
                + "?ms=400";
        let ways = [
            format!("<form method=post action={slow} target=sink><button>Go</button></form>"),
            format!("<form><button formmethod=post formaction={slow} formtarget=sink>Go</button></form>"),
            format!("<a href={slow} target=sink>Go</a>"),
            format!("<button onclick='inner.src = `{slow}`'>Go</button>"),
        ];
        for way in &ways[..if is_plain_chromium() { 2 } else { ways.len() }] {
            for (outcome, verdict) in [("Error", Err(Mismatch)), ("Saved", Ok(()))] {
                let page = open(&format!(
                    "<p id=out></p>{way}<iframe id=inner name=sink hidden></iframe>
                    <script>onclick = () => {{ inner.onload = () => out.textContent = '{outcome}' }}</script>"
                ))
                .await?
                .now();
                page.at("Go").click().await?;
                assert_eq!(page.check_lacks("Error").await.map_err(|error| error.kind), verdict, "{way}");
            }
        }
        Ok(())
    });
}

#[test]
fn a_navigation_that_brings_no_page_leaves_the_old_one_usable() {
    run(async {
        let page = open("<a href=/nothing>Empty</a> <a href=#part>Anchor</a> <a href=/report>File</a> <a href='javascript:void 0'>Void</a><input id=a>").await?.now();
        for link in ["Empty", "Anchor", "File", "Void"] {
            page.at(link).click().await?;
            page.at("a").enter(link).await?;
            page.at("a").check_value(&is(link)).await?;
        }
        Ok(())
    });
}

#[test]
fn a_check_waits_until_it_holds_and_logs_what_it_saw() {
    run(async {
        let page = open("<p id=a>0</p><script>setInterval(() => a.innerText = Math.min(+a.innerText + 1, 3), 150)</script>").await?;
        assert_eq!(page.at("a").check_text(&is("3")).await?, "3");
        let brief = page.with_timeout(std::time::Duration::from_millis(100));
        let error = fails(brief.at("a").check_text(&is("4")).await, Mismatch, "`a`");
        assert!(error.waited_for.last().unwrap().ends_with("It was \"3\"."), "{error:?}");
        Ok(())
    });
}

#[test]
fn nothing_passes_without_the_application() {
    run(async {
        let (_socket, dead) = dead_address();
        let page = fresh().await?;
        fails(page.check_lacks("Error").await, Action, "No page is open");
        fails(page.navigate(&dead).await, Down, "The application is down");
        page.navigate(&serve(&format!("<a href={dead}>Go</a>"))).await?;
        page.at("Go").click().await?;
        fails(page.check_lacks("Oops").await, Down, "The application is down");
        page.end_case().await?;
        page.navigate(&url("/say/Back")).await?;
        page.check_contains("Back").await?;
        Ok(())
    });
}

#[test]
fn a_step_that_is_dropped_half_way_leaves_the_page_usable() {
    run(async {
        let page = open("<iframe srcdoc='<p>Inner'></iframe><input id=a>").await?;
        for ms in [1, 5, 60] {
            let _ =
                tokio::time::timeout(std::time::Duration::from_millis(ms), page.at("Never").click()).await;
            page.at("a").enter(&ms.to_string()).await?;
            assert_eq!(page.at("a").value().await?, ms.to_string());
        }
        let slow = url("/say/Late?ms=3000");
        assert!(
            tokio::time::timeout(std::time::Duration::from_millis(300), page.navigate(&slow)).await.is_err()
        );
        page.end_case().await?;
        page.navigate(&url("/say/Next")).await?;
        page.check_contains("Next").await?;
        Ok(())
    });
}
