//! Reads a report in a real browser, as a tester would.

use std::path::Path;
use std::time::Duration;

use abt_browser::{Browsers, Element, Expected, Keys, LaunchOptions, Locator, Page, PageOptions, Result};
use serde_json::Value;

pub struct Reader(pub Page);

pub fn read(browser: &str, work: impl AsyncFnOnce(&Reader) -> Result<()>) {
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let browsers = Browsers::new(LaunchOptions { kind: browser.parse().unwrap(), ..Default::default() });
        let page = browsers.open(&PageOptions::default(), None).await.unwrap();
        let result = work(&Reader(page.with_timeout(Duration::from_secs(30)))).await;
        browsers.shutdown().await;
        result.unwrap();
    });
}

pub fn is(text: &str) -> Expected {
    Expected::Exactly(text.into())
}

impl Reader {
    pub fn at(&self, control: &str) -> Element {
        self.0.control(Locator::parse(control).unwrap())
    }

    /// That of the first case which has one.
    pub async fn open_replay(&self, report: &Path) -> Result<()> {
        self.0.navigate(url::Url::from_file_path(report).unwrap().as_str()).await?;
        self.at("css=[data-replay];Index=1").click().await?;
        self.await_page().await
    }

    pub async fn await_page(&self) -> Result<()> {
        self.at("css=.replay-stages [aria-busy=false]").check_exists().await
    }

    pub async fn press(&self, keys: &str) -> Result<()> {
        self.0.press(&Keys::parse(keys)?).await?;
        self.await_page().await
    }

    pub async fn choose(&self, row: &str) -> Result<()> {
        let find = "(text) => [...document.querySelectorAll('#replay-rows li')].find((line) => [...line.querySelectorAll('.row span')].map((cell) => cell.textContent).join(' | ').startsWith(text)).id";
        let id = self.0.evaluate(find, &row.into()).await?;
        self.at(&format!("id={}", id.as_str().unwrap())).click().await?;
        self.await_page().await
    }

    /// Evaluates an expression in the replayed page, or at depth 2 in its frame.
    pub async fn ask(&self, depth: usize, expression: &str) -> Result<Value> {
        let frames = self.0.frames().await?;
        let frame = frames.iter().find(|frame| frame.depth() == depth).expect("the page is drawn");
        frame.evaluate(&format!("() => {expression}"), &Value::Null).await
    }

    /// What the elements with this mark say.
    pub async fn marked(&self, kind: &str) -> Result<Vec<String>> {
        let texts = format!(
            "[...document.querySelectorAll('[abt-mark={kind}]')].map((each) => each.value || each.textContent.trim()).filter(Boolean)"
        );
        Ok(serde_json::from_value(self.ask(1, &texts).await?).unwrap())
    }

    pub async fn facts(&self) -> Result<String> {
        self.at("id=replay-facts").text().await
    }
}
