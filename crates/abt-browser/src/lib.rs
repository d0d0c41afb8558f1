//! Browsers for abt: drivers, recognition, waiting and input. Knows nothing of spreadsheets.

mod error;
mod options;

use std::collections::BTreeMap;
use std::time::Duration;

pub use error::{Error, ErrorDetails, ErrorKind, Result};
pub use options::{BrowserKind, LaunchOptions, PageOptions};
pub use thirtyfour;

fn unfinished<T>() -> Result<T> {
    Err(Error::new(ErrorKind::NoBrowser, "This build cannot drive a browser yet."))
}
#[derive(Clone, Debug)]
pub enum Expected {
    Exactly(String),
    Containing(String),
    Pattern(regex::Regex),
    OneOf(Vec<String>),
}
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub url: Option<String>,
    pub screenshot: Option<Vec<u8>>,
    pub console: Vec<String>,
    pub failed_requests: Vec<String>,
}
#[derive(Clone)]
pub struct SavedState;
#[derive(Clone)]
pub struct Browsers;
impl Browsers {
    pub fn new(_: LaunchOptions) -> Self {
        Self
    }
    pub async fn open(&self, _: &PageOptions, _: Option<&SavedState>) -> Result<Page> {
        unfinished()
    }
    pub async fn shutdown(&self) {}
}
#[derive(Clone)]
pub struct Page;
impl Page {
    pub fn with_timeout(&self, _: Duration) -> Page {
        Page
    }
    pub async fn navigate(&self, _: &str) -> Result<()> {
        unfinished()
    }
    pub fn control(&self, _: Locator) -> Control {
        Control
    }
    pub async fn press(&self, _: &Keys) -> Result<()> {
        unfinished()
    }
    pub async fn accept_dialog(&self, _: Option<&str>, _: Option<&str>) -> Result<()> {
        unfinished()
    }
    pub async fn dismiss_dialog(&self, _: Option<&str>) -> Result<()> {
        unfinished()
    }
    pub async fn check_contains(&self, _: &str) -> Result<()> {
        unfinished()
    }
    pub async fn check_lacks(&self, _: &str) -> Result<()> {
        unfinished()
    }
    pub async fn check_title(&self, _: &Expected) -> Result<()> {
        unfinished()
    }
    pub async fn end_case(&self) -> Result<()> {
        unfinished()
    }
    pub fn is_broken(&self) -> bool {
        true
    }
    pub async fn evidence(&self) -> Evidence {
        Evidence::default()
    }
    pub async fn save_state(&self) -> Result<SavedState> {
        unfinished()
    }
    pub async fn webdriver(&self) -> Result<thirtyfour::WebDriver> {
        unfinished()
    }
    pub fn take_passwords(&self) -> Vec<String> {
        Vec::new()
    }
    pub async fn close(self) {}
}
#[derive(Clone, Debug)]
pub struct Keys;
impl Keys {
    pub fn parse(_: &str) -> Result<Keys> {
        Ok(Keys)
    }
}
#[derive(Clone, Debug)]
pub struct Locator(String);
impl Locator {
    pub fn parse(text: &str) -> Result<Locator> {
        Ok(Self(text.into()))
    }
    pub fn parse_with(text: &str, _: &BTreeMap<String, String>) -> Result<Locator> {
        Self::parse(text)
    }
    pub fn in_window(self, _: &str) -> Result<Locator> {
        Ok(self)
    }
    pub fn in_row(self, _: &str) -> Locator {
        self
    }
    pub fn named(self, name: &str) -> Locator {
        Self(name.into())
    }
}
impl std::fmt::Display for Locator {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}
#[derive(Clone)]
pub struct Control;
impl Control {
    pub async fn click(&self) -> Result<()> {
        unfinished()
    }
    pub async fn enter(&self, _: &str) -> Result<()> {
        unfinished()
    }
    pub async fn enter_date(&self, _: &str, _: chrono::NaiveDateTime) -> Result<()> {
        unfinished()
    }
    pub async fn select(&self, _: &str) -> Result<()> {
        unfinished()
    }
    pub async fn set(&self, _: bool) -> Result<()> {
        unfinished()
    }
    pub async fn text(&self) -> Result<String> {
        unfinished()
    }
    pub async fn value(&self) -> Result<String> {
        unfinished()
    }
    pub async fn check_text(&self, _: &Expected) -> Result<String> {
        unfinished()
    }
    pub async fn check_value(&self, _: &Expected) -> Result<String> {
        unfinished()
    }
    pub async fn check_exists(&self) -> Result<()> {
        unfinished()
    }
    pub async fn check_absent(&self) -> Result<()> {
        unfinished()
    }
}
