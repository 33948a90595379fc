//! Where the subgames of one file lie.

use std::fs::File;
use std::io;

use rustc_hash::FxHashMap;

use super::records::{Reader, Record, RecordKind, append, checksum};
use crate::chess::Error;
use crate::prove::{Men, Shelved, Subgame};

/// The words of an entry: a subgame, its plies with the ply at which it was cut, and its length with its checksum.
const ENTRY: usize = Subgame::WORDS + 2;
const NOT_CUT: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Place {
    /// `start` and `len` count words.
    start: u64,
    len: u32,
    checksum: u32,
}

#[derive(Default)]
pub(super) struct Contents {
    by_men: FxHashMap<Men, Vec<Shelved<Place>>>,
    count: usize,
    /// The file holds bytes that are damaged, or half a record.
    pub is_tainted: bool,
}

impl Contents {
    pub fn read(reader: &Reader) -> Result<Contents, Error> {
        let mut contents = Contents::default();
        for record in reader.all(RecordKind::Subgames) {
            contents
                .add(record, &reader.words(record)?)
                .ok_or_else(|| reader.damaged("a subgame makes no sense"))?;
        }
        Ok(contents)
    }

    /// Adds some subgames to the end of the file, as one record.
    pub fn append(&mut self, file: &File, subgames: &[Shelved<&[u64]>]) -> io::Result<()> {
        let mut words = Vec::with_capacity(ENTRY * subgames.len());
        for shelved in subgames {
            words.extend(shelved.subgame.to_words());
            words.push(
                u64::from(shelved.plies) | u64::from(shelved.cut_at.unwrap_or(NOT_CUT)) << 32,
            );
            words.push(shelved.words.len() as u64 | u64::from(checksum(shelved.words)) << 32);
        }
        let rows = Vec::from_iter(subgames.iter().map(|shelved| shelved.words));
        let record = append(file, RecordKind::Subgames, &words, &rows)?;
        self.add(record, &words)
            .ok_or_else(|| io::ErrorKind::InvalidData.into())
    }

    pub fn with_men(&self, men: Men) -> impl Iterator<Item = &Shelved<Place>> {
        self.by_men.get(&men).into_iter().flatten()
    }

    pub fn all(&self) -> impl Iterator<Item = &Shelved<Place>> {
        self.by_men.values().flatten()
    }

    pub fn get(&self, subgame: &Subgame) -> Option<&Shelved<Place>> {
        self.with_men(subgame.men())
            .find(|shelved| shelved.subgame == *subgame)
    }

    /// Forgets a subgame that is damaged.
    pub fn discard(&mut self, subgame: &Subgame) {
        self.is_tainted = true;
        self.by_men
            .entry(subgame.men())
            .or_default()
            .retain(|shelved| shelved.subgame != *subgame);
    }

    /// The bytes that the contents take in memory, with the map's room to grow.
    pub fn bytes(&self) -> u64 {
        (self.count * 3 * size_of::<Shelved<Place>>()) as u64
    }

    /// Adds a record's entries. A later copy of a subgame takes the place of an earlier one, which was damaged.
    fn add(&mut self, record: Record, words: &[u64]) -> Option<()> {
        let mut start = record.rows_start();
        for entry in words.chunks(ENTRY) {
            let (key, &[plies, len]) = entry.split_first_chunk()? else {
                return None;
            };
            let (subgame, place) = (
                Subgame::from_words(*key)?,
                Place {
                    start,
                    len: len as u32,
                    checksum: (len >> 32) as u32,
                },
            );
            let cut_at = Some((plies >> 32) as u32).filter(|&ply| ply != NOT_CUT);
            if self.get(&subgame).is_some() {
                self.discard(&subgame);
            }
            let alike = self.by_men.entry(subgame.men()).or_default();
            alike.reserve_exact(1);
            alike.push(Shelved {
                subgame,
                plies: u32::from(u16::try_from(plies as u32).ok()?),
                cut_at,
                words: place,
            });
            self.count += 1;
            start += u64::from(place.len);
        }
        (start == record.end()).then_some(())
    }
}

impl Shelved<Place> {
    /// The number of words in the packed rows.
    pub(super) fn len(&self) -> usize {
        self.words.len as usize
    }

    pub(super) fn bytes(&self) -> u64 {
        8 * u64::from(self.words.len)
    }

    pub(super) fn load(&self, reader: &Reader) -> Result<Shelved<Vec<u64>>, Error> {
        let Shelved {
            subgame,
            plies,
            cut_at,
            words: place,
        } = *self;
        let words = reader.checked(place.start, place.len.into(), place.checksum)?;
        let shelved = Shelved {
            subgame,
            plies,
            cut_at,
            words,
        };
        shelved
            .is_well_formed()
            .then_some(shelved)
            .ok_or_else(|| reader.damaged("the rows of a subgame make no sense"))
    }
}
