//! What the accessibility, compatibility, performance, security and usability audits read from a document.

use super::{Expression, Finding};

messages! {
    pub struct RunAxe {
        /// A function that runs axe-core's source.
        #[cfg_attr(test, ts(type = "(setTimeout: unknown) => void"))]
        pub load: Expression,
        pub tags: Vec<String>,
        /// Whether Tab can come into this document.
        pub is_focusable: bool,
    }

    pub struct AxeResults {
        pub findings: Vec<Finding>,
        /// The rules that axe-core could not decide, each with its number of elements.
        pub incomplete: Vec<String>,
    }

    pub struct UsedFeatures;

    pub struct Features {
        /// The addresses of the style sheets.
        pub sheets: Vec<String>,
        /// The text of each style element.
        pub styles: Vec<String>,
        pub html: Vec<HtmlFeature>,
    }

    pub struct HtmlFeature {
        /// In MDN's browser-compat-data.
        pub key: String,
        pub name: String,
        /// The first element that uses it.
        pub id: usize,
    }

    /// `CSS.supports` for each.
    pub struct AreSupported {
        /// Properties with their values.
        pub declarations: Vec<(String, String)>,
    }

    pub struct LoadTimings;

    pub struct Timing {
        pub name: String,
        /// From the start of the navigation.
        pub milliseconds: f64,
    }

    pub struct ReadNavigator;

    pub struct NavigatorInfo {
        pub user_agent: String,
        /// As in an Accept-Language header.
        pub languages: String,
    }

    pub struct ReadSecurity;

    pub struct SecurityInfo {
        pub passwords: Vec<PasswordField>,
        /// Each `http:` address that the page loads from or sends to.
        pub http_addresses: Vec<String>,
        /// The content security policies in meta elements.
        pub meta_policies: Vec<String>,
    }

    pub struct PasswordField {
        pub id: usize,
        pub name: String,
        /// Where its form is sent.
        pub target: String,
        pub by_get: bool,
    }

    pub struct FormsToScan {
        /// A regular expression for the markup of what signs out.
        pub sign_out_pattern: String,
    }

    pub struct Form {
        pub name: String,
        pub target: String,
        /// Without what a person has typed, and without the choices that sign out.
        pub markup: String,
        pub signs_out: bool,
    }

    pub struct FormFindings;

    pub struct ReadLinks;

    pub struct Links {
        /// Those that need no request.
        pub findings: Vec<Finding>,
        pub links: Vec<Link>,
    }

    pub struct Link {
        pub id: usize,
        pub name: String,
        pub address: String,
        /// Its markup says so, as `data-method` does.
        pub has_side_effects: bool,
    }

    pub struct ReadabilityFindings;

    pub struct HeadFindings;

    pub struct MarkupFindings;

    pub struct FileSizes;

    pub struct FileSize {
        pub address: String,
        /// As it was sent. 0 for another origin's file without Timing-Allow-Origin.
        pub bytes: u64,
    }
}
