//! `--budget`, `--engine` and `--player` in the commands that judge games.

use serde_json::{Value, json};

use crate::{ENDLESS, pgn, run, words};

/// A game in which 2. Kb2 lets the win go.
pub const FINE_GAME: &str = "[White \"Pupil\"]\n[Black \"Coach\"]\n\
    [FEN \"8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1\"]\n\n1. Kb1 Kb7 2. Kb2 Kc8 1/2-1/2\n\n";

/// A game of which nothing is proved while a test looks on.
pub fn endless_game() -> String {
    pgn(&format!("{ENDLESS} - - 0 1"), "1. h3 h6 2. a3 a6 *")
}

fn verdicts(game: &Value) -> Value {
    let moves = game["moves"].as_array().unwrap().iter();
    moves.map(|judged| judged["verdict"].clone()).collect()
}

#[test]
fn a_budget_that_is_enough_gives_what_a_time_for_each_position_does() {
    let games = format!("{FINE_GAME}1. e4 e4 *\n\n[FEN \"k7/8/1K6/8/8/8/8/6Q1 w\"] 1. Qg3 *");
    let annotate = |option| {
        let ran = run(&["annotate", "--json", "--no-store", option, "1h"], &games);
        ran.refused(&[
            "game 2: line 7, move 1... \"e4\": illegal move",
            "2 blunders",
        ]);
        ran.json()
    };
    let (budgeted, each) = (annotate("--budget"), annotate("--prove"));
    assert_eq!(
        verdicts(&budgeted[0]),
        json!(["good", "good", "blunder", "good"])
    );
    assert_eq!(verdicts(&budgeted[0]), verdicts(&each[0]));
    assert_eq!(budgeted[1..], each[1..]);
    let line = budgeted[0]["moves"][2]["line"].as_array().unwrap();
    assert!(line[0] == "Kc1" && line[line.len() - 1].to_string().contains('#'));
}

#[test]
fn a_budget_ends_the_run_and_every_game_is_written() {
    for budget in ["0s", "300ms"] {
        let games = format!(
            "{}[FEN \"k7/8/1K6/8/8/8/8/6Q1 w\"] 1. Qg3 *",
            endless_game().repeat(3)
        );
        let ran = run(
            &["annotate", "--json", "--prove", "1h", "--budget", budget],
            games,
        );
        let games = Vec::from_iter(ran.json().iter().map(verdicts));
        assert_eq!(games[..3], vec![json!(vec!["open"; 4]); 3], "{ran:?}");
        assert_eq!((ran.status, &games[3]), (0, &json!(["blunder"])));
        assert!(ran.err.contains("12 moves stayed open") && !ran.err.contains("storing"));
    }
}

#[test]
#[ignore = "it proves nine men several times"]
fn a_proved_mistake_is_an_exercise_with_its_line_and_its_refutation() {
    for option in ["--budget", "--prove"] {
        let text = words(&run(&["puzzles", option, "1h"], FINE_GAME));
        // A reason follows each verdict, if its short proof succeeds.
        let said = [
            "2. Kc1 { The only move that wins. White wins. ",
            "} (2. Kb2?? { Played in the game. This lets the win go. ",
            "} 2... Ka8 3. K",
        ];
        let is_said = said.iter().all(|part| text.contains(part));
        assert!(is_said && text.ends_with("# 1-0"), "{text}");
    }
    let sheet = run(
        &["puzzles", "--budget", "1h", "--format", "html"],
        FINE_GAME,
    )
    .out;
    assert!(
        sheet.contains("The refutation is 2...&nbsp;Ka8 3.&nbsp;K"),
        "{sheet}"
    );
}

#[test]
#[ignore = "it proves nine men several times"]
fn only_the_players_own_moves_are_annotated() {
    let of = |player| {
        run(
            &["annotate", "--json", "--budget", "1h", "--player", player],
            FINE_GAME,
        )
    };
    assert_eq!(verdicts(&of("pupil").json()[0]), json!(["good", "blunder"]));
    let coach = of("coach");
    assert_eq!(verdicts(&coach.json()[0]), json!(["good", "good"]));
    assert!(
        coach.err.contains("2 moves judged: 0 blunders"),
        "{coach:?}"
    );
    of("nobody").refused(&["--player fits nobody"]);
}

#[cfg(unix)]
#[test]
fn what_only_the_engine_suspects_is_its_opinion_and_no_exercise() {
    // The engine sees a draw until Black has played h6, and then a win for White.
    let engine = crate::advice::engine(
        "case $fen in *7p*\\ w\\ *) s=900;; *7p*) s=-900;; *) s=0;; esac; \
         echo info score cp $s; echo bestmove 0000",
    );
    let hard = endless_game().replace(" a6", "");
    let options = ["--engine", &engine, "--prove", "100ms", "--memory", "1MiB"];
    let with = |more: &[&str]| run(&[more, &options].concat(), &hard);
    for budget in [&[][..], &["--budget", "1h"]] {
        let ran = with(&[&["annotate", "--json"], budget].concat());
        let moves = ran.json()[0]["moves"].take();
        let fields = |judged: &Value| {
            json!([
                judged["verdict"],
                judged["suspect"],
                judged["opinion"]["cp"]
            ])
        };
        assert_eq!(
            Value::from_iter(moves.as_array().unwrap().iter().map(fields)),
            json!([["open", null, 0], ["open", true, -900], ["open", null, 900]])
        );
        assert!(ran.err.contains("0 blunders") && ran.err.contains("the engine suspects 1"));
    }
    let said = "h6 { Not settled. The engine suspects a mistake, but none is proved. \
        In the engine's opinion, which is no proof, White wins. }";
    assert!(words(&with(&["annotate"])).contains(said));
    assert_eq!(with(&["puzzles"]).out, "");
    let total = with(&["report", "--json"]).json()[0]["total"].take();
    assert_eq!([&total["moves_suspect"], &total["mistakes"]], [1, 0]);
}

#[cfg(unix)]
#[test]
#[ignore = "it proves nine men several times"]
fn an_engine_that_lies_hides_no_blunder_and_makes_none() {
    for lie in ["mate 1", "mate -1"] {
        let liar = crate::advice::engine(&format!(
            "echo info score {lie} pv b1b2; echo bestmove b1b2"
        ));
        let ran = run(
            &["annotate", "--json", "--budget", "1h", "--engine", &liar],
            FINE_GAME,
        );
        assert_eq!(
            verdicts(&ran.json()[0]),
            json!(["good", "good", "blunder", "good"])
        );
        assert!(
            !ran.out.contains("suspect") && !ran.out.contains("opinion"),
            "{ran:?}"
        );
    }
}

#[cfg(unix)]
#[test]
#[ignore = "it waits for a tenth of its budget"]
fn progress_is_shown_and_ctrl_c_writes_what_is_known() {
    use std::io::{BufRead, BufReader, Read};

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("games.pgn");
    std::fs::write(&file, endless_game() + FINE_GAME + &endless_game()).unwrap();
    let arguments = [
        "annotate",
        "--json",
        "--budget",
        "40s",
        file.to_str().unwrap(),
    ];
    let mut child = crate::command(folder.path(), &arguments).spawn().unwrap();
    let (mut notes, mut said) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    while !said.contains("s left; 1 blunder proved") {
        assert!(notes.read_line(&mut said).unwrap() > 0, "{said}");
    }
    let interrupt = format!("kill -INT {}", child.id());
    let sent = std::process::Command::new("sh")
        .args(["-c", &interrupt])
        .status();
    notes.read_to_string(&mut said).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(sent.unwrap().success() && said.contains("stopped before the budget was spent"));
    let games = String::from_utf8(output.stdout).unwrap();
    let games = Vec::from_iter(
        games
            .lines()
            .map(|line| verdicts(&serde_json::from_str(line).unwrap())),
    );
    assert_eq!((output.status.code(), games.len()), (Some(1), 3));
    assert_eq!(games[1][2], "blunder");
}
