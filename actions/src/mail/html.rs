//! What a person sees of an HTML mail: its text and its links.

use std::sync::LazyLock;

use abt::name::fold;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use regex::Regex;

const UNSEEN: &str = "style script title template";
const BLOCKS: &str = "address article aside blockquote br caption center dd div dl dt figure footer form h1 h2 h3 h4 \
    h5 h6 header hr li main nav ol p pre section table tr ul";
const EMPTY: &str = "area base br col embed hr img input link meta source track wbr";
/// The next of its kind ends one of these.
const SELF_ENDING: &str = "dd dt li p td th tr";
/// Elements that lie deeper are taken as part of the one around them, which bounds the search for an end tag's start.
const DEEPEST: usize = 512;

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub text: String,
    pub address: String,
}

struct Element {
    name: String,
    is_hidden: bool,
}

#[derive(Default)]
struct Reader {
    text: String,
    links: Vec<Link>,
    open: Vec<Element>,
    is_in_link: bool,
}

/// The text has a line for each block.
pub fn read(html: &str) -> (String, Vec<Link>) {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut reader = Reader::default();
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) => reader.start(&tag),
            Token::EndTag(tag) => reader.end(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => reader.write(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    reader.links.iter_mut().for_each(|link| link.text = fold(&link.text));
    let lines: Vec<_> = reader.text.lines().map(fold).filter(|line| !line.is_empty()).collect();
    (lines.join("\n"), reader.links)
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

fn attribute(tag: &StartTag<()>, name: &str) -> Option<String> {
    tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value).into_owned())
}

/// Templates hide the line that a mail program shows as a preview.
fn hides_itself(tag: &StartTag<()>) -> bool {
    static HIDING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)(^|[;\s])(display\s*:\s*none|visibility\s*:\s*hidden)").expect("a valid pattern")
    });
    attribute(tag, "hidden").is_some() || attribute(tag, "style").is_some_and(|style| HIDING.is_match(&style))
}

impl Reader {
    fn is_hidden(&self) -> bool {
        self.open.last().is_some_and(|element| element.is_hidden)
    }

    fn is_inside(&self, name: &str) -> bool {
        self.open.iter().any(|element| element.name == name)
    }

    fn start(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        if is_among(SELF_ENDING, &name) && self.open.last().is_some_and(|element| element.name == name) {
            self.open.pop();
        }
        let is_hidden = self.is_hidden() || is_among(UNSEEN, &name) || hides_itself(tag);
        if !is_hidden {
            self.separate(&name);
            if let Some(address) = attribute(tag, "href").filter(|_| name == "a") {
                self.links.push(Link { text: String::new(), address: address.trim().into() });
                self.is_in_link = true;
            }
            // A picture that is a button is known by its description.
            if let Some(description) = attribute(tag, "alt") {
                self.name_link(&format!(" {description} "));
            }
        }
        if !is_among(EMPTY, &name) && self.open.len() < DEEPEST {
            self.open.push(Element { name, is_hidden });
        }
    }

    fn end(&mut self, name: &str) {
        if !self.is_hidden() {
            self.separate(name);
        }
        self.is_in_link &= name != "a";
        if let Some(start) = self.open.iter().rposition(|element| element.name == name) {
            self.open.truncate(start);
        }
    }

    fn separate(&mut self, name: &str) {
        if is_among(BLOCKS, name) {
            self.text.push('\n');
            self.name_link(" ");
        } else if matches!(name, "td" | "th") {
            self.write(" ");
        }
    }

    fn write(&mut self, text: &str) {
        if !self.is_hidden() {
            let keeps_lines = self.is_inside("pre");
            self.text.extend(text.chars().map(|c| if c == '\n' && !keeps_lines { ' ' } else { c }));
            self.name_link(text);
        }
    }

    fn name_link(&mut self, text: &str) {
        if let Some(link) = self.links.last_mut().filter(|_| self.is_in_link) {
            link.text.push_str(text);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_is_shown() {
        let (text, links) = read(
            "<head><title>Title</title><style>p > b { color: red }</style></head>
            <div style='DISPLAY: none'>Preview <div>inner</div> more <a href=/unseen>x</a></div>
            <p hidden>gone<p>Dear M&uuml;ller &amp;\n sons,<br>to<b>tal</b>&nbsp;<!-- no --></p>
            <table><tr><td>Sum<td>42.00<tr><td>Tax</td><td>7</td></table><pre>a\nb</pre>
            <a href=' /a?b=1&amp;c=2 '>Pay\n <b>now</b></a> <a href=/home><img alt=Home></a>",
        );
        assert_eq!(text, "Dear Müller & sons,\ntotal\nSum 42.00\nTax 7\na\nb\nPay now");
        let links: Vec<_> = links.iter().map(|link| (&*link.text, &*link.address)).collect();
        assert_eq!(links, [("Pay now", "/a?b=1&c=2"), ("Home", "/home")]);
    }
}
