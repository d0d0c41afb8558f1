//! What a page is given, and what it answers.

use std::collections::BTreeMap;

use minijinja::Value;

use crate::Fault;
use crate::memory::Memory;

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
    /// A download's name and content.
    Pdf(String, Vec<u8>),
    NotFound,
}
