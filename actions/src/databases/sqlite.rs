//! A connection to an SQLite file.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use sqlx::sqlite::{SqliteConnectOptions, SqliteConnection, SqliteRow};
use sqlx::{
    AssertSqlSafe, Column, ConnectOptions, Connection, Executor, Row, SqlSafeStr, Statement, TypeInfo,
    ValueRef,
};

use super::driver::{Access, Answer, Catalog, Driver, Outcome, Request, kinds};
use super::parameters::{Kind, Parameter};
use super::targets::TableName;
use super::tokens::Dialect;
use crate::rows::Datum;

/// The wait for a lock ends this much before the time limit, so that the error names the lock.
const LOCK_MARGIN: Duration = Duration::from_millis(500);

pub struct Sqlite {
    connection: SqliteConnection,
    may_go_on: Arc<AtomicBool>,
}

impl Sqlite {
    pub async fn connect(options: &SqliteConnectOptions) -> sqlx::Result<Self> {
        const STEPS_BETWEEN_LOOKS: i32 = 1000;
        let mut connection = options.clone().statement_cache_capacity(0).connect().await?;
        let may_go_on = Arc::new(AtomicBool::new(true));
        let ask = || {
            let may_go_on = may_go_on.clone();
            move || may_go_on.load(Ordering::Relaxed)
        };
        let mut handle = connection.lock_handle().await?;
        handle.set_progress_handler(STEPS_BETWEEN_LOOKS, ask());
        // The wait for a lock cannot be interrupted, and a short statement would be done before the next look.
        handle.set_commit_hook(ask());
        drop(handle);
        Ok(Self { connection, may_go_on })
    }

    async fn answer(&mut self, request: Request<'_>) -> Outcome<Answer> {
        let Request { statement, values, access, time_limit } = request;
        let wait = time_limit.saturating_sub(LOCK_MARGIN).as_millis().min(i32::MAX as u128);
        let pragmas =
            format!("PRAGMA busy_timeout = {wait}; PRAGMA query_only = {}", access == Access::ReadOnly);
        self.connection.execute(AssertSqlSafe(pragmas)).await?;

        let parameters = values.parameters(&kinds(statement, self).await?, Dialect::Sqlite)?;
        // The cast gives it the affinity that makes the other side a number too, such as the text from strftime.
        let spell =
            |index| matches!(parameters[index], Parameter::Numeral(_)).then_some("CAST(? AS NUMERIC)");
        let sql = AssertSqlSafe(statement.sql(|index| spell(index).unwrap_or("?").into())).into_sql_str();
        let query =
            parameters.into_iter().fold(sqlx::query(sql.clone()), |query, parameter| match parameter {
                Parameter::Null => query.bind(None::<String>),
                Parameter::Text(text) | Parameter::Numeral(text) => query.bind(text),
                Parameter::Number(number) => match number.to_string().parse::<i64>() {
                    Ok(whole) => query.bind(whole),
                    Err(_) => query.bind(number.to_string().parse::<f64>().ok()),
                },
            });
        if access == Access::Run {
            return Ok(Answer::of_change(self.connection.execute(query).await?.rows_affected()));
        }
        let mut answer = Answer::read(self.connection.fetch(query), datum).await?;
        if answer.rows.is_empty() {
            let prepared = self.connection.prepare(sql).await?;
            answer.columns = prepared.columns().iter().map(|column| column.name().into()).collect();
        }
        Ok(answer)
    }
}

impl Driver for Sqlite {
    fn perform<'a>(&'a mut self, request: Request<'a>) -> BoxFuture<'a, Outcome<Answer>> {
        self.answer(request).boxed()
    }

    fn roll_back(&mut self) -> BoxFuture<'_, Outcome> {
        // Without the savepoint, it is an error if no transaction is open.
        async { Ok(self.connection.execute("SAVEPOINT abt; ROLLBACK").await.map(drop)?) }.boxed()
    }

    fn close(self: Box<Self>) -> BoxFuture<'static, Outcome> {
        async { Ok(self.connection.close().await?) }.boxed()
    }

    fn abort(self: Box<Self>) -> BoxFuture<'static, Outcome> {
        self.may_go_on.store(false, Ordering::Relaxed);
        self.close()
    }
}

impl Catalog for Sqlite {
    async fn columns(&mut self, table: TableName<'_>) -> Outcome<Vec<(String, Kind)>> {
        let query = sqlx::query_as("SELECT name, type FROM pragma_table_xinfo(?, ?)");
        let columns: Vec<(String, String)> =
            query.bind(table.name).bind(table.schema).fetch_all(&mut self.connection).await?;
        Ok(columns.into_iter().map(|(name, declared)| (name, Kind::of_type(&declared))).collect())
    }
}

fn datum(row: &SqliteRow, index: usize) -> sqlx::Result<Datum> {
    let value = row.try_get_raw(index)?;
    Ok(match (value.type_info().name(), row.column(index).type_info().name()) {
        _ if value.is_null() => Datum::null(),
        ("INTEGER", declared) => match row.try_get_unchecked::<i64, _>(index)? {
            bit @ (0 | 1) if declared == "BOOLEAN" => Datum::truth(bit == 1),
            whole => Datum::number(whole),
        },
        ("REAL", _) => Datum::double(row.try_get_unchecked(index)?),
        ("TEXT", "DATE") => Datum::date(row.try_get_unchecked::<String, _>(index)?),
        _ => Datum::bytes(row.try_get_unchecked(index)?),
    })
}
