//! An engineer's own resources and waiting checks, and the settings of words.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use abt::{Context, Draft, Error, Evidence, Exit, Lifetime, Resource, Result, Suite, Test, action};
use abt_journal::Case;
use abt_journal::Status::{self, Failed, Passed};

use crate::project::{Project, journal};

const LIFETIMES: [Lifetime; 4] = [Lifetime::Case, Lifetime::User, Lifetime::Cluster, Lifetime::Run];
static CLOSED: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Counter<const LIFETIME: usize>(String, AtomicUsize);

impl<const LIFETIME: usize> Resource for Counter<LIFETIME> {
    const LIFETIME: Lifetime = LIFETIMES[LIFETIME];

    async fn open(_: &Context, name: &str) -> Result<Self> {
        Ok(Self(name.into(), 0.into()))
    }

    async fn close(&self) -> Result {
        CLOSED.lock().unwrap().push(format!("{} {LIFETIME}", self.0));
        if self.0 == format!("stuck {LIFETIME}") { Err(Error::new("it is stuck")) } else { Ok(()) }
    }

    async fn evidence(&self, evidence: &mut Evidence) {
        evidence.note(format!("{:?} at {}", Self::LIFETIME, self.1.load(Relaxed)));
        evidence.attach("count.txt", "evidence");
    }

    async fn copy(&self) -> Result<Option<Self>> {
        Ok(Some(Self(self.0.clone(), self.1.load(Relaxed).into())))
    }
}

/// Counts in one resource of each lifetime.
#[action]
async fn tally(cx: &mut Context, name: &str) -> Result<String> {
    async fn next<const LIFETIME: usize>(cx: &Context, name: &str) -> Result<usize> {
        Ok(cx.named_resource::<Counter<LIFETIME>>(name).await?.1.fetch_add(1, Relaxed) + 1)
    }
    let counts = [next::<3>(cx, name).await?, next::<2>(cx, name).await?, next::<1>(cx, name).await?];
    Ok(format!("{}{}{}{}", next::<0>(cx, name).await?, counts[2], counts[1], counts[0]))
}

struct Unavailable;

impl Resource for Unavailable {
    const LIFETIME: Lifetime = Lifetime::Case;

    async fn open(cx: &Context, _: &str) -> Result<Self> {
        if cx.variable("begun").is_some() {
            Ok(Self)
        } else {
            Err(Error::new("it was down when the case began"))
        }
    }
}

/// Needs a resource from the start of the case.
#[action(opens = Unavailable)]
async fn listen(cx: &mut Context) -> Result {
    cx.resource::<Unavailable>().await.map(drop)
}

fn is_reachable(row: &Draft) -> Result {
    match row.value("attempt") {
        Some(attempt) if attempt.as_str() == "0" => Err(Error::new("attempts count from 1").about("attempt")),
        _ => Ok(()),
    }
}

/// Holds from this attempt on.
#[action(check = is_reachable)]
async fn check_at_attempt(cx: &mut Context, attempt: usize) -> Result {
    let made = AtomicUsize::new(0);
    cx.until(|| async {
        if made.fetch_add(1, Relaxed) + 1 < attempt { Err(Error::failed("not yet")) } else { Ok(()) }
    })
    .await
}

fn run(project: &Project) -> (Exit, Vec<Case>) {
    let suite =
        Suite { workers: Some(1), ..Suite::new("resources") }.test(Test::new("").path(project.path("")));
    let outcome = suite.run(Some(&project.path("out"))).unwrap();
    (outcome.exit, journal(&outcome.out).1)
}

fn closed(name: &str) -> String {
    CLOSED.lock().unwrap().iter().filter_map(|entry| entry.strip_prefix(name)?.strip_prefix(' ')).collect()
}

#[test]
fn a_resource_lives_as_long_as_it_says() {
    let project = Project::new();
    let count = |expected| format!("tally | lives | >>n\ncheck equal | #n | {expected}\n");
    let [first, second, third, other] = ["1111", "1222", "1233", "2144"].map(count);
    project.sheet(
        "a.csv",
        &format!(
            "setting | cases | independent\ninitial\n{first}test case | A\n{second}test case | B\n{third}as user | Bob\n{other}"
        ),
    );
    project.sheet("b.csv", &format!("test case | C\n{}test case | D\n{}", count("1115"), count("1226")));
    assert_eq!(run(&project).0, Exit::Passed);
    assert_eq!(closed("lives"), concat!("01", "01", "011", "2", "00", "12", "3"));
}

#[test]
fn a_resource_gives_evidence_and_is_closed_however_its_case_ends() {
    let project = Project::with(
        "setting | cases | independent\nsetting | time limit | 2
        test case | Panics\ntally | ends\nexplode\ntest case | Too long\ntally | ends\nwait | 600",
    );
    let (_, cases) = run(&project);
    let step = cases[0].steps.last().unwrap();
    assert_eq!(step.notes, ["User at 1", "Case at 1", "Cluster at 1", "Run at 1"]);
    assert_eq!(project.read(&format!("out/{}", step.attachments[0].path)), "evidence");
    assert_eq!((cases[1].status, closed("ends")), (Status::Error, "010123".into()));
}

#[test]
fn a_resource_that_cannot_be_closed_makes_the_run_red() {
    for lifetime in 0..4 {
        let project = Project::with(&format!("test case | One\ntally | stuck {lifetime}"));
        assert_eq!(run(&project).0, Exit::Failed);
        assert!(project.read("out/results.jsonl").contains("it is stuck"));
    }
}

#[test]
fn what_could_not_be_opened_in_time_fails_only_the_cases_that_use_it() {
    let project = Project::with(
        "setting | cases | independent\ntest case | Other\nreport | x\ntest case | Uses\nset variable | begun | 1\nlisten",
    );
    let (_, cases) = run(&project);
    assert_eq!((cases[0].status, cases[1].status), (Passed, Status::Error));
}

#[test]
fn an_engineers_check_waits_and_has_a_say_before_the_run() {
    let project = Project::new();
    project.sheet("a.csv", "test case | Soon\ncheck at attempt | 3");
    project.sheet("b.csv", "setting | timeout | 0.2\ntest case | Never\ncheck at attempt | 1000");
    let (_, cases) = run(&project);
    assert_eq!((cases[0].status, cases[1].status), (Passed, Failed));
    project.sheet("a.csv", "test case | Wrong\ncheck at attempt | 0");
    assert!(
        Suite::new("")
            .test(Test::new("").path(project.path("a.csv")))
            .run(Some(&project.path("no")))
            .is_err()
    );
}

#[test]
fn a_wrong_setting_is_told_with_its_line() {
    let project = Project::with("test case | One\nreport | x");
    for (settings, said) in [
        ("workers = 1\nprogram-time-limt = 3", "abt.toml:2: there is no setting `program-time-limt`"),
        ("[environments.test]\n\nworker = 1", "abt.toml:3: there is no setting `worker`"),
        ("[environments.test]\nprogram-time-limit = 'soon'", "abt.toml:2: `program-time-limit`"),
    ] {
        project.file("abt.toml", settings);
        project.abt(&["check", "book.csv"]).exits(2).says(said);
    }
    // The words that read it are in a program of the project's own.
    project.file("abt.toml", "billing = 1");
    project.file("actions/src/main.rs", "");
    project.abt(&["check", "book.csv"]).exits(0);
}
