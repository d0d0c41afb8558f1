//! A library's keyword as an action word.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use abt_cluster::{LiteralCheck, Need, Parameter, Returns, Role, Signature};
use abt_engine::LibraryWord;
use abt_remote::{Argument, Failure, Keyword, Library, Passing, Type};
use regex::Regex;
use serde_json::Value as Json;

use crate::{Context, Decimal, Error, FromCell, Result, Value};

const MOST_LOGGED_LINES: usize = 200;

pub struct Remote {
    pub name: String,
    pub library: Library,
}

/// A keyword, with its arguments in the order of a row's cells.
struct Word {
    remote: Arc<Remote>,
    keyword: String,
    role: Role,
    arguments: Vec<Argument>,
    takes_any_names: bool,
}

impl Remote {
    pub fn trouble(&self, error: &abt_remote::Error) -> Error {
        let named = Error::new(format!("the library `{}` {error}", self.name)).outage();
        match error {
            abt_remote::Error::Hung(_) => {
                named.with_hint("if it needs longer, give it a `time-limit` in abt.toml")
            }
            _ => named,
        }
    }

    pub fn word(self: &Arc<Self>, Keyword { name: keyword, mut arguments, doc }: Keyword) -> LibraryWord {
        let mut name = spoken(&keyword);
        if abt_cluster::is_reserved(&name) {
            name = format!("{} {name}", spoken(&self.name));
        }
        let takes_any_names = arguments.iter().any(|each| each.passing == Passing::AnyNames);
        // One parameter takes all the cells that are left.
        arguments.sort_by_key(takes_rest);
        arguments.dedup_by(|later, earlier| takes_rest(later) && takes_rest(earlier));
        let parameters = arguments.iter().map(parameter).collect();
        let signature = Signature { parameters, returns: Returns::Value, ..Signature::new(&name) };
        let help = help(&doc, &arguments);
        let word = Arc::new(Word {
            remote: self.clone(),
            keyword,
            role: signature.role,
            arguments,
            takes_any_names,
        });
        LibraryWord {
            signature,
            help,
            library: self.name.clone(),
            run: Box::new(move |cx, cells| Box::pin(word.clone().run(cx, cells))),
        }
    }
}

impl Word {
    async fn run(self: Arc<Self>, cx: &mut Context, cells: Vec<Vec<Value>>) -> Result<Option<Value>> {
        let (by_position, by_name) = self.arguments(cx, cells)?;
        cx.settle().await?;
        let outcome = self.remote.library.run(&self.keyword, by_position, by_name).await;
        let mut outcome = outcome.map_err(|error| self.remote.trouble(&error))?;
        if outcome.log.len() > MOST_LOGGED_LINES {
            outcome.log.splice(MOST_LOGGED_LINES.., ["…".into()]);
        }
        if !outcome.log.is_empty() {
            cx.note(outcome.log.join("\n"));
        }
        match outcome.result {
            Ok(Json::Bool(false)) if self.role == Role::Check => {
                Err(Error::failed("the keyword has returned false"))
            }
            Ok(returned) => {
                cx.mask().add_json(&returned.to_string());
                Ok(Some(value_of(&returned)))
            }
            Err(Failure { message, traceback, is_continuable }) => {
                let failure = traceback.into_iter().fold(Error::failed(message), Error::with_backtrace);
                Err(if is_continuable || self.role == Role::Check { failure } else { failure.ending_case() })
            }
        }
    }

    fn arguments(
        &self,
        cx: &Context,
        cells: Vec<Vec<Value>>,
    ) -> Result<(Vec<abt_remote::Value>, BTreeMap<String, abt_remote::Value>)> {
        static NAMED: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?s)^([\w-]+)=(.*)").expect("it is valid"));
        let (mut by_position, mut by_name, mut blank) = (Vec::new(), BTreeMap::new(), None);
        for (argument, values) in self.arguments.iter().zip(cells) {
            let wrong = |error: Error| error.about(&spoken(&argument.name));
            if values.is_empty() && argument.passing == Passing::ByPosition {
                blank = blank.or(Some(&argument.name));
            }
            for value in values {
                let named =
                    NAMED.captures(value.as_str()).filter(|_| self.takes_any_names && takes_rest(argument));
                if let Some((_, [name, text])) = named.map(|found| found.extract()) {
                    cx.mask().add_if_named(name, text);
                    by_name.insert(name.into(), abt_remote::text(text));
                    continue;
                }
                let converted = converted(&value, argument.kind).map_err(wrong)?;
                match (argument.passing, blank) {
                    (Passing::ByPosition | Passing::Rest, None) => by_position.push(converted),
                    (Passing::ByPosition | Passing::ByName, _) => {
                        drop(by_name.insert(argument.name.clone(), converted))
                    }
                    (Passing::Rest, Some(blank)) => {
                        let error = Error::new(format!("`{}` is blank, and cells follow it", spoken(blank)));
                        return Err(wrong(error.with_hint("give it a value")));
                    }
                    (Passing::AnyNames, _) => {
                        return Err(wrong(
                            Error::new("this cell has no name").with_hint("write it as name=value"),
                        ));
                    }
                }
            }
        }
        Ok((by_position, by_name))
    }
}

fn takes_rest(argument: &Argument) -> bool {
    matches!(argument.passing, Passing::Rest | Passing::AnyNames)
}

/// `add_up`, `addUp` and `Add Up` are all `add up`, and `getHTTPStatus` is `get http status`.
fn spoken(name: &str) -> String {
    static JOINT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([\p{Ll}\d])(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})").expect("it is valid"));
    // A name that has its own spaces keeps its words whole, as in `Sign In To GitHub`.
    let parted = if name.contains([' ', '_']) { name.into() } else { JOINT.replace_all(name, "$1$3 $2$4") };
    crate::name::key(&parted.replace('_', " "))
}

fn parameter(argument: &Argument) -> Parameter {
    fn fits<T: FromCell>(value: &Value, date_format: Option<&str>) -> Result<(), abt_cluster::Problem> {
        T::from_cell(value, date_format).map(drop).map_err(Error::into_problem)
    }
    let need = match argument.default {
        _ if takes_rest(argument) => Need::Rest,
        Some(_) => Need::Optional,
        None => Need::Required,
    };
    let check: Option<LiteralCheck> = match argument.kind {
        Type::Integer => Some(fits::<i64>),
        Type::Float => Some(fits::<f64>),
        Type::Boolean => Some(fits::<bool>),
        Type::Text => None,
    };
    Parameter { check: check.filter(|_| need != Need::Rest), ..Parameter::new(&spoken(&argument.name), need) }
}

fn help(doc: &str, arguments: &[Argument]) -> String {
    let is_worth_showing = |name: &str, default: &str| {
        !abt_secrets::suggests_key(name) && !matches!(default, "" | "None" | "null")
    };
    let defaults = arguments.iter().filter_map(|Argument { name, default, .. }| {
        let default = default.as_ref().filter(|default| is_worth_showing(name, default))?;
        Some(format!("A blank `{}` is {default}.", spoken(name)))
    });
    // Robot Framework writes code between two backticks.
    format!("{}\n\n{}", doc.replace("``", "`"), defaults.collect::<Vec<_>>().join(" ")).trim().into()
}

fn converted(value: &Value, kind: Type) -> Result<abt_remote::Value> {
    Ok(match kind {
        Type::Text => abt_remote::text(value.as_str()),
        Type::Float => abt_remote::Value::Double(f64::from_cell(value, None)?),
        Type::Boolean => abt_remote::Value::Boolean(bool::from_cell(value, None)?),
        // Not every server knows integers of 64 bits.
        Type::Integer => {
            let number = i64::from_cell(value, None)?;
            number.try_into().map_or(abt_remote::Value::Long(number), abt_remote::Value::Integer)
        }
    })
}

/// A dictionary's entries follow a dot. It shows as JSON, as a list does.
fn value_of(json: &Json) -> Value {
    match json {
        Json::Null => "".into(),
        Json::Bool(truth) => (*truth).into(),
        Json::String(text) => text.as_str().into(),
        Json::Number(number) => {
            let exact = number.as_i64().map(Decimal::from).or_else(|| number.as_f64()?.try_into().ok());
            exact.map_or_else(|| number.to_string().into(), Value::from)
        }
        Json::Array(_) => json.to_string().into(),
        Json::Object(members) => {
            let entries = members.iter().map(|(name, each)| (name.clone(), value_of(each)));
            Value::record(&json.to_string(), entries.collect())
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_keyword_is_spoken_whatever_its_language() {
        for (name, word) in [
            ("add_up", "add up"),
            ("addUp", "add up"),
            ("AddUp", "add up"),
            ("getHTTPStatus", "get http status"),
            ("Sign In To GitHub", "sign in to github"),
        ] {
            assert_eq!(super::spoken(name), word);
        }
    }
}
