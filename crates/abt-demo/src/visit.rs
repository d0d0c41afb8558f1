//! What a page is given, and what it answers.

use std::collections::BTreeMap;

use minijinja::Value;
use serde::{Deserialize, Serialize};

use crate::{Fault, customers, quiz, shop};

/// The content of the cookie. It is neither secret nor signed: the demo has nothing to protect.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    pub user: Option<String>,
    /// Shown once, on the next page.
    pub notice: Option<String>,
    pub customers: customers::List,
    pub quiz: quiz::Quiz,
    pub basket: shop::Basket,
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

pub struct Visit<'a> {
    pub memory: Memory,
    /// From the posted form and the address.
    pub fields: BTreeMap<String, String>,
    pub faults: &'a [Fault],
}

impl Visit<'_> {
    pub fn field(&self, name: &str) -> &str {
        self.fields.get(name).map_or("", |value| value.trim())
    }

    pub fn has(&self, fault: Fault) -> bool {
        self.faults.contains(&fault)
    }

    pub fn go_with_notice(&mut self, path: &'static str, notice: &str) -> Reply {
        self.memory.notice = Some(notice.into());
        Reply::Go(path)
    }
}

pub enum Reply {
    /// A template, and what it shows.
    Page(&'static str, Value),
    Go(&'static str),
    NotFound,
}
