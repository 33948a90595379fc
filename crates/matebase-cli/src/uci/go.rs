//! The arguments of `position` and `go`.

use std::time::Duration;

use anyhow::Context;
use matebase::{Color, Move, Position};

use crate::input::{play_uci, read_position};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
/// However little time is asked for, a stored table gets so long to answer, if the clock can spare it.
const GRACE: Duration = Duration::from_millis(200);

/// Every position of the game, and the same as a command for another engine.
#[derive(Clone)]
pub struct Game {
    pub positions: Vec<Position>,
    pub command: String,
}

impl Game {
    pub fn read(arguments: &str) -> anyhow::Result<Game> {
        let (start, moves) = arguments.split_once("moves").unwrap_or((arguments, ""));
        let start = if start.trim() == "startpos" {
            START.parse()?
        } else {
            read_position(start)?.0
        };
        let moves: Vec<&str> = moves.split_whitespace().collect();
        let command = format!("position fen {start} moves {}", moves.join(" "));
        let mut positions = vec![start];
        for uci in moves {
            positions.push(play_uci(positions.last().context("no position")?, uci)?);
        }
        Ok(Game { positions, command })
    }

    pub fn now(&self) -> &Position {
        &self.positions[self.positions.len() - 1]
    }
}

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

    /// Whether `searchmoves` lets this move be played. A list with no legal move is no list.
    pub fn allows(&self, position: &Position) -> impl Fn(&Move) -> bool + use<> {
        let listed = || self.words.iter().skip_while(|word| *word != "searchmoves");
        let allowed: Vec<String> = position
            .moves()
            .iter()
            .map(Move::uci)
            .filter(|uci| listed().any(|word| word == uci))
            .collect();
        move |legal| allowed.is_empty() || allowed.contains(&legal.uci())
    }

    /// How long to wait for a table; `None` is for as long as it takes. `shared` leaves time for another engine.
    pub fn patience(&self, turn: Color, shared: bool) -> Option<Duration> {
        let [time, increment] = if turn == Color::White {
            ["wtime", "winc"]
        } else {
            ["btime", "binc"]
        };
        let for_move = self
            .millis("movetime")
            .map(|time| (time * if shared { 5 } else { 9 } / 10).max(GRACE));
        let on_clock = self.millis(time).map(|left| {
            (left / 10 + self.millis(increment).unwrap_or_default() / 2)
                .max(GRACE)
                .min(left / 4)
        });
        for_move.into_iter().chain(on_clock).min()
    }

    /// How long to wait after `stop`.
    pub fn grace(&self, turn: Color) -> Duration {
        self.patience(turn, true)
            .map_or(GRACE, |patience| patience.min(GRACE))
    }

    /// The command for another engine, less the time that is spent.
    pub fn command(&self, turn: Color, spent: Duration, pondering: bool) -> String {
        let clock = if turn == Color::White {
            "wtime"
        } else {
            "btime"
        };
        let word = |(i, word): (usize, &String)| match self.words[..i]
            .last()
            .filter(|name| *name == clock || *name == "movetime")
            .and_then(|name| self.millis(name))
        {
            Some(time) => time.saturating_sub(spent).as_millis().max(1).to_string(),
            None => word.clone(),
        };
        let words: Vec<String> = self
            .words
            .iter()
            .enumerate()
            .map(word)
            .filter(|word| pondering || word != "ponder")
            .collect();
        format!("go {}", words.join(" "))
    }

    /// A clock that has run out may be sent as a negative number.
    fn millis(&self, name: &str) -> Option<Duration> {
        let number: i64 = self
            .words
            .iter()
            .skip_while(|word| *word != name)
            .nth(1)?
            .parse()
            .ok()?;
        Some(Duration::from_millis(
            number.clamp(0, 1 << 40).unsigned_abs(),
        ))
    }
}
