//! `map`, and `find` by proofs.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::find::find;
use crate::{FINE, Ran, run, run_in, tables};

const PAWN: &str = "8/4k3/8/8/4P3/8/8/4K3 b";

fn map(arguments: &[&str]) -> Ran {
    run(&[&["map"], arguments].concat(), "")
}

#[test]
fn json_has_what_probe_gives_for_each_legal_square() {
    let json = map(&[PAWN, "e4", "--json"]).json().remove(0);
    assert_eq!(
        [&json["fen"], &json["man"]],
        ["8/4k3/8/8/4P3/8/8/4K3 b - - 0 1", "P"]
    );
    let squares = json["squares"].as_object().unwrap();
    assert_eq!(squares.len(), 47);
    let lists = String::from_iter(squares.keys().map(|at| format!("WKe1 BKe7 WP{at} B\n")));
    let answers = run(&["probe", "--json", "--no-store"], lists).json();
    assert_eq!(answers.len(), 47);
    for (square, answer) in squares.values().zip(answers) {
        let fields = |json: &Value| [json["result"].clone(), json["dtm"].clone()];
        assert_eq!(fields(square), fields(&answer), "{answer}");
    }
}

#[test]
fn a_square_that_is_not_settled_shows_its_bounds() {
    let ran = map(&[FINE, "a7", "--json", "--time", "0s"]);
    let open = json!({"result": null, "at_least": "loss", "at_most": "win"});
    assert_eq!(
        [&ran.json()[0]["man"], &ran.json()[0]["squares"]["a7"]],
        [&json!("k"), &open]
    );
    assert!(ran.status == 0 && ran.err.contains("squares not settled: the time ran out"));
    assert!(
        map(&[FINE, "a7", "--time", "0s"])
            .out
            .contains("?  Not settled")
    );
    let pairs = map(&[FINE, "--corresponding", "--json", "--time", "0s"]).json();
    assert!(pairs[0]["pairs"] == json!([]) && pairs[0]["open"].as_u64() > Some(2_000));
}

#[test]
fn signs_are_for_the_side_of_the_man_whoever_moves() {
    for turn in ["w", "b"] {
        let text = map(&["8/8/8/8/8/k7/6P1/7K", turn, "H1"]).out;
        assert!(
            text.contains("K+") && text.contains("+  White wins"),
            "{text}"
        );
        let text = map(&["8/8/8/8/8/k7/6P1/7K", turn, "a3"]).out;
        assert!(
            text.contains("k-") && text.contains("-  White wins"),
            "{text}"
        );
    }
}

#[test]
fn the_labels_of_a_diagram_are_text() {
    let svg = map(&[PAWN, "e1", "--svg"]).out;
    let squares = map(&[PAWN, "e1", "--json"]).json()[0]["squares"].clone();
    let with = |result| {
        squares
            .as_object()
            .unwrap()
            .values()
            .filter(|at| at["result"] == result)
            .count()
    };
    assert!(svg.starts_with("<svg xmlns=") && svg.contains("<symbol id=\"k\""));
    assert_eq!(svg.matches(">+</text>").count(), with("loss"));
    assert_eq!(svg.matches(">=</text>").count(), with("draw"));
    assert!(svg.contains(">White's king on each square, with Black to move</text>"));
    assert!(svg.contains("moves to mate, with the clock ignored</text>"));
    assert_eq!(
        map(&[PAWN, "--corresponding", "--svg"])
            .out
            .matches(">1</text>")
            .count(),
        3
    );
}

#[test]
fn what_cannot_be_mapped_is_named() {
    map(&[PAWN, "a1"]).refused(&["no man stands on a1"]);
    map(&[PAWN, "e9"]).refused(&["e9", "is no square"]);
    map(&[PAWN]).refused(&["name the square"]);
    map(&[PAWN, "e1", "--corresponding"]).refused(&["takes no square"]);
    map(&["8/8/8/8/8/8/8/Kk6 w", "a1"]).refused(&["the kings touch"]);
    map(&["k7/8/8/8/8/8/8/1RR5 w", "--corresponding"]).refused(&["both kings"]);
}

#[test]
fn a_search_by_proofs_lists_what_the_table_does() {
    for search in [
        "KPvK --at Pd4 --mutual-zugzwang",
        "KvKP --at pb5 --turn b --result win --only-move",
        "KPvK --at Pa6,kb8 --result draw",
    ] {
        let listed = |more: &str| {
            let ran = find(&format!("{search} --limit 9999{more}"));
            assert!(!ran.err.contains("not settled"), "{ran:?}");
            BTreeSet::from_iter(ran.out.lines().map(String::from))
        };
        assert!(!listed("").is_empty());
        assert_eq!(listed(" --prove 10m"), listed(""), "{search}");
    }
}

#[test]
#[ignore = "slow"]
fn a_search_by_proofs_places_each_piece_and_tells_no_twins_apart() {
    for search in [
        "KNNvK --at Kc1,ka1 --turn b",
        "KRvKP --at pa2,kb1 --mutual-zugzwang",
    ] {
        let listed = |more: &str| {
            let ran = find(&format!("{search} --limit 9999{more}"));
            let mut lines = Vec::from_iter(ran.out.lines().map(String::from));
            lines.sort();
            lines
        };
        assert_eq!(listed(" --prove 10m"), listed(""), "{search}");
    }
}

#[test]
fn beyond_five_men_find_gives_the_corresponding_squares() {
    let listed = find("KPPvKPP --at Pb5,Pe3,pb6,pe4,Kf4 --mutual-zugzwang --json").json();
    let trebuchet = "8/8/1p6/1P6/4pK2/3kP3/8/8 w - - 0 1";
    assert!(
        listed
            .iter()
            .any(|one| one["fen"] == trebuchet && one["result"] == "loss")
    );

    let drawn = |limit| {
        find(&format!(
            "KPvK --at Pe4 --prove 10m --random 1 --limit {limit}"
        ))
        .out
    };
    assert!(drawn(3).lines().count() == 3 && drawn(9).starts_with(&drawn(3)));
    find("KPPvKPP --at Pb5,pb6,pe4").refused(&["each pawn needs its square", "White"]);
    find("KPPvKPP --at Pb5,Pe3,pb6,pe4 --mate-in 3").refused(&["distances"]);
    find("KPPvKPP --at Pb8,Pe3,pb6,pe4").refused(&["cannot stand on b8"]);
}

#[test]
fn each_command_that_marks_a_move_gives_its_reason() {
    let fen = "8/4k3/8/8/3KP3/8/8/8 w - - 0 1";
    let game = format!("[FEN \"{fen}\"]\n\n1. Kd5 Kd7 *\n");
    let said = |arguments: &[&str], input: &str| {
        let ran = run_in(tables(), arguments, input.as_bytes());
        Vec::from_iter(ran.out.split_whitespace()).join(" ")
    };
    let only = "It is a mutual zugzwang, and Black has to move.";
    let mistake = "After Kd7 it is a mutual zugzwang, and White has to move.";
    assert!(said(&["probe"], fen).contains(&format!("Ke5 alone keeps the win. {only}")));
    assert!(said(&["annotate"], &game).contains(mistake));
    assert!(said(&["study", "--only", "errors"], &game).contains(mistake.trim_end_matches('.')));

    let (pgn, sheet) = (
        said(&["puzzles"], &game),
        said(&["puzzles", "--format", "html"], &game),
    );
    for answer in [&pgn, &sheet] {
        assert!(
            answer.contains(only) && answer.contains(mistake),
            "{answer}"
        );
    }
    assert!(pgn.contains("[%csl Ge5] On a circled square, the king would win."));
    let answers = sheet.split_once("<h2>Answers").unwrap().1;
    assert!(answers.contains(">White's king on each square, with Black to move</text>"));
    assert_eq!(answers.matches(">+</text>").count(), 1);
}
