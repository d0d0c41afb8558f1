//! A job object.

use std::io;
use std::path::Path;
use std::process::ExitStatus;

use process_wrap::tokio::{ChildWrapper, CommandWrap, JobObject, KillOnDrop};
use tokio::process::Command;

use crate::Child;

pub struct Group {
    pub leader: Box<dyn ChildWrapper>,
}

pub fn spawn(command: Command, _: Option<&Path>) -> io::Result<Child> {
    let mut leader = CommandWrap::from(command).wrap(KillOnDrop).wrap(JobObject).spawn()?;
    Ok(Child { stdout: leader.stdout().take(), stderr: leader.stderr().take(), group: Group { leader } })
}

impl Group {
    /// The job's own `wait` would wait for all its processes.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.leader.inner_mut().wait().await
    }

    pub async fn end(mut self) {
        let _ = self.leader.start_kill();
        let _ = self.leader.wait().await;
    }
}
