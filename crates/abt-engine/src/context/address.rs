//! Addresses that are relative to the base URL.

use url::Url;

use crate::{Error, Result};

/// `/orders` and `orders` both lie under the base URL's path, so an application can move to a subfolder.
pub fn resolve(base: Option<&str>, address: &str) -> Result<String> {
    let address = address.trim();
    match Url::parse(address) {
        Ok(url) if matches!(url.scheme(), "http" | "https" | "file" | "about" | "data") => {
            return Ok(url.into());
        }
        Ok(url) if url.path().starts_with(|c: char| c.is_ascii_digit() || c == '/') => {
            let error = Error::new(format!("`{address}` is not a web address"));
            return Err(error.with_hint("start it with http:// or https://"));
        }
        _ => {}
    }
    let mut base = Url::parse(base.ok_or_else(|| {
        Error::new(format!("`{address}` is relative to the base URL, and this run has none"))
            .with_hint("give one with --base-url, or as base-url in abt.toml")
    })?)?;
    if address.is_empty() || address.starts_with(['?', '#']) || address.starts_with("//") {
        return Ok(base.join(address)?.into());
    }
    let names_a_file =
        base.path().rsplit_once('.').is_some_and(|(_, end)| end.chars().all(char::is_alphabetic));
    if !names_a_file && !base.path().ends_with('/') {
        base.set_path(&format!("{}/", base.path()));
    }
    // An address that was copied from the page already holds the base URL's path.
    let folder = base.join(".")?;
    let is_whole = address.starts_with(folder.path());
    Ok(folder
        .join(&if is_whole { address.into() } else { format!("./{}", address.trim_start_matches('/')) })?
        .into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_stays_under_the_base_url() {
        for (base, address, expected) in [
            ("http://h", "/a?b=1", "http://h/a?b=1"),
            ("http://h/app", "/a", "http://h/app/a"),
            ("http://h/v1.2", "a", "http://h/v1.2/a"),
            ("http://h/app/", "/app/a", "http://h/app/a"),
            ("http://h/app/index.php", "?id=2", "http://h/app/index.php?id=2"),
            ("http://h/app/index.php", "b.php", "http://h/app/b.php"),
            ("http://h/", "wiki:start", "http://h/wiki:start"),
            ("http://h/", "https://other/", "https://other/"),
        ] {
            assert_eq!(resolve(Some(base), address).unwrap(), expected);
        }
        assert!(resolve(None, "/a").unwrap_err().to_string().contains("--base-url"));
        assert!(resolve(Some("http://h"), "localhost:80/a").unwrap_err().to_string().contains("http://"));
    }
}
