//! The studio's server. It gives out its page to any request that passes the guard, and all else only for the token.

mod guard;
mod page;
mod reports;

use std::convert::Infallible;
use std::io;
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use futures_util::StreamExt;
use tokio::sync::{mpsc, oneshot};

use self::guard::{Door, Listening};
pub use self::reports::Reports;
use crate::board::Board;
use crate::messages::command::Command;
use crate::messages::view::Reply;

const MOST_WAITING_COMMANDS: usize = 64;
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

pub type Requests = mpsc::Receiver<(Command, oneshot::Sender<Reply>)>;

/// It listens until it is dropped.
pub struct Server {
    /// The token follows the `#`, so no link and no history has it. A cookie would go to every port of the host.
    pub address: String,
    pub requests: Requests,
    pub reports: Reports,
    _listening: [Listening; 2],
}

#[derive(Clone)]
struct Line {
    board: Board,
    token: Arc<str>,
    commands: mpsc::Sender<(Command, oneshot::Sender<Reply>)>,
}

impl Server {
    pub async fn start(board: Board) -> io::Result<Self> {
        let (door, token) = (Door::open().await?, Arc::<str>::from(guard::token()?));
        let (commands, requests) = mpsc::channel(MOST_WAITING_COMMANDS);
        let routes = Router::new()
            .route("/command", post(command))
            .route_layer(from_fn_with_state(token.clone(), guard::needs_token))
            .route("/news/{token}", get(news))
            .fallback(get(page::file))
            .with_state(Line { board, commands, token: token.clone() });
        let (address, (reports, for_reports)) =
            (format!("{}/#{token}", door.origin), Reports::start().await?);
        Ok(Self { address, requests, reports, _listening: [door.serve(routes, POLICY), for_reports] })
    }
}

/// Server-sent events. Their request can have no header of its own, so the token is in its path.
async fn news(State(line): State<Line>, Path(token): Path<String>) -> Response {
    if !guard::is_token(token.as_bytes(), &line.token) {
        return StatusCode::FORBIDDEN.into_response();
    }
    let events = line.board.news().map(|news| Ok::<_, Infallible>(format!("data: {news}\n\n")));
    ([(CONTENT_TYPE, "text/event-stream")], Body::from_stream(events)).into_response()
}

async fn command(State(line): State<Line>, body: Bytes) -> Result<Response, StatusCode> {
    let command = serde_json::from_slice(&body).map_err(|_| StatusCode::BAD_REQUEST)?;
    let (answer, reply) = oneshot::channel();
    line.commands.send((command, answer)).await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
    let reply = reply.await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
    Ok(([(CONTENT_TYPE, "application/json")], serde_json::json!(reply).to_string()).into_response())
}
