//! Searches forward from a position, one move at a time, with any number of pieces.
//!
//! The search only finds a likely proof. [`certify`] then walks it again, and nothing else of the search is believed.

mod certify;
mod children;
mod credit;
mod estimate;
mod leaves;
mod search;
mod table;

pub(super) use self::certify::certify;
pub(super) use self::credit::Account;
pub(super) use self::estimate::{Estimator, Style};
pub(super) use self::leaves::Leaves;
pub(super) use self::search::ForwardSearch;
pub(super) use self::table::Limit;
