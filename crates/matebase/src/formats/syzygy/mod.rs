//! Writes Syzygy's files, from slices that are solved in `Measure::FULL_DTZ`. See docs/syzygy.md.
//!
//! A file has a *part* for each side to move and each file of the leading pawn. A part is a list of *cells*, in the
//! *order* of its men. It is spelled in the *symbols* of a grammar, and those in Huffman codes, in blocks.

mod blocks;
mod cell;
mod check;
mod checksum;
mod file;
mod grammar;
mod huffman;
mod index;
mod leads;
mod order;
mod parser;
mod part;
mod sheets;
mod stack;
mod writer;

pub(crate) use self::check::find_damage;
pub(crate) use self::file::{Kind, check_material};
pub(crate) use self::part::BATCH;
pub(crate) use self::writer::{Writer, stored_sides};
