//! Words of an engineer's own, run through the library: what the context gives, and how cases are scheduled.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use abt::{Context, Decimal, Error, Exit, FromCell, Result, Suite, Table, Test, Value, action};
use abt_journal::Case;
use abt_journal::Status::{self, Failed, Flaky, Passed};

use crate::project::{Project, journal};

struct Even(u32);

impl FromCell for Even {
    fn from_cell(value: &Value, date_format: Option<&str>) -> Result<Self> {
        let number = u32::from_cell(value, date_format)?;
        if number % 2 == 0 { Ok(Self(number)) } else { Err(Error::new(format!("{number} is odd"))) }
    }
}

/// Adds up.
#[action("add up", sets = "terms", phrase = "I add {first} to the default")]
fn add_up(cx: &mut Context, first: Even, #[default = "0.5"] second: Decimal, more: Vec<i64>) -> Decimal {
    cx.set_variable("terms", 2 + more.len());
    Decimal::from(first.0) + second + Decimal::from(more.iter().sum::<i64>())
}

/// Tells what the context knows.
#[action]
async fn look_around(cx: &mut Context, table: Table) -> Result {
    let parameters: Vec<_> = cx.parameters().collect();
    let seen = format!(
        "{} {parameters:?} {:?} {}",
        cx.case_name(),
        cx.variable("N").unwrap().as_str(),
        table.column("n")?[0]
    );
    cx.note(seen);
    cx.attach("seen.txt", "attached")?;
    cx.fail(Error::mismatch("soft", "a", "b")).await;
    let doubled = cx.call("double", &["21"]).await?.unwrap();
    cx.note(format!("{:?} {doubled}", cx.status()));
    Ok(())
}

/// Attaches so many empty files.
#[action]
fn attach_files(cx: &mut Context, count: usize) -> Result {
    (0..count).try_for_each(|_| cx.attach("empty.txt", ""))
}

/// Asks the plain driver.
#[action]
async fn title_by_webdriver(cx: &mut Context) -> Result<String> {
    Ok(cx.webdriver().await?.title().await?)
}

/// Has a bug.
#[action]
async fn explode() {
    tokio::task::yield_now().await;
    panic!("boom");
}

/// Takes the place of the built-in word.
#[action]
fn press(cx: &mut Context, what: &str) {
    cx.note(format!("own {what}"));
}

/// For each name: how often it was used, by how many cases now, and by how many at most.
static USES: Mutex<BTreeMap<String, [usize; 3]>> = Mutex::new(BTreeMap::new());

fn uses(name: &str, change: impl FnOnce(&mut [usize; 3])) -> [usize; 3] {
    let mut all = USES.lock().unwrap();
    let own = all.entry(name.into()).or_default();
    change(own);
    *own
}

/// Fails the first times.
#[action]
fn fail_at_first(name: &str, times: usize) -> Result {
    if uses(name, |[count, ..]| *count += 1)[0] > times { Ok(()) } else { Err(Error::failed("not yet")) }
}

/// Stays a moment, and at least until so many cases have been here at once.
#[action]
async fn occupy(name: &str, #[default = "1"] together: usize) {
    uses(name, |[count, now, most]| (*count, *now, *most) = (*count + 1, *now + 1, (*most).max(*now + 1)));
    loop {
        tokio::time::sleep(Duration::from_millis(20)).await;
        if uses(name, |_| ())[2] >= together {
            break;
        }
    }
    uses(name, |[_, now, _]| *now -= 1);
}

fn run(project: &Project) -> (Exit, Vec<Case>) {
    let suite =
        Suite { workers: Some(4), ..Suite::new("handlers") }.test(Test::new("").path(project.path("")));
    let outcome = suite.run(Some(&project.path("out"))).unwrap();
    (outcome.exit, journal(&outcome.out).1)
}

fn statuses(cases: &[Case]) -> Vec<(&str, Status, usize)> {
    cases.iter().map(|case| (case.name.as_str(), case.status, case.earlier_attempts.len())).collect()
}

#[test]
fn cells_become_typed_arguments_and_are_checked_before_the_run() {
    let project = Project::with(
        "test case | Sums\nadd up | 2 | >>sum\ncheck equal | #sum & \"/\" & terms | 2.5/2
        add up | 2 | 1 | 10 | -3 | >>sum\ncheck equal | #sum & \"/\" & terms | 10/4\nWhen | I add 4 to the default\npress | Nothing at all",
    );
    let (exit, cases) = run(&project);
    assert_eq!(
        (exit, &cases[0].steps.last().unwrap().notes[..]),
        (Exit::Passed, &["own Nothing at all".to_owned()][..])
    );

    project.sheet("book.csv", "test case | Odd\nadd up | 3 | x");
    let refused =
        Suite::new("odd").test(Test::new("").path(project.path("book.csv"))).run(Some(&project.path("none")));
    assert_eq!(refused.unwrap_err().to_string(), "2 mistakes, so nothing can run");
}

#[test]
fn a_loop_that_attaches_is_stopped() {
    let project = Project::with("test case | a\nwhile | #RAND() < 1\nattach files | 100\nend while");
    let (exit, cases) = run(&project);
    assert!(exit == Exit::Failed && cases[0].first_problem().unwrap().message.contains("10000 attachments"));
    assert_eq!(project.path("out/attachments").read_dir().unwrap().count(), 10_000);
}

#[test]
fn the_context_gives_the_case_its_tables_other_actions_and_the_report() {
    let project = Project::with(
        "table | t\n | n\n | 7\nend table\nscenario | s\nlook around | t\nrun action table | t | s
        define action | double | x\nreturn | #x * 2",
    );
    let (_, cases) = run(&project);
    let step = &cases[0].steps[0];
    assert_eq!(step.notes, [r#"s: t row 1 (n=7) [("n", "7")] "7" 7"#, "Failed 42"]);
    assert_eq!(project.read(&format!("out/{}", step.attachments[0].path)), "attached");
    assert_eq!((cases[0].status, cases[0].problems().count()), (Failed, 1));
}

#[test]
fn a_handler_can_have_the_webdriver_on_its_own_page() {
    let case = |title| {
        format!(
            "test case | {title}\nnavigate | data:text/html,<title>{title}</title>\ntitle by webdriver | >>t\ncheck equal | #t | {title}\n"
        )
    };
    let project = Project::with(&format!("setting | cases | independent\n{}{}", case("One"), case("Two")));
    assert_eq!(statuses(&run(&project).1), [("One", Passed, 0), ("Two", Passed, 0)]);
}

#[test]
fn a_panic_is_an_error_of_its_case_only() {
    let (exit, cases) = run(&Project::with("test case | Bug\nexplode\ntest case | Next\nreport | x"));
    assert_eq!(
        (exit, statuses(&cases)),
        (Exit::Failed, vec![("Bug", Status::Error, 0), ("Next", Passed, 0)])
    );
    let problem = cases[0].problems().next().unwrap();
    assert!(
        problem.message.contains("handlers.rs") && problem.message.ends_with("boom"),
        "{}",
        problem.message
    );
    assert!(problem.backtrace.as_ref().unwrap().contains("handlers.rs"));
}

#[test]
fn a_pass_on_retry_is_flaky_and_chained_cases_retry_together() {
    let project = Project::new();
    project.sheet(
        "a.csv",
        "setting | retries | 2\nsetting | cases | independent
        test case | Twice\nfail at first | twice | 2\ntest case | Always\nfail at first | always | 9
        situation | start\nreport | x\nmove | go | start\nfail at first | move | 1\nplay game | start",
    );
    project.sheet(
        "b.csv",
        "setting | retries | 3\ninitial\nfail at first | initial | 1
        test case | Sets up\noccupy | chain\ntest case | Builds on it\nfail at first | chained | 1",
    );
    let (_, cases) = run(&project);
    let expected = [
        ("Twice", Flaky, 2),
        ("Always", Failed, 2),
        ("start: go", Flaky, 1),
        ("initial", Flaky, 1),
        ("Sets up", Passed, 0),
        ("Builds on it", Flaky, 1),
    ];
    assert_eq!(statuses(&cases), expected);
    assert_eq!(uses("chain", |_| ())[0], 2);
}

#[test]
fn cases_run_side_by_side_unless_a_lock_or_a_borrowed_row_keeps_them_apart() {
    let project = Project::new();
    let accounts = "setting | cases | independent\nsetting | time limit | 60\ntable | accounts\n | user\n | kim\n | lee\nend table\n";
    let cases =
        |rows: &str| (1..=4).map(|number| format!("test case | {number}\n{rows}\n")).collect::<String>();
    project.sheet("a.csv", &format!("{accounts}{}", cases("lock | Printer\noccupy | printer")));
    project.sheet(
        "b.csv",
        &format!(
            "{accounts}initial\nlock | printer\n{}",
            cases("lock | printer\nborrow | accounts\noccupy | printer\noccupy | #accounts.user")
        ),
    );
    project.sheet(
        "c.csv",
        &format!("{accounts}before each\nborrow | accounts | >>mine\n{}", cases("occupy | #mine.user")),
    );
    assert_eq!(run(&project).0, Exit::Passed);
    assert_eq!(["printer", "kim", "lee"].map(|name| uses(name, |_| ())[2].max(1)), [1, 1, 1]);
    assert_eq!(uses("kim", |_| ())[0] + uses("lee", |_| ())[0], 8);

    // These only end if four cases of one cluster, and then two clusters, are under way at once.
    let project = Project::with(&format!("{accounts}{}", cases("occupy | hall | 4")));
    assert_eq!(run(&project).0, Exit::Passed);
    let pair = "setting | time limit | 60\ntest case | One\noccupy | room | 2";
    project.sheet("book.csv", pair);
    project.sheet("other.csv", pair);
    assert_eq!(run(&project).0, Exit::Passed);
}
