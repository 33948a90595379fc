//! A legal position.

mod fen;
mod key;
mod moves;
mod rules;

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use shakmaty::Setup;
use shakmaty::fen::Fen;
use shakmaty::san::San;

pub use self::key::PositionKey;
pub(crate) use self::moves::BareMove;
pub use self::moves::Move;
use self::rules::Rules;
use super::bitboard::Bitboard;
use super::error::Error;
use super::lineup::Lineup;
use super::man::{Color, Man, Piece, Role};
use super::material::Material;
use super::piece_list::PieceList;
use super::square::Square;

/// A legal position of any number of men, with its fifty-move clock and its rights.
///
/// One side may have no king. That side is never in check, and cannot lose: with no move left, or no
/// man, the game is drawn. A position need not be reachable from the start of a game.
///
/// It is read from, and displayed as, FEN. Fields after the board may be left off.
///
/// ```
/// use matebase::{Color, Man, Position, Role, Square};
///
/// let man = |color, role, name| Man::new(color, role, Square::from_name(name).unwrap());
/// let men = [
///     man(Color::White, Role::King, "b6"),
///     man(Color::White, Role::Rook, "h1"),
///     man(Color::Black, Role::King, "a8"),
/// ];
/// let position = Position::from_men(men, Color::White)?.with_clock(12)?;
/// assert_eq!(position.to_string(), "k7/8/1K6/8/8/8/8/7R w - - 12 1");
/// # Ok::<(), matebase::Error>(())
/// ```
#[derive(Clone)]
pub struct Position(Rules);

impl Position {
    /// The position with these men, the clock at 0 and no right to castle or take en passant.
    ///
    /// # Errors
    ///
    /// [`Error::Illegal`], as for the methods that add to a position.
    pub fn from_men(men: impl IntoIterator<Item = Man>, turn: Color) -> Result<Position, Error> {
        let mut setup = Setup {
            turn: their_color(turn),
            ..Setup::empty()
        };
        for man in men {
            let square = their_square(man.square());
            if setup.board.occupied().contains(square) {
                return Err(Error::Illegal {
                    cause: format!("two men stand on {square}"),
                });
            }
            setup.board.set_piece_at(square, their_piece(man.piece));
        }
        Position::new(setup)
    }

    /// The position with its fifty-move clock at `plies` since the last capture or pawn move.
    pub fn with_clock(self, plies: u32) -> Result<Position, Error> {
        Position::new(Setup {
            halfmoves: plies,
            ..self.0.setup()
        })
    }

    /// The position with this move number, as in FEN. Games start at 1, so 0 counts as that.
    pub fn with_move_number(self, number: u32) -> Result<Position, Error> {
        Position::new(Setup {
            fullmoves: NonZeroU32::new(number).unwrap_or(NonZeroU32::MIN),
            ..self.0.setup()
        })
    }

    /// The position after the side to move has passed, which it cannot do in check. The clock runs on.
    pub fn after_null_move(&self) -> Result<Position, Error> {
        let setup = self.0.setup();
        Position::new(Setup {
            turn: !setup.turn,
            ep_square: None,
            halfmoves: setup.halfmoves.saturating_add(1),
            fullmoves: setup.fullmoves.saturating_add(setup.turn.is_black().into()),
            ..setup
        })
    }

    /// The position with a pawn having just passed over `square`.
    pub fn with_en_passant(self, square: Square) -> Result<Position, Error> {
        Position::new(Setup {
            ep_square: Some(their_square(square)),
            ..self.0.setup()
        })
    }

    /// The position with the right to castle with the rook on `rook`, beside any rights already held.
    pub fn with_castling(self, rook: Square) -> Result<Position, Error> {
        Position::new(Setup {
            castling_rights: self.0.castlers().with(their_square(rook)),
            ..self.0.setup()
        })
    }

    /// The position with the man from one square put on another, and `turn` to move. The clock stays, and so do the
    /// rights to castle and to take en passant that can still be held.
    ///
    /// # Errors
    ///
    /// [`Error::Illegal`] if `from` is empty, if another man stands on `to`, or if the men cannot stand so.
    pub fn with_man_moved(&self, from: Square, to: Square, turn: Color) -> Result<Position, Error> {
        let illegal = |cause| Err(Error::Illegal { cause });
        let mut setup = self.0.setup();
        let Some(piece) = setup.board.remove_piece_at(their_square(from)) else {
            return illegal(format!("no man stands on {from}"));
        };
        if setup.board.occupied().contains(their_square(to)) {
            return illegal(format!("two men stand on {to}"));
        }
        setup.board.set_piece_at(their_square(to), piece);
        setup.turn = their_color(turn);
        if from != to {
            setup.castling_rights.discard(their_square(from));
            if piece.role == shakmaty::Role::King {
                setup.castling_rights.discard(piece.color.backrank());
            }
        }
        let passed = setup.ep_square.take();
        let position = Position::new(setup.clone())?;
        let with_right = passed.and_then(|square| {
            setup.ep_square = Some(square);
            Position::new(setup).ok()
        });
        Ok(with_right.unwrap_or(position))
    }

    /// The man who stands on a square.
    pub fn man_on(&self, square: Square) -> Option<Man> {
        self.men().find(|man| man.square == square)
    }

    /// The men, from a1 to h8.
    pub fn men(&self) -> impl Iterator<Item = Man> + '_ {
        self.men_on(Bitboard(self.0.board().occupied().0))
    }

    /// The side to move.
    pub fn turn(&self) -> Color {
        our_color(self.0.turn())
    }

    /// The plies since the last capture or pawn move.
    pub fn clock(&self) -> u32 {
        self.0.clock()
    }

    /// The number of the move, as in FEN: from 1, and one more after each move of Black.
    pub fn move_number(&self) -> u32 {
        self.0.setup().fullmoves.get()
    }

    /// Whether `other` is the same position by the rule of repetition, which ignores the clock and the move number.
    pub fn repeats(&self, other: &Position) -> bool {
        self.0.board() == other.0.board() && self.key() == other.key()
    }

    /// Whether some legal move leads to a position that [repeats](Position::repeats) `other`.
    pub fn has_move_to(&self, other: &Position) -> bool {
        // No move changes more than the four squares of castling.
        let changed = self.0.board().occupied() ^ other.0.board().occupied();
        let leads_there = |bare| self.after_bare(bare).repeats(other);
        self.turn() != other.turn() && changed.count() <= 4 && self.bare_moves().any(leads_there)
    }

    /// A key for hash maps, which is equal for two positions just if one [repeats](Position::repeats) the other.
    #[inline]
    pub fn key(&self) -> PositionKey {
        PositionKey::of(&self.0)
    }

    /// Which men are on the board.
    pub fn material(&self) -> Material {
        Material::of(self.men().map(|man| man.piece)).0
    }

    /// Whether either side still has a castling right.
    pub fn may_castle(&self) -> bool {
        self.0.castlers().any()
    }

    /// Whether the side to move is in check.
    pub fn is_check(&self) -> bool {
        self.0.is_check()
    }

    /// Whether the side to move is mated.
    pub fn is_checkmate(&self) -> bool {
        self.is_check() && self.0.moves().is_empty()
    }

    /// Whether the side to move has no legal move, and is not in check.
    pub fn is_stalemate(&self) -> bool {
        !self.is_check() && self.0.moves().is_empty()
    }

    /// Every legal move, in no set order.
    pub fn moves(&self) -> Vec<Move> {
        let all = self.0.moves();
        let describe = |&legal: &shakmaty::Move| {
            let after = self.after(legal);
            let suffix = match after.is_check() {
                true if after.is_checkmate() => "#",
                true => "+",
                false => "",
            };
            Move {
                legal,
                san: format!("{}{suffix}", San::disambiguate(legal, &all)),
                after,
            }
        };
        all.iter().map(describe).collect()
    }

    /// The position after each legal move, and whether that move resets the clock.
    pub(crate) fn children(&self) -> impl Iterator<Item = (Position, bool)> {
        self.0
            .moves()
            .into_iter()
            .map(|legal| (self.after(legal), legal.is_zeroing()))
    }

    /// The legal moves, with none of the work of naming and playing them.
    pub(crate) fn bare_moves(&self) -> impl Iterator<Item = BareMove> + use<> {
        self.0.moves().into_iter().map(BareMove)
    }

    /// As [`Position::bare_moves`], but quicker: their list is not copied.
    #[inline]
    pub(crate) fn for_each_move(&self, visit: impl FnMut(BareMove)) {
        self.0.moves().iter().copied().map(BareMove).for_each(visit);
    }

    #[inline]
    pub(crate) fn after_bare(&self, BareMove(legal): BareMove) -> Position {
        self.after(legal)
    }

    /// The position as shakmaty's chess. `None` if a side has no king.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn chess(&self) -> Option<&shakmaty::Chess> {
        match &self.0 {
            Rules::Chess(chess) => Some(chess),
            Rules::Kingless(_) => None,
        }
    }

    pub(crate) fn without_en_passant(&self) -> Result<Position, Error> {
        Position::new(Setup {
            ep_square: None,
            ..self.0.setup()
        })
    }

    #[inline]
    pub(crate) fn squares_of(&self, piece: Piece) -> Bitboard {
        Bitboard(self.0.board().by_piece(their_piece(piece)).0)
    }

    #[inline]
    pub(crate) fn squares_of_side(&self, color: Color) -> Bitboard {
        Bitboard(self.0.board().by_color(their_color(color)).0)
    }

    /// The squares of the men other than kings and pawns.
    #[inline]
    pub(crate) fn pieces(&self) -> Bitboard {
        let board = self.0.board();
        Bitboard((board.occupied() ^ board.kings() ^ board.pawns()).0)
    }

    pub(crate) fn men_on(&self, squares: Bitboard) -> impl Iterator<Item = Man> + '_ {
        squares.into_iter().filter_map(|square| {
            let piece = self.0.board().piece_at(their_square(square))?;
            Some(Man::new(
                our_color(piece.color),
                our_role(piece.role),
                square,
            ))
        })
    }

    /// The men of one colour that attack a square, pinned or not.
    #[inline]
    pub(crate) fn attackers(&self, square: Square, color: Color) -> Bitboard {
        let board = self.0.board();
        let attackers =
            board.attacks_to(their_square(square), their_color(color), board.occupied());
        Bitboard(attackers.0)
    }

    /// How many legal moves there are, and how many of them are the king's.
    #[inline]
    pub(crate) fn mobility(&self) -> (usize, usize) {
        let moves = self.0.moves();
        let by_king = moves
            .iter()
            .filter(|legal| legal.role() == shakmaty::Role::King);
        (moves.len(), by_king.count())
    }

    /// Whether a side has only its king, or only a bishop or a knight against a bare king. No move changes that.
    #[inline]
    pub(crate) fn cannot_mate(&self, color: Color) -> bool {
        let board = self.0.board();
        let men = board.by_color(their_color(color)) & !board.kings();
        let is_lone_minor =
            board.occupied().count() == 3 && (men & (board.bishops() | board.knights())).any();
        men.is_empty() || is_lone_minor && board.kings().more_than_one()
    }

    pub(crate) fn may_take_en_passant(&self) -> bool {
        self.0.en_passant().is_some()
    }

    /// The position of a list's men, with no castling rights.
    pub(crate) fn from_list(list: &PieceList, turn: Color) -> Result<Position, Error> {
        let men = list.iter().map(|(slot, piece)| Man {
            piece,
            square: list.squares[slot],
        });
        Position::from_men(men, turn)
    }

    pub(crate) fn men_count(&self) -> usize {
        self.0.board().occupied().count()
    }

    /// The men as the solver sees them. There must be no more men than slots, pawns apart.
    pub(crate) fn lineup(&self) -> Lineup {
        let rooks = Bitboard(self.0.castlers().0);
        Lineup::of(self.men(), rooks)
    }

    fn new(setup: Setup) -> Result<Position, Error> {
        Rules::new(setup)
            .map(Position)
            .map_err(|cause| Error::Illegal { cause })
    }

    #[inline]
    fn after(&self, legal: shakmaty::Move) -> Position {
        let mut after = self.clone();
        after.0.play(legal);
        after
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Position, Error> {
        Position::new(fen::parse(text).map_err(|cause| Error::Fen { cause })?)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Fen::try_from_setup(self.0.setup())
            .unwrap_or_else(|lossy| lossy.ignore())
            .fmt(f)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

fn their_piece(piece: Piece) -> shakmaty::Piece {
    shakmaty::Role::ALL[5 - piece.role as usize].of(their_color(piece.color))
}

fn their_color(color: Color) -> shakmaty::Color {
    shakmaty::Color::from_white(color == Color::White)
}

fn their_square(square: Square) -> shakmaty::Square {
    shakmaty::Square::ALL[square.to_usize()]
}

fn our_color(color: shakmaty::Color) -> Color {
    color.fold_wb(Color::White, Color::Black)
}

/// shakmaty numbers the roles from pawn, 1, to king, 6.
fn our_role(role: shakmaty::Role) -> Role {
    Role::ALL[6 - role as usize]
}
