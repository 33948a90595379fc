//! The file of a kept proof: a header, and then records that are only ever added. docs/format.md describes it.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use positioned_io::ReadAt;

use crate::chess::Error;
use crate::prove::RULES_VERSION;
use crate::runtime::disk::RandomAccessFile;

const MAGIC: u64 = u64::from_le_bytes(*b"MBPROOF\0");
const FORMAT: u32 = 1;
const WORD: u64 = 8;
/// The words of a head. The file's has the magic, the two versions, and a zero; a record's has its kind with its
/// checksum, and its two lengths. The last word is the checksum of the others.
const HEAD: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RecordKind {
    Root = 1,
    Subgames,
    Goal,
    Tree,
    Materials,
    Answer,
    Tables,
}

/// A record's words, which it has a checksum for, may be followed by rows, which those words have checksums for.
#[derive(Clone, Copy)]
pub(super) struct Record {
    kind: u32,
    checksum: u32,
    /// `start`, `words` and `rows` count words.
    start: u64,
    words: u64,
    rows: u64,
}

impl Record {
    pub fn rows_start(self) -> u64 {
        self.start + self.words
    }

    pub fn end(self) -> u64 {
        self.rows_start() + self.rows
    }
}

pub(super) struct Reader {
    pub path: PathBuf,
    file: RandomAccessFile,
    pub bytes: u64,
    /// The records, as far as they are whole.
    records: Vec<Record>,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Reader, Error> {
        let open = || {
            let file = File::open(path)?;
            Ok((file.metadata()?.len(), RandomAccessFile::try_new(file)?))
        };
        let (bytes, file) = open().map_err(|cause| Error::Read {
            path: path.into(),
            cause,
        })?;
        let mut reader = Reader {
            path: path.into(),
            file,
            bytes,
            records: Vec::new(),
        };
        let [magic, versions, ..] = reader
            .head(0)?
            .ok_or_else(|| reader.damaged("its header is not whole"))?;
        match (magic, versions as u32, (versions >> 32) as u32) {
            (MAGIC, FORMAT, RULES_VERSION) => {}
            (MAGIC, FORMAT, rules) if rules < RULES_VERSION => {
                return Err(
                    reader.unusable("it was proved under rules that have since been corrected")
                );
            }
            (MAGIC, ..) => return Err(Error::NewerProof { path: reader.path }),
            _ => return Err(reader.damaged("it is no kept proof")),
        }
        let mut at = HEAD as u64;
        while let Some([kind, words, rows, _]) = reader.head(at)? {
            let record = Record {
                kind: kind as u32,
                checksum: (kind >> 32) as u32,
                start: at + HEAD as u64,
                words,
                rows,
            };
            if words.saturating_add(rows) > bytes / WORD - record.start {
                break;
            }
            reader.records.push(record);
            at = record.end();
        }
        Ok(reader)
    }

    /// The bytes up to the end of the last whole record.
    pub fn whole_bytes(&self) -> u64 {
        WORD * self
            .records
            .last()
            .map_or(HEAD as u64, |record| record.end())
    }

    pub fn all(&self, kind: RecordKind) -> impl Iterator<Item = Record> {
        self.records
            .iter()
            .copied()
            .filter(move |record| record.kind == kind as u32)
    }

    /// The words of the last record of a kind.
    pub fn last(&self, kind: RecordKind) -> Result<Vec<u64>, Error> {
        self.words(
            self.all(kind)
                .last()
                .ok_or_else(|| self.damaged("a record is missing"))?,
        )
    }

    pub fn words(&self, record: Record) -> Result<Vec<u64>, Error> {
        self.checked(record.start, record.words, record.checksum)
    }

    /// Reads the words of every record, whatever its kind.
    pub fn check_records(&self) -> Result<(), Error> {
        self.records
            .iter()
            .try_for_each(|&record| self.words(record).map(drop))
    }

    pub fn checked(&self, start: u64, count: u64, expected: u32) -> Result<Vec<u64>, Error> {
        let words = self.read(start, count)?;
        (checksum(&words) == expected)
            .then_some(words)
            .ok_or_else(|| self.damaged("a checksum is wrong"))
    }

    pub fn damaged(&self, cause: &str) -> Error {
        self.unusable(&format!("it is damaged, as {cause}"))
    }

    fn unusable(&self, cause: &str) -> Error {
        Error::KeptProof {
            path: self.path.clone(),
            cause: cause.into(),
        }
    }

    /// The head at a word of the file, or `None` unless one with the right checksum stands there.
    fn head(&self, at: u64) -> Result<Option<[u64; HEAD]>, Error> {
        if at + HEAD as u64 > self.bytes / WORD {
            return Ok(None);
        }
        let head = self.read(at, HEAD as u64)?.first_chunk().copied();
        Ok(head.filter(|head| *head == sealed([head[0], head[1], head[2]])))
    }

    fn read(&self, start: u64, count: u64) -> Result<Vec<u64>, Error> {
        let mut words = bytemuck::try_zeroed_vec(count as usize).map_err(|()| Error::System {
            cause: io::ErrorKind::OutOfMemory.into(),
        })?;
        let read = self
            .file
            .read_exact_at(start * WORD, bytemuck::cast_slice_mut(&mut words));
        read.map_err(|cause| Error::Read {
            path: self.path.clone(),
            cause,
        })?;
        Ok(words)
    }
}

pub(super) fn write_header(file: &File) -> io::Result<()> {
    let head = sealed([MAGIC, u64::from(FORMAT) | u64::from(RULES_VERSION) << 32, 0]);
    (&mut &*file).write_all(bytemuck::bytes_of(&head))
}

/// Adds a record at the end of a file.
pub(super) fn append(
    mut file: &File,
    kind: RecordKind,
    words: &[u64],
    rows: &[&[u64]],
) -> io::Result<Record> {
    let record = Record {
        kind: kind as u32,
        checksum: checksum(words),
        start: file.seek(SeekFrom::End(0))? / WORD + HEAD as u64,
        words: words.len() as u64,
        rows: rows.iter().map(|rows| rows.len() as u64).sum(),
    };
    let head = sealed([
        u64::from(record.kind) | u64::from(record.checksum) << 32,
        record.words,
        record.rows,
    ]);
    let mut out = BufWriter::with_capacity(1 << 18, file);
    for part in [&head, words].iter().chain(rows) {
        out.write_all(bytemuck::cast_slice(part))?;
    }
    out.flush().map(|()| record)
}

/// Words are read and written as they lie in memory.
const _: () = assert!(cfg!(target_endian = "little"));

pub(super) fn checksum(words: &[u64]) -> u32 {
    crc32c::crc32c(bytemuck::cast_slice(words))
}

fn sealed(words: [u64; HEAD - 1]) -> [u64; HEAD] {
    [words[0], words[1], words[2], checksum(&words).into()]
}
