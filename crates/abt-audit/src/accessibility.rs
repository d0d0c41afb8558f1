//! axe-core's rules, by WCAG level or Section 508.

use std::str::FromStr;

use abt_browser::Result;
use serde::Deserialize;
use serde_json::json;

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
        let probe = self.probe().await?;
        let outcome = examine(&probe, &axe, standard, self.empty_audit()).await;
        probe.detach(outcome).await
    }
}

async fn examine(probe: &Probe, axe: &str, standard: Standard, mut audit: Audit) -> Result<Audit> {
    // The names are hidden from axe-core, which would otherwise enrol with the page's module loader.
    let load = format!("function (define, module, exports) {{ {axe}\n}}");
    probe.run("holdStill", ()).await?;
    let results: Results =
        probe.evaluate(&format!("{TOOLKIT}.runAxe({load}, {})", json!(standard.tags()))).await?;
    if !results.undecided.is_empty() {
        audit.notes.push(format!(
            "axe-core could not decide, so a person should look at: {}.",
            results.undecided.join(", ")
        ));
    }
    probe.report(&mut audit, results.findings).await?;
    Ok(audit)
}
