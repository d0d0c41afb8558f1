//! Learns from a step's names and values which of them are secrets.

use abt_cluster::name::{Secrecy, could_be_token, suggests_secret, suggests_token};
use abt_cluster::{Kind, Row, Signature, Value};

use super::Context;
use super::calls::Given;

impl Context {
    /// Masks this text in everything that the run writes.
    pub fn hide(&self, secret: &str) {
        self.job.run.options.mask.add(secret);
    }

    fn hide_value(&self, value: &Value) {
        self.job.run.options.mask.add_value(value);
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
    pub(super) fn hide_arguments(&self, signature: &Signature, given: &Given, secret: Secrecy) {
        let mut controls: &[Value] = &[];
        for (parameter, values) in signature.parameters.iter().zip(given) {
            let is_for_secret = || {
                let is_typed = parameter.name == "value" || signature.name == "check value";
                is_typed && controls.iter().any(|name| self.control(name.as_str()).secrecy() >= secret)
            };
            if parameter.kind == Kind::Control {
                controls = values;
            } else if parameter.kind == Kind::Secret || suggests_secret(&parameter.name) || is_for_secret() {
                values.iter().for_each(|value| self.hide_value(value));
            }
        }
    }

    /// For a step that has run, and so has shown which of its arguments hold secrets.
    pub(super) fn hide_parts(&self, given: &Given) {
        given.iter().flatten().for_each(|value| self.job.run.options.mask.add_parts(value));
    }
}
