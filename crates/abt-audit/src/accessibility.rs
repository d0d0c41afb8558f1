//! axe-core's rules, by WCAG level or Section 508.

use std::str::FromStr;

use abt_browser::Result;
use abt_scripts::audit::{Expression, FreezeAnimations, RunAxe};

use crate::frames::FrameScope;
use crate::inspector::Inspector;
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

impl Auditor {
    pub async fn accessibility(&self, standard: Standard) -> Result<Audit> {
        let axe = AXE.read(self.tools.axe.as_ref()).await?;
        let mut inspector = self.inspector().await?;
        let outcome = examine(&mut inspector, &axe, standard, self.empty_audit()).await;
        inspector.conclude(outcome).await
    }
}

async fn examine(
    inspector: &mut Inspector,
    axe: &str,
    standard: Standard,
    mut audit: Audit,
) -> Result<Audit> {
    // The last three names are hidden from axe-core, which would otherwise register with the page's module loader.
    let load = format!("function (setTimeout, define, module, exports) {{ {axe}\n}}");
    inspector.enter_frames(FrameScope::All).await?;
    inspector.call_each(FreezeAnimations).await?;
    let (mut findings, mut incomplete) = (Vec::new(), Vec::new());
    for document in &inspector.documents {
        let owner = document.owner.as_ref();
        if owner.is_some_and(|owner| owner.is_aria_hidden) {
            continue;
        }
        let is_focusable = owner.is_none_or(|owner| !owner.is_skipped_by_tab);
        let tags = standard.tags().iter().map(ToString::to_string).collect();
        let results =
            document.call(RunAxe { load: Expression { source: load.clone() }, tags, is_focusable }).await?;
        findings.extend(results.findings.into_iter().map(Finding::from));
        incomplete.extend(results.incomplete);
    }
    if !incomplete.is_empty() {
        let rules = incomplete.join(", ");
        audit.notes.push(format!("axe-core could not decide, so a person should look at: {rules}."));
    }
    inspector.report(&mut audit, findings).await?;
    Ok(audit)
}
