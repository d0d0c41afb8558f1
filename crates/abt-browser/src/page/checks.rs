//! Checks on the page as a whole.

use super::Page;
use super::survey::{Care, Look};
use super::wait::Stop;
use crate::expected::search_text;
use crate::{Error, Expected, Result};

const SHOWN_OF_PAGE: usize = 600;

impl Care {
    pub(crate) fn of(expected: &Expected) -> Self {
        if expected.is_negative() { Self::Negative } else { Self::Check }
    }
}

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

impl Page {
    pub async fn check_contains(&self, text: &str) -> Result<()> {
        let wanted = search_text(text)?;
        self.until(|| async {
            let documents = self.survey_page(Care::Check, Some(&wanted)).await?.documents;
            if documents.iter().flat_map(|(_, look)| &look.text).any(|text| text.contains(&wanted)) {
                return Ok(());
            }
            let shown: Vec<_> = documents.iter().filter_map(|(_, look)| look.text.first().cloned()).collect();
            let shown = shown.join(" ");
            let actual = excerpt(shown.trim(), 0, SHOWN_OF_PAGE);
            let error = Error::mismatch(format!("The page does not show \"{wanted}\"."), &wanted, actual);
            Err(Stop::Wait(match shown.to_lowercase().contains(&wanted.to_lowercase()) {
                true => error.with_hint("It shows that text with other capitals."),
                false => error,
            }))
        })
        .await
    }

    pub async fn check_lacks(&self, text: &str) -> Result<()> {
        let unwanted = search_text(text)?;
        self.until(|| async {
            let sight = self.survey_page(Care::Negative, Some(&unwanted)).await?;
            let mut texts = sight.documents.iter().flat_map(|(_, look)| &look.text);
            let Some((text, at)) = texts.find_map(|text| Some((text, text.find(&unwanted)?))) else {
                return Ok(());
            };
            let (expected, actual) = (format!("no \"{unwanted}\""), excerpt(text, at, unwanted.len() + 40));
            Err(sight.still_there(Error::mismatch(
                format!("The page shows \"{unwanted}\"."),
                expected,
                actual,
            )))
        })
        .await
    }

    /// The pattern matches some part of the visible text of one frame.
    pub async fn check_matches(&self, pattern: &regex::Regex) -> Result<()> {
        let expected = Expected::Pattern(pattern.clone());
        expected.validate()?;
        self.until(|| async {
            let documents = self.survey_page(Care::Check, Some("")).await?.documents;
            if documents.iter().any(|(_, look)| expected.find_in(&look.text).is_some()) {
                return Ok(());
            }
            let shown = excerpt(documents[0].1.text.first().map_or("", String::as_str), 0, SHOWN_OF_PAGE);
            Err(Stop::Wait(Error::mismatch(
                "The page shows no text that matches.",
                expected.to_string(),
                shown,
            )))
        })
        .await
    }

    /// All visible text, of every frame.
    pub async fn text(&self) -> Result<String> {
        let documents = self.until(|| self.survey_page(Care::Check, Some(""))).await?.documents;
        let texts: Vec<_> =
            documents.into_iter().filter_map(|(_, look)| look.text.into_iter().next()).collect();
        Ok(crate::fold(&texts.join(" ")))
    }

    pub async fn title(&self) -> Result<String> {
        Ok(self.until(|| self.glance(Care::Check)).await?.title)
    }

    pub async fn url(&self) -> Result<String> {
        Ok(self.until(|| self.glance(Care::Check)).await?.url)
    }

    /// The address once the page has settled, or `None` while a dialog is open, which stays for the next step.
    pub async fn resting_url(&self) -> Result<Option<String>> {
        self.until(|| async {
            match self.glance(Care::Check).await {
                Err(super::wait::Stop::Fault(crate::backend::Fault::Dialog(_))) => Ok(None),
                look => Ok(Some(look?.url)),
            }
        })
        .await
    }

    pub async fn check_title(&self, expected: &Expected) -> Result<()> {
        self.check_top("title", expected, |look| vec![look.title]).await
    }

    /// The address matches in full, or from its path on, with or without percent signs decoded.
    pub async fn check_url(&self, expected: &Expected) -> Result<()> {
        self.check_top("address", expected, |look| {
            let path = url::Url::parse(&look.url).ok().map(|url| url[url::Position::BeforePath..].to_owned());
            let decoded =
                |text: &String| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
            [look.url].into_iter().chain(path).flat_map(|text| [text.clone(), decoded(&text)]).collect()
        })
        .await
    }

    async fn check_top(
        &self,
        what: &str,
        expected: &Expected,
        spellings: impl Fn(Look) -> Vec<String>,
    ) -> Result<()> {
        expected.validate()?;
        self.until(|| async {
            let spellings = spellings(self.glance(Care::of(expected)).await?);
            let differs = || {
                Error::mismatch(
                    format!("The page's {what} is not as expected."),
                    expected.to_string(),
                    &spellings[0],
                )
            };
            expected.find_in(&spellings).map(drop).ok_or_else(|| Stop::Wait(differs()))
        })
        .await
    }
}
