//! A request as JavaScript source.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Request;

/// Source that the page evaluates, for a field that JSON cannot carry, such as a function.
/// The script cannot compile a string itself, since a content security policy may forbid that.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Expression {
    #[serde(rename = "$expression")]
    pub source: String,
}

/// The request's JSON, with the source of each [`Expression`] among its own fields in that field's place.
pub fn argument(request: &impl Request) -> String {
    let request = json!(request);
    let Value::Object(fields) = &request else { return request.to_string() };
    let field = |(name, value): (&String, &Value)| match value["$expression"].as_str() {
        Some(source) => format!("{name}: ({source})"),
        None => format!("{name}: {value}"),
    };
    format!("{{ {} }}", fields.iter().map(field).collect::<Vec<_>>().join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audit::{PaintText, RecordListeners, Restore};

    #[test]
    fn only_an_expression_is_written_as_source() {
        let get_event_listeners = Expression { source: "() => ({})".into() };
        assert_eq!(argument(&RecordListeners { get_event_listeners }), "{ getEventListeners: (() => ({})) }");
        let colour = Some(r#"{"$expression": "f()"}"#.into());
        assert_eq!(argument(&PaintText { colour }), r#"{ colour: "{\"$expression\": \"f()\"}" }"#);
        assert_eq!(argument(&Restore), "null");
    }
}
