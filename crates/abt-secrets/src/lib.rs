//! Decides what is a secret, and masks it.
//!
//! A name tells that a value is one: that of a field, a variable, a header, a cookie or a setting. From then on
//! the [`Mask`] knows the value itself, in any spelling.

mod credentials;
mod links;
mod mask;
mod names;

pub use abt_journal::MASKED;
pub use credentials::without_keys_in_addresses;
pub use mask::Mask;
pub use names::{
    Secrecy, could_be_token, has_login_in_address, is_credential_header, is_secret_cell, is_session_cookie,
    mentions_secret, suggests_key, suggests_secret, suggests_secret_field, suggests_token, tells_password,
};
