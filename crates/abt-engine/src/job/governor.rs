//! Chooses how many workers run, where the user has not: more while cases only wait, fewer under strain.

use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use abt_journal::{Step, StepStatus};
use abt_process::{MEMORY_RESERVE, Machine};

use super::leases::Leases;

/// What a browser with a heavy page holds.
const MEMORY_A_WORKER: u64 = 500 << 20;
const MOST_AT_FIRST: usize = 8;
const MOST_A_CORE: usize = 4;
const MOST: usize = 16;

/// Workers are added up to this share of the processor, and taken away above the next.
const AIMED_LOAD: f64 = 0.75;
const OVERLOAD: f64 = 0.9;
/// A share of the timeout. Workers at most double, so even a server that answers one request at a time stays below the next.
const CALM: f64 = 0.2;
const STRAINED: f64 = 0.4;

const TICK: Duration = Duration::from_millis(500);
/// Browsers that start load the processor for a moment, so a shorter time only counts if cases have ended in it.
const LONGEST_TRIAL: Duration = Duration::from_secs(10);

/// How many cases run at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Workers {
    pub first: usize,
    /// With it the number follows the load, and without it the number is exact.
    pub most: Option<usize>,
}

impl Workers {
    pub fn exactly(count: usize) -> Self {
        Self { first: count, most: None }
    }

    /// One for each core that has the memory for it.
    pub fn for_machine(cores: usize) -> Self {
        let free = Machine::this().free_memory();
        let first = cores.min(MOST_AT_FIRST).min(free.map_or(usize::MAX, workers_in)).max(1);
        Self { first, most: free.map(|_| (cores * MOST_A_CORE).min(MOST)) }
    }

    pub(crate) fn limit(self) -> usize {
        self.most.unwrap_or(self.first)
    }

    /// The number to follow `count`. Only a lack of memory brings it below the first.
    fn after(self, count: usize, seen: Seen) -> usize {
        if seen.free_memory < MEMORY_RESERVE {
            return (count - 1).max(1);
        }
        if seen.load > OVERLOAD || seen.cases.strain > STRAINED {
            return count - count.saturating_sub(self.first).div_ceil(2);
        }
        if !seen.is_short_of_workers || seen.cases.ended < count || seen.cases.strain > CALM {
            return count;
        }
        let by_load = ((count as f64 * AIMED_LOAD / seen.load) as usize).max(self.first);
        by_load.min(count + workers_in(seen.free_memory)).clamp(count, 2 * count).min(self.limit())
    }
}

fn workers_in(free_memory: u64) -> usize {
    (free_memory.saturating_sub(MEMORY_RESERVE) / MEMORY_A_WORKER) as usize
}

#[derive(Clone, Copy)]
struct Seen {
    load: f64,
    free_memory: u64,
    is_short_of_workers: bool,
    cases: Cases,
}

/// Those that have run wholly with the present number of workers, since the last decision.
#[derive(Clone, Copy, Default)]
struct Cases {
    ended: usize,
    /// The largest share of its timeout that a step needed.
    strain: f64,
}

pub(crate) struct Governor {
    /// With when the number last changed.
    cases: Mutex<(Instant, Cases)>,
}

impl Governor {
    pub fn new() -> Self {
        Self { cases: Mutex::new((Instant::now(), Cases::default())) }
    }

    fn cases(&self) -> MutexGuard<'_, (Instant, Cases)> {
        self.cases.lock().expect("no holder panics")
    }

    pub fn note_case(&self, began: Instant, steps: &[Step], timeout: Duration) {
        let (changed, cases) = &mut *self.cases();
        if began >= *changed {
            *cases = Cases { ended: cases.ended + 1, strain: cases.strain.max(strain(steps, timeout)) };
        }
    }

    pub async fn govern(&self, workers: Workers, leases: &std::sync::Arc<Leases>) -> Infallible {
        let (machine, mut count) = (Machine::this(), workers.first);
        while let Some(before) = workers.most.and_then(|_| machine.processor_time()) {
            let (began, mut is_short_of_workers) = (Instant::now(), false);
            let cases = || self.cases().1;
            let mut free_memory = u64::MAX;
            while cases().ended < count && began.elapsed() < LONGEST_TRIAL && free_memory >= MEMORY_RESERVE {
                tokio::time::sleep(TICK).await;
                is_short_of_workers |= leases.is_short_of_workers(count);
                free_memory = machine.free_memory().unwrap_or(u64::MAX);
            }
            let load = machine.processor_time().map_or(1.0, |now| now.load_since(&before));
            let seen = Seen { load, free_memory, is_short_of_workers, cases: cases() };
            let next = workers.after(count, seen);
            if next != count {
                let (strain, megabytes) = (seen.cases.strain, free_memory >> 20);
                tracing::info!(
                    "{next} workers: load {load:.2}, {megabytes} MB free, steps took {strain:.2} of the timeout"
                );
                *self.cases() = (Instant::now(), Cases::default());
                leases.open_workers(next);
            } else if seen.cases.ended >= count {
                self.cases().1 = Cases::default();
            }
            count = next;
        }
        std::future::pending().await
    }
}

/// A step that ran out of time counts too, as it may have done so for the load.
fn strain(steps: &[Step], timeout: Duration) -> f64 {
    let is_innermost =
        |index: usize| steps.get(index + 1).is_none_or(|next| next.depth <= steps[index].depth);
    let share = |step: &Step| {
        let share = step.duration_ms as f64 / (timeout.as_millis() as f64).max(1.0);
        if step.status == StepStatus::Passed { share } else { share.max(STRAINED) }
    };
    (0..steps.len())
        .filter(|index| is_innermost(*index))
        .map(|index| share(&steps[index]))
        .fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORKERS: Workers = Workers { first: 2, most: Some(16) };

    /// The numbers that follow each other on a machine with this load, memory and strain for each number.
    fn course(first: usize, machine: impl Fn(f64) -> (f64, f64, f64)) -> Vec<usize> {
        let next = |&count: &usize| {
            let (load, megabytes, strain) = machine(count as f64);
            let (free_memory, cases) = ((megabytes as u64) << 20, Cases { ended: count, strain });
            Some(WORKERS.after(count, Seen { load, free_memory, is_short_of_workers: true, cases }))
        };
        std::iter::successors(Some(first), next).take(5).collect()
    }

    #[test]
    fn workers_are_added_until_something_is_used_up() {
        assert_eq!(course(2, |_| (0.0, 1e5, 0.05)), [2, 4, 8, 16, 16]);
        assert_eq!(course(2, |count| (count * 0.12, 1e5, 0.05)), [2, 4, 6, 6, 6]);
        assert_eq!(course(2, |count| (0.1, 3000.0 - count * 500.0, 0.05)), [2, 4, 5, 5, 5]);
        // The server answers one request at a time.
        assert_eq!(course(2, |count| (0.1, 1e5, count * 0.08)), [2, 4, 4, 4, 4]);
        assert_eq!(course(2, |_| (1.0, 1e5, 0.05)), [2; 5]);
    }

    #[test]
    fn they_are_taken_away_under_strain_and_below_the_first_only_for_memory() {
        assert_eq!(course(8, |_| (1.0, 1e5, 0.05)), [8, 5, 3, 2, 2]);
        assert_eq!(course(8, |_| (0.1, 1e5, 0.6)), [8, 5, 3, 2, 2]);
        assert_eq!(course(4, |_| (0.1, 100.0, 0.05)), [4, 3, 2, 1, 1]);
        assert_eq!(course(1, |_| (0.8, 1e5, 0.05)), [1, 2, 2, 2, 2]);
    }

    #[test]
    fn none_is_added_on_too_few_cases_or_with_nothing_to_do() {
        let cases = Cases { ended: 2, strain: 0.0 };
        let idle = Seen { load: 0.1, free_memory: 1 << 40, is_short_of_workers: true, cases };
        assert_eq!([WORKERS.after(2, idle), WORKERS.after(3, idle)], [4, 3]);
        assert_eq!(WORKERS.after(2, Seen { is_short_of_workers: false, ..idle }), 2);
    }

    #[test]
    fn strain_is_that_of_the_longest_action_and_a_failure_is_never_calm() {
        let step = |depth, duration_ms| Step { depth, duration_ms, ..Step::default() };
        let mut steps = [step(0, 3000), step(1, 1000), step(1, 2000), step(0, 500)];
        assert_eq!(strain(&steps, Duration::from_secs(20)), 0.1);
        steps[3].status = StepStatus::Error;
        assert!(strain(&steps, Duration::from_secs(20)) > CALM);
    }
}
