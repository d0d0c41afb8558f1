//! Addresses, windows and frames. abt counts its tabs, and names a frame in each control inside it.

use url::{Position, Url};

use super::Command;
use super::flow::DEEPEST;
use super::locators::recognition;
use super::translator::{Outcome, Translator};
use crate::cells::{host, split_at_slot, template};

/// Whether the command may change which windows are open, or which window or frame the next ones are for.
pub fn is_switch(command: &Command) -> bool {
    let key = command.key();
    command.opens.is_some()
        || key.ends_with("popup")
        || ["selectwindow", "selectframe", "openwindow", "close"].contains(&key.as_str())
}

impl Translator<'_> {
    /// The address as abt resolves it to the same page. What lies under the base URL moves with `--base-url`.
    pub(super) fn address(&mut self, source: &str) -> String {
        let text = self.text(source.trim());
        // Only the part before any variable can be resolved now, and only if it holds the whole host.
        let (start, rest) = split_at_slot(&text);
        let ends_in_host = start.split_once("//").is_some_and(|(_, after)| !after.contains(['/', '?', '#']));
        let is_open = !rest.is_empty() && (start.is_empty() || ends_in_host);
        let own_base = Url::parse(&self.script.base_url).ok();
        let url = Url::options().base_url(own_base.as_ref()).parse(&start.replace(' ', "%20"));
        template(&match (url.ok().filter(|_| !is_open), &self.base_url) {
            (Some(url), Some(base)) if host(&url) == host(base) => {
                format!("{}{rest}", &url[Position::BeforePath..])
            }
            (Some(url), Some(_)) if Url::parse(start).is_err() => format!("{url}{rest}"),
            _ if text.is_empty() => "/".into(),
            _ => text.clone(),
        })
    }

    /// `None` for a command that is about something else.
    pub(super) fn window_command(&mut self, key: &str, command: &Command) -> Option<Outcome> {
        let target = command.target.trim();
        match key {
            "open" => {
                let address = self.address(target);
                self.row(["navigate", &address]);
            }
            "openwindow" => {
                let (address, back) = (self.address(target), self.windows.current.unwrap_or(0));
                self.row(["open tab", &address]);
                self.windows.opened(&command.value);
                self.switch_to(back);
            }
            "goback" => self.row(["go back"]),
            "refresh" => self.row(["refresh"]),
            "deselectpopup" => self.switch_to(0),
            "selectpopup" if target.is_empty() || target == "null" => {
                self.windows.current = None;
                self.row(["switch to tab"]);
            }
            "selectwindow" | "selectpopup" => self.select_window(target),
            "close" => self.close(command),
            "waitforpopup" => {
                if self.windows.find(target).is_none_or(|found| found == 0) {
                    self.windows.opened(if self.windows.find(target).is_some() { "_blank" } else { target });
                }
                self.keep_as_comment(command, "`switch to tab` waits for it");
                return Some(Ok(()));
            }
            "storewindowhandle" => {
                let Some(current) = self.windows.current else {
                    return Some(Err("abt goes to a tab by its title or number".into()));
                };
                self.windows.open[current].push(format!("${{{target}}}"));
                self.keep_as_comment(command, &format!("it is tab {}", current + 1));
                return Some(Ok(()));
            }
            "selectframe" => return Some(self.select_frame(command)),
            _ => return None,
        }
        self.windows.frames.clear();
        Some(Ok(()))
    }

    fn switch_to(&mut self, index: usize) {
        self.windows.current = Some(index);
        self.row(["switch to tab", &(index + 1).to_string()]);
    }

    fn select_window(&mut self, target: &str) {
        let name = ["name=", "handle=", "var="].iter().find_map(|prefix| target.strip_prefix(prefix));
        let number =
            ["win_ser_", "tab="].iter().find_map(|prefix| target.strip_prefix(prefix)?.parse::<u8>().ok());
        if let Some(number) = number.map(usize::from) {
            self.windows.open.resize(self.windows.open.len().max(number + 1), Vec::new());
            return self.switch_to(number);
        }
        // A name that no command has given belongs to the window that the page has just opened.
        match self.windows.find(name.unwrap_or(target)).or_else(|| name.map(|name| self.windows.opened(name)))
        {
            Some(index) => self.switch_to(index),
            None => {
                let title = self.cell(target.strip_prefix("title=").unwrap_or(target));
                self.windows.current = None;
                self.row(["switch to tab", &title]);
            }
        }
    }

    fn close(&mut self, command: &Command) {
        match self.windows.current {
            Some(_) if self.windows.open.len() == 1 => {
                return self.keep_as_comment(command, "abt closes the last tab itself");
            }
            Some(index) => drop(self.windows.open.remove(index)),
            None => self.windows.open.truncate(self.windows.open.len().max(2) - 1),
        }
        self.windows.current = Some(0);
        self.row(["close tab"]);
    }

    fn select_frame(&mut self, command: &Command) -> Outcome {
        let target = command.target.trim();
        match (target, target.strip_prefix("index=").unwrap_or(target).parse::<u16>()) {
            ("relative=top" | "", _) => self.windows.frames.clear(),
            ("relative=up" | "relative=parent", _) => drop(self.windows.frames.pop()),
            _ if self.windows.frames.len() == DEEPEST => return Err("its frames are nested too deep".into()),
            (_, Ok(index)) => {
                let number = u32::from(index) + 1;
                self.windows.frames.push(format!("css=iframe, frame;including=hidden;index={number}"));
            }
            _ => {
                let frame = recognition(&self.text(target), self.script.is_side)?;
                self.windows.frames.push(frame);
            }
        }
        self.keep_as_comment(command, "each control names its frame");
        Ok(())
    }
}
