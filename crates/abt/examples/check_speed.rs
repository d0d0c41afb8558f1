//! Times `abt check` on 10,000 and 100,000 rows: `cargo run --release -p abt --example check_speed`.
//!
//! It calls itself as the `abt` command, so that each check has a process of its own. Processor time and
//! memory are read from /proc.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

use abt_sheet::write::{Row, Sheet, Style};

const RUNS: usize = 5;

fn main() -> ExitCode {
    if std::env::args().len() > 1 {
        let exit = abt::main();
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let spent = std::fs::read_to_string("/proc/self/schedstat").unwrap_or_default();
        println!("{} ns", spent.split(' ').next().unwrap_or_default());
        println!("{}", status.lines().find(|line| line.starts_with("VmHWM")).unwrap_or_default());
        return exit;
    }
    let folder = tempfile::tempdir().expect("a temporary folder");
    println!(
        "| file | rows | seconds | processor seconds | peak MB | processor time against 10,000 rows |\n|---|---|---|---|---|---|"
    );
    for extension in ["xlsx", "csv"] {
        let mut first = None;
        for count in [10_000, 100_000] {
            let path = folder.path().join(format!("rows-{count}.{extension}"));
            write(&path, rows(count));
            let mut runs: Vec<[f64; 3]> = (0..RUNS).map(|_| check(&path, count / 10)).collect();
            runs.sort_by(|a, b| a[1].total_cmp(&b[1]));
            let [seconds, spent, megabytes] = runs[RUNS / 2];
            let growth = spent / *first.get_or_insert(spent);
            println!("| .{extension} | {count} | {seconds:.2} | {spent:.2} | {megabytes:.0} | {growth:.1} |");
        }
    }
    ExitCode::SUCCESS
}

/// Cases of ten rows, with expressions, variables and values that differ from case to case.
fn rows(count: usize) -> Vec<Vec<String>> {
    let case = |n: usize| {
        format!(
            "test case|Order {n}|Places an order\nnavigate|/orders/{n}\nenter|Customer|Customer {n}\n\
             enter|id=amount|{n}\nselect|Country|Peru\nget text|id=total|>>total\nclick|Save in row {n}\n\
             check text|id=total|#total + {n}\ncheck page contains|Order {n} was saved\ncheck absent|css=.error\n"
        )
    };
    let text: String = (0..count / 10).map(case).collect();
    text.lines().map(|line| line.split('|').map(String::from).collect()).collect()
}

fn write(path: &Path, rows: Vec<Vec<String>>) {
    if path.extension().is_some_and(|extension| extension == "csv") {
        let text: String = rows.iter().map(|cells| cells.join(",") + "\n").collect();
        return std::fs::write(path, text).expect("the file is written");
    }
    let rows = rows.into_iter().map(|cells| Row::new(Style::Plain, cells)).collect();
    abt_sheet::write::workbook(path, &[Sheet { name: "Orders".into(), rows }], false)
        .expect("the file is written");
}

/// Seconds, processor seconds and megabytes.
fn check(path: &Path, cases: usize) -> [f64; 3] {
    let began = Instant::now();
    let output = Command::new(std::env::current_exe().expect("a program")).arg("check").arg(path).output();
    let (seconds, output) = (began.elapsed().as_secs_f64(), output.expect("it starts"));
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.contains(&format!("No mistakes: {cases} cases")), "{output:?}");
    let from_end =
        |place| text.split_whitespace().nth_back(place).and_then(|n| n.parse().ok()).unwrap_or(f64::NAN);
    [seconds, from_end(4) / 1e9, from_end(1) * 1024.0 / 1e6]
}
