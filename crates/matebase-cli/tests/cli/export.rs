use std::fs;
use std::path::Path;
use std::process::Child;
use std::time::Duration;

use crate::{MATEBASE, Ran, command, run, testdata};

fn export(folder: &Path, arguments: &[&str]) -> Ran {
    run(
        &[&["export", "--syzygy", folder.to_str().unwrap()], arguments].concat(),
        "",
    )
}

fn start(folder: &Path, ending: &str) -> Child {
    let arguments = ["export", "--syzygy", folder.to_str().unwrap(), ending];
    command(&Path::new(MATEBASE).join("tables"), &arguments)
        .spawn()
        .unwrap()
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn what_cannot_be_exported_is_refused_by_name_and_the_rest_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let ran = export(
        folder.path(),
        &["RRvK", "KRPvKRP", "KQQQQQvK", "KvK", "KXvK", "kkr"],
    );
    ran.refused(&[
        "RRvK cannot",
        "two kings",
        "KRPvKRP cannot",
        "KQQQQQvK cannot",
        "KvK cannot",
        "'X'",
    ]);
    assert_eq!(names(folder.path()), ["KRvK.rtbw", "KRvK.rtbz"]);
    export(folder.path(), &["--men", "7"]).refused(&["too many men"]);
    export(folder.path(), &["KRBvKR", "--memory", "100MiB"]).refused(&["MiB of memory"]);
    export(&folder.path().join("KRvK.rtbw"), &["KQvK"]).refused(&["cannot write"]);
    assert_eq!(names(folder.path()).len(), 2);
}

#[test]
fn a_dry_run_lists_what_is_missing_and_touches_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let ran = export(&folder.path().join("new"), &["KRvKN", "--dry-run"]);
    assert!(
        ran.out
            .starts_with("KRvK\nKNvK\nKRvKN\nWould export 3 endings"),
        "{ran:?}"
    );
    assert!(names(folder.path()).is_empty());
}

#[test]
fn no_file_that_is_there_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let foreign = fs::read(testdata("syzygy-0.1/KRvK.rtbw")).unwrap();
    fs::write(path("KRvK.rtbw"), &foreign).unwrap();
    fs::write(path("KRvK.rtbz.part"), "a download").unwrap();
    assert!(
        export(folder.path(), &["KRvK"])
            .out
            .starts_with("Exported 1 ending ")
    );
    assert!(
        export(folder.path(), &["KRvK"])
            .out
            .starts_with("Exported 0 endings ")
    );
    assert_eq!(fs::read(path("KRvK.rtbw")).unwrap(), foreign);
    assert_eq!(
        names(folder.path()),
        ["KRvK.rtbw", "KRvK.rtbz", "KRvK.rtbz.part"]
    );

    for damaged in [&foreign[..70], &[], &[0; 80]] {
        fs::write(path("KQvK.rtbw"), damaged).unwrap();
        export(folder.path(), &["KQvK"]).refused(&["KQvK.rtbw is damaged", "delete it"]);
        assert_eq!(fs::read(path("KQvK.rtbw")).unwrap(), damaged);
    }
}

#[test]
fn a_file_that_is_cut_changed_or_misnamed_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    export(folder.path(), &["KQvKR"]);
    let [rook, queen, both] =
        ["KRvK.rtbz", "KQvK.rtbz", "KQvKR.rtbz"].map(|name| fs::read(path(name)).unwrap());
    let mut changed = rook.clone();
    changed[rook.len() / 2] ^= 1;
    for (bytes, cause) in [
        (&rook[..rook.len() - 64], "checksum"),
        (&changed, "checksum"),
        (&queen, "another ending"),
        (&both, "another ending"),
    ] {
        fs::write(path("KRvK.rtbz"), bytes).unwrap();
        export(folder.path(), &["KQvKR"]).refused(&["KRvK.rtbz is damaged", cause]);
    }
}

#[test]
fn a_file_ends_in_the_checksum_that_tbcheck_wants() {
    let folder = tempfile::tempdir().unwrap();
    export(folder.path(), &["KRvK"]);
    let bytes = fs::read(folder.path().join("KRvK.rtbw")).unwrap();
    let checksum = u128::from_be_bytes(*bytes.last_chunk().unwrap());
    assert_eq!(checksum, 0x20a0b67c8300e9fc2bc491244c698013);
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let victim = folder.path().join("victim");
    fs::write(&victim, "not ours").unwrap();
    for name in ["KRvK.rtbw.matebase-part", "KRvK.rtbz.matebase-part.new"] {
        std::os::unix::fs::symlink(&victim, folder.path().join(name)).unwrap();
    }
    assert_eq!(export(folder.path(), &["KRvK"]).status, 0);
    assert_eq!(fs::read_to_string(&victim).unwrap(), "not ours");
    assert_eq!(names(folder.path()), ["KRvK.rtbw", "KRvK.rtbz", "victim"]);
}

#[test]
fn several_processes_share_an_export_and_carry_on_after_a_kill() {
    let folder = tempfile::tempdir().unwrap();
    let mut killed = start(folder.path(), "KBNvK");
    while !folder.path().join("KBNvK.rtbz.matebase-part").exists() {
        assert!(killed.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(1));
    }
    killed.kill().unwrap();
    killed.wait().unwrap();

    for exporter in [(); 3].map(|()| start(folder.path(), "KBNvK")) {
        assert!(exporter.wait_with_output().unwrap().status.success());
    }
    let alone = tempfile::tempdir().unwrap();
    export(alone.path(), &["KBNvK"]);
    assert_eq!(names(folder.path()), names(alone.path()));
    assert_eq!(names(folder.path()).len(), 6);
    for name in names(folder.path()) {
        assert!(
            fs::read(folder.path().join(&name)).unwrap()
                == fs::read(alone.path().join(&name)).unwrap()
        );
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_leaves_no_part_of_its_file() {
    let folder = tempfile::tempdir().unwrap();
    // A limit on file size fails a write as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" export --syzygy \"$1\" KRvK";
    let mut shell = std::process::Command::new("sh");
    let ran = shell
        .args(["-c", script, MATEBASE])
        .arg(folder.path())
        .output()
        .unwrap();
    let error = String::from_utf8(ran.stderr).unwrap();
    assert!(
        error.contains("cannot write") && error.contains("KRvK.rtbz"),
        "{error}"
    );
    assert_eq!(names(folder.path()), ["KRvK.rtbw"]);
}
