//! What the journal keeps of every case's requests and console, so that a later night can be compared with it.

use abt_browser::replay::History;
use abt_journal::Request;
use url::Url;

const MOST_REQUESTS: usize = 100;
const MOST_ERRORS: usize = 10;
const LONGEST_TEXT: usize = 500;
const SHORTEST_KEY: usize = 8;
const NOT_MODIFIED: u16 = 304;

/// The same from night to night, though the port, the query and the numbers of records change.
fn lasting_address(url: &Url, base: Option<&Url>) -> String {
    let is_key = |part: &str| {
        let digits = part.bytes().filter(u8::is_ascii_digit).count();
        digits > 0 && (digits == part.len() || part.len() >= SHORTEST_KEY)
    };
    let is_own = base.is_some_and(|base| base.origin() == url.origin());
    let origin = if is_own { String::new() } else { url.origin().ascii_serialization() };
    let parts: Vec<_> = url.path().split('/').map(|part| if is_key(part) { "*" } else { part }).collect();
    format!("{origin}{}", parts.join("/"))
}

fn first_distinct<T: PartialEq>(all: impl Iterator<Item = T>, most: usize) -> Vec<T> {
    all.fold(Vec::new(), |mut kept, each| {
        if kept.len() < most && !kept.contains(&each) {
            kept.push(each);
        }
        kept
    })
}

pub fn requests(histories: &[&History], base_url: Option<&str>) -> Vec<Request> {
    let base = base_url.and_then(|base| Url::parse(base).ok());
    let all = histories.iter().flat_map(|history| &history.exchanges);
    let told =
        all.filter(|exchange| exchange.has_failed() || (exchange.status.is_some() && !exchange.is_for_file));
    let requests = told.filter_map(|exchange| {
        let address = lasting_address(&Url::parse(&exchange.address).ok()?, base.as_ref());
        let status = exchange.status.map(|status| if status == NOT_MODIFIED { 200 } else { status });
        (address.len() <= LONGEST_TEXT).then(|| Request { method: exchange.method.clone(), address, status })
    });
    first_distinct(requests, MOST_REQUESTS)
}

/// Without their stack traces.
pub fn console_errors(histories: &[&History]) -> Vec<String> {
    let lines = histories.iter().flat_map(|history| &history.console).filter(|line| line.level == "error");
    let errors = lines.map(|line| line.text.split("\n    at ").next().unwrap_or_default().to_owned());
    first_distinct(errors.filter(|text| text.len() <= LONGEST_TEXT), MOST_ERRORS)
}

#[test]
fn an_address_loses_what_changes_from_night_to_night() {
    let base = Url::parse("http://shop.test:81/app/").ok();
    for (address, lasting) in [
        ("http://shop.test:81/api/v2/orders/17?at=5", "/api/v2/orders/*"),
        ("http://pay.test/5f0c-77aa-b1/status", "http://pay.test/*/status"),
    ] {
        assert_eq!(lasting_address(&Url::parse(address).unwrap(), base.as_ref()), lasting);
    }
}
