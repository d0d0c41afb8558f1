//! The test site's sockets, event streams and jobs. Each is known by a name of the page's choosing.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::Body;
use axum::extract::ws::{Message, WebSocket};
use axum::extract::{Path, WebSocketUpgrade};
use axum::http::header;
use axum::routing::{any, get, post};
use futures_util::{StreamExt, stream};
use tokio::sync::broadcast;

use crate::site::{Params, delay, ms_of};

static NEWS: LazyLock<broadcast::Sender<(String, String)>> = LazyLock::new(|| broadcast::channel(256).0);
static JOBS: LazyLock<Mutex<HashMap<String, Instant>>> = LazyLock::new(Mutex::default);

fn push_later(name: String, text: String, after: Duration) {
    tokio::spawn(async move {
        tokio::time::sleep(after).await;
        NEWS.send((name, text)).ok();
    });
}

/// Answers `300 Hello;600 Again` with each text after its milliseconds, and anything else not at all.
async fn converse(name: String, mut socket: WebSocket, greets: Option<Duration>) {
    let mut news = NEWS.subscribe();
    greets.into_iter().for_each(|after| push_later(name.clone(), "hello".into(), after));
    loop {
        tokio::select! {
            message = socket.recv() => {
                let Some(Ok(Message::Text(asked))) = message else { return };
                for (ms, text) in asked.split(';').filter_map(|part| part.split_once(' ')) {
                    ms.parse().into_iter().for_each(|ms| push_later(name.clone(), text.into(), Duration::from_millis(ms)));
                }
            }
            Ok((to, text)) = news.recv() => if to == name {
                socket.send(Message::text(text)).await.ok();
            }
        }
    }
}

pub fn routes() -> Router {
    let socket = async |Path(name): Path<String>, params: Params, upgrade: WebSocketUpgrade| {
        upgrade.on_upgrade(move |socket| {
            converse(name, socket, params.contains_key("ms").then(|| ms_of(&params)))
        })
    };
    let events = async |Path(name): Path<String>| {
        let news = stream::unfold(NEWS.subscribe(), async |mut news| Some((news.recv().await.ok()?, news)));
        let own = news.filter_map(move |(to, text)| {
            std::future::ready((to == name).then(|| format!("data: {text}\n\n")))
        });
        let all = stream::iter([": open\n\n".to_owned()]).chain(own);
        ([(header::CONTENT_TYPE, "text/event-stream")], Body::from_stream(all.map(Ok::<_, std::io::Error>)))
    };
    let next = async |Path(name): Path<String>| {
        let mut news = NEWS.subscribe();
        loop {
            if let Some((_, text)) = news.recv().await.ok().filter(|(to, _)| *to == name) {
                return text;
            }
        }
    };
    let push = async |Path((name, text)): Path<(String, String)>, params: Params| {
        push_later(name, text, ms_of(&params))
    };
    let job = async |Path((name, text)): Path<(String, String)>, params: Params| {
        let began = *JOBS.lock().unwrap().entry(name).or_insert_with(Instant::now);
        if began.elapsed() < ms_of(&params) { "pending".into() } else { text }
    };
    let script = async |params: Params| {
        delay(&params).await;
        ([(header::CONTENT_TYPE, "text/javascript")], params["code"].clone())
    };
    Router::new()
        .route("/socket/{name}", any(socket))
        .route("/events/{name}", get(events))
        .route("/next/{name}", get(next))
        .route("/push/{name}/{text}", post(push))
        .route("/job/{name}/{text}", any(job))
        .route("/script", get(script))
}
