//! Cookies and headers that sign requests and the browser in, and where they must not go.

use abt_journal::Status::{Error, Passed};

use crate::api::Api;
use crate::project::Project;
use crate::secrets::assert_no_marker;

fn cookies_go_both_ways(browser: &str) {
    let api = Api::serve();
    let project = Project::with(
        "setting | cases | independent
        initial
        send request | post | /enter/ann | >>page
        check contains | #page | user=ann
        as user | Bob
        set viewport | 800 | 600
        send request | post | /enter/bob
        test case | Each user starts signed in
        navigate | /me\ncheck title | user=ann
        as user | Bob\nnavigate | /me\ncheck title | user=bob
        as user | Cy\ncheck reply contains | /me | nobody
        test case | Signing out touches no other case
        send request | post | /leave\ncheck reply contains | /me | nobody
        test case | The open browser gives and takes
        check reply contains | /me | <title>user=ann<
        navigate | /enter/dee\ncheck reply contains | /me | <title>user=dee<
        send request | post | /enter/eve\nrefresh\ncheck title | user=eve
        send request | post | /leave\nrefresh\ncheck title | nobody",
    );
    project.run(&["book.csv", "--base-url", &api.url, "--browser", browser, "--workers", "1"]).exits(0);
}

#[test]
fn cookies_go_both_ways_in_chromium() {
    cookies_go_both_ways("chrome");
}

#[test]
#[ignore = "needs Firefox"]
fn cookies_go_both_ways_in_firefox() {
    cookies_go_both_ways("firefox");
}

#[test]
fn credentials_stay_with_their_site() {
    let (api, other) = (Api::serve(), Api::serve());
    let project = Project::with(&format!(
        r##"setting | cases | independent
        initial
        send request | get | /token | >>reply
        get json | #reply | sha1 | >>key
        set header | Authorization | #"token " & key
        test case | Taken away
        set header | Authorization | <empty>
        send request | get | /without
        test case | Sent
        send request | get | /go/302?/with | | | X-Own: MARKS
        send request | get | /go/302?{0}/redirected | | | X-Own: MARKS | Accept: text/plain
        send json | post | /go/307?{0}/harmless | | name | Ann
        set header | X-Other | 1 | {0}
        send request | get | {0}/direct
        as user | Bob
        send request | get | /bob
        test case | Password
        send json | post | /go/307?{0}/password | | password | a MARKER with spaces
        test case | No site
        set header | X-Other | 1 | other.test"##,
        other.url
    ));
    let ran = project.run(&["book.csv", "--base-url", &api.url, "--workers", "1"]).says("it is sent on to");
    assert_eq!(
        ran.verdicts(),
        [("Taken away", Passed), ("Sent", Passed), ("Password", Error), ("No site", Error)]
    );
    let request = |path: &str| {
        api.asked().into_iter().find(|asked| asked.starts_with(&format!("GET {path} "))).unwrap()
    };
    assert!(
        request("/with").contains("authorization: token MARKER-1")
            && request("/with").contains("x-own: MARKS")
    );
    assert!(!request("/without").contains("authorization") && !request("/bob").contains("authorization"));
    let foreign = other.asked();
    assert!(foreign.len() == 3 && !foreign.concat().contains("MARK"), "{foreign:?}");
    assert!(
        foreign[0].contains("accept: text/plain")
            && foreign[1].contains("Ann")
            && foreign[2].contains("x-other: 1")
    );
    assert_no_marker(&project, &ran);
}
