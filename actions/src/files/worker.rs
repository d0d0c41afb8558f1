//! Runs a reader apart from the case, since libraries can panic or loop on a broken file.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Once;

use super::limits::{Read, Refusal, TIME};

const THREAD: &str = "file reader";
const STACK_BYTES: usize = 32 << 20;

/// On a thread of its own, because the runtime would wait for a blocking task as the run ends.
pub async fn run<T: Send + 'static>(work: impl FnOnce() -> Read<T> + Send + 'static) -> Read<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(silence_panics);
    let (sender, outcome) = tokio::sync::oneshot::channel();
    let thread = std::thread::Builder::new().name(THREAD.into()).stack_size(STACK_BYTES);
    let started = thread.spawn(move || drop(sender.send(guarded(work))));
    started.map_err(|error| Refusal::Unreadable(format!("no thread starts to read it ({error})")))?;
    let outcome = tokio::time::timeout(TIME, outcome).await.map_err(|_| Refusal::too_slow())?;
    outcome.map_err(Refusal::damaged)?
}

pub fn guarded<T>(work: impl FnOnce() -> Read<T>) -> Read<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Refusal::because("it is damaged, or is built in a way that abt cannot follow"))
    })
}

/// The message of such a panic helps no tester, and can hold the file's content.
fn silence_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        if std::thread::current().name() != Some(THREAD) {
            usual(info);
        }
    }));
}
