//! Random positions of up to four men.

use matebase::{Color, Man, Position, Role, Square};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, TestRng, TestRunner};

/// Positions that are the same in every run.
pub fn seeded(strategy: impl Strategy<Value = Position>) -> impl Iterator<Item = Position> {
    let config = Config {
        max_local_rejects: u32::MAX,
        ..Config::default()
    };
    let mut runner = TestRunner::new_with_rng(
        config.clone(),
        TestRng::deterministic_rng(config.rng_algorithm),
    );
    std::iter::repeat_with(move || strategy.new_tree(&mut runner).unwrap().current())
}

pub fn square(index: u8) -> Square {
    Square::new(index).unwrap()
}

fn color() -> impl Strategy<Value = Color> {
    prop::sample::select(&[Color::White, Color::Black][..])
}

fn man() -> impl Strategy<Value = Man> {
    let roles = prop::sample::select(
        &[
            Role::Queen,
            Role::Rook,
            Role::Bishop,
            Role::Knight,
            Role::Pawn,
            Role::Pawn,
        ][..],
    );
    (color(), roles, 0..64u8).prop_map(|(color, role, index)| Man::new(color, role, square(index)))
}

/// Four men with two kings, or three with one.
pub fn position() -> impl Strategy<Value = Position> {
    (
        0..64u8,
        prop::option::weighted(0.8, 0..64u8),
        [man(), man()],
        color(),
        0..110u32,
    )
        .prop_filter_map("illegal", |(black, white, men, turn, clock)| {
            let king = |color, index| Man::new(color, Role::King, square(index));
            let kings = [
                Some(king(Color::Black, black)),
                white.map(|index| king(Color::White, index)),
            ];
            Position::from_men(kings.into_iter().flatten().chain(men), turn)
                .and_then(|position| position.with_clock(clock))
                .ok()
        })
}

/// White may castle, and Black has a king and a man, with which it may castle too.
pub fn castling_position() -> impl Strategy<Value = Position> {
    let corner = || prop::sample::select(&[0u8, 7][..]);
    (
        corner(),
        0..64u8,
        man(),
        prop::option::weighted(0.1, corner()),
        color(),
    )
        .prop_filter_map("illegal", |(rook, king, other, both, turn)| {
            let (king, other) = both.map_or((king, other), |file| {
                (60, Man::new(Color::Black, Role::Rook, square(56 + file)))
            });
            let men = [
                (Color::White, Role::King, 4),
                (Color::White, Role::Rook, rook),
                (Color::Black, Role::King, king),
            ];
            let men = men.map(|(color, role, index)| Man::new(color, role, square(index)));
            let position = Position::from_men(men.into_iter().chain([other]), turn)
                .ok()?
                .with_castling(square(rook))
                .ok()?;
            if both.is_some() {
                position.with_castling(other.square()).ok()
            } else {
                Some(position)
            }
        })
}

/// Two kings, and two other men.
fn with_kings(men: impl Strategy<Value = ([Man; 2], Color)>) -> impl Strategy<Value = Position> {
    (0..64u8, 0..64u8, men).prop_filter_map("illegal", |(white, black, (men, turn))| {
        let kings = [(Color::White, white), (Color::Black, black)];
        let kings = kings.map(|(color, index)| Man::new(color, Role::King, square(index)));
        Position::from_men(kings.into_iter().chain(men), turn).ok()
    })
}

/// White has a pawn on the seventh rank.
pub fn promoting_position() -> impl Strategy<Value = Position> {
    let pawn = |index| Man::new(Color::White, Role::Pawn, square(index));
    with_kings(
        (48..56u8, man(), color())
            .prop_map(move |(index, other, turn)| ([pawn(index), other], turn)),
    )
}

/// White is about to make a double step that may be taken, or has just made one.
pub fn en_passant_position() -> impl Strategy<Value = Position> {
    let pawns = (8..15u8, any::<bool>()).prop_map(|(index, is_left)| {
        let (white, black) = if is_left {
            (index, index + 17)
        } else {
            (index + 1, index + 16)
        };
        let pawns = [(Color::White, white), (Color::Black, black)];
        (
            pawns.map(|(color, index)| Man::new(color, Role::Pawn, square(index))),
            Color::White,
        )
    });
    (with_kings(pawns), any::<bool>()).prop_map(|(position, has_stepped)| {
        let mut steps = position.moves().into_iter().filter(|_| has_stepped);
        let double = steps.find(|legal| legal.san().trim_end_matches('+')[1..] == *"4");
        double.map_or(position.clone(), |legal| legal.after().clone())
    })
}
