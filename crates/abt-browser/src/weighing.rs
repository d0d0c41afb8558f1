//! Tells between two cases whether a browser has to make room in memory.

use std::time::{Duration, Instant};

use abt_process::{MEMORY_RESERVE, Machine};

/// A browser is replaced if it still holds this much between two cases, which is looked at so often.
const MOST_MEMORY: u64 = 1 << 30;
const INTERVAL: Duration = Duration::from_secs(5);

/// Of one browser.
pub struct Weighing {
    last: Instant,
    first_held: Option<u64>,
}

impl Weighing {
    pub fn new() -> Self {
        Self { last: Instant::now(), first_held: None }
    }

    /// The browser's processes are those of `group`. `is_alone` is asked last, as others may end meanwhile.
    pub async fn must_end(&mut self, group: u32, is_alone: impl Fn() -> bool) -> bool {
        if self.last.elapsed() < INTERVAL {
            return false;
        }
        self.last = Instant::now();
        let weigh = move || (Machine::this().free_memory(), Machine::this().memory_of_group(group));
        let (free, held) = tokio::task::spawn_blocking(weigh).await.unwrap_or_default();
        self.is_too_much(free, held, is_alone())
    }

    /// It has grown too large, or the machine is short of memory and has another browser to spare.
    fn is_too_much(&mut self, free: Option<u64>, held: Option<u64>, is_alone: bool) -> bool {
        // A new browser would be no smaller than this one was at first.
        let has_grown =
            held.is_some_and(|held| held > MOST_MEMORY.max(*self.first_held.get_or_insert(held) * 3 / 2));
        has_grown || (!is_alone && free.is_some_and(|free| free < MEMORY_RESERVE))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends_at(megabytes: &[u64]) -> Option<u64> {
        let mut weighing = Weighing::new();
        megabytes.iter().copied().find(|held| weighing.is_too_much(None, Some(held << 20), true))
    }

    #[test]
    fn a_browser_that_grows_past_the_bound_ends() {
        assert_eq!(ends_at(&[300, 900, 1000, 1100]), Some(1100));
    }

    #[test]
    fn a_browser_that_was_large_from_the_start_may_grow_by_half() {
        assert_eq!(ends_at(&[1400, 2000, 2200]), Some(2200));
    }

    #[test]
    fn a_machine_that_is_short_of_memory_keeps_its_last_browser() {
        let ends = |free, is_alone| Weighing::new().is_too_much(free, Some(300 << 20), is_alone);
        assert!(ends(Some(MEMORY_RESERVE - 1), false));
        assert!(!ends(Some(MEMORY_RESERVE - 1), true));
        assert!(!ends(Some(MEMORY_RESERVE), false));
        assert!(!ends(None, false));
    }
}
