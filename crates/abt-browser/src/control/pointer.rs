//! What the mouse or a finger does to a control.

use std::path::Path;

use base64::prelude::*;
use serde_json::{Value, json};

use super::{Control, Done};
use crate::backend::{Gesture, Point, Spot};
use crate::keys::{Keys, Stroke};
use crate::page::survey::{Care, Purpose};
use crate::page::wait::{Attempt, Stop};
use crate::{Error, Result};

/// The files travel to the page as text, which works wherever the browser runs.
const LARGEST_UPLOAD: u64 = 50 << 20;
/// Scripts that follow a drag want to see it move.
const DRAG_STEPS: i64 = 6;

impl Control {
    pub async fn click(&self) -> Result<()> {
        self.operate(self.plain_click()).await
    }

    pub async fn double_click(&self) -> Result<()> {
        self.operate(Gesture::DoubleClick).await
    }

    pub async fn right_click(&self) -> Result<()> {
        self.operate(Gesture::RightClick).await
    }

    /// `x` and `y` are pixels from the control's top left corner.
    pub async fn click_at(&self, x: u32, y: u32) -> Result<()> {
        let task = json!({ "do": "click", "offset": { "x": x, "y": y } });
        self.until(Purpose::Click, || async {
            let aimed = self.attempt(Care::Action, Purpose::Click, &task).await?;
            self.strike(&aimed, self.plain_click()).await.map(drop)
        })
        .await
    }

    /// Hands the control one event that no device made. A key event tells of the first of `keys`.
    pub async fn send_event(&self, event: &str, keys: Option<&Keys>) -> Result<()> {
        let key = keys.and_then(|keys| keys.0.first()).map(|Stroke { key, .. }| {
            json!({ "key": key.name, "code": key.code, "keyCode": key.key_code, "which": key.key_code })
        });
        let task = json!({ "do": "send", "event": event, "key": key });
        self.until(Purpose::Any, || self.attempt(Care::Action, Purpose::Any, &task)).await.map(drop)
    }

    pub(super) fn plain_click(&self) -> Gesture {
        if self.page.screen().phone { Gesture::Tap } else { Gesture::Click }
    }

    async fn operate(&self, gesture: Gesture) -> Result<()> {
        self.until(Purpose::Click, || async {
            let aimed = self.attempt(Care::Action, Purpose::Click, &json!({ "do": "click" })).await?;
            self.strike(&aimed, gesture).await.map(drop)
        })
        .await
    }

    /// Makes a gesture at the point that a task has guarded, and gives the guard's verdict.
    pub(super) async fn strike(&self, aimed: &Done, gesture: Gesture) -> Attempt<Value> {
        self.page.backend.point(&self.spot(aimed).await?, gesture).await?;
        let verdict = self.verdict(&aimed.frame, "pointerVerdict", &Value::Null).await?;
        if verdict["landed"] == false {
            return Err(Stop::Retry(self.problem("moves or is covered each time it is clicked")));
        }
        Ok(verdict)
    }

    pub async fn hover(&self) -> Result<()> {
        self.until(Purpose::Click, || async {
            let aimed = self.attempt(Care::Action, Purpose::Click, &json!({ "do": "hover" })).await?;
            self.page.backend.point(&self.spot(&aimed).await?, Gesture::Move).await?;
            Ok(())
        })
        .await
    }

    pub async fn scroll_into_view(&self) -> Result<()> {
        let task = json!({ "do": "scroll" });
        self.until(Purpose::Any, || self.attempt(Care::Action, Purpose::Any, &task)).await.map(drop)
    }

    pub async fn drag_to(&self, target: &Control) -> Result<()> {
        let (reach, lift, drop) =
            (json!({ "do": "reach" }), json!({ "do": "lift" }), json!({ "do": "drop" }));
        let lifted = self.until(Purpose::Click, || self.attempt(Care::Action, Purpose::Click, &lift)).await?;
        if lifted.value.is_null() {
            return target
                .until(Purpose::Click, || target.attempt(Care::Action, Purpose::Click, &drop))
                .await
                .map(|_| ());
        }
        let mut spot = self.page.until(|| self.spot(&lifted)).await?;
        self.page.backend.point(&spot, Gesture::Press).await?;
        // The target is looked for with the button down, because it may appear only then.
        let end = target
            .until(Purpose::Click, || async {
                target.spot(&target.attempt(Care::Action, Purpose::Click, &reach).await?).await
            })
            .await;
        if let Ok(end) = &end {
            let start = spot.in_tab;
            for step in 1..=DRAG_STEPS {
                let between = |from: i64, to: i64| from + (to - from) * step / DRAG_STEPS;
                let in_tab = Point { x: between(start.x, end.in_tab.x), y: between(start.y, end.in_tab.y) };
                let in_frame = Point {
                    x: spot.in_frame.x + in_tab.x - spot.in_tab.x,
                    y: spot.in_frame.y + in_tab.y - spot.in_tab.y,
                };
                spot = Spot { in_tab, in_frame, ..spot };
                self.page.backend.point(&spot, Gesture::Pull).await?;
            }
            // A hand never rests quite still. The button has to come up again whatever the page says.
            for tremor in [1, -1] {
                let _ = self.page.backend.call(&spot.frame, "linger", &Value::Null).await;
                (spot.in_tab.x, spot.in_frame.x) = (spot.in_tab.x + tremor, spot.in_frame.x + tremor);
                self.page.backend.point(&spot, Gesture::Pull).await?;
            }
        }
        self.page.backend.point(&spot, Gesture::Release).await?;
        end.map(|_| ())
    }

    /// Gives files to a file field, or to the chooser that a button opens.
    pub async fn upload(&self, files: &[impl AsRef<Path> + Sync]) -> Result<()> {
        let mut uploads = vec![];
        let mut size = 0;
        for path in files.iter().map(AsRef::as_ref) {
            let unreadable =
                |cause| Error::action(format!("The file {} cannot be read: {cause}", path.display()));
            size += tokio::fs::metadata(path).await.map_err(unreadable)?.len();
            if size > LARGEST_UPLOAD {
                return Err(Error::action(format!(
                    "An upload may hold at most {} MB.",
                    LARGEST_UPLOAD >> 20
                )));
            }
            uploads.push(json!({
                "name": path.file_name().unwrap_or_default().to_string_lossy(),
                "type": mime_guess::from_path(path).first_raw().unwrap_or_default(),
                "base64": BASE64_STANDARD.encode(tokio::fs::read(path).await.map_err(unreadable)?),
            }));
        }
        let task = json!({ "do": "upload", "uploads": uploads });
        self.until(Purpose::Upload, || async {
            let done = self.attempt(Care::Action, Purpose::Upload, &task).await?;
            if !done.value.is_null() && self.strike(&done, self.plain_click()).await?["chosen"] == false {
                return Err(self
                    .problem("is not a file field, and a click on it opens no file chooser")
                    .into());
            }
            Ok(())
        })
        .await
    }
}
