//! A bookshop with a basket of up to three books. Now and then an order wins a gift.

use minijinja::context;

use crate::faults::{BACK_EMPTIES_BASKET, LAST_BOOK_STAYS, SHIPPING_FOR_THREE, STALE_COUNT};
use crate::memory::Basket;
use crate::visit::{Reply, Visit};

const PRICE: u32 = 12;
const SHIPPING: u32 = 5;
/// A full basket ships for free.
const MOST_BOOKS: u32 = 3;

pub fn open(visit: &mut Visit) -> Reply {
    visit.memory.basket = Basket::default();
    show(visit, "basket", 0)
}

pub fn act(visit: &mut Visit) -> Reply {
    let before = visit.memory.basket.books.min(MOST_BOOKS);
    let (stage, books) = match visit.field("do") {
        "add" => ("basket", (before + 1).min(MOST_BOOKS)),
        "remove" if before == 1 && visit.has(LAST_BOOK_STAYS) => ("basket", 1),
        "remove" => ("basket", before.saturating_sub(1)),
        "check out" if before > 0 => ("payment", before),
        "back" if visit.has(BACK_EMPTIES_BASKET) => ("basket", 0),
        "pay" if before > 0 => (if fastrand::bool() { "gift" } else { "thanks" }, 0),
        _ => ("basket", before),
    };
    visit.memory.basket.books = books;
    let stale = visit.field("do") == "remove" && visit.has(STALE_COUNT);
    show(visit, stage, if stale { before } else { books })
}

fn show(visit: &Visit, stage: &str, count: u32) -> Reply {
    let books = visit.memory.basket.books;
    let shipping = if books == MOST_BOOKS && !visit.has(SHIPPING_FOR_THREE) { 0 } else { SHIPPING };
    let (subtotal, full) = (books * PRICE, books == MOST_BOOKS);
    Reply::Page("shop.html", context! { stage, count, books, full, subtotal, total => subtotal + shipping })
}
