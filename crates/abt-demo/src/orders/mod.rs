//! An order that reaches beyond the page: a row in a database, a mail to a second user who approves it, and an invoice.

mod invoice;
mod mail;
mod store;

use std::io;

use minijinja::context;
use minijinja::value::Serde;

use self::mail::Mailer;
use self::store::{Order, Store};
use crate::faults::{LOST_APPROVAL, SELF_APPROVAL, STORED_QUANTITY, TOTAL_WITHOUT_TAX, WRONG_MAIL_LINK};
use crate::visit::{Reply, Visit};

/// Each with its price in cents.
const ITEMS: [(&str, u32); 2] = [("Desk lamp", 1750), ("Office chair", 12_000)];
const MOST_PIECES: u32 = 99;

pub struct Orders {
    store: Store,
    mailer: Mailer,
    /// Of the demo, for the link in a mail.
    url: String,
}

impl Orders {
    pub async fn open(url: String) -> io::Result<Self> {
        Ok(Self { store: Store::create().await?, mailer: Mailer::new()?, url })
    }

    /// The lines of an abt.toml with which a workbook reaches the database and gets the mail.
    pub fn settings(&self) -> String {
        let database = serde_json::Value::from(self.store.address());
        format!("mailbox = \"{}\"\n\n[databases]\ndemo = {database}\n", self.mailer.address())
    }

    pub async fn answer(&self, posted: bool, path: &str, visit: &mut Visit<'_>) -> sqlx::Result<Reply> {
        let Some(user) = visit.memory.user.clone() else { return Ok(Reply::Go("/sign-in")) };
        if path == "/orders" {
            return if posted { self.place(&user, visit).await } else { Ok(form(None)) };
        }
        let Some(mut order) = self.store.find(visit.field("number")).await? else {
            return Ok(Reply::NotFound);
        };
        let may_approve = !order.is_approved && (order.buyer != user || visit.has(SELF_APPROVAL));
        Ok(match (posted, path) {
            (false, "/orders/review") => show(&order, may_approve),
            (true, "/orders/review") if may_approve => {
                if !visit.has(LOST_APPROVAL) {
                    self.store.approve(order.number, &user).await?;
                }
                order.is_approved = true;
                show(&order, false)
            }
            (false, "/orders/invoice") if order.is_approved => {
                let pdf = invoice::pdf(&order, !visit.has(TOTAL_WITHOUT_TAX));
                Reply::Pdf(format!("invoice-{}.pdf", order.number), pdf)
            }
            _ => Reply::NotFound,
        })
    }

    async fn place(&self, buyer: &str, visit: &mut Visit<'_>) -> sqlx::Result<Reply> {
        let item = ITEMS.iter().find(|(name, _)| *name == visit.field("item"));
        let quantity = visit.field("quantity").parse().ok().filter(|count| (1..=MOST_PIECES).contains(count));
        let (Some((item, price)), Some(quantity)) = (item, quantity) else {
            return Ok(form(Some(&format!("Choose an item, and a quantity from 1 to {MOST_PIECES}."))));
        };
        let net_cents = price * quantity;
        let mut order = Order {
            number: 0,
            buyer: buyer.into(),
            item: (*item).into(),
            quantity,
            net_cents,
            is_approved: false,
        };
        let stored =
            Order { quantity: if visit.has(STORED_QUANTITY) { 1 } else { quantity }, ..order.clone() };
        order.number = self.store.add(&stored).await?;

        let page = if visit.has(WRONG_MAIL_LINK) { "orders" } else { "orders/review" };
        let link = format!("{}/{page}?number={}", self.url, order.number);
        visit.memory.notice = Some(match self.mailer.ask_for_approval(&order, &link).await {
            Ok(()) => "The manager has been asked to approve it.".into(),
            Err(_) => format!("No mail server took the mail. The manager can approve it at {link}"),
        });
        Ok(show(&order, visit.has(SELF_APPROVAL)))
    }
}

fn form(error: Option<&str>) -> Reply {
    Reply::Page("orders.html", context! { items => Serde(ITEMS.map(|(name, _)| name)), error })
}

fn show(order: &Order, may_approve: bool) -> Reply {
    Reply::Page("order.html", context! { order => Serde(order), may_approve })
}
