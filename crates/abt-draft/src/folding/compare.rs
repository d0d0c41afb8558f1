//! Whether a cell of an action's body and a recorded one mean the same to a run.

use abt_cluster::name::{fold, key};
use abt_cluster::{Kind, Parameter, Scope, Target, Usage, Value};

use crate::step::is_choice;

/// The recognitions that find a control by the text that a person sees.
const BY_TEXT: [&str; 3] = ["label=", "text=", "link="];

pub fn is_same_value(written: &str, recorded: &str, parameter: &Parameter, scope: &Scope) -> bool {
    let truth =
        |text: &str| text.contains(char::is_alphabetic).then(|| Value::from(text).truth().ok()).flatten();
    match (parameter.kind, parameter.usage) {
        _ if written == recorded => true,
        (Kind::Control, _) => is_same_control(written, recorded, scope),
        (Kind::Table | Kind::Column | Kind::Variable, _) => key(written) == key(recorded),
        (_, Usage::Address) => {
            written.strip_prefix('/').unwrap_or(written) == recorded.strip_prefix('/').unwrap_or(recorded)
        }
        // The key `a` is not the key `A`, while `enter` is `Enter`.
        _ if is_choice(parameter) => {
            (written.len() > 1 && key(written) == key(recorded))
                || (truth(written).is_some() && truth(written) == truth(recorded))
        }
        (_, Usage::Shown) => seen(written) == seen(recorded),
        _ => false,
    }
}

/// A name from an interface map is the same as its recognition, and `label=User` the same as `User`.
pub fn is_same_control(one: &str, other: &str, scope: &Scope) -> bool {
    let spellings = |name: &str| {
        let mapped = scope.mapped_control(name).ok().flatten();
        (mapped.as_ref().map(|target| (target.window.clone(), spelled_out(target))), name_seen(name))
    };
    match (spellings(one), spellings(other)) {
        ((Some(one), _), (Some(other), _)) => one == other,
        ((Some((_, mapped)), _), (None, plain)) | ((None, plain), (Some((_, mapped)), _)) => mapped == plain,
        ((None, one), (None, other)) => one == other,
    }
}

fn spelled_out(target: &Target) -> String {
    let fill = |text: String, (name, value): &(String, String)| text.replace(&format!("{{{name}}}"), value);
    let mut name = name_seen(&target.values.iter().fold(target.recognition.clone(), fill));
    name.extend(target.headings.iter().map(|heading| format!(" under {}", seen(heading))));
    name.extend(target.rows.iter().map(|row| format!(" in row {}", seen(row))));
    name
}

fn name_seen(name: &str) -> String {
    let text = BY_TEXT.iter().find_map(|start| name.strip_prefix(start)).unwrap_or(name);
    let short = text.trim_end_matches([':', '*', ' ']);
    seen(if short.is_empty() { text } else { short })
}

/// On a page, white space and typography make no difference.
fn seen(text: &str) -> String {
    let text = fold(text).replace('…', "...").replace(['‘', '’'], "'").replace(['“', '”', '„'], "\"");
    text.replace(['‐', '–', '—', '−'], "-")
}
