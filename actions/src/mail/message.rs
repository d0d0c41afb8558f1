//! A mail as its reader sees it.

use mail_parser::{Address, HeaderForm, Message, MessageParser, MessagePart, MimeHeaders, PartType};

use super::html::{self, Link};
use super::links;

pub const LARGEST: usize = 25 << 20;
const MOST_LINKS: usize = 1000;

#[derive(Default)]
pub struct Mail {
    /// In lower case.
    pub recipients: Vec<String>,
    pub from: String,
    pub subject: String,
    pub text: String,
    /// The plain version of a mail that also comes as HTML. A mail program does not show it.
    pub alternative: String,
    pub links: Vec<Link>,
    pub attachments: Vec<(String, Vec<u8>)>,
    /// It was larger than [`LARGEST`], so only its headers were read.
    pub is_too_large: bool,
}

impl Mail {
    /// Without the `envelope`, which a mailbox does not keep, the headers say whom it went to.
    pub fn parse(bytes: &[u8], envelope: Option<Vec<String>>, is_too_large: bool) -> Self {
        let parser = MessageParser::default();
        let message = if is_too_large { parser.parse_headers(bytes) } else { parser.parse(bytes) };
        let message = message.unwrap_or_default();
        let recipients = envelope.unwrap_or_else(|| recipients(&message));
        let mut mail = Self {
            recipients: recipients.iter().map(|address| address.to_lowercase()).collect(),
            is_too_large,
            ..Self::default()
        };
        if !message.parts.is_empty() {
            mail.from = message.from().into_iter().flat_map(addresses).next().unwrap_or_default();
            mail.subject = abt::name::fold(message.subject().unwrap_or_default());
            mail.read_parts(&message);
        }
        mail
    }

    fn read_parts(&mut self, message: &Message<'_>) {
        let mut texts = Vec::new();
        for part in message.html_bodies() {
            if let PartType::Html(source) = &part.body {
                let (text, links) = html::read(source);
                texts.push(text);
                self.links.extend(links);
            }
            texts.extend(plain_text(part));
        }
        self.text = texts.join("\n").trim().into();
        let unshown = message.text_body.iter().filter(|part| !message.html_body.contains(part));
        self.alternative = unshown.filter_map(|part| plain_text(message.part(*part)?)).collect();
        // Where the text of a link is an address, a click goes to the link's own.
        let is_new = |written: &Link| {
            !self
                .links
                .iter()
                .any(|link| link.address == written.address || link.text.contains(&written.address))
        };
        let written: Vec<_> = links::in_text(&self.text).take(MOST_LINKS).filter(is_new).collect();
        self.links.extend(written);
        self.links.truncate(MOST_LINKS);
        for part in message.attachments().filter(|part| !is_picture_in_text(part)) {
            let unnamed = if part.is_message() { "attached mail" } else { "attachment" };
            self.attachments.push((part.attachment_name().unwrap_or(unnamed).into(), part.contents().into()));
        }
    }

    /// About how much memory it takes.
    pub fn size(&self) -> usize {
        let attached: usize = self.attachments.iter().map(|(_, content)| content.len()).sum();
        let linked: usize = self.links.iter().map(|link| link.address.len() + link.text.len()).sum();
        self.subject.len() + self.text.len() + self.alternative.len() + attached + linked
    }

    pub fn attachment_names(&self) -> String {
        self.attachments.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ")
    }

    pub fn summary(&self) -> String {
        format!("`{}` to {}", self.subject, self.recipients.join(", "))
    }

    /// For the report.
    pub fn as_text(&self) -> String {
        let (to, attached) = (self.recipients.join(", "), self.attachment_names());
        let headers =
            [("From", &self.from), ("To", &to), ("Subject", &self.subject), ("Attachments", &attached)];
        let headers = headers.iter().filter(|(_, value)| !value.is_empty());
        let head: String = headers.map(|(name, value)| format!("{name}: {value}\n")).collect();
        let named = self.links.iter().filter(|link| !link.text.is_empty());
        let links: String = named.map(|link| format!("\nLink: {}", links::described(link))).collect();
        format!("{head}\n{}\n{links}", self.text).trim_end().into()
    }
}

fn addresses(list: &Address<'_>) -> Vec<String> {
    list.iter().filter_map(|entry| entry.address()).map(String::from).collect()
}

/// The server that delivers a mail notes its recipient, which for a blind copy no other header has.
fn recipients(message: &Message<'_>) -> Vec<String> {
    let names = ["To", "Cc", "Bcc", "Delivered-To", "X-Original-To", "Envelope-To"];
    let names = names.into_iter().filter(|_| !message.parts.is_empty());
    let values = names.flat_map(|name| message.header_as(name, HeaderForm::Addresses));
    let mut all: Vec<_> =
        values.flat_map(|value| value.as_address().map(addresses).unwrap_or_default()).collect();
    all.sort();
    all.dedup();
    all
}

fn plain_text(part: &MessagePart<'_>) -> Option<String> {
    let PartType::Text(text) = &part.body else { return None };
    let says = |name, value: &str| {
        part.content_type()
            .and_then(|kind| kind.attribute(name))
            .is_some_and(|own| own.eq_ignore_ascii_case(value))
    };
    let text = text.replace("\r\n", "\n");
    // RFC 3676: a line that ends with a space goes on in the next, and a space at the start is padding.
    let joint = if says("delsp", "yes") { "" } else { " " };
    Some(if says("format", "flowed") { text.replace("\n ", "\n").replace(" \n", joint) } else { text })
}

fn is_picture_in_text(part: &MessagePart<'_>) -> bool {
    part.content_id().is_some()
        && part.content_type().is_some_and(|kind| kind.ctype() == "image")
        && !part.content_disposition().is_some_and(|disposition| disposition.is_attachment())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_flowed_lines_and_finds_recipients_in_the_headers() {
        let source = "Delivered-To: hidden@x.test\r\nTo: Ann <ANN@x.test>, team: bob@x.test;\r\n\
            Content-Type: text/plain; format=flowed; delsp=yes\r\n\r\nGo to http://x.test/lo \r\nng  \r\nnow.\r\n";
        let mail = Mail::parse(source.as_bytes(), None, false);
        assert_eq!(mail.recipients, ["ann@x.test", "bob@x.test", "hidden@x.test"]);
        assert_eq!(
            (&*mail.text, &*mail.links[0].address),
            ("Go to http://x.test/long now.", "http://x.test/long")
        );
    }

    #[test]
    fn what_is_no_mail_is_an_empty_one() {
        for source in [
            &b""[..],
            b"\r\n",
            b"\xff\xfe",
            b"no header",
            b"Content-Type: multipart/mixed; boundary=a\r\n\r\n--a",
        ] {
            for is_too_large in [false, true] {
                assert_eq!(Mail::parse(source, None, is_too_large).subject, "");
            }
        }
    }
}
