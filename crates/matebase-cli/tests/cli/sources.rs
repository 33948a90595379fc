//! One question for any position: `probe` and `prove` beyond the tables, and with Syzygy files.

use serde_json::json;
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::{CastlingMode, Chess, Position};

use crate::{ENDLESS, FINE_IN_FULL, command, finish, run, run_in};

fn after<'a>(fen: &str, sans: impl IntoIterator<Item = &'a str>) -> Chess {
    let start = fen
        .parse::<Fen>()
        .unwrap()
        .into_position(CastlingMode::Standard)
        .unwrap();
    sans.into_iter().fold(start, |chess: Chess, san| {
        let legal = san.parse::<SanPlus>().unwrap().san.to_move(&chess).unwrap();
        chess.play(legal).unwrap()
    })
}

#[test]
fn an_argument_is_proved_unasked_and_a_file_only_on_request() {
    let proved = run(&["probe", "--json", FINE_IN_FULL], "").json().remove(0);
    assert_eq!(
        [&proved["source"], &proved["result"], &proved["move"]],
        ["proof", "win", "Kb1"]
    );
    assert!(proved.get("dtm").is_none());
    let text = run(&["probe", FINE_IN_FULL], "").out;
    assert!(
        text.contains("White to move. White wins.\nPlay: Kb1\n"),
        "{text}"
    );

    run(&["probe"], FINE_IN_FULL).refused(&["too many men", "--prove"]);
    run(&["probe", "--no-build", FINE_IN_FULL], "").refused(&["too many men"]);
    assert_eq!(
        run(&["probe", "--json", "--prove", "1m"], FINE_IN_FULL).json(),
        [proved]
    );
}

#[test]
fn a_proof_s_line_ends_in_mate_and_the_loser_has_a_defence() {
    for (fen, mover_wins) in [
        (FINE_IN_FULL, true),
        ("8/k7/3p4/p2P1p2/P2P1P2/8/8/1K6 b - - 1 1", false),
    ] {
        let answer = run(&["prove", "--json", "--line", fen], "")
            .json()
            .remove(0);
        let line = answer["line"].as_array().unwrap();
        assert!(after(fen, line.iter().map(|san| san.as_str().unwrap())).is_checkmate());
        assert_eq!(line.len() % 2 == 1, mover_wins);
        assert_eq!(answer[if mover_wins { "move" } else { "defence" }], line[0]);
    }
}

#[test]
fn a_proof_as_pgn_refutes_the_tries_and_reads_back_as_sound() {
    let pgn = run(&["prove", "--pgn", FINE_IN_FULL], "").out;
    let words = pgn.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        words.contains("{ White wins, by Kb1. } 1. Kb1 (1. Ka2? 1... K"),
        "{pgn}"
    );
    assert!(
        words.contains("(1. Kb2? ") && words.ends_with("# 1-0"),
        "{pgn}"
    );
    let judged = run(&["annotate", "--json", "--prove", "1m", "--men", "3"], pgn)
        .json()
        .remove(0);
    let moves = judged["moves"].as_array().unwrap();
    let is_sound = |judged: &serde_json::Value| {
        !["blunder", "open"].contains(&judged["verdict"].as_str().unwrap())
    };
    assert!(moves.len() > 30 && moves.iter().all(is_sound), "{judged}");
}

#[test]
fn a_new_process_for_every_move_goes_on_to_mate() {
    let mut chess = after("4k3/8/8/1p3p2/1P3P2/8/7P/4K3 w - - 0 1", []);
    let mut seen = Vec::new();
    while !chess.is_checkmate() {
        seen.push(chess.clone());
        assert!(seen.iter().filter(|other| **other == chess).count() < 3);
        let fen = Fen::from_position(&chess, shakmaty::EnPassantMode::Legal).to_string();
        let answer = run(&["prove", "--json", &fen], "").json().remove(0);
        chess = after(
            &fen,
            answer[if chess.turn().is_white() {
                "move"
            } else {
                "defence"
            }]
            .as_str(),
        );
    }
    assert!(chess.turn().is_black());
}

#[test]
fn what_ran_out_is_named() {
    let hard = "8/5pk1/6p1/8/7P/r5P1/5PK1/1R6 w";
    let (no_time, no_memory) = (
        ["prove", "--time", "200ms", ENDLESS],
        ["prove", "--memory", "2MiB", hard],
    );
    for (arguments, words) in [
        (no_time, "the next try needs about"),
        (no_memory, "the memory ran out at 2 MiB"),
    ] {
        let ran = run(&arguments, "");
        assert!(ran.status == 0 && ran.err.contains(words), "{ran:?}");
    }
}

#[test]
fn syzygy_files_answer_by_option_or_by_environment_and_a_missing_one_is_named() {
    let (files, tables) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let folder = files.path().to_str().unwrap();
    assert_eq!(run(&["export", "--syzygy", folder, "KRvK"], "").status, 0);
    let late = "k7/8/2K5/8/8/8/8/7R w - - 98 90";
    let by_option = run_in(
        tables.path(),
        &["probe", "--json", "--no-build", "--syzygy", folder, late],
        b"",
    );
    let answer = &by_option.json()[0];
    assert_eq!(
        [&answer["source"], &answer["result"], &answer["category"]],
        ["syzygy", "win", "cursed-win"]
    );
    assert_eq!(
        (&answer["dtz"], answer.get("dtm"), &answer["best"]),
        (&json!(3), None, &json!(["Kb6", "Kc7"]))
    );
    let mut by_environment = command(tables.path(), &["probe", "--json", "--no-build", late]);
    assert_eq!(
        finish(by_environment.env("MATEBASE_SYZYGY", folder), b"").out,
        by_option.out
    );

    let queen = run_in(
        tables.path(),
        &[
            "probe",
            "--json",
            "--syzygy",
            folder,
            "k7/8/2K5/8/8/8/8/6Q1 w",
        ],
        b"",
    );
    assert!(
        queen.err.contains("the Syzygy file KQvK.rtbw is missing"),
        "{queen:?}"
    );
    assert_eq!(queen.json()[0]["source"], "table");
}

#[test]
fn verify_tests_syzygy_files_of_any_size() {
    let files = tempfile::tempdir().unwrap();
    let folder = files.path().to_str().unwrap();
    let verify = || run(&["verify", "--syzygy", folder], "");
    verify().refused(&["there are no Syzygy files"]);
    assert_eq!(run(&["export", "--syzygy", folder, "KRvK"], "").status, 0);
    let sound = verify();
    assert_eq!((sound.status, sound.out.matches(" ok\n").count()), (0, 2));

    // The file grows too large to be tested when it is used.
    let path = files.path().join("KRvK.rtbw");
    let file = std::fs::File::options().write(true).open(path).unwrap();
    file.set_len(file.metadata().unwrap().len() + (64 << 20))
        .unwrap();
    let damaged = verify();
    damaged.refused(&["KRvK.rtbw: it fails its checksum"]);
    assert!(damaged.out.ends_with("KRvK.rtbz ok\n"), "{damaged:?}");
}

#[test]
fn storing_unasked_says_where_and_how_much() {
    for arguments in [&["probe", "k7/8/2K5/8/8/8/8/7R w"][..], &["stats", "KRvK"]] {
        let folder = tempfile::tempdir().unwrap();
        let ran = run_in(folder.path(), arguments, b"");
        let (_, rest) = ran.err.split_once("storing 1 table of about ").unwrap();
        assert!(
            rest.contains(&format!("B in {}", folder.path().display())),
            "{ran:?}"
        );
    }
}

#[test]
#[ignore = "solves five men"]
fn with_five_men_the_text_says_who_wins_before_it_counts() {
    let text = run(
        &["probe", "--no-store", "1K1k4/1P6/8/8/8/8/r7/2R5 b - - 0 1"],
        "",
    )
    .out;
    let (first, last) = (
        text.find("White wins. Solving the ending...").unwrap(),
        text.find("Black to move. White mates in").unwrap(),
    );
    assert!(
        first < last && text.matches("a b c d e f g h").count() == 1,
        "{text}"
    );
}
