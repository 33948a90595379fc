//! Files of positions, as people save them.

use std::io::{BufRead, BufReader, Write};

use flate2::write::GzEncoder;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::Value;

use crate::{Ran, command, run_in, tables, testdata};

const MATE_IN_ONE: &str = "k7/8/1K6/8/8/8/8/7R w - - 0 1";

fn probe(input: impl AsRef<[u8]>, more: &[&str]) -> Ran {
    run_in(
        tables(),
        &[&["probe", "--json"], more].concat(),
        input.as_ref(),
    )
}

fn probe_file(name: &str) -> Ran {
    probe(std::fs::read(testdata("inputs").join(name)).unwrap(), &[])
}

fn field(ran: &Ran, name: &str) -> Vec<Value> {
    ran.json()
        .iter()
        .map(|answer| answer[name].clone())
        .collect()
}

#[test]
fn a_zero_byte_or_a_long_line_costs_at_most_its_line() {
    let padded = probe_file("zero-byte.epd");
    assert_eq!(
        (padded.status, field(&padded, "dtm")),
        (0, vec![1.into(), 27.into()])
    );

    let ran = probe(format!("a\0b\n{}\n{MATE_IN_ONE}", "x".repeat(9 << 20)), &[]);
    ran.refused(&["line 1: this is not text", "line 2: it is longer"]);
    assert_eq!(field(&ran, "dtm"), [Value::Null, Value::Null, 1.into()]);
}

#[test]
fn columns_are_not_misread() {
    assert_eq!(
        field(&probe_file("columns.tsv"), "category"),
        ["win", "win"]
    );
    let side = probe_file("side-column.csv").json().remove(0);
    assert_eq!(
        (&side["result"], &side["dtm"]),
        (&"loss".into(), &28.into())
    );

    let ran = probe(format!("1;{MATE_IN_ONE};1\n;{MATE_IN_ONE};1"), &[]);
    assert_eq!(
        (ran.status, field(&ran, "fen")),
        (0, vec![MATE_IN_ONE.into()])
    );
    assert!(
        ran.err.contains("line 2: this position is passed over"),
        "{ran:?}"
    );
}

#[test]
fn the_heading_says_what_a_column_is() {
    let (rook, pawn) = (
        "k7/8/2K5/8/8/8/8/7R w - -",
        "8/8/4k3/8/8/3K4/4P3/8 b - - 0 1",
    );
    for (name, fen, category) in [
        ("side-clock", &*format!("{rook} 99 1"), "cursed-win"),
        ("pandas-float", &format!("{rook} 99 80"), "cursed-win"),
        ("empty-fields", &format!("{rook} 99 80"), "cursed-win"),
        ("clock-before", &format!("{rook} 99 1"), "cursed-win"),
        ("fields-rating", &format!("{rook} 0 1"), "win"),
        ("side-bool", pawn, "draw"),
        ("side-before", pawn, "draw"),
        ("heading-words", pawn, "draw"),
        ("heading-slash", pawn, "draw"),
        ("multiline", pawn, "draw"),
    ] {
        let ran = probe_file(&format!("{name}.csv"));
        assert_eq!(
            (ran.status, field(&ran, "fen")),
            (0, vec![fen.into()]),
            "{name}"
        );
        assert_eq!(field(&ran, "category"), [category], "{name}");
        assert!(!ran.err.contains("line "), "{ran:?}");
    }
    probe_file("winner.csv").refused(&["line 2", "no side to move", "\"winner\""]);
    assert_eq!(
        field(&probe("8/8/8/8/4Pp2/8/8/k1K5,b,,e3", &[]), "result"),
        ["draw"]
    );
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn gzip_and_zstd_are_read_to_their_last_part_and_damage_is_named() {
    let line = format!("{MATE_IN_ONE}\n");
    let zstd = compress_to_vec(line.as_bytes(), CompressionLevel::Uncompressed);
    let skipped = b"\x50\x2a\x4d\x18\x04\0\0\0size";
    let two_frames = [skipped, &zstd[..], skipped, &zstd].concat();
    for whole in [gzip(line.as_bytes()).repeat(2), two_frames] {
        let ran = probe(&whole, &[]);
        assert_eq!((ran.status, field(&ran, "dtm")), (0, vec![1.into(); 2]));
        probe(&whole[..whole.len() - 12], &[]).refused(&["cut off or damaged"]);
        let mut damaged = whole.clone();
        *damaged.last_mut().unwrap() ^= 1;
        probe(damaged, &[]).refused(&["cut off or damaged"]);
    }
    let path = testdata("inputs/compressed.pgn.zst");
    let ran = run_in(tables(), &["annotate", path.to_str().unwrap()], b"");
    assert!(
        ran.status == 0 && ran.out.contains("1. Kd2 { [%eval"),
        "{ran:?}"
    );
}

#[test]
fn other_formats_are_named_and_nothing_of_them_is_printed() {
    for (start, name) in [
        (&b"BZh91AY&SY"[..], "bzip2"),
        (b"PK\x03\x04", "zip"),
        (b"\xfd7zXZ\0", "xz"),
        (b"[\0E\0v\0", "--encoding utf-16le"),
    ] {
        for command in ["probe", "annotate"] {
            let ran = run_in(tables(), &[command], &[start, b"\x01\n\xff\x02"].concat());
            ran.refused(&[name]);
            assert_eq!((&*ran.out, ran.err.matches("error").count()), ("", 1));
        }
    }
}

#[test]
fn escape_codes_stay_text() {
    let ran = probe("", &["--file", "a\u{1b}[2J\u{9b}\r\n.fen"]);
    ran.refused(&[r"cannot read a\u001b[2J\u009b\u000d\n.fen"]);
    let ran = probe(format!("{MATE_IN_ONE} id \"\u{9b}2J\";"), &[]);
    assert!(ran.out.contains(r#""id":"\u009b2J""#), "{ran:?}");
}

#[test]
fn a_link_to_a_game_is_called_that() {
    probe_file("pgn-link.txt").refused(&["holds the moves of a game"]);
}

#[test]
fn a_link_to_a_variant_is_refused() {
    probe_file("variant-link.fen").refused(&["variant \"atomic\""]);
}

#[test]
fn an_encoding_may_be_named() {
    let text = format!("Этюд: {MATE_IN_ONE}");
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(
        field(&probe(bytes, &["--encoding", "utf-16be"]), "dtm"),
        [1]
    );
    assert_eq!(probe("", &["--encoding", "runes"]).status, 2);
}

#[test]
fn each_line_on_a_pipe_is_answered_before_the_next_is_sent() {
    let mut child = command(tables(), &["probe", "--json"]).spawn().unwrap();
    let mut questions = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for label in [&b""[..], b"\xe9tude: "] {
        questions
            .write_all(&[label, MATE_IN_ONE.as_bytes(), b"\r"].concat())
            .unwrap();
        assert!(answers.next().unwrap().unwrap().contains("\"dtm\":1,"));
    }
    drop(questions);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_bad_first_line_on_a_pipe_does_not_wait_for_a_heading() {
    let mut child = command(tables(), &["probe", "--json"]).spawn().unwrap();
    let mut questions = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    questions.write_all(b"hello\r\n").unwrap();
    assert!(answers.next().unwrap().unwrap().contains("holds no FEN"));
    drop(questions);
    assert!(!child.wait().unwrap().success());
}
