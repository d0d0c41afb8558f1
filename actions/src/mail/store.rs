//! The mail that has arrived in a run, numbered in the order of its arrival.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use abt::{Error, Result};

use super::message::Mail;

const MOST_MAILS: usize = 10_000;
const MOST_BYTES: usize = 250 << 20;

#[derive(Default)]
pub struct Store(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    mails: BTreeMap<u64, Arc<Mail>>,
    bytes: usize,
    /// No mail has had this number yet, or a higher one.
    next: u64,
    /// Those below it have been dropped to make room.
    oldest: u64,
}

impl Store {
    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Without a number, it gets the next.
    pub fn add(&self, number: Option<u64>, mail: Mail) {
        let mut contents = self.contents();
        let number = number.unwrap_or(contents.next);
        contents.next = contents.next.max(number + 1);
        contents.bytes += mail.size();
        contents.mails.insert(number, Arc::new(mail));
        while (contents.mails.len() > MOST_MAILS || contents.bytes > MOST_BYTES)
            && let Some((number, dropped)) = contents.mails.pop_first()
        {
            contents.bytes -= dropped.size();
            contents.oldest = contents.oldest.max(number + 1);
        }
    }

    pub fn has_had(&self, number: u64) -> bool {
        let contents = self.contents();
        number < contents.oldest || contents.mails.contains_key(&number)
    }

    pub fn next_number(&self) -> u64 {
        self.contents().next
    }

    pub fn since(&self, first: u64) -> Result<Vec<(u64, Arc<Mail>)>> {
        let contents = self.contents();
        if first < contents.oldest {
            let limit = format!("{MOST_MAILS} mails or {} MB", MOST_BYTES >> 20);
            let error = Error::new(format!(
                "more than {limit} have arrived since the case began, which is all that abt keeps"
            ));
            return Err(error.with_hint("let the application send less, or split the case"));
        }
        Ok(contents.mails.range(first..).map(|(number, mail)| (*number, mail.clone())).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_whose_mail_was_dropped_is_told() {
        let store = Store::default();
        (0..=MOST_MAILS).for_each(|_| store.add(None, Mail::default()));
        assert!(store.since(0).is_err_and(|error| error.to_string().contains("10000 mails")));
        assert_eq!(store.since(1).unwrap().len(), MOST_MAILS);
    }
}
