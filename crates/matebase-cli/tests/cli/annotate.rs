use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};

use crate::{Ran, command, run, run_in, tables, testdata};

const ENDS: [&str; 3] = [
    "8/8/4k3/8/5K2/8/5PP1/8 w - - 4 27",
    "7r/8/k7/8/8/6K1/8/8 w - - 2 5",
    "8/8/8/8/8/8/6R1/1k3RK1 b - - 5 58",
];

fn annotate(input: impl AsRef<[u8]>, more: &[&str]) -> Ran {
    run_in(
        tables(),
        &[&["annotate", "--men", "4"], more].concat(),
        input.as_ref(),
    )
}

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

fn file(name: &str) -> Vec<u8> {
    std::fs::read(testdata("inputs").join(Path::new(name).with_extension("pgn"))).unwrap()
}

/// Without what differs between spellings of one game.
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

fn words(ran: &Ran) -> String {
    ran.out.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn from(fen: &str, moves: &str) -> String {
    format!("[FEN \"{fen}\"]\n\n{moves}\n")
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

#[test]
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
    let game = from("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1", "1. Kb2 *\n");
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
    let game = from("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w", "1. Kb1 Kb7 2. Kb2");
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
