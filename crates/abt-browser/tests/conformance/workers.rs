//! A worker is listened to until nothing more can come from it.

use crate::cases::*;
use crate::support::*;

const SAVE: &str = "contains | Ready; click | Save; lacks | Could not save";

/// A page whose Save sends its worker a message, which the worker first acknowledges.
fn asking(is_shared: bool, start: &str, on_message: &str) -> String {
    let hear = format!(
        "port.onmessage = async () => {{ port.postMessage('ack'); {on_message} }}; port.postMessage('Ready')"
    );
    let (code, worker) = match is_shared {
        true => (
            format!("onconnect = ({{ ports: [port] }}) => {{ {start}; {hear} }}"),
            "new SharedWorker(address, '$').port",
        ),
        false => (format!("const port = self; {start}; {hear}"), "new Worker(address)"),
    };
    let setup = format!(
        "const address = script(`{code}`), line = {worker}; line.onmessage = e => e.data == 'ack' || show(e.data)"
    );
    saving(&setup, "line.postMessage(2)")
}

#[test]
fn a_second_answer_is_heard_whatever_delays_it() {
    let delays = [
        "await new Promise(done => setTimeout(done, 900))",
        "await fetch('/say/x?ms=900')",
        "await import('/script?code=0&ms=900')",
        "await new Promise(done => AbortSignal.timeout(900).onabort = done)",
        "for (const until = Date.now() + 900; Date.now() < until; );",
    ];
    RUNTIME.block_on(async {
        for (at, delay) in delays.iter().enumerate() {
            let page = asking(at % 2 == 0, "", &format!("{delay}; port.postMessage('Could not save')"));
            is_red(&page, SAVE, TIMEOUT, "Could not save").await;
        }
        passes(&asking(true, "", &format!("{}; port.postMessage('Saved')", delays[0])), SAVE).await;
    });
}

#[test]
fn a_timer_that_the_worker_sets_as_it_starts_is_heard() {
    let page = asking(
        false,
        "let ticks; setInterval(() => ++ticks == 9 && port.postMessage('Could not save'), 100)",
        "ticks = 0",
    );
    RUNTIME.block_on(is_red(&page, SAVE, TIMEOUT, "Could not save"));
}

#[test]
fn a_stream_that_the_page_hands_to_the_worker_is_heard() {
    for read in ["await event.data.getReader().read()", "for await (const part of event.data) break"] {
        let hand_over = "const { body } = await fetch('/trickle/x?ms=900'), reader = body.getReader();
            await reader.read(); reader.releaseLock(); line.postMessage(body, [body])";
        let page = asking(false, "", &format!("{read}; port.postMessage('Could not save')"))
            .replace("port.onmessage = async ()", "port.onmessage = async event")
            .replace("line.postMessage(2)", hand_over);
        RUNTIME.block_on(is_red(&page, SAVE, TIMEOUT, "Could not save"));
    }
}

#[test]
fn news_that_the_worker_passes_on_after_an_action_is_heard() {
    let page = asking(
        true,
        "const news = new EventSource('/events/$'); news.onmessage = e => port.postMessage(e.data)",
        "",
    )
    .replace("line.postMessage(2)", "line.postMessage(2); post('/push/$/Could not save?ms=1200')");
    RUNTIME.block_on(is_red(&page, SAVE, TIMEOUT, "Could not save"));
}

#[test]
fn a_worker_that_only_answers_does_not_hold_the_end_of_a_case() {
    if !has_devtools() {
        return;
    }
    run(async {
        for is_shared in [false, true] {
            let page = fresh().await?;
            page.keep_replay(&Default::default());
            page.navigate(&page_with(&asking(is_shared, "", ""))).await?;
            page.check_contains("Ready").await?;
            page.at("Save").click().await?;
            page.check_lacks("Could not save").await?;
            page.end_case().await?;
            let pauses = page.take_observed().pauses;
            let is_heard_out = |what: &str, why: &str| what.contains("worker") && why == "nothing more came";
            assert!(!pauses.iter().any(|pause| is_heard_out(&pause.what, &pause.why_it_ended)));
        }
        Ok(())
    });
}
