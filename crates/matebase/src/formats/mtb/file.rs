//! Reads a table file, which is untrusted: every length is checked before it is used.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use fearless_simd::Level;
use positioned_io::ReadAt;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::codec::{self, CONTEXTS, Decoded, Extent, Model, SYMBOLS};
use super::index::Index;
use crate::chess::legality::legal_cells;
use crate::chess::{ByColor, Error, Material};
use crate::cpu::dispatch;
use crate::slice::ByMetric;

const MAGIC: &[u8; 8] = b"MATEBASE";
const VERSION: u16 = 1;
const CODEC: u16 = 1;
/// A bit each for DTM and DTZ.
const METRICS: u32 = 0b11;
/// The part of the header that only depends on the material.
const TITLE_LEN: usize = 32;
/// The title, the length of the models, and the checksum.
pub(super) const HEADER_LEN: usize = TITLE_LEN + 8 + 8;
/// The rows that share one list of lengths.
pub(super) const GROUP: u64 = 64;
pub(super) const LENGTHS_LEN: usize = 2 * GROUP as usize;
const MAX_MODELS_LEN: usize = 4 * (CONTEXTS.div_ceil(8) + (CONTEXTS + 1) * SYMBOLS);

pub(super) fn title(material: Material) -> Vec<u8> {
    let name = format!("{material:\0<16}");
    [
        MAGIC,
        &VERSION.to_le_bytes()[..],
        &CODEC.to_le_bytes(),
        &METRICS.to_le_bytes(),
        name.as_bytes(),
    ]
    .concat()
}

/// A header's checksum. `front` is the header but for the checksum itself, and `body` the models and the directory.
pub(super) fn header_checksum(front: &[u8], body: &[u8]) -> u64 {
    xxh3_64_with_seed(body, xxh3_64_with_seed(front, 0))
}

/// All that it takes to decode a row, given its bytes.
pub(super) struct Key {
    pub index: Index,
    /// The models, by side to move.
    pub models: ByColor<ByMetric<Model>>,
    seed: u64,
}

impl Key {
    pub fn read(material: Material, mut bytes: &[u8]) -> Option<Key> {
        let seed = header_checksum(&title(material), bytes);
        let mut side = || {
            Some(ByMetric {
                dtm: Model::read(&mut bytes)?,
                dtz: Model::read(&mut bytes)?,
            })
        };
        let models = ByColor::new(side()?, side()?);
        bytes.is_empty().then(|| Key {
            index: Index::new(material),
            models,
            seed,
        })
    }

    /// A row's checksum. It also fails for a sound row of another place or file.
    pub fn checksum(&self, row: u64, code: &[u8]) -> [u8; 4] {
        (xxh3_64_with_seed(code, self.seed ^ row) as u32).to_le_bytes()
    }
}

/// A file's header, models and directory. It holds no descriptor, so that those can be few.
pub(crate) struct TableFile {
    path: PathBuf,
    key: Key,
    /// Where each group starts, and where the last one ends.
    starts: Vec<u64>,
}

impl TableFile {
    pub fn open(
        path: PathBuf,
        material: Material,
        source: &impl ReadAt,
        len: u64,
    ) -> Result<TableFile, Error> {
        let damaged = |cause: &str| Error::Damaged {
            path: path.clone(),
            cause: cause.into(),
        };
        let read = |at: usize, len: usize| {
            read(source, at as u64, len).map_err(|cause| unreadable(path.clone(), cause))
        };
        let front = read(0, MAGIC.len() + 4)?;
        if !front.starts_with(MAGIC) {
            return Err(damaged("it is not a table file"));
        }
        let [version, codec] = [8, 10].map(|at| u16::from_le_bytes([front[at], front[at + 1]]));
        if version > VERSION || codec > CODEC {
            return Err(Error::NewerFormat {
                path,
                version,
                codec,
            });
        }
        let header = read(0, HEADER_LEN)?;
        if header[..TITLE_LEN] != title(material) {
            return Err(damaged(&format!("its header is not that of {material}")));
        }
        let [models_len, checksum] = [TITLE_LEN, TITLE_LEN + 8]
            .map(|at| u64::from_le_bytes(std::array::from_fn(|i| header[at + i])));
        if models_len > MAX_MODELS_LEN as u64 {
            return Err(damaged("its header has an impossible length"));
        }
        let groups = (Index::new(material).rows() / GROUP) as usize;
        let body = read(HEADER_LEN, models_len as usize + 4 * groups)?;
        if !sound(header_checksum(&header[..TITLE_LEN + 8], &body) == checksum) {
            return Err(damaged("its header fails the checksum"));
        }
        let (models, directory) = body.split_at(models_len as usize);
        let key = Key::read(material, models)
            .ok_or_else(|| damaged("its models have the wrong length"))?;
        let mut starts = vec![(HEADER_LEN + body.len()) as u64];
        for (group, &size) in directory.as_chunks().0.iter().enumerate() {
            starts.push(starts[group] + u64::from(u32::from_le_bytes(size)));
        }
        if starts[groups] != len {
            return Err(damaged(&format!(
                "it has {len} bytes, and should have {}",
                starts[groups]
            )));
        }
        Ok(TableFile { path, key, starts })
    }

    /// Decodes a stored row, or its start.
    pub fn row(
        &self,
        source: &impl ReadAt,
        level: Level,
        row: u64,
        extent: Extent,
    ) -> Result<Arc<Decoded>, Error> {
        let bounds = self.bounds(source, row / GROUP)?;
        let [start, end] = [0, 1].map(|i| bounds[(row % GROUP) as usize + i]);
        let bytes = self.read(source, start, end)?;
        let code = self.checked(row, &bytes)?;
        let men = self.key.index.men(row);
        let turn = self.key.index.turn(row);
        let models = &self.key.models[turn];
        dispatch!(level, simd => codec::decode(simd, legal_cells(simd, men, turn), models, code, extent))
            .ok_or_else(|| self.damaged(format!("row {row} does not decode")))
    }

    /// Checks every byte that `open` has not.
    pub fn check(&self, source: &impl ReadAt) -> Result<(), Error> {
        for group in 0..self.key.index.rows() / GROUP {
            let bounds = self.bounds(source, group)?;
            let bytes = self.read(source, bounds[0], bounds[GROUP as usize])?;
            for (row, ends) in (group * GROUP..).zip(bounds.windows(2)) {
                if ends[0] != ends[1] || self.key.index.is_stored(row) {
                    self.checked(
                        row,
                        &bytes[(ends[0] - bounds[0]) as usize..(ends[1] - bounds[0]) as usize],
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Where each row of a group starts, and where the last one ends.
    fn bounds(&self, source: &impl ReadAt, group: u64) -> Result<[u64; GROUP as usize + 1], Error> {
        let [start, end] = [0, 1].map(|i| self.starts[group as usize + i]);
        if start == end {
            return Ok([end; _]);
        }
        let mut bounds = [start + LENGTHS_LEN as u64; _];
        for (row, &len) in self
            .read(source, start, start + LENGTHS_LEN as u64)?
            .as_chunks()
            .0
            .iter()
            .enumerate()
        {
            bounds[row + 1] = bounds[row] + u64::from(u16::from_le_bytes(len));
        }
        if bounds[GROUP as usize] != end {
            return Err(self.damaged(format!("the lengths of group {group} do not add up")));
        }
        Ok(bounds)
    }

    fn checked<'a>(&self, row: u64, bytes: &'a [u8]) -> Result<&'a [u8], Error> {
        match bytes.split_last_chunk() {
            Some((code, checksum)) if sound(self.key.checksum(row, code) == *checksum) => Ok(code),
            _ => Err(self.damaged(format!("row {row} fails its checksum"))),
        }
    }

    fn read(&self, source: &impl ReadAt, start: u64, end: u64) -> Result<Vec<u8>, Error> {
        read(source, start, (end - start) as usize)
            .map_err(|cause| unreadable(self.path.clone(), cause))
    }

    fn damaged(&self, cause: String) -> Error {
        Error::Damaged {
            path: self.path.clone(),
            cause,
        }
    }
}

fn read(source: &impl ReadAt, at: u64, len: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; len];
    source.read_exact_at(at, &mut bytes).map(|()| bytes)
}

fn unreadable(path: PathBuf, cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::UnexpectedEof => Error::Damaged {
            path,
            cause: "it is cut short".into(),
        },
        _ => Error::Read { path, cause },
    }
}

/// A fuzzer cannot guess checksums, and would never get past them.
fn sound(checksum_matches: bool) -> bool {
    checksum_matches || cfg!(fuzzing)
}

/// Reads `bytes` as the table file that its header names.
#[cfg(fuzzing)]
#[doc(hidden)]
pub fn fuzz(bytes: &[u8]) -> Option<()> {
    let name = std::str::from_utf8(bytes.get(16..TITLE_LEN)?)
        .ok()?
        .trim_end_matches('\0');
    let material = name
        .parse()
        .ok()
        .filter(|&material| super::index::has_file(material))?;
    let file = TableFile::open(PathBuf::new(), material, &bytes, bytes.len() as u64).ok()?;
    let _ = file.check(&bytes);
    let index = &file.key.index;
    for row in (0..index.rows())
        .filter(|&row| index.is_stored(row))
        .take(4)
    {
        for square in crate::chess::Bitboard::BACK_RANKS {
            let cell = [square; 2];
            let decoded = file
                .row(&bytes, Level::new(), row, Extent::Cell(cell))
                .ok()?;
            let scores = decoded.scores(cell).expect("it was decoded so far");
            let value = scores.dtm.value(scores.dtz, 0);
            value.map(|value| value.for_mover(false, 0).category());
        }
    }
    Some(())
}
