//! Writes a solved table as a file.

mod rows;

use std::io::{self, Seek, SeekFrom, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

#[cfg(feature = "__inside")]
pub(crate) use self::rows::fingerprint;
pub(crate) use self::rows::stored_sheet;

use fearless_simd::Level;
use parking_lot::Mutex;

use self::rows::{Group, GroupReader, stored_groups};
use super::codec::{Counts, Encoder};
use super::file::{GROUP, HEADER_LEN, Key, LENGTHS_LEN, header_checksum, title};
use super::index::Index;
use crate::chess::{Bitboard, ByColor, Error, Material, Square};
use crate::cpu::{Cpu, dispatch};
use crate::slice::{ByMetric, Metric, Table};
use crate::sort;

/// The models are counted on these rows of about `SAMPLE_GROUPS` groups: more would take time and save little.
const SAMPLE_GROUPS: usize = 96;
const SAMPLE_ROWS: Bitboard = Bitboard(0x9249_2492_4924_9249);
/// The groups that are encoded, in parallel, before any is written.
const BATCH_GROUPS: usize = 256;
/// About the share of its writing time that sampling takes, for a table that comes in windows.
const SAMPLING_SHARE: f64 = 0.1;

/// Both metrics of a solved table, which may be too large to be in memory at once.
pub(crate) trait Solution {
    fn material(&self) -> Material;

    /// The number of the window that a row is in. The rows of a group share one.
    fn window_of(&self, row: u64) -> u64;

    /// A table with at least the scores of the rows in the window of `row`.
    fn window(&self, row: u64) -> Result<Arc<Table>, Error>;

    /// A numbered piece of the file, which it may keep so that a killed build need not `make` it again.
    fn piece(
        &self,
        number: u64,
        make: &mut dyn FnMut() -> Result<Vec<u8>, Error>,
    ) -> Result<Vec<u8>, Error>;
}

impl Solution for Arc<Table> {
    fn material(&self) -> Material {
        self.material
    }

    fn window_of(&self, _: u64) -> u64 {
        0
    }

    fn window(&self, _: u64) -> Result<Arc<Table>, Error> {
        Ok(self.clone())
    }

    fn piece(
        &self,
        _: u64,
        make: &mut dyn FnMut() -> Result<Vec<u8>, Error>,
    ) -> Result<Vec<u8>, Error> {
        make()
    }
}

/// Writes a table's file. `tick` hears the share done so far, and may stop the work.
pub(crate) fn write(
    out: &mut (impl Write + Seek),
    unwritable: &dyn Fn(io::Error) -> Error,
    cpu: Cpu,
    solution: &dyn Solution,
    tick: &dyn Fn(f64) -> Result<(), Error>,
) -> Result<(), Error> {
    let material = solution.material();
    let index = Index::new(material);
    let groups = stored_groups(cpu, &index);
    let mut scanner = Scanner::new(cpu, solution, &index);
    let sampling = if solution.window_of(index.rows() - 1) > 0 {
        SAMPLING_SHARE
    } else {
        0.0
    };
    let mut sample_tick = |share: f64| {
        if sampling > 0.0 {
            tick(sampling * share)
        } else {
            Ok(())
        }
    };
    let models = solution.piece(0, &mut || {
        count_models(&mut scanner, &groups, &mut sample_tick)
    })?;
    let key = Key::read(material, &models).expect("the models were just written");
    let encoder = GroupEncoder::new(cpu.level, key);

    let mut directory = vec![0u32; (index.rows() / GROUP) as usize];
    let groups_start = HEADER_LEN + models.len() + 4 * directory.len();
    out.seek(SeekFrom::Start(groups_start as u64))
        .map_err(unwritable)?;
    for (number, batch) in groups.chunks(BATCH_GROUPS).enumerate() {
        tick(sampling + (1.0 - sampling) * (number * BATCH_GROUPS) as f64 / groups.len() as f64)?;
        // The disk takes the earlier batches while this one is encoded.
        if number > 0 {
            out.flush().map_err(unwritable)?;
        }
        let bytes = solution.piece(1 + number as u64, &mut || {
            let encoded = scanner.map(batch, |reader, table, group| {
                encoder.encode(reader, table, group)
            })?;
            let encoded: Option<Vec<Vec<u8>>> = encoded.into_iter().collect();
            Ok(encoded
                .ok_or_else(|| unwritable(io::Error::other("a row does not fit the format")))?
                .concat())
        })?;
        let mut rest = &bytes[..];
        for group in batch {
            let lengths = rest[..LENGTHS_LEN].as_chunks().0.iter();
            let size = LENGTHS_LEN
                + lengths
                    .map(|&len| usize::from(u16::from_le_bytes(len)))
                    .sum::<usize>();
            directory[group.number as usize] = size as u32;
            rest = &rest[size..];
        }
        out.write_all(&bytes).map_err(unwritable)?;
    }
    out.rewind().map_err(unwritable)?;
    out.write_all(&header(material, models, &directory))
        .map_err(unwritable)
}

/// All that comes before the groups.
fn header(material: Material, models: Vec<u8>, directory: &[u32]) -> Vec<u8> {
    let front = [
        title(material),
        (models.len() as u64).to_le_bytes().to_vec(),
    ]
    .concat();
    let mut body = models;
    body.extend(directory.iter().flat_map(|size| size.to_le_bytes()));
    [
        &front[..],
        &header_checksum(&front, &body).to_le_bytes(),
        &body,
    ]
    .concat()
}

/// Goes through groups on all threads, a window at a time.
struct Scanner<'a> {
    cpu: Cpu,
    solution: &'a dyn Solution,
    index: &'a Index,
    /// One reader for each thread, as they are too large to make anew for each group.
    readers: Vec<GroupReader<'a>>,
    window: Option<(u64, Arc<Table>)>,
}

impl<'a> Scanner<'a> {
    fn new(cpu: Cpu, solution: &'a dyn Solution, index: &'a Index) -> Scanner<'a> {
        let readers = (0..cpu.threads)
            .map(|_| GroupReader::new(cpu.level, index))
            .collect();
        Scanner {
            cpu,
            solution,
            index,
            readers,
            window: None,
        }
    }

    /// The results, in the order of the groups.
    fn map<T: Send>(
        &mut self,
        groups: &[Group],
        work: impl Fn(&mut GroupReader, &Table, Group) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let solution = self.solution;
        let window_of = |group: &Group| solution.window_of(group.row(Square::A1));
        let mut done: Vec<(u64, T)> = Vec::new();
        for groups in groups.chunk_by(|a, b| window_of(a) == window_of(b)) {
            let table = self.open(groups[0].row(Square::A1))?;
            let next = AtomicUsize::new(0);
            let shares = self.cpu.map(self.readers.iter_mut().collect(), |reader| {
                let taken = std::iter::from_fn(|| groups.get(next.fetch_add(1, Ordering::Relaxed)));
                taken
                    .map(|&group| (group.number, work(reader, &table, group)))
                    .collect::<Vec<_>>()
            });
            done.extend(shares.into_iter().flatten());
        }
        sort::by_key(&mut done, |(number, _)| *number);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }

    fn open(&mut self, row: u64) -> Result<Arc<Table>, Error> {
        let number = self.solution.window_of(row);
        // The last window is dropped first: there may be no room for two.
        let table = match self.window.take().filter(|(open, _)| *open == number) {
            Some((_, table)) => table,
            None => self.solution.window(row)?,
        };
        self.window = Some((number, table.clone()));
        Ok(table)
    }
}

/// The four models, as the file holds them.
fn count_models(
    scanner: &mut Scanner,
    groups: &[Group],
    tick: &mut dyn FnMut(f64) -> Result<(), Error>,
) -> Result<Vec<u8>, Error> {
    let sample = groups.iter().step_by((groups.len() / SAMPLE_GROUPS) | 1);
    let sample: Vec<Group> = sample
        .map(|&group| Group {
            rows: group.rows & SAMPLE_ROWS,
            ..group
        })
        .collect();
    let counts = ByColor::from_fn(|_| ByMetric::from_fn(|_| Mutex::new(Counts::new())));
    let Scanner {
        solution, index, ..
    } = *scanner;
    let window_of = |group: &Group| solution.window_of(group.row(Square::A1));
    let mut done = 0;
    for some in sample.chunk_by(|a, b| window_of(a) == window_of(b)) {
        tick(done as f64 / sample.len() as f64)?;
        scanner.map(some, |reader, table, group| {
            // A row that does not fit is refused when its turn comes to be encoded.
            reader.describe(table, group, &mut |rows, entries| {
                for (&row, entries) in rows.iter().zip(entries) {
                    for metric in Metric::BOTH {
                        counts[index.turn(row)][metric]
                            .lock()
                            .add(entries.of(metric));
                    }
                }
            })
        })?;
        done += some.len();
    }
    let mut bytes = Vec::new();
    for side in counts.iter() {
        side.dtm.lock().write(&mut bytes);
        side.dtz.lock().write(&mut bytes);
    }
    Ok(bytes)
}

struct GroupEncoder {
    level: Level,
    key: Key,
    /// The encoders, by side to move.
    encoders: ByColor<Encoder>,
}

impl GroupEncoder {
    fn new(level: Level, key: Key) -> GroupEncoder {
        GroupEncoder {
            level,
            encoders: ByColor::from_fn(|turn| Encoder::new(&key.models[turn])),
            key,
        }
    }

    /// A group's bytes. `None` if the format cannot hold one of the rows.
    fn encode(&self, reader: &mut GroupReader, table: &Table, group: Group) -> Option<Vec<u8>> {
        let encoder = &self.encoders[self.key.index.turn(group.row(Square::A1))];
        let mut codes = Vec::new();
        reader.describe(table, group, &mut |rows, entries| {
            let encoded = dispatch!(self.level, simd => encoder.encode(simd, entries));
            codes.extend(rows.iter().copied().zip(encoded));
        })?;
        let mut bytes = vec![0; LENGTHS_LEN];
        for (row, mut code) in codes {
            code.extend(self.key.checksum(row, &code));
            let len = u16::try_from(code.len()).ok()?;
            bytes[2 * (row % GROUP) as usize..][..2].copy_from_slice(&len.to_le_bytes());
            bytes.extend(code);
        }
        Some(bytes)
    }
}
