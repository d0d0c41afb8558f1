//! Selecting from a `<select>`, or from a list that the page draws itself.

use serde_json::{Value, json};

use super::Control;
use crate::json::text;
use crate::page::survey::{Care, Purpose};
use crate::{ErrorKind, Keys, Locator, Result, fold};

impl Control {
    /// Picks the option with this text or, if there is none, this value. In a list that allows several,
    /// the others stay selected.
    pub async fn select(&self, option: &str) -> Result<()> {
        self.choose(option, true).await
    }

    /// Takes an option out of the selection of a list that allows several.
    pub async fn deselect(&self, option: &str) -> Result<()> {
        self.choose(option, false).await
    }

    async fn choose(&self, option: &str, on: bool) -> Result<()> {
        let task = json!({ "do": "select", "option": fold(option), "on": on });
        let opening = self.until(Purpose::Select, || async {
            let done = self.attempt(Care::Action, Purpose::Select, &task).await?;
            if done.value["open"] == false {
                let aimed = self.attempt(Care::Action, Purpose::Select, &json!({ "do": "click" })).await?;
                self.strike(&aimed, self.plain_click()).await?;
            }
            Ok(done)
        });
        let drawn = opening.await?;
        if drawn.value.is_null() {
            return Ok(());
        }
        let list = &drawn.value["list"];
        let look_at_list = || {
            self.page.until(|| async {
                self.page.glance(Care::Action).await?;
                self.verdict(&drawn.frame, "drawnList", list).await
            })
        };
        match self.page.control(Locator::option(option, &text(list))).pick(list).await {
            Err(error) if error.kind == ErrorKind::Missing => {
                let offered = text(&look_at_list().await?["offered"]);
                Err(self.problem(&format!("has no option \"{option}\". It offers {offered}")).with_hint(
                    "If it searches as you type, `enter` a part of the text and `click` the option.",
                ))
            }
            Err(error) => Err(error),
            Ok(allows_several) => {
                // Such a list stays open, and may lie over the whole page.
                if allows_several && drawn.value["open"] == false && look_at_list().await?["blocks"] == true {
                    self.page.press(&Keys::parse("Escape")?).await?;
                }
                Ok(())
            }
        }
    }

    /// Clicks an option unless that would take it out again. Gives whether its list allows several.
    async fn pick(&self, list: &Value) -> Result<bool> {
        let task = json!({ "do": "pick", "list": list });
        self.page
            .until(|| async {
                let aimed = self.attempt(Care::Action, Purpose::Click, &task).await?;
                if !aimed.value["point"].is_null() {
                    self.strike(&aimed, self.plain_click()).await?;
                }
                Ok(aimed.value["several"] == true)
            })
            .await
    }
}
