//! The readers of positions and of PGN. Seed it with `testdata/inputs`.

#![no_main]

use matebase::Position;
use matebase_coach::input::{Row, Rows, read_position, to_bytes};
use matebase_coach::pgn::{Games, Letters, read_pasted};
use matebase_coach::{Judged, Remark, Verdict};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    positions_survive_printing(bytes);
    let letters = ["en", "ru"][bytes.len() % 2].parse().unwrap();
    games_survive_rewriting(bytes, &letters);
    if let Ok(text) = str::from_utf8(bytes) {
        let _ = read_pasted(text);
        nothing_is_lost(text);
    }
});

fn positions_survive_printing(bytes: &[u8]) {
    for row in Rows::new(bytes, None) {
        if let Row::Position(entry) = row
            && let Ok((game, _)) = entry.game
        {
            let fen = game.now().to_string();
            assert_eq!(read_position(&fen).unwrap().0.to_string(), fen);
        }
    }
}

/// What is written is one game with the same positions, and writing that again changes nothing.
fn games_survive_rewriting(bytes: &[u8], letters: &Letters) {
    let english = Letters::default();
    let remarks = [made_up_remark(), made_up_remark()];
    for game in Games::new(bytes, None) {
        let Ok(replay) = game.replay(letters) else {
            continue;
        };
        let written = replay.to_pgn(&remarks);
        // In English letters, the moves from a bad one on may be legal.
        if replay.bad_move().is_some() {
            continue;
        }
        let again: Vec<_> = Games::new(&*to_bytes(&written), None).collect();
        assert_eq!(again.len(), 1, "{written:?}");
        let again = again[0].replay(&english).expect(&written);
        assert_eq!(
            format!("{:?}", again.recorded_ending(6)),
            format!("{:?}", replay.recorded_ending(6))
        );
        assert_eq!(again.to_pgn(&remarks), written);
    }
}

/// Real ones would need tables, and only the writing is tried here.
fn made_up_remark() -> Remark {
    let kings: Position = "k7/8/K7/8/8/8/8/8 w".parse().unwrap();
    Remark {
        value: None,
        judged: Some(Judged {
            verdict: Verdict::Blunder,
            best: Vec::new(),
            keeping: Vec::new(),
            bounds: None,
            is_suspect: false,
            opinion: None,
        }),
        threefold: false,
        eval: Some("[%eval 0.00]".into()),
        sentences: vec!["This lets the win go.".into()],
        line: kings.moves()[..1].to_vec(),
    }
}

fn nothing_is_lost(text: &str) {
    let ink = |text: &str| {
        text.replace(
            |c: char| c.is_whitespace() || "\0\u{1a}\u{200b}\u{feff}".contains(c),
            "",
        )
    };
    // With a line end first, it cannot pass for a file of another format.
    let text = format!("\n\n{text}");
    let kept: String = Games::new(text.as_bytes(), None)
        .map(|game| game.text())
        .collect();
    assert_eq!(ink(&String::from_utf8_lossy(&to_bytes(&kept))), ink(&text));
}
