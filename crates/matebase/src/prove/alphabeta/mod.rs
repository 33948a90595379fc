//! A small chess engine, which says who is likely to win and how. It steers the proof, and nothing that it says is proved.

mod evaluation;
mod search;

pub(super) use self::evaluation::{PAWN, best_capture, evaluate, worth};
pub(super) use self::search::{AlphaBeta, Variation};
