//! A journal that a release wrote opens whole in every later one. The samples here are never written anew.

use std::path::Path;

use abt_journal::{FORMAT, Reader};
use serde_json::Value;

/// Whether all that is in `stored` is also in `read`, which may have gained fields.
fn holds(read: &Value, stored: &Value) -> bool {
    match (read, stored) {
        (Value::Object(read), Value::Object(stored)) => {
            stored.iter().all(|(name, value)| read.get(name).is_some_and(|read| holds(read, value)))
        }
        (Value::Array(read), Value::Array(stored)) => {
            read.len() == stored.len() && read.iter().zip(stored).all(|(read, stored)| holds(read, stored))
        }
        _ => read == stored,
    }
}

#[test]
fn a_sample_of_each_format_is_read_without_loss() {
    for format in 1..=FORMAT {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/format-{format}.jsonl"));
        let mut events = Reader::open(&path).unwrap();
        for line in std::fs::read_to_string(&path).unwrap().lines() {
            let read = serde_json::to_value(events.next().unwrap().unwrap()).unwrap();
            assert!(holds(&read, &serde_json::from_str(line).unwrap()), "{line}");
        }
    }
}
