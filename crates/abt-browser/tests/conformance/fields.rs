//! Dates, lists, keys and passwords.

use abt_browser::ErrorKind::*;
use abt_browser::Keys;
use chrono::NaiveDate;

use crate::support::*;

#[test]
fn fills_date_fields_whatever_the_browsers_language() {
    run(async {
        let page = open("<input id=a type=date onchange='document.title = value'><input id=b type=time><input id=c><input id=d type=range>").await?;
        let moment = NaiveDate::from_ymd_opt(2030, 3, 4).unwrap().and_hms_opt(14, 30, 0).unwrap();
        for (field, value) in [("a", "2030-03-04"), ("b", "14:30"), ("c", "03/04/2030")] {
            page.at(field).enter_date("03/04/2030", moment).await?;
            assert_eq!(page.at(field).value().await?, value);
            page.now().at(field).check_date(&is("03/04/2030"), moment).await?;
        }
        page.at("a").enter("24.12.2031").await?;
        page.at("a").check_value(&is("24.12.2031")).await?;
        for wrong in [is("25.12.2031"), abt_browser::Expected::Not(Box::new(is("24.12.2031")))] {
            fails(page.now().at("a").check_value(&wrong).await, Mismatch, "value");
        }
        page.at("b").check_value(&is("2:30 PM")).await?;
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
fn an_option_is_known_by_what_it_shows() {
    run(async {
        let page = open(
            "<select id=a><option value=2>1<option value=1>2<option style='display:none'>Admin</select>",
        )
        .await?
        .now();
        fails(page.at("a").check_value(&is("2")).await, Mismatch, "value");
        fails(page.at("a").select("Admin").await, Control, "It offers \"1\", \"2\".");
        page.at("a").check_item("Admin", false).await
    });
}

#[test]
fn presses_keys_where_the_focus_is() {
    run(async {
        let page = open("<form onsubmit='document.title = a.value + b.value; return false'><input id=a><input id=b><button>Go</button></form>").await?;
        page.at("b").enter("xy").await?;
        page.press(&Keys::parse("Left Backspace Shift+Tab q Ctrl+A Shift+Z Enter")?).await?;
        page.check_title(&is("Zy")).await?;
        let page = open("<iframe srcdoc='<input id=a><input id=b>'></iframe>").await?;
        page.at("a").enter("x").await?;
        page.press(&Keys::parse("Tab y")?).await?;
        page.at("b").check_value(&is("y")).await?;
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
        assert!(page.at("b").enter("two").await.is_err());
        assert_eq!(page.take_passwords(), ["one", "two"]);
        assert!(page.take_passwords().is_empty());
        Ok(())
    });
}
