//! axe-core's rules, by WCAG level or Section 508.

use std::str::FromStr;

use abt_browser::Result;
use serde::Deserialize;
use serde_json::json;

use crate::frames::Apart;
use crate::probe::{Probe, TOOLKIT};
use crate::tools::AXE;
use crate::{Audit, Auditor, Finding, key};

/// The levels are those of WCAG 2.2. Each includes the ones below it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Standard {
    A,
    #[default]
    Aa,
    Aaa,
    Section508,
}

impl FromStr for Standard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match key(text)
            .replace(' ', "")
            .trim_start_matches("wcag")
            .trim_start_matches("2.2")
            .trim_start_matches("level")
        {
            "a" => Ok(Self::A),
            "aa" => Ok(Self::Aa),
            "aaa" => Ok(Self::Aaa),
            "section508" | "508" => Ok(Self::Section508),
            _ => Err(format!("`{text}` is no standard; write A, AA, AAA or Section 508")),
        }
    }
}

impl Standard {
    fn tags(self) -> &'static [&'static str] {
        const WCAG: [&str; 6] = ["wcag2a", "wcag21a", "wcag2aa", "wcag21aa", "wcag22aa", "wcag2aaa"];
        match self {
            Self::A => &WCAG[..2],
            Self::Aa => &WCAG[..5],
            Self::Aaa => &WCAG,
            // Since 2017, Section 508 takes in levels A and AA of WCAG 2.0.
            Self::Section508 => &["section508", "wcag2a", "wcag2aa"],
        }
    }
}

#[derive(Deserialize)]
struct Results {
    findings: Vec<Finding>,
    undecided: Vec<String>,
}

impl Auditor {
    pub async fn accessibility(&self, standard: Standard) -> Result<Audit> {
        let axe = AXE.read(self.tools.axe.as_ref()).await?;
        let mut probe = self.probe().await?;
        let outcome = examine(&mut probe, &axe, standard, self.empty_audit()).await;
        probe.conclude(outcome).await
    }
}

async fn examine(probe: &mut Probe, axe: &str, standard: Standard, mut audit: Audit) -> Result<Audit> {
    // The last three names are hidden from axe-core, which would otherwise enrol with the page's module loader.
    let load = format!("function (setTimeout, define, module, exports) {{ {axe}\n}}");
    probe.enter_frames(Apart::EveryFrame).await?;
    probe.run_each("holdStill").await?;
    let (mut findings, mut undecided) = (Vec::new(), Vec::new());
    for document in &probe.documents {
        let holder = document.holder.as_ref();
        if holder.is_some_and(|holder| holder.is_hidden_from_readers) {
            continue;
        }
        let is_focusable = holder.is_none_or(|holder| !holder.is_skipped_by_tab);
        let run = format!("{TOOLKIT}.runAxe({load}, {}, {is_focusable})", json!(standard.tags()));
        let results: Results = document.evaluate(&run).await?;
        findings.extend(results.findings);
        undecided.extend(results.undecided);
    }
    if !undecided.is_empty() {
        let rules = undecided.join(", ");
        audit.notes.push(format!("axe-core could not decide, so a person should look at: {rules}."));
    }
    probe.report(&mut audit, findings).await?;
    Ok(audit)
}
