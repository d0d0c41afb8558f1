//! The words for mail, with a real mailbox in Dovecot.

use std::fs;
use std::net::TcpStream;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use abt_journal::Status::{Error, Passed};

use crate::letters::{CASES, application, assert_verdicts_of_cases};
use crate::ports::free_port;
use crate::project::{Project, Ran};
use crate::secrets::assert_no_marker;
use crate::site::Site;

const PASSWORD: &str = "MARKER p@ss/\"1";
/// `Prüfung`, as IMAP spells it.
const FOLDER: &str = "mail/.Pr&APw-fung";

struct Dovecot {
    home: Project,
    process: Child,
    plain_port: u16,
    tls_port: u16,
}

impl Dovecot {
    fn start() -> Self {
        let (home, plain_port, tls_port) = (Project::new(), free_port(), free_port());
        let run = |line: &str| {
            let mut words = line.split(' ');
            let output =
                Command::new(words.next().unwrap()).args(words).current_dir(home.path("")).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            String::from_utf8(output.stdout).unwrap().trim().to_owned()
        };
        run(
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost -keyout key \
            -out cert -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE",
        );
        // Dovecot does not serve mail as root.
        let is_root = home.path("").metadata().unwrap().uid() == 0;
        let user = if is_root { "nobody".into() } else { run("id -un") };
        let (group, root) = (run(&format!("id -gn {user}")), home.path("").display().to_string());
        for folder in ["mail", FOLDER] {
            run(&format!("mkdir -p {folder}/new {folder}/cur {folder}/tmp"));
        }
        home.file("users", format!("ann@x.test:{{PLAIN}}{PASSWORD}"));
        home.file(
            "mail/new/old",
            "To: ann@x.test\nDate: 1 Jan 2099 00:00 +0000\nSubject: Latin\n\nGrüße . .dot",
        );
        run(&format!("chown -R {user} mail"));
        fs::set_permissions(home.path(""), fs::Permissions::from_mode(0o755)).unwrap();
        home.file(
            "dovecot.conf",
            format!(
                "base_dir = {root}/run\nstate_dir = {root}/run\nlog_path = {root}/log\nprotocols = imap\nlisten = 127.0.0.1
                ssl_cert = <{root}/cert\nssl_key = <{root}/key\nmail_location = maildir:{root}/mail\nfirst_valid_uid = 1
                default_login_user = {user}\ndefault_internal_user = {user}\ndefault_internal_group = {group}
                auth_failure_delay = 0\nmaildir_very_dirty_syncs = no
                passdb {{\n driver = passwd-file\n args = {root}/users\n}}
                userdb {{\n driver = static\n args = uid={user} gid={group} home={root}/mail\n}}
                service anvil {{\n chroot =\n}}
                service imap-login {{\n chroot =
                    inet_listener imap {{\n port = {plain_port}\n}}\n inet_listener imaps {{\n port = {tls_port}\n}}\n}}\n"
            ),
        );
        let path = format!("{}:/usr/sbin", std::env::var("PATH").unwrap());
        let mut command = Command::new("dovecot");
        command.env("PATH", path).arg("-Fc").arg(home.path("dovecot.conf")).stdout(Stdio::null());
        let mut server = Self { process: command.spawn().unwrap(), home, plain_port, tls_port };
        while TcpStream::connect(("127.0.0.1", tls_port)).is_err() {
            assert!(server.process.try_wait().unwrap().is_none(), "Dovecot did not start");
            std::thread::sleep(Duration::from_millis(20));
        }
        server
    }

    /// Delivers to the inbox, or to the other folder for an address that starts with `other`.
    fn application(&self) -> Site {
        let (home, count) = (self.home.path(""), AtomicUsize::new(0));
        Site::serve(move |path| {
            application(path, |to, letter| {
                let folder = home.join(if to.starts_with("other") { FOLDER } else { "mail" });
                let name = count.fetch_add(1, Ordering::Relaxed).to_string();
                fs::write(folder.join("tmp").join(&name), letter).unwrap();
                fs::rename(folder.join("tmp").join(&name), folder.join("new").join(&name)).unwrap();
            })
        })
    }
}

impl Drop for Dovecot {
    fn drop(&mut self) {
        // After SIGTERM it ends its own processes.
        Command::new("kill").arg(self.process.id().to_string()).status().ok();
        self.process.wait().ok();
    }
}

#[test]
#[ignore = "needs Dovecot and OpenSSL"]
fn a_real_mailbox_is_read_and_left_as_it_was() {
    let server = Dovecot::start();
    let (site, plain, tls) = (server.application(), server.plain_port, server.tls_port);
    let run = |rows: &str, mailbox: String, is_trusted: bool| -> (Project, Ran) {
        let project = Project::with(rows);
        project.file("abt.toml", format!("base-url = '{}'\nmailbox = '{mailbox}'", site.url));
        let mut command = project.command(&["run", "book.csv", "--out", "out", "-v"]);
        command
            .env("PASSWORD", PASSWORD)
            .envs(is_trusted.then(|| ("SSL_CERT_FILE", server.home.path("cert"))));
        let ran = project.finish(command.output().unwrap());
        assert_no_marker(&project, &ran);
        (project, ran)
    };
    let login = "ann@x.test:${PASSWORD}@localhost";
    let (project, ran) = run(CASES, format!("imaps://{login}:{tls}"), true);
    assert_verdicts_of_cases(&project, ran);

    let other =
        "test case | One\nsend request | get | /send/hello/other@x.test\ncheck mail | other@x.test | Hello";
    for (is_trusted, way) in [(true, "TLS"), (false, "secured")] {
        run(other, format!("imap://{login}:{plain}/Prüfung"), is_trusted).1.exits(0);
        let log = server.home.read("log");
        assert!(log.lines().rfind(|line| line.contains("Login:")).unwrap().contains(way), "{log}");
    }
    // A mail that is no longer new to its reader moves to `cur`.
    let count = |folder: &str| fs::read_dir(server.home.path(folder)).unwrap().count();
    assert_eq!(["mail/new", "mail/cur"].map(count), [5, 0]);

    let rows = "test case | No mail\nreport | fine\ntest case | Mail\ncheck no mail | ann@x.test";
    for (mailbox, is_trusted, why) in [
        (format!("imaps://{login}:{tls}"), false, "must trust the server's certificate"),
        (format!("imaps://{login}:{tls}/Nowhere"), true, "no folder `Nowhere`"),
        (format!("imaps://{login}:{}", free_port()), true, "the server is down"),
        (format!("imaps://ann@x.test:MARKER-2@localhost:{tls}"), true, "refuses the user or the password"),
    ] {
        let ran = run(rows, mailbox, is_trusted).1.says(why).says("abt.toml:2");
        assert_eq!(ran.verdicts(), [("No mail", Passed), ("Mail", Error)]);
    }
}
