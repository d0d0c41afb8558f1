//! What a style sheet uses, and on which lines.

use cssparser::{ParseError, Parser, Token};

/// Nothing real nests deeper, and each level takes stack.
const DEEPEST: usize = 32;
const FUNCTION_GROUPS: [&str; 6] =
    ["", "color.", "gradient.", "image.", "basic-shape.", "transform-function."];

/// A use of something that a browser may lack.
pub struct Use {
    /// Its possible keys in MDN's data. The first that the data knows counts.
    pub keys: Vec<String>,
    pub name: String,
    pub line: u32,
    /// The prefixes with which the same rule also has it.
    pub prefixes: Vec<String>,
}

pub struct Declaration {
    pub property: String,
    pub value: String,
    pub line: u32,
    pub last_line: u32,
}

#[derive(Default)]
pub struct Sheet {
    /// Without what has a fallback or stands under `@supports`: there the author has thought of other browsers.
    pub uses: Vec<Use>,
    pub declarations: Vec<Declaration>,
}

/// A token of a selector or a value.
enum Part {
    Word(String),
    Function(String),
    Unit(String),
    Pseudo(String),
}

#[derive(Clone, Copy)]
struct Context {
    first_line: u32,
    depth: usize,
    guarded: bool,
}

impl Sheet {
    /// `first_line` is where the text begins in its file.
    pub fn read(css: &str, first_line: u32) -> Self {
        let mut sheet = Self::default();
        sheet.block(&mut Parser::new(css), Context { first_line, depth: 0, guarded: false });
        sheet
    }

    /// Rules and declarations look alike until a `{` or a `;` comes.
    fn block(&mut self, parser: &mut Parser<'_>, context: Context) {
        let mut declared = Vec::<(Declaration, Vec<Part>)>::new();
        while !parser.is_exhausted() {
            parser.skip_whitespace();
            let (start, line) =
                (parser.position(), parser.current_source_location().line + context.first_line);
            let (mut parts, mut at_rule, mut after_colon) = (Vec::new(), None, false);
            let has_block = loop {
                match parser.next_including_whitespace().cloned() {
                    Ok(Token::CurlyBracketBlock) => break true,
                    Ok(Token::Semicolon) | Err(_) => break false,
                    Ok(Token::AtKeyword(name)) => at_rule = Some(name.to_lowercase()),
                    Ok(token) => collect(&token, parser, &mut parts, &mut after_colon, context.depth),
                }
            };
            let text = parser.slice_from(start).trim_end_matches([';', '{']);
            if let Some(name) = &at_rule {
                self.note(context, [format!("css.at-rules.{name}")], format!("@{name}"), line, &[]);
            } else if has_block {
                self.selector(&parts, context, line);
            } else if let Some((property, value)) = text.split_once(':') {
                let (property, value) =
                    (property.trim().to_lowercase(), value.replace("!important", "").trim().into());
                let last_line = parser.current_source_location().line + context.first_line;
                declared.push((Declaration { property, value, line, last_line }, parts));
            }
            if has_block && context.depth < DEEPEST {
                // What stands in these are descriptors, some of which share their names with properties.
                let guards = matches!(
                    at_rule.as_deref(),
                    Some("supports" | "font-face" | "page" | "property" | "counter-style")
                );
                let inner =
                    Context { depth: context.depth + 1, guarded: context.guarded || guards, ..context };
                nested(parser, |parser| self.block(parser, inner));
            }
        }
        self.declared(declared, context);
    }

    fn selector(&mut self, parts: &[Part], context: Context, line: u32) {
        for part in parts {
            match part {
                Part::Pseudo(name) if !name.starts_with('-') => {
                    self.note(context, [format!("css.selectors.{name}")], format!(":{name}"), line, &[]);
                }
                Part::Word(word) if word == "&" => {
                    self.note(context, ["css.selectors.nesting".into()], "nested rules".into(), line, &[])
                }
                _ => {}
            }
        }
    }

    fn declared(&mut self, declared: Vec<(Declaration, Vec<Part>)>, context: Context) {
        let count = |property: &str| declared.iter().filter(|(each, _)| each.property == property).count();
        for (Declaration { property, line, .. }, parts) in
            declared.iter().filter(|(each, _)| !each.property.starts_with('-'))
        {
            let prefixes = ["-webkit-", "-moz-", "-ms-"]
                .into_iter()
                .filter(|prefix| count(&format!("{prefix}{property}")) > 0);
            let prefixes: Vec<String> = prefixes.map(Into::into).collect();
            self.note(context, [format!("css.properties.{property}")], property.clone(), *line, &prefixes);
            for part in parts.iter().skip(1).filter(|_| count(property) == 1 && prefixes.is_empty()) {
                let (keys, name) = match part {
                    Part::Word(word) | Part::Pseudo(word) => {
                        (vec![format!("css.properties.{property}.{word}")], format!("{property}: {word}"))
                    }
                    Part::Function(name) if name == "var" => {
                        (vec!["css.properties.custom-property".into()], "var()".into())
                    }
                    Part::Function(name) => (
                        FUNCTION_GROUPS.map(|group| format!("css.types.{group}{name}")).into(),
                        format!("{name}()"),
                    ),
                    Part::Unit(unit) => {
                        (vec![format!("css.types.length.{}", unit_group(unit))], format!("the unit {unit}"))
                    }
                };
                self.note(context, keys, name, *line, &[]);
            }
        }
        self.declarations.extend(declared.into_iter().map(|(declaration, _)| declaration));
    }

    fn note(
        &mut self,
        context: Context,
        keys: impl Into<Vec<String>>,
        name: String,
        line: u32,
        prefixes: &[String],
    ) {
        if !context.guarded {
            self.uses.push(Use { keys: keys.into(), name, line, prefixes: prefixes.into() });
        }
    }
}

fn collect(
    token: &Token<'_>,
    parser: &mut Parser<'_>,
    parts: &mut Vec<Part>,
    after_colon: &mut bool,
    depth: usize,
) {
    let follows_colon = std::mem::replace(after_colon, *token == Token::Colon);
    match token {
        Token::Ident(name) if follows_colon => parts.push(Part::Pseudo(name.to_lowercase())),
        Token::Ident(name) => parts.push(Part::Word(name.to_lowercase())),
        Token::Delim('&') => parts.push(Part::Word("&".into())),
        Token::Dimension { unit, .. } => parts.push(Part::Unit(unit.to_lowercase())),
        Token::Function(name) => {
            // `a:has(b)` and `width:min(1px)` cannot be told apart yet.
            parts.extend(follows_colon.then(|| Part::Pseudo(name.to_lowercase())));
            parts.push(Part::Function(name.to_lowercase()));
            nested(parser, |parser| {
                let mut after_colon = false;
                while let Some(token) =
                    parser.next_including_whitespace().ok().filter(|_| depth < DEEPEST).cloned()
                {
                    collect(&token, parser, parts, &mut after_colon, depth + 1);
                }
            });
        }
        _ => {}
    }
}

fn nested<'i>(parser: &mut Parser<'i>, read: impl FnOnce(&mut Parser<'i>)) {
    let whole = |parser: &mut Parser<'i>| {
        read(parser);
        Ok::<_, ParseError<()>>(())
    };
    parser.parse_nested_block(whole).ok();
}

fn unit_group(unit: &str) -> &str {
    match unit.get(..2) {
        Some("dv") => "viewport_percentage_units_dynamic",
        Some("sv") => "viewport_percentage_units_small",
        Some("lv") => "viewport_percentage_units_large",
        Some("cq") => "container_query_length_units",
        _ => unit,
    }
}
