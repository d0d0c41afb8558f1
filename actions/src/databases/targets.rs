//! What each `?` of a statement stands beside.
//!
//! SQLite and MySQL do not tell the type of a parameter. Without its column, `1,200` could be a number or text.

use super::statement::Statement;
use super::tokens::Token;

const COMPARISONS: &str = "= == <> != < <= > >= <=> is";
const TEXT_FUNCTIONS: &str = "lower upper trim ltrim rtrim substr substring replace concat left right hex";
const OTHER_FUNCTIONS: &str = "date datetime julianday unixepoch unix_timestamp datediff round abs";

#[derive(Clone, Debug, PartialEq)]
pub enum Target<'a> {
    /// It is compared with a column, or goes into one. The first of the tables that has the column is meant.
    Column(Vec<TableName<'a>>, Column<'a>),
    Text,
    /// In `CAST(? AS type)`.
    Cast(&'a str),
    /// After LIMIT or OFFSET.
    Count,
    /// It is compared or reckoned with something that is no column.
    Operand,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Column<'a> {
    Named(&'a str),
    At(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TableName<'a> {
    pub schema: Option<&'a str>,
    pub name: &'a str,
}

struct Mention<'a> {
    table: TableName<'a>,
    alias: Option<&'a str>,
    /// The index of the token after its name.
    end: usize,
}

struct Reader<'s, 'a> {
    tokens: &'s [Token<'a>],
    mentions: Vec<Mention<'a>>,
}

/// One for each `?`.
pub fn targets<'a>(statement: &Statement<'a>) -> Vec<Target<'a>> {
    let mut reader = Reader { tokens: &statement.tokens, mentions: Vec::new() };
    reader.mentions = (0..reader.tokens.len()).flat_map(|at| reader.tables_after(at)).collect();
    statement.placeholders().map(|at| reader.target(at)).collect()
}

impl<'a> Reader<'_, 'a> {
    /// An index before the start has wrapped around, and so finds nothing.
    fn is(&self, at: usize, choices: &str) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is(choices))
    }

    fn name(&self, at: usize) -> Option<&'a str> {
        self.tokens.get(at).filter(|token| token.is_name()).map(|token| token.text)
    }

    fn tables_after(&self, keyword: usize) -> Vec<Mention<'a>> {
        let (mut mentions, mut at) = (Vec::new(), keyword + 1);
        if !self.is(keyword, "from join into update") || self.is(at, "set") {
            return mentions;
        }
        while self.is(at, "or replace ignore abort fail rollback") {
            at += 1;
        }
        while let Some(first) = self.name(at) {
            let second = self.name(at + 2).filter(|_| self.is(at + 1, "."));
            let table = TableName { schema: second.and(Some(first)), name: second.unwrap_or(first) };
            let end = at + if second.is_some() { 3 } else { 1 };
            at = end + usize::from(self.is(end, "as"));
            let alias = self.name(at);
            mentions.push(Mention { table, alias, end });
            at += usize::from(alias.is_some());
            if !self.is(at, ",") {
                break;
            }
            at += 1;
        }
        mentions
    }

    fn target(&self, at: usize) -> Target<'a> {
        let before = |steps: usize| at.wrapping_sub(steps);
        if self.is(before(1), "|| like glob regexp escape") || self.is(at + 1, "||") {
            Target::Text
        } else if self.is(before(1), "limit offset")
            || (self.is(before(1), ",") && self.is(before(3), "limit"))
        {
            Target::Count
        } else if self.is(before(1), COMPARISONS) || self.is(before(1), "between") {
            self.operand_before(before(1))
        } else if self.is(before(1), "not") && self.is(before(2), "is") {
            self.operand_before(before(2))
        } else if self.is(before(1), "and") && self.is(before(3), "between") {
            self.operand_before(before(3))
        } else if self.is(at + 1, COMPARISONS) {
            let last = if self.is(at + 3, ".") { at + 4 } else { at + 2 };
            self.column(last).filter(|_| !self.is(last + 1, "(")).unwrap_or(Target::Operand)
        } else if self.is(before(1), "+ - * / %") || self.is(at + 1, "+ - * / % between") {
            Target::Operand
        } else if self.is(before(2), "cast") && self.is(at + 1, "as") {
            self.name(at + 2).map_or(Target::Unknown, Target::Cast)
        } else if self.is(before(1), "( ,") && self.is(at + 1, ", )") {
            self.in_list(at).unwrap_or(Target::Unknown)
        } else {
            Target::Unknown
        }
    }

    fn operand_before(&self, operator: usize) -> Target<'a> {
        let last = operator.wrapping_sub(1 + usize::from(self.is(operator.wrapping_sub(1), "not")));
        let is_text = || {
            let opening = self.opening(last, self.tokens[last].depth);
            opening.is_some_and(|opening| self.is(opening.wrapping_sub(1), TEXT_FUNCTIONS))
        };
        if self.is(last, ")") && is_text() {
            Target::Text
        } else {
            self.column(last).unwrap_or(Target::Operand)
        }
    }

    /// The last `(` of this depth before a token.
    fn opening(&self, at: usize, depth: usize) -> Option<usize> {
        self.tokens[..at].iter().rposition(|token| token.depth == depth && token.is("("))
    }

    fn column(&self, at: usize) -> Option<Target<'a>> {
        let name = self.name(at)?;
        let qualifier = self.name(at.wrapping_sub(2)).filter(|_| self.is(at.wrapping_sub(1), "."));
        let is_meant = |mention: &&Mention| {
            let mut names = mention.alias.into_iter().chain([mention.table.name]);
            qualifier.is_none_or(|qualifier| names.any(|name| name.eq_ignore_ascii_case(qualifier)))
        };
        let mut mentions: Vec<&Mention> = self.mentions.iter().filter(is_meant).collect();
        let is_in_subquery = |mention: &Mention| self.tokens[mention.end - 1].depth > self.tokens[at].depth;
        mentions.sort_by_key(|mention| (is_in_subquery(mention), mention.end > at, mention.end.abs_diff(at)));
        Some(Target::Column(mentions.iter().map(|mention| mention.table).collect(), Column::Named(name)))
    }

    /// In `IN (?, ?)` or `VALUES (?, ?)`.
    fn in_list(&self, at: usize) -> Option<Target<'a>> {
        let depth = self.tokens[at].depth;
        let opening = self.opening(at, depth.checked_sub(1)?)?;
        let keyword =
            self.tokens[..opening].iter().rposition(|token| token.depth < depth && !token.is("( ) ,"))?;
        if self.is(opening.wrapping_sub(1), OTHER_FUNCTIONS) {
            return Some(Target::Operand);
        }
        if self.is(keyword, "in") && keyword + 1 == opening {
            return Some(self.operand_before(keyword));
        }
        let is_filled = |mention: &&Mention| mention.end <= keyword && self.is(keyword, "values value");
        let mention = self.mentions.iter().rfind(is_filled)?;
        let position =
            self.tokens[opening..at].iter().filter(|token| token.depth == depth && token.is(",")).count();
        let column = match self.is(keyword - 1, ")") {
            true => Column::Named(self.name(self.opening(keyword, depth - 1)? + 1 + 2 * position)?),
            false => Column::At(position),
        };
        Some(Target::Column(vec![mention.table], column))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::databases::statement::Purpose;
    use crate::databases::tokens::Dialect;

    #[test]
    fn a_placeholder_is_traced_to_its_column() {
        for (sql, expected) in [
            ("insert into s.t (a, \"b c\", d) values (?, f(1, 2), ?), (1, ?, f(?))", "t.a t.d t.b c Unknown"),
            ("insert or replace into t values (1, ?) on conflict do update set a = ?", "t.1 t.a"),
            ("update t set a = ?, b = b + ? where c not in (?, ?) and ? < d", "t.a Operand t.c t.c t.d"),
            ("select 1 from t x, u as y where x.a is not ? and y.a not between ? and ?", "t.a u.a u.a"),
            ("select 1 from t where a in (select a from u where b = ?) and b = ?", "u.b t.b"),
            ("select ? from t where lower(a) = ? or a like ? or ? || a = 'x'", "Unknown Text Text Text"),
            ("select 1 from t having count(*) > ? limit ?, ?", "Operand Count Count"),
            ("? ) = ? , ? ) ( ?", "Unknown Operand Unknown Unknown"),
        ] {
            let statement = Statement::parse(sql, Dialect::Sqlite, Purpose::Run, sql.matches('?').count());
            let show = |target| match target {
                Target::Column(tables, Column::Named(name)) => format!("{}.{name}", tables[0].name),
                Target::Column(tables, Column::At(place)) => format!("{}.{place}", tables[0].name),
                other => format!("{other:?}"),
            };
            let shown: Vec<String> = targets(&statement.unwrap()).into_iter().map(show).collect();
            assert_eq!(shown.join(" "), expected, "{sql}");
        }
    }
}
