//! A process group, and the shell that watches over it.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{ExitStatus, Stdio};

use tokio::process::Command;

use crate::Child;

const END_GROUP: &str = r#"read -r group; read -r _; [ -n "$group" ] && kill -s KILL -- "-$group"
    [ -z "$1" ] || rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }"#;

pub struct Group {
    watchdog: Watchdog,
    /// Dropped after the watchdog, so that its id cannot pass to another process before the group is ended.
    pub leader: tokio::process::Child,
}

/// Acts when it is dropped.
struct Watchdog(std::process::Child);

pub fn spawn(mut command: Command, folder: Option<&Path>) -> io::Result<Child> {
    let mut shell = std::process::Command::new("/bin/sh");
    shell.args(["-c", END_GROUP, "abt-watchdog"]).args(folder).process_group(0);
    let mut watchdog =
        Watchdog(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
    let mut leader = command.process_group(0).kill_on_drop(true).spawn()?;
    watchdog.tell(&leader.id().ok_or(io::ErrorKind::NotFound)?.to_string())?;
    Ok(Child {
        stdout: leader.stdout.take(),
        stderr: leader.stderr.take(),
        group: Group { watchdog, leader },
    })
}

impl Group {
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.leader.wait().await
    }

    pub async fn end(self) {
        let Self { watchdog, mut leader } = self;
        let _ = tokio::task::spawn_blocking(|| drop(watchdog)).await;
        let _ = leader.kill().await;
    }
}

impl Watchdog {
    fn tell(&mut self, line: &str) -> io::Result<()> {
        self.0.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(format!("{line}\n").as_bytes())
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        let _ = self.tell("");
        let _ = self.0.wait();
    }
}
