//! The nouns and the rules. Nothing here knows of solving or of files.

pub mod analysis;
pub mod bitboard;
pub mod bounds;
pub mod cells;
pub mod error;
pub mod geometry;
pub mod legality;
pub mod lineup;
pub mod man;
pub mod material;
pub mod materials;
pub mod piece_list;
pub mod position;
pub mod square;
pub mod symmetry;
pub mod value;

pub(crate) use self::bitboard::Bitboard;
pub(crate) use self::bounds::Bounds;
pub(crate) use self::cells::{Cells, RowBits};
pub(crate) use self::error::Error;
pub(crate) use self::legality::OuterMen;
pub(crate) use self::lineup::{BIT, BLOCK, Lineup, ROW, WORD};
pub(crate) use self::man::{ByColor, Color, Man, Piece, Role};
pub(crate) use self::material::Material;
pub(crate) use self::piece_list::{PieceList, SLOTS, Squares};
pub(crate) use self::position::{Move, Position, PositionKey};
pub(crate) use self::square::Square;
pub(crate) use self::symmetry::Symmetry;
pub(crate) use self::value::{FIFTY_MOVES, Outcome, Value};
