//! What differs between a case that did not pass and the same case on a night when it did.

use abt_journal::{Case, CaseKind, Request, Step};

use crate::text::shorten;

/// Of each sort.
const MOST_LINES: usize = 5;
const LONGEST_TEXT: usize = 200;

/// The likeliest causes come first. Names and values stand between backticks.
pub fn differences(now: &Case, then: &[Case]) -> Vec<String> {
    let earlier: Vec<&Request> = then.iter().flat_map(|case| &case.requests).collect();
    let current: Vec<&Request> = now.requests.iter().collect();
    let outcomes = |among: &[&Request], request: &Request| {
        let same = among
            .iter()
            .filter(|other| (&other.method, &other.address) == (&request.method, &request.address));
        let mut outcomes: Vec<String> = same.map(|other| outcome(other)).collect();
        outcomes.sort();
        outcomes.dedup();
        outcomes.join(" and ")
    };
    // A journal of an earlier abt has no requests, and that says nothing of its night.
    let new = current.iter().filter(|request| !earlier.is_empty() && !earlier.contains(request));
    let (unknown, changed): (Vec<&Request>, Vec<_>) =
        new.partition(|request| outcomes(&earlier, request).is_empty());
    let (failing, added): (Vec<&Request>, Vec<_>) =
        unknown.into_iter().partition(|request| request.status.is_none_or(|status| status >= 400));
    let missing = earlier.iter().filter(|request| outcomes(&current, request).is_empty());
    let is_new =
        |error: &&String| !earlier.is_empty() && then.iter().all(|case| !case.console_errors.contains(error));

    let mut lines = Vec::new();
    let mut add = |more: &mut dyn Iterator<Item = String>| lines.extend(more.take(MOST_LINES));
    add(&mut changed.iter().map(|request| {
        format!("{} got {}, and got {} then.", named(request), outcome(request), outcomes(&earlier, request))
    }));
    add(&mut failing
        .iter()
        .map(|request| format!("{} got {}, and did not fail then.", named(request), outcome(request))));
    add(&mut now
        .console_errors
        .iter()
        .filter(is_new)
        .map(|error| format!("The console has a new error: {}", quoted(error))));
    // Rounds of a game take different ways.
    if let (false, Some(then)) = (matches!(now.kind, CaseKind::Round { .. }), then.first()) {
        add(&mut added.iter().map(|request| format!("{} was sent, and was not then.", named(request))));
        // The later ones follow from the first, or from the case's early end.
        add(&mut missing.take(1).map(|request| format!("{} was not sent, and was then.", named(request))));
        add(&mut changed_rows(&now.steps, &then.steps).into_iter());
    }
    lines
}

fn quoted(text: &str) -> String {
    format!("`{}`", shorten(text, LONGEST_TEXT).replace('`', "'"))
}

fn named(request: &Request) -> String {
    quoted(&format!("{} {}", request.method, request.address))
}

fn outcome(request: &Request) -> String {
    request.status.map_or("no reply".into(), |status| status.to_string())
}

/// The values that differ up to the first row that is another, and then that row.
fn changed_rows(now: &[Step], then: &[Step]) -> Vec<String> {
    let mut lines = Vec::new();
    for (now, then) in now.iter().zip(then) {
        let row = now.place.row;
        if now.cells != then.cells {
            let [now, then] = [now, then].map(|step| quoted(&step.cells.join(" | ")));
            lines.insert(0, format!("Row {row} is {now}, and was {then} then."));
            break;
        }
        let values = now.cells.iter().zip(now.values.iter().zip(&then.values));
        for (cell, (now, then)) in values.filter(|(cell, (now, then))| now != then && now != cell) {
            let [now, then] =
                [now, then].map(|value| quoted(value.strip_prefix(&format!("{cell} = ")).unwrap_or(value)));
            lines.push(format!("In row {row}, {} is {now}, and was {then} then.", quoted(cell)));
        }
    }
    lines
}
