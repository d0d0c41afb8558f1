//! Reads the HTML tables of the first Selenium IDE: a script, or a suite that links to scripts.

use std::collections::HashMap;
use std::path::Path;

use abt_cluster::name::fold;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::{Command, Project, Script, Suite};
use crate::Fault;
use crate::source::{self, Lines};

/// The old IDE writes a significant space as `&nbsp;` and a new line as `<br />`. These stand in for them.
const HARD_SPACE: char = '\u{a0}';
const HARD_BREAK: char = '\u{2028}';

#[derive(Default)]
struct Page {
    script: Script,
    links: Vec<String>,
    /// The row that is being read: its line and its cells.
    row: (u32, Vec<String>),
    /// The innermost element whose text counts, or is known not to.
    within: &'static str,
    /// That row is a heading or a link.
    is_no_command: bool,
    has_table: bool,
    has_commands: bool,
}

pub fn read(path: &Path) -> Result<Project, Fault> {
    let Page { script, links, .. } = read_page(path)?;
    let mut suite = Suite { name: source::stem(path), is_parallel: false, scripts: Vec::new() };
    if links.is_empty() {
        suite.scripts.push(0);
        return Ok(Project { scripts: vec![script], suites: vec![suite], is_scattered: false });
    }
    let (mut scripts, mut known) = (Vec::new(), HashMap::new());
    for link in &links {
        suite.scripts.push(*known.entry(link).or_insert_with(|| {
            scripts.push(linked_script(source::folder(path), link));
            scripts.len() - 1
        }));
    }
    Ok(Project { scripts, suites: vec![suite], is_scattered: true })
}

fn linked_script(folder: &Path, link: &str) -> Script {
    let decoded = percent_encoding::percent_decode_str(link).decode_utf8_lossy();
    let path = Some(folder.join(link)).filter(|path| path.exists());
    let path = path.unwrap_or_else(|| folder.join(decoded.replace('\\', "/")));
    let fault = match read_page(&path) {
        Ok(page) if page.links.is_empty() => return page.script,
        Ok(_) => format!("{link} is a suite of its own: import it apart"),
        Err(Fault { line: 0, problem }) => format!("{link}: {}", problem.message),
        Err(Fault { line, problem }) => format!("{link}:{line}: {}", problem.message),
    };
    Script { name: source::stem(&path), fault: Some(fault), ..Script::default() }
}

fn read_page(path: &Path) -> Result<Page, Fault> {
    let text = source::markup(path)?;
    let (lines, mut page) = (Lines::of(&text), Page::default());
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    for token in Tokenizer::new_with_emitter(text.as_str(), emitter).flatten() {
        match token {
            Token::StartTag(tag) => page.open(&tag, lines.at(tag.span.start)),
            Token::EndTag(tag) => page.close(&tag.name),
            Token::String(text) => page.add_text(&String::from_utf8_lossy(&text.value)),
            Token::Comment(text) => {
                let (line, text) = (lines.at(text.span.start), String::from_utf8_lossy(&text.value));
                let is_row = text.to_lowercase().contains("<td");
                let comment = Command { disabled: is_row.then(String::new), ..Command::comment(line, &text) };
                page.script.commands.extend(page.has_table.then_some(comment));
            }
            _ => {}
        }
    }
    if page.has_table {
        return Err(Fault::new(lines.at(text.len()), "the file ends inside its table", "save it again"));
    }
    if page.has_commands {
        page.links.clear();
    } else if page.links.is_empty() {
        let hint = "a Selenium IDE script is a table with three columns: command, target and value";
        return Err(Fault::new(0, "this file has no Selenium commands, and links to no scripts", hint));
    }
    let name = Some(fold(&page.script.name)).filter(|name| !name.is_empty() && name != "New Test");
    (page.script.name, page.script.line) = (name.unwrap_or_else(|| source::stem(path)), 1);
    Ok(page)
}

impl Page {
    fn open(&mut self, tag: &StartTag<usize>, line: u32) {
        let attribute = |name: &str| {
            tag.attributes
                .get(name.as_bytes())
                .map(|text| String::from_utf8_lossy(&text.value).trim().to_owned())
        };
        match &tag.name[..] {
            b"link" if attribute("rel").is_some_and(|rel| rel == "selenium.base") => {
                self.script.base_url = attribute("href").unwrap_or_default();
            }
            b"title" => self.within = "title",
            b"table" => self.has_table = true,
            b"tr" => {
                self.end_row();
                self.row.0 = line;
            }
            b"td" | b"th" => {
                self.is_no_command |=
                    &tag.name[..] == b"th" || attribute("colspan").is_some_and(|span| span == "3");
                self.row.1.push(String::new());
                self.within = "cell";
            }
            b"br" => self.add_text(&HARD_BREAK.to_string()),
            // Katalon Recorder lists other locators for the same control there.
            b"datalist" => self.within = "",
            b"a" if self.row.1.len() == 1 && !self.has_commands => {
                let link = attribute("href");
                self.is_no_command |= link.is_some();
                self.links.extend(link);
            }
            _ => {}
        }
    }

    fn close(&mut self, name: &[u8]) {
        match name {
            b"title" | b"td" | b"th" => self.within = "",
            b"tr" => self.end_row(),
            b"table" => {
                self.end_row();
                self.has_table = false;
            }
            _ => {}
        }
    }

    fn add_text(&mut self, text: &str) {
        match (self.within, self.row.1.last_mut()) {
            ("title", _) => self.script.name += text,
            ("cell", Some(cell)) => *cell += text,
            _ => {}
        }
    }

    fn end_row(&mut self) {
        let (line, cells) = std::mem::take(&mut self.row);
        // Only the first row may be a title with one cell. Later ones are commands whose blank cells are left out.
        let is_title = cells.len() == 1 && !self.has_commands;
        if std::mem::take(&mut self.is_no_command) || is_title {
            return;
        }
        let mut cells = cells.iter().map(|cell| {
            let words: Vec<&str> = cell.split_ascii_whitespace().collect();
            words.join(" ").replace(HARD_SPACE, " ").replace(HARD_BREAK, "\n")
        });
        let [name, target, value] = [(); 3].map(|()| cells.next().unwrap_or_default());
        let command = match name.trim() {
            name if name.is_empty() || name.starts_with("//") => {
                Command::disabled(line, name, &target, &value)
            }
            name => Command { line, name: name.into(), target, value, ..Command::default() },
        };
        self.has_commands |= !command.name.is_empty();
        self.script.commands.push(command);
    }
}
