//! Times the reports of a large run: `cargo run --release -p abt-report --example large -- DIR CASES STEPS`.

#[allow(dead_code)]
#[path = "../tests/report/sample.rs"]
mod sample;

use std::error::Error;
use std::path::PathBuf;
use std::time::Instant;

use abt_journal::{Event, FILE_NAME, Status, Writer};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [dir, cases, steps] = &arguments[..] else {
        return Err("give a new folder, the cases and the steps".into());
    };
    let (dir, cases, steps) = (PathBuf::from(dir), cases.parse::<usize>()?, steps.parse::<usize>()?);
    let status = |index: usize| if index % 20 == 19 { Status::Failed } else { Status::Passed };
    let events = sample::run(
        0,
        (0..cases).map(|index| sample::case(&format!("case {index}"), status(index))).collect(),
    );
    std::fs::create_dir_all(&dir)?;
    let mut writer = Writer::create(&dir.join(FILE_NAME))?;
    for mut event in events {
        if let Event::CaseFinished(case) = &mut event {
            case.steps.resize(steps / cases, sample::step(7, "enter | Customer name | Blue Bakery"));
        }
        writer.write(&event)?;
    }
    let started = Instant::now();
    abt_report::write_reports(&dir)?;
    println!("{cases} cases, {steps} steps: the reports took {:.2?}", started.elapsed());
    Ok(())
}
