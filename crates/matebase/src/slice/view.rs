//! Finds positions in a slice whose men are in other slots, mirrored, or of the other colour.

use std::collections::BTreeMap;

use fearless_simd::{Level, Simd};

use super::layout::{Layout, first_cell};
use super::score::{Line, Score, Sheet, transpose};
use super::scores::{BlockMut, Scores};
use crate::chess::{BIT, BLOCK, Lineup, OuterMen, ROW, SLOTS, Square, Squares, Symmetry, WORD};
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

/// The lines along one man's squares, for each square of another man.
pub(crate) struct Lines<'a> {
    view: &'a View<'a>,
    squares: Squares,
    across: usize,
    along: usize,
    /// A start that leaves out the other man, and the shift of his square, if all lines lie in one block.
    origin: Option<(LineStart, u8)>,
}

impl Lines<'_> {
    #[inline(always)]
    pub fn at<S: Simd>(&mut self, simd: S, square: Square) -> Line {
        let start = self.start(square);
        self.read(simd, start, square)
    }

    /// Asks for a line that will soon be read.
    #[inline(always)]
    pub fn prefetch<S: Simd>(&mut self, simd: S, square: Square) {
        let start = self.start(square);
        self.view.prefetch(simd, start);
    }

    #[inline(always)]
    fn start(&mut self, square: Square) -> Option<LineStart> {
        if let Some((origin, shift)) = self.origin {
            let cell = origin.cell | u32::from(origin.symmetry.image(square).index()) << shift;
            return Some(LineStart { cell, ..origin });
        }
        self.squares[self.across] = square;
        self.view.start(&self.squares, self.along)
    }

    #[inline(always)]
    fn read<S: Simd>(&mut self, simd: S, start: Option<LineStart>, square: Square) -> Line {
        self.squares[self.across] = square;
        self.view.read(simd, start, &self.squares, self.along)
    }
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

    /// The slot of the man in whom neighbouring cells differ, if he is neither of two men who both are here.
    pub fn innermost_outside(&self, slots: [usize; 2]) -> Option<usize> {
        let is_outer = |slot: usize| self.targets[slot].is_some_and(|own| usize::from(own) != BIT);
        slots
            .into_iter()
            .all(is_outer)
            .then(|| self.sources[BIT].into())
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

    #[inline(always)]
    pub fn lines(&self, squares: Squares, [across, along]: [usize; 2]) -> Lines<'_> {
        let mut origin = self.start(&squares, along).zip(self.shift(across));
        if let Some((start, shift)) = &mut origin {
            start.cell &= !(63 << *shift);
        }
        Lines {
            view: self,
            squares,
            across,
            along,
            origin,
        }
    }

    /// The scores with two men on each of their squares, as `sheet[major][minor]`.
    #[inline(always)]
    pub fn sheet<S: Simd>(
        &self,
        simd: S,
        squares: Squares,
        [major, minor]: [usize; 2],
        sheet: &mut Sheet,
    ) {
        if self.targets[major].is_some() && self.targets[minor].is_none() {
            for (line, score) in sheet.iter_mut().zip(self.line(simd, &squares, major)) {
                *line = [score; 64];
            }
            return;
        }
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
        let mut source = self.lines(squares, [across, along]);
        let mut starts = [None; 64];
        for (square, start) in (0..count).zip(&mut starts) {
            *start = source.start(Square(square));
            self.prefetch(simd, *start);
        }
        let mut lines = if turned { Some(Score::BLANK) } else { None };
        for ((square, start), line) in (0..count).zip(starts).zip(lines.as_mut().unwrap_or(sheet)) {
            *line = source.read(simd, start, Square(square));
        }
        if let Some(lines) = &lines {
            transpose(simd, lines, sheet);
        }
    }

    /// Lowers each of `scores` to that of the same position here. They are in `layout`, and `lineup`, for which
    /// this view was made, has that layout's mobile men in the same slots.
    pub fn lower(&self, cpu: Cpu, layout: &Layout, lineup: &Lineup, scores: &mut Scores) {
        // Up to eight rows, of as many blocks, read the same block here, and each may touch all of it.
        let mut alike: BTreeMap<Option<usize>, Vec<(OuterMen, BlockMut)>> = BTreeMap::new();
        for (block, scores) in scores.blocks_mut().enumerate() {
            let men = layout.outer_men(*lineup, block);
            let least = self
                .rows_by_block(layout, men)
                .filter_map(|(source, _)| source)
                .min();
            alike.entry(least).or_default().push((men, scores));
        }
        let groups = alike.values_mut().flat_map(|blocks| blocks.chunks_mut(8));
        cpu.for_each(groups.collect(), |blocks| {
            self.lower_some(cpu.level, layout, blocks)
        });
    }

    /// As [`View::lower`] for some blocks, each with its men, on the calling thread.
    pub fn lower_some(&self, level: Level, layout: &Layout, blocks: &mut [(OuterMen, BlockMut)]) {
        dispatch!(level, simd => self.lower_blocks(simd, layout, blocks));
    }

    /// Lowers some blocks, taking their rows in the order of the blocks that they read here.
    #[inline(always)]
    fn lower_blocks<S: Simd>(&self, simd: S, layout: &Layout, blocks: &mut [(OuterMen, BlockMut)]) {
        let mut rows = Vec::new();
        for (place, &(men, _)) in blocks.iter().enumerate() {
            rows.extend(
                self.rows_by_block(layout, men)
                    .map(|(source, row)| (source, place, row)),
            );
        }
        rows.sort_unstable();
        let mut sheet = Score::BLANK;
        for (_, place, row) in rows {
            let (men, scores) = &mut blocks[place];
            for word in layout.span(WORD) {
                scores.prefetch(simd, first_cell(row, word));
            }
            self.sheet(
                simd,
                men.at_row(row).lineup.pieces.squares,
                [WORD, BIT],
                &mut sheet,
            );
            for word in layout.span(WORD) {
                scores.lower(simd, first_cell(row, word), &sheet[word.to_usize()]);
            }
        }
    }

    /// The rows of another layout's block in which the men can stand, each after the block here that it starts in.
    fn rows_by_block(
        &self,
        layout: &Layout,
        men: OuterMen,
    ) -> impl Iterator<Item = (Option<usize>, Square)> {
        layout.span(ROW).into_iter().filter_map(move |row| {
            let men = men.at_row(row);
            let source = self.block(&men.lineup.pieces.squares);
            (!men.crowded).then_some((source.map(|(block, _)| block), row))
        })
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

    /// Where the number of a cell has the square of the man in a slot, unless he picks the block or is not there.
    #[inline(always)]
    fn shift(&self, slot: usize) -> Option<u8> {
        Some(6 * self.targets[slot].filter(|&slot| usize::from(slot) < BLOCK)?)
    }

    #[inline(always)]
    fn start(&self, squares: &Squares, along: usize) -> Option<LineStart> {
        let shift = self.shift(along)?;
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
    fn prefetch<S: Simd>(&self, simd: S, start: Option<LineStart>) {
        if let Some(LineStart { block, cell, .. }) = start {
            (self.scores.block(block as usize)).prefetch(simd, cell as usize);
        }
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
                    start.symmetry,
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
