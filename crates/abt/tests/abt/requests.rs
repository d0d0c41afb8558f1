//! What the words for requests send, and what they make of replies, redirects and certificates.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use abt_journal::Status::{Error, Failed, Passed};

use crate::api::Api;
use crate::letters::problems;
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

/// A browser cannot start in these runs.
fn run_without_browser(project: &Project, api: &Api) -> crate::project::Ran {
    project.run(&["book.csv", "--base-url", &api.url, "--webdriver", &format!("{}/no-driver", api.url), "-v"])
}

#[test]
fn a_body_is_made_of_names_and_values() {
    let api = Api::serve();
    let project = Project::with(
        r##"test case | Bodies
        set variable | note | #"a ""b"" \ ü" & CHAR(10) & "&="
        send json | post | /echo | | note | #note | zip | 01234 | total as number | 1,200.50 | paid as boolean | TRUE | by.name | <empty> | tags[] | 7 | tags[] as json | null
        send form | put | /echo | 200 | user[note] | #note | a | 1
        send form | get | /echo?page=2 | | q | a b
        send form | post | /go/307?/echo | | title | Müller | files[] as file | data/Müller.txt
        send file | put | /echo | data/Müller.txt
        send request | post | /echo
        test case | No number
        set variable | total | much
        send json | post | /echo | | total as number | #total
        test case | No file
        send form | post | /echo | | file as file | gone.txt
        test case | Other status
        send file | put | /echo | data/Müller.txt | 201"##,
    );
    project.file("data/Müller.txt", "Hello");
    let ran =
        run_without_browser(&project, &api).says("`much` is not a number").says("there is no file gone.txt");
    assert_eq!(
        ran.verdicts(),
        [("Bodies", Passed), ("No number", Error), ("No file", Error), ("Other status", Failed)]
    );
    let asked = api.asked();
    let json = r#"{"note":"a \"b\" \\ ü\n&=","zip":"01234","total":1200.50,"paid":true,"by":{"name":""},"tags":["7",null]}"#;
    for (index, parts) in [
        (0, ["content-type: application/json", json]),
        (1, ["content-type: application/x-www-form", "\n\nuser%5Bnote%5D=a+%22b%22+%5C+%C3%BC%0A%26%3D&a=1"]),
        (2, ["GET /echo?page=2&q=a+b ", "user-agent: abt/"]),
        (
            4,
            [
                "name=\"title\"\r\n\r\nMüller",
                "name=\"files[]\"; filename=\"Müller.txt\"\r\nContent-Type: text/plain\r\n\r\nHello",
            ],
        ),
        (5, ["content-type: text/plain", "\n\nHello"]),
        (6, ["POST /echo ", "content-length: 0\n"]),
    ] {
        assert!(parts.iter().all(|part| asked[index].contains(part)), "{}", asked[index]);
    }
}

#[test]
fn mistakes_in_a_body_show_before_the_run() {
    let project = Project::with(
        "test case | One
        send json | post | /a | name | Bob
        send json | post | /a | | a | | b | | c | 1
        send json | post | /a | | a as number | many
        send json | post | /a | | a | 1 | a.b | 2
        send form | post | /a | | a as picture | 1",
    );
    let checked = project
        .abt(&["check", "book.csv"])
        .exits(2)
        .says("`name` is not a status")
        .says("F3: mistake: the name before");
    checked
        .says("`many` is not a number")
        .says("does not fit an earlier name")
        .says("`picture` is not one of");
}

#[test]
fn replies_are_decoded_checked_and_asked_for_again() {
    let api = Api::serve();
    let project = Project::with(
        r##"setting | timeout | 1 min
        test case | Sound
        check reply | /text/iso-8859-1 | name | Müller
        check reply | /text/utf-16le | name | Müller
        check reply | /text/bom | name | Müller
        check header | content-TYPE | application/json
        check reply | /job/a | jobs[id=7].state | done | >>reply
        check json has item | #reply | jobs[*].id | 7
        check json lacks item | #reply | jobs[*].id | 9
        check reply contains | /job/b | done
        send request | get | /go/302?/echo | | 302
        get header | Location | >>next
        check equal | #next | /echo
        test case | No reply yet
        check header | Content-Type | text/html
        test case | Too large
        send request | get | /large
        test case | Endless
        send request | get | /loop"##,
    );
    let ran = run_without_browser(&project, &api)
        .says("no reply yet")
        .says("larger than 20 MB")
        .says("more than 10 times");
    assert_eq!(
        ran.verdicts(),
        [("Sound", Passed), ("No reply yet", Error), ("Too large", Error), ("Endless", Error)]
    );

    project.sheet(
        "book.csv",
        r##"setting | timeout | 100 ms
        test case | Broken
        check reply | /text/bom | name | Muller
        check reply contains | /text/bom | Muller
        check header | Content-Type | application
        check header | Location | /
        check json has item | [1] | $ | 2
        check json lacks item | [1] | $ | 1
        check json lacks item | [{"id": 1}] | $ | 1"##,
    );
    assert_eq!(
        problems(&run_without_browser(&project, &api), "Broken"),
        [
            "`name` is not as expected",
            "the reply does not contain the text",
            "the header `content-type` has another value",
            "the reply has no header `location`",
            "`$` has no such item",
            "`$` has the item `1`",
            "the items of `$` have parts of their own",
        ]
    );
}
