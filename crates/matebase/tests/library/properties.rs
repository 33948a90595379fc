//! What must hold of any position.

use matebase::{Color, Man, Outcome, Position, Role, Value};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::IN_MEMORY;
use crate::positions::{castling_position, position, square};

fn image(position: &Position, swap: bool, to: impl Fn(u8) -> u8) -> Position {
    let side = |color: Color| if swap { !color } else { color };
    let men = position.men().map(|man| {
        Man::new(
            side(man.color()),
            man.role(),
            square(to(man.square().index())),
        )
    });
    Position::from_men(men, side(position.turn()))
        .unwrap()
        .with_clock(position.clock())
        .unwrap()
}

fn follows_from_its_moves(position: &Position) {
    let analysis = IN_MEMORY.probe(position).unwrap();
    let value = analysis.value();
    let Some((_, first)) = analysis.moves().first() else {
        return assert_eq!(value.dtm(), position.is_check().then_some(0), "{position}");
    };
    let keeping = || {
        let values = analysis.moves().iter().map(|(_, other)| *other);
        values.filter(|other| other.outcome() == first.outcome())
    };
    let (dtms, dtzs) = (keeping().map(Value::dtm), keeping().map(Value::dtz));
    let (dtm, dtz) = if first.outcome() == Outcome::Win {
        (dtms.min(), dtzs.min())
    } else {
        (dtms.max(), dtzs.max())
    };
    assert_eq!(
        (value.outcome(), value.dtm(), value.dtz()),
        (first.outcome(), dtm.unwrap(), dtz.unwrap()),
        "{position}"
    );
    assert_eq!(
        Some(value.category()),
        analysis
            .moves()
            .iter()
            .map(|(_, other)| other.category())
            .max(),
        "{position}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn mirroring_or_swapping_colours_keeps_the_value(position in position()) {
        let value = |position: &Position| IN_MEMORY.value(position).unwrap();
        prop_assert_eq!(value(&image(&position, false, |index| index ^ 7)), value(&position));
        prop_assert_eq!(value(&image(&position, true, |index| index ^ 56)), value(&position));
        if position.men().all(|man| man.role() != Role::Pawn) {
            prop_assert_eq!(value(&image(&position, false, |index| index % 8 * 8 + index / 8)), value(&position));
        }
    }

    #[test]
    fn a_value_is_the_best_of_its_moves(position in position()) {
        follows_from_its_moves(&position);
    }

    #[test]
    fn so_is_a_value_with_castling_rights(position in castling_position()) {
        follows_from_its_moves(&position);
    }

    #[test]
    fn no_text_makes_the_readers_panic(text in "[ -~é]{0,12}|([1-8kKpPrR]{1,3}/){7}[1-8kK]{1,3}( [wbKQa-h1-8+-]{1,3}){0,6}") {
        if let Ok(position) = text.parse::<Position>() {
            prop_assert_eq!(position.to_string().parse::<Position>().unwrap().to_string(), position.to_string());
        }
        if let Ok(material) = text.parse::<matebase::Material>() {
            prop_assert_eq!(material.to_string().parse::<matebase::Material>().unwrap(), material);
        }
    }
}

#[test]
fn a_line_ends_in_mate_when_it_says() {
    let position: Position = "8/2k5/4KP2/2r5/8/8/8/8 w - - 0 1".parse().unwrap();
    let line = IN_MEMORY.line(&position).unwrap();
    assert_eq!(line.len(), 85);
    assert!(line[84].san().ends_with('#'));
}

#[test]
fn taking_the_last_man_is_no_mate() {
    let analysis = IN_MEMORY
        .probe(&"k7/1R6/8/8/8/8/8/8 b".parse().unwrap())
        .unwrap();
    assert_eq!(
        (analysis.value().outcome(), analysis.best()[0].san()),
        (Outcome::Draw, "Kxb7")
    );
}

#[test]
#[ignore = "solves five-man endings"]
fn castling_with_five_men_follows_from_its_moves() {
    for fen in [
        "r3k3/8/8/8/8/8/8/R3K2R w KQq",
        "r3k2r/8/8/8/8/8/8/4K2R b Kkq",
        "4k3/8/8/8/8/1b6/1n6/R3K3 w Q",
    ] {
        let mut positions = vec![fen.parse::<Position>().unwrap()];
        for _ in 0..3 {
            positions = positions
                .iter()
                .flat_map(Position::moves)
                .map(|legal| legal.after().clone())
                .collect();
            positions.iter().for_each(follows_from_its_moves);
        }
    }
}
