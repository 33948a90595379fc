//! Proofs that are kept in the folder, and work that is taken up again.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use matebase::{
    Effort, Error, Keeping, Material, Options, Outcome, Position, Proof, Prover, Tablebase, inside,
};

use crate::soundness::work;
use crate::strategies::{Defence, play};
use crate::{material, testdata};

const OUTSIDE_PAWN: &str = "4k3/8/8/1p3p2/1P3P2/8/7P/4K3 w";
/// A search wins the rook, and subgames do the rest.
const SKEWER: &str = "6R1/p7/5k2/P7/6KP/8/8/5r2 b";
const BLOCKED: &str = "8/8/4k3/3p4/3P4/4K3/8/8 w";

fn tablebase(folder: &Path) -> Tablebase {
    Tablebase::new(
        Options::default()
            .folder(folder)
            .threads(1)
            .build_on_demand(0),
    )
}

/// As a new process would.
fn prove(folder: &Path, fen: &str, effort: &Effort) -> Proof {
    Prover::new(&tablebase(folder))
        .prove(&fen.parse().unwrap(), effort)
        .unwrap()
}

fn store(material: Material, folder: &Path) {
    let tablebase = Tablebase::new(Options::default().folder(folder));
    tablebase.build(&[material]).unwrap();
}

fn at_once() -> Effort {
    Effort::default().time(Duration::ZERO)
}

fn files(folder: &Path) -> Vec<PathBuf> {
    Vec::from_iter(
        fs::read_dir(folder.join("proofs"))
            .unwrap()
            .map(|entry| entry.unwrap().path()),
    )
}

fn summary(proof: &Proof) -> (Option<Outcome>, Option<String>, bool) {
    (
        proof.bounds().result(),
        proof.best().map(|best| best.san().into()),
        proof.in_time(),
    )
}

#[test]
fn a_kept_proof_is_answered_at_once_checked_and_played_to_mate_by_new_processes() {
    for fen in [OUTSIDE_PAWN, SKEWER] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let first = prove(folder, fen, &Effort::default().keep());
        assert_eq!(
            (first.keeping(), first.bounds().result()),
            (Some(Keeping::Kept), Some(Outcome::Win))
        );
        assert_eq!(summary(&prove(folder, fen, &at_once())), summary(&first));
        assert!(prove(folder, fen, &at_once().check()).checked() > 100);

        let listed = tablebase(folder).kept_proofs().unwrap().remove(0).unwrap();
        assert_eq!(
            (listed.bounds, &[listed.path.clone()][..]),
            (Some(first.bounds()), &files(folder)[..])
        );
        tablebase(folder).verify_proof(&listed).unwrap();

        // Each later position is known with no time, and its move takes little work.
        play(
            &fen.parse().unwrap(),
            Defence::Stubborn,
            |position: &Position| {
                let known = prove(folder, &position.to_string(), &at_once());
                assert!(
                    known.bounds().result().is_some() || position.material().men() < 6,
                    "{position}"
                );
                prove(folder, &position.to_string(), &work(200))
            },
        );
    }
}

#[test]
fn unfinished_work_is_taken_up_and_then_replaced_by_the_proof() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let position = OUTSIDE_PAWN.parse().unwrap();
    // Each process is stopped once it has been at work for a few milliseconds more than it has read.
    let mut stops = 0;
    let proof = loop {
        let effort = inside::without_search(Effort::default().keep())
            .time(Duration::from_millis(1 << stops.min(16)));
        let proof = Prover::new(&tablebase(folder))
            .prove(&position, &effort)
            .unwrap();
        if proof.keeping() == Some(Keeping::Kept) {
            break proof;
        }
        match proof.keeping() {
            Some(Keeping::Saved) => assert_eq!(files(folder).len(), 1),
            keeping => assert_eq!(keeping, None),
        }
        stops += 1;
    };
    assert_eq!(proof.bounds().result(), Some(Outcome::Win));
    assert_eq!(files(folder).len(), 1);
    assert!(prove(folder, OUTSIDE_PAWN, &at_once().check()).checked() > 100);
}

#[test]
fn work_that_is_saved_is_not_done_again() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, rook_ending) = (folder.path(), "8/8/8/8/5k1r/4p3/4K3/R7 w");
    let needed = (1..).map(|tens| 10 * tens).find(|&milliseconds| {
        let effort = inside::without_search(work(milliseconds));
        prove(folder, rook_ending, &effort)
            .bounds()
            .result()
            .is_some()
    });
    let effort = inside::without_search(work(needed.unwrap() - 10)).keep();
    assert_eq!(
        prove(folder, rook_ending, &effort).keeping(),
        Some(Keeping::Saved)
    );
    assert!(
        tablebase(folder).kept_proofs().unwrap()[0]
            .as_ref()
            .unwrap()
            .bounds
            .is_none()
    );
    assert_eq!(
        prove(folder, rook_ending, &effort).keeping(),
        Some(Keeping::Kept)
    );
}

#[test]
#[ignore = "takes seconds"]
fn subgames_that_do_not_fit_in_memory_go_to_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let position = "7k/ppp5/8/PPP5/8/8/8/7K w".parse().unwrap();
    let prove = |effort: Effort| {
        let prover = Prover::new(&tablebase(folder.path())).memory(48 << 20);
        prover
            .prove(&position, &inside::without_search(effort))
            .unwrap()
    };
    assert_eq!(prove(work(3000)).bounds().result(), None);
    let kept = prove(work(3000).keep());
    assert_eq!(
        (summary(&kept).1.as_deref(), kept.keeping()),
        (Some("b6"), Some(Keeping::Kept))
    );
}

#[test]
fn a_draw_that_went_to_the_disk_is_kept_with_both_holds() {
    let folder = tempfile::tempdir().unwrap();
    let position = "8/4bk2/8/6p1/8/8/4BPK1/8 w".parse().unwrap();
    let prove = |effort: Effort| {
        let prover = Prover::new(&tablebase(folder.path())).memory(15 << 20);
        prover.prove(&position, &effort).unwrap()
    };
    assert_eq!(prove(work(5000).keep()).keeping(), Some(Keeping::Kept));
    let checked = prove(at_once().check());
    assert_eq!(checked.bounds().result(), Some(Outcome::Draw));
    assert!(checked.is_check_complete().is_some());
}

#[test]
fn no_flipped_byte_changes_an_answer_and_each_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let effort = inside::without_search(Effort::default());
    let truth = prove(folder, BLOCKED, &effort.clone().keep());
    let later = truth.best().unwrap().after().moves()[0].after().to_string();
    let later_truth = prove(folder, &later, &at_once()).bounds();
    let path = &files(folder)[0];
    let whole = fs::read(path).unwrap();
    for place in (0..whole.len()).step_by(7) {
        let mut bytes = whole.clone();
        bytes[place] ^= 1 << (place % 8);
        fs::write(path, bytes).unwrap();
        let tablebase = tablebase(folder);
        let verified = tablebase
            .kept_proofs()
            .unwrap()
            .remove(0)
            .and_then(|proof| tablebase.verify_proof(&proof));
        assert!(
            matches!(verified, Err(Error::KeptProof { .. })),
            "{place}: {verified:?}"
        );
        for (fen, truth) in [(BLOCKED, truth.bounds()), (&later, later_truth)] {
            let bounds = Prover::new(&tablebase)
                .prove(&fen.parse().unwrap(), &at_once())
                .unwrap()
                .bounds();
            assert!(
                bounds.at_least() <= truth.at_least() && bounds.at_most() >= truth.at_most(),
                "{place}"
            );
            let is_named = |note: &String| note.contains(path.to_str().unwrap());
            assert!(
                bounds == truth
                    || place < 32
                    || fen != BLOCKED
                    || tablebase.take_notes().iter().any(is_named),
                "{place}"
            );
        }
    }
    // Keeping it again mends it.
    fs::write(path, &whole[..whole.len() - 8]).unwrap();
    assert_eq!(prove(folder, BLOCKED, &at_once()).bounds().result(), None);
    assert_eq!(
        prove(folder, BLOCKED, &effort.keep()).keeping(),
        Some(Keeping::Kept)
    );
    assert_eq!(prove(folder, BLOCKED, &at_once()).bounds(), truth.bounds());
}

/// Gives a file another format and another version of the rules. Returns its new bytes.
fn set_versions(path: &Path, versions: [u32; 2]) -> Vec<u8> {
    let mut bytes = fs::read(path).unwrap();
    bytes[8..16].copy_from_slice(versions.map(u32::to_le_bytes).as_flattened());
    let checksum = crc32c::crc32c(&bytes[..24]);
    bytes[24..28].copy_from_slice(&checksum.to_le_bytes());
    fs::write(path, &bytes).unwrap();
    bytes
}

#[test]
fn what_a_later_release_has_kept_is_never_overwritten() {
    for (versions, extension) in [([2, 1], "mbp"), ([1, 2], "mbp"), ([2, 1], "mbp.work")] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        prove(folder, BLOCKED, &Effort::default().keep());
        let finished = &files(folder)[0];
        let path = finished.with_extension(extension);
        fs::rename(finished, &path).unwrap();
        let bytes = set_versions(&path, versions);
        let kept = Prover::new(&tablebase(folder))
            .prove(&BLOCKED.parse().unwrap(), &Effort::default().keep());
        assert!(matches!(kept, Err(Error::NewerProof { .. })), "{kept:?}");
        assert_eq!(fs::read(&path).unwrap(), bytes);
        assert_eq!(
            prove(folder, BLOCKED, &Effort::default()).bounds().result(),
            Some(Outcome::Draw)
        );
    }
}

#[test]
fn a_proof_under_other_rules_is_named_and_not_believed() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    prove(folder, BLOCKED, &Effort::default().keep());
    set_versions(&files(folder)[0], [1, 0]);
    let tablebase = tablebase(folder);
    let proof = Prover::new(&tablebase)
        .prove(&BLOCKED.parse().unwrap(), &at_once())
        .unwrap();
    assert_eq!(proof.bounds().result(), None);
    assert!(tablebase.take_notes()[0].contains("rules that have since been corrected"));
}

#[test]
fn a_kept_proof_that_fails_its_check_is_withdrawn() {
    let folder = tempfile::tempdir().unwrap();
    let (tablebase, position) = (tablebase(folder.path()), BLOCKED.parse().unwrap());
    let prove =
        |effort: Effort| Prover::new(&tablebase).prove(&position, &inside::without_search(effort));
    prove(Effort::default().keep()).unwrap();
    inside::zero_subgames(&tablebase, &position);
    assert!(matches!(
        prove(Effort::default().check()),
        Err(Error::Disproved { .. })
    ));
    assert!(tablebase.kept_proofs().unwrap().is_empty());
    assert_eq!(prove(at_once()).unwrap().bounds().result(), None);
}

#[test]
fn a_kept_proof_whose_table_is_gone_is_not_checked_and_not_withdrawn() {
    // The rook is taken at once, or after a skewer.
    for fen in ["7k/8/8/8/8/8/r7/KR6 w", "r7/8/8/k7/8/8/2K5/7R w"] {
        let folder = tempfile::tempdir().unwrap();
        let (folder, needed) = (folder.path(), material("KRvK"));
        let check = || {
            let tablebase = tablebase(folder);
            let proof = Prover::new(&tablebase).prove(&fen.parse().unwrap(), &at_once().check());
            (proof.unwrap().is_check_complete(), tablebase.take_notes())
        };
        store(needed, folder);
        let kept = prove(folder, fen, &Effort::default().keep());
        assert_eq!(kept.bounds().result(), Some(Outcome::Win));

        fs::remove_file(folder.join("KRvK.mtb")).unwrap();
        let (is_complete, notes) = check();
        assert_eq!(is_complete, None, "{fen}");
        assert!(notes[0].contains("rests on the table of KRvK"), "{notes:?}");

        store(needed, folder);
        assert_eq!(check(), (Some(true), Vec::new()), "{fen}");
    }
}

#[test]
fn work_that_cannot_be_read_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    prove(folder, BLOCKED, &Effort::default().keep());
    let finished = files(folder).remove(0);
    fs::remove_file(&finished).unwrap();
    // A folder cannot be read as a file, even by root.
    let work = finished.with_added_extension("work");
    fs::create_dir_all(work.join("with a name that gives the folder a size")).unwrap();
    let kept =
        Prover::new(&tablebase(folder)).prove(&BLOCKED.parse().unwrap(), &Effort::default().keep());
    assert!(matches!(kept, Err(Error::Read { .. })), "{kept:?}");
}

#[test]
fn a_proof_cannot_be_kept_without_a_folder() {
    let kept = Prover::new(&Tablebase::default())
        .prove(&OUTSIDE_PAWN.parse().unwrap(), &Effort::default().keep());
    assert!(matches!(kept, Err(Error::NoFolder)));
}

/// The file must never be made anew: it stands for those that users have.
#[test]
fn a_proof_of_format_1_is_still_read_and_passes_its_check() {
    let folder = testdata("kept-1");
    let listed = tablebase(&folder).kept_proofs().unwrap().remove(0).unwrap();
    tablebase(&folder).verify_proof(&listed).unwrap();
    let copy = tempfile::tempdir().unwrap();
    fs::create_dir(copy.path().join("proofs")).unwrap();
    fs::copy(
        &listed.path,
        copy.path()
            .join("proofs")
            .join(listed.path.file_name().unwrap()),
    )
    .unwrap();
    let proof = prove(
        copy.path(),
        &listed.position.to_string(),
        &at_once().check(),
    );
    assert_eq!(
        (proof.bounds().result(), proof.is_check_complete()),
        (Some(Outcome::Win), Some(true))
    );
}
