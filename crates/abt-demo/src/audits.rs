//! A clean and a faulty page for each audit: `/audits/layout` and `/audits/layout/faulty`.

use std::time::Duration;

use axum::http::header::{CONTENT_SECURITY_POLICY, SET_COOKIE, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderMap, HeaderValue};
use minijinja::context;

use crate::Fault;
use crate::faults::FAULTY_PAGES;
use crate::visit::Reply;

macro_rules! pages {
    ($($name:literal),*) => {
        &[$((concat!("audits/", $name, ".html"), include_str!(concat!("../pages/audits/", $name, ".html")))),*]
    };
}

pub const TEMPLATES: &[(&str, &str)] = pages![
    "trap",
    "keyboard",
    "layout",
    "accessibility",
    "compatibility",
    "usability",
    "performance",
    "security"
];

pub struct AuditPage {
    name: &'static str,
    template: &'static str,
    faulty: bool,
}

fn name_of(template: &str) -> &str {
    template.trim_start_matches("audits/").trim_end_matches(".html")
}

pub fn index() -> Reply {
    let names: Vec<&str> = TEMPLATES.iter().map(|(template, _)| name_of(template)).collect();
    Reply::Page("audits.html", context! { names })
}

impl AuditPage {
    pub fn at(path: &str, faults: &[Fault]) -> Option<Self> {
        let rest = path.strip_prefix("/audits/")?;
        let name = rest.strip_suffix("/faulty").unwrap_or(rest);
        let (template, _) = TEMPLATES.iter().find(|(template, _)| name_of(template) == name)?;
        Some(Self {
            name: name_of(template),
            template,
            faulty: name != rest || faults.contains(&FAULTY_PAGES),
        })
    }

    pub async fn reply(&self) -> Reply {
        if self.faulty && self.name == "performance" {
            tokio::time::sleep(Duration::from_millis(2100)).await;
        }
        let no_viewport = self.faulty && self.name == "usability";
        Reply::Page(self.template, context! { faulty => self.faulty, no_viewport })
    }

    pub fn add_headers(&self, headers: &mut HeaderMap) {
        let mut add = |name, value| headers.append(name, HeaderValue::from_static(value));
        match (self.name, self.faulty) {
            ("security", true) => add(SET_COOKIE, "session_id=1; Path=/audits/security"),
            ("security", false) => {
                add(CONTENT_SECURITY_POLICY, "default-src 'self'; img-src data:; frame-ancestors 'none'");
                add(X_CONTENT_TYPE_OPTIONS, "nosniff")
            }
            _ => return,
        };
    }
}
