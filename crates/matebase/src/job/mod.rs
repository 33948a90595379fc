//! Solves some slices and all that they lead to. Building a table, a first answer, castling and the fifty-move
//! rule differ only in the slices that they ask for, and in their [`Goal`].

mod bias;
mod context;
mod goal;
mod promotion;
mod run;
mod schedule;
mod sources;
mod under_rule;

pub(crate) use self::bias::Bias;
pub(crate) use self::context::{Context, OVERHEAD, Tick};
pub(crate) use self::goal::{DtzNeed, Goal, Need};
pub(crate) use self::run::{Job, Keep};
pub(crate) use self::schedule::{Schedule, working_bytes};
pub(crate) use self::sources::Sources;
