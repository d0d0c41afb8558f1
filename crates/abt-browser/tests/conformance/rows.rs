//! No step takes one row or column for another.

use abt_browser::ErrorKind::*;

use crate::cases::*;
use crate::support::*;

#[test]
fn in_row_narrows_to_the_row_that_shows_the_text() {
    run(async {
        let page = open(&format!(
        "{TELL}<table><tr><td><table><tr><td>Bobby<td><button data-n=bobby>Edit</button>
        <tr><td>Bob<td><button data-n=bob>Edit</button><tr><td>Bob Ray<td><button data-n=ray>Edit</button></table></table>
        <ul><li>Call Ann today <button data-n=ann>Edit</button><li>Annette <button>Edit</button></ul>
        <a data-n=seats href=#>Seats in row 5</a>"
    )).await?;
        for (name, found) in [
            ("Edit in row Bob", "bob"),
            ("css=button in row Ray", "ray"),
            ("Edit in row Ann", "ann"),
            ("Seats in row 5", "seats"),
        ] {
            page.at(name).click().await?;
            page.now().check_title(&is(found)).await?;
        }
        fails(
            page.now().at("Edit in row Bo").click().await,
            Missing,
            "No row, list item or card shows \"Bo\"",
        );
        Ok(())
    });
}

#[test]
fn a_part_of_an_address_a_number_or_a_name_is_not_its_row() {
    run(async {
        let row = |text| format!("<tr><td>{text}<td><button>Delete</button>");
        let rows = [
            "jo.ann@x.test",
            "Sum 12.50",
            "Ann-Marie",
            "حسنين",
            "INV-1001",
            "report.pdf",
            "10:30-11:00",
            "田中太郎",
        ]
        .map(row);
        let page = open(&format!("<table>{}</table>", rows.concat())).await?.now();
        for part in ["ann@x.test", "12", "50", "Ann", "حسن"] {
            page.at(&format!("Delete in row {part}")).check_absent().await?;
        }
        for part in ["12.50", "1001", "report", "10:30", "田中"] {
            page.at(&format!("Delete in row {part}")).check_count(1).await?;
        }
        Ok(())
    });
}

#[test]
fn a_menu_or_a_list_in_a_cell_does_not_take_the_place_of_the_table_row() {
    run(async {
        let page = open(&format!(
        "{TELL}<ul><li>Ann</ul><table><tr><td><ul><li>Bob</ul><td><button data-n=bob>Edit</button><tr><td>Ann Lee<td><button data-n=ann>Edit</button></table>
        <ul><li>Folder <button>Edit</button><ul><li>File</ul></ul><table><tr><td><ul><li>Cy</ul><button>Edit</button></table>"
    )).await?.now();
        for (name, found) in [("Edit in row Bob", "bob"), ("Edit in row Ann", "ann")] {
            page.at(name).click().await?;
            page.check_title(&is(found)).await?;
        }
        page.at("Edit in row File").check_absent().await?;
        page.at("Edit in row Cy").check_absent().await
    });
}

#[test]
fn empty_and_transparent_cells_keep_the_columns_in_place() {
    run(async {
        let page = open(
        "<table id=t><tr><td><input type=checkbox><th>Paid <i aria-hidden=true>sort</i><th hidden>Key<th>Due<th>Name
        <tr><td style='opacity:0'><input type=checkbox><td>0<td hidden>7<td>100<td>Bob</table>
        <style>[role=row] { display: flex; align-items: center }</style><div role=table id=g>
        <div role=row><b role=columnheader>Name</b><b role=columnheader>Paid</b><b role=columnheader>Due</b></div>
        <div role=row><b role=cell>Bob</b><b role=cell></b><b role=cell>100</b></div></div><ul id=l><li>Milk <button>x</button></ul>",
    ).await?.now();
        for (table, paid) in [("id=t", "0"), ("id=g", "")] {
            assert_eq!(page.at(table).cell("Bob", "Paid").await?, paid);
            assert_eq!(page.at(table).cell("row 1", "Due").await?, "100");
        }
        fails(page.at("id=l").check_item("Milk", false).await, Mismatch, "content");
        Ok(())
    });
}

#[test]
fn finds_one_row_among_thousands() {
    run(async {
        let rows = (0..2000)
            .map(|n| format!("<tr data-n={n}><td>Name {n}<td><button>Edit</button><td><input name=f{n}>"));
        let page =
            open(&format!("{TELL}<table>{}</table><label>Note <input></label>", rows.collect::<String>()))
                .await?;
        page.at("Edit in row Name 1900").click().await?;
        page.check_title(&is("1900")).await?;
        page.at("Note").enter("x").await?;
        page.at("Absent").check_absent().await?;
        page.check_contains("Name 1999").await?;
        Ok(())
    });
}

#[test]
fn a_bar_of_buttons_is_no_row_and_a_footnote_mark_no_part_of_a_header() {
    let html = "<table id=t><tr><th>User<th>Rights<sup><a href=#note>1)</a></sup><th>m<sup>2</sup>
        <tr><td>ann<td><label><input type=radio name=a>Read</label><label><input type=radio name=a checked>Edit</label><td>5
        <tr><td colspan=3>bob has left <button>Undo</button><tr><td colspan=3><button>Delete</button> <a href=#>Export</a></table>";
    RUNTIME.block_on(async {
        passes(html, "rows | id=t | 2; value | Rights in row ann | Edit; select | Rights in row ann | Read; value | Read | on").await;
        is_red_at_once(html, "cell | id=t | ann | m | 5", "has no column").await;
    });
}
