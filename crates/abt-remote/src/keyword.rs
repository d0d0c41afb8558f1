//! What a library tells of a keyword.

use serde_json::Value as Json;

#[derive(Clone, Debug)]
pub struct Keyword {
    pub name: String,
    pub arguments: Vec<Argument>,
    pub doc: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    pub name: String,
    pub passing: Passing,
    /// As the library shows it.
    pub default: Option<String>,
    pub kind: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    ByPosition,
    ByName,
    /// `*args`
    Rest,
    /// `**kwargs`
    AnyNames,
}

/// The protocol leaves it to the caller to convert text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Text,
    Integer,
    Float,
    Boolean,
}

impl Keyword {
    /// `told` has its `args`, `types` and `doc`, as far as the library tells them.
    pub(crate) fn new(name: &str, told: &Json) -> Self {
        let any = [Json::from("*arguments")];
        let (mut arguments, mut passing) = (Vec::new(), Passing::ByPosition);
        for spec in told["args"].as_array().map_or(&any[..], Vec::as_slice) {
            let (written, default) = match spec {
                Json::String(text) => {
                    text.split_once('=').map_or((&**text, None), |(a, b)| (a, Some(b.into())))
                }
                pair => (pair[0].as_str().unwrap_or_default(), pair.get(1).cloned()),
            };
            let own = written.trim_start_matches('*');
            let own_passing = match written.len() - own.len() {
                0 => passing,
                1 => Passing::Rest,
                _ => Passing::AnyNames,
            };
            if own_passing == Passing::Rest {
                passing = Passing::ByName;
            }
            // `*` and `/` alone only part the arguments.
            if !matches!(own, "" | "/") {
                let declared = told["types"].get(own).or(told["types"].get(arguments.len()));
                arguments.push(Argument {
                    name: own.into(),
                    passing: own_passing,
                    kind: Type::of(declared.and_then(Json::as_str), default.as_ref()),
                    default: default
                        .map(|value| value.as_str().map_or_else(|| value.to_string(), Into::into)),
                });
            }
        }
        Self { name: name.into(), arguments, doc: told["doc"].as_str().unwrap_or_default().into() }
    }
}

impl Type {
    fn of(declared: Option<&str>, default: Option<&Json>) -> Self {
        match (declared.unwrap_or_default().to_lowercase().as_str(), default) {
            ("int" | "integer" | "long", _) => Self::Integer,
            ("float" | "double", _) => Self::Float,
            ("bool" | "boolean", _) | ("", Some(Json::Bool(_))) => Self::Boolean,
            ("", Some(Json::Number(number))) if number.is_f64() => Self::Float,
            ("", Some(Json::Number(_))) => Self::Integer,
            _ => Self::Text,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Passing::*;
    use super::Type::*;
    use super::*;

    #[test]
    fn arguments_are_read_in_each_spelling_of_the_protocol() {
        let read = |told| {
            let brief = |each: Argument| (each.name, each.passing, each.default.is_some(), each.kind);
            Keyword::new("k", &told).arguments.into_iter().map(brief).collect::<Vec<_>>()
        };
        let told =
            json!({ "args": ["a", "/", "b=1", ["c", true], "*", "d", "**more"], "types": { "a": "int" } });
        let expected = [
            ("a".into(), ByPosition, false, Integer),
            ("b".into(), ByPosition, true, Text),
            ("c".into(), ByPosition, true, Boolean),
            ("d".into(), ByName, false, Text),
            ("more".into(), AnyNames, false, Text),
        ];
        assert_eq!(read(told), expected);
        assert_eq!(read(json!({ "args": ["*x"], "types": ["Double"] })), [("x".into(), Rest, false, Float)]);
        assert_eq!(read(json!({})), [("arguments".into(), Rest, false, Text)]);
    }
}
