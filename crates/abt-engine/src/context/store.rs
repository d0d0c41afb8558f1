//! Holds the resources of each lifetime, from their first use until they are closed.

use std::any::{Any, TypeId, type_name};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use abt_cluster::name::key;
use abt_journal::Attachment;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::sync::OnceCell;
use tokio::time::timeout;

use super::Context;
use super::resource::{Evidence, Lifetime, Resource};
use crate::error::{Error, Result};
use crate::panics::caught;

/// For each resource, to close or to give its evidence.
const TIME_LIMIT: Duration = Duration::from_secs(30);

/// The stores that a case can reach.
#[derive(Clone, Default)]
pub(crate) struct Scopes {
    pub run: Arc<Store>,
    pub cluster: Arc<Store>,
    pub users: Arc<Store>,
    pub case: Arc<Store>,
}

#[derive(Default)]
pub(crate) struct Store {
    contents: Mutex<Contents>,
    /// Copies of what `initial` left, which are only ever copied again.
    saved: Arc<OnceLock<Vec<Entry>>>,
}

#[derive(Default)]
struct Contents {
    /// Those who ask while another opens it wait at its cell.
    cells: HashMap<Key, Arc<OnceCell<Arc<dyn Held>>>>,
    /// In the order in which their opening ended, so each comes after those that it builds on.
    open: Vec<Entry>,
    /// Of those that were to be open when the case began. To open them later would miss what has happened since.
    early_errors: HashMap<TypeId, Error>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    kind: TypeId,
    user: String,
    name: String,
}

#[derive(Clone)]
struct Entry {
    key: Key,
    /// As the tester spelt it.
    user: String,
    resource: Arc<dyn Held>,
}

/// A [`Resource`] of any type.
trait Held: Any + Send + Sync {
    fn close(&self) -> BoxFuture<'_, Result>;
    fn evidence<'a>(&'a self, evidence: &'a mut Evidence) -> BoxFuture<'a, Result>;
    fn copy(&self) -> BoxFuture<'_, Result<Option<Arc<dyn Held>>>>;
    fn type_name(&self) -> &'static str;
}

impl<T: Resource> Held for T {
    fn close(&self) -> BoxFuture<'_, Result> {
        Resource::close(self).boxed()
    }

    fn evidence<'a>(&'a self, evidence: &'a mut Evidence) -> BoxFuture<'a, Result> {
        Resource::evidence(self, evidence).map(Ok).boxed()
    }

    fn copy(&self) -> BoxFuture<'_, Result<Option<Arc<dyn Held>>>> {
        async { Ok(Resource::copy(self).await?.map(|copy| Arc::new(copy) as Arc<dyn Held>)) }.boxed()
    }

    fn type_name(&self) -> &'static str {
        type_name::<T>()
    }
}

fn typed<T: Resource>(resource: Arc<dyn Held>) -> Option<Arc<T>> {
    (resource as Arc<dyn Any + Send + Sync>).downcast().ok()
}

impl Scopes {
    pub fn for_cluster(&self) -> Self {
        Self { run: self.run.clone(), ..Self::default() }
    }

    /// With users who start from what `initial` left.
    pub fn fresh(&self) -> Self {
        let users = Store { contents: Mutex::default(), saved: self.users.saved.clone() };
        Self { users: Arc::new(users), ..self.clone() }
    }

    pub(super) fn for_case(&self) -> Self {
        Self { case: Arc::default(), ..self.clone() }
    }
}

impl Store {
    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `open` is only awaited if there is none yet, and none to copy.
    pub(super) async fn get<T: Resource>(
        &self,
        user: &str,
        name: &str,
        open: impl Future<Output = Result<T>>,
    ) -> Result<Arc<T>> {
        let key = Key { kind: TypeId::of::<T>(), user: key(user), name: name.into() };
        let cell = self.contents().cells.entry(key.clone()).or_default().clone();
        let resource = cell.get_or_try_init(|| async {
            let copy = match self.saved.get().and_then(|saved| saved.iter().find(|entry| entry.key == key)) {
                Some(saved) => saved.resource.copy().await?,
                None => None,
            };
            let resource: Arc<dyn Held> = match copy {
                Some(copy) => copy,
                None => Arc::new(open.await?),
            };
            self.contents().open.push(Entry { key, user: user.into(), resource: resource.clone() });
            Ok::<_, Error>(resource)
        });
        Ok(typed(resource.await?.clone()).expect("its type is a part of its key"))
    }

    /// Those of this type that are open, each with its user.
    pub(super) fn all<T: Resource>(&self) -> Vec<(String, Arc<T>)> {
        let open = self.contents().open.clone();
        open.into_iter().filter_map(|entry| Some((entry.user, typed(entry.resource)?))).collect()
    }

    pub(super) fn is_saved(&self) -> bool {
        self.saved.get().is_some()
    }

    /// Keeps what is open for the fresh states to come.
    pub async fn save(&self) -> Result {
        let (open, mut copies) = (self.contents().open.clone(), Vec::new());
        for entry in open {
            let copy = caught(entry.resource.copy()).await?;
            copies.extend(copy.map(|resource| Entry { resource, ..entry }));
        }
        self.saved.get_or_init(|| copies);
        Ok(())
    }

    pub async fn close(&self) -> Vec<Error> {
        let (open, mut errors) = (std::mem::take(&mut *self.contents()).open, Vec::new());
        for Entry { resource, .. } in open.into_iter().rev() {
            let late = |_| {
                let (name, seconds) = (resource.type_name(), TIME_LIMIT.as_secs());
                Err(Error::new(format!("the resource {name} did not close within {seconds} s")))
            };
            errors.extend(timeout(TIME_LIMIT, caught(resource.close())).await.unwrap_or_else(late).err());
        }
        errors
    }

    async fn add_evidence(&self, user: &str, evidence: &mut Evidence) {
        let (open, user) = (self.contents().open.clone(), key(user));
        for entry in open.iter().filter(|entry| entry.key.user.is_empty() || entry.key.user == user) {
            if let Ok(Err(panic)) = timeout(TIME_LIMIT, caught(entry.resource.evidence(evidence))).await {
                evidence.note(panic.to_string());
            }
        }
    }
}

impl Context {
    /// The one resource of this type, which is opened if this is its first use.
    pub async fn resource<T: Resource>(&self) -> Result<Arc<T>> {
        self.named_resource("").await
    }

    /// One of several, such as the connection to one of the databases.
    pub async fn named_resource<T: Resource>(&self, name: &str) -> Result<Arc<T>> {
        if let Some(error) = self.scopes.case.contents().early_errors.get(&TypeId::of::<T>()) {
            return Err(error.clone());
        }
        let (store, user) = match T::LIFETIME {
            Lifetime::Case => (&self.scopes.case, ""),
            Lifetime::User => (&self.scopes.users, self.user()),
            Lifetime::Cluster => (&self.scopes.cluster, ""),
            Lifetime::Run => (&self.scopes.run, ""),
        };
        store.get(user, name, async { T::open(self, name).boxed().await.map_err(Error::outage) }).await
    }

    /// An error is kept for the first use, so that it fails no case that has none.
    pub(super) async fn open_early<T: Resource>(&self) {
        if let Err(error) = caught(self.resource::<T>().boxed()).await {
            self.scopes.case.contents().early_errors.insert(TypeId::of::<T>(), error);
        }
    }

    /// Those of the case, and perhaps those of its users.
    pub(crate) async fn close_resources(&mut self, with_users: bool) {
        let mut errors = self.scopes.case.close().await;
        if with_users {
            errors.extend(self.scopes.users.close().await);
        }
        for error in errors {
            self.record_apart(self.log.place(), vec!["(end of the case)".into()], error).await;
        }
    }

    /// For the problem of the open step.
    pub(super) async fn add_evidence(&mut self) {
        if let Some(page) = self.browser.if_open().filter(|page| !page.is_broken()) {
            self.hide_session_keys(&page).await;
        }
        let (mut evidence, Scopes { run, cluster, users, case }) = (Evidence::default(), &self.scopes);
        for store in [users, case, cluster, run] {
            store.add_evidence(&self.user, &mut evidence).await;
        }
        let (attachments, step) = (&self.job.run.attachments, self.log.current());
        step.notes.append(&mut evidence.notes);
        for (name, content) in evidence.files {
            step.attachments.extend(attachments.save(&name, &content).map(|path| Attachment { name, path }));
        }
        if let Some((page, problem)) = evidence.page.zip(step.problem.as_mut()) {
            problem.screenshot = page.screenshot.and_then(|png| attachments.save("failure.png", &png).ok());
            (problem.url, problem.console, problem.failed_requests) =
                (page.url, page.console, page.failed_requests);
            let lines =
                problem.url.iter_mut().chain(&mut problem.console).chain(&mut problem.failed_requests);
            lines.for_each(|line| *line = abt_secrets::without_keys_in_addresses(line));
        }
    }
}
