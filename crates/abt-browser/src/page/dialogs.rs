//! Alerts, confirmations and prompts.

use super::Page;
use super::survey::Care;
use super::wait::Stop;
use crate::backend::Fault;
use crate::{Error, Expected, Result, fold};

/// A page that opens dialogs without end is left with one open.
const MOST_DISMISSED: usize = 20;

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
            match self.glance(Care::Leave).await {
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
        let text = self.dialog_text().await?;
        if let Some(expected) =
            expected.filter(|expected| !Expected::Exactly(expected.to_string()).matches(&text))
        {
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

    /// Dismisses a dialog that no row answered, and any that follow it, so that later steps can run.
    pub(crate) async fn unanswered(&self, text: String) -> Error {
        for _ in 0..MOST_DISMISSED {
            if self.backend.answer_dialog(false, None).await.is_err() {
                break;
            }
            if !matches!(self.glance(Care::Leave).await, Err(Stop::Fault(Fault::Dialog(_)))) {
                break;
            }
        }
        Fault::Dialog(text).into()
    }

    async fn come_to_end(&self) -> Result<()> {
        if !self.notes().navigated {
            return Ok(());
        }
        let here = self.until(|| self.glance(Care::End)).await;
        match self.backend.dismiss_other_dialogs().await {
            Ok(Some(text)) if here.is_ok() => Err(Fault::Dialog(text).into()),
            _ => here.map(drop),
        }
    }

    /// Lets what the case started come to an end. An error if it left a dialog open, which is then dismissed.
    pub async fn end_case(&self) -> Result<()> {
        if self.is_broken() {
            return Ok(());
        }
        let ended = self.come_to_end().await;
        self.read_log().await;
        self.notes().case_ended = true;
        ended
    }
}
