//! Proofs, against the tables that are hidden from them.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use matebase::{
    Bounds, Category, Color, Effort, Error, Man, Options, Outcome, Position, Proof, Prover, Role,
    Tablebase, Value, inside,
};
use proptest::prelude::*;

use crate::positions::{en_passant_position, promoting_position, seeded, square};
use crate::{IN_MEMORY, material, testdata, with_folder};

const NINE_MEN: &str = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7";

fn prover() -> Prover {
    Prover::new(&Tablebase::default())
}

fn prove(fen: &str, effort: &Effort) -> Proof {
    prover().prove(&fen.parse().unwrap(), effort).unwrap()
}

fn moves_that(proof: &Proof, result: Outcome) -> Vec<&str> {
    let moves = proof.moves().iter();
    let such = moves.filter(|(_, bounds)| bounds.result() == Some(result));
    such.map(|(legal, _)| legal.san()).collect()
}

fn assert_within(bounds: Bounds, truth: Outcome, what: &str) {
    let range = bounds.at_least()..=bounds.at_most();
    assert!(range.contains(&truth), "{what}: {truth}, not {bounds:?}");
}

fn assert_within_categories(bounds: Bounds, truth: Value, what: &str) {
    assert!(
        bounds.categories().contains(&truth.category()),
        "{what}: {truth:?}, not {bounds:?}"
    );
    assert!(
        bounds.dtz().is_none_or(|dtz| truth.dtz() == Some(dtz)),
        "{what}: {truth:?}, not {bounds:?}"
    );
}

/// Says whether the position was settled.
fn assert_sound(exact: &Tablebase, position: &Position, proof: &Proof) -> bool {
    let analysis = exact.probe(position).unwrap();
    let value = analysis.value();
    assert_within(proof.bounds(), value.outcome(), &position.to_string());
    assert_within_categories(proof.bounds(), value, &position.to_string());
    assert_eq!(proof.moves().len(), analysis.moves().len());
    let of_move = |san: &str| {
        let mut moves = analysis.moves().iter();
        moves.find(|(legal, _)| legal.san() == san).unwrap().1
    };
    for (legal, bounds) in proof.moves() {
        let what = format!("{position}, {}", legal.san());
        assert_within(*bounds, of_move(legal.san()).outcome(), &what);
        assert_within_categories(*bounds, of_move(legal.san()), &what);
    }
    let at_least = proof.bounds().at_least();
    let best = proof.best().map(|best| of_move(best.san()));
    let has_best = at_least > Outcome::Loss && !proof.moves().is_empty();
    // A win may run out of work before a move is known to make progress.
    let is_cut_short = at_least == Outcome::Win && proof.shortfall().is_some();
    assert!(best.is_some() == has_best || is_cut_short, "{position}");
    assert!(best.is_none_or(|best| best.outcome() >= at_least));
    if proof.in_time() {
        let category = best.unwrap_or(value).category();
        assert!(
            matches!(category, Category::Win | Category::Loss),
            "{position}"
        );
    }
    proof.bounds().result().is_some()
}

/// Two kings, and men of these roles. The first is White's.
fn position_with(roles: Vec<Role>) -> impl Strategy<Value = Position> {
    let places = prop::collection::vec((any::<bool>(), 0..64u8), roles.len());
    let clock = prop_oneof![Just(0), 0..100u32];
    (places, 0..64u8, 0..64u8, any::<bool>(), clock).prop_filter_map(
        "illegal",
        move |(places, white, black, white_moves, clock)| {
            let color = |is_white| if is_white { Color::White } else { Color::Black };
            let kings = [(true, white), (false, black)].map(|king| (&Role::King, king));
            let men = (roles.iter().zip(places).chain(kings))
                .map(|(&role, (is_white, index))| Man::new(color(is_white), role, square(index)));
            let position = Position::from_men(men, color(white_moves)).ok()?;
            position.with_clock(clock).ok()
        },
    )
}

fn with_pawn(others: usize) -> impl Strategy<Value = Position> {
    use Role::*;
    let role = prop::sample::select(&[Queen, Rook, Bishop, Knight, Pawn, Pawn][..]);
    prop::collection::vec(role, others).prop_flat_map(|mut roles| {
        roles.push(Pawn);
        position_with(roles)
    })
}

#[test]
fn four_men_are_settled_as_the_tables_have_them() {
    let prover = prover();
    let positions = (seeded(with_pawn(1)).take(20))
        .chain(seeded(en_passant_position()).take(10))
        .chain(seeded(promoting_position()).take(10));
    for position in positions {
        let proof = prover.prove(&position, &Effort::default()).unwrap();
        assert!(assert_sound(&IN_MEMORY, &position, &proof), "{position}");
    }
}

#[test]
#[ignore = "slow"]
fn four_men_have_every_move_settled_and_checked() {
    let prover = prover();
    let positions = (seeded(with_pawn(1)).take(200))
        .chain(seeded(en_passant_position()).take(50))
        .chain(seeded(promoting_position()).take(50));
    let effort = Effort::default().every_move().check();
    for position in positions {
        let proof = prover.prove(&position, &effort).unwrap();
        assert!(assert_sound(&IN_MEMORY, &position, &proof), "{position}");
        let is_settled = |(_, bounds): &(_, Bounds)| bounds.result().is_some();
        assert!(proof.moves().iter().all(is_settled), "{position}");
    }
}

/// Each row names the only move that wins or saves.
#[test]
fn under_promotion_stalemate_and_en_passant_win_and_save() {
    let rows = std::fs::read_to_string(testdata("proofs.tsv")).unwrap();
    let prover = prover();
    for row in rows.lines().skip(1) {
        let [fen, result, only_move, _] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}");
        };
        let position = fen.parse().unwrap();
        let proof = prover.prove(&position, &Effort::default().check()).unwrap();
        assert!(assert_sound(&IN_MEMORY, &position, &proof), "{fen}");
        assert_eq!(proof.bounds().at_least().to_string(), result, "{fen}");
        assert_eq!(proof.best().unwrap().san(), only_move, "{fen}");
    }
}

/// `MATEBASE_ENDINGS` names others, with spaces between; `MATEBASE_POSITIONS` says how many of each.
#[test]
#[ignore = "slow"]
fn no_proof_of_five_men_contradicts_its_table() {
    let endings = std::env::var("MATEBASE_ENDINGS").unwrap_or("KRPvKR KNNvKP".into());
    let count = std::env::var("MATEBASE_POSITIONS").map_or(100, |count| count.parse().unwrap());
    with_folder(|folder| {
        let exact = Tablebase::new(Options::default().folder(folder));
        for name in endings.split(' ') {
            let roles = name.chars().filter_map(Role::from_letter);
            let roles = roles.filter(|&role| role != Role::King).collect();
            let positions = seeded(position_with(roles));
            let positions = positions.filter(|position| position.material() == material(name));
            let prover = prover();
            let effort = Effort::default().work(Duration::from_millis(200));
            let is_settled = |position: &Position| {
                assert_sound(&exact, position, &prover.prove(position, &effort).unwrap())
            };
            let settled = positions.take(count).filter(is_settled).count();
            println!("{name}: {settled} of {count} settled");
            assert!(settled >= count / 5);
        }
    });
}

#[test]
#[ignore = "slow"]
fn no_proof_of_three_pieces_contradicts_its_table() {
    with_folder(|folder| {
        let exact = Tablebase::new(Options::default().folder(folder));
        let positions = seeded(position_with(vec![Role::Rook, Role::Bishop, Role::Rook]));
        let positions = positions.filter(|position| position.material() == material("KRBvKR"));
        let (prover, effort) = (prover(), Effort::default().work(Duration::from_secs(3)));
        // With no capture at hand, only a subgame of all three pieces can settle a position.
        let is_quiet = |position: &Position| {
            position
                .moves()
                .iter()
                .all(|legal| legal.capture().is_none())
        };
        let is_settled = |position: &Position| {
            assert_sound(&exact, position, &prover.prove(position, &effort).unwrap())
        };
        assert!(
            positions
                .filter(is_quiet)
                .take(40)
                .filter(is_settled)
                .count()
                >= 30
        );
    });
}

#[test]
#[ignore = "long"]
fn long_no_proof_of_four_men_contradicts_its_table() {
    let positions = (seeded(with_pawn(1)).take(8000))
        .chain(seeded(en_passant_position()).take(1000))
        .chain(seeded(promoting_position()).take(1000));
    let prover = prover();
    for position in positions {
        let proof = prover.prove(&position, &Effort::default()).unwrap();
        assert!(assert_sound(&IN_MEMORY, &position, &proof), "{position}");
    }
}

#[test]
fn nine_men_are_won_by_one_move_and_drawn_with_black_to_move() {
    let effort = Effort::default().every_move();
    let won = prove(&format!("{NINE_MEN} w"), &effort);
    assert_eq!(moves_that(&won, Outcome::Win), ["Kb1"]);
    assert_eq!(moves_that(&won, Outcome::Draw), ["Ka2", "Kb2"]);
    assert!(won.in_time());

    let drawn = prove(&format!("{NINE_MEN} b"), &Effort::default());
    assert_eq!(drawn.bounds().result(), Some(Outcome::Draw));
    assert!(!drawn.in_time());
}

#[test]
#[ignore = "slow"]
fn a_breakthrough_and_a_fortress() {
    let result = |fen| prove(fen, &Effort::default().check()).bounds().result();
    assert_eq!(result("7k/ppp5/8/PPP5/8/8/8/7K w"), Some(Outcome::Win));
    assert_eq!(result("8/6k1/6p1/8/q7/4R3/5PK1/8 w"), Some(Outcome::Draw));
}

#[test]
#[ignore = "slow"]
fn a_win_by_promotion_to_a_rook_is_never_a_draw() {
    let effort = Effort::default()
        .work(Duration::from_secs(20))
        .time(Duration::MAX);
    let proof = prove("8/1P3P2/2P5/8/8/6q1/K7/7k w", &effort);
    assert_eq!(proof.bounds().at_most(), Outcome::Win);
    // That is no empty truth: where the rook's win can be proved, it is, and the queen's stalemate too.
    let proof = prove("8/k1P5/8/1K6/p7/P7/8/8 w", &effort.every_move());
    let result = |san| {
        proof
            .moves()
            .iter()
            .find(|(legal, _)| legal.san() == san)
            .unwrap()
            .1
            .result()
    };
    assert_eq!(
        [result("c8=R"), result("c8=Q")],
        [Some(Outcome::Win), Some(Outcome::Draw)]
    );
}

#[test]
fn the_clock_decides_whether_a_win_is_in_time() {
    let prover = prover();
    let at = |clock| {
        let position = format!("{NINE_MEN} w - - {clock} 90").parse().unwrap();
        let proof = prover.prove(&position, &Effort::default()).unwrap();
        assert_eq!(proof.bounds().result(), Some(Outcome::Win));
        proof.in_time()
    };
    assert_eq!([at(0), at(60), at(95)], [true, true, false]);
}

#[test]
fn a_bound_has_its_move_even_if_what_lies_behind_that_is_forgotten() {
    for (fen, only_move) in [
        ("8/8/7N/2N1p3/8/4K3/8/7k b - - 31 1", "e4"),
        ("8/2P5/8/8/3r4/8/2K5/k7 w", "c8=R"),
    ] {
        let position = fen.parse().unwrap();
        let tablebase = Tablebase::default();
        let prover = Prover::new(&tablebase);
        let first = prover.prove(&position, &Effort::default()).unwrap();
        inside::forget_all_but_own_subgames(&tablebase, &position);
        let again = prover.prove(&position, &Effort::default()).unwrap();
        assert_eq!(again.bounds(), first.bounds(), "{fen}");
        assert_eq!(again.best().map(|best| best.san()), Some(only_move));
    }
}

#[test]
fn the_check_catches_an_altered_cell() {
    let position = format!("{NINE_MEN} w").parse().unwrap();
    let tablebase = Tablebase::default();
    let proof = Prover::new(&tablebase)
        .prove(&position, &Effort::default().check())
        .unwrap();
    assert!(proof.checked() > 0);
    let checked = inside::check_altered_proof(&tablebase, &position);
    assert!(
        matches!(checked, Err(Error::Disproved { .. })),
        "{checked:?}"
    );
}

#[test]
fn a_proof_that_is_stopped_or_short_of_memory_gives_its_bounds() {
    let position = "8/8/8/4r2p/5p1k/8/3K4/6R1 w".parse().unwrap();
    let heard = Arc::new(Mutex::new(None));
    let last = heard.clone();
    let effort = Effort::default().on_progress(move |so_far| {
        *last.lock().unwrap() = Some(so_far.bounds());
        match so_far.bounds().at_most() {
            Outcome::Win => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    });
    let bounds = prover().prove(&position, &effort).unwrap().bounds();
    assert_eq!(*heard.lock().unwrap(), Some(bounds));
    assert_eq!(
        (bounds.at_least(), bounds.at_most()),
        (Outcome::Loss, Outcome::Draw)
    );

    let starved = prover()
        .memory(1 << 20)
        .prove(&position, &Effort::default());
    assert_eq!(starved.unwrap().bounds().result(), None);
}

#[test]
fn a_table_answers_its_own_positions_and_the_captures_that_lead_to_it() {
    let tablebase = Tablebase::default();
    tablebase.build(&[material("KRvK")]).unwrap();
    let prover = Prover::new(&tablebase);
    let at_once = |fen: &str| {
        let effort = Effort::default().time(Duration::ZERO);
        let proof = prover.prove(&fen.parse().unwrap(), &effort).unwrap();
        proof.bounds().result()
    };
    assert_eq!(at_once("k7/8/8/8/8/8/8/KR6 b"), Some(Outcome::Loss));
    assert_eq!(at_once("k7/8/8/8/8/8/8/KR5q w"), Some(Outcome::Win));
    assert_eq!(at_once("k7/8/8/8/8/8/7q/KR6 w"), None);
}

#[test]
fn what_is_beyond_the_limits_is_refused_by_name() {
    let answer = |fen: &str| prover().prove(&fen.parse().unwrap(), &Effort::default());
    let refusal = |fen| answer(fen).unwrap_err().to_string();
    assert!(refusal("rn2k3/8/8/8/8/8/P7/RN2K3 w").starts_with("too many pieces: 4"));
    assert!(refusal("4k3/pp6/8/8/8/8/P7/R3K3 w Q").starts_with("castling"));
    assert!(refusal("4k3/pp6/8/8/8/8/PPP5/8 w").contains("one king"));

    let result = |fen| answer(fen).unwrap().bounds().result();
    assert_eq!(result("4k3/8/8/8/8/8/8/R3K3 w Q"), Some(Outcome::Win));
    assert_eq!(result("4k3/8/8/8/8/8/8/RR6 w"), Some(Outcome::Win));
}
