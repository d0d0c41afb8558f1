//! What a page keeps so that its case can be replayed. It knows no browser, and no row.

mod activity;
mod assets;
mod copier;

pub(crate) use self::activity::{Activity, Reply};
pub use self::activity::{ConsoleLine, Exchange, History};
pub(crate) use self::assets::LARGEST_ASSET;
pub use self::assets::{Asset, Assets};
pub(crate) use self::copier::Copier;
pub use self::copier::{FrameCopy, Moment, Observed, Pause};
