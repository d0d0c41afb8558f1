//! Many users request the page at once.

mod plot;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use abt_browser::{Error, Result};
use abt_scripts::audit::{LoadTimings, Timing};
use hdrhistogram::Histogram;
use reqwest::{Method, RequestBuilder};
use tokio::task::JoinSet;

use crate::site::cause;
use crate::{Audit, Auditor, Finding};

/// The plot has a point for each of this many slices of the time.
const SLICES: usize = 40;
/// A request is given up when it has taken this much longer than it may.
const TIMEOUT_MARGIN: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug)]
pub struct Load {
    /// Each sends its next request as soon as it has the whole answer to the last.
    pub users: usize,
    pub duration: Duration,
    /// For every single request.
    pub longest_response: Duration,
    /// Requests a second.
    pub least_throughput: Option<f64>,
    /// Kilobytes a second.
    pub least_bit_rate: Option<f64>,
    /// For the browser's own load of the page.
    pub longest_load: Option<Duration>,
}

impl Load {
    pub const MOST_USERS: usize = 500;
    pub const LONGEST: Duration = Duration::from_secs(600);
}

#[derive(Clone, Copy, Default)]
struct Slice {
    requests: u32,
    total: Duration,
    slowest: Duration,
}

struct Tally {
    microseconds: Histogram<u64>,
    slices: [Slice; SLICES],
    bytes: u64,
    too_slow: u64,
    failed: u64,
    first_failure: Option<String>,
}

impl Auditor {
    pub async fn performance(&self, load: Load) -> Result<Audit> {
        if !(1..=Load::MOST_USERS).contains(&load.users)
            || load.duration.is_zero()
            || load.duration > Load::LONGEST
        {
            let limits =
                format!("from 1 to {} users, for up to {} s", Load::MOST_USERS, Load::LONGEST.as_secs());
            return Err(Error::action(format!("A load has {limits}.")));
        }
        let inspector = self.inspector().await?;
        let facts =
            async { Ok((self.site(&inspector).await?, inspector.top().call(LoadTimings).await?)) }.await;
        let (site, timings) = inspector.detach(facts).await?;
        let url = site.fetch_page().await?.url().clone();

        let tally = Arc::new(Mutex::new(Tally::new()));
        let (mut users, start) = (JoinSet::new(), Instant::now());
        for request in (0..load.users).filter_map(|_| site.request(Method::GET, &url)) {
            users.spawn(user(
                request.timeout(load.longest_response + TIMEOUT_MARGIN),
                load,
                start,
                tally.clone(),
            ));
        }
        users.join_all().await;
        let tally = tally.lock().expect("no user panics");
        let mut audit = self.empty_audit();
        tally.judge(load, start.elapsed(), &mut audit);
        judge_browser(&timings, load, &mut audit)?;
        Ok(audit)
    }
}

async fn user(request: RequestBuilder, load: Load, start: Instant, tally: Arc<Mutex<Tally>>) {
    while let Some(request) = request.try_clone() {
        let sent = Instant::now();
        let outcome = download(request).await;
        let (took, failed) = (sent.elapsed(), outcome.is_err());
        let slice = (sent - start).div_duration_f64(load.duration) * SLICES as f64;
        tally.lock().expect("no user panics").record(slice as usize, took, outcome, load);
        if failed {
            // A server that is down refuses at once, and is not helped by more.
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        if start.elapsed() >= load.duration {
            return;
        }
    }
}

/// The bytes of the answer.
async fn download(request: RequestBuilder) -> Result<u64, String> {
    let mut response = request.send().await.map_err(|error| cause(&error))?;
    if !response.status().is_success() {
        return Err(format!("the answer was {}", response.status()));
    }
    let mut bytes = 0;
    while let Some(chunk) = response.chunk().await.map_err(|error| cause(&error))? {
        bytes += chunk.len() as u64;
    }
    Ok(bytes)
}

impl Tally {
    fn new() -> Self {
        let microseconds = Histogram::new(3).expect("three digits are allowed");
        Self {
            microseconds,
            slices: [Slice::default(); SLICES],
            bytes: 0,
            too_slow: 0,
            failed: 0,
            first_failure: None,
        }
    }

    fn record(&mut self, slice: usize, took: Duration, outcome: Result<u64, String>, load: Load) {
        self.microseconds.record(took.as_micros() as u64).ok();
        let slice = &mut self.slices[slice.min(SLICES - 1)];
        *slice = Slice {
            requests: slice.requests + 1,
            total: slice.total + took,
            slowest: slice.slowest.max(took),
        };
        self.too_slow += u64::from(milliseconds(took) > milliseconds(load.longest_response));
        match outcome {
            Ok(bytes) => self.bytes += bytes,
            Err(cause) => {
                self.failed += 1;
                self.first_failure.get_or_insert(cause);
            }
        }
    }

    fn judge(&self, load: Load, elapsed: Duration, audit: &mut Audit) {
        let (requests, seconds) = (self.microseconds.len(), elapsed.as_secs_f64());
        let (throughput, bit_rate) =
            ((requests - self.failed) as f64 / seconds, self.bytes as f64 / 1000.0 / seconds);
        let slowest = milliseconds(self.slices.iter().map(|slice| slice.slowest).max().unwrap_or_default());
        let limit = milliseconds(load.longest_response);
        let decimals = telling_decimals(slowest, Some(limit));
        let percentile = |percent: u8| {
            // The histogram gives the upper end of a range, which can lie above all that was measured.
            let time = slowest.min(self.microseconds.value_at_percentile(percent.into()) as f64 / 1000.0);
            format!("{percent}% within {time:.decimals$} ms")
        };
        let (rate, kilobytes) =
            (beside(throughput, load.least_throughput), beside(bit_rate, load.least_bit_rate));
        let counted =
            |number: u64, noun: &str| format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
        audit.notes.push(format!(
            "{} made {} in {seconds:.1} s: {rate} a second, {kilobytes} kB/s.",
            counted(load.users as u64, "user"),
            counted(requests, "request")
        ));
        audit.notes.push(format!(
            "Responses: {}; the slowest took {slowest:.decimals$} ms.",
            [50, 90, 95, 99].map(percentile).join(", ")
        ));
        audit.attach("Response times", "svg", plot::draw(&self.slices, load));

        let faults = [
            ("failed requests", self.first_failure.as_ref().map(|cause| format!("{} of {requests} requests failed. For the first, {cause}.", self.failed))),
            ("slow response", (self.too_slow > 0).then(|| format!("{} of {requests} responses took more than {limit} ms; the slowest took {slowest:.decimals$} ms.", self.too_slow))),
            ("low throughput", load.least_throughput.filter(|least| throughput < *least).map(|least| format!("It served {rate} requests a second, and {least} is the least."))),
            ("low bit rate", load.least_bit_rate.filter(|least| bit_rate < *least).map(|least| format!("It served {kilobytes} kB/s, and {least} is the least."))),
        ];
        audit
            .add(faults.into_iter().filter_map(|(rule, message)| Some(Finding::new(rule, "page", message?))));
    }
}

fn judge_browser(timings: &[Timing], load: Load, audit: &mut Audit) -> Result<()> {
    let limit = load.longest_load.map(milliseconds);
    let mut in_order: Vec<&Timing> = timings.iter().collect();
    in_order.sort_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds));
    let moment =
        |timing: &&Timing| format!("{} after {} ms", timing.name, beside(timing.milliseconds, limit));
    let moments: Vec<String> = in_order.iter().map(moment).collect();
    audit.notes.push(format!("In the browser: {}.", moments.join(", ")));
    let Some(limit) = limit else { return Ok(()) };
    let loaded = timings.iter().find(|timing| timing.name == "loaded");
    let Timing { milliseconds: took, .. } = loaded.ok_or_else(|| {
        Error::action("The browser has not finished loading the page, so its load time is unknown.")
    })?;
    let message =
        format!("The browser took {} ms to load it, and {limit} is the limit.", beside(*took, Some(limit)));
    audit.add((*took > limit).then(|| Finding::new("slow load", "page", message)));
    Ok(())
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// A measured number that is not rounded to its limit, or past it.
fn beside(value: f64, limit: Option<f64>) -> String {
    format!("{value:.*}", telling_decimals(value, limit))
}

/// The fewest decimals that leave the value on its own side of the limit, and of zero.
fn telling_decimals(value: f64, limit: Option<f64>) -> usize {
    const MOST: usize = 12;
    let tells = |decimals: &usize| {
        let shown: f64 = format!("{value:.decimals$}").parse().unwrap_or(value);
        limit.into_iter().chain([0.0]).all(|bound| shown.partial_cmp(&bound) == value.partial_cmp(&bound))
    };
    (1..MOST).find(tells).unwrap_or(MOST)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOAD: Load = Load {
        users: 1,
        duration: Duration::from_secs(1),
        longest_response: Duration::from_secs(10),
        least_throughput: Some(1.0),
        least_bit_rate: None,
        longest_load: None,
    };

    /// The audit of two requests that each took so many microseconds, side by side.
    fn judged(microseconds: u64, load: Load) -> (String, Audit) {
        let (mut tally, mut audit, took) =
            (Tally::new(), Audit::default(), Duration::from_micros(microseconds));
        (0..2).for_each(|_| tally.record(0, took, Ok(600), load));
        tally.judge(load, took, &mut audit);
        let findings = audit.findings.iter().map(|finding| finding.message.clone());
        (audit.notes.iter().cloned().chain(findings).collect::<Vec<_>>().join("\n"), audit)
    }

    #[test]
    fn no_number_contradicts_its_limit_or_another() {
        let (said, _) = judged(2_102_600, LOAD);
        for part in [
            "1 user made 2 requests in 2.1 s: 0.95 a second",
            "It served 0.95 requests a second, and 1 is the least.",
            "50% within 2102.6 ms",
            "99% within 2102.6 ms; the slowest took 2102.6 ms",
        ] {
            assert!(said.contains(part), "`{part}` is not in:\n{said}");
        }
        let strict = Load { longest_response: Duration::from_secs(1), ..LOAD };
        assert!(judged(1_000_020, strict).0.contains("more than 1000 ms; the slowest took 1000.02 ms."));
        assert!(judged(999_960, strict).0.contains("99% within 999.96 ms; the slowest took 999.96 ms."));
        assert_eq!(beside(0.004, None), "0.004");
    }

    #[test]
    fn the_legend_names_the_limit_only_where_its_line_is_drawn() {
        for (microseconds, is_drawn) in [(5_000_000, true), (20_000, false)] {
            let plot = &judged(microseconds, LOAD).1.files[0].content;
            assert_eq!([plot.contains("stroke-dasharray"), plot.contains("limit")], [is_drawn; 2]);
        }
    }
}
