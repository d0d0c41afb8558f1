//! Flows in other people's applications and widgets.

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use super::session::{Session, assert_plainly_named, flow, replay};
use super::wire::until;
use crate::ports::free_port;
use crate::project::{Project, repository};

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        Command::new("kill").arg(self.0.id().to_string()).status().ok();
        self.0.wait().ok();
    }
}

/// `start` gives a server with fresh data, and its address.
fn records_and_replays<S>(name: &str, first_page: &str, password: &str, start: impl Fn() -> (S, String)) {
    let project = Project::new();
    project.file("note.txt", "A short note.");
    let (server, url) = start();
    assert_plainly_named(&Session::start(&project, &url, first_page).records(&flow(name)));
    drop(server);
    for _ in 0..3 {
        let (_server, url) = start();
        replay(&project, &url, password);
    }
}

#[test]
#[ignore = "needs Django"]
fn django() {
    records_and_replays("django.txt", "/admin/", "open-sesame-42", || {
        let port = free_port();
        let mut command = Command::new(repository().join("scripts/django-admin"));
        let server = Server(
            command.arg(port.to_string()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(),
        );
        until("Django", || TcpStream::connect(("127.0.0.1", port)).ok());
        (server, format!("http://127.0.0.1:{port}"))
    });
}

#[test]
#[ignore = "needs Gitea"]
fn gitea() {
    records_and_replays("gitea.txt", "/user/login", "open-sesame", || {
        let home = Project::new();
        let (server, url, _) = crate::gitea::start(&home);
        ((server, home), url)
    });
}

fn gallery(name: &str, first_page: &str) {
    records_and_replays(name, first_page, "no password", || {
        let script = "import { serve } from './gallery/serve.js'; console.log((await serve()).url);";
        let mut command = Command::new("node");
        command.args(["--input-type=module", "--eval", script]).current_dir(repository());
        let mut server = Server(command.stdout(Stdio::piped()).spawn().unwrap());
        let url = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        (server, url)
    });
}

#[test]
#[ignore = "needs the gallery"]
fn lists_and_calendars_of_the_gallery() {
    gallery("gallery-lists.txt", "/antd.html");
}

#[test]
#[ignore = "needs the gallery"]
fn editors_and_grids_of_the_gallery() {
    gallery("gallery-editors.txt", "/quill.html");
}
