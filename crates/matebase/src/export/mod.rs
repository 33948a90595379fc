//! Writes Syzygy files: a plan first, and then each ending in turn.

mod api;
mod folder;
mod one_ending;
mod promotions;

pub use self::api::SyzygyExport;
