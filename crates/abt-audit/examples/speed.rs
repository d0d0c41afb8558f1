//! Times the audits that need no other tool, on a 1280x800 page of text: `cargo run --release -p abt-audit --example speed`.

use std::error::Error;
use std::time::Instant;

use abt_audit::{Auditor, KeyboardCheck};
use abt_browser::{Browsers, LaunchOptions, PageOptions};

const ROUNDS: usize = 9;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let row = format!("<tr><td><a href=/>Open</a>{}", "<td>Some words in a cell".repeat(6));
    let html = format!("<!DOCTYPE html><table border=1 cellpadding=4 width=100%>{}</table>", row.repeat(25));
    let browsers = Browsers::new(LaunchOptions::default());
    let page = browsers.open(&PageOptions::default(), None).await?;
    page.navigate(&format!("data:text/html,{}", html.replace('%', "%25"))).await?;
    let auditor = Auditor::new(page.clone());
    for name in ["one screenshot", "check layout", "check keyboard"] {
        let mut times = Vec::new();
        for _ in 0..ROUNDS {
            let started = Instant::now();
            let findings = match name {
                "check layout" => auditor.layout(&Default::default()).await?.findings,
                "check keyboard" => auditor.keyboard(&KeyboardCheck::all()).await?.findings,
                _ => page.screenshot().await.map(|_| Vec::new())?,
            };
            times.push(started.elapsed());
            assert!(findings.is_empty(), "{findings:?}");
        }
        times.sort();
        println!("{name}: {} ms (the median of {ROUNDS})", times[ROUNDS / 2].as_millis());
    }
    browsers.shutdown().await;
    Ok(())
}
