//! The ways in which a prover is most likely to go wrong, each by each method.

use matebase::{Effort, Outcome, Position, Proof, Prover, Tablebase, inside};

use crate::soundness::{assert_sound, each_method, work};
use crate::{IN_MEMORY, testdata};

fn prove(fen: &str, effort: &Effort) -> Proof {
    Prover::new(&Tablebase::default())
        .prove(&fen.parse().unwrap(), effort)
        .unwrap()
}

fn result_of(proof: &Proof, san: &str) -> Option<Outcome> {
    proof
        .moves()
        .iter()
        .find(|(legal, _)| legal.san() == san)
        .unwrap()
        .1
        .result()
}

/// Each row names the only move that wins or saves. Before that move was possible, the other side had to reckon with it.
#[test]
fn under_promotion_stalemate_and_en_passant_win_and_save() {
    let rows = std::fs::read_to_string(testdata("proofs.tsv")).unwrap();
    for row in rows.lines().skip(1) {
        let [fen, result, only_move, _] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}");
        };
        let position = fen.parse().unwrap();
        let [subgames, _, both] = each_method(&Effort::default());
        for effort in [subgames, both] {
            let proof = prove(fen, &effort);
            assert!(assert_sound(&IN_MEMORY, &position, &proof), "{fen}");
            assert_eq!(proof.bounds().at_least().to_string(), result, "{fen}");
            assert_eq!(proof.best().unwrap().san(), only_move, "{fen}");
        }
        assert_sound(
            &IN_MEMORY,
            &position,
            &prove(fen, &inside::without_subgames(work(20))),
        );
    }
}

#[test]
fn the_opponent_may_need_any_promotion() {
    // Black would mate, but for f8=N+; and he would draw by stalemate, but for c8=R.
    for (fen, san, truth) in [
        ("4K3/5P2/2r5/4k3/8/8/8/8 b", "Ke6", Outcome::Draw),
        ("8/2P5/8/8/8/3r4/2K5/k7 b", "Rd4", Outcome::Loss),
    ] {
        let position: Position = fen.parse().unwrap();
        for effort in each_method(&work(100).every_move()) {
            assert_sound(&IN_MEMORY, &position, &prove(fen, &effort));
        }
        assert_eq!(
            result_of(&prove(fen, &Effort::default().every_move()), san),
            Some(truth)
        );
    }
}

/// With his pawn standing still, White would be stalemated and so hold. But it can move, and then he is mated.
#[test]
fn a_forbidden_move_prevents_stalemate() {
    for effort in each_method(&work(200)) {
        let proof = prove("8/8/8/P7/8/8/2q5/K1k5 w", &effort);
        assert_eq!(proof.bounds().result(), Some(Outcome::Loss));
    }
}

/// After g4+ Black is not mated, and after a4 he is not stalemated, as he can take en passant.
#[test]
fn en_passant_may_be_the_only_move() {
    for effort in each_method(&work(50).every_move()) {
        let check = prove("8/8/6pp/7k/5K1p/8/6P1/6R1 w", &effort);
        let (g4, _) = check
            .moves()
            .iter()
            .find(|(legal, _)| legal.san() == "g4+")
            .unwrap();
        assert_eq!(g4.after().moves().len(), 1);
        assert!(check.mate().is_none_or(|mate| mate.plies > 1));

        let stalemate = prove("8/8/8/8/1p6/1P6/P1K5/k1N5 w", &effort);
        assert_eq!(stalemate.bounds().at_most(), Outcome::Win);
    }
    let forced = prove(
        "8/8/8/8/Pp6/1P6/2K5/k1N5 b - a3",
        &inside::without_search(Effort::default()),
    );
    assert_eq!(forced.bounds().result(), Some(Outcome::Loss));
}

#[test]
fn a_row_of_zeros_proves_nothing_whoever_moves() {
    for turn in ["w", "b"] {
        let position = format!("8/8/4k3/p7/P7/8/R7/4K3 {turn}").parse().unwrap();
        let tablebase = Tablebase::default();
        let prove = |effort| {
            Prover::new(&tablebase)
                .prove(&position, &effort)
                .unwrap()
                .bounds()
        };
        assert!(
            prove(inside::without_search(Effort::default()))
                .result()
                .is_some()
        );
        inside::forget_all_but_own_subgames(&tablebase, &position);
        assert!(prove(work(0)).result().is_some());
        inside::forget_all_but_own_subgames(&tablebase, &position);
        inside::zero_subgames(&tablebase, &position);
        assert_eq!(prove(work(0)).result(), None);
    }
}

/// Any four of the pieces alone would give another result, or another move.
#[test]
#[ignore = "takes seconds"]
fn no_piece_is_lost_among_five_or_more_and_like_pieces_stay_apart() {
    for effort in each_method(&work(100).check()) {
        let bounds = prove("k7/8/8/8/8/2nn4/qr6/b3K2R w", &effort).bounds();
        assert_eq!(bounds.at_least(), Outcome::Loss);
    }
    let proof = prove("8/8/8/3k4/8/2r5/8/R3K2R w", &work(3000).check());
    assert!(proof.bounds().at_least() >= Outcome::Draw && proof.is_check_complete().is_some());
}

/// Castling wins the rook, and nothing else wins quickly. Without the right, that move is not there.
#[test]
fn castling_is_honoured() {
    let with_right = "3k4/p7/8/8/8/8/1r5P/R3K3 w Q";
    let proof = prove(with_right, &work(3000));
    assert_eq!(
        (proof.bounds().result(), proof.best().unwrap().san()),
        (Some(Outcome::Win), "O-O-O+")
    );

    // What is proved without the right must not answer for the position that has it.
    let prover = Prover::new(&Tablebase::default());
    let at_most = |fen: &str, effort| {
        prover
            .prove(&fen.parse().unwrap(), &effort)
            .unwrap()
            .bounds()
            .at_most()
    };
    assert_eq!(
        at_most(
            "3k4/8/8/8/8/8/1r6/R3K3 w",
            inside::without_search(Effort::default())
        ),
        Outcome::Draw
    );
    assert_eq!(at_most("3k4/8/8/8/8/8/1r6/R3K3 w Q", work(0)), Outcome::Win);
}

/// The plies of a restricted game are no mate's count, and a win is only in time if its own plies say so.
#[test]
fn a_depth_is_no_distance_to_mate_and_the_clock_counts_from_the_position() {
    for clock in [0, 30, 50, 99] {
        let position: Position = format!("8/8/8/4k3/8/8/8/KBN5 w - - {clock} 90")
            .parse()
            .unwrap();
        let proof = prove(&position.to_string(), &Effort::default());
        assert!(assert_sound(&IN_MEMORY, &position, &proof));
        assert_eq!((proof.bounds().dtm(), proof.in_time()), (None, clock <= 30));
    }
}
