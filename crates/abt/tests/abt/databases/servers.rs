//! PostgreSQL and MariaDB in temporary folders, on loopback, until they are dropped.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use super::PASSWORD;

use crate::ports::free_port;

const NOBODY: u32 = 65534;

pub struct Server {
    /// With `${DB_PASSWORD}` in it.
    pub address: String,
    process: Child,
    signal: &'static str,
    home: Home,
}

struct Home {
    folder: tempfile::TempDir,
    /// Neither server runs as root.
    owner: Option<u32>,
}

impl Home {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let owner = (folder.path().metadata().unwrap().uid() == 0).then_some(NOBODY);
        chown(folder.path(), owner, owner).unwrap();
        Self { folder, owner }
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    fn start(&self, program: &str, arguments: &str) -> Child {
        let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let off_the_path = versions.map(|version| version.path().join("bin")).chain(["/usr/sbin".into()]);
        let found = off_the_path.map(|folder| folder.join(program)).filter(|path| path.exists()).max();
        let mut command = Command::new(found.unwrap_or_else(|| PathBuf::from(program)));
        let log = File::create(self.path("log")).unwrap();
        command.args(arguments.split_whitespace()).current_dir(self.folder.path()).env("LC_ALL", "C");
        command.stdout(log.try_clone().unwrap()).stderr(log);
        if let Some(owner) = self.owner {
            command.uid(owner).gid(owner);
        }
        command.spawn().unwrap_or_else(|error| panic!("{program}: {error}"))
    }

    fn run(&self, program: &str, arguments: &str) {
        assert!(self.start(program, arguments).wait().unwrap().success(), "{}", self.log());
    }

    fn log(&self) -> String {
        fs::read_to_string(self.path("log")).unwrap()
    }
}

impl Server {
    pub fn postgres() -> Self {
        let home = Home::new();
        fs::write(home.path("password"), PASSWORD).unwrap();
        home.run("initdb", "--no-sync -D data -E UTF8 -U tester --pwfile=password -A scram-sha-256");
        let port = free_port();
        let options = "-c unix_socket_directories= -c fsync=off -c timezone=Asia/Tokyo";
        let process = home.start("postgres", &format!("-D data -h 127.0.0.1 -p {port} {options}"));
        let address = format!("postgres://tester:${{DB_PASSWORD}}@127.0.0.1:{port}/postgres");
        Self { address, process, signal: "-QUIT", home }.when_it_says("ready to accept connections")
    }

    pub fn mariadb() -> Self {
        let home = Home::new();
        let setup = format!(
            "CREATE DATABASE shop CHARACTER SET utf8mb4;
            CREATE USER tester@'127.0.0.1' IDENTIFIED BY '{PASSWORD}';
            GRANT ALL ON shop.* TO tester@'127.0.0.1';\n"
        );
        fs::write(home.path("setup.sql"), setup).unwrap();
        let [data, socket, setup] = ["data", "socket", "setup.sql"].map(|name| home.path(name));
        let both = format!(
            "--no-defaults --datadir={data} --skip-name-resolve --innodb-log-file-size=4M --debug-no-sync \
            --innodb-flush-log-at-trx-commit=0 --innodb-flush-method=nosync"
        );
        home.run(
            "mariadb-install-db",
            &format!("{both} --skip-test-db --auth-root-authentication-method=socket"),
        );
        let port = free_port();
        let own = format!("--bind-address=127.0.0.1 --port={port} --socket={socket} --init-file={setup}");
        let process = home.start("mariadbd", &format!("{both} {own} --default-time-zone=+09:00"));
        let address = format!("mysql://tester:${{DB_PASSWORD}}@127.0.0.1:{port}/shop");
        Self { address, process, signal: "-KILL", home }.when_it_says("ready for connections")
    }

    fn when_it_says(mut self, text: &str) -> Self {
        let began = Instant::now();
        while !self.home.log().contains(text) {
            let is_starting = self.process.try_wait().unwrap().is_none();
            assert!(is_starting && began.elapsed() < Duration::from_secs(120), "{}", self.home.log());
            std::thread::sleep(Duration::from_millis(50));
        }
        self
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if matches!(self.process.try_wait(), Ok(None)) {
            let kill = format!("kill {} {}", self.signal, self.process.id());
            Command::new("sh").args(["-c", &kill]).status().ok();
            self.process.wait().ok();
        }
    }
}
