//! A driver and its browser, or a session on another machine, which must not outlive abt.

use std::io;
use std::path::Path;
use std::process::Stdio;

use abt_process::Child;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdout, Command};

use crate::BrowserKind;

/// The URL may hold a password, so it comes through the pipe and never stands on a command line.
const DELETE_SESSION: &str =
    r#"read -r url; read -r _ || printf 'url = "%s"\n' "$url" | curl -sg -m 20 -X DELETE -K -"#;

/// Ends what it guards when it is dropped.
pub enum Guardian {
    Local(Box<Child>, TempDir),
    /// A shell that deletes the session if its input closes with no second line.
    Remote(Box<tokio::process::Child>),
}

impl Guardian {
    /// Starts a driver on a free loopback port, with a scratch folder for its profiles and downloads.
    pub async fn start_driver(
        kind: BrowserKind,
        driver: &Path,
        environment: &[(&str, &str)],
    ) -> io::Result<(Self, u16)> {
        let folder = tempfile::Builder::new().prefix("abt-").tempdir()?;
        let port = match kind {
            // Its driver does not say which port it took.
            BrowserKind::Safari => std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.port(),
            _ => 0,
        };
        let mut command = Command::new(driver);
        command
            .arg(format!("--port={port}"))
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        if kind == BrowserKind::Firefox {
            command.arg("--websocket-port=0");
        }
        #[cfg(target_os = "linux")]
        super::scheduling::schedule_as_batch(&mut command);
        command.envs(environment.iter().copied());
        command.envs(["TMPDIR", "TEMP", "TMP"].map(|name| (name, folder.path())));
        let mut child = Child::spawn_with_scratch_folder(command, folder.path())?;
        let output = child.stdout.take();
        let guardian = Self::Local(child.into(), folder);
        if port == 0 {
            return Ok((guardian, announced_port(output).await?));
        }
        while tokio::net::TcpStream::connect(("127.0.0.1", port)).await.is_err() {
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
        Ok((guardian, port))
    }

    /// Deletes a session on another machine if abt is killed. Needs `curl`.
    pub async fn for_remote(session_url: &str) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", DELETE_SESSION, "abt-watchdog"]);
        #[cfg(unix)]
        shell.process_group(0);
        let mut watchdog = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        tell(&mut watchdog, session_url).await?;
        Ok(Self::Remote(watchdog.into()))
    }

    pub fn folder(&self) -> Option<&Path> {
        if let Self::Local(_, folder) = self { Some(folder.path()) } else { None }
    }

    /// The id of a local driver's process group.
    #[cfg(target_os = "linux")]
    pub fn group(&self) -> Option<u32> {
        if let Self::Local(driver, _) = self { driver.id() } else { None }
    }

    /// Returns once the processes are gone. A remote session is left to the caller.
    pub async fn end(self) {
        match self {
            Self::Local(driver, _folder) => driver.end().await,
            Self::Remote(mut watchdog) => {
                let _ = tell(&mut watchdog, "").await;
                let _ = watchdog.wait().await;
            }
        }
    }
}

async fn tell(watchdog: &mut tokio::process::Child, line: &str) -> io::Result<()> {
    let pipe = watchdog.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
    pipe.write_all(format!("{line}\n").as_bytes()).await
}

async fn announced_port(output: Option<ChildStdout>) -> io::Result<u16> {
    let mut output = BufReader::new(output.ok_or_else(|| io::Error::other("its driver has no output"))?);
    let mut said = String::new();
    while output.read_line(&mut said).await? > 0 {
        let last = said.lines().last().unwrap_or_default();
        let announced =
            last.split_once("successfully on port ").or_else(|| last.split_once("Listening on 127.0.0.1:"));
        if let Some(port) = announced.and_then(|(_, port)| port.trim_end_matches('.').parse().ok()) {
            tokio::spawn(async move { tokio::io::copy(&mut output, &mut tokio::io::sink()).await });
            return Ok(port);
        }
    }
    Err(io::Error::other(format!("its driver ended at once. {}", said.trim())))
}
