//! One finished proof in the folder.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::contents::Contents;
use super::records::{Reader, RecordKind};
use crate::chess::{Bounds, Error, Material, Position};
use crate::prove::KeptNotes;

/// A proof that [`Effort::keep`](crate::Effort::keep) has put in the table folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KeptProof {
    /// The proof's file.
    pub path: PathBuf,
    /// The position that was proved.
    pub position: Position,
    /// The proved bounds for the side to move, or `None` while the work is unfinished.
    pub bounds: Option<Bounds>,
    /// The size of the file.
    pub bytes: u64,
}

/// All that is read of a proof until a position that it may hold is asked for. The file is not held open.
pub(super) struct Heading {
    pub proof: KeptProof,
    materials: FxHashSet<u64>,
}

impl Heading {
    pub fn read(path: &Path) -> Result<Heading, Error> {
        let reader = Reader::open(path)?;
        if reader.whole_bytes() != reader.bytes {
            return Err(reader.damaged("it is cut short, or the head of a record is wrong"));
        }
        let bounds = read_notes(&reader, RecordKind::Answer)?.first_bounds();
        Ok(Heading {
            proof: KeptProof {
                path: path.into(),
                position: root(&reader)?,
                bounds: Some(bounds),
                bytes: reader.bytes,
            },
            materials: reader.last(RecordKind::Materials)?.into_iter().collect(),
        })
    }

    pub fn may_hold(&self, material: Material) -> bool {
        self.materials.contains(&material_word(material))
    }
}

/// Reads every byte of a finished proof.
pub(super) fn check(path: &Path) -> Result<KeptProof, Error> {
    let (heading, reader) = (Heading::read(path)?, Reader::open(path)?);
    reader.check_records()?;
    read_notes(&reader, RecordKind::Tree)?;
    Contents::read(&reader)?
        .all()
        .try_for_each(|shelved| shelved.load(&reader).map(drop))?;
    Ok(heading.proof)
}

pub(super) fn read_notes(reader: &Reader, kind: RecordKind) -> Result<KeptNotes, Error> {
    KeptNotes::from_words(&reader.last(kind)?)
        .ok_or_else(|| reader.damaged("a note makes no sense"))
}

pub(super) fn root(reader: &Reader) -> Result<Position, Error> {
    let words = reader.last(RecordKind::Root)?;
    let fen = str::from_utf8(bytemuck::cast_slice(&words)).ok();
    fen.and_then(|fen| fen.trim_end().parse().ok())
        .ok_or_else(|| reader.damaged("its position makes no sense"))
}

/// The FEN, with spaces to fill the last word.
pub(super) fn root_words(position: &Position) -> Vec<u64> {
    let fen = format!("{position}       ");
    fen.as_bytes()
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| u64::from_le_bytes(bytes))
        .collect()
}

pub(super) fn material_word(material: Material) -> u64 {
    xxhash_rust::xxh3::xxh3_64(material.to_string().as_bytes())
}
