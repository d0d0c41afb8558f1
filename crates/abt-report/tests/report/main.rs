mod console;
mod graph;
mod history;
mod html;
mod junit;
mod merge;
mod sample;

use std::fs;
use std::path::Path;

use abt_journal::Event;

/// Markup, escape codes and characters that XML forbids.
const HOSTILE: &str =
    "</noscript></script><img src=x onerror=alert(1)>\"']]>&\u{1b}[2J\u{0}\u{9b}\u{ffff}\u{202e}\r";

/// A run in which every text that a page or a tester can write ends in [`HOSTILE`].
fn hostile_run() -> Vec<Event> {
    let mut events = sample::full_run(0);
    events.iter_mut().for_each(|event| event.for_each_text(&mut |text| text.push_str(HOSTILE)));
    events
}

fn report_in(dir: &Path, events: &[Event], file: &str) -> String {
    sample::save(dir, events);
    abt_report::write_reports(dir).unwrap();
    fs::read_to_string(dir.join(file)).unwrap()
}

fn report(events: &[Event], file: &str) -> String {
    report_in(&tempfile::tempdir().unwrap().path().join("run"), events, file)
}

/// What a reader sees of some markup.
fn words(html: &str) -> String {
    let text = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    text.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}
