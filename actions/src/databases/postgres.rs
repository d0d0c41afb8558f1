//! A connection to PostgreSQL.
//!
//! Values go both ways as text, which the server converts. That serves every type, also a project's own.

use std::collections::HashSet;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use sqlx::postgres::{PgConnectOptions, PgConnection, PgStatement, PgTypeInfo, PgTypeKind};
use sqlx::{
    AssertSqlSafe, Column, ConnectOptions, Connection, Executor, Row, SqlSafeStr, Statement as _, TypeInfo,
};

use super::driver::{Access, Answer, Driver, Outcome, Request};
use super::parameters::{Kind, Parameter};
use super::statement::Statement;
use super::tokens::Dialect;
use crate::rows::Datum;

const INDETERMINATE_DATATYPE: &str = "42P18";

pub struct Postgres {
    connection: PgConnection,
    options: PgConnectOptions,
    process: i32,
    /// Behind a pooler, the process may serve somebody else by the time it is to be ended.
    application: String,
}

impl Postgres {
    pub async fn connect(options: &PgConnectOptions) -> sqlx::Result<Self> {
        let name = options.get_application_name().unwrap_or("abt");
        let options = options.clone().application_name(name).statement_cache_capacity(0);
        let mut connection = options.connect().await?;
        let own =
            connection.fetch_one("SELECT pg_backend_pid(), current_setting('application_name')").await?;
        Ok(Self { connection, options, process: own.try_get(0)?, application: own.try_get(1)? })
    }

    /// Begins what can be taken back without harm to the case's own transaction. Returns the SQL that does so.
    async fn begin_aside(&mut self) -> Outcome<&'static str> {
        let row = self.connection.fetch_one("SELECT now() <> statement_timestamp()").await?;
        let (begin, end) = match row.try_get(0)? {
            true => ("SAVEPOINT abt", "ROLLBACK TO abt; RELEASE abt"),
            false => ("BEGIN; SAVEPOINT abt", "ROLLBACK"),
        };
        self.connection.execute(begin).await?;
        Ok(end)
    }

    /// A parameter whose type the server cannot tell, as in `concat('%', ?)`, is text.
    async fn describe(&mut self, statement: &Statement<'_>) -> Outcome<PgStatement> {
        let mut untyped = HashSet::new();
        loop {
            let cast = |number| if untyped.contains(&number) { "::text" } else { "" };
            let sql = statement.sql(|index| format!("${}{}", index + 1, cast(index + 1)));
            let error = match self.connection.prepare(AssertSqlSafe(sql).into_sql_str()).await {
                Ok(prepared) => return Ok(prepared),
                Err(error) => error,
            };
            let own =
                error.as_database_error().filter(|own| own.code().as_deref() == Some(INDETERMINATE_DATATYPE));
            let number = own.and_then(|own| {
                own.message().split_once('$')?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
            });
            if !number.is_some_and(|number: usize| untyped.insert(number)) {
                return Err(error.into());
            }
            self.connection.execute("ROLLBACK TO abt").await?;
        }
    }

    /// Without a length, to which a cast would cut the value.
    async fn names_of(&mut self, types: &[&PgTypeInfo]) -> Outcome<Vec<String>> {
        if types.is_empty() {
            return Ok(Vec::new());
        }
        let oids: Vec<_> = types.iter().filter_map(|each| each.oid()).collect();
        let sql =
            "SELECT format_type(id, -1) FROM unnest($1) WITH ORDINALITY AS types(id, place) ORDER BY place";
        Ok(sqlx::query_scalar(sql).bind(oids).persistent(false).fetch_all(&mut self.connection).await?)
    }

    async fn answer(&mut self, request: Request<'_>) -> Outcome<Answer> {
        let Request { statement, values, access, .. } = request;
        if request.is_script() {
            let done = self.connection.execute(AssertSqlSafe(statement.sql(|_| String::new()))).await?;
            return Ok(Answer::of_change(done.rows_affected()));
        }
        let end = self.begin_aside().await?;
        let described = self.describe(statement).await?;
        let types = described.parameters().and_then(|types| types.left()).unwrap_or_default();
        let types: Vec<&PgTypeInfo> = types.iter().map(without_domain).collect();
        let mut names = self.names_of(&types).await?;
        let kinds: Vec<Kind> = types.iter().map(|each| Kind::of_type(built_in_name(each))).collect();
        let parameters = values.parameters(&kinds, Dialect::Postgres)?;
        for (name, parameter) in names.iter_mut().zip(&parameters) {
            // As in `quantity > 0.5`. A statement that writes keeps the server's refusal, and rounds nothing.
            let has_fraction = matches!(parameter, Parameter::Number(number) if !number.is_integer());
            if has_fraction
                && statement.is_query()
                && matches!(name.as_str(), "smallint" | "integer" | "bigint")
            {
                *name = "numeric".into();
            }
        }
        self.connection
            .execute(if access == Access::ReadOnly { "SET TRANSACTION READ ONLY" } else { end })
            .await?;

        let cast = |index: usize| {
            format!("(${}::text::{})", index + 1, names.get(index).map_or("text", |name| name))
        };
        let (mut sql, columns) = (statement.sql(cast), described.columns());
        // The others give text as it is.
        if access != Access::Run && !columns.is_empty() && !statement.starts_with("show explain call") {
            sql = with_columns_as_text(&sql, columns.len());
        }
        let query = sqlx::query(AssertSqlSafe(sql)).persistent(false);
        let query = parameters.into_iter().fold(query, |query, parameter| match parameter {
            Parameter::Null => query.bind(None::<String>),
            Parameter::Text(text) | Parameter::Numeral(text) => query.bind(text),
            Parameter::Number(number) => query.bind(number.to_string()),
        });
        if access == Access::Run {
            return Ok(Answer::of_change(self.connection.execute(query).await?.rows_affected()));
        }
        let mut answer = Answer::read(self.connection.fetch(query), |row, index| {
            let name = columns.get(index).map_or("TEXT", |column| built_in_name(column.type_info()));
            Ok(row.try_get::<Option<&str>, _>(index)?.map_or_else(Datum::null, |text| datum(text, name)))
        })
        .await?;
        answer.columns = columns.iter().map(|column| column.name().into()).collect();
        if access == Access::ReadOnly {
            self.connection.execute(end).await?;
        }
        Ok(answer)
    }
}

impl Driver for Postgres {
    fn perform<'a>(&'a mut self, request: Request<'a>) -> BoxFuture<'a, Outcome<Answer>> {
        self.answer(request).boxed()
    }

    fn roll_back(&mut self) -> BoxFuture<'_, Outcome> {
        async { Ok(self.connection.execute("ROLLBACK").await.map(drop)?) }.boxed()
    }

    fn close(self: Box<Self>) -> BoxFuture<'static, Outcome> {
        async { Ok(self.connection.close().await?) }.boxed()
    }

    fn abort(self: Box<Self>) -> BoxFuture<'static, Outcome> {
        async move {
            let sql = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = $1 AND application_name = $2";
            let mut other = self.options.connect().await?;
            other.execute(sqlx::query(sql).bind(self.process).bind(&self.application).persistent(false)).await?;
            drop(self.connection);
            Ok(other.close().await?)
        }
        .boxed()
    }
}

fn without_domain(own: &PgTypeInfo) -> &PgTypeInfo {
    if let PgTypeKind::Domain(base) = own.kind() { without_domain(base) } else { own }
}

/// A project's own type may have any name.
fn built_in_name(own: &PgTypeInfo) -> &str {
    let base = without_domain(own);
    if matches!(base.kind(), PgTypeKind::Simple) { base.name() } else { "TEXT" }
}

/// `concat` spells a value as psql does, which a cast to text does not for every type.
fn with_columns_as_text(sql: &str, columns: usize) -> String {
    let names: Vec<String> = (0..columns).map(|index| format!("c{index}")).collect();
    let as_text = |name| format!("CASE WHEN num_nulls({name}) = 0 THEN concat({name}) END");
    let texts: Vec<String> = names.iter().map(as_text).collect();
    format!("WITH abt_rows({}) AS ({sql}) SELECT {} FROM abt_rows", names.join(", "), texts.join(", "))
}

fn datum(text: &str, type_name: &str) -> Datum {
    let number = match type_name {
        "INT2" | "INT4" | "INT8" | "NUMERIC" | "OID" => Some(Datum::number(text)),
        "FLOAT4" => text.parse().ok().map(Datum::single),
        "FLOAT8" => text.parse().ok().map(Datum::double),
        "MONEY" => abt::Value::from(text).number().ok().map(Datum::number),
        "JSON" | "JSONB" if text.starts_with(|c: char| c.is_ascii_digit() || c == '-') => {
            Some(Datum::number(text))
        }
        _ => None,
    };
    number.unwrap_or_else(|| match type_name {
        "BOOL" => Datum::truth(text == "t"),
        "DATE" => Datum::date(text),
        "TIMESTAMPTZ" => Datum::text(text.strip_suffix("+00").unwrap_or(text)),
        "CHAR" => Datum::text(text.trim_end_matches(' ')),
        _ => Datum::text(text),
    })
}
