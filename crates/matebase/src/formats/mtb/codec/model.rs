//! How likely each symbol is in each context: counted for one table, and kept in its file.

use super::describe::{METRIC_ENTRIES, context_of};
use super::predict::CONTEXTS;
use super::rans::{SYMBOLS, Shares};

/// A context seen less often than this costs more to describe than it saves.
const WORTH_KEEPING: u64 = 24;

/// A weight is stored as a byte: a number with three bits of mantissa.
fn weight(byte: u8) -> u64 {
    (8 + u64::from(byte % 8)) << (byte / 8)
}

/// For each context, how often each symbol was seen.
pub(crate) struct Counts(Vec<[u64; SYMBOLS]>);

impl Counts {
    pub fn new() -> Counts {
        Counts(vec![[0; SYMBOLS]; CONTEXTS])
    }

    /// Counts some entries of one metric.
    pub fn add(&mut self, entries: &[u32]) {
        for entry in entries.iter().map(|&entry| entry as usize % METRIC_ENTRIES) {
            self.0[context_of(entry / SYMBOLS)][entry % SYMBOLS] += 1;
        }
    }

    /// Appends a bit for each context that has weights of its own; the weights for all others; and theirs.
    pub fn write(&self, out: &mut Vec<u8>) {
        let kept = |counts: &&[u64; SYMBOLS]| counts.iter().sum::<u64>() >= WORTH_KEEPING;
        out.extend(self.0.chunks(8).map(|eight| {
            eight
                .iter()
                .rfold(0, |bits, counts| bits << 1 | u8::from(kept(&counts)))
        }));
        let rare = std::array::from_fn(|symbol| {
            self.0
                .iter()
                .filter(|counts| !kept(counts))
                .map(|counts| counts[symbol])
                .sum()
        });
        for counts in [&rare].into_iter().chain(self.0.iter().filter(kept)) {
            // A symbol that the sample missed may still occur: count it as a quarter.
            let quarters = counts.map(|count| 4 * count + 1);
            let most = quarters.into_iter().max().unwrap_or(1);
            out.extend(quarters.map(|quarters| {
                let scaled = (quarters * weight(160) / most).max(8);
                let exponent = scaled.ilog2() - 3;
                (8 * exponent) as u8 + (scaled >> exponent) as u8 % 8
            }));
        }
    }
}

/// For each context, the shares of its symbols.
pub(crate) struct Model {
    /// For each context, its place in `shares`.
    places: Box<[u16; CONTEXTS]>,
    shares: Vec<Shares>,
    /// For each context, the size of its first share, which is all that most symbols take to decode.
    firsts: Box<[u16; CONTEXTS]>,
}

impl Model {
    /// Takes what [`Counts::write`] wrote off the front of `bytes`.
    pub fn read(bytes: &mut &[u8]) -> Option<Model> {
        let kept = bytes.split_off(..CONTEXTS.div_ceil(8))?;
        let mut count = 0;
        let mut places = Box::new([0; CONTEXTS]);
        for context in (0..CONTEXTS).filter(|context| kept[context / 8] >> (context % 8) & 1 == 1) {
            count += 1;
            places[context] = count;
        }
        let weights = bytes
            .split_off(..(usize::from(count) + 1) * SYMBOLS)?
            .as_chunks()
            .0;
        let shares = Vec::from_iter(weights.iter().map(|bytes| Shares::new(bytes.map(weight))));
        Some(Model {
            firsts: Box::new(places.map(|place| shares[usize::from(place)].first())),
            places,
            shares,
        })
    }

    #[inline(always)]
    pub fn first_share(&self, context: u16) -> u16 {
        self.firsts[usize::from(context)]
    }

    #[inline(always)]
    pub fn shares(&self, context: u16) -> &Shares {
        &self.shares[usize::from(self.places[usize::from(context)])]
    }
}
