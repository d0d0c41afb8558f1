//! The `Content-Type` that each download came with. A browser tells a download's name and address, and its reply apart.

use std::collections::VecDeque;

/// Of replies and of downloads.
const MOST_KEPT: usize = 200;

#[derive(Default)]
pub struct ContentTypes {
    /// The address and the type of documents' replies, the newest first.
    replies: VecDeque<(String, Option<String>)>,
    /// The name and the address of downloads, the newest first.
    downloads: VecDeque<(String, String)>,
}

impl ContentTypes {
    pub fn note_reply(&mut self, url: &str, mut headers: impl Iterator<Item = (String, String)>) {
        let kind = headers.find(|(name, _)| name.eq_ignore_ascii_case("content-type")).map(|(_, kind)| kind);
        self.replies.push_front((without_fragment(url).into(), kind));
        self.replies.truncate(MOST_KEPT);
    }

    pub fn note_download(&mut self, name: String, url: &str) {
        // All that follows the comma of a data address is the file itself.
        let url = if url.starts_with("data:") { url.split(',').next().unwrap_or(url) } else { url };
        self.downloads.push_front((name, without_fragment(url).into()));
        self.downloads.truncate(MOST_KEPT);
    }

    pub fn of(&self, file: &str) -> Option<String> {
        let named = |wanted: &str| self.downloads.iter().find(|(name, _)| name == wanted);
        let (_, url) = named(file).or_else(|| named(&without_copy_number(file)?))?;
        match url.strip_prefix("data:") {
            Some(kind) => Some(kind.trim_end_matches(";base64").into()),
            None => self.replies.iter().find(|(replied, _)| replied == url)?.1.clone(),
        }
    }
}

fn without_fragment(url: &str) -> &str {
    url.split('#').next().unwrap_or(url)
}

/// `list.csv` for `list (1).csv`, as a browser names a second file of one name.
fn without_copy_number(file: &str) -> Option<String> {
    let (stem, rest) = file.rsplit_once('(')?;
    Some(format!("{}{}", stem.trim_end(), rest.split_once(')')?.1))
}
