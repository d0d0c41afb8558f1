//! How local browsers share the processor on Linux. A browser's threads wake each other thousands of times
//! in a case, which costs least when they take turns on one core.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use rustix::thread::{CpuSet, Pid, sched_getaffinity, sched_setaffinity};
use tokio::process::Command;

const INTERVAL: Duration = Duration::from_millis(150);
/// The shares of idle time below which browsers get a core each, and above which they may use all again.
const FULL: f64 = 0.1;
const SLACK: f64 = 0.25;

/// The core that each process group is held on.
type Seats = HashMap<u32, usize>;

/// As batch work the threads keep their share of the processor, but do not interrupt each other at every message.
#[allow(unsafe_code, reason = "std cannot set a child's scheduling policy")]
pub fn schedule_as_batch(command: &mut Command) {
    // SAFETY: the hook makes one system call, with a plain struct of its own. A refusal costs only speed.
    unsafe {
        command.pre_exec(|| {
            let parameters: libc::sched_param = std::mem::zeroed();
            libc::sched_setscheduler(0, libc::SCHED_BATCH, &parameters);
            Ok(())
        });
    }
}

/// Holds each browser on one core for as long as that leaves no core without work. `busy` gives the
/// process groups of the browsers that are running a case, or None to end this.
pub async fn share_cores(busy: impl Fn() -> Option<Vec<u32>>) {
    let Ok(allowed) = sched_getaffinity(None) else { return };
    let cores = cores_in(&allowed);
    let ticks = || Ticks::of(&std::fs::read_to_string("/proc/stat").unwrap_or_default(), &cores);
    let (mut seats, mut before) = (Seats::new(), ticks());
    loop {
        tokio::time::sleep(INTERVAL).await;
        let Some(busy) = busy() else { return };
        let now = ticks();
        let next = plan(&busy, &cores, now.idle_share_since(before), !seats.is_empty());
        for group in seats.keys().filter(|group| !next.contains_key(group)) {
            confine(*group, &cores);
        }
        for (group, core) in next.iter().filter(|(group, core)| seats.get(group) != Some(core)) {
            confine(*group, &[*core]);
        }
        (seats, before) = (next, now);
    }
}

/// A browser that has a core to spare is quicker when it may use it.
fn plan(busy: &[u32], cores: &[usize], idle_share: f64, is_seated: bool) -> Seats {
    if busy.len() < cores.len() || idle_share > if is_seated { SLACK } else { FULL } {
        return Seats::new();
    }
    busy.iter().copied().zip(cores.iter().copied().cycle()).collect()
}

#[derive(Clone, Copy, Default)]
struct Ticks {
    idle: u64,
    all: u64,
}

impl Ticks {
    /// `stat` has a line for each core: user, nice, system, idle, iowait, irq, softirq, steal.
    fn of(stat: &str, cores: &[usize]) -> Self {
        let mut sum = Self::default();
        for line in stat.lines() {
            let mut words = line.split_whitespace();
            let core = words.next().and_then(|name| name.strip_prefix("cpu")?.parse().ok());
            if core.is_some_and(|core| cores.contains(&core)) {
                let ticks: Vec<u64> = words.take(8).filter_map(|word| word.parse().ok()).collect();
                sum.idle += ticks.iter().skip(3).take(2).sum::<u64>();
                sum.all += ticks.iter().sum::<u64>();
            }
        }
        sum
    }

    /// A system that keeps no count is taken for idle.
    fn idle_share_since(self, before: Self) -> f64 {
        match self.all.saturating_sub(before.all) {
            0 => 1.0,
            all => self.idle.saturating_sub(before.idle) as f64 / all as f64,
        }
    }
}

fn cores_in(set: &CpuSet) -> Vec<usize> {
    (0..CpuSet::MAX_CPU).filter(|core| set.is_set(*core)).collect()
}

fn ids_in(folder: impl AsRef<Path>) -> impl Iterator<Item = Pid> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

#[allow(unsafe_code, reason = "rustix panics on the group 0, which the kernel's own threads have")]
fn group_of(process: Pid) -> Option<u32> {
    // SAFETY: the call takes and gives a plain number.
    unsafe { libc::getpgid(process.as_raw_pid()) }.try_into().ok()
}

fn threads_of(group: u32) -> impl Iterator<Item = Pid> {
    let members = ids_in("/proc").filter(move |process| group_of(*process) == Some(group));
    members.flat_map(|process| ids_in(format!("/proc/{}/task", process.as_raw_pid())))
}

/// What the group starts later inherits this, and a second pass catches what started during the first.
fn confine(group: u32, cores: &[usize]) {
    let mut set = CpuSet::new();
    cores.iter().for_each(|core| set.set(*core));
    for thread in (0..2).flat_map(|_| threads_of(group)) {
        // A thread that has just ended refuses.
        let _ = sched_setaffinity(Some(thread), &set);
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::AsyncReadExt;

    use super::*;

    #[test]
    fn browsers_get_a_core_each_only_while_every_core_has_work() {
        let cores = [2, 5];
        assert_eq!(plan(&[7, 8, 9], &cores, 0.0, false), Seats::from([(7, 2), (8, 5), (9, 2)]));
        assert_eq!(plan(&[7], &cores, 0.0, true), Seats::new());
        assert_eq!(plan(&[7, 8], &cores, 0.2, false), Seats::new());
        assert_eq!(plan(&[7, 8], &cores, 0.2, true).len(), 2);
        assert_eq!(plan(&[7, 8], &cores, 0.5, true), Seats::new());
    }

    #[test]
    fn idle_time_is_that_of_the_allowed_cores() {
        let stat = "cpu  9 9 9 9 9 9 9 9\ncpu0 0 0 0 900 0 0 0 0\ncpu1 60 0 20 15 5 0 0 0 30 0\nintr 1 2 3 4";
        assert_eq!(Ticks::of(stat, &[1]).idle_share_since(Ticks::default()), 0.2);
        assert_eq!(Ticks::of("", &[1]).idle_share_since(Ticks::default()), 1.0);
    }

    #[tokio::test]
    async fn a_whole_group_is_confined_and_let_go_and_nothing_else() {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "cat | { echo; cat; }"]).process_group(0);
        shell.stdin(std::process::Stdio::piped()).stdout(std::process::Stdio::piped());
        let mut shell = shell.spawn().unwrap();
        shell.stdout.as_mut().unwrap().read_u8().await.unwrap();
        let cores_of = |thread| cores_in(&sched_getaffinity(thread).unwrap());
        let (group, all) = (shell.id().unwrap(), cores_of(None));
        let threads: Vec<_> = threads_of(group).collect();
        assert!(threads.len() >= 3);
        for cores in [&all[..1], &all] {
            confine(group, cores);
            assert!(threads.iter().all(|thread| cores_of(Some(*thread)) == cores));
            assert_eq!(cores_of(None), all);
        }
        shell.wait().await.unwrap();
    }
}
