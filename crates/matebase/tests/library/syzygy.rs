//! Exported files, as shakmaty-syzygy reads them.

use std::fs;
use std::io::{Seek, SeekFrom, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use matebase::inside::at_every_level;
use matebase::{Category, Error, Material, Options, Position, SyzygyExport, Tablebase};
use rayon::prelude::*;
use shakmaty::fen::Fen;
use shakmaty::{
    CastlingMode, Chess, Color, EnPassantMode, FromSetup, Piece, Position as _, Setup, Square,
};
use shakmaty_syzygy::{Dtz, MaybeRounded, Wdl};
use tempfile::TempDir;

use crate::{IN_MEMORY, material, testdata, with_folder};

type Reader = shakmaty_syzygy::Tablebase<Chess>;

fn export(tablebase: &Tablebase, endings: &[Material]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    SyzygyExport::plan(tablebase, folder.path(), endings)
        .unwrap()
        .run()
        .unwrap();
    folder
}

fn reader(folder: &Path) -> Reader {
    let mut reader = Reader::new();
    reader.add_directory(folder).unwrap();
    reader
}

fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths
        .map(|path| (path.file_name().unwrap().into(), fs::read(path).unwrap()))
        .collect();
    files.sort();
    files
}

/// The men on the squares that the digits of `number` give, in base 64. Its last bit is the side to move.
fn place(ending: Material, first: Color, number: u64) -> Option<Chess> {
    let name = ending.to_string();
    let mut setup = Setup::empty();
    setup.turn = Color::from_white(number & 1 == 0);
    let mut digits = number >> 1;
    for (color, letters) in [first, !first].into_iter().zip(name.split('v')) {
        for letter in letters.chars() {
            let square = Square::new(digits as u32 % 64);
            digits /= 64;
            if setup.board.occupied().contains(square) {
                return None;
            }
            setup
                .board
                .set_piece_at(square, Piece::from_char(letter)?.role.of(color));
        }
    }
    Chess::from_setup(setup, CastlingMode::Standard).ok()
}

/// With either colour as the side named first.
fn sample(ending: Material, count: usize) -> Vec<Chess> {
    let mut random = fastrand::Rng::with_seed(16);
    let attempt = || place(ending, Color::from_white(random.bool()), random.u64(..));
    std::iter::repeat_with(attempt)
        .flatten()
        .take(count)
        .collect()
}

fn fen(chess: &Chess) -> String {
    Fen::from_position(chess, EnPassantMode::Legal).to_string()
}

fn assert_agrees(reader: &Reader, ours: &Tablebase, chess: &Chess) {
    let position: Position = fen(chess).parse().unwrap();
    let value = ours.value(&position).unwrap();
    let wdl = match value.category() {
        Category::Win => Wdl::Win,
        Category::CursedWin => Wdl::CursedWin,
        Category::Draw => Wdl::Draw,
        Category::BlessedLoss => Wdl::BlessedLoss,
        Category::Loss => Wdl::Loss,
    };
    assert_eq!(
        reader.probe_wdl_after_zeroing(chess).unwrap(),
        wdl,
        "{position}"
    );
    let dtz = reader.probe_dtz(chess).unwrap();
    if let Some(plies) = value.dtz().filter(|&plies| plies <= 100) {
        // A reader gives -1 when mated.
        let expected = Dtz(wdl.signum() * plies.max(1) as i32);
        assert!(
            matches!(dtz, MaybeRounded::Precise(dtz) if dtz == expected),
            "{position}: {dtz:?}, not {plies}"
        );
    } else if wdl != Wdl::Draw {
        assert!(
            dtz.ignore_rounding().0 * wdl.signum() > 100,
            "{position}: {dtz:?}"
        );
        assert_follows_from_its_moves(reader, chess);
    }
}

/// The format may round a DTZ above 100 down by one.
fn assert_follows_from_its_moves(reader: &Reader, chess: &Chess) {
    let dtz = |chess: &Chess| reader.probe_dtz(chess).unwrap().ignore_rounding().0;
    let worth = |step| {
        let after = chess.clone().play(step).unwrap();
        if step.is_zeroing() || after.is_checkmate() {
            return Dtz::before_zeroing(-reader.probe_wdl_after_zeroing(&after).unwrap()).0;
        }
        let theirs = dtz(&after);
        -theirs - theirs.signum()
    };
    let moves = chess.legal_moves().into_iter().map(worth);
    let best = moves
        .max_by_key(|&dtz| (dtz.signum(), -dtz))
        .unwrap_or(-i32::from(chess.is_check()));
    let stored = dtz(chess);
    let rounding = u32::from(best.abs().min(stored.abs()) > 100);
    assert!(
        stored.abs_diff(best) <= rounding,
        "{}: {stored}, not {best}",
        fen(chess)
    );
}

#[test]
#[ignore = "solves five-man endings"]
fn a_dtz_over_100_is_that_of_the_exported_files() {
    with_folder(|tables| {
        let endings = ["KBBvKN", "KNNvKP"].map(material);
        let folder = export(&Tablebase::default(), &endings);
        let reader = reader(folder.path());
        let ours = Tablebase::new(Options::default().folder(tables));
        for ending in endings {
            // Each file of a pawn takes solving of its own.
            let on_one_file = |chess: &Chess| {
                chess
                    .board()
                    .pawns()
                    .into_iter()
                    .all(|pawn| pawn.file().char() == 'c')
            };
            let positions = sample(ending, 20_000).into_iter().filter(on_one_file);
            let with_ours =
                positions.map(|chess| (fen(&chess).parse::<Position>().unwrap(), chess));
            let is_long = |position: &Position| {
                let value = ours.value(position).unwrap();
                value.dtm().is_some() && value.dtz().is_none()
            };
            let long = Vec::from_iter(with_ours.filter(|(position, _)| is_long(position)));
            assert!(long.len() > 100, "{ending}");
            for (position, chess) in long {
                let theirs = reader
                    .probe_dtz(&chess)
                    .unwrap()
                    .ignore_rounding()
                    .0
                    .unsigned_abs();
                let plies = ours.dtz(&position).unwrap().unwrap();
                assert!(
                    plies > 100 && (theirs..=theirs + 1).contains(&plies),
                    "{position}: {plies}, not {theirs}"
                );
                let analysis = ours.probe(&position).unwrap();
                assert!(
                    analysis
                        .moves()
                        .iter()
                        .any(|(_, value)| value.dtz() == Some(plies)),
                    "{position}"
                );
            }
        }
        drop(reader);
        assert_same_files_without_handing_on(folder.path());
    });
}

/// KNNvKP has taken over the results of its promotions. With only one of those in its export, it must solve them.
fn assert_same_files_without_handing_on(folder: &Path) {
    let together = contents(folder);
    for name in ["KNNvKP.rtbw", "KNNvKP.rtbz", "KNNvKB.rtbw"] {
        fs::remove_file(folder.join(name)).unwrap();
    }
    let rest = SyzygyExport::plan(&Tablebase::default(), folder, &[material("KNNvKP")]);
    rest.unwrap().run().unwrap();
    assert!(contents(folder) == together);
}

fn assert_sample_agrees(reader: &Reader, ours: &Tablebase, ending: Material, count: usize) {
    sample(ending, count)
        .par_iter()
        .for_each(|chess| assert_agrees(reader, ours, chess));
}

#[test]
fn each_kind_of_index_is_read_with_our_values() {
    let endings = ["KPvK", "KQvKR", "KRRvK", "KRvKR"].map(material);
    let folder = export(&Tablebase::default(), &endings);
    let reader = reader(folder.path());
    for ending in endings {
        assert_sample_agrees(&reader, &IN_MEMORY, ending, 1000);
    }
}

#[test]
#[ignore = "takes seconds"]
fn the_bytes_are_the_same_on_every_processor_and_with_any_threads() {
    let endings = [material("KPvK")];
    let expected = contents(export(&Tablebase::default(), &endings).path());
    assert_eq!(expected.len(), 10);
    for tablebase in at_every_level(&Options::default().threads(1)) {
        assert!(contents(export(&tablebase, &endings).path()) == expected);
    }
}

/// The header of KRvK.rtbw, zeros up to `len`, and the checksum that the generator gives those bytes.
fn assert_checksum(len: u64, checksum: u128) {
    let folder = tempfile::tempdir().unwrap();
    let plan = || SyzygyExport::plan(&IN_MEMORY, folder.path(), &[material("KRvK")]);
    let mut file = fs::File::create(folder.path().join("KRvK.rtbw")).unwrap();
    file.write_all(b"\x71\xe8\x23\x5d\x31\x00\x66\x44\xee")
        .unwrap();
    for (checksum, is_sound) in [(checksum, true), (checksum ^ 1, false)] {
        file.seek(SeekFrom::Start(len)).unwrap();
        file.write_all(&checksum.to_be_bytes()).unwrap();
        assert_eq!(plan().is_ok(), is_sound, "{len}");
    }
}

#[test]
fn the_checksum_is_the_generators() {
    assert_checksum(64, 0x0f9de596636e96747ec0a3af843a8da9);
    assert_checksum(192, 0x74979c9a6c3638f1624ff8ba9ff2cce6);
    assert_checksum(256, 0x40f0d1d9de16f9c4ac647391efd5ce83);
    assert_checksum(960, 0xf2a9e2bf1b96fc2219d6523de9751f56);
    assert_checksum(16 << 20, 0xd40b9dd2ad1e03d8558ffa00698504e1);
    assert_checksum((16 << 20) + 64, 0x009f16a1d95d2fb18f04ba9e286b2286);
}

#[test]
#[ignore = "hashes gigabytes"]
fn the_checksum_is_the_generators_on_both_sides_of_28_chunks() {
    assert_checksum(28 * (16 << 20), 0xb706996fc5ea32ad6c0e1495a4cf986a);
    assert_checksum(28 * (16 << 20) + 64, 0xce4ae82af57074d1e180db7509e2b5de);
}

#[test]
fn progress_ends_with_one_and_a_cancelled_export_keeps_only_whole_files() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let record = seen.clone();
    let watched = Tablebase::default().watched(move |progress| {
        record.lock().unwrap().push(progress.fraction());
        ControlFlow::Continue(())
    });
    export(&watched, &["KBvK", "KRvK"].map(material));
    let seen = seen.lock().unwrap();
    assert!(
        seen.is_sorted() && seen.len() > 4 && seen.last() == Some(&1.0),
        "{seen:?}"
    );

    let impatient = Tablebase::default().watched(|progress| match progress.fraction() {
        ..0.8 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    let folder = tempfile::tempdir().unwrap();
    let plan =
        || SyzygyExport::plan(&impatient, folder.path(), &["KBvK", "KRvK"].map(material)).unwrap();
    assert!(matches!(plan().run(), Err(Error::Cancelled)));
    assert_eq!(
        (contents(folder.path()).len(), plan().missing()),
        (2, vec![material("KBvK")])
    );
}

#[test]
#[ignore = "takes some seconds"]
fn every_position_of_three_men_and_a_sample_of_four() {
    let endings = Material::up_to(4).unwrap();
    let folder = export(&Tablebase::default(), &endings);
    let reader = reader(folder.path());
    for ending in endings {
        assert_sample_agrees(&reader, &IN_MEMORY, ending, 4000);
        if ending.men() == 3 {
            let positions = (0..2 << 18)
                .into_par_iter()
                .filter_map(|number| place(ending, Color::White, number));
            positions.for_each(|chess| assert_agrees(&reader, &IN_MEMORY, &chess));
        }
    }
}

#[test]
#[ignore = "takes some seconds"]
fn cursed_wins_have_their_dtz_when_memory_is_short() {
    let endings = [material("KBBvKN")];
    let plan = |tablebase: &Tablebase| SyzygyExport::plan(tablebase, "nowhere", &endings).unwrap();
    let roomy = plan(&Tablebase::default());
    let thrifty = Tablebase::new(Options::default().memory(roomy.memory() - 1));
    assert!(plan(&thrifty).disk() > roomy.disk());
    let folder = export(&thrifty, &endings);
    let reader = reader(folder.path());

    let positions = sample(endings[0], 3000);
    positions
        .par_iter()
        .for_each(|chess| assert_follows_from_its_moves(&reader, chess));
    let ours = Tablebase::default();
    for chess in &positions {
        assert_agrees(&reader, &ours, chess);
    }
    let dtz = |chess: &Chess| reader.probe_dtz(chess).unwrap().ignore_rounding().0;
    assert!(positions.iter().any(|chess| dtz(chess) > 110));
    let answers = fs::read_to_string(testdata("answers/five-men-dtz.tsv")).unwrap();
    let mut checked = 0;
    for row in answers
        .lines()
        .skip(1)
        .map(|row| Vec::from_iter(row.split('\t')))
    {
        if row[0].parse::<Position>().unwrap().material() == endings[0] {
            let chess = row[0]
                .parse::<Fen>()
                .unwrap()
                .into_position(CastlingMode::Standard);
            let plies = dtz(&chess.unwrap()).abs();
            assert!(
                if row[2] == "?" {
                    plies > 100
                } else {
                    plies == row[2].parse().unwrap_or(0)
                },
                "{row:?}"
            );
            checked += 1;
        }
    }
    assert!(checked > 10);
}

/// The folder that `MATEBASE_SYZYGY` names, and its endings.
fn exported() -> (Reader, Vec<Material>) {
    let folder =
        PathBuf::from(std::env::var_os("MATEBASE_SYZYGY").expect("MATEBASE_SYZYGY names a folder"));
    let mut endings = Material::up_to(6).unwrap();
    endings.retain(|ending| folder.join(format!("{ending}.rtbz")).exists());
    assert!(!endings.is_empty());
    (reader(&folder), endings)
}

#[test]
#[ignore = "needs an export in MATEBASE_SYZYGY, and builds our table of each ending there"]
fn long_exported_files_agree_with_our_tables() {
    let (reader, endings) = exported();
    with_folder(|tables| {
        let ours = Tablebase::new(Options::default().folder(tables));
        for ending in endings {
            ours.build(&[ending]).unwrap();
            assert_sample_agrees(&reader, &ours, ending, 100_000);
            println!("{ending} agrees");
        }
    });
}

#[test]
#[ignore = "needs an export in MATEBASE_SYZYGY"]
fn long_exported_files_follow_from_their_moves() {
    let (reader, endings) = exported();
    for ending in endings {
        sample(ending, 2000)
            .par_iter()
            .for_each(|chess| assert_follows_from_its_moves(&reader, chess));
    }
}
