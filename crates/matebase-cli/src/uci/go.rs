//! The arguments of `go`, and the time that they allow.

use std::time::Duration;

use shakmaty::{Color, Move, Position as _};

use super::board::GuiBoard;
use super::time::TimeLimits;

/// The words that end the list of `searchmoves`.
const KEYWORDS: [&str; 11] = [
    "ponder",
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "depth",
    "nodes",
    "mate",
    "movetime",
    "infinite",
];

#[derive(Clone)]
pub struct Go {
    words: Vec<String>,
    searchmoves: Vec<String>,
}

impl Go {
    pub fn read(arguments: &str) -> Go {
        let mut go = Go {
            words: Vec::new(),
            searchmoves: Vec::new(),
        };
        let mut is_listing = false;
        for word in arguments.split_whitespace() {
            is_listing &= !KEYWORDS.contains(&word);
            match word {
                "searchmoves" => is_listing = true,
                _ if is_listing => go.searchmoves.push(word.into()),
                _ => go.words.push(word.into()),
            }
        }
        go
    }

    pub fn has(&self, word: &str) -> bool {
        self.words.iter().any(|other| other == word)
    }

    /// Whether another engine would end the search by itself.
    pub fn has_limit(&self) -> bool {
        let limits = ["movetime", "wtime", "btime", "depth", "nodes"];
        limits.iter().any(|limit| self.has(limit))
    }

    /// The legal moves that `searchmoves` lists, or all if it lists nothing.
    pub fn allowed_moves(&self, board: &GuiBoard) -> Vec<Move> {
        let listed = Vec::from_iter(self.searchmoves.iter().filter_map(|name| board.find(name)));
        let legal = board.rules().legal_moves().into_iter();
        legal
            .filter(|legal| self.searchmoves.is_empty() || listed.contains(legal))
            .collect()
    }

    pub fn time(&self, turn: Color, overhead: Duration) -> TimeLimits {
        let (clock, increment) = clock_names(turn);
        let net = |name| self.millis(name).map(|time| time.saturating_sub(overhead));
        TimeLimits {
            for_move: net("movetime"),
            on_clock: net(clock),
            increment: self.millis(increment).unwrap_or_default(),
        }
    }

    /// The command for another engine, less the time that is spent.
    pub fn command(&self, board: &GuiBoard, spent: Duration) -> String {
        let mut words = self.words.clone();
        for name in [clock_names(board.rules().turn()).0, "movetime"] {
            if let Some((place, time)) = self.place_after(name).zip(self.millis(name)) {
                words[place] = time.saturating_sub(spent).as_millis().max(1).to_string();
            }
        }
        // The list comes last, as engines take all that follows it for moves.
        if !self.searchmoves.is_empty() {
            let allowed = self.allowed_moves(board).into_iter();
            words.push("searchmoves".into());
            words.extend(allowed.map(|legal| board.name(legal)));
        }
        format!("go {}", words.join(" "))
    }

    /// Turns the search into the one that follows `ponderhit`.
    pub fn stop_pondering(&mut self) {
        self.words.retain(|word| word != "ponder");
    }

    fn place_after(&self, name: &str) -> Option<usize> {
        Some(self.words.iter().position(|word| word == name)? + 1)
    }

    /// The time that follows `name`. A clock that has run out may be sent as a negative number, and gives zero.
    fn millis(&self, name: &str) -> Option<Duration> {
        let number: i64 = self.words.get(self.place_after(name)?)?.parse().ok()?;
        Some(Duration::from_millis(
            number.clamp(0, 1 << 40).unsigned_abs(),
        ))
    }
}

fn clock_names(turn: Color) -> (&'static str, &'static str) {
    match turn {
        Color::White => ("wtime", "winc"),
        Color::Black => ("btime", "binc"),
    }
}
