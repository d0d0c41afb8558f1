//! The same workbooks on each kind of database.

use abt_journal::Status::{Error, Failed, Passed};

use super::servers::Server;
use super::{PASSWORD, assert_kept_secret, assert_told, project, run};
use crate::project::Project;

const VALUES: &str = include_str!("values.txt");
const SESSIONS: &str = include_str!("sessions.txt");

struct Engine<'a> {
    address: &'a str,
    /// A workbook that makes the table `things`, and tries what only this engine has.
    own: &'a str,
    /// It goes on for minutes.
    endless: &'a str,
    /// It gives 0 when the endless statement has ended.
    leftovers: &'a str,
}

/// Each with how its message starts, and the column of the cell that it blames.
const FAILING: [(&str, &str, u32); 15] = [
    ("select code from things where id = 1 | 7", "the database has another value", 4),
    ("select total from things where id = 1 | 12.51", "the database has another value", 4),
    ("select note from things where id = 1 | NULL", "the database has another value", 4),
    ("select note from things where id = 2 | <empty>", "the database has another value", 4),
    ("select amount from things where id = 3 | 0", "the database has another value", 4),
    ("select paid from things where id = 1 | FALSE", "the database has another value", 4),
    ("select day from things where id = 1 | 2030-02-01", "the database has another value", 4),
    ("select at from things where id = 1 | 2030-01-31", "the database has another value", 4),
    ("select at from things where id = 1 | 2030-01-31 14:30+01:00", "the database has another value", 4),
    ("select kind from things where id = 1 | NEW", "the database has another value", 4),
    ("select id from things where id = 9 | NULL", "the query gives no row", 3),
    ("select id from things | 1", "the query gives 3 rows", 3),
    (
        "rows select id from things order by id desc | ids",
        "the rows are not those of the table `ids`: 2 are out",
        4,
    ),
    (
        "rows select id from things where id > 1 | ids",
        "the rows are not those of the table `ids`: 1 is missing",
        4,
    ),
    (
        "rows select id from things where id > 9 | ids",
        "the rows are not those of the table `ids`: 3 are missing",
        4,
    ),
];

const REFUSED: [(&str, &str, u32); 13] = [
    ("run sql | shop | insert into nowhere values (1)", "the database `shop` says", 3),
    ("run sql | shop | insert into things (id) values (?) | 1", "the database `shop` says", 3),
    (
        "run sql | shop | insert into things (id, amount) values (?, ?) | 9 | many",
        "`many` is not a number",
        5,
    ),
    ("run sql | shop | update things set amount = ? | <empty>", "empty text is not a number", 4),
    ("run sql | shop | update things set day = ? | 01/02/2030", "`01/02/2030` could be", 4),
    ("run sql | shop | #\"select ?\"", "the statement has 1 ?, and the row has 0", 3),
    ("check database | shop | select nothing_here from things | 1", "the database `shop` says", 3),
    ("check database | shop | select id, code from things where id = 9 | 1", "the query gives 2 columns", 3),
    ("check database | #\"shops\" | select 1 | 1", "there is no database `shops`", 2),
    ("check database rows | shop | select code from things | ids", "the table has a column `ID`", 4),
    ("get from database | shop | select id from things where id = 9 | >>id", "the query gives no row", 3),
    ("get from database | shop | select id from things | >>id", "the query gives 3 rows", 3),
    (
        "get from database | shop | select 1 from things a, things b, things c, things d, things e, things f, \
            things g, things h, things i | >>one",
        "the query gives more than 10000 rows",
        3,
    ),
];

impl Engine<'_> {
    fn try_out(&self, project: &Project) {
        project.file("abt.toml", format!("[databases]\nshop = '{0}'\nother = '{0}'", self.address));
        for (name, rows) in [("own.csv", self.own), ("values.csv", VALUES), ("sessions.csv", SESSIONS)] {
            project.sheet(name, rows);
            let ran = run(project, &[name, "--workers", "4", "--timeout", "60"]).exits(0);
            assert_eq!(ran.cases.len(), rows.matches("test case").count());
        }
        self.try_what_is_wrong(project);
    }

    fn try_what_is_wrong(&self, project: &Project) {
        let check = |(cells, ..): &(&str, &str, u32)| match cells.strip_prefix("rows ") {
            Some(cells) => format!("check database rows | shop | {cells}\n"),
            None => format!("check database | shop | {cells}\n"),
        };
        let case =
            |(number, (row, ..)): (usize, &(&str, &str, u32))| format!("test case | {number}\n{row}\n");
        let rows = format!(
            "setting | cases | independent\ntable | ids\n| ID\n| 1\n| 2\n| 3\nend table
            after each\ncheck database | shop | select count(*) from things | 3
            test case | Endless\nrun sql | shop | {}\ntest case | Failing\n{}{}",
            self.endless,
            FAILING.iter().map(check).collect::<String>(),
            REFUSED.iter().enumerate().map(case).collect::<String>(),
        );
        project.sheet("wrong.csv", &rows);
        let ran = run(project, &["wrong.csv", "--workers", "4", "--timeout", "0.05"]).exits(1);
        assert_told(&ran, "Endless", Error, &[("the database `shop` did not finish within 5 s", 3)]);
        assert_told(&ran, "Failing", Failed, &FAILING.map(|(_, message, column)| (message, column)));
        for (number, (_, message, column)) in REFUSED.into_iter().enumerate() {
            assert_told(&ran, &number.to_string(), Error, &[(message, column)]);
        }

        let rows =
            format!("setting | time limit | 1\ntest case | Cut off\nrun sql | shop | {}", self.endless);
        project.sheet("cut.csv", &rows);
        run(project, &["cut.csv", "--timeout", "600"]).exits(1).says("time limit");
        project.sheet(
            "after.csv",
            &format!("test case | After\ncheck database | shop | {} | 0", self.leftovers),
        );
        assert_eq!(run(project, &["after.csv"]).exits(0).verdicts(), [("After", Passed)]);
    }

    /// For a server.
    fn try_to_break_the_rules(&self, project: &Project, hang_up: &str) {
        let wrong = self.address.replace("${DB_PASSWORD}", "Wrong-9f3k");
        project.file("abt.toml", format!("[databases]\nshop = '{}'\nlocked = '{wrong}'", self.address));
        let rows = format!(
            "after each\ncheck database | shop | select count(*) from things | 3
            test case | Locked\nrun sql | locked | select 1
            test case | Writes\ncheck database | shop | select wipe() | 1
            test case | Lost\nrun sql | shop | {hang_up}
            test case | Lost with settings\nrun sql | shop | set names 'utf8'\nrun sql | shop | {hang_up}"
        );
        project.sheet("rules.csv", &rows);
        let ran = run(project, &["rules.csv"]).exits(1).says("abt.toml:3");
        assert_told(&ran, "Locked", Error, &[("the database `locked` cannot be opened", 2)]);
        assert_told(&ran, "Writes", Error, &[("the database `shop` says", 3)]);
        assert_told(&ran, "Lost", Error, &[("the database `shop`", 3)]);
        let lost = [("the database `shop`", 3), ("the connection to `shop` has ended", 2)];
        assert_told(&ran, "Lost with settings", Error, &lost);
        assert_kept_secret(project, &ran, &["Wrong-9f3k", PASSWORD, "Zq7"]);
    }
}

#[test]
fn the_words_work_on_sqlite() {
    let endless = "update things set amount = \
        (with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) from n)";
    let leftovers = "select count(*) from things where amount > 5000";
    let engine = Engine { address: "sqlite://shop.db", own: include_str!("sqlite.txt"), endless, leftovers };
    engine.try_out(&project(""));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_words_work_on_postgresql() {
    let (server, project) = (Server::postgres(), Project::new());
    let engine = Engine {
        address: &server.address,
        own: include_str!("postgres.txt"),
        endless: "select pg_sleep(600)",
        leftovers: "select count(*) from pg_stat_activity where application_name = 'abt' and pid <> pg_backend_pid()",
    };
    engine.try_out(&project);
    engine.try_to_break_the_rules(&project, "select pg_terminate_backend(pg_backend_pid())");
}

#[test]
#[ignore = "needs MariaDB"]
fn the_words_work_on_mariadb() {
    let (server, project) = (Server::mariadb(), Project::new());
    let engine = Engine {
        address: &server.address,
        own: include_str!("mariadb.txt"),
        // SLEEP would end by itself when its client has gone.
        endless: "select benchmark(10000000000, md5('a'))",
        leftovers: "select count(*) from information_schema.processlist where id <> connection_id()",
    };
    engine.try_out(&project);
    engine.try_to_break_the_rules(&project, "kill connection_id()");
}
