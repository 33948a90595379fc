use std::fs;
use std::io::Write;
use std::path::Path;

use crate::{MATEBASE, Ran, command, run, testdata};

const SAMPLE: &str =
    "...k....\n........\n........\n........\n...K....\n.....R..\n........\n........\n";

fn queen_vs_rook(input: impl AsRef<[u8]>) -> Ran {
    run(&["contest", "queen-vs-rook"], input)
}

fn frankenstein(input: &str) -> Ran {
    run(&["contest", "frankenstein"], input)
}

fn duel(fen: &str, flags: &[&str]) -> Ran {
    let judge = ["contest", "victor", "--position", fen];
    run(
        &[
            &judge,
            flags,
            &["--", MATEBASE, "contest", "frankenstein"],
            flags,
        ]
        .concat(),
        "",
    )
}

#[test]
fn queen_vs_rook_answers_byte_for_byte() {
    for name in ["queen-vs-rook.sample", "queen-vs-rook"] {
        let ran = queen_vs_rook(fs::read(testdata(&format!("answers/{name}.in"))).unwrap());
        assert_eq!(
            ran.out,
            fs::read_to_string(testdata(&format!("answers/{name}.out"))).unwrap()
        );
        assert_eq!((ran.status, ran.err.as_str()), (0, ""));
    }
}

#[test]
fn queen_vs_rook_may_start_with_the_waiting_side_in_check() {
    // The queen may not take the king, but mates on four other squares.
    let ran = queen_vs_rook("2\nWKb6 WQh8 BKb8 BRa1 W\nWKa1 BKb2 WQh1 BRh8 W\n");
    assert_eq!(
        ran.out,
        "White mates in 1\nQd8# Qe8# Qf8# Qg8#\n\nBlack mates in 0\n\n\n"
    );
    assert!(
        ran.status == 0 && ran.err.contains("line 2") && ran.err.contains("line 3"),
        "{ran:?}"
    );
}

#[test]
fn queen_vs_rook_names_bad_cases_and_answers_the_rest() {
    let ran = queen_vs_rook(
        "5\nWKa1 BKa3 WRa1 BQd2 B\nWKa1 BKa3 WRc2 WQd2 B\nWKa1 BKa9 WRc2 BQd2 B\nWKa1 BKa3 WRc2 BQd2 B\n",
    );
    ran.refused(&[
        "line 2: two men stand on a1",
        "line 3: a case needs",
        "line 4: \"BKa9\"",
        "line 6: the input ends",
    ]);
    assert_eq!(ran.out, "Black mates in 2\nQd1+ Qe1+\n\n");
    queen_vs_rook("many\n").refused(&["line 1", "number of cases"]);
    queen_vs_rook("").refused(&["line 1", "ends"]);
}

#[test]
fn queen_vs_rook_names_the_cases_beyond_its_count() {
    let ran = queen_vs_rook(fs::read(testdata("inputs/count-too-low.in")).unwrap());
    ran.refused(&["line 3", "after the 1 case"]);
    assert_eq!(ran.out, "Black mates in 2\nQd1+ Qe1+\n\n");
    assert_eq!(
        queen_vs_rook("1\r\nWKa1 BKa3 WRc2 BQd2 B\r\n\r\n\x1a").status,
        0
    );
}

#[test]
fn frankenstein_passes_its_samples() {
    assert!(frankenstein(SAMPLE).out.starts_with("win\n8\n"));
    assert_eq!(
        duel("3k4/8/8/8/3K4/5R2/8/8", &[]).out,
        "passed: mate in 8\n"
    );
    let ran = frankenstein(
        "........\n........\n..k.....\n\n........\n........\r\n......B.\n.....K..\n........",
    );
    assert_eq!((ran.status, ran.out.as_str()), (0, "no-win\n"));
}

#[test]
fn frankenstein_beats_victor_with_every_pair() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut won = Vec::new();
    for pair in "KK KQ KR KB KN QQ QR QB QN RR RB RN BB BN NN".split(' ') {
        for flags in [&[][..], &["--xray"]].repeat(4) {
            // Any three squares: Black may be in check, and the kings may touch.
            let mut board: Vec<char> = format!("{pair}k{}", "1".repeat(61)).chars().collect();
            random.shuffle(&mut board);
            let fen = board
                .chunks(8)
                .map(String::from_iter)
                .collect::<Vec<_>>()
                .join("/");
            let ran = duel(&fen, flags);
            assert!(
                ran.status == 0 && ran.out.starts_with("passed"),
                "{fen} {flags:?}: {ran:?}"
            );
            won.extend(ran.out.contains("mate").then_some(pair));
        }
    }
    assert!(
        ["KQ", "KR", "QQ", "QR", "QB", "QN", "RR"]
            .iter()
            .all(|pair| won.contains(pair))
            && !won.contains(&"KK")
    );
}

#[test]
fn xray_changes_the_count_either_way() {
    for (fen, chess, xray) in [("8/8/8/1R6/K7/8/8/k7", 3, 4), ("k7/8/8/8/K7/8/8/1R6", 5, 4)] {
        assert_eq!(duel(fen, &[]).out, format!("passed: mate in {chess}\n"));
        assert_eq!(
            duel(fen, &["--xray"]).out,
            format!("passed: mate in {xray}\n")
        );
    }
}

#[test]
fn frankenstein_may_start_from_an_illegal_board() {
    assert_eq!(duel("k6R/8/1K6/8/8/8/8/8", &[]).out, "passed: mate in 1\n");
    // The kings touch, so only the king may move; going to b6 is mate.
    assert_eq!(duel("k6R/1K6/8/8/8/8/8/8", &[]).out, "passed: mate in 1\n");
    assert_eq!(
        duel("7R/8/8/8/8/8/1k6/K7", &[]).out,
        "passed: there is no win\n"
    );
}

#[test]
fn frankenstein_exits_after_the_mate_while_its_input_is_still_open() {
    let mut child = command(Path::new("unused"), &["contest", "frankenstein"])
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    input
        .write_all(
            format!(
                "k.......\n........\n.K......\n{}.......R\n",
                "........\n".repeat(4)
            )
            .as_bytes(),
        )
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), &output.stdout[..]),
        (Some(0), &b"win\n1\nR h1 h8\n"[..])
    );
}

#[test]
fn frankenstein_names_bad_input() {
    frankenstein("...k....\n.......\n").refused(&["line 2", "8 squares"]);
    frankenstein(&SAMPLE.replace('R', "P")).refused(&["line 6", "'P'"]);
    frankenstein(&SAMPLE.replace("R.", "RR")).refused(&["line 8", "two white pieces"]);
    frankenstein("...k....\n").refused(&["line 2", "ends"]);
    frankenstein(SAMPLE).refused(&["line 9", "ends before Victor's move"]);
    frankenstein(&format!("{SAMPLE}\nK d8 d6\n")).refused(&["line 10", "not a legal move"]);
}

#[cfg(unix)]
#[test]
fn victor_names_each_way_to_lose() {
    for (script, way) in [
        ("echo no-win", "wrong count"),
        ("echo win; echo 3", "wrong count"),
        ("echo win; echo 2; echo Q b1 c3", "illegal move"),
        ("echo win; echo 2; echo Q b1 b8", "piece captured"),
        ("echo win; echo 2; echo Q b1 b6", "stalemate"),
        ("echo win; echo 2; echo K c5 d4", "too slow"),
        (
            "echo win; echo 2; exec sleep 30",
            "silent past the time limit",
        ),
        ("echo win", "the program ended"),
    ] {
        let is_silent = script.contains("sleep");
        let judge = [
            "contest",
            "victor",
            "--time-limit",
            if is_silent { "1" } else { "600" },
            "--position",
            "k7/8/8/2K5/8/8/8/1Q6 w - - 0 1",
        ];
        run(&[&judge[..], &["--", "sh", "-c", script]].concat(), "").refused(&[way]);
    }
}
