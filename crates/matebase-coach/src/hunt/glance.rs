//! A cheap look at a position where no engine helps: three plies, then the captures, and a count of the material.

use matebase::Position;
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, Color, Position as _, Role};

const DEPTH: i32 = 3;
/// The plies beyond `DEPTH` for which captures and promotions are followed.
const QUIESCENCE: i32 = 6;
/// The men's values from pawn to king, and what a pawn gains on each of its ranks. All scores here are centipawns.
const VALUES: [i32; 6] = [100, 300, 300, 500, 900, 0];
const ADVANCE: [i32; 8] = [0, 0, 0, 5, 15, 35, 70, 0];
const MATE: i32 = 10_000;
/// The least lead that counts as a sure win. Without a pawn, it takes more than a minor piece.
const WON: i32 = 250;
const WON_WITHOUT_PAWNS: i32 = 400;

/// A guess at the result for the side to move, from -1 for a loss to 1 for a win.
pub(super) fn glance(position: &Position) -> f32 {
    let fen = position.to_string().parse::<Fen>().ok();
    let board = fen.and_then(|fen| fen.into_position(CastlingMode::Standard).ok());
    board.map_or(0.0, |board| {
        search(&board, DEPTH, -WON, WON) as f32 / WON as f32
    })
}

/// The score, cut to `alpha..=beta`.
fn search(board: &Chess, depth: i32, mut alpha: i32, beta: i32) -> i32 {
    let mut moves = board.legal_moves();
    if moves.is_empty() {
        return if board.is_check() { -MATE } else { 0 }.clamp(alpha, beta);
    }
    if depth <= 0 {
        alpha = alpha.max(material(board));
        moves.retain(|legal| depth > -QUIESCENCE && (legal.is_capture() || legal.is_promotion()));
    }
    moves.sort_by_key(|legal| std::cmp::Reverse((legal.capture(), legal.promotion())));
    for legal in moves {
        if alpha >= beta {
            break;
        }
        let mut after = board.clone();
        after.play_unchecked(legal);
        alpha = alpha.max(-search(&after, depth - 1, -beta, -alpha));
    }
    alpha.min(beta)
}

fn material(board: &Chess) -> i32 {
    let mut lead = 0;
    for (square, man) in board.board() {
        let rank = man.color.relative_rank(square.rank());
        let advance = if man.role == Role::Pawn {
            ADVANCE[rank as usize]
        } else {
            0
        };
        lead += (VALUES[man.role as usize - 1] + advance) * man.color.fold_wb(1, -1);
    }
    let leader = Color::from_white(lead > 0);
    let has_pawns = board.board().by_piece(leader.pawn()).any();
    match has_pawns || lead.abs() >= WON_WITHOUT_PAWNS {
        true => lead * board.turn().fold_wb(1, -1),
        false => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_sees_a_fork_a_stalemate_and_a_lead_that_cannot_win() {
        for (fen, expected) in [
            ("r3k3/7p/8/3N4/8/8/5PPP/4K3 w", 1.0),
            ("r3k3/7p/8/8/8/8/7P/1N2K3 w", -0.8),
            ("k7/2Q5/1K6/8/8/8/8/8 b", 0.0),
            ("4k3/r7/8/8/8/8/7R/2B1K3 w", 0.0),
        ] {
            let seen = glance(&fen.parse().unwrap());
            assert!((seen - expected).abs() < 0.1, "{fen}: {seen}");
        }
    }
}
