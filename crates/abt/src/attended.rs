//! Checks and runs a project's workbooks for the studio.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use abt_engine::Registry;
use abt_engine::run::{Options, Stop};
use abt_secrets::Mask;
use abt_studio::{Checked, Host, Secrets, Watch};

use crate::project::Project;
use crate::running::{Observer, Request, Runner, Stamps, stamps_of};
use crate::{Result, Suite, Test, files, words};

pub struct Attended {
    /// Its browsers are those in which the tester works.
    runner: Mutex<Runner>,
    request: Request,
    /// For a run of all, which has no need of windows.
    unattended: Request,
    sources: Mutex<Sources>,
    /// Those of the first check. Rows of a later check take the place of its rows, so they need the same words.
    kept: Mutex<Option<(Arc<Registry>, Mask)>>,
}

struct Sources {
    /// Workbooks and folders, which need not exist yet.
    paths: Vec<PathBuf>,
    /// Where no abt.toml and no argument says what to take, the workbooks in the current folder count too.
    takes_loose_books: bool,
    /// The files that the last check has read, as they were before it, and at the last look.
    seen: Stamps,
    last: Stamps,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Sources {
    fn workbooks(&self) -> Vec<PathBuf> {
        let entries =
            Path::new(".").read_dir().into_iter().flatten().flatten().filter(|_| self.takes_loose_books);
        let mut books: Vec<PathBuf> = entries.map(|entry| entry.file_name().into()).collect();
        books.retain(|file| file.is_file() && abt_sheet::is_workbook(file));
        books.sort();
        for book in self.paths.chunks(1).flat_map(|path| files::expand(path).unwrap_or_default()) {
            if !books.contains(&book) {
                books.push(book);
            }
        }
        books
    }
}

impl Attended {
    pub fn new(
        runner: Runner,
        [request, unattended]: [Request; 2],
        paths: Vec<PathBuf>,
        takes_loose_books: bool,
    ) -> Self {
        let sources = Sources { paths, takes_loose_books, seen: Stamps::new(), last: Stamps::new() };
        Self { runner: runner.into(), request, unattended, sources: sources.into(), kept: None.into() }
    }

    /// That of every check.
    pub fn mask(&self) -> Result<Mask> {
        Ok(self.check(Vec::new(), Secrets::new())?.options.mask)
    }
}

impl Host for Attended {
    fn check_all(&self, secrets: Secrets) -> Result<Checked> {
        let mut sources = locked(&self.sources);
        let books = sources.workbooks();
        // Taken before the files are read, so that a save during the check counts.
        let before = stamps_of(books.iter().chain(sources.seen.keys()).cloned());
        let checked = self.check(books.clone(), secrets);
        let used = checked.iter().flat_map(|checked| checked.part.files.clone());
        let earlier = |(file, now): (PathBuf, _)| (file.clone(), before.get(&file).copied().unwrap_or(now));
        sources.seen = stamps_of(books.into_iter().chain(used)).into_iter().map(earlier).collect();
        checked
    }

    fn check(&self, books: Vec<PathBuf>, secrets: Secrets) -> Result<Checked> {
        let suite = Suite::new("studio").test(Test { paths: books, ..Test::default() });
        let request = Request { suite, secrets, kept: locked(&self.kept).clone(), ..self.request.clone() };
        let mut prepared = locked(&self.runner).prepare(&request)?;
        *locked(&self.kept) = Some((prepared.registry.clone(), prepared.mask.clone()));
        let part = prepared.parts.remove(0);
        Ok(Checked {
            options: Options {
                replay: abt_replay::Keep::Off,
                ..prepared.options(&request, Path::new(""), fastrand::u64(1..1_000_000_000))
            },
            words: words::of(&prepared.registry, &part.plan),
            part,
            mistakes: prepared.mistakes,
            missing_secrets: prepared.missing_secrets,
            registry: prepared.registry,
        })
    }

    fn saved(&self) -> Vec<PathBuf> {
        let mut sources = locked(&self.sources);
        let now = stamps_of(sources.workbooks().into_iter().chain(sources.seen.keys().cloned()));
        let is_at_rest = std::mem::replace(&mut sources.last, now.clone()) == now;
        now.into_iter()
            .filter(|(file, stamp)| is_at_rest && sources.seen.get(file) != Some(stamp))
            .map(|(file, _)| file)
            .collect()
    }

    fn follow(&self, book: PathBuf) {
        locked(&self.sources).paths.push(book);
    }

    fn run_all(&self, secrets: Secrets, stop: Stop, watch: Watch) -> Result<PathBuf> {
        let test = Test { paths: locked(&self.sources).workbooks(), ..Test::default() };
        let suite = Suite::new(&self.unattended.suite.name).test(test);
        let (observer, kept) = (Some(Observer { watch, stop }), locked(&self.kept).clone());
        let request = Request { suite, secrets, observer, kept, ..self.unattended.clone() };
        Ok(Runner::new(Project::find()?)?.check_and_run(&request)?.out)
    }
}
