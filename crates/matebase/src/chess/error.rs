//! What can go wrong, sorted by who must act.

use std::io;
use std::path::PathBuf;

use super::material::Material;

/// Why there is no answer. The message names the cause and, where there is one, the cure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each field is named for what it holds")]
pub enum Error {
    /// The text is not a FEN.
    #[error("bad FEN: {cause}")]
    #[non_exhaustive]
    Fen { cause: String },

    /// The men cannot stand so, or cannot have these rights.
    #[error("illegal position: {cause}")]
    #[non_exhaustive]
    Illegal { cause: String },

    /// The text names no material.
    #[error("bad material: {cause}")]
    #[non_exhaustive]
    Material { cause: String },

    /// The position lacks the men that a map was asked for.
    #[error("no map: {cause}")]
    #[non_exhaustive]
    Map { cause: String },

    /// The position or material is larger than can be solved.
    #[error("too many men: {men}, and the limit is {limit}")]
    #[non_exhaustive]
    TooManyMen { men: usize, limit: usize },

    /// One side has no king, and there are too many men for that.
    #[error("a position with one king is proved with up to {limit} men only")]
    #[non_exhaustive]
    Kingless { limit: usize },

    /// The position has a castling right, and too many men for that.
    #[error("castling rights are solved with up to {limit} men only")]
    #[non_exhaustive]
    Castling { limit: usize },

    /// The answer takes solving this ending, and [`Options::build_on_demand`](crate::Options::build_on_demand) or
    /// [`Tablebase::solving_up_to`](crate::Tablebase::solving_up_to) rules that out.
    #[error("the table {material} is missing; `matebase build {material}` makes it")]
    #[non_exhaustive]
    Missing { material: Material },

    /// A table file is not what was written. No value is ever taken from the damaged part.
    #[error("{} is damaged ({cause}); delete it, and it will be built again", path.display())]
    #[non_exhaustive]
    Damaged { path: PathBuf, cause: String },

    /// A table file is from a later release. It is never overwritten.
    #[error(
        "{} has table format {version} and codec {codec}, which is newer than this program; upgrade, or use another folder",
        path.display()
    )]
    #[non_exhaustive]
    NewerFormat {
        path: PathBuf,
        version: u16,
        codec: u16,
    },

    /// The verifier found a value that does not follow from those of the position's moves.
    #[error("the table {material} is wrong at {fen}: {cause}")]
    #[non_exhaustive]
    Inconsistent {
        material: Material,
        fen: String,
        cause: String,
    },

    /// A kept proof, or the work on one, is from a later release. It is neither used nor overwritten.
    #[error("{} was kept by a later Matebase; upgrade, or use another folder", path.display())]
    #[non_exhaustive]
    NewerProof { path: PathBuf },

    /// A kept proof is damaged, or was proved under rules that have since been corrected. Nothing is ever taken from it.
    #[error("the kept proof {} is not used: {cause}", path.display())]
    #[non_exhaustive]
    KeptProof { path: PathBuf, cause: String },

    /// A proof was to be kept, and the options name no folder.
    #[error("a proof can only be kept in a table folder")]
    NoFolder,

    /// The check of a proof found a claim that does not follow from the position's moves.
    #[error("the proof is wrong at {fen}: {cause}")]
    #[non_exhaustive]
    Disproved { fen: String, cause: String },

    /// The job was refused before it began. The amounts are in bytes.
    #[error("this needs {} MiB of memory, and {} MiB are allowed", needed.div_ceil(1 << 20), allowed >> 20)]
    #[non_exhaustive]
    MemoryLimit { needed: u64, allowed: u64 },

    /// The job was refused before it began. The amounts are in bytes.
    #[error("this needs about {} MiB in {}, and {} MiB are free", needed.div_ceil(1 << 20), path.display(), free >> 20)]
    #[non_exhaustive]
    DiskSpace {
        path: PathBuf,
        needed: u64,
        free: u64,
    },

    /// The system refused memory or threads.
    #[error("the system refused memory or threads: {cause}")]
    #[non_exhaustive]
    System { cause: io::Error },

    /// A file or folder could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Read { path: PathBuf, cause: io::Error },

    /// A file or folder could not be written.
    #[error("cannot write {}: {cause}", path.display())]
    #[non_exhaustive]
    Write { path: PathBuf, cause: io::Error },

    /// The progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// Whether the error only says that an answer takes work which is ruled out, is too large, or does not fit in
    /// memory.
    pub fn is_out_of_reach(&self) -> bool {
        matches!(
            self,
            Error::TooManyMen { .. }
                | Error::Castling { .. }
                | Error::Missing { .. }
                | Error::MemoryLimit { .. }
        )
    }

    /// `None` for an answer that is [out of reach](Error::is_out_of_reach).
    pub fn unless_out_of_reach<T>(answer: Result<T, Error>) -> Result<Option<T>, Error> {
        match answer {
            Err(error) if error.is_out_of_reach() => Ok(None),
            answer => answer.map(Some),
        }
    }
}
