//! How much of a file is read, and for how long.

use std::time::{Duration, Instant};

pub const MEGABYTE: u64 = 1_000_000;
pub const FILE_BYTES: u64 = 100 * MEGABYTE;
const UNPACKED_BYTES: u64 = 200 * MEGABYTE;
/// The drawing of one page of a PDF takes some fifty times as much memory once it is parsed.
pub const PDF_STREAM_BYTES: u64 = 10 * MEGABYTE;
pub const FILES_IN_ZIP: usize = 10_000;
pub const ZIPS_IN_ZIPS: usize = 3;
pub const TIME: Duration = Duration::from_secs(60);

/// Why a file cannot be read, as a clause about it: "it is protected with a password".
#[derive(Debug)]
pub enum Refusal {
    Unreadable(String),
    /// Ends the reading of the whole download, and not only of one file in it.
    PastLimit(String),
}

pub type Read<T = ()> = Result<T, Refusal>;

impl Refusal {
    pub fn because(reason: &str) -> Self {
        Self::Unreadable(reason.into())
    }

    pub fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::Unreadable(format!("it is damaged ({cause})"))
    }

    pub fn password() -> Self {
        Self::because("it is protected with a password")
    }

    pub fn past_limit(what: impl std::fmt::Display) -> Self {
        Self::PastLimit(format!("{what}, which is the most that abt reads"))
    }

    pub fn too_large(what: &str, limit: u64) -> Self {
        Self::past_limit(format_args!("{what} is more than {} MB", limit / MEGABYTE))
    }

    pub fn too_slow() -> Self {
        Self::PastLimit(format!("reading it takes more than {} s", TIME.as_secs()))
    }

    pub fn reason(self) -> String {
        let (Self::Unreadable(reason) | Self::PastLimit(reason)) = self;
        reason
    }
}

/// What is left for one download, with all the files in it.
pub struct Budget {
    bytes: u64,
    until: Instant,
}

impl Budget {
    pub fn new() -> Self {
        Self { bytes: UNPACKED_BYTES, until: Instant::now() + TIME }
    }

    pub fn spend(&mut self, bytes: u64) -> Read {
        let left = self.bytes.checked_sub(bytes);
        self.bytes = left.ok_or_else(|| Refusal::too_large("unpacked, it", UNPACKED_BYTES))?;
        if Instant::now() > self.until { Err(Refusal::too_slow()) } else { Ok(()) }
    }
}
