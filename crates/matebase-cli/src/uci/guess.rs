//! Moves for a position that nothing answers: a mate if there is one, and else by the material that they leave.

use std::cmp::Reverse;

use shakmaty::{Move, Position as _};

use super::board::GuiBoard;
use super::info::{Pv, UciScore};

/// The men's values in centipawns, from pawn to king.
const VALUES: [i64; 6] = [100, 300, 300, 500, 900, 0];

/// A line of one move for each of `moves`, the most promising first.
pub fn guesses(board: &GuiBoard, moves: &[Move]) -> Vec<Pv> {
    let line = |&legal: &Move| Pv {
        moves: vec![board.name(legal)],
        score: score_for_mover(&board.after(legal)),
        wdl: None,
    };
    let mut lines: Vec<Pv> = moves.iter().map(line).collect();
    lines.sort_by_key(|line| match line.score {
        UciScore::Mate(_) => Reverse(i64::MAX),
        UciScore::Centipawns(centipawns) => Reverse(centipawns),
        UciScore::AtLeastDraw | UciScore::AtMostDraw => Reverse(0),
    });
    lines
}

fn score_for_mover(after: &GuiBoard) -> UciScore {
    let after = after.rules();
    match (after.legal_moves().is_empty(), after.is_check()) {
        (true, true) => UciScore::Mate(1),
        (true, false) => UciScore::Centipawns(0),
        (false, _) => {
            let values = after.board().iter().map(|(_, man)| {
                let value = VALUES[man.role as usize - 1];
                if man.color == after.turn() {
                    -value
                } else {
                    value
                }
            });
            UciScore::Centipawns(values.sum())
        }
    }
}
