//! The codes of an authenticator app (RFC 6238).

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use abt::{Context, Draft, Error, Result, Secret, action};
use totp_rs::{Algorithm, Builder, Totp};
use url::Url;

/// The rows that enter a code and send it need this long, on a busy machine.
const LEAST_LIFE: Duration = Duration::from_secs(5);
const FEWEST_LETTERS: usize = 8;

/// Gives the code that an authenticator app shows now. The key is in base32, or is the otpauth:// address of a QR code.
///
/// If the code has less than 5 seconds left, it waits for the next.
///
/// ```abt
/// get one-time code | gezd gnbv gy3t qojq | >>code
/// enter             | Coupon | #code
/// ```
///
/// Group: Check downloads and mail
/// Keywords: two factor, 2FA, MFA, OTP, TOTP
#[action("get one-time code", check = check_key)]
async fn get_one_time_code(cx: &mut Context, key: Secret) -> Result<String> {
    let (totp, written) = authenticator(key.expose())?;
    cx.hide(&written);
    cx.hide(&totp.secret().to_base32());
    let now = SystemTime::UNIX_EPOCH.elapsed()?;
    let wait = wait_for_lasting_code(now, totp.step());
    tokio::time::sleep(wait).await;
    Ok(totp.generate((now + wait).as_secs()).to_string())
}

fn check_key(row: &Draft) -> Result {
    row.value("key").map_or(Ok(()), |key| authenticator(key.as_str()).map(drop))
}

fn wait_for_lasting_code(now: Duration, period: u64) -> Duration {
    let left = Duration::from_secs((now.as_secs() / period + 1) * period) - now;
    if left < LEAST_LIFE.min(Duration::from_secs(period) / 2) { left } else { Duration::ZERO }
}

/// Also gives the key as it is written. No message repeats it.
fn authenticator(text: &str) -> Result<(Totp, String)> {
    let wrong = |why: &str, hint: &str| Error::new(why).with_hint(hint).about("key");
    let mut given = HashMap::from([("secret".to_owned(), text.to_owned())]);
    if let Some(url) = Url::parse(text.trim()).ok().filter(|url| url.scheme() == "otpauth") {
        if !url.host_str().is_some_and(|kind| kind.eq_ignore_ascii_case("totp")) {
            return Err(wrong(
                "these codes do not go by the time",
                "the address must start with otpauth://totp/",
            ));
        }
        given = url.query_pairs().map(|(name, value)| (name.to_lowercase(), value.into_owned())).collect();
    }
    let part = |name: &str, usual: &'static str| given.get(name).map_or(usual, String::as_str);
    let mut letters = abt::browser::fold(part("secret", "")).to_uppercase();
    letters.retain(|letter| !" -=".contains(letter));
    let secret = totp_rs::Secret::try_from_base32(&letters).ok().filter(|_| letters.len() >= FEWEST_LETTERS);
    let secret = secret.ok_or_else(|| {
        let hint = "give the key that is shown beside the QR code, which has the letters A to Z and the digits 2 to 7";
        wrong("this is not the key of an authenticator", hint)
    })?;
    let algorithm = match part("algorithm", "SHA1").to_uppercase().as_str() {
        "SHA1" => Some(Algorithm::SHA1),
        "SHA256" => Some(Algorithm::SHA256),
        "SHA512" => Some(Algorithm::SHA512),
        _ => None,
    };
    let digits = part("digits", "6").parse().ok().filter(|digits| (6..=9).contains(digits));
    let period = part("period", "30").parse().ok().filter(|period| (1..=3600).contains(period));
    let (Some(algorithm), Some(digits), Some(period)) = (algorithm, digits, period) else {
        let hint =
            "the algorithm is SHA1, SHA256 or SHA512, with 6 to 9 digits and a period of 1 to 3600 seconds";
        return Err(wrong("the address asks for codes that abt cannot make", hint));
    };
    let builder = Builder::new().with_secret(secret).with_algorithm(algorithm).with_digits(digits);
    // The strict builder refuses keys of 80 bits, which many sites hand out.
    Ok((builder.with_step_duration(period).build_noncompliant(), part("secret", "").into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code(key: &str, time: u64) -> String {
        authenticator(key).unwrap().0.generate(time).to_string()
    }

    #[test]
    fn gives_the_codes_of_rfc_6238() {
        for (time, codes) in [
            (59, ["94287082", "46119246", "90693936"]),
            (1_111_111_109, ["07081804", "68084774", "25091201"]),
            (1_111_111_111, ["14050471", "67062674", "99943326"]),
            (1_234_567_890, ["89005924", "91819424", "93441116"]),
            (2_000_000_000, ["69279037", "90698825", "38618901"]),
            (20_000_000_000, ["65353130", "77737706", "47863826"]),
        ] {
            let made = [("SHA1", 20), ("sha256", 32), ("SHA512", 64)].map(|(algorithm, length)| {
                let key = totp_rs::Secret::new(b"1234567890".repeat(7)[..length].into()).to_base32();
                code(&format!("otpauth://totp/Shop:ann?secret={key}&digits=8&algorithm={algorithm}"), time)
            });
            assert_eq!(made, codes);
        }
    }

    #[test]
    fn takes_a_key_as_sites_show_it() {
        assert_eq!(code(" gezd gnbv-gy3t qojq GEZD GNBV GY3T QOJQ==", 1_111_111_109), "081804");
        assert_eq!(code("GEZDGNBVGY3TQOJQ", 59).len(), 6);
        for key in
            ["", "234567", "GEZDGNBV10Y3TQOJ", "otpauth://totp/a", "otpauth://hotp/a?secret=GEZDGNBVGY3TQOJQ"]
        {
            assert!(authenticator(key).is_err(), "{key}");
        }
        assert!(authenticator("otpauth://totp/a?secret=GEZDGNBVGY3TQOJQ&period=0").is_err());
    }

    #[test]
    fn waits_out_a_code_that_is_about_to_expire() {
        let wait = |ms| wait_for_lasting_code(Duration::from_millis(ms), 30).as_millis();
        assert_eq!([60_000, 85_000, 85_001, 89_900].map(wait), [0, 0, 4999, 100]);
    }
}
