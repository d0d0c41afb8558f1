//! The HTTP client, which is slow to make because it reads the system's certificates.

use std::sync::Arc;

use abt::browser::http_client_for;
use abt::{Context, Lifetime, Resource, Result};
use reqwest::redirect::Policy;
use url::Url;

const USER_AGENT: &str = concat!("abt/", env!("CARGO_PKG_VERSION"));

pub struct Client(pub reqwest::Client);

impl Client {
    pub async fn of(cx: &Context, url: &Url) -> Result<Arc<Self>> {
        cx.named_resource(&format!("{} {}", url.origin().ascii_serialization(), cx.accepts_any_certificate()))
            .await
    }
}

impl Resource for Client {
    const LIFETIME: Lifetime = Lifetime::Run;

    async fn open(cx: &Context, name: &str) -> Result<Self> {
        let origin = Url::parse(name.split(' ').next().unwrap_or_default())?;
        let builder = http_client_for(&origin).tls_danger_accept_invalid_certs(cx.accepts_any_certificate());
        // No connection is kept. The server may close an idle one under a POST, which cannot be sent again, and a
        // server with one thread would keep the browser waiting.
        Ok(Self(builder.pool_max_idle_per_host(0).redirect(Policy::none()).user_agent(USER_AGENT).build()?))
    }
}
