//! Judging a check: it is tried until it holds, and then it stands against the rest of its action's work.

use std::sync::{Arc, Mutex};

use abt_scripts::agent::{By, Check, Purpose, Read, Reading, Wait, Watch};

use super::Page;
use super::query::{Document, Findings, Question};
use super::wait::{Attempt, Stop};
use crate::standing::{CheckId, Judge, Row, Standing, broken_page};
use crate::{Error, Expected, Locator, Result, locked};

const CAME_AND_WENT: &str =
    "It came up after the action, and went away by itself. If that is right, first check that it is there.";

/// What a check says.
#[derive(Clone)]
pub struct Claim {
    pub read: Read,
    /// The page could satisfy it by not having reacted.
    pub negative: bool,
    /// The text that it names.
    pub text: Option<String>,
    /// It is about a part of what is read, which an action may leave as it was while it changes the rest.
    pub is_partial: bool,
    /// The step only reads.
    pub is_reading: bool,
    /// It is about the number of matches.
    pub counts: bool,
}

impl Claim {
    pub fn new(read: Read) -> Self {
        Self { read, negative: false, text: None, is_partial: false, is_reading: false, counts: false }
    }

    pub fn reading(read: Read) -> Self {
        Self { is_reading: true, ..Self::new(read) }
    }

    pub fn of(read: Read, expected: &Expected) -> Self {
        let is_partial = matches!(expected, Expected::Containing(_)) || matches!(read, Read::Table { .. });
        Self { negative: expected.is_negative(), text: expected.literal(), is_partial, ..Self::new(read) }
    }

    fn is_about_presence(&self) -> bool {
        self.negative && matches!(self.read, Read::Count | Read::Phrase { .. })
    }
}

/// The spellings of a text, or none.
pub fn spellings(reading: &Reading) -> &[String] {
    match reading {
        Reading::Text { spellings } | Reading::Value { spellings, .. } => spellings,
        _ => &[],
    }
}

/// A reading, with the one document that it comes from or else the top one.
pub struct Source<'a> {
    pub reading: Reading,
    pub document: &'a Document,
    /// No other document has a part in it.
    pub is_whole: bool,
}

impl Page {
    fn next_check(&self, claim: &Claim) -> Check {
        let mut notes = self.notes();
        notes.checks += 1;
        Check { id: notes.checks, negative: claim.negative, counts: claim.counts, text: claim.text.clone() }
    }

    fn wait_for(&self, claim: &Claim) -> Wait {
        match (claim.is_reading, self.timeout.is_zero()) {
            (true, _) if claim.read == Read::Count => Wait::Rest,
            (true, _) => Wait::Check,
            (false, true)
                if claim.negative
                    || !matches!(claim.read, Read::Text | Read::Value | Read::Phrase { .. }) =>
            {
                Wait::Rest
            }
            (false, _) if claim.is_about_presence() => Wait::Negative,
            (false, _) => Wait::Check,
        }
    }

    /// `source` takes the reading from the documents' answers, and `judge` says whether it will do.
    pub(crate) async fn check<T>(
        &self,
        control: Option<(&Locator, Purpose)>,
        claim: Claim,
        source: impl for<'a> Fn(&'a Findings) -> Attempt<Source<'a>>,
        judge: impl Fn(&Reading) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        let (check, judge) = (self.next_check(&claim), Arc::new(judge));
        let top_only = matches!(claim.read, Read::Title | Read::Address);
        let question = Question {
            control,
            read: Some(&claim.read),
            check: Some(&check),
            top_only,
            // Only a check that can stand is safe to judge before the reply.
            goes_ahead: !claim.is_reading && !self.timeout.is_zero(),
            ..Question::after(self.wait_for(&claim))
        };
        // What a reply brought up, and its page. To go with that page is to go by itself.
        let message = Mutex::new(None);
        self.until(|| async {
            let findings = self.query(question).await?;
            let source = source(&findings)?;
            let page = &findings.0[0].id;
            let held = judge(&source.reading).map_err(|error| {
                *locked(&message) = source.document.view.is_message.then(|| (page.clone(), error.clone()));
                Stop::Wait(error)
            })?;
            if let Some((_, error)) = locked(&message).take().filter(|(earlier, _)| earlier != page) {
                return Err(error.with_hint(CAME_AND_WENT).into());
            }
            let can_stand = (claim.is_about_presence() || source.is_whole)
                && !matches!(source.reading, Reading::Concealed);
            if findings.is_ahead() && !can_stand {
                return Err(Stop::Unsettled("a delayed reply".into()));
            }
            self.refuse_broken_page(&claim, &findings)?;
            if let Some((locator, _)) = control {
                self.refuse_unknown_heading(locator, &findings)?;
            }
            if let Some(shown) = findings.0.iter().find_map(|document| document.view.shown.clone()) {
                let reading = match claim.read {
                    Read::Count => Reading::Count { count: 1, first: shown },
                    _ => Reading::Text { spellings: vec![shown] },
                };
                judge(&reading).map_err(|error| error.with_hint(CAME_AND_WENT))?;
            }
            let judge = judge.clone();
            let judge = Arc::new(move |reading: &Reading| judge(reading).map(drop));
            self.stand(question, &claim, &check, source, judge, findings.is_ahead());
            Ok(held)
        })
        .await
    }

    fn refuse_broken_page(&self, claim: &Claim, findings: &Findings) -> Attempt<()> {
        let (top, mut notes) = (&findings.0[0], self.notes());
        let Some(why) = &top.view.broken else { return Ok(()) };
        if !claim.negative && !claim.is_reading {
            notes.expected_broken = Some(top.id.clone());
        }
        if !claim.negative || notes.expected_broken.as_ref() == Some(&top.id) {
            return Ok(());
        }
        let error = broken_page(why).with_hint(
            "If the case expects this page, first check something on it, such as its title or address.",
        );
        // A page that shows nothing may still be starting.
        Err(if why.contains("status") { error.into() } else { Stop::Wait(error) })
    }

    /// A misspelt heading would make anything absent.
    fn refuse_unknown_heading(&self, locator: &Locator, findings: &Findings) -> Attempt<()> {
        let is_elsewhere = findings.0.iter().any(|document| document.view.found.is_elsewhere);
        let mut filters = locator.steps.iter().flat_map(|step| &step.filters);
        let unknown =
            filters.find(|filter| filter.by == By::Section && !self.notes().headings.contains(&filter.value));
        let Some(heading) = unknown.filter(|_| is_elsewhere).map(|filter| &filter.value) else {
            return Ok(());
        };
        let message = format!("No heading reads \"{heading}\", so `{locator}` cannot be called absent.");
        let cure = format!("If the whole section should be missing, write `check absent | {heading}`.");
        Err(Stop::Wait(Error::mismatch(message, format!("a heading \"{heading}\""), "none").with_hint(cure)))
    }

    fn stand(
        &self,
        question: Question<'_>,
        claim: &Claim,
        check: &Check,
        source: Source<'_>,
        judge: Judge,
        is_ahead: bool,
    ) {
        let view = &source.document.view;
        let row = Row {
            control: question.control.map(|(locator, _)| locator.to_string()),
            subject: view.subject.clone(),
            text: claim.text.clone(),
            negative: claim.negative,
            check: Some((claim.read.clone(), judge)),
            is_ahead,
        };
        if claim.is_reading || matches!(source.reading, Reading::Concealed) {
            return;
        }
        let mut notes = self.notes();
        notes.is_ahead = is_ahead;
        notes.standing.note_row(&row);
        let part = claim.text.as_deref().unwrap_or_default();
        let has_part =
            claim.is_partial && view.subject.earlier.as_ref().is_some_and(|earlier| earlier.contains(part));
        let is_untouched = claim.negative || !view.subject.changed || has_part;
        let is_everywhere = claim.is_about_presence();
        if self.timeout.is_zero()
            || !(is_untouched || view.provisional || is_ahead)
            || !(is_everywhere || source.is_whole)
        {
            return;
        }
        tracing::debug!("check {} holds, and stands", check.id);
        let watch = Watch {
            id: check.id,
            negative: claim.negative,
            search: question.search(vec![0], vec![]),
            read: claim.read.clone(),
        };
        let document = (!is_everywhere).then(|| source.document.id.clone());
        notes.standing.add(Standing {
            watch,
            row,
            held: source.reading,
            document,
            only_answers: !is_untouched && !is_ahead,
            is_interim: !is_untouched && is_ahead,
        });
        notes.new_standing.push(CheckId(check.id));
    }

    /// An action is about to be done, to this control if to any.
    pub(super) fn note_action(&self, control: Option<&Locator>, findings: &Findings) {
        let subject =
            findings.matching().next().map(|document| document.view.subject.clone()).unwrap_or_default();
        self.with_traffic(|traffic| traffic.sent.spend_checked());
        let mut notes = self.notes();
        notes.standing.note_row(&Row {
            control: control.map(Locator::to_string),
            subject,
            is_ahead: findings.is_ahead(),
            ..Row::default()
        });
        notes.rechecks.clear();
    }

    /// A row leaves the page, for another or for another tab.
    pub(super) fn release_checks(&self) {
        self.with_traffic(|traffic| traffic.sent.spend_checked());
        let mut notes = self.notes();
        notes.standing.release_all();
        notes.rechecks.clear();
    }
}
