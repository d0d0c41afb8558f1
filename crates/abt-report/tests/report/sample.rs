//! Journals to make reports from.

use std::fs;
use std::path::Path;

use abt_journal::*;

pub const NIGHT_MS: u64 = 86_400_000;
pub const FIRST_NIGHT_MS: u64 = 1_790_000_000_000;

pub fn place(row: u32, column: u32) -> Place {
    Place { file: "clusters/shop.xlsx".into(), sheet: "Orders".into(), row, column }
}

pub fn cells(row: &str) -> Vec<String> {
    row.split('|').map(|cell| cell.trim().into()).collect()
}

pub fn step(row: u32, text: &str) -> Step {
    Step { place: place(row, 1), cells: cells(text), duration_ms: 12, ..Step::default() }
}

pub fn problem() -> Problem {
    Problem {
        message: "the text of `total` is not as expected".into(),
        place: place(12, 3),
        hint: Some("The page may round differently.".into()),
        expected: Some("You pay 1000 a year".into()),
        actual: Some("You pay 1100 a year".into()),
        comparison: None,
        cause: Some("`total` has another text".into()),
        callers: vec![Caller { place: place(30, 1), cells: cells("buy | 2 | apples") }],
        candidates: vec![],
        waited_for: vec!["the text of `total`, for 10 s".into()],
        url: Some("http://127.0.0.1:8080/basket".into()),
        screenshot: Some("files/1.png".into()),
        console: vec!["TypeError: price is undefined".into()],
        failed_requests: vec!["GET /api/price: 500".into()],
        backtrace: Some("0: shop::total".into()),
    }
}

pub fn case(name: &str, status: Status) -> Case {
    let wrong = |status| Step {
        status,
        depth: 1,
        values: cells("check text | total | You pay 1000 a year"),
        problem: Some(problem().into()),
        ..step(12, "check text | total | #price")
    };
    let mut case = Case {
        name: name.into(),
        description: "Two apples cost twice as much".into(),
        tags: vec!["smoke".into()],
        parameters: vec![Parameter { name: "fruit".into(), value: "apples".into() }],
        place: place(5, 1),
        status,
        duration_ms: 1234,
        steps: vec![Step { notes: vec!["The basket is open".into()], ..step(6, "navigate | /basket") }],
        ..Case::default()
    };
    match status {
        Status::Passed => {}
        Status::Failed | Status::KnownBug => case.steps.push(wrong(StepStatus::Failed)),
        Status::Error => case.steps.push(wrong(StepStatus::Error)),
        Status::Skipped => case.steps.clear(),
        Status::Flaky => {
            let steps = vec![wrong(StepStatus::Failed)];
            case.earlier_attempts.push(Attempt { status: Status::Failed, steps, ..Attempt::default() });
        }
    }
    case.reason = matches!(status, Status::Skipped | Status::KnownBug).then(|| "BUG-7".into());
    case
}

pub fn of_every_status() -> Vec<Case> {
    use Status::*;
    [Passed, Failed, Error, Skipped, Flaky, KnownBug]
        .map(|status| case(&format!("{status:?} case"), status))
        .into()
}

/// Moves are written `from | name | to; to | made, failed or unmade`.
pub fn game(moves: &[&str]) -> Game {
    let mut game = Game { block: 9, place: place(60, 1), strategy: "all moves".into(), ..Game::default() };
    for text in moves {
        let parts = cells(text);
        let mut id = |name: &str| {
            game.situations.iter().position(|each| each.name == name.trim()).unwrap_or_else(|| {
                game.situations.push(Situation { name: name.trim().into(), ..Situation::default() });
                game.situations.len() - 1
            })
        };
        let (from, to) = (id(&parts[0]), parts[2].split(';').map(&mut id).collect::<Vec<_>>());
        let status = match parts[3].as_str() {
            "made" => MoveStatus::Made,
            "failed" => MoveStatus::Failed,
            _ => MoveStatus::Unmade,
        };
        let arrived = if status == MoveStatus::Made { vec![to[0]] } else { Vec::new() };
        arrived
            .iter()
            .for_each(|to| [from, *to].into_iter().for_each(|id| game.situations[id].reached = true));
        let (name, guard) = (parts[1].clone(), parts.get(4).cloned());
        game.moves.push(Move { name, place: place(40, 1), from, to, arrived, guard, status });
    }
    game
}

pub fn shop() -> Game {
    game(&[
        "empty | add a book | basket | made",
        "basket | add a book | basket | made | #books < 3",
        "basket | remove a book | basket | made | #books > 1",
        "basket | remove the last book | empty | made | #books = 1",
        "basket | check out | payment | made",
        "payment | go back | basket | failed",
        "payment | pay | paid; declined | made",
        "declined | try again | payment | unmade",
        "declined | give up | empty | unmade",
    ])
}

pub fn table() -> Table {
    let row = |row, text| TableRow { place: place(row, 2), cells: cells(text), pairwise: row == 21 };
    let rows = vec![row(20, "0 | - | accept"), row(21, "2 | male | refuse"), row(22, "3 | - | refuse")];
    let columns = cells("accidents (from) | gender | outcome");
    Table { cluster: 0, block: 8, name: "applicants".into(), place: place(18, 1), columns, rows }
}

/// The events of a whole run of one cluster, some nights after the first.
pub fn run(night: u64, cases: Vec<Case>) -> Vec<Event> {
    let started_ms = FIRST_NIGHT_MS + night * NIGHT_MS;
    let start = RunStart {
        format: FORMAT,
        abt_version: "0.1.0".into(),
        name: "Nightly".into(),
        started_ms,
        base_url: Some(format!("http://127.0.0.1:{}", 8080 + night)),
        browser: format!("chrome {}", 150 + night),
        workers: 2,
        seed: 4711,
        parameters: vec![Parameter { name: "country".into(), value: "Norway".into() }],
        expected_cases: cases.len(),
        notes_sheets: vec![Place { sheet: "_ideas".into(), ..place(0, 0) }],
        ..RunStart::default()
    };
    let cluster = Cluster {
        name: "Orders".into(),
        place: place(1, 1),
        tags: vec!["shop".into()],
        ..Cluster::default()
    };
    let mut events = vec![Event::RunStarted(start), Event::Cluster(cluster)];
    let finished_ms = started_ms + cases.len() as u64 * 650 + 1300;
    for (index, case) in cases.into_iter().enumerate() {
        let (worker, order) = (index % 2, (case.order.0, index));
        events.push(Event::CaseStarted(CaseStart { cluster: 0, name: case.name.clone(), worker }));
        events.push(Event::CaseFinished(Case {
            worker,
            order,
            started_ms: started_ms + index as u64 * 650,
            ..case
        }));
    }
    events.push(Event::RunFinished(RunEnd { finished_ms, ending: Ending::Completed }));
    events
}

/// A run with a case of every status, a table and a game.
pub fn full_run(night: u64) -> Vec<Event> {
    let mut cases = of_every_status();
    for (row, name, status) in [(20, "0, male", Status::Passed), (21, "2, male", Status::Failed)] {
        cases.push(Case { kind: CaseKind::Table, order: (8, 0), place: place(row, 2), ..case(name, status) });
    }
    let reproduction = vec![cells("test case | going back"), cells("click | Back")];
    let kind = CaseKind::Round { moves: vec![0, 4, 5] };
    cases.push(Case { kind, order: (9, 0), reproduction, ..case("add, check out, go back", Status::Failed) });
    let steps = vec![step(3, "Given | a full basket"), Step { depth: 1, ..step(9, "click | Add") }];
    cases.push(Case { steps, order: (10, 0), ..case("A scenario", Status::Passed) });
    let mut events = run(night, cases);
    let game = Game { paths: Some(Paths { played: 1, total: 4 }), ..shop() };
    events.splice(events.len() - 1..events.len() - 1, [Event::Table(table()), Event::Game(game)]);
    events
}

pub fn save(dir: &Path, events: &[Event]) {
    fs::create_dir_all(dir).unwrap();
    let mut writer = Writer::create(&dir.join(FILE_NAME)).unwrap();
    events.iter().for_each(|event| writer.write(event).unwrap());
}
