//! What came of running a keyword.

use serde_json::Value as Json;

use crate::error::Error;

pub struct Outcome {
    /// The lines that it logged, but for those of the levels DEBUG and TRACE.
    pub log: Vec<String>,
    pub result: Result<Json, Failure>,
}

pub struct Failure {
    pub message: String,
    pub traceback: Option<String>,
    /// The library says that the test can go on.
    pub is_continuable: bool,
}

impl Outcome {
    pub(crate) fn of(mut reply: Json) -> Result<Self, Error> {
        let text = |name| reply[name].as_str().filter(|text| !text.is_empty()).map(String::from);
        let log = logged(&text("output").unwrap_or_default());
        let result = match text("status").as_deref() {
            Some("PASS") => Ok(reply["return"].take()),
            Some("FAIL") => Err(Failure {
                message: text("error").unwrap_or_else(|| "the keyword failed".into()),
                traceback: text("traceback"),
                is_continuable: reply["continuable"] == true,
            }),
            _ => return Err(Error::Protocol("its result has neither the status PASS nor FAIL".into())),
        };
        Ok(Self { log, result })
    }
}

/// A line that starts with `*INFO*` or `*INFO:time*` sets the level for itself and the lines after it.
fn logged(output: &str) -> Vec<String> {
    let (mut lines, mut is_kept) = (Vec::new(), true);
    for line in output.lines() {
        let marked = line.strip_prefix('*').and_then(|rest| rest.split_once('*'));
        let text = match marked.map(|(mark, text)| (mark.split(':').next().unwrap_or_default(), text)) {
            Some((level @ ("TRACE" | "DEBUG" | "INFO" | "HTML" | "CONSOLE" | "WARN" | "ERROR"), text)) => {
                is_kept = !matches!(level, "TRACE" | "DEBUG");
                text.trim_start()
            }
            _ => line,
        };
        lines.extend(is_kept.then(|| text.to_owned()));
    }
    lines
}
