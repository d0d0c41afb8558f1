//! What a name tells about whether its value is a secret.

use std::sync::LazyLock;

use regex::Regex;

/// Matches `://user:password@`, with what comes before the password as its group.
pub static LOGIN_IN_ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    // Digits before a `?` or `#` are a port.
    Regex::new(r#"(://[^\s/?#:"<>\[]*:)(?:\d*[^\d\s/?#"<>][^\s/"<>]*|\d+)@"#).expect("it is valid")
});

/// They mean nothing else, so they count inside longer words too. They are written without spaces.
const PASSWORDS: &str = "password passwd passphrase passcode passwort kennwort geheimzahl wachtwoord motdepasse \
    contraseña contrasena palavrapasse lösenord losenord adgangskode passord salasana hasło haslo jelszó jelszo \
    katasandi mậtkhẩu пароль пароля парола κωδικόςπρόσβασης סיסמה كلمةالمرور كلمةالسر पासवर्ड รหัสผ่าน 密码 密碼 \
    パスワード 暗証番号 비밀번호";
/// They are parts of ordinary words too, so they count only as a word of their own in the name of a field.
const SHORT_PASSWORDS: &str = "pass passw pw pwd psw pswd pword passwrd pin mpin puk otp totp cvv cvc secret mdp senha clave parola heslo şifre sifre пин";
/// In `newpass` and `pincode`, they stand beside such a word with no break.
const BEFORE: &str = "user usr admin login account my new old cur current confirm re repeat retype master card sim db txt inp input";
/// They can follow such a word, and leave its meaning as it is.
const AFTER: &str = "code kod kode number no field fld input box text txt value entry again new old current confirm \
    confirmation conf repeat retype verify verification check wiederholen bestätigen eingeben";
/// They make an ordinary thing of a `pass` or a `pin`.
const OTHER_KINDS: &str = "boarding bus day season ski rail travel guest visitor gate parking first second by \
    map location push";

fn has(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// In lower case. `userPIN_2` has `user` and `pin`.
fn words(name: &str) -> Vec<String> {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\p{Lu}+\p{Ll}*|[\p{Ll}\p{Lo}\p{Lm}\p{M}]+").expect("it is valid"));
    WORD.find_iter(name).map(|word| word.as_str().to_lowercase()).collect()
}

/// In lower case, without the digits, spaces and signs that part words.
fn letters(name: &str) -> String {
    let mut letters = name.to_lowercase();
    letters.retain(|c| c.is_ascii_alphabetic() || !(c.is_ascii() || c.is_whitespace()));
    letters.truncate(letters.trim_end_matches(|c: char| !c.is_alphabetic()).len());
    letters
}

fn is_short_password(words: &[String], index: usize) -> bool {
    let word = words[index].as_str();
    let starts = BEFORE.split_whitespace().filter_map(|before| word.strip_prefix(before)).chain([word]);
    let is_one = starts.into_iter().any(|rest| {
        let mut ends = SHORT_PASSWORDS.split_whitespace().filter_map(|short| rest.strip_prefix(short));
        ends.any(|end| end.is_empty() || has(AFTER, end))
    });
    is_one && !words[..index].last().is_some_and(|before| has(OTHER_KINDS, before))
}

/// Whether a value with this name must be kept out of reports, even before a page shows what it is.
pub fn suggests_secret(name: &str) -> bool {
    static ENDS: LazyLock<Vec<&str>> =
        LazyLock::new(|| PASSWORDS.split_whitespace().chain(["pwd", "secret"]).collect());
    let letters = letters(name);
    ENDS.iter().any(|end| letters.ends_with(end))
}

/// The same for a control's name or recognition, where `pass` and `PIN` count too: as the name of a column they
/// can be a verdict or a postcode.
pub fn suggests_secret_field(control: &str) -> bool {
    static REMARK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\s\(.*").expect("it is valid"));
    qualifiers(control).any(|qualifier| {
        let words = words(&REMARK.replace(qualifier, ""));
        let Some(last) = words.iter().rposition(|word| !has(AFTER, word)) else { return false };
        suggests_secret(&words[..=last].concat()) || is_short_password(&words, last)
    })
}

/// Whether the control may be for a secret, as `Password hint` may. That decides where no page can tell.
pub fn mentions_secret(control: &str) -> bool {
    qualifiers(control).map(words).any(|words| {
        let joined = words.concat();
        PASSWORDS.split_whitespace().any(|password| joined.contains(password))
            || words.iter().any(|word| word.contains("passw"))
            || (0..words.len()).any(|index| is_short_password(&words, index))
    })
}

/// What describes the control itself, and not the row or the levels around it.
fn qualifiers(control: &str) -> impl Iterator<Item = &str> {
    let joints = [" in row ", " under "].map(|words| control.to_ascii_lowercase().find(words));
    let own = &control[..joints.into_iter().flatten().min().unwrap_or(control.len())];
    own.rsplit(r";\;").next().unwrap_or(own).split(';')
}

/// How likely it is, by its name and its recognition, that a control takes a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    Plain,
    /// Only if the page does not have the control, and so cannot tell.
    Possible,
    Likely,
}

impl Secrecy {
    /// An interface map may have a `recognition` under that name, with `values` for the gaps in it.
    pub fn of(control: &str, recognition: Option<&str>, values: &[&str]) -> Self {
        let mut texts = [control].into_iter().chain(recognition);
        if texts.clone().chain(values.iter().copied()).any(suggests_secret_field) {
            Self::Likely
        } else if texts.any(mentions_secret) {
            Self::Possible
        } else {
            Self::Plain
        }
    }
}

/// Whether a header with this name signs its request in.
pub fn is_credential_header(name: &str) -> bool {
    let name = name.to_lowercase();
    ["auth", "cookie", "token", "key", "secret", "jwt", "session", "signature", "credential", "bearer", "srf"]
        .iter()
        .any(|sign| name.contains(sign))
        || suggests_secret_field(&name)
}

/// Whether a variable, a cookie or a member of some JSON with this name is, as a rule, a key to a session.
pub fn suggests_token(name: &str) -> bool {
    let letters = letters(name);
    let ends =
        "token jwt bearer authorization apikey accesskey secretkey privatekey sessionkey sessionid sessid";
    ends.split_whitespace().any(|end| letters.ends_with(end))
        || words(name).last().is_some_and(|last| has("auth sid", last))
        || suggests_secret(name)
}

/// Whether a setting or a capability with this name holds a secret.
pub fn suggests_key(name: &str) -> bool {
    letters(name).ends_with("key") || suggests_token(name)
}

/// By its name, or by being HttpOnly. Scripts are meant to read preferences and CSRF tokens.
pub fn is_session_cookie(name: &str, is_http_only: bool) -> bool {
    static SESSION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("sess|sid$|auth($|[^o])|token|jwt|login|remember").expect("it is valid"));
    let name = name.to_lowercase();
    let is_for_scripts = name.contains("srf")
        || ["_ga", "_hj", "_pk", "_uet", "__utm", "__stripe"].iter().any(|start| name.starts_with(start));
    is_http_only || (SESSION.is_match(&name) && !is_for_scripts)
}

pub fn has_login_in_address(text: &str) -> bool {
    LOGIN_IN_ADDRESS.is_match(text)
}

/// "The password is x", "pwd: x".
pub fn tells_password(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    let announces = |word: &str| word.split_once([':', '=']).is_some_and(|(name, _)| suggests_secret(name));
    words.iter().any(|word| announces(word))
        || words.windows(2).any(|pair| suggests_secret(pair[0]) && matches!(pair[1], "is" | "=" | "was"))
}

/// Whether a value in a column of rows with this name is a password, its hash or a key. A flag such as
/// `must_change_password` is none, and neither is the lack of a value.
pub fn is_secret_cell(column: &str, value: &str) -> bool {
    let name = letters(column);
    let name = ["hash", "digest"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(&name);
    let is_plain = || matches!(value, "" | "0" | "1" | "TRUE" | "FALSE" | "NULL" | "<empty>");
    (suggests_secret(name) || (could_be_token(value) && suggests_token(column))) && !is_plain()
}

/// Whether a value under such a name can be a key, and is not a word, a count or a message.
pub fn could_be_token(value: &str) -> bool {
    const SHORTEST: usize = 6;
    value.len() >= SHORTEST && !value.contains(char::is_whitespace) && !is_everyday_word(value)
}

/// One or two short words, such as `admin` or `Wrong password`, which turn up in any text by chance.
pub fn is_everyday_word(text: &str) -> bool {
    const LONGEST: usize = 9;
    let is_word = |word: &str| {
        let mut letters = word.chars();
        word.chars().nth(LONGEST).is_none()
            && letters.next().is_some_and(char::is_alphabetic)
            && letters.all(char::is_lowercase)
    };
    text.splitn(2, ' ').all(is_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_all(controls: &str, expected: Secrecy) {
        for control in controls.split('|').map(str::trim) {
            assert_eq!(Secrecy::of(control, None, &[]), expected, "{control}");
        }
    }

    #[test]
    fn a_field_for_a_secret_is_known_in_the_usual_spellings() {
        assert_all(
            r"id=pass | PIN | Pin: | PIN code | name=user_pass | id=txtPass2 | newpass | pincode | id=pw | login.pin
            | Password (8 or more) | Password confirmation | css=input[type=password] | xpath=//input[@id='pin']
            | Type=EditBox;Name=pwd;Index=2 | Type=Form;\;id=pass | PIN in row Bob | PIN under Card | Passcode | CVV | userPIN
            | Passwort wiederholen | Mot de passe | Contraseña | Senha | Wachtwoord | Пароль | 新密码 | パスワード",
            Secrecy::Likely,
        );
        assert_all("Password hint | Your PIN, please | css=#pass[required] | Passwords", Secrecy::Possible);
    }

    #[test]
    fn ordinary_fields_are_not() {
        assert_all(
            r"Passenger | Shipping | Compass | Passport number | id=bypass | Spinner | Opinion | Ping | Pinned
            | Boarding pass | Map pin | Secretary | Passive | Code | User | id=pass;\;name=user | Mail in row PIN | ",
            Secrecy::Plain,
        );
        assert!(!suggests_secret("pass") && suggests_secret("Kennwort 2"));
    }

    #[test]
    fn a_mapped_control_is_known_by_its_recognition() {
        assert_eq!(Secrecy::of("login.second", Some("id=pass"), &[]), Secrecy::Likely);
        assert_eq!(Secrecy::of("login.first", Some("id=user"), &[]), Secrecy::Plain);
    }
}
