//! What a new session asks for.

use std::path::Path;

use serde_json::{Map, Value, json};

use crate::backend::LOAD_LIMIT;
use crate::identity::language_argument;
use crate::{BrowserKind, LaunchOptions};

const CHROMIUM_ARGUMENTS: &[&str] = &[
    // Nothing but the application is contacted.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--disable-breakpad",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-search-engine-choice-screen",
    // A page behaves the same whether or not its window is in front.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    "--disable-smooth-scrolling",
    "--allow-pre-commit-input",
    "--disable-back-forward-cache",
    // Containers have a small /dev/shm.
    "--disable-dev-shm-usage",
    // Cleaning a context would empty this cache, file by file.
    "--disable-gpu-shader-disk-cache",
    // No later case would get the compiled scripts, and later pages of the same case find them in memory.
    "--v8-cache-options=none",
    // Most pages are left before it pays to have optimized their scripts. V8 would do so about ten times sooner.
    "--js-flags=--invocation-count-for-maglev=5000 --invocation-count-for-turbofan=30000",
    // With those of WebUI, each window of a full browser starts renderers for its own toolbar.
    // The last two draw an extra frame after each input event, and hold the page's tasks until then. Without them,
    // frames come at the screen's rate.
    "--disable-features=PaintHolding,RenderDocument,SpareRendererForSitePerProcess,Translate,MediaRouter,\
     WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI,\
     OptimizationHints,AutofillServerCommunication,PasswordLeakDetection,HttpsUpgrades,\
     UrgentMainFrameForInput,DeferRendererTasksAfterInput",
];

/// With no screen, Chromium would tell pages that there is no mouse, and that its window is smaller than they are.
const DESKTOP_ARGUMENTS: &[&str] = &[
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
    "--window-size=1280,800",
    "--window-position=0,0",
];

const HEADLESS_SHELL_ARGUMENTS: &[&str] = &[
    // Fewer processes. A page has its browser to itself, so they would isolate it from nothing.
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
    // A renderer that is reused has compiled the application's scripts before. It would parse them again as they arrive.
    "--disable-features=ScriptStreaming",
];

/// What Edge adds to Chromium, and would put between a person or a step and the page.
const EDGE_ARGUMENTS: &[&str] = &[
    "--disable-edgeupdater",
    // It would start itself again as another process, and its driver would take it for crashed.
    "--edge-skip-compat-layer-relaunch",
    // The list of downloads, signing in with the account of Windows, and the sidebar.
    "--disable-features=msDownloadsHub,msImplicitSignin,msForceBrowserSignIn,msEdgeSidebarV2,msHubApps,msUndersideButton",
];

fn is_headless_shell(browser: Option<&Path>) -> bool {
    let name = browser.and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    name.replace('_', "-").contains("headless-shell")
}

/// The variables that a local browser starts with.
///
/// With `--in-process-gpu`, a thread sets this one while others read the environment. To add a variable moves the
/// environment in memory, and the readers crash. To change one that is there does not.
pub fn environment(browser: Option<&Path>) -> &'static [(&'static str, &'static str)] {
    if is_headless_shell(browser) { &[("VK_ICD_FILENAMES", "")] } else { &[] }
}

pub fn browser_name(kind: BrowserKind) -> &'static str {
    match kind {
        BrowserKind::Chrome => "chrome",
        BrowserKind::Edge => "MicrosoftEdge",
        BrowserKind::Firefox => "firefox",
        BrowserKind::Safari => "safari",
    }
}

pub fn options_key(kind: BrowserKind) -> &'static str {
    match kind {
        BrowserKind::Chrome => "goog:chromeOptions",
        BrowserKind::Edge => "ms:edgeOptions",
        BrowserKind::Firefox => "moz:firefoxOptions",
        BrowserKind::Safari => "safari:options",
    }
}

/// Chromium refuses to run as root with its sandbox on. A folder that we made shows who we are.
#[cfg(unix)]
fn is_root(own_folder: Option<&Path>) -> bool {
    use std::os::unix::fs::MetadataExt;
    own_folder.and_then(|folder| folder.metadata().ok()).is_some_and(|folder| folder.uid() == 0)
}

#[cfg(not(unix))]
fn is_root(_: Option<&Path>) -> bool {
    false
}

/// `folder` is the scratch folder of a local browser.
pub fn build(options: &LaunchOptions, browser: Option<&Path>, folder: Option<&Path>) -> Map<String, Value> {
    let downloads = folder.map(|folder| folder.join("downloads"));
    let mut all = json!({
        "browserName": browser_name(options.kind),
        "pageLoadStrategy": "eager",
        "unhandledPromptBehavior": "ignore",
    });
    let mut own = match options.kind {
        BrowserKind::Chrome | BrowserKind::Edge => {
            let mut arguments = CHROMIUM_ARGUMENTS.to_vec();
            if !options.headed {
                arguments.extend(["--headless", "--hide-scrollbars", "--mute-audio", "--disable-gpu"]);
                arguments.extend(DESKTOP_ARGUMENTS);
            }
            if options.kind == BrowserKind::Edge {
                arguments.extend(EDGE_ARGUMENTS);
            }
            if is_headless_shell(browser) {
                arguments.extend(HEADLESS_SHELL_ARGUMENTS);
            }
            if is_root(folder) {
                arguments.push("--no-sandbox");
            }
            let vendor = if options.kind == BrowserKind::Edge { "ms" } else { "goog" };
            all[format!("{vendor}:loggingPrefs")] =
                json!({ "browser": if options.plain_webdriver { "ALL" } else { "OFF" } });
            let mut preferences = json!({
                "credentials_enable_service": false,
                "download.prompt_for_download": false,
                // These make the full browser agree with the headless shell. A fresh state counts as a private
                // window, which would block third-party cookies.
                "plugins.always_open_pdf_externally": true,
                "profile.cookie_controls_mode": 0,
                "profile.default_content_setting_values.notifications": 2,
            });
            if cfg!(target_os = "linux") && folder.is_some() {
                preferences["webkit.webprefs.fonts.fixed.Zyyy"] = "Courier New".into();
            }
            if let Some(downloads) = downloads {
                preferences["download.default_directory"] = json!(downloads);
            }
            json!({ "args": arguments, "prefs": preferences })
        }
        BrowserKind::Firefox => {
            all["webSocketUrl"] = true.into();
            all["unhandledPromptBehavior"] = json!({ "default": "ignore", "beforeUnload": "ignore" });
            super::firefox::options(options, downloads.as_deref())
        }
        BrowserKind::Safari => Value::Null,
    };
    if let Some(browser) = browser.filter(|_| own.is_object()) {
        own["binary"] = json!(browser);
    }
    all[options_key(options.kind)] = own;
    all["timeouts"] = json!({ "pageLoad": LOAD_LIMIT.as_millis() as u64, "implicit": 0 });
    merge(&mut all, &Value::Object(options.capabilities.clone()));
    let own = &mut all[options_key(options.kind)];
    if matches!(options.kind, BrowserKind::Chrome | BrowserKind::Edge)
        && let Some(languages) = language_argument(own, is_headless_shell(browser))
    {
        merge(own, &json!({ "args": [languages] }));
    }
    all.as_object().cloned().unwrap_or_default()
}

fn merge(ours: &mut Value, theirs: &Value) {
    match (ours, theirs) {
        (Value::Object(ours), Value::Object(theirs)) => {
            for (key, value) in theirs {
                merge(ours.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(ours), Value::Array(theirs)) => ours.extend(theirs.iter().cloned()),
        (ours, theirs) => *ours = theirs.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_projects_capabilities_add_to_ours() {
        let theirs = json!({ "goog:chromeOptions": { "args": ["--lang=de"] }, "pageLoadStrategy": "normal" });
        let options =
            LaunchOptions { capabilities: theirs.as_object().unwrap().clone(), ..Default::default() };
        let all = build(&options, None, None);
        let arguments = all["goog:chromeOptions"]["args"].as_array().unwrap();
        assert!(arguments.contains(&json!("--headless")) && arguments.contains(&json!("--lang=de")));
        assert!(!arguments.contains(&json!("--no-sandbox")));
        assert_eq!(all["pageLoadStrategy"], "normal");
    }
}
