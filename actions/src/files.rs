//! Uploads and downloads.

use abt::browser::Expected;
use abt::{Context, Control, Error, Result, action};

use crate::checks::Sought;
use crate::patterns::Wildcards;

const SHOWN_OF_FILE: usize = 2000;

/// Gives files to a file field, or to the button that asks for them. A path is relative to the workbook.
#[action]
async fn upload(cx: &mut Context, control: Control, file: String, more_files: Vec<String>) -> Result {
    let paths: Vec<_> = [file].iter().chain(&more_files).map(|file| cx.path(file)).collect();
    control.upload(&paths).await
}

/// Checks that a file was downloaded and, if a text is given, that the file contains it.
///
/// The name may hold the wildcards `*` and `?`. The file is saved with the report.
#[action]
async fn check_download(cx: &mut Context, name: Wildcards, containing: Option<Sought>) -> Result {
    let download = cx.page().await?.take_download(Some(&name.0)).await?;
    cx.attach(&download.name, &download.bytes)?;
    let text = String::from_utf8_lossy(&download.bytes);
    match containing.map(|wanted| Expected::Containing(wanted.0)) {
        Some(expected) if !expected.matches(&text) => {
            let start = if text.len() > SHOWN_OF_FILE { "see the attached file" } else { &text };
            Err(Error::mismatch(
                format!("the file {} does not contain the text", download.name),
                expected,
                start,
            ))
        }
        _ => Ok(()),
    }
}
