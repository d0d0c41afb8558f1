//! Stock Gitea, which keeps a shared worker and an event stream open on every page.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::project::Project;

/// On a busy machine Gitea logs "slow init" as an error.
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
    check no console errors | slow init";

pub struct Gitea(Child);

impl Drop for Gitea {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// Gives its address, and a token of its administrator.
pub fn start(project: &Project) -> (Gitea, String, String) {
    let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [port, mail_port] = listeners.map(|listener| listener.local_addr().unwrap().port());
    project.file(
        "abt.toml",
        format!("mailbox = 'smtp://127.0.0.1:{mail_port}'\ndatabases.gitea = 'sqlite://gitea/data/gitea.db'"),
    );
    project.file(
        "gitea/app.ini",
        format!(
            "I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true\n[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = {port}\n\
             ROOT_URL = http://127.0.0.1:{port}/\nDISABLE_SSH = true\nOFFLINE_MODE = true\n[database]\nDB_TYPE = sqlite3\n\
             [security]\nINSTALL_LOCK = true\n[cron.update_checker]\nENABLED = false\n\
             [mailer]\nENABLED = true\nPROTOCOL = smtp\nSMTP_ADDR = 127.0.0.1\nSMTP_PORT = {mail_port}\nFROM = gitea@example.com\n"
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
    let user = "admin user create --admin --username tester --password open-sesame --email tester@example.com --must-change-password=false";
    for arguments in ["migrate", user] {
        assert!(gitea(arguments).status().expect("gitea is on the PATH").success(), "gitea {arguments}");
    }
    let token =
        gitea("admin user generate-access-token --username tester --raw").stdout(Stdio::piped()).output();
    let token = String::from_utf8(token.unwrap().stdout).unwrap().lines().last().unwrap().into();
    let server = Gitea(gitea("web").spawn().unwrap());
    let is_up = |_| {
        std::thread::sleep(Duration::from_millis(100));
        TcpStream::connect(("127.0.0.1", port)).is_ok()
    };
    assert!((0..600).any(is_up), "Gitea did not start");
    (server, format!("http://127.0.0.1:{port}"), token)
}

#[test]
#[ignore = "needs Gitea"]
fn a_repository_and_an_issue_with_no_stall() {
    for browser in ["chrome", "firefox"] {
        let project = Project::with(ROWS);
        let (_server, url, _) = start(&project);
        let ran = project.run(&["book.csv", "--base-url", &url, "--browser", browser]).exits(0);
        assert_eq!(ran.cases.len(), 2);
        assert!(!ran.text.contains("warning"), "{}", ran.text);
    }
}

#[test]
#[ignore = "needs Gitea"]
fn a_whole_flow_through_the_api_mail_a_second_factor_two_users_and_the_database() {
    for browser in ["chrome", "firefox"] {
        let project = Project::with(include_str!("gitea.txt"));
        let (_server, url, token) = start(&project);
        let secrets =
            [("ADMIN_TOKEN", &*token), ("FIRST_PASSWORD", "first-Pass-1"), ("NEW_PASSWORD", "new-Pass-2")];
        let mut run =
            project.command(&["run", "book.csv", "--out", "out", "--base-url", &url, "--browser", browser]);
        run.envs(secrets).args(secrets.iter().flat_map(|(name, _)| ["--secret", name]));
        let ran = project.finish(run.output().unwrap()).exits(0);
        assert!(!ran.text.contains("warning"), "{}", ran.text);
        let journal = project.read("out/results.jsonl");
        assert!(secrets.iter().all(|(_, secret)| !journal.contains(secret)));
        assert!(
            journal.contains("recover_account?code=•••••") && journal.contains(">>key = •••••"),
            "{journal}"
        );
    }
}
