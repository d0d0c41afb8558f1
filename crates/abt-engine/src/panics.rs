//! Turns a handler's panic into an error of its case.

use std::backtrace::Backtrace;
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Once;
use std::task::Poll;

use futures_util::future::BoxFuture;

use crate::error::{Error, Result};

thread_local! {
    static IS_IN_HANDLER: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: RefCell<Option<Error>> = const { RefCell::new(None) };
}

/// The default hook would print the message, which can hold a secret, past the mask.
fn install_hook() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        if !IS_IN_HANDLER.get() {
            return usual(info);
        }
        let place = info.location().map_or(String::new(), |place| format!(" at {place}"));
        let message = format!("the action's Rust code panicked{place}: {}", panic_text(info.payload()));
        let mut error = Error::new(message).with_hint("show this to the engineer who wrote the action");
        error.0.problem.backtrace = Some(Backtrace::force_capture().to_string());
        CAUGHT.set(Some(error));
    }));
}

fn panic_text(payload: &(dyn std::any::Any + Send)) -> &str {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

pub async fn caught<T>(mut handler: BoxFuture<'_, Result<T>>) -> Result<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);
    std::future::poll_fn(|waker| {
        let outer = IS_IN_HANDLER.replace(true);
        let polled = catch_unwind(AssertUnwindSafe(|| handler.as_mut().poll(waker)));
        IS_IN_HANDLER.set(outer);
        polled.unwrap_or_else(|payload| {
            let plain = || Error::new(format!("the action's Rust code panicked: {}", panic_text(&*payload)));
            Poll::Ready(Err(CAUGHT.take().unwrap_or_else(plain)))
        })
    })
    .await
}
