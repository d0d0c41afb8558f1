//! `abt setup`.

use crate::terminal::say;
use crate::{Exit, Result};

pub fn main() -> Result<Exit> {
    abt_audit::Tools::install()?.iter().for_each(say);
    Ok(Exit::Passed)
}
