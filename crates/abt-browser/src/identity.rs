//! What Chromium tells pages about itself: its user agent, its language and its permissions.
//!
//! The headless shell lacks the full browser's settings, so it is given their defaults here.

use serde_json::{Map, Value, json};

use crate::json::{items, text};

type Command = (&'static str, Value);

const SHELL_LANGUAGES: &str = "en-US,en";

/// What the full browser grants without asking. The shell would refuse it.
const GRANTED: [&str; 9] = [
    "accelerometer",
    "background-fetch",
    "background-sync",
    "clipboard-write",
    "keyboard-lock",
    "payment-handler",
    "pointer-lock",
    "screen-wake-lock",
    "storage-access",
];

#[derive(Clone, Default)]
pub struct Identity {
    pub is_shell: bool,
    version: String,
    platform: String,
    has_own_agent: bool,
    /// Those that the project's capabilities ask for, with commas between them.
    languages: Option<String>,
}

fn argument<'a>(options: &'a Value, start: &str) -> Option<&'a str> {
    let mut all = items(&options["args"]).iter().rev().filter_map(Value::as_str);
    all.find_map(|argument| argument.trim_start_matches('-').strip_prefix(start))
}

/// The languages that Chromium's options ask for. By itself it heeds `--lang` only on Windows.
fn languages_in(options: &Value) -> Option<String> {
    let preferences = &options["prefs"];
    let listed = argument(options, "accept-lang=")
        .or(preferences["intl.accept_languages"].as_str())
        .or(preferences["intl"]["accept_languages"].as_str());
    listed.map(Into::into).or_else(|| {
        let tag = argument(options, "lang=")?.replace('_', "-");
        Some(tag.split_once('-').map_or(tag.clone(), |(language, _)| format!("{tag},{language}")))
    })
}

/// For requests that no tab's override reaches, such as the first of a service worker.
pub fn language_argument(options: &Value, is_shell: bool) -> Option<String> {
    let languages = languages_in(options).or(is_shell.then(|| SHELL_LANGUAGES.into()))?;
    Some(format!("--accept-lang={languages}"))
}

impl Identity {
    /// From the capabilities that were asked for, and those that were given.
    pub fn of(wanted: &Map<String, Value>, given: &Value) -> Self {
        let is_edge = wanted.get("browserName").is_some_and(|name| name == "MicrosoftEdge");
        let options = wanted.get(if is_edge { "ms:edgeOptions" } else { "goog:chromeOptions" });
        let options = options.unwrap_or(&Value::Null);
        Self {
            is_shell: given["browserName"] == "chrome-headless-shell",
            version: text(&given["browserVersion"]),
            platform: text(&given["platformName"]).to_lowercase(),
            has_own_agent: argument(options, "user-agent=").is_some(),
            languages: languages_in(options),
        }
    }

    /// The language in which numbers and dates are written, if the capabilities ask for one.
    pub fn locale(&self) -> Option<&str> {
        self.languages.as_deref()?.split([',', ';']).next()
    }

    /// For a new browser context, whose id is still to be added.
    pub fn permissions(&self) -> Vec<Value> {
        // The shell cannot show notifications, so the full browser's preferences refuse them too.
        let all = GRANTED.map(|name| (name, "granted")).into_iter().chain([("notifications", "denied")]);
        all.filter(|_| self.is_shell)
            .map(|(name, setting)| json!({ "permission": { "name": name }, "setting": setting }))
            .collect()
    }

    /// For each new tab, frame and worker.
    pub fn commands(&self, phone: bool) -> Vec<Command> {
        let agent = (self.is_shell || phone || self.languages.is_some()).then(|| self.agent(phone, None));
        // By this object many pages tell Chrome from other browsers.
        let source = json!({ "source": "window.chrome ??= {}" });
        agent
            .into_iter()
            .chain(self.is_shell.then_some(("Page.addScriptToEvaluateOnNewDocument", source)))
            .collect()
    }

    /// One command sets both the user agent and the languages. `language` is that of a cluster's setting.
    pub fn agent(&self, phone: bool, language: Option<&str>) -> Command {
        let mut params = json!({ "userAgent": "" });
        if phone || (self.is_shell && !self.has_own_agent) {
            params = self.device(phone);
        }
        let languages = language.or(self.languages.as_deref()).or(self.is_shell.then_some(SHELL_LANGUAGES));
        if let Some(languages) = languages {
            params["acceptLanguage"] = languages.into();
        }
        ("Network.setUserAgentOverride", params)
    }

    fn device(&self, phone: bool) -> Value {
        let major: usize = self.version.split('.').next().and_then(|major| major.parse().ok()).unwrap_or(140);
        let (system, platform) = match &self.platform {
            _ if phone => ("Linux; Android 10; K", "Android"),
            name if name.starts_with("win") => ("Windows NT 10.0; Win64; x64", "Windows"),
            name if name.starts_with("mac") => ("Macintosh; Intel Mac OS X 10_15_7", "macOS"),
            _ => ("X11; Linux x86_64", "Linux"),
        };
        let or = |of_phone, of_desktop| if phone { of_phone } else { of_desktop };
        let (name, mobile) = (or("Chrome", "HeadlessChrome"), or(" Mobile", ""));
        let processor = if cfg!(target_arch = "aarch64") { "arm" } else { "x86" };
        let mut params = json!({
            "userAgent": format!(
                "Mozilla/5.0 ({system}) AppleWebKit/537.36 (KHTML, like Gecko) {name}/{major}.0.0.0{mobile} Safari/537.36"
            ),
            "userAgentMetadata": {
                "mobile": phone, "platform": platform, "platformVersion": or("10.0.0", ""), "model": or("K", ""),
                "architecture": or("", processor), "bitness": or("", "64"), "formFactors": [or("Mobile", "Desktop")],
            },
        });
        if phone {
            params["platform"] = "Linux armv81".into();
        }
        if self.is_shell {
            params["userAgentMetadata"]["brands"] = brands(major, &major.to_string(), "");
            params["userAgentMetadata"]["fullVersionList"] = brands(major, &self.version, ".0.0.0");
        }
        params
    }
}

/// Chromium's own list, without the shell's name. Its made-up brand and the order follow from the major version.
fn brands(major: usize, version: &str, zeros: &str) -> Value {
    let sign = |index: usize| char::from(b" (:-./);=?_"[index % 11]);
    let made_up = json!({
        "brand": format!("Not{}A{}Brand", sign(major), sign(major + 1)),
        "version": format!("{}{zeros}", [8, 99, 24][major % 3]),
    });
    let mut brands = [made_up, json!({ "brand": "Chromium", "version": version })];
    brands.rotate_left(major % 2);
    json!(brands)
}
