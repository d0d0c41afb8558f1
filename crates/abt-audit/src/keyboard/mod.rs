//! The keyboard checks. All of them begin with one traversal of the page by Tab, so a trap fails each of them.

mod flow;
mod focus;
mod indicator;
mod traversal;

use std::collections::HashMap;

use abt_browser::{Element, Result};
use abt_scripts::audit::{
    AnnotatedMarkup, ListenForSignal, NamedElement, RestoreScrollPositions, SignalledControl, TabStop,
    UnreachableControls,
};

pub use self::flow::{Flow, Pattern};
use self::traversal::{Outcome, TabOrder, Traversal};
use crate::finding::Mark;
use crate::frames::FrameScope;
use crate::inspector::Inspector;
use crate::picture::ORANGE;
use crate::{Audit, Auditor, Finding};

#[derive(Clone)]
pub enum KeyboardCheck {
    Reach,
    Symmetry,
    Flow(Flow),
    FocusVisible,
    /// Tab goes from each of these straight to the next, and gets to them all within so many presses.
    Order {
        controls: Vec<Element>,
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
        let mut inspector = self.inspector().await?;
        let outcome = examine(&mut inspector, checks, self.empty_audit()).await;
        inspector.conclude(outcome).await
    }
}

async fn examine(inspector: &mut Inspector, checks: &[KeyboardCheck], mut audit: Audit) -> Result<Audit> {
    inspector.enter_frames(FrameScope::CrossOrigin).await?;
    if checks.is_empty() {
        // A trap in a frame that was not entered still shows: Tab never leaves the frame.
        inspector.unchecked_frames.clear();
    }
    let inspector = &*inspector;
    let mut traversal = Traversal::begin(inspector).await?;
    let (mut findings, mut backwards) = (Vec::new(), Vec::new());
    let stops = match traversal.forwards(&mut audit).await? {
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
        Outcome::Complete(order) => {
            for check in checks {
                match check {
                    KeyboardCheck::Reach => findings.extend(unreachable_controls(inspector, &order).await?),
                    KeyboardCheck::Symmetry => {
                        backwards = traversal.backwards(&order).await?;
                        findings.extend(asymmetries(&order, &backwards));
                    }
                    KeyboardCheck::Flow(flow) => {
                        let (found, pattern) = flow::judge(&order.stops, *flow);
                        findings.extend(found);
                        audit.notes.push(pattern);
                    }
                    KeyboardCheck::FocusVisible => {
                        findings.extend(indicator::missing_indicators(inspector, &order.stops).await?)
                    }
                    KeyboardCheck::Order { controls, most_presses } => {
                        findings
                            .extend(out_of_order(inspector, &order.stops, controls, *most_presses).await?);
                    }
                }
            }
            audit.notes.push(format!(
                "Tab has {} {}.",
                order.stops.len(),
                if order.stops.len() == 1 { "stop" } else { "stops" }
            ));
            order.stops
        }
    };
    focus::clear_focus(inspector).await?;
    inspector.call_each(RestoreScrollPositions).await?;
    inspector.report(&mut audit, findings).await?;
    show_stops(inspector, &stops, &backwards, &mut audit).await?;
    Ok(audit)
}

async fn unreachable_controls(inspector: &Inspector, order: &TabOrder) -> Result<Vec<Finding>> {
    focus::clear_focus(inspector).await?;
    inspector.record_listeners().await?;
    let ids: Vec<usize> = order.stops.iter().map(|stop| stop.id).collect();
    let mut findings = Vec::new();
    for document in &inspector.documents {
        // The page around a frame that Tab skips reports the frame as a whole.
        let is_skipped = document.owner.as_ref().is_some_and(|owner| owner.is_skipped_by_tab);
        let is_behind_dialog = order.is_cycle && !ids.iter().any(|id| inspector.is_in(*id, document));
        if !is_skipped && !is_behind_dialog {
            findings.extend(
                document.findings(UnreachableControls { ids: inspector.retarget(document, &ids) }).await?,
            );
        }
    }
    let is_empty_frame =
        |id: &usize| inspector.frames().any(|(owner, document)| owner.id == *id && !document.has_tab_stops);
    findings.retain(|finding| !finding.marks.iter().any(is_empty_frame));
    Ok(findings)
}

/// A radio group counts as one stop, whichever of its members Tab comes to.
fn by_group(stops: &[TabStop]) -> Vec<&TabStop> {
    let mut stops: Vec<&TabStop> = stops.iter().collect();
    stops.dedup_by_key(|stop| stop.group);
    stops
}

fn asymmetries(order: &TabOrder, backwards: &[TabStop]) -> Vec<Finding> {
    let forwards = by_group(&order.stops);
    let wrapped = forwards.last().copied().filter(|_| order.is_cycle);
    let befores = [wrapped].into_iter().chain(forwards.iter().copied().map(Some));
    let mut before: HashMap<Option<usize>, Option<&TabStop>> =
        forwards.iter().map(|stop| Some(stop.group)).zip(befores).collect();
    before.insert(None, forwards.last().copied());

    // None is the outside of the page, where a traversal that is no cycle begins and ends.
    let is_closed =
        backwards.split_last().is_some_and(|(last, rest)| rest.iter().any(|stop| stop.id == last.id));
    let mut path: Vec<Option<&TabStop>> = by_group(backwards).into_iter().map(Some).collect();
    if !order.is_cycle {
        path.insert(0, None);
    }
    match backwards {
        [.., before_last, last] if before_last.id == last.id => path.push(Some(last)),
        _ if !is_closed => path.push(None),
        _ => {}
    }
    let name = |stop: Option<&TabStop>, outside: &str| stop.map_or(outside.into(), |stop| stop.name.clone());
    let group = |stop: Option<&TabStop>| stop.map(|stop| stop.group);
    let asymmetry = |pair: &[Option<&TabStop>]| {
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
    inspector: &Inspector,
    stops: &[TabStop],
    controls: &[Element],
    most_presses: Option<usize>,
) -> Result<Vec<Finding>> {
    const RULE: &str = "tab order";
    let stops = by_group(stops);
    let mut findings = Vec::new();
    let mut previous: Option<usize> = None;
    for control in controls {
        let NamedElement { id: group, name } = identify(inspector, control).await?;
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

/// The control's group and name. Recognition runs in an isolated world, so a DOM event points the element out.
async fn identify(inspector: &Inspector, control: &Element) -> Result<NamedElement> {
    inspector.call_each(ListenForSignal).await?;
    control.signal("abt-audit").await?;
    let found = inspector.call_each(SignalledControl).await?;
    found.into_iter().flatten().next().ok_or_else(|| {
        let message =
            format!("The control `{}` is in a frame where Tab cannot be followed.", control.locator());
        abt_browser::Error::action(message)
    })
}

async fn show_stops(
    inspector: &Inspector,
    forwards: &[TabStop],
    backwards: &[TabStop],
    audit: &mut Audit,
) -> Result<()> {
    let mut back = HashMap::new();
    for (stop, number) in backwards.iter().zip(1..) {
        back.entry(stop.group).or_insert(number);
    }
    let label = |(stop, number): (&TabStop, usize)| match back.get(&stop.group) {
        Some(back) => Mark { id: stop.id, label: format!("{number} / {back}") },
        None => Mark { id: stop.id, label: number.to_string() },
    };
    let marks: Vec<Mark> = forwards.iter().zip(1..).map(label).collect();
    let name = if backwards.is_empty() { "The stops of Tab" } else { "The stops of Tab / Shift+Tab" };
    inspector.illustrate(audit, name, &marks, ORANGE).await?;
    for document in &inspector.documents {
        let own = marks.iter().filter(|mark| inspector.is_in(mark.id, document));
        let labels: Vec<(usize, String)> = own.map(|mark| (mark.id, mark.label.clone())).collect();
        let name = match &document.owner {
            None => "The page's DOM".into(),
            Some(_) if labels.is_empty() => continue,
            Some(owner) => format!("The DOM of {}", owner.name),
        };
        // As text, so that opening it runs none of the page's scripts.
        audit.attach(name, "txt", document.call(AnnotatedMarkup { labels }).await?);
    }
    Ok(())
}
