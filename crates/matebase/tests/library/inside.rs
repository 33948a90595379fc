//! The tests that need to see inside a tablebase.

use std::fs;
use std::path::Path;
use std::sync::Mutex;

use matebase::inside::{alter, always_reading, at_every_level, fingerprint};
use matebase::{Check, Error, Material, Metric, Options, Position, Tablebase};

use crate::{IN_MEMORY, material, testdata};

fn built_fingerprint(tablebase: &Tablebase, material: Material) -> u64 {
    tablebase.build(&[material]).unwrap();
    fingerprint(tablebase, material)
}

/// The tables that these hashes pin have passed the verifier on every position.
#[test]
fn every_small_ending_keeps_its_fingerprint() {
    let kingless = ["RRvK", "PPvK", "QNvKB", "RPvKP"].map(material);
    let endings = Material::up_to(4).unwrap().into_iter().chain(kingless);
    let found: String = endings
        .map(|material| {
            format!(
                "{material} {:016x}\n",
                built_fingerprint(&IN_MEMORY, material)
            )
        })
        .collect();
    let pinned = fs::read_to_string(testdata("fingerprints.txt")).unwrap();
    assert!(
        found.lines().eq(pinned.lines()),
        "the fingerprints are now:\n{found}"
    );
}

#[test]
fn values_and_files_depend_on_neither_threads_nor_instructions() {
    // Between them, these put every role in each of the inner slots.
    for material in ["KQvKR", "KBNvK", "KPvK", "QQvKR", "NNvKB"].map(material) {
        for tablebase in at_every_level(&Options::default()) {
            assert_eq!(
                fingerprint(&tablebase, material),
                built_fingerprint(&IN_MEMORY, material),
                "{material}"
            );
        }
    }
    let folder = tempfile::tempdir().unwrap();
    for tablebase in at_every_level(&Options::default().folder(folder.path())) {
        tablebase.build(&[material("KPvK")]).unwrap();
        tablebase
            .verify(
                material("KPvK"),
                Check::Sample {
                    positions: 1,
                    seed: 1,
                },
            )
            .unwrap();
        let path = folder.path().join("KPvK.mtb");
        let released = fs::read(testdata("format-1/KPvK.mtb")).unwrap();
        assert!(fs::read(&path).unwrap() == released);
        fs::remove_file(&path).unwrap();
        matebase::inside::build_paged(&tablebase, material("KPvK"), (24, Some(0)), &|_| Ok(()))
            .unwrap();
        assert!(fs::read(&path).unwrap() == released);
        fs::remove_file(path).unwrap();
    }
}

fn rook_position() -> Position {
    "8/8/8/4k3/8/8/8/1R2K3 w".parse().unwrap()
}

#[test]
fn the_verifier_catches_one_altered_value() {
    let position = rook_position();
    for metric in [Metric::Dtm, Metric::Dtz] {
        let tablebase = Tablebase::default();
        let plies = tablebase.value(&position).unwrap().dtm().unwrap() as u16 + 2;
        assert!(tablebase.verify(position.material(), Check::Whole).unwrap() > 50_000);

        alter(&tablebase, &position, metric, plies);
        assert!(matches!(
            tablebase.verify(position.material(), Check::Whole),
            Err(Error::Inconsistent { .. })
        ));
    }
}

#[test]
fn a_mate_too_deep_for_a_byte_survives_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let tablebase = Tablebase::new(Options::default().folder(folder.path()));
    alter(&tablebase, &rook_position(), Metric::Dtm, 1097);
    assert_eq!(tablebase.value(&rook_position()).unwrap().dtm(), Some(1097));
}

/// Builds read promotions from files only for five men, but the code is the same for fewer.
#[test]
fn promotions_from_files_are_those_from_memory() {
    let folder = tempfile::tempdir().unwrap();
    let files = always_reading(Options::default().folder(folder.path()));
    for material in ["KPvK", "KRvKP", "PPvK", "RvKP", "QPvK"].map(material) {
        files.build(&[material]).unwrap();
        assert_eq!(
            fingerprint(&files, material),
            built_fingerprint(&IN_MEMORY, material),
            "{material}"
        );
    }
}

/// Builds one table of a folder anew through pages, until so much is done. Gives the first share that it reported.
fn build_paged(
    folder: &Path,
    material: Material,
    paging: (usize, Option<u64>),
    until: f64,
) -> (Result<(), Error>, f64) {
    let tablebase = Tablebase::new(Options::default().folder(folder).threads(2));
    let first = Mutex::new(None);
    let tick = |share: f64| {
        first.lock().unwrap().get_or_insert(share);
        if share > until {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    };
    let built = matebase::inside::build_paged(&tablebase, material, paging, &tick);
    (built, first.into_inner().unwrap().unwrap_or(0.0))
}

/// A folder with all that the ending needs, and the bytes of its own file, which is not there.
fn all_but(material: Material, folder: &Path) -> Vec<u8> {
    Tablebase::new(Options::default().folder(folder))
        .build(&[material])
        .unwrap();
    let path = folder.join(format!("{material}.mtb"));
    let bytes = fs::read(&path).unwrap();
    fs::remove_file(path).unwrap();
    bytes
}

#[test]
#[ignore = "builds each table twice"]
fn a_file_is_the_same_through_pages_and_through_the_spool() {
    let folder = tempfile::tempdir().unwrap();
    for (name, slices, spool) in [
        // All seeds go to the disk, and then only those that find no room.
        ("KQvKR", 1, Some(0)),
        ("KQvKR", 1, Some(64 << 10)),
        ("KRvKP", 3, None),
        ("KPvK", 1, Some(0)),
        ("KPvKP", 50, None),
        ("RRRvK", 1, Some(0)),
        ("RPvK", 1, None),
    ] {
        let whole = all_but(material(name), folder.path());
        build_paged(folder.path(), material(name), (slices, spool), 1.0)
            .0
            .unwrap();
        assert!(
            fs::read(folder.path().join(format!("{name}.mtb"))).unwrap() == whole,
            "{name}"
        );
        assert!(!folder.path().join(format!("{name}.work")).exists());
    }
}

#[test]
fn a_stopped_build_goes_on_from_its_pages_and_trusts_no_damaged_one() {
    let folder = tempfile::tempdir().unwrap();
    let whole = all_but(material("KPvK"), folder.path());
    let work = folder.path().join("KPvK.work");
    let build = |until| build_paged(folder.path(), material("KPvK"), (1, Some(0)), until);
    assert!(matches!(build(0.1), (Err(Error::Cancelled), 0.0)));
    assert!(matches!(build(0.4), (Err(Error::Cancelled), 0.1..0.25)));

    // A crash may tear the list.
    let list = fs::read(work.join("list")).unwrap();
    fs::write(work.join("list"), &list[..list.len() - 50]).unwrap();
    assert!(matches!(build(0.52), (Err(Error::Cancelled), 0.3..0.45)));

    let pages = fs::read(work.join("pages")).unwrap();
    fs::write(
        work.join("pages"),
        pages.iter().map(|byte| byte ^ 1).collect::<Vec<u8>>(),
    )
    .unwrap();
    assert!(matches!(build(1.0).0, Err(Error::Damaged { path, .. }) if path == work));
    fs::write(work.join("pages"), pages).unwrap();

    assert!(matches!(build(1.0), (Ok(()), 0.5..)));
    assert!(fs::read(folder.path().join("KPvK.mtb")).unwrap() == whole);
}
