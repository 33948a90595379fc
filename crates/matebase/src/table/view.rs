//! Finds positions in a table whose men are in other slots, mirrored, or of the other colour.

use fearless_simd::{Simd, prelude::*, u16x8};

use super::Table;
use super::layout::{HEAD, Layout};
use super::lineup::{Lineup, SLOTS};
use super::score::Score;
use super::scores::{Line, Scores, Sheet};
use super::symmetry::Symmetry;
use crate::man::Color;

/// How the positions with one lineup's fixed men map into a layout.
struct Mapping<'a> {
    layout: &'a Layout,
    pub part: usize,
    pub turn: Color,
    mirror: Symmetry,
    /// For each mobile man of the layout, its slot in the lineup.
    sources: [u8; SLOTS],
    /// The number of inner men that are not ghosts.
    inner: usize,
}

impl<'a> Mapping<'a> {
    /// `None` if the layout has no such pawns. `flip` is what [`Lineup::ending`] says.
    pub fn new(
        layout: &'a Layout,
        lineup: &Lineup,
        flip: bool,
        turn: Color,
    ) -> Option<Mapping<'a>> {
        let [white, black] = lineup.pawns();
        let (part, mirrored) = layout.part(if flip {
            [black.swap_bytes(), white.swap_bytes()]
        } else {
            [white, black]
        })?;
        let sources = lineup.slots_of(&layout.men()[..layout.mobile], flip)?;
        let inner = layout.men()[..HEAD].iter().flatten().count();
        Some(Mapping {
            layout,
            part,
            turn: if flip { !turn } else { turn },
            mirror: Symmetry::mirror(mirrored, flip),
            sources,
            inner,
        })
    }

    /// The block, and the cell within it.
    #[inline(always)]
    pub fn cell(&self, squares: &[u8; SLOTS]) -> Option<(usize, usize)> {
        let (block, symmetry) = self.block(squares)?;
        Some((block, self.digits(0, self.inner, symmetry, squares)))
    }

    #[inline(always)]
    fn block(&self, squares: &[u8; SLOTS]) -> Option<(usize, Symmetry)> {
        let (block, symmetry) =
            self.layout
                .block(self.digits(HEAD, self.layout.mobile, self.mirror, squares))?;
        Some((block, symmetry.after_mirror(self.mirror)))
    }

    /// The squares of the layout's slots from `start` to `end`, as a number in base 64.
    #[inline(always)]
    fn digits(&self, start: usize, end: usize, symmetry: Symmetry, squares: &[u8; SLOTS]) -> usize {
        let mut number = 0;
        for slot in (start..end).rev() {
            number = number << 6
                | usize::from(
                    symmetry.image(squares[usize::from(self.sources[slot % SLOTS]) % SLOTS]),
                );
        }
        number
    }
}

#[derive(Clone, Copy)]
struct Start {
    block: u32,
    cell: u32,
    shift: u8,
    symmetry: Symmetry,
}

/// Reads a table in the terms of another lineup.
pub(crate) struct View<'a> {
    mapping: Mapping<'a>,
    scores: &'a Scores,
    /// For each slot of the lineup, its slot in the table.
    targets: [Option<u8>; SLOTS],
}

impl<'a> View<'a> {
    /// `None` if the table has no such pawns. The lineup must be of the table's ending.
    pub fn new(table: &'a Table, lineup: &Lineup, turn: Color) -> Option<View<'a>> {
        let mapping = Mapping::new(&table.layout, lineup, lineup.ending().1, turn)?;
        let mut targets = [None; SLOTS];
        for slot in (0..mapping.inner).chain(HEAD..table.layout.mobile) {
            targets[usize::from(mapping.sources[slot])] = Some(slot as u8);
        }
        Some(View {
            scores: &table.parts[mapping.part][mapping.turn as usize],
            mapping,
            targets,
        })
    }

    /// The part, and the side to move in it, that a view would read.
    pub fn side(layout: &Layout, lineup: &Lineup, turn: Color) -> Option<(usize, Color)> {
        Mapping::new(layout, lineup, lineup.ending().1, turn)
            .map(|mapping| (mapping.part, mapping.turn))
    }

    #[inline(always)]
    pub fn score(&self, squares: &[u8; SLOTS]) -> Score {
        match self.mapping.cell(squares) {
            Some((block, cell)) => self.scores.block(block).get(cell),
            None => Score::ILLEGAL,
        }
    }

    /// The scores with two men on each of their squares, as `sheet[major][minor]`.
    #[inline(always)]
    pub fn sheet<S: Simd>(
        &self,
        simd: S,
        mut squares: [u8; SLOTS],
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
        // Finding all lines first makes a tight loop of the reading, so that its cache misses overlap.
        let mut starts = [None; 64];
        for (square, start) in (0..count).zip(&mut starts) {
            squares[across] = square;
            *start = self.start(&squares, along);
        }
        let mut lines = if turned { Some(Score::BLANK) } else { None };
        for ((square, start), line) in (0..count).zip(starts).zip(lines.as_mut().unwrap_or(sheet)) {
            squares[across] = square;
            *line = self.read(simd, start, &squares, along);
        }
        if let Some(lines) = &lines {
            transpose(simd, lines, sheet);
        }
    }

    /// The scores with the man in slot `along` on each square. A ghost's are all the same.
    #[inline(always)]
    pub fn line<S: Simd>(&self, simd: S, squares: &[u8; SLOTS], along: usize) -> Line {
        self.read(simd, self.start(squares, along), squares, along)
    }

    /// Where a line starts, if it lies within one block.
    #[inline(always)]
    fn start(&self, squares: &[u8; SLOTS], along: usize) -> Option<Start> {
        let shift = 6 * self.targets[along].filter(|&slot| usize::from(slot) < HEAD)?;
        let (block, symmetry) = self.mapping.block(squares)?;
        let cell = self
            .mapping
            .digits(0, self.mapping.inner, symmetry, squares)
            & !(63 << shift);
        Some(Start {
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
        start: Option<Start>,
        squares: &[u8; SLOTS],
        along: usize,
    ) -> Line {
        match (start, self.targets[along]) {
            (
                Some(Start {
                    block,
                    cell,
                    shift,
                    symmetry,
                }),
                _,
            ) => self.scores.block(block as usize).gather(
                simd,
                cell as usize,
                shift.into(),
                symmetry.images(),
            ),
            (None, Some(slot)) if usize::from(slot) < HEAD => [Score::ILLEGAL; 64],
            (None, _) => self.line_across_blocks(*squares, along),
        }
    }

    fn line_across_blocks(&self, mut squares: [u8; SLOTS], along: usize) -> Line {
        if self.targets[along].is_none() {
            return [self.score(&squares); 64];
        }
        std::array::from_fn(|square| {
            squares[along] = square as u8;
            self.score(&squares)
        })
    }
}

/// Tile by tile, each by three perfect shuffles.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(simd: S, from: &Sheet, to: &mut Sheet) {
    for tile in 0..64 {
        let (top, left) = (tile / 8 * 8, tile % 8 * 8);
        let mut lines = [u16x8::splat(simd, 0); 8];
        for i in 0..8 {
            lines[i] =
                u16x8::from_slice(simd, bytemuck::cast_slice(&from[top + i][left..left + 8]));
        }
        for _ in 0..3 {
            let before = lines;
            for i in 0..4 {
                (lines[2 * i], lines[2 * i + 1]) = before[i].interleave(before[i + 4]);
            }
        }
        for i in 0..8 {
            lines[i].store_slice(bytemuck::cast_slice_mut(&mut to[left + i][top..top + 8]));
        }
    }
}
