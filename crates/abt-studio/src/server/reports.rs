//! Serves the reports of the studio's runs. They hold text from the application, so they get an origin of their own.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::extract::{self, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::get;

use super::guard::{self, Door, Listening};
use super::page::content_type;

const POLICY: &str = "connect-src 'self'; worker-src 'none'; form-action 'none'; frame-ancestors 'self'";

#[derive(Clone)]
pub struct Reports {
    origin: Arc<str>,
    /// Each under a token of its own.
    folders: Arc<Mutex<Vec<(String, PathBuf)>>>,
}

impl Reports {
    pub(super) async fn start() -> io::Result<(Self, Listening)> {
        let door = Door::open().await?;
        let reports = Self { origin: door.origin.clone(), folders: Arc::default() };
        let routes = Router::new().route("/{token}/{*file}", get(file)).with_state(reports.clone());
        Ok((reports, door.serve(routes, POLICY)))
    }

    /// The address of the report in this folder.
    pub fn publish(&self, folder: &Path) -> io::Result<String> {
        let (token, folder) = (guard::token()?, folder.canonicalize()?);
        let address = format!("{}/{token}/report.html", self.origin);
        self.folders.lock().unwrap_or_else(PoisonError::into_inner).push((token, folder));
        Ok(address)
    }

    fn find(&self, token: &str, file: &str) -> Option<PathBuf> {
        let folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        let (_, folder) = folders.iter().find(|(own, _)| guard::is_token(token.as_bytes(), own))?;
        folder.join(file).canonicalize().ok().filter(|path| path.starts_with(folder) && path.is_file())
    }
}

async fn file(
    State(reports): State<Reports>,
    extract::Path((token, file)): extract::Path<(String, String)>,
) -> Result<Response, StatusCode> {
    let path = reports.find(&token, &file).ok_or(StatusCode::NOT_FOUND)?;
    let content = tokio::fs::read(path).await.map_err(|_| StatusCode::NOT_FOUND)?;
    Ok(([(CONTENT_TYPE, content_type(&file))], content).into_response())
}
