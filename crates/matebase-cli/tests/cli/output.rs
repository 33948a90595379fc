//! `--output`.

use std::fs;

use crate::{run, testdata};

#[test]
fn the_results_go_to_a_new_file_and_to_no_other() {
    let scratch = tempfile::tempdir().unwrap();
    let [new, lost] = ["Značky.pgn", "none/a.pgn"].map(|name| scratch.path().join(name));
    let [new, lost] = [&new, &lost].map(|path| path.to_str().unwrap());
    let games = fs::read(testdata("inputs/saavedra.pgn")).unwrap();
    let printed = run(&["annotate"], &games).out;

    let ran = run(&["annotate", "--output", new], &games);
    assert!(
        ran.status == 0 && ran.out.is_empty() && ran.err.contains("1 game"),
        "{ran:?}"
    );
    run(&["annotate", new, "--output", new], "").refused(&[new, "exists already"]);
    assert!(printed.contains("[FEN") && fs::read_to_string(new).unwrap() == printed);
    run(&["list", "--output", lost], "").refused(&["cannot write", lost]);
}
