//! Alerts, confirmations and prompts.

use abt_scripts::agent::Wait;
use abt_scripts::bounds::{DEBOUNCE, GRACE};
use tokio::time::{Instant, sleep};

use super::Page;
use super::query::Question;
use super::wait::Stop;
use crate::backend::Fault;
use crate::expected::plain;
use crate::{Error, Result, fold};

/// A page that opens more dialogs in a row is given up.
const MOST_DISMISSED: usize = 8;

/// Each browser words this dialog in its own way.
fn is_about_leaving(expected: &str) -> bool {
    ["leave", "may not be saved"].iter().any(|words| expected.to_lowercase().contains(words))
}

impl Page {
    /// Presses OK. `answer` is typed into a prompt first.
    pub async fn accept_dialog(&self, expected: Option<&str>, answer: Option<&str>) -> Result<()> {
        self.close_dialog(true, expected, answer).await
    }

    pub async fn dismiss_dialog(&self, expected: Option<&str>) -> Result<()> {
        self.close_dialog(false, expected, None).await
    }

    /// Waits for a dialog and gives its text. It stays open.
    pub async fn dialog_text(&self) -> Result<String> {
        self.until(|| async {
            if let Some(text) = self.backend.dialog().await? {
                return Ok(fold(&text));
            }
            match self.query_top(Wait::Leave).await {
                Err(Stop::Fault(Fault::Dialog(text))) => Ok(fold(&text)),
                Err(stop) => Err(stop),
                Ok(_) => Err(Stop::Wait(Error::action("No dialog is open.").with_hint(
                    "This row is for the browser's own alerts and prompts. In a dialog that the page draws, use `click`.",
                ))),
            }
        })
        .await
    }

    async fn close_dialog(&self, accept: bool, expected: Option<&str>, answer: Option<&str>) -> Result<()> {
        let mut text = self.dialog_text().await?;
        if self.backend.asks_to_leave() && expected.is_some_and(|expected| !is_about_leaving(expected)) {
            self.agree_to_leave().await?;
            text = self.dialog_text().await?;
        }
        self.note_dialog(&text);
        self.note_bare_action();
        let expected = expected.filter(|_| !self.backend.asks_to_leave());
        if let Some(expected) = expected.filter(|expected| plain(expected) != plain(&text)) {
            // It might ask to delete something else than the row meant.
            self.backend.answer_dialog(false, None).await?;
            return Err(Error::mismatch(
                "The dialog's text is not as expected, so it was dismissed.",
                fold(expected),
                text,
            ));
        }
        Ok(self.backend.answer_dialog(accept, answer).await?)
    }

    /// A row that goes on means to leave.
    pub(super) async fn agree_to_leave(&self) -> Result<()> {
        match self.backend.answer_dialog(true, None).await {
            Ok(()) | Err(Fault::Gone) => Ok(()),
            Err(fault) => Err(fault.into()),
        }
    }

    /// Dismisses a dialog that no row answered, and any that follow it, so that later steps can run.
    pub(crate) async fn unanswered(&self, text: String) -> Error {
        self.note_dialog(&text);
        for round in 0..MOST_DISMISSED {
            if self.backend.answer_dialog(false, None).await.is_err() || !self.asks_again(round > 0).await {
                return Fault::Dialog(text).into();
            }
        }
        self.notes().is_stuck = true;
        Error::from(Fault::Dialog(text))
            .with_hint("It opens again each time it is dismissed, so its browser is closed.")
    }

    /// A page that has asked twice is given the time to ask again by a timer.
    async fn asks_again(&self, is_repeating: bool) -> bool {
        let began = Instant::now();
        loop {
            match self.query_top(Wait::Rest).await {
                Err(Stop::Fault(Fault::Dialog(_))) => return true,
                _ if began.elapsed() > DEBOUNCE + GRACE => return false,
                Err(Stop::Unsettled(_)) => {}
                Ok(_) if is_repeating => sleep(GRACE).await,
                _ => return false,
            }
        }
    }

    async fn come_to_end(&self) -> Result<()> {
        if !self.notes().navigated {
            return Ok(());
        }
        let is_standing = !self.notes().standing.ids().is_empty();
        let is_guarded = is_standing || !self.notes().rechecks.is_empty() || self.has_unmet_rules();
        let question = Question { top_only: !is_guarded, ..Question::after(Wait::End) };
        let mut here = self.until(|| self.query(question)).await;
        // The work of a frame may have changed the page around it.
        if here.as_ref().is_ok_and(|findings| findings.0.len() > 1) {
            here = self.until(|| self.query(question)).await;
        }
        if here.is_ok() {
            self.await_unmet_rules().await;
        }
        match self.backend.dismiss_other_dialogs().await {
            Ok(Some(text)) if here.is_ok() => Err(Fault::Dialog(text).into()),
            _ => here.map(drop),
        }
    }

    /// Lets what the case started come to an end, settles its standing checks, and puts the network back as it was.
    /// An error if it left a dialog open, which is then dismissed.
    pub async fn end_case(&self) -> Result<()> {
        let ended = if self.is_broken() { Ok(()) } else { self.come_to_end().await };
        self.conclude_checks().await;
        if !self.is_broken() {
            self.read_log().await;
        }
        let restored = self.restore_network().await;
        self.notes().case_ended = true;
        ended.and(restored)
    }
}
