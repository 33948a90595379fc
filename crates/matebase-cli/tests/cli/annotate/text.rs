//! A game keeps its text, however it was saved.

use std::io::Write;

use serde_json::json;

use super::{annotate, file, from, games};
use crate::{command, run_in, tables, words};

const ENDS: [&str; 3] = [
    "8/8/4k3/8/5K2/8/5PP1/8 w - - 4 27",
    "7r/8/k7/8/8/6K1/8/8 w - - 2 5",
    "8/8/8/8/8/8/6R1/1k3RK1 b - - 5 58",
];

/// The output as it is, which need not be UTF-8. The input must fit in a pipe.
fn annotated_bytes(input: &[u8]) -> Vec<u8> {
    let mut child = command(tables(), &["annotate", "--men", "4"])
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    output.stdout
}

fn holds(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

#[test]
fn every_way_to_save_the_games_reads_alike_and_annotating_twice_changes_nothing() {
    let clean = games(file("clean"));
    assert_eq!(
        clean
            .iter()
            .map(|game| &game["final_fen"])
            .collect::<Vec<_>>(),
        ENDS
    );
    let drawing = ["Kc1", "Kc2", "Kc3", "Kd1", "Kd3", "Ke1", "Ke2", "Ke3"];
    assert_eq!(
        clean[1]["moves"][0],
        json!({"ply": 1, "fen": "8/8/k7/8/6p1/8/3K3P/8 w - - 0 1", "san": "h4", "best": drawing, "keeps_result": drawing, "verdict": "blunder", "threefold_repetition": false})
    );
    assert_eq!(clean[0]["moves"][0]["ply"], 49);

    let text = String::from_utf8(file("clean")).unwrap();
    let without_results = text.replace(" 1-0\n", "\n").replace(" 0-1\n", "\n");
    let run_together = text
        .replace("0\n\n[", "0[")
        .replace("1\n\n[", "1[")
        .replace('\n', " ");
    let utf16 = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let names = [
        "clean",
        "bom_joined",
        "latin1_cr",
        "lichess_export",
        "chessbase_export",
        "annotated",
        "hand_typed",
    ];
    for input in
        names
            .map(file)
            .into_iter()
            .chain([without_results.into(), run_together.into(), utf16])
    {
        assert_eq!(games(&input), clean, "{}", String::from_utf8_lossy(&input));
        let once = annotated_bytes(&input);
        assert_eq!(games(&once), clean);
        assert_eq!(annotated_bytes(&once), once);
    }
    let setups = games(file("setup_tags"));
    assert_eq!(
        (&setups[..3], &setups[3]["final_value"]["result"]),
        (&clean[..], &json!("win"))
    );
}

#[test]
fn what_the_author_wrote_stays() {
    let annotated = annotate(file("annotated"), &[]).out;
    let original = String::from_utf8(file("annotated"))
        .unwrap()
        .replace("; not", "{; not")
        .replace("opens here", "opens here}");
    assert!(annotated.starts_with(&original[..original.find(" 24. Nc4").unwrap()]));
    assert!(
        annotated.contains("(57... Ka3 58. Rh3+)") && annotated.contains("{ after the result }")
    );
    assert!(
        annotate(file("chessbase_export"), &["--encoding", "windows-1252"])
            .out
            .contains("Drôle d’idée – “bold”")
    );
}

#[test]
fn a_bad_game_is_named_and_passed_through_and_the_rest_are_done() {
    let ran = annotate(file("illegal_game2"), &[]);
    ran.refused(&[
        "game 2",
        "move 3. \"Kg1\": illegal move",
        "3 games, 0 refused, 1 judged only up to a bad move",
    ]);
    let unplayable = from("8/8/k7/8/6p1/8/3K3P/8 w", "1.Kg1 ,h1Q ; no\n");
    let ran = annotate(&unplayable, &[]);
    ran.refused(&["1 game, 1 refused"]);
    assert_eq!(ran.out, unplayable);

    let errors = |input: &[u8]| {
        games(input)
            .iter()
            .map(|game| game["error"].as_str().unwrap_or("fine").to_string())
            .collect::<Vec<_>>()
    };
    let cut_off_and_joined = [
        file("cannot_replay"),
        b"\n\n".into(),
        file("lichess_export"),
    ]
    .concat();
    for (input, causes) in [
        (
            cut_off_and_joined,
            &[
                "fine",
                "ambiguous",
                "promotion piece",
                "letter 'T'",
                "fine",
                "line 71: unclosed comment",
                "fine",
                "fine",
                "fine",
            ][..],
        ),
        (
            file("variants"),
            &[
                "fine",
                "Chess960 castling",
                "Atomic",
                "King of the Hill",
                "Antichess",
                "fine",
            ],
        ),
    ] {
        let errors = errors(&input);
        assert!(
            errors.len() == causes.len()
                && errors
                    .iter()
                    .zip(causes)
                    .all(|(error, cause)| error.contains(cause)),
            "{errors:?}"
        );
    }
}

#[test]
#[ignore = "takes seconds"]
fn monsters_are_refused_and_the_next_game_is_done() {
    for (moves, cause) in [
        ("(".repeat(100_000), "nested"),
        ("e4 ".repeat(300_000), "larger"),
        ("x".repeat(5 << 20), "longer"),
    ] {
        let ran = annotate(
            [
                b"[Event \"a\"]\n",
                moves.as_bytes(),
                b"\n\n",
                &file("draw_rules"),
            ]
            .concat(),
            &["--json"],
        );
        ran.refused(&["game 1", cause, "4 games, 1 refused"]);
    }
    annotate((0..=255).cycle().take(1 << 20).collect::<Vec<u8>>(), &[]).refused(&["not text"]);
    annotate("", &[]).refused(&["holds no games"]);
}

#[test]
#[ignore = "takes seconds"]
fn what_follows_an_endless_line_is_not_dropped_unsaid() {
    let input = [
        &b"[Event \"a\"]\n"[..],
        &vec![b'x'; 262 << 20],
        b"\n\n",
        &file("draw_rules"),
    ]
    .concat();
    annotate(input, &["--json"]).refused(&["line 2: it has no end within 256 MiB, so the rest"]);
}

#[test]
fn names_and_comments_leave_as_they_came() {
    let moves = from("k7/8/2K5/8/8/8/8/7R w", "1. Kb6");
    for (name, shown) in [
        (&b"Dvo\xf8\xe1k"[..], "Dvo\u{fffd}ák"),
        (b"M\xc3\xbcller and Zo\xe9", "Müller and Zoé"),
        (b"a\xe2\x80\x8bb\x1b[0m", "a\u{200b}b\u{1b}[0m"),
    ] {
        let tag = [b"[White \"", name, b"\"]\n"].concat();
        let game = [
            &tag,
            moves.as_bytes(),
            b"\xb1 {",
            name,
            b"}\xa0\xbd\x96\xbd",
        ]
        .concat();
        let out = annotated_bytes(&game);
        let comment = [b"\xb1 { [%eval #1] ", name, b" }"].concat();
        assert!(out.starts_with(&tag) && holds(&out, &comment) && holds(&out, b"1/2-1/2"));
        let ran = annotate(&game, &["--json"]);
        assert_eq!(ran.json()[0]["white"], shown);
        assert!(ran.err.contains("not UTF-8"));
    }
    assert_eq!(
        annotate(file("latin1_cr"), &["--json"]).json()[0]["white"],
        "Zoé Müller-Exemple"
    );
    let named = annotate(file("code-page"), &["--encoding", "cp1251"]);
    assert!(named.out.contains("Образцов, Пётр") && named.out.contains("Ладья отрезает короля"));
}

#[test]
fn a_bad_move_costs_only_the_rest_of_its_game() {
    let tail = "62. Ke4 {sic} (62. Ke2) Kd5 $2 1/2-1/2";
    let input = String::from_utf8(file("illegal-tail"))
        .unwrap()
        .replace("62. Ke4 1/2-1/2", tail);
    let ran = annotate(&input, &[]);
    ran.refused(&[
        "line 8, move 62. \"Ke4\": illegal move",
        "3 moves judged: 1 blunder",
    ]);
    assert!(
        words(&ran).contains("61. Kd3?? {") && words(&ran).ends_with(tail),
        "{ran:?}"
    );
    assert_eq!(ran.err.matches("illegal").count(), 1);
    assert_eq!(annotate(&ran.out, &[]).out, ran.out);

    let game = games(&input).remove(0);
    assert_eq!(game["moves"][1]["verdict"], "blunder");
    assert!(game["error"].as_str().unwrap().contains("Ke4"));

    let commented = input.replace("Kd3", "Kd3 {Too passive.}");
    let puzzles = run_in(tables(), &["puzzles"], commented.as_bytes());
    puzzles.refused(&["illegal move", "1 exercise"]);
    assert!(puzzles.out.contains("Too passive."), "{puzzles:?}");
    let study = run_in(tables(), &["study"], input.as_bytes());
    study.refused(&["illegal move"]);
    assert!(!study.out.contains("sound"), "{study:?}");
}

#[test]
fn a_move_has_one_mark_and_a_game_one_numbering() {
    for marks in ["$1", "!", "{Check.} $1", "?! $4", "? $14"] {
        let once = annotate(
            from("8/8/8/8/4k3/8/8/3RK3 w", &format!("1. Rd4+ {marks}")),
            &[],
        );
        let (moves, comment) = once.out.split_once('{').unwrap();
        assert_eq!(
            moves.matches("??").count() + moves.matches("$4").count(),
            1,
            "{moves}"
        );
        assert!(!moves.contains('!') && !moves.contains(" ?") && !once.out.contains("$1 "));
        assert!(comment.contains("It was marked \""), "{comment}");
        assert_eq!(moves.contains("$14"), marks.contains("$14"));
        assert_eq!(annotate(&once.out, &[]).out, once.out);
    }
    let wrapped = words(&annotate(file("wrapped-eval"), &[]));
    let last = wrapped.split_once("Kd3").unwrap().1;
    assert!(
        last.matches("[%eval").count() == 1 && last.contains("[%oldeval 4.2]"),
        "{last}"
    );

    let numbers = |input: Vec<u8>| {
        let text = words(&annotate(input, &["--line-moves", "1"]));
        let numbers = text
            .split([' ', '('])
            .filter(|word| word.ends_with('.') && word.starts_with(char::is_numeric));
        numbers
            .filter(|word| word.trim_end_matches('.').len() == 1)
            .take(4)
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(numbers(file("move-zero")), "0. 0. 0... 1.");
    assert_eq!(
        numbers(from("8/8/8/8/4k3/8/8/3RK3 w - - 0 50", "7. Rd4+ Kxd4").into()),
        "7. 7. 7..."
    );
}

#[test]
fn odd_games_are_one_game_and_are_judged() {
    for (name, more, judged) in [
        ("comment-first", &[][..], 2),
        ("bracket", &[], 0),
        ("null-move", &[], 4),
        ("piece-letters", &["--letters", "de"], 7),
        ("stuck-marks", &[], 7),
        ("scid-signs", &[], 3),
        ("short-capture", &[], 2),
        ("forfeit-signs", &[], 0),
        ("double-forfeit", &[], 0),
        ("repeated-tag", &[], 4),
    ] {
        let once = annotate(file(name), more);
        let summary = format!("1 game, 0 refused; {judged} moves judged");
        assert!(once.status == 0 && once.err.contains(&summary), "{once:?}");
        let twice = annotate(&once.out, &[]);
        assert!(
            twice.out == once.out && twice.err.contains(&summary),
            "{twice:?}"
        );
    }
    annotate(file("piece-letters"), &[]).refused(&["--letters de"]);
    let marked = words(&annotate(file("stuck-marks"), &[]));
    assert!(
        marked.contains("2. Ke2 ± {") && marked.contains("3. Ke3 +– {"),
        "{marked}"
    );
}

#[test]
fn a_move_has_one_comment_and_one_evaluation() {
    let moves = "1. Kb6 {Best\0!} { [%eval 5.3] [%clk 0:01:00] } (1. Kc7 {[%eval 5.1]}) Kb8";
    let once = annotate(from("k7/8/2K5/8/8/8/8/7R w - - 0 1", moves), &[]);
    let merged = "1. Kb6 { [%eval #1] Best\0! [%oldeval 5.3] [%clk 0:01:00] } (1. Kc7 {[%eval 5.1]}) 1... Kb8";
    assert!(words(&once).contains(merged), "{once:?}");
    let two = from(
        "k7/8/2K5/8/8/8/8/7R w - - 0 1",
        "1. Kb6 { [%eval #1] } { [%eval 5.3] }",
    );
    assert!(words(&annotate(two, &[])).ends_with("1. Kb6 { [%eval #1] [%oldeval 5.3] } *"));
    assert_eq!(annotate(&once.out, &[]).out, once.out);
}
