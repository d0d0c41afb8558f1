//! `sendKeys`, whose value mixes text with keys such as `${KEY_ENTER}`.

use super::translator::{Outcome, Translator};

fn key(name: &str) -> Outcome<&'static str> {
    const FUNCTION_KEYS: [&str; 12] =
        ["F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12"];
    Ok(match name {
        "ENTER" | "RETURN" => "Enter",
        "TAB" => "Tab",
        "ESC" | "ESCAPE" => "Escape",
        "SPACE" => "Space",
        "BACKSPACE" | "BKSP" | "BACK_SPACE" => "Backspace",
        "DELETE" | "DEL" => "Delete",
        "INSERT" | "INS" => "Insert",
        "LEFT" | "ARROW_LEFT" => "Left",
        "RIGHT" | "ARROW_RIGHT" => "Right",
        "UP" | "ARROW_UP" => "Up",
        "DOWN" | "ARROW_DOWN" => "Down",
        "HOME" => "Home",
        "END" => "End",
        "PAGE_UP" | "PGUP" => "PageUp",
        "PAGE_DOWN" | "PGDN" => "PageDown",
        "SHIFT" => "Shift+",
        "CTRL" | "CONTROL" => "Ctrl+",
        "ALT" => "Alt+",
        "META" | "COMMAND" => "Meta+",
        _ => FUNCTION_KEYS.into_iter().find(|own| *own == name).ok_or(format!("abt has no key {name}"))?,
    })
}

impl Translator<'_> {
    pub(super) fn send_keys(&mut self, control: &str, value: &str) -> Outcome {
        // A modifier stays down to the end of the command.
        let mut held = String::new();
        for (index, part) in value.split("${KEY_").enumerate() {
            let (name, text) =
                if index == 0 { ("", part) } else { part.split_once('}').ok_or("a `${` is not closed")? };
            match Some(name).filter(|name| !name.is_empty()).map(key).transpose()? {
                Some(modifier) if modifier.ends_with('+') => held += modifier,
                Some(key) => self.row(["press in", control, &format!("{held}{key}")]),
                None => {}
            }
            if !held.is_empty() && !text.is_empty() {
                if !text.chars().all(char::is_alphanumeric) {
                    return Err("only letters and digits can be typed with a key held down".into());
                }
                let chords: Vec<String> = text.chars().map(|letter| format!("{held}{letter}")).collect();
                self.row(["press in", control, &chords.join(" ")]);
            } else if !text.is_empty() {
                let text = self.cell(text);
                self.row(["enter more", control, &text]);
            }
        }
        Ok(())
    }
}
