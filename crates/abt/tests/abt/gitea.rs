//! Stock Gitea, which keeps a shared worker and an event stream open on every page.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::project::Project;

const ROWS: &str = "initial
    navigate | /user/login
    enter | Username or Email Address | tester
    enter | Password | open-sesame
    click | role=button;label=Sign In
    check page lacks | Username or password is incorrect
    test case | Make a repository
    navigate | /repo/create
    enter | Repository Name | shop
    enter | Description | What we sell
    set | Initialize Repository (Adds .gitignore, License and README) | on
    click | Create Repository
    check page lacks | already used
    check page contains | README.md
    test case | Open an issue and close it
    navigate | /tester/shop/issues
    click | New Issue
    enter | Title | The total is wrong
    enter | Leave a comment | It leaves out the tax.
    click | Create Issue
    check page contains | It leaves out the tax.
    check absent | Reopen
    click | Close Issue
    check exists | Reopen
    check page lacks | Internal Server Error
    check no console errors";

struct Gitea(Child);

impl Drop for Gitea {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

fn start(project: &Project) -> (Gitea, String) {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    project.file(
        "gitea/app.ini",
        format!(
            "I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true\n[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = {port}\n\
             ROOT_URL = http://127.0.0.1:{port}/\nDISABLE_SSH = true\nOFFLINE_MODE = true\n[database]\nDB_TYPE = sqlite3\n\
             [security]\nINSTALL_LOCK = true\n[cron.update_checker]\nENABLED = false\n"
        ),
    );
    let gitea = |arguments: &str| {
        let mut command = Command::new("gitea");
        command
            .arg("--work-path")
            .arg(project.path("gitea"))
            .arg("--config")
            .arg(project.path("gitea/app.ini"));
        command.args(arguments.split(' ')).stdout(Stdio::null());
        command
    };
    let user = "admin user create --username tester --password open-sesame --email tester@example.com --must-change-password=false";
    for arguments in ["migrate", user] {
        assert!(gitea(arguments).status().expect("gitea is on the PATH").success(), "gitea {arguments}");
    }
    let server = Gitea(gitea("web").spawn().unwrap());
    let is_up = |_| {
        std::thread::sleep(Duration::from_millis(100));
        TcpStream::connect(("127.0.0.1", port)).is_ok()
    };
    assert!((0..600).any(is_up), "Gitea did not start");
    (server, format!("http://127.0.0.1:{port}"))
}

#[test]
#[ignore = "needs Gitea"]
fn a_repository_and_an_issue_with_no_stall() {
    for browser in ["chrome", "firefox"] {
        let project = Project::with(ROWS);
        let (_server, url) = start(&project);
        let ran = project.run(&["book.csv", "--base-url", &url, "--browser", browser]).exits(0);
        assert_eq!(ran.cases.len(), 2);
        assert!(!ran.text.contains("warning"), "{}", ran.text);
    }
}
