//! A site is what the public suffix list makes it. The browser itself resolves these names, to loopback.

use abt_journal::Status;

use crate::project::Project;
use crate::site::Site;

const PAGE: &str = r#"<script>
    const ask = (host, path) => fetch(`//${host}:${location.port}${path}`, { mode: 'no-cors' }).then(() => document.body.append('Answered'));
    </script>
    <button onclick="ask('api.example.co.uk', '/late')">Own</button>
    <button onclick="ask('ads.co.uk', '/never')">Other</button>
    <button onclick="ask('ads.com.au', '/never')">Far</button>
    <a href=/ onclick="this.hostname = 'www.example.com.au'">Onward</a>"#;
const CHROMIUM: &str = r#"[capabilities."goog:chromeOptions"]
args = ["--no-proxy-server", "--host-resolver-rules=MAP * 127.0.0.1"]"#;
const FIREFOX: &str = r#"browser = "firefox"
[capabilities."moz:firefoxOptions".prefs]
"network.proxy.type" = 0
"dom.security.https_first" = false
"network.dns.forceResolve" = "127.0.0.1""#;

/// A request whose reply the page cannot read is waited for only if it goes to the page's own site.
fn tells_sites_apart(settings: &str) {
    let site = Site::serve(|path| match path {
        "/never" => None,
        "/late" => {
            std::thread::sleep(std::time::Duration::from_millis(700));
            Some(String::new())
        }
        _ => Some(PAGE.into()),
    });
    let case = |name, before| {
        format!("test case | {name}\nnavigate | /\n{before}click | {name}\ncheck page lacks | Answered\n")
    };
    let project =
        Project::with(&[case("Own", ""), case("Other", ""), case("Far", "click | Onward\n")].concat());
    project.file("abt.toml", settings);
    let url = site.url.replace("127.0.0.1", "www.example.co.uk");
    let ran = project.run(&["book.csv", "--base-url", &url, "--timeout", "2"]).exits(1).says("Answered");
    assert_eq!(
        ran.verdicts(),
        [("Own", Status::Failed), ("Other", Status::Passed), ("Far", Status::Passed)],
        "{}",
        ran.text
    );
    site.wait_until_asked("/never");
    assert!(!ran.text.contains("/never"), "it was waited for: {}", ran.text);
}

#[test]
fn in_chromium() {
    tells_sites_apart(CHROMIUM);
}

#[test]
#[ignore = "needs Firefox"]
fn in_firefox() {
    tells_sites_apart(FIREFOX);
}
