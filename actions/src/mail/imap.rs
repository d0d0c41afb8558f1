//! Reads a folder over IMAP, and changes nothing in it. A mail's number is its UID, so no clock has a say.

use std::time::{Duration, Instant};

use abt::{Error, Result};
use async_imap::error::Error as Refusal;
use async_imap::types::Fetch;
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use futures_util::TryStreamExt;
use tokio::sync::Mutex;

use super::address::Mailbox;
use super::connection::{Session, sign_in};
use super::message::{LARGEST, Mail};
use super::store::Store;

const TIME_LIMIT: Duration = Duration::from_secs(30);
const PAUSE_AFTER_TROUBLE: Duration = Duration::from_secs(120);

/// The cases of a run share one connection, because providers allow only a few.
pub struct Folder {
    mailbox: Mailbox,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// It is taken out while in use, so a command that is cut short leaves no half-read reply behind.
    session: Option<Session>,
    uid_validity: Option<u32>,
    /// If each case tried again, a wrong password could lock the account, and a silent server would hold up the run.
    trouble: Option<(Error, Instant)>,
}

impl State {
    fn pause(&mut self, message: impl Into<String>, hint: &str) -> Error {
        self.trouble.insert((Error::new(message).with_hint(hint), Instant::now())).0.clone()
    }
}

impl Folder {
    pub fn new(mailbox: Mailbox) -> Self {
        Self { mailbox, state: Mutex::default() }
    }

    /// Returns the number that the next mail will have. Mail from `first` on is put in the store.
    pub async fn refresh(&self, first: Option<u64>, store: &Store) -> Result<u64> {
        let mut state = self.state.lock().await;
        if let Some((error, _)) = state.trouble.as_ref().filter(|(_, at)| at.elapsed() < PAUSE_AFTER_TROUBLE)
        {
            return Err(error.clone());
        }
        let reading = async {
            // A server ends a connection that has been idle.
            if let Some(session) = state.session.take()
                && let Ok(next) = self.read(session, &mut state, first, store).await
            {
                return Ok(next);
            }
            let session = sign_in(&self.mailbox).await?.ok_or_else(|| {
                let hint = "check both; some providers want a password that is made for programs";
                state.pause("the server refuses the user or the password", hint)
            })?;
            self.read(session, &mut state, first, store).await
        };
        tokio::time::timeout(TIME_LIMIT, reading).await.unwrap_or_else(|_| {
            let hint = "check the host and the port: imaps:// is usually at 993, and imap:// at 143";
            Err(state.pause(format!("the server did not answer in {} s", TIME_LIMIT.as_secs()), hint))
        })
    }

    async fn read(
        &self,
        mut session: Session,
        state: &mut State,
        first: Option<u64>,
        store: &Store,
    ) -> Result<u64> {
        let name = self.mailbox.folder();
        let folder = session.examine(folder_name(&name)).await.map_err(|cause| match cause {
            Refusal::No(_) => Error::new(format!("there is no folder `{name}` that can be read"))
                .with_hint("write its name as the server has it, or none for the inbox"),
            other => other.into(),
        })?;
        let next = folder.uid_next.ok_or_else(|| Error::new("the server does not say which mail is new"))?;
        if state.uid_validity.is_some_and(|before| Some(before) != folder.uid_validity) {
            return Err(Error::new(
                "the folder was replaced during the run, so new mail cannot be told from old",
            ));
        }
        state.uid_validity = folder.uid_validity;
        if let Some(first) = first.filter(|first| *first < next.into()) {
            for listed in fetch(&mut session, format!("{first}:{}", next - 1), "(UID RFC822.SIZE)").await? {
                let Some(uid) = listed.uid.filter(|uid| !store.has_had((*uid).into())) else { continue };
                let is_too_large = listed.size.is_some_and(|size| size as usize > LARGEST);
                let part = if is_too_large { "BODY.PEEK[HEADER]" } else { "BODY.PEEK[]" };
                let fetched = fetch(&mut session, uid.to_string(), part).await?;
                let bytes = fetched.iter().find_map(|mail| mail.body().or(mail.header()));
                let bytes =
                    bytes.ok_or_else(|| Error::new("the server lists a mail that it does not hand out"))?;
                store.add(Some(uid.into()), Mail::parse(bytes, None, is_too_large));
            }
        }
        state.session = Some(session);
        Ok(next.into())
    }

    pub async fn sign_out(&self) {
        if let Some(mut session) = self.state.lock().await.session.take() {
            tokio::time::timeout(Duration::from_secs(2), session.logout()).await.ok();
        }
    }
}

async fn fetch(session: &mut Session, uids: String, parts: &str) -> Result<Vec<Fetch>> {
    Ok(session.uid_fetch(uids, parts).await?.try_collect().await?)
}

/// In the modified UTF-7 of RFC 3501, section 5.1.3.
fn folder_name(name: &str) -> String {
    let characters: Vec<char> = name.chars().collect();
    let encode = |run: &[char]| {
        let text = String::from_iter(run);
        if text.is_ascii() {
            return text.replace('&', "&-");
        }
        let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        format!("&{}-", STANDARD_NO_PAD.encode(bytes).replace('/', ","))
    };
    characters.chunk_by(|a, b| a.is_ascii() == b.is_ascii()).map(encode).collect()
}
