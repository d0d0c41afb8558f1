//! An SMTP server that keeps every mail that it is given, and passes none on.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use abt::{Error, Result};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream, lookup_host};
use tokio::task::JoinSet;

use super::message::{LARGEST, Mail};
use super::store::Store;

const LONGEST_COMMAND: u64 = 16 << 10;
const MOST_RECIPIENTS: usize = 1000;
const MOST_CONNECTIONS: usize = 200;
/// SIZE is left out: a sender that knew the limit would keep a larger mail to itself, and no check would learn of it.
const ABILITIES: &str = "250-abt\r\n250-8BITMIME\r\n250-SMTPUTF8\r\n250 AUTH PLAIN LOGIN CRAM-MD5";

/// It listens until it is dropped.
pub struct Listener {
    _tasks: JoinSet<()>,
    was_asked_for_tls: Arc<AtomicBool>,
}

impl Listener {
    pub async fn start(host: &str, port: u16, store: &Arc<Store>) -> Result<Self> {
        let refused = |cause: io::Error| {
            let hint = match cause.kind() {
                ErrorKind::AddrInUse => {
                    "another program or another run of abt has this port: stop it, or give `mailbox` in abt.toml and the application another port"
                }
                ErrorKind::PermissionDenied => "give `mailbox` in abt.toml a port above 1023, such as 2525",
                _ => {
                    "with smtp:// abt itself is the mail server, so the host must be this machine; to read a mailbox elsewhere, use imaps://"
                }
            };
            Error::new(format!("abt cannot listen for mail on {host}:{port}: {cause}")).with_hint(hint)
        };
        let mut addresses: Vec<_> = lookup_host((host, port)).await.map_err(refused)?.collect();
        addresses.sort();
        addresses.dedup();
        let (mut tasks, was_asked_for_tls) = (JoinSet::new(), Arc::<AtomicBool>::default());
        for address in addresses {
            match TcpListener::bind(address).await {
                Ok(socket) => drop(tasks.spawn(serve(socket, store.clone(), was_asked_for_tls.clone()))),
                // `localhost` has an IPv6 address also on a machine that cannot use it.
                Err(cause) if cause.kind() != ErrorKind::AddrInUse && !tasks.is_empty() => {}
                Err(cause) => return Err(refused(cause)),
            }
        }
        Ok(Self { _tasks: tasks, was_asked_for_tls })
    }

    pub fn was_asked_for_tls(&self) -> bool {
        self.was_asked_for_tls.load(Ordering::Relaxed)
    }
}

async fn serve(socket: TcpListener, store: Arc<Store>, was_asked_for_tls: Arc<AtomicBool>) {
    let mut sessions = JoinSet::new();
    loop {
        let Ok((mut stream, _)) = socket.accept().await else {
            // The process may be out of file handles for a moment.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        while sessions.try_join_next().is_some() {}
        if sessions.len() >= MOST_CONNECTIONS {
            stream.write_all(b"421 Too many connections\r\n").await.ok();
            continue;
        }
        stream.set_nodelay(true).ok();
        let (store, was_asked_for_tls) = (store.clone(), was_asked_for_tls.clone());
        sessions.spawn(
            Session { stream: BufReader::new(stream), store, was_asked_for_tls, recipients: None }.run(),
        );
    }
}

struct Session {
    stream: BufReader<TcpStream>,
    store: Arc<Store>,
    was_asked_for_tls: Arc<AtomicBool>,
    /// Of the mail that is being given.
    recipients: Option<Vec<String>>,
}

impl Session {
    async fn run(mut self) -> io::Result<()> {
        const TLS_HANDSHAKE: u8 = 22;
        self.say("220 abt ESMTP").await?;
        if self.stream.fill_buf().await?.first() == Some(&TLS_HANDSHAKE) {
            self.was_asked_for_tls.store(true, Ordering::Relaxed);
            return Ok(());
        }
        loop {
            let line = self.command().await?;
            let (verb, rest) = line.split_once(' ').unwrap_or((&line, ""));
            let verb = verb.to_ascii_uppercase();
            let reply = match (verb.as_str(), &mut self.recipients) {
                ("EHLO" | "HELO" | "RSET", recipients) => {
                    *recipients = None;
                    if verb == "EHLO" { ABILITIES } else { "250 OK" }
                }
                ("AUTH", _) => self.sign_in(rest).await?,
                ("MAIL", recipients) => {
                    *recipients = Some(Vec::new());
                    "250 OK"
                }
                ("RCPT", Some(all)) if all.len() >= MOST_RECIPIENTS => "452 Too many recipients",
                ("RCPT", Some(all)) => address_in(rest).map_or("501 Write RCPT TO:<address>", |address| {
                    all.push(address.into());
                    "250 OK"
                }),
                ("DATA", Some(all)) if !all.is_empty() => self.receive().await?,
                ("RCPT" | "DATA", _) => "503 The order is MAIL, RCPT, DATA",
                ("NOOP", _) => "250 OK",
                ("VRFY", _) => "252 Every address is accepted",
                ("QUIT", _) => return self.say("221 Bye").await,
                ("STARTTLS", _) => {
                    self.was_asked_for_tls.store(true, Ordering::Relaxed);
                    "502 abt takes mail without TLS"
                }
                // A web page can make a browser send its lines here.
                ("GET" | "POST", _) => return self.say("554 This is a mail server").await,
                _ => "500 Unknown command",
            };
            self.say(reply).await?;
        }
    }

    async fn say(&mut self, reply: &str) -> io::Result<()> {
        self.stream.write_all(format!("{reply}\r\n").as_bytes()).await
    }

    /// A line with its end, or the next `longest` bytes of it.
    async fn read(&mut self, longest: u64) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        (&mut self.stream).take(longest).read_until(b'\n', &mut line).await?;
        if line.is_empty() { Err(ErrorKind::UnexpectedEof.into()) } else { Ok(line) }
    }

    async fn command(&mut self) -> io::Result<String> {
        let line = self.read(LONGEST_COMMAND).await?;
        if !line.ends_with(b"\n") {
            self.say("500 The line is too long").await?;
            return Err(ErrorKind::InvalidData.into());
        }
        Ok(String::from_utf8_lossy(&line).trim().into())
    }

    /// Asks what the mechanism asks, and accepts any answer.
    async fn sign_in(&mut self, arguments: &str) -> io::Result<&'static str> {
        let mut words = arguments.split_whitespace();
        // In base64: `Username:`, `Password:` and `<1@abt>`.
        let questions: &[&str] = match words.next().unwrap_or_default().to_ascii_uppercase().as_str() {
            "LOGIN" => &["VXNlcm5hbWU6", "UGFzc3dvcmQ6"],
            "CRAM-MD5" => &["PDFAYWJ0Pg=="],
            _ => &[""],
        };
        for question in questions.iter().skip(words.count()) {
            self.say(&format!("334 {question}")).await?;
            if self.command().await? == "*" {
                return Ok("501 Cancelled");
            }
        }
        Ok("235 Accepted")
    }

    /// The mail is in the store before the sender hears that it was taken.
    async fn receive(&mut self) -> io::Result<&'static str> {
        self.say("354 Go on").await?;
        let (mut bytes, mut starts_line, mut is_too_large) = (Vec::new(), true, false);
        loop {
            let piece = self.read(1 << 20).await?;
            let content = match piece.strip_prefix(b".").filter(|_| starts_line) {
                Some(b"\r\n" | b"\n") => break,
                unstuffed => unstuffed.unwrap_or(&piece),
            };
            is_too_large |= bytes.len() + content.len() > LARGEST;
            if !is_too_large {
                bytes.extend_from_slice(content);
            }
            starts_line = piece.ends_with(b"\n");
        }
        let envelope = self.recipients.take();
        let mail = tokio::task::spawn_blocking(move || Mail::parse(&bytes, envelope, is_too_large)).await?;
        self.store.add(None, mail);
        Ok(if is_too_large { "552 The mail is too large" } else { "250 OK" })
    }
}

/// Of `TO:<ann@shop.test> NOTIFY=NEVER`. Some senders leave out the brackets.
fn address_in(arguments: &str) -> Option<&str> {
    let path = arguments.split_once(':')?.1;
    let address = match path.split_once('>') {
        Some((start, _)) => start.rsplit('<').next(),
        None => path.split_whitespace().next(),
    };
    address.map(str::trim).filter(|address| !address.is_empty())
}
