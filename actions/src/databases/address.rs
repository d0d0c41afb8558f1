//! The databases that abt.toml names.

use std::collections::BTreeMap;

use abt::{Error, Result, name};
use serde::Deserialize;
use sqlx::ConnectOptions;
use sqlx::mysql::MySqlConnectOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;
use url::Url;

use super::tokens::Dialect;

/// A name for each database's address, which starts with sqlite://, postgres:// or mysql://
#[abt::setting("databases")]
#[derive(Default, Deserialize)]
pub struct Databases(BTreeMap<String, Address>);

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub enum Address {
    Sqlite(Box<SqliteConnectOptions>),
    Postgres(Box<PgConnectOptions>),
    MySql(Box<MySqlConnectOptions>),
}

impl Databases {
    /// Gives its name as abt.toml spells it.
    pub fn take(mut self, wanted: &str) -> Result<(String, Address)> {
        let names = || self.0.keys().map(String::as_str);
        let hint = match self.0.is_empty() {
            true => "name it below [databases] in abt.toml, or choose an environment that does".into(),
            false => name::suggest(wanted, names(), &format!("abt.toml has {}", name::listed(names()))),
        };
        let found = names().find(|name| *name == wanted);
        let found =
            found.or_else(|| names().find(|name| name::key(name) == name::key(wanted))).map(String::from);
        found.and_then(|name| self.0.remove_entry(&name)).ok_or_else(|| {
            let error = match wanted.contains("://") {
                true => Error::new("this cell takes the name of a database, and not its address")
                    .with_hint("give the address a name in abt.toml, below [databases]"),
                false => Error::new(format!("there is no database `{wanted}`")).with_hint(hint),
            };
            error.about("database")
        })
    }
}

impl Address {
    pub fn dialect(&self) -> Dialect {
        match self {
            Self::Sqlite(_) => Dialect::Sqlite,
            Self::Postgres(_) => Dialect::Postgres,
            Self::MySql(_) => Dialect::MySql,
        }
    }
}

/// No message repeats the address: where it is malformed, nobody can tell which part is the password.
impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (scheme, rest) = text.trim().split_once(':').unwrap_or_default();
        let unfit = |error: sqlx::Error| format!("the address is not valid: {error}");
        Ok(match scheme.to_lowercase().as_str() {
            "sqlite" if rest.contains(":memory:") || rest.contains("mode=memory") => {
                return Err("no application could share a database in memory; name a file".into());
            }
            "sqlite" => {
                let options: SqliteConnectOptions = format!("sqlite:{rest}").parse().map_err(unfit)?;
                if options.get_filename().as_os_str().is_empty() {
                    return Err("the address names no file; write it as sqlite://data/shop.db".into());
                }
                Self::Sqlite(options.disable_statement_logging().into())
            }
            "postgres" | "postgresql" => {
                let options = PgConnectOptions::from_url(&of_server(&text)?).map_err(unfit)?;
                Self::Postgres(options.disable_statement_logging().into())
            }
            "mysql" | "mariadb" => {
                let options = MySqlConnectOptions::from_url(&of_server(&text)?).map_err(unfit)?;
                Self::MySql(options.disable_statement_logging().into())
            }
            _ => return Err("the address must start with sqlite://, postgres:// or mysql://".into()),
        })
    }
}

fn of_server(text: &str) -> Result<Url, String> {
    const CURE: &str = "write it as postgres://user:${PASSWORD}@host:5432/name or mysql://..., \
        with a password that holds / ? or # in an environment variable";
    let url = Url::parse(text).map_err(|error| format!("the address is not valid ({error}); {CURE}"))?;
    // Such a sign in a password ends the host early, and the rest of the password would be shown as a name.
    let has_stray_login = url.path().contains('@') || url.query_pairs().any(|(name, _)| name.contains('@'));
    if has_stray_login || url.fragment().is_some() || !url.has_authority() {
        return Err(format!("the address is not valid; {CURE}"));
    }
    Ok(url)
}
