use serde_json::{Value, json};

use crate::budget::{FINE_GAME, endless_game};
use crate::{Ran, run_in, tables, testdata};

const QUEEN: &str = "k7/8/1K6/8/8/8/8/6Q1 w - - 0 1";
/// Only Ke8 draws.
const PAWN: &str = "8/4k3/4P3/4K3/8/8/8/8 b - - 0 70";

fn game(fen: &str, moves: &str) -> String {
    format!("[White \"Pupil\"]\n[Black \"Coach\"]\n[FEN \"{fen}\"]\n\n{moves}\n\n")
}

fn report(input: impl AsRef<[u8]>, more: &[&str]) -> Ran {
    let arguments = [&["report", "--men", "4"], more].concat();
    run_in(tables(), &arguments, input.as_ref())
}

fn json(input: &str, more: &[&str]) -> Value {
    let ran = report(input, &[&["--json"], more].concat());
    assert_eq!(ran.status, 0, "{ran:?}");
    ran.json().remove(0)
}

/// The wins had and kept, the draws had and kept, the points lost, and the mistakes.
fn counts(record: &Value) -> Value {
    let (wins, draws) = (&record["wins"], &record["draws"]);
    json!([
        wins["had"],
        wins["kept"],
        draws["had"],
        draws["kept"],
        record["points_lost"],
        record["mistakes"]
    ])
}

fn cases(report: &Value) -> Value {
    let brief =
        |case: &Value| json!(["side", "cause", "had", "points_lost"].map(|field| &case[field]));
    report["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(brief)
        .collect()
}

#[test]
fn each_point_is_charged_once_to_the_place_where_it_went() {
    for (fen, moves, total, expected) in [
        (QUEEN, "1. Qg8# 1-0", json!([1, 1, 0, 0, 0.0, 0]), json!([])),
        (
            QUEEN,
            "1. Qg3 1/2-1/2",
            json!([1, 0, 0, 0, 0.5, 1]),
            json!([["white", "mistake", "win", 0.5]]),
        ),
        // The flag falls, and then a drawn position is given up.
        (
            QUEEN,
            "1. Qg7 1/2-1/2",
            json!([1, 0, 0, 0, 0.5, 0]),
            json!([["white", "result", "win", 0.5]]),
        ),
        (
            PAWN,
            "70... Ke8 1-0",
            json!([0, 0, 1, 0, 0.5, 0]),
            json!([["black", "result", "draw", 0.5]]),
        ),
        (
            PAWN,
            "70... Ke8 1/2-1/2",
            json!([0, 0, 1, 1, 0.0, 0]),
            json!([]),
        ),
        // The win is given back.
        (
            PAWN,
            "70... Kd8 71. Kf6 Ke8 72. Kf5 1/2-1/2",
            json!([1, 0, 1, 1, 0.5, 2]),
            json!([
                ["white", "mistake", "win", 0.5],
                ["black", "mistake", "draw", 0.0]
            ]),
        ),
        (
            QUEEN,
            "1. Qg3 *",
            json!([0, 0, 0, 0, 0.0, 1]),
            json!([["white", "mistake", "win", 0.0]]),
        ),
        (
            "8/5k2/8/1P6/p7/8/8/K7 w - - 0 1",
            "1. Kb1 0-1",
            json!([1, 0, 1, 1, 1.0, 1]),
            json!([
                ["white", "mistake", "win", 0.5],
                ["white", "result", "draw", 0.5]
            ]),
        ),
    ] {
        let report = json(&game(fen, moves), &[]);
        assert_eq!(
            [counts(&report["total"]), cases(&report)],
            [total, expected],
            "{moves}"
        );
    }
}

#[test]
fn a_win_that_is_carried_into_the_next_ending_is_converted_in_the_first() {
    let fen = "8/8/8/8/8/8/4P3/k3K3 w - - 0 1";
    let moves = "1. e4 Ka2 2. e5 Ka3 3. e6 Ka4 4. e7 Ka5 5. e8=Q Kb6 6. Qc6+ Kxc6 1/2-1/2";
    let report = json(&game(fen, moves), &["--player", "pupil"]);
    let endings = report["endings"].as_array().unwrap().iter();
    assert_eq!(
        Value::from_iter(endings.map(|ending| json!([ending["name"], counts(ending)]))),
        json!([
            ["Pawns", [1, 1, 0, 0, 0.0, 0]],
            ["Pieces against a bare king", [1, 0, 0, 0, 0.5, 1]]
        ])
    );
    assert_eq!(counts(&report["total"]), json!([1, 0, 0, 0, 0.5, 1]));
}

#[test]
fn a_player_gets_her_own_games_and_a_club_a_row_for_each() {
    let games = [
        game(QUEEN, "1. Qg3 1/2-1/2"),
        game(PAWN, "70... Kd8 1-0"),
        "1. e4 *".into(),
    ]
    .concat();
    let (club, coach) = (json(&games, &[]), json(&games, &["--player", "coach"]));
    let rows = club["players"].as_array().unwrap().iter();
    assert_eq!(
        Value::from_iter(rows.map(|row| json!([row["name"], counts(row)]))),
        json!([
            ["Coach", [0, 0, 1, 0, 0.5, 1]],
            ["Pupil", [2, 1, 0, 0, 0.5, 1]]
        ])
    );
    assert_eq!(
        [&club["games"], &club["total"]["games"], &coach["games"]],
        [3, 2, 2]
    );
    assert_eq!(counts(&coach["total"]), counts(&club["players"][0]));
    let drill = "http://127.0.0.1:9000/?mode=drill&goal=hold&fen=8/4k3/4P3/4K3/8/8/8/8+b+-+-+0+70";
    assert_eq!(
        [&coach["cases"][0]["drill"], &coach["cases"][0]["right"][0]],
        [drill, "Ke8"]
    );
    let text = report(&games, &["--player", "coach"]).out;
    assert!(
        text.contains("70... Kd8?? loses. Ke8 keeps the draw.") && text.contains(drill),
        "{text}"
    );
    assert!(text.contains("\n7  . . . . k . . . "), "{text}");
}

#[test]
fn it_says_how_many_moves_stayed_open_and_proves_what_it_can() {
    let games = FINE_GAME.to_owned() + &endless_game();
    let unproved = report(&games, &[]);
    assert!(
        unproved
            .out
            .contains("0 moves were judged, and 8 stayed open"),
        "{unproved:?}"
    );
    assert!(unproved.err.contains("--budget"));
    let proved = json(FINE_GAME, &["--budget", "1h"]);
    assert_eq!(
        [
            &proved["total"]["moves_open"],
            &proved["total"]["moves_judged"]
        ],
        [0, 4]
    );
    assert_eq!(cases(&proved), json!([["white", "mistake", "win", 0.5]]));
}

#[test]
fn nothing_is_concluded_from_a_handful_of_games() {
    let of = |queens, pawns| {
        let games = game(QUEEN, "1. Qg3 1/2-1/2").repeat(queens)
            + &game(PAWN, "70... Kd8 1-0").repeat(pawns);
        report(games, &["--limit", "2"]).out
    };
    let few = of(9, 0);
    assert!(
        few.contains("too few for a conclusion") && few.contains("0 of 9") && !few.contains('%'),
        "{few}"
    );
    let close = of(12, 8);
    assert!(
        close.contains("no kind of ending clearly stands out"),
        "{close}"
    );
    assert!(
        close.contains("0 of 12 (0%)") && close.contains("Left out: 18 more"),
        "{close}"
    );
    assert_eq!(close.matches("Drill: ").count(), 2);
    assert!(of(2, 12).contains("The ending to work on is \"Pawns\""));
}

#[test]
fn names_stay_text_and_a_link_runs_no_script() {
    let games = game(QUEEN, "1. Qg3 1/2-1/2").replace("Pupil", "<script>&\x1b[2J\u{9b}");
    let board = [
        "--board",
        "https://board.example/\"<i>?old",
        "--title",
        "</title>",
    ];
    let html = report(&games, &[&["--format", "html"], &board[..]].concat()).out;
    for text in [
        "<title>&lt;/title&gt;</title>",
        "<td>&lt;script&gt;&amp;\\u001b[2J\\u009b</td>",
        "href=\"https://board.example/&quot;&lt;i&gt;?mode=drill&amp;goal=win&amp;fen=k7/",
    ] {
        assert!(html.contains(text), "{text} in {html}");
    }
    for out in [
        html.replace("<script", "\0"),
        report(&games, &[]).out,
        report(&games, &["--json"]).out,
    ] {
        assert!(out.chars().all(|c| c == '\n' || !c.is_control()), "{out}");
    }
    assert_eq!(report("", &["--board", "javascript:alert(1)"]).status, 2);
}

#[test]
fn bad_games_get_the_messages_of_annotate_and_the_rest_are_done() {
    let errors = |ran: &Ran| {
        let errors = ran.err.lines().filter(|line| line.starts_with("error"));
        Vec::from_iter(errors.map(String::from))
    };
    for name in ["illegal_game2.pgn", "cannot_replay.pgn", "variants.pgn"] {
        let file = std::fs::read(testdata("inputs").join(name)).unwrap();
        let input = [file, b"\n\n".into(), game(QUEEN, "1. Qg3 1/2-1/2").into()].concat();
        let annotated = run_in(tables(), &["annotate", "--men", "3"], &input);
        let book = ["study", "--format", "pgn", "--budget", "0s"];
        for ran in [report(&input, &["--json"]), run_in(tables(), &book, &input)] {
            assert_eq!((ran.status, errors(&ran)), (1, errors(&annotated)));
            assert!(ran.out.contains("1. Qg3"), "{ran:?}");
        }
    }
}
