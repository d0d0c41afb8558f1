//! Which cases a run takes.

use std::collections::HashSet;
use std::path::Path;

use abt_cluster::name::{fold, key};
use abt_journal::Place;
use regex::{Regex, RegexBuilder};

use super::Tags;
use crate::MASKED;

/// A case runs if it passes each test that is given.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub tags: Vec<Tags>,
    /// For each list, a cluster must fit one of its names, in which `*` stands for any text.
    pub clusters: Vec<Vec<String>>,
    pub cases: Vec<Vec<String>>,
    pub except_cases: Vec<String>,
    /// The cases that did not pass in an earlier run.
    pub failed: Option<Vec<(abt_journal::Cluster, String)>>,
}

/// A name with wildcards. Letter case does not matter.
#[derive(Clone, Debug)]
pub enum Pattern {
    /// The keys of the pieces between the wildcards.
    Pieces(Vec<String>),
    Expression(Regex),
}

impl Pattern {
    /// A masked secret in a name from a report stands for any text too.
    pub fn new(text: &str) -> Self {
        Self::Pieces(fold(text).to_lowercase().replace(MASKED, "*").split('*').map(String::from).collect())
    }

    pub fn of_expression(expression: &str) -> Result<Self, regex::Error> {
        RegexBuilder::new(&format!("^(?:{expression})$")).case_insensitive(true).build().map(Self::Expression)
    }

    pub fn fits(&self, name: &str) -> bool {
        let name = key(name);
        match self {
            Self::Expression(expression) => expression.is_match(&name),
            Self::Pieces(pieces) => match &pieces[..] {
                [first, middle @ .., last] => {
                    let inner = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
                    inner
                        .and_then(|inner| {
                            middle.iter().try_fold(inner, |rest, piece| Some(rest.split_once(piece)?.1))
                        })
                        .is_some()
                }
                whole => whole == [name],
            },
        }
    }
}

/// A selection as it applies to one cluster.
pub(super) struct Filter<'a> {
    tags: &'a [Tags],
    cases: Vec<Vec<Pattern>>,
    except: Vec<Pattern>,
    /// The names of its cases that did not pass.
    pub failed: Option<HashSet<&'a str>>,
    /// Those of them that hold a masked secret.
    masked: Vec<Pattern>,
}

impl Selection {
    /// `names` are the cluster's name in this run, and then its other names.
    pub(super) fn filter(&self, names: &[&str], place: &Place) -> Option<Filter<'_>> {
        let patterns = |names: &Vec<String>| names.iter().map(|name| Pattern::new(name)).collect::<Vec<_>>();
        let is_named =
            |list| patterns(list).iter().any(|pattern| names.iter().any(|name| pattern.fits(name)));
        let is_this = |cluster: &abt_journal::Cluster| {
            let file = |place: &Place| Path::new(&*place.file).file_name().map(ToOwned::to_owned);
            file(&cluster.place) == file(place) && Pattern::new(&cluster.name).fits(names[0])
        };
        let failed = self.failed.as_ref().map(|failed| {
            let own = failed.iter().filter(|(cluster, _)| is_this(cluster));
            own.map(|(_, name)| name.as_str()).collect::<HashSet<_>>()
        });
        let is_taken =
            self.clusters.iter().all(is_named) && failed.as_ref().is_none_or(|failed| !failed.is_empty());
        // A bad `initial` or `final` can only be tried again with cases between them.
        let failed = failed.filter(|failed| !failed.contains("initial") && !failed.contains("final"));
        let masked = failed
            .iter()
            .flatten()
            .filter(|name| name.contains(MASKED))
            .map(|name| Pattern::new(name))
            .collect();
        let cases = self.cases.iter().map(patterns).collect();
        is_taken.then(|| Filter {
            tags: &self.tags,
            cases,
            except: patterns(&self.except_cases),
            failed,
            masked,
        })
    }
}

impl Filter<'_> {
    pub fn takes(&self, name: &str, tags: &[String]) -> bool {
        let fits_any = |patterns: &Vec<Pattern>| patterns.iter().any(|pattern| pattern.fits(name));
        self.tags.iter().all(|wanted| wanted.hold_for(tags))
            && self.cases.iter().all(fits_any)
            && !fits_any(&self.except)
    }

    /// True also where the run is not one of what failed.
    pub fn has_failed(&self, name: &str) -> bool {
        self.failed.as_ref().is_none_or(|failed| failed.contains(name))
            || self.masked.iter().any(|pattern| pattern.fits(name))
    }
}
