//! Proofs, against the tables that are hidden from them.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use matebase::{Bounds, Effort, Outcome, Proof, Prover, Shortfall, Tablebase, inside};

use crate::positions::{en_passant_position, promoting_position, seeded};
use crate::soundness::{assert_sound, with_pawn};
use crate::{IN_MEMORY, material};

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
    for (number, position) in positions.enumerate() {
        // A check takes a hundred times as long as such a proof.
        let is_checked = number % 20 == 0;
        let effort = Effort::default().every_move();
        let proof = prover
            .prove(&position, &if is_checked { effort.check() } else { effort })
            .unwrap();
        assert!(assert_sound(&IN_MEMORY, &position, &proof), "{position}");
        assert_eq!(
            proof.is_check_complete().is_some(),
            is_checked,
            "{position}"
        );
        let is_settled = |(_, bounds): &(_, Bounds)| bounds.result().is_some();
        assert!(proof.moves().iter().all(is_settled), "{position}");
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
    // With this memory, the fortress's check soon goes over to a sample.
    let result = |fen: &str| {
        let effort = Effort::default()
            .time(Duration::MAX)
            .work(Duration::from_secs(60))
            .check();
        let proof = prover()
            .memory(1 << 30)
            .prove(&fen.parse().unwrap(), &effort)
            .unwrap();
        assert!(proof.is_check_complete().is_some());
        proof.bounds().result()
    };
    assert_eq!(result("7k/ppp5/8/PPP5/8/8/8/7K w"), Some(Outcome::Win));
    assert_eq!(result("8/6k1/6p1/8/q7/4R3/5PK1/8 w"), Some(Outcome::Draw));
}

#[test]
#[ignore = "slow"]
fn a_win_by_promotion_to_a_rook_is_never_a_draw() {
    let effort = Effort::default()
        .work(Duration::from_secs(20))
        .time(Duration::MAX);
    for effort in [
        inside::without_search(effort.clone()),
        Effort::default().work(Duration::from_secs(2)),
    ] {
        let proof = prove("8/1P3P2/2P5/8/8/6q1/K7/7k w", &effort);
        assert_eq!(proof.bounds().at_most(), Outcome::Win);
    }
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
#[ignore = "takes seconds"]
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
fn a_proof_that_is_stopped_or_short_of_memory_gives_its_bounds() {
    let position = "8/8/8/8/5k1r/4p3/4K3/R7 w".parse().unwrap();
    let heard = Arc::new(Mutex::new(None));
    let last = heard.clone();
    let effort = Effort::default().on_progress(move |so_far| {
        *last.lock().unwrap() = Some(so_far.bounds());
        match so_far.bounds() == Bounds::default() {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    });
    let bounds = prover().prove(&position, &effort).unwrap().bounds();
    assert_eq!(*heard.lock().unwrap(), Some(bounds));
    assert!(bounds != Bounds::default() && bounds.result().is_none());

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
fn a_mate_has_its_count_only_if_no_other_is_shorter() {
    let mate = |fen: &str, milliseconds| {
        let proof = prove(
            fen,
            &Effort::default().work(Duration::from_millis(milliseconds)),
        );
        let mate = proof.mate().unwrap();
        (
            proof.best_moves().next().unwrap().san().to_owned(),
            mate.plies,
            mate.is_shortest,
        )
    };
    assert_eq!(
        mate("8/8/8/p7/kpK5/6R1/1P5p/6q1 w", 5),
        ("Ra3+".into(), 3, true)
    );
    // Philidor's smothered mate.
    assert_eq!(
        mate("r6k/6pp/8/6N1/2Q5/8/1q3PPP/6K1 w", 2000),
        ("Nf7+".into(), 7, true)
    );
}

#[test]
fn a_position_that_is_far_out_of_reach_says_so_and_any_pieces_are_taken() {
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq";
    let effort = Effort::default().time(Duration::MAX);
    let open = prove(start, &effort);
    assert_eq!(
        (open.bounds(), open.shortfall()),
        (Bounds::default(), Some(Shortfall::Reach))
    );
    assert!(!prover().reaches(&start.parse().unwrap()));

    // Legal's mate.
    let won = prove(
        "rn1qkbnr/ppp2p1p/3p2p1/4N3/2B1P3/2N5/PPPP1PPP/R1BbK2R w KQkq",
        &effort,
    );
    assert_eq!(
        (won.best().unwrap().san(), won.mate().unwrap().plies),
        ("Bxf7+", 3)
    );
}

#[test]
fn a_side_without_a_king_is_solved_with_five_men_and_refused_with_more() {
    let answer = |fen: &str| prover().prove(&fen.parse().unwrap(), &Effort::default());
    assert!(
        answer("4k3/pp6/8/8/8/8/PPP5/8 w")
            .unwrap_err()
            .to_string()
            .contains("one king")
    );
    assert_eq!(
        answer("4k3/8/8/8/8/8/8/RR6 w").unwrap().bounds().result(),
        Some(Outcome::Win)
    );
}

#[test]
fn a_perpetual_check_holds_among_many_pieces() {
    let effort = Effort::default().work(Duration::from_millis(100)).check();
    let proof = prove("6k1/6p1/8/7Q/8/1r6/qr4PP/7K w", &effort);
    assert_eq!(
        (proof.bounds().at_least(), proof.best().unwrap().san()),
        (Outcome::Draw, "Qe8+")
    );
    assert_eq!(proof.is_check_complete(), Some(true));
}

#[test]
#[ignore = "slow"]
fn a_trade_into_a_pawn_ending_is_found() {
    let effort = Effort::default()
        .work(Duration::from_secs(20))
        .time(Duration::MAX);
    let proof = prove("8/1p3p2/5kp1/1P1p4/1N2r2p/1K5P/6P1/8 b", &effort);
    assert_eq!(proof.bounds().result(), Some(Outcome::Win));
}

#[test]
fn a_false_suggestion_changes_no_result() {
    let position: matebase::Position = format!("{NINE_MEN} w").parse().unwrap();
    let elsewhere: matebase::Position = "k7/8/8/8/8/8/PP6/KQ6 w".parse().unwrap();
    let drawing = Vec::from_iter(
        position
            .moves()
            .into_iter()
            .filter(|legal| legal.san() == "Kb2"),
    );
    let effort = Effort::default()
        .expecting(Outcome::Loss)
        .suggesting(&drawing)
        .suggesting(&elsewhere.moves());
    let proof = prover().prove(&position, &effort).unwrap();
    assert_eq!(
        (proof.bounds().result(), proof.best().unwrap().san()),
        (Some(Outcome::Win), "Kb1")
    );
}
