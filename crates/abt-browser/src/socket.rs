//! A WebSocket that carries numbered commands and events, as DevTools and WebDriver BiDi both do.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

use crate::backend::HANG_LIMIT;
use crate::locked;

/// For a server that has left a socket unanswered before. Each case on the slow path would wait for it again.
const SECOND_CHANCE: Duration = Duration::from_secs(2);
static SILENT_SERVERS: Mutex<Vec<url::Origin>> = Mutex::new(vec![]);

#[derive(Debug)]
pub enum SocketError {
    Refused(String),
    Closed,
}

type Answer = Result<Value, SocketError>;

pub struct Event {
    /// The DevTools session; empty for the browser itself and for BiDi.
    pub session: String,
    pub method: String,
    pub params: Value,
}

/// Hears events in the order of the wire, before any reply that followed them. It must not block.
pub trait Listener: Send + Sync + 'static {
    fn hear(&self, socket: &Socket, event: Event);
    fn closed(&self);

    /// Whether the server sends nothing more until TCP has acknowledged its last message (Nagle's algorithm).
    /// With nothing to send back, the system would put that off by 40 ms or more.
    fn needs_acknowledgements(&self) -> bool {
        false
    }
}

pub struct Socket {
    outgoing: mpsc::UnboundedSender<Message>,
    /// None once the socket is closed.
    waiting: Mutex<Option<HashMap<u64, oneshot::Sender<Answer>>>>,
    next_id: AtomicU64,
}

fn command(id: u64, session: &str, method: &str, params: Value) -> Message {
    let mut message = json!({ "id": id, "method": method });
    message["params"] = params;
    if !session.is_empty() {
        message["sessionId"] = session.into();
    }
    Message::text(message.to_string())
}

async fn open(mut url: url::Url) -> Option<WebSocketStream<Box<dyn abt_net::Stream>>> {
    let (login, server) = (abt_net::login_header(&url), url.origin());
    url.set_username("").and(url.set_password(None)).ok()?;
    let mut request = url.as_str().into_client_request().ok()?;
    if let Some(login) = login {
        request.headers_mut().insert("Authorization", login.parse().ok()?);
    }
    let config =
        WebSocketConfig::default().read_buffer_size(16 << 10).max_frame_size(None).max_message_size(None);
    let opening = async {
        tokio_tungstenite::client_async_with_config(request, abt_net::connect(&url).await?, Some(config))
            .await
    };
    let limit = if locked(&SILENT_SERVERS).contains(&server) { SECOND_CHANCE } else { HANG_LIMIT };
    let opened = tokio::time::timeout(limit, opening).await;
    let mut silent = locked(&SILENT_SERVERS);
    silent.retain(|other| *other != server);
    silent.extend(opened.is_err().then_some(server));
    let opened = opened.ok()?.inspect_err(|error| tracing::warn!("a socket cannot be opened: {error}"));
    opened.ok().map(|(stream, _)| stream)
}

impl Socket {
    pub async fn connect(url: &str, listener: Arc<impl Listener>) -> Option<Arc<Self>> {
        let (mut sink, mut source) = open(url.parse().ok()?).await?.split();
        let (outgoing, mut queue) = mpsc::unbounded_channel();
        let socket = Arc::new(Self {
            outgoing,
            waiting: Mutex::new(Some(HashMap::new())),
            next_id: AtomicU64::new(1),
        });

        tokio::spawn(async move {
            let mut batch = vec![];
            while queue.recv_many(&mut batch, 256).await > 0 {
                for message in batch.drain(..) {
                    sink.feed(message).await?;
                }
                sink.flush().await?;
            }
            sink.close().await
        });
        let reader = Arc::downgrade(&socket);
        tokio::spawn(async move {
            while let Some(Ok(message)) = source.next().await {
                let Some(socket) = reader.upgrade() else { return };
                if let Message::Text(text) = message {
                    if listener.needs_acknowledgements() {
                        // A pong asks for no answer (RFC 6455, 5.5.3).
                        let _ = socket.outgoing.send(Message::Pong(Default::default()));
                    }
                    socket.receive(&text, &*listener);
                }
            }
            listener.closed();
            if let Some(socket) = reader.upgrade() {
                locked(&socket.waiting).take();
            }
        });
        Some(socket)
    }

    fn receive(&self, text: &str, listener: &impl Listener) {
        let mut message = crate::json::parse(text.as_bytes()).unwrap_or_default();
        if let Some(id) = message["id"].as_u64() {
            let Some(reply) = locked(&self.waiting).as_mut().and_then(|waiting| waiting.remove(&id)) else {
                return;
            };
            let _ = reply.send(match (message["error"]["message"].as_str(), message["error"].as_str()) {
                (Some(cause), _) => Err(SocketError::Refused(cause.into())),
                (_, Some(code)) => {
                    Err(SocketError::Refused(format!("{code}: {}", crate::json::text(&message["message"]))))
                }
                _ => Ok(message["result"].take()),
            });
        } else if let Some(method) = message["method"].as_str().map(String::from) {
            let session = message["sessionId"].as_str().unwrap_or_default().into();
            listener.hear(self, Event { session, method, params: message["params"].take() });
        }
    }

    fn write(&self, id: u64, session: &str, method: &str, params: Value) {
        let _ = self.outgoing.send(command(id, session, method, params));
    }

    /// Posts a command once `hold` has ended, or at once if there is none.
    pub fn post_after(
        &self,
        hold: Option<impl Future<Output = ()> + Send + 'static>,
        session: &str,
        method: &str,
        params: Value,
    ) {
        let Some(hold) = hold else { return self.post(session, method, params) };
        let message = command(self.next_id.fetch_add(1, Ordering::Relaxed), session, method, params);
        let outgoing = self.outgoing.downgrade();
        tokio::spawn(async move {
            hold.await;
            outgoing.upgrade().map(|outgoing| outgoing.send(message))
        });
    }

    /// Sends a command whose reply does not matter.
    pub fn post(&self, session: &str, method: &str, params: Value) {
        self.write(self.next_id.fetch_add(1, Ordering::Relaxed), session, method, params);
    }

    /// Sends at once, so commands go out in order even if their replies are awaited later.
    pub fn send(&self, session: &str, method: &str, params: Value) -> impl Future<Output = Answer> + use<> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let (reply, answer) = oneshot::channel();
        if let Some(waiting) = locked(&self.waiting).as_mut() {
            // A closed tab never answers, and whoever asked has stopped waiting.
            waiting.retain(|_, reply| !reply.is_closed());
            waiting.insert(id, reply);
        }
        self.write(id, session, method, params);
        async { answer.await.unwrap_or(Err(SocketError::Closed)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Echo {
        needs_acknowledgements: bool,
    }

    impl Listener for Echo {
        fn hear(&self, socket: &Socket, _: Event) {
            socket.post("", "heard", json!({}));
        }

        fn closed(&self) {}

        fn needs_acknowledgements(&self) -> bool {
            self.needs_acknowledgements
        }
    }

    #[tokio::test]
    async fn only_a_server_that_needs_it_gets_a_pong_for_its_message() {
        for needs_acknowledgements in [true, false] {
            let port = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
            let url = format!("ws://{}", port.local_addr().unwrap());
            let server = async {
                let mut peer = tokio_tungstenite::accept_async(port.accept().await.unwrap().0).await.unwrap();
                peer.send(Message::text(r#"{ "method": "news" }"#)).await.unwrap();
                peer.next().await.unwrap().unwrap()
            };
            let (socket, first) =
                tokio::join!(Socket::connect(&url, Arc::new(Echo { needs_acknowledgements })), server);
            assert!(socket.is_some());
            assert_eq!(first.is_pong(), needs_acknowledgements);
        }
    }
}
