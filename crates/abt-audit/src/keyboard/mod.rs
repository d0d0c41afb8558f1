//! The keyboard checks. All of them begin with one walk through the page by Tab, so a trap fails each of them.

mod flow;
mod focus;
mod sign;
mod walk;

use std::collections::HashMap;

use abt_browser::{Control, Result};

pub use self::flow::{Flow, Pattern};
use self::focus::Stop;
use self::walk::{Outcome, Tour, Walker};
use crate::frames::Apart;
use crate::picture::{Mark, ORANGE};
use crate::probe::Probe;
use crate::{Audit, Auditor, Finding};

#[derive(Clone)]
pub enum KeyboardCheck {
    Reach,
    Symmetry,
    Flow(Flow),
    FocusVisible,
    /// Tab goes from each of these straight to the next, and gets to them all within so many presses.
    Order {
        controls: Vec<Control>,
        most_presses: Option<usize>,
    },
}

impl KeyboardCheck {
    pub fn all() -> [Self; 4] {
        [Self::Reach, Self::Symmetry, Self::Flow(Flow::default()), Self::FocusVisible]
    }
}

impl Auditor {
    /// With no checks, it looks for a trap only.
    pub async fn keyboard(&self, checks: &[KeyboardCheck]) -> Result<Audit> {
        let mut probe = self.probe().await?;
        let outcome = examine(&mut probe, checks, self.empty_audit()).await;
        probe.conclude(outcome).await
    }
}

async fn examine(probe: &mut Probe, checks: &[KeyboardCheck], mut audit: Audit) -> Result<Audit> {
    probe.enter_frames(Apart::OtherOrigins).await?;
    if checks.is_empty() {
        // That Tab comes out of a frame shows from outside it.
        probe.left_out.clear();
    }
    let probe = &*probe;
    let mut walker = Walker::begin(probe).await?;
    let (mut findings, mut backwards) = (Vec::new(), Vec::new());
    let stops = match walker.forwards(&mut audit).await? {
        Outcome::Trapped { stops, trap } => {
            let marks = audit.add([trap.clone()]);
            if marks.is_empty() && audit.findings.is_empty() && !checks.is_empty() {
                let message =
                    format!("The keyboard cannot be checked past the accepted finding `{}`.", trap.name());
                return Err(abt_browser::Error::action(message)
                    .with_hint("Use `check no keyboard trap` on this page."));
            }
            findings.push(trap);
            stops
        }
        Outcome::Tour(tour) => {
            for check in checks {
                match check {
                    KeyboardCheck::Reach => findings.extend(unreached(probe, &tour).await?),
                    KeyboardCheck::Symmetry => {
                        backwards = walker.backwards(&tour).await?;
                        findings.extend(asymmetries(&tour, &backwards));
                    }
                    KeyboardCheck::Flow(flow) => {
                        let (found, pattern) = flow::judge(&tour.stops, *flow);
                        findings.extend(found);
                        audit.notes.push(pattern);
                    }
                    KeyboardCheck::FocusVisible => findings.extend(sign::unseen(probe, &tour.stops).await?),
                    KeyboardCheck::Order { controls, most_presses } => {
                        findings.extend(out_of_order(probe, &tour.stops, controls, *most_presses).await?);
                    }
                }
            }
            audit.notes.push(format!(
                "Tab has {} {}.",
                tour.stops.len(),
                if tour.stops.len() == 1 { "stop" } else { "stops" }
            ));
            tour.stops
        }
    };
    focus::drop_everywhere(probe).await?;
    probe.run_each("scrollBack").await?;
    probe.report(&mut audit, findings).await?;
    show_stops(probe, &stops, &backwards, &mut audit).await?;
    Ok(audit)
}

async fn unreached(probe: &Probe, tour: &Tour) -> Result<Vec<Finding>> {
    focus::drop_everywhere(probe).await?;
    probe.note_listeners().await?;
    let ids: Vec<usize> = tour.stops.iter().map(|stop| stop.id).collect();
    let mut findings = Vec::new();
    for document in &probe.documents {
        // The page around a frame that Tab skips reports the frame as a whole.
        let is_skipped = document.holder.as_ref().is_some_and(|holder| holder.is_skipped_by_tab);
        let is_behind_dialog = tour.is_circle && !ids.iter().any(|id| probe.is_in(*id, document));
        if !is_skipped && !is_behind_dialog {
            findings
                .extend(document.call::<Vec<Finding>>("unreached", [probe.seen_from(document, &ids)]).await?);
        }
    }
    let is_empty_frame = |id: &usize| probe.frames().any(|(holder, _)| holder.id == *id && !holder.has_stops);
    findings.retain(|finding| !finding.marks.iter().any(is_empty_frame));
    Ok(findings)
}

/// A radio group counts as one stop, whichever of its members Tab comes to.
fn by_group(stops: &[Stop]) -> Vec<&Stop> {
    let mut stops: Vec<&Stop> = stops.iter().collect();
    stops.dedup_by_key(|stop| stop.group);
    stops
}

fn asymmetries(tour: &Tour, backwards: &[Stop]) -> Vec<Finding> {
    let forwards = by_group(&tour.stops);
    let wrapped = forwards.last().copied().filter(|_| tour.is_circle);
    let befores = [wrapped].into_iter().chain(forwards.iter().copied().map(Some));
    let mut before: HashMap<Option<usize>, Option<&Stop>> =
        forwards.iter().map(|stop| Some(stop.group)).zip(befores).collect();
    before.insert(None, forwards.last().copied());

    // None is the outside of the page, where a walk that is no circle begins and ends.
    let is_closed =
        backwards.split_last().is_some_and(|(last, rest)| rest.iter().any(|stop| stop.id == last.id));
    let mut path: Vec<Option<&Stop>> = by_group(backwards).into_iter().map(Some).collect();
    if !tour.is_circle {
        path.insert(0, None);
    }
    match backwards {
        [.., before_last, last] if before_last.id == last.id => path.push(Some(last)),
        _ if !is_closed => path.push(None),
        _ => {}
    }
    let name = |stop: Option<&Stop>, outside: &str| stop.map_or(outside.into(), |stop| stop.name.clone());
    let group = |stop: Option<&Stop>| stop.map(|stop| stop.group);
    let asymmetry = |pair: &[Option<&Stop>]| {
        let (from, to) = (pair[0], pair[1]);
        let expected = *before.get(&group(from)).filter(|expected| group(**expected) != group(to))?;
        let went = if group(from) == group(to) {
            "stays on it".into()
        } else {
            format!("goes from it to {}", name(to, "the top of the page"))
        };
        let message =
            format!("Shift+Tab {went}, but Tab came from {}.", name(expected, "the top of the page"));
        let finding = Finding::new("tab symmetry", name(from, "the end of the page"), message);
        Some(Finding { marks: from.iter().map(|stop| stop.id).collect(), ..finding })
    };
    path.windows(2).filter_map(asymmetry).collect()
}

async fn out_of_order(
    probe: &Probe,
    stops: &[Stop],
    controls: &[Control],
    most_presses: Option<usize>,
) -> Result<Vec<Finding>> {
    const RULE: &str = "tab order";
    let stops = by_group(stops);
    let mut findings = Vec::new();
    let mut previous: Option<usize> = None;
    for control in controls {
        let (group, name) = identify(probe, control).await?;
        let Some(index) = stops.iter().position(|stop| stop.group == group) else {
            findings.push(Finding::new(RULE, name, "Tab never comes to it.").at(group));
            previous = None;
            continue;
        };
        let stop = stops[index];
        let mut faults = Vec::new();
        if let Some(previous) = previous.filter(|previous| previous + 1 != index) {
            let next = stops.get(previous + 1).map_or("the end of the page", |stop| &stop.name);
            faults.push(format!(
                "It should follow {}, but Tab goes from there to {next}.",
                stops[previous].name
            ));
        }
        if let Some(most) = most_presses.filter(|most| stop.presses > *most) {
            faults.push(format!(
                "It takes {} presses of Tab to get there, and {most} is the limit.",
                stop.presses
            ));
        }
        findings.extend((!faults.is_empty()).then(|| Finding::new(RULE, name, faults.join(" ")).at(stop.id)));
        previous = Some(index);
    }
    Ok(findings)
}

/// The control's group and name. Recognition runs in a world of its own, and an event crosses over from there.
async fn identify(probe: &Probe, control: &Control) -> Result<(usize, String)> {
    probe.run_each("awaitSignal").await?;
    control.signal("abt-audit").await?;
    let found = probe.call_each::<Option<(usize, String)>>("signalledControl").await?;
    found.into_iter().flatten().next().ok_or_else(|| {
        let message =
            format!("The control `{}` is in a frame where Tab cannot be followed.", control.locator());
        abt_browser::Error::action(message)
    })
}

async fn show_stops(probe: &Probe, forwards: &[Stop], backwards: &[Stop], audit: &mut Audit) -> Result<()> {
    let mut back = HashMap::new();
    for (stop, number) in backwards.iter().zip(1..) {
        back.entry(stop.group).or_insert(number);
    }
    let label = |(stop, number): (&Stop, usize)| match back.get(&stop.group) {
        Some(back) => Mark { id: stop.id, label: format!("{number} / {back}") },
        None => Mark { id: stop.id, label: number.to_string() },
    };
    let marks: Vec<Mark> = forwards.iter().zip(1..).map(label).collect();
    let name = if backwards.is_empty() { "The stops of Tab" } else { "The stops of Tab / Shift+Tab" };
    probe.illustrate(audit, name, &marks, ORANGE).await?;
    for document in &probe.documents {
        let own = marks.iter().filter(|mark| probe.is_in(mark.id, document));
        let labels: Vec<(usize, &str)> = own.map(|mark| (mark.id, mark.label.as_str())).collect();
        let name = match &document.holder {
            None => "The page's DOM".into(),
            Some(_) if labels.is_empty() => continue,
            Some(holder) => format!("The DOM of {}", holder.name),
        };
        // As text, so that opening it runs none of the page's scripts.
        audit.attach(name, "txt", document.call("markedMarkup", [labels]).await?);
    }
    Ok(())
}
