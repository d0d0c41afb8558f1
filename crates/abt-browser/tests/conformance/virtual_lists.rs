//! Lists and grids that draw only the rows in view.

use std::time::Duration;

use crate::cases::*;
use crate::support::*;

/// A cell is edited after a double click. What was done is in the title.
fn grid(rows: usize) -> String {
    format!(
        "<style>[role=row] {{ display: flex; height: 30px }} [role=row] > * {{ width: 100px }} #rows > * {{ position: absolute }}</style>
        <h2>Products</h2><div role=grid><div role=row><b role=columnheader>Name</b><b role=columnheader>Price</b><b role=columnheader></b></div>
        <div id=view style='height:300px;overflow:auto'><div id=rows style='position:relative;height:{}px'></div></div></div>
        <script>const draw = () => {{ const first = Math.floor(view.scrollTop / 30);
            rows.innerHTML = Array.from({{ length: Math.min(12, {rows} - first) }}, (_, at) => first + at + 1).reverse().map(n =>
            `<div role=row data-n=${{n}} style='top:${{n * 30 - 30}}px'><div role=gridcell>Item ${{n}}</div><div role=gridcell>${{n * 3}}</div><div role=gridcell><button>Order</button></div></div>`).join('') }};
        view.addEventListener('scroll', draw); draw();
        const tell = (target, what) => document.title = `${{target.closest('[role=row]').dataset.n}} ${{what}}`;
        rows.onclick = ({{ target }}) => target.matches('button') && tell(target, 'ordered');
        rows.ondblclick = ({{ target }}) => {{ target.innerHTML = `<input size=4 value=${{target.innerText}}>`; target.firstChild.focus() }};
        rows.onkeydown = ({{ key, target }}) => {{ if (key == 'Enter') tell(target, target.value) }}</script>",
        rows * 30
    )
}

#[test]
fn rows_out_of_view_are_counted_read_and_acted_on() {
    let rows = "rows | Products | 60; count | Order | 60; cell | Products | Item 55 | Price | 165; cell | Products | row 2 | Name | Item 2; \
        click | Order in row Item 3; title | 3 ordered; enter | Price in row Item 40 | 42; title | 40 42; lacks | Item 61";
    RUNTIME.block_on(passes(&grid(60), rows));
}

#[test]
fn a_row_out_of_view_is_not_absent() {
    RUNTIME.block_on(async {
        is_red_at_once(&grid(40), "lacks | Item 35", "shows").await;
        is_red_at_once(&grid(40), "absent | Order in row Item 35", "is on the page").await;
    });
}

#[test]
fn what_cannot_be_searched_to_its_end_is_not_called_absent() {
    RUNTIME.block_on(async {
        for rows in ["lacks | Nothing", "rows | Products | 12"] {
            is_red(&grid(500_000), rows, Duration::from_millis(100), "to its end").await;
        }
    });
}

#[test]
fn a_grid_that_numbers_its_rows_is_counted_by_its_ends() {
    RUNTIME.block_on(passes(&grid(100_000).replace("data-n=", "aria-rowindex="), "rows | Products | 100000"));
}
