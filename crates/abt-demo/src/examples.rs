//! The example workbooks, as text.

#[derive(Clone, Copy, Debug)]
pub struct Example {
    /// The stem of the workbook's file name.
    pub name: &'static str,
    /// Each sheet's name, and its rows as lines with `|` between cells.
    pub sheets: &'static [(&'static str, &'static str)],
}

pub const EXAMPLES: &[Example] = &[
    Example { name: "audits", sheets: &[("Audits", include_str!("../clusters/audits.txt"))] },
    Example {
        name: "customers",
        sheets: &[
            ("Customers", include_str!("../clusters/customers/customers.txt")),
            ("Signing in", include_str!("../clusters/customers/signing-in.txt")),
            ("Actions", include_str!("../clusters/customers/actions.txt")),
            ("Interface", include_str!("../clusters/customers/interface.txt")),
        ],
    },
    Example { name: "insurance", sheets: &[("Insurance", include_str!("../clusters/insurance.txt"))] },
    Example { name: "orders", sheets: &[("Orders", include_str!("../clusters/orders.txt"))] },
    Example { name: "postage", sheets: &[("Postage", include_str!("../clusters/postage.txt"))] },
    Example { name: "quiz", sheets: &[("Quiz", include_str!("../clusters/quiz.txt"))] },
    Example { name: "shop", sheets: &[("Bookshop", include_str!("../clusters/shop.txt"))] },
];
