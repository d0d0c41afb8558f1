//! The requests that a case's pages have sent.

use std::collections::VecDeque;

use base64::prelude::*;

use super::address::without_fragment;

/// A longer body is not kept.
pub const LONGEST_BODY: usize = 1 << 20;
/// The oldest requests make room beyond either of these.
const MOST_REQUESTS: usize = 5000;
const MOST_BYTES: usize = 16 << 20;

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    None,
    Text(String),
    /// The browser may still have it.
    Unread,
    /// It is too long, or the browser does not tell it.
    Unreadable,
}

#[derive(Clone, Debug)]
pub struct SentRequest {
    pub method: String,
    pub url: String,
    pub body: Body,
    /// The browser's names for it and, over DevTools, for what sent it.
    pub(crate) id: String,
    pub(crate) session: String,
    pub(crate) usage: Usage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Usage {
    Unchecked,
    Checked,
    /// An action has followed its check, so it tells nothing of that action.
    Spent,
}

impl Body {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        match bytes.len() > LONGEST_BODY {
            true => Self::Unreadable,
            false => Self::Text(String::from_utf8_lossy(bytes).into_owned()),
        }
    }

    pub(crate) fn decode(told: &str, is_base64: bool) -> Self {
        match is_base64 {
            true => BASE64_STANDARD.decode(told).map_or(Self::Unreadable, |bytes| Self::of(&bytes)),
            false => Self::of(told.as_bytes()),
        }
    }

    /// Looks in the body as it was sent, and as a person would write its form or JSON.
    pub(crate) fn contains(&self, wanted: &str) -> bool {
        let Self::Text(text) = self else { return false };
        if holds(text, wanted) {
            return true;
        }
        if let Ok(json) = serde_json::from_str::<serde_json::Value>(text) {
            let quoted = serde_json::Value::from(wanted).to_string();
            let (plain, escaped) = (json.to_string(), &quoted[1..quoted.len() - 1]);
            let unspaced = wanted.replace("\": ", "\":").replace(", \"", ",\"");
            return holds(&plain, escaped) || holds(&plain, &unspaced) || holds(text, &unspaced);
        }
        let fields =
            url::form_urlencoded::parse(text.as_bytes()).map(|(name, value)| format!("{name}={value}"));
        let is_form = text.contains('=') && !text.contains(char::is_whitespace);
        is_form && holds(&fields.collect::<Vec<_>>().join("&"), wanted)
    }
}

/// `"quantity": 2` is not in `"quantity": 25`, nor in `"quantity": 2.5`.
fn holds(text: &str, wanted: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    text.match_indices(wanted).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + wanted.len()..]);
        let decimals = after.strip_prefix('.').map(|rest| rest.trim_start_matches('0'));
        let goes_on = wanted.ends_with(is_digit) && decimals.unwrap_or(after).starts_with(is_digit);
        !(goes_on || (wanted.starts_with(is_digit) && before.ends_with(is_digit)))
    })
}

impl SentRequest {
    pub(crate) fn new(id: &str, session: &str, method: &str, url: &str, body: Body) -> Self {
        Self {
            method: method.into(),
            url: without_fragment(url).into(),
            body,
            id: id.into(),
            session: session.into(),
            usage: Usage::Unchecked,
        }
    }

    fn size(&self) -> usize {
        self.url.len() + if let Body::Text(text) = &self.body { text.len() } else { 0 }
    }
}

/// Oldest first.
#[derive(Default)]
pub struct Sent {
    requests: VecDeque<SentRequest>,
    bytes: usize,
    pub forgotten: usize,
}

impl Sent {
    pub fn add(&mut self, request: SentRequest) {
        self.bytes += request.size();
        self.requests.push_back(request);
        self.make_room();
    }

    fn make_room(&mut self) {
        while self.requests.len() > MOST_REQUESTS || self.bytes > MOST_BYTES {
            self.bytes -= self.requests.pop_front().map_or(0, |oldest| oldest.size());
            self.forgotten += 1;
        }
    }

    /// The browser has refused to send it after all.
    pub fn take_back(&mut self, id: &str) {
        let at = self.requests.iter().rposition(|request| request.id == id);
        self.bytes -= at.and_then(|at| self.requests.remove(at)).map_or(0, |request| request.size());
    }

    pub fn set_body(&mut self, id: &str, body: &Body) {
        for request in self.requests.iter_mut().filter(|each| each.id == id && each.body == Body::Unread) {
            request.body = body.clone();
            self.bytes += request.size() - request.url.len();
        }
        self.make_room();
    }

    /// Gives whether any request that is not spent fits.
    pub fn check(&mut self, fits: impl Fn(&SentRequest) -> bool) -> bool {
        let open = self.requests.iter_mut().filter(|request| request.usage != Usage::Spent && fits(request));
        open.map(|request| request.usage = Usage::Checked).count() > 0
    }

    pub fn spend_checked(&mut self) {
        let checked = self.requests.iter_mut().filter(|request| request.usage == Usage::Checked);
        checked.for_each(|request| request.usage = Usage::Spent);
    }

    pub fn all(&self) -> impl Iterator<Item = &SentRequest> {
        self.requests.iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_is_searched_as_a_person_would_write_it() {
        for (body, wanted, is_found) in [
            (r#"{"name":"M\u00fcller","qty":2}"#, "Müller", true),
            (r#"{"name":"Ann","qty":2}"#, r#""qty": 2"#, true),
            (r#"{"name":"Ann","qty":2}"#, r#""qty": 3"#, false),
            (r#"{"says":"a \"b\""}"#, r#"a "b""#, true),
            (r#"{"sum":"a=1+2"}"#, "1 2", false),
            ("name=Ann+M%C3%BCller&qty=2", "name=Ann Müller", true),
            ("name=Ann", "ann", false),
            (r#"{"qty":25}"#, r#""qty": 2"#, false),
            ("a=2.5&b=12", "2", false),
            ("qty=2.00", "qty=2", true),
        ] {
            assert_eq!(Body::of(body.as_bytes()).contains(wanted), is_found, "{body} {wanted}");
        }
    }

    #[test]
    fn the_oldest_requests_make_room() {
        let mut sent = Sent::default();
        for id in 0..40 {
            sent.add(SentRequest::new(
                &id.to_string(),
                "",
                "POST",
                "http://h/",
                Body::of(&[b'x'; LONGEST_BODY]),
            ));
        }
        assert_eq!((sent.all().count(), sent.forgotten), (15, 25));
        assert_eq!(sent.all().last().unwrap().id, "39");
        assert_eq!(Body::of(&vec![b'x'; LONGEST_BODY + 1]), Body::Unreadable);
    }
}
