//! Picking, outlining and proposing, on a page that runs steps too.

use std::sync::{Arc, Mutex};

use abt_browser::{Browsers, LaunchOptions, Locator, PageOptions};
use abt_draft::{Draft, Known, Step};
use abt_record::{Event, Mode, Options, Recorder};
use serde_json::json;
use tokio::sync::mpsc::UnboundedReceiver;

use super::person::Person;
use super::site;
use super::wire::until;
use crate::ports::free_port;
use crate::project::Project;

const OUTLINED: &str = "document.getAnimations().map(({ effect }) => effect.target.textContent).join()";

#[track_caller]
fn next<T>(events: &mut UnboundedReceiver<Event>, what: &str, mut test: impl FnMut(Event) -> Option<T>) -> T {
    until(what, || {
        std::iter::from_fn(|| events.try_recv().ok())
            .inspect(|event| println!("{event:?}"))
            .find_map(&mut test)
    })
}

#[test]
fn picked_and_proposed_checks_hold_in_a_run() {
    let (site, port) = (site(), free_port());
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let _inside = runtime.enter();
    let capabilities =
        json!({ "goog:chromeOptions": { "args": [format!("--remote-debugging-port={port}")] } });
    let browsers = Browsers::new(LaunchOptions {
        capabilities: capabilities.as_object().unwrap().clone(),
        ..Default::default()
    });
    let page = runtime.block_on(browsers.open(&PageOptions::default(), None)).unwrap();
    runtime.block_on(page.navigate(&format!("{}/orders", site.url))).unwrap();
    let vocabulary = abt_engine::Registry::new(Default::default(), vec![]).unwrap().vocabulary;
    let draft = Arc::new(Mutex::new(Draft::new(Known::new(vocabulary))));
    let (recorder, mut events) =
        runtime.block_on(Recorder::attach(&page, draft.clone(), Options::default())).unwrap();
    let written = |step: &Step| draft.lock().unwrap().preview(step).join(" | ");
    let mut person = Person::at(port, &site.url);
    let name = |text: &str| Locator::parse(text).unwrap();

    // What a step does is not recorded, and a recording goes on from there.
    runtime.block_on(page.control(name("Item")).enter("Tea")).unwrap();
    runtime.block_on(recorder.set_mode(Mode::Record));
    person.does("click button ~ Add");
    let wanted = [
        "check page contains | Tea was added.",
        "check title | 3 orders",
        "check page contains | Tea",
        "check text | Price in row Tea | 4.50",
    ];
    let mut checks = next(&mut events, "the proposals", |event| {
        match event {
            Event::Proposed(all) => Some(all.iter().map(|each| written(&each.step)).collect::<Vec<_>>()),
            _ => None,
        }
        .filter(|all| wanted.iter().all(|check| all.iter().any(|own| own == check)))
    });

    assert!(!checks.contains(&"check page contains | keepers".into()), "the page had that in `Shopkeepers`");

    runtime.block_on(recorder.set_mode(Mode::Pick));
    let page_before = person.evaluate("document.body.outerHTML + document.documentElement.scrollHeight");
    let picks = [
        ("tr ~ Milk >> button", "Delete in row Milk", "check state | Delete in row Milk | enabled"),
        ("td ~ 1.20", "Price in row Milk", "check text | Price in row Milk | 1.20"),
        ("td ~ 1.20", "Price in row Milk", "check row count | Orders | 3"),
        ("td ~ 4000.00", "Owes in row Ann", "check row count | Debts | 1"),
        ("#item", "Item", "check value | Item | Tea"),
        ("#gift", "Gift", "check state | Gift | unchecked"),
        ("#code", "Password", "check exists | Password"),
        ("dd", "Total", "check text | Total | 3.70"),
    ];
    for (place, called, check) in picks {
        person.does(&format!("point h1\npoint {place}"));
        next(&mut events, called, |event| {
            matches!(event, Event::Pointed(Some(name)) if name == called).then_some(())
        });
        person.does(&format!("click {place}"));
        let picked = next(&mut events, "the pick", |event| {
            if let Event::Picked(picked) = event { Some(picked) } else { None }
        });
        let own: Vec<String> = picked.checks.iter().chain(&picked.reads).map(written).collect();
        assert!(picked.name == called && own.iter().any(|own| own == check), "{picked:?}");
        assert!(!format!("{picked:?}").contains("tiger-lily"));
        checks.extend(own);
    }
    assert!(checks.contains(&"get text | Total | >>total".into()), "{checks:?}");
    assert_eq!(
        person.evaluate("document.body.outerHTML + document.documentElement.scrollHeight"),
        page_before
    );
    assert_eq!(person.evaluate("gift.checked"), false);
    person.does("keys Escape");
    next(&mut events, "Escape", |event| matches!(event, Event::PickCancelled).then_some(()));
    runtime.block_on(recorder.set_mode(Mode::Idle));
    let rows: Vec<String> = draft.lock().unwrap().rows().iter().map(|row| row.cells.join(" | ")).collect();
    assert_eq!(rows, ["click | Add"]);

    for (typed, count, outlined) in
        [("Delete", 3, "Delete,Delete,Delete"), ("Remove", 0, ""), ("Price in row Tea", 1, "4.50")]
    {
        assert_eq!(runtime.block_on(recorder.outline(&name(typed), None)), count);
        until("the outline", || (person.evaluate(OUTLINED) == outlined).then_some(()));
    }
    runtime.block_on(page.settle()).unwrap();
    assert_eq!(person.evaluate(OUTLINED), "");

    // Of the next page only the message is new.
    runtime.block_on(page.navigate(&format!("{}/late", site.url))).unwrap();
    runtime.block_on(recorder.set_mode(Mode::Record));
    person.does("click a ~ Onward");
    let offered = next(&mut events, "the message", |event| {
        let Event::Proposed(all) = event else { return None };
        Some(all.iter().map(|each| written(&each.step)).collect::<Vec<_>>()).filter(|all| !all.is_empty())
    });
    assert_eq!(offered, ["check page contains | Welcome back."]);
    runtime.block_on(browsers.shutdown());
    next(&mut events, "the end", |event| matches!(event, Event::Closed(_)).then_some(()));

    let steps = "test case | Checks\nnavigate | /orders\nenter | Item | Tea\nclick | Add\n";
    Project::with(&format!("{steps}{}", checks.join("\n")))
        .run(&["book.csv", "--base-url", &site.url])
        .exits(0);
}
