//! `check look`, `abt approve`, and secrets in pictures. `ABT_TEST_BROWSER` chooses the browser.

mod approving;
mod changes;
mod secrets;
mod unused;

use std::sync::{Arc, Mutex};

use abt::picture::Image;
use abt_journal::{Case, Look};

use crate::project::{Project, Ran};
use crate::site::Site;

/// A site whose pages a test changes between runs.
struct Changing {
    site: Site,
    version: Arc<Mutex<String>>,
}

impl Changing {
    /// `page` gets the path and the version, which is empty at first.
    fn serve(page: impl Fn(&str, &str) -> String + Send + Sync + 'static) -> Self {
        let version = Arc::<Mutex<String>>::default();
        let shared = version.clone();
        let site = Site::serve(move |path| {
            let version = shared.lock().unwrap().clone();
            Some(page(path, &version))
        });
        Self { site, version }
    }

    fn change_to(&self, version: &str) {
        *self.version.lock().unwrap() = version.into();
    }

    fn run(&self, project: &Project, arguments: &[&str]) -> Ran {
        project.run(&[&["--base-url", &self.site.url, "--browser", &browser()], arguments].concat())
    }

    /// Runs book.csv with the secret `KEY`.
    fn run_with_key(&self, project: &Project, key: &str) -> Ran {
        let run = [
            "run",
            "book.csv",
            "--out",
            "out",
            "--secret",
            "KEY",
            "--browser",
            &browser(),
            "--base-url",
            &self.site.url,
        ];
        project.finish(project.command(&run).env("KEY", key).output().unwrap())
    }
}

fn browser() -> String {
    std::env::var("ABT_TEST_BROWSER").unwrap_or("chrome".into())
}

fn looks(case: &Case) -> Vec<&Look> {
    case.steps.iter().filter_map(|step| step.look.as_deref()).collect()
}

fn picture(project: &Project, file: &Option<String>) -> Image {
    Image::decode(&std::fs::read(project.path("out").join(file.as_ref().unwrap())).unwrap()).unwrap()
}

/// The names of the files in a folder, sorted.
fn files_in(project: &Project, folder: &str) -> Vec<String> {
    let entries = project.path(folder).read_dir().into_iter().flatten();
    let mut names: Vec<String> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
