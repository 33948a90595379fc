//! Answers with several pawns from two biased games, against those from every slice.

use matebase::inside::has_exact_slice;
use matebase::{Color, Error, Man, Options, Position, Role, Tablebase};

use crate::positions::square;
use crate::slices::assert_same_answer;

const PLACEMENTS: usize = 20_000;

/// Seeded positions with the pawns of `root`, and with the other men anywhere.
fn with_pawns_of(root: &Position) -> impl Iterator<Item = Position> {
    let mut random = fastrand::Rng::with_seed(31);
    let attempt = move || {
        let turn = if random.bool() {
            Color::White
        } else {
            Color::Black
        };
        let place = |man: Man| match man.role() {
            Role::Pawn => man,
            role => Man::new(man.color(), role, square(random.u8(..64))),
        };
        Position::from_men(root.men().map(place), turn).ok()
    };
    std::iter::repeat_with(attempt).flatten().take(PLACEMENTS)
}

/// Asks for the root, and compares all that is then known of its slice. Gives both tablebases, and the positions that
/// the games leave open.
fn compare_slice(root: &str) -> (Tablebase, Tablebase, Vec<Position>) {
    let root: Position = root.parse().unwrap();
    let options = Options::default().answer_first();
    let (ours, exact) = (
        Tablebase::new(options.clone()),
        Tablebase::new(options).solving_in_full(),
    );
    assert_eq!(ours.value(&root).unwrap(), exact.value(&root).unwrap());
    assert!(!has_exact_slice(&ours, &root), "{root}");
    assert!(has_exact_slice(&exact, &root), "{root}");
    let known = ours.solving_up_to(0);
    let mut open = Vec::new();
    for position in with_pawns_of(&root) {
        match known.value(&position) {
            Err(Error::Missing { .. }) => open.push(position),
            value => assert_eq!(
                value.unwrap(),
                exact.value(&position).unwrap(),
                "{position}"
            ),
        }
    }
    assert!(open.len() < PLACEMENTS / 4, "{root}: {}", open.len());
    assert_same_answer(&ours, &exact, &root);
    (ours, exact, open)
}

#[test]
#[ignore = "solves five men"]
fn where_the_games_agree_they_are_right_and_elsewhere_every_slice_is_solved() {
    let (ours, exact, open) = compare_slice("8/8/3k4/8/4P2P/4K3/8/7N w");
    assert_same_answer(&ours, &exact, &open[0]);
    assert!(has_exact_slice(&ours, &open[0]));
}

/// The colours are swapped, both sides may promote, and a double step allows en passant.
#[test]
#[ignore = "solves five men"]
fn the_games_are_right_where_each_side_has_a_pawn() {
    compare_slice("7b/4p3/4k3/3P4/8/3K4/8/8 b");
}

#[test]
#[ignore = "solves five men for minutes"]
fn long_the_games_are_right_in_races_and_with_three_pawns() {
    for root in [
        "8/8/3k4/1p6/4P3/4K3/8/7R w",
        "8/8/8/2P5/6p1/8/k7/2KN4 w",
        "8/8/3k4/1p6/4P2P/4K3/8/8 w",
        "8/8/1k6/8/8/3K2P1/p4P2/8 w",
        "8/8/8/1k4PP/8/8/3K4/1r6 w",
        "8/8/3k4/8/P3P2P/4K3/8/8 w",
    ] {
        compare_slice(root);
    }
}
