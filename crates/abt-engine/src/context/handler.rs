//! The code behind the action words, as the interpreter calls it.

use std::collections::BTreeSet;
use std::sync::Arc;

use abt_cluster::{Call, Callee, Plan, Step, StepKind, Value};
use futures_util::future::BoxFuture;

use super::Context;
use super::resource::Resource;
use crate::error::Result;

/// For each parameter, its name and the values of its cells.
pub struct Arguments(pub(crate) Vec<(String, Vec<Value>)>);

pub type Opener = for<'a> fn(&'a Context) -> BoxFuture<'a, ()>;
type Run = dyn for<'a> Fn(&'a mut Context, Arguments) -> BoxFuture<'a, Result<Option<Value>>> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Handler {
    pub run: Arc<Run>,
    /// The resources that must be open before the word's row is reached, as a listener for mail must.
    pub opens: &'static [Opener],
}

pub(crate) struct Words {
    /// In the order of the vocabulary.
    pub(super) handlers: Vec<Handler>,
    /// Of the words that the run's workbooks use.
    openers: Vec<Opener>,
}

pub fn open_early<T: Resource>(cx: &Context) -> BoxFuture<'_, ()> {
    Box::pin(cx.open_early::<T>())
}

impl Words {
    pub fn new<'a>(handlers: Vec<Handler>, plans: impl Iterator<Item = &'a Plan>) -> Self {
        let mut used = BTreeSet::new();
        for routine in plans.flat_map(|plan| &plan.routines) {
            Step::walk(&routine.steps, &mut |step| {
                if let StepKind::Call(Call { callee: Callee::Word(index), .. }) = step.kind {
                    used.insert(index);
                }
            });
        }
        Self {
            openers: used.into_iter().flat_map(|index| handlers[index].opens).copied().collect(),
            handlers,
        }
    }
}

impl Context {
    pub(crate) async fn open_early_resources(&self) {
        for open in &self.words.openers {
            open(self).await;
        }
    }
}
