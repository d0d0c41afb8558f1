//! The orders, in an SQLite file of this server's own.

use std::io;

use serde::Serialize;
use sqlx::SqlitePool;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};
use tempfile::TempDir;

const FILE_NAME: &str = "orders.db";
const SCHEMA: &str = "create table orders (
    number integer primary key, buyer text, item text, quantity integer, net_cents integer, approver text)";

#[derive(Clone, Serialize)]
pub struct Order {
    pub number: i64,
    pub buyer: String,
    pub item: String,
    pub quantity: u32,
    pub net_cents: u32,
    pub is_approved: bool,
}

pub struct Store {
    pool: SqlitePool,
    folder: TempDir,
}

impl Store {
    pub async fn create() -> io::Result<Self> {
        let folder = TempDir::with_prefix("abt-demo-")?;
        let options =
            SqliteConnectOptions::new().filename(folder.path().join(FILE_NAME)).create_if_missing(true);
        let pool = SqlitePoolOptions::new()
            .max_connections(1)
            .connect_lazy_with(options.synchronous(SqliteSynchronous::Off));
        sqlx::query(SCHEMA).execute(&pool).await.map_err(io::Error::other)?;
        Ok(Self { pool, folder })
    }

    pub fn address(&self) -> String {
        let path = self.folder.path().join(FILE_NAME).display().to_string();
        format!("sqlite://{}", path.replace('%', "%25").replace('?', "%3F"))
    }

    /// Returns the number that it gets.
    pub async fn add(&self, order: &Order) -> sqlx::Result<i64> {
        let insert = sqlx::query("insert into orders (buyer, item, quantity, net_cents) values (?, ?, ?, ?)");
        let insert = insert.bind(&order.buyer).bind(&order.item).bind(order.quantity).bind(order.net_cents);
        Ok(insert.execute(&self.pool).await?.last_insert_rowid())
    }

    pub async fn find(&self, number: &str) -> sqlx::Result<Option<Order>> {
        let select = "select number, buyer, item, quantity, net_cents, approver is not null from orders where number = ?";
        let row = sqlx::query_as(select).bind(number).fetch_optional(&self.pool).await?;
        Ok(row.map(|(number, buyer, item, quantity, net_cents, is_approved)| Order {
            number,
            buyer,
            item,
            quantity,
            net_cents,
            is_approved,
        }))
    }

    pub async fn approve(&self, number: i64, approver: &str) -> sqlx::Result<()> {
        let update =
            sqlx::query("update orders set approver = ? where number = ?").bind(approver).bind(number);
        update.execute(&self.pool).await.map(drop)
    }
}
