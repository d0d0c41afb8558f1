//! Checks that a page can be used without a mouse. They press real keys, and a keyboard trap fails each of them.

use abt::audit::{Flow, KeyboardCheck, Pattern};
use abt::{Context, Control, Error, Result, action};

use crate::findings::{Parsed, auditor, conclude};

async fn run(cx: &mut Context, checks: &[KeyboardCheck]) -> Result {
    let audit = auditor(cx).await?.keyboard(checks).await.map_err(|error| Error::from(error).in_check())?;
    conclude(cx, "keyboard", audit)
}

/// Does all keyboard checks: no trap, reach, symmetry, flow and a visible focus.
///
/// ```abt
/// check keyboard
/// ```
///
/// Group: Audit a page
/// Keywords: without mouse, keyboard navigation
#[action]
async fn check_keyboard(cx: &mut Context) -> Result {
    run(cx, &KeyboardCheck::all()).await
}

/// Checks that Tab comes back round, and that nothing swallows it or takes the focus back.
///
/// ```abt
/// check no keyboard trap
/// ```
///
/// Group: Audit a page
/// Keywords: stuck
#[action]
async fn check_no_keyboard_trap(cx: &mut Context) -> Result {
    run(cx, &[]).await
}

/// Checks that Tab gets to all that a mouse can operate or scroll.
///
/// ```abt
/// check keyboard reach
/// ```
///
/// Group: Audit a page
/// Keywords: reachable
#[action]
async fn check_keyboard_reach(cx: &mut Context) -> Result {
    run(cx, &[KeyboardCheck::Reach]).await
}

/// Checks that Shift+Tab is the exact reverse of Tab.
///
/// ```abt
/// check tab symmetry
/// ```
///
/// Group: Audit a page
/// Keywords: backwards
#[action]
async fn check_tab_symmetry(cx: &mut Context) -> Result {
    run(cx, &[KeyboardCheck::Symmetry]).await
}

/// Checks that Tab follows the page's `rows` or `columns`. With no pattern, either will do.
///
/// The tolerance is the pixels by which controls may be out of line.
///
/// ```abt
/// check tab flow | rows
/// ```
///
/// Group: Audit a page
/// Keywords: reading order
#[action]
async fn check_tab_flow(
    cx: &mut Context,
    pattern: Option<Parsed<Pattern>>,
    #[default = "10"] tolerance: u16,
) -> Result {
    let flow = Flow { pattern: pattern.map(|pattern| pattern.0), tolerance: tolerance.into() };
    run(cx, &[KeyboardCheck::Flow(flow)]).await
}

/// Checks that Tab goes from each of these controls straight to the next.
///
/// A last cell such as `within 10` limits the presses that it takes to get to them from the top of the page.
///
/// ```abt
/// check tab order | Name | Coupon | Country
/// ```
///
/// Group: Audit a page
/// Keywords: focus order, sequence
#[action]
async fn check_tab_order(cx: &mut Context, controls: Vec<Control>) -> Result {
    let mut found = Vec::new();
    for control in &controls {
        found.push(control.on_page().await?);
    }
    let limit = |cell: String| abt::name::key(&cell).strip_prefix("within ")?.parse::<usize>().ok();
    let most_presses = found.last().and_then(|last| limit(last.locator().to_string()));
    found.truncate(found.len() - usize::from(most_presses.is_some()));
    if found.is_empty() {
        return Err(
            Error::new("there is no control to check").with_hint("name the controls, one in each cell")
        );
    }
    run(cx, &[KeyboardCheck::Order { controls: found, most_presses }]).await
}

/// Checks that one can see where the focus is, at each stop of Tab.
///
/// ```abt
/// check focus visible
/// ```
///
/// Group: Audit a page
/// Keywords: focus ring, outline
#[action]
async fn check_focus_visible(cx: &mut Context) -> Result {
    run(cx, &[KeyboardCheck::FocusVisible]).await
}
