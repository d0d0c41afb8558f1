//! What a person can see.

use abt_browser::ErrorKind::*;

use crate::support::*;

#[test]
fn what_scrolls_or_slides_into_view_is_not_hidden() {
    run(async {
        let page = open(&format!(
        "{TELL}<body style='overflow-x:hidden'><div style='width:200px;overflow:hidden'><div style='overflow:auto;position:relative;height:60px'>
        <button data-n=far style='position:absolute;left:3000px'>Far</button></div></div>
        <div style='width:200px;overflow:hidden'><button data-n=wide style='margin-left:900px'>Wide</button></div>
        <button onclick='drawer.style.transform = `none`'>Open</button>
        <div id=drawer style='position:fixed;right:0;width:600px;text-align:right;transform:translateX(100%);transition:transform .8s linear'><b>Error</b></div>"
    )).await?.now();
        for (name, mark) in [("Far", "far"), ("Wide", "wide")] {
            page.at(name).click().await?;
            page.check_title(&is(mark)).await?;
        }
        page.check_lacks("Error").await?;
        page.at("Open").click().await?;
        fails(page.check_lacks("Error").await, Mismatch, "shows");
        Ok(())
    });
}

#[test]
fn hidden_twins_do_not_count_and_visible_ones_are_an_error() {
    run(async {
        let hidden = [
            "display:none",
            "visibility:hidden",
            "opacity:0",
            "position:absolute;left:-9999px",
            "height:0;overflow:hidden",
            "position:absolute;clip:rect(0,0,0,0)",
            "position:fixed;left:100vw",
            "position:fixed;left:100vw;width:200px;height:10px;overflow:auto",
            "content-visibility:hidden;height:20px",
        ];
        let twins = hidden
            .map(|style| format!("<div style='{style}'><button data-n=twin>Pay</button> Secret</div>"))
            .concat();
        let page = open(&format!(
        "{TELL}{twins}<details><summary>More</summary>Secret <button>Pay</button></details><button data-n=real>Pay</button>
        <div style='width:200px;overflow:hidden'><div style='transform:translateX(100%)'><button>Pay</button> Secret</div></div>
        <h1 style='text-indent:-9999px'>Secret</h1>
        <iframe hidden srcdoc='<button>Pay</button>Secret'></iframe><p id=note>Shown<span hidden>Secret</span></p>
        <button id=one>Edit</button><button id=two>Edit</button><p id=gone hidden>Gone</p>"
    )).await?;
        page.at("Pay").click().await?;
        page.check_title(&is("real")).await?;
        fails(page.now().check_contains("Secret").await, Mismatch, "does not show");
        page.check_lacks("Secret").await?;
        page.at("note").check_text(&is("Shown")).await?;
        fails(page.now().at("id=gone").check_text(&is("Gone")).await, Missing, "hidden");
        page.at("Gone").check_absent().await?;
        fails(
            page.now().at("Edit").click().await,
            Control,
            "`id=one` for the button \"Edit\" (id=one); `id=two`",
        );
        page.at("Edit").check_exists().await?;
        fails(page.now().at("Edit").check_absent().await, Mismatch, "is on the page");
        fails(page.check_lacks(" ").await, Action, "empty");
        Ok(())
    });
}

#[test]
fn text_that_is_slid_or_cut_out_of_sight_is_hidden() {
    run(async {
        let page = open(
        "<style>.cut { width: 300px; overflow: hidden; margin-left: 400px } .track { display: flex } .track p { min-width: 100%; margin: 0 }</style>
        <div class=cut><div class=track style='translate:-100% 0'><p>Secret 1<p>Shown 1</div></div>
        <div class=cut><div class=track><p>Shown 2<p><b>Secret 2</b></div></div>
        <div class=cut><div style='transform:translateY(-110%)'>Secret 3</div></div>
        <div class='cut track'><nav style='width:200px;margin-left:-200px'>Secret 4</nav>Shown 3</div>
        <div class=cut style='max-height:0;border:2px solid'>Secret 5</div>
        <p style='clip-path:inset(0 0 100% 0)'>Secret 6<p style='clip-path:circle(0)'>Secret 7<p style='clip-path:inset(10% 2px round 4px)'>Shown 4</p>
        <div class=cut><div role=grid><b role=columnheader style='display:block;translate:-900px'>Column</b></div></div>
        <div style='transform-style:preserve-3d;rotate:y 180deg'><p style='backface-visibility:hidden'>Secret 8
        <p style='backface-visibility:hidden;transform:rotateY(180deg)'>Shown 5</div><iframe srcdoc='Secret 9' style='width:1px;height:1px'></iframe>",
    ).await?;
        assert_eq!(page.text().await?, "Shown 1 Shown 2 Shown 3 Shown 4 Column Shown 5");
        Ok(())
    });
}

#[test]
fn what_a_person_reads_is_on_the_page_however_it_is_made() {
    run(async {
        let page = open(&format!(
        "{TELL}<style>.bad::after {{ content: 'Required field' }} .tip::after {{ content: 'Unseen'; display: block; transform: scale(0) }}</style><p class=bad></p><p class=tip>?</p>
        <textarea readonly>Error 500</textarea><input value=Typed><p>Hello \u{2068}Bob\u{2069}, Cafe\u{301}</p>
        <button data-n=icon><i class=material-icons>delete</i> \u{200e}Delete</button>
        <img usemap=#m width=100 height=100 src=\"data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>\">
        <map name=m><area data-n=north alt=North href=# coords=0,0,30,30><area data-n=south alt=South href=# shape=circle coords=50,85,9></map>
        <p style='height:2000px'></p><button id=shy data-n=shy style='opacity:0'>Buy</button>
        <script>new IntersectionObserver(([seen]) => shy.style.opacity = +seen.isIntersecting).observe(shy)</script>"
    )).await?;
        for text in ["Required field", "Error 500", "Hello Bob, Caf\u{e9}"] {
            fails(page.now().check_lacks(text).await, Mismatch, "shows");
        }
        page.check_lacks("Typed").await?;
        page.check_lacks("Unseen").await?;
        for (name, found) in [("Delete", "icon"), ("North", "north"), ("South", "south"), ("Buy", "shy")] {
            page.at(name).click().await?;
            page.now().check_title(&is(found)).await?;
        }
        Ok(())
    });
}
