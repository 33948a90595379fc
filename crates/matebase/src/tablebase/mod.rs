//! The front door, and all that decides what is solved, when, and where it is kept.

mod api;
mod build;
mod context;
#[cfg_attr(not(any(unix, windows)), path = "no_disk.rs")]
mod disk;
mod dtm50;
mod export;
#[cfg(feature = "__inside")]
pub mod inside;
mod job;
mod lanes;
mod options;
mod pool;
mod probe;
mod prover;
mod reach;
mod returns;
mod scan;
mod store;
mod system;
mod xray;
mod zugzwang;

pub use self::api::Tablebase;
pub use self::build::Plan;
pub use self::export::SyzygyExport;
pub use self::options::{Options, Progress};
pub use self::prover::{Effort, Prover};
pub use self::scan::{Check, Found, Query, Stats};
