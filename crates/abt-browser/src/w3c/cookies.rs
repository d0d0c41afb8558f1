//! Cookies as classic WebDriver and BiDi spell them. The two differ only in the value and in letter case.

use serde_json::{Value, json};

use crate::backend::Cookie;
use crate::json::{text, without_nulls};

pub fn read(cookie: &Value) -> Cookie {
    let same_site = ["Strict", "Lax", "None"]
        .into_iter()
        .find(|name| name.eq_ignore_ascii_case(&text(&cookie["sameSite"])));
    let secure = cookie["secure"] == true;
    Cookie {
        name: text(&cookie["name"]),
        value: text(cookie["value"].get("value").unwrap_or(&cookie["value"])),
        domain: text(&cookie["domain"]),
        path: text(&cookie["path"]),
        secure,
        http_only: cookie["httpOnly"] == true,
        // Firefox reports None for a cookie that said nothing, and would refuse to take that back.
        same_site: same_site.filter(|name| secure || *name != "None").map(Into::into),
        expires: cookie["expiry"].as_i64(),
        partition: None,
    }
}

pub fn for_classic(cookie: &Cookie) -> Value {
    // Naming the domain would share the cookie with subdomains.
    let domain = Some(&cookie.domain).filter(|domain| domain.starts_with('.'));
    without_nulls(json!({
        "name": cookie.name, "value": cookie.value, "domain": domain, "path": cookie.path, "secure": cookie.secure,
        "httpOnly": cookie.http_only, "sameSite": cookie.same_site, "expiry": cookie.expires,
    }))
}

pub fn for_bidi(cookie: &Cookie) -> Value {
    let mut written = for_classic(cookie);
    written["domain"] = json!(cookie.domain);
    written["value"] = json!({ "type": "string", "value": cookie.value });
    written["sameSite"] = json!(cookie.same_site.as_ref().map(|name| name.to_lowercase()));
    without_nulls(written)
}
