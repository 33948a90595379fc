//! Files of positions, as people save them.

use std::io::{BufRead, BufReader, Write};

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

    let ran = probe(
        format!("sep=;\nId;\"FEN\";Mate\n;;\n1;{MATE_IN_ONE};1\n;{MATE_IN_ONE};1"),
        &[],
    );
    assert_eq!(
        (ran.status, field(&ran, "fen")),
        (0, vec![MATE_IN_ONE.into()])
    );
    assert!(
        ran.err.contains("line 5: this position is passed over"),
        "{ran:?}"
    );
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
