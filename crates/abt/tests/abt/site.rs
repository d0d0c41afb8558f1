//! A web server on loopback whose pages a test writes, and that tells the test what was asked for.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

type Pages = dyn Fn(&str) -> Option<Vec<u8>> + Send + Sync;

pub struct Site {
    pub url: String,
    asked: Arc<(Mutex<Vec<String>>, Condvar)>,
}

impl Site {
    /// `pages` gives the HTML for a path with its query, `->` and the address of a redirect, or `None` to never answer.
    pub fn serve(pages: impl Fn(&str) -> Option<String> + Send + Sync + 'static) -> Self {
        Self::serve_replies(move |path| {
            let page = pages(path)?;
            let kind = if path.ends_with(".css") { "css" } else { "html" };
            Some(match page.strip_prefix("->") {
                Some(next) => reply(302, &format!("Location: {next}"), ""),
                None => reply(200, &format!("Content-Type: text/{kind}; charset=utf-8"), page),
            })
        })
    }

    /// The same for whole replies, which [`reply`] makes.
    pub fn serve_replies(pages: impl Fn(&str) -> Option<Vec<u8>> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self { url: format!("http://{}", listener.local_addr().unwrap()), asked: Arc::default() };
        let (pages, asked) = (Arc::new(pages), site.asked.clone());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (pages, asked) = (pages.clone(), asked.clone());
                std::thread::spawn(move || answer(stream, &*pages, &asked));
            }
        });
        site
    }

    pub fn asked(&self) -> Vec<String> {
        self.asked.0.lock().unwrap().clone()
    }

    pub fn wait_until_asked(&self, path: &str) {
        let is_missing = |asked: &mut Vec<String>| !asked.iter().any(|asked| asked == path);
        let waited = self.asked.1.wait_timeout_while(
            self.asked.0.lock().unwrap(),
            Duration::from_secs(120),
            is_missing,
        );
        assert!(!waited.unwrap().1.timed_out(), "nothing asked for {path}");
    }
}

fn answer(mut stream: TcpStream, pages: &Pages, asked: &(Mutex<Vec<String>>, Condvar)) -> Option<()> {
    let mut lines = BufReader::new(stream.try_clone().ok()?).lines().map_while(Result::ok);
    let path = lines.next()?.split(' ').nth(1)?.to_owned();
    lines.find(String::is_empty)?;
    if path != "/favicon.ico" {
        asked.0.lock().unwrap().push(path.clone());
        asked.1.notify_all();
    }
    let Some(page) = pages(&path) else { return lines.next().map(drop) };
    stream.write_all(&page).ok()
}

pub fn reply(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let length = body.as_ref().len();
    let head = format!(
        "HTTP/1.1 {status} Reply\r\n{headers}\r\nCache-Control: no-store\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n"
    );
    [head.as_bytes(), body.as_ref()].concat()
}
