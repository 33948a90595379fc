//! Maps and corresponding squares, against the answers for single positions.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use matebase::{
    Bounds, Color, Effort, Error, Man, Map, Options, Outcome, Position, Prover, Role, Square,
    Tablebase,
};

use crate::IN_MEMORY;

const FINE: &str = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w";
const SIX_MEN: &str = "8/8/3k4/1p3p2/1P3P2/3K4/8/8 w";
const TURNS: [Color; 2] = [Color::White, Color::Black];

fn square(name: &str) -> Square {
    Square::from_name(name).unwrap()
}

fn new_prover() -> Prover {
    Prover::new(&Tablebase::new(
        Options::default().threads(1).answer_first(),
    ))
}

fn by_work(milliseconds: u64) -> Effort {
    let endless = Effort::default().time(Duration::MAX);
    endless.work(Duration::from_millis(milliseconds))
}

fn map(prover: &Prover, fen: &str, man: &str, effort: &Effort) -> Map {
    prover
        .map(&fen.parse().unwrap(), square(man), effort)
        .unwrap()
}

/// The kings, some pairs of pawns that block each other, and some other men.
fn seeded(random: &mut fastrand::Rng, rams: usize, others: &str) -> Position {
    loop {
        let mut men = Vec::new();
        let at = |index| Square::new(index).unwrap();
        for _ in 0..rams {
            let index = random.u8(16..40);
            men.push(Man::new(Color::White, Role::Pawn, at(index)));
            men.push(Man::new(Color::Black, Role::Pawn, at(index + 8)));
        }
        for letter in others.chars().chain(['K', 'k']) {
            let (color, role) = (
                TURNS[usize::from(letter.is_lowercase())],
                Role::from_letter(letter),
            );
            men.push(Man::new(color, role.unwrap(), at(random.u8(..64))));
        }
        if let Ok(position) = Position::from_men(men, TURNS[random.usize(..2)]) {
            return position;
        }
    }
}

/// Made with none of the map's code.
fn moved(position: &Position, moves: &[(Man, Square)], turn: Color) -> Option<Position> {
    let men = position
        .men()
        .map(|man| match moves.iter().find(|(one, _)| *one == man) {
            Some(&(_, to)) => Man::new(man.color(), man.role(), to),
            None => man,
        });
    Position::from_men(men, turn).ok()
}

/// Gives how many squares both the map and a single answer have settled, and how many there are.
fn compare_squares(position: &Position, man: Man, effort: &Effort, single: &Prover) -> [usize; 2] {
    let map = new_prover().map(position, man.square(), effort).unwrap();
    let mut settled = 0;
    for to in Square::all() {
        let placed = moved(position, &[(man, to)], position.turn());
        assert_eq!(map.get(to).is_some(), placed.is_some(), "{position} {to}");
        if let Some((ours, placed)) = map.get(to).zip(placed) {
            let alone = single.prove(&placed, effort).unwrap().bounds();
            assert!(
                ours.at_least() <= alone.at_most() && alone.at_least() <= ours.at_most(),
                "{placed}: {ours:?}, {alone:?}"
            );
            if placed.material().men() <= 5 {
                assert_eq!(ours.dtm(), alone.dtm(), "{placed}");
            }
            settled += usize::from(ours.result().and(alone.result()).is_some());
        }
    }
    [settled, map.squares().len()]
}

/// Gives the number of pairs, and of the placements that either way leaves open.
fn compare_pairs(position: &Position, effort: &Effort, single: &Prover) -> [usize; 2] {
    let found = new_prover().corresponding(position, effort).unwrap();
    let king = |color| {
        let mut men = position.men();
        men.find(|man| (man.color(), man.role()) == (color, Role::King))
            .unwrap()
    };
    let mut open = 0;
    for pair in Square::all().flat_map(|white| Square::all().map(move |black| [white, black])) {
        let moves = [0, 1].map(|side| (king(TURNS[side]), pair[side]));
        let is_listed = found.pairs().contains(&pair);
        let [Some(white), Some(black)] = TURNS.map(|turn| moved(position, &moves, turn)) else {
            assert!(!is_listed && !found.open().contains(&pair));
            continue;
        };
        let result = |placed| single.prove(placed, effort).unwrap().bounds().result();
        let is_mutual = match result(&white) {
            Some(Outcome::Win) => Some(false),
            own => own.zip(result(&black)).map(|(own, other)| own < !other),
        };
        match is_mutual.filter(|_| !found.open().contains(&pair)) {
            Some(is_mutual) => assert_eq!(is_listed, is_mutual, "{white}"),
            None => open += 1,
        }
    }
    [found.pairs().len(), open]
}

#[test]
fn each_square_of_a_small_map_is_the_answer_for_that_position() {
    let mut random = fastrand::Rng::with_seed(29);
    let (single, effort) = (Prover::new(&IN_MEMORY), Effort::default().distances());
    for others in ["P", "p", "R", "Rb", "Qr"] {
        let position = seeded(&mut random, 0, others);
        for man in position.men() {
            let [settled, all] = compare_squares(&position, man, &effort, &single);
            assert!(settled == all && all > 0, "{position}");
        }
    }
}

#[test]
fn each_square_of_a_proved_map_is_the_answer_for_that_position() {
    let position: Position = SIX_MEN.parse().unwrap();
    let king = position.man_on(square("d3")).unwrap();
    let [settled, all] = compare_squares(&position, king, &by_work(100), &new_prover());
    assert!(settled > all * 3 / 4, "{settled} of {all}");
}

#[test]
#[ignore = "slow"]
fn seeded_maps_of_four_to_seven_men_agree_with_single_answers() {
    let mut random = fastrand::Rng::with_seed(30);
    let (mut settled, mut all) = (0, 0);
    for (rams, others) in [(1, ""), (0, "RRn"), (2, ""), (2, ""), (2, "P"), (2, "n")] {
        let position = seeded(&mut random, rams, others);
        let (single, effort) = (new_prover(), by_work(40).distances());
        let men = Vec::from_iter(position.men());
        let man = men[random.usize(..men.len())];
        let counts = compare_squares(&position, man, &effort, &single);
        (settled, all) = (settled + counts[0], all + counts[1]);
    }
    assert!(settled > all / 2, "{settled} of {all}");
}

#[test]
fn the_pairs_of_a_small_ending_are_all_its_mutual_zugzwangs() {
    let mut random = fastrand::Rng::with_seed(31);
    let (single, effort) = (Prover::new(&IN_MEMORY), Effort::default().distances());
    let mut pairs = 0;
    for others in ["P", "p", "P"] {
        let [found, open] = compare_pairs(&seeded(&mut random, 0, others), &effort, &single);
        assert_eq!(open, 0);
        pairs += found;
    }
    assert!(pairs > 0);
}

#[test]
#[ignore = "slow"]
fn seeded_pairs_of_four_to_seven_men_are_all_the_mutual_zugzwangs() {
    let mut random = fastrand::Rng::with_seed(32);
    let (mut pairs, mut open) = (0, 0);
    for (rams, others) in [(1, ""), (0, "RRn"), (2, ""), (2, "P")] {
        let position = seeded(&mut random, rams, others);
        let counts = compare_pairs(&position, &by_work(100).distances(), &new_prover());
        (pairs, open) = (pairs + counts[0], open + counts[1]);
    }
    assert!(pairs > 20 && open < 1_000, "{pairs} pairs, {open} open");
}

/// A key square wins whoever is to move, and wherever the other king stands in the pawn's way. No nearer square does.
#[test]
fn the_maps_of_a_pawn_give_the_textbooks_key_squares() {
    let (prover, effort) = (Prover::new(&IN_MEMORY), Effort::default().distances());
    for (pawn, expected) in [
        ("e2", "d4 e4 f4"),
        ("d3", "c5 d5 e5"),
        ("e4", "d6 e6 f6"),
        ("d5", "c6 d6 e6 c7 d7 e7"),
        ("e6", "d7 e7 f7 d8 e8 f8"),
        ("a5", "b7 b8"),
    ] {
        let (pawn, last) = (square(pawn), square(&expected[expected.len() - 2..]));
        let mut keys =
            Vec::from_iter(Square::all().filter(|&key| key != pawn && key.rank() <= last.rank()));
        let ahead = Square::all().filter(|black| black.rank() >= pawn.rank() + 2);
        for (black, turn) in ahead.flat_map(|black| TURNS.map(|turn| (black, turn))) {
            let men = [
                Man::new(Color::White, Role::King, square("h1")),
                Man::new(Color::White, Role::Pawn, pawn),
                Man::new(Color::Black, Role::King, black),
            ];
            let position = Position::from_men(men, turn).unwrap();
            let map = prover.map(&position, square("h1"), &effort).unwrap();
            keys.retain(|&key| map.get(key).and_then(Bounds::result) != Some(Outcome::Draw));
        }
        let names = Vec::from_iter(keys.iter().map(Square::to_string));
        assert_eq!(names.join(" "), expected, "{pawn}");
    }
}

#[test]
#[ignore = "slow"]
fn the_literatures_corresponding_squares_are_found() {
    for (fen, pairs) in [
        (FINE, "c4 b6, d3 c7, c3 b7, b1 a7, b2 a8, c2 b8, d2 c8"),
        ("6k1/3p4/3p4/3P4/4P1p1/6P1/8/K7 w", "d4 f6, e3 g5"),
    ] {
        // Many placements are hard, so each gets little work, once the study itself is proved.
        let (prover, position) = (new_prover(), fen.parse().unwrap());
        prover.prove(&position, &by_work(60_000)).unwrap();
        let found = prover.corresponding(&position, &by_work(100)).unwrap();
        let found = found.pairs();
        for pair in pairs.split(", ") {
            let pair = [&pair[..2], &pair[3..]].map(square);
            assert!(found.contains(&pair), "{pair:?} in {found:?}");
        }
    }
}

#[test]
fn rights_stay_where_they_can() {
    let moved = |fen: &str, from, to| {
        let position: Position = fen.parse().unwrap();
        let moved = position.with_man_moved(square(from), square(to), position.turn());
        moved.unwrap().to_string()
    };
    let castling = "4k3/8/8/8/8/8/8/R3K2R w KQ - 7 9";
    assert_eq!(moved(castling, "e1", "e1"), castling);
    assert_eq!(
        moved(castling, "e8", "e7"),
        "8/4k3/8/8/8/8/8/R3K2R w KQ - 7 9"
    );
    assert_eq!(
        moved(castling, "a1", "b1"),
        "4k3/8/8/8/8/8/8/1R2K2R w K - 7 9"
    );
    assert_eq!(
        moved(castling, "e1", "d1"),
        "4k3/8/8/8/8/8/8/R2K3R w - - 7 9"
    );
    let passant = "7k/8/8/8/pP6/8/8/K7 b - b3 0 1";
    assert_eq!(
        moved(passant, "a4", "c4"),
        "7k/8/8/8/1Pp5/8/8/K7 b - b3 0 1"
    );
    assert_eq!(moved(passant, "a1", "b2"), "7k/8/8/8/pP6/8/1K6/8 b - - 0 1");
    assert_eq!(moved(passant, "b4", "b5"), "7k/8/8/1P6/p7/8/8/K7 b - - 0 1");
}

#[test]
fn with_no_time_a_map_has_only_what_is_known_and_says_what_ran_out() {
    let (prover, no_time) = (new_prover(), Effort::default().time(Duration::ZERO));
    let before = map(&prover, SIX_MEN, "d3", &no_time);
    assert!(
        before
            .squares()
            .iter()
            .all(|&(_, at)| at == Bounds::default())
    );
    assert!(before.shortfall().is_some());
    let proved = map(&prover, SIX_MEN, "d3", &by_work(1000));
    assert!(proved.shortfall().is_none());
    assert_eq!(
        proved.get(square("d3")).unwrap().result(),
        Some(Outcome::Win)
    );
    let again = map(&prover, SIX_MEN, "d3", &no_time);
    for &(square, bounds) in proved.squares() {
        assert_eq!(again.get(square).unwrap().result(), bounds.result());
    }
}

#[test]
fn the_tablebases_watcher_stops_the_whole_map() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counted = calls.clone();
    let tablebase = Tablebase::default().watched(move |_| {
        counted.fetch_add(1, SeqCst);
        ControlFlow::Break(())
    });
    let endless = Effort::default().time(Duration::MAX);
    let fen = "r5k1/pp3ppp/8/8/8/8/PP3PPP/R5K1 w";
    let stopped = map(&Prover::new(&tablebase), fen, "a2", &endless);
    assert!(stopped.shortfall().is_some());
    assert!((1..10).contains(&calls.load(SeqCst)));
}

#[test]
fn a_missing_man_is_named() {
    let (prover, effort) = (new_prover(), Effort::default());
    let empty = prover
        .map(&FINE.parse().unwrap(), square("e4"), &effort)
        .unwrap_err();
    assert_eq!(empty.to_string(), "no map: no man stands on e4");
    let kingless = prover.corresponding(&"k7/8/8/8/8/8/8/1RR5 w".parse().unwrap(), &effort);
    assert!(matches!(kingless, Err(Error::Map { .. })));
}
