//! The plain W3C path, for any browser that has a WebDriver. It uses classic commands alone.
//!
//! BiDi spells input and cookies in the same way, so those are offered to its back end too.

mod backend;
pub mod cookies;
mod input;
mod windows;

use std::sync::Arc;

use async_trait::async_trait;
use reqwest::Method;
use serde_json::json;

pub use self::input::{key_actions, pointer_actions};
use self::windows::Windows;
pub use self::windows::is_about_lost_document;
use crate::Result;
use crate::backend::{Backend, Browser, HANG_LIMIT, LOAD_LIMIT};
use crate::launch::Session;

pub struct W3c(Arc<Session>);

impl W3c {
    pub async fn connect(session: &Arc<Session>) -> Self {
        // Scripts have limits of their own. thirtyfour has just replaced the capabilities' timeouts.
        let timeouts =
            json!({ "pageLoad": LOAD_LIMIT.as_millis() as u64, "script": 3_600_000, "implicit": 0 });
        let _ = session.send(Method::POST, "/timeouts", Some(timeouts), HANG_LIMIT).await;
        Self(session.clone())
    }
}

#[async_trait]
impl Browser for W3c {
    async fn fresh(&self, _: bool) -> Result<Arc<dyn Backend>> {
        Ok(Arc::new(Windows::open(self.0.clone()).await?))
    }

    /// Classic WebDriver cannot clear every origin, so a fresh state is a new session.
    fn is_reusable(&self) -> bool {
        false
    }
}
