//! Uses a browser as a person does: with the mouse at coordinates, with keys, and with the browser's own buttons.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::wire::{Wire, until};

const LOCATE: &str = include_str!("locate.js");
const KEYS: &str = "Backspace 8 Tab 9 Enter 13 Escape 27 End 35 Home 36 ArrowLeft 37 ArrowUp 38 ArrowRight 39 ArrowDown 40 Delete 46";

pub struct Person {
    pub wire: Wire,
    /// Of the tab that is in front.
    pub target: Value,
    pub session: String,
    /// Where the files to upload are.
    pub folder: PathBuf,
    mouse: (f64, f64),
}

impl Person {
    /// Sits down at the tab whose address starts so.
    pub fn at(port: u16, address: &str) -> Self {
        let (target, session, folder, mouse) = Default::default();
        let mut person = Self { wire: Wire::connect(port), target, session, folder, mouse };
        person.turn_to(|tab| tab["url"].as_str().unwrap().starts_with(address));
        person
    }

    pub fn turn_to(&mut self, is_wanted: impl Fn(&Value) -> bool) {
        self.target = until("the tab", || {
            let all = self.wire.call("", "Target.getTargets", json!({}));
            all["targetInfos"].as_array()?.iter().find(|tab| tab["type"] == "page" && is_wanted(tab)).cloned()
        });
        let tab = json!({ "targetId": self.target["targetId"], "flatten": true });
        self.wire.call("", "Target.activateTarget", tab.clone());
        self.session = self.wire.call("", "Target.attachToTarget", tab)["sessionId"].as_str().unwrap().into();
        self.call("Page.enable", json!({}));
        self.call("Page.setInterceptFileChooserDialog", json!({ "enabled": true }));
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.wire.call(&self.session, method, params)
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        let params = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        self.call("Runtime.evaluate", params)["result"]["value"].take()
    }

    /// Does what each line says, such as `click button ~ Save`. locate.js tells how a place is written.
    pub fn does(&mut self, lines: &str) {
        for line in
            lines.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['=', '#']))
        {
            let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
            match verb {
                "point" => self.move_to(rest, 0),
                "click" => self.click(rest, "left", 1, 0),
                "double-click" => self.click(rest, "left", 2, 0),
                "right-click" => self.click(rest, "right", 1, 0),
                "ctrl-click" => self.click(rest, "left", 1, 2),
                "shift-click" => self.click(rest, "left", 1, 8),
                "hold-button" => self.mouse("mousePressed", "left", 1, 0),
                "release-button" => self.mouse("mouseReleased", "left", 1, 0),
                "drag" => self.drag(rest),
                "type" => {
                    rest.replace("\\s", " ").chars().for_each(|character| self.key(&character.to_string()))
                }
                "keys" => rest.split(' ').for_each(|key| self.key(key)),
                "paste" => drop(self.call("Input.insertText", json!({ "text": rest }))),
                "see" => drop(self.place_of(rest)),
                "until" => until(rest, || (self.evaluate(rest) == true).then_some(())),
                "choose" | "drop" => self.give_file(verb, rest),
                _ => self.use_browser(verb, rest),
            }
        }
    }

    fn use_browser(&mut self, verb: &str, rest: &str) {
        let origin = url::Url::parse(self.target["url"].as_str().unwrap()).unwrap();
        let address = origin.join(rest).map(String::from).unwrap_or_default();
        match verb {
            "go" => drop(self.call("Page.navigate", json!({ "url": address, "transitionType": "typed" }))),
            "reload" => {
                self.wire.events.clear();
                self.call("Page.reload", json!({}));
                self.wire.take("Page.loadEventFired");
            }
            "back" | "forward" => {
                let history = self.call("Page.getNavigationHistory", json!({}));
                let at = history["currentIndex"].as_u64().unwrap() as usize;
                let entry = &history["entries"][if verb == "back" { at - 1 } else { at + 1 }];
                self.call("Page.navigateToHistoryEntry", json!({ "entryId": entry["id"] }));
                self.does(&format!("until location.href === {}", entry["url"]));
            }
            "accept" | "dismiss" => {
                self.wire.take("Page.javascriptDialogOpening");
                self.call(
                    "Page.handleJavaScriptDialog",
                    json!({ "accept": verb == "accept", "promptText": rest }),
                );
            }
            "downloaded" => drop(self.wire.take("Page.downloadWillBegin")),
            "tab" => self.turn_to(|tab| tab["title"] == rest),
            "new-tab" => {
                let tab =
                    json!({ "url": "about:blank", "browserContextId": self.target["browserContextId"] });
                let (id, earlier) =
                    (self.wire.call("", "Target.createTarget", tab), self.target["url"].clone());
                self.turn_to(|tab| tab["targetId"] == id["targetId"]);
                self.target["url"] = earlier;
                self.use_browser("go", rest);
            }
            "close" => {
                self.wire.post(&self.session, "Page.close", json!({}));
                self.use_browser("closed", "");
            }
            "closed" => until("the tab's end", || {
                let all = self.wire.call("", "Target.getTargets", json!({}));
                all["targetInfos"]
                    .as_array()?
                    .iter()
                    .all(|tab| tab["targetId"] != self.target["targetId"])
                    .then_some(())
            }),
            _ => panic!("nobody can `{verb}`"),
        }
    }

    fn place_of(&mut self, wanted: &str) -> (f64, f64) {
        let expression = format!("({}\n)({})", LOCATE.trim_end().trim_end_matches(';'), json!(wanted));
        until(wanted, || {
            let point = self.evaluate(&expression);
            point["x"].as_f64().zip(point["y"].as_f64())
        })
    }

    fn mouse(&mut self, kind: &str, button: &str, count: u32, modifiers: u32) {
        let buttons =
            if kind == "mouseReleased" || button == "none" { 0 } else { 1 + u32::from(button == "right") };
        let (x, y) = self.mouse;
        let event = json!({ "type": kind, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": count, "modifiers": modifiers });
        self.call("Input.dispatchMouseEvent", event);
    }

    /// With `steps`, the left button is down and the mouse goes there bit by bit.
    fn move_to(&mut self, wanted: &str, steps: u32) {
        let place = self.place_of(wanted);
        self.glide(place, steps);
    }

    fn glide(&mut self, (x, y): (f64, f64), steps: u32) {
        for left in (1..=steps.max(1)).rev().map(f64::from) {
            self.mouse = (self.mouse.0 + (x - self.mouse.0) / left, self.mouse.1 + (y - self.mouse.1) / left);
            self.mouse("mouseMoved", if steps > 0 { "left" } else { "none" }, 0, 0);
        }
    }

    fn click(&mut self, wanted: &str, button: &str, count: u32, modifiers: u32) {
        self.move_to(wanted, 0);
        for count in 1..=count {
            self.mouse("mousePressed", button, count, modifiers);
            self.mouse("mouseReleased", button, count, modifiers);
        }
    }

    fn drag(&mut self, places: &str) {
        let (from, to) = places.split_once(" -> ").unwrap();
        let (x, y) = self.place_of(to);
        self.move_to(from, 0);
        self.mouse("mousePressed", "left", 1, 0);
        self.glide((x, y), 8);
        // Lists make room only when what they have moved before has come to rest.
        for tremor in [1.0, 0.0] {
            self.place_of("body");
            self.glide((x + tremor, y), 1);
        }
        self.mouse("mouseReleased", "left", 1, 0);
    }

    fn key(&mut self, stroke: &str) {
        let held = [("Ctrl+", 2), ("Shift+", 8)].into_iter().find(|(prefix, _)| stroke.starts_with(prefix));
        let (key, modifiers) = held.map_or((stroke, 0), |(prefix, bit)| (&stroke[prefix.len()..], bit));
        let key = if key == "Space" { " " } else { key };
        let named =
            KEYS.split(' ').skip_while(|name| *name != key || key.len() < 2).nth(1).filter(|_| key.len() > 1);
        let letter = key.chars().next().filter(|own| own.is_ascii_alphanumeric() || *own == ' ');
        let code = named
            .map_or(letter.map_or(0, |own| own.to_ascii_uppercase() as u32), |code| code.parse().unwrap());
        let text = if key == "Enter" {
            "\r"
        } else if named.is_some() || modifiers == 2 {
            ""
        } else {
            key
        };
        for (kind, text) in [(if text.is_empty() { "rawKeyDown" } else { "keyDown" }, text), ("keyUp", "")] {
            let event = json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code, "modifiers": modifiers });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    fn give_file(&mut self, verb: &str, rest: &str) {
        let (name, zone) = rest.split_once(" -> ").unwrap_or((rest, ""));
        let files = [self.folder.join(name)];
        if verb == "choose" {
            let field = self.wire.take("Page.fileChooserOpened");
            self.call(
                "DOM.setFileInputFiles",
                json!({ "files": files, "backendNodeId": field["backendNodeId"] }),
            );
            return;
        }
        let (x, y) = self.place_of(zone);
        for kind in ["dragEnter", "dragOver", "drop"] {
            let data = json!({ "items": [], "files": files, "dragOperationsMask": 1 });
            self.call("Input.dispatchDragEvent", json!({ "type": kind, "x": x, "y": y, "data": data }));
        }
    }
}
