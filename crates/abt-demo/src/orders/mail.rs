//! The mail that asks for an approval. It goes to a free port on loopback, where a run of abt is to listen.

use std::error::Error;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use lettre::message::MultiPart;
use lettre::{Message, SmtpTransport, Transport};
use tokio::net::TcpSocket;

use super::store::Order;

const TIME_LIMIT: Duration = Duration::from_secs(10);

pub struct Mailer {
    address: SocketAddr,
    /// On Linux, a socket that does not listen keeps its port from being handed out, and still lets abt listen there.
    _reservation: Option<TcpSocket>,
}

impl Mailer {
    pub fn new() -> io::Result<Self> {
        let socket = TcpSocket::new_v4()?;
        socket.set_reuseaddr(true)?;
        socket.bind((Ipv4Addr::LOCALHOST, 0).into())?;
        Ok(Self { address: socket.local_addr()?, _reservation: cfg!(target_os = "linux").then_some(socket) })
    }

    pub fn address(&self) -> String {
        format!("smtp://{}", self.address)
    }

    pub async fn ask_for_approval(
        &self,
        order: &Order,
        link: &str,
    ) -> Result<(), Box<dyn Error + Send + Sync>> {
        let news = format!("{} has ordered {} × {}.", order.buyer, order.quantity, order.item);
        let html = format!(
            "<p>{}</p><p><a href=\"{link}\">Review the order</a></p>",
            news.replace('&', "&amp;").replace('<', "&lt;")
        );
        let mail = Message::builder()
            .from("orders@example.com".parse()?)
            .to("manager@example.com".parse()?)
            .subject(format!("Please approve order {}", order.number))
            .multipart(MultiPart::alternative_plain_html(
                format!("{news}\n\nReview the order: {link}"),
                html,
            ))?;
        let server = SmtpTransport::builder_dangerous(self.address.ip().to_string());
        let server = server.port(self.address.port()).timeout(Some(TIME_LIMIT)).build();
        tokio::task::spawn_blocking(move || server.send(&mail)).await??;
        Ok(())
    }
}
