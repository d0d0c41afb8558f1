//! What a text was put together from, so that the parts of a secret can be masked with it.

use std::collections::HashSet;
use std::sync::Arc;

use super::Value;

/// A shorter part, such as a counter, tells little, and its mask would garble the report.
pub(crate) const SHORTEST_PART: usize = 4;
/// A loop may add to a text without end, so what lies further back is forgotten.
const DEEPEST_PARTS: usize = 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct Parts(Vec<Arc<Part>>);

#[derive(Debug)]
struct Part {
    text: Arc<str>,
    is_constant: bool,
    own: Parts,
    /// How many levels of parts it has.
    depth: usize,
}

/// Equal values are equal however they were made.
impl PartialEq for Parts {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Parts {
    pub fn add(&mut self, value: &Value, is_constant: bool) {
        let text = value.text.clone();
        if text.trim().len() >= SHORTEST_PART && !self.0.iter().any(|part| Arc::ptr_eq(&part.text, &text)) {
            let mut own = value.parts.clone();
            own.0.retain(|part| part.depth < DEEPEST_PARTS);
            let depth = own.0.iter().map(|part| part.depth + 1).max().unwrap_or(0);
            self.0.push(Arc::new(Part { text, is_constant, own, depth }));
        }
    }
}

impl Value {
    /// Whether an expression has put it together.
    pub fn has_parts(&self) -> bool {
        !self.parts.0.is_empty()
    }

    /// Those that went into a secret which it holds. A constant has its quotes, as its cell shows it.
    pub fn parts_in(&self, secret: &str) -> Vec<String> {
        let (secret, mut seen) = (secret.to_lowercase(), HashSet::new());
        let (mut pending, mut found) = (vec![&self.parts], Vec::new());
        while let Some(Parts(parts)) = pending.pop() {
            // Where one part brings the whole secret, the others only stand beside it, as a user's name does.
            let bringer = parts.iter().find(|part| part.text.to_lowercase().contains(&secret));
            for part in bringer.map_or(&parts[..], std::slice::from_ref) {
                let is_inside = secret.contains(&part.text.trim().to_lowercase());
                if (is_inside || bringer.is_some()) && seen.insert(Arc::as_ptr(part)) {
                    pending.push(&part.own);
                    let shown = || if part.is_constant { quoted(&part.text) } else { part.text.to_string() };
                    found.extend(is_inside.then(shown));
                }
            }
        }
        found
    }
}

pub(crate) fn quoted(constant: &str) -> String {
    format!("\"{}\"", constant.replace('"', "\"\""))
}
