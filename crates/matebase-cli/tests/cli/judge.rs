//! The clock and repetition, as `probe` and `annotate` show them.

use serde_json::{Value, json};

use crate::{run_in, tables, testdata, words};

fn probe(arguments: &[&str]) -> String {
    run_in(tables(), &[&["probe"], arguments].concat(), b"").out
}

fn game(fen: &str, moves: &str) -> String {
    format!("[FEN \"{fen}\"]\n\n{moves} *\n")
}

/// The annotated game, in one line.
fn annotated(fen: &str, moves: &str) -> String {
    let ran = run_in(tables(), &["annotate"], game(fen, moves).as_bytes());
    words(&ran)
}

fn last_move(fen: &str, moves: &str) -> Value {
    let ran = run_in(
        tables(),
        &["annotate", "--json"],
        game(fen, moves).as_bytes(),
    );
    let moves = ran.json().remove(0)["moves"].take();
    moves.as_array().unwrap().last().unwrap().clone()
}

#[track_caller]
fn holds(text: &str, words: &str) {
    assert!(text.contains(words), "{words:?} in {text}");
}

#[test]
#[ignore = "takes seconds"]
fn dtm50_and_its_best_moves_are_those_of_chesstb() {
    let text = std::fs::read_to_string(testdata("answers/fifty.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = text
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect())
        .collect();
    let fens: Vec<&str> = rows.iter().map(|row| row[0]).collect();
    let arguments = ["probe", "--json", "--dtm50", "--line"];
    let answers = run_in(tables(), &arguments, fens.join("\n").as_bytes()).json();
    assert_eq!(answers.len(), rows.len());
    for (row, answer) in rows.iter().zip(answers) {
        let [fen, result, dtm, dtm50, best50] = row[..] else {
            panic!("{row:?}");
        };
        let dtm50 = dtm50.parse::<usize>().ok();
        assert_eq!(answer["result"], result, "{fen}");
        assert_eq!(answer["dtm"].to_string(), dtm, "{fen}");
        assert_eq!(answer.get("dtm50"), Some(&json!(dtm50)), "{fen}");
        assert_eq!(
            answer["line"].as_array().unwrap().len(),
            dtm50.unwrap_or(0),
            "{fen}"
        );
        if best50 != "?" {
            assert_eq!(
                answer["best50"],
                json!(best50.split(' ').collect::<Vec<_>>()),
                "{fen}"
            );
        }
        for played in answer["moves"].as_array().unwrap() {
            let is_decisive = played["category"] == "win" || played["category"] == "loss";
            assert_eq!(played.get("dtm50").unwrap().is_u64(), is_decisive, "{fen}");
        }
    }
}

#[test]
fn dtm_ignores_the_clock_but_best_and_line_do_not() {
    let fen = "k7/8/2K5/8/8/8/6P1/7R w - - 98 90";
    let answer = |more| serde_json::from_str::<Value>(&probe(&["--json", more, fen])).unwrap();
    let counted = answer("--dtm50");
    assert_eq!([&counted["dtm"], &counted["dtm50"]], [3, 5]);
    assert_eq!(counted["best"], json!(["g3", "g4"]));
    let plain = answer("--line");
    assert_eq!(plain["line"].as_array().unwrap().len(), 5);
    assert_eq!(plain.get("dtm50").or(plain.get("best50")), None);
}

#[test]
fn no_mate_is_announced_that_would_come_too_late() {
    // The mate in 3 would land on ply 101.
    let fen = "1k6/8/8/2K5/8/8/6P1/7R w - - 96 90";
    let text = probe(&["--line", fen]);
    holds(&text, "White to move. White mates in 4.");
    assert!(!text.contains("mates in 3"), "{text}");
    assert!(text.contains(" 4. ") && !text.contains(" 5. "), "{text}");
    holds(&annotated(fen, ""), "[%eval #4] White mates in 4.");

    holds(
        &probe(&["8/8/1k6/8/1p6/2R5/1K6/8 w - - 95 60"]),
        "White mates in 17.",
    );
}

#[test]
fn the_loser_is_told_how_to_use_the_clock() {
    let text = probe(&["5K1k/8/8/3P1R2/8/8/8/8 b - - 98 60"]);
    holds(&text, "The fifty-move clock delays the mate");
    assert!(!text.contains("mates in 2"), "{text}");
    let text = probe(&["8/8/8/4K3/4P3/4k3/3R4/8 b - - 97 60"]);
    holds(&text, "Best: Kf3\n");
}

#[test]
fn the_best_moves_of_a_game_agree_with_its_verdicts() {
    let fen = "k7/8/2K5/8/8/8/6P1/7R w - - 98 90";
    for (played, verdict) in [("Kb6", "fifty-move"), ("g3", "best")] {
        let judged = last_move(fen, played);
        assert_eq!(judged["verdict"], verdict);
        assert_eq!(judged["best"], json!(["g3", "g4"]));
    }
}

#[test]
fn a_comment_says_which_count_it_means_and_how_many_moves_it_leaves_out() {
    holds(
        &annotated("7k/8/4K3/8/8/8/8/6Q1 w - -", "1. Qg6"),
        "White mates in 2, starting with Kf6 or Kf7.",
    );
    let text = annotated("8/8/k7/8/6p1/8/3K3P/8 w - -", "1. h4");
    holds(
        &text,
        "This loses. Kc1, Kc2 or Ke3 (and 5 more) holds the draw.",
    );
    holds(&text, "(1. Ke3 ");
}

#[test]
fn a_move_is_not_said_to_lose_if_the_rule_draws_it() {
    let text = annotated("8/8/8/8/8/2k5/1R6/7K b - - 90 60", "60... Kd4");
    holds(
        &text,
        "[%eval 0.00] This would lose, but for the fifty-move rule.",
    );
}

#[test]
fn a_repetition_that_is_allowed_or_missed_is_named() {
    let rook = "k7/8/2K5/8/8/8/8/7R w - -";
    let moves = "1. Rh2 Kb8 2. Rh1 Ka8 3. Rh2 Kb8 4. Rh1";
    assert_eq!(last_move(rook, moves)["verdict"], "repetition");
    assert_eq!(last_move(rook, &format!("{moves} Ka8"))["verdict"], "best");
    let text = annotated(rook, &format!("{moves} Ka7"));
    holds(
        &text,
        "4. Rh1 { [%eval 0.00] This allows a threefold repetition.",
    );
    holds(
        &text,
        "This misses a threefold repetition. Ka8 draws by repetition.",
    );
}
