//! The tests that need to see inside a tablebase. The others are in `tests/`.

use std::fs;
use std::path::Path;

use super::*;
use crate::solve::Paging;
use crate::store::{Solved, fingerprint};
use crate::table::{Decided, Table, View};

fn tables(tablebase: &Tablebase, material: Material) -> [Arc<Table>; 2] {
    tablebase.build(&[material]).unwrap();
    Metric::BOTH.map(|metric| tablebase.shelf.get(material.into(), metric).unwrap())
}

fn print(tablebase: &Tablebase, material: Material) -> u64 {
    let [dtm, dtz] = tables(tablebase, material);
    fingerprint([&dtm, &dtz])
}

fn levels() -> Vec<Level> {
    let mut levels = vec![Level::baseline(), Level::new(), Level::new()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(Level::new().as_avx2().map(Level::Avx2));
    levels
}

/// The tables that these hashes pin have passed the verifier on every position.
#[test]
fn every_small_ending_keeps_its_fingerprint() {
    let tablebase = Tablebase::default();
    let kingless = ["RRvK", "PPvK", "QNvKB", "RPvKP"].map(|name| name.parse().unwrap());
    let endings = Material::up_to(4).unwrap().into_iter().chain(kingless);
    let found: String = endings
        .map(|material| format!("{material} {:016x}\n", print(&tablebase, material)))
        .collect();
    assert!(
        found.lines().eq(include_str!("fingerprints.txt").lines()),
        "the fingerprints are now:\n{found}"
    );
}

#[test]
fn values_and_files_depend_on_neither_threads_nor_instructions() {
    let results = levels()
        .into_iter()
        .zip([2, 1, 5, 3])
        .map(|(level, threads)| {
            let options = Options::default().threads(threads);
            let tablebase = Tablebase::at_level(options.clone(), level);
            // Between them, these put every role in each of the inner slots.
            let values = ["KQvKR", "KBNvK", "KPvK", "QQvKR", "NNvKB"]
                .map(|name| print(&tablebase, name.parse().unwrap()));

            let folder = tempfile::tempdir().unwrap();
            let stored = Tablebase::at_level(options.folder(folder.path()), level);
            stored.build(&["KPvK".parse().unwrap()]).unwrap();
            stored
                .verify(
                    "KPvK".parse().unwrap(),
                    Check::Sample {
                        positions: 1,
                        seed: 1,
                    },
                )
                .unwrap();
            (
                values,
                std::fs::read(folder.path().join("KPvK.mtb")).unwrap(),
            )
        });
    let results: Vec<_> = results.collect();
    assert!(results.iter().all(|result| *result == results[0]));
}

/// Changes one position's score in a table that nobody else holds.
fn alter(table: &mut Table, position: &Position, score: Score) {
    let lineup = position.lineup().unwrap();
    let squares = table.layout.men().map(|man| {
        lineup
            .men
            .iter()
            .position(|other| man.is_some() && *other == man)
            .map_or(0, |slot| lineup.squares[slot])
    });
    let first = usize::from(squares[2]) << 12 | usize::from(squares[1]) << 6;
    let mut line = [Score::ILLEGAL; 64];
    line[usize::from(squares[0])] = score;
    table.parts[0][position.turn() as usize]
        .block_mut(0)
        .lower(first, &line);
    assert_eq!(
        View::new(table, &lineup, position.turn())
            .unwrap()
            .score(&lineup.squares),
        score
    );
}

fn solved_afresh(material: Material, metric: Metric) -> Table {
    let table = Shelf::new(Level::new(), false, None)
        .solve(material.into(), metric, &|_| Ok(()))
        .unwrap();
    Arc::into_inner(table).unwrap()
}

#[test]
fn the_verifier_catches_one_altered_value() {
    let position: Position = "8/8/8/4k3/8/8/8/1R2K3 w".parse().unwrap();
    let material = position.material();
    for metric in Metric::BOTH {
        let tablebase = Tablebase::default();
        let plies = tablebase.value(&position).unwrap().dtm().unwrap() as u16 + 2;
        assert!(tablebase.verify(material, Check::Whole).unwrap() > 50_000);

        let mut table = solved_afresh(material, metric);
        alter(
            &mut table,
            &position,
            Score::new(metric, Decided { won: true, plies }),
        );
        tablebase
            .shelf
            .put(material.into(), metric, Arc::new(table));
        assert!(matches!(
            tablebase.verify(material, Check::Whole),
            Err(Error::Inconsistent { .. })
        ));
    }
}

#[test]
fn a_mate_too_deep_for_a_byte_survives_a_file() {
    let position: Position = "8/8/8/4k3/8/8/8/1R2K3 w".parse().unwrap();
    let material = position.material();
    let [mut dtm, dtz] = Metric::BOTH.map(|metric| solved_afresh(material, metric));
    alter(
        &mut dtm,
        &position,
        Score::new(
            Metric::Dtm,
            Decided {
                won: true,
                plies: 1097,
            },
        ),
    );

    let folder = tempfile::tempdir().unwrap();
    let tablebase = Tablebase::new(Options::default().folder(folder.path()));
    tablebase
        .folder
        .as_ref()
        .unwrap()
        .store(
            material,
            || Ok(Solved::InMemory([dtm, dtz].map(Arc::new))),
            &|_| Ok(()),
        )
        .unwrap();
    assert_eq!(tablebase.value(&position).unwrap().dtm(), Some(1097));
}

/// Builds read promotions from files only for five men, but the code is the same for fewer.
#[test]
fn promotions_from_files_are_those_from_memory() {
    use crate::solve::{Children, Promoted, Solver};

    struct FromFiles<'a>(&'a Tablebase, Arc<Folder>, Metric);
    impl Children for FromFiles<'_> {
        fn table(&self, ending: Ending) -> Result<Arc<Table>, Error> {
            self.0.shelf.solve(ending, self.2, &|_| Ok(()))
        }

        fn promoted(&self, ending: Ending) -> Result<Arc<dyn Promoted>, Error> {
            if !Folder::keeps(ending.material) {
                return Ok(self.table(ending)?);
            }
            Ok(Arc::new(crate::store::Stored {
                folder: self.1.clone(),
                metric: self.2,
            }))
        }
    }

    let folder = tempfile::tempdir().unwrap();
    let (memory, files) = (
        Tablebase::default(),
        Tablebase::new(Options::default().folder(folder.path())),
    );
    for name in ["KPvK", "KRvKP", "PPvK", "RvKP", "QPvK"] {
        let material: Material = name.parse().unwrap();
        files
            .build(&material.children().collect::<Vec<_>>())
            .unwrap();
        let [dtm, dtz] = Metric::BOTH.map(|metric| {
            let children = FromFiles(&memory, files.folder.clone().unwrap(), metric);
            Solver {
                level: Level::new(),
                metric,
                xray: false,
            }
            .solve(material.into(), &children, &|_| Ok(()))
            .unwrap()
        });
        assert_eq!(
            fingerprint([&dtm, &dtz]),
            print(&memory, material),
            "{name}"
        );
    }
}

/// Builds one table of a folder anew through pages, until so much is done. Gives the first share that it reported.
fn build_paged(
    folder: &Path,
    material: Material,
    paging: Paging,
    until: f64,
) -> (Result<(), Error>, f64) {
    let tablebase = Tablebase::new(Options::default().folder(folder));
    let first = Mutex::new(None);
    let tick = |share: Option<f64>| {
        let Some(share) = share else { return Ok(()) };
        first.lock().unwrap().get_or_insert(share);
        if share > until {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    };
    let built = pool::on_pool(2, || tablebase.build_one(material, Some(paging), &tick));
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
fn a_file_is_the_same_through_pages_and_through_the_spool() {
    let folder = tempfile::tempdir().unwrap();
    for (name, parts, spooled) in [
        ("KQvKR", 1, true),
        ("KRvKP", 3, false),
        ("KPvK", 1, true),
        ("KPvKP", 50, false),
        ("RRRvK", 1, true),
        ("RPvK", 1, false),
    ] {
        let material = name.parse().unwrap();
        let whole = all_but(material, folder.path());
        build_paged(folder.path(), material, Paging { parts, spooled }, 1.0)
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
    let (folder, material) = (tempfile::tempdir().unwrap(), "KPvK".parse().unwrap());
    let (whole, work) = (
        all_but(material, folder.path()),
        folder.path().join("KPvK.work"),
    );
    let build = |until| {
        build_paged(
            folder.path(),
            material,
            Paging {
                parts: 1,
                spooled: true,
            },
            until,
        )
    };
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
