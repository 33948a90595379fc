use serde_json::{Value, json};

use crate::{FINE_IN_FULL, run, run_in};

/// A proof of these eight men takes much memory.
const EIGHT_MEN: &str = "8/p4p2/6p1/6k1/r7/3R4/6PK/8 b - - 2 49";

#[test]
#[ignore = "takes seconds"]
fn the_json_has_the_bounds_the_move_and_with_moves_those_of_each() {
    let plain = run(&["prove", "--json", FINE_IN_FULL], "");
    let expected = json!({
        "fen": FINE_IN_FULL, "result": "win", "at_least": "win", "at_most": "win", "move": "Kb1", "in_time": true,
        "category": "win", "source": "proof"
    });
    assert_eq!((plain.status, plain.json()), (0, vec![expected]));

    let ran = run(&["prove", "--json", "--moves", "--check"], FINE_IN_FULL);
    let draws = json!({"uci": "a1a2", "san": "Ka2", "at_least": "draw", "at_most": "draw", "category": "draw"});
    assert_eq!(ran.json()[0]["moves"][1], draws);
    assert_eq!(ran.json()[0]["check"]["complete"], true);
    assert!(
        ran.err
            .contains("the check passed, with every defence followed"),
        "{ran:?}"
    );
}

#[test]
fn a_mate_is_counted_and_a_middlegame_is_out_of_reach() {
    let short = "8/8/8/p7/kpK5/6R1/1P5p/6q1 w";
    assert!(
        run(&["prove", short], "")
            .out
            .contains("White wins, by Ra3+.\nWhite mates in 2.\n")
    );
    let answer = &run(&["prove", "--json", short], "").json()[0];
    assert_eq!([&answer["mate_in"], &answer["mate_in_at_most"]], [2, 2]);

    let ran = run(
        &[
            "prove",
            "--json",
            "--time",
            "1h",
            "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq",
        ],
        "",
    );
    assert_eq!((ran.status, &ran.json()[0]["result"]), (0, &json!(null)));
    assert!(ran.err.contains("too many men for a proof"), "{ran:?}");
}

#[test]
fn an_unsettled_position_is_an_answer() {
    for (option, value) in [("--time", "0s"), ("--memory", "1MiB")] {
        let ran = run(&["prove", "--json", option, value, EIGHT_MEN], "");
        assert_eq!((ran.status, &ran.json()[0]["result"]), (0, &json!(null)));
        assert!(ran.err.contains(&format!("more {option}")), "{ran:?}");
    }
    assert_eq!(run(&["prove", "--time", "30", EIGHT_MEN], "").status, 2);
}

#[test]
fn work_is_not_said_to_be_saved_if_there_is_none() {
    let folder = tempfile::tempdir().unwrap();
    let ran = run_in(
        folder.path(),
        &["prove", "--keep", "--time", "0s", FINE_IN_FULL],
        b"",
    );
    assert!(ran.status == 0 && !ran.err.contains("saved"), "{ran:?}");
    assert_eq!(run_in(folder.path(), &["list"], b"").out, "");
}

#[test]
fn a_refusal_costs_only_its_own_line() {
    let kingless = "4k3/pp6/8/8/8/8/PPP5/8 w";
    let ran = run(
        &["prove", "--json"],
        format!("{kingless}\nnonsense\n{FINE_IN_FULL}\n"),
    );
    ran.refused(&["line 1: a position with one king", "line 2"]);
    assert_eq!(ran.json()[2]["result"], "win");
}

#[test]
fn named_moves_are_proved_in_the_order_given() {
    let moves = ["--move", "kb2,1. Kb1!", "--move", "a1b2"];
    let ran = run(
        &[&["prove", "--json", "--line", FINE_IN_FULL], &moves[..]].concat(),
        "",
    );
    let answer = &ran.json()[0];
    let [draws, wins] = &answer["moves"].as_array().unwrap()[..] else {
        panic!("{ran:?}");
    };
    let summary = |named: &Value| {
        let fields = ["san", "at_least", "at_most", "reply", "open_replies"];
        json!(fields.map(|field| &named[field]))
    };
    assert_eq!(summary(draws), json!(["Kb2", "draw", "draw", "Ka8", []]));
    assert_eq!(summary(wins), json!(["Kb1", "win", "win", null, []]));
    let line = wins["line"].as_array().unwrap();
    assert!(line[0] == "Kb1" && line[line.len() - 1].to_string().contains('#'));
    assert_eq!(answer["result"], "win");
}

#[test]
fn a_named_move_that_is_not_settled_names_its_open_replies() {
    let arguments = ["prove", "--time", "0s", "--move", "Kb1", FINE_IN_FULL];
    let ran = run(&arguments, "");
    let said = "Kb1      Not settled. Open replies (5 of 5): Ka6 Ka8 Kb6 Kb7 Kb8.";
    assert!(ran.status == 0 && ran.out.contains(said), "{ran:?}");
    assert!(ran.err.contains("Kb1: the time ran out"), "{ran:?}");

    // The table settles the capture, and no other reply.
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run_in(folder.path(), &["build", "KRvK"], b"").status, 0);
    let arguments = ["prove", "--json", "--time", "0s", "--move", "Ra8+"];
    let ran = run_in(
        folder.path(),
        &arguments,
        b"1k6/8/8/8/8/8/R7/4K2R w\nk7/8/8/8/8/8/8/1K5R w",
    );
    ran.refused(&["line 2: move \"Ra8+\": illegal move"]);
    let open = &ran.json()[0]["moves"][0]["open_replies"];
    assert_eq!(open, &json!(["Kb7", "Kc7"]));
}

#[test]
fn probe_names_prove_for_what_is_too_large() {
    run(&["probe"], FINE_IN_FULL).refused(&["too many men", "`matebase prove`"]);
    run(&["probe"], "8/8/8/4r2p/5p1k/8/3K4/6R1 w").refused(&["`matebase prove`"]);
}

/// Presses Ctrl-C at the first note on an endless proof. Gives that note, and what is printed.
#[cfg(unix)]
fn stopped(options: &[&str]) -> (String, String) {
    use std::io::{BufRead, BufReader};

    // White has a perpetual check, and no proof of more is in sight.
    let queens = "6k1/p1p3p1/1p6/7Q/8/7P/Pq3PPK/8 w";
    let arguments = [&["prove", "--time", "10m", queens], options].concat();
    let mut child = crate::command(crate::tables(), &arguments).spawn().unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    let first = notes.next().unwrap().unwrap();
    let interrupt = format!("kill -INT {}", child.id());
    let sent = std::process::Command::new("sh")
        .args(["-c", &interrupt])
        .status();
    let output = child.wait_with_output().unwrap();
    assert!(sent.unwrap().success() && output.status.success());
    (first, String::from_utf8(output.stdout).unwrap())
}

#[cfg(unix)]
#[test]
fn a_stopped_proof_writes_nothing_but_pgn_among_games() {
    let (_, text) = stopped(&["--pgn"]);
    assert!(text.is_empty() || text.starts_with('['), "{text}");
}

#[cfg(unix)]
#[test]
fn bounds_appear_as_they_are_proved_and_ctrl_c_prints_them() {
    let (first, text) = stopped(&[]);
    assert!(
        first.ends_with("proved so far: White wins or draws"),
        "{first}"
    );
    assert!(
        text.contains("White to move. White wins or draws."),
        "{text}"
    );
}
