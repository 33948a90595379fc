//! Turns a row's scores into symbols, and back.
//!
//! DTM comes first, for the legal cells. DTZ follows, for those that DTM says are won or lost.

mod decode;
mod describe;
mod encode;
mod model;
mod predict;
mod rans;
mod waves;

pub(super) use self::decode::decode;
pub(crate) use self::decode::{Decoded, Extent};
pub(super) use self::describe::{Describer, Entries};
pub(super) use self::encode::{Encoder, ROWS_AT_ONCE};
pub(super) use self::model::{Counts, Model};
pub(super) use self::predict::CONTEXTS;
use self::predict::{ESCAPE_CONTEXTS, GUESS_CONTEXTS};
pub(super) use self::rans::SYMBOLS;
use crate::chess::{Bitboard, Square};

/// Symbols 0 to 2 name a guess. The symbols after `ESCAPE` name a depth from 5 below the first guess to 6 above.
const DRAW: u16 = 3;
/// The score follows the run's symbols, in three hexadecimal digits.
const ESCAPE: u16 = 4;

/// The lanes that are set in a mask.
#[inline(always)]
fn lanes(mask: u64) -> impl Iterator<Item = u8> {
    Bitboard(mask).into_iter().map(Square::index)
}

/// The context of an escape's digit, given the number that the digits before it make.
#[inline(always)]
fn escape_context(digit: usize, before: u16, dtm: u16) -> u16 {
    let kind = (dtm / 8).min(7) * 2 + dtm % 2;
    GUESS_CONTEXTS as u16 + kind * ESCAPE_CONTEXTS + [0, 1 + before.min(1), 3 + before % 16][digit]
}
