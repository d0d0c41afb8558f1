//! Changing, reading and checking the data in a database.

mod address;
mod driver;
mod mysql;
mod parameters;
mod postgres;
mod session;
mod sqlite;
mod statement;
mod targets;
mod tokens;

use std::sync::Arc;

use abt::{Context, Draft, Error, Result, Table, Value, action, name};

use crate::rows::{self, Datum, Expectation, spelling};
use address::Databases;
use driver::{Access, Answer};
use session::Session;
use statement::{Purpose, Statement};
use targets::{Column, Target};
use tokens::Dialect;

/// Runs SQL in a database that abt.toml names. Each ? takes the next value, and the value NULL is no value.
///
/// The cell may hold several statements, with ; between them.
///
/// ```abt
/// run sql | shop | insert into visits values (?, ?) | Ann | 2030-01-31
/// ```
///
/// Group: Use a database
/// Keywords: insert, update, delete records, test data, clean up database
#[action(check = can_run)]
async fn run_sql(cx: &mut Context, database: &str, statement: &str, value: Vec<Value>) -> Result {
    let (session, whole) = prepare(cx, database, statement, &value, Purpose::Run).await?;
    cx.settle().await?;
    // Only the database can tell where a trigger ends, and only a single statement can take values.
    let parts = if value.is_empty() { vec![whole] } else { whole.parts() };
    let mut taken = 0;
    for part in parts {
        let answer = session.perform(cx, &part, (&value, taken), Access::Run).await?;
        taken += part.placeholders().count();
        if part.starts_with("insert update delete") && part.parts().len() == 1 {
            cx.note(format!("{} changed", counted(answer.changed_rows as usize, "row")));
        }
    }
    Ok(())
}

/// Keeps the one row of a query in a variable, with its columns after a dot: #order.total.
///
/// If the query has one column, the variable is that value. It waits for the row. Each ? takes the next value.
///
/// ```abt
/// get from database | shop | select * from orders where customer = ? | Bob | >>order
/// check equal       | #order.customer | Bob
/// ```
///
/// Group: Use a database
/// Keywords: read, query, fetch, look up
#[action(check = can_get)]
async fn get_from_database(cx: &Context, database: &str, query: &str, value: Vec<Value>) -> Result<Value> {
    let (session, query) = prepare(cx, database, query, &value, Purpose::Get).await?;
    let (session, query, value) = (&*session, &query, &value[..]);
    // It may be an INSERT that returns its key, which must not happen twice.
    let mut next = Access::Fetch;
    let found = cx.until(|| {
        let access = std::mem::replace(&mut next, Access::ReadOnly);
        async move {
            let answer = session.perform(cx, query, (value, 0), access).await?;
            match answer.rows.is_empty() && query.is_query() {
                true => Err(Error::failed(not_one_row(0))),
                false => Ok(answer),
            }
        }
    });
    // The rows below need the variable, so the case cannot go on.
    let as_error =
        |error: Error| if error.is_failure() { Error::new(error.to_string()).about("query") } else { error };
    let Answer { columns, rows, .. } = found.await.map_err(as_error)?;
    let [row] = &rows[..] else {
        let hint = match rows.len() {
            0 if columns.is_empty() => "the statement has run; give it to `run sql`, or add RETURNING",
            0 => "the statement has run, and met no row",
            _ => "narrow it with WHERE or LIMIT",
        };
        return Err(Error::new(not_one_row(rows.len())).with_hint(hint).about("query"));
    };
    columns.iter().zip(row).for_each(|(column, datum)| cx.mask().add_from_column(column, &datum.text));
    record(&columns, row, cx.date_format())
}

/// Checks the one value that a query gives, and waits for it. Each ? takes the next value.
///
/// Numbers, dates and times are compared by what they mean, and text exactly. Write NULL for no value.
///
/// ```abt
/// check database | shop | select total from orders where customer = ? | 12.50 | Bob
/// ```
///
/// Group: Use a database
/// Keywords: record saved, stored
#[action(check = can_check)]
async fn check_database(
    cx: &Context,
    database: &str,
    query: &str,
    expected: Value,
    value: Vec<Value>,
) -> Result {
    let (session, query) = prepare(cx, database, query, &value, Purpose::Check).await?;
    let expectation = Expectation::new(&expected, cx.date_format());
    cx.until(|| async {
        let Answer { columns, rows, .. } = session.perform(cx, &query, (&value, 0), Access::ReadOnly).await?;
        let [column] = &columns[..] else {
            return Err(Error::new(format!(
                "the query gives {}, and not one",
                counted(columns.len(), "column")
            ))
            .with_hint("select one, or compare several with `check database rows`")
            .about("query"));
        };
        hide(cx, column, &expected);
        let [row] = &rows[..] else { return Err(Error::failed(not_one_row(rows.len())).about("query")) };
        let found = &row[0];
        if expectation.is_met_by(found) {
            return Ok(());
        }
        cx.mask().add_from_column(column, &found.text);
        let error = Error::mismatch("the database has another value", expectation.shown(), found.shown());
        Err(expectation.hint(found).into_iter().fold(error, Error::with_hint))
    })
    .await
}

/// Checks that a query gives the rows of a table of the workbook, and waits for them. Each ? takes the next value.
///
/// Columns are matched by name. The order of the rows counts only if the query has an ORDER BY.
///
/// ```abt
/// table               | open orders
///                     | customer | total
///                     | Bob | 12.50
/// end table
/// test case           | The order is stored
/// check database rows | shop | select customer, total from orders | open orders
/// ```
///
/// Group: Use a database
/// Keywords: query result, records
#[action(check = can_check)]
async fn check_database_rows(
    cx: &Context,
    database: &str,
    query: &str,
    table: Table,
    value: Vec<Value>,
) -> Result {
    let (session, query) = prepare(cx, database, query, &value, Purpose::Check).await?;
    cx.until(|| async {
        let Answer { columns, rows, .. } = session.perform(cx, &query, (&value, 0), Access::ReadOnly).await?;
        rows::compare(&table, &columns, &rows, query.order(), cx.date_format())
            .map_err(|error| error.about("table"))
    })
    .await
}

fn can_run(row: &Draft) -> Result {
    dry_run(row, Purpose::Run)
}

fn can_get(row: &Draft) -> Result {
    dry_run(row, Purpose::Get)
}

fn can_check(row: &Draft) -> Result {
    dry_run(row, Purpose::Check)
}

fn dry_run(row: &Draft, purpose: Purpose) -> Result {
    let parse = |dialect| match row.value(purpose.parameter()) {
        Some(sql) => Statement::parse(sql.as_str(), dialect, purpose, row.count("value")).map(drop),
        None => Ok(()),
    };
    // A mistake that is the same for each kind of database needs no address, which may lack its password here.
    let mistake = |dialect| parse(dialect).err().map(|error| error.to_string());
    if [Dialect::Postgres, Dialect::MySql].into_iter().all(|other| mistake(other) == mistake(Dialect::Sqlite))
    {
        parse(Dialect::Sqlite)?;
    }
    let Some(name) = row.value("database") else { return Ok(()) };
    parse(row.setting_for::<Databases>(name.as_str())?.unwrap_or_default().take(name.as_str())?.1.dialect())
}

async fn prepare<'a>(
    cx: &Context,
    database: &str,
    sql: &'a str,
    values: &[Value],
    purpose: Purpose,
) -> Result<(Arc<Session>, Statement<'a>)> {
    let (name, _) = cx.setting_for::<Databases>(database)?.unwrap_or_default().take(database)?;
    let session = cx.named_resource::<Session>(&name).await?;
    let statement = Statement::parse(sql, session.dialect(), purpose, values.len())?;
    let mut compared = statement.comparisons().zip(values);
    if let Some(index) = compared.position(|(compares, value)| compares && spelling::text(value).is_none()) {
        let error = Error::new("in SQL nothing equals NULL or differs from it, so this would find no row");
        return Err(error.with_hint("write IS NULL or IS NOT NULL in the query").about_nth("value", index));
    }
    drop(compared);
    for (target, value) in statement.parts().iter().flat_map(targets::targets).zip(values) {
        if let Target::Column(_, Column::Named(column)) = target {
            hide(cx, column, value);
        }
    }
    Ok((session, statement))
}

fn hide(cx: &Context, column: &str, value: &Value) {
    spelling::text(value).inspect(|text| cx.mask().add_from_column(column, text));
}

fn record(columns: &[String], row: &[Datum], date_format: Option<&str>) -> Result<Value> {
    if let [only] = row {
        return Ok(only.to_value(date_format));
    }
    let mut parts: Vec<(String, Value)> = Vec::new();
    for (column, datum) in columns.iter().zip(row) {
        let value = datum.to_value(date_format);
        if parts.iter().any(|(name, other)| name::key(name) == name::key(column) && *other != value) {
            return Err(Error::new(format!("the query gives more than one column `{column}`"))
                .with_hint("give each column a name of its own, with AS")
                .about("query"));
        }
        parts.push((column.clone(), value));
    }
    let text: Vec<String> = parts.iter().map(|(name, value)| format!("{name}: {value}")).collect();
    let with_underscore = parts.iter().filter(|(name, _)| name.contains('_'));
    let spaced: Vec<_> =
        with_underscore.map(|(name, value)| (rows::column_key(name), value.clone())).collect();
    Ok(Value::record(&text.join(", "), [parts, spaced].concat()))
}

fn not_one_row(rows: usize) -> String {
    if rows == 0 {
        "the query gives no row".into()
    } else {
        format!("the query gives {rows} rows, and not one")
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
