//! The size and kind of the screen, and pictures of it.

use abt::browser::Screen;
use abt::{Context, Result, action};

/// Sets the size of the window's content, in pixels.
///
/// ```abt
/// set viewport | 768 | 1024
/// ```
///
/// Group: Change the user, the device or the time
/// Keywords: resize window, screen smaller, screen larger, screen size, resolution, tablet, responsive
#[action]
async fn set_viewport(cx: &mut Context, width: u32, height: u32) -> Result {
    Ok(cx.page().await?.set_viewport(width, height).await?)
}

/// Makes Chrome or Edge act as a phone: its size, its user agent, and taps in place of clicks.
///
/// Put it before `navigate`, because sites decide what to show as they load.
///
/// ```abt
/// emulate phone
/// navigate | /
/// ```
///
/// Group: Change the user, the device or the time
/// Keywords: mobile, touch, smartphone, iPhone, Android
#[action]
async fn emulate_phone(
    cx: &mut Context,
    #[default = "390"] width: u32,
    #[default = "844"] height: u32,
) -> Result {
    Ok(cx.page().await?.set_screen(Screen { width, height, phone: true }).await?)
}

/// Makes the browser a desktop one again, after `emulate phone`.
///
/// ```abt
/// emulate phone
/// emulate desktop
/// ```
///
/// Group: Change the user, the device or the time
/// Keywords: computer
#[action]
async fn emulate_desktop(
    cx: &mut Context,
    #[default = "1280"] width: u32,
    #[default = "800"] height: u32,
) -> Result {
    Ok(cx.page().await?.set_screen(Screen { width, height, phone: false }).await?)
}

/// Puts a picture of the window in the report.
///
/// ```abt
/// screenshot | The full basket
/// ```
///
/// Group: Write in the report
/// Keywords: picture, image, capture screen, snapshot, photo of page
#[action(passive)]
async fn screenshot(cx: &mut Context, #[default = "screenshot"] name: &str) -> Result {
    let picture = cx.page().await?.screenshot().await?;
    cx.attach(&format!("{}.png", name.trim_end_matches(".png")), picture)
}
