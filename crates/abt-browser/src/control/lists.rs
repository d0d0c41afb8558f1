//! Selecting from a `<select>`, or from a list that the page draws itself.

use abt_scripts::agent::{InspectList, Outcome, Purpose, Task, Wait};

use super::Control;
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
        let task = Task::Select { option: fold(option), on };
        let opening = self.until(Purpose::Select, || async {
            let done = self.attempt(Purpose::Select, &task).await?;
            if matches!(done.outcome, Outcome::List { open: false, .. }) {
                let aimed = self.attempt(Purpose::Select, &Task::Click { offset: None }).await?;
                self.gesture(&aimed, self.plain_click()).await?;
            }
            Ok(done)
        });
        let drawn = opening.await?;
        let Outcome::List { id, open: was_open } = &drawn.outcome else { return Ok(()) };
        let inspect = || {
            self.page.until(|| async {
                self.page.query_top(Wait::Action).await?;
                self.confirm(&drawn.frame, &InspectList { id: id.clone() }).await
            })
        };
        match self.page.control(Locator::option(option, id)).pick(id).await {
            Err(error) if error.kind == ErrorKind::Missing => {
                let offered = inspect().await?.map_or("nothing".into(), |list| list.offered);
                Err(self.problem(&format!("has no option \"{option}\". It offers {offered}")).with_hint(
                    "If it searches as you type, `enter` a part of the text and `click` the option.",
                ))
            }
            Err(error) => Err(error),
            Ok(allows_several) => {
                // Such a list stays open, and may lie over the whole page.
                if allows_several && !was_open && inspect().await?.is_some_and(|list| list.blocks) {
                    self.page.press(&Keys::parse("Escape")?).await?;
                }
                Ok(())
            }
        }
    }

    /// Clicks an option unless that would take it out again. Gives whether its list allows several.
    async fn pick(&self, list: &str) -> Result<bool> {
        let task = Task::Pick { list: list.into() };
        self.page
            .until(|| async {
                let aimed = self.attempt(Purpose::Click, &task).await?;
                if aimed.point().is_some() {
                    self.gesture(&aimed, self.plain_click()).await?;
                }
                Ok(matches!(aimed.outcome, Outcome::Option { several: true, .. }))
            })
            .await
    }
}
