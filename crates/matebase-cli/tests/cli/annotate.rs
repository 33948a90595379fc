mod text;

use std::path::Path;

use serde_json::{Value, json};

use crate::{FINE, FINE_IN_FULL, Ran, run, run_in, tables, testdata, words};

fn annotate(input: impl AsRef<[u8]>, more: &[&str]) -> Ran {
    run_in(
        tables(),
        &[&["annotate", "--men", "4"], more].concat(),
        input.as_ref(),
    )
}

fn file(name: &str) -> Vec<u8> {
    std::fs::read(testdata("inputs").join(Path::new(name).with_extension("pgn"))).unwrap()
}

/// The JSON of each game, without what differs between spellings of one game.
fn games(input: impl AsRef<[u8]>) -> Vec<Value> {
    let strip = |mut game: Value| {
        let fields = game.as_object_mut().unwrap();
        fields.retain(|name, _| !["game", "white", "black"].contains(&name.as_str()));
        game
    };
    annotate(input, &["--json", "--line-moves", "0"])
        .json()
        .into_iter()
        .map(strip)
        .collect()
}

fn from(fen: &str, moves: &str) -> String {
    format!("[FEN \"{fen}\"]\n\n{moves}\n")
}

#[test]
fn each_kind_of_fault_is_named() {
    let said = |fen: &str, moves: &str| words(&annotate(from(fen, moves), &[]));
    let rook = "k7/8/2K5/8/8/8/8/7R w - -";
    assert!(said(rook, "1. Rh2 *").ends_with(
        "1. Rh2 { [%eval #2] Slower by 1 move. White mates in 2, starting with Kb6 or Kc7. } *"
    ));
    assert!(said("8/k7/2K5/8/8/8/8/7R b - -", "1... Ka6 *").contains("Mated 1 move sooner"));
    assert!(said("k7/8/1K6/8/8/8/8/6Q1 w - -", "1. Qg3 *").ends_with(
        "1. Qg3?? { [%eval 0.00] This lets the win go. White mates in 1, starting with Qg8#. } (1. Qg8#) *"
    ));
    assert!(said("k7/8/1K6/8/8/8/8/6Q1 w - -", "1. Qg3! ; oops\n*").contains("Qg3?? {"));

    let rules = games(file("draw_rules"));
    let verdicts = |game: &Value| {
        game["moves"]
            .as_array()
            .unwrap()
            .iter()
            .map(|judged| judged["verdict"].as_str().unwrap().to_string())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (verdicts(&rules[0]), &rules[0]["final_value"]["category"]),
        (vec!["best".to_string(); 3], &json!("loss"))
    );
    assert_eq!(
        verdicts(&rules[1]),
        ["slower", "best", "fifty-move", "best", "best"]
    );
    assert_eq!(
        rules[1]["final_value"],
        json!({"result": "loss", "dtm": 2, "dtz": 2, "category": "blessed-loss"})
    );
    assert_eq!(
        (
            &rules[2]["moves"][7]["threefold_repetition"],
            &rules[2]["final_value"]["result"]
        ),
        (&json!(true), &json!("win"))
    );
    let text = words(&annotate(file("draw_rules"), &[]));
    assert!(
        text.contains("White mates in 1, but it is a draw by the fifty-move rule.")
            && text.contains("Threefold repetition")
    );
}

#[test]
fn chess960_is_judged_once_its_castling_is_over() {
    let game = from(
        "1k6/p7/8/8/8/8/7P/1R3K2 b B - 0 1",
        "1... Ka8 2. O-O-O a5 3. Rd5 a4 4. Ra5+ Kb7 5. Rxa4 Kc6",
    );
    assert_eq!(
        games(format!("[Variant \"Chess960\"]\n{game}"))[0]["moves"][0]["san"],
        "Kc6"
    );
}

#[test]
fn a_king_that_signals_the_result_is_not_blamed() {
    let game = String::from_utf8(file("kings-to-centre")).unwrap();
    let exercises = |game: &str| {
        run_in(tables(), &["puzzles"], game.as_bytes())
            .out
            .matches("[FEN")
            .count()
    };
    for signal in [game.clone(), game.replace("Ke4", "Ke4 Kd5")] {
        let ran = annotate(&signal, &[]);
        assert!(
            words(&ran).contains("62. Ke4 { This may not have been played"),
            "{ran:?}"
        );
        assert!(!ran.out.contains("??") && ran.err.contains("0 blunders"));
        assert_eq!(annotate(&ran.out, &[]).out, ran.out);
        let last = &games(&signal)[0]["moves"][3];
        assert_eq!(
            [&last["verdict"], &last["may_be_signal"]],
            [&json!("open"), &json!(true)]
        );
        assert_eq!(exercises(&signal), 0);
    }
    for played in [
        game.replace("1-0", "0-1"),
        game.replace("1-0", "*"),
        game.replace("Ke4", "Ke4 Ke6"),
        game.replace("Board 1", "Live Chess"),
    ] {
        assert!(annotate(&played, &[]).out.contains("Ke4??"), "{played}");
        assert!(exercises(&played) > 0, "{played}");
    }
}

#[test]
fn a_null_move_in_the_ending_is_not_judged() {
    let game = &games(from("k7/8/2K5/8/8/8/8/7R w - - 0 1", "1. Kb6 -- 2. Rh8#"))[0];
    let plies: Vec<&Value> = game["moves"]
        .as_array()
        .unwrap()
        .iter()
        .map(|judged| &judged["ply"])
        .collect();
    assert_eq!(plies, [1, 3]);
    assert_eq!(game["final_fen"], "k6R/8/1K6/8/8/8/8/8 b - - 3 2");
}

#[test]
#[ignore = "takes seconds"]
fn only_the_wanted_moves_get_a_word() {
    let only = |kind, more: &[&str]| {
        let arguments = [&["--only", kind, "--line-moves", "1"], more].concat();
        annotate([file("clean"), file("draw_rules")].concat(), &arguments)
    };
    let blunders = only("blunders", &[]);
    assert_eq!(blunders.out.matches('{').count(), 1, "{}", blunders.out);
    assert!(words(&blunders).contains("1. h4?? { [%eval #-"));
    assert!(blunders.err.contains("1 blunder, 1 fifty-move slip"));
    for (kind, verdicts) in [
        ("blunders", &["blunder"][..]),
        ("mistakes", &["blunder", "fifty-move", "repetition"]),
    ] {
        let games = only(kind, &["--json"]).json();
        let moves = games
            .iter()
            .flat_map(|game| game["moves"].as_array().unwrap());
        let listed: Vec<&Value> = moves.map(|judged| &judged["verdict"]).collect();
        assert_eq!(json!(listed), json!(verdicts));
    }
}

#[test]
fn a_line_is_as_long_as_asked_and_a_draw_has_one() {
    let line = |fen, played, more: &[&str]| {
        let ran = annotate(from(fen, played), &[more, &["--json"]].concat());
        ran.json()[0]["moves"][0]["line"].as_array().map(Vec::len)
    };
    let won = "8/8/8/4k3/8/8/8/3RK3 w";
    assert_eq!(line(won, "Rd4", &[]), Some(27));
    assert_eq!(line(won, "Rd4", &["--line-moves", "3"]), Some(5));
    assert_eq!(line(won, "Rd4", &["--line-moves", "0"]), None);
    let drawn = "8/8/4k3/8/4PK2/8/8/8 b";
    assert_eq!(line(drawn, "Kd6", &[]), Some(11));
    assert_eq!(line(drawn, "Kd6", &["--line-moves", "2"]), Some(3));
    // Nothing is left to test once the rook is taken.
    let taken = annotate(from("8/8/8/8/8/2k5/1R6/7K b", "1... Kd4"), &[]);
    assert!(words(&taken).ends_with("(1... Kxb2) *"), "{taken:?}");
}

#[test]
fn json_names_the_players_and_every_move_that_keeps_the_result() {
    let game = from("k7/8/1K6/8/8/8/8/6Q1 w", "1. Qg3");
    let ran = annotate(format!("[White \"A \\\"B\\\" \\\\\"]\n{game}"), &["--json"]);
    let game = ran.json().remove(0);
    assert_eq!(
        [&game["white"], &game["black"]],
        [&json!("A \"B\" \\"), &Value::Null]
    );
    let probed = run_in(
        tables(),
        &["probe", "--json", "k7/8/1K6/8/8/8/8/6Q1 w"],
        b"",
    )
    .json();
    let moves = probed[0]["moves"].as_array().unwrap().iter();
    let winning = moves.filter(|legal| legal["result"] == "win");
    let mut winning: Vec<&str> = winning
        .map(|legal| legal["san"].as_str().unwrap())
        .collect();
    winning.sort_unstable();
    assert_eq!(game["moves"][0]["keeps_result"], json!(winning));
    assert_eq!(game["moves"][0]["best"], json!(["Qg8#"]));
}

#[test]
fn one_note_names_the_options_for_the_endings_that_are_left_out() {
    let game = from(FINE_IN_FULL, "1. Kb2 *\n");
    let ran = annotate(game.repeat(2), &[]);
    let said = "2 games had moves beyond the tables, in which `--budget TIME` or `--prove TIME` may find more mistakes";
    assert_eq!(
        (ran.status, ran.err.matches(said).count()),
        (0, 1),
        "{ran:?}"
    );
    let small = from("8/8/4k3/8/8/3K4/4P3/8 w - - 0 1", "1. Ke4 *");
    for ran in [
        annotate(&game, &["--prove", "0s"]),
        annotate(small, &[]),
        annotate("1. e4 e5 *", &[]),
    ] {
        assert!(!ran.err.contains("beyond the tables"), "{ran:?}");
    }
}

#[test]
fn beyond_the_tables_only_a_proved_blunder_is_marked() {
    let game = from(
        "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1",
        "1. Kb1 Kb7 2. Kb2 Kc8",
    );
    let verdicts = |time| {
        let ran = annotate(&game, &["--json", "--prove", time]);
        let moves = ran.json().remove(0)["moves"].take();
        let verdicts = moves
            .as_array()
            .unwrap()
            .iter()
            .map(|judged| &judged["verdict"]);
        (json!(verdicts.collect::<Vec<_>>()), ran.err)
    };
    let (proved, summary) = verdicts("5m");
    assert_eq!(proved, json!(["good", "good", "blunder", "good"]));
    assert!(
        summary.contains("4 moves judged: 1 blunder") && summary.contains("0 moves stayed open")
    );
    let (hurried, summary) = verdicts("0s");
    assert_eq!(hurried, json!(["open", "open", "open", "open"]));
    assert!(summary.contains("0 moves judged") && summary.contains("4 moves stayed open"));

    // In the shared folder, a table might appear between the two runs and change the line.
    let in_words = |game: &str| run(&["annotate", "--men", "4", "--prove", "5m"], game);
    let once = in_words(&game);
    assert!(
        words(&once).contains("2. Kb2?? { [%eval 0.00] This lets the win go. Kc1 wins."),
        "{once:?}"
    );
    let text = words(&once);
    assert!(
        text.contains("1. Kb1 { Proved to keep the result: White wins. }"),
        "{text}"
    );
    assert!(
        text.contains("(2. Kc1 ") && text.contains("#) 2... Kc8"),
        "{text}"
    );
    // The line gives no queen away.
    assert!(!text.split("=Q").nth(1).unwrap().contains("+ Kx"), "{text}");
    assert_eq!(in_words(&once.out).out, once.out);
}

#[test]
fn beyond_the_tables_each_move_says_what_is_proved() {
    let game = from(FINE, "1. Kb1 Kb7 2. Kb2");
    let bounds = |time| {
        let game = annotate(&game, &["--json", "--prove", time])
            .json()
            .remove(0);
        let moves = game["moves"].as_array().unwrap().iter();
        json!(Vec::from_iter(
            moves.map(|judged| [&judged["before"], &judged["after"]])
        ))
    };
    let [win, draw, loss] =
        ["win", "draw", "loss"].map(|result| json!({"at_least": result, "at_most": result}));
    assert_eq!(bounds("5m"), json!([[win, win], [loss, loss], [win, draw]]));
    let open = json!({"at_least": "loss", "at_most": "win"});
    assert_eq!(bounds("0s"), json!(vec![[&open, &open]; 3]));

    let unchecked = annotate(&game, &["--prove", "0s"]);
    assert!(words(&unchecked).contains("1. Kb1 { Not settled. }"));
    assert_eq!(
        annotate(&unchecked.out, &["--prove", "0s"]).out,
        unchecked.out
    );
}

#[test]
fn syzygy_files_judge_what_there_is_no_memory_to_solve() {
    let files = tempfile::tempdir().unwrap();
    let folder = files.path().to_str().unwrap();
    assert_eq!(run(&["export", "--syzygy", folder, "KRvK"], "").status, 0);
    let game = from("8/8/8/4k3/8/8/8/3RK3 w", "1. Rd2 Ke4 2. Rd4+ Kxd4");
    run(&["annotate", "--memory", "1KiB"], &game).refused(&["memory"]);
    let by_files = |command| run(&[command, "--memory", "1KiB", "--syzygy", folder], &game);
    let ran = by_files("annotate");
    assert!(ran.err.contains("4 moves judged: 1 blunder"), "{ran:?}");
    assert!(words(&ran).contains("2. Rd4+?? { [%eval 0.00] This lets the win go."));
    assert!(
        ran.out.contains("#)") && !ran.out.contains("mates in"),
        "{ran:?}"
    );
    assert!(by_files("puzzles").err.contains("1 exercise"));
}

#[test]
fn a_rook_that_is_hung_after_an_unclaimed_draw_loses() {
    let text = words(&annotate(file("unclaimed-fifty"), &[]));
    let (_, comment) = text.split_once("91. Ra3?? {").unwrap();
    assert!(
        comment.contains("This loses.") && !text.contains("but for"),
        "{text}"
    );
}
