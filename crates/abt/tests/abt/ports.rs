//! Ports for programs that cannot take one by themselves and tell it.

use std::net::TcpListener;
use std::sync::atomic::{AtomicU32, Ordering};

/// It lies below those that the system hands out, so no connection takes it before its program has started.
pub fn free_port() -> u16 {
    static GIVEN: AtomicU32 = AtomicU32::new(0);
    // Test programs that run side by side start at different places.
    let next = || {
        20_000 + ((std::process::id() % 100 * 120 + GIVEN.fetch_add(1, Ordering::Relaxed)) % 12_000) as u16
    };
    std::iter::repeat_with(next).find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap()
}
