//! Plays through a game's main line.

use matebase::{Color, Position};

use super::board::Board;
use super::game::WrittenLine;
use super::limits::MOST_PLIES;
use super::signal::{ends_in_signal, excuse};
use super::tokens::TokenKind;
use super::words::prose;
use super::{Letters, MoveError, PgnError, WrittenGame};
use crate::Remark;
use crate::input::shown;

/// A game's main line, as far as it is legal.
pub struct Replay<'a> {
    pub(super) game: &'a WrittenGame,
    pub(super) letters: &'a Letters,
    /// All that is written of the main line, also from a bad move on.
    pub(super) line: WrittenLine,
    /// Each legal move of the line, in standard notation.
    pub(super) sans: Vec<String>,
    /// The start, and the board after each legal move.
    pub(super) boards: Vec<Board>,
    /// The number of the move from each board. It goes by the game's own numbers, which need not fit its FEN.
    pub(super) numbers: Vec<u32>,
    /// Why the next move cannot be played.
    fault: Option<MoveError>,
    ends_in_signal: bool,
    notes: Vec<String>,
}

impl WrittenGame {
    /// Plays through the main line, up to its first [bad move](Replay::bad_move). A null move passes the turn.
    ///
    /// The game is refused if no move can be played, or if the fault seems to lie in the piece letters or the side to move, as
    /// the moves before it are then in doubt too.
    pub fn replay<'a>(&'a self, letters: &'a Letters) -> Result<Replay<'a>, PgnError> {
        let line = self.main_line()?;
        let (start, notes) = Board::start(self)?;
        self.check_first_number(&line)?;
        if line.moves.len() > MOST_PLIES {
            return Err(PgnError::TooLong);
        }
        let mut replay = Replay {
            game: self,
            letters,
            line,
            sans: Vec::new(),
            numbers: vec![start.fullmoves()],
            boards: vec![start],
            fault: None,
            ends_in_signal: false,
            notes,
        };
        replay.play();
        replay.check_cause()?;
        replay.ends_in_signal = ends_in_signal(self, &replay.line, &replay.sans);
        replay.notes.extend(replay.doubt_of_turn());
        replay
            .notes
            .extend(replay.bad_move().map(|error| error.to_string()));
        Ok(replay)
    }

    /// Refuses a game with no FEN tag that starts after move 1. Moves that were cut off from their game may by chance
    /// be legal from the start too.
    fn check_first_number(&self, line: &WrittenLine) -> Result<(), PgnError> {
        let before_first = line
            .moves
            .first()
            .and_then(|written| self.tokens[..written.place].last());
        match before_first.and_then(|token| Some((token.line, token.number()?))) {
            Some((line, number @ 2..)) if self.tag("FEN").is_none() => {
                Err(PgnError::NoStart { line, number })
            }
            _ => Ok(()),
        }
    }
}

impl Replay<'_> {
    fn play(&mut self) {
        let mut board = self.boards[0].clone();
        for (ply, written) in self.line.moves.iter().enumerate() {
            self.numbers[ply] = written.number.unwrap_or(self.numbers[ply]);
            match board.play(&self.game.tokens[written.place].text, self.letters) {
                Ok(san) => self.sans.push(san),
                Err(fault) => {
                    self.fault = Some(fault);
                    return;
                }
            }
            let is_new_move = board.turn() == Color::White;
            self.numbers
                .push(self.numbers[ply].saturating_add(is_new_move.into()));
            self.boards.push(board.clone());
        }
    }

    /// Refuses a game whose bad move is its first, or shows that all its moves were misread.
    fn check_cause(&self) -> Result<(), PgnError> {
        let Some(fault) = self.fault.clone() else {
            return Ok(());
        };
        let (start, plies) = (&self.boards[0], self.line.moves.len());
        if let Some(fitting) =
            Letters::of_every_language().find(|other| self.is_legal(start, other, plies))
        {
            return Err(self.error(fault, Some(fitting)));
        }
        let telling = if self.sans.is_empty() { 1 } else { plies };
        if self.game.tag("FEN").is_some()
            && let Some(passed) = start.after_null_move()
            && self.is_legal(&passed, self.letters, telling)
        {
            return Err(self.error(MoveError::WrongSide(start.turn()), None));
        }
        if self.sans.is_empty() {
            return Err(self.error(fault, None));
        }
        Ok(())
    }

    /// Whether the first `plies` moves could be played from another start, or with other letters.
    fn is_legal(&self, start: &Board, letters: &Letters, plies: usize) -> bool {
        let mut board = start.clone();
        let mut moves = self.line.moves.iter().take(plies);
        moves.all(|written| {
            board
                .play(&self.game.tokens[written.place].text, letters)
                .is_ok()
        })
    }

    /// A note, if the first move is numbered as Black's but was played by White.
    fn doubt_of_turn(&self) -> Option<String> {
        let number = self.game.tokens[..self.line.moves.first()?.place].last()?;
        let is_blacks = number.kind == TokenKind::Number && number.text.ends_with("...");
        (is_blacks && self.boards[0].turn() == Color::White).then(|| {
            "its first move is numbered as Black's, but White is to move and plays it".into()
        })
    }

    fn error(&self, fault: MoveError, fitting: Option<Letters>) -> PgnError {
        let ply = self.sans.len();
        let token = &self.game.tokens[self.line.moves[ply].place];
        PgnError::Move {
            line: token.line,
            number: self.boards[ply].dotted(self.numbers[ply]),
            text: token.text.clone(),
            fault,
            fitting: fitting.map(Box::new),
        }
    }

    /// The move at which the game breaks off, if one cannot be played.
    pub fn bad_move(&self) -> Option<PgnError> {
        Some(self.error(self.fault.clone()?, None))
    }

    /// The game as it was written.
    pub fn game(&self) -> &WrittenGame {
        self.game
    }

    /// A note for each thing that had to be assumed or dropped. The last names the [bad move](Replay::bad_move), if any.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The last positions that surely stood on the board, with at most `men` men.
    pub fn ending(&self, men: usize) -> Result<Vec<Position>, PgnError> {
        self.surely_played(self.recorded_ending(men)?)
    }

    /// The game's last recorded positions, without a last move that may be an electronic board's signal of the result.
    ///
    /// If the game breaks off before it reaches any, the error is its bad move.
    pub fn surely_played(&self, mut ending: Vec<Position>) -> Result<Vec<Position>, PgnError> {
        ending.truncate(ending.len().saturating_sub(self.ends_in_signal.into()));
        match self.bad_move() {
            Some(error) if ending.is_empty() => Err(error),
            _ => Ok(ending),
        }
    }

    /// The positions with at most `men` men, up to the last legal move.
    pub fn recorded_ending(&self, men: usize) -> Result<Vec<Position>, PgnError> {
        let boards = self.boards.iter().filter(|board| board.men() <= men);
        boards.map(Board::position).collect()
    }

    /// Given the remarks on the [recorded ending](Replay::recorded_ending), makes a mistake `open` if it may be an
    /// electronic board's signal of the result, and says so.
    pub fn excuse_signal(&self, remarks: &mut [Remark]) {
        if let Some(last) = remarks.last_mut().filter(|_| self.ends_in_signal) {
            excuse(last);
        }
    }

    /// The recorded positions that are worth a proof: from the first with at most three pieces, or at most eight men.
    pub fn provable(&self) -> Result<Vec<Position>, PgnError> {
        self.each_provable().collect()
    }

    /// Whether a move is made from a [provable](Replay::provable) position that has more than so many men.
    pub fn has_provable_move_beyond(&self, men: usize) -> bool {
        let mut positions = self.each_provable().map_while(Result::ok);
        let is_larger = |first: Position| first.material().men() > men;
        positions.next().is_some_and(is_larger) && positions.next().is_some()
    }

    fn each_provable(&self) -> impl Iterator<Item = Result<Position, PgnError>> {
        let boards = self.boards.iter().skip_while(|board| !board.is_ending());
        boards.map(Board::position).skip_while(Result::is_err)
    }

    /// The game's own words on the move after which `plies_left` plies of its [ending](Replay::ending) are left.
    pub(crate) fn comment(&self, plies_left: usize) -> String {
        let played = &self.line.moves[..self.sans.len() - usize::from(self.ends_in_signal)];
        let written = played.iter().nth_back(plies_left);
        let places = written.into_iter().flat_map(|written| &written.comments);
        let tokens = places.map(|&place| &self.game.tokens[place]);
        let comments = tokens.filter(|token| token.kind == TokenKind::Comment);
        let words: Vec<&str> = comments.flat_map(|token| prose(&token.text)).collect();
        shown(&words.join(" ")).into()
    }
}
