//! Solves some slices and all that they lead to. Building a table, a first answer, castling and the fifty-move
//! rule differ only in the slices that they ask for, and in their [`Goal`].

mod goal;
mod promotion;
mod run;
mod schedule;
mod sources;
mod under_rule;

pub(super) use self::goal::{DtzNeed, Goal, Need};
pub(super) use self::run::{Job, Keep};
pub(super) use self::schedule::{Schedule, working_bytes};
pub(super) use self::sources::Sources;
