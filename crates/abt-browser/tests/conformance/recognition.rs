//! Which control a name finds.

use abt_browser::ErrorKind::*;
use abt_browser::Locator;

use crate::site::{on_other_site, serve};
use crate::support::*;

#[test]
fn finds_what_a_person_sees() {
    run(async {
        let page = open(
            "<label>First&nbsp; name: <b>*</b> <input id=a></label> <input id=b placeholder=Town>
        <label for=c style='text-transform: uppercase'>Street</label><input id=c>
        <span id=zip>Zip</span><input id=d aria-labelledby=zip> <input id=e aria-label=Country>
        <table><tr><td>Phone:<td><input id=f></table> <input id=g name=fax>
        <label>Cover <select id=h><option>Basic<option>Full</select></label>",
        )
        .await?;
        for (name, id) in [
            ("First name", "a"),
            ("Town", "b"),
            ("Street", "c"),
            ("STREET", "c"),
            ("Zip", "d"),
            ("Country", "e"),
            ("Phone", "f"),
            ("fax", "g"),
            ("label=First name", "a"),
            ("name=fax", "g"),
        ] {
            page.at(name).enter(&name[..3]).await?;
            page.now().at(&format!("id={id}")).check_value(&is(&name[..3])).await?;
        }
        page.at("Cover").select("Full").await?;
        assert_eq!(page.at("id=h").value().await?, "Full");
        fails(page.now().at("town").enter("x").await, Missing, "Did you mean `Town`?");
        fails(page.now().at("id=unheard-of").enter("x").await, Missing, "Controls on the page include");
        Ok(())
    });
}

#[test]
fn a_control_comes_before_plain_text_and_a_button_before_its_field() {
    run(async {
        let page = open(&format!(
        "{TELL}<h1 data-n=heading>Save</h1><button data-n=button>Save</button><p data-n=text>Just <i>text</i></p>
        <input data-n=field placeholder=Search><input data-n=go type=submit value=Search>
        <a data-n=link href=#>Help</a><button data-n=icon aria-label=Close>x</button>"
    )).await?;
        for (name, found) in [
            ("Save", "button"),
            ("Just text", "text"),
            ("Search", "go"),
            ("Close", "icon"),
            ("link=Help", "link"),
            ("role=heading", "heading"),
            ("role=button;label=Save", "button"),
            ("text=Just text", "text"),
            ("xpath=//a[@href='#']", "link"),
            ("css=button;Index=2", "icon"),
        ] {
            page.at(name).click().await?;
            page.now().check_title(&is(found)).await?;
        }
        fails(page.at("css=a[").click().await, Action, "is not a CSS selector");
        fails(
            page.now().at("css=h1").enter("x").await,
            Control,
            "is not a field to type in, but the heading \"Save\"",
        );
        Ok(())
    });
}

#[test]
fn searches_nested_and_cross_origin_frames_and_shadow_roots() {
    run(async {
        let deepest = serve(
            "<p style='height:300px'></p><label>Card <input></label><button onclick='this.textContent=`Paid ${document.querySelector(`input`).value}`'>Pay</button>",
        );
        let middle = on_other_site(&serve(&format!(
            "<p style='height:90px'>Middle</p><iframe src={deepest} style='border:9px solid;padding:7px'></iframe>"
        )));
        let page = open(&format!(
        "<x-box><span slot=s>Slotted</span></x-box><div style='height:1500px'></div><iframe src={middle} width=500 height=400></iframe>
        <script>const root = document.querySelector('x-box').attachShadow({{mode: 'open'}});
        root.innerHTML = '<label>Code <input></label><button><slot name=s></slot></button><p id=out></p>';
        root.querySelector('button').onclick = () => root.querySelector('p').append('Got ' + root.querySelector('input').value)</script>"
    )).await?;
        page.at("Card").enter("4111").await?;
        page.at("Pay").click().await?;
        page.check_contains("Paid 4111").await?;
        page.at("Code").enter("7").await?;
        page.at("Slotted").click().await?;
        page.at("id=out").check_text(&is("Got 7")).await?;
        fails(page.now().check_lacks("Middle").await, Mismatch, "shows");
        assert_eq!(page.frames().await?.iter().map(|frame| frame.depth()).collect::<Vec<_>>(), [0, 1, 2]);
        Ok(())
    });
}

#[test]
fn a_match_in_a_frame_and_one_outside_are_two() {
    run(async {
        let page = open(
            "<button>Go</button><iframe srcdoc='<button>Go</button><input placeholder=Inner>'></iframe>
        <div id=veil style='position:fixed;inset:0'></div>",
        )
        .await?;
        fails(page.now().at("Go").click().await, Control, "in a frame");
        fails(page.now().at("Inner").enter("x").await, Control, "covered by <div> (id=veil)");
        Ok(())
    });
}

#[test]
fn follows_safs_paths() {
    run(async {
        let menu = serve("<title>Menu</title><a href=#1>One</a> <a href=#2 title=Second class='x y'>Two</a>");
        let main = serve(
            "<title>Main</title><a href=#3>Three</a><table id=t><tr><td>a<td>b</table><input name=q value=v><select><option>o</select>
            <img alt=Logo id=logo width=9 height=9><label><input type=radio>Yes</label><input type=checkbox><select size=2><option>p</select>
            <input type=submit value=OK><div class=err><span>Bad</span></div>",
        );
        let page = open(&format!("<title>Shop - Home</title><frameset cols='50%,*'><frame name=menu id=m src={menu}><frame name=main src={main}></frameset>")).await?;
        for (path, text) in [
            (r"Type=HTMLFrame;Name=menu;\;Type=HTMLLink;Index=2", "Two"),
            (r"type=window;caption={Shop*};\;type=htmllink;index=3", "Three"),
            (r"Type=HTMLDocument;HTMLTitle=Main;\;Type=HTMLLink", "Three"),
            (
                r"Type=HTMLFrame;Index=2;\;Type=HTMLDocument;Index=1;\;Type=HTMLTable;HTMLID=t;\;Type=HTMLTableCell;Index=2",
                "b",
            ),
            (r"FRAMEID=m;\;XPATH=//a[@href='#1' or @x='a;b=c']", "One"),
            ("Type=HTMLLink;HTMLTextContains=hre", "Three"),
            ("Type=HTMLLink;Property=hash:#2;class=y;HTMLTitle=Second", "Two"),
            ("Type=EditBox;Name=q", "v"),
            ("Type=ComboBox", "o"),
            ("Type=List", ""),
            ("Type=HTMLImage;Caption=Logo", ""),
            ("Type=RadioButton", ""),
            ("Type=CheckBox", ""),
            ("Type=Label", "Yes"),
            ("Type=PushButton", "OK"),
            ("Type=HTML;Text=Bad;class=err", "Bad"),
            (r"Type=HTMLDocument;HTMLTextContains=Three;Property=domain:127.0.0.1;\;Type=HTMLLink", "Three"),
        ] {
            assert_eq!(page.now().at(path).text().await?, text, "{path}");
        }
        let in_window = |window| {
            Ok::<_, abt_browser::Error>(page.now().control(Locator::parse("Two")?.in_window(window)?))
        };
        for window in ["Type=Window;Caption=Shop - Home", "Caption={Shop*}", "Shop - Home"] {
            in_window(window)?.check_exists().await?;
        }
        fails(
            in_window("Type=Window;Caption=Shop*")?.check_exists().await,
            Missing,
            "The page is \"Shop - Home\"",
        );
        Ok(())
    });
}

#[test]
fn a_page_that_replaces_built_in_names_is_driven_all_the_same() {
    run(async {
        let page = open(
            "<script>function Element() {} function Event() {} function Map() {} function Text() {} function URL() {}
            var parent = 1; Array.prototype.toJSON = () => 'broken'</script>
            <form><input name=id placeholder=Word><input name=children></form><p id=out></p>
            <button onclick='setTimeout(() => fetch(`/say/Done`).then(r => r.text()).then(t => out.append(t)))'>Go</button>",
        ).await?;
        page.at("Word").enter("x").await?;
        page.at("Go").click().await?;
        assert_eq!(page.console_errors().await?, [""; 0]);
        page.now().at("out").check_text(&is("Done")).await?;
        Ok(())
    });
}
