use std::fs;
use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::{Ran, command, run, run_in, testdata};

#[test]
fn json_has_the_promised_fields() {
    let ran = run(
        &["probe", "--json", "--line", "8/8/1QK2kr1/8/8/8/8/8", "w"],
        "",
    );
    let mut answer = ran.json().remove(0);
    assert_eq!(answer["line"].take().as_array().unwrap().len(), 45);
    let first = json!({"uci": "c6d5", "san": "Kd5+", "result": "win", "dtm": 45, "dtz": 35, "category": "win"});
    assert!(answer["moves"].take().as_array().unwrap()[..2].contains(&first));
    let rest = json!({"fen": "8/8/1QK2kr1/8/8/8/8/8 w - - 0 1", "result": "win", "dtm": 45, "dtz": 35, "category": "win",
        "best": ["Kd5+", "Qe3"], "moves": null, "line": null, "source": "table"});
    assert_eq!(answer, rest);
    assert!(
        ran.status == 0 && ran.err.contains("solving in memory"),
        "{ran:?}"
    );
}

#[test]
fn the_verdict_is_in_words() {
    for (fen, words) in [
        ("BRf5 BKg5 WKb4 WQc5 W", "White mates in 27.\nBest: Qc7\n"),
        ("R2k4/8/3K4/8/8/8/8/8 b", "Checkmate: White has won"),
        ("k7/P7/K7/8/8/8/8/8 b", "Draw by stalemate"),
        (
            "k7/8/2K5/8/8/8/8/7R w - - 98 90",
            "Draw by the fifty-move rule.\nBlack can hold out until the clock has run out. Without the rule, White mates in 2.",
        ),
        (
            "k7/8/2K5/8/8/8/6P1/7R w - - 98 90",
            "To keep the win, play g3 or g4",
        ),
        (
            "k7/2K5/8/8/7p/8/8/1R6 b - - 99 90",
            "To keep that draw, play Ka7.",
        ),
    ] {
        let ran = run(&["probe", fen], "");
        assert!(ran.out.contains(words), "{ran:?}");
    }
}

#[test]
#[ignore = "takes seconds"]
fn files_are_read_as_people_save_them() {
    let folder = tempfile::tempdir().unwrap();
    let probe = |name: &str| {
        run_in(
            folder.path(),
            &[
                "probe",
                "--json",
                "--file",
                testdata("inputs").join(name).to_str().unwrap(),
            ],
            b"",
        )
    };
    let clean = probe("clean.fen").json();
    assert_eq!(
        clean
            .iter()
            .map(|answer| &answer["category"])
            .collect::<Vec<_>>(),
        ["win", "win", "win", "win", "draw", "cursed-win"]
    );
    for name in [
        "bom_crlf.fen",
        "notepad_utf16.txt",
        "pasted.fen",
        "urls.fen",
        "opcodes.epd",
    ] {
        let ran = probe(name);
        let mut answers = ran.json();
        for answer in &mut answers {
            answer.as_object_mut().unwrap().remove("id");
        }
        assert_eq!((ran.status, answers), (0, clean.clone()), "{name}");
    }

    let stale = probe("stale_flags.fen");
    assert_eq!(
        stale.json()[..4],
        [2, 0, 2, 4].map(|number| clean[number].clone())
    );
    stale.refused(&[
        "line 1: the castling right Q",
        "line 4: the en passant square e6",
        "line 5: illegal position",
        "en passant square h4",
    ]);

    probe("empty.fen").refused(&["holds no positions"]);
    probe("absent.fen").refused(&["cannot read", "absent.fen"]);
    check_bad_lines(&probe("bad_lines.fen"));
}

fn check_bad_lines(ran: &Ran) {
    let causes = [
        "",
        "in check",
        "kings touch",
        "",
        "more than one black king",
        "last rank",
        "8 ranks",
        "has 9",
        "'t'",
        "",
        "clock",
        "too many men",
        "link",
        "",
    ];
    assert_eq!(ran.json().len(), causes.len());
    for ((answer, cause), number) in ran.json().into_iter().zip(causes).zip(1..) {
        match answer["error"].as_str() {
            Some(error) => assert!(
                !cause.is_empty() && error.contains(cause) && answer["line_number"] == number,
                "{answer}"
            ),
            None => assert_eq!(cause, "", "{answer}"),
        }
    }
    ran.refused(&["line 10: no side to move", "line 12: too many men"]);
}

#[test]
fn an_answer_comes_at_once_and_its_table_is_stored_afterwards_unless_declined() {
    for (arguments, is_stored) in [
        (&["probe", "--json", "--no-store"][..], false),
        (&["probe", "--json"], true),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let table = folder.path().join("KPvK.mtb");
        let mut probe = command(folder.path(), arguments).spawn().unwrap();
        let mut input = probe.stdin.take().unwrap();
        writeln!(input, "8/4P3/8/8/8/k7/8/4K3 w - - 0 1").unwrap();
        let mut answers = BufReader::new(probe.stdout.take().unwrap()).lines();
        assert!(
            answers
                .next()
                .unwrap()
                .unwrap()
                .contains(r#""result":"win""#)
        );
        assert!(!table.exists());
        drop(input);
        let output = probe.wait_with_output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success());
        assert_eq!(said.contains("Ctrl-C is safe"), is_stored);
        assert_eq!(table.exists(), is_stored);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count() > 0, is_stored);
    }
}

#[test]
fn a_message_counts_arguments_as_positions() {
    let ran = run(
        &[
            "probe",
            "--json",
            "k7/8/2K5/8/8/8/8/7R",
            "k6R/8/1K6/8/8/8/8/8 w",
        ],
        "",
    );
    ran.refused(&["position 1: no side to move", "position 2: "]);
    assert_eq!(ran.json()[1]["line_number"], 2);
}

#[test]
fn binary_junk_is_refused() {
    run(&["probe"], fs::read(testdata("format-1/KRvK.mtb")).unwrap()).refused(&["not text"]);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command(
        &testdata("format-1"),
        &["probe", "--no-build", "8/8/8/4k3/8/8/8/R3K3 w"],
    )
    .stdout(writer)
    .output()
    .unwrap();
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(0), &b""[..])
    );
}

#[test]
fn wrong_usage_has_its_own_status() {
    for arguments in [
        &["probe", "--nonsense"][..],
        &["build"],
        &["bench", "KRvK", "--threads", "0"],
        &["build", "KRvK", "--memory", "lots"],
    ] {
        assert_eq!(run(arguments, "").status, 2, "{arguments:?}");
    }
}

#[test]
fn marks_are_in_words_and_an_id_is_kept() {
    let text = run(
        &[
            "probe",
            "3k4/8/3K4/8/8/8/8/8 w",
            "8/8/8/8/8/3k4/3p4/3K4 b",
            "3k4/8/8/3K4/3P4/8/8/8 w",
            "8/3k4/8/3K4/3P4/8/8/8 w",
        ],
        "",
    )
    .out;
    let marks = |mark: &str| {
        text.split("to move. ")
            .skip(1)
            .map(|answer| answer.contains(mark))
            .collect::<Vec<_>>()
    };
    assert_eq!(marks("Mutual zugzwang"), [false, false, false, true]);
    let text = run(
        &[
            "probe",
            "8/k1P5/2K5/8/8/8/8/8 w",
            "8/8/8/4k3/8/8/4P3/4K3 w",
            "5k2/8/8/8/8/2P5/8/3K4 w",
        ],
        "",
    )
    .out;
    assert!(
        text.matches("Only move").count() == 1
            && text.contains("Only move: Kc2 alone keeps the win."),
        "{text}"
    );
    let epd = "k7/8/2K5/8/8/8/8/7R w - - id \"first\";\nk7/K7/8/8/8/8/8/7R w - - id \"second\";";
    let answers = run(&["probe", "--json"], epd).json();
    assert!(
        answers[0]["id"] == "first"
            && answers[1]["id"] == "second"
            && answers[1]["error"].is_string()
    );
}
