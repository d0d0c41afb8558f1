//! At which viewports each finding was seen.

use std::collections::HashMap;

use crate::Finding;

/// By a finding's name, each viewport with what was wrong there.
#[derive(Default)]
pub struct Sightings(HashMap<String, Vec<(String, String)>>);

impl Sightings {
    pub fn add(&mut self, finding: &Finding, viewport: &str) {
        let seen = self.0.entry(finding.name()).or_default();
        if seen.iter().all(|(earlier, _)| earlier != viewport) {
            seen.push((viewport.into(), finding.message.clone()));
        }
    }

    /// Each of its messages once, with the viewports that it is true of.
    pub fn message(&self, finding: &Finding) -> String {
        let seen = self.0.get(&finding.name()).map_or(&[][..], Vec::as_slice);
        let mut sentences = Vec::new();
        for (_, message) in seen {
            let alike = seen.iter().filter(|(_, other)| other == message);
            let viewports: Vec<&str> = alike.map(|(viewport, _)| viewport.as_str()).collect();
            let sentence = format!("{message} (At {}.)", viewports.join(", "));
            if !sentences.contains(&sentence) {
                sentences.push(sentence);
            }
        }
        sentences.join(" ")
    }
}
