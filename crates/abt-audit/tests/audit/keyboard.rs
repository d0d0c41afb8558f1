use abt_audit::{Accepted, Flow, KeyboardCheck, Pattern};
use abt_browser::{Keys, Locator};

use crate::{Bench, lines, names};

/// A dialog that keeps Tab inside itself, with a script for other keys.
fn dialog(button: &str, on_escape: &str) -> String {
    format!(
        r#"<a href="/">Behind</a><div id="d" role="dialog" aria-modal="true" aria-label="Offer"><input id="a" aria-label="Email"><button id="b">{button}</button></div>
        <script>a.focus(); d.onkeydown = (e) => {{
          if (e.key === 'Escape') {{ {on_escape} }}
          if (e.key === 'Tab') {{ e.preventDefault(); (document.activeElement === a ? b : a).focus() }} }}</script>"#
    )
}

#[tokio::test]
async fn traps() {
    let pages: &[(&str, &[&str])] = &[
        ("/audits/trap/faulty", &[r#"keyboard trap: field "Voucher code""#]),
        (
            r#"<a href="/">A</a><button onkeydown="return false">Hole</button><a href="/">B</a>"#,
            &[r#"keyboard trap: button "Hole""#],
        ),
        (
            r#"<a href="/">A</a><button onblur="setTimeout(() => this.focus(), 400)">Late</button>"#,
            &[r#"keyboard trap: button "Late""#],
        ),
        (
            r#"<input type="date" aria-label="Day" onblur="this.focus()"><a href="/">B</a>"#,
            &[r#"keyboard trap: field "Day""#],
        ),
        (
            r#"<button id="a">A</button><button onkeydown="a.focus(); return false">B</button><button>C</button>"#,
            &[r#"keyboard trap: button "B""#],
        ),
        (&dialog("Subscribe", ""), &[r#"keyboard trap: dialog "Offer""#]),
    ];
    Bench::new().await.expect(pages, async |auditor| auditor.keyboard(&[]).await).await;
}

#[tokio::test]
async fn pages_that_are_right_pass_every_check() {
    let pages = [
        "/audits/keyboard",
        "<h1>No stops at all</h1>",
        &dialog("Close", ""),
        &dialog("Subscribe", "d.hidden = true"),
        r#"<a href="/">Behind</a><dialog id="d"><input aria-label="Email"><button>Subscribe</button></dialog><script>d.showModal()</script>"#,
        r#"<div role="dialog" aria-modal="true"><button id="b" onkeydown="return event.key !== 'Tab'">OK</button></div><script>b.focus()</script>"#,
        r#"<textarea aria-label="Code" onkeydown="if (event.key === 'Escape') this.free = true; else if (event.key === 'Tab') {
           if (!this.free) { this.value += '\t'; event.preventDefault() } this.free = false }"></textarea><button>Run</button>"#,
        r##"<style>.skip { position: absolute; top: -99px } .skip:focus { top: 0 } html { scroll-behavior: smooth }
             .styled { position: absolute; opacity: 0 } .styled:focus + label { outline: 2px solid } .glow { outline: none; transition: .3s } .glow:focus { box-shadow: 0 0 0 3px blue }</style>
           <a class="skip" href="#m">Skip</a><p id="m"><input type="date" aria-label="Day"> <input type="file" aria-label="File"> <select aria-label="Size"><option>S</select>
           <p><input class="styled" type="checkbox" id="c"><label for="c" style="cursor: pointer">Agree</label> <button class="glow">Glow</button> <button disabled>Off</button>
           <div role="tablist"><button role="tab">One</button><button role="tab" tabindex="-1">Two</button></div>
           <details><summary>More</summary><a href="/">Closed away</a></details>
           <p><a href="/shoe" tabindex="-1">Picture</a> <a href="/shoe"><span style="cursor: pointer">Shoe</span></a>
           <table><tr onclick="void 0" style="cursor: pointer"><td>Row<td><a href="/row">Open</a></table>
           <div id="h"></div><script>h.attachShadow({ mode: 'open' }).innerHTML = '<button>In</button> <button>Shadow</button>'</script>
           <iframe srcdoc="<a href='/'>In a frame</a> <input aria-label='Too'>"></iframe><iframe sandbox srcdoc="<a href='/'>Other</a> <a href='/'>origin</a>"></iframe>
           <div style="height: 60px; overflow: auto"><p><a href="/1">First</a><p style="margin-top: 300px"><a href="/2">Far down</a></div>
           <a href="/3">After the pane</a><p style="margin-top: 2000px"><a href="/4">At the end</a>"##,
        r#"<style>a { outline: none; text-decoration: none } a:focus { text-decoration: underline }</style>
           <div style="float: right"><a href="/1">Contents</a><br><a href="/2">of</a><br><a href="/3">the page</a></div><a href="/4">Its text</a>"#,
        r#"<input aria-label="Search"> <span id="tips"></span> <button onfocus="tips.innerHTML ||= '<a href=/1>Suggested</a>'">Go</button>"#,
        r#"<p dir="rtl"><button>א</button> <button>ב</button> <button>ג</button>"#,
    ];
    let pages: Vec<(&str, &[&str])> = pages.iter().map(|page| (*page, &[][..])).collect();
    Bench::new().await.expect(&pages, async |auditor| auditor.keyboard(&KeyboardCheck::all()).await).await;
}

#[tokio::test]
async fn faults_of_reach_symmetry_flow_and_visibility() {
    let pages: &[(&str, &[&str])] = &[
        (
            "/audits/keyboard/faulty",
            &[
                r#"out of reach: div "Terms""#,
                r#"out of reach: div "Clear""#,
                r#"tab symmetry: button "Order""#,
                r#"tab flow: field "City""#,
                r#"focus not visible: button "Save""#,
            ],
        ),
        (
            r#"<span role="button">Role</span> <span id="s" style="cursor: pointer">Listener</span> <button tabindex="-1">Negative</button>
               <input type="checkbox" id="c" hidden><label for="c">Hidden box</label> <iframe title="Menu" tabindex="-1" srcdoc="<a href='/'>Home</a>"></iframe>
               <script>s.addEventListener('click', () => {})</script>"#,
            &[
                r#"out of reach: button "Role""#,
                r#"out of reach: span "Listener""#,
                r#"out of reach: button "Negative""#,
                r#"out of reach: label "Hidden box""#,
                r#"out of reach: frame "Menu""#,
            ],
        ),
        (
            r#"<iframe id="history" style="width: 0; height: 0; border: 0"></iframe> <a href="/" style="position: absolute; left: -999px">Off screen</a>
               <button style="opacity: 0">Clear</button> <a href="/" style="outline: 2px solid white">White</a> <a href="/" style="outline: 2px solid; outline-offset: 0">Always</a>
               <nav aria-label="Closed" style="position: fixed; left: 100%"><a href="/1">1</a><a href="/2">2</a><a href="/3">3</a></nav>"#,
            &[
                "focus not visible: frame #history",
                r#"focus not visible: link "Off screen""#,
                r#"focus not visible: button "Clear""#,
                r#"focus not visible: link "White""#,
                r#"focus not visible: link "Always""#,
                r#"focus not visible: nav "Closed""#,
            ],
        ),
        (
            r#"<button>A</button> <button onkeydown="return !event.shiftKey">One way</button>"#,
            &[r#"tab symmetry: button "One way""#],
        ),
    ];
    Bench::new().await.expect(pages, async |auditor| auditor.keyboard(&KeyboardCheck::all()).await).await;
}

#[tokio::test]
async fn a_flow_is_named_or_inferred() {
    let bench = Bench::new().await;
    let fields =
        r#"<input name="a"><input name="b"><input name="c"><input name="d"></div><button>Save</button>"#;
    for (direction, right, wrong, stray) in
        [("row", Pattern::Rows, Pattern::Columns, "c"), ("column", Pattern::Columns, Pattern::Rows, "c")]
    {
        let grid = format!(
            r#"<div style="display: grid; grid: 40px 40px / 200px 200px; gap: 9px; grid-auto-flow: {direction}">{fields}"#
        );
        let auditor = bench.show(&grid).await;
        let check = async |pattern| {
            auditor.keyboard(&[KeyboardCheck::Flow(Flow { pattern, ..Flow::default() })]).await.unwrap()
        };
        let inferred = check(None).await;
        assert_eq!(
            (names(&inferred), &inferred.notes[0]),
            (vec![], &format!("The tab order follows {direction}s."))
        );
        assert_eq!(names(&check(Some(right)).await), [""; 0]);
        assert_eq!(names(&check(Some(wrong)).await), [format!(r#"tab flow: field "{stray}""#)]);
    }
    bench.end().await;
}

#[tokio::test]
async fn an_explicit_order_and_its_limit() {
    let bench = Bench::new().await;
    let auditor = bench
        .show(r#"<button>A</button><button>B</button><button>C</button><button tabindex="-1">D</button>"#)
        .await;
    let check = async |names: &str, most_presses| {
        let controls =
            names.split(' ').map(|name| bench.page.control(Locator::parse(name).unwrap())).collect();
        lines(&auditor.keyboard(&[KeyboardCheck::Order { controls, most_presses }]).await.unwrap())
    };
    assert_eq!(check("B C", Some(3)).await, [""; 0]);
    assert_eq!(
        check("A C D", Some(2)).await,
        [
            r#"tab order: button "C" — It should follow button "A", but Tab goes from there to button "B". It takes 3 presses of Tab to get there, and 2 is the limit."#,
            r#"tab order: button "D" — Tab never comes to it."#,
        ]
    );
    bench.end().await;
}

#[tokio::test]
async fn the_stops_are_pictured_and_the_page_is_left_as_it_was() {
    let mut bench = Bench::new().await;
    let page = r#"<a href="/">Top</a><p style="margin: 1500px 0"><input id="i" aria-label="Name" value="Chris"><button style="outline: 0; border: 0">Last</button>
        <script>i.focus(); i.setSelectionRange(1, 3); scrollTo(0, 1200)</script>"#;
    let state = "[document.documentElement.outerHTML, scrollY, document.activeElement.id, i.selectionStart, i.selectionEnd,
        document.adoptedStyleSheets.length, Symbol.for('abt.audit') in window]";
    bench.auditor.accepted = Accepted::new(["focus not visible: button \"Last\""]);
    let auditor = bench.show(page).await;
    let before = bench.script(state).await;
    let audit = auditor.keyboard(&KeyboardCheck::all()).await.unwrap();
    assert_eq!(bench.script(state).await, before);
    assert_eq!((audit.findings.len(), audit.accepted.len()), (0, 1));
    let [picture, markup] = &audit.files[..] else { panic!("{:?}", audit.notes) };
    assert!([">1 / 3<", ">2 / 2<", ">3 / 1<"].iter().all(|label| picture.content.contains(label)));
    assert!(
        markup.content.contains(r#"<a href="/" data-tab-stop="1 / 3">"#) && !markup.content.contains("<span")
    );

    bench.show(&dialog("Subscribe", "d.hidden = true")).await.keyboard(&[]).await.unwrap();
    assert_eq!(bench.script("[d.hidden, document.activeElement.id]").await, serde_json::json!([false, "a"]));

    let editor = r#"<meta name="csrf-token" content="key-1"><a href="/?a=1&sectok=key-2">Out</a><p id="p"></p>
        <div id="e" contenteditable onkeydown="if (event.key === 'Escape') this.free = true; else if (event.key === 'Tab' && !this.free) return !document.execCommand('insertText', false, '\t')">Text</div>
        <script>p.title = 'key-3456'; document.cookie = 'session=key-3456'; e.focus(); getSelection().collapse(e.firstChild, 2)</script>"#;
    let audit = bench.show(editor).await.keyboard(&[]).await.unwrap();
    assert_eq!(
        bench.script("[e.innerHTML, document.activeElement.id]").await,
        serde_json::json!(["Text", "e"])
    );
    assert!(!audit.files[1].content.contains("key-"), "{}", audit.files[1].content);

    bench.show(r#"<button id="first">A</button><button>B</button>"#).await.keyboard(&[]).await.unwrap();
    bench.page.press(&Keys::parse("Tab").unwrap()).await.unwrap();
    assert_eq!(bench.script("document.activeElement.id").await, "first");
    bench.end().await;
}

#[tokio::test]
async fn a_check_that_cannot_run_is_an_error() {
    let bench = Bench::new().await;
    assert!(bench.auditor.keyboard(&[]).await.is_err());
    let auditor =
        bench.show(r#"<button onfocus="location = '/0?again'">Away</button><button>B</button>"#).await;
    assert!(auditor.keyboard(&[]).await.is_err());
    bench.end().await;
}

mod outside {
    use std::fs;
    use std::path::Path;

    use axum::Router;
    use axum::extract::Path as UrlPath;
    use axum::routing::get;

    use super::*;

    const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/outside/act");

    #[tokio::test]
    #[ignore = "needs ../shared"]
    async fn the_examples_of_the_w3c_get_their_verdicts() {
        let file = async |UrlPath(path): UrlPath<String>| {
            let kind = if path.ends_with(".css") { "text/css" } else { "text/html" };
            ([("content-type", kind)], fs::read(Path::new(FOLDER).join(path)).unwrap_or_default())
        };
        let bench = Bench::with(Router::new().route("/{*path}", get(file))).await;
        let files =
            fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let files: Vec<String> = files.filter(|name| name.ends_with(".html")).collect();
        let mut wrong = Vec::new();
        for name in &files {
            let checks = match &name[..6] {
                "a1b64e" => vec![],
                "oj04fd" => vec![KeyboardCheck::FocusVisible],
                _ => vec![KeyboardCheck::Reach],
            };
            bench.page.navigate(&format!("{}/{name}", bench.server.url)).await.unwrap();
            let audit = bench.auditor.keyboard(&checks).await.unwrap();
            if audit.findings.is_empty() == name.contains("failed") {
                wrong.push((name, lines(&audit)));
            }
        }
        bench.end().await;
        assert!(files.len() > 30 && wrong.is_empty(), "{wrong:#?}");
    }
}
