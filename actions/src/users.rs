//! Several users in one case.

use abt::{Context, Result, action};

use crate::checks::Sought;

/// Goes on as this user, who has cookies, storage and tabs of their own. Those of the others stay open.
///
/// Each case starts as the user `default`. Variables are shared.
///
/// ```abt
/// as user     | Bob
/// navigate    | /orders
/// as user     | default
/// check title | Shop
/// ```
///
/// Group: Change the user, the device or the time
/// Keywords: second user, another user, two users, switch user, session, other person
#[action(phrase = "I act as {name}")]
async fn as_user(cx: &mut Context, #[shown] name: Sought) -> Result {
    cx.switch_user(&name.0).await
}
