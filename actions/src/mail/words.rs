//! The words that check mail and follow its links.

use std::sync::{Arc, OnceLock};

use abt::browser::plain;
use abt::{Context, Error, FromCell, Result, Value, action};

use super::inbox::{Arrival, Inbox, show};
use super::links;
use super::message::{LARGEST, Mail};
use crate::checks::Sought;

const MOST_LISTED: usize = 10;
const MOST_SHOWN: usize = 3;

/// One mail address, in lower case.
struct Recipient(String);

impl FromCell for Recipient {
    fn from_cell(value: &Value, _: Option<&str>) -> Result<Self> {
        let address = abt::name::key(value.as_str());
        let has_both_parts =
            address.split_once('@').is_some_and(|(name, host)| !name.is_empty() && !host.is_empty());
        if !has_both_parts || address.contains([' ', ',', ';', ':', '<', '>', '*']) {
            let error = Error::new(format!("`{value}` is not one mail address"));
            return Err(error
                .with_hint("write the address alone, as in ann@example.com, and a row for each recipient"));
        }
        Ok(Self(address))
    }
}

/// Waits for a mail to this address that has this whole subject and, if a text is given, contains it.
///
/// Only mail that arrived since the case began counts, and one mail satisfies one check. The variable has the
/// parts `.from`, `.to`, `.subject`, `.text` and `.attachments`, which holds their names.
///
/// ```abt
/// click      | Send me a link
/// check mail | ann@example.com | Reset your password | valid for one hour
/// ```
///
/// Group: Check downloads and mail
/// Keywords: mail arrives, mail received, mail sent, inbox, confirmation
#[action(opens = Inbox)]
async fn check_mail(
    cx: &mut Context,
    #[exclusive] to: Recipient,
    #[shown] subject: &str,
    text: Option<Sought>,
) -> Result<Value> {
    let (inbox, to) = (cx.resource::<Inbox>().await?, &to.0);
    inbox.forget_last_checked();
    let wanted = Wanted { to, subject, text: text.as_ref().map(|text| text.0.as_str()) };
    let attempt = || async {
        let arrivals = inbox.arrivals(to).await?;
        let found = arrivals.iter().find(|arrival| arrival.is_open && wanted.fits(&arrival.mail));
        let found = found.ok_or_else(|| Error::failed("no such mail has arrived"))?;
        if found.mail.is_too_large {
            let error = Error::new(format!(
                "the mail is larger than {} MB, which is all that abt reads",
                LARGEST >> 20
            ));
            return Err(error.with_hint("let the application send a smaller one"));
        }
        inbox.take(to, found).map(|()| found.mail.clone())
    };
    let mail = match cx.until(attempt).await {
        Err(error) if error.is_failure() => {
            let arrivals = inbox.arrivals(to).await?;
            let mut near: Vec<_> = arrivals.iter().filter(|arrival| arrival.is_open).collect();
            near.sort_by_key(|arrival| !wanted.has_subject(&arrival.mail));
            near.iter().take(MOST_SHOWN).try_for_each(|arrival| show(cx, &arrival.mail))?;
            return Err(wanted.explain(near.first().map(|arrival| &*arrival.mail), &arrivals, &inbox));
        }
        found => found?,
    };
    show(cx, &mail)?;
    let parts = [
        ("from", mail.from.clone()),
        ("to", mail.recipients.join(", ")),
        ("subject", mail.subject.clone()),
        ("text", mail.text.clone()),
        ("attachments", mail.attachment_names()),
    ];
    Ok(Value::record(&mail.subject, parts.map(|(name, text)| (name.to_owned(), text.into())).into()))
}

struct Wanted<'a> {
    to: &'a str,
    subject: &'a str,
    text: Option<&'a str>,
}

impl Wanted<'_> {
    fn has_subject(&self, mail: &Mail) -> bool {
        plain(&mail.subject) == plain(self.subject)
    }

    fn is_in(&self, body: &str) -> bool {
        self.text.is_none_or(|text| plain(body).contains(&plain(text)))
    }

    fn fits(&self, mail: &Mail) -> bool {
        self.has_subject(mail) && (mail.is_too_large || self.is_in(&mail.text))
    }

    /// `nearest` went to the right address.
    fn explain(&self, nearest: Option<&Mail>, arrivals: &[Arrival], inbox: &Inbox) -> Error {
        let Self { to, subject, text } = self;
        let error = match nearest {
            Some(mail) if self.fits(mail) => Error::failed("the mail arrived only after the timeout"),
            Some(mail) if !self.has_subject(mail) => {
                Error::mismatch(format!("the mail to {to} has another subject"), subject, &mail.subject)
                    .about("subject")
            }
            Some(mail) => {
                let place =
                    if self.is_in(&mail.alternative) { ", which only its plain version has" } else { "" };
                let text = text.unwrap_or_default();
                Error::failed(format!("the mail `{subject}` does not show `{text}`{place}")).about("text")
            }
            None if arrivals.iter().any(|arrival| arrival.is_taken) => {
                Error::failed(format!("no further mail to {to} has arrived")).about("to")
            }
            None => Error::failed(format!("no mail to {to} has arrived")).about("to"),
        };
        error.with_hint(match arrivals {
            [] => format!("nor has any other since the case began: {}", inbox.office.advice()),
            _ => format!("since the case began there came {}", listed(arrivals)),
        })
    }
}

/// The mail to the address in question comes first.
fn listed(arrivals: &[Arrival]) -> String {
    let mut sorted: Vec<_> = arrivals.iter().collect();
    sorted.sort_by_key(|arrival| (!arrival.is_open, !arrival.is_taken));
    let describe = |arrival: &&Arrival| {
        format!(
            "{}{}",
            arrival.mail.summary(),
            if arrival.is_taken { " (an earlier check took it)" } else { "" }
        )
    };
    let mut lines: Vec<_> = sorted.iter().take(MOST_LISTED).map(describe).collect();
    lines.extend((sorted.len() > MOST_LISTED).then(|| format!("and {} more", sorted.len() - MOST_LISTED)));
    lines.join("; ")
}

/// Checks that no mail has come to this address since the case began, besides what `check mail` has found.
///
/// It takes the whole timeout, because a mail may still be on its way.
///
/// ```abt
/// click         | Save
/// check no mail | bob@example.com
/// ```
///
/// Group: Check downloads and mail
/// Keywords: mail not sent, not received
#[action(opens = Inbox)]
async fn check_no_mail(cx: &mut Context, #[exclusive] to: Recipient) -> Result {
    let (inbox, to) = (cx.resource::<Inbox>().await?, &to.0);
    let unwanted = OnceLock::<Arc<Mail>>::new();
    let attempt = || async {
        let Some(arrival) = inbox.arrivals(to).await?.into_iter().find(|arrival| arrival.is_open) else {
            return inbox.office.ensure_reachable();
        };
        inbox.ensure_own(to, arrival.number)?;
        let mail = unwanted.get_or_init(|| arrival.mail);
        Err(Error::failed(format!("a mail has arrived: {}", mail.summary())))
    };
    let verdict = cx.throughout(attempt).await;
    unwanted.get().into_iter().try_for_each(|mail| show(cx, mail))?;
    verdict
}

/// Opens a link of the mail that was last checked. Give the link's text, or a part of its address.
///
/// ```abt
/// click          | Send me a link
/// check mail     | ann@example.com | Reset your password
/// open mail link | /help
/// ```
///
/// Group: Check downloads and mail
/// Keywords: click link in mail, reset password, activation
#[action]
async fn open_mail_link(cx: &mut Context, link: Sought) -> Result {
    let mail = cx.resource::<Inbox>().await?.last_checked().ok_or_else(|| {
        Error::new("there is no mail to take the link from")
            .with_hint("a `check mail` that passes must come first in the case")
    })?;
    let address = &links::choose(&mail.links, &link.0).map_err(|error| error.about("link"))?.address;
    let url = url::Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| {
        let error =
            Error::new(format!("the link leads to `{address}`, which is no web address")).about("link");
        error.with_hint("a link in a mail must start with http:// or https://")
    })?;
    Ok(cx.page().await?.navigate(url.as_str()).await?)
}
