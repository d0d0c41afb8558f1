//! A case while it runs, and what a handler can ask of it.

pub(crate) mod address;
mod blame;
mod browser;
mod calls;
mod control;
mod flow;
mod handler;
mod log;
mod looks;
mod replay;
mod resource;
mod secrets;
mod standing;
mod stepping;
mod store;
mod table;
mod users;
mod variables;
mod wait;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use abt_browser::Page;
use abt_browser::thirtyfour::WebDriver;
use abt_cluster::name::key;
use abt_cluster::{RoutineId, Scope, Target, Value};
use abt_journal::{Attachment, Parameter, Status};
use browser::Browser;
pub use control::{Control, locator_of};
pub(crate) use flow::Halt;
pub use handler::{Arguments, Opener, open_early};
pub(crate) use handler::{Handler, Words};
pub(crate) use log::Log;
pub use looks::LookPictures;
pub use resource::{Evidence, Lifetime, Resource};
use standing::StandingRows;
pub(crate) use store::Scopes;
pub use table::{Row, Table};
pub(crate) use variables::{Values, Variables};

use crate::error::{Error, Result};
use crate::job::Job;
use crate::settings::Setting;

/// The user with whom each case starts.
const FIRST_USER: &str = "default";

/// What an action has to work with: the browser, the case, its variables and its report.
pub struct Context {
    pub(crate) job: Arc<Job>,
    pub(crate) name: String,
    pub(crate) parameters: Vec<Parameter>,
    words: Arc<Words>,
    pub(crate) scopes: Scopes,
    user: String,
    /// That of the user.
    pub(crate) browser: Arc<Browser>,
    pub(crate) variables: Variables,
    pub(crate) log: Log,
    standing: StandingRows,
    pub(crate) stepping: stepping::Stepping,
    replay: replay::Replay,
    /// Of the rows that are running.
    scope: Scope,
    pub(crate) timeout: Duration,
    /// The outcome of the table's row, and whether it has run.
    pub(crate) outcome: Option<(RoutineId, bool)>,
    /// A check that does not hold ends the rows, as in a situation.
    pub(crate) is_strict: bool,
    /// The rows are only tried, so a problem needs no evidence.
    pub(crate) is_probing: bool,
    /// The `every page` actions are running.
    is_auditing: bool,
}

impl Context {
    pub(crate) async fn new(
        job: Arc<Job>,
        words: Arc<Words>,
        scopes: &Scopes,
        name: &str,
        variables: Variables,
    ) -> Self {
        let (cluster, scopes) = (job.cluster(), scopes.for_case());
        Self {
            name: name.into(),
            parameters: Vec::new(),
            words,
            user: FIRST_USER.into(),
            browser: Browser::of(FIRST_USER, &job, &scopes).await,
            scopes,
            variables,
            log: Log::default(),
            standing: StandingRows::default(),
            stepping: stepping::Stepping::default(),
            replay: replay::Replay::default(),
            scope: cluster.scope.clone(),
            timeout: cluster.settings.timeout.unwrap_or(job.part.timeout),
            outcome: None,
            is_strict: false,
            is_probing: false,
            is_auditing: false,
            job,
        }
    }

    /// A control by a name from an interface map, a recognition string, or what a person sees.
    pub fn control(&self, name: &str) -> Control {
        // A defined action may be given a name from the map of the workbook that calls it.
        let scopes = [&self.scope, &self.job.cluster().scope];
        if let Some(target) = scopes.iter().find_map(|scope| scope.mapped_control(name).transpose()) {
            return Control::new(self, name, target);
        }
        let control = Control::new(self, name, Ok(Target::unmapped(name)));
        scopes.iter().fold(control, |control, scope| control.with_namesakes(self, scope, name))
    }

    /// The user's page, which waits as long as the cluster's timeout. The browser opens on first use.
    pub async fn page(&self) -> Result<Page> {
        Ok(self.browser.page().await?.with_timeout(self.timeout))
    }

    /// The same, for a word that has no need of a browser.
    pub fn page_if_open(&self) -> Option<Page> {
        Some(self.browser.if_open()?.with_timeout(self.timeout))
    }

    /// Whether the capability `acceptInsecureCerts` is on. Requests beside the browser should then do the same.
    pub fn accepts_any_certificate(&self) -> bool {
        self.job.part.browsers.accepts_any_certificate()
    }

    /// Has pages that open from now on tell the `content_type` of their downloads, which slows Chromium's requests a little.
    pub fn watch_downloads(&self) {
        self.job.part.browsers.watch_downloads();
    }

    /// The plain WebDriver session, on the case's page.
    pub async fn webdriver(&self) -> Result<WebDriver> {
        Ok(self.page().await?.webdriver().await?)
    }

    /// How long an action or a check may wait. It is zero while a game asks which situation holds.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    pub fn base_url(&self) -> Option<&str> {
        self.job.part.base_url.as_deref().or(self.job.cluster().settings.base_url.as_deref())
    }

    /// A setting of abt.toml that was declared with `#[setting]`. `None` if it is not set.
    pub fn setting<T: Setting>(&self) -> Result<Option<T>> {
        self.job.part.settings.get()
    }

    /// For a table of which only this entry is needed. Others that lack an environment variable are left out.
    pub fn setting_for<T: Setting>(&self, entry: &str) -> Result<Option<T>> {
        self.job.part.settings.get_for(entry)
    }

    /// The file and the line of a setting, or of one of its keys, for a message.
    pub fn setting_place<T: Setting>(&self, key: Option<&str>) -> String {
        self.job.part.settings.place(T::NAME, key)
    }

    /// A file that a setting names, which is relative to abt.toml.
    pub fn project_path(&self, file: &str) -> PathBuf {
        self.job.part.settings.folder.join(file.replace('\\', "/"))
    }

    /// The whole URL of an address that may be relative to the base URL.
    pub fn url(&self, address: &str) -> Result<String> {
        address::resolve(self.base_url(), address)
    }

    /// A file that a cell names, which is relative to the workbook of that row.
    pub fn path(&self, file: &str) -> PathBuf {
        Path::new(&*self.log.place().file).parent().unwrap_or(Path::new("")).join(file.replace('\\', "/"))
    }

    /// The cluster's `date format` setting.
    pub fn date_format(&self) -> Option<&str> {
        self.job.cluster().settings.date_format.as_deref()
    }

    pub fn case_name(&self) -> &str {
        &self.name
    }

    /// The names and values of the table row that the case was made from.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, &str)> {
        self.parameters.iter().map(|parameter| (parameter.name.as_str(), parameter.value.as_str()))
    }

    /// The case's result so far: passed, failed or an error.
    pub fn status(&self) -> Status {
        self.log.status()
    }

    pub fn variable(&self, name: &str) -> Option<Value> {
        self.variables.get(&key(name))
    }

    /// Declare the name with `#[action(sets = "name")]`, so that `abt check` knows it.
    pub fn set_variable(&mut self, name: &str, value: impl Into<Value>) {
        let value = value.into();
        self.hide_if_named(name, &value);
        self.variables.set(key(name), value);
    }

    /// A table of the workbook, with its cells worked out.
    pub fn table(&mut self, name: &str) -> Result<Table> {
        let table = self.find_table(name)?;
        let table = Table::work_out(&table, &mut self.variables)?;
        table.rows().iter().for_each(|row| self.hide_secret_columns(row));
        Ok(table)
    }

    /// Writes text under the step in the report.
    pub fn note(&mut self, text: impl Into<String>) {
        self.log.current().notes.push(text.into());
    }

    /// Saves a file with the report, and links it from the step. The extension of `name` gives its type.
    ///
    /// What a browser could run, such as HTML or an SVG file with a script, is saved as text.
    pub fn attach(&mut self, name: &str, content: impl AsRef<[u8]>) -> Result {
        let path = self.job.run.attachments.save(name, content.as_ref())?;
        self.log.current().attachments.push(Attachment { name: name.into(), path });
        Ok(())
    }

    /// Reports a check that does not hold, and lets the handler go on.
    pub async fn fail(&mut self, error: Error) {
        let (place, cells) = (self.log.place(), self.log.current().cells.clone());
        self.log.begin(place, cells);
        self.record(error.into_failure(), None).await;
        self.log.end();
    }

    fn find_table(&self, name: &str) -> Result<Arc<abt_cluster::table::Table>> {
        Ok(self
            .scope
            .table(name)
            .or_else(|problem| self.job.cluster().scope.table(name).map_err(|_| problem))?)
    }
}
