//! The mail of one case: what has arrived since it began, and what its checks have taken.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use abt::{Context, Lifetime, Resource, Result};

use super::links;
use super::message::Mail;
use super::office::{PostOffice, Reader};

pub struct Inbox {
    pub office: Arc<PostOffice>,
    reader: Arc<Reader>,
    checked: Mutex<Checked>,
}

#[derive(Default)]
struct Checked {
    /// A mail to several addresses counts once for each.
    taken: Vec<(u64, String)>,
    last: Option<Arc<Mail>>,
}

pub struct Arrival {
    pub number: u64,
    pub mail: Arc<Mail>,
    /// It went to the address that was asked for, and an earlier check has taken it.
    pub is_taken: bool,
    /// It went to that address, and none has.
    pub is_open: bool,
}

impl Resource for Inbox {
    const LIFETIME: Lifetime = Lifetime::Case;

    async fn open(cx: &Context, _: &str) -> Result<Self> {
        let office = PostOffice::of(cx).await?;
        Ok(Self { reader: office.begin(cx.case_name()).await?, office, checked: Mutex::default() })
    }

    async fn close(&self) -> Result {
        self.office.end(&self.reader);
        self.checked().taken.iter().try_for_each(|(number, to)| self.ensure_own(to, *number))
    }
}

impl Inbox {
    fn checked(&self) -> MutexGuard<'_, Checked> {
        self.checked.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The mail to any address, oldest first, as it concerns `to`.
    pub async fn arrivals(&self, to: &str) -> Result<Vec<Arrival>> {
        self.office.note_interest(&self.reader, to);
        let all = self.office.mail_for(&self.reader).await?;
        let checked = self.checked();
        let arrival = |(number, mail): (u64, Arc<Mail>)| {
            let is_for = mail.recipients.iter().any(|recipient| recipient == to);
            let is_taken = is_for && checked.taken.iter().any(|taken| taken.0 == number && taken.1 == to);
            Arrival { number, mail, is_taken, is_open: is_for && !is_taken }
        };
        Ok(all.into_iter().map(arrival).collect())
    }

    pub fn ensure_own(&self, to: &str, number: u64) -> Result {
        self.office.ensure_own(&self.reader, to, number)
    }

    pub fn take(&self, to: &str, arrival: &Arrival) -> Result {
        self.ensure_own(to, arrival.number)?;
        let mut checked = self.checked();
        checked.taken.push((arrival.number, to.into()));
        checked.last = Some(arrival.mail.clone());
        Ok(())
    }

    pub fn last_checked(&self) -> Option<Arc<Mail>> {
        self.checked().last.clone()
    }

    pub fn forget_last_checked(&self) {
        self.checked().last = None;
    }
}

/// Puts a mail in the report. Whoever reads that must not be able to follow a link that resets a password.
pub fn show(cx: &mut Context, mail: &Mail) -> Result {
    const LONGEST_NOTE: usize = 2000;
    const MOST_ATTACHMENTS: usize = 100;
    for link in mail.links.iter().cloned().chain(links::in_text(&mail.text)) {
        link.address.parse().iter().for_each(|url| cx.mask().add_link(url, &link.text));
    }
    let text = mail.as_text();
    if text.len() > LONGEST_NOTE {
        cx.note(format!("The mail {} is attached.", mail.summary()));
        cx.attach("mail.txt", text)?;
    } else {
        cx.note(text);
    }
    mail.attachments.iter().take(MOST_ATTACHMENTS).try_for_each(|(name, content)| cx.attach(name, content))
}
