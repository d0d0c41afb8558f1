//! Nothing passes because a page is broken, or keeps its text where it is hard to read.

use std::time::Duration;

use abt_browser::ErrorKind::*;

use crate::cases::*;
use crate::site::{on_other_site, serve, url};
use crate::support::*;

/// For a row that waits in vain.
const BRIEF: Duration = Duration::from_secs(1);

#[test]
fn a_negative_check_proves_nothing_on_a_broken_page() {
    RUNTIME.block_on(async {
        let failing = saving("", "location = '/failing'");
        is_red(&failing, "click | Save; lacks | Could not save", BRIEF, "status 500").await;
        is_red(&failing, "click | Save; absent | Delete", BRIEF, "status 500").await;
        passes(&failing, "click | Save; contains | Sorry; lacks | Traceback").await;
        passes(&saving("", "location = '/no-such-page'"), "click | Save; lacks | Could not save").await;
        for delay in ["", "await sleep(700);"] {
            let crashing = saving("", &format!("{delay} document.body.innerHTML = '<div id=root></div>'"));
            is_red(
                &crashing,
                "contains | Orders; click | Save; lacks | Could not save",
                BRIEF * 2,
                "shows nothing",
            )
            .await;
        }
        passes(&saving("", "document.body.replaceChildren()"), "click | Save; title | Shop; lacks | Orders")
            .await;
    });
}

#[test]
fn text_in_an_object_or_a_closed_shadow_root() {
    let closed = "<div id=host></div><script>const root = host.attachShadow({ mode: 'closed' })</script>";
    RUNTIME.block_on(async {
        for html in [
            "<object data='/say/RESULT'></object>".to_owned(),
            format!("{closed}<script>root.innerHTML = '<p>RESULT'</script>"),
            format!("{closed}{}", saving("", "await sleep(700); root.innerHTML = '<p>RESULT'")),
        ] {
            let rows = if html.contains("Save") {
                "click | Save; lacks | Could not save"
            } else {
                "lacks | Could not save"
            };
            is_red(&html.replace("RESULT", "Could not save"), rows, BRIEF * 2, "Could not save").await;
            passes(&html.replace("RESULT", "Saved"), rows).await;
        }
        let form = format!(
            "{closed}<script>root.innerHTML = '<label>Name <input></label><button>Greet</button>';
            root.lastChild.onclick = () => show('Hello ' + root.querySelector('input').value)</script>"
        );
        passes(&form, "enter | Name | Ann; click | Greet; text | out | Hello Ann").await;
    });
}

#[test]
fn a_closed_shadow_root_that_the_markup_declares() {
    let page = "<div><template shadowrootmode=closed><p>RESULT</p><button onclick='show(`Pressed`)'>Press</button></template></div>";
    if !is_plain_chromium() {
        RUNTIME.block_on(is_red(
            &page.replace("RESULT", "Could not save"),
            "lacks | Could not save",
            BRIEF,
            "shows",
        ));
        RUNTIME.block_on(passes(page, "click | Press; lacks | Could not save; contains | Pressed"));
    }
}

#[test]
fn a_part_that_loads_on_scrolling_beside_a_slow_clock() {
    let page = "<div style='height: 3000px'></div><p id=foot>Foot</p><script>
        setInterval(() => { for (const until = performance.now() + 20; performance.now() < until; ); }, 25);
        new IntersectionObserver(async ([{ isIntersecting }]) => isIntersecting && foot.append(await get('/say/RESULT?ms=900'))).observe(foot)</script>";
    RUNTIME.block_on(twins(page, "lacks | Could not save"));
}

#[test]
fn a_part_that_loads_on_scrolling() {
    let parts = [
        "<p style='height:3000px'></p><p id=end>End</p><script>new IntersectionObserver(async ([seen]) =>
            seen.isIntersecting && (end.textContent = await get('/say/RESULT?ms=200'))).observe(end)</script>",
        "<div id=box style='height:200px;overflow:auto'><p style='height:900px'></p><p id=end>End</p></div><script>let timer;
            box.onscroll = () => { clearTimeout(timer); timer = setTimeout(() => box.scrollTop > 600 && (end.textContent = 'RESULT'), 200) }</script>",
    ];
    for part in parts {
        RUNTIME.block_on(is_red(
            &part.replace("RESULT", "Could not save"),
            "lacks | Could not save",
            BRIEF,
            "shows",
        ));
        RUNTIME.block_on(passes_without_stall(&part.replace("RESULT", "Reviews"), "lacks | Could not save"));
        RUNTIME.block_on(passes_without_stall(&part.replace("RESULT", "Reviews"), "contains | Reviews"));
    }
}

#[test]
fn an_endless_feed_is_left_where_it_was() {
    let feed = "<div id=feed></div><p id=end>More</p><a id=up hidden style='position:fixed;top:0' href=#>To the top</a><script>let n = 0;
        const more = () => feed.insertAdjacentHTML('beforeend', `<p style='height:900px'>Post ${++n}.`); more(); onscroll = () => up.hidden = !scrollY;
        new IntersectionObserver(([seen]) => seen.isIntersecting && more()).observe(end)</script>";
    let warnings =
        RUNTIME.block_on(passes(feed, "lacks | Could not save; absent | To the top; contains | Post 20."));
    assert!(matches!(&warnings[..], [only] if only.contains("as it is scrolled")), "{warnings:?}");
}

#[test]
fn text_that_nobody_can_see_is_not_shown() {
    let sheet = |colour: &str| {
        format!("<p id=a>Welcome</p><div style='position:fixed;inset:0;background:{colour}'>Sorry</div>")
    };
    RUNTIME.block_on(async {
        for hidden in ["<p id=a style='color:transparent'>Welcome".into(), sheet("white"), format!("<p style='height:3000px'>{}", sheet("#eee"))] {
            is_red(&hidden, "contains | Welcome", BRIEF, "does not show").await;
            is_red(&hidden, "text | a | Welcome", BRIEF, "`a`").await;
        }
        for shown in [
            sheet("rgba(0,0,0,.5)"),
            sheet("white;z-index:-1"),
            format!("{}<dialog id=d style='width:400px;height:300px'>Sure?</dialog><script>d.showModal()</script>", sheet("none")),
            "<p id=a style='color:transparent;background:linear-gradient(red,blue);background-clip:text'>Welcome".into(),
        ] {
            passes(&shown, "contains | Welcome; text | a | Welcome; exists | Welcome").await;
        }
    });
}

#[test]
fn the_errors_of_workers_are_console_errors() {
    for code in [
        "throw new Error('RESULT')",
        "Promise.reject(new Error('RESULT'))",
        "setTimeout(() => console.error('RESULT'), 300)",
    ] {
        let page = |code: &str| {
            saving(
                &format!("const worker = new Worker(script(`onmessage = () => {{ {code}; }}`))"),
                "worker.postMessage(1)",
            )
        };
        RUNTIME.block_on(is_red(&page(code), "click | Save; no errors", TIMEOUT, "console has errors"));
    }
    let sound = saving(
        "const worker = new Worker(script('onmessage = () => postMessage(1)'))",
        "worker.postMessage(1)",
    );
    RUNTIME.block_on(passes(&sound, "click | Save; no errors"));
    RUNTIME.block_on(is_red(
        &saving("", "await sleep(3000); null.x"),
        "click | Save; no errors",
        TIMEOUT,
        "console has errors",
    ));
}

#[test]
fn typing_that_is_cut_short() {
    RUNTIME.block_on(async {
        for (cut, says, then) in [
            ("alert('Full')", "the dialog \"Full\"", "accept"),
            ("location = '/say/Next'", "a new page", "contains | Next"),
        ] {
            let page = format!("<input id=code oninput=\"if (value.length == 3) {cut}\">");
            is_red(&page, "enter | code | 12345", TIMEOUT, says).await;
            is_red(&page, "enter | code | 1234", TIMEOUT, says).await;
            passes(&page, &format!("enter | code | 123; {then}")).await;
        }
    });
}

#[test]
fn there_must_be_a_page_to_go_back_or_forward_to() {
    RUNTIME.block_on(async {
        is_red("", "forward", TIMEOUT, "no page to go forward to").await;
        is_red("", "back", TIMEOUT, "no page to go back to").await;
        for action in ["location = '/say/Next'", "history.pushState(1, '')"] {
            passes(&saving("", action), "click | Save; back; forward").await;
            is_red(&saving("", action), "click | Save; back; forward; forward", TIMEOUT, "no page").await;
        }
    });
}

#[test]
fn a_misspelt_key_satisfies_no_negative_check() {
    RUNTIME.block_on(async {
        let page = "<button kind=x>Delete</button>";
        is_red(page, "absent | Type=PushButton;Txet=Delete", BRIEF, "`text=`").await;
        is_red(page, "absent | Type=PushButton;Wording=Delete", BRIEF, "no key").await;
        passes(page, "absent | Type=PushButton;Text=Archive; absent | Type=PushButton;kind=y; absent | Type=EditBox;formcontrolname=a").await;
    });
}

#[test]
fn deleting_all_cookies_takes_partitioned_ones_too() {
    run(async {
        // Only localhost counts as secure in every browser.
        let page = fresh().await?;
        page.navigate(&on_other_site(&serve(
            "Shop<script>document.cookie = 'chip=1; Secure; Partitioned; Path=/'</script>",
        )))
        .await?;
        assert_eq!(page.run_script("document.cookie").await?, "chip=1");
        page.delete_cookies(None).await?;
        assert_eq!(page.run_script("document.cookie").await?, "");
        Ok(())
    });
}

#[test]
fn a_toast_that_stays_while_the_mouse_rests_on_it() {
    let page = "<button id=next style='margin-left:80px' onclick='show(`Next page`)'>Next</button><div id=toast hidden
        style='position:fixed;inset:20px 100px 400px 4px;background:#ccc'>Saved</div>";
    let page = format!(
        "{page}{}",
        saving(
            "",
            "toast.hidden = false; const job = setInterval(() => { if (!toast.matches(':hover')) { toast.hidden = true; clearInterval(job) } }, 600)"
        )
    );
    RUNTIME.block_on(passes(&page, "click | Save; click | Next; contains | Next page"));
}

#[test]
fn the_question_about_leaving_is_answered_by_a_row_or_else_accepted() {
    let page = "<input id=a><a href=/say/Elsewhere>Away</a><script>onbeforeunload = e => e.preventDefault()</script>";
    let leaving = "enter | a | draft; click | Away";
    if !is_plain_chromium() {
        RUNTIME.block_on(passes_without_stall(page, &format!("{leaving}; dismiss; value | a | draft")));
        RUNTIME
            .block_on(passes_without_stall(page, "enter | a | draft; refresh; dismiss; value | a | draft"));
        RUNTIME.block_on(passes_without_stall(page, &format!("{leaving}; accept; contains | Elsewhere")));
    }
    RUNTIME.block_on(passes_without_stall(page, &format!("{leaving}; contains | Elsewhere")));
    RUNTIME.block_on(passes_without_stall(page, "enter | a | draft; refresh; contains | Away"));
}

#[test]
fn an_address_with_a_login_on_a_page_that_fetches() {
    let address = url("/private").replace("://", "://ann:p%40ss@");
    RUNTIME.block_on(verdict_at(&address, "contains | Fetched", TIMEOUT)).unwrap();
}

#[test]
fn a_page_that_asks_for_ever_is_given_up() {
    run(async {
        for ask in [
            "while (!confirm('Sure?'));",
            "const ask = () => confirm('Sure?') || setTimeout(ask, 200); ask()",
        ] {
            let page = open(&saving("", ask)).await?;
            page.at("Save").click().await?;
            fails(page.check_contains("Saved").await, Action, "opens again");
            assert!(page.is_broken());
            page.close().await;
            open("Alive").await?.check_contains("Alive").await?;
        }
        Ok(())
    });
}

#[test]
fn half_an_emoji_is_only_a_character() {
    run(async {
        let page = open("<p id=a></p><input id=b><script>document.title = a.textContent = b.value = 'Hi \\ud83d'</script>").await?;
        page.check_contains("Hi").await?;
        assert_eq!(page.at("b").value().await?, "Hi \u{fffd}");
        assert_eq!(page.run_script("({ texts: [b.value] })").await?["texts"][0], "Hi \u{fffd}");
        assert_eq!(page.tabs().await?[0].title, "Hi \u{fffd}");
        Ok(())
    });
}

#[test]
fn a_key_in_the_database_reaches_fresh_states() {
    run(async {
        let store = "const done = request => new Promise(then => request.onsuccess = () => then(request.result));
            const opening = indexedDB.open('keys'); opening.onupgradeneeded = () => opening.result.createObjectStore('keys');
            const database = await done(opening), store = () => database.transaction('keys', 'readwrite').objectStore('keys');
            const how = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' }, data = new Uint8Array(3);";
        let (first, address) = (fresh().await?, serve("Shop"));
        first.prepare_for_saving().await?;
        first.navigate(&address).await?;
        first.run_script(&format!("{store} const pair = await crypto.subtle.generateKey(how, false, ['sign', 'verify']);
            const signature = await crypto.subtle.sign(how, pair.privateKey, data); await done(store().put({{ pair, signature }}, 1))")).await?;
        let second = BROWSERS.open(&Default::default(), Some(&first.save_state().await?)).await?;
        second.navigate(&address).await?;
        let verifies = format!("{store} const {{ pair, signature }} = await done(store().get(1)); await crypto.subtle.sign(how, pair.privateKey, data);
            return crypto.subtle.verify(how, pair.publicKey, signature, data)");
        assert_eq!(second.run_script(&verifies).await?, true);
        Ok(())
    });
}

#[test]
fn only_a_password_field_makes_a_secret() {
    run(async {
        let page = open("<label>Search <input autocomplete=new-password></label><label>New password <input autocomplete=new-password></label>").await?;
        page.at("Search").enter("orders").await?;
        page.at("New password").enter("hunter22").await?;
        assert_eq!(page.take_passwords(), ["hunter22"]);
        Ok(())
    });
}
