//! Processes that must not outlive abt, however abt ends.
//!
//! On Unix the driver leads a process group, which the browser inherits. A shell in a group of its
//! own reads a pipe from abt, and ends the driver's group when that pipe closes, as it does even
//! after SIGKILL. On Windows a job object that is closed with abt does the same.

use std::io;
use std::path::Path;
use std::process::Stdio;

use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{ChildStdout, Command};

use crate::BrowserKind;

const MOST_STARTS: usize = 5;

/// Ends what it guards when it is dropped.
pub struct Guardian {
    group: system::Group,
    folder: Option<TempDir>,
}

impl Guardian {
    /// Starts a driver on a free loopback port, with a scratch folder for its profiles and downloads.
    pub async fn start_driver(kind: BrowserKind, driver: &Path) -> io::Result<(Self, u16)> {
        // chromedriver takes a port that is free for IPv6, and gives up if it is in use for IPv4.
        for _ in 1..MOST_STARTS {
            match Self::start_once(kind, driver).await {
                Err(error) if error.to_string().contains("port not available") => {}
                started => return started,
            }
        }
        Self::start_once(kind, driver).await
    }

    async fn start_once(kind: BrowserKind, driver: &Path) -> io::Result<(Self, u16)> {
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
        command.envs(["TMPDIR", "TEMP", "TMP"].map(|name| (name, folder.path())));
        let (group, output) = system::Group::spawn(command, folder.path()).await?;
        let guardian = Self { group, folder: Some(folder) };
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
        Ok(Self { group: system::Group::deleting(session_url).await?, folder: None })
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_ref().map(TempDir::path)
    }

    /// The id of a local driver's process group.
    #[cfg(target_os = "linux")]
    pub fn group(&self) -> Option<u32> {
        self.group.leader.as_ref()?.id()
    }

    /// Returns once the processes are gone. A remote session is left to the caller.
    pub async fn end(self) {
        self.group.end().await;
    }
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

#[cfg(unix)]
mod system {
    use tokio::io::AsyncWriteExt;
    use tokio::process::Child;

    use super::*;

    const END_GROUP: &str = r#"read -r group; read -r _; [ -n "$group" ] && kill -s KILL -- "-$group"
        rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }"#;
    /// The URL may hold a password, so it comes through the pipe and never stands on a command line.
    const DELETE_SESSION: &str =
        r#"read -r url; read -r _ || printf 'url = "%s"\n' "$url" | curl -sg -m 20 -X DELETE -K -"#;

    pub struct Group {
        watchdog: Child,
        /// Kept unreaped until the group is ended, so that its id cannot pass to another process.
        pub leader: Option<Child>,
    }

    fn watchdog(script: &str, argument: &Path) -> io::Result<Child> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", script, "abt-watchdog"]).arg(argument).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
    }

    impl Group {
        pub async fn spawn(mut command: Command, folder: &Path) -> io::Result<(Self, Option<ChildStdout>)> {
            let watchdog = watchdog(END_GROUP, folder)?;
            let mut leader = command.process_group(0).kill_on_drop(true).spawn()?;
            let (id, output) = (leader.id().ok_or(io::ErrorKind::NotFound)?, leader.stdout.take());
            let mut group = Self { watchdog, leader: Some(leader) };
            group.tell(&id.to_string()).await?;
            Ok((group, output))
        }

        pub async fn deleting(session_url: &str) -> io::Result<Self> {
            let mut group = Self { watchdog: watchdog(DELETE_SESSION, Path::new(""))?, leader: None };
            group.tell(session_url).await?;
            Ok(group)
        }

        async fn tell(&mut self, line: &str) -> io::Result<()> {
            let pipe = self.watchdog.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
            pipe.write_all(format!("{line}\n").as_bytes()).await
        }

        pub async fn end(mut self) {
            let _ = self.tell("").await;
            let _ = self.watchdog.wait().await;
            if let Some(leader) = &mut self.leader {
                let _ = leader.kill().await;
            }
        }
    }
}

#[cfg(windows)]
mod system {
    use process_wrap::tokio::{ChildWrapper, CommandWrap, JobObject, KillOnDrop};

    use super::*;

    pub struct Group(Box<dyn ChildWrapper>);

    impl Group {
        pub async fn spawn(command: Command, _: &Path) -> io::Result<(Self, Option<ChildStdout>)> {
            let mut child = CommandWrap::from(command).wrap(KillOnDrop).wrap(JobObject).spawn()?;
            let output = child.stdout().take();
            Ok((Self(child), output))
        }

        pub async fn deleting(_: &str) -> io::Result<Self> {
            Err(io::ErrorKind::Unsupported.into())
        }

        pub async fn end(mut self) {
            let _ = self.0.start_kill();
            let _ = self.0.wait().await;
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_driver_that_finds_its_port_taken_is_started_again() {
        let folder = tempfile::tempdir().unwrap();
        let driver = folder.path().join("driver");
        let script = "#!/bin/sh\nmkdir \"$0.ran\" && echo IPv4 port not available. Exiting... && exit\n\
                      echo started successfully on port 4711.";
        // Written by another process: a file that this one has open while a test forks cannot be run.
        let write = Command::new("/bin/sh")
            .args(["-c", "echo \"$1\" > \"$0\"; chmod +x \"$0\""])
            .arg(&driver)
            .arg(script)
            .status();
        assert!(write.await.unwrap().success());
        assert_eq!(Guardian::start_driver(BrowserKind::Chrome, &driver).await.unwrap().1, 4711);
    }
}
