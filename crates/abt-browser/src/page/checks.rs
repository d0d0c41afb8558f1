//! Checks on the page as a whole.

use abt_scripts::agent::{HasCanvas, Read, Reading, Wait};

use super::Page;
use super::judge::{Claim, Source, spellings};
use super::query::{Findings, Question};
use super::wait::{Attempt, Stop};
use crate::backend::Fault;
use crate::expected::{plain, search_text};
use crate::{Error, ErrorKind, Expected, Result};

const SHOWN_OF_PAGE: usize = 600;

/// A part of the page's text for a message, starting a little before a position. It is cut between
/// words where there are any, because a secret is masked only when it is whole.
fn excerpt(text: &str, around: usize, length: usize) -> String {
    const LONGEST_WORD: usize = 200;
    let before = text[..around].char_indices().rev().skip(40).take(LONGEST_WORD);
    let start = before
        .clone()
        .find(|(_, letter)| *letter == ' ')
        .or(before.skip(LONGEST_WORD - 1).last())
        .map_or(0, |(at, _)| at);
    let after = text[around..].char_indices().skip(length).take(LONGEST_WORD);
    let end = after.clone().find(|(_, letter)| *letter == ' ').or(after.skip(LONGEST_WORD - 1).last());
    let end = end.map_or(text.len(), |(at, _)| around + at);
    let dots = |cut: bool| if cut { "..." } else { "" };
    format!("{}{}{}", dots(start > 0), text[start..end].trim(), dots(end < text.len()))
}

/// The texts that the documents have read, as one reading.
fn texts_of(findings: &Findings) -> Attempt<Source<'_>> {
    let texts = |document: &&super::query::Document| {
        document.view.reading.as_ref().map_or(&[][..], spellings).to_vec()
    };
    let with_text: Vec<_> = findings.0.iter().filter(|document| !texts(document).is_empty()).collect();
    Ok(Source {
        reading: Reading::Text { spellings: with_text.iter().flat_map(texts).collect() },
        document: with_text.first().copied().unwrap_or(&findings.0[0]),
        is_whole: with_text.len() <= 1,
    })
}

/// An address in full and from its path on, each with and without percent signs decoded.
fn spellings_of_address(address: &str) -> Vec<String> {
    let path = url::Url::parse(address).ok().map(|url| url[url::Position::BeforePath..].to_owned());
    let decoded = |text: &String| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    [address.to_owned()].into_iter().chain(path).flat_map(|text| [text.clone(), decoded(&text)]).collect()
}

impl Page {
    pub async fn check_contains(&self, text: &str) -> Result<()> {
        let wanted = search_text(text)?;
        let claim = Claim { text: Some(wanted.clone()), ..Claim::new(Read::Phrase { text: wanted.clone() }) };
        let missing = Error::mismatch(format!("The page does not show \"{wanted}\"."), &wanted, "not shown");
        let judge = move |reading: &Reading| {
            if spellings(reading).is_empty() { Err(missing.clone()) } else { Ok(()) }
        };
        let mut error = match self.check(None, claim, texts_of, judge).await {
            Err(error) if error.kind == ErrorKind::Mismatch => error,
            verdict => return verdict,
        };
        let shown = self.with_timeout(std::time::Duration::ZERO).text().await.unwrap_or_default();
        error.actual = Some(excerpt(&shown, 0, SHOWN_OF_PAGE));
        let shown = plain(&shown);
        if shown.contains(&wanted) {
            error = error.with_hint("That text is on the page, but something opaque covers it.");
        } else if shown.to_lowercase().contains(&wanted.to_lowercase()) {
            error = error.with_hint("It shows that text with other capitals.");
        } else {
            error.hint = error.hint.take().or(self.canvas_hint().await);
        }
        Err(error)
    }

    pub(crate) async fn canvas_hint(&self) -> Option<String> {
        let hint = "A part of the page is a canvas. Text that is painted on it cannot be read.";
        self.call(&[], &HasCanvas).await.ok()?.then(|| hint.into())
    }

    pub async fn check_lacks(&self, text: &str) -> Result<()> {
        let unwanted = search_text(text)?;
        let read = Read::Phrase { text: unwanted.clone() };
        let claim = Claim { negative: true, text: Some(unwanted.clone()), ..Claim::new(read) };
        let judge = move |reading: &Reading| {
            let Some(text) = spellings(reading).first() else { return Ok(()) };
            let actual = excerpt(text, text.find(&unwanted).unwrap_or_default(), unwanted.len() + 40);
            Err(Error::mismatch(
                format!("The page shows \"{unwanted}\"."),
                format!("no \"{unwanted}\""),
                actual,
            ))
        };
        self.check(None, claim, texts_of, judge).await
    }

    /// The pattern matches some part of the visible text of one frame. Gives what its first group has matched, or
    /// with no group that part.
    pub async fn check_matches(&self, pattern: &regex::Regex) -> Result<String> {
        let expected = Expected::Pattern(pattern.clone());
        expected.validate()?;
        let pattern = pattern.clone();
        let part = move |text: &str| {
            let groups = pattern.captures(text)?;
            Some(groups.get(usize::from(groups.len() > 1)).map_or("", |part| part.as_str()).to_owned())
        };
        let judge = move |reading: &Reading| {
            let texts = spellings(reading);
            let found = expected.find_on_page(texts);
            found
                .map(|text| part(&crate::fold(text)).or_else(|| part(&plain(text))).unwrap_or_default())
                .ok_or_else(|| {
                    let shown = excerpt(texts.first().map_or("", String::as_str), 0, SHOWN_OF_PAGE);
                    Error::mismatch("The page shows no text that matches.", expected.to_string(), shown)
                })
        };
        self.check(None, Claim::new(Read::PageText), texts_of, judge).await
    }

    /// All visible text, of every frame.
    pub async fn text(&self) -> Result<String> {
        let question = Question { read: Some(&Read::PageText), ..Question::after(Wait::Check) };
        let Findings(documents) = self.until(|| self.query(question)).await?;
        let texts =
            documents.iter().filter_map(|document| spellings(document.view.reading.as_ref()?).first());
        Ok(crate::fold(&texts.cloned().collect::<Vec<_>>().join(" ")))
    }

    pub async fn title(&self) -> Result<String> {
        Ok(self.until(|| self.query_top(Wait::Check)).await?.title)
    }

    pub async fn url(&self) -> Result<String> {
        Ok(self.until(|| self.query_top(Wait::Check)).await?.url)
    }

    /// The address once the page has settled, or `None` before the first page and while a dialog is open, which stays for the next step.
    pub async fn resting_url(&self) -> Result<Option<String>> {
        if !self.notes().navigated {
            return Ok(None);
        }
        self.until(|| async {
            match self.query_top(Wait::Check).await {
                Err(Stop::Fault(Fault::Dialog(_))) => Ok(None),
                view => Ok(Some(view?.url)),
            }
        })
        .await
    }

    pub async fn check_title(&self, expected: &Expected) -> Result<()> {
        self.check_top("title", Read::Title, expected.clone(), |title| vec![title.into()]).await
    }

    /// The address matches in full, or from its path on, with or without percent signs decoded.
    pub async fn check_url(&self, expected: &Expected) -> Result<()> {
        let expected = match expected {
            Expected::Exactly(url) => Expected::Exactly(crate::backend::Login::split(url).0),
            other => other.clone(),
        };
        self.check_top("address", Read::Address, expected, spellings_of_address).await
    }

    async fn check_top(
        &self,
        what: &str,
        read: Read,
        expected: Expected,
        spell: fn(&str) -> Vec<String>,
    ) -> Result<()> {
        expected.validate()?;
        let (claim, message) = (Claim::of(read, &expected), format!("The page's {what} is not as expected."));
        let judge = move |reading: &Reading| {
            let all = spell(spellings(reading).first().map_or("", String::as_str));
            expected
                .find_on_page(&all)
                .map(drop)
                .ok_or_else(|| Error::mismatch(&message, expected.to_string(), &all[0]))
        };
        self.check(None, claim, texts_of, judge).await
    }
}
