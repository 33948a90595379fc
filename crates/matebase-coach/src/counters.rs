//! Sets a position's move number and passes its turn, which the library offers only through FEN.

use matebase::{Color, Error, Position};

pub(crate) trait Counters {
    fn with_move_number(self, number: u32) -> Result<Position, Error>;
    fn after_null_move(&self) -> Result<Position, Error>;
}

impl Counters for Position {
    fn with_move_number(self, number: u32) -> Result<Position, Error> {
        let fen = self.to_string();
        let fields: Vec<&str> = fen.split(' ').collect();
        format!("{} {number}", fields[..5].join(" ")).parse()
    }

    fn after_null_move(&self) -> Result<Position, Error> {
        let fen = self.to_string();
        let fields: Vec<&str> = fen.split(' ').collect();
        let (turn, moves) = match self.turn() {
            Color::White => ('b', 0),
            Color::Black => ('w', 1),
        };
        let clock = self.clock().saturating_add(1);
        let number = self.move_number().saturating_add(moves);
        format!("{} {turn} {} - {clock} {number}", fields[0], fields[2]).parse()
    }
}
