//! The plain W3C path, for any browser that has a WebDriver.
//!
//! Steps use classic commands alone. Where the session also offers BiDi, as Firefox does, that gives
//! what they cannot: fresh states without a restart, scripts before the page's own, and the log.

mod activity;
mod backend;
mod bidi;
mod conditions;
mod cookies;
mod downloads;
mod input;
mod requests;
mod windows;

use std::sync::Arc;

use async_trait::async_trait;
use reqwest::Method;
use serde_json::json;

use self::bidi::Bidi;
use self::windows::Windows;
use crate::Result;
use crate::backend::{Backend, Browser, HANG_LIMIT, LOAD_LIMIT};
use crate::launch::Session;

pub struct W3c {
    session: Arc<Session>,
    bidi: Option<Arc<Bidi>>,
}

impl W3c {
    pub async fn connect(session: &Arc<Session>) -> Self {
        // Scripts have limits of their own. thirtyfour has just replaced the capabilities' timeouts.
        let timeouts =
            json!({ "pageLoad": LOAD_LIMIT.as_millis() as u64, "script": 3_600_000, "implicit": 0 });
        let _ = session.send(Method::POST, "/timeouts", Some(timeouts), HANG_LIMIT).await;
        Self { session: session.clone(), bidi: Bidi::connect(session).await.map(Arc::new) }
    }
}

#[async_trait]
impl Browser for W3c {
    async fn fresh(&self) -> Result<Arc<dyn Backend>> {
        Ok(Arc::new(Windows::open(self.session.clone(), self.bidi.clone()).await?))
    }

    /// Classic WebDriver cannot clear every origin, so without BiDi a fresh state is a new session.
    fn is_reusable(&self) -> bool {
        self.bidi.is_some()
    }
}
