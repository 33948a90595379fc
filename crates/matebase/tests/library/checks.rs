//! The checker passes true proofs, and catches each kind of false one.

use matebase::{
    Effort, Error, Material, Move, Options, Outcome, Position, Prover, Tablebase, inside,
};

use crate::IN_MEMORY;
use crate::soundness::work;

const FINE: &str = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7";

fn best(position: &Position) -> Option<Move> {
    Some(IN_MEMORY.probe(position).unwrap().moves()[0].0.clone())
}

/// The false proofs are checked as if a table were lost, which must not excuse them.
fn lost_table() -> Option<Material> {
    "KQvKR".parse().ok()
}

/// Plays one move in the first position, and the tables' best after that. Gives the place and the cause of the fault.
fn fault_after(fen: &str, san: &str, at_least: Outcome) -> (String, String) {
    let start: Position = fen.parse().unwrap();
    let choose = |position: &Position| match position.repeats(&start) {
        true => position
            .moves()
            .into_iter()
            .find(|legal| legal.san() == san),
        false => best(position),
    };
    match inside::check_strategy(&start, at_least, u64::MAX, lost_table(), choose) {
        Err(Error::Disproved { fen, cause, .. }) => (fen, cause),
        passed => panic!("{fen}: {passed:?}"),
    }
}

#[test]
fn the_best_moves_pass_in_full_or_by_a_sample() {
    let position = "8/8/8/4k3/8/8/8/KR6 w".parse().unwrap();
    let is_complete =
        |most| inside::check_strategy(&position, Outcome::Win, most, None, best).unwrap();
    assert_eq!([is_complete(u64::MAX), is_complete(10)], [true, false]);
}

#[test]
fn a_proof_with_no_move_is_disproved_unless_a_table_is_lost() {
    let position = "8/8/8/4k3/8/8/8/KR6 w".parse().unwrap();
    let check = |lost| inside::check_strategy(&position, Outcome::Win, u64::MAX, lost, |_| None);
    assert!(matches!(check(None), Err(Error::Disproved { .. })));
    assert!(matches!(check(lost_table()), Err(Error::Missing { .. })));
}

#[test]
fn a_win_that_circles_is_caught_also_by_the_sample() {
    // Each move keeps the win, but is the slowest that does.
    let slowest = |position: &Position| {
        let analysis = IN_MEMORY.probe(position).unwrap();
        let winning = analysis
            .moves()
            .iter()
            .rfind(|(_, value)| value.outcome() == Outcome::Win);
        Some(winning?.0.clone())
    };
    for most_positions in [u64::MAX, 0] {
        let checked = inside::check_strategy(
            &"8/8/8/4k3/8/8/8/KR6 w".parse().unwrap(),
            Outcome::Win,
            most_positions,
            lost_table(),
            slowest,
        );
        assert!(checked.unwrap_err().to_string().contains("circles"));
    }
}

/// Ke6 wins against every move but f8=N+.
#[test]
fn a_forgotten_under_promotion_is_caught() {
    let (fen, _) = fault_after("4K3/5P2/2r5/4k3/8/8/8/8 b", "Ke6", Outcome::Win);
    assert!(fen.contains('N'), "{fen}");
}

/// The double step would win the race, if it could not be taken.
#[test]
fn a_forgotten_en_passant_capture_is_caught() {
    let without = IN_MEMORY
        .value(&"8/8/k7/8/6pP/8/3K4/8 b".parse().unwrap())
        .unwrap();
    assert_eq!(without.outcome(), Outcome::Loss);
    fault_after("8/8/k7/8/6p1/8/3K3P/8 w", "h4", Outcome::Win);
}

#[test]
fn a_stalemate_is_not_taken_for_a_win() {
    assert_eq!(
        fault_after("k7/8/8/1Q6/8/8/8/7K w", "Qb6", Outcome::Win).1,
        "stalemate is no win"
    );
}

#[test]
fn rows_that_read_as_zeros_fail_the_check_and_the_result_is_withdrawn() {
    let position = format!("{FINE} b").parse().unwrap();
    let tablebase = Tablebase::default();
    let prove =
        |effort: Effort| Prover::new(&tablebase).prove(&position, &inside::without_search(effort));
    let proof = prove(Effort::default().every_move().check()).unwrap();
    assert_eq!(
        (proof.bounds().result(), proof.is_check_complete()),
        (Some(Outcome::Draw), Some(true))
    );
    assert!(proof.checked() > 100);

    inside::zero_subgames(&tablebase, &position);
    let checked = prove(Effort::default().check());
    assert!(
        matches!(checked, Err(Error::Disproved { .. })),
        "{checked:?}"
    );
    let at_once = prove(Effort::default().time(std::time::Duration::ZERO));
    assert_eq!(at_once.unwrap().bounds(), Default::default());
}

#[test]
fn a_proof_passes_also_when_its_subgames_have_to_be_solved_again() {
    let position = "4k3/8/8/1p3p2/1P3P2/8/7P/4K3 w".parse().unwrap();
    let prover = Prover::new(&Tablebase::default());
    assert_eq!(
        prover
            .prove(&position, &Effort::default())
            .unwrap()
            .is_check_complete(),
        None
    );
    prover.forget();
    let proof = prover.prove(&position, &Effort::default().check()).unwrap();
    assert_eq!(
        (proof.bounds().result(), proof.is_check_complete()),
        (Some(Outcome::Win), Some(true))
    );
}

#[test]
fn a_draw_passes_when_one_hold_has_crowded_out_the_other() {
    let position = "8/4bk2/8/6p1/8/8/4BPK1/8 w".parse().unwrap();
    for effort in [work(5000), work(5000).every_move()] {
        let tablebase = Tablebase::new(Options::default().threads(1));
        let prover = Prover::new(&tablebase).memory(12 << 20);
        let proof = prover.prove(&position, &effort.check()).unwrap();
        assert_eq!(proof.bounds().result(), Some(Outcome::Draw));
        assert!(proof.is_check_complete().is_some());
    }
}

#[test]
#[ignore = "takes seconds"]
fn every_move_passes_when_all_subgames_are_forgotten() {
    // A double step that can be taken, and a promotion that can.
    for fen in [
        "8/8/4k3/7p/3p3P/8/4P3/4K3 w",
        "8/1kP5/8/7p/7P/8/8/4K3 w",
        "8/8/4k3/3p4/3P4/4K3/8/8 w",
    ] {
        let position = fen.parse().unwrap();
        let prover = Prover::new(&Tablebase::default());
        let effort = inside::without_search(work(5000)).every_move();
        let first = prover.prove(&position, &effort).unwrap();
        prover.forget();
        let checked = prover.prove(&position, &effort.check()).unwrap();
        assert_eq!(checked.bounds().result(), first.bounds().result());
        assert!(checked.is_check_complete().is_some(), "{fen}");
    }
}

#[test]
#[ignore = "takes seconds"]
fn a_move_of_an_answer_that_took_no_work_passes_when_all_subgames_are_forgotten() {
    let prover = Prover::new(&Tablebase::default());
    let first = "8/8/4k3/7p/3p3P/8/4P3/4K3 w".parse().unwrap();
    let effort = inside::without_search(work(5000)).every_move();
    prover.prove(&first, &effort).unwrap();
    let elsewhere = "8/3k4/8/7p/3p3P/5K2/4P3/8 w".parse().unwrap();
    let no_time = Effort::default().time(std::time::Duration::ZERO);
    let at_once = prover.prove(&elsewhere, &no_time).unwrap();
    assert_ne!(at_once.best().unwrap().san(), "Kf2");
    prover.forget();
    let after_kf2 = "8/3k4/8/7p/3p3P/8/4PK2/8 b - - 1 1".parse().unwrap();
    let checked = prover.prove(&after_kf2, &no_time.check()).unwrap();
    assert!(checked.bounds().result().is_some() && checked.is_check_complete().is_some());
}

#[test]
fn a_table_is_still_asked_after_it_has_lacked_another_position() {
    let tablebase = Tablebase::default();
    let position: Position = "k7/1Q6/8/8/8/2P5/8/4K2R b K".parse().unwrap();
    let captured = "8/1k6/8/8/8/2P5/8/4K2R w K".parse().unwrap();
    tablebase.value(&captured).unwrap();
    let prover = Prover::new(&tablebase.solving_up_to(0));
    let proof = prover.prove(&position, &work(1000).check()).unwrap();
    assert_eq!(proof.bounds().result(), Some(Outcome::Loss));
    assert_eq!(proof.is_check_complete(), Some(true));
    assert!(proof.checked() < 10, "{}", proof.checked());
}
