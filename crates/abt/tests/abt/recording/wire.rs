//! A DevTools connection of the test's own, beside abt's.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{Message, WebSocket, client};

pub struct Wire {
    socket: WebSocket<TcpStream>,
    calls: u64,
    pub events: Vec<Value>,
}

/// Tries until it gives something. The limit is only there to end a test that has failed.
#[track_caller]
pub fn until<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(began.elapsed() < Duration::from_secs(90), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(40));
    }
}

fn socket_address(port: u16) -> Option<String> {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).ok()?;
    write!(stream, "GET /json/version HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n\r\n").ok()?;
    let line = BufReader::new(stream).lines().map_while(Result::ok).find(|line| line.contains("ws://"))?;
    line.split('"').find(|part| part.starts_with("ws://")).map(String::from)
}

impl Wire {
    /// To a browser that was started with `--remote-debugging-port`.
    pub fn connect(port: u16) -> Self {
        let address = until("the browser", || socket_address(port));
        let stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(90))).and(stream.set_nodelay(true)).unwrap();
        Self { socket: client(address, stream).unwrap().0, calls: 0, events: vec![] }
    }

    pub fn post(&mut self, session: &str, method: &str, params: Value) {
        self.calls += 1;
        let mut command = json!({ "id": self.calls, "method": method, "params": params });
        if !session.is_empty() {
            command["sessionId"] = session.into();
        }
        self.socket.send(Message::text(command.to_string())).unwrap();
    }

    /// Null where the browser refuses, or where a dialog or the tab's end comes before the answer.
    pub fn call(&mut self, session: &str, method: &str, params: Value) -> Value {
        self.post(session, method, params);
        loop {
            let message = self.socket.read().unwrap_or_else(|error| panic!("no answer to {method}: {error}"));
            let mut message: Value = serde_json::from_slice(&message.into_data()).unwrap_or_default();
            if message["id"] == self.calls {
                return message["result"].take();
            }
            let has_ended =
                message["method"] == "Target.detachedFromTarget" && message["params"]["sessionId"] == session;
            let ends = has_ended || message["method"] == "Page.javascriptDialogOpening";
            self.events.push(message);
            if ends {
                return Value::Null;
            }
        }
    }

    /// Waits for an event, and gives its parameters.
    pub fn take(&mut self, method: &str) -> Value {
        until(method, || {
            self.call("", "Browser.getVersion", json!({}));
            let at = self.events.iter().position(|event| event["method"] == method)?;
            Some(self.events.remove(at)["params"].take())
        })
    }
}
