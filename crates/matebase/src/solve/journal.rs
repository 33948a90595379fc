//! The scores of a block that is not in memory, written down as they are found.

use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use fearless_simd::{Level, Simd};
use rayon::prelude::*;

use super::ledger::first_cell;
use crate::bitboard::Squares;
use crate::simd::dispatch;
use crate::table::{BlockMut, Layout, Score, Scores, Spool};
use crate::{Error, lock};

/// What a journal holds in memory, in words, and so what it writes at once.
pub(crate) const JOURNAL_WORDS: usize = 2048;

/// A journal lies in small pieces all over the spool, and a disk is only quick if asked for many at once.
const READERS: usize = 16;

/// An entry is its row and score, which words follow, and those words.
pub(super) struct Journal {
    words: Vec<u64>,
    spool: Arc<Spool>,
    /// Where the earlier entries are in the spool, and how many words they take.
    written: Vec<(u64, usize)>,
}

impl Journal {
    pub fn new(spool: Arc<Spool>) -> Journal {
        Journal {
            words: Vec::with_capacity(JOURNAL_WORDS),
            spool,
            written: Vec::new(),
        }
    }

    pub fn add(&mut self, row: u8, score: Score, words: u64, bits: &[u64; 64]) {
        if words == 0 {
            return;
        }
        if self.words.len() + 2 + 64 > JOURNAL_WORDS {
            self.written.push((
                self.spool.append(bytemuck::cast_slice(&self.words)).start,
                self.words.len(),
            ));
            self.words.clear();
        }
        self.words
            .extend([u64::from(score.0) << 8 | u64::from(row), words]);
        self.words
            .extend(Squares(words).map(|word| bits[usize::from(word)]));
    }

    fn entries(&self) -> Result<Vec<u64>, Error> {
        let mut entries = Vec::with_capacity((self.written.len() + 1) * JOURNAL_WORDS);
        for &(start, len) in &self.written {
            let end = entries.len();
            entries.resize(end + len, 0);
            self.spool
                .read(start, bytemuck::cast_slice_mut(&mut entries[end..]));
        }
        entries.extend(&self.words);
        self.spool.check().map(|()| entries)
    }
}

/// Hands on each block as it would have been without its journal, in no set order.
pub(super) fn replay_all(
    level: Level,
    layout: &Layout,
    journals: &[Journal],
    take: impl Fn(usize, &BlockMut) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let unread = &Mutex::new(journals.iter().enumerate());
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(READERS);
        for sender in vec![sender; READERS] {
            let read = move || {
                std::iter::from_fn(|| lock(unread).next())
                    .try_for_each(|(block, journal)| sender.send((block, journal.entries())).ok())
            };
            thread::Builder::new()
                .spawn_scoped(scope, read)
                .map_err(|cause| Error::System { cause })?;
        }
        receiver
            .into_iter()
            .par_bridge()
            .try_for_each(|(block, entries)| {
                let (entries, mut one) = (entries?, Scores::of_blocks(layout, &[0])?);
                let mut scores = one.block_mut(0);
                dispatch!(level, simd => replay(simd, &entries, &mut scores));
                take(block, &scores)
            })
    })
}

#[inline(always)]
fn replay<S: Simd>(simd: S, mut entries: &[u64], scores: &mut BlockMut) {
    while let [title, words, rest @ ..] = entries {
        let (bits, rest) = rest.split_at(words.count_ones() as usize);
        for (word, &cells) in Squares(*words).zip(bits) {
            scores.fill(
                simd,
                first_cell(*title as u8, word),
                cells,
                Score((*title >> 8) as u16),
            );
        }
        entries = rest;
    }
}
