//! What `send request` makes of redirects and certificates.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use abt_journal::Status::{Error, Passed};

use crate::project::Project;
use crate::site::Site;

#[test]
fn a_request_that_is_sent_on_to_sign_in_does_not_pass() {
    let site = Site::serve(|path| {
        Some(match path {
            "/private" => "->/login?next=private".into(),
            "/form" => "->/thanks".into(),
            _ => path.into(),
        })
    });
    let project = Project::with(
        "test case | Form\nsend request | post | /form | a=1 | >>page\ncheck equal | #page | /thanks
        test case | Expected\nsend request | post | /private | a=1 | 302
        test case | Turned away\nsend request | post | /private | a=1",
    );
    let ran = project.run(&["book.csv", "--base-url", &site.url]).says("it is sent on to /login:");
    assert_eq!(ran.verdicts(), [("Form", Passed), ("Expected", Passed), ("Turned away", Error)]);
}

#[test]
#[ignore = "needs OpenSSL"]
fn a_servers_own_certificate_is_accepted_only_where_the_browser_accepts_it() {
    let project = Project::with("test case | One\nsend request | get | /");
    let openssl = |arguments: &str| {
        let mut command = Command::new("openssl");
        command.args(arguments.split(' ')).current_dir(project.path("")).stderr(Stdio::null());
        command
    };
    let make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=shop.test -keyout key -out cert";
    assert!(openssl(make).status().unwrap().success());
    let serve = "s_server -www -accept 127.0.0.1:0 -key key -cert cert";
    let mut server = openssl(serve).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map_while(Result::ok);
    let url = lines.find_map(|line| Some(format!("https://{}", line.strip_prefix("ACCEPT ")?))).unwrap();
    let strict = project.abt(&["run", "book.csv", "--out", "strict", "--base-url", &url]);
    project.file("abt.toml", "capabilities.acceptInsecureCerts = true");
    let lenient = project.run(&["book.csv", "--base-url", &url]);
    server.kill().and_then(|()| server.wait()).unwrap();
    strict.exits(1).says("certificate");
    lenient.exits(0);
}
