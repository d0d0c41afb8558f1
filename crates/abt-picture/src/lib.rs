//! Pictures of pages: covering the secrets in them, and comparing them. Knows nothing of browsers.
//!
//! A picture comes with its [`Lettering`]: which text is where. The [`Censor`] covers what is a secret now, and keeps
//! the lettering for what turns out to be one later.

mod area;
mod censor;
mod compare;
mod image;
mod lettering;
mod secrets;
mod texts;

pub use area::Area;
pub use censor::Censor;
pub use compare::{Change, Difference, compare};
pub use image::{Cover, Image, MOST_PIXELS, Unreadable};
pub use lettering::{Lettering, Reading};
pub use secrets::Secrets;
pub use texts::{Joint, Stretch, Texts};
