//! Finds positions in a slice whose men are in other slots, mirrored, or of the other colour.

use std::collections::BTreeMap;

use fearless_simd::Simd;

use super::layout::{Layout, first_cell};
use super::score::{Line, Score, Sheet, transpose};
use super::scores::{BlockMut, Scores};
use crate::chess::{BIT, BLOCK, Lineup, ROW, SLOTS, Square, Squares, Symmetry, WORD};
use crate::cpu::{Cpu, dispatch};

/// Reads one side's scores in the terms of another lineup.
pub(crate) struct View<'a> {
    layout: &'a Layout,
    scores: &'a Scores,
    mirror: Symmetry,
    /// For each mobile man of the layout, its slot in the lineup.
    sources: [u8; SLOTS],
    /// For each slot of the lineup, its slot in the layout.
    targets: [Option<u8>; SLOTS],
    /// How many of the `BIT`, `WORD` and `ROW` slots have a man.
    within_block: usize,
}

/// Where a line that lies within one block starts, and how it runs.
#[derive(Clone, Copy)]
struct LineStart {
    block: u32,
    cell: u32,
    shift: u8,
    symmetry: Symmetry,
}

impl<'a> View<'a> {
    /// The lineup must have the layout's mobile men, once `mirror` has been applied.
    pub fn new(
        layout: &'a Layout,
        scores: &'a Scores,
        lineup: &Lineup,
        mirror: Symmetry,
    ) -> View<'a> {
        let mobile = &layout.men()[..layout.mobile];
        let sources = lineup
            .pieces
            .slots_of(mobile, mirror.mirrors_ranks(), lineup.castlers);
        let sources = sources.expect("the lineup has the layout's men");
        let mut targets = [None; SLOTS];
        for slot in (0..layout.mobile).filter(|&slot| mobile[slot].is_some()) {
            targets[usize::from(sources[slot])] = Some(slot as u8);
        }
        let within_block = mobile[..BLOCK].iter().flatten().count();
        View {
            layout,
            scores,
            mirror,
            sources,
            targets,
            within_block,
        }
    }

    #[inline(always)]
    pub fn score(&self, squares: &Squares) -> Score {
        match self.cell(squares) {
            Some((block, cell)) => self.scores.block(block).get(cell),
            None => Score::ILLEGAL,
        }
    }

    /// The block, and the cell within it.
    #[inline(always)]
    pub fn cell(&self, squares: &Squares) -> Option<(usize, usize)> {
        let (block, symmetry) = self.block(squares)?;
        Some((block, self.digits(0, self.within_block, symmetry, squares)))
    }

    /// The scores with the man in slot `along` on each square. Those of an empty slot are all the same.
    #[inline(always)]
    pub fn line<S: Simd>(&self, simd: S, squares: &Squares, along: usize) -> Line {
        self.read(simd, self.start(squares, along), squares, along)
    }

    /// The scores with two men on each of their squares, as `sheet[major][minor]`.
    #[inline(always)]
    pub fn sheet<S: Simd>(
        &self,
        simd: S,
        mut squares: Squares,
        [major, minor]: [usize; 2],
        sheet: &mut Sheet,
    ) {
        // Read along the man whose cells lie closer together, and turn the sheet over if need be.
        let turned = self.targets[major].is_some() && self.targets[major] < self.targets[minor];
        let (across, along) = if turned {
            (minor, major)
        } else {
            (major, minor)
        };
        let count = if self.targets[across].is_some() {
            64
        } else {
            1
        };
        // All lines are found first, so that their cache misses overlap.
        let mut starts = [None; 64];
        for (square, start) in (0..count).zip(&mut starts) {
            squares[across] = Square(square);
            *start = self.start(&squares, along);
            if let Some(LineStart { block, cell, .. }) = *start {
                self.scores
                    .block(block as usize)
                    .prefetch(simd, cell as usize);
            }
        }
        let mut lines = if turned { Some(Score::BLANK) } else { None };
        for ((square, start), line) in (0..count).zip(starts).zip(lines.as_mut().unwrap_or(sheet)) {
            squares[across] = Square(square);
            *line = self.read(simd, start, &squares, along);
        }
        if let Some(lines) = &lines {
            transpose(simd, lines, sheet);
        }
    }

    /// Lowers each of `scores` to that of the same position here. They are in `layout`, and `lineup`, for which
    /// this view was made, has that layout's mobile men in the same slots.
    pub fn lower(&self, cpu: Cpu, layout: &Layout, lineup: &Lineup, scores: &mut Scores) {
        // Up to eight rows read the same block here, and may each touch all of it. So they go one after another.
        let sources = |block: usize| {
            let men = layout.outer_men(*lineup, block);
            let rows = layout
                .span(ROW)
                .into_iter()
                .filter(move |&row| !men.at_row(row).crowded);
            rows.map(move |row| {
                (
                    self.block(&men.at_row(row).lineup.pieces.squares)
                        .map(|(source, _)| source),
                    row,
                )
            })
        };
        let mut groups: BTreeMap<Option<usize>, Vec<(usize, BlockMut)>> = BTreeMap::new();
        for (block, scores) in scores.blocks_mut().enumerate() {
            let least = sources(block).filter_map(|(source, _)| source).min();
            groups.entry(least).or_default().push((block, scores));
        }
        let groups = groups.values_mut().flat_map(|group| group.chunks_mut(8));
        cpu.for_each(groups.collect(), |group| {
            let mut rows = Vec::new();
            for (member, (block, _)) in group.iter().enumerate() {
                rows.extend(sources(*block).map(|(source, row)| (source, member, row)));
            }
            rows.sort_unstable();
            let mut sheet = Score::BLANK;
            for (_, member, row) in rows {
                let (block, scores) = &mut group[member];
                let squares = layout
                    .outer_men(*lineup, *block)
                    .at_row(row)
                    .lineup
                    .pieces
                    .squares;
                dispatch!(cpu.level, simd => {
                    self.sheet(simd, squares, [WORD, BIT], &mut sheet);
                    for word in layout.span(WORD) {
                        scores.lower(first_cell(row, word), &sheet[word.to_usize()]);
                    }
                });
            }
        });
    }

    #[inline(always)]
    fn block(&self, squares: &Squares) -> Option<(usize, Symmetry)> {
        let number = self.digits(BLOCK, self.layout.mobile, self.mirror, squares);
        let (block, symmetry) = self.layout.block(number)?;
        Some((block, symmetry.after_mirror(self.mirror)))
    }

    /// The squares of the layout's slots from `start` to `end`, as a number in base 64.
    #[inline(always)]
    fn digits(&self, start: usize, end: usize, symmetry: Symmetry, squares: &Squares) -> usize {
        let mut number = 0;
        for slot in (start..end).rev() {
            let square = squares[usize::from(self.sources[slot % SLOTS]) % SLOTS];
            number = number << 6 | symmetry.image(square).to_usize();
        }
        number
    }

    #[inline(always)]
    fn start(&self, squares: &Squares, along: usize) -> Option<LineStart> {
        let shift = 6 * self.targets[along].filter(|&slot| usize::from(slot) < BLOCK)?;
        let (block, symmetry) = self.block(squares)?;
        let cell = self.digits(0, self.within_block, symmetry, squares) & !(63 << shift);
        Some(LineStart {
            block: block as u32,
            cell: cell as u32,
            shift,
            symmetry,
        })
    }

    #[inline(always)]
    fn read<S: Simd>(
        &self,
        simd: S,
        start: Option<LineStart>,
        squares: &Squares,
        along: usize,
    ) -> Line {
        match (start, self.targets[along]) {
            (Some(start), _) => {
                let block = self.scores.block(start.block as usize);
                block.gather(
                    simd,
                    start.cell as usize,
                    start.shift.into(),
                    start.symmetry.images(),
                )
            }
            (None, Some(slot)) if usize::from(slot) < BLOCK => [Score::ILLEGAL; 64],
            (None, _) => self.line_across_blocks(*squares, along),
        }
    }

    fn line_across_blocks(&self, mut squares: Squares, along: usize) -> Line {
        if self.targets[along].is_none() {
            return [self.score(&squares); 64];
        }
        std::array::from_fn(|square| {
            squares[along] = Square(square as u8);
            self.score(&squares)
        })
    }
}
