//! Checks of a whole page: its layout, accessibility, compatibility, usability, speed and security.

use std::time::Duration;

use abt::audit::{Aspects, Load, Methods, Modules, Scan, Standard, Targets, Viewports};
use abt::{Context, Error, Result, action};

use crate::findings::{Parsed, auditor, conclude};

/// Checks for text that meets an edge, is cut off or is too faint, for broken images, and for sideways scrolling.
///
/// Viewports such as `1280x800, 375x667` are tried in turn.
///
/// ```abt
/// check layout | 1280x800, 375x667
/// ```
///
/// Group: Audit a page
/// Keywords: overlap, responsive, broken images, cut off, overflow
#[action]
async fn check_layout(cx: &mut Context, viewports: Option<Parsed<Viewports>>) -> Result {
    let audit = auditor(cx).await?.layout(&viewports.map(|sizes| sizes.0).unwrap_or_default()).await?;
    conclude(cx, "layout", audit)
}

/// Checks the page with axe-core, against WCAG level A, AA or AAA, or Section 508. It needs `abt setup`.
///
/// ```abt
/// check accessibility | AA
/// ```
///
/// Group: Audit a page
/// Keywords: a11y, WCAG, screen reader, blind, contrast
#[action]
async fn check_accessibility(cx: &mut Context, #[default = "AA"] standard: Parsed<Standard>) -> Result {
    let audit = auditor(cx).await?.accessibility(standard.0).await?;
    conclude(cx, "accessibility", audit)
}

/// Checks that the page's HTML and CSS are valid, and that the browsers have all that they use.
///
/// Write browsers as `chrome 110, safari 16`. With none, they are today's Chrome, Edge, Firefox and Safari.
/// It needs `abt setup` and Java.
///
/// ```abt
/// check compatibility | chrome 110, safari 16
/// ```
///
/// Group: Audit a page
/// Keywords: valid HTML, browser support, Safari
#[action]
async fn check_compatibility(cx: &mut Context, browsers: Option<Parsed<Targets>>) -> Result {
    let audit =
        auditor(cx).await?.compatibility(&browsers.map(|targets| targets.0).unwrap_or_default()).await?;
    conclude(cx, "compatibility", audit)
}

/// Checks the page's `forms`, `navigation`, `readability`, `head`, `weight` and `markup`, or those that you list.
///
/// `navigation` requests the links that stay in the application.
///
/// ```abt
/// check usability | forms, head
/// ```
///
/// Group: Audit a page
/// Keywords: broken links, dead links, readability
#[action]
async fn check_usability(
    cx: &mut Context,
    #[default = "all"] parts: Parsed<Aspects>,
    #[default = "3000"] max_kb: u64,
) -> Result {
    let audit = auditor(cx).await?.usability(&parts.0, max_kb).await?;
    conclude(cx, "usability", audit)
}

/// Has several users request the page over and over with this session's cookies, and checks how the server copes.
///
/// Throughput is in requests a second, and the bit rate in kilobytes a second. `max load ms` is for the
/// browser's own load of the page.
///
/// ```abt
///                   | users | seconds | max response ms
/// check performance | 2 | 1 | 20000
/// ```
///
/// Group: Audit a page
/// Keywords: load test, speed, fast, slow, stress, response time
#[action]
async fn check_performance(
    cx: &mut Context,
    #[default = "5"] users: usize,
    #[default = "5"] seconds: Duration,
    #[default = "2000"] max_response_ms: u32,
    min_throughput: Option<f64>,
    min_bit_rate: Option<f64>,
    max_load_ms: Option<u32>,
) -> Result {
    let time = |ms: u32| Duration::from_millis(ms.into());
    let load = Load {
        users,
        duration: seconds,
        longest_response: time(max_response_ms),
        least_throughput: min_throughput,
        least_bit_rate: min_bit_rate,
        longest_load: max_load_ms.map(time),
    };
    let audit = auditor(cx).await?.performance(load).await?;
    conclude(cx, "performance", audit)
}

/// Checks cookie flags, security headers, mixed content, and how passwords are sent.
///
/// With modules such as `xss, sql` under `scan`, Wapiti also attacks the page and its forms, by `get`, `post`
/// or both. That sends forms and can change data: do it only to a test system that is yours.
///
/// ```abt
/// accept finding | missing header | The proxy adds them
/// check security
/// ```
///
/// Group: Audit a page
/// Keywords: vulnerabilities, XSS, SQL injection, https
#[action]
async fn check_security(
    cx: &mut Context,
    scan: Option<Parsed<Modules>>,
    methods: Option<Parsed<Methods>>,
) -> Result {
    if scan.is_none() && methods.is_some() {
        return Err(Error::new("methods belong to a scan, and this row has none")
            .with_hint("name its modules, such as xss")
            .about("scan"));
    }
    let scan = scan.map(|modules| Scan {
        modules: modules.0,
        methods: methods.map(|methods| methods.0).unwrap_or_default(),
    });
    let audit = auditor(cx).await?.security(scan.as_ref()).await?;
    conclude(cx, "security", audit)
}
