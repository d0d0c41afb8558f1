//! An active scan of the page and its forms, by Wapiti.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Stdio;
use std::str::FromStr;
use std::time::Duration;

use abt_browser::{Error, Result};
use abt_scripts::audit::Form;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::process::Command;
use url::{Host, Url};

use super::proxy::{AllowlistProxy, StartPage};
use crate::finding::NOT_CHECKED;
use crate::secrets::{Secrets, private_folder};
use crate::site::Site;
use crate::{Audit, Finding, key, listed};

/// Those that ask nothing of any other host, and do not invite the application to.
/// `crlf` and `redirect` send it the addresses of public sites, so they are not among them.
const MODULES: [&str; 10] =
    ["backup", "csrf", "exec", "file", "htaccess", "ldap", "permanentxss", "sql", "timesql", "xss"];
const METHODS: [&str; 2] = ["get", "post"];
const LIMIT: Duration = Duration::from_secs(900);

#[derive(Clone, Debug)]
pub struct Scan {
    pub modules: Modules,
    pub methods: Methods,
}

/// From a list such as `xss, sql`.
#[derive(Clone, Debug)]
pub struct Modules(Vec<String>);

/// From `get`, `post` or `get, post`.
#[derive(Clone, Debug)]
pub struct Methods(Vec<String>);

impl Default for Methods {
    fn default() -> Self {
        Self(METHODS.map(Into::into).into())
    }
}

impl FromStr for Modules {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // `blindsql` is what older versions of Wapiti called it.
        chosen(&key(text).replace("blindsql", "timesql"), &MODULES, "module").map(Self)
    }
}

impl FromStr for Methods {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        chosen(text, &METHODS, "method").map(Self)
    }
}

fn chosen(text: &str, known: &[&str], what: &str) -> Result<Vec<String>, String> {
    let names: Vec<String> = listed(text).map(key).collect();
    match names.iter().find(|name| !known.contains(&name.as_str())) {
        Some(name) => {
            Err(format!("`{name}` is no {what} that abt lets a scan use; choose among {}", known.join(", ")))
        }
        None if names.is_empty() => Err(format!("a scan needs a {what}; choose among {}", known.join(", "))),
        None => Ok(names),
    }
}

#[derive(Deserialize)]
struct Report {
    vulnerabilities: BTreeMap<String, Vec<Flaw>>,
    anomalies: BTreeMap<String, Vec<Flaw>>,
    infos: Infos,
}

#[derive(Deserialize)]
struct Infos {
    crawled_pages_nbr: usize,
}

#[derive(Deserialize)]
struct Flaw {
    method: String,
    path: String,
    info: String,
    parameter: Option<String>,
}

impl Scan {
    /// `xss,-xss:post`. What `xss:get` means differs between Wapiti's versions.
    fn module_list(&self) -> String {
        let unwanted =
            METHODS.into_iter().filter(|method| !self.methods.0.iter().any(|wanted| wanted == method));
        let off = unwanted
            .flat_map(|method| self.modules.0.iter().map(move |module| format!("-{module}:{method}")));
        self.modules.0.iter().cloned().chain(off).collect::<Vec<_>>().join(",")
    }

    pub(super) async fn run(
        &self,
        wapiti: &Path,
        site: &Site,
        forms: Vec<Form>,
        audit: &mut Audit,
    ) -> Result<Vec<Finding>> {
        site.fetch_page().await?;
        let failed =
            |cause: &dyn std::fmt::Display| Error::action(format!("Wapiti could not scan the page: {cause}"));
        let folder = private_folder().map_err(|error| failed(&error))?;
        let (cookies, report) = (folder.path().join("cookies.json"), folder.path().join("report.json"));
        // In a file, since anyone on the machine can read a command line.
        tokio::fs::write(&cookies, cookie_jar(site).to_string()).await.map_err(|error| failed(&error))?;
        let start = start_page(site, forms, audit);
        let proxy =
            AllowlistProxy::start(site.origins.clone(), start).await.map_err(|error| failed(&error))?;

        let mut command = Command::new(wapiti);
        let origin = site.address.origin().ascii_serialization();
        let start =
            format!("http://{}:{}/", site.address.host_str().unwrap_or_default(), proxy.address.port());
        command.args([
            "--url",
            &start,
            "--scope",
            "subdomain",
            "--depth",
            "1",
            "--module",
            &self.module_list(),
        ]);
        command.args(["--header", &format!("Origin: {origin}")]);
        command.args(["--proxy", &format!("socks5://{}", proxy.address), "--user-agent", &site.user_agent]);
        // Some payloads name an endpoint, which is Wapiti's own server unless it is given.
        command.args(["--external-endpoint", &format!("{origin}/")]);
        command.args(["--no-bugreport", "--flush-session", "--verbose", "0", "--format", "json"]);
        command.arg("--cookie").arg(&cookies).arg("--output").arg(&report);
        command.arg("--store-session").arg(folder.path()).arg("--store-config").arg(folder.path());
        let output =
            tokio::time::timeout(LIMIT, command.stdin(Stdio::null()).kill_on_drop(true).output()).await;
        let output =
            output.map_err(|_| failed(&format!("it took more than {} minutes.", LIMIT.as_secs() / 60)))?;
        let output = output.map_err(|error| failed(&error))?;

        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let report = tokio::fs::read(&report)
            .await
            .ok()
            .and_then(|report| serde_json::from_slice::<Report>(&report).ok());
        // Wapiti goes on without a module that it cannot load.
        let skipped =
            self.modules.0.iter().find(|module| !said.contains(&format!("Launching module {module}")));
        let Some(report) = report.filter(|report| {
            output.status.success() && report.infos.crawled_pages_nbr > 1 && skipped.is_none()
        }) else {
            let last: Vec<&str> = said.lines().rev().filter(|line| !line.trim().is_empty()).take(3).collect();
            let cause = last.into_iter().rev().collect::<Vec<_>>().join(" ");
            let cause =
                Secrets::of(&site.cookies_for(&site.address).cloned().collect::<Vec<_>>()).hidden(&cause);
            return Err(failed(&cause).with_hint("abt needs Wapiti 3.2 or later: `pipx install wapiti3`."));
        };
        // If the scan signed out, its later requests only reached the sign-in page.
        site.fetch_page().await.map_err(|mut error| {
            error.message = format!(
                "The scan ended the session or broke the page, so it proves nothing. {}",
                error.message
            );
            error
        })?;
        audit.notes.push(format!(
            "Wapiti tried {} by {}.",
            self.modules.0.join(", "),
            self.methods.0.join(" and ").to_uppercase()
        ));
        let finding = |kind: &str, flaw: Flaw| {
            let parameter =
                flaw.parameter.filter(|name| !name.is_empty()).map(|name| format!(", parameter {name}"));
            Finding::new(
                &kind.to_lowercase(),
                format!("{} {}{}", flaw.method, flaw.path, parameter.unwrap_or_default()),
                flaw.info,
            )
        };
        let kinds = report.vulnerabilities.into_iter().chain(report.anomalies);
        Ok(kinds
            .flat_map(|(kind, flaws)| flaws.into_iter().map(|flaw| finding(&kind, flaw)).collect::<Vec<_>>())
            .collect())
    }
}

/// A link to the page, and its forms as the browser has them. Left to crawl the page itself, Wapiti would follow
/// its links, miss the forms that scripts make or that go to another path, and have the address on its command line.
fn start_page(site: &Site, forms: Vec<Form>, audit: &mut Audit) -> StartPage {
    let mut html =
        format!(r#"<!DOCTYPE html><a href="{}">Page</a>"#, site.address.as_str().replace('&', "&amp;"));
    for Form { name, target, markup, signs_out } in forms {
        match Url::parse(&target).ok().filter(|target| site.origins.allow(target)) {
            None => {
                audit.notes.push(format!("The scan left {name} alone, as it is not sent to the application."))
            }
            Some(_) if signs_out => {
                audit.notes.push(format!("The scan left {name} alone, as it may sign out."));
            }
            Some(target) if target.host() != site.address.host() => {
                let message = "It is sent to another host than the page's, and a scan keeps to one.";
                audit.add([Finding::new(NOT_CHECKED, name, message)]);
            }
            Some(_) => html += &markup,
        }
    }
    let everywhere = site.cookies_for(&site.address).map(|cookie| cookie.value.clone());
    StartPage { html, key: everywhere.max_by_key(String::len).unwrap_or_default() }
}

/// In Wapiti's format, which names hosts as Python's cookie jar does.
fn cookie_jar(site: &Site) -> Value {
    let host = match site.address.host() {
        Some(Host::Domain(name)) if name.contains('.') => format!(".{name}"),
        Some(Host::Domain(name)) => format!(".{name}.local"),
        Some(Host::Ipv6(address)) => format!("[{address}].local"),
        _ => site.address.host_str().unwrap_or_default().into(),
    };
    let entry =
        |value: &str| json!({ "value": value, "expires": null, "secure": false, "port": null, "version": 0 });
    let cookies: BTreeMap<&str, Value> =
        site.cookies_for(&site.address).map(|cookie| (cookie.name.as_str(), entry(&cookie.value))).collect();
    json!({ host: { "/": cookies } })
}
