//! An API on loopback that sets cookies, redirects, and tells a test each request in full.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

pub struct Api {
    pub url: String,
    asked: Arc<Mutex<Vec<String>>>,
}

impl Api {
    pub fn serve() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let api = Self { url: format!("http://{}", listener.local_addr().unwrap()), asked: Arc::default() };
        let asked = api.asked.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let asked = asked.clone();
                std::thread::spawn(move || answer(stream, &asked));
            }
        });
        api
    }

    /// Each with its headers, an empty line and its body.
    pub fn asked(&self) -> Vec<String> {
        self.asked.lock().unwrap().clone()
    }
}

fn answer(stream: TcpStream, asked: &Mutex<Vec<String>>) -> Option<()> {
    let mut stream = BufReader::new(stream);
    let head: Vec<_> =
        (&mut stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| {
        head.iter()
            .find_map(|line| Some(line.split_once(": ").filter(|own| own.0.eq_ignore_ascii_case(name))?.1))
    };
    let mut body = String::new();
    (&mut stream)
        .take(header("content-length").map_or(Some(0), |length| length.parse().ok())?)
        .read_to_string(&mut body)
        .ok()?;
    let address = head.first()?.split(' ').nth(1)?;
    let mut asked = asked.lock().unwrap();
    let times = asked.iter().filter(|earlier| earlier.starts_with(&head[0])).count();
    asked.push(format!("{}\n\n{body}", head.join("\n")));
    drop(asked);

    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let (kind, rest) = path[1..].split_once('/').unwrap_or((&path[1..], ""));
    let json = |charset: &str| format!("Content-Type: application/json{charset}\r\n");
    let name = r#"{"name": "Müller"}"#;
    let (status, headers, body): (&str, String, Vec<u8>) = match (kind, rest) {
        ("go", status) => (status, format!("Location: {query}\r\n"), vec![]),
        ("loop", _) => ("302", "Location: /loop\r\n".into(), vec![]),
        ("enter", user) => (
            "303",
            format!("Set-Cookie: user={user}; Path=/; HttpOnly; SameSite=Lax\r\nLocation: /me\r\n"),
            vec![],
        ),
        ("leave", _) => ("200", "Set-Cookie: user=; Path=/; Max-Age=0\r\n".into(), vec![]),
        ("me", _) => {
            let page = format!("<title>{}</title>Hello", header("cookie").unwrap_or("nobody"));
            ("200", "Content-Type: text/html\r\n".into(), page.into())
        }
        ("text", "iso-8859-1") => {
            ("200", json("; charset=ISO-8859-1"), name.chars().map(|c| c as u8).collect())
        }
        ("text", "utf-16le") => {
            ("200", json(";charset=\"utf-16\""), name.encode_utf16().flat_map(u16::to_le_bytes).collect())
        }
        ("text", _) => ("200", json(""), format!("\u{feff}{name}").into()),
        ("token", _) => ("200", json(""), r#"{"sha1": "MARKER-1"}"#.into()),
        ("job", _) if times == 0 => ("404", String::new(), vec![]),
        ("job", _) => {
            let state = if times < 3 { "queued" } else { "done" };
            ("200", json(""), format!(r#"{{"jobs": [{{"id": 6}}, {{"id": 7, "state": "{state}"}}]}}"#).into())
        }
        ("large", _) => ("200", String::new(), vec![b' '; 21 << 20]),
        _ => ("200", "Content-Type: text/html\r\n".into(), "OK".into()),
    };
    let head = format!(
        "HTTP/1.1 {status} Reply\r\n{headers}Cache-Control: no-store\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    stream.get_mut().write_all(&[head.into_bytes(), body].concat()).ok()
}
