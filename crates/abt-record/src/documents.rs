//! Calls of the recorder's script, in one document or in all.

use std::sync::Arc;

use abt_browser::Observer;
use abt_scripts::Request;
use abt_scripts::record::Configure;
use futures_util::future::join_all;
use serde_json::json;

const RECORDER: &str = "window[Symbol.for('abt.recorder')]";

#[derive(Clone)]
pub struct Documents(pub Arc<dyn Observer>);

fn call<R: Request>(request: &R) -> String {
    format!("{RECORDER}?.{}({})", R::FUNCTION, json!(request))
}

impl Documents {
    /// A document behind a dialog gets it later.
    pub fn tell_all(&self, request: &impl Request) {
        let expression = call(request);
        self.0.frames().iter().for_each(|frame| self.0.tell(frame, &expression));
    }

    /// For those that are there, and those to come.
    pub fn configure(&self, setup: &Configure) {
        self.0.set_greeting(&call(setup));
        self.tell_all(setup);
    }

    /// Returns when each has done what it was told, and all that it reported by then has come in.
    pub async fn catch_up(&self) {
        join_all(self.0.frames().iter().map(|frame| self.0.ask(frame, "0"))).await;
    }

    pub async fn ask_all<R: Request>(&self, request: &R) -> Vec<R::Reply> {
        let expression = call(request);
        let answers = join_all(self.0.frames().iter().map(|frame| self.0.ask(frame, &expression))).await;
        answers.into_iter().filter_map(|answer| serde_json::from_value(answer?).ok()).collect()
    }

    pub async fn path_of_file(&self, frame: &str, index: usize) -> Option<String> {
        self.0.path_of(frame, &format!("{RECORDER}.files[{index}]")).await
    }
}
