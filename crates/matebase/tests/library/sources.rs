//! One question, whichever source answers it.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use matebase::{
    Effort, Error, Options, Outcome, Position, Proof, Prover, Shortfall, Source, SyzygyExport,
    Tablebase,
};

use crate::positions::{en_passant_position, position, seeded};
use crate::{IN_MEMORY, material};

fn only_syzygy(folder: &Path) -> Tablebase {
    Tablebase::new(Options::default().syzygy(folder).build_on_demand(0))
}

fn at_once(tablebase: &Tablebase, position: &Position) -> Result<Proof, Error> {
    Prover::new(tablebase).prove(
        position,
        &Effort::default().time(Duration::ZERO).distances(),
    )
}

/// At every clock. Gives the number of DTZs that were rounded, and of categories that were in doubt.
fn assert_files_agree_with_our_tables(folder: &Path, count: usize) -> (usize, usize) {
    let files = only_syzygy(folder);
    let is_there = |position: &Position| {
        folder
            .join(format!("{}.rtbw", position.material()))
            .exists()
    };
    let positions = seeded(position()).filter(is_there).take(count);
    let (mut rounded, mut in_doubt) = (0, 0);
    for position in positions.chain(seeded(en_passant_position()).take(count / 3)) {
        for clock in 0..=101 {
            let position = position.clone().with_clock(clock).unwrap();
            let (proof, analysis) = (
                at_once(&files, &position).unwrap(),
                IN_MEMORY.probe(&position).unwrap(),
            );
            assert_eq!(proof.source(), Source::Syzygy);
            let of_move = |san: &str| {
                analysis
                    .moves()
                    .iter()
                    .find(|(legal, _)| legal.san() == san)
                    .unwrap()
                    .1
            };
            let moves = proof
                .moves()
                .iter()
                .map(|(legal, bounds)| (*bounds, of_move(legal.san())));
            for (bounds, value) in moves.chain([(proof.bounds(), analysis.value())]) {
                assert_eq!(bounds.result(), Some(value.outcome()), "{position}");
                assert!(
                    bounds.categories().contains(&value.category()),
                    "{position}"
                );
                match bounds.rounded_dtz() {
                    Some(dtz) => assert!(
                        [Some(dtz), Some(dtz + 1)].contains(&value.dtz()),
                        "{position}"
                    ),
                    None => assert_eq!(bounds.dtz(), value.dtz(), "{position}"),
                }
                rounded += usize::from(bounds.rounded_dtz().is_some());
                in_doubt += usize::from(bounds.category().is_none());
            }
            assert_eq!(
                proof.best_moves().next().is_some(),
                !proof.moves().is_empty(),
                "{position}"
            );
            for (best, bounds) in &proof.moves()[..proof.best_moves().count()] {
                let keeps = of_move(best.san()).category() == analysis.value().category();
                assert!(keeps || bounds.category().is_none(), "{position}");
            }
        }
    }
    assert_eq!(files.take_notes(), [""; 0]);
    (rounded, in_doubt)
}

#[test]
#[ignore = "exports most endings of four men"]
fn exported_files_give_the_results_and_categories_of_our_tables_at_every_clock() {
    let folder = tempfile::tempdir().unwrap();
    let export = SyzygyExport::plan(&IN_MEMORY, folder.path(), &["KRvKP", "KPvKP"].map(material));
    export.unwrap().run().unwrap();
    assert_eq!(
        assert_files_agree_with_our_tables(folder.path(), 150),
        (0, 0)
    );
}

/// `MATEBASE_SYZYGY` names a folder with the generator's files of up to four men.
#[test]
#[ignore = "needs files that are not ours to ship"]
fn long_the_generator_s_rounded_dtz_is_never_given_as_exact() {
    let folder = std::env::var_os("MATEBASE_SYZYGY").expect("MATEBASE_SYZYGY names the folder");
    let (rounded, in_doubt) = assert_files_agree_with_our_tables(folder.as_ref(), 200);
    assert!(rounded > in_doubt && in_doubt > 0);
}

#[test]
fn a_syzygy_file_that_is_damaged_or_missing_is_named_and_the_next_source_answers() {
    let folder = tempfile::tempdir().unwrap();
    let export = SyzygyExport::plan(&IN_MEMORY, folder.path(), &[material("KPvK")]);
    export.unwrap().run().unwrap();
    let ask = |fen: &str| {
        let tablebase = only_syzygy(folder.path());
        let proof = Prover::new(&tablebase)
            .prove(&fen.parse().unwrap(), &Effort::default())
            .unwrap();
        assert_eq!(proof.bounds().result(), Some(Outcome::Win));
        assert!(proof.best().is_some() && proof.bounds().dtm().is_none());
        (proof.source(), tablebase.take_notes().join("\n"))
    };
    let (rook, pawn) = ("8/8/8/4k3/8/8/8/R3K3 w", "4k3/8/8/8/8/8/4P3/4K3 w");
    assert_eq!(ask(rook), (Source::Syzygy, String::new()));
    // The files know no castling.
    let castling = at_once(
        &only_syzygy(folder.path()),
        &format!("{rook} Q").parse().unwrap(),
    );
    assert!(matches!(castling, Err(Error::Missing { .. })));

    fs::remove_file(folder.path().join("KRvK.rtbz")).unwrap();
    assert_eq!(
        ask(rook),
        (
            Source::Syzygy,
            "the Syzygy file KRvK.rtbz is missing".into()
        )
    );

    let path = folder.path().join("KPvK.rtbw");
    let whole = fs::read(&path).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&whole[..whole.len() - 1], &flipped] {
        fs::write(&path, damaged).unwrap();
        let (source, notes) = ask(pawn);
        assert_eq!(source, Source::Proof);
        assert!(
            notes.contains(&format!("{} is damaged", path.display())),
            "{notes}"
        );
    }

    let nowhere = only_syzygy(&folder.path().join("nowhere"));
    assert!(matches!(
        at_once(&nowhere, &rook.parse().unwrap()),
        Err(Error::Missing { .. })
    ));
    assert!(nowhere.take_notes()[0].contains("nowhere"));
}

#[test]
fn with_five_men_a_watcher_hears_who_wins_before_any_solving() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let log = heard.clone();
    let effort = Effort::default().distances().on_progress(move |so_far| {
        log.lock().unwrap().push(so_far.bounds());
        match so_far.in_time() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    });
    let tablebase = Tablebase::new(Options::default().answer_first());
    let position = "4k3/8/4p3/8/4P3/3K1P2/8/8 w".parse().unwrap();
    let proof = Prover::new(&tablebase).prove(&position, &effort).unwrap();
    assert_eq!(
        (proof.source(), proof.bounds().result()),
        (Source::Proof, Some(Outcome::Win))
    );
    assert!(tablebase.solving_up_to(0).value(&position).is_err());

    let sharpens = |[before, after]: &[matebase::Bounds; 2]| {
        before.at_least() <= after.at_least() && before.at_most() >= after.at_most()
    };
    assert!(heard.lock().unwrap().array_windows().all(sharpens));
}

#[test]
fn distances_are_solved_only_if_they_are_asked_for() {
    let prover = Prover::new(&Tablebase::new(Options::default().answer_first()));
    let position = "8/8/8/4k3/8/8/8/R3K3 w".parse().unwrap();
    let ask = |effort: Effort| {
        prover
            .prove(&position, &effort)
            .map(|proof| (proof.source(), proof.bounds().dtm()))
    };
    assert_eq!(ask(Effort::default()).unwrap(), (Source::Proof, None));
    assert_eq!(
        ask(Effort::default().distances()).unwrap(),
        (Source::Table, Some(27))
    );
    assert_eq!(ask(Effort::default()).unwrap(), (Source::Table, Some(27)));
}

#[test]
fn an_open_position_says_what_ran_out() {
    let position = "8/5pk1/6p1/8/7P/r5P1/5PK1/1R6 w".parse().unwrap();
    let prover = || Prover::new(&Tablebase::default());
    let proof = prover().prove(
        &position,
        &Effort::default().work(Duration::from_millis(20)),
    );
    assert!(
        matches!(proof.unwrap().shortfall(), Some(Shortfall::Time { next_try, .. }) if !next_try.is_zero())
    );
    let proof = prover()
        .memory(1 << 20)
        .prove(&position, &Effort::default());
    assert!(matches!(
        proof.unwrap().shortfall(),
        Some(Shortfall::Memory {
            allowed: 0x10_0000,
            is_system_limit: false,
            ..
        })
    ));
}

#[test]
fn the_tablebase_s_watcher_stops_a_proof_too_and_threads_share_a_prover() {
    let tablebase = Tablebase::default();
    let stopped = Prover::new(&tablebase.watched(|_| ControlFlow::Break(())));
    let prover = Prover::new(&tablebase);
    let forever = Effort::default().time(Duration::MAX);
    std::thread::scope(|scope| {
        let open = scope.spawn(|| {
            stopped.prove(
                &"r5k1/p4ppp/8/8/8/8/P4PPP/R5K1 w".parse().unwrap(),
                &forever,
            )
        });
        let proof = prover.prove(
            &"8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w".parse().unwrap(),
            &forever,
        );
        assert_eq!(proof.unwrap().best().unwrap().san(), "Kb1");
        assert_eq!(open.join().unwrap().unwrap().bounds().result(), None);
    });
}

#[test]
fn what_was_answered_first_is_stored_later_or_else_kept_in_memory() {
    let folder = tempfile::tempdir().unwrap();
    let (rook, position) = (material("KRvK"), "8/8/8/4k3/8/8/8/R3K3 w".parse().unwrap());
    let tablebase = Tablebase::new(Options::default().folder(folder.path()).answer_first());
    tablebase.value(&position).unwrap();
    assert_eq!(
        (tablebase.unstored(), tablebase.worth_storing()),
        (vec![rook], vec![])
    );
    tablebase.store(rook).unwrap();
    assert!(tablebase.unstored().is_empty() && !tablebase.lacks(rook));

    let no_folder = folder.path().join("KRvK.mtb/tables");
    let tablebase = Tablebase::new(Options::default().folder(no_folder).answer_first());
    let counts = tablebase.stats(rook, matebase::Color::Black).unwrap();
    assert_eq!(counts.losses(), 201_700);
    assert!(tablebase.take_notes()[0].ends_with("solving in memory instead"));
    assert_eq!(
        (tablebase.store_failures()[0].0, tablebase.unstored()),
        (rook, vec![])
    );
}
