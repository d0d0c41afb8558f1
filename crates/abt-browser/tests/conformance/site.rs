//! The loopback server that the tests' pages come from. `127.0.0.1` and `localhost` are two sites to a browser.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, Query};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::Html;
use axum::routing::{any, get};
use futures_util::{StreamExt, stream};

use crate::support::RUNTIME;

pub type Params = Query<HashMap<String, String>>;

static PAGES: Mutex<Vec<String>> = Mutex::new(vec![]);

static PORT: LazyLock<u16> = LazyLock::new(|| {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    RUNTIME
        .spawn(async { axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), routes()).await });
    port
});

pub fn ms_of(params: &Params) -> Duration {
    Duration::from_millis(params.get("ms").map_or(0, |ms| ms.parse().unwrap()))
}

pub async fn delay(params: &Params) {
    tokio::time::sleep(ms_of(params)).await;
}

fn routes() -> Router {
    let page = async |Path(number): Path<usize>, params: Params| {
        delay(&params).await;
        let policy = params.get("policy").map(|policy| [(header::CONTENT_SECURITY_POLICY, policy.clone())]);
        (policy, Html(PAGES.lock().unwrap()[number].clone()))
    };
    let say = async |Path(text): Path<String>, params: Params, body: Body| {
        // A reply that comes before a large body has been read can end the connection under the browser.
        axum::body::to_bytes(body, usize::MAX).await.ok();
        delay(&params).await;
        text
    };
    let endless = async || {
        Body::from_stream(stream::iter([Ok::<_, std::io::Error>("data: 1\n\n")]).chain(stream::pending()))
    };
    let trickle = async |Path(text): Path<String>, params: Params| {
        let rest = async move {
            delay(&params).await;
            text
        };
        let parts = stream::iter([" ".to_owned()]).chain(stream::once(rest));
        ([(header::CONTENT_TYPE, "application/json")], Body::from_stream(parts.map(Ok::<_, std::io::Error>)))
    };
    let cookies = async |headers: HeaderMap| {
        format!("Cookies: [{}]", headers.get("cookie").map_or("", |value| value.to_str().unwrap()))
    };
    // The login is ann:p@ss.
    let private = async |headers: HeaderMap| match headers
        .get("authorization")
        .is_some_and(|login| login == "Basic YW5uOnBAc3M=")
    {
        true => Ok(Html(
            "<body>Private<script>fetch('private').then(reply => reply.ok && document.body.append('Fetched'))</script>",
        )),
        false => Err((StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Basic realm=shop")])),
    };
    crate::channels::routes()
        .merge(crate::identity::routes())
        .merge(crate::isolation::routes())
        .route("/private", get(private))
        .route("/failing", get(async || (StatusCode::INTERNAL_SERVER_ERROR, "Sorry")))
        .route("/page/{number}", any(page))
        .route("/say/{text}", any(say))
        .route("/trickle/{text}", any(trickle))
        .route("/stream", get(endless))
        .route("/cookies", get(cookies))
        .route(
            "/language",
            get(async |headers: HeaderMap| {
                headers.get("accept-language").map_or(vec![], |tags| tags.as_bytes().into())
            }),
        )
        .route(
            "/kept.js",
            get(async || {
                (
                    [(header::CACHE_CONTROL, "max-age=999"), (header::CONTENT_TYPE, "text/javascript")],
                    "document.title = 'Real'",
                )
            }),
        )
        .route(
            "/sign-in",
            get(async || ([(header::SET_COOKIE, "session=abc; HttpOnly; Path=/")], "Signed in")),
        )
        .route("/nothing", get(async || StatusCode::NO_CONTENT))
        .route(
            "/report",
            get(async || ([(header::CONTENT_DISPOSITION, "attachment; filename=report.csv")], "a,b\n1,2\n")),
        )
        .route("/worker.js", get(async || ([(header::CONTENT_TYPE, "text/javascript")], "")))
        .fallback(async || (StatusCode::NOT_FOUND, "Not found"))
}

pub fn url(path: &str) -> String {
    format!("http://127.0.0.1:{}{path}", *PORT)
}

/// Serves a page, and gives its address.
pub fn serve(html: &str) -> String {
    let mut pages = PAGES.lock().unwrap();
    pages.push(format!("<!doctype html><meta charset=utf-8><link rel=icon href=data:,>{html}"));
    url(&format!("/page/{}", pages.len() - 1))
}

pub fn on_other_site(url: &str) -> String {
    url.replace("127.0.0.1", "localhost")
}

/// An address on which nothing listens, for as long as the socket is kept.
pub fn dead_address() -> (tokio::net::TcpSocket, String) {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}/", socket.local_addr().unwrap());
    (socket, url)
}
