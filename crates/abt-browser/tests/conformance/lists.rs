//! Lists that the page draws itself, with no roles.

use crate::cases::*;
use crate::support::*;

/// `mode` may hold `several`, `search` and `server`. What the list itself takes for chosen is in the title.
fn list(mode: &str) -> String {
    format!(
        "<style>.box {{ border: 1px solid; width: 260px; min-height: 24px; cursor: pointer; position: relative }}
        .menu {{ position: absolute; background: #fff; box-shadow: 0 0 4px; width: 260px }} .item {{ cursor: pointer }}
        .tag {{ background: #ddd; margin: 2px }} .box input {{ border: 0; width: 60px; outline: 0 }} .hint {{ color: #bbb }}</style>
        <div>Country</div><div class=box id=box><span id=shown></span><input id=search><input type=hidden> ▾</div><div class=menu id=menu hidden></div>
        <script>const has = word => '{mode}'.includes(word), all = ['Denmark', 'Norway', 'Sweden']; let chosen = [];
        if (!has('search')) search.remove();
        const draw = () => {{ document.title = `[${{chosen}}]`; shown.innerHTML = has('several')
            ? chosen.map(name => `<span class=tag>${{name}} <b data-out=${{name}}>×</b></span>`).join('') : chosen[0] ?? '<span class=hint>Choose</span>' }};
        const offer = async (text = '') => {{ if (has('server')) {{ if (!text) return; await get('/say/x?ms=100') }}
            menu.hidden = false; menu.innerHTML = all.filter(name => name.includes(text)).map(name => `<div class=item data-in=${{name}}>${{name}}<br><i>Europe</i></div>`).join('') }};
        box.onclick = ({{ target }}) => {{ if (target.dataset.out) {{ chosen = chosen.filter(name => name != target.dataset.out); return draw() }} window.search?.focus(); offer() }};
        box.oninput = () => offer(search.value); onkeydown = ({{ key }}) => {{ if (key == 'Escape') menu.hidden = true }};
        menu.onclick = ({{ target }}) => {{ const name = target.closest('.item').dataset.in; if (window.search) search.value = '';
            chosen = !has('several') ? [name] : chosen.includes(name) ? chosen.filter(other => other != name) : [...chosen, name]; menu.hidden = !has('several'); draw() }};
        draw()</script>"
    )
}

#[test]
fn one_choice_is_made_and_read() {
    RUNTIME.block_on(async {
        for mode in ["", "search", "search server"] {
            let rows = "value | Country | ; has item | Country | Sweden; lacks item | Country | Spain; lacks | Sweden; title | []; \
                select | Country | Norway; title | [Norway]; value | Country | Norway";
            passes(&list(mode), rows).await;
            is_red_at_once(&list(mode), "lacks item | Country | Norway", "content").await;
            is_red_at_once(&list(mode), "select | Country | Norway; value | Country | ", "value").await;
        }
        passes(&list(""), "items | Country | Denmark | Norway | Sweden").await;
        is_red_at_once(&list(""), "select | Country | Spain", "It offers \"Denmark").await;
    });
}

#[test]
fn several_choices_are_added_once_and_taken_out() {
    let rows = "select | Country | Norway; select | Country | Denmark; select | Country | Norway; title | [Norway,Denmark]; \
        value | Country | Norway & Denmark; lacks | Sweden; deselect | Country | Norway; title | [Denmark]";
    RUNTIME.block_on(async {
        passes(&list("several search"), rows).await;
        is_red_at_once(&list("several search"), "select | Country | Norway; value | Country | ", "value")
            .await;
    });
}

#[test]
fn options_that_cannot_be_read_are_not_called_absent() {
    RUNTIME.block_on(async {
        let dead =
            "<label for=c>Country</label><div id=c role=combobox style='border:1px solid'>Choose</div>";
        is_red_at_once(dead, "lacks item | Country | Norway", "shows no options").await;
        is_red_at_once(&list("search server"), "items | Country", "shows no options").await;
        let flag = "<div aria-label=Country role=combobox><img width=20 height=20 src='data:,'></div>";
        is_red_at_once(flag, "value | Country | ", "cannot be read").await;
    });
}

#[test]
fn buttons_in_the_frame_of_a_plain_field_are_no_tags() {
    let icon = "<svg width=12 height=12></svg>";
    let html = format!(
        "<div style='border:1px solid;width:400px'><button aria-haspopup=true>All {icon}</button><input placeholder=Query style='border:0'>
        <span style='background:#ddd'>{icon} Go</span></div>"
    );
    RUNTIME.block_on(passes(&html, "value | Query | ; enter | Query | x; value | Query | x"));
}

#[test]
fn a_menu_is_named_by_its_own_text_and_a_plain_button_is_not_clicked() {
    let html = format!(
        "{TELL}<div tabindex=0 role=menu data-n=menu onclick='items.hidden = !items.hidden'><b>Milestone</b>
        <div id=items hidden><a role=menuitem data-n=spring>Spring</a></div></div><button data-n=save>Save</button>"
    );
    RUNTIME.block_on(async {
        passes(&html, "select | Milestone | Spring; title | spring").await;
        is_red_at_once(&html, "select | Save | Spring", "is not a list").await;
    });
}

#[test]
fn radio_buttons_are_a_list() {
    let html = "<div><p>Payment</p><label><input type=radio name=pay checked> Card</label><label><input type=radio name=pay> Invoice</label></div>";
    RUNTIME.block_on(async {
        passes(html, "value | Payment | Card; select | Payment | Invoice; value | Payment | Invoice; value | Card | off").await;
        is_red_at_once(html, "lacks item | Payment | Invoice", "content").await;
    });
}

#[test]
fn a_check_of_items_presses_no_button_that_only_shares_the_name() {
    RUNTIME.block_on(async {
        for kind in ["submit", "button"] {
            let html = format!(
                "{TELL}<h2 id=Rules>Rules</h2><ul><li>Be kind</ul><form><button type={kind} title=Rules data-n=pressed>Edit</button></form>"
            );
            passes(&html, "items | Rules | Be kind; title | Shop").await;
            is_red_at_once(&html, "lacks item | Rules | Be kind", "content").await;
        }
        for row in ["lacks item | Send | x", "lacks item | Rules | x", "select | Rules | x"] {
            is_red_at_once("<form><button title=Rules>Send</button></form>", row, "is not a list").await;
        }
    });
}

#[test]
fn the_current_option_is_an_item_and_the_title_of_a_group_is_not() {
    let html = "<div aria-haspopup=true onclick='menu.hidden = !menu.hidden'><div>Time</div>
        <ul id=menu hidden style='position:absolute;margin:0'><li class=title>Ranges<li class=active>Ever<li><a href=#>Week</a><li><a href=#>Month</a><li><a href=#>Year</a></ul></div>";
    RUNTIME.block_on(async {
        passes(html, "items | Time | Ever | Week | Month | Year").await;
        is_red_at_once(html, "lacks item | Time | Ever", "content").await;
    });
}
