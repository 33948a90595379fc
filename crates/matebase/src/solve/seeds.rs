//! Cells whose fate is set by another slice, waiting for their ply.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Simd, prelude::*, u16x32};

use super::scratch::Scratch;
use crate::chess::{Bitboard, RowBits, Square};
use crate::slice::{Decided, Line, Metric, Score};

/// How many of a block's seeds are in memory, where the rest wait in a scratch.
const SEEDS_IN_MEMORY: usize = 1024;
pub(super) const SEED_BYTES: usize = SEEDS_IN_MEMORY * size_of::<Seed>();

/// Sixty-four cells of a row, one for each square of a man.
#[derive(Clone, Copy)]
pub(super) enum Strip {
    /// The cells of this word.
    Word(Square),
    /// In each word, the cell with this bit.
    Bit(Square),
    /// The cells in which the two inner men share a square.
    Diagonal,
}

impl Strip {
    /// Adds the strip's cells with the man on these squares to a row.
    #[inline(always)]
    pub fn add_to(self, row: &mut RowBits, squares: Bitboard) {
        match self {
            Strip::Word(word) => row.add(word, squares),
            Strip::Bit(bit) => squares
                .into_iter()
                .for_each(|word| row.add(word, bit.into())),
            Strip::Diagonal => squares
                .into_iter()
                .for_each(|word| row.add(word, word.into())),
        }
    }

    #[inline(always)]
    fn number(self) -> u8 {
        match self {
            Strip::Word(word) => word.index(),
            Strip::Bit(bit) => 64 + bit.index(),
            Strip::Diagonal => 128,
        }
    }

    #[inline(always)]
    fn numbered(number: u8) -> Strip {
        match number {
            0..64 => Strip::Word(Square(number)),
            64..128 => Strip::Bit(Square(number - 64)),
            _ => Strip::Diagonal,
        }
    }
}

/// The cells of half a strip that are due at one ply.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Seed {
    ply: u16,
    /// Twice the row, plus 1 for the strip's upper half.
    half: u8,
    strip: u8,
    squares: u32,
}

impl Seed {
    /// `half` is 0 for the lower 32 squares, and 1 for the upper.
    #[inline(always)]
    fn new(ply: u16, row: Square, strip: Strip, half: u8, squares: u32) -> Seed {
        Seed {
            ply,
            half: 2 * row.index() + half,
            strip: strip.number(),
            squares,
        }
    }

    #[inline(always)]
    fn row(self) -> Square {
        Square(self.half / 2)
    }

    #[inline(always)]
    fn add_to(self, row: &mut RowBits) {
        let squares = Bitboard(u64::from(self.squares) << (self.half % 2 * 32));
        Strip::numbered(self.strip).add_to(row, squares);
    }
}

/// Room to gather one block's seeds in, row after row.
pub(super) struct SeedCollector {
    metric: Metric,
    /// Losses, then wins: a seed picks its list with no branch.
    lists: [Vec<Seed>; 2],
}

impl SeedCollector {
    pub fn new(metric: Metric) -> SeedCollector {
        SeedCollector {
            metric,
            lists: Default::default(),
        }
    }

    /// Seeds a strip's cells with the man on these squares, but for the draws. Says which have a score at all.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        (row, strip): (Square, Strip),
        line: &Line,
        squares: Bitboard,
    ) -> Bitboard {
        let mut legal = 0;
        for half in 0..2 {
            let first = 32 * usize::from(half);
            let scores = u16x32::from_slice(simd, bytemuck::cast_slice(&line[first..first + 32]));
            let wanted = squares.0 >> first;
            legal |= (scores.simd_gt(Score::ILLEGAL.0).to_bitmask() & wanted) << first;
            let mut rest = (scores.simd_gt(Score::STALEMATE.0).to_bitmask() & wanted) as u32;
            while rest != 0 {
                let score = line[first + rest.trailing_zeros() as usize];
                let alike = scores.simd_eq(score.0).to_bitmask() as u32 & rest;
                if let Some(Decided { won, plies }) = score.decided(self.metric) {
                    self.lists[usize::from(won)].push(Seed::new(plies, row, strip, half, alike));
                }
                rest ^= alike;
            }
        }
        Bitboard(legal)
    }

    /// The wins, or the losses, gathered since they were last taken.
    pub fn take(&mut self, won: bool, scratch: Option<&Arc<dyn Scratch>>) -> Seeds {
        let list = &mut self.lists[usize::from(won)];
        let mut sorted = Seeds::sorted(list);
        if let Some(scratch) = scratch
            && let Some((now, later @ [_, ..])) = sorted.seeds.split_at_checked(SEEDS_IN_MEMORY)
            && !scratch.leaves_in_memory(size_of_val(later) as u64)
        {
            sorted.later = Some((scratch.clone(), scratch.append(bytemuck::cast_slice(later))));
            sorted.seeds = now.to_vec();
        }
        list.clear();
        sorted
    }
}

/// One block's seeds, in order of ply and then row.
#[derive(Default)]
pub(super) struct Seeds {
    seeds: Vec<Seed>,
    next: usize,
    /// Where the seeds after `seeds` are.
    later: Option<(Arc<dyn Scratch>, Range<u64>)>,
}

impl Seeds {
    /// A counting sort, which keeps the order of the rows.
    fn sorted(seeds: &[Seed]) -> Seeds {
        let Some(last) = seeds.iter().map(|seed| seed.ply).max() else {
            return Seeds::default();
        };
        let mut places = vec![0u32; usize::from(last) + 1];
        for seed in seeds {
            places[usize::from(seed.ply)] += 1;
        }
        let mut total = 0;
        for place in &mut places {
            total += std::mem::replace(place, total);
        }
        let mut sorted = vec![Seed::default(); seeds.len()];
        for &seed in seeds {
            let place = &mut places[usize::from(seed.ply)];
            sorted[*place as usize] = seed;
            *place += 1;
        }
        Seeds {
            seeds: sorted,
            next: 0,
            later: None,
        }
    }

    /// Adds a cell that is due after the ply at hand. None of the seeds may wait in a scratch.
    pub fn insert(&mut self, [row, word, bit]: [Square; 3], ply: u16) {
        let (half, squares) = (bit.index() / 32, 1 << (bit.index() % 32));
        let seed = Seed::new(ply, row, Strip::Word(word), half, squares);
        let is_earlier = |other: &Seed| (other.ply, other.row()) <= (ply, seed.row());
        let place = self.next + self.seeds[self.next..].partition_point(is_earlier);
        self.seeds.insert(place, seed);
    }

    /// The ply of the first seed not yet taken.
    #[inline(always)]
    pub fn next_ply(&self) -> Option<u16> {
        self.seeds.get(self.next).map(|seed| seed.ply)
    }

    /// The row of the first seed not yet taken, as a set; empty if that is due after `ply`.
    #[inline(always)]
    pub fn next_row(&self, ply: u16) -> Bitboard {
        match self.seeds.get(self.next) {
            Some(seed) if seed.ply == ply => seed.row().into(),
            _ => Bitboard::EMPTY,
        }
    }

    /// Takes the seeds of the next row that is due.
    #[inline(always)]
    pub fn take_row(&mut self) -> RowBits {
        let mut row = RowBits::EMPTY;
        let first = self.seeds[self.next];
        while let Some(seed) = self.seeds.get(self.next)
            && (seed.ply, seed.row()) == (first.ply, first.row())
        {
            seed.add_to(&mut row);
            self.next += 1;
            if self.next == self.seeds.len() {
                self.read_on();
            }
        }
        row
    }

    #[cold]
    fn read_on(&mut self) {
        if let Some((scratch, rest)) = &mut self.later {
            self.seeds
                .truncate((rest.end - rest.start) as usize / size_of::<Seed>());
            scratch.read(rest.start, bytemuck::cast_slice_mut(&mut self.seeds));
            rest.start += size_of_val(&self.seeds[..]) as u64;
            self.next = 0;
        }
    }
}
