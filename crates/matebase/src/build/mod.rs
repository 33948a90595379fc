//! Builds tables: a plan first, and then each material in turn.

mod bench;
mod estimate;
mod meter;
mod page_out;
mod paged;
mod pages;
mod plan;
mod spool;
mod tables;
mod window;

pub(crate) use self::bench::bench;
#[cfg(feature = "__inside")]
pub(crate) use self::estimate::Paging;
pub(crate) use self::plan::Limits;
pub use self::plan::Plan;
pub(crate) use self::spool::Spool;
pub(crate) use self::tables::{build, plan, store};
#[cfg(feature = "__inside")]
pub(crate) use self::tables::{build_one, solve_table};
