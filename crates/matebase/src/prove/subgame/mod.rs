//! Solves slices under restrictions, one bit for each cell, and keeps them.

mod batch;
mod depths;
mod estimate;
mod exits;
mod key;
mod packed;
mod placement;
mod plan;
mod plane;
mod planner;
mod proved;
mod replay;
mod rows;
mod rules;
mod runner;
mod seeding;
mod shelf;
mod slides;
mod solver;
mod store;
mod sweep;
mod words;

pub(super) use self::depths::Depths;
pub(super) use self::estimate::estimate;
pub(super) use self::exits::for_each_child;
pub(super) use self::key::{MAX_PIECES, pawns_of, pieces_of};
pub(crate) use self::key::{Men, Subgame};
pub(super) use self::plan::cost_of_one;
pub(super) use self::proved::Proved;
pub(super) use self::rules::{Horizon, Leash, Promotions, Rules};
pub(crate) use self::runner::{Methods, Runner};
pub(crate) use self::shelf::{Shelf, Shelved};
pub(crate) use self::store::SubgameStore;
