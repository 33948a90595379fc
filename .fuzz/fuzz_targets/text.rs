//! The readers of positions and of PGN. Seed it with `testdata/inputs`.

#![no_main]
#![allow(
    dead_code,
    unused_imports,
    reason = "only the readers of the binary's modules are called"
)]

#[path = "../../crates/matebase-cli/src/annotate"]
mod annotate {
    pub mod game;
    mod notation;
    pub mod replay;
    mod tokens;
}

use matebase_coach::input;

fn ink(text: &str) -> String {
    text.split_whitespace().collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let lines: Vec<String> = input::Lines::new(bytes)
        .filter_map(|line| line.text.ok())
        .collect();
    for line in &lines {
        if let Ok((position, _)) = input::read_position(line) {
            assert_eq!(
                input::read_position(&position.to_string())
                    .unwrap()
                    .0
                    .to_string(),
                position.to_string()
            );
        }
    }
    let mut kept = String::new();
    for game in annotate::game::Games::new(bytes) {
        let _ = annotate::replay::replay(&game, 6);
        kept.extend(game.tokens.iter().map(|token| &*token.text));
    }
    assert_eq!(ink(&kept), ink(&lines.concat()), "nothing is lost");
});
