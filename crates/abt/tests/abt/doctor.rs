//! `abt doctor`.

use crate::ports::free_port;
use crate::project::{Project, Ran, installed};
use crate::site::Site;

/// Its PATH has Chromium and no Firefox, which takes long to start.
fn doctor(project: &Project, variables: &[(&str, &str)]) -> Ran {
    std::fs::create_dir_all(project.path("bin")).unwrap();
    for name in ["chromium-headless-shell", "chromedriver", "rm"] {
        std::os::unix::fs::symlink(installed(name), project.path("bin").join(name)).unwrap();
    }
    let mut command = project.command(&["doctor"]);
    command.env("PATH", project.path("bin")).envs(variables.iter().copied());
    project.finish(command.output().unwrap())
}

/// The subjects of the lines that have this verdict.
fn subjects<'a>(ran: &'a Ran, verdict: &str) -> Vec<&'a str> {
    ran.text.lines().filter(|line| line.starts_with(verdict)).map(|line| line[8..25].trim()).collect()
}

#[test]
fn a_sound_machine_passes() {
    let (project, site) = (Project::new(), Site::serve(|_| Some("Shop".into())));
    project.file("shop.db", "");
    let settings = format!(
        "base-url = '{}'\nsecrets = ['PIN']\nmailbox = 'smtp://127.0.0.1:{}'\n[databases]\nshop = 'sqlite://shop.db'",
        site.url,
        free_port()
    );
    project.file("abt.toml", settings);
    let ran =
        doctor(&project, &[("PIN", "MARKER")]).exits(0).says("answers 200 OK, and the browser shows it");
    let sound = subjects(&ran, "ok");
    for subject in ["chrome", "base URL", "secret PIN", "database shop", "mailbox"] {
        assert!(sound.contains(&subject), "{subject}: {}", ran.text);
    }
    assert!(regex::Regex::new(r"driver \d+\.\d+.* at ").unwrap().is_match(&ran.text), "{}", ran.text);
    assert!(!ran.text.contains("MARKER") && site.asked().len() == 2, "{}", ran.text);
}

#[test]
fn each_fault_is_found_with_its_cure_and_no_secret() {
    let (project, socket) = (Project::new(), tokio::net::TcpSocket::new_v4().unwrap());
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let dead = socket.local_addr().unwrap();
    let settings = format!(
        "base-url = 'http://ann:MARKER-1@{dead}/?token=MARKER-2'\nsecrets = ['PIN']\nreports = 'abt.toml/reports'
        mailbox = 'imap://ann:MARKER-3@{dead}'\naxe-path = 'axe.js'\n[libraries]\nold = {{ url = 'http://{dead}' }}
        [databases]\nshop = 'postgres://ann:MARKER-4@{dead}/shop'\nunset = 'mysql://ann:${{NO_SUCH}}@{dead}/shop'"
    );
    project.file("abt.toml", settings);
    let (proxy, gone) = (format!("ann:MARKER-5@{dead}"), project.path("gone"));
    let variables = [("HTTPS_PROXY", &*proxy), ("TMPDIR", gone.to_str().unwrap())];
    let ran = doctor(&project, &variables).exits(1).says("Found 11 problems");
    let expected = "temporary folder, reports folder, proxy for https, chrome, base URL, secret PIN, database shop, \
        database unset, library old, mailbox, axe-core";
    assert_eq!(subjects(&ran, "problem").join(", "), expected, "{}", ran.text);
    assert!(!ran.text.contains("MARKER"), "{}", ran.text);
    ran.says("Cure: set the environment variable NO_SUCH").says("Cure: start the application");
}
