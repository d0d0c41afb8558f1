//! Controls as component libraries build them.

use abt_browser::ErrorKind::*;
use abt_browser::{Keys, State};

use crate::support::*;

#[test]
fn a_control_in_a_modal_dialog_is_meant_and_not_its_twin_behind() {
    run(async {
        for (dialog, opens) in [
            ("<dialog id=d>", "d.showModal()"),
            ("<dialog id=d role=dialog>", "d.show(); page.ariaHidden = true"),
        ] {
            let page = open(&format!(
                "<main id=page><button onclick='{opens}'>Delete</button></main>{dialog}<button onclick='document.title = `Deleted`'>Delete</button>"
            )).await?.now();
            page.at("Delete").click().await?;
            page.at("Delete").click().await?;
            page.check_title(&is("Deleted")).await?;
            page.at("Delete").check_count(2).await?;
        }
        let page = open("<iframe srcdoc='<button>OK</button>'></iframe><dialog id=d><button onclick=d.close()>OK</button></dialog><script>d.showModal()</script>").await?.now();
        page.at("OK").click().await?;
        page.at("OK").check_count(1).await?;
        let page = open("<button>Delete</button><dialog open><button>Delete</button>").await?.now();
        fails(page.at("Delete").click().await, Control, "button \"Delete\" in a dialog");
        Ok(())
    });
}

#[test]
fn nothing_is_done_or_judged_before_a_debounced_search_has_answered() {
    run(async {
        let page = open(
        "<script>let timer; const search = text => fetch(`/say/${text}?ms=100`).then(reply => reply.text()).then(name => who.textContent = name)</script>
        <input id=a oninput='clearTimeout(timer); timer = setTimeout(search, 400, value)'>
        <input id=b oninput='clearInterval(timer); timer = setInterval(() => { clearInterval(timer); search(value) }, 400)'>
        <p id=who>Ann</p><button onclick='document.title = who.textContent'>Delete</button>",
    ).await?.now();
        for (field, name) in [("a", "Bob"), ("b", "Cy")] {
            page.at(field).enter(name).await?;
            page.at("Delete").click().await?;
            page.check_title(&is(name)).await?;
            page.at(field).enter("Eve").await?;
            fails(page.check_contains(name).await, Mismatch, "does not show");
        }
        Ok(())
    });
}

#[test]
fn an_action_waits_for_a_slow_reply_and_for_panels_that_come_or_go() {
    run(async {
        let page = open(
        "<style>div { transition: opacity .5s }</style>
        <button onclick='billing.style.opacity = .01; billing.ontransitionend = () => { billing.hidden = true; delivery.hidden = false }'>Delivery</button>
        <div id=billing><label>City <input></label></div><div id=delivery hidden><label>City <input id=town></label></div>
        <button onclick='fetch(`/say/x?ms=2500`).then(() => delivery.innerHTML = `<label>City <input id=other></label>`)'>Other</button>",
    ).await?.now();
        for (button, field) in [("Delivery", "id=town"), ("Other", "id=other")] {
            page.at(button).click().await?;
            page.at("City").enter("Rome").await?;
            page.at(field).check_value(&is("Rome")).await?;
        }
        Ok(())
    });
}

#[test]
fn no_check_passes_before_the_code_of_the_next_view_has_come() {
    run(async {
        let page = open(
        "<body><button onclick='const s = document.createElement(`script`); s.src = `/say/document.body.append(404)?ms=3500`; document.head.append(s)'>Admin</button>",
    ).await?.now();
        page.at("Admin").click().await?;
        fails(page.check_lacks("404").await, Mismatch, "shows");
        Ok(())
    });
}

#[test]
fn selects_from_and_reads_drawn_lists() {
    run(async {
        let page = open(
        "<script>onclick = ({ target }) => { if (target.role == 'option') { document.title = target.innerText; target.ariaSelected = target.ariaSelected != 'true' } }</script>
        <ul role=listbox aria-label=Available><li role=option>Reader</ul><ul role=listbox aria-label=Granted><li role=option>Admin</ul>
        <div role=combobox aria-label=Colours aria-controls=colours onclick='veil.hidden = false'>Choose</div>
        <div id=veil hidden style='position:fixed;inset:0'><ul id=colours role=listbox aria-label=Colours aria-multiselectable=true>
        <li role=option aria-selected=true>Red<li role=option>Blue</ul></div><script>onkeydown = () => veil.hidden = true</script>
        <label for=country>Country</label><select id=country hidden><option>Austria<option>Belgium</select>
        <span><span role=combobox aria-owns=countries onclick='countries.hidden = false'>Austria</span></span>
        <ul id=countries role=listbox hidden onclick='country.value = event.target.innerText; hidden = true'><li role=option>Belgium</ul>
        <label for=flavour>Flavour</label><div style='display:grid' onclick='flavours.hidden = false'><div style='grid-area:1/1'>Mango</div>
        <div style='grid-area:1/1'><input id=flavour role=combobox aria-readonly=true style='opacity:0;width:2px'></div></div>
        <ul id=flavours role=listbox hidden><li role=option>Vanilla</ul>",
    ).await?.now();
        fails(
            page.at("Available").select("Admin").await,
            Control,
            "no option \"Admin\". It offers \"Reader\"",
        );
        fails(page.at("Colours").check_item("Blue", false).await, Mismatch, "content");
        for colour in ["Blue", "Red"] {
            page.at("Colours").select(colour).await?;
        }
        page.check_title(&is("Blue")).await?;
        page.at("Colours").click().await?;
        page.at("Colours").select("Red").await?;
        page.at("Red").check_state(State::Selected, true).await?;
        page.press(&Keys::parse("Escape")?).await?;
        page.at("Country").select("Belgium").await?;
        page.at("Country").check_value(&is("Belgium")).await?;
        page.at("Flavour").check_value(&is("Mango")).await?;
        fails(page.at("Flavour").check_item("Vanilla", false).await, Mismatch, "content");
        page.at("Flavour").select("Vanilla").await?;
        page.check_title(&is("Vanilla")).await?;
        Ok(())
    });
}

#[test]
fn wrappers_stand_for_their_one_control_and_for_nothing_else() {
    run(async {
        let page = open(
        "<my-button id=pay></my-button><script>pay.attachShadow({ mode: 'open' }).innerHTML = '<button disabled>Pay</button>'</script>
        <a href=# style='pointer-events:none'>Next</a><span id=mail><input required></span><p id=two><input><input disabled></p>
        <label for=editor>Body</label><div id=editor><div contenteditable>Old</div><input hidden></div>
        <table id=none><thead><tr><th>Name<th>Age<tbody><tr><td colspan=2>No records found</table><ul id=errors><li>Wrong</ul>
        <div style='height:20px;line-height:20px;overflow:hidden'>Teaser<p>Full terms</div>
        <div id=code oninput='event.target.nextElementSibling?.focus(); document.title = [...children].map(box => box.value)'><input aria-label=Code maxlength=1><input maxlength=1><input maxlength=1></div>",
    ).await?.now();
        page.at("id=pay").check_state(State::Enabled, false).await?;
        page.at("Next").check_state(State::Enabled, false).await?;
        page.at("id=mail").check_state(State::Valid, false).await?;
        fails(page.at("id=two").check_state(State::Enabled, true).await, Control, "not of a kind");
        page.at("Body").enter("New").await?;
        page.at("id=editor").check_text(&is("New")).await?;
        page.at("id=none").check_row_count(0).await?;
        fails(page.at("id=errors").check_row_count(0).await, Control, "is not a table");
        fails(page.check_contains("Full terms").await, Mismatch, "does not show");
        page.at("Code").enter("123").await?;
        page.check_title(&is("1,2,3")).await?;
        Ok(())
    });
}
