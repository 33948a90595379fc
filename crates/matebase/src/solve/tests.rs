//! The solver's parts, each against the rules as shakmaty has them.

use std::collections::BTreeSet;

use fearless_simd::Simd;

use super::exits::{FixedMove, fixed_moves};
use super::inner::add_origins;
use super::seeds::{SeedCollector, Strip};
use crate::chess::geometry::attacks;
use crate::chess::{Bitboard, Color, Position, Role, RowBits, Square};
use crate::cpu::{dispatch, levels};
use crate::slice::{Decided, Layout, Location, Metric, Score};

fn square(name: &str) -> Square {
    Square::from_name(name).unwrap()
}

/// The position must be in its slice's own colours and mirror image.
fn moves_of_fixed_men(fen: &str) -> Vec<FixedMove> {
    let position: Position = fen.parse().unwrap();
    let slice = Location::from(&position).slice;
    assert_eq!(slice.pawns, position.lineup().pawns);
    let layout = Layout::new(slice.ending);
    fixed_moves(&layout, &layout.lineup(slice), position.turn())
}

#[inline(always)]
fn origins<S: Simd>(simd: S, role: Role, target: &RowBits, occupied: Bitboard) -> [RowBits; 2] {
    let mut placed = RowBits::EMPTY;
    for word in !occupied {
        placed.add(word, !occupied.with(word));
    }
    let mut origins = [RowBits::EMPTY; 2];
    add_origins(simd, [None, Some(role)], target, &placed, &mut origins[0]);
    add_origins(simd, [Some(role), None], target, &placed, &mut origins[1]);
    origins
}

#[test]
fn the_inner_men_reach_a_cell_from_just_the_squares_that_attack_it() {
    let occupied: Bitboard = ["c3", "f6", "d5"].map(square).into_iter().collect();
    for role in [
        Role::King,
        Role::Queen,
        Role::Rook,
        Role::Bishop,
        Role::Knight,
    ] {
        for word in !occupied {
            for bit in !occupied.with(word) {
                let mut target = RowBits::EMPTY;
                target.add(word, bit.into());
                let mut expected = [RowBits::EMPTY; 2];
                for from in attacks(role, word, occupied.with(bit)) {
                    expected[0].add(from, bit.into());
                }
                expected[1].add(word, attacks(role, bit, occupied.with(word)));
                for level in levels() {
                    let found = dispatch!(level, simd => origins(simd, role, &target, occupied));
                    assert!(
                        found.map(|row| row.0) == expected.map(|row| row.0),
                        "{level:?} {role:?} {word} {bit}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_double_step_has_a_reply_for_each_pawn_beside_it() {
    let moves = moves_of_fixed_men("4k3/8/8/8/p1p5/8/1P6/2RRK3 w");
    let steps: Vec<_> = moves.iter().filter(|step| step.victim.is_none()).collect();
    assert_eq!(
        steps
            .iter()
            .map(|step| (step.to, step.replies.len()))
            .collect::<Vec<_>>(),
        [(square("b3"), 0), (square("b4"), 2)]
    );
    for reply in &steps[1].replies {
        assert!(
            reply.lineup.pawns[Color::White].is_empty()
                && reply.lineup.pawns[Color::Black].contains(square("b3"))
        );
    }
}

#[test]
fn castlers_have_the_moves_of_the_rules_and_keep_the_other_rooks_right() {
    let fen = "8/8/8/3k4/8/8/P7/R3K2R w KQ";
    let position: Position = fen.parse().unwrap();
    let outcome = |to: &str, castling: Bitboard, zeroing: bool| (to.to_string(), castling, zeroing);
    let theirs = position.moves().into_iter().map(|legal| {
        outcome(
            &legal.uci()[2..],
            legal.after().lineup().castling(),
            legal.is_zeroing(),
        )
    });
    let moves = moves_of_fixed_men(fen);
    let ours = moves.iter().map(|step| {
        outcome(
            &step.to.to_string(),
            step.child.lineup.castling(),
            step.zeroing,
        )
    });
    assert_eq!(
        ours.collect::<BTreeSet<_>>(),
        theirs.collect::<BTreeSet<_>>()
    );
    assert_eq!(moves.len(), position.moves().len());
    assert_eq!(moves.iter().filter(|step| step.safe.len() == 2).count(), 2);
}

#[test]
fn seeds_come_back_by_ply_and_then_by_row() {
    let mut collector = SeedCollector::new(Metric::Dtz);
    let (a6, h8) = (square("a6"), square("h8"));
    let mut add = |row: &str, strip: Strip, score: Score| {
        let place = (square(row), strip);
        dispatch!(fearless_simd::Level::new(), simd => collector.add(simd, place, &[score; 64], a6.into()))
    };
    let decided = |won, plies| Score::new(Metric::Dtz, Decided { won, plies });
    add("a1", Strip::Word(h8), decided(true, 9));
    add("b1", Strip::Bit(h8), decided(true, 4));
    add("b1", Strip::Bit(h8), decided(true, 4));
    add("c1", Strip::Diagonal, decided(true, 4));
    add("d1", Strip::Diagonal, decided(false, 2));
    assert_eq!(add("e1", Strip::Diagonal, Score::DRAW), a6.into());
    assert_eq!(add("e1", Strip::Diagonal, Score::ILLEGAL), Bitboard::EMPTY);
    let mut wins = collector.take(true, None);
    for (row, ply, word, bit) in [("b1", 4, a6, h8), ("c1", 4, a6, a6), ("a1", 9, h8, a6)] {
        assert_eq!(
            (wins.next_ply(), wins.next_row(ply)),
            (Some(ply), square(row).into())
        );
        let cells = wins.take_row();
        assert_eq!((cells.word(word), cells.len()), (bit.into(), 1));
    }
    assert_eq!(
        (wins.next_ply(), collector.take(false, None).next_ply()),
        (None, Some(2))
    );
}
