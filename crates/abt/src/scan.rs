//! A page's controls as an interface map.

use std::collections::{HashMap, HashSet};

use abt_browser::{Locator, Page, Result};
use abt_cluster::name::{fold, key};
use abt_scripts::Request;
use abt_scripts::scan::{self, Scan, ScannedControl};

/// For each frame.
const MOST_CONTROLS: usize = 1000;
const LONGEST_NAME: usize = 40;

/// A `window` row and its `control` rows. Each recognition has been tried on the page.
pub async fn rows(page: &Page, window: Option<&str>) -> Result<Vec<Vec<String>>> {
    let script = format!("(request) => {}.{}(request)", scan::SCRIPT, Scan::FUNCTION);
    let (mut controls, mut is_cut): (Vec<ScannedControl>, _) = (Vec::new(), false);
    for frame in page.frames().await? {
        let found = frame.evaluate(&script, &serde_json::json!(Scan { limit: MOST_CONTROLS })).await?;
        let found: Vec<ScannedControl> = serde_json::from_value(found).map_err(|error| {
            abt_browser::Error::new(
                abt_browser::ErrorKind::Action,
                format!("The page cannot be scanned: {error}"),
            )
        })?;
        is_cut |= found.len() == MOST_CONTROLS;
        controls.extend(found);
    }
    let window = match window {
        Some(name) => name.to_owned(),
        None => {
            plain_name(page.title().await?.split(['|', '–', '—', '·']).next().unwrap_or_default(), "page")
        }
    };

    let mut rows = vec![vec!["window".to_owned(), window]];
    let mut names = HashSet::new();
    for alike in groups(&controls) {
        let mut add = |control: &ScannedControl, recognition: &str, remark: Option<String>| {
            let cells = ["control".into(), unique_name(control, &mut names), recognition.into()];
            rows.push(cells.into_iter().chain(remark.map(|remark| format!("// {remark}"))).collect());
        };
        if let Some(shared) = shared_by_rows(page, &alike).await? {
            let name = plain_name(&alike[0].name, &alike[0].kind);
            add(
                alike[0],
                shared,
                Some(format!("one in each row: write {name} in row, and a text of that row")),
            );
            continue;
        }
        for control in alike {
            match first_with_count(page, control.stable.iter().chain([&control.by_label]), 1).await? {
                Some(recognition) => add(control, recognition, None),
                None => {
                    let remark = match first_with_count(page, [&control.by_position], 1).await? {
                        Some(_) => "found by its position, which may change: ask for an id",
                        None => "this does not find it alone: correct it before you use it",
                    };
                    add(control, &control.by_position, Some(remark.into()));
                }
            }
        }
    }
    rows.extend(
        is_cut
            .then(|| vec!["comment".into(), format!("Only the first {MOST_CONTROLS} controls are listed.")]),
    );
    Ok(rows)
}

/// Controls of one kind and name, in the order of the page.
fn groups(controls: &[ScannedControl]) -> Vec<Vec<&ScannedControl>> {
    let (mut groups, mut places) = (Vec::<Vec<&ScannedControl>>::new(), HashMap::new());
    for control in controls {
        let place = *places.entry((&control.kind, &control.name)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(control);
    }
    groups
}

/// The recognition of a control that each row of a table or list repeats.
async fn shared_by_rows<'a>(page: &Page, alike: &[&'a ScannedControl]) -> Result<Option<&'a String>> {
    let rows: HashSet<usize> = alike.iter().filter_map(|control| control.row).collect();
    if alike.len() < 2 || rows.len() < alike.len() {
        return Ok(None);
    }
    let is_shared = |recognition: &&String| alike.iter().all(|control| control.stable.contains(recognition));
    first_with_count(page, alike[0].stable.iter().filter(is_shared).chain([&alike[0].by_label]), alike.len())
        .await
}

async fn first_with_count<'a>(
    page: &Page,
    recognitions: impl IntoIterator<Item = &'a String>,
    count: usize,
) -> Result<Option<&'a String>> {
    for recognition in recognitions {
        let Ok(locator) = Locator::parse(recognition) else { continue };
        if page.control(locator).count().await? == count {
            return Ok(Some(recognition));
        }
    }
    Ok(None)
}

/// Without the signs and the words that have a meaning in a cell.
fn plain_name(text: &str, otherwise: &str) -> String {
    let words =
        fold(&text.replace(|c: char| c.is_ascii_punctuation() && !"-'&".contains(c) || c.is_control(), " "));
    let name: String = words.replace(" in row ", " row ").chars().take(LONGEST_NAME).collect();
    if name.contains(char::is_alphanumeric) {
        name.trim_start_matches(|c: char| !c.is_alphanumeric()).trim_end().into()
    } else {
        otherwise.into()
    }
}

fn unique_name(control: &ScannedControl, taken: &mut HashSet<String>) -> String {
    let name = plain_name(&control.name, &control.kind);
    let with_kind = if name == control.kind { name.clone() } else { format!("{name} {}", control.kind) };
    let numbered = (2..).map(|number| format!("{with_kind} {number}"));
    [name, with_kind.clone()]
        .into_iter()
        .chain(numbered)
        .find(|name| taken.insert(key(name)))
        .unwrap_or_default()
}
