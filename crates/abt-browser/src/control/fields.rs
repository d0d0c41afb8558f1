//! Filling in fields: typing and switching.

use chrono::NaiveDateTime;
use serde_json::{Value, json};

use super::{Control, dates};
use crate::json::text;
use crate::keys::Stroke;
use crate::page::survey::{Care, Purpose};
use crate::page::wait::{Attempt, Stop};
use crate::{Keys, Result};

/// Keystrokes that are sent before the page is asked how they went.
const LONGEST_RUN: usize = 60;

/// How far an `enter` has come. Typing goes on from there after the page has taken the focus away.
#[derive(Default)]
struct Typing {
    characters: Vec<char>,
    typed: usize,
    /// What the field held after the last run of keys.
    value: Option<String>,
    /// What the field held at the start.
    old: String,
    /// The field ignores a selection, so its text is erased key by key.
    erase: bool,
    /// The page has had its moment to act on the focus.
    has_waited: bool,
    /// The page acts on each character a moment late, so they are sent one by one.
    lags: bool,
    is_secret: bool,
}

/// What follows a run of keys.
#[derive(PartialEq)]
enum Run {
    Done,
    GoesOn,
    FindAgain,
}

/// Whether a field still holds its old text beside the new, whatever punctuation a mask has added.
fn has_survived(old: &str, wanted: &str, value: &str) -> bool {
    let bare = |text: &str| {
        text.chars().filter(|character| character.is_alphanumeric()).collect::<String>().to_lowercase()
    };
    let (old, wanted, value) = (bare(old), bare(wanted), bare(value));
    !old.is_empty()
        && value != wanted
        && value.starts_with(&old)
        && (wanted.is_empty() || !wanted.starts_with(&value))
}

impl Control {
    /// Replaces what the field holds, with real keystrokes.
    pub async fn enter(&self, value: &str) -> Result<()> {
        self.fill(value, dates::values_in(value)).await
    }

    /// A date field gets the date, and any other field the text.
    pub async fn enter_date(&self, shown: &str, moment: NaiveDateTime) -> Result<()> {
        self.fill(shown, dates::values_of(moment)).await
    }

    async fn fill(&self, value: &str, dates: Value) -> Result<()> {
        let lines = value.replace("\r\n", "\n").replace('\r', "\n");
        let mut typing = Typing { characters: lines.chars().collect(), ..Typing::default() };
        let mut waiter = self.page.waiter();
        let mut was_found = false;
        loop {
            let task = json!({
                "do": "enter", "text": lines, "dates": dates, "resume": typing.value, "erase": typing.erase,
                "left": typing.characters.len() - typing.typed, "hasWaited": typing.has_waited,
            });
            let progress = async {
                let sight = self.sight(Care::Action, Purpose::Enter, &task).await?;
                was_found |= sight.count > 0;
                if sight.matches.iter().any(|found| found.secret)
                    && !std::mem::replace(&mut typing.is_secret, true)
                {
                    self.keep_secret(value);
                }
                let ready = self.carry_out(sight, Purpose::Enter, &task).await?;
                if ready.value.is_null() {
                    Ok(true)
                } else if ready.value["waking"] == true {
                    typing.has_waited = true;
                    Ok(false)
                } else {
                    self.type_on(&ready.frame, &ready.value, &mut typing).await
                }
            };
            let stop = match progress.await {
                Ok(true) => return Ok(()),
                Ok(false) => continue,
                Err(stop) => stop,
            };
            if let Err(error) = waiter.after(stop).await {
                // The page cannot say what a missing field is, but its name can.
                if !was_found && self.locator.mentions_password() {
                    self.keep_secret(value);
                }
                return Err(self.explained(error, Purpose::Enter).await);
            }
        }
    }

    fn keep_secret(&self, value: &str) {
        if !value.is_empty() {
            self.page.notes().passwords.push(value.into());
        }
    }

    /// Types into a field that has the focus, for as long as it keeps it. True when all is typed.
    async fn type_on(&self, frame: &[String], field: &Value, typing: &mut Typing) -> Attempt<bool> {
        let mut run = self.type_run(frame, field, typing).await?;
        // With no look at the page in between, which would wait for a search's delay in the middle of a word.
        while run == Run::GoesOn {
            run = self.type_run(frame, &json!({ "resumed": true }), typing).await?;
        }
        Ok(run == Run::Done)
    }

    async fn type_run(&self, frame: &[String], field: &Value, typing: &mut Typing) -> Attempt<Run> {
        let mut strokes = Vec::from_iter(Stroke::named("Right").filter(|_| field["placed"] == false));
        let is_resumed = field["resumed"] == true;
        let is_first_run = typing.typed == 0;
        if !is_resumed {
            typing.typed = 0;
            typing.old = text(&field["value"]);
            let erased = match (typing.erase, typing.characters.is_empty()) {
                (true, _) => typing.old.chars().count(),
                // Typing over a selection keeps the field from being empty, which some pages turn into a 0.
                (false, is_empty) => usize::from(is_empty && !typing.old.is_empty()),
            };
            strokes.extend(Stroke::named("Backspace").into_iter().cycle().take(erased));
        }
        let leading = strokes.len();
        let rest = &typing.characters[typing.typed..];
        let most = if typing.lags { 1 } else { LONGEST_RUN };
        strokes.extend(rest.iter().take(most).map_while(|character| Stroke::typing(*character)));
        let keyless =
            rest.get(strokes.len() - leading).filter(|character| Stroke::typing(**character).is_none());

        self.page.backend.press(frame, &strokes).await?;
        let run =
            json!({ "insert": keyless.map_or(String::new(), char::to_string), "keys": leading + rest.len() });
        let verdict = self.verdict(frame, "keyVerdict", &run).await?;
        let count = |key: &str| verdict[key].as_u64().unwrap_or_default() as usize;
        let (seen, typed, inserted) =
            (count("seen"), count("typed"), usize::from(verdict["inserted"] == true));
        if verdict.is_null() {
            return Ok(Run::Done);
        }
        let lost_focus = || Stop::Retry(self.problem("keeps losing the keyboard focus"));
        // Keys that this document never saw went to another one, and may have left a gap.
        if seen != strokes.len() || typed < leading {
            typing.value = None;
            return Err(lost_focus());
        }
        let advance = typed - leading + inserted;
        typing.typed += advance;
        typing.lags = verdict["lags"] == true;
        let value = text(&verdict["value"]);
        typing.value = Some(value.clone()).filter(|_| typing.typed > 0);
        if typing.typed < typing.characters.len() {
            // Starting over counts against the timeout, or a field that clears itself would be typed in for ever.
            let goes_on = advance > 0 && (is_resumed || is_first_run);
            return match (goes_on, verdict["goesOn"] == true) {
                (true, true) => Ok(Run::GoesOn),
                (true, false) => Ok(Run::FindAgain),
                (false, _) => Err(lost_focus()),
            };
        }
        if !typing.erase && has_survived(&typing.old, &String::from_iter(&typing.characters), &value) {
            (typing.erase, typing.value, typing.typed) = (true, None, 0);
            return Ok(Run::FindAgain);
        }
        Ok(Run::Done)
    }

    /// Gives the control the focus, and presses keys there.
    pub async fn press(&self, keys: &Keys) -> Result<()> {
        let task = json!({ "do": "focus" });
        self.until(Purpose::Any, || self.attempt(Care::Action, Purpose::Any, &task)).await?;
        self.page.press(keys).await
    }

    /// Gives whether it was partly checked, and the verdict of the click if one was needed.
    async fn switch(&self, on: bool, may_be_mixed: bool) -> Result<(bool, Value)> {
        let task = json!({ "do": "set", "on": on, "mayBeMixed": may_be_mixed });
        self.until(Purpose::Set, || async {
            let aimed = self.attempt(Care::Action, Purpose::Set, &task).await?;
            if aimed.value.is_null() {
                return Ok((false, Value::Null));
            }
            Ok((aimed.value["mixed"] == true, self.strike(&aimed, self.plain_click()).await?))
        })
        .await
    }

    /// Switches a checkbox, radio button or switch, with a click if it is not there already.
    pub async fn set(&self, on: bool) -> Result<()> {
        let (was_mixed, mut verdict) = self.switch(on, true).await?;
        // A partly checked box goes on or off as the page likes, and may need a second click.
        if was_mixed {
            (_, verdict) = self.switch(on, false).await?;
        }
        if verdict["on"] != !on {
            return Ok(());
        }
        // Some pages switch it only after a reply. One that has gone, as a finished task does, has taken the click.
        let read = json!({ "do": "read", "what": "states" });
        self.page
            .until(|| async {
                let sight = self.sight(Care::Action, Purpose::Set, &read).await?;
                if sight.count == 0
                    || self.carry_out(sight, Purpose::Set, &read).await?.value["checked"] == on
                {
                    return Ok(());
                }
                Err(Stop::Wait(
                    self.problem(&format!("stays {} when it is clicked", if on { "off" } else { "on" })),
                ))
            })
            .await
    }
}
