//! A connection to MySQL or MariaDB.

use chrono::{NaiveDate, NaiveDateTime};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use sqlx::mysql::types::MySqlTime;
use sqlx::mysql::{MySqlConnectOptions, MySqlConnection, MySqlDatabaseError, MySqlRow};
use sqlx::{
    AssertSqlSafe, Column, ConnectOptions, Connection, Executor, Row, SqlSafeStr, Statement, TypeInfo,
    ValueRef,
};

use super::driver::{Access, Answer, Catalog, Driver, Outcome, Request, kinds};
use super::parameters::{Kind, Parameter};
use super::targets::TableName;
use super::tokens::Dialect;
use crate::rows::Datum;

/// ER_CANT_CHANGE_TX_CHARACTERISTICS
const TRANSACTION_IS_OPEN: u16 = 1568;

pub struct MySql {
    connection: MySqlConnection,
    options: MySqlConnectOptions,
    id: u64,
}

impl MySql {
    pub async fn connect(options: &MySqlConnectOptions) -> sqlx::Result<Self> {
        let options = options.clone().statement_cache_capacity(0);
        let mut connection = options.connect().await?;
        // By default, a check inside the case's own transaction would never see what others commit.
        connection.execute("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED").await?;
        let id = connection.fetch_one("SELECT CONNECTION_ID()").await?.try_get_unchecked(0)?;
        Ok(Self { connection, options, id })
    }

    /// Returns the statement that ends it.
    async fn begin_reading(&mut self) -> Outcome<&'static str> {
        let Err(error) = self.connection.execute("SET TRANSACTION READ ONLY; START TRANSACTION").await else {
            return Ok("ROLLBACK");
        };
        let own = error.as_database_error().and_then(|error| error.try_downcast_ref::<MySqlDatabaseError>());
        if own.is_none_or(|own| own.number() != TRANSACTION_IS_OPEN) {
            return Err(error.into());
        }
        self.connection.execute("SAVEPOINT abt").await?;
        Ok("ROLLBACK TO SAVEPOINT abt")
    }

    async fn answer(&mut self, request: Request<'_>) -> Outcome<Answer> {
        let Request { statement, values, access, .. } = request;
        let sql = AssertSqlSafe(statement.sql(|_| "?".into())).into_sql_str();
        if request.is_script() {
            return Ok(Answer::of_change(self.connection.execute(sql).await?.rows_affected()));
        }
        let parameters = values.parameters(&kinds(statement, self).await?, Dialect::MySql)?;
        let query =
            parameters.into_iter().fold(sqlx::query(sql.clone()), |query, parameter| match parameter {
                Parameter::Null => query.bind(None::<String>),
                // Text that meets a number becomes one. The other way round, 0 would equal any word.
                Parameter::Text(text) | Parameter::Numeral(text) => query.bind(text),
                Parameter::Number(number) => match number.to_string().parse::<i64>() {
                    Ok(whole) => query.bind(whole),
                    Err(_) => query.bind(number),
                },
            });
        if access == Access::Run {
            return Ok(Answer::of_change(self.connection.execute(query).await?.rows_affected()));
        }
        let end = if access == Access::ReadOnly { Some(self.begin_reading().await?) } else { None };
        let mut answer = Answer::read(self.connection.fetch(query), datum).await?;
        if answer.rows.is_empty() {
            let prepared = self.connection.prepare(sql).await?;
            answer.columns = prepared.columns().iter().map(|column| column.name().into()).collect();
        }
        if let Some(end) = end {
            self.connection.execute(end).await?;
        }
        Ok(answer)
    }
}

impl Driver for MySql {
    fn perform<'a>(&'a mut self, request: Request<'a>) -> BoxFuture<'a, Outcome<Answer>> {
        self.answer(request).boxed()
    }

    fn roll_back(&mut self) -> BoxFuture<'_, Outcome> {
        async { Ok(self.connection.execute("ROLLBACK").await.map(drop)?) }.boxed()
    }

    fn close(mut self: Box<Self>) -> BoxFuture<'static, Outcome> {
        async move {
            // The server would do so too, but perhaps only after the next case has begun.
            self.roll_back().await?;
            Ok(self.connection.close().await?)
        }
        .boxed()
    }

    fn abort(self: Box<Self>) -> BoxFuture<'static, Outcome> {
        async move {
            let mut other = self.options.connect().await?;
            other.execute(AssertSqlSafe(format!("KILL {}", self.id))).await?;
            drop(self.connection);
            Ok(other.close().await?)
        }
        .boxed()
    }
}

impl Catalog for MySql {
    async fn columns(&mut self, table: TableName<'_>) -> Outcome<Vec<(String, Kind)>> {
        // Unlike information_schema, this knows temporary tables.
        let quoted = |name: &str| format!("`{}`", name.replace('`', "``"));
        let name: Vec<String> = table.schema.into_iter().chain([table.name]).map(quoted).collect();
        let shown = self.connection.fetch_all(AssertSqlSafe(format!("SHOW COLUMNS FROM {}", name.join("."))));
        let rows = match shown.await {
            Err(sqlx::Error::Database(_)) => Vec::new(),
            rows => rows?,
        };
        let column = |row: &MySqlRow| {
            let declared: &str = row.try_get_unchecked(1)?;
            let name = declared.split('(').next().unwrap_or_default();
            Ok((row.try_get_unchecked(0)?, if name == "bit" { Kind::Number } else { Kind::of_type(name) }))
        };
        rows.iter().map(column).collect()
    }
}

fn datum(row: &MySqlRow, index: usize) -> sqlx::Result<Datum> {
    let value = row.try_get_raw(index)?;
    Ok(match value.type_info().name() {
        // sqlx takes this date for NULL.
        _ if value.is_null() && row.try_get_unchecked::<&[u8], _>(index).is_ok() => Datum::text("0000-00-00"),
        _ if value.is_null() => Datum::null(),
        name @ ("BOOLEAN" | "TINYINT" | "SMALLINT" | "MEDIUMINT" | "INT" | "BIGINT") => {
            match row.try_get_unchecked::<i64, _>(index)? {
                bit @ (0 | 1) if name == "BOOLEAN" => Datum::truth(bit == 1),
                whole => Datum::number(whole),
            }
        }
        name if name.ends_with(" UNSIGNED") || name == "YEAR" || name == "BIT" => {
            Datum::number(row.try_get_unchecked::<u64, _>(index)?)
        }
        "DECIMAL" => Datum::number(row.try_get_unchecked::<&str, _>(index)?),
        "FLOAT" => Datum::single(row.try_get_unchecked(index)?),
        "DOUBLE" => Datum::double(row.try_get_unchecked(index)?),
        "DATE" => Datum::date(row.try_get_unchecked::<NaiveDate, _>(index)?.to_string()),
        "DATETIME" | "TIMESTAMP" => {
            Datum::text(row.try_get_unchecked::<NaiveDateTime, _>(index)?.to_string())
        }
        "TIME" => {
            let time = row.try_get_unchecked::<MySqlTime, _>(index)?.to_string();
            Datum::text(if time.find(':') == Some(1) { format!("0{time}") } else { time })
        }
        _ => Datum::bytes(row.try_get_unchecked(index)?),
    })
}
