//! Learns from a step's names and values which of them are secrets.

use abt_browser::{Cookie, Page};
use abt_cluster::{Kind, Row, Signature, Usage, Value};
use abt_secrets::{Mask, Secrecy, could_be_token, suggests_secret, suggests_token};

use super::Context;

/// If an expression has made the value, also what went into it.
pub(super) fn hide_value(mask: &Mask, value: &Value) {
    mask.add(value.as_str());
    value.parts_in(value.as_str()).iter().for_each(|part| mask.add(part));
}

impl Context {
    /// Masks this text in everything that the run writes.
    pub fn hide(&self, secret: &str) {
        self.mask().add(secret);
    }

    /// It can also tell the secrets in a header, a cookie, an address, a form or JSON.
    pub fn mask(&self) -> &Mask {
        &self.job.run.options.mask
    }

    /// A page may show its session's key or write it to the console, though no row has named it. Gives the cookies.
    pub(super) async fn hide_session_keys(&self, page: &Page) -> Vec<Cookie> {
        let cookies = page.cookies_at_once().await;
        cookies
            .iter()
            .for_each(|each| self.mask().add_session_cookie(&each.name, &each.value, each.http_only));
        page.credential_headers().iter().for_each(|(name, value)| self.mask().add_header(name, value));
        cookies
    }

    fn hide_value(&self, value: &Value) {
        hide_value(self.mask(), value);
    }

    pub(crate) fn hide_secret_columns(&self, record: &[(String, Value)]) {
        record.iter().for_each(|(name, value)| self.hide_if_named(name, value));
    }

    pub(super) fn hide_if_named(&self, name: &str, value: &Value) {
        if suggests_secret(name) || (could_be_token(value.as_str()) && suggests_token(name)) {
            self.hide_value(value);
        }
    }

    /// The console may show this row before a later one uses the value.
    pub(super) fn hide_if_fetched_secret(&self, row: &Row, value: &Value) {
        if self.job.part.plan.secret_results.contains(&row.place) && could_be_token(value.as_str()) {
            self.hide_value(value);
        }
    }

    /// The browser tells what goes into a password field. This also covers a step that never finds its field:
    /// the value for a control that is at least as `secret` is masked.
    pub(super) fn hide_arguments(&self, signature: &Signature, given: &[Vec<Value>], secret: Secrecy) {
        let mut controls: &[Value] = &[];
        for (parameter, values) in signature.parameters.iter().zip(given) {
            let is_for_secret = || {
                parameter.usage == Usage::Typed
                    && controls.iter().any(|name| self.control(name.as_str()).secrecy() >= secret)
            };
            if parameter.kind == Kind::Control {
                controls = values;
            } else if parameter.kind == Kind::Secret || suggests_secret(&parameter.name) || is_for_secret() {
                values.iter().for_each(|value| self.hide_value(value));
            } else if parameter.usage == Usage::Named {
                values.chunks_exact(2).for_each(|pair| self.hide_if_named(pair[0].as_str(), &pair[1]));
            } else {
                values.iter().for_each(|value| self.hide_if_named(&parameter.name, value));
            }
        }
    }

    /// For a step that has run, and so has shown which of its arguments hold secrets.
    pub(super) fn hide_parts(&self, given: &[Vec<Value>]) {
        for value in given.iter().flatten().filter(|value| value.has_parts()) {
            let parts =
                self.mask().found_in(value.as_str()).into_iter().flat_map(|found| value.parts_in(found));
            parts.for_each(|part| self.hide(&part));
        }
    }
}
