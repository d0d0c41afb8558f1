//! HTTP: routes, the cookie and the templates.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_TYPE, COOKIE, SET_COOKIE};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use minijinja::value::Serde;
use minijinja::{Environment, context};
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use crate::audits::{self, AuditPage};
use crate::memory::Memory;
use crate::orders::Orders;
use crate::visit::{Reply, Visit};
use crate::{Fault, customers, faults, insurance, postage, quiz, shop};

const COOKIE_NAME: &str = "demo";

const TEMPLATES: &[(&str, &str)] = &[
    ("layout.html", include_str!("../pages/layout.html")),
    ("fields.html", include_str!("../pages/fields.html")),
    ("home.html", include_str!("../pages/home.html")),
    ("audits.html", include_str!("../pages/audits.html")),
    ("not-found.html", include_str!("../pages/not-found.html")),
    ("sign-in.html", include_str!("../pages/sign-in.html")),
    ("customers.html", include_str!("../pages/customers.html")),
    ("customer.html", include_str!("../pages/customer.html")),
    ("insurance.html", include_str!("../pages/insurance.html")),
    ("orders.html", include_str!("../pages/orders.html")),
    ("order.html", include_str!("../pages/order.html")),
    ("quiz.html", include_str!("../pages/quiz.html")),
    ("postage.html", include_str!("../pages/postage.html")),
    ("shop.html", include_str!("../pages/shop.html")),
];

/// The running application. It stops when this is dropped.
#[derive(Debug)]
pub struct Server {
    address: SocketAddr,
    settings: String,
    _stop: oneshot::Sender<()>,
}

impl Server {
    /// Such as `http://127.0.0.1:8080`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// The lines of an abt.toml that name this server's database, and the port to which it sends mail.
    pub fn settings(&self) -> &str {
        &self.settings
    }
}

struct App {
    templates: Environment<'static>,
    faults: Vec<Fault>,
    orders: Orders,
}

/// Serves the demo on loopback with the named [`FAULTS`](crate::FAULTS) on. Port 0 is any free port.
pub async fn serve(port: u16, faults: &[String]) -> io::Result<Server> {
    let faults = faults::named(faults)?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(|error| {
        io::Error::new(error.kind(), format!("cannot serve the demo on port {port}: {error}"))
    })?;
    let address = listener.local_addr()?;
    let orders = Orders::open(format!("http://{address}")).await?;
    let settings = orders.settings();
    let mut app = App { templates: Environment::new(), faults, orders };
    for (name, source) in TEMPLATES.iter().chain(audits::TEMPLATES) {
        app.templates.add_template(name, source).map_err(io::Error::other)?;
    }
    let file = |kind: &'static str, text: &'static str| {
        get(move || async move { ([(CONTENT_TYPE, kind), (CACHE_CONTROL, "max-age=60")], text) })
    };
    let router = Router::new()
        .route("/demo.css", file("text/css", include_str!("../pages/demo.css")))
        .route("/confirm.js", file("text/javascript", include_str!("../pages/confirm.js")))
        .route("/picture.svg", file("image/svg+xml", include_str!("../pages/picture.svg")))
        .fallback(answer)
        .with_state(Arc::new(app));

    let (stop, stopped) = oneshot::channel();
    let until_dropped = async {
        stopped.await.ok();
    };
    tokio::spawn(axum::serve(listener, router).with_graceful_shutdown(until_dropped).into_future());
    Ok(Server { address, settings, _stop: stop })
}

fn route(posted: bool, path: &str, visit: &mut Visit) -> Reply {
    match (posted, path) {
        (false, "/") => Reply::Page("home.html", context! { faults => describe(visit.faults) }),
        (false, "/audits") => audits::index(),
        (false, "/sign-in") => Reply::Page("sign-in.html", context! {}),
        (true, "/sign-in") => customers::sign_in(visit),
        (true, "/sign-out") => customers::sign_out(visit),
        _ if path.starts_with("/customers") && visit.memory.user.is_none() => Reply::Go("/sign-in"),
        (false, "/customers") => customers::list(visit),
        (false, "/customers/edit") => customers::edit(visit),
        (true, "/customers/edit") => customers::save(visit),
        (true, "/customers/delete") => customers::delete(visit),
        (false, "/insurance") => Reply::Page("insurance.html", context! {}),
        (true, "/insurance") => insurance::quote(visit),
        (false, "/quiz") => quiz::start(visit),
        (true, "/quiz") => quiz::answer(visit),
        (false, "/postage") => Reply::Page("postage.html", context! {}),
        (true, "/postage") => postage::quote(visit),
        (false, "/shop") => shop::open(visit),
        (true, "/shop") => shop::act(visit),
        _ => Reply::NotFound,
    }
}

fn describe(faults: &[Fault]) -> Vec<String> {
    faults.iter().map(|fault| format!("{}: {}", fault.name, fault.description)).collect()
}

async fn answer(
    State(app): State<Arc<App>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let query = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
    let fields = query.chain(form_urlencoded::parse(&body)).map(|(name, value)| (name.into(), value.into()));
    let mut visit = Visit { memory: recall(&headers), fields: fields.collect(), faults: &app.faults };
    let audited = AuditPage::at(uri.path(), &app.faults);
    let reply = match &audited {
        Some(page) => page.reply().await,
        None if uri.path().starts_with("/orders") => {
            match app.orders.answer(method == Method::POST, uri.path(), &mut visit).await {
                Ok(reply) => reply,
                Err(error) => return (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
            }
        }
        None => route(method == Method::POST, uri.path(), &mut visit),
    };
    let response = match reply {
        Reply::Go(path) => Redirect::to(path).into_response(),
        Reply::Pdf(name, pdf) => {
            let disposition = format!("attachment; filename={name}");
            ([(CONTENT_TYPE, "application/pdf"), (CONTENT_DISPOSITION, &disposition)], pdf).into_response()
        }
        Reply::Page(template, page) => render(&app, template, page, &mut visit),
        // Without the cookie, so that a stray request cannot undo what a page has just stored.
        Reply::NotFound => {
            return (StatusCode::NOT_FOUND, render(&app, "not-found.html", context! {}, &mut visit))
                .into_response();
        }
    };
    let headers = [(SET_COOKIE, remember(&visit.memory)), (CACHE_CONTROL, "no-store".into())];
    let mut response = (headers, response).into_response();
    audited.inspect(|page| page.add_headers(response.headers_mut()));
    response
}

fn render(app: &App, template: &str, page: minijinja::Value, visit: &mut Visit) -> Response {
    let values = context! {
        page => page,
        user => visit.memory.user.clone(),
        notice => visit.memory.notice.take(),
        posted => Serde(&visit.fields),
    };
    match app.templates.get_template(template).and_then(|template| template.render(values)) {
        Ok(html) => Html(html).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

fn recall(headers: &HeaderMap) -> Memory {
    let cookies = headers.get_all(COOKIE).iter().flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
    cookies
        .flat_map(|cookie| form_urlencoded::parse(cookie.trim_ascii()))
        .find(|(name, _)| name == COOKIE_NAME)
        .and_then(|(_, json)| serde_json::from_str(&json).ok())
        .unwrap_or_default()
}

fn remember(memory: &Memory) -> String {
    format!("{COOKIE_NAME}={}; Path=/; HttpOnly; SameSite=Lax", memory.encoded())
}
