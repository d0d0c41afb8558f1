//! Getting a driver that is not installed.

use std::path::{Path, PathBuf};

use serde_json::json;
use thirtyfour::manager::{Status, WebDriverManager, WebDriverManagerBuilder};

use super::find::{advice, driver_name};
use super::{capabilities, install_tls_provider, no_browser};
use crate::{BrowserKind, Result};

/// Has thirtyfour's manager fetch the driver that fits the browser. The manager would start it outside
/// our process group, so it is stopped as soon as it names the file.
pub async fn driver(kind: BrowserKind, browser: Option<&Path>) -> Result<PathBuf> {
    fetch(WebDriverManager::builder(), kind, browser).await
}

async fn fetch(
    source: WebDriverManagerBuilder,
    kind: BrowserKind,
    browser: Option<&Path>,
) -> Result<PathBuf> {
    install_tls_provider();
    let (found, mut paths) = tokio::sync::mpsc::unbounded_channel();
    let manager = source
        .match_local()
        .on_status(move |status| {
            if let Status::DriverCacheHit { path, .. } | Status::DriverProcessSpawned { binary: path, .. } =
                status
            {
                let _ = found.send(path.clone());
            }
        })
        .build();
    let mut wanted = serde_json::Map::new();
    wanted.insert("browserName".into(), capabilities::browser_name(kind).into());
    wanted.insert(capabilities::options_key(kind).into(), json!({ "binary": browser }));
    let cause = tokio::select! {
        biased;
        Some(path) = paths.recv() => return Ok(path),
        launched = manager.launch(wanted) => launched.err().map(|error| error.to_string()).unwrap_or_default(),
    };
    let name = driver_name(kind);
    Err(no_browser(format!("{name} is not installed, and could not be downloaded. {}", advice(kind)))
        .with_hint(format!("The download failed with: {}", cause.trim())))
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::{Cursor, Write};
    use std::os::unix::fs::PermissionsExt;

    use axum::Router;
    use axum::routing::get;

    use super::*;

    const DRIVER: &str = "#!/bin/sh\nexec sleep 5\n";

    /// Offers a driver for Chrome 120, in the shape of Chrome for Testing.
    async fn mirror() -> url::Url {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = format!("http://{}/", listener.local_addr().unwrap());
        let downloads = ["linux64", "linux-arm64", "mac-x64", "mac-arm64"]
            .map(|platform| json!({ "platform": platform, "url": format!("{address}driver.zip") }));
        let index =
            json!({ "versions": [{ "version": "120.0.1.2", "downloads": { "chromedriver": downloads } }] });
        let mut archive = zip::ZipWriter::new(Cursor::new(vec![]));
        archive.start_file("folder/chromedriver", zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(DRIVER.as_bytes()).unwrap();
        let routes = Router::new()
            .route("/chrome-for-testing/known-good-versions-with-downloads.json", get(index.to_string()))
            .route("/driver.zip", get(archive.finish().unwrap().into_inner()));
        tokio::spawn(async { axum::serve(listener, routes).await });
        address.parse().unwrap()
    }

    #[tokio::test]
    async fn the_driver_that_fits_is_fetched_or_the_message_says_what_to_install() {
        let (folder, mirror) = (tempfile::tempdir().unwrap(), mirror().await);
        let fetch_for = async |version: &str| {
            let browser = folder.path().join(version);
            std::fs::write(&browser, format!("#!/bin/sh\necho Google Chrome {version}\n")).unwrap();
            std::fs::set_permissions(&browser, std::fs::Permissions::from_mode(0o755)).unwrap();
            let source = WebDriverManager::builder()
                .chrome_metadata_mirror(mirror.clone())
                .cache_dir(folder.path().join("cache"));
            fetch(source, BrowserKind::Chrome, Some(&browser)).await
        };
        for _fresh_and_cached in 0..2 {
            assert_eq!(std::fs::read_to_string(fetch_for("120.0.9.9").await.unwrap()).unwrap(), DRIVER);
        }
        let error = fetch_for("121.0.0.0").await.unwrap_err();
        assert!(error.message.contains("could not be downloaded. Install"), "{error:?}");
    }
}
