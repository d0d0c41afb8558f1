//! A library, which runs one keyword at a time: those written for Robot Framework count on that.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use dxr::Value;
use reqwest::{Client, Url};
use serde_json::Value as Json;
use tokio::sync::Mutex;

use crate::error::Error;
use crate::keyword::Keyword;
use crate::outcome::Outcome;
use crate::rpc;
use crate::server::Server;

/// The protocol's own entries among a library's keywords.
const NO_KEYWORDS: [&str; 3] = ["stop_remote_server", "__intro__", "__init__"];

pub enum Source {
    /// abt starts it, and starts it anew after it has died or hung.
    Command {
        program: String,
        arguments: Vec<String>,
        folder: PathBuf,
    },
    Url(Url),
}

/// Its process ends when it is dropped.
pub struct Library {
    source: Source,
    client: Client,
    /// For its start, and for each call.
    time_limit: Duration,
    server: Mutex<Option<Server>>,
}

impl Library {
    pub fn new(source: Source, client: Client, time_limit: Duration) -> Self {
        Self { source, client, time_limit, server: Mutex::default() }
    }

    pub async fn keywords(&self) -> Result<Vec<Keyword>, Error> {
        let told = match self.ask("get_library_information", vec![]).await? {
            Json::Object(all) if !all.is_empty() => all,
            _ => self.ask_one_by_one().await?,
        };
        let is_keyword =
            |name: &String| !NO_KEYWORDS.contains(&name.to_lowercase().replace(' ', "_").as_str());
        Ok(told
            .iter()
            .filter(|(name, _)| is_keyword(name))
            .map(|(name, told)| Keyword::new(name, told))
            .collect())
    }

    async fn ask_one_by_one(&self) -> Result<serde_json::Map<String, Json>, Error> {
        let names: Vec<String> = serde_json::from_value(self.call("get_keyword_names", vec![]).await?)
            .map_err(|_| Error::Protocol("it gives no list of keywords".into()))?;
        let mut all = serde_json::Map::new();
        for name in names {
            let ask = |method| self.ask(method, vec![rpc::text(&name)]);
            let told = serde_json::json!({
                "args": ask("get_keyword_arguments").await?,
                "types": ask("get_keyword_types").await?,
                "doc": ask("get_keyword_documentation").await?,
            });
            all.insert(name, told);
        }
        Ok(all)
    }

    pub async fn run(
        &self,
        keyword: &str,
        by_position: Vec<Value>,
        by_name: BTreeMap<String, Value>,
    ) -> Result<Outcome, Error> {
        // Older servers know no third parameter.
        let by_name = (!by_name.is_empty()).then_some(Value::Struct(by_name));
        let params = [rpc::text(keyword), Value::Array(by_position)].into_iter().chain(by_name);
        Outcome::of(self.call("run_keyword", params.collect()).await?)
    }

    /// For a method that a server need not have.
    async fn ask(&self, method: &str, params: Vec<Value>) -> Result<Json, Error> {
        match self.call(method, params).await {
            Err(Error::Refused(_)) => Ok(Json::Null),
            answer => answer,
        }
    }

    async fn call(&self, method: &str, params: Vec<Value>) -> Result<Json, Error> {
        let mut slot = self.server.lock().await;
        // Out of its slot, the process ends with a call that is cut short, which it would otherwise stay busy with.
        let (url, server) = match (&self.source, slot.take()) {
            (Source::Url(url), _) => (url.clone(), None),
            (_, Some(server)) => (server.url.clone(), Some(server)),
            (Source::Command { program, arguments, folder }, None) => {
                let server = Server::start(program, arguments, folder, self.time_limit).await?;
                (server.url.clone(), Some(server))
            }
        };
        let answer = tokio::time::timeout(self.time_limit, rpc::call(&self.client, &url, method, params));
        match (answer.await.map_err(|_| Error::Hung(self.time_limit))?, server) {
            (Err(error @ Error::Unreachable(_)), Some(server)) => Err(server.explain(error).await),
            (answer, server) => {
                *slot = server;
                answer.map(rpc::as_json)
            }
        }
    }
}
