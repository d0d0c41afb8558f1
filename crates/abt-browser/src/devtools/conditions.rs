//! The network, the clock and the region of a context, as DevTools commands.

use std::time::Duration;

use async_trait::async_trait;
use futures_util::future::{join_all, try_join_all};
use serde_json::{Value, json};

use super::context::{Context, World};
use super::overrides::{Command, clock_command, network_commands, region_commands};
use super::requests::read_body;
use super::state::State;
use crate::Region;
use crate::backend::{Conditions, Fault, HANG_LIMIT, Reply};
use crate::traffic::{Body, SentRequest, SharedTraffic};

/// A worker that is busy or asleep takes its commands later.
const WORKER_LIMIT: Duration = Duration::from_secs(1);

impl Context {
    /// Sends commands to every tab, frame and worker.
    pub(super) async fn tell_all(&self, commands: impl Fn(&State) -> Vec<Command>) -> Reply<()> {
        let (commands, documents, workers) = {
            let state = self.state();
            (
                commands(&state),
                state.sessions.keys().cloned().collect::<Vec<_>>(),
                state.workers.keys().cloned().collect::<Vec<_>>(),
            )
        };
        let send = |session: &str| {
            join_all(commands.iter().map(|(method, params)| self.send(session, method, params.clone())))
        };
        // Each kind of worker knows only some of the commands.
        let workers =
            tokio::time::timeout(WORKER_LIMIT, join_all(workers.iter().map(|session| send(session))));
        let tell = async |session: &String| {
            let answers = async { send(session).await.into_iter().try_fold(Value::Null, |_, answer| answer) };
            let is_over = |state: &State| {
                (state.dialog.is_some() || !state.sessions.contains_key(session)).then_some(Fault::Gone)
            };
            match self.race(answers, HANG_LIMIT, is_over).await {
                Err(fault) if is_over(&self.state()).is_none() => Err(fault),
                _ => Ok(()),
            }
        };
        let mut told = vec![];
        for session in &documents {
            told.push(tell(session));
        }
        tokio::join!(workers, try_join_all(told)).1.map(drop)
    }
}

#[async_trait]
impl Conditions for Context {
    fn traffic(&self) -> SharedTraffic {
        self.state().traffic.clone()
    }

    async fn apply_traffic(&self) -> Reply<()> {
        self.rule_out_reuse("a change to the network");
        self.tell_all(network_commands).await
    }

    fn has_service_workers_offline(&self) -> bool {
        true
    }

    async fn body_of(&self, request: &SentRequest) -> Body {
        read_body(&self.link.socket, &request.session, &request.id).await
    }

    async fn set_region(&self, region: &Region) -> Reply<()> {
        self.rule_out_reuse("a time zone, language or location");
        self.state().region = region.clone();
        if region.location.is_some() {
            let permission = json!({ "permission": { "name": "geolocation" }, "setting": "granted", "browserContextId": self.shared.id });
            self.command("", "Browser.setPermission", permission).await?;
        }
        self.tell_all(region_commands).await
    }

    async fn set_clock_script(&self, source: &str) -> Reply<()> {
        self.rule_out_reuse("a clock");
        self.state().clock_script = Some(source.into());
        self.tell_all(|state| clock_command(state).into_iter().collect()).await
    }

    async fn tell_agents(&self, call: &str) -> Reply<()> {
        let frames: Vec<_> = self.state().frames.keys().cloned().collect();
        for reply in
            join_all(frames.iter().map(|frame| self.run(frame, World::Agent, call, true, HANG_LIMIT))).await
        {
            if let Err(Fault::Failed(error)) = reply {
                return Err(error.into());
            }
        }
        Ok(())
    }
}
