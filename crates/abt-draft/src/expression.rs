//! Works out and rewrites expressions outside a run.

use std::sync::LazyLock;

use abt_cluster::{Env, Expr, Source, Value};
use regex::{Captures, Regex};

/// Gives the value of a variable by its key.
pub type Lookup<'a> = &'a dyn Fn(&str) -> Option<String>;

struct Outside<'a> {
    lookup: Lookup<'a>,
    random: fastrand::Rng,
    is_random: bool,
}

impl Env for Outside<'_> {
    fn variable(&mut self, key: &str) -> Option<Value> {
        (self.lookup)(key).map(Value::from)
    }

    fn now(&mut self) -> chrono::NaiveDateTime {
        chrono::Local::now().naive_local()
    }

    fn random(&mut self) -> &mut fastrand::Rng {
        self.is_random = true;
        &mut self.random
    }

    fn date_format(&self) -> Option<&str> {
        None
    }
}

/// `None` if it needs a variable that `lookup` lacks, or rests on chance.
pub fn value_of(expression: &Expr, lookup: Lookup<'_>) -> Option<String> {
    let mut env = Outside { lookup, random: fastrand::Rng::with_seed(0), is_random: false };
    let value = Source::Expression(Box::new(expression.clone())).evaluate(&mut env).ok()?;
    (!env.is_random).then(|| value.to_string())
}

pub fn of_source(source: &Source) -> Expr {
    match source {
        Source::Literal(value) => Expr::Constant(value.clone()),
        Source::Expression(expression) => (**expression).clone(),
    }
}

/// Whether the expression, which is written without its `#`, gives `wanted` where its one variable is `value`.
pub fn gives(expression: &str, value: &str, wanted: &str) -> bool {
    Source::of_text(&format!("#{expression}"))
        .is_ok_and(|source| value_of(&of_source(&source), &|_| Some(value.into())).as_deref() == Some(wanted))
}

/// The keys of the variables that a written cell reads.
pub fn variables_in(cell: &str) -> Vec<String> {
    Source::of_text(cell)
        .map_or(Vec::new(), |source| source.variables().into_iter().map(Into::into).collect())
}

/// Puts what `rewrite` makes of each text between quotes in its place, where it gives anything.
pub fn with_texts(expression: &str, mut rewrite: impl FnMut(&str) -> Option<String>) -> String {
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""((?:[^"]|"")*)"|[“”„]([^"“”„]*)["“”„]"#).expect("it is valid"));
    let replace = |found: &Captures<'_>| {
        let text = found.get(1).or(found.get(2)).map_or("", |inside| inside.as_str());
        rewrite(&text.replace("\"\"", "\"")).unwrap_or_else(|| found[0].into())
    };
    QUOTED.replace_all(expression, replace).into()
}
