//! One finished proof in the folder.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::contents::Contents;
use super::records::{Reader, RecordKind};
use crate::chess::{Bounds, Error, Material, Position};
use crate::prove::{KeptNotes, Notebook};
use crate::sort;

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

/// Tells the notebook which tables a proof rests on. A proof that needs none has no such record.
pub(super) fn recall_tables(reader: &Reader, notebook: &Notebook) -> Result<(), Error> {
    if let Some(record) = reader.all(RecordKind::Tables).last() {
        let senseless = || reader.damaged("its list of tables makes no sense");
        let words = reader.words(record)?;
        for name in text_of(&words).ok_or_else(senseless)?.split(' ') {
            notebook.add_table(name.parse().map_err(|_| senseless())?);
        }
    }
    Ok(())
}

pub(super) fn tables_words(tables: &FxHashSet<Material>) -> Vec<u64> {
    let mut names = Vec::from_iter(tables.iter().map(Material::to_string));
    sort::by(&mut names, Ord::cmp);
    words_of(&names.join(" "))
}

pub(super) fn root(reader: &Reader) -> Result<Position, Error> {
    let words = reader.last(RecordKind::Root)?;
    (text_of(&words).and_then(|fen| fen.parse().ok()))
        .ok_or_else(|| reader.damaged("its position makes no sense"))
}

pub(super) fn root_words(position: &Position) -> Vec<u64> {
    words_of(&position.to_string())
}

/// A text, with spaces to fill the last word.
fn words_of(text: &str) -> Vec<u64> {
    let filled = format!("{text}       ");
    let (words, _) = filled.as_bytes().as_chunks();
    words.iter().copied().map(u64::from_le_bytes).collect()
}

fn text_of(words: &[u64]) -> Option<&str> {
    Some(str::from_utf8(bytemuck::cast_slice(words)).ok()?.trim_end())
}

pub(super) fn material_word(material: Material) -> u64 {
    xxhash_rust::xxh3::xxh3_64(material.to_string().as_bytes())
}
