//! PGN as people write it. With no remarks, it needs no table.

use matebase_coach::input::to_bytes;
use matebase_coach::pgn::{Games, Letters, read_pasted};

const ROOK: &str = "[FEN \"8/8/8/4k3/8/8/8/R3K3 w - - 0 1\"]\n\n";
const PAWN: &str = "[FEN \"8/4P1k1/8/8/8/8/1r6/4K3 w - - 0 1\"]\n\n";

/// Each game as it is written again, or its error.
fn rewritten(text: &str, letters: &str) -> Vec<Result<String, String>> {
    let letters: Letters = letters.parse().unwrap();
    let games = Games::new(text.as_bytes(), None);
    games
        .map(|game| match game.replay(&letters) {
            Ok(replay) => match replay.bad_move() {
                Some(error) => Err(error.to_string()),
                None => Ok(replay.to_pgn(&[]).trim_end().to_string()),
            },
            Err(error) => Err(error.to_string()),
        })
        .collect()
}

#[track_caller]
fn reads_as(tags: &str, moves: &str, letters: &str, standard: &str) {
    let standard = format!("{tags}{standard}");
    assert_eq!(
        rewritten(&format!("{tags}{moves}"), letters),
        [Ok(standard.clone())]
    );
    assert_eq!(rewritten(&standard, "en"), [Ok(standard)]);
}

#[track_caller]
fn refused(text: &str, cause: &str) {
    let games = rewritten(text, "en");
    assert!(
        matches!(&games[..], [Err(error)] if error.contains(cause)),
        "{games:?}"
    );
}

#[test]
fn marks_that_are_stuck_to_a_move_are_kept() {
    for (moves, standard) in [
        (
            "1. Ra5+± Kd4∓ 2. Ke2+- Kc4=",
            "1. Ra5+ ± Kd4 ∓ 2. Ke2 +- Kc4 = *",
        ),
        (
            "1. Ra5++- Kd4+/= 2. Ke2⩲ Kc4²",
            "1. Ra5+ +- Kd4 +/= 2. Ke2 ⩲ Kc4 ² *",
        ),
        (
            "1. Ra5+= Kd4‼ 2. Ke2!+– Kc4∞",
            "1. Ra5+ = Kd4 ‼ 2. Ke2!+– Kc4 ∞ *",
        ),
        ("1. Ra5+, Kd4. 2. Ke2,Kc4…", "1. Ra5+ Kd4 2. Ke2 Kc4 *"),
        ("1. Ra5+ Kd4*", "1. Ra5+ Kd4 *"),
        ("1. Ra5+* Kd4* 2. Ke2*", "1. Ra5+{*} Kd4{*} 2. Ke2 *"),
        (
            "1. Ra5+N Kd4N 1-0 (on time)",
            "1. Ra5+ N Kd4 N 1-0 (on time)",
        ),
        ("1. Ra5+ (1. Ra4*) Kd4", "1. Ra5+ (1. Ra4*) Kd4 *"),
        ("1. Ra5+1-0", "1. Ra5+ 1-0"),
        ("1. Ra5 Kd4½–½.", "1. Ra5+ Kd4 1/2-1/2"),
        ("1. Ra5 Kd4(D) *", "1. Ra5+ Kd4(D) *"),
    ] {
        reads_as(ROOK, moves, "en", standard);
    }
    for promotion in ["e8(Q)", "e8=(Q)", "e8/Q", "e8Q", "e7e8q", "e8=♕", "♙e8(♛)"] {
        reads_as(PAWN, &format!("1. {promotion} *"), "en", "1. e8=Q *");
    }
}

#[test]
fn signs_that_are_words_are_kept() {
    let moves = "1. Ra5+ D Kd4 forced (RR 1... Ke4 =/& 2. Ke2 ->) 2. Ke2 R Kc4 zz *";
    reads_as(ROOK, moves, "en", moves);
    refused("1. N f3 *", "no move");
}

#[test]
fn a_capture_may_be_written_by_its_files() {
    for capture in ["ed", "exd", "e:d"] {
        reads_as(
            "",
            &format!("1. e4 d5 2. {capture} *"),
            "en",
            "1. e4 d5 2. exd5 *",
        );
    }
    let promoting = "[FEN \"3r3k/4P3/8/8/8/8/8/K7 w\"]\n\n";
    reads_as(promoting, "1. edD *", "de", "1. exd8=Q+ *");
    refused("[FEN \"7k/8/3p4/4P3/3p4/4P3/8/K7 w\"] 1. ed *", "ambiguous");
    refused("1. e4 e5 2. ed *", "illegal");
}

#[test]
fn a_forfeit_keeps_its_result() {
    for result in [
        "+:-", "-:+", "-:-", "0-0", "+/-", "--+", "0:0", "1F-0F", "½-0",
    ] {
        for moves in ["", "1. e4 "] {
            let game = format!("[Result \"{result}\"]\n\n{moves}{result}");
            assert_eq!(
                rewritten(&format!("{game}\n\n{game}"), "en"),
                [Ok(game.clone()), Ok(game)]
            );
        }
    }
    let castling = "[FEN \"k7/8/8/8/8/8/8/4K2R w K\"]\n[Result \"0-0\"]\n\n";
    reads_as(castling, "1. 0-0 0-0", "en", "1. O-O 0-0");
}

#[test]
fn a_repeated_tag_starts_a_game_only_where_it_must() {
    let (rook, pawn, event) = (ROOK.trim_end(), PAWN.trim_end(), "[Event \"a\"]");
    let tags = |tags: &[&str]| {
        let text = tags.join("\n");
        let games = Games::new(text.as_bytes(), None);
        games
            .map(|game| game.text().matches('[').count())
            .collect::<Vec<_>>()
    };
    assert_eq!(tags(&[event, rook, rook]), [3]);
    assert_eq!(tags(&[event, rook, event, rook]), [4]);
    assert_eq!(tags(&[event, rook, event, pawn]), [2, 2]);
    assert_eq!(tags(&[event, rook, "", event, rook]), [2, 2]);
    assert_eq!(tags(&[rook, pawn]), [1, 1]);
    assert_eq!(tags(&[rook, "", "[White \"b\"]", pawn]), [1, 2]);
    refused(&[event, rook, pawn, "*"].join("\n"), "line 3: a second FEN");
}

#[test]
fn the_wrong_side_to_move_is_named() {
    refused(
        &format!("{ROOK}1... Kd5 2. Ra8 *"),
        "the FEN says White, and Black could start so",
    );
    let either = "[FEN \"8/8/8/4k3/8/4K3/r7/R7 w\"] 1... Rb1 *";
    let game = Games::new(either.as_bytes(), None).next().unwrap();
    assert!(game.replay(&Letters::default()).unwrap().notes()[0].contains("numbered as Black's"));
}

#[test]
#[ignore = "takes seconds"]
fn a_comment_may_have_many_lines_up_to_the_limit_of_a_game() {
    for first in ["a", "\n[Event \"quoted\"]"] {
        let moves = format!("1. e4 {{{first}{}}} e5 *", "\nx".repeat(70_000));
        assert!(rewritten(&moves, "en") == [Ok(moves)]);
    }
    let huge = format!(
        "1. e4 {{{}}} *",
        format!("{}\n", "x".repeat(999)).repeat(5_000)
    );
    assert!(
        rewritten(&huge, "en")[0]
            .as_ref()
            .is_err_and(|error| error.contains("4 MiB"))
    );
}

#[test]
fn the_longest_game_is_replayed_and_written_again() {
    let game = "Nf3 {a} Nf6 Ng1 Ng8\n".repeat(5_000) + "*";
    assert!(rewritten(&game, "en") == [Ok(game)]);
}

#[test]
fn other_piece_letters_are_named_and_then_put_into_english() {
    let standard = "1. e8=Q (1. e8=N+ Kf8) Rb1+ 2. Kd2 *";
    for (letters, moves) in [
        ("de", "1. e8=D (1. e8=S+ Kf8) Tb1+ 2. Kd2 *"),
        ("KDTLS", "1. e8D (1. e8=S+ Kf8) Tb1 2. Kd2 *"),
        ("fr", "1. e8=D (1. e8=C+ Rf8) Tb1+ 2. Rd2 *"),
        ("pl", "1. e8=H (1. e8=S+ Kf8) Wb1+ 2. Kd2 *"),
        ("ru", "1. е8Ф (1. e8=К+ Крf8) Лb1+ 2. Крd2 *"),
    ] {
        reads_as(PAWN, moves, letters, standard);
        refused(&format!("{PAWN}{moves}"), "--letters");
    }
    refused(
        &format!("{ROOK}1. Re2 Rd4 2. Ta4+ *"),
        "illegal move; the game can be read with `--letters es`",
    );
    for name in ["dutch", "KDTL", "KDTLL", "K,D,T,L,"] {
        assert!(name.parse::<Letters>().is_err(), "{name}");
    }
}

#[test]
fn a_null_move_passes_the_turn() {
    for null in ["--", "Z0", "0000", "@@@@", "null", "––"] {
        let moves = format!("1. Ra4 {null} (1... Kd5 2. Z0) 2. Ra5+ *");
        reads_as(ROOK, &moves, "en", "1. Ra4 -- (1... Kd5 2. Z0) 2. Ra5+ *");
    }
    refused(
        &format!("{ROOK}1. Ra5+ -- *"),
        "null move cannot answer a check",
    );
    refused("1. e4 — e5 *", "no move");
}

#[test]
fn square_brackets_do_not_cut_a_game() {
    for aside in [
        "[#]",
        "[%clk 0:01:00]",
        "[Diagram]",
        "[Better is 2. c4]",
        "[2. c4 e6]",
    ] {
        for gap in [" ", "\n"] {
            let moves = format!("1. d4 d5{gap}{aside} 2. Nf3 *");
            reads_as(
                "",
                &moves,
                "en",
                &format!("1. d4 d5{gap}{{{aside}}} 2. Nf3 *"),
            );
        }
    }
    reads_as(
        "",
        "1. d4 [Note \"a\"] d5 *",
        "en",
        "1. d4 {[Note \"a\"]} d5 *",
    );
    refused("1. d4 d5 [see 2. Nf3 Nf6 *", "square bracket");
    refused("1. d4 d5 1-0 2. Nf3 Nf6 *", "a move follows the result");
    refused("2. Nf3 Nf6 *", "starts at move 2");
    refused(
        "[FEN 8/8/8/4k3/8/8/8/R3K3 w]\n\n*",
        "FEN tag must be written",
    );
    refused("[Variant Atomic]\n\n1. e4 *", "Variant tag must be written");
}

#[test]
fn comments_among_the_tags_go_after_them() {
    let text = "; mine\n% kept\n{too}\n[Event \"a\"] ; and\n[Site \"b\"]\n\n1. e4 *";
    let standard = "% kept\n[Event \"a\"]\n[Site \"b\"]\n\n{; mine}\n{too} {; and}\n1. e4 *";
    let both = rewritten(&format!("{text}\n\n{text}"), "en");
    assert_eq!(both, [Ok(standard.into()), Ok(standard.into())]);
}

#[test]
fn a_game_that_cannot_be_read_is_kept_whole() {
    let next = "[Event \"next\"]\n\n1. e4 {a\0b} *";
    for (moves, cause) in [
        ("1. e4 e\x005 *".into(), "not text"),
        (format!("1. e4 {{{}}} *", "é ".repeat(3 << 20)), "longer"),
    ] {
        let text = format!("[Event \"a\"]\n\n{moves}\n\n{next}\n\n");
        let kept: String = Games::new(text.as_bytes(), None)
            .map(|game| game.text())
            .collect();
        assert!(to_bytes(&kept) == text.as_bytes(), "{cause}");
        let games = rewritten(&text, "en");
        assert!(games[0].as_ref().is_err_and(|error| error.contains(cause)));
        assert_eq!(games.last(), Some(&Ok(next.into())));
    }
}

#[test]
fn pasted_text_keeps_its_moves() {
    let start = "8/8/8/4k3/8/8/8/R3K3 w - - 0 1";
    for (text, start, moves, notes) in [
        (format!(" {start}\n"), start, "", 0),
        (format!("1. {start}"), start, "", 0),
        (format!("a1 {start}"), start, "", 0),
        ("WKe1 WRa1 BKe5 W".into(), start, "", 0),
        (
            format!("position fen {start} moves a1a5 e5d4"),
            start,
            "Ra5+ Kd4",
            0,
        ),
        (
            format!("{ROOK}1. Ra5+ (1. Ra4) Kd4 *"),
            start,
            "Ra5+ Kd4",
            0,
        ),
        (
            format!("{ROOK}1. Ra5+ Kd4 *\n{PAWN}*").replace('\n', " "),
            start,
            "Ra5+ Kd4",
            1,
        ),
        (
            format!("{ROOK}1. Ra4 -- 2. Ra5+"),
            "8/8/8/4k3/R7/8/8/4K3 w - - 2 2",
            "Ra5+",
            1,
        ),
        (
            format!("{ROOK}1. Ra5+ Ke6 2. Kg5 Kd6 *"),
            start,
            "Ra5+ Ke6",
            1,
        ),
        (
            "1. e4 a6 2. e5 d5 3. exd6".into(),
            "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
            "e4 a6 e5 d5 exd6",
            0,
        ),
    ] {
        let pasted = read_pasted(&text).unwrap();
        let sans: Vec<&str> = pasted.moves.iter().map(|played| played.san()).collect();
        let read = (pasted.start.to_string(), sans.join(" "), pasted.notes.len());
        assert_eq!(read, (start.into(), moves.into(), notes), "{text}");
    }
    assert!(
        read_pasted("hello")
            .unwrap_err()
            .to_string()
            .contains("no FEN")
    );
}
