//! Typing and selecting.

use abt_browser::ErrorKind::*;
use abt_browser::Keys;
use chrono::NaiveDate;

use crate::support::*;

#[test]
fn replaces_the_old_text_of_a_controlled_input() {
    run(async {
        let page = open(
            "<input id=a value=old><input id=n value=5><script>
        let state = 'old'; a.oninput = e => { if (e.isTrusted) document.title = state = a.value };
        setInterval(() => { if (a.value != state) a.value = state }, 5);
        n.oninput = () => n.value ||= 0</script>",
        )
        .await?;
        page.at("a").enter("New text").await?;
        page.check_title(&is("New text")).await?;
        page.at("a").enter("").await?;
        page.at("a").check_value(&is("")).await?;
        page.at("n").enter("7").await?;
        assert_eq!(page.at("n").value().await?, "7");
        Ok(())
    });
}

#[test]
fn types_into_a_mask_that_listens_to_keys() {
    run(async {
        let page = open(
        "<input id=a value=(999)9><script>let digits = '9999'; a.onkeydown = e => {
        if (e.keyCode == 8) digits = digits.slice(0, -1); else if (e.code.startsWith('Digit')) digits += e.key;
        a.value = `(${digits.slice(0, 3)})${digits.slice(3)}`; return false }</script>",
    ).await?;
        page.at("a").enter("5551234").await?;
        assert_eq!(page.at("a").value().await?, "(555)1234");
        Ok(())
    });
}

#[test]
fn types_on_when_the_page_steals_the_focus() {
    run(async {
        let page = open(
            "<input id=a><input id=b type=email><input id=c><input id=thief><script>let keys = 0;
        a.oninput = b.oninput = () => { if (++keys % 3 == 0) thief.focus() };
        c.onkeydown = () => { if (++keys % 4 == 0) thief.focus() }</script>",
        )
        .await?;
        for field in ["a", "b", "c"] {
            page.at(field).enter("someone@example.test").await?;
            assert_eq!(page.at(field).value().await?, "someone@example.test");
        }
        assert_eq!(page.at("thief").value().await?, "");
        Ok(())
    });
}

#[test]
fn types_into_a_field_that_is_replaced_as_it_is_typed_in() {
    run(async {
        let page =
            open("<p oninput='this.firstChild.replaceWith(this.firstChild.cloneNode())'><input id=a></p>")
                .await?;
        page.at("a").enter("abcdef").await?;
        assert_eq!(page.at("a").value().await?, "abcdef");
        Ok(())
    });
}

#[test]
fn types_any_script_into_any_kind_of_field() {
    run(async {
        let page = open(
        "<input id=a><textarea id=b>old</textarea><div id=c contenteditable><b>old</b> text</div><iframe id=f></iframe>
        <script>onload = () => { const d = f.contentDocument; d.open(); d.write('<body id=d contenteditable>old'); d.close() }</script>",
    ).await?;
        let text = "Grüße Привет 日本語 😀👍🏽 <a&\"b\"> ~_+";
        for field in ["a", "b", "c", "id=d"] {
            page.at(field).enter(text).await?;
            assert_eq!(page.at(field).value().await?, text);
        }
        let long = format!("one\ntwo\tthree\u{e007}{}", "x".repeat(65));
        page.at("b").enter(&long).await?;
        assert_eq!(page.at("b").value().await?, long);
        fails(page.at("a").enter("one\ntwo").await, Control, "holds one line");
        Ok(())
    });
}

#[test]
fn fills_date_fields_whatever_the_browsers_language() {
    run(async {
        let page = open("<input id=a type=date onchange='document.title = value'><input id=b type=time><input id=c><input id=d type=range>").await?;
        let moment = NaiveDate::from_ymd_opt(2030, 3, 4).unwrap().and_hms_opt(14, 30, 0).unwrap();
        for (field, value) in [("a", "2030-03-04"), ("b", "14:30"), ("c", "03/04/2030")] {
            page.at(field).enter_date("03/04/2030", moment).await?;
            assert_eq!(page.at(field).value().await?, value);
        }
        page.at("a").enter("24.12.2031").await?;
        page.check_title(&is("2031-12-24")).await?;
        fails(page.at("a").enter("03/04/2030").await, Control, "2030-12-31");
        page.at("d").enter("70").await?;
        assert_eq!(page.at("d").value().await?, "70");
        fails(page.at("d").enter("700").await, Control, "from 0 to 100");
        Ok(())
    });
}

#[test]
fn selects_options_that_come_late_or_are_drawn_by_the_page() {
    run(async {
        let page = open(
        "<select id=a onchange='document.title = value'><option>-<option disabled>Oslo</select>
        <select id=m multiple><option>x<option>y<option>z</select>
        <button role=combobox aria-label=Size onclick='menu.hidden = false'>Pick</button>
        <ul id=menu role=listbox hidden onclick='document.title = event.target.innerText'><li role=option>Small<li role=option>Large</ul>
        <script>setTimeout(() => a.add(new Option('New\u{a0}York', 'ny')), 300)</script>",
    ).await?;
        page.at("a").select("New York").await?;
        page.check_title(&is("ny")).await?;
        fails(page.now().at("a").select("Paris").await, Control, "It offers \"-\", \"Oslo\", \"New York\"");
        fails(page.now().at("a").select("Oslo").await, Control, "disabled");
        for option in ["x", "y", "z"] {
            page.at("m").select(option).await?;
        }
        page.at("m").deselect("y").await?;
        assert_eq!(page.at("m").value().await?, "x; z");
        page.at("Size").select("Large").await?;
        page.check_title(&is("Large")).await?;
        Ok(())
    });
}

#[test]
fn presses_keys_where_the_focus_is() {
    run(async {
        let page = open("<form onsubmit='document.title = a.value + b.value; return false'><input id=a><input id=b><button>Go</button></form>").await?;
        page.at("b").enter("xy").await?;
        page.press(&Keys::parse("Left Backspace Shift+Tab q Ctrl+A Shift+Z Enter")?).await?;
        page.check_title(&is("Zy")).await?;
        Ok(())
    });
}

#[test]
fn reports_passwords_even_when_the_step_fails() {
    run(async {
        let page =
            open("<input id=a type=password><input id=b type=password disabled><input id=c>").await?.now();
        page.at("a").enter("one").await?;
        page.at("c").enter("plain").await?;
        assert!(
            page.at("b").enter("two").await.is_err() && page.at("Password").enter("three").await.is_err()
        );
        assert_eq!(page.take_passwords(), ["one", "two", "three"]);
        assert!(page.take_passwords().is_empty());
        Ok(())
    });
}
