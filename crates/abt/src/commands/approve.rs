//! `abt approve`. A journal may come from anywhere, so it chooses no path: a picture's name is made here from its look's
//! name, and its folder is the `looks` beside a workbook that exists.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use abt_engine::run::{Pattern, looks};
use abt_journal::{Look, MASKED, Status};
use abt_report::{CaseLooks, count};

use crate::name::{key, listed};
use crate::picture::{Image, compare};
use crate::project::Project;
use crate::running::lock::refuse_if_in_use;
use crate::terminal::{printable, say, warn};
use crate::{Error, Exit, Result};

#[derive(clap::Args)]
pub struct Args {
    /// The folder of a run
    #[arg(value_name = "DIR")]
    dir: PathBuf,
    /// Only the cases with this name, in which * stands for any text
    #[arg(long = "case", value_name = "NAME")]
    cases: Vec<String>,
    /// Only the cases of this cluster
    #[arg(long, value_name = "NAME")]
    cluster: Option<String>,
}

/// The looks that are kept in one file, each with its case.
type Claims<'a> = Vec<(&'a CaseLooks, &'a Look)>;

pub fn main(args: Args) -> Result<Exit> {
    refuse_if_in_use(&args.dir)?;
    let all = abt_report::looks_by_case(&args.dir).map_err(|error| Error::new(error.to_string()))?;
    let mut files = BTreeMap::<PathBuf, Claims<'_>>::new();
    for case in args.selected(&all)? {
        for look in case.looks.iter().filter(|look| look.actual.is_some()) {
            files.entry(approved_file(&args.dir, look)?).or_default().push((case, look));
        }
    }
    let (restless, files): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|(_, claims)| claims.iter().any(|(_, look)| look.kept_changing));
    // Of the others, nothing is written unless all can be.
    let mut pictures = Vec::new();
    for (file, claims) in &files {
        if args.cases.is_empty() {
            refuse_if_it_fits_another_case(claims[0], &all)?;
        }
        pictures.push((file, only_picture(&args.dir, claims)?));
    }
    let mut written = 0;
    for (file, png) in pictures.into_iter().filter(|(file, png)| fs::read(file).ok().as_ref() != Some(png)) {
        let what = if file.exists() { "replaced" } else { "new     " };
        write(file, &png).map_err(|error| Error::new(format!("cannot write {}: {error}", file.display())))?;
        say(format_args!("{what} {}", printable(&file.display().to_string())));
        written += 1;
    }
    match (written, files.len()) {
        (_, 0) if !restless.is_empty() => {}
        (_, 0) => {
            say("There is nothing to approve: no look of these cases differs from its approved picture.")
        }
        (0, _) => say("These pictures are approved already."),
        _ => say(format_args!("Approved {}.", count(written, "picture"))),
    }
    if restless.is_empty() {
        return Ok(Exit::Passed);
    }
    let names = listed(restless.iter().map(|(_, claims)| &*claims[0].1.name).collect::<Vec<_>>());
    Err(Error::new(format!(
        "cannot approve {names}: the page kept changing, so no picture would fit it for long"
    ))
    .with_hint("name what changes as a control to ignore, and run the case again"))
}

fn has_new_picture(case: &CaseLooks) -> bool {
    case.looks.iter().any(|look| look.actual.is_some())
}

/// Those with exactly this name, or else those that fit it as a pattern.
fn named<'a>(cases: &[&'a CaseLooks], name: &str, of: fn(&CaseLooks) -> &str) -> Vec<&'a CaseLooks> {
    let (wanted, pattern) = (key(name), Pattern::new(name));
    let is_exact = cases.iter().any(|case| key(of(case)) == wanted);
    cases
        .iter()
        .copied()
        .filter(|case| if is_exact { key(of(case)) == wanted } else { pattern.fits(of(case)) })
        .collect()
}

impl Args {
    fn selected<'a>(&self, all: &'a [CaseLooks]) -> Result<Vec<&'a CaseLooks>> {
        let mut cases: Vec<_> = all.iter().collect();
        let unknown = |what: &str, name: &str, of: fn(&CaseLooks) -> &str| {
            let mut waiting: Vec<_> = all.iter().filter(|case| has_new_picture(case)).map(of).collect();
            waiting.dedup();
            let hint = match waiting.len() {
                0 => "and it has no picture to approve".into(),
                _ => format!("these have pictures to approve: {}", listed(waiting)),
            };
            Error::new(format!("the run has no {what} `{name}`")).with_hint(hint)
        };
        if let Some(name) = &self.cluster {
            cases = named(&cases, name, |case| &case.cluster);
            cases.first().ok_or_else(|| unknown("cluster", name, |case| &case.cluster))?;
        }
        if self.cases.is_empty() {
            for bug in cases.extract_if(.., |case| case.status == Status::KnownBug && has_new_picture(case)) {
                warn(printable(&format!(
                    "`{}` is a known bug, so its pictures are approved only with --case.",
                    bug.name
                )));
            }
            return Ok(cases);
        }
        let mut selected = Vec::new();
        for name in &self.cases {
            let found = named(&cases, name, |case| &case.name);
            found.first().ok_or_else(|| unknown("case", name, |case| &case.name))?;
            let mut clusters: Vec<&str> =
                found.iter().filter(|case| has_new_picture(case)).map(|case| &*case.cluster).collect();
            clusters.dedup();
            if clusters.len() > 1 && self.cluster.is_none() && !name.contains('*') {
                let error =
                    Error::new(format!("several clusters have a case `{name}` with pictures to approve"));
                return Err(error.with_hint(format!(
                    "add --cluster with one of {}, or with \"*\" for all",
                    listed(clusters)
                )));
            }
            selected.extend(found);
        }
        Ok(selected)
    }
}

/// The workbook is looked for in this project, then around the run's folder, and then around the current one.
fn approved_file(dir: &Path, look: &Look) -> Result<PathBuf> {
    let name = &look.name;
    if name.contains(MASKED) {
        let error = Error::new(format!("the name of the look `{name}` holds a secret"));
        return Err(error.with_hint("give the look another name, and run its case again"));
    }
    let (here, run) = (std::env::current_dir()?.canonicalize()?, dir.canonicalize()?);
    let around = run
        .ancestors()
        .chain(here.ancestors())
        .map(|folder| folder.strip_prefix(&here).unwrap_or(folder).to_owned());
    let mut workbooks =
        Project::find_root()?.into_iter().chain(around).map(|folder| folder.join(&look.workbook));
    let workbook = workbooks
        .find(|file| file.exists() && (abt_sheet::is_workbook(file) || abt_import::is_importable(file)))
        .ok_or_else(|| {
            let error =
                Error::new(format!("cannot find {}, the workbook of the look `{name}`", look.workbook));
            error.with_hint("run `abt approve` in the folder of the project")
        })?;
    looks::file(&workbook, name, &look.variant).ok_or_else(|| {
        Error::new(format!("the journal gives the look `{name}` no browser, system and viewport"))
    })
}

fn shared_name(look: &Look, one: &CaseLooks, other: &CaseLooks) -> Error {
    let cases = match std::ptr::eq(one, other) {
        true => format!("two rows of the case `{}`", one.name),
        false => format!("the cases `{}` and `{}`", one.name, other.name),
    };
    Error::new(format!(
        "{cases} have different pictures for the look `{}`, so nothing was approved",
        look.name
    ))
    .with_hint(
        "give each picture its own name, such as #\"quote \" & age in a scenario, or choose one with --case",
    )
}

/// To approve the picture would only turn the other case red.
fn refuse_if_it_fits_another_case((case, look): (&CaseLooks, &Look), all: &[CaseLooks]) -> Result {
    let file = |look: &Look| looks::file(Path::new(&look.workbook), &look.name, &look.variant);
    let own = file(look);
    let other =
        all.iter().find(|other| other.looks.iter().any(|each| each.actual.is_none() && file(each) == own));
    other.map_or(Ok(()), |other| Err(shared_name(look, case, other)))
}

/// The PNG file that all of these looks agree on.
fn only_picture(dir: &Path, claims: &Claims<'_>) -> Result<Vec<u8>> {
    let (case, look) = claims[0];
    let first = read(dir, look)?;
    for (other, look) in &claims[1..] {
        if compare(&first, &read(dir, look)?, true).is_some() {
            return Err(shared_name(look, case, other));
        }
    }
    // Only its pixels are taken over.
    Ok(first.encode())
}

fn read(dir: &Path, look: &Look) -> Result<Image> {
    let relative = Path::new(look.actual.as_deref().unwrap_or_default());
    let file = dir.join(relative);
    let unfit = |why: String| {
        Error::new(format!("cannot approve {} for the look `{}`: {why}", file.display(), look.name))
    };
    let is_plain = relative.components().all(|part| matches!(part, Component::Normal(_)));
    let real = file.canonicalize().map_err(|error| {
        unfit(error.to_string()).with_hint("bring the run's whole folder, with its attachments")
    })?;
    if !is_plain || !real.starts_with(dir.canonicalize()?) || !real.is_file() {
        return Err(unfit("it is no file in the run's folder".into()));
    }
    Image::decode(&fs::read(real)?).map_err(|cause| unfit(cause.to_string()))
}

/// The file is whole or as it was, and a link in its place is replaced, not followed.
fn write(file: &Path, png: &[u8]) -> std::io::Result<()> {
    let partial = file.with_extension("partial");
    fs::create_dir_all(file.parent().unwrap_or(Path::new(".")))?;
    fs::remove_file(&partial).ok();
    let written = fs::File::create_new(&partial).and_then(|mut out| std::io::Write::write_all(&mut out, png));
    written.and_then(|()| fs::rename(&partial, file)).inspect_err(|_| drop(fs::remove_file(&partial)))
}
