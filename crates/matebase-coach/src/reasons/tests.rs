//! Each kind of reason where it is true, and where it would be false.

use std::sync::LazyLock;
use std::time::Duration;

use matebase::{Effort, Options, Position, Tablebase};

use super::reason;
use crate::{Game, Judge, Verdict};

static TABLEBASE: LazyLock<Tablebase> =
    LazyLock::new(|| Tablebase::new(Options::default().answer_first()));

/// The reason for a move that is a blunder, or else the only one.
fn why(fen: &str, san: &str) -> String {
    let position: Position = fen.parse().unwrap();
    let effort = Effort::default().work(Duration::from_secs(1)).every_move();
    let judge = Judge::quick(&TABLEBASE).proving(effort).proving_beyond(4);
    let judgement = judge.judge(&Game::new(position)).unwrap();
    let mut moves = judgement.moves().iter();
    let played = moves.find(|judged| judged.legal.san() == san).unwrap();
    let is_only = judgement.only_move().is_some_and(|only| only.san() == san);
    assert!(played.verdict == Verdict::Blunder || is_only, "{fen} {san}");
    reason(&judgement, played).unwrap_or_default()
}

#[test]
fn a_mutual_zugzwang_is_named_only_where_both_sides_would_rather_pass() {
    let opposition = "8/4k3/8/8/3KP3/8/8/8 w";
    assert_eq!(
        why(opposition, "Ke5"),
        "It is a mutual zugzwang, and Black has to move."
    );
    assert_eq!(
        why(opposition, "Kd5"),
        "After Kd7 it is a mutual zugzwang, and White has to move."
    );
    // After Kd3 White wins whoever is to move, and after Kc3 he only draws either way.
    assert!(!why("8/8/8/8/5k2/8/3KP3/8 w", "Kd3").contains("zugzwang"));
    assert!(!why(opposition, "Kc3").contains("zugzwang"));
}

#[test]
fn a_trade_is_named_only_where_its_pawn_ending_decides() {
    let rooks = "8/8/4k3/3r4/8/4K3/4P3/3R4 w";
    assert_eq!(
        why(rooks, "Rxd5"),
        "The trade leads to a won pawn ending, after Kxd5."
    );
    assert_eq!(
        why(rooks, "Rd2"),
        "The trade leads to a drawn pawn ending, after Rxd2 Kxd2."
    );
    // Here the trade would win for White, and Black draws by declining it.
    assert_eq!(why(rooks, "Rd4"), "");
    assert_eq!(
        why("3k4/7r/8/8/4K3/8/4P3/3R4 b", "Rd7"),
        "The trade leads to a lost pawn ending, after Rxd7+ Kxd7."
    );
}

#[test]
fn the_kings_squares_are_named_only_where_some_square_would_do() {
    let pawn = "8/8/8/8/5k2/8/3KP3/8 w";
    assert_eq!(
        why(pawn, "Kc3"),
        "The king is now outside the squares that win: d3 and d4."
    );
    assert_eq!(
        why(pawn, "Kd3"),
        "No other move brings the king to the squares that win: d3 and d4."
    );
    assert_eq!(
        why(pawn, "e3+"),
        "The king is now outside the one square that wins: d4."
    );
    assert_eq!(
        why("8/8/8/2k5/6P1/8/8/7K b", "Kb5"),
        "The king is now outside the 22 squares that hold, such as d4, d5 and d6."
    );
    // After e5 no square wins, and Kd4 only hangs the rook.
    assert_eq!(why("8/4k3/8/8/3KP3/8/8/8 w", "e5"), "");
    assert_eq!(why("8/8/8/8/2k5/8/1r6/K1R5 b", "Kd4"), "");
}

#[test]
fn a_win_is_said_to_need_no_pawn_move_only_where_it_needs_none() {
    assert_eq!(
        why("8/4k3/3p4/3P4/5K2/8/8/8 b", "Kd7"),
        "Without moving a pawn, White captures one by force, and wins."
    );
    assert_eq!(
        why("1k6/8/1K6/8/8/8/P6r/6R1 b", "Rd2"),
        "Without moving a pawn, White forces mate."
    );
    // A bishop cannot mate, and a lone pawn has nothing to capture.
    assert!(!why("8/8/8/2k5/8/1K6/P7/4B3 b", "Kd4").contains("pawn"));
    assert!(!why("8/8/8/2k5/6P1/8/8/7K b", "Kc4").contains("pawn"));
}

#[test]
fn there_is_no_reason_where_the_clock_would_make_it_false() {
    assert_eq!(why("8/4k3/8/8/3KP3/8/8/8 w - - 97 80", "Kd5"), "");
    assert_eq!(why("8/4k3/3p4/3P4/5K2/8/8/8 b - - 96 80", "Kd7"), "");
}

#[test]
fn a_move_that_is_neither_a_blunder_nor_the_only_one_has_no_reason() {
    let game = Game::new("8/8/8/2k5/6P1/8/8/7K b".parse().unwrap());
    let judgement = Judge::quick(&TABLEBASE).judge(&game).unwrap();
    for played in judgement.moves() {
        let is_blunder = played.verdict == Verdict::Blunder;
        assert_eq!(reason(&judgement, played).is_some(), is_blunder);
    }
}
