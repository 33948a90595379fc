//! Our own table files. docs/format.md describes the format; what it says is frozen.

mod code;
mod codec;
mod file;
mod index;
mod write;

pub(crate) use self::codec::{Decoded, Extent};
pub(crate) use self::file::TableFile;
#[cfg(fuzzing)]
pub use self::file::fuzz;
pub(crate) use self::index::{BIT_MAN, FIRST_DIGIT, Index, WORD_MAN, has_file};
#[cfg(feature = "__inside")]
pub(crate) use self::write::fingerprint;
pub(crate) use self::write::{Solution, stored_sheet, write};
