//! Mail as an application sends it, and the cases that every kind of mailbox must judge alike.

use abt_journal::Status::{self, Error, Failed, Passed};

use crate::project::{Project, Ran};
use crate::secrets::assert_no_marker;

/// The application sends the mail `kind` to `to` at `/send/kind/to`, and gives any other path as the page's title.
pub fn application(path: &str, deliver: impl Fn(&str, Vec<u8>)) -> Option<String> {
    if let Some((kind, to)) = path.strip_prefix("/send/").and_then(|rest| rest.split_once('/')) {
        deliver(to, letter(kind, to));
    }
    Some(format!("<title>{}</title>Done", path.split('/').nth(1)?))
}

/// `site` in a link stands for the application's address.
fn letter(kind: &str, to: &str) -> Vec<u8> {
    let head = format!("From: Shop <shop@shop.test>\nTo: {to}\nDate: Mon, 1 Jan 2001 00:00:00 +0000\n");
    let rest: &[u8] = match kind {
        "order" => {
            b"Subject: =?utf-8?B?RMOkbmtlIOKAkw==?=\n =?iso-8859-1?Q?_M=FCller?=\nContent-Type: multipart/mixed; boundary=a\n
--a\nContent-Type: multipart/alternative; boundary=b\n
--b\nContent-Type: text/plain\n\nOnly plain
--b\nContent-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n
<style>p { color: red }</style><p>Fish &amp; chi=\nps cost\n<b>42.00</b> =E2=82=AC</p>
<a href=3D'http://site/reset/MARKER7f3a9c?next=3D1&amp;t=3DMARKERb81d2e'>Choose a password</a>
<a href=3D'http://site/help'>Help</a><a href=3D'javascript:1'>Run</a>
--b--
--a\nContent-Type: text/html\nContent-Disposition: attachment; filename*=utf-8''%C3%BCber.html\n
<script>1</script>
--a--\n"
        }
        "latin" => b"Subject: Latin\nContent-Type: text/plain; charset=iso-8859-1\n\nGr\xfc\xdfe\n.\n.dot\nSee http://site/terms.\n",
        _ => b"Subject: Hello\n\nHello there\n",
    };
    [head.as_bytes(), rest].concat()
}

pub fn with_site(letter: &[u8], site: &str) -> Vec<u8> {
    let filled = |chunk: std::str::Utf8Chunk<'_>| {
        [chunk.valid().replace("http://site", site).as_bytes(), chunk.invalid()].concat()
    };
    letter.utf8_chunks().flat_map(filled).collect()
}

pub const CASES: &str = r##"setting | timeout | 1
    test case | Html
    send request | get | /send/order/ann@x.test
    check mail | Ann@X.test | Dänke - Müller | Fish & chips cost 42.00 € | >>mail
    check equal | #mail.from & " " & mail.attachments | shop@shop.test über.html
    check contains | #mail.text | Choose a password
    check no mail | ann@x.test
    test case | Earlier mail does not count
    check mail | ann@x.test | Dänke - Müller
    test case | Two mails
    send request | get | /send/latin/ann@x.test
    send request | get | /send/latin/ann@x.test
    check mail | ann@x.test | Latin | Grüße . .dot
    check mail | ann@x.test | Latin
    check mail | ann@x.test | Latin
    test case | Wrong
    send request | get | /send/order/ann@x.test
    check mail | bob@x.test | Dänke - Müller
    check mail | ann@x.test | Dänke
    check mail | ann@x.test | Dänke - Müller | color
    check mail | ann@x.test | Dänke - Müller | Only plain
    check no mail | ann@x.test
    open mail link | Help"##;

pub fn problems<'a>(ran: &'a Ran, case: &str) -> Vec<&'a str> {
    ran.case(case).steps.iter().filter_map(|step| Some(step.problem.as_ref()?.message.as_str())).collect()
}

#[track_caller]
pub fn assert_verdicts_of_cases(project: &Project, ran: Ran) -> Ran {
    let expected: [(&str, Status); 4] =
        [("Html", Passed), ("Earlier mail does not count", Failed), ("Two mails", Failed), ("Wrong", Error)];
    assert_eq!(ran.verdicts()[..4], expected, "{}", ran.text);
    assert_eq!(problems(&ran, "Two mails"), ["no further mail to ann@x.test has arrived"]);
    assert_eq!(
        problems(&ran, "Wrong"),
        [
            "no mail to bob@x.test has arrived",
            "the mail to ann@x.test has another subject",
            "the mail `Dänke - Müller` does not show `color`",
            "the mail `Dänke - Müller` does not show `Only plain`, which only its plain version has",
            "a mail has arrived: `Dänke – Müller` to ann@x.test",
            "there is no mail to take the link from",
        ]
    );
    let step = &ran.case("Html").steps[1];
    assert!(
        step.notes[0].contains("Subject: Dänke – Müller\nAttachments: über.html\n\nFish & chips"),
        "{step:?}"
    );
    assert!(step.notes[0].contains("/reset/•••••?next=1&t=•••••>"), "{step:?}");
    assert!(step.attachments[0].name == "über.html" && step.attachments[0].path.ends_with(".txt"));
    assert_no_marker(project, &ran);
    ran.says("since the case began there came `Dänke – Müller` to ann@x.test")
}
