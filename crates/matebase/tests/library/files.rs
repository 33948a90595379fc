//! Table files: nothing is lost, and no wrong value is ever given.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use matebase::{Check, Error, Material, Options, Position, Tablebase};

use crate::{IN_MEMORY, material, testdata, with_folder};

fn open(folder: &Path) -> Tablebase {
    Tablebase::new(Options::default().folder(folder))
}

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

fn rook_position() -> Position {
    "8/8/8/4k3/8/8/8/R3K3 w".parse().unwrap()
}

#[test]
fn format_1_still_opens() {
    let tablebase = Tablebase::new(
        Options::default()
            .folder(testdata("format-1"))
            .build_on_demand(0),
    );
    assert_eq!(tablebase.value(&rook_position()).unwrap().dtm(), Some(27));
    let stored = tablebase.stored().unwrap();
    assert_eq!(stored.len(), 7);
    for (material, _) in stored {
        assert!(
            tablebase.verify(material, Check::Whole).unwrap() > 20_000,
            "{material}"
        );
    }
}

#[test]
fn every_value_in_a_file_follows_from_its_moves() {
    let folder = tempfile::tempdir().unwrap();
    let tablebase = open(folder.path());
    for name in ["KRRvK", "PPvK", "PvKP"] {
        tablebase.build(&[material(name)]).unwrap();
        assert!(
            tablebase
                .verify(
                    material(name),
                    Check::Sample {
                        positions: 50_000,
                        seed: 7
                    }
                )
                .unwrap()
                >= 50_000
        );
    }
}

#[test]
fn verify_catches_a_flipped_bit_in_every_byte() {
    let folder = tempfile::tempdir().unwrap();
    let (tablebase, path) = (open(folder.path()), folder.path().join("KNvK.mtb"));
    tablebase.build(&[material("KNvK")]).unwrap();
    let sound = fs::read(&path).unwrap();
    for at in 0..sound.len() {
        let mut bytes = sound.clone();
        bytes[at] ^= 1 << (at % 8);
        fs::write(&path, bytes).unwrap();
        let error = tablebase
            .verify(material("KNvK"), Check::Checksums)
            .unwrap_err();
        assert!(error.to_string().contains("KNvK.mtb"), "byte {at}: {error}");
    }
}

#[test]
fn a_damaged_file_gives_an_error_or_the_right_value_and_deleting_it_cures() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("KRvK.mtb");
    open(folder.path())
        .build(&[material("KRvK"), material("KQvK")])
        .unwrap();
    let (sound, right) = (
        fs::read(&path).unwrap(),
        IN_MEMORY.value(&rook_position()).unwrap(),
    );

    let mut refused = 0;
    for at in (12..sound.len()).step_by(97) {
        let mut bytes = sound.clone();
        bytes[at] ^= 0x10;
        fs::write(&path, bytes).unwrap();
        match open(folder.path()).value(&rook_position()) {
            Ok(value) => assert_eq!(value, right),
            Err(error) => refused += usize::from(matches!(error, Error::Damaged { .. })),
        }
    }
    assert!(refused > 10);

    let longer = [&sound[..], &[0]].concat();
    let queen = fs::read(folder.path().join("KQvK.mtb")).unwrap();
    for bytes in [
        &[][..],
        &sound[..20],
        &sound[..sound.len() - 1],
        &longer,
        &queen,
    ] {
        fs::write(&path, bytes).unwrap();
        let tablebase = open(folder.path());
        let error = tablebase.value(&rook_position()).unwrap_err().to_string();
        assert!(
            error.contains("KRvK.mtb") && error.contains("delete it"),
            "{error}"
        );
        fs::remove_file(&path).unwrap();
        assert_eq!(tablebase.value(&rook_position()).unwrap(), right);
    }
}

#[test]
fn a_newer_file_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let (path, bytes) = (
        folder.path().join("KRvK.mtb"),
        b"MATEBASE\x02\0\x01\0 and who knows what",
    );
    fs::write(&path, bytes).unwrap();
    assert!(matches!(
        open(folder.path()).value(&rook_position()),
        Err(Error::NewerFormat { version: 2, .. })
    ));
    assert!(matches!(
        open(folder.path()).build(&[material("KPvK")]),
        Err(Error::NewerFormat { .. })
    ));
    assert_eq!(fs::read(&path).unwrap(), bytes);
}

#[test]
fn many_askers_build_a_table_once() {
    let folder = tempfile::tempdir().unwrap();
    let writers = Arc::new(AtomicUsize::new(0));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            // Each has its own tablebase, as a process would. Only one who writes the file reports half done.
            let writers = writers.clone();
            let tablebase = Arc::new(Tablebase::new(
                Options::default()
                    .folder(folder.path())
                    .on_progress(move |progress| {
                        writers
                            .fetch_add(usize::from(progress.fraction() == 0.5), Ordering::Relaxed);
                        ControlFlow::Continue(())
                    }),
            ));
            for tablebase in [tablebase.clone(), tablebase] {
                scope.spawn(move || {
                    assert_eq!(tablebase.value(&rook_position()).unwrap().dtm(), Some(27))
                });
            }
        }
    });
    assert_eq!(
        (writers.load(Ordering::Relaxed), names(folder.path())),
        (1, vec!["KRvK.mtb".into()])
    );
}

#[test]
fn cancelling_keeps_whole_tables_only_and_the_next_build_carries_on() {
    let folder = tempfile::tempdir().unwrap();
    let stop = |progress: matebase::Progress| match progress.material().to_string() == "KPvK" {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let cancelled = Tablebase::new(Options::default().folder(folder.path()).on_progress(stop));
    assert!(matches!(
        cancelled.build(&[material("KPvK")]),
        Err(Error::Cancelled)
    ));
    assert_eq!(
        names(folder.path()),
        ["KBvK.mtb", "KNvK.mtb", "KQvK.mtb", "KRvK.mtb"]
    );

    for name in ["KQvKR.mtb.part", "KQvKR.mtb.part.new"] {
        fs::write(folder.path().join(name), "left by a killed build").unwrap();
    }
    fs::write(folder.path().join("notes.mtb.part"), "not ours").unwrap();
    assert_eq!(
        open(folder.path())
            .plan(&[material("KPvK")])
            .unwrap()
            .missing(),
        [material("KPvK")]
    );
    open(folder.path()).build(&[material("KPvK")]).unwrap();
    assert_eq!(
        names(folder.path()),
        [
            "KBvK.mtb",
            "KNvK.mtb",
            "KPvK.mtb",
            "KQvK.mtb",
            "KRvK.mtb",
            "notes.mtb.part"
        ]
    );
}

/// Builds KRvK, while a folder takes the table's name as soon as it is solved.
fn build_with_the_name_taken(folder: &Path) -> Result<(), Error> {
    let name = folder.join("KRvK.mtb");
    let tablebase = open(folder).watched(move |progress| {
        if progress.fraction() == 0.5 {
            fs::create_dir_all(&name).unwrap();
        }
        ControlFlow::Continue(())
    });
    tablebase.build(&[material("KRvK")])
}

#[test]
#[ignore = "takes seconds"]
fn a_rename_is_tried_again_and_a_table_that_cannot_be_renamed_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let [name, draft] = ["KRvK.mtb", "KRvK.mtb.part.new"].map(|name| folder.path().join(name));
    let error = build_with_the_name_taken(folder.path()).unwrap_err();
    assert!(error.to_string().contains("KRvK.mtb.part.new"), "{error}");
    let kept = fs::read(&draft).unwrap();
    fs::remove_file(&draft).unwrap();
    fs::remove_dir(&name).unwrap();

    std::thread::scope(|scope| {
        let build = scope.spawn(|| build_with_the_name_taken(folder.path()));
        while !build.is_finished() && fs::read(&draft).ok().as_ref() != Some(&kept) {
            std::thread::sleep(Duration::from_millis(50));
        }
        fs::remove_dir(&name).unwrap();
        build.join().unwrap().unwrap();
    });
    assert!(fs::read(&name).unwrap() == kept);
    assert_eq!(names(folder.path()), ["KRvK.mtb"]);
}

#[cfg(unix)]
#[test]
fn nothing_is_written_or_removed_through_a_link() {
    use std::os::unix::fs::symlink;
    let [folder, other] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [ours, theirs] = [folder.path(), other.path()];
    let victim = theirs.join("pages");
    fs::write(&victim, "not ours").unwrap();
    symlink(&victim, ours.join("KQvK.mtb.part")).unwrap();
    symlink(&victim, ours.join("KRvK.mtb.part.new")).unwrap();
    symlink(theirs.join("absent"), ours.join("KBvK.mtb.part")).unwrap();
    fs::hard_link(&victim, ours.join("KNvK.mtb.part")).unwrap();
    fs::hard_link(&victim, ours.join("KPvK.mtb.part.new")).unwrap();
    open(ours).build(&[material("KPvK")]).unwrap();
    symlink(theirs, ours.join("KRvK.work")).unwrap();
    open(ours).build(&[material("KPvK")]).unwrap();
    assert_eq!(names(theirs), ["pages"]);
    assert_eq!(fs::read_to_string(&victim).unwrap(), "not ours");
    assert_eq!(names(ours).len(), 5);
}

#[cfg(unix)]
#[test]
#[ignore = "builds a five-man table"]
fn no_page_is_written_through_a_link() {
    let [folder, other] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (work, victim) = (
        folder.path().join("KNNNvK.work"),
        other.path().join("victim"),
    );
    fs::write(&victim, "not ours").unwrap();
    fs::create_dir(&work).unwrap();
    fs::hard_link(&victim, work.join("list")).unwrap();
    for name in ["pages", "scratch"] {
        std::os::unix::fs::symlink(&victim, work.join(name)).unwrap();
    }
    let thrifty = Tablebase::new(Options::default().folder(folder.path()).memory(400_000_000));
    thrifty.build(&[material("KNNNvK")]).unwrap();
    assert_eq!(fs::read_to_string(&victim).unwrap(), "not ours");
    assert!(!work.exists());
}

#[test]
fn a_job_that_cannot_fit_is_refused_before_it_starts() {
    let folder = tempfile::tempdir().unwrap();
    let tablebase = Tablebase::new(Options::default().folder(folder.path()).memory(100 << 20));
    let error = tablebase.build(&[material("KRBvKR")]).unwrap_err();
    assert!(
        matches!(error, Error::MemoryLimit { needed, allowed, .. } if needed > 242_000_000 && allowed == 100 << 20)
    );
    assert!(names(folder.path()).is_empty());
}

#[test]
fn a_tablebase_is_shared_between_threads() {
    let folder = tempfile::tempdir().unwrap();
    let fens = [
        "8/8/8/4k3/8/8/8/R3K3 w",
        "8/8/8/4k3/8/8/8/R3K3 w Q",
        "8/8/8/4k3/8/8/4P3/4K3 b",
        "8/8/8/4k3/8/8/8/Q3K3 b",
    ];
    for tablebase in [
        Tablebase::default(),
        open(folder.path()),
        Tablebase::new(Options::default().answer_first()),
    ] {
        std::thread::scope(|scope| {
            for position in fens
                .iter()
                .chain(&fens)
                .map(|fen| fen.parse::<Position>().unwrap())
            {
                let tablebase = &tablebase;
                scope.spawn(move || {
                    assert_eq!(
                        tablebase.value(&position).unwrap(),
                        IN_MEMORY.value(&position).unwrap()
                    )
                });
            }
        });
    }
}

#[test]
fn seven_men_are_refused() {
    let answer = IN_MEMORY.value(&"k7/ppp5/8/8/8/8/PP6/K7 w".parse().unwrap());
    assert!(matches!(answer, Err(Error::TooManyMen { men: 7, .. })));
}

#[test]
fn a_table_that_was_deleted_is_built_again_and_an_absent_one_does_not_verify() {
    let folder = tempfile::tempdir().unwrap();
    let tablebase = open(folder.path());
    tablebase.value(&rook_position()).unwrap();
    fs::remove_file(folder.path().join("KRvK.mtb")).unwrap();
    tablebase.build(&[material("KRvK")]).unwrap();
    fs::remove_file(folder.path().join("KRvK.mtb")).unwrap();
    for tablebase in [&tablebase, &Tablebase::default()] {
        assert!(matches!(
            tablebase.verify(material("KRvK"), Check::Checksums),
            Err(Error::Missing { .. })
        ));
    }
}

#[test]
fn an_unknown_codec_is_named() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("KRvK.mtb"),
        b"MATEBASE\x01\0\x07\0 and who knows what",
    )
    .unwrap();
    let error = open(folder.path()).value(&rook_position()).unwrap_err();
    assert!(
        matches!(error, Error::NewerFormat { .. }) && error.to_string().contains("codec 7"),
        "{error}"
    );
}

#[test]
fn the_estimate_of_the_disk_is_near_the_real_files() {
    let folder = tempfile::tempdir().unwrap();
    let options = Options::default().folder(folder.path());
    let tablebase = Tablebase::new(options.threads(2).memory(64 << 30));
    for (endings, real, tolerance) in [
        (vec![material("KQvKR")], 1.22e6, 0.2),
        (Material::up_to(4).unwrap(), 18.9e6, 0.2),
        (Material::up_to(5).unwrap(), 5058e6, 0.03),
    ] {
        let ratio = tablebase.plan(&endings).unwrap().disk() as f64 / real;
        assert!((ratio - 1.0).abs() < tolerance, "{real}: {ratio}");
    }
}

#[test]
fn six_men_are_never_built_unasked_and_all_fit_in_twelve_gibibytes() {
    let folder = tempfile::tempdir().unwrap();
    let tablebase = Tablebase::new(Options::default().folder(folder.path()).memory(12 << 30));
    let ask = |fen: &str| {
        tablebase
            .value(&fen.parse().unwrap())
            .unwrap_err()
            .to_string()
    };
    assert!(ask("k7/pp6/8/8/8/8/PP6/K7 w").contains("`matebase build KPPvKPP`"));
    assert!(ask("k7/pp6/8/8/8/8/P7/R3K3 w Q").contains("castling"));
    assert!(names(folder.path()).is_empty());

    let kingless = ["QRBNPvK", "PPPPPvK", "RBNvKQP"].map(material);
    let plan = tablebase
        .plan(&[&Material::up_to(6).unwrap()[..], &kingless].concat())
        .unwrap();
    assert!(plan.memory() <= 12 << 30, "{}", plan.memory());
    assert_eq!(
        plan.needs(material("KQPvKQ")),
        [
            "KQvKQ", "KQPvK", "KQvKP", "KQQvKQ", "KQRvKQ", "KQBvKQ", "KQNvKQ"
        ]
        .map(material)
    );
    assert!(tablebase.plan(&[material("KRPvKRP")]).unwrap().disk() > 50 << 30);
}

#[test]
#[ignore = "builds five-man tables"]
fn five_men_with_one_king_follow_from_their_moves_and_are_the_same_in_little_memory() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["RNNvKB", "NNNNvK", "RRRvKN"] {
        open(folder.path()).build(&[material(name)]).unwrap();
        open(folder.path())
            .verify(
                material(name),
                Check::Sample {
                    positions: 50_000,
                    seed: 1,
                },
            )
            .unwrap();
    }
    // As with six men, the solver then has a layout of its own, and the writer takes some blocks at a time.
    for name in ["RNNvKB", "NNNNvK", "RRRvKN"] {
        let path = folder.path().join(format!("{name}.mtb"));
        let whole = fs::read(&path).unwrap();
        fs::remove_file(&path).unwrap();
        Tablebase::new(Options::default().folder(folder.path()).memory(600 << 20))
            .build(&[material(name)])
            .unwrap();
        assert!(fs::read(&path).unwrap() == whole, "{name}");
    }
}

#[test]
#[ignore = "builds a six-man table, in 9 GB"]
fn long_twins_with_two_kings_follow_from_their_moves() {
    with_folder(|folder| {
        open(folder).build(&[material("KQQQQvK")]).unwrap();
        open(folder)
            .verify(
                material("KQQQQvK"),
                Check::Sample {
                    positions: 200_000,
                    seed: 1,
                },
            )
            .unwrap();
    });
}
