//! Bugs that can be switched on, to see that the examples catch them.

use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub name: &'static str,
    pub description: &'static str,
    /// The name of the example that catches it.
    pub example: &'static str,
}

/// Gives each fault a constant, so that a misspelt one does not compile, and lists them all.
macro_rules! faults {
    ($($constant:ident = $name:literal, $example:literal, $description:literal;)*) => {
        $(pub(crate) const $constant: Fault = Fault { name: $name, description: $description, example: $example };)*
        pub const FAULTS: &[Fault] = &[$($constant),*];
    };
}

faults! {
    ANY_PASSWORD = "any-password", "customers", "Signing in works with a wrong password.";
    EDIT_KEEPS_CITY = "edit-keeps-city", "customers", "A customer's new city is not saved.";
    CANCEL_DELETES = "cancel-deletes", "customers", "A customer is deleted even if you say no.";
    ONE_ACCIDENT = "one-accident", "insurance", "A man is refused after one accident, and not after two.";
    THREE_ACCIDENTS = "three-accidents", "insurance", "A woman with three accidents is still accepted.";
    WRONG_PREMIUM = "wrong-premium", "insurance", "The premium is 10% too high after two accidents.";
    GENDER_MATTERS = "gender-matters", "insurance", "A woman with no accidents pays less than a man.";
    SELF_APPROVAL = "self-approval", "orders", "A buyer can approve their own order.";
    STORED_QUANTITY = "stored-quantity", "orders", "The database gets a quantity of 1, whatever the page shows.";
    WRONG_MAIL_LINK = "wrong-mail-link", "orders", "The link in the mail leads to the order form.";
    LOST_APPROVAL = "lost-approval", "orders", "An approval is shown, and not stored.";
    TOTAL_WITHOUT_TAX = "total-without-tax", "orders", "The total of an invoice leaves the tax out.";
    ROUNDED_WEIGHT = "rounded-weight", "postage", "Weights are rounded up, so 2.4 kg costs as much as 2.5.";
    WEIGHT_LIMIT = "weight-limit", "postage", "A parcel of exactly 20 kg is refused.";
    LONG_SURCHARGE = "long-surcharge", "postage", "The holiday surcharge lasts a day too long.";
    MISSING_HINT = "missing-hint", "quiz", "The quiz announces a hint and shows none.";
    THIRD_CHANCE = "third-chance", "quiz", "A second wrong answer brings the hint again, and not the end.";
    NO_PRIZE_AFTER_HINT = "no-prize-after-hint", "quiz", "A player who needed the hint cannot win.";
    SHIPPING_FOR_THREE = "shipping-for-three", "shop", "A full basket does not ship for free.";
    BACK_EMPTIES_BASKET = "back-empties-basket", "shop", "Going back from the payment empties the basket.";
    LAST_BOOK_STAYS = "last-book-stays", "shop", "The last book cannot be removed.";
    STALE_COUNT = "stale-count", "shop", "The count of books does not go down when one is removed.";
    FAULTY_PAGES = "faulty-pages", "audits", "Each page under /audits has the faults that its audit looks for.";
}

pub(crate) fn named(names: &[String]) -> io::Result<Vec<Fault>> {
    let find = |name: &String| {
        FAULTS.iter().copied().find(|fault| fault.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let known = FAULTS.iter().map(|fault| fault.name).collect::<Vec<_>>().join(", ");
            io::Error::new(
                io::ErrorKind::InvalidInput,
                format!("the demo has no fault `{name}`; it has {known}"),
            )
        })
    };
    names.iter().map(find).collect()
}
