//! The SQL of a cell, and what can be told about it without a database.

use abt::{Error, Result};

use super::tokens::{Class, Dialect, Token, tokens};
use crate::rows::Order;

#[derive(Clone)]
pub struct Statement<'a> {
    source: &'a str,
    dialect: Dialect,
    /// There is at least one.
    pub tokens: Vec<Token<'a>>,
}

/// What a word does with its SQL.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Run,
    Get,
    Check,
}

impl Purpose {
    /// The name of the parameter that holds the SQL.
    pub fn parameter(self) -> &'static str {
        if self == Self::Run { "statement" } else { "query" }
    }
}

impl<'a> Statement<'a> {
    /// Refuses SQL that does not suit the word, or that has not one `?` for each of the values.
    pub fn parse(source: &'a str, dialect: Dialect, purpose: Purpose, values: usize) -> Result<Self> {
        let parsed = tokens(source, dialect).and_then(|tokens| {
            let whole = Self { source, dialect, tokens };
            let statement = whole.suited_to(purpose)?;
            statement.check_count(values)?;
            Ok(statement)
        });
        parsed.map_err(|error| error.about(purpose.parameter()))
    }

    fn suited_to(self, purpose: Purpose) -> Result<Self> {
        let (mut parts, error) = (self.parts(), |message, hint| Err(Error::new(message).with_hint(hint)));
        match (parts.len(), purpose) {
            (0, _) => error("the cell holds no SQL statement", "write one that is not a comment"),
            (_, Purpose::Run) => Ok(self),
            (2.., _) => error("the query is more than one statement", "give the others to `run sql`"),
            (_, Purpose::Check) if !parts[0].is_query() => error(
                "a check takes a query that only reads, because it is repeated while it waits",
                "start it with SELECT, and change data with `run sql`",
            ),
            _ => Ok(parts.remove(0)),
        }
    }

    fn check_count(&self, values: usize) -> Result {
        let places = self.placeholders().count();
        if places == values {
            return Ok(());
        }
        let is_quoted = |token: &Token| token.class == Class::Literal && token.text.contains('?');
        let is_operator = |at: usize| {
            self.tokens.get(at + 1).is_some_and(|next| next.class == Class::Literal || next.is("| &"))
        };
        let hint = match places < values {
            true if self.tokens.iter().any(is_quoted) => {
                "a ? between quotes is only text, so leave the quotes out"
            }
            true => "write a ? for each value; a remark starts with // and a space",
            false if self.placeholders().any(is_operator) => {
                "write PostgreSQL's operators ?, ?| and ?& as ??, ??| and ??&"
            }
            false => "give each ? a cell, with <empty> for empty text",
        };
        let values = if values == 1 { "1 value".into() } else { format!("{values} values") };
        Err(Error::new(format!("the statement has {places} ?, and the row has {values}")).with_hint(hint))
    }

    /// The statements between its semicolons.
    pub fn parts(&self) -> Vec<Self> {
        let parts = self.tokens.split(|token| token.is(";")).filter(|tokens| !tokens.is_empty());
        parts.map(|tokens| Self { tokens: tokens.to_vec(), ..*self }).collect()
    }

    /// Their indexes among the tokens.
    pub fn placeholders(&self) -> impl Iterator<Item = usize> {
        (0..self.tokens.len()).filter(|&index| self.tokens[index].class == Class::Placeholder)
    }

    pub fn starts_with(&self, keywords: &str) -> bool {
        self.tokens[0].is(keywords)
    }

    /// As far as its words tell. A function that it calls may still write, which the database then refuses.
    pub fn is_query(&self) -> bool {
        let starts_a_change = |pair: &[Token]| pair[0].is("( )") && pair[1].is("insert update delete merge");
        match self.starts_with("pragma") {
            true => !self.tokens.iter().any(|token| token.is("=")),
            false if self.starts_with("with") => !self.tokens.windows(2).any(starts_a_change),
            false => self.starts_with("select values table show explain describe desc ("),
        }
    }

    /// For each `?`, whether a query compares it in a way that NULL never satisfies.
    pub fn comparisons(&self) -> impl Iterator<Item = bool> {
        let is_query = self.is_query();
        self.placeholders()
            .map(move |at| is_query && at > 0 && self.tokens[at - 1].is("= == <> != < <= > >="))
    }

    /// An ORDER BY in a subquery or a window does not order the result.
    pub fn order(&self) -> Order {
        let outermost = self.tokens.iter().filter(|token| !token.is("( )")).map(|token| token.depth).min();
        let orders =
            |pair: &[Token]| Some(pair[0].depth) == outermost && pair[0].is("order") && pair[1].is("by");
        if self.tokens.windows(2).any(orders) { Order::Counts } else { Order::Any }
    }

    fn is_plain_begin(&self, at: usize) -> bool {
        self.tokens[at].is("begin")
            && self.tokens[..at].last().is_none_or(|before| before.is(";"))
            && self.tokens.get(at + 1).is_none_or(|next| next.is("; transaction"))
    }

    /// The text for the database. `placeholder` spells each by its index.
    pub fn sql(&self, placeholder: impl Fn(usize) -> String) -> String {
        let (mut sql, mut done, mut count) = (String::new(), self.tokens[0].span.start, 0);
        let has_strict_names = self.dialect == Dialect::Sqlite && self.is_query();
        for (at, token) in self.tokens.iter().enumerate() {
            // SQL that was pasted from a web page can have spaces that no database knows.
            sql += &self.source[done..token.span.start].replace('\u{a0}', " ");
            match token.class {
                Class::Placeholder => sql += &format!(" {} ", placeholder(count)),
                Class::QuestionMark => sql.push('?'),
                // A transaction of SQLite that has read cannot wait for its turn to write, and would fail at once.
                _ if self.dialect == Dialect::Sqlite && self.is_plain_begin(at) => sql += "BEGIN IMMEDIATE",
                // SQLite would take a misspelt name between double quotes for text.
                Class::QuotedName if has_strict_names && self.source[token.span.start..].starts_with('"') => {
                    sql += &format!("`{}`", token.text.replace("\"\"", "\"").replace('`', "``"));
                }
                _ => sql += &self.source[token.span.clone()],
            }
            count += usize::from(token.class == Class::Placeholder);
            done = token.span.end;
        }
        sql
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Dialect::{MySql, Postgres, Sqlite};

    #[test]
    fn only_a_question_mark_outside_quotes_and_comments_takes_a_value() {
        for (dialect, sql) in [
            (Sqlite, r#"select 'it''s?', "a?", `b?`, [c?], '\', ? /* ? /* ? */ -- ?"#),
            (MySql, "select 'it\\'s?', \"a\\\"?\", `b?`, 1--? # ?\n -- ?"),
            (
                Postgres,
                r#"select E'\'?', '\', "a?", $$?$$, $x$ $$? $x$, a$b$, j ?? 'k', 1 # ? /* /* ? */ ? */"#,
            ),
        ] {
            assert!(Statement::parse(sql, dialect, Purpose::Check, 1).is_ok(), "{sql}");
            assert!(Statement::parse(sql, dialect, Purpose::Check, 2).is_err(), "{sql}");
        }
        let statement = Statement::parse("-- a\nselect\u{a0}j ??| k limit?; -- b", Postgres, Purpose::Get, 1);
        assert_eq!(statement.unwrap().sql(|index| format!("${}", index + 1)), "select j ?| k limit $1 ");
    }

    #[test]
    fn only_the_outermost_order_by_makes_the_order_count() {
        let order = |sql| Statement::parse(sql, Sqlite, Purpose::Check, 0).unwrap().order();
        assert_eq!(
            [order("select a from t ORDER\nBY a"), order("(select a from t order by a)")],
            [Order::Counts; 2]
        );
        for sql in [
            "select 'order by' -- order by",
            "select rank() over (order by a) from t",
            "select * from (select a from t order by a)",
        ] {
            assert_eq!(order(sql), Order::Any, "{sql}");
        }
    }

    #[test]
    fn sql_that_is_cut_off_anywhere_is_refused_or_read() {
        let sql = r#"select é, 'ü''', "ö", `a`, [b], $é$ $é$, E'\é' /* é */ from t where a <= ? -- é"#;
        for dialect in [Sqlite, Postgres, MySql] {
            let is_read = |(end, _)| Statement::parse(&sql[..end], dialect, Purpose::Run, 0).is_ok();
            assert!((10..sql.len() - 10).contains(&sql.char_indices().filter(|cut| is_read(*cut)).count()));
        }
    }
}
