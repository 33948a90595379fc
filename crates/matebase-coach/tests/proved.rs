//! Studies, remarks and exercises beyond the tables. Their proofs get a budget of work, so no clock decides anything.

use std::cell::Cell;
use std::time::Duration;

use matebase::{Effort, Outcome, Position, Proof, Prover, Tablebase};
use matebase_coach::hunt::{Aim, GameProofs, Hunt};
use matebase_coach::pgn::{Games, Letters, Replay};
use matebase_coach::puzzles::{Puzzle, SourceGame, mistakes, sheet};
use matebase_coach::study::{Duals, Study, StudyReport};
use matebase_coach::{Budget, Judge, Verdict, remarks};

const FINE: &str = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w";
/// White wins by Kd1 or Kd2, and a3 draws. His other moves take far longer to settle.
const RESERVE_MOVE: &str = "8/8/8/1k1p4/1p1P4/1P6/P7/2K5 w";
const OPPOSITION: &str = "8/8/3k4/1p3p2/1P3P2/3K4/8/8 w";

fn work(micros: u64) -> Effort {
    let effort = Effort::default().time(Duration::from_secs(3600));
    effort.work(Duration::from_micros(micros))
}

/// From too little for any bound, to enough for the verdict.
fn budgets() -> impl Iterator<Item = Effort> {
    (0..6).map(|step| work(1_000 << (2 * step)))
}

fn with_replay<T>(fen: &str, moves: &str, read: impl FnOnce(&Replay) -> T) -> T {
    let text = format!("[FEN \"{fen}\"] {moves}");
    let game = Games::new(text.as_bytes(), None).next().unwrap();
    read(&game.replay(&Letters::default()).unwrap())
}

fn positions(fen: &str, moves: &str) -> Vec<Position> {
    with_replay(fen, moves, |replay| replay.provable().unwrap())
}

fn check(fen: &str, moves: &str, effort: &Effort, is_stopped: fn() -> bool) -> StudyReport {
    let mut study = with_replay(fen, moves, |replay| Study::read(replay, None).unwrap());
    let judge = Judge::new(&Tablebase::default()).proving(effort.clone());
    let report = study.check(
        &judge.within(Budget::default().stopped_by(is_stopped)),
        Duals::All,
    );
    report.unwrap().unwrap()
}

#[test]
fn more_men_are_proved_or_left_open() {
    let solution = "1. Kb1 Kb7 (1... Kb7 2. Kb2!) 2. Kc1 1-0";
    let proved = check(FINE, solution, &work(10_000_000), || false);
    assert_eq!(proved.sound(), Some(true), "{proved}");
    assert!(proved.faults()[0].contains("2. Kb2!"), "{proved}");
    let slip = check(FINE, "1. Kb2 1-0", &work(10_000_000), || false);
    assert_eq!(slip.sound(), Some(false), "{slip}");
    let hurried = check(FINE, "1. Kb1 1-0", &work(0), || false).to_string();
    assert!(hurried.contains("not settled; open: Ka2 Kb2"), "{hurried}");
}

#[test]
fn a_study_that_is_stopped_at_any_point_says_only_what_is_true() {
    let (fen, moves) = (
        "8/8/1KP5/3r4/8/8/8/k7 w",
        "1. c7 Rd6+ 2. Kb5 Rd5+ 3. Kb4 Rd4+ 4. Kb3 1-0",
    );
    let mut has_told_a_win = false;
    for questions in [0, 3, 6, 9_999] {
        thread_local!(static QUESTIONS_LEFT: Cell<i32> = const { Cell::new(0) });
        QUESTIONS_LEFT.set(questions);
        let is_stopped = || QUESTIONS_LEFT.replace(QUESTIONS_LEFT.get() - 1) <= 0;
        let report = check(fen, moves, &work(0), is_stopped);
        let text = report.to_string();
        let was_stopped = text.contains("Open:\n  the check was stopped");
        assert!(!was_stopped || QUESTIONS_LEFT.get() < 0, "{text}");
        assert_ne!(report.sound(), Some(false), "{text}");
        assert!(was_stopped || text.contains("dual: Kc3"), "{text}");
        assert!(!text.contains("dual: Kb"), "{text}");
        has_told_a_win |= was_stopped && text.contains("dual or waste of time: Kc3");
    }
    assert!(has_told_a_win);
}

#[test]
#[ignore = "takes seconds"]
fn each_proof_settles_all_that_follows_from_it_in_a_game() {
    let mut moves_from_a_loss = 0;
    for (fen, moves) in [
        (FINE, "1. Kb1 Kb7 2. Kc1 Kc7 3. Kd1 Kd7 *"),
        (OPPOSITION, "1. Kd4 Kc6 2. Ke5 Kb6 *"),
    ] {
        for effort in budgets() {
            let judge = Judge::new(&Tablebase::default()).proving(effort);
            let remarks = remarks(&judge, &mut positions(fen, moves).into(), Some(0)).unwrap();
            let judged = Vec::from_iter(remarks.iter().filter_map(|one| one.judged.as_ref()));
            for pair in judged.windows(2) {
                let ([_, after], [before, _]) = (pair[0].bounds.unwrap(), pair[1].bounds.unwrap());
                assert_eq!(!after, before, "{moves}");
                if after.at_least() == Outcome::Win {
                    assert_eq!(pair[1].verdict, Verdict::Good, "{moves}");
                    moves_from_a_loss += 1;
                }
            }
        }
    }
    assert!(moves_from_a_loss >= 5, "{moves_from_a_loss}");
}

#[test]
#[ignore = "takes seconds"]
fn an_exercise_calls_no_move_the_only_one_while_others_are_open() {
    let (mut doubtful, mut unique) = (0, 0);
    // The mate is found at once, but some of White's other moves take long.
    let short_mate = ("8/8/8/p7/kpK5/6R1/1P5p/6q1 w", "1. Rg2 *", 4);
    for (fen, moves, steps) in [(RESERVE_MOVE, "1. a3 *", 6), short_mate] {
        for effort in budgets().take(steps) {
            let judge = Judge::new(&Tablebase::default()).proving(effort);
            let found = mistakes(&judge, &mut positions(fen, moves).into()).unwrap();
            for exercise in found.into_iter().flatten() {
                let is_open = !exercise.open().is_empty();
                let is_unique = matches!(exercise.clone().if_unique(), Some(Ok(_)));
                let puzzle = with_replay(fen, moves, |replay| {
                    Puzzle::new(exercise, &SourceGame::new(replay), Some(1)).unwrap()
                });
                let (pgn, page) = (puzzle.to_pgn(1), sheet("", &[puzzle], ""));
                for (text, only) in [(pgn, "The only move"), (page, "No other move")] {
                    assert_eq!(text.contains(only), is_unique, "{text}");
                    assert_eq!(text.contains("not settled whether"), is_open, "{text}");
                }
                assert!(!(is_open && is_unique));
                doubtful += u32::from(is_open);
                unique += u32::from(is_unique);
            }
        }
    }
    assert!(doubtful > 0 && unique > 0, "{doubtful} {unique}");
}

#[test]
fn what_a_hunt_proves_outlasts_the_tablebase() {
    let mut game = GameProofs::from(positions(OPPOSITION, "1. Kd2 Kd5 2. Kd3 *"));
    let hunt = Hunt {
        judge: &Judge::new(&Tablebase::default()).proving_for(Duration::from_secs(3600)),
        aim: Aim {
            line_moves: Some(2),
            is_exercise: false,
        },
        watcher: &drop,
    };
    hunt.run([&mut game]);
    let ignorant = Judge::new(&Tablebase::default()).proving_for(Duration::ZERO);
    let remarks = remarks(&ignorant, &mut game, Some(2)).unwrap();
    assert_eq!(remarks[1].verdict(), Some(Verdict::Blunder));
    assert_eq!(
        (remarks[1].line[0].san(), remarks[1].line.len()),
        ("Kd4", 3)
    );
    assert_eq!(remarks[3].verdict(), Some(Verdict::Good));
}

#[test]
fn linked_answers_say_only_what_the_tables_do() {
    let (prover, mut rng) = (
        Prover::new(&Tablebase::default()),
        fastrand::Rng::with_seed(28),
    );
    let exact = |position: &Position| {
        prover
            .prove(position, &Effort::default().distances())
            .unwrap()
    };
    let agrees = |proof: &Proof, position: &Position| {
        let truth = exact(position);
        let true_of = |san: &str| {
            truth
                .moves()
                .iter()
                .find(|(legal, _)| legal.san() == san)
                .unwrap()
                .1
        };
        let moves = (proof.moves().iter()).map(|(legal, bounds)| (*bounds, true_of(legal.san())));
        let mut all = moves.chain([(proof.bounds(), truth.bounds())]);
        all.all(|(bounds, truth)| bounds.categories().contains(&truth.category().unwrap()))
    };
    let mut news = 0;
    for clock in [0, 80, 95].repeat(8) {
        let mut before: Position = format!("8/8/4k3/8/8/3K4/4P3/8 w - - {clock} 60")
            .parse()
            .unwrap();
        while let Some(played) = rng
            .choice(before.moves())
            .filter(|played| played.promotion().is_none())
        {
            let after = played.after();
            let (mut earlier, mut later) = (Proof::open(&before), Proof::open(after));
            news += u32::from(earlier.link(after, &mut exact(after)));
            news += u32::from(exact(&before).link(after, &mut later));
            assert!(
                agrees(&earlier, &before) && agrees(&later, after),
                "{before} {}",
                played.san()
            );
            assert_eq!(
                earlier.clone().and(Proof::open(&before)).bounds(),
                earlier.bounds()
            );
            if after.move_number() > 66 {
                break;
            }
            before = after.clone();
        }
    }
    assert!(news > 200, "{news}");
}
