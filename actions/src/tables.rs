//! Tables and lists on the page.

use abt::browser::Expected;
use abt::{Control, Result, action};

use crate::checks::Sought;

/// Keeps the text of a table's cell in a variable. `check cell` tells how to name the row and the column.
///
/// ```abt
/// get cell | Customers | Bob | City | >>city
/// ```
///
/// Group: Keep and compare values
/// Keywords: read table, grid
#[action]
async fn get_cell(control: Control, row: &str, column: &str) -> Result<String> {
    control.cell(row, column).await
}

/// Checks the whole text of a table's cell.
///
/// The row is the whole text of any of its cells, or `row 2` for the second below the headers. The column
/// is its header, or its number from 1.
///
/// ```abt
/// check cell | Customers | Bob | City | York
/// ```
///
/// Group: Check fields, lists and tables
/// Keywords: value in table, grid
#[action]
async fn check_cell(control: Control, row: &str, column: &str, expected: String) -> Result {
    control.check_cell(row, column, &Expected::Exactly(expected)).await.map(drop)
}

/// Checks how many rows a table has, without its header and footer.
///
/// ```abt
/// check row count | Customers | 2
/// ```
///
/// Group: Check fields, lists and tables
/// Keywords: number of rows, how many rows, table empty, grid
#[action]
async fn check_row_count(control: Control, expected: usize) -> Result {
    control.check_row_count(expected).await
}

/// Checks that a list or a drop-down has these items and no others, in this order.
///
/// ```abt
/// check items | Sizes | S | M | L
/// ```
///
/// Group: Check fields, lists and tables
/// Keywords: check dropdown options, list order, sorted
#[action]
async fn check_items(control: Control, items: Vec<String>) -> Result {
    control.check_items(&items).await
}

/// Checks that a list or a drop-down has an item with this whole text.
///
/// ```abt
/// check has item | Country | Norway
/// ```
///
/// Group: Check fields, lists and tables
/// Keywords: dropdown contains option, list contains, option available
#[action]
async fn check_has_item(control: Control, item: Sought) -> Result {
    control.check_item(&item.0, true).await
}

/// Checks that a list or a drop-down has no item with this whole text.
///
/// ```abt
/// check lacks item | Country | Atlantis
/// ```
///
/// Group: Check fields, lists and tables
/// Keywords: option not in dropdown, not in list
#[action]
async fn check_lacks_item(control: Control, item: Sought) -> Result {
    control.check_item(&item.0, false).await
}
