//! Waiting for the person at the keyboard.

use std::pin::Pin;

use crate::terminal::{printable, warn};

pub fn has_screen() -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Returns at once where there is no input, so that a nightly job never hangs.
pub async fn wait_for_enter() {
    let (pressed, heard) = tokio::sync::oneshot::channel();
    // Not one of the runtime's threads, which it would wait for after Ctrl-C.
    std::thread::spawn(move || pressed.send(std::io::stdin().read_line(&mut String::new())));
    heard.await.ok();
}

pub fn at_failure(problem: String) -> Pin<Box<dyn Future<Output = ()> + Send>> {
    let terminal = console::Term::stderr();
    if terminal.is_term() {
        // The progress bar stands on this line.
        terminal.clear_line().ok();
    }
    let problem: Vec<String> = problem.lines().map(printable).collect();
    warn(format_args!("Paused at {}\nPress Enter to go on, or Ctrl-C to stop.", problem.join("\n")));
    Box::pin(wait_for_enter())
}
