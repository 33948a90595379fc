use crate::{Ran, run_in, tables, testdata, words};

const QUEEN: &str = "[FEN \"k7/8/1K6/8/8/8/8/6Q1 w - - 0 1\"]\n\n";

fn puzzles(input: impl AsRef<[u8]>, more: &[&str]) -> Ran {
    let arguments = [&["puzzles", "--men", "4"], more].concat();
    run_in(tables(), &arguments, input.as_ref())
}

fn file(name: &str) -> Vec<u8> {
    std::fs::read(testdata("inputs").join(name)).unwrap()
}

/// The mistake of each exercise.
fn mistakes(ran: &Ran) -> Vec<&str> {
    let texts = ran.out.split('(').filter_map(|text| text.split_once("??"));
    let moves = texts.map(|(played, _)| played);
    moves.filter(|played| !played.contains('[')).collect()
}

#[test]
fn each_move_that_changes_the_result_is_an_exercise() {
    let ran = puzzles(file("mistakes.pgn"), &[]);
    assert_eq!(
        mistakes(&ran),
        [
            "51. e4",
            "52... Kd7",
            "54. e5",
            "40... Kg7",
            "42. Kb1",
            "90. Kb6",
            "72. Rc2+"
        ]
    );
    assert!(
        ran.err.contains("4 games, 0 refused; 7 exercises"),
        "{ran:?}"
    );
    for said in [
        "{ Black to play and draw. En passant is possible on b3. } 40... axb3 {",
        "{ White to play and win. The fifty-move rule counts: 98 half-moves gone. } 90. g3 { This wins. White mates in 3. } (90. g4 { This wins too. })",
        "{ Played in the game. This lets the win go. Too soon. } ",
    ] {
        assert!(words(&ran).contains(said), "{said} in {}", ran.out);
    }
    // The answers have no mistake.
    assert_eq!(puzzles(&ran.out, &[]).out, "");
}

#[test]
fn what_needs_the_history_or_leaves_the_result_is_none() {
    for (fen, moves) in [
        // The last move allows a threefold repetition.
        ("k7/8/2K5/8/8/8/8/7R w - -", "Rh2 Kb8 Rh1 Ka8 Rh2 Kb8 Rh1"),
        // The fifty-move rule draws all the same.
        ("8/8/8/8/8/2k5/1R6/7K b - - 90 60", "Kd4"),
        ("8/8/4k3/8/8/3K4/4P3/8 w - -", "--"),
    ] {
        let ran = puzzles(format!("[FEN \"{fen}\"] {moves} *"), &[]);
        assert_eq!((ran.status, &*ran.out), (0, ""), "{moves}");
    }
}

#[test]
fn a_player_gets_only_her_own_mistakes() {
    let of = |name| puzzles(file("mistakes.pgn"), &["--player", name]);
    assert_eq!(
        mistakes(&of("zoe EXEMPLE")),
        ["51. e4", "54. e5", "40... Kg7", "72. Rc2+"]
    );
    assert_eq!(mistakes(&of("Pupil")), ["52... Kd7", "42. Kb1", "90. Kb6"]);
    of("Exemp").refused(&["fits nobody", "\"Exemple, Zoé\", \"Pupil\""]);
    assert_eq!(of(" ").status, 2);
}

#[test]
fn unique_exercises_have_one_right_move_and_come_once() {
    let twice = [file("mistakes.pgn"), file("mistakes.pgn")].concat();
    let ran = puzzles(twice, &["--unique", "--line-moves", "1"]);
    assert_eq!(
        mistakes(&ran),
        ["52... Kd7", "54. e5", "40... Kg7", "42. Kb1"]
    );
    assert!(!ran.out.contains("too."), "{}", ran.out);
}

#[test]
fn names_and_comments_stay_text() {
    let game = format!(
        "[White \"<script>a & \\\"b\\\"</script>\"]\n[Black \"C:\\\\\"]\n{QUEEN}1. Qg3 ; }} 2. Kc6 <img src=x>\n{{a\0b\n\n[c]}} *"
    );
    let pgn = puzzles(&game, &[]);
    assert!(
        pgn.out
            .contains("[White \"<script>a & \\\"b\\\"</script>\"]\n[Black \"C:\\\\\"]\n")
            && words(&pgn)
                .ends_with("This lets the win go. ) 2. Kc6 <img src=x> a\\u0000b [c] }) 1-0"),
        "{}",
        pgn.out
    );
    let html = puzzles(&game, &["--format", "html", "--title", "</title>"]).out;
    for text in [
        "<title>&lt;/title&gt;</title>",
        "<cite>&lt;script&gt;a &amp; \"b\"&lt;/script&gt; – C:\\</cite>",
        "<q>} 2. Kc6 &lt;img src=x&gt; a\\u0000b [c]</q>",
    ] {
        assert!(html.contains(text), "{text} in {html}");
    }
}

#[test]
fn no_control_character_is_written() {
    let game = format!("[White \"a\x1b[2J\u{9b}\"]\n{QUEEN}1. Qg3 {{b\x1b]0;c\x07}} *");
    for format in ["pgn", "html"] {
        let out = puzzles(&game, &["--format", format, "--title", "d\x1b\x0c"]).out;
        let is_text = |c: char| c == '\n' || !c.is_control();
        assert!(
            out.contains("u001b[2J") && out.chars().all(is_text),
            "{out}"
        );
    }
}

#[test]
fn blacks_mate_has_no_result_so_that_lichess_shows_his_side() {
    let ran = puzzles("[FEN \"6q1/8/8/8/8/1k6/8/K7 b\"] 1... Qg6 *", &[]);
    assert!(
        ran.out.contains("[Result \"*\"]") && ran.out.contains("Qg1#"),
        "{ran:?}"
    );
    assert!(words(&ran).ends_with(" *"));
}

#[test]
fn bad_games_get_the_messages_of_annotate_and_the_rest_are_done() {
    let errors = |ran: &Ran| {
        let errors = ran.err.lines().filter(|line| line.starts_with("error"));
        errors.map(String::from).collect::<Vec<_>>()
    };
    for name in ["illegal_game2.pgn", "cannot_replay.pgn", "variants.pgn"] {
        let input = [file(name), b"\n\n".into(), file("mistakes.pgn")].concat();
        let ran = puzzles(&input, &["--line-moves", "1"]);
        let annotated = run_in(tables(), &["annotate", "--men", "3"], &input);
        assert_eq!((ran.status, errors(&ran)), (1, errors(&annotated)));
        assert_eq!(mistakes(&ran).last(), Some(&"72. Rc2+"));
    }
    puzzles("", &[]).refused(&["holds no games"]);
}

const FINE_GAME: &str =
    "[FEN \"8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1\"]\n\n1. Kb1 Kb7 2. Kb2 Kc8 *\n\n";

#[test]
fn a_proved_blunder_is_an_exercise_with_its_line() {
    let ran = puzzles(FINE_GAME, &["--prove", "5m", "--unique"]);
    assert_eq!(mistakes(&ran), ["2. Kb2"]);
    let answer = "{ White to play and win. } 2. Kc1 { The only move that wins. White wins. ";
    assert!(
        words(&ran).contains(answer) && words(&ran).ends_with("# 1-0"),
        "{ran:?}"
    );
    assert!(!ran.err.contains("--prove"), "{ran:?}");
    let sheet = puzzles(FINE_GAME, &["--prove", "5m", "--format", "html"]).out;
    assert!(sheet.contains("<b>2.&nbsp;Kc1</b> K") && sheet.contains("No other move wins."));
}

#[test]
fn without_prove_one_note_names_it() {
    let ran = puzzles(FINE_GAME.repeat(2), &[]);
    assert_eq!(ran.err.matches("--prove").count(), 1, "{ran:?}");
    assert!(ran.err.contains("2 games had moves beyond the tables"));
    for game in [&format!("{QUEEN}1. Qg3 *"), "1. e4 e5 *"] {
        assert!(!puzzles(game, &[]).err.contains("--prove"));
    }
}

#[test]
#[ignore = "takes seconds"]
fn a_blunder_that_gives_no_exercise_gets_a_note() {
    for (game, note) in [
        (
            FINE_GAME.replace("0 1", "90 1"),
            "game 1: 2. Kb2?? gives no exercise, as",
        ),
        (
            "[FEN \"8/8/8/8/8/2k5/1R6/7K b - - 90 60\"] Kd4 *".into(),
            "60... Kd4?? gives no exercise, as the fifty-move rule draws all the same",
        ),
    ] {
        let annotated = run_in(tables(), &["annotate", "--prove", "5m"], game.as_bytes());
        assert!(annotated.err.contains("1 blunder"), "{annotated:?}");
        let ran = puzzles(&game, &["--prove", "5m"]);
        assert!(ran.out.is_empty() && ran.err.contains(note), "{ran:?}");
    }
}

#[test]
fn a_rook_that_is_hung_after_an_unclaimed_draw_is_an_exercise() {
    let ran = puzzles(file("unclaimed-fifty.pgn"), &[]);
    assert_eq!(mistakes(&ran), ["91. Ra3"]);
    assert!(words(&ran).contains("Played in the game. This loses."));
}
