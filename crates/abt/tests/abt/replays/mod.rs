//! The replay of a failed case: what is kept of it, and how the report shows it.

mod keeping;
mod reader;
mod viewing;

use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use abt_journal::Case;
use serde_json::Value;

use crate::project::Project;
use crate::site::{Site, reply};

const PASSWORD: &str = "tulip-Gx7-harbour";
const ROWS: &str = "setting | timeout | 3
    test case | Order
    navigate | /
    enter | Name | Ann
    enter | Password | #pw
    select | Size | Large
    set | Gift | on
    enter | Street | Mill Lane
    click | Far down
    hover | Menu
    click | Save
    get text | id=city | >>city
    check text | id=status | Saved
    click | Terms
    switch to tab | Terms
    click | Acept";

/// A page with all that a replay must keep, and must not.
struct Shop {
    site: Site,
    other: Site,
    is_broken: Arc<AtomicBool>,
}

fn shop() -> Shop {
    let typed = |kind: &str, body: &[u8]| Some(reply(200, &format!("Content-Type: {kind}"), body));
    let other = Site::serve_replies(move |path| match path {
        "/other.css" => typed("text/css", b"td { color: rgb(0, 0, 2) }"),
        _ => typed("text/html", b"<label>Street <input></label>"),
    });
    let page = include_str!("shop.html").replace("OTHER", &other.url.replace("127.0.0.1", "localhost"));
    let font =
        Command::new("fc-match").args(["--format=%{file}", "serif"]).output().expect("fontconfig is there");
    let font = std::fs::read(String::from_utf8(font.stdout).unwrap()).unwrap();
    let is_broken = Arc::new(AtomicBool::new(true));
    let fails = is_broken.clone();
    let svg = |inside: &str| {
        format!("<svg xmlns='http://www.w3.org/2000/svg' width='33' height='22'>{inside}</svg>")
    };
    let site = Site::serve_replies(move |path| match path.split('?').next()? {
        "/" => {
            let headers = "Content-Type: text/html\r\nSet-Cookie: sid=cookie-token-5512; HttpOnly";
            Some(reply(200, headers, &page))
        }
        "/css/main.css" => typed(
            "text/css",
            b"@import 'more.css'; @font-face { font-family: Own; src: url(../own.ttf) }
            h1 { font-family: Own; background: url(../logo.svg) no-repeat right }
            .item { display: none } .menu:hover .item { display: inline }",
        ),
        "/css/more.css" => typed("text/css", b"h1 { color: rgb(0, 0, 1) }"),
        "/own.ttf" => typed("font/ttf", &font),
        "/logo.svg" => typed("image/svg+xml", svg("<rect width='33' height='22' fill='teal'/>").as_bytes()),
        "/sprite.svg" => {
            typed("image/svg+xml", svg("<symbol id='dot'><circle cx='9' cy='9' r='7'/></symbol>").as_bytes())
        }
        "/second" => typed("text/html", b"<title>Terms</title><p>Read this</p><button>Accept</button>"),
        "/api/orders/17" if fails.load(Ordering::Relaxed) => Some(reply(
            500,
            "Content-Type: text/plain",
            "The disk is full. cookie-token-5512 header-token-5512",
        )),
        _ => typed("text/plain", b"Saved"),
    });
    Shop { site, other, is_broken }
}

/// A replay's file, or an asset's.
fn read_script(project: &Project, path: &str) -> Value {
    let script = project.read(path);
    serde_json::from_str(script.strip_prefix("abtReplay(").unwrap().strip_suffix(");\n").unwrap()).unwrap()
}

pub fn replay_of(project: &Project, case: &Case) -> Value {
    read_script(project, &format!("out/{}", case.replay.as_ref().expect("it has a replay").file))
}
