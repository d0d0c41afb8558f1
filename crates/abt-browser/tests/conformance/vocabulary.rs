//! Tables, lists, states, files, scripts, history, screens and evidence.

use abt_browser::ErrorKind::*;
use abt_browser::{BrowserKind, Expected, Screen, Scroll, State};
use serde_json::json;

use crate::site::{serve, url};
use crate::support::*;

#[test]
fn reads_tables_lists_and_states() {
    run(async {
        let page = open(
        "<table><caption>Orders</caption><thead><tr><th rowspan=2>Name ▲<th colspan=2>Price<tr><th>Net<th>Gross</thead>
        <tr><td>Bob<td>10<td>12<tr hidden><td>Eve<td>1<td>1<tr><td>Bobby<td colspan=2>free<tfoot><tr><td>Total<td>10<td>12</table>
        <ul id=list><li>One<li hidden>Gone<li>Two</ul><a href=/x style='color:red'>Link</a><input id=a disabled required><p id=empty></p>",
    ).await?.now();
        let table = page.at("Orders");
        table.check_cell("Bob", "Gross", &is("12")).await?;
        assert_eq!(table.cell("row 2", "Name").await?, "Bobby");
        assert_eq!(table.cell("Bobby", "3").await?, "free");
        fails(table.cell("Eve", "Net").await, Missing, "no row");
        fails(table.cell("Bob", "Price").await, Control, "2 columns");
        fails(table.cell("10", "Net").await, Control, "2 rows");
        table.check_row_count(2).await?;
        page.at("list").check_items(&["One".into(), "Two".into()]).await?;
        fails(page.at("list").check_item("Gone", true).await, Mismatch, "content");
        page.at("css=li").check_count(2).await?;
        page.at("Link").check_attribute("href", &is("/x")).await?;
        fails(page.at("Link").check_attribute("rel", &is("")).await, Mismatch, "rel");
        page.at("Link").check_style("color", &is("rgb(255, 0, 0)")).await?;
        page.at("a").check_state(State::Required, true).await?;
        fails(page.at("a").check_state(State::Enabled, true).await, Mismatch, "state");
        page.at("id=empty").check_text(&is("")).await?;
        Ok(())
    });
}

#[test]
fn uploads_and_downloads() {
    run(async {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("notes.txt");
        std::fs::write(&file, "Grüße").unwrap();
        let page = open(
        "<script>onchange = async e => { const [file] = e.target.files; document.title = [e.target.id, file.name, file.type, await file.text()] }</script>
        <label>Plain <input id=a type=file></label><input id=b type=file hidden><button onclick='b.click()'>Attach</button>
        <button onclick='const c = document.createElement(`input`); c.type = `file`; c.id = `c`; c.onchange = window.onchange; c.click()'>Loose</button>
        <a href=/report>Report</a> <a href=/report target=_blank>New tab</a>",
    ).await?;
        for (control, id) in [("Plain", "a"), ("Attach", "b"), ("Loose", "c")] {
            page.at(control).upload(&[&file]).await?;
            page.check_title(&is(&format!("{id},notes.txt,text/plain,Grüße"))).await?;
        }
        fails(page.at("Plain").upload(&[folder.path().join("none")]).await, Action, "cannot be read");
        page.at("Report").click().await?;
        assert_eq!(page.take_download(Some(&is("report.csv"))).await?.bytes, b"a,b\n1,2\n");
        fails(page.now().take_download(None).await, Mismatch, "not downloaded");
        page.at("New tab").click().await?;
        assert_eq!(page.take_download(None).await?.bytes, b"a,b\n1,2\n");
        page.check_tab_count(1).await?;
        page.navigate(&serve("<dialog><label>Closed <input type=file></label></dialog><label>Photo <input type=file></label><div style='position:fixed;inset:0'>Session expired</div>")).await?;
        fails(page.now().at("Photo").upload(&[&file]).await, Control, "covered by <div> \"Session expired\"");
        fails(page.now().at("Closed").upload(&[&file]).await, Missing, "hidden");
        Ok(())
    });
}

#[test]
fn moves_through_the_history() {
    run(async {
        let page = open("<title>One</title><button onclick='history.pushState(0, ``, `?q=ü`); document.title = `Changed`'>Push</button>").await?.now();
        page.at("Push").click().await?;
        page.check_url(&Expected::Containing("?q=ü".into())).await?;
        page.back().await?;
        page.check_url(&Expected::Not(Box::new(Expected::Containing("?q".into())))).await?;
        page.refresh().await?;
        page.check_title(&is("One")).await?;
        page.navigate(&url("/say/Two?ms=100")).await?;
        page.check_url(&is("/say/Two?ms=100")).await?;
        page.back().await?;
        page.check_title(&is("One")).await?;
        page.forward().await?;
        page.check_contains("Two").await?;
        page.navigate(&serve("<form method=post action=/say/Posted><button>Post</button></form>")).await?;
        page.at("Post").click().await?;
        page.refresh().await?;
        page.check_contains("Posted").await?;
        Ok(())
    });
}

#[test]
fn runs_scripts_and_scrolls() {
    run(async {
        let page =
            open("<script>const own = 6; window.shared = 7</script><p style='height:3000px'>Top</p>").await?;
        assert_eq!(page.run_script("shared * 2;").await?, json!(14));
        assert_eq!(
            page.run_script("const a = await Promise.resolve('x'); return { a } // done").await?,
            json!({ "a": "x" })
        );
        fails(page.run_script("nothing()").await, Action, "nothing");
        assert_eq!(
            page.evaluate("(list) => list[0]", &json!(["</script>'\"\u{2028}"])).await?,
            json!("</script>'\"\u{2028}")
        );
        page.scroll(Scroll::Bottom).await?;
        assert_eq!(
            page.run_script("[scrollY > 2000, innerWidth, innerHeight]").await?,
            json!([true, 1280, 800])
        );
        page.navigate(&serve(
            "<main id=m style='height:90vh;overflow:auto'><p style='height:3000px'>Top</main>",
        ))
        .await?;
        page.scroll(Scroll::Bottom).await?;
        assert_eq!(page.run_script("m.scrollTop > 2000").await?, json!(true));
        Ok(())
    });
}

#[test]
fn acts_as_a_phone() {
    run(async {
        let page = fresh().await?;
        let phone = page.set_screen(Screen { width: 390, height: 844, phone: true }).await;
        if !matches!(options().kind, BrowserKind::Chrome | BrowserKind::Edge) {
            fails(phone, Action, "Only Chrome and Edge");
            return Ok(());
        }
        phone?;
        for head in ["<meta name=viewport content='width=device-width'>", ""] {
            page.navigate(&serve(&format!(
            "{head}<p style='height:2500px'></p><button style='margin-left:200px' ontouchstart='touched = true' onclick='document.title = [touched, screen.width, /Mobile/.test(navigator.userAgent)]'>Go</button>"
        ))).await?;
            page.at("Go").click().await?;
            page.now().check_title(&is("true,390,true")).await?;
        }
        Ok(())
    });
}

#[test]
fn gathers_evidence_for_one_case() {
    run(async {
        let page =
            open("<button onclick='console.error(`Bad thing`); fetch(`/missing`); boom()'>Go</button>")
                .await?;
        assert!(page.console_errors().await?.is_empty());
        page.at("Go").click().await?;
        let errors = page.console_errors().await?;
        assert!(
            errors.len() == 2 && errors[0].contains("Bad thing") && errors[1].contains("boom"),
            "{errors:?}"
        );
        page.end_case().await?;
        let evidence = page.evidence().await;
        assert!(
            evidence.url.unwrap().contains("/page/") && evidence.screenshot.unwrap().starts_with(b"\x89PNG")
        );
        assert!(evidence.failed_requests[0].contains("/missing") && evidence.console.len() == 2);
        assert!(page.console_errors().await?.is_empty());
        if !options().plain_webdriver {
            let response = page.document_response().await?.unwrap();
            assert!(
                response.status == 200
                    && response.headers.contains(&("content-type".into(), "text/html; charset=utf-8".into()))
            );
        }
        Ok(())
    });
}
