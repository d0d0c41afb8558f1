//! Frames of another site, each in a process of its own.

use abt_audit::{Accepted, KeyboardCheck, Viewports};
use abt_browser::Locator;
use axum::Router;
use serde_json::json;

use crate::{Bench, HEAD, lines, names};

async fn bench() -> Bench {
    Bench::launch(Router::new(), json!({ "goog:chromeOptions": { "args": ["--site-per-process"] } })).await
}

impl Bench {
    /// The same server under its other name is another site.
    pub fn frame(&self, attributes: &str, body: &str) -> String {
        let address = self.server.serve(format!("{HEAD}{body}")).replace("127.0.0.1", "localhost");
        format!(r#"<iframe title="Card" src="{address}" {attributes}></iframe>"#)
    }

    fn around(&self, attributes: &str, body: &str) -> String {
        format!("<p><button>Before</button><p>{}<p><button>After</button>", self.frame(attributes, body))
    }
}

#[tokio::test]
async fn the_keyboard_is_followed_into_them() {
    let bench = bench().await;
    let circle = r#"<button id="a">A</button><button onkeydown="if (event.key === 'Tab') { a.focus(); return false }">B</button>"#;
    let pages: &[(&str, &[&str])] = &[
        (&bench.around("", r#"<input aria-label="Number"> <button style="border: 0">Pay</button>"#), &[]),
        (
            &bench.around("", r#"<button>A</button><button onkeydown="return false">Hole</button>"#),
            &[r#"keyboard trap: button "Hole" in frame "Card""#],
        ),
        (&bench.around("", circle), &[r#"keyboard trap: button "B" in frame "Card""#]),
        (
            &bench.around(
                r#"height="2000" loading="lazy" style="margin-top: 9000px""#,
                r#"<style>a { outline: 0 } #glow:focus { box-shadow: 0 0 0 3px blue }</style><span role="button">Custom</span>
                   <p style="margin-top: 1500px"><a href="/1" id="glow">Glows</a> <a href="/2">Plain</a>"#,
            ),
            &[r#"out of reach: button "Custom" in frame "Card""#, r#"focus not visible: link "Plain" in frame "Card""#],
        ),
        (
            &bench.around("sandbox", r#"<a href="/1">Shows</a> <a href="/2" style="outline: 0">No scripts</a>"#),
            &[r#"focus not visible: link "No scripts" in frame "Card""#],
        ),
    ];
    bench.expect(pages, async |auditor| auditor.keyboard(&KeyboardCheck::all()).await).await;
}

#[tokio::test]
async fn an_order_goes_through_them_and_their_focus_is_given_back() {
    let bench = bench().await;
    let auditor =
        bench.show(&bench.around("", r#"<input aria-label="Number" id="n"> <button>Pay</button>"#)).await;
    let control = |name| bench.page.control(Locator::parse(name).unwrap());
    control("Number").enter("42").await.unwrap();
    let order = KeyboardCheck::Order {
        controls: ["Before", "Number", "After"].map(control).into(),
        most_presses: Some(4),
    };
    let audit = auditor.keyboard(&[order]).await.unwrap();
    let finding = r#"tab order: button "After" — It should follow field "Number" in frame "Card", but Tab goes from there to button "Pay" in frame "Card"."#;
    assert_eq!(lines(&audit), [finding]);
    assert!(
        audit.files[1].content.contains(">3</text>")
            && audit.files[3].content.contains(r#"data-tab-stop="3""#)
    );
    let state = "() => [document.activeElement.id, n.selectionStart, Symbol.for('abt.audit') in window]";
    let frame = bench.page.frames().await.unwrap().pop().unwrap();
    assert_eq!(frame.evaluate(state, &json!(null)).await.unwrap(), json!(["n", 2, false]));
    assert_eq!(bench.script("document.activeElement.title").await, "Card");
    bench.end().await;
}

#[tokio::test]
async fn their_layout_is_checked() {
    let bench = bench().await;
    let bar = r#"<div style="position: fixed; top: 300px; left: 0; width: 70px; height: 207px; background: navy"></div>"#;
    let faults = r#"<div style="width: 60px; padding: 8px; border: 1px solid; white-space: nowrap">Too wide for its box</div>
        <p style="margin-top: 700px; color: #eee">Far down"#;
    let pages: &[(&str, &[&str])] = &[
        (
            &format!(
                "{bar}{}",
                bench.around(r#"height="700""#, &"Text that goes under a bar<br>".repeat(35))
            ),
            &[],
        ),
        (
            &bench.around(r#"height="700" style="margin: 200px 0 0 99px""#, faults),
            &[
                r#"text meets edge: text "Too wide for its box" in frame "Card""#,
                r#"faint text: text "Far down" in frame "Card""#,
            ],
        ),
    ];
    bench.expect(pages, async |auditor| auditor.layout(&Viewports::default()).await).await;
}

#[tokio::test]
async fn their_forms_are_checked_and_one_that_did_not_load_is_no_pass() {
    let refusal = async || ([("x-frame-options", "deny")], "Not in a frame");
    let mut bench = Bench::with(Router::new().route("/refuses", axum::routing::get(refusal))).await;
    bench.auditor.accepted = Accepted::new(["missing header"]);
    let auditor =
        bench.show(&bench.frame("", r#"<form method="get"><input type="password" name="pin"></form>"#)).await;
    let forms = "forms".parse().unwrap();
    assert_eq!(
        names(&auditor.usability(&forms, 0).await.unwrap()),
        [r#"no label: field "pin" in frame "Card""#]
    );
    assert_eq!(
        names(&auditor.security(None).await.unwrap()),
        [r#"password in address: field "pin" in frame "Card""#]
    );

    let audit = bench
        .show(r#"<iframe title="Map" src="/refuses"></iframe>"#)
        .await
        .usability(&forms, 0)
        .await
        .unwrap();
    assert_eq!(
        (names(&audit), audit.is_only_incomplete()),
        (vec![r#"not checked: frame "Map""#.into()], true)
    );
    bench.end().await;
}
