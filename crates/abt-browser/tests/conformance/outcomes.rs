//! A check is about the outcome of its action, however late and on whatever channel that comes.

use std::time::Duration;

use crate::cases::*;
use crate::support::*;

const SAVE: &str = "click | Save; lacks | Could not save";

macro_rules! late_errors {
    ($($name:ident: $setup:expr, $action:expr;)*) => {$(
        #[test]
        fn $name() {
            RUNTIME.block_on(twins(&saving($setup, $action), SAVE));
        }
    )*};
}

late_errors! {
    by_a_timer: "", "setTimeout(show, 3000, 'RESULT')";
    by_an_interval: "", "let n = 0; const job = setInterval(() => { if (++n == 6) { clearInterval(job); show('RESULT') } }, 400)";
    by_an_interval_that_watches_the_clock: "", "const at = new Date; setInterval(() => Date.now() - at > 2500 && new Date - at > 2500 && show('RESULT'), 100)";
    by_a_sockets_answer: "const line = socket(); line.onmessage = e => show(e.data)", "line.send('900 RESULT')";
    by_a_sockets_late_answer: "const line = socket(); line.onmessage = e => show(e.data)", "line.send('2600 RESULT')";
    by_a_sockets_second_answer: "const line = socket(); line.onmessage = e => e.data == 'ack' || show(e.data)", "line.send('0 ack;2300 RESULT')";
    by_a_socket_with_a_heartbeat: "const line = socket(); line.onmessage = e => e.data == 'pong' || show(e.data); setInterval(() => line.readyState && line.send('0 pong'), 200)", "line.send('1700 RESULT')";
    by_a_socket_whose_heartbeat_has_no_answer: "const line = socket(); line.onmessage = e => show(e.data); setInterval(() => line.readyState && line.send('beat'), 200)", "line.send('900 RESULT')";
    by_an_answer_like_the_sockets_greeting: "const line = socket(); line.onopen = () => line.send('0 joined;30 state 1'); line.onmessage = e => e.data == 'state 2' && show('RESULT')", "await sleep(200); line.send('700 state 2')";
    by_a_workers_request: "const worker = new Worker(script(`onmessage = () => fetch('/say/RESULT?ms=900').then(r => r.text()).then(postMessage)`)); worker.onmessage = e => show(e.data)", "worker.postMessage('save')";
    by_a_server_sent_event: "new EventSource('/events/$').onmessage = e => show(e.data)", "await post('/push/$/RESULT?ms=1200')";
    by_a_long_poll: "(async () => { for (;;) show(await get('/next/$')) })()", "await post('/push/$/RESULT?ms=1000')";
    by_a_stream_that_the_action_opens: "", "const news = new EventSource('/events/$'); news.onmessage = e => { show(e.data); news.close() }; news.onopen = () => post('/push/$/RESULT?ms=900')";
    by_a_polled_job: "", "await post('/job/$/x?ms=2000'); for (let said; (said = await get('/job/$/RESULT?ms=2000')), show(said), said == 'pending'; ) await sleep(300)";
    by_a_job_that_an_interval_polls: "", "await post('/job/$/x?ms=1500'); const job = setInterval(async () => { const said = await get('/job/$/RESULT?ms=1500'); if (said != 'pending') { clearInterval(job); show(said) } }, 400)";
    by_a_job_that_is_asked_for_once: "", "await post('/job/$/x?ms=1000'); await sleep(1500); show(await get('/job/$/RESULT?ms=1000'))";
    by_a_request_after_slow_work: "", "const key = await crypto.subtle.importKey('raw', new Uint8Array(9), 'PBKDF2', false, ['deriveBits']);
        await crypto.subtle.deriveBits({ name: 'PBKDF2', hash: 'SHA-512', salt: new Uint8Array(9), iterations: 3e5 }, key, 256); show(await post('/say/RESULT?ms=300'))";
    by_a_queue_that_the_page_sends: "var queued; setInterval(async () => { if (queued) { queued = false; show(await post('/say/RESULT?ms=400')) } }, 50)", "queued = true";
    by_the_page_that_it_leads_to: "", "await sleep(1500); location = '/say/RESULT'";
    before_the_page_moves_on: "", "show(await post('/say/RESULT')); await sleep(1200); location = '/say/Home'";
    late_and_before_the_page_moves_on: "", "await sleep(1200); show(await post('/say/RESULT')); await sleep(1200); location = '/say/Home'";
    in_an_object_that_it_adds: "", "document.body.insertAdjacentHTML('beforeend', `<object type=text/html data='/say/RESULT?ms=500'></object>`)";
    by_a_broadcast: "const news = new BroadcastChannel('$'); news.onmessage = e => show(e.data); new Worker(script(`const c = new BroadcastChannel('$'); c.onmessage = () => setTimeout(() => c.postMessage('RESULT'), 300); postMessage(1)`)).onmessage = () => save.disabled = false; save.disabled = true", "news.postMessage(1)";
    when_the_browser_is_idle: "", "await post('/say/x'); requestIdleCallback(() => show('RESULT'))";
    for_a_second: "", "flash('RESULT', 1000)";
    for_a_second_after_the_reply: "", "flash(await post('/say/RESULT?ms=200'), 1000)";
    for_a_second_while_the_list_is_fetched_again: "", "flash(await post('/say/RESULT'), 700); await get('/say/x?ms=1000')";
    at_once_beside_a_stream: "", "fetch('/stream').then(reply => reply.body.getReader().read()); flash('RESULT', 3000)";
    at_once_beside_a_tracker: "", "fetch(`//localhost:${location.port}/say/x?ms=2500`).catch(() => {}); flash('RESULT', 1000)";
    late_and_for_a_second: "", "await sleep(2000); flash('RESULT', 1000)";
    fading_in: "out.style = 'opacity: 0; transition: opacity .3s'", "await sleep(1200); show('RESULT'); out.style.opacity = 1; await sleep(900); out.style.opacity = 0";
}

#[test]
fn an_autosave_after_typing() {
    let debounces = [
        "let timer; const debounce = then => { clearTimeout(timer); timer = setTimeout(then, 2000) }",
        "let next; const debounce = then => next = then; setInterval(() => { next?.(); next = null }, 2000)",
        "let last, timer; const { now } = Date; const debounce = then => { last = now();
            const later = () => now() - last < 2000 ? timer = setTimeout(later, 2000 - now() + last) : then(); timer ??= setTimeout(later, 2000) }",
    ];
    for debounce in debounces {
        let page = format!(
            "<input id=notes><input id=other><script>{debounce}; notes.oninput = () => debounce(async () => show(await post('/say/RESULT')))</script>"
        );
        RUNTIME.block_on(twins(&page, "enter | notes | Hello; enter | other | x; lacks | Could not save"));
    }
}

#[test]
fn a_message_that_has_gone_before_its_check() {
    let page = saving("", "flash('RESULT', 300)");
    RUNTIME.block_on(async {
        twins(&page, "click | Save; wait | 900; lacks | Could not save").await;
        twins(&page, "click | Save; wait | 900; absent | Could not save").await;
        is_red(&page, "click | Save; wait | 900; absent | id=note", TIMEOUT, "went away by itself").await;
    });
}

#[test]
fn a_check_stands_while_later_rows_run() {
    let page = format!(
        "<input id=other>{}",
        saving("", "setTimeout(() => { show('RESULT'); document.body.append('Finished') }, 1500)")
    );
    RUNTIME.block_on(twins(
        &page,
        "click | Save; lacks | Could not save; enter | other | x; contains | Finished",
    ));
}

#[test]
fn what_was_right_before_the_action_and_turns_wrong() {
    let pages = [
        ("<p id=total>3 items</p>", "total.textContent = 'NOW items'", "text | total | 3 items"),
        ("<p id=total>3 items</p>", "total.textContent = 'NOW items'", "contains | 3 items"),
        ("<input id=total value=3>", "total.value = NOW", "value | total | 3"),
        (
            "<table id=list><tr><td>a<tr><td>b<tr><td>c</table>",
            "list.innerHTML = '<tr><td>x'.repeat(NOW)",
            "rows | list | 3",
        ),
        ("<button id=pay>Pay</button>", "pay.disabled = NOW != 3", "enabled | Pay | yes"),
        ("", "if (NOW != 3) document.title = 'Error'", "title | Shop"),
    ];
    for (html, change, check) in pages {
        let page = format!("{html}{}", saving("", &format!("show('Sorting'); await sleep(600); {change}")));
        let rows = format!("click | Save; {check}");
        RUNTIME.block_on(is_red(&page.replace("NOW", "2"), &rows, Duration::from_secs(2), ""));
        RUNTIME.block_on(passes_without_stall(&page.replace("NOW", "3"), &rows));
    }
}

#[test]
fn a_state_that_the_sockets_answer_takes_back() {
    for answers in ["700 ANSWER", "0 ack;700 ANSWER"] {
        let setup = "const line = socket(); line.onmessage = e => e.data == 'no' && show('Not liked')";
        let page = saving(setup, &format!("show('Liked'); line.send('{answers}')"));
        let rows = "click | Save; text | out | Liked";
        RUNTIME.block_on(is_red(&page.replace("ANSWER", "no"), rows, Duration::from_secs(2), "`out`"));
        RUNTIME.block_on(passes(&page.replace("ANSWER", "yes"), rows));
    }
}

#[test]
fn undo_in_a_toast() {
    let page = "<p id=row>Anna <button id=remove>Delete</button></p><div id=toast hidden>Deleted <button id=undo>Undo</button></div><script>let timer;
        remove.onclick = () => { row.hidden = true; toast.hidden = false; timer = setTimeout(() => toast.hidden = true, 5000) };
        undo.onclick = () => { row.hidden = false; toast.hidden = true; clearTimeout(timer) }</script>";
    RUNTIME.block_on(async {
        passes_without_stall(
            page,
            "click | Delete; lacks | Anna; click | Undo; contains | Anna; absent | Undo",
        )
        .await;
        passes_without_stall(page, "click | Delete; absent | id=row; contains | Deleted").await;
    });
}

#[test]
fn not_yet_and_then_there() {
    let page = format!(
        "<button id=next hidden>Next</button>{}",
        saving("show('Waiting')", "await sleep(1800); show('Done: 3 files'); next.hidden = false")
    );
    for rows in [
        "absent | Next; exists | Next",
        "absent | Next; click | Next",
        "lacks | Done; contains | Done",
        "lacks | Done; wait | 2200; text | out | Done: 3 files",
        "text | out | Waiting; contains | 3 files",
        "contains | Waiting; lacks | Waiting",
        "contains | Waiting; contains | Done",
        "lacks | Done; refresh",
    ] {
        RUNTIME.block_on(passes_without_stall(&page, &format!("click | Save; {rows}")));
    }
}

#[test]
fn what_may_go() {
    let cases = [
        ("show('Loading'); await get('/say/x?ms=500'); show('Ready')", "lacks | Loading"),
        ("show('Loading'); await Promise.all([get('/say/x'), sleep(500)]); show('')", "absent | Loading"),
        ("await sleep(400); show('Loading'); await get('/say/x?ms=400'); show('')", "lacks | Loading"),
        ("show('Loading'); await import(script('') + '&ms=400'); show('')", "lacks | Loading"),
        ("flash('Saved as 17', 1500)", "contains | Saved; lacks | Saved; absent | id=note"),
        (
            "show(''); show(await post('/say/Saved?ms=100')); clearTimeout(save.timer); save.timer = setTimeout(show, 3000, '')",
            "contains | Saved; click | Save; contains | Saved; click | Save; text | out | Saved",
        ),
        (
            "save.style = 'transition: color .3s; color: red'; show('Loading'); await get('/say/x?ms=290'); show('')",
            "absent | Loading",
        ),
        ("flash('Saved', 1500)", "exists | id=note; lacks | Saved"),
        (
            "flash('Saved', 2500)",
            "contains | Saved; wait | 1000; click | Save; contains | Saved; wait | 1600",
        ),
    ];
    for (action, rows) in cases {
        RUNTIME.block_on(passes_without_stall(&saving("", action), &format!("click | Save; {rows}")));
    }
    RUNTIME.block_on(passes_without_stall(
        "<script>show('Loading'); setTimeout(show, 600, '')</script>",
        "lacks | Loading",
    ));
}

#[test]
fn a_dialog_that_an_earlier_action_opened_may_close() {
    let dialog = "<dialog id=d>Invite <button onclick='d.append(`Sent`); setTimeout(() => d.close(), 4000)'>Send</button></dialog>";
    let page = format!("{dialog}{}", saving("", "d.showModal()"));
    RUNTIME.block_on(passes_without_stall(
        &page,
        "click | Save; click | Send; contains | Invite; exists | id=d",
    ));
}

#[test]
fn a_deadline_that_the_reply_cancels() {
    let action = "await sleep(1200); const deadline = setTimeout(show, 3000, 'Could not save'); await post('/say/x?ms=400'); CANCEL";
    RUNTIME.block_on(passes_without_stall(
        &saving("", &action.replace("CANCEL", "clearTimeout(deadline)")),
        SAVE,
    ));
    RUNTIME.block_on(is_red(&saving("", &action.replace("CANCEL", "")), SAVE, TIMEOUT, "Could not save"));
}

#[test]
fn what_the_page_does_by_itself_is_no_outcome() {
    let setups = [
        "setInterval(() => slide.textContent = 'Slide ' + Math.ceil(performance.now() / 2500), 100)",
        "const turn = () => { slide.textContent = 'Slide ' + Math.ceil(performance.now() / 2500); setTimeout(turn, 200) }; setTimeout(turn, 200)",
        "(async () => { for (;;) { await post('/say/beat'); slide.textContent = 'Slide ' + Math.ceil(performance.now() / 2500); await sleep(200) } })()",
    ];
    for setup in setups {
        let page =
            format!("<p id=slide>Slide 1</p>{}", saving(setup, "flash(await post('/say/Saved'), 4000)"));
        RUNTIME.block_on(passes_without_stall(&page, "click | Save; lacks | Slide 2; wait | 2600"));
    }
}

#[test]
fn a_wait_that_runs_to_its_bound_is_said_and_not_repeated() {
    let pages = [
        (saving("const line = socket()", "line.send('save')"), "an answer from the socket /socket/"),
        (format!("<img src='/say/$?ms=600000'>{}", saving("", "")), "the page to load /say/"),
        (saving("", "setInterval(get, 300, '/say/$')"), "polling GET /say/"),
        (saving("", "get('/say/$?ms=600000')"), "the reply to GET /say/"),
    ];
    for (html, awaited) in pages {
        let address = page_with(&html);
        let rows = "click | Save; lacks | Could not save";
        let first = RUNTIME.block_on(verdict_at(&address, rows, Duration::from_secs(3))).unwrap();
        assert!(first.iter().any(|warning| warning.contains(awaited)), "{first:?}");
        assert_eq!(RUNTIME.block_on(verdict_at(&address, rows, Duration::from_secs(3))).unwrap(), [""; 0]);
    }
}

#[test]
fn work_that_holds_nothing_up() {
    let pages = [
        saving("new SharedWorker(script('') + '&' + Math.random())", "location.reload()"),
        saving("", "navigator.locks.request('leader', () => new Promise(() => {}))"),
        saving("new Worker(script(''))", "setInterval(() => {}, 200)"),
        saving(
            "navigator.serviceWorker.register('/worker.js')",
            "await navigator.serviceWorker.register('/worker.js')",
        ),
        saving(
            "const draw = () => requestAnimationFrame(draw); draw()",
            "setTimeout(show, 60000, 'Could not save')",
        ),
    ];
    for page in pages {
        RUNTIME.block_on(passes_without_stall(
            &page,
            "click | Save; lacks | Could not save; click | Save; contains | Orders",
        ));
    }
}

#[test]
fn a_button_that_comes_alive_when_the_socket_has_joined() {
    let joins = [
        "const line = socket(); line.onopen = () => line.send('900 joined')",
        "const line = socket('$?ms=900')",
    ];
    for join in joins {
        let page = saving(
            &format!("{join}; let joined, clicks = 0; line.onmessage = () => joined = true"),
            "if (joined) show(++clicks + ' saved')",
        );
        RUNTIME.block_on(passes_without_stall(&page, "click | Save; text | out | 1 saved"));
    }
}

#[test]
fn by_a_script_that_is_loaded_for_it() {
    let element = "new Promise(onload => document.head.append(Object.assign(document.createElement('script'), { src, onload })))";
    for load in [element, "import(src)"].iter().take(if is_plain_chromium() { 1 } else { 2 }) {
        let action =
            format!("const src = script('') + '&ms=500'; await {load}; await sleep(1500); show('RESULT')");
        RUNTIME.block_on(twins(&saving("", &action), SAVE));
    }
}

#[test]
fn an_error_where_a_checked_message_was() {
    let page = saving(
        "",
        "show('Sent'); await sleep(1500); show(await post('/say/RESULT')); await sleep(2000); show('')",
    );
    RUNTIME.block_on(twins(&page, "click | Save; contains | Sent; lacks | Could not save"));
}

#[test]
fn an_error_that_is_drawn_together_with_a_later_actions_change() {
    let setup = "let said = ''; other.onclick = () => setTimeout(function draw() { said ? show(said) : setTimeout(draw, 20) })";
    let page =
        format!("<button id=other>Other</button>{}", saving(setup, "await sleep(1500); said = 'RESULT'"));
    RUNTIME.block_on(twins(&page, "click | Save; lacks | Could not save; click | Other; wait | 1700"));
}

#[test]
fn a_message_in_a_row_of_a_long_list() {
    let setup = "list.innerHTML = '<li><b>Order</b> <i></i>'.repeat(1600); const cell = list.children[1500].lastChild";
    let page = format!(
        "<ul id=list></ul>{}",
        saving(setup, "await sleep(1500); cell.append('RESULT'); await sleep(1000); cell.replaceChildren()")
    );
    RUNTIME.block_on(twins(&page, SAVE));
}

#[test]
fn a_message_on_the_next_page_that_goes() {
    for (text, is_error) in [("Could not save", true), ("Saved", false)] {
        let next =
            page_with(&format!("<script src=/script?code=></script><script>flash('{text}', 2000)</script>"));
        let page = format!("<form method=post action={next}><button>Save</button></form>");
        assert_eq!(RUNTIME.block_on(verdict_at(&page_with(&page), SAVE, TIMEOUT)).is_err(), is_error);
    }
    RUNTIME.block_on(is_red(
        &saving("", "await sleep(900); location = '/failing'"),
        SAVE,
        TIMEOUT,
        "status 500",
    ));
}

#[test]
fn a_watchdog_that_the_page_keeps_putting_off() {
    let setup = "let dog; const feed = () => { clearTimeout(dog); dog = setTimeout(show, 3000, 'Could not save') }; feed(); setInterval(feed, 1000)";
    RUNTIME.block_on(passes_without_stall(&saving(setup, "feed()"), SAVE));
}
