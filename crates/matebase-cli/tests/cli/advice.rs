//! `--engine`, with engines that misbehave. Each is a script of the shell.

#![cfg(unix)]

use serde_json::json;

use crate::{FINE, Ran, run};

/// The command line of an engine that runs these commands at each `go`.
pub fn engine(at_go: &str) -> String {
    format!(
        "sh -c 'while read -r word rest; do case $word in uci) echo uciok;; isready) echo readyok;; \
         position) fen=$rest;; go) {at_go};; esac; done'"
    )
}

fn prove(engine: &str, more: &[&str], input: &str) -> Ran {
    run(&[&["prove", "--engine", engine], more].concat(), input)
}

#[test]
fn an_engine_that_lies_changes_no_result() {
    for lie in [
        "mate -1 pv a1b2 a7a8",
        "cp 0 pv a1a2 h8h1",
        "mate 1 pv a1b2",
    ] {
        let liar = engine(&format!("echo info score {lie}; echo bestmove a1b2"));
        let ran = prove(&liar, &["--json"], FINE);
        let answer = &ran.json()[0];
        assert_eq!([&answer["result"], &answer["move"]], ["win", "Kb1"]);
        assert!(answer.get("opinion").is_none(), "{ran:?}");
        let ran = prove(&liar, &["--json", "--move", "Kb2"], FINE);
        assert_eq!(ran.json()[0]["moves"][0]["at_least"], "draw");
        assert_eq!(ran.json()[0]["moves"][0]["at_most"], "draw");
    }
}

#[test]
fn where_nothing_is_proved_the_opinion_is_shown_as_one() {
    let engine = engine("echo info score cp -500 pv g8f8 a1d1 e2e4; echo bestmove g8f8");
    let hard = "r5k1/pp3ppp/8/8/8/8/PP3PPP/R5K1";
    let hurried = |more: &[&str], turn| {
        let options = [&["--time", "300ms", "--memory", "1MiB"], more].concat();
        prove(&engine, &options, &format!("{hard} {turn}"))
    };
    let answer = &hurried(&["--json"], "b").json()[0];
    assert!(answer["result"].is_null());
    assert_eq!(
        answer["opinion"],
        json!({"cp": -500, "line": ["Kf8", "Rd1"]})
    );
    let said = "In the engine's opinion, which is no proof, White wins.";
    assert!(hurried(&[], "b").out.contains(said));
    let answer = &hurried(&["--json", "--move", "h3"], "w").json()[0];
    assert_eq!(answer["moves"][0]["opinion"]["cp"], 500);
}

#[test]
#[ignore = "takes seconds"]
fn an_engine_that_dies_hangs_or_babbles_is_given_up() {
    let positions = [
        FINE,
        "7k/ppp5/8/PPP5/8/8/8/7K w",
        "k7/5ppp/8/5PPP/8/8/8/K7 w",
        "7k/8/8/8/ppp5/8/PPP5/7K b",
    ];
    for (engine, positions, said) in [
        (
            engine("exit"),
            &positions[..],
            "has ended; the work goes on without it",
        ),
        (
            "true".into(),
            &positions[..1],
            "has ended; the work goes on without it",
        ),
        (
            engine("exec sleep 600"),
            &positions[..1],
            "does not answer; it is started again",
        ),
        (
            engine("exec yes info score cp 0"),
            &positions[..1],
            "does not answer",
        ),
    ] {
        let ran = prove(&engine, &["--json"], &positions.join("\n"));
        assert_eq!(
            (ran.status, ran.err.matches(said).count()),
            (0, 1),
            "{ran:?}"
        );
        assert_eq!(ran.json().len(), positions.len());
        assert!(ran.json().iter().all(|answer| answer["result"] == "win"));
    }
    prove("/no/such/engine", &[], FINE).refused(&["cannot start the engine \"/no/such/engine\""]);
}

#[test]
#[ignore = "it waits for an engine that never starts"]
fn an_engine_that_is_never_ready_is_given_up() {
    let games = crate::budget::FINE_GAME.repeat(2);
    let ran = run(
        &["annotate", "--budget", "1h", "--engine", "sleep 600"],
        games,
    );
    let said = "does not answer; the work goes on without it";
    assert_eq!(
        (ran.status, ran.err.matches(said).count()),
        (0, 1),
        "{ran:?}"
    );
    assert!(ran.err.contains("8 moves judged: 2 blunders"), "{ran:?}");
}
