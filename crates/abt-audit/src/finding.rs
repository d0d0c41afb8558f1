//! The result of an audit: its findings, notes and files.

use std::collections::HashMap;
use std::fmt;

use abt_browser::fold;
use abt_scripts::audit;

use crate::key;

/// The rule for a part of the page that an audit could not see.
pub(crate) const NOT_CHECKED: &str = "not checked";

#[derive(Clone, Debug)]
pub struct Finding {
    /// The kind of fault, such as `faint text`.
    pub rule: String,
    /// Such as `button "Save"`.
    pub element: String,
    pub message: String,
    /// The script's ids of what to highlight in the picture.
    pub(crate) marks: Vec<usize>,
}

impl Finding {
    pub(crate) fn new(rule: &str, element: impl Into<String>, message: impl Into<String>) -> Self {
        Self { rule: rule.into(), element: element.into(), message: message.into(), marks: Vec::new() }
    }

    pub(crate) fn at(mut self, id: usize) -> Self {
        self.marks.push(id);
        self
    }

    /// What a tester accepts it by.
    pub fn name(&self) -> String {
        format!("{}: {}", self.rule, self.element)
    }
}

impl From<audit::Finding> for Finding {
    fn from(audit::Finding { rule, element, message, marks }: audit::Finding) -> Self {
        Self { rule, element, message, marks }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} — {}", self.name(), self.message)
    }
}

/// Names of findings. A rule alone stands for all its findings, and `*` for any text.
#[derive(Clone, Debug, Default)]
pub struct Accepted(Vec<String>);

impl Accepted {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().map(comparable).filter(|name| !name.is_empty()).collect())
    }

    fn has(&self, finding: &Finding) -> bool {
        let (rule, name) = (comparable(&finding.rule), comparable(&finding.name()));
        // A tester may paste a finding's whole line.
        let pasted = format!("{name} — ");
        self.0.iter().any(|each| *each == rule || each.starts_with(&pasted) || fits(each, &name))
    }
}

/// Spreadsheets curl the quotes that one types, and make one character of three dots. The script folds
/// the text in names, so what a tester copies from the page is folded too.
fn comparable(name: &str) -> String {
    key(&fold(name)).replace(['“', '”', '„', '«', '»'], "\"").replace(['‘', '’'], "'").replace('…', "...")
}

fn fits(pattern: &str, name: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name.strip_prefix(first).and_then(|name| name.strip_suffix(last));
    between
        .and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1)))
        .is_some()
}

#[derive(Clone, Debug)]
pub struct File {
    pub name: String,
    pub extension: &'static str,
    pub content: String,
}

#[derive(Debug, Default)]
pub struct Audit {
    /// One for each name. Pictures number them from 1.
    pub findings: Vec<Finding>,
    pub accepted: Vec<Finding>,
    pub notes: Vec<String>,
    pub files: Vec<File>,
    accepting: Accepted,
    /// By name, the index among the findings. None for one that is accepted.
    known: HashMap<String, Option<usize>>,
}

impl Audit {
    pub(crate) fn accepting(accepting: Accepted) -> Self {
        Self { accepting, ..Self::default() }
    }

    /// Whether all that keeps it from passing is what it could not check.
    pub fn is_only_incomplete(&self) -> bool {
        !self.findings.is_empty() && self.findings.iter().all(|finding| finding.rule == NOT_CHECKED)
    }

    pub(crate) fn accepts(&self, finding: &Finding) -> bool {
        self.accepting.has(finding)
    }

    /// Adds the findings that are new, and returns the marks for their picture.
    pub(crate) fn add(&mut self, findings: impl IntoIterator<Item = Finding>) -> Vec<Mark> {
        let mut marks = Vec::new();
        for finding in findings {
            let index = *self.known.entry(finding.name()).or_insert_with(|| {
                if self.accepting.has(&finding) {
                    self.accepted.push(finding.clone());
                    return None;
                }
                self.findings.push(finding.clone());
                Some(self.findings.len() - 1)
            });
            if let Some(index) = index {
                marks.extend(finding.marks.iter().map(|id| Mark { id: *id, label: (index + 1).to_string() }));
            }
        }
        marks
    }

    pub(crate) fn attach(&mut self, name: impl Into<String>, extension: &'static str, content: String) {
        self.files.push(File { name: name.into(), extension, content });
    }
}

/// What a picture highlights.
pub struct Mark {
    pub id: usize,
    /// Digits and punctuation only, since it goes into the SVG unescaped.
    pub label: String,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn findings_are_accepted_by_name_rule_or_pattern() {
        let finding = Finding::new("faint text", "text \"Terms of use…\"", "It is faint.");
        let line = finding.to_string();
        let accepts = |name| Accepted::new([name]).has(&finding);
        for name in [
            "Faint  text",
            "faint text: text “Terms of use...”",
            "*terms*",
            "*ter\u{ad}ms*",
            "faint*of*\"",
            &line,
        ] {
            assert!(accepts(name), "{name}");
        }
        for name in ["", "faint", "faint text: text \"Terms\"", "clipped text: *", "*use*terms*"] {
            assert!(!accepts(name), "{name}");
        }
    }
}
