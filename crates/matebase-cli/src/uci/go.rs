//! The arguments of `go`, and the time that they allow.

use std::time::Duration;

use matebase::{Color, Move, Position};

/// The least that is worth waiting for anything.
pub const MOMENT: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub struct Go {
    words: Vec<String>,
}

impl Go {
    pub fn read(arguments: &str) -> Go {
        Go {
            words: arguments.split_whitespace().map(String::from).collect(),
        }
    }

    pub fn has(&self, word: &str) -> bool {
        self.words.iter().any(|other| other == word)
    }

    /// Whether another engine would end the search by itself.
    pub fn has_limit(&self) -> bool {
        let limits = ["movetime", "wtime", "btime", "depth", "nodes"];
        limits.iter().any(|limit| self.has(limit))
    }

    /// The moves that `searchmoves` allows. A list with no legal move is no list.
    pub fn allowed_moves(&self, position: &Position) -> Vec<Move> {
        let listed = || self.words.iter().skip_while(|word| *word != "searchmoves");
        let is_listed = |legal: &Move| listed().any(|word| *word == legal.uci());
        let mut moves = position.moves();
        if moves.iter().any(is_listed) {
            moves.retain(is_listed);
        }
        moves
    }

    pub fn time(&self, turn: Color, overhead: Duration) -> Time {
        let (clock, increment) = clock_names(turn);
        let net = |name| self.millis(name).map(|time| time.saturating_sub(overhead));
        Time {
            for_move: net("movetime"),
            on_clock: net(clock),
            increment: self.millis(increment).unwrap_or_default(),
        }
    }

    /// The command for another engine, less the time that is spent.
    pub fn command(&self, turn: Color, spent: Duration) -> String {
        let mut words = self.words.clone();
        for name in [clock_names(turn).0, "movetime"] {
            if let Some((place, time)) = self.place_after(name).zip(self.millis(name)) {
                words[place] = time.saturating_sub(spent).as_millis().max(1).to_string();
            }
        }
        format!("go {}", words.join(" "))
    }

    /// Makes it the search that follows `ponderhit`.
    pub fn stop_pondering(&mut self) {
        self.words.retain(|word| word != "ponder");
    }

    fn place_after(&self, name: &str) -> Option<usize> {
        Some(self.words.iter().position(|word| word == name)? + 1)
    }

    /// A clock that has run out may be sent as a negative number.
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

/// What the side to move has. Each limit is `None` if there is none.
#[derive(Clone, Copy)]
pub struct Time {
    for_move: Option<Duration>,
    pub on_clock: Option<Duration>,
    increment: Duration,
}

impl Time {
    /// How long to wait for an ending to be solved, if it may take so many tenths of `movetime`.
    pub fn for_tables(self, tenths: u32) -> Option<Duration> {
        let for_move = self.for_move.map(|time| (time * tenths / 10).max(MOMENT));
        let on_clock = self
            .on_clock
            .map(|left| (left / 10 + self.increment / 2).max(MOMENT).min(left / 4));
        for_move.into_iter().chain(on_clock).min()
    }

    /// When another engine is told to stop. It minds its own time, so this is only for one that does not.
    pub fn for_engine(self) -> Option<Duration> {
        let for_move = self.for_move.map(|time| time + MOMENT);
        let on_clock = self
            .on_clock
            .map(|left| (left / 4 + self.increment).min(left / 2).max(MOMENT));
        for_move.into_iter().chain(on_clock).min()
    }
}
