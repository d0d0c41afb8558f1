use abt_audit::Viewports;

use crate::{Bench, lines};

#[tokio::test]
async fn faults() {
    let pages: &[(&str, &[&str])] = &[
        (
            "/audits/layout/faulty",
            &[
                r#"text meets edge: text "Reiseversicherung buchen""#,
                r#"faint text: text "Prices include tax""#,
                r#"clipped text: text "Covers luggage, delays and doctors""#,
                r#"broken image: image "A suitcase""#,
                r#"sideways overflow: paragraph "Book before the summer""#,
            ],
        ),
        (
            r#"<div style="height: 30px; width: 90px; padding: 8px; border: 1px solid">Too many words for a box</div>
               <div style="position: relative; margin-top: 90px">Half under a box<div style="position: absolute; left: 44px; top: -20px; width: 200px; height: 60px; background: teal"></div></div>
               <div style="margin-top: 60px; height: 18px; width: 100px; overflow: hidden">Only the first line of this shows</div>
               <p style="background: #222; color: #333; padding: 9px">Dark on dark</p><p style="opacity: .15">Nearly gone</p>
               <div id="hero" style="height: 50px; background: url(/gone.png)"></div>
               <iframe srcdoc="<p style='color: #eee'>In a frame"></iframe>
               <div style="height: 200px; overflow: auto"><p style="margin-top: 250px; color: #eee">Deep in a pane</div>
               <p style="margin-top: 1500px; color: white; position: sticky; top: 0">Far down</p>"#,
            &[
                r#"text meets edge: text "Too many words for a box""#,
                r#"text meets edge: text "Half under a box""#,
                r#"faint text: text "Dark on dark""#,
                r#"faint text: text "Nearly gone""#,
                r#"faint text: text "In a frame""#,
                r#"faint text: text "Far down""#,
                r#"faint text: text "Deep in a pane""#,
                r#"clipped text: text "Only the first line of this shows""#,
                "broken image: div#hero",
            ],
        ),
        (
            r#"<div style="height: 40px; line-height: 40px; padding: 0 9px; border: 1px solid; white-space: pre">One&#10;Two</div>"#,
            &[r#"text meets edge: text "One Two""#],
        ),
        (r#"<p style="height: 200000px">Endless"#, &["not checked: page past 150 screenfuls"]),
    ];
    Bench::new().await.expect(pages, async |auditor| auditor.layout(&Viewports::default()).await).await;
}

#[tokio::test]
async fn what_designers_do_on_purpose_is_no_fault() {
    let pages = [
        "/audits/layout",
        "/insurance",
        r#"<style>@keyframes slide { to { transform: translateX(300px) } } .bar::after { content: ''; position: absolute; left: 0; right: 0; bottom: 2px; height: 2px; background: red }</style>
           <p><a href="/">jiggly gypsy</a> <a href="/" style="text-decoration: none; border-bottom: 2px solid; line-height: 1">jiggly border</a>
           <span class="bar" style="position: relative">jiggly pseudo</span> Two<mark>WAY</mark>Twist <code style="background: #ddd">fjord</code> <s>struck out</s>
           <h2 style="line-height: .9; border-bottom: 1px solid">Jiggly heading</h2>
           <div style="width: 100px; border: 1px solid; padding: 9px"><div style="animation: slide 3s infinite">Moving text</div></div>
           <div style="position: relative">Text that a box passes<div id="box" style="position: absolute; top: -9px; width: 30px; height: 40px; background: #0005"></div></div>
           <script>const move = (time) => { box.style.left = time / 7 % 110 + 'px'; requestAnimationFrame(move) }; move(0)</script>
           <p style="width: 90px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis">Ends in an ellipsis by design</p>
           <span style="position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0 0 0 0)">For screen readers</span>
           <h1 style="text-indent: -9999px; overflow: hidden">Replaced by a logo</h1>
           <div style="height: 45px; width: 160px; overflow: auto; border: 1px solid; padding: 4px; white-space: pre">A long line that scrolls sideways
second line
third line
fourth</div>
           <p><button disabled>Disabled</button> <button>Plain</button> <input value="Typed text that is too long for its field"> <select><option>One</select>
           <fieldset><legend>Legend</legend>Inside</fieldset><table border="1" cellpadding="3"><tr><td>Tight<td>jelly</table>
           <details><summary>Closed</summary>Hidden text</details>
           <p style="color: oklch(.98 0 0); background: linear-gradient(90deg, navy, teal); padding: 8px">Light on a gradient</p>
           <img width="1" height="1" src="/pixel"><img src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>" alt="">"#,
        &format!(
            r#"<header style="position: sticky; top: 0; height: 109px; background: navy"></header>
               <div style="position: fixed; left: 60px; bottom: 0; width: 200px; height: 207px; background: #eee; border: 1px solid"></div>{}"#,
            "Text that scrolls away under the bars<br>".repeat(70)
        ),
        &format!(
            r#"{}<dialog id="d">Sure?</dialog><script>d.showModal()</script>"#,
            "Text behind a dialog. ".repeat(300)
        ),
    ];
    let pages: Vec<(&str, &[&str])> = pages.iter().map(|page| (*page, &[][..])).collect();
    Bench::new().await.expect(&pages, async |auditor| auditor.layout(&Viewports::default()).await).await;
}

#[tokio::test]
async fn each_viewport_is_tried_and_the_page_is_left_as_it_was() {
    let bench = Bench::new().await;
    let auditor = bench.show(r#"<div id="wide" style="width: 600px; height: 1000px"></div><p>Text</p><script>scrollTo(0, 120)</script>"#).await;
    let state = "[innerWidth, scrollY, document.documentElement.outerHTML, getComputedStyle(wide).webkitTextFillColor]";
    let before = bench.script(state).await;
    let audit = auditor.layout(&"900x700, 375 x 667".parse().unwrap()).await.unwrap();
    let [finding] = &lines(&audit)[..] else { panic!("{:?}", lines(&audit)) };
    assert!(
        finding.starts_with("sideways overflow: div#wide") && finding.ends_with("(At 375x667.)"),
        "{finding}"
    );
    assert!(
        audit.files[0].content.contains(r#"width="375""#) && audit.files[0].content.contains(">1</text>")
    );
    assert_eq!(bench.script(state).await, before);
    bench.end().await;
}

#[tokio::test]
async fn a_finding_names_every_viewport_that_has_it() {
    let bench = Bench::new().await;
    let auditor = bench
        .show(r#"<div id="wide" style="width: 600px; height: 9px"></div><p style="color: #eee">Pale"#)
        .await;
    let audit = auditor.layout(&"900x700, 500x700, 375x667".parse().unwrap()).await.unwrap();
    let [faint, wide] = &lines(&audit)[..] else { panic!("{:?}", lines(&audit)) };
    assert!(faint.ends_with("is the least. (At 900x700, 500x700, 375x667.)"), "{faint}");
    assert!(wide.contains("500x700") && wide.contains("375x667") && !wide.contains("900x700"), "{wide}");
    bench.end().await;
}
