//! The passwords that a draft knows, and the names that stand for them.

use std::ops::Range;

use abt_cluster::name::key;
use abt_secrets::{MASKED, Mask};

#[derive(Clone)]
pub struct Password {
    /// `None` until a row needs it.
    pub name: Option<String>,
    pub value: String,
    /// It is a secret of the project.
    pub is_given: bool,
    /// Finds it in other spellings too.
    mask: Mask,
}

#[derive(Clone, Default)]
pub struct Passwords {
    pub all: Vec<Password>,
    /// The keys of the project's variables, which no password may be called.
    reserved: Vec<String>,
}

impl Passwords {
    /// The project's names come first, and the passwords that are known already keep theirs where they can.
    pub fn set_project(&mut self, secrets: &[(String, String)], variables: impl Iterator<Item = String>) {
        let earlier = std::mem::take(&mut self.all);
        self.reserved = variables.chain(secrets.iter().map(|(name, _)| key(name))).collect();
        for (name, value) in secrets.iter().filter(|(_, value)| !value.is_empty()) {
            self.all.push(Password { name: Some(name.clone()), is_given: true, ..Password::new(value) });
        }
        for mut password in earlier {
            if self.find(&password.value).is_none() {
                password.name.take_if(|name| self.reserved.contains(&key(name)));
                self.all.push(Password { is_given: false, ..password });
            }
        }
    }

    pub fn find(&self, value: &str) -> Option<&Password> {
        self.all.iter().find(|password| password.value == value)
    }

    pub fn value_of(&self, wanted: &str) -> Option<&str> {
        let is_named = |password: &&Password| password.name.as_ref().is_some_and(|name| key(name) == wanted);
        self.all.iter().find(is_named).map(|password| password.value.as_str())
    }

    pub fn learn(&mut self, value: &str) {
        if !value.is_empty() && self.find(value).is_none() {
            self.all.push(Password::new(value));
        }
    }

    /// Learns it, and gives it the first free name if it has none.
    pub fn name(&mut self, value: &str) -> String {
        if let Some(name) = self.find(value).and_then(|password| password.name.clone()) {
            return name;
        }
        self.learn(value);
        let mut names =
            std::iter::once("PASSWORD".to_owned()).chain((2..).map(|count| format!("PASSWORD{count}")));
        let name = names.find(|name| !self.is_taken(&key(name))).unwrap_or_default();
        self.all
            .iter_mut()
            .filter(|each| each.value == value)
            .for_each(|each| each.name = Some(name.clone()));
        name
    }

    pub fn is_taken(&self, key: &str) -> bool {
        self.value_of(key).is_some() || self.reserved.iter().any(|reserved| reserved == key)
    }

    pub fn forget(&mut self, value: &str) {
        self.all.retain(|password| password.is_given || password.value != value);
    }

    /// Where the text holds a password in any spelling, each with that password. In order, and apart.
    pub fn found_in(&self, text: &str) -> Vec<(Range<usize>, String)> {
        if self.find(text).is_some() {
            return vec![(0..text.len(), text.into())];
        }
        let mut found = Vec::new();
        for password in &self.all {
            for part in password.mask.found_in(text) {
                let start = part.as_ptr().addr() - text.as_ptr().addr();
                found.push((start..start + part.len(), password.value.clone()));
            }
        }
        found.sort_by_key(|(span, _)| (span.start, usize::MAX - span.end));
        found.dedup_by(|(next, _), (kept, _)| {
            let overlaps = next.start < kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
        found
    }

    pub fn masked(&self, text: &str) -> String {
        let mut masked = text.to_owned();
        self.found_in(text).into_iter().rev().for_each(|(span, _)| masked.replace_range(span, MASKED));
        masked
    }
}

impl Password {
    fn new(value: &str) -> Self {
        let mask = Mask::default();
        mask.add(value);
        Self { name: None, value: value.into(), is_given: false, mask }
    }
}

/// The password in `https://user:password@host`.
pub fn in_address(text: &str) -> Option<&str> {
    let authority = text.split_once("://")?.1.split(['/', '?', '#']).next()?;
    let (_, password) = authority.rsplit_once('@')?.0.split_once(':')?;
    abt_secrets::has_login_in_address(text).then_some(password)
}
