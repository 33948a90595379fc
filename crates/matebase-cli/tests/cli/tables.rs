use std::fs;
use std::path::Path;
use std::time::Duration;

use crate::{MATEBASE, command, finish, run, run_in};

const ROOK: &str = "8/8/8/4k3/8/8/8/R3K3 w";

fn leftovers(folder: &Path) -> usize {
    fs::read_dir(folder)
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().extension().unwrap() != "mtb")
        .count()
}

#[test]
fn build_list_and_verify() {
    let folder = tempfile::tempdir().unwrap();
    let matebase = |arguments: &[&str]| run_in(folder.path(), arguments, b"");
    matebase(&["probe", "--no-build", ROOK]).refused(&["`matebase build KRvK`"]);
    assert!(
        matebase(&["build", "kpk", "--dry-run"])
            .out
            .starts_with("KQvK\nKRvK\nKBvK\nKNvK\nKPvK\nWould build 5 tables")
    );
    assert_eq!(matebase(&["list"]).out, "");

    assert!(matebase(&["probe", ROOK]).out.contains("White mates in 14"));
    assert!(
        matebase(&["build", "--men", "3"])
            .out
            .starts_with("Built 4 tables")
    );
    assert_eq!(matebase(&["list"]).out.lines().count(), 6);
    assert_eq!(
        matebase(&["verify", "KRvK", "--deep"]).out,
        "KRvK     ok, 62362 positions\n"
    );
    assert_eq!(
        matebase(&["stats", "KRvK", "--json"]).json()[0]["black"]["losses"],
        201_700
    );

    let path = folder.path().join("KQvK.mtb");
    let mut bytes = fs::read(&path).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&path, bytes).unwrap();
    let ran = matebase(&["verify"]);
    ran.refused(&["KQvK.mtb is damaged", "delete it"]);
    assert_eq!(ran.out.lines().count(), 4);
}

#[test]
fn what_cannot_be_built_is_refused_and_the_rest_is_built() {
    let folder = tempfile::tempdir().unwrap();
    let ran = run_in(folder.path(), &["build", "KXvK", "KRRRvKRB", "KRvK"], b"");
    ran.refused(&["\"KXvK\": bad material", "too many men: 7"]);
    assert!(ran.out.starts_with("Built 1 table"));
    run_in(
        folder.path(),
        &["build", "KRPvKR", "--memory", "100MiB"],
        b"",
    )
    .refused(&["this needs", "100 MiB are allowed"]);
    run(&["build", "KRvK"], "").refused(&["cannot write"]);
}

#[test]
fn bench_times_each_ending_and_touches_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let timings = run_in(
        folder.path(),
        &["bench", "KQvKR", "--metric", "dtz", "--json"],
        b"",
    )
    .json();
    assert_eq!(
        timings
            .iter()
            .map(|timing| &timing["material"])
            .collect::<Vec<_>>(),
        ["KQvK", "KRvK", "KQvKR"]
    );
    assert!(
        timings
            .iter()
            .all(|timing| timing["seconds"].as_f64().unwrap() > 0.0)
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn several_processes_share_a_build_and_carry_on_after_a_kill() {
    let folder = tempfile::tempdir().unwrap();
    let mut killed = command(folder.path(), &["build", "KRvKP"]).spawn().unwrap();
    while !folder.path().join("KRvKP.mtb.part").exists() {
        assert!(killed.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(1));
    }
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert_eq!(run_in(folder.path(), &["verify"], b"").status, 0);

    let builders = [(); 3].map(|()| {
        command(folder.path(), &["build", "KRvKP", "KBNvK"])
            .spawn()
            .unwrap()
    });
    assert!(
        builders
            .into_iter()
            .all(|builder| builder.wait_with_output().unwrap().status.success())
    );
    assert_eq!(
        run_in(folder.path(), &["verify"], b"").out.lines().count(),
        11
    );
    assert_eq!(leftovers(folder.path()), 0);
}

#[cfg(unix)]
pub fn run_limited(limits: &str, folder: &Path, arguments: &str) -> crate::Ran {
    let mut shell = std::process::Command::new("sh");
    shell
        .args([
            "-c",
            &format!("{limits}; exec \"$0\" {arguments}"),
            MATEBASE,
        ])
        .env("MATEBASE_TABLES", folder);
    let pipe = std::process::Stdio::piped;
    finish(shell.stdin(pipe()).stdout(pipe()).stderr(pipe()), b"")
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    // A limit on file size fails a write as a full disk does.
    run_limited("trap '' XFSZ; ulimit -f 20", folder.path(), "build KRvK")
        .refused(&["cannot write", "KRvK.mtb"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_tried_once_and_costs_no_answer() {
    let folder = tempfile::tempdir().unwrap();
    let queen = "8/8/8/4k3/8/8/8/1Q2K3 w";
    let arguments = format!("probe --json '{ROOK}' '{queen}' '{ROOK}'");
    let ran = run_limited("trap '' XFSZ; ulimit -f 2", folder.path(), &arguments);
    let tries = ran.err.matches("cannot write").count();
    assert_eq!((ran.status, ran.json().len(), tries), (0, 3, 1), "{ran:?}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn many_tables_need_few_descriptors() {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        run_limited("ulimit -n 32", folder.path(), "build --threads 2 PPvK PvKP")
            .out
            .starts_with("Built 40 tables")
    );
    assert_eq!(
        run_limited("ulimit -n 32", folder.path(), "verify")
            .out
            .lines()
            .count(),
        40
    );
}

#[test]
#[ignore = "builds a five-man table, several times"]
fn little_memory_goes_through_the_disk_and_a_killed_build_resumes() {
    let (folder, name) = (tempfile::tempdir().unwrap(), "KNNvKB");
    let (file, list) = (
        folder.path().join("KNNvKB.mtb"),
        folder.path().join("KNNvKB.work/list"),
    );
    assert_eq!(run_in(folder.path(), &["build", name], b"").status, 0);
    let whole = fs::read(&file).unwrap();
    fs::remove_file(&file).unwrap();

    let thrifty = ["build", name, "--memory", "400MB"];
    let mut killed = command(folder.path(), &thrifty).spawn().unwrap();
    while !fs::metadata(&list).is_ok_and(|list| list.len() > 0) {
        assert!(killed.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(1));
    }
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert!(!file.exists());

    assert_eq!(run_in(folder.path(), &thrifty, b"").status, 0);
    assert!(fs::read(&file).unwrap() == whole && leftovers(folder.path()) == 0);
}

#[test]
fn six_men_are_not_built_unasked_and_slurm_gets_a_job_for_each_table() {
    let folder = tempfile::tempdir().unwrap();
    let matebase = |arguments: &[&str]| run_in(folder.path(), arguments, b"");
    let too_large = ["`matebase build KRNvKNN`", "of memory"];
    run_in(folder.path(), &["probe"], b"6k1/5n2/8/8/8/5n2/1RK5/1N6 w").refused(&too_large);
    for command in ["stats", "find"] {
        matebase(&[command, "KRNvKNN"]).refused(&too_large);
    }
    let jobs = matebase(&[
        "build",
        "KQvKR",
        "--slurm",
        "--dry-run",
        "--",
        "--comment=a b",
    ])
    .out;
    let last = jobs.lines().nth(2).unwrap();
    assert!(
        last.contains("--dependency=afterok:KQvK:KRvK' '--comment=a b matebase:")
            && last.contains(" build KQvKR "),
        "{jobs}"
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

/// The line for KQvKR, which needs two other tables.
fn slurm_job(arguments: &str) -> String {
    let arguments = format!("build KQvKR --slurm --dry-run {arguments}");
    let folder = tempfile::tempdir().unwrap();
    let ran = run_in(
        folder.path(),
        &Vec::from_iter(arguments.split_whitespace()),
        b"",
    );
    ran.out.lines().nth(2).unwrap_or(&ran.err).into()
}

#[test]
fn a_slurm_job_has_all_cores_unless_told() {
    assert!(slurm_job("-- --time=5").contains("--exclusive"));
    for arguments in [
        "--threads 4",
        "-- -c4",
        "-- --cpus-per-task 4",
        "-- --oversubscribe",
    ] {
        assert!(!slurm_job(arguments).contains("--exclusive"), "{arguments}");
    }
}

#[test]
fn a_users_dependency_holds_beside_ours() {
    for spelling in ["--dependency=", "--dependency ", "--depend=", "-d ", "-d"] {
        let job = slurm_job(&format!("-- --deadline=noon {spelling}afterany:7"));
        assert!(
            job.contains("--dependency=afterok:KQvK:KRvK,afterany:7'"),
            "{job}"
        );
        assert!(
            job.matches("afterany").count() == 1 && job.contains("--deadline=noon"),
            "{job}"
        );
    }
    assert!(slurm_job("-- -d afterok:7?afterok:8").contains("does not mix"));
}

#[test]
fn a_bad_size_and_a_folder_with_no_tables_have_their_causes() {
    for size in ["abc", "12 potatoes", ""] {
        let ran = run(&["list", "--memory", size], "");
        assert!(
            ran.status == 2 && ran.err.contains("as in 12GiB"),
            "{ran:?}"
        );
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("KRvK.rtbw");
    fs::write(&file, "").unwrap();
    for (folder, cause) in [
        (folder.path(), "only 1 Syzygy file"),
        (&file, "is no folder"),
        (&folder.path().join("absent"), "does not exist"),
    ] {
        for command in ["list", "verify"] {
            assert!(run_in(folder, &[command], b"").err.contains(cause));
        }
    }
}

#[test]
fn find_lists_positions_and_notes_the_total() {
    let ran = run_in(crate::tables(), &["find", "KPvK", "--mutual-zugzwang"], b"");
    assert!(
        ran.out.lines().filter(|fen| fen.contains(" w ")).count() == 20
            && ran.err.contains("80 positions")
    );
    let longest = run_in(crate::tables(), &["find", "KQvK", "--mate-in", "10"], b"").out;
    assert_eq!(
        run_in(crate::tables(), &["probe", "--json"], longest.as_bytes()).json()[0]["dtm"],
        19
    );
    assert!(
        run(&["completions", "bash"], "")
            .out
            .contains("--mutual-zugzwang")
    );
}
