//! Builds a JSON text from members that are named by paths, such as `items[0].sku`.

use abt::{Error, Result};

use super::path::{self, Step};

const DEEPEST: usize = 100;

/// Members keep their order, and numbers all their digits.
#[derive(Default)]
pub enum Tree {
    #[default]
    Unset,
    /// Valid JSON.
    Leaf(String),
    Object(Vec<(String, Tree)>),
    List(Vec<Tree>),
}

impl Tree {
    /// `[]` in the path adds an item to a list.
    pub fn set(&mut self, path: &str, json: String) -> Result {
        let steps = path::steps(path);
        if steps.len() > DEEPEST {
            return Err(Error::new(format!("a name has more than {DEEPEST} levels")));
        }
        let place = steps.iter().try_fold(self, |tree, step| tree.enter(step, path))?;
        if !matches!(place, Self::Unset) {
            let error = Error::new(format!("`{path}` is given twice"));
            return Err(error.with_hint(format!("for the items of a list, write `{path}[]` each time")));
        }
        *place = Self::Leaf(json);
        Ok(())
    }

    fn enter(&mut self, step: &Step<'_>, path: &str) -> Result<&mut Self> {
        if let Self::Unset = self {
            *self = if step.is_index() { Self::List(Vec::new()) } else { Self::Object(Vec::new()) };
        }
        match self {
            Self::Object(members) if !step.is_index() => {
                let known = members.iter().position(|(name, _)| name == step.text);
                let at = known.unwrap_or(members.len());
                members.extend(known.is_none().then(|| (step.text.into(), Self::Unset)));
                Ok(&mut members[at].1)
            }
            Self::List(items) if step.is_index() => {
                let next = items.len();
                let at = if step.text.is_empty() { Some(next) } else { step.text.parse().ok() };
                let at = at.filter(|at| *at <= next).ok_or_else(|| {
                    Error::new(format!("`{path}` leaves a gap in its list"))
                        .with_hint(format!("items count from 0, and the next is [{next}]"))
                })?;
                items.extend((at == next).then_some(Self::Unset));
                Ok(&mut items[at])
            }
            _ => Err(Error::new(format!("`{path}` does not fit an earlier name"))
                .with_hint("a member is either a value, a list, or has members of its own")),
        }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Unset => "{}".into(),
            Self::Leaf(json) => json.clone(),
            Self::List(items) => format!("[{}]", items.iter().map(Self::text).collect::<Vec<_>>().join(",")),
            Self::Object(members) => {
                let member = |(name, tree): &(String, Self)| {
                    format!("{}:{}", serde_json::Value::from(&**name), tree.text())
                };
                format!("{{{}}}", members.iter().map(member).collect::<Vec<_>>().join(","))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn built(paths: &[&str]) -> Result<String, String> {
        let mut tree = Tree::default();
        let mut numbered = paths.iter().enumerate();
        numbered
            .try_for_each(|(at, path)| tree.set(path, at.to_string()))
            .map_err(|error| error.to_string())?;
        Ok(tree.text())
    }

    #[test]
    fn names_make_members_and_lists() {
        let paths =
            ["z.b", "tags[]", "tags[]", "items[0].a", "items[0].b", "items[1].a", "z.2030", r#"["a.b"]"#];
        let expected = r#"{"z":{"b":0,"2030":6},"tags":[1,2],"items":[{"a":3,"b":4},{"a":5}],"a.b":7}"#;
        assert_eq!(built(&paths).unwrap(), expected);
        assert_eq!([built(&["[]", "[]"]).unwrap(), built(&[]).unwrap()], ["[0,1]", "{}"]);
        for (paths, why) in [(["a", "a"], "twice"), (["a", "a.b"], "not fit"), (["a[0]", "a[2]"], "gap")] {
            assert!(built(&paths).unwrap_err().contains(why));
        }
    }
}
