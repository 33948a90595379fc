//! A proof's moves lead to mate against any defence.

use std::collections::HashMap;
use std::time::Duration;

use fastrand::Rng;
use matebase::{
    Category, Color, Effort, Man, Move, Options, Outcome, Position, Proof, Prover, Role, Tablebase,
};

use crate::positions::square;

const FINE: &str = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w";

fn prover() -> Prover {
    Prover::new(&Tablebase::new(Options::default().threads(1)))
}

fn work(milliseconds: u64) -> Effort {
    let effort = Effort::default().time(Duration::MAX);
    effort.work(Duration::from_millis(milliseconds))
}

/// Six to nine men, with up to two pieces. Most pawns block each other, so that the kings have to walk.
fn random_position(rng: &mut Rng) -> Option<Position> {
    let color = |rng: &mut Rng| {
        if rng.bool() {
            Color::White
        } else {
            Color::Black
        }
    };
    let mut men = [Color::White, Color::Black]
        .map(|side| Man::new(side, Role::King, square(rng.u8(..64))))
        .to_vec();
    for _ in 0..rng.choice([0, 0, 0, 1, 1, 2])? {
        let role = rng.choice([Role::Rook, Role::Bishop, Role::Knight])?;
        men.push(Man::new(color(rng), role, square(rng.u8(..64))));
    }
    let count = rng.usize(6..=9);
    while men.len() < count {
        let index = rng.u8(16..40);
        if men.len() + 1 < count && rng.u8(..5) > 0 {
            men.push(Man::new(Color::White, Role::Pawn, square(index)));
            men.push(Man::new(Color::Black, Role::Pawn, square(index + 8)));
        } else {
            men.push(Man::new(color(rng), Role::Pawn, square(index + 8)));
        }
    }
    Position::from_men(men, color(rng)).ok()
}

/// The positions that a little work proves won for the side to move.
fn won_positions() -> impl Iterator<Item = Position> {
    let mut rng = Rng::with_seed(25);
    let is_won = |position: &Position| {
        let proof = prover().prove(position, &work(40)).unwrap();
        proof.bounds().category() == Some(Category::Win) && proof.best().is_some()
    };
    std::iter::repeat_with(move || random_position(&mut rng))
        .flatten()
        .filter(is_won)
}

#[derive(Clone, Copy)]
pub enum Defence {
    Random,
    /// The defender repeats a position if it can, and else resists as the proof says.
    Stubborn,
}

/// Plays to mate by the answers of `ask`, and gives the plies. No position may stand three times, nor the clock run out.
pub fn play(start: &Position, defence: Defence, mut ask: impl FnMut(&Position) -> Proof) -> usize {
    let mut rng = Rng::with_seed(1);
    let mut seen = HashMap::new();
    let mut position = start.clone();
    for ply in 0.. {
        let times = seen.entry(position.key()).or_insert(0);
        *times += 1;
        assert!(*times < 3, "{start} repeats {position}");
        if position.is_checkmate() {
            assert!(position.turn() != start.turn(), "{start}");
            return ply;
        }
        assert!(position.clock() < 100, "{start} runs out the clock");
        let moves = position.moves();
        let repeating = moves
            .iter()
            .find(|legal| seen.contains_key(&legal.after().key()));
        let next: Option<Move> = match defence {
            _ if position.turn() == start.turn() => {
                let proof = ask(&position);
                assert_eq!(
                    proof.bounds().result(),
                    Some(Outcome::Win),
                    "{start}: {position}"
                );
                proof.best().cloned()
            }
            Defence::Random => rng.choice(&moves).cloned(),
            Defence::Stubborn => repeating.cloned().or_else(|| {
                let proof = ask(&position);
                assert_eq!(
                    proof.bounds().result(),
                    Some(Outcome::Loss),
                    "{start}: {position}"
                );
                proof.best_moves().next().cloned()
            }),
        };
        position = next
            .unwrap_or_else(|| panic!("{start} has no move in {position}"))
            .after()
            .clone();
    }
    unreachable!()
}

fn with_one_prover(start: &Position, defence: Defence) -> usize {
    let prover = prover();
    play(start, defence, |position| {
        prover.prove(position, &work(2000)).unwrap()
    })
}

/// The prover loses its subgames before each move.
fn with_evictions(start: &Position, defence: Defence) -> usize {
    let prover = prover();
    play(start, defence, |position| {
        prover.forget();
        prover.prove(position, &work(2000)).unwrap()
    })
}

/// Nothing at all is kept from move to move.
fn with_restarts(start: &Position, defence: Defence) -> usize {
    play(start, defence, |position| {
        prover().prove(position, &work(60_000)).unwrap()
    })
}

/// The prover has little more memory than the first proof needs, and so has to drop subgames and solve them again.
fn with_a_small_store(start: &Position, defence: Defence) -> usize {
    let wins_in = |&bytes: &u64| {
        let proof = prover().memory(bytes).prove(start, &work(200)).unwrap();
        proof.in_time() && proof.best().is_some()
    };
    let mut sizes = std::iter::successors(Some(1 << 20), |bytes| Some(bytes * 5 / 4));
    let prover = prover().memory(sizes.find(wins_in).unwrap() * 5 / 4);
    play(start, defence, |position| {
        prover.prove(position, &work(2000)).unwrap()
    })
}

#[test]
fn the_moves_of_two_proofs_lead_to_mate() {
    let [fine, outside_pawn] =
        [FINE, "4k3/8/8/1p3p2/1P3P2/8/7P/4K3 w"].map(|fen| fen.parse().unwrap());
    with_one_prover(&fine, Defence::Random);
    with_one_prover(&fine, Defence::Stubborn);
    with_evictions(&outside_pawn, Defence::Stubborn);
    with_a_small_store(&outside_pawn, Defence::Stubborn);
}

#[test]
#[ignore = "slow"]
fn the_moves_of_200_proofs_lead_to_mate() {
    let mut plies = [0, 0];
    for (number, start) in won_positions().take(200).enumerate() {
        for (defence, plies) in [Defence::Random, Defence::Stubborn]
            .into_iter()
            .zip(&mut plies)
        {
            *plies += with_one_prover(&start, defence);
            match number % 6 {
                0 => drop(with_evictions(&start, defence)),
                4 => drop(with_restarts(&start, defence)),
                2 => drop(with_a_small_store(&start, defence)),
                _ => {}
            }
        }
    }
    assert!(
        plies[1] > plies[0] * 11 / 10,
        "the stubborn defence resists no longer: {plies:?}"
    );
}

#[test]
#[ignore = "solves subgames of four pieces"]
fn a_proof_goes_on_after_its_own_promotion_makes_a_fourth_piece() {
    let start: Position = "7k/1P6/6K1/8/8/b7/8/b4B2 w".parse().unwrap();
    let (prover, mut has_been_beyond) = (prover(), false);
    play(&start, Defence::Stubborn, |position| {
        let is_piece = |man: &Man| !matches!(man.role(), Role::King | Role::Pawn);
        has_been_beyond |= position.men().filter(is_piece).count() > 3;
        assert!(prover.reaches(position));
        prover.prove(position, &work(60_000)).unwrap()
    });
    assert!(has_been_beyond);
}

/// Whatever the budget, a move is only offered if it makes progress. So asking again until there is one ends in mate.
#[test]
fn after_a_time_out_no_move_is_offered_that_may_circle() {
    let prover = prover();
    let (mut rng, mut without_move) = (Rng::with_seed(3), 0);
    play(&FINE.parse().unwrap(), Defence::Stubborn, |position| {
        let mut microseconds = rng.u64(..8);
        loop {
            let proof = prover
                .prove(position, &work(0).work(Duration::from_micros(microseconds)))
                .unwrap();
            if proof.bounds().result().is_some() && proof.best_moves().next().is_some() {
                return proof;
            }
            without_move += usize::from(proof.bounds().result().is_some());
            microseconds = 4 * microseconds + 1;
        }
    });
    assert!(without_move > 0);
}

#[test]
fn the_loser_resists_in_a_game_as_he_does_when_asked_afresh() {
    let (in_game, start) = (prover(), FINE.parse().unwrap());
    let first = in_game.prove(&start, &Effort::default()).unwrap();
    let defences = |prover: Prover| {
        let proof = prover
            .prove(first.best().unwrap().after(), &Effort::default())
            .unwrap();
        assert!(proof.best_moves().count() < proof.moves().len());
        Vec::from_iter(proof.best_moves().map(Move::uci))
    };
    assert_eq!(defences(in_game), defences(prover()));
}

#[test]
fn what_was_said_stays_when_the_subgames_are_gone() {
    let (prover, position) = (prover(), FINE.parse().unwrap());
    let first = prover.prove(&position, &Effort::default()).unwrap();
    prover.forget();
    let at_once = Effort::default().time(Duration::ZERO);
    let again = prover.prove(&position, &at_once).unwrap();
    assert_eq!(again.best().unwrap().san(), "Kb1");
    assert!(again.in_time());
    let after = prover
        .prove(first.best().unwrap().after(), &at_once)
        .unwrap();
    assert_eq!(after.bounds().result(), Some(Outcome::Loss));
}

#[test]
fn near_the_end_of_the_clock_the_move_is_one_that_beats_it() {
    let position = "4k3/8/4p3/8/4P3/3K1P2/8/8 w - - 98 1".parse().unwrap();
    let proof = prover().prove(&position, &Effort::default()).unwrap();
    assert!(["e5", "f4"].contains(&proof.best().unwrap().san()));
    assert!(proof.in_time());

    let too_late = format!("{FINE} - - 100 90").parse().unwrap();
    let proof = prover().prove(&too_late, &Effort::default()).unwrap();
    assert_eq!(proof.bounds().category(), Some(Category::CursedWin));
}

#[test]
fn of_the_moves_that_make_progress_a_person_s_comes_first() {
    let best = |fen: &str| {
        let proof = prover()
            .prove(&fen.parse().unwrap(), &Effort::default().every_move())
            .unwrap();
        proof.best().unwrap().san().to_owned()
    };
    // Neither a bishop, nor a step of the other pawn, although they win too.
    assert_eq!(best("8/6P1/8/p7/P7/8/1P2K3/k7 w"), "g8=Q");
    assert_eq!(best("k7/p1P5/P1K5/8/8/8/7P/8 w"), "c8=Q#");
}
