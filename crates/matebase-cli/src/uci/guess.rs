//! Moves for a position that nothing answers: a mate if there is one, and else by the material that they leave.

use std::cmp::Reverse;

use shakmaty::{Move, Position as _};

use super::board::Board;
use super::info::{Line, Score};

/// In centipawns, from pawn to king.
const VALUES: [i64; 6] = [100, 300, 300, 500, 900, 0];

/// A line of one move for each of `moves`, the most promising first.
pub fn guesses(board: &Board, moves: &[Move]) -> Vec<Line> {
    let line = |&legal: &Move| Line {
        moves: vec![board.name(legal)],
        score: score_for_mover(&board.after(legal)),
        wdl: None,
    };
    let mut lines: Vec<Line> = moves.iter().map(line).collect();
    lines.sort_by_key(|line| match line.score {
        Score::Mate(_) => Reverse(i64::MAX),
        Score::Centipawns(centipawns) => Reverse(centipawns),
    });
    lines
}

fn score_for_mover(after: &Board) -> Score {
    let after = after.rules();
    match (after.legal_moves().is_empty(), after.is_check()) {
        (true, true) => Score::Mate(1),
        (true, false) => Score::Centipawns(0),
        (false, _) => {
            let values = after.board().iter().map(|(_, man)| {
                let value = VALUES[man.role as usize - 1];
                if man.color == after.turn() {
                    -value
                } else {
                    value
                }
            });
            Score::Centipawns(values.sum())
        }
    }
}
