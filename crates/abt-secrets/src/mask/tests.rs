use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};

use super::*;

fn mask_of(secrets: &[&str]) -> Mask {
    let mask = Mask::default();
    secrets.iter().for_each(|secret| mask.add(secret));
    mask
}

#[test]
fn a_secret_is_masked_in_every_spelling() {
    let mask = Mask::default();
    ["p@ss wörd&\"1", "ab", "abcd", "cdef"].iter().for_each(|secret| mask.add(secret));
    for spelling in [
        "p@ss wörd&\"1",
        "p%40ss+w%C3%B6rd%26%221",
        "p@ss%20w%c3%b6rd&%221",
        "p%2540ss%2Bw%25C3%25B6rd%2526%25221",
        "p@ss wörd&\\\"1",
        "p@ss wörd&amp;&quot;1",
        "abcdef",
        "ab",
    ] {
        assert_eq!(mask.masked(&format!("é?x={spelling}&100%")), "é?x=•••••&100%", "{spelling}");
    }
    for plain in [
        "a table",
        "http://host:80/?to=me@example.com",
        "http://host:80?to=me@example.com",
        "ssh://git@example.com:22",
        "data:image/png;base64,iVBORw0KGgxabcd/ab+",
    ] {
        assert_eq!(mask.masked(plain), plain);
    }
    assert_eq!(mask.masked("at https://me:x:y@z@host:1/."), "at https://me:•••••@host:1/.");
    assert_eq!(mask.masked("https://me:x#1?@host"), "https://me:•••••@host");
    ["abcd", "an abcd case with p@ss wörd&\"1"].iter().for_each(|title| mask.add_title(title));
    assert_eq!(mask.masked("abcd"), MASKED);
    assert_eq!(mask.masked("an abcd case with p@ss wörd&\"1"), "an abcd case with •••••");
}

#[test]
fn a_secret_is_masked_in_what_a_text_decodes_to() {
    let mask = mask_of(&["grüß/&'😀"]);
    for echo in [
        r"gr\u00fc\u00DF\/\u0026\u0027\ud83d\ude00",
        r"gr\xfc\xdf/&\'\u{1f600}",
        r"gr\xc3\xbc\xc3\x9f/&'\U0001F600",
        "gr&uuml;&szlig;&#x2F;&amp;&#x27;&#128512;",
        "gr%FC%DF/%26'%uD83D%uDE00",
        r"gr\u0026uuml;%5Cu00df\\\/&amp;amp;%26%2339%3B😀",
        "GRÜSS/&'😀",
        "GR&Uuml;SS%2F&''😀",
    ] {
        assert_eq!(mask.masked(&format!(r"\n<{echo}>&lt;")), r"\n<•••••>&lt;", "{echo}");
    }
}

#[test]
fn a_secret_is_masked_in_base64_after_any_user_name() {
    let mask = mask_of(&["s3cr?t>>~pw"]);
    for user in ["al", "bob", "anna"] {
        let login = format!("{user}:s3cr?t>>~pw");
        for echo in [STANDARD.encode(&login), URL_SAFE_NO_PAD.encode(&login)] {
            let before = &echo[..(user.len() + 1) * 4 / 3];
            let masked = mask.masked(&format!("at /in/{echo}"));
            assert_eq!(masked.trim_end_matches('='), format!("at /in/{before}•••••"));
        }
    }
    let mail = STANDARD.encode(format!("{}s3cr?t>>~pw", "-".repeat(54)));
    assert_eq!(mask.masked(&format!("{}\r\n{}", &mail[..76], &mail[76..])), format!("{}•••••=", &mail[..72]));
}

#[test]
fn a_short_or_everyday_password_leaves_other_words_alone() {
    let mask = mask_of(&["a", "no", "admin", "password", "wrong password", "welcome", "TEST"]);
    let plain = "A No NO Admin ADMIN Password #PASSWORD Welcome WELCOMED Test test YQ== bm8gbm8gbm8=";
    assert_eq!(mask.masked(plain), plain);
    assert_eq!(mask.masked("a, no, admin, WELCOME, TEST"), "•••••, •••••, •••••, •••••, •••••");
    mask.add_title("A WELCOME page");
    assert_eq!(mask.masked("A WELCOME page"), "A WELCOME page");
}

#[test]
fn a_late_secret_is_masked_whole_though_an_earlier_one_was_masked_in_it() {
    let mask = mask_of(&["test"]);
    let written = mask.masked("got test-4f9a1c.");
    mask.add("test-4f9a1c");
    assert_eq!(mask.masked(&written), "got •••••.");
}

#[test]
fn a_file_is_masked_in_its_own_encoding() {
    let mask = mask_of(&["grün-7"]);
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(mask.masked_file(&utf16("\u{feff}é;grün-7")), Some(utf16("\u{feff}é;•••••")));
    assert_eq!(mask.masked_file(b"\xe9;gr\xfcn-7"), Some(b"\xe9;*****".into()));
    assert_eq!(mask.masked_file(b"\x89PNG\0"), None);
}

fn random_text(random: &mut fastrand::Rng, pieces: &str, count: Range<usize>) -> String {
    let pieces: Vec<&str> = pieces.split('|').collect();
    (0..random.usize(count)).map(|_| pieces[random.usize(..pieces.len())]).collect()
}

fn encode(text: &str, kind: usize) -> String {
    let escape = |character: char| -> String {
        let own = character.to_string();
        match kind {
            _ if character.is_ascii_alphanumeric() => own,
            0 => own.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect(),
            1 => format!("&#x{:x};", u32::from(character)),
            _ => own.bytes().map(|byte| format!("%{byte:02X}")).collect(),
        }
    };
    match kind {
        3 => STANDARD.encode(text),
        4 => URL_SAFE_NO_PAD.encode(text),
        _ => text.chars().map(escape).collect(),
    }
}

#[test]
fn random_chains_of_encodings_hide_no_secret_and_mask_no_other_text() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..500 {
        let middle = random_text(&mut random, "a|Z|ü|ß|😀| |&|%|\\|/|+|'|\"|%41|&lt;|\\n", 3..9);
        let (secret, user) = (format!("k{middle}7"), random_text(&mut random, "x|é", 0..4));
        let mask = mask_of(&[&secret]);
        let (mut echo, mut other) = (format!("{user}:{secret}"), format!("{user}:q{middle}8"));
        if random.bool() && !secret.contains(['\\', ';']) {
            echo = echo.to_uppercase();
        }
        for kinds in [0..3, 0..5, 0..5].into_iter().skip(random.usize(..3)) {
            let kind = random.usize(kinds);
            (echo, other) = (encode(&echo, kind), encode(&other, kind));
        }
        assert!(mask.masked(&echo).contains(MASKED), "{secret} in {echo}");
        assert_eq!(mask.masked(&other), other, "{secret}");
    }
}

#[test]
fn broken_escapes_stay_as_they_are_around_a_secret() {
    let (mut random, mask) = (fastrand::Rng::with_seed(7), mask_of(&["Straße-9", "ss", "ǰ"]));
    let pieces = "\\|\\u|\\u{|\\x|\\U|%|%u|&|&#|x|;|}|d83d|c3|0|é|İ|😀| |\n|\0|=|QUJD|-";
    for _ in 0..1000 {
        let [before, after] = [(); 2].map(|()| random_text(&mut random, pieces, 0..12));
        assert_eq!(mask.masked(&format!("{before}.STRASSE-9.{after}")), format!("{before}.•••••.{after}"));
    }
}

#[test]
fn secrets_that_come_between_uses_are_all_kept() {
    let (mask, key) = (Mask::default(), |number| format!("key-{number}-end"));
    for number in 0..100 {
        mask.add(&key(number));
        assert_eq!(mask.masked(&key(number + 1)), key(number + 1));
    }
    assert!((0..100).all(|number| mask.masked(&key(number)) == MASKED));
}
