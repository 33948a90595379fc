//! Writes a solved ending as a table file.

mod rows;
mod window;

use std::io::{self, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use fearless_simd::Level;
use rayon::prelude::*;

#[cfg(test)]
pub(crate) use self::rows::fingerprint;
pub(crate) use self::rows::stored_sheet;
use self::rows::{Group, Rows, stored_groups};
pub(crate) use self::window::Solved;
use super::codec::{Counts, Encoder, Model, SYMBOLS, Step};
use super::file::{GROUP, HEADER_LEN, Key, LENGTHS_LEN, head_checksum, title};
use super::index::Index;
use crate::table::{Page, Table};
use crate::{Error, lock};

/// The models are counted on these rows of about so many groups: more would take time and save little.
const SAMPLE_GROUPS: usize = 96;
const SAMPLE_ROWS: u64 = 0x9249_2492_4924_9249;
/// The groups that are encoded, in parallel, before any is written.
const BATCH_GROUPS: usize = 256;

/// Of the time to write a paged ending, sampling it takes about so much.
const SAMPLING_SHARE: f64 = 0.1;

/// Writes both metrics. `tick` hears the share done so far, and may stop the work.
///
/// A paged ending keeps what is encoded among its pages, so that a killed build need not do it again.
pub(super) fn write(
    out: &mut (impl Write + Seek),
    unwritable: &dyn Fn(io::Error) -> Error,
    level: Level,
    solved: &Solved,
    tick: &dyn Fn(f64) -> Result<(), Error>,
) -> Result<(), Error> {
    let (material, index) = (solved.material(), Index::new(solved.material()));
    let groups = stored_groups(&index);
    let readers = (0..rayon::current_num_threads())
        .map(|_| Rows::new(level, &index))
        .collect();
    let mut crew = Crew {
        solved,
        index: &index,
        readers,
        window: None,
    };
    let mut body = crew.once(0, |crew| models(crew, &groups, tick))?;
    let key = Key::read(material, &body).expect("the models were just written");
    let steps = key
        .models
        .each_ref()
        .map(|side| side.each_ref().map(Model::for_encoding));
    let front = [title(material), (body.len() as u64).to_le_bytes().to_vec()].concat();

    let mut directory = vec![0u32; (index.rows() / GROUP) as usize];
    out.seek(SeekFrom::Start(
        (HEADER_LEN + body.len() + 4 * directory.len()) as u64,
    ))
    .map_err(unwritable)?;
    let sampled = solved.pages().map_or(0.0, |_| SAMPLING_SHARE);
    for (number, batch) in groups.chunks(BATCH_GROUPS).enumerate() {
        tick(sampled + (1.0 - sampled) * (number * BATCH_GROUPS) as f64 / groups.len() as f64)?;
        let bytes = crew.once(1 + number as u64, |crew| {
            let encoded: Option<Vec<Vec<u8>>> = crew
                .share_out(batch, |rows, tables, group| {
                    encode(rows, tables, &key, &steps, group)
                })?
                .into_iter()
                .collect();
            Ok(encoded
                .ok_or_else(|| unwritable(io::Error::other("a row does not fit the format")))?
                .concat())
        })?;
        let mut start = 0;
        for group in batch {
            let lengths = bytes[start..start + LENGTHS_LEN].as_chunks().0.iter();
            let size = LENGTHS_LEN
                + lengths
                    .map(|&len| usize::from(u16::from_le_bytes(len)))
                    .sum::<usize>();
            directory[group.number as usize] = size as u32;
            start += size;
        }
        out.write_all(&bytes).map_err(unwritable)?;
    }
    body.extend(directory.into_iter().flat_map(u32::to_le_bytes));
    let head = [
        &front[..],
        &head_checksum(&front, &body).to_le_bytes(),
        &body,
    ]
    .concat();
    out.rewind()
        .and_then(|()| out.write_all(&head))
        .map_err(unwritable)
}

struct Crew<'a> {
    solved: &'a Solved,
    index: &'a Index,
    /// One for each thread, as they are too large to make anew for each group.
    readers: Vec<Rows<'a>>,
    window: Option<(u64, [Arc<Table>; 2])>,
}

impl Crew<'_> {
    /// Makes a piece of the file, unless the pages have it.
    fn once(
        &mut self,
        number: u64,
        make: impl FnOnce(&mut Self) -> Result<Vec<u8>, Error>,
    ) -> Result<Vec<u8>, Error> {
        let (Some(pages), page) = (self.solved.pages(), Page::Encoded(number)) else {
            return make(self);
        };
        if pages.has(page) {
            return pages.get(page);
        }
        let bytes = make(self)?;
        pages.put(page, &bytes)?;
        pages.checkpoint_if_due().map(|()| bytes)
    }

    /// Does `work` for each group, in parallel.
    fn share_out<T: Send>(
        &mut self,
        groups: &[Group],
        work: impl Fn(&mut Rows, [&Table; 2], Group) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let (solved, index) = (self.solved, self.index);
        let window_of = |group: &Group| solved.window_of(index, group.number * GROUP);
        let mut done: Vec<(u64, T)> = Vec::new();
        for groups in groups.chunk_by(|a, b| window_of(a) == window_of(b)) {
            // The last window is dropped first: there may be no room for two.
            let open = self
                .window
                .take()
                .filter(|(number, _)| *number == window_of(&groups[0]));
            let tables = open.map_or_else(
                || solved.window(index, groups[0].number * GROUP),
                |(_, tables)| Ok(tables),
            )?;
            let (_, [dtm, dtz]) = &*self.window.insert((window_of(&groups[0]), tables));
            let next = AtomicUsize::new(0);
            let take = || groups.get(next.fetch_add(1, Ordering::Relaxed));
            let work_through = |rows: &mut Rows| {
                std::iter::from_fn(take)
                    .map(|&group| (group.number, work(rows, [dtm, dtz], group)))
                    .collect::<Vec<_>>()
            };
            done.par_extend(self.readers.par_iter_mut().flat_map_iter(work_through));
        }
        done.sort_unstable_by_key(|(number, _)| *number);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }
}

/// The four models, as the file holds them.
fn models(
    crew: &mut Crew,
    groups: &[Group],
    tick: &dyn Fn(f64) -> Result<(), Error>,
) -> Result<Vec<u8>, Error> {
    let sample = groups.iter().step_by((groups.len() / SAMPLE_GROUPS) | 1);
    let sample: Vec<Group> = sample
        .map(|&group| Group {
            rows: group.rows & SAMPLE_ROWS,
            ..group
        })
        .collect();
    let counts = [[(); 2]; 2].map(|side| side.map(|()| Mutex::new(Counts::new())));
    let paged = crew.solved.pages().is_some();
    for (done, some) in sample
        .chunks(if paged { 4 } else { usize::MAX })
        .enumerate()
    {
        if paged {
            tick(SAMPLING_SHARE * (4 * done) as f64 / sample.len() as f64)?;
        }
        crew.share_out(some, |rows, tables, group| {
            rows.describe(tables, group, |_, turn, symbols| {
                for (symbols, counts) in symbols.iter().zip(&counts[turn as usize]) {
                    lock(counts).add(symbols.iter());
                }
            });
        })?;
    }
    let mut bytes = Vec::new();
    counts
        .as_flattened()
        .iter()
        .for_each(|counts| lock(counts).write(&mut bytes));
    Ok(bytes)
}

fn encode(
    rows: &mut Rows,
    tables: [&Table; 2],
    key: &Key,
    steps: &[[Model<[Step; SYMBOLS]>; 2]; 2],
    group: Group,
) -> Option<Vec<u8>> {
    let mut bytes = vec![0; LENGTHS_LEN];
    let mut fits = true;
    rows.describe(tables, group, |row, turn, symbols| {
        let start = bytes.len();
        let mut encoder = Encoder::new(symbols[0].iter().len() + symbols[1].iter().len());
        for (symbols, model) in symbols.iter().zip(&steps[turn as usize]).rev() {
            fits &= symbols.fits;
            encoder.prepend(
                symbols
                    .iter()
                    .map(|(context, symbol)| &model.shares(context)[symbol % SYMBOLS]),
            );
        }
        encoder.finish(&mut bytes);
        bytes.extend(key.checksum(row, &bytes[start..]));
        match u16::try_from(bytes.len() - start) {
            Ok(len) => bytes[2 * (row % GROUP) as usize..][..2].copy_from_slice(&len.to_le_bytes()),
            Err(_) => fits = false,
        }
    });
    fits.then_some(bytes)
}
