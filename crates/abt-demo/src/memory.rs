//! What the demo remembers of a visitor.

use serde::{Deserialize, Serialize};

/// The content of the cookie. It is neither secret nor signed: the demo has nothing to protect.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    pub user: Option<String>,
    /// Shown once, on the next page.
    pub notice: Option<String>,
    pub customers: List,
    pub quiz: Quiz,
    pub basket: Basket,
}

impl Memory {
    pub fn encoded(&self) -> String {
        let json = serde_json::to_vec(self).expect("plain data is always valid JSON");
        form_urlencoded::byte_serialize(&json).collect()
    }

    /// Browsers silently drop a cookie of more than 4,096 bytes.
    pub fn is_full(&self) -> bool {
        self.encoded().len() > 3500
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct List(pub Vec<Customer>);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Customer {
    pub name: String,
    pub city: String,
    pub credit: u32,
    pub newsletter: bool,
}

impl Default for List {
    fn default() -> Self {
        let customers =
            [("Blue Bakery", "Lyon", 500), ("Green Garage", "Leeds", 2000), ("Red Records", "Porto", 1500)];
        let customer = |(name, city, credit): (&str, &str, u32)| Customer {
            name: name.into(),
            city: city.into(),
            credit,
            newsletter: false,
        };
        Self(customers.map(customer).into())
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Quiz {
    pub stage: Stage,
    pub question: usize,
    pub hinted: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    #[default]
    Start,
    Hint,
    Second,
    Won,
    Lost,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Basket {
    pub books: u32,
}
