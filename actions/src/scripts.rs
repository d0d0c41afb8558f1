//! The page's scripts and its console, and waiting for its own sake.

use std::time::Duration;

use abt::{Context, Result, action};

use crate::checks::Sought;
use crate::requests::plain;

/// Runs JavaScript in the page, and gives its result.
///
/// It is one expression, or statements that may `return` and `await`. Further cells reach it as text, in
/// `args[0]`, `args[1]` and so on.
///
/// ```abt
/// run script | localStorage.setItem('tour', args[0]) | done
/// ```
///
/// Group: Run scripts and programs
/// Keywords: javascript, execute, evaluate, local storage
#[action]
async fn run_script(cx: &mut Context, script: &str, args: Vec<String>) -> Result<String> {
    let result = cx.page().await?.run_script_with(script, &args).await?;
    Ok(if result.is_null() { String::new() } else { plain(&result) })
}

/// Checks that the case's pages have thrown and logged no errors, except those that contain a given text.
///
/// ```abt
/// click                   | Save
/// check no console errors | favicon.ico
/// ```
///
/// Group: Check what the page shows
/// Keywords: javascript errors, log, exceptions
#[action]
async fn check_no_console_errors(cx: &mut Context, except: Vec<Sought>) -> Result {
    Ok(cx.page().await?.check_no_console_errors(except.into_iter().map(|text| text.0).collect()).await?)
}

/// Does nothing for a while, such as `2` seconds. Other words wait by themselves, so this is only for
/// time that must really pass.
///
/// ```abt
/// wait | 500 ms
/// ```
///
/// Group: Change the user, the device or the time
/// Keywords: pause, sleep, delay, seconds
#[action(passive)]
async fn wait(cx: &mut Context, time: Duration) {
    cx.sleep(time).await;
}
