//! How large a workbook may be.

use crate::Problem;

pub const LAST_ROW: u32 = 1_048_576;
pub const LAST_COLUMN: u32 = 16_384;

const MEGABYTE: u64 = 1_000_000;
pub const FILE_BYTES: u64 = 100 * MEGABYTE;
pub const UNPACKED_BYTES: u64 = 500 * MEGABYTE;
/// Counted apart from the file's size, because a file can repeat one text for a few bytes.
pub const TEXT_BYTES: u64 = 200 * MEGABYTE;
pub const CELLS: u64 = 5_000_000;
pub const NESTING: usize = 100;

pub fn too_large(what: &str, limit: u64) -> Problem {
    exceeded(format!("{what} is more than {} MB", limit / MEGABYTE))
}

pub fn exceeded(what: String) -> Problem {
    Problem::new(
        format!("{what}, which is the most that abt reads"),
        "remove pictures and unused rows, or divide the tests over several workbooks",
    )
}
