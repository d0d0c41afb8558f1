//! The studio: a page beside the application, in which a tester records, picks, steps and runs.
//!
//! The page sends commands through the server. One task, the desk, carries them out, hears from the engine and
//! the recorder, and puts what the page is to show on a board. The page waits for the board to change.

mod application;
mod board;
mod books;
mod case;
mod desk;
mod host;
mod messages;
mod recording;
mod repair;
mod rows;
mod run_all;
mod server;
mod session;

use std::path::PathBuf;
use std::sync::Arc;

use abt_engine::Result;
pub use host::{Checked, Host, Secrets, Setup, Watch};

use crate::desk::Desk;
use crate::server::Server;

pub struct Studio {
    desk: Desk,
    server: Server,
}

impl Studio {
    /// Checks the workbooks, and listens on a free port of 127.0.0.1.
    pub async fn start(host: Arc<dyn Host>, setup: Setup) -> Result<Self> {
        let board = board::Board::default();
        let server = Server::start(board.clone()).await?;
        Ok(Self { desk: Desk::new(host, setup, board, server.reports.clone()).await?, server })
    }

    /// It holds the token, so whoever has it can drive the studio.
    pub fn address(&self) -> &str {
        &self.server.address
    }

    /// Works until `end` comes. Gives the file that keeps the recorded rows which the tester has not saved.
    pub async fn serve(mut self, end: impl Future<Output = ()>) -> Result<Option<PathBuf>> {
        tokio::select! {
            () = self.desk.work(&mut self.server.requests) => {}
            () = end => {}
        }
        drop(self.server);
        self.desk.close().await
    }
}
