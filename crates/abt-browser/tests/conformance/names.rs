//! Controls are named by what is drawn, where the markup says nothing or something else.

use std::time::Duration;

use crate::cases::*;
use crate::support::*;

const SHORT: Duration = Duration::from_millis(1500);

/// Puts the `data-n` of the field that is typed in into the title.
const TELL_TYPING: &str = "<script>oninput = ({ target }) => document.title = target.dataset.n</script>";

#[test]
fn the_text_above_or_beside_a_field_names_it() {
    let html = format!(
        "{TELL_TYPING}<div><label for=none>Name</label><div><input data-n=name placeholder='Label name'></div></div>
        <div><label>Due (optional) <a href=#>Clear</a><br><input data-n=due></label></div>
        <div><b>Deadline</b><p>No date set.</p><input data-n=deadline></div>
        <table><tr><td>First<td>Last<tr><td><input data-n=first><td><input data-n=last></table>
        <p><label for=street>Street</label><br><input id=street data-n=street>
        <p><label for=street>Town</label><br><input data-n=town>
        <div style='position:relative'><input data-n=floating><span style='position:absolute;left:4px;top:2px'>Nickname</span></div>
        <p><label for=find><img alt=Search width=9 height=9></label><input id=find data-n=find><input type=submit value=Search>
        <p><input value='Untitled folder' data-n=held>"
    );
    let names = [
        ("Name", "name"),
        ("Due (optional)", "due"),
        ("Deadline", "deadline"),
        ("First", "first"),
        ("Last", "last"),
        ("Town", "town"),
        ("Street", "street"),
        ("Nickname", "floating"),
        ("Search", "find"),
        ("Untitled folder", "held"),
    ];
    let rows: Vec<_> =
        names.iter().map(|(name, field)| format!("enter | {name} | x; title | {field}")).collect();
    RUNTIME.block_on(passes(&html, &rows.join("; ")));
}

#[test]
fn a_text_does_not_name_the_field_of_another() {
    RUNTIME.block_on(async {
        for html in [
            "<div><div>Name: <i>Bob</i></div><div>Mail <input></div></div>",
            "<label>Name</label><br><select><option>Bob</select><br><input placeholder=Mail>",
            "<p>Name</p><p><label for=mail>Mail</label><br><input id=mail>",
            "<label for=name>Name</label><input id=name hidden><div style='height:400px'></div><input>",
        ] {
            is_red_at_once(html, "enter | Name | x", "is not a field to type in").await;
        }
    });
}

#[test]
fn in_row_takes_cards_and_div_rows_and_borrows_from_no_neighbour() {
    let row = |name: &str, button: &str| {
        format!(
            "<div class=row><div><input type=checkbox data-n={name}></div><div><a href=#>{name}</a><div>joined today</div></div>{button}</div>"
        )
    };
    let remove = |name| row(name, &format!("<button data-n={name}>Remove</button>"));
    let page = |layout: &str, rows: &[String]| {
        format!(
            "{TELL}<style>.row {{ display: flex }} .rows {{ {layout} }}</style><nav>cy</nav><div class=rows>{}</div>",
            rows.concat()
        )
    };
    RUNTIME.block_on(async {
        for layout in ["", "display: flex"] {
            let html = page(layout, &[remove("anna"), row("admin", ""), remove("bob")]);
            let rows = "click | Remove in row bob; title | bob; absent | Remove in row admin; absent | Remove in row cy";
            passes(&html, rows).await;
            is_red_at_once(&html, "absent | Remove in row anna", "is on the page").await;
            passes(&page(layout, &[row("admin", ""), remove("bob")]), "absent | Remove in row admin").await;
        }
        let lone = page("", &[remove("anna")]);
        passes(&lone, "absent | Remove in row cy; click | Remove in row anna; title | anna").await;
    });
}

#[test]
fn under_looks_in_what_a_heading_governs() {
    let update = |name| format!("<button data-n={name}>Update</button>");
    let html = format!(
        "{TELL}<h3>Basic</h3><form>{}</form><h3>Notes</h3><p>None</p><div><div><h3>Advanced</h3><p>Take care</p></div><div>{}</div></div>
        <fieldset><legend>Danger</legend>{}</fieldset>
        <h3>Members</h3><ul><li>Ann <button data-n=member>Remove</button></ul><h3>Guests</h3><ul><li>Ann <button data-n=guest>Remove</button>
        <li>Children under 5 <button data-n=children>Remove</button></ul><a href=# data-n=own>Update under Basic</a>",
        update("basic"), "<button data-n=advanced>Save</button>", update("danger")
    );
    let rows = "click | Save under Advanced; title | advanced; click | Update under Danger; title | danger; \
        absent | Save under Notes; absent | Update under Notes; click | css=button under Basic; title | basic; \
        click | Remove in row Ann under Guests; title | guest; click | Remove under Members in row Ann; title | member; \
        click | Remove in row Children under 5; title | children; click | Update under Basic; title | own";
    RUNTIME.block_on(passes(&html, rows));
}

#[test]
fn a_heading_names_its_table_and_a_picture_is_not_empty() {
    let html = "<h4>Users (2)</h4><table><tr><th>User<th>Active<th>Admin<tr><td>anna<td><svg class='icon-check' width=16 height=16></svg>
        <td><input type=checkbox checked><tr><td>bob<td><td><svg width=16 height=16></svg></table>
        <h4>Teams</h4><table><tr><th>Team</table><dl><dt>Total<dd>42</dl>";
    RUNTIME.block_on(async {
        let rows = "rows | Users | 2; rows | Teams | 0; cell | Users | anna | Active | ✓; cell | Users | anna | Admin | on; \
            cell | Users | bob | Active | ; text | Total | 42";
        passes(html, rows).await;
        for cell in ["anna | Active", "anna | Admin", "bob | Admin"] {
            is_red_at_once(html, &format!("cell | Users | {cell} | "), "not as expected").await;
        }
    });
}

#[test]
fn a_tie_is_decided_only_where_there_is_no_doubt() {
    RUNTIME.block_on(async {
        let veil = "<label>Name <input data-n=behind></label><div style='position:fixed;inset:0;background:#000c'>
            <div style='margin:20vh auto;width:300px;background:#fff'><label>Name <input data-n=front></label></div></div>";
        passes(&format!("{TELL_TYPING}{veil}"), "enter | Name | x; title | front").await;
        let menu = "<button data-n=page>Edit</button><button onclick='menu.hidden = false' data-n=more>More</button>
            <div id=menu hidden style='position:absolute;box-shadow:0 0 4px;background:#fff'><div style='cursor:pointer' data-n=menu>Edit</div></div>";
        passes(&format!("{TELL}{menu}"), "click | Edit; title | page; click | More; click | Edit; title | menu").await;
        let form = "<form><button data-n=button>Sign in</button></form>";
        passes(&format!("{TELL}<a href='?again' data-n=link>Sign in</a>{form}"), "click | Sign in; title | button").await;
        is_red_at_once(&format!("<a href=/other>Sign in</a>{form}"), "click | Sign in", "matches 2").await;
        let under_banner = "<button>Edit</button><div style='position:fixed;top:0;height:120px;width:100%;background:#fff'></div>
            <p style='margin-top:200px'><button>Edit</button>";
        is_red_at_once(under_banner, "click | Edit", "matches 2").await;
    });
}

#[test]
fn typography_equals_the_keyboard_in_texts_but_not_in_values() {
    let html = "<meta charset=utf-8><input placeholder='Search…' value='it’s'><button>Don’t save</button><p id=p>Loading… “9–5”";
    RUNTIME.block_on(async {
        passes(html, "value | Search... | it’s; click | Don't save; text | id=p | Loading... \"9-5\"; contains | “9—5”").await;
        is_red_at_once(html, "lacks | Loading...", "shows").await;
        is_red_at_once(html, "value | Search... | it's", "not as expected").await;
        let page = open(html).await.unwrap();
        assert_eq!(page.at("id=p").text().await.unwrap(), "Loading… “9–5”");
    });
}

#[test]
fn what_is_greyed_out_is_not_enabled() {
    let html = "<div style='opacity:.45;pointer-events:none'><span>Project</span></div><div style='cursor:not-allowed'>Label</div>
        <div style='cursor:pointer'>Author</div><p><label>Lost</label>";
    RUNTIME.block_on(async {
        passes(html, "enabled | Project | no; enabled | Label | no; enabled | Author | yes").await;
        is_red_at_once(html, "enabled | Lost | yes", "not of a kind").await;
    });
}

#[test]
fn the_browsers_own_message_is_text_and_that_on_a_canvas_is_not_called_absent() {
    RUNTIME.block_on(async {
        let form = "<form><input required aria-label=Name><button>Send</button><button type=button onclick='form[0].focus(); form.checkValidity()'>Try</button></form>";
        let rows = "click | Try; lacks | fill out; click | Send; contains | Please fill out this field.; enter | Name | x; lacks | fill out";
        passes(form, rows).await;
        let chart = "<canvas id=c></canvas><script>c.getContext('2d').fillText('No data', 20, 20)</script>";
        passes(chart, "lacks | Error").await;
        is_red_at_once(chart, "lacks | No data", "canvas").await;
        is_red_at_once(chart, "contains | No data", "canvas").await;
    });
}

#[test]
fn what_is_drawn_overrules_the_order_of_the_markup() {
    let fields = format!(
        "{TELL_TYPING}<div style='display:grid;grid-template-columns:200px 200px'><span>Width</span><span>Height</span><input data-n=width><input data-n=height></div><hr>
        <div><input data-n=first><div><small>First</small></div><input data-n=last><div><small>Last</small></div></div><hr>
        <div style='display:grid;grid-template-columns:1fr 1fr'><h3>Billing</h3><h3>Shipping</h3>
        <label>City <input data-n=billing></label><label>City <input data-n=shipping></label></div>"
    );
    let row = |name: &str, end: &str| format!("<div class=row><span>{name}</span> {end}</div>");
    let team = |first, second| {
        format!(
            "<div class=team>{}{}</div>",
            row(first, "<button>Remove</button>"),
            row(second, "<i>owner</i>")
        )
    };
    let flat = "<div style='display:grid;grid-template-columns:99px 99px'><span>eve</span><button>Drop</button><span>fay</span><span></span>
        <span>gus</span><button data-n=gus>Drop</button></div>";
    RUNTIME.block_on(async {
        let rows = "enter | Height | 1; title | height; enter | First | 1; title | first; enter | City under Billing | 1; title | billing";
        passes(&fields, rows).await;
        let rows = "absent | Remove in row bob; exists | Remove in row cy; absent | Drop in row fay; click | Drop in row gus; title | gus";
        passes(&format!("{TELL}{}{}{flat}", team("anna", "bob"), team("cy", "dora")), rows).await;
    });
}

#[test]
fn an_icon_goes_by_its_tooltip_or_its_picture() {
    let html = format!(
        "{TELL}<button data-n=run title='Run cell (Shift+Enter)'>▶</button><button data-n=close aria-label=Dismiss><svg width=9 height=9></svg></button>
        <ul><li>old <button data-n=old aria-label='Delete branch old'></button><li>new <button data-n=new><svg class='icon-trash' width=9 height=9></svg></button></ul>
        <button aria-label='Archive all'></button>"
    );
    let rows = "click | Run cell; title | run; click | ×; title | close; click | Delete in row old; title | old; click | Delete in row new; title | new; absent | Archive";
    RUNTIME.block_on(passes(&format!("<meta charset=utf-8>{html}"), rows));
}

#[test]
fn a_misspelt_heading_makes_nothing_absent() {
    let html = "<h3>Notes</h3><p>None</p><section id=danger><h3>Danger</h3><button onclick='danger.remove()'>Hide</button><button>Delete</button></section>
        <h3>Files</h3><button>Delete</button><button>Other</button>";
    RUNTIME.block_on(async {
        is_red_at_once(html, "absent | Delete under Dagner", "No heading reads \"Dagner\"").await;
        is_red_at_once(html, "click | Hide; count | Delete under Dagner | 0", "No heading reads").await;
        passes(html, "absent | Delete under Notes; absent | Site under repair; click | Hide; absent | Delete under Danger").await;
        passes(html, "click | Hide under Danger; click | Other; absent | Delete under Danger").await;
    });
}

#[test]
fn what_a_panel_is_unfolding_is_not_absent() {
    let html = "<button onclick='panel.style.height = panel.offsetHeight > 9 ? `9px` : `200px`'>Music</button>
        <div id=panel style='height:9px;overflow:hidden;transition:height .6s'><p style='height:150px'></p><button>Resume</button></div>";
    RUNTIME.block_on(async {
        for check in ["absent", "lacks"] {
            is_red(html, &format!("click | Music; {check} | Resume; click | Resume"), SHORT, "Resume").await;
        }
        passes(html, "click | Music; click | Resume; click | Music; absent | Resume").await;
    });
}

#[test]
fn a_field_goes_by_its_column_its_key_or_its_amount() {
    let html = format!(
        "{TELL_TYPING}<table><thead><tr><th>User<th>Note<tr><td><input data-n=filter><td></thead>
        <tr><td>ann<td><input><tr><td>bob<td><input></table>
        <table><tr><td><a href=/help>keep_days</a><br><label for=days>Days to keep</label><td><input id=days data-n=days></table>
        <p><label for=size>Size</label><br><input id=size type=number data-n=size> <select data-n=unit><option>MB<option>GB</select>
        <p><label>Age <input type=number></label> <select aria-label=Sex><option>f<option>m</select>"
    );
    RUNTIME.block_on(async {
        let rows = "enter | User | a; title | filter; enter | keep_days | 9; title | days; \
            enter | Size | 2; title | size; select | Size | GB; title | unit; value | Size | 2; items | Size | MB | GB";
        passes(&html, rows).await;
        is_red_at_once(&html, "enter | Note | x", "Note").await;
        is_red_at_once(&html, "select | Age | m", "Age").await;
    });
}

#[test]
fn a_value_in_several_parts_is_read_whole() {
    let html = "<p>User: <b>Ann Lee</b> (<b>ann</b>)<p>From: <b>Oslo</b> To: <b>Lima</b>";
    RUNTIME.block_on(async {
        passes(html, "text | User | Ann Lee (ann); text | User | Ann Lee; text | From | Oslo").await;
        is_red_at_once(html, "text | User | Ann Lee (bob)", "not as expected").await;
        is_red_at_once(html, "text | From | Oslo To: Lima", "not as expected").await;
    });
}

#[test]
fn a_click_on_an_item_is_not_one_on_the_checkbox_beside_it() {
    let html = format!(
        "{TELL}<ul><li><input type=checkbox data-n=done> <label data-n=item>Walk the dog</label></ul>"
    );
    RUNTIME.block_on(passes(&html, "click | Walk the dog; title | item"));
}
