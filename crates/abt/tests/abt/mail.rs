//! The words for mail, with abt as the application's mail server.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Barrier, OnceLock};
use std::thread;
use std::time::Duration;

use abt_journal::Status::{Error, Failed, Passed};

use crate::letters::{CASES, application, assert_verdicts_of_cases, problems, with_site};
use crate::ports::free_port;
use crate::project::Project;
use crate::secrets::assert_no_marker;
use crate::site::Site;

/// `to` has commas between the recipients. Gives the reply to the mail itself.
pub fn send(port: u16, to: &str, letter: &[u8]) -> String {
    let mut stream = BufReader::new(TcpStream::connect(("127.0.0.1", port)).unwrap());
    let mut say = |line: &[u8]| {
        stream.get_mut().write_all(line).unwrap();
        (&mut stream).lines().map(Result::unwrap).find(|reply| reply.as_bytes()[3] == b' ').unwrap()
    };
    let mut steps =
        vec![("", "220"), ("ehlo shop\r\n", "250"), ("AUTH LOGIN\r\n", "334"), ("YQ==\r\n", "334")];
    steps.extend([("Yg==\r\n", "235"), ("DATA\r\n", "503"), ("MAIL FROM:<> BODY=8BITMIME\r\n", "250")]);
    let recipients: Vec<_> = to.split(',').map(|to| format!("RCPT TO:<{to}>\r\n")).collect();
    steps.extend(recipients.iter().map(|line| (line.as_str(), "250")).chain([("DATA\r\n", "354")]));
    steps.iter().for_each(|(line, code)| assert!(say(line.as_bytes()).starts_with(code), "{line}"));
    let stuffed =
        |line: &[u8]| [if line.starts_with(b".") { b"." } else { &b""[..] }, line, b"\r\n"].concat();
    let lines: Vec<_> = letter.split(|byte| *byte == b'\n').map(stuffed).collect();
    say(&[lines.concat(), b".\r\n".into()].concat())
}

/// `before` hears of each request, with the port to send mail to.
fn shop(rows: &str, before: impl Fn(&str, u16) + Send + Sync + 'static) -> (Project, Site) {
    let (project, port, url) = (Project::with(rows), free_port(), Arc::new(OnceLock::<String>::new()));
    let own = url.clone();
    let site = Site::serve(move |path| {
        before(path, port);
        application(path, |to, letter| drop(send(port, to, &with_site(&letter, own.wait()))))
    });
    url.set(site.url.clone()).unwrap();
    project.file("abt.toml", format!("base-url = '{}'\nmailbox = 'smtp://localhost:{port}'", site.url));
    (project, site)
}

#[test]
fn mail_is_read_as_a_person_reads_it() {
    let (project, _site) = shop(CASES, |_, _| ());
    assert_verdicts_of_cases(&project, project.run(&["book.csv", "-v"]));
}

#[test]
fn a_link_is_opened_by_its_text_or_its_address() {
    let (project, site) = shop(
        "before each\nsend request | get | /send/order/ann@x.test\ncheck mail | ann@x.test | Dänke – Müller
        test case | Opens
        open mail link | choose a password\ncheck title | reset
        send request | get | /send/latin/ann@x.test\ncheck mail | ann@x.test | Latin
        open mail link | /terms\ncheck title | terms
        test case | Missing\nopen mail link | Unsubscribe
        test case | Several\nopen mail link | http
        test case | Script\nopen mail link | Run",
        |_, _| (),
    );
    let ran = project
        .run(&["book.csv", "-v"])
        .says("has no link `Unsubscribe`")
        .says("several links")
        .says("no web address");
    assert_eq!(
        ran.verdicts(),
        [("Opens", Passed), ("Missing", Error), ("Several", Error), ("Script", Error)]
    );
    assert!(site.asked().contains(&"/reset/MARKER7f3a9c?next=1&t=MARKERb81d2e".into()));
    assert_no_marker(&project, &ran);
}

#[test]
fn late_blind_and_large_mail_is_noticed() {
    let rows = "setting | cases | independent\nsetting | timeout | 1 min
        test case | Late\nsend request | get | /late/a@x.test\ncheck mail | a@x.test | Late
        test case | Late and unwanted\nsend request | get | /late/b@x.test\ncheck no mail | b@x.test
        test case | Blind\nsend request | get | /blind\ncheck mail | c@x.test | All\ncheck mail | d@x.test | All
        test case | Large\nsend request | get | /large\ncheck mail | e@x.test | Large
        test case | Large and unwanted\nsend request | get | /large\ncheck no mail | e@x.test";
    let (project, _site) = shop(rows, |path, port| match path {
        "/blind" => drop(send(port, "C@x.test,d@x.test", b"To: c@x.test\nSubject: All\n\nHi")),
        "/large" => {
            let letter = [&b"Subject: Large\n\n"[..], &vec![b'x'; 25 << 20]].concat();
            assert!(send(port, "e@x.test", &letter).starts_with("552"));
        }
        _ => {
            let to = path.replace("/late/", "");
            thread::spawn(move || {
                thread::sleep(Duration::from_millis(300));
                send(port, &to, b"Subject: Late\n\nHi")
            });
        }
    });
    let ran = project.run(&["book.csv"]).says("larger than 25 MB");
    let statuses: Vec<_> = ran.cases.iter().map(|case| case.status).collect();
    assert_eq!(statuses, [Passed, Failed, Passed, Error, Failed], "{}", ran.text);
}

#[test]
fn a_case_that_is_sent_no_mail_does_not_take_that_of_its_neighbour() {
    let (project, _site) = shop(
        r##"setting | cases | independent
        setting | timeout | 500 ms
        define action | expect greeting | who
        check mail | #who & "@x.test" | Hello
        table | orders
        | name | page
        | ANN | /nothing
        | ann | /send/hello/ann@x.test
        end table
        test case | Broken, by a literal
        check mail | ann@x.test | Hello
        test case | Broken, by what only the run can tell
        get json | ["ann"] | 0 | >>name
        expect greeting | #name
        test case | Sound
        send request | get | /send/hello/ann@x.test
        wait | 200 ms
        expect greeting | ann
        scenario | order
        send request | get | #page
        wait | 200 ms
        expect greeting | #name
        run action table | orders | order"##,
        |_, _| (),
    );
    let ran = project.run(&["book.csv", "--workers", "5"]);
    let statuses: Vec<_> = ran.cases.iter().map(|case| case.status).collect();
    assert_eq!(statuses, [Failed, Failed, Passed, Failed, Passed], "{}", ran.text);
}

#[test]
fn cases_with_their_own_addresses_run_side_by_side() {
    let case = |name: &str, address: &str| {
        format!(
            "test case | {name}\nset variable | to | {address}\nsend request | get | /meet
            send request | get | #\"/send/hello/\" & to\ncheck mail | #to | Hello\n"
        )
    };
    let (meeting, random) = (Barrier::new(3), r#"#RANDTEXT(12) & "@x.test""#);
    let cases = [case("One", "ann@x.test"), case("Two", random), case("Three", random)].concat();
    let (project, _site) = shop(&format!("setting | cases | independent\n{cases}"), move |path, _| {
        if path == "/meet" {
            meeting.wait();
        }
    });
    project.run(&["book.csv", "--workers", "3"]).exits(0);
}

#[test]
fn an_application_that_insists_on_tls_does_not_pass_for_one_that_sends_nothing() {
    let rows = "test case | One\nsend request | get | /order\ncheck no mail | ann@x.test";
    let (project, _site) = shop(rows, |_, port| {
        let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.write_all(b"STARTTLS\r\nQUIT\r\n").unwrap();
        BufReader::new(stream).lines().for_each(drop);
    });
    project.run(&["book.csv"]).exits(1).says("a sender asked for TLS");
}

#[test]
fn a_mailbox_that_cannot_be_used_is_named() {
    let project =
        Project::with("test case | No mail\nreport | fine\ntest case | Mail\ncheck no mail | ann@x.test");
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    project.file("abt.toml", format!("\nmailbox = 'smtp://{}'", taken.local_addr().unwrap()));
    let ran = project.run(&["book.csv"]).says("another program or another run of abt has this port");
    assert_eq!(ran.verdicts(), [("No mail", Passed), ("Mail", Error)]);
    assert!(problems(&ran, "Mail")[0].contains("abt.toml:2"));
    for (mailbox, why) in
        [("pop3://ann:MARKER-1@localhost", "starts with smtp://"), ("imaps://localhost", "needs a user")]
    {
        project.file("abt.toml", format!("\nmailbox = '{mailbox}'"));
        let checked = project.abt(&["check", "book.csv"]).exits(2).says("abt.toml:2").says(why);
        assert!(!checked.text.contains("MARKER"));
    }
    Project::with("test case | One\ncheck mail | Ann | Hello")
        .abt(&["check", "book.csv"])
        .exits(2)
        .says("not one mail address");
}

#[test]
fn a_one_time_code_is_that_of_an_authenticator_and_its_key_is_in_no_output() {
    let project = Project::with(
        r"test case | Codes
        get one-time code | MARKERGEZDGNBVGY | >>a
        check matches | #a | ^\d{6}$
        get one-time code | otpauth://totp/Shop:ann?secret=MARKERAEZDGNBVGY&digits=8&period=2 | >>b
        check matches | #b | ^\d{8}$
        report | MARKERAEZDGNBVGY
        test case | No key
        set variable | key | MARKER-0189
        get one-time code | #key | >>c",
    );
    let ran = project.run(&["book.csv", "-v"]).says("not the key of an authenticator");
    assert_eq!(ran.verdicts(), [("Codes", Passed), ("No key", Error)]);
    assert_no_marker(&project, &ran);
    project.sheet("book.csv", "test case | No key\nget one-time code | MARKER-0189 | >>c");
    let checked = project.abt(&["check", "book.csv"]).exits(2).says("not the key of an authenticator");
    assert!(!checked.text.contains("MARKER"), "{}", checked.text);
}
