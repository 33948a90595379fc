//! Answers from the slices that a position can reach, against those from whole tables.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Barrier, LazyLock};

use matebase::inside::always_reading;
use matebase::{Color, Error, Man, Material, Options, Position, Role, Tablebase};
use proptest::prelude::*;

use crate::positions::{
    castling_position, en_passant_position, position, promoting_position, seeded, square,
};
use crate::{IN_MEMORY, material, with_folder};

fn answering_first() -> Options {
    Options::default().answer_first()
}

#[track_caller]
pub fn assert_same_answer(ours: &Tablebase, tables: &Tablebase, position: &Position) {
    let every_field = |tablebase: &Tablebase| {
        let analysis = tablebase.probe(position).unwrap();
        let moves = analysis
            .moves()
            .iter()
            .map(|(legal, value)| (legal.uci(), *value));
        (analysis.value(), moves.collect::<Vec<_>>())
    };
    assert_eq!(every_field(ours), every_field(tables), "{position}");
}

fn any_position() -> impl Strategy<Value = Position> {
    prop_oneof![
        position(),
        promoting_position(),
        en_passant_position(),
        castling_position()
    ]
}

/// A tablebase whose slices the cases share, as those of a batch do.
static SHARED: LazyLock<Tablebase> = LazyLock::new(|| Tablebase::new(answering_first()));

#[test]
#[ignore = "stores many tables"]
fn the_answer_from_slices_is_that_from_the_stored_table() {
    let folder = tempfile::tempdir().unwrap();
    let stored = always_reading(Options::default().folder(folder.path()));
    let positions: Vec<Position> = seeded(any_position()).take(2000).collect();
    for (number, position) in positions.iter().enumerate() {
        // Storing every kingless ending too would double the time.
        let has_both_kings = position.material().to_string().starts_with('K');
        let tables = if has_both_kings { &stored } else { &*IN_MEMORY };
        assert_same_answer(&SHARED, tables, position);
        if number < 24 {
            assert_same_answer(&Tablebase::new(answering_first()), tables, position);
        }
    }
}

#[test]
#[ignore = "takes seconds"]
fn a_first_answer_writes_nothing_and_is_reused() {
    let folder = tempfile::tempdir().unwrap();
    let tablebase = Tablebase::new(answering_first().folder(folder.path()));
    let known = tablebase.solving_up_to(0);
    let position: Position = "8/8/3k4/8/1p6/8/4P3/4K3 w".parse().unwrap();
    assert!(matches!(known.value(&position), Err(Error::Missing { .. })));

    assert_same_answer(&tablebase, &IN_MEMORY, &position);
    assert_same_answer(&known, &IN_MEMORY, &position);
    assert_same_answer(
        &known,
        &IN_MEMORY,
        &"8/3k4/8/8/6p1/8/3P4/K7 b".parse().unwrap(),
    );
    assert!(tablebase.stored().unwrap().is_empty());
    // Pawns never go back.
    let behind = known.value(&"8/8/3k4/1p6/8/8/4P3/4K3 w".parse().unwrap());
    assert!(matches!(behind, Err(Error::Missing { .. })));

    tablebase.build(&[position.material()]).unwrap();
    assert_same_answer(
        &known,
        &IN_MEMORY,
        &"8/8/3k4/1p6/8/8/4P3/4K3 w".parse().unwrap(),
    );
}

#[test]
fn a_first_answer_is_refused_if_it_cannot_fit_and_six_men_are_not_begun() {
    let tablebase = Tablebase::new(answering_first().memory(200 << 20));
    let rook_ending = tablebase.value(&"1K1k4/1P6/8/8/8/8/r7/2R5 w".parse().unwrap());
    let needed = 300 << 20..900 << 20;
    assert!(
        matches!(rook_ending, Err(Error::MemoryLimit { needed: bytes, allowed, .. }) if needed.contains(&bytes) && allowed == 200 << 20)
    );
    let six_men = tablebase.value(&"k7/pp6/8/8/8/8/PP6/K7 w".parse().unwrap());
    assert!(matches!(six_men, Err(Error::Missing { .. })));
}

#[test]
fn a_cache_that_must_drop_its_slices_still_answers() {
    let tablebase = Tablebase::new(answering_first().memory(110 << 20));
    let first: Position = "8/8/1QK2kr1/8/8/8/8/8 w".parse().unwrap();
    assert_same_answer(&tablebase, &IN_MEMORY, &first);
    for name in [
        "KQvKB", "KQvKN", "KRvKB", "KRvKN", "KBNvK", "KBvKN", "KRvKP",
    ] {
        let position = IN_MEMORY
            .pick(material(name), Default::default(), 1)
            .unwrap()
            .unwrap();
        assert_same_answer(&tablebase, &IN_MEMORY, &position);
    }
    assert!(matches!(
        tablebase.solving_up_to(0).value(&first),
        Err(Error::Missing { .. })
    ));
}

#[test]
fn first_answers_and_castling_show_progress_and_can_be_cancelled() {
    for fen in ["8/8/3k4/8/1p6/8/4P3/4K3 w", "4k3/8/8/8/8/8/3P4/4K2R w K"] {
        let position: Position = fen.parse().unwrap();
        let tablebase = Tablebase::new(answering_first());
        let stopped = tablebase.watched(|progress| {
            if progress.fraction() > 0.3 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        assert!(
            matches!(stopped.value(&position), Err(Error::Cancelled)),
            "{fen}"
        );

        let ends = Arc::new(AtomicUsize::new(0));
        let counted = ends.clone();
        let watched = tablebase.watched(move |progress| {
            counted.fetch_add(usize::from(progress.fraction() == 1.0), Ordering::Relaxed);
            ControlFlow::Continue(())
        });
        assert_eq!(
            watched.value(&position).unwrap(),
            IN_MEMORY.value(&position).unwrap()
        );
        assert_eq!(ends.load(Ordering::Relaxed), 1);
    }
}

#[test]
fn an_answer_does_not_wait_for_a_build() {
    let folder = tempfile::tempdir().unwrap();
    let tablebase = Tablebase::new(answering_first().folder(folder.path()));
    let meeting = Arc::new(Barrier::new(2));
    let builder_meets = meeting.clone();
    let has_met = AtomicBool::new(false);
    let held_up = tablebase.watched(move |_| {
        if !has_met.swap(true, Ordering::Relaxed) {
            builder_meets.wait();
            builder_meets.wait();
        }
        ControlFlow::Break(())
    });
    std::thread::scope(|scope| {
        scope.spawn(|| held_up.build(&[material("KRvK")]));
        meeting.wait();
        let value = tablebase.value(&"8/8/8/4k3/8/8/8/R3K3 w".parse().unwrap());
        meeting.wait();
        assert_eq!(value.unwrap().dtm(), Some(27));
    });
}

#[test]
fn with_one_thread_all_is_done_on_the_callers() {
    let folder = tempfile::tempdir().unwrap();
    let caller = std::thread::current().id();
    let options = answering_first()
        .folder(folder.path())
        .threads(1)
        .on_progress(move |_| {
            assert_eq!(std::thread::current().id(), caller);
            ControlFlow::Continue(())
        });
    let tablebase = Tablebase::new(options);
    assert_same_answer(
        &tablebase,
        &IN_MEMORY,
        &"8/8/1QK2kr1/8/8/8/8/8 w".parse().unwrap(),
    );
    tablebase.build(&[material("KPvK")]).unwrap();
}

/// Some positions of each ending, with their pawns near each other, so that they share most of their slices.
fn compare_five_men(folder: &Path, endings: &[Material]) {
    let stored = Tablebase::new(Options::default().folder(folder));
    for &ending in endings {
        let first = Tablebase::new(answering_first());
        for turn in [Color::White, Color::Black] {
            let query = matebase::Query::default().turn(turn);
            let mut position = stored.pick(ending, query, 5).unwrap().unwrap();
            for ply in 0..40 {
                assert_same_answer(&first, &stored, &position);
                let mut moves = position.moves();
                moves.retain(|legal| legal.capture().or(legal.promotion()).is_none());
                let Some(next) = moves.get(ply * 7 % moves.len().max(1)) else {
                    break;
                };
                position = next.after().clone();
            }
        }
    }
}

/// `MATEBASE_ENDINGS` names others, with spaces between.
#[test]
#[ignore = "builds five-man tables"]
fn long_with_five_men_too_the_answer_from_slices_is_that_from_the_stored_table() {
    let names = std::env::var("MATEBASE_ENDINGS").unwrap_or("KRPvKR KNNvKP".into());
    with_folder(|folder| {
        compare_five_men(folder, &names.split(' ').map(material).collect::<Vec<_>>())
    });
}

#[test]
#[ignore = "builds five-man tables"]
fn long_castling_with_five_men_is_the_same_from_files_and_from_nothing() {
    with_folder(|folder| {
        let stored = Tablebase::new(Options::default().folder(folder));
        for fen in [
            "r3k3/8/8/8/8/8/3P4/4K2R w Kq",
            "4k2r/8/8/1P6/8/8/4K3/1R6 b k",
        ] {
            let first = Tablebase::new(answering_first());
            let position: Position = fen.parse().unwrap();
            assert_same_answer(&first, &stored, &position);
            position
                .moves()
                .iter()
                .for_each(|legal| assert_same_answer(&first, &stored, legal.after()));
        }
    });
}

/// Against two bishops, the fifty-move rule spoils some wins both of a new queen and against a new knight.
#[test]
#[ignore = "solves five men"]
fn long_promotions_into_cursed_results_are_the_same_whichever_have_files() {
    let placed = (any::<bool>(), prop::array::uniform4(0..64u8));
    let positions = placed.prop_filter_map("illegal", |(white_moves, [a, b, c, d])| {
        let men = [
            Man::new(Color::White, Role::King, square(a)),
            Man::new(Color::White, Role::Bishop, square(b)),
            Man::new(Color::White, Role::Bishop, square(c)),
            Man::new(Color::Black, Role::King, square(d)),
            Man::new(Color::Black, Role::Pawn, square(11)),
        ];
        Position::from_men(
            men,
            if white_moves {
                Color::White
            } else {
                Color::Black
            },
        )
        .ok()
    });
    let positions = Vec::from_iter(seeded(positions).take(100_000));
    let values = |options: Options| {
        let tablebase = Tablebase::new(options);
        Vec::from_iter(
            positions
                .iter()
                .map(|position| tablebase.value(position).unwrap()),
        )
    };
    let solved = values(answering_first());
    let cursed = solved
        .iter()
        .filter(|value| value.dtm().is_some() && value.dtz().is_none());
    assert!(cursed.count() > 100);
    for stored in ["KBBvKN", "KBBvKQ", "KBBvKN KBBvKB KBBvKR KBBvKQ"] {
        let folder = tempfile::tempdir().unwrap();
        let endings = Vec::from_iter(stored.split(' ').map(material));
        let builder = Tablebase::new(Options::default().folder(folder.path()));
        builder.build(&endings).unwrap();
        assert!(
            values(answering_first().folder(folder.path())) == solved,
            "{stored}"
        );
    }
}
