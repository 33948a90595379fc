//! `study --only errors`.

use std::collections::BTreeSet;
use std::time::Duration;

use fastrand::Rng;
use matebase::{Color, Effort, Move, Outcome, Position, Prover, Tablebase};
use serde_json::Value;

use crate::{FINE_IN_FULL, Ran, pgn, run};

/// A draw, and after 1. Kd3 only Kd5 holds it.
const PAWN: &str = "8/8/8/4k3/8/4K3/4P3/8 w - - 0 1";

fn errors(text: &str, more: &[&str]) -> Ran {
    run(
        &[&["study", "--only", "errors", "--no-store"], more].concat(),
        text,
    )
}

fn texts(game: &Value) -> Vec<&str> {
    let errata = game["errata"].as_array().unwrap().iter();
    Vec::from_iter(errata.map(|erratum| erratum["text"].as_str().unwrap()))
}

#[test]
fn each_false_move_mark_and_verdict_is_listed_and_nothing_else() {
    let cases: [(&str, &[&str]); 16] = [
        ("1. Kd3! Kd5 (1... Ke6? 2. Ke4 +-) 2. e4+ = 1/2-1/2", &[]),
        (
            "1. Kd3 Ke6 *",
            &["1... Ke6 loses. Kd5 draws. The king is now outside the one square that holds: d5"],
        ),
        (
            "1. Kd3 Kd5 (1... Ke6?! 2. Ke4 (2. e4!!)) *",
            &["1... Ke6?! loses", "2. e4!! lets the win go"],
        ),
        (
            "1. Kd3 $2 *",
            &["1. Kd3? is given as a mistake, but it changes nothing: it is a draw"],
        ),
        (
            "1. Kd3 Ke6⁇ 2. Ke4 Kd6?? *",
            &["2... Kd6?? is given as a mistake"],
        ),
        (
            "1. Kd3+- *",
            &["the verdict \"+-\" after 1. Kd3 is false: it is a draw"],
        ),
        (
            "1. Kd3 $19 Kd5 +− *",
            &["the verdict \"-+\"", "the verdict \"+−\""],
        ),
        (
            "1. Kd3 {and White wins.} *",
            &["the verdict \"and White wins\""],
        ),
        ("1. Kd3 {If Ke6, White wins} (1. Kf3) {+-} ∞ *", &[]),
        (
            "1. Kd3 ± Ke6? ∓ *",
            &["the verdict \"∓\" after 1... Ke6 is false: White wins"],
        ),
        ("1. Kd3 Kd5 2. e4+= Ke5 *", &[]),
        ("{1-0} *", &["the verdict \"1-0\" at the start is false"]),
        ("1. Kd3 1-0", &["the result \"1-0\" after 1. Kd3 is false"]),
        (
            "1. Kd3 (1. Kf3 0-1) Ke6 1/2-1/2",
            &["the result \"0-1\"", "1... Ke6 loses"],
        ),
        ("1. Kd3 (1. Kh8) Kd5 *", &["move 1. \"Kh8\": illegal move"]),
        ("1. Kd3 -- 2. Ke3 *", &[]),
    ];
    let ran = errors(
        &cases.map(|(moves, _)| pgn(PAWN, moves)).concat(),
        &["--json"],
    );
    assert_eq!((ran.status, ran.json().len()), (1, cases.len()));
    for (game, (moves, expected)) in ran.json().iter().zip(cases) {
        let found = texts(game);
        let fit = found
            .iter()
            .zip(expected)
            .all(|(found, start)| found.starts_with(start));
        assert!(fit && found.len() == expected.len(), "{moves}: {found:?}");
        assert_eq!(game["open"], serde_json::json!([]));
    }
}

#[test]
#[ignore = "it proves nine men several times"]
fn the_status_says_whether_anything_is_false_and_the_text_ends_with_three_lists() {
    let sound = pgn(FINE_IN_FULL, "1. Kb1! (1. Kb2? Ka8 =) Kb7 2. Kc1 1-0");
    for options in [["--time", "1h"], ["--budget", "1h"]] {
        let ran = errors(&sound, &options);
        let lists = "False: nothing\nProved:\n  that the result is kept by 4 moves\n  \
            that it is changed by 1 marked mistake\n  the truth of 2 verdicts\nOpen: nothing\n";
        assert_eq!((ran.status, ran.out), (0, format!("Study 1\n{lists}")));
    }
    let hurried = errors(&sound, &["--budget", "0s"]);
    let open = "Open:\n  the budget ran out\n  line 3: whether 1. Kb1! keeps the result\n";
    assert!(
        hurried.status == 0 && hurried.out.contains(open),
        "{hurried:?}"
    );
    let book = [
        sound.clone(),
        sound,
        pgn(FINE_IN_FULL, "1. Kb2! *"),
        "1. e4 *".into(),
    ]
    .concat();
    let ran = errors(&book, &["--budget", "1h"]);
    ran.refused(&["1 error found, in 1 game"]);
    let mut lines = ran.out.lines();
    assert!(lines.any(|line| line.contains("1. Kb2! lets the win go: it is a draw. Kb1 wins")));
    assert!(
        lines
            .next()
            .unwrap()
            .starts_with("    Right line: 1. Kb1 K")
    );
    assert!(
        ran.out
            .ends_with("False: study 3\nProved: studies 1-2\nOpen: study 4\n"),
        "{ran:?}"
    );
}

#[test]
fn a_main_line_is_checked_up_to_a_bad_move_and_is_not_called_proved() {
    let book = pgn(PAWN, "1. Kd3 Ke6 2. Kh8 Kd6 0-1");
    let ran = errors(&book, &["--json"]);
    ran.refused(&["game 1: line 3, move 2. \"Kh8\": illegal move"]);
    let game = &ran.json()[0];
    assert_eq!(
        texts(game),
        ["1... Ke6 loses. Kd5 draws. The king is now outside the one square that holds: d5"]
    );
    assert!(game["error"].to_string().contains("illegal move"));
    for format in ["text", "html"] {
        let out = errors(&book, &["--format", format]).out;
        assert!(
            out.contains("the main line is not checked from line 3"),
            "{out}"
        );
    }
}

#[test]
fn only_errors_decides_the_exit_status_in_every_format() {
    let book = pgn(PAWN, "1. Kd3 Ke6 *");
    for format in ["text", "pgn", "html"] {
        let plain = run(&["study", "--no-store", "--format", format], &book);
        let checked = errors(&book, &["--format", format]);
        assert_eq!((plain.status, checked.status), (0, 1), "{format}");
    }
}

#[test]
fn the_corrected_games_keep_their_words_and_have_no_errors_left() {
    let moves =
        "{+-} 1. Kd3? {Mine} Kd5 (1... Ke6! {Also mine} 2. Ke4= (2. e4?= Ke5)) 2. e4+ {0-1} *";
    let fixed = errors(
        &format!("{}nonsense *", pgn(PAWN, moves)),
        &["--format", "pgn"],
    )
    .out;
    let text = Vec::from_iter(fixed.split_whitespace()).join(" ");
    for said in [
        "{ The verdict \"+-\" was false: it is a draw. } 1. Kd3 {",
        "{ This changes nothing: it is a draw. It was marked \"?\". Mine }",
        "(1... Ke6?? { This loses. Kd5 draws. It was marked \"!\". Also mine } (1... K",
        "2. Ke4 $18 { The verdict \"=\" was false: White wins. } (2. e4? $10 Ke5))",
        "2. e4+ { The verdict \"0-1\" was false: it is a draw. } * nonsense *",
    ] {
        assert!(text.contains(said), "{said} in {text}");
    }
    let again = errors(&fixed, &["--format", "pgn"]);
    assert!(
        again.out == fixed && again.err.contains("0 errors"),
        "{again:?}"
    );
}

#[test]
fn the_printed_errata_have_diagrams_and_keep_names_as_text() {
    let game = format!(
        "[White \"<script>\x1b\"]\n{}",
        pgn(PAWN, "1. Kd3 Ke6 (1... <b>) *")
    );
    let ran = run(
        &["study", "--no-store", "--format", "html"],
        format!("{game}<i> *"),
    );
    assert_eq!(ran.out.matches("<div class=\"case\"><svg").count(), 2);
    for said in [
        "Study 1: &lt;script&gt;\\u001b</h3>",
        "1...&nbsp;Ke6 loses.",
        "<li><b>Study 2</b>",
    ] {
        assert!(ran.out.contains(said), "{said} in {}", ran.out);
    }
    assert!(!ran.out.contains("<script") && !ran.out.contains("<i> ") && !ran.out.contains("\"<b"));
}

#[test]
#[ignore = "it solves five men"]
fn the_books_rook_behind_the_pawn_is_an_erratum() {
    let book = pgn("8/4rk2/8/8/PK6/4R3/8/8 w", "1. Ra3! 1-0");
    let game = &errors(&book, &["--json"]).json()[0];
    assert_eq!(
        texts(game),
        ["1. Ra3! lets the win go: it is a draw. Rd3 wins"]
    );
}

/// Writes sound lines, with each move on a line of its own, and plants errors in them.
struct Planter {
    rng: Rng,
    prover: Prover,
    lines: Vec<String>,
    /// The line of each error, and its kind.
    planted: BTreeSet<(u64, String)>,
    /// The men, the mover and the depth of variation of each error.
    spread: BTreeSet<(usize, Color, u32)>,
}

impl Planter {
    const ERRORS: usize = 100;

    /// The position's result, and its moves with theirs. Five men are solved. Captures and promotions are left out.
    fn moves(&self, position: &Position) -> Option<(Outcome, Vec<(Move, Outcome)>)> {
        let effort = Effort::default().time(Duration::from_secs(3600));
        let effort = effort.work(Duration::from_secs(1)).every_move().distances();
        let proof = self.prover.prove(position, &effort).unwrap();
        let quiet = (proof.moves().iter())
            .filter(|(legal, _)| legal.capture().or(legal.promotion()).is_none());
        let settled = quiet.filter_map(|(legal, bounds)| Some((legal.clone(), bounds.result()?)));
        let mut moves = Vec::from_iter(settled);
        moves.sort_by_key(|(legal, _)| legal.uci());
        Some((proof.bounds().result()?, moves))
    }

    fn wants_error(&mut self) -> bool {
        self.planted.len() < Self::ERRORS && self.rng.u8(0..4) == 0
    }

    fn plant(&mut self, kind: &str, position: &Position, depth: u32) {
        self.planted.insert((self.lines.len() as u64, kind.into()));
        self.spread
            .insert((position.material().men(), position.turn(), depth));
    }

    fn line(&mut self, start: &Position, depth: u32) {
        let mut position = start.clone();
        for plies_left in (0..4 - depth / 2).rev() {
            let Some((result, moves)) = self.moves(&position) else {
                return;
            };
            let changes = self.rng.u8(0..3) == 0 && moves.iter().any(|&(_, after)| after < result);
            let fitting = moves
                .iter()
                .filter(|&&(_, after)| (after < result) == changes);
            let Some((legal, after)) = self.rng.choice(Vec::from_iter(fitting)) else {
                return;
            };
            let is_error = self.wants_error() || changes && self.wants_error();
            let marks = if changes != is_error {
                ["?", "??", " $2"]
            } else {
                ["", "!", "!?"]
            };
            let dots = if position.turn() == Color::White {
                "."
            } else {
                "..."
            };
            let mark = marks[self.rng.usize(0..3)];
            self.lines.push(format!(
                "{}{dots} {}{mark}",
                position.move_number(),
                legal.san()
            ));
            if is_error {
                self.plant(if changes { "move" } else { "mark" }, &position, depth);
            }
            if plies_left == 0 {
                let for_white = if position.turn() == Color::White {
                    *after
                } else {
                    !*after
                };
                let shift = if self.wants_error() {
                    self.rng.usize(1..3)
                } else {
                    0
                };
                self.lines
                    .push(["-+", "=", "+-"][(for_white as usize + shift) % 3].into());
                if shift > 0 {
                    self.plant("verdict", &position, depth);
                }
            }
            if depth < 3 && self.rng.u8(0..3) == 0 {
                self.lines.push("(".into());
                self.line(&position, depth + 1);
                self.lines.push(")".into());
            }
            position = legal.after().clone();
        }
    }
}

#[test]
#[ignore = "it solves five men, and proves six"]
fn a_hundred_planted_errors_are_found_and_nothing_else() {
    let mut planter = Planter {
        rng: Rng::with_seed(28),
        prover: Prover::new(&Tablebase::default()),
        lines: Vec::new(),
        planted: BTreeSet::new(),
        spread: BTreeSet::new(),
    };
    let starts = [
        "8/4rk2/8/8/PK6/4R3/8/8 w",
        "8/8/3k4/1p3p2/1P3P2/3K4/8/8 w",
        "3k4/7R/8/3PK3/8/8/8/r7 b",
        "8/4k3/1p4p1/1P4P1/4K3/8/8/8 b",
    ];
    for fen in starts.iter().cycle() {
        if planter.planted.len() == Planter::ERRORS {
            break;
        }
        planter
            .lines
            .extend([format!("[FEN \"{fen}\"]"), String::new()]);
        planter.line(&fen.parse().unwrap(), 0);
        planter.lines.extend(["*".into(), String::new()]);
    }
    assert_eq!(planter.spread.len(), 2 * 2 * 4, "{:?}", planter.spread);
    let games = errors(&planter.lines.join("\n"), &["--json", "--time", "1h"]).json();
    assert!(
        games
            .iter()
            .all(|game| game["open"] == serde_json::json!([]))
    );
    let errata = games
        .iter()
        .flat_map(|game| game["errata"].as_array().unwrap());
    let place = |found: &Value| {
        (
            found["line_number"].as_u64().unwrap(),
            found["kind"].as_str().unwrap().to_owned(),
        )
    };
    assert_eq!(
        Vec::from_iter(errata.map(place)),
        Vec::from_iter(planter.planted)
    );
}
