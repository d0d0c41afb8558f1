//! Translates plain JavaScript expressions, such as `count < 3 && !done`, into those of the language.

use std::sync::LazyLock;

use regex::Regex;

use crate::cells::quoted;

const MOST_TOKENS: usize = 200;

/// From the loosest to the tightest, each sign with what it becomes.
const LEVELS: [&[(&str, &str)]; 6] = [
    &[("||", "OR")],
    &[("&&", "AND")],
    &[("===", "="), ("==", "="), ("!==", "<>"), ("!=", "<>")],
    &[("<=", "<="), (">=", ">="), ("<", "<"), (">", ">")],
    &[("+", "+"), ("-", "-")],
    &[("*", "*"), ("/", "/"), ("%", "MOD")],
];

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r#"\$\{[^}]*\}|storedVars\[[^\]]*\]|"[^"\\]*"|'[^'\\]*'|[\w.]+|[=!]==?|[<>]=|&&|\|\||\+\+|--|\S"#;
    Regex::new(pattern).expect("a valid pattern")
});

/// The expression without its `#`, or `None` where the language cannot say the same.
///
/// `variable` gives the expression for a name. `adds` says whether `+` is known to be about numbers.
pub fn translate(
    source: &str,
    adds: bool,
    variable: &mut dyn FnMut(&str) -> Option<String>,
) -> Option<String> {
    let tokens = TOKEN.find_iter(source.trim().trim_end_matches(';')).map(|token| token.as_str());
    let tokens: Vec<&str> = tokens.take(MOST_TOKENS + 1).collect();
    let joins_text = tokens.contains(&"+") && (!adds || source.replace("['", "").contains(['"', '\'']));
    if tokens.len() > MOST_TOKENS || joins_text {
        return None;
    }
    let mut parser = Parser { tokens: &tokens, variable };
    parser.level(0).filter(|_| parser.tokens.is_empty())
}

struct Parser<'a> {
    tokens: &'a [&'a str],
    variable: &'a mut dyn FnMut(&str) -> Option<String>,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<&'a str> {
        self.tokens.split_off_first().copied()
    }

    fn level(&mut self, level: usize) -> Option<String> {
        let Some(signs) = LEVELS.get(level) else { return self.operand() };
        let mut left = self.level(level + 1)?;
        while let Some((_, own)) = signs.iter().find(|(sign, _)| self.tokens.first() == Some(sign)) {
            self.next();
            let right = self.level(level + 1)?;
            let is_function = own.starts_with(char::is_alphabetic);
            left =
                if is_function { format!("{own}({left}, {right})") } else { format!("{left} {own} {right}") };
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<String> {
        Some(match self.next()? {
            "!" => format!("NOT({})", self.operand()?),
            "-" => format!("-{}", self.operand()?),
            "(" => {
                let inner = self.level(0)?;
                self.next().filter(|token| *token == ")").map(|_| format!("({inner})"))?
            }
            truth @ ("true" | "false") => truth.to_uppercase(),
            "null" | "undefined" => return None,
            text if text.len() > 1 && text.starts_with(['"', '\'']) && !text.contains("${") => {
                quoted(&text[1..text.len() - 1])
            }
            number if number.chars().all(|c| c.is_ascii_digit() || c == '.') => {
                number.parse::<f64>().ok().map(|_| number.into())?
            }
            name => (self.variable)(name)?,
        })
    }
}

/// A cell that holds the translated expression.
pub fn cell(expression: &str) -> String {
    let is_number = expression.chars().all(|c| c.is_ascii_digit() || c == '.');
    if is_number { expression.into() } else { format!("#{expression}") }
}
